import { expect, test } from "vitest";
import { dense, identity, matrix, sparse, toRows } from "../../src/index.js";
import { expectRefusal } from "../support/checks.js";

test("a conversion shares no array with its input", () => {
  const vector = Float64Array.of(1, 2);
  expect(matrix(vector).data).not.toBe(vector);
  const full = matrix([[1, 0]], { colNames: ["a", "b"] });
  expect(matrix(full).data).not.toBe(full.data);
  expect(dense(full).colNames).not.toBe(full.colNames);
  const compressed = sparse(full);
  expect(sparse(compressed)).toEqual(compressed);
  expect(sparse(compressed).values.buffer).not.toBe(compressed.values.buffer);
});

test("names, empty rows and missing values survive the way through a sparse matrix", () => {
  const full = matrix({ a: [0, NaN, 0], b: [0, 0, -2] }, { rowNames: ["x", "y", "z"] });
  const compressed = sparse(full);
  expect([...compressed.rowPointers]).toEqual([0, 0, 1, 2]);
  expect(dense(compressed)).toEqual(full);
  expect(toRows(compressed)[2]).toEqual([0, -2]);
});

test("given names replace a data frame's own, and must fit", () => {
  expect(matrix({ a: [1] }, { colNames: ["b"] }).colNames).toEqual(["b"]);
  expectRefusal(() => matrix([[1, 2]], { colNames: ["a"] }), "shape-mismatch", /colNames needs 2 names, but has 1/);
});

test("a matrix too large to hold is refused with its size", () => {
  const empty = { rows: 1e5, cols: 1e5, rowPointers: new Int32Array(1e5 + 1), colIndices: [], values: [] };
  expectRefusal(() => dense(empty), "out-of-memory", /74.51 GiB/);
  expectRefusal(() => identity(1e5), "out-of-memory", /74.51 GiB/);
  expectRefusal(() => identity(1.5), "invalid-argument", /whole number/);
});
