import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { runSteps } from "../../src/core/index.js";
import { Allocator } from "../../src/engine/allocator.js";
import {
  allocateDense,
  engineInfo,
  init,
  Scope,
  uploadDense,
  withScope,
  withScopeSteps,
} from "../../src/engine/index.js";
import { matmul } from "../../src/index.js";
import { gemm } from "../../src/linalg/index.js";
import { expectRefusal } from "../support/checks.js";
import { randomMatrix } from "../support/data.js";

const MiB = 2 ** 20;

afterEach(async () => {
  vi.restoreAllMocks();
  await init();
});

test("the allocator never hands out a byte twice, and its gaps join up again", () => {
  const actions = fc.array(
    fc.record({ lines: fc.integer({ min: 1, max: 9 }), release: fc.option(fc.nat(), { freq: 2 }) }),
  );
  fc.assert(
    fc.property(actions, (steps) => {
      const allocator = new Allocator(64);
      const live = [];
      for (const { lines, release } of steps) {
        if (release !== null && live.length > 0) allocator.giveBack(...live.splice(release % live.length, 1)[0]);
        const [address, bytes] = [allocator.take(64 * lines), 64 * lines];
        expect(live.some(([start, size]) => start < address + bytes && address < start + size)).toBe(false);
        live.push([address, bytes]);
      }
      for (const range of live) allocator.giveBack(...range);
      expect(allocator.take(MiB)).toBe(64);
    }),
  );
});

test("a new buffer holds zeros, also where an old one was", () => {
  withScope("test", (scope) => scope.allocate(Int32Array, 1000).view.fill(7));
  expect(withScope("test", (scope) => scope.allocate(Int32Array, 2000).download())).toEqual(new Int32Array(2000));
});

test("a buffer keeps its contents when the memory grows", () => {
  withScope("test", (scope) => {
    const span = scope.upload(Float64Array, [1, 2, 3]);
    scope.allocate(Uint8Array, engineInfo().heapBytes);
    expect([...span.view]).toEqual([1, 2, 3]);
  });
});

test("scopes may overlap and close in any order", () => {
  const [first, second] = [new Scope("first"), new Scope("second")];
  first.upload(Int32Array, [1, 2]);
  const kept = second.upload(Int32Array, [3, 4]);
  first.close();
  matmul(randomMatrix(30, 30), randomMatrix(30, 30));
  expect([...kept.view]).toEqual([3, 4]);
  second.close();
});

test("the heap stays level over 500 calls, some of which throw", () => {
  const x = randomMatrix(120, 120);
  const fail = () => {
    throw new Error("on purpose");
  };
  const failingSteps = () =>
    withScopeSteps("test", function* (scope) {
      uploadDense(scope, x);
      yield { step: "test", done: 0, total: 1 };
    });
  matmul(x, x);
  const { heapBytes } = engineInfo();
  for (let call = 0; call < 500; call++) {
    if (call % 5 === 0)
      expect(() => withScope("test", (scope) => uploadDense(scope, x) && fail())).toThrow("on purpose");
    else if (call % 5 === 1) expect(() => runSteps(failingSteps(), fail)).toThrow("on purpose");
    else matmul(x, x);
  }
  expect(engineInfo().heapBytes).toBe(heapBytes);
});

test("the heap is given back after a large job, and the threads carry on", async () => {
  await init({ threads: 2 });
  const x = randomMatrix(300, 300);
  const before = matmul(x, x);
  withScope("test", (scope) => {
    scope.allocate(Uint8Array, 400 * MiB);
    expect(engineInfo().heapBytes).toBeGreaterThan(400 * MiB);
  });
  expect(engineInfo()).toEqual({ threads: 2, heapBytes: 3 * 2 ** 16 });
  expect(matmul(x, x)).toEqual(before);
});

test("kernels work on data above 2 GiB, on every thread", async () => {
  await init({ threads: 3 });
  const x = randomMatrix(300, 300);
  const expected = matmul(x, x);
  withScope("test", (scope) => {
    scope.allocate(Uint8Array, 3000 * MiB);
    const a = uploadDense(scope, x);
    const c = allocateDense(scope, 300, 300);
    expect(a.data.address).toBeGreaterThan(2 ** 31);
    gemm(scope, a, a, c);
    expect(c.download()).toEqual(expected);
  });
});

test("a job over maxMemory is refused with the size it needed, and the next call works", async () => {
  await init({ maxMemory: 64 * MiB, threads: 1 });
  const [column, row] = [randomMatrix(4000, 1), randomMatrix(1, 4000)];
  expectRefusal(
    () => matmul(column, row),
    "out-of-memory",
    /^matmul: this needs about 12\d MiB.*limit is 64 MiB.*maxMemory/,
  );
  expect(engineInfo().heapBytes).toBeLessThanOrEqual(64 * MiB);
  expect([...matmul([[1, 2]], [3, 4])]).toEqual([11]);
});

test("a job past the address space is refused without blaming maxMemory", () => {
  const allocate = () => withScope("test", (scope) => scope.allocate(Float64Array, 2 ** 30));
  expectRefusal(allocate, "out-of-memory", /needs at least 8\.0\d GiB.*limit is 4 GiB\. Use fewer/);
});

test("memory that the system refuses is not blamed on the limit, and the next call works", () => {
  vi.spyOn(WebAssembly.Memory.prototype, "grow").mockImplementationOnce(() => {
    throw new RangeError("refused");
  });
  const allocate = () => withScope("test", (scope) => scope.allocate(Uint8Array, 300 * MiB));
  expectRefusal(allocate, "out-of-memory", /at least 301 MiB of memory, which the system refused/);
  expect(allocate).not.toThrow();
});

test("a result is no view into the engine's memory", () => {
  const { data } = matmul([[2]], [[3]]);
  expect(data.buffer).toBeInstanceOf(ArrayBuffer);
  expect(data.buffer.byteLength).toBe(8);
});

test("a resized buffer keeps its elements and closes the gap below it, even where old and new overlap", () => {
  withScope("test", (scope) => {
    const values = Int32Array.from({ length: 1000 }, (_, i) => i);
    const below = scope.allocate(Uint8Array, 64);
    const old = scope.upload(Int32Array, values);
    scope.free(below);
    const longer = scope.resize(old, 3000);
    expect(longer.address).toBe(below.address);
    expect(longer.view.slice(0, 1000)).toEqual(values);
    expect(scope.resize(longer, 10).download()).toEqual(values.slice(0, 10));
  });
});

test("a download that the system refuses is an error that names the caller", () => {
  const refuse = () => {
    throw new RangeError("Array buffer allocation failed");
  };
  withScope("test", (scope) => {
    const x = allocateDense(scope, 2, 3);
    vi.spyOn(Float64Array.prototype, "slice").mockImplementationOnce(refuse);
    expectRefusal(() => x.data.download(), "out-of-memory", /^test: .* more than is free/);
    vi.stubGlobal("Float64Array", new Proxy(Float64Array, { construct: refuse }));
    try {
      expectRefusal(() => x.download(), "out-of-memory", /^test: .* more than is free/);
    } finally {
      vi.unstubAllGlobals();
    }
  });
});

test("a request for endless memory leaves the engine usable", () => {
  expectRefusal(() => withScope("demo", (scope) => scope.reserve(Uint8Array, Infinity)), "out-of-memory", /limit/);
  expect(withScope("demo", (scope) => scope.allocate(Uint8Array, 2).download())).toEqual(new Uint8Array(2));
});
