import fc from "fast-check";
import { expect, test } from "vitest";
import { runSteps } from "../../../src/core/index.js";
import { uploadDense, withScope } from "../../../src/engine/index.js";
import { dense, qr, sparse, svd, transpose } from "../../../src/index.js";
import { thinSvd } from "../../../src/linalg/decompose/thin-svd.js";
import {
  expectHonestMemoryEstimate,
  expectRefusal,
  expectSameOnAnyThreads,
  largestDifference,
} from "../../support/checks.js";
import { matrixOf, randomMatrix, randomSparse } from "../../support/data.js";
import { expectFalling, expectOrthonormal, expectProduct, FAMILIES, timesDiagonal } from "./matrices.js";

/** Either side of Jacobi's limit, a panel of the reduction, a leaf, a block of reflectors, QR first, its chunks, and threads. */
const SHAPES = [
  [1, 1],
  [1, 5],
  [5, 1],
  [10, 10],
  [11, 10],
  [24, 24],
  [25, 25],
  [47, 47],
  [48, 48],
  [64, 64],
  [65, 66],
  [66, 66],
  [104, 70],
  [70, 105],
  [1100, 7],
  [7, 1100],
  [210, 201],
];

function expectDecomposed(a) {
  const { d, u, v } = svd(a);
  const count = Math.min(a.rows, a.cols);
  expect([d.length, u.rows, u.cols, v.rows, v.cols]).toEqual([count, a.rows, count, a.cols, count]);
  expectFalling(d);
  expect(d.at(-1)).toBeGreaterThanOrEqual(0);
  expectOrthonormal(u);
  expectOrthonormal(v);
  expectProduct(timesDiagonal(u, d), transpose(v), a, d[0]);
  return d;
}

function leadingColumns({ rows, cols, data }, count) {
  return matrixOf(rows, count, (row, col) => data[row * cols + col]);
}

test.each(Object.keys(FAMILIES))("svd rebuilds a %s matrix from orthonormal vectors", (family) => {
  for (const [rows, cols] of SHAPES) expectDecomposed(matrixOf(rows, cols, FAMILIES[family](rows)));
});

test("svd rebuilds small matrices of any family and shape", () => {
  const side = fc.integer({ min: 1, max: 20 });
  const cases = [fc.constantFrom(...Object.values(FAMILIES)), side, side, fc.nat()];
  fc.assert(
    fc.property(...cases, (family, rows, cols, seed) => void expectDecomposed(matrixOf(rows, cols, family(seed)))),
  );
});

test("a wide matrix, large enough for threads in either layout, has thin factors", () => {
  expectDecomposed(randomMatrix(2, 6));
  expectDecomposed(randomMatrix(230, 300));
});

test("an intercept and two full sets of dummies have two zero singular values", () => {
  const d = expectDecomposed(
    matrixOf(60, 8, (row, col) => Number(col === 0 || col === 1 + (row % 3) || col === 4 + (row % 4))),
  );
  expect(d[5]).toBeGreaterThan(1);
  expect(d[6]).toBeLessThan(1e-14);
});

test("matrices of rank one and zero give zeros, not NaN", () => {
  expect(
    largestDifference(
      svd([
        [2, 4],
        [3, 6],
      ]).d,
      [Math.sqrt(65), 0],
    ),
  ).toBeLessThan(1e-14);
  expect([
    ...svd([
      [0, 0],
      [0, 0],
    ]).d,
  ]).toEqual([0, 0]);
});

test("vectors stay orthonormal where repeated rows and columns leave rounding that dwindles to subnormal numbers", () => {
  expectDecomposed(matrixOf(501, 503, (row, col) => ((row % 5) * (col % 7)) / 24));
});

test.each([20, 200])("columns of %i rows on falling scales keep the digits of the small singular values", (rows) => {
  const scales = [1e9, 1e3, 1, 1e-6, 1e-12];
  const { d } = svd(timesDiagonal(qr(randomMatrix(rows, 5)).q, scales));
  expect(
    largestDifference(
      d.map((value, k) => value / scales[k]),
      [1, 1, 1, 1, 1],
    ),
  ).toBeLessThan(1e-13);
});

test.each([2, 30])("rank %i gives the leading part, of a dense or a sparse matrix", (rank) => {
  const a = randomSparse(90, 40, 0.3);
  const whole = svd(dense(a));
  for (const { d, u, v } of [svd(a, { rank }), svd(dense(a), { rank })]) {
    expect(largestDifference(d, whole.d.slice(0, rank))).toBeLessThan(1e-10);
    expect(largestDifference(u.data, leadingColumns(whole.u, rank).data)).toBeLessThan(1e-7);
    expect(largestDifference(v.data, leadingColumns(whole.v, rank).data)).toBeLessThan(1e-7);
  }
});

test.each([
  [12, 5],
  [5, 12],
  [300, 70],
  [70, 300],
])("thinSvd of %i × %i gives the same d and v without u", (rows, cols) => {
  const a = randomMatrix(rows, cols);
  withScope("test", (scope) => {
    const [whole, partial] = [false, true].map((skipU) => runSteps(thinSvd(scope, uploadDense(scope, a), { skipU })));
    expect([partial.d, partial.v.download(), partial.u.cols]).toEqual([whole.d, whole.v.download(), 0]);
  });
});

test("u keeps the names of the rows, and v those of the columns", () => {
  const { u, v } = svd({ ...randomMatrix(2, 1), rowNames: ["a", "b"], colNames: ["x"] });
  expect([u.rowNames, v.rowNames]).toEqual([["a", "b"], ["x"]]);
});

test("a missing value, an impossible rank and a sparse matrix without one are refused", () => {
  expectRefusal(
    () =>
      svd([
        [1, 2, 3],
        [4, NaN, 6],
        [7, 8, 9],
      ]),
    "non-finite",
    /row 1.*column 1/,
  );
  expectRefusal(() => svd(randomMatrix(5, 3), { rank: 4 }), "invalid-option", /at most 3.*5 × 3/);
  expectRefusal(() => svd(sparse([[1, 0]])), "invalid-option", /needs rank.*dense\(a\)/);
});

test("an error from onProgress stops the work, and the next call runs", () => {
  const a = randomMatrix(100, 100);
  const stop = () => {
    throw new Error("enough");
  };
  expect(() => svd(a, { onProgress: stop })).toThrow("enough");
  expectDecomposed(a);
});

test.each([
  [500, 260],
  [20, 9000],
])("svd of %i × %i is the same on any threads, and knows its memory", async (rows, cols) => {
  const a = randomMatrix(rows, cols);
  await expectSameOnAnyThreads(() => svd(a));
  await expectHonestMemoryEstimate(() => svd(a));
});
