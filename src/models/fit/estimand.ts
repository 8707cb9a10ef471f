// Linear combinations of a fit's coefficients: their estimates, errors and degrees of freedom, and whether the data
// determine them at all. Searle (1971), "Linear Models", section 5.4.
import { type Matrix, pickColumns } from "../../core/index.js";
import { columnOf, rowsOf } from "../../describe/index.js";
import { addMultiple, dotOf, euclideanLength, largestMagnitude, matmul } from "../../linalg/index.js";
import { ALIAS_TOLERANCE } from "./aliasing.js";
import type { FitView, Freedom } from "./contract.js";
import type { Triangle } from "./least-squares.js";

/** A combination of the coefficients. Every field is linear in its weights, so estimands combine without the fit. */
export interface Estimand {
  /** The first coefficient's share of the estimate, and the rest. Apart, a large intercept costs a difference no digits. */
  shares: Float64Array;
  /** Its length is the standard error, and its product with another's is their covariance. */
  root: Float64Array;
  /** The root times each of the slopes of `Freedom`. */
  rootSlopes: Float64Array[];
  /** For each aliased column, how far the weights depart from the dependency that it has in the data. */
  departures: Float64Array;
}

/** An estimand in numbers. They are `NaN` where the data do not determine it. */
export interface Estimate {
  estimate: number;
  stdError: number;
  df: number;
}

/** A combination whose error is this small beside those of its parts is 0 by the model's form. */
const CANCELLED = 1e-11;

/** For each row of `roots`, its product with each slope. */
function slopesOf(roots: Matrix, { slopes }: Freedom): Float64Array[][] {
  const products = slopes.map((slope) => rowsOf(roots.rows > 0 ? matmul(roots, slope) : roots));
  return Array.from({ length: roots.rows }, (_, row) => products.map((product) => product[row]));
}

function satterthwaite(root: Float64Array, rootSlopes: Float64Array[], df: number): number {
  const length = euclideanLength(root);
  if (rootSlopes.length === 0 || length === 0) return df;
  const direction = root.map((entry) => entry / length);
  const inverse = rootSlopes.reduce((sum, slope) => sum + (dotOf(direction, slope) / length) ** 2, 1 / df);
  // So little is what rounding left of 0.
  return inverse < Number.EPSILON ? Infinity : 1 / inverse;
}

/** Satterthwaite's, for each row of `roots`, which is the `root` of an `Estimand`. */
export function degreesOfFreedom(roots: Matrix, freedom: Freedom): number[] {
  const slopes = slopesOf(roots, freedom);
  return rowsOf(roots).map((root, row) => satterthwaite(root, slopes[row], freedom.df));
}

/** For each aliased column, each row's departure, as a share of the largest that the rows could have. */
function departuresOf({ kept, reduced }: Triangle, weights: Matrix, roots: Float64Array[]): Float64Array[] {
  const longest = Math.max(...roots.map(euclideanLength));
  const isKept = new Set(kept);
  const aliased = Array.from({ length: weights.cols }, (_, col) => col).filter((col) => !isKept.has(col));
  return aliased.map((col) => {
    const [own, image] = [columnOf(weights, col), columnOf(reduced, col)];
    const size = largestMagnitude(own) + longest * euclideanLength(image) || 1;
    return own.map((weight, row) => (weight - dotOf(roots[row], image)) / size);
  });
}

/** An estimand for each row of `weights`, which has a column for each of the design's. */
export function estimandsOf({ estimates, sigma, freedom }: FitView, triangle: Triangle, weights: Matrix): Estimand[] {
  const unscaled = matmul(pickColumns(weights, triangle.kept), triangle.inverse);
  const departures = departuresOf(triangle, weights, rowsOf(unscaled));
  const scaled = { ...unscaled, data: unscaled.data.map((entry) => sigma * entry) };
  const [roots, slopes] = [rowsOf(scaled), slopesOf(scaled, freedom)];
  return rowsOf(weights).map((own, row) => ({
    shares: Float64Array.of(own[0] * estimates[0], dotOf(own.subarray(1), estimates.subarray(1))),
    root: roots[row],
    rootSlopes: slopes[row],
    departures: Float64Array.from(departures, (column) => column[row]),
  }));
}

/** The sum of some estimands, each times its weight. */
export function combine(parts: Estimand[], weights: ArrayLike<number>): Estimand {
  const sumOf = (field: (part: Estimand) => Float64Array): Float64Array => {
    const sum = new Float64Array(field(parts[0]).length);
    parts.forEach((part, k) => addMultiple(sum, weights[k], field(part)));
    return sum;
  };
  const shares = sumOf((part) => part.shares);
  const root = sumOf((part) => part.root);
  const size = parts.reduce((sum, part, k) => sum + Math.abs(weights[k]) * largestMagnitude(part.root), 0);
  if (largestMagnitude(root) < CANCELLED * size) for (const rounding of [shares, root]) rounding.fill(0);
  // Departures are judged on one scale, whatever that of the weights.
  const largest = largestMagnitude(Float64Array.from(weights));
  return {
    shares,
    root,
    rootSlopes: parts[0].rootSlopes.map((_, k) => sumOf((part) => part.rootSlopes[k])),
    departures: sumOf((part) => part.departures).map((departure) => departure / largest),
  };
}

/** `df` is that of the fit's `Freedom`. */
export function estimateOf({ shares, root, rootSlopes, departures }: Estimand, df: number): Estimate {
  if (largestMagnitude(departures) > ALIAS_TOLERANCE) return { estimate: NaN, stdError: NaN, df: NaN };
  return { estimate: shares[0] + shares[1], stdError: euclideanLength(root), df: satterthwaite(root, rootSlopes, df) };
}
