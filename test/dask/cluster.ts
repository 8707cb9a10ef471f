// A Dask scheduler and two workers on loopback. The workers find the package through a script that a test can meddle with.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { vi } from "vitest";
import { temporaryFolder } from "../support/folders.js";
import { COMMAND } from "../support/processes.js";

/** The Python that has Dask. */
export const PYTHON = process.env.PYTHON ?? "python3";

const MEDDLER = pathToFileURL(resolve("test/dask/meddler.js")).href;
const ON_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"];

/** Has the workers' Python on its path, which holds nothing else. */
const WITH_PATH =
  "import os, runpy, sys; os.environ['PATH'] = sys.argv.pop(1); runpy.run_module('distributed.cli.dask_worker', run_name='__main__')";

export async function startCluster() {
  const folder = temporaryFolder();
  const place = (name) => join(folder, name);
  symlinkSync(process.execPath, place("node"));
  const script = `#!/bin/sh\nexec "${process.execPath}" --import "${MEDDLER}" "${COMMAND}" "$@"\n`;
  writeFileSync(place("eigengene"), script, { mode: 0o755 });

  const children = [];
  function start(parameters) {
    const env = { ...process.env, MEDDLING: folder };
    const child = spawn(PYTHON, [...parameters, ...ON_LOOPBACK], {
      cwd: folder,
      env,
      stdio: ["ignore", "ignore", "pipe"],
    });
    const started = { child, log: "", exited: once(child, "exit") };
    child.stderr.on("data", (text) => (started.log += text));
    children.push(started);
    return started;
  }
  async function heard(started, pattern) {
    await vi.waitUntil(() => pattern.test(started.log) || started.child.exitCode !== null, { timeout: 60_000 });
    if (pattern.test(started.log)) return pattern.exec(started.log);
    throw new Error(`Set PYTHON to a Python that has dask and distributed. This one printed:\n${started.log}`);
  }

  const scheduler = start(["-m", "distributed.cli.dask_scheduler", "--port", "0"]);
  const [, address] = await heard(scheduler, /Scheduler at: +(\S+)\n/);
  const addWorker = () =>
    heard(start(["-c", WITH_PATH, folder, address, "--nthreads", "1", "--no-nanny"]), /Registered to/);
  await Promise.all([addWorker(), addWorker()]);
  return {
    address,
    place,
    /** Says what meddler.js is to do from now on. */
    meddle: (plan) => writeFileSync(place("plan.json"), JSON.stringify(plan)),
    /** The lines that it has written to one of its files. */
    noted: (name) => (existsSync(place(name)) ? readFileSync(place(name), "utf8").trim().split("\n") : []),
    async stop() {
      for (const { child } of children) child.kill("SIGKILL");
      await Promise.all(children.map(({ exited }) => exited));
    },
  };
}
