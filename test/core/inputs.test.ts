import { expect, test, vi } from "vitest";
import { factor, readFiniteMatrix, readMatrixLike, readSparse, readVector, zeros } from "../../src/core/index.js";
import { expectRefusal } from "../support/checks.js";

test("null and undefined are missing values, never zeros", () => {
  expect([...readVector("demo", "x", [1, null, undefined])]).toEqual([1, NaN, NaN]);
  expect([...readMatrixLike("demo", "x", [{ a: 1 }, { b: 2 }]).data]).toEqual([1, NaN, NaN, 2]);
});

test.each([
  [
    [
      [1, 2],
      [3, "4"],
    ],
    "invalid-argument",
    'x[1][1] is "4", which is not numeric',
  ],
  [[[1, 2], [3]], "shape-mismatch", "x[1] is an array of length 1, but the first row has 2 values"],
  [{ a: [1, 2], b: [1] }, "shape-mismatch", 'column "b" of x has 1 row'],
  [{ a: factor([1, 2]) }, "invalid-argument", 'column "a" of x is a factor'],
  [{ rows: 2, cols: 2, data: [1, 2, 3] }, "shape-mismatch", "its data has length 3"],
  [{ rows: 1, cols: 1, data: [1], colNames: [] }, "shape-mismatch", "colNames needs 1 name,"],
  [{ a: [1, 2], b: [3, NaN] }, "non-finite", 'missing value (NaN) at row 1 (counting from 0), column "b"'],
  [[], "degenerate-data", "x is empty"],
  ["1,2", "invalid-argument", 'but got "1,2"'],
  [Promise.resolve([]), "invalid-argument", "not awaited"],
])("the matrix %j is refused with its place", (x, code, message) => {
  expectRefusal(() => readFiniteMatrix("demo", "x", x), code, message);
});

const SPARSE = { rows: 2, cols: 5, rowPointers: [0, 4, 5], colIndices: [4, 0, 2, 0, 4], values: [1, 2, 3, 4, 5] };

test("sparse rows in any order are sorted, and repeated entries added up", () => {
  const { rowPointers, colIndices, values } = readSparse("demo", "x", SPARSE);
  expect([[...rowPointers], [...colIndices], [...values]]).toEqual([
    [0, 3, 4],
    [0, 2, 4, 4],
    [6, 3, 1, 5],
  ]);
});

test.each([
  { colIndices: [4, 0, 2, 0, 5] },
  { colIndices: [4, 0, 2, 0, -1] },
  { colIndices: [4, 0, 2, 0, 0.5] },
  { colIndices: [0] },
  { rowPointers: [0, 5, 4] },
  { rowPointers: [1, 4, 5] },
  { rowPointers: [0, 5] },
  { rowPointers: [0, 4, 6] },
])("a sparse matrix with %j never reaches a kernel", (fault) => {
  const [field] = Object.keys(fault);
  expectRefusal(() => readSparse("demo", "x", { ...SPARSE, ...fault }), "invalid-argument", field);
});

test("levels are in English collation order, numbers in theirs, and booleans are FALSE and TRUE", () => {
  expect(factor(["b", "A", null, "a", "B"])).toEqual({
    kind: "factor",
    levels: ["a", "A", "b", "B"],
    codes: Int32Array.of(2, 1, -1, 0, 3),
  });
  expect(factor([10, 9, NaN]).levels).toEqual(["9", "10"]);
  expect(factor([true, false]).levels).toEqual(["FALSE", "TRUE"]);
});

test("given levels set the order, and a value outside them is an error", () => {
  expect([...factor(["high", "low"], { levels: ["low", "mid", "high"] }).codes]).toEqual([2, 0]);
  expectRefusal(() => factor(["low", "Low"], { levels: ["low"] }), "invalid-argument", 'values[1] is "Low"');
});

test("a matrix that the system has no room for is refused with its size", () => {
  vi.stubGlobal("Float64Array", function () {
    throw new RangeError("Array buffer allocation failed");
  });
  try {
    expectRefusal(() => zeros("demo", 16_384, 16_384), "out-of-memory", /needs 2.* GiB, which is more than is free/);
  } finally {
    vi.unstubAllGlobals();
  }
});

test("booleans among numbers are 1 and 0", () => {
  expect([...readMatrixLike("f", "x", [true, false, null]).data]).toEqual([1, 0, NaN]);
});
