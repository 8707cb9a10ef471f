import { expect, test } from "vitest";
import { runSteps } from "../../src/core/index.js";
import { uploadDense, uploadSparse, withScope } from "../../src/engine/index.js";
import { crossprod, dense, eigen, identity, matmul, multiply, qr, sparse, transpose } from "../../src/index.js";
import { leadingEigen, symmetricOperator, truncatedSvd } from "../../src/linalg/index.js";
import { thinSvd } from "../../src/linalg/decompose/thin-svd.js";
import { expectSameOnAnyThreads, largestDifference } from "../support/checks.js";
import { matrixOf, randomMatrix, randomSparse } from "../support/data.js";
import { expectOrthonormal, timesDiagonal } from "./decompose/matrices.js";

const listOf = (length, entry) => Array.from({ length }, (_, i) => entry(i));

function withSpectrum(rows, cols, values, rightSeed = 2) {
  const [left, right] = [
    qr(randomMatrix(rows, values.length, 1)).q,
    qr(randomMatrix(cols, values.length, rightSeed)).q,
  ];
  return matmul(timesDiagonal(left, values), transpose(right));
}

function leadingOf(a, rank) {
  return withScope("test", (scope) => {
    const { values, vectors } = runSteps(leadingEigen(scope, symmetricOperator(scope, uploadDense(scope, a)), rank));
    return { values, vectors: vectors.download() };
  });
}

function truncatedOf(a, rank) {
  return withScope("test", (scope) => {
    const { d, u, v } = runSteps(
      truncatedSvd(scope, "data" in a ? uploadDense(scope, a) : uploadSparse(scope, a), rank),
    );
    return { d, u: u.download(), v: v.download() };
  });
}

function expectLeadingPairs(a, expected) {
  const { values, vectors } = leadingOf(a, expected.length);
  expect(largestDifference(values, expected)).toBeLessThan(1e-12);
  expectOrthonormal(vectors);
  expect(largestDifference(matmul(a, vectors).data, timesDiagonal(vectors, values).data)).toBeLessThan(1e-9);
}

/** Each gives value `i`, largest first. */
const SPECTRA = {
  "evenly falling": (i) => 1 - i / 400,
  "flat after three": (i) => (i < 3 ? 9 - i : 1 - i * 1e-6),
  "twelve times repeated": (i) => (i < 2 ? 3 - i / 2 : i < 14 ? 1.01 : 1 - i / 400),
  "nearly repeated": (i) => (i < 11 ? 1.01 - i * 1e-13 : 1 - i / 400),
  "two-valued": (i) => (i < 9 ? 2 : 1),
  constant: () => 1,
  "rank five": (i) => Math.max(5 - i, 0),
  zero: () => 0,
  graded: (i) => 10 ** -i,
  "gently graded": (i) => 2 ** -i,
  "dominated by one": (i) => (i === 0 ? 1 : 1e-9 * (1 - i / 400)),
};

test.each(Object.entries(SPECTRA))("leading eigenpairs of a %s spectrum are found", (_, spectrum) => {
  // Smaller than a block, either side of a basis that takes the whole space, and several restarts.
  for (const [size, rank] of [
    [1, 1],
    [3, 2],
    [21, 21],
    [100, 16],
    [101, 16],
    [230, 1],
    [230, 16],
  ]) {
    const values = listOf(size, spectrum);
    expectLeadingPairs(withSpectrum(size, size, values, 1), values.slice(0, rank));
  }
});

test("leading means largest, not largest in size", () => {
  const values = listOf(200, (i) => 2 - i / 4);
  expectLeadingPairs(withSpectrum(200, 200, values, 1), values.slice(0, 12));
});

test("a diagonal matrix, whose rounding reveals no further copy of a value, gives them all", () => {
  const values = listOf(300, (i) => (i < 30 ? 5 : 5 - i / 100));
  expectLeadingPairs(timesDiagonal(identity(300), values), values.slice(0, 35));
});

test("the crowded end of the second difference is resolved", () => {
  const a = matrixOf(500, 500, (row, col) => [2, 1][Math.abs(row - col)] ?? 0);
  expectLeadingPairs(a, eigen(a).values.slice(0, 3));
});

function expectTruncated(a, expected) {
  const { d, u, v } = truncatedOf(a, expected.length);
  expect(largestDifference(d, expected)).toBeLessThanOrEqual(1e-13 * expected[0]);
  expectOrthonormal(u);
  expectOrthonormal(v);
  expect(largestDifference(matmul(a, v).data, timesDiagonal(u, d).data)).toBeLessThanOrEqual(1e-9 * d[0]);
  expect(largestDifference(crossprod(a, u).data, timesDiagonal(v, d).data)).toBeLessThanOrEqual(1e-9 * d[0]);
}

test.each(Object.entries(SPECTRA))("a truncated SVD keeps even the smallest values of a %s spectrum", (_, spectrum) => {
  // Through the cross-product, through two products, wide, and either side of where all values are found.
  for (const [rows, cols, rank] of [
    [400, 130, 16],
    [150, 140, 16],
    [60, 200, 15],
    [300, 48, 16],
    [300, 48, 17],
    [30, 18, 6],
  ]) {
    const values = listOf(Math.min(rows, cols), spectrum);
    const a = withSpectrum(rows, cols, values);
    for (const form of [a, sparse(a)]) expectTruncated(form, values.slice(0, rank));
  }
});

test.each([1, 1e300, 1e-300])("a truncated SVD of sparse data near %d agrees with the full one", (unit) => {
  for (const [rows, cols, rank] of [
    [700, 150, 10],
    [120, 900, 3],
    [9, 7, 7],
    [1, 5, 1],
  ]) {
    const x = randomSparse(rows, cols, rows > 9 ? 0.02 : 0.9);
    x.values = multiply(x.values, unit);
    const { d } = withScope("test", (scope) => runSteps(thinSvd(scope, uploadDense(scope, dense(x)))));
    expectTruncated(x, d.slice(0, rank));
  }
});

test("copies of one block, where even rounding keeps the pattern, give each value as often as there are copies", () => {
  for (const size of [2, 3, 10]) {
    for (const copies of [4, 5, 9, 20]) {
      const sameBlock = (row, col) => Number(Math.floor(row / size) === Math.floor(col / size));
      const a = sparse(matrixOf(size * copies, size * copies, sameBlock));
      const values = listOf(Math.min(size * copies, 27), (i) => (i < copies ? size : 0));
      expectTruncated(a, values);
    }
  }
});

test("a truncated SVD has the same bits on any number of threads", async () => {
  const x = randomSparse(2003, 301, 0.1);
  await expectSameOnAnyThreads(() => [truncatedOf(x, 5), truncatedOf(dense(x), 5)]);
});
