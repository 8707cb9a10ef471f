import { expect, test } from "vitest";
import * as kernels from "#generated/kernels";
import { runSteps } from "../../../src/core/index.js";
import { uploadDense, withScope } from "../../../src/engine/index.js";
import { chol, solve } from "../../../src/index.js";
import { orderColumns } from "../../../src/models/mixed/ordering.js";
import { SparseCholesky } from "../../../src/models/mixed/sparse-cholesky.js";
import { largestDifference } from "../../support/checks.js";
import { normals, randomMatrix, uniforms } from "../../support/data.js";

const range = (length) => Array.from({ length }, (_, i) => i);
const order = (columns, width, size) => runSteps(orderColumns("test", Int32Array.from(columns), width, size));

test.each([
  { rows: 20, levels: [7] },
  { rows: 30, levels: [3, 2] },
  { rows: 90, levels: [60, 50, 4] },
  { rows: 2500, levels: [150, 140] },
])("the determinant, solves and inverse are the dense ones, for $levels levels", ({ rows, levels }) => {
  const [uniform, normal] = [uniforms(1), normals(2)];
  const width = levels.length;
  const starts = range(width + 1).map((k) => levels.slice(0, k).reduce((sum, count) => sum + count, 0));
  const size = starts[width];
  const columns = range(rows).flatMap(() => levels.map((count, k) => starts[k] + Math.floor(uniform() * count)));
  const elimination = order(columns, width, size);
  const places = columns.map((col) => elimination.places[col]);
  const values = places.map(() => normal());
  const dense = range(size).map((i) => range(size).map((j) => Number(i === j)));
  places.forEach((place, at) => {
    for (const other of range(width).map((k) => at - (at % width) + k))
      dense[place][places[other]] += values[at] * values[other];
  });

  withScope("test", (scope) => {
    const cholesky = new SparseCholesky(scope, elimination);
    const z = {
      rows,
      cols: size,
      rowPointers: scope.upload(
        Int32Array,
        range(rows + 1).map((row) => row * width),
      ),
      colIndices: scope.upload(Int32Array, places),
      values: scope.upload(Float64Array, values),
    };
    scope.call(kernels.penalizedCrossprod, { z, width, lower: cholesky.lower });
    const root = chol(dense).data;
    expect(cholesky.factor()).toBeCloseTo(
      range(size).reduce((sum, k) => sum + 2 * Math.log(root[k * (size + 1)]), 0),
      9,
    );

    const b = randomMatrix(size, 3);
    const solved = uploadDense(scope, b);
    cholesky.solve(solved);
    expect(largestDifference(solved.download().data, solve(dense, b).data)).toBeLessThan(1e-11);

    cholesky.invert();
    const inverse = solve(dense).data;
    const { colPointers, rowIndices } = elimination;
    const { sparseCols, tailSize } = cholesky.lower;
    const found = cholesky.lower.values.download();
    const expected = found.slice();
    for (const col of range(sparseCols)) {
      for (let at = colPointers[col]; at < colPointers[col + 1]; at++)
        expected[at] = inverse[rowIndices[at] * size + col];
    }
    for (const i of range(tailSize)) {
      for (const j of range(i + 1))
        expected[rowIndices.length + i * tailSize + j] = inverse[(sparseCols + i) * size + sparseCols + j];
    }
    expect(largestDifference(found, expected)).toBeLessThan(1e-11);
  });
});

test("nested groups are ordered with no fill, though the outer ones come first", () => {
  const columns = range(4000).flatMap((pupil) => [Math.floor(pupil / 400), 10 + Math.floor(pupil / 20), 210 + pupil]);
  const { colPointers, rowIndices } = order(columns, 3, 4210);
  expect(colPointers.length - 1).toBe(4210);
  expect(rowIndices.length).toBe(3 * 4000 + 2 * 200 + 10);
});
