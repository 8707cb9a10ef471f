import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, afterEach, expect, test, vi } from "vitest";
import { workerSource } from "#generated/worker-source";
import { allocateDense, DenseView, engineInfo, init, withScope } from "../../src/engine/index.js";
import { dist, matmul } from "../../src/index.js";
import { gemm } from "../../src/linalg/index.js";
import { expectRefusal, expectSameOnAnyThreads } from "../support/checks.js";
import { randomMatrix } from "../support/data.js";

const folder = mkdtempSync(join(tmpdir(), "eigengene-"));
const x = randomMatrix(400, 400);
const square = matmul(x, x);

afterEach(async () => {
  vi.useRealTimers();
  vi.restoreAllMocks();
  await init();
});
afterAll(() => rmSync(folder, { recursive: true }));

/** A worker script that runs `statement` in place of every kernel. */
function faultyWorker(name, statement) {
  const path = join(folder, `${name}.cjs`);
  const exports = `new Proxy({}, { get: () => () => { ${statement} } })`;
  writeFileSync(path, `WebAssembly.Instance = class { exports = ${exports}; };\n${workerSource}`);
  return path;
}

/** A busy machine may leave a whole job to the caller, so this repeats it until a worker has taken a task. */
function multiplyRepeatedly() {
  for (let attempt = 0; attempt < 1000; attempt++) matmul(x, x);
}

function runScript(script) {
  return execFileSync(process.execPath, ["--input-type=module", "-e", script], { encoding: "utf8", timeout: 60_000 });
}

test("results on 1, 2 and 3 threads are the same to the bit", async () => {
  const [tall, wide] = [randomMatrix(1003, 51), randomMatrix(51, 1003, 2)];
  const deep = randomMatrix(20_001, 9);
  await expectSameOnAnyThreads(() => [matmul(tall, wide), matmul({ ...deep, rows: 9, cols: 20_001 }, deep)]);
});

test("threads that are already at work take tasks from a module that is called later", async () => {
  const workerUrl = join(folder, "second.cjs");
  const failInSecond = `
    const { Instance } = WebAssembly;
    let first;
    WebAssembly.Instance = function (module, imports) {
      const count = WebAssembly.Module.exports(module).length;
      if (count === (first ??= count)) return new Instance(module, imports);
      return { exports: new Proxy({}, { get: () => () => { throw new Error("in the second module"); } }) };
    };`;
  writeFileSync(workerUrl, failInSecond + workerSource);
  await init({ threads: 2, workerUrl });
  expect(matmul(x, x)).toEqual(square);
  const measureRepeatedly = () => Array.from({ length: 1000 }, () => dist(x).size);
  expect(String(expectRefusal(measureRepeatedly, "engine-failure", /trapped/).cause)).toMatch(/second module/);
});

test("engineInfo reports the threads that init set", async () => {
  await init({ threads: 3 });
  expect(engineInfo().threads).toBe(3);
});

test("calls to init may overlap", async () => {
  await Promise.all([init({ threads: 4 }), init({ threads: 2 })]);
  expect(engineInfo().threads).toBe(2);
  expect(matmul(x, x)).toEqual(square);
});

test.each(["", "await init({ threads: 3 });"])("the process exits by itself after a threaded job: %s", (setUp) => {
  const output = runScript(`
    import { init, matmul } from "eigengene";
    ${setUp}
    const x = { rows: 600, cols: 600, data: new Float64Array(360000).fill(1) };
    console.log(matmul(x, x).data[0]);`);
  expect(output).toBe("600\n");
});

test("a small job starts no thread", () => {
  const output = runScript(`
    import { matmul } from "eigengene";
    let started = 0;
    process.on("worker", () => started++);
    for (let call = 0; call < 1000; call++) matmul([[1, 2], [3, 4]], [[1, 2], [3, 4]]);
    setImmediate(() => console.log(started));`);
  expect(output).toBe("0\n");
});

test.each([1, 3])("a trap on %i threads becomes an error, and the next call works", async (threads) => {
  await init({ threads });
  const readPastTheMemory = () =>
    withScope("test", (scope) => {
      const c = allocateDense(scope, 400, 400);
      const outside = new DenseView(c.data, 400, 400, 2 ** 20);
      gemm(scope, outside, outside, c);
    });
  const { cause } = expectRefusal(readPastTheMemory, "engine-failure", /multiplyDense trapped/);
  expect(String(cause)).toMatch(/^RuntimeError: .*out of bounds/);
  expect(matmul(x, x)).toEqual(square);
});

test("a trap in a worker alone becomes an error", async () => {
  await init({ threads: 2, workerUrl: faultyWorker("trapping", "throw new WebAssembly.RuntimeError('unreachable')") });
  const { cause } = expectRefusal(multiplyRepeatedly, "engine-failure", /trapped/);
  expect(String(cause)).toBe("RuntimeError: unreachable");
});

test("a worker that dies in a task becomes an error, and the next call works", async () => {
  await init({ threads: 2, workerUrl: faultyWorker("dying", "process.exit(1)") });
  let clock = 0;
  vi.spyOn(performance, "now").mockImplementation(() => (clock += 100));
  vi.spyOn(Atomics, "wait").mockReturnValue("timed-out");
  expectRefusal(multiplyRepeatedly, "engine-failure", /threads died/);
  expect([...matmul([[1, 2]], [3, 4])]).toEqual([11]);
});

test("a suspension while a worker is in a task is not taken for its death", async () => {
  const pause = "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 100)";
  await init({ threads: 2, workerUrl: faultyWorker("slow", pause) });
  let clock = 0;
  vi.spyOn(performance, "now").mockImplementation(() => (clock += 3_600_000));
  const wait = vi.spyOn(Atomics, "wait");
  for (let attempt = 0; attempt < 1000 && wait.mock.calls.length === 0; attempt++) matmul(x, x);
  expect(wait).toHaveBeenCalled();
});

test("init goes on after a suspension, at whose end every timer is due", async () => {
  const timers = [vi.spyOn(globalThis, "setTimeout"), vi.spyOn(globalThis, "setInterval")];
  const starting = init({ threads: 2 });
  const due = timers.flatMap((timer) => timer.mock.calls);
  expect(due).not.toEqual([]);
  for (const [fire, , ...parameters] of due) fire(...parameters);
  await starting;
  expect(engineInfo().threads).toBe(2);
});

test("init gives up on a worker that does not answer for 30 seconds", async () => {
  const workerUrl = join(folder, "silent.cjs");
  writeFileSync(workerUrl, "setInterval(() => {}, 1000);");
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  const starting = init({ threads: 2, workerUrl });
  vi.advanceTimersByTime(30_000);
  await expect(starting).rejects.toThrow(/did not answer/);
});

test("a worker that cannot start is reported by init, and calls go on with one thread", async () => {
  await expect(init({ threads: 2, workerUrl: join(folder, "missing.cjs") })).rejects.toThrow(/could not start/);
  expect(engineInfo().threads).toBe(1);
  expect(matmul(x, x)).toEqual(square);
});

test("where no memory can be had, the error names the limit on virtual memory", () => {
  const output = runScript(`
    import { init } from "eigengene";
    WebAssembly.Memory = function () {
      throw new RangeError("could not allocate memory");
    };
    await init().catch((error) => console.log(error.code, error.message));`);
  expect(output).toMatch(/^engine-failure .*could not allocate memory.*ulimit -v/);
});

test("where a large heap cannot be swapped for a new one, calls go on with the old one", () => {
  const output = runScript(`
    import { init, matmul } from "eigengene";
    const x = { rows: 400, cols: 400, data: new Float64Array(160000).fill(1) };
    matmul(x, x);
    WebAssembly.Memory = function () {
      throw new RangeError("could not allocate memory");
    };
    await init({ maxMemory: 2 ** 20 });
    console.log(matmul([[1, 2]], [3, 4])[0]);`);
  expect(output).toBe("11\n");
});

test("a large heap is not swapped for one that could not grow as large", () => {
  const output = runScript(`
    import { engineInfo, init, matmul } from "eigengene";
    const x = { rows: 400, cols: 400, data: new Float64Array(160000).fill(1) };
    matmul(x, x);
    const { Memory } = WebAssembly;
    WebAssembly.Memory = function (options) {
      if (options.maximum > 8192) throw new RangeError("refused");
      return new Memory(options);
    };
    await init({ maxMemory: 2 ** 20 });
    console.log(engineInfo().heapBytes > 2 ** 20);`);
  expect(output).toBe("true\n");
});

test.each([
  ["a shared memory over 512 MiB", "shared && maximum > 8192", 2],
  ["any shared memory", "shared", 1],
])("where %s is refused, the results are the same", (_, refused, threads) => {
  const output = runScript(`
    import { engineInfo, init, matmul } from "eigengene";
    import { randomMatrix } from "./test/support/data.js";
    const { Memory } = WebAssembly;
    WebAssembly.Memory = function ({ initial, maximum, shared }) {
      if (${refused}) throw new RangeError("refused");
      return new Memory({ initial, maximum, shared });
    };
    await init({ threads: 2 });
    const x = randomMatrix(400, 400);
    console.log(JSON.stringify([engineInfo().threads, matmul(x, x).data.at(-1)]));`);
  expect(JSON.parse(output)).toEqual([threads, square.data.at(-1)]);
});
