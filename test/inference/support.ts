import { expect } from "vitest";
import { normals } from "../support/data.js";

/** Expects numbers, or lists of them, to agree to a relative tolerance. */
export function expectClose(actual, expected, tolerance = 1e-10) {
  const [found, wanted] = [actual, expected].map((values) => (typeof values === "number" ? [values] : [...values]));
  const isClose = (value, i) => Math.abs(value - wanted[i]) <= tolerance * Math.abs(wanted[i]);
  expect(found.map((value, i) => (Number.isFinite(wanted[i]) && isClose(value, i) ? wanted[i] : value))).toEqual(
    wanted,
  );
}

export function normalSample(n, seed, mean = 0) {
  const normal = normals(seed);
  return Array.from({ length: n }, () => mean + normal());
}

export const upTo = (n) => Array.from({ length: n }, (_, i) => i + 1);

export const total = (values) => values.reduce((a, b) => a + b, 0);

/** Every way to split the values into those that are picked and the others. */
export function splits(values) {
  return Array.from({ length: 2 ** values.length }, (_, mask) =>
    [1, 0].map((side) => values.filter((_, i) => ((mask >> i) & 1) === side)),
  );
}

export function orderings(values) {
  if (values.length < 2) return [values];
  return values.flatMap((first, i) => orderings(values.toSpliced(i, 1)).map((rest) => [first, ...rest]));
}

export const shareWhere = (values, holds) => values.filter(holds).length / values.length;
