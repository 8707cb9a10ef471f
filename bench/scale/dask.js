// Two Dask workers of one thread each, on this machine.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

export const PYTHON = process.env.PYTHON ?? "python3";

const PROGRAM = `
import sys
from distributed import LocalCluster
with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster:
    print(cluster.scheduler_address, flush=True)
    sys.stdin.read()
`;

/** Gives `work` the address of their scheduler. */
export async function withCluster(work) {
  const child = spawn(PYTHON, ["-c", PROGRAM], { stdio: ["pipe", "pipe", "inherit"] });
  const exited = once(child, "exit");
  try {
    for await (const address of createInterface(child.stdout)) return await work(address);
    throw new Error("Set PYTHON to a Python that has dask and distributed.");
  } finally {
    child.stdin.end();
    await exited;
  }
}
