import { expect } from "vitest";
import { normals, uniforms } from "../../support/data.js";

/** The numbers that the tests expect of this table are R's. */
export const plots = {
  x: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12],
  a: [..."pqrpqrpqrpqr"],
  b: [..."uuuuuvvvvvvv"],
  count: [2, 9, 1, 14, 3, 7, 30, 4, 11, 52, 6, 19],
  on: [0, 1, 0, 0, 1, 0, 1, 0, 1, 1, 1, 0],
};

export const separated = { x: [1, 2, 3, 4, 5, 6, 7, 8], y: [0, 0, 0, 0, 1, 1, 1, 1] };

/** Normal predictors x0, x1, …, and a response of 0 and 1 that depends on the first. */
export function trial(rows, cols, seed = 1) {
  const [normal, uniform] = [normals(seed), uniforms(seed + 1)];
  const columns = Array.from({ length: cols }, () => Float64Array.from({ length: rows }, normal));
  const y = columns[0].map((x) => Number(uniform() < 1 / (1 + Math.exp(-x))));
  return { y, ...Object.fromEntries(columns.map((column, k) => [`x${k}`, column])) };
}

export const field = (rows, name) => rows.map((row) => row[name]);

/** Expects each number to agree to so many significant digits. */
export function expectDigits(actual, expected, digits = 7) {
  expect(actual.length).toBe(expected.length);
  expected.forEach((value, i) => expect(actual[i] / value).toBeCloseTo(1, digits));
}
