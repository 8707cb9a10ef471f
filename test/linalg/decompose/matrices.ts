// Hard inputs for the decompositions, and the measures of how well they were decomposed.
import { expect } from "vitest";
import { crossprod, identity, matmul } from "../../../src/index.js";
import { largestDifference } from "../../support/checks.js";
import { matrixOf, normals, uniforms } from "../../support/data.js";

const normal = (seed, entry) => {
  const next = normals(seed);
  return (row, col) => entry(next(), row, col);
};

/** Each takes a seed, and gives the entry at a row and column. */
export const FAMILIES = {
  random: (seed) => normal(seed, (noise) => noise),
  "graded downwards": (seed) => normal(seed, (noise, _, col) => noise * 10 ** (-col / 2)),
  "badly scaled": (seed) => normal(seed, (noise, row, col) => noise * 10 ** (9 * (row % 7) - 13 * (col % 5))),
  clustered: (seed) => normal(seed, (noise, row, col) => Number(row === col) + 1e-14 * noise),
  "rank two": () => (row, col) => Math.sin(row + 2 * col),
  constant: () => () => 3,
  zero: () => () => 0,
  huge: (seed) => normal(seed, (noise) => 1e300 * noise),
  tiny: (seed) => normal(seed, (noise) => 1e-290 * noise),
  "glued Wilkinson": () => (row, col) => {
    if (row === col) return Math.abs((row % 21) - 10);
    return col !== row + 1 ? 0 : col % 21 === 0 ? 1e-9 : 1;
  },
  "wildly bidiagonal": (seed) => {
    const uniform = uniforms(seed + 1);
    return normal(seed, (noise, row, col) => (col === row || col === row + 1 ? noise * 10 ** (-45 * uniform()) : 0));
  },
};

/** The symmetric matrix with this one's upper triangle. */
export function symmetrized({ cols, data }) {
  return matrixOf(cols, cols, (row, col) => data[Math.min(row, col) * cols + Math.max(row, col)]);
}

export function timesDiagonal({ rows, cols, data }, diagonal) {
  return matrixOf(rows, cols, (row, col) => data[row * cols + col] * diagonal[col]);
}

export function largestEntry(values) {
  return values.reduce((largest, value) => Math.max(largest, Math.abs(value)), 0);
}

/** The error allowed, relative to the norm: a small multiple of the longer side times the machine's epsilon. */
function allowance({ rows, cols }) {
  return 4 * Math.max(rows, cols) * Number.EPSILON;
}

export function expectOrthonormal(q) {
  expect(largestDifference(crossprod(q).data, identity(q.cols).data)).toBeLessThanOrEqual(allowance(q));
}

export function expectProduct(left, right, a, norm) {
  expect(largestDifference(matmul(left, right).data, a.data)).toBeLessThanOrEqual(allowance(a) * norm);
}

export function expectFalling(values) {
  expect(values).toEqual(values.toSorted().reverse());
}
