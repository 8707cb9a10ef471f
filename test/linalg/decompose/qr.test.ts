import { expect, test } from "vitest";
import { runSteps } from "../../../src/core/index.js";
import { uploadDense, withScope } from "../../../src/engine/index.js";
import { matmul, qr, toRows, transpose } from "../../../src/index.js";
import { factorQr, thinQ, upperFactor } from "../../../src/linalg/index.js";
import {
  expectHonestMemoryEstimate,
  expectRefusal,
  expectSameOnAnyThreads,
  largestDifference,
} from "../../support/checks.js";
import { matrixOf, randomMatrix } from "../../support/data.js";
import { expectOrthonormal, expectProduct, FAMILIES, largestEntry } from "./matrices.js";

/** Either side of a strip, a panel and the height at which chunks start; and wide ones. */
const SHAPES = [
  [1, 1],
  [1, 5],
  [5, 1],
  [30, 3],
  [9, 4],
  [9, 5],
  [64, 64],
  [65, 65],
  [140, 129],
  [64, 150],
  [66, 150],
  [999, 6],
  [1000, 6],
  [1777, 9],
  [49, 49],
  [523, 70],
];

function expectDecomposed(a) {
  const { q, r } = qr(a);
  const count = Math.min(a.rows, a.cols);
  expect([q.rows, q.cols, r.rows, r.cols]).toEqual([a.rows, count, count, a.cols]);
  expect(toRows(r).every((row, k) => row[k] >= 0 && row.slice(0, k).every((entry) => entry === 0))).toBe(true);
  expectOrthonormal(q);
  expectProduct(q, r, a, largestEntry(r.data));
}

test.each(Object.keys(FAMILIES))("qr rebuilds a %s matrix from orthonormal columns and a triangle", (family) => {
  for (const [rows, cols] of SHAPES) expectDecomposed(matrixOf(rows, cols, FAMILIES[family](rows)));
});

test.each([
  ["thin chunks of the greatest width", 2100, 128],
  ["wide chunks", 8100, 129],
  ["more reflectors than are packed together", 301, 262],
  ["a stack that is cut into chunks itself", 26_000, 20],
])("qr rebuilds a matrix of %s", (_, rows, cols) => expectDecomposed(randomMatrix(rows, cols)));

test("each column keeps its digits, however differently they are scaled", () => {
  const { r } = qr([
    [3e-200, 0],
    [4e-200, 5e200],
  ]);
  const ratios = [r.data[0] / 5e-200, r.data[1] / 4e200, r.data[3] / 3e200];
  expect(largestDifference(ratios, [1, 1, 1])).toBeLessThan(1e-15);
});

test.each([
  [30, 3],
  [300, 70],
  [26_000, 20],
])("the factors of %i × %i multiply back, in either layout", (rows, cols) => {
  const x = randomMatrix(rows, cols);
  withScope("test", (scope) => {
    for (const view of [uploadDense(scope, x), uploadDense(scope, transpose(x)).transposed]) {
      const factors = runSteps(factorQr(scope, view));
      const product = matmul(runSteps(thinQ(scope, factors)).download(), upperFactor(scope, factors).download());
      expect(largestDifference(product.data, x.data)).toBeLessThan(1e-12);
    }
  });
});

test("q keeps the names of the rows, and r those of the columns", () => {
  const { q, r } = qr({ ...randomMatrix(2, 1), rowNames: ["a", "b"], colNames: ["x"] });
  expect([q.rowNames, q.colNames, r.rowNames, r.colNames]).toEqual([["a", "b"], undefined, undefined, ["x"]]);
});

test("an infinite entry and an overflowing result are errors", () => {
  expectRefusal(() => qr([[1, Infinity]]), "non-finite", /Infinity at row 0.*column 1/);
  expectRefusal(() => qr([[1.5e308], [1.5e308]]), "non-finite", /too large/);
});

test.each([
  [6000, 20],
  [500, 200],
  [30, 5000],
])("qr of %i × %i is the same on any threads, and knows its memory", async (rows, cols) => {
  const a = randomMatrix(rows, cols);
  await expectSameOnAnyThreads(() => qr(a));
  await expectHonestMemoryEstimate(() => qr(a));
});
