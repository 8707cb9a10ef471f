// `eigengene cells --scheduler`, against a real scheduler and workers.
import { once } from "node:events";
import { existsSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { COMMAND, runNode } from "../support/processes.js";
import { QUICK, resultsIn, writeStudy } from "../support/written-study.js";
import { PYTHON, startCluster } from "./cluster.js";

const cwd = writeStudy();
const SKETCHED = ["samples.csv", "--sketch-cells", "400", "--h5ad"];

let [cluster, runs] = [undefined, 0];

async function run(flags, options = {}) {
  const out = join(cwd, `out-${++runs}`);
  return { out, ...(await runNode([COMMAND, "cells", ...flags, ...QUICK, "--out", out], { cwd, ...options })) };
}

const onDask = (flags, options?) => run(["--scheduler", cluster.address, "--python", PYTHON, ...flags], options);

async function resultsOf(running) {
  const { out, status, stderr } = await running;
  expect(status, stderr).toBe(0);
  return resultsIn(out);
}

async function errorOf(running) {
  const { out, status, stderr } = await running;
  expect([status, existsSync(join(out, "eigengene-checkpoints"))]).toEqual([1, false]);
  return stderr;
}

function isAlive(pid) {
  try {
    return process.kill(Number(pid), 0);
  } catch {
    return false;
  }
}

async function askSilentScheduler() {
  const silent = createServer().listen(0, "127.0.0.1");
  await once(silent, "listening");
  const flags = ["--scheduler", `tcp://127.0.0.1:${silent.address().port}`, "--python", PYTHON];
  return errorOf(run([...SKETCHED, ...flags])).finally(() => silent.close());
}

let here, unanswered;
beforeAll(async () => {
  // Its wait passes while the other tests run.
  unanswered = askSilentScheduler();
  [cluster, here] = await Promise.all([startCluster(), resultsOf(run(SKETCHED))]);
});
afterAll(() => cluster?.stop());
beforeEach(() => {
  cluster.meddle({});
  rmSync(cluster.place("answers"), { force: true });
});

test("the workers give the bits of one process, and none of their processes is left", async () => {
  expect(await resultsOf(onDask(SKETCHED))).toEqual(here);
  expect(cluster.noted("answers").length).toBeGreaterThan(30);
  expect(cluster.noted("answers").filter(isAlive)).toEqual([]);
  expect(readdirSync(cwd)).not.toContain("c");
});

test("so they do for a folder of samples, some of its cells, scaled genes and markers across all samples", async () => {
  const flags = ["counts", "--recipe", "scanpy", "--scale", "--flavor", "vst", "--where", "sample=a b"];
  const [alone, shared] = await Promise.all(
    [run, onDask].map((start) => resultsOf(start([...flags, "--where", "sample=d;'e"]))),
  );
  expect(shared).toEqual(alone);
});

test.each(["node dies", "worker dies"])("so they do where in the middle of a pass a %s", async (mishap) => {
  cluster.meddle({ mishap, after: 22 });
  expect(await resultsOf(onDask(SKETCHED))).toEqual(here);
  expect(cluster.noted(mishap)).toHaveLength(1);
});

test("Ctrl-C ends the tasks and removes the shards", async () => {
  cluster.meddle({ mishap: "hangs", after: 10 });
  let command;
  const running = onDask(SKETCHED, { onStart: (child) => (command = child) });
  await vi.waitUntil(() => cluster.noted("hangs").length > 0, { timeout: 60_000 });
  command.kill("SIGINT");
  const { out, signal } = await running;
  expect([signal, readdirSync(out)]).toEqual(["SIGINT", []]);
  expect(cluster.noted("answers").filter(isAlive)).toEqual([]);
});

test("a worker without Node is one error", async () => {
  renameSync(cluster.place("node"), cluster.place("gone"));
  onTestFinished(() => renameSync(cluster.place("gone"), cluster.place("node")));
  expect(await errorOf(onDask(SKETCHED))).toMatch(/^eigengene: the worker "tcp:\S+" has no node on its PATH\. .*\n$/);
});

test("so is another version of the package", async () => {
  cluster.meddle({ version: "0.0.1" });
  expect(await errorOf(onDask(SKETCHED))).toMatch(
    /^eigengene: the worker \S+ has eigengene "0\.0\.1", but this is .*\n$/,
  );
});

test("so is a file that a worker cannot see", async () => {
  const hide = join(cwd, "counts/a b/barcodes.tsv");
  cluster.meddle({ hide });
  onTestFinished(() => renameSync(`${hide}.hidden`, hide));
  expect(await errorOf(onDask(SKETCHED))).toMatch(
    /^eigengene: the worker \S+ cannot read "counts\/a b\/barcodes\.tsv".*\n$/,
  );
});

test("a sample that cannot be read gets the error that it gets in one process", async () => {
  writeFileSync(join(cwd, "broken.h5"), "no counts");
  writeFileSync(join(cwd, "broken.csv"), "sample,path\nsound,counts/a b\nbroken,broken.h5\n");
  const [alone, shared] = await Promise.all([run, onDask].map((start) => errorOf(start(["broken.csv"]))));
  expect(alone).toContain("broken.h5");
  expect(shared).toContain(alone);
});

test("a scheduler that does not answer is one error", async () => {
  expect(await unanswered).toMatch(/eigengene: the scheduler at "tcp:\S+" does not answer\. .*\n$/);
});

test("so is a Python without Dask", async () => {
  const error = await errorOf(run([...SKETCHED, "--scheduler", cluster.address, "--python", "no-such-python"]));
  expect(error).toMatch(/^eigengene: --scheduler needs Python with Dask, but "no-such-python" failed .*--python/);
});
