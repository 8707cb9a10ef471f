// Quantile normalisation follows Bolstad, Irizarry, Åstrand and Speed (2003), "A comparison of normalization methods
// for high density oligonucleotide array data based on variance and bias".
import {
  countOf,
  EigengeneError,
  is,
  isVector,
  leaveOut,
  type Matrix,
  type MatrixLike,
  type Numbers,
  option,
  readMatrixLike,
  readOptions,
  type Rules,
  say,
  set,
  showPosition,
  type SparseMatrix,
  withNames,
  zeros,
} from "../../core/index.js";
import { readAsDense } from "../../linalg/index.js";
import { hasMissing, presentValues } from "../numerics/missing.js";
import { sumOf } from "../numerics/moments.js";
import { medianOf, quantileOfSorted } from "../numerics/quantiles.js";
import { ranksOf } from "../numerics/ranks.js";
import { sortedOf } from "../numerics/sorting.js";
import { referenceSample, undiluted } from "./dilution.js";
import { rowsOf } from "./lines.js";

export interface NormalizeOptions {
  /**
   * How the rows are made alike.
   *
   * - `"sum"` (the default) or `"median"`: each is divided by its own. A few large features can set a sum.
   * - `"pqn"`, probabilistic quotient normalisation (Dieterle and others 2006): each is divided by the median of its
   *   quotients by a reference, which holds while most features do not change. It is for amounts, not logarithms, and
   *   zeros take no part.
   * - `"quantile"`, like limma's `normalizeQuantiles`: each gets the mean of the sorted rows, with ties at their
   *   average rank. That also removes any true difference between their distributions.
   */
  method?: "sum" | "median" | "pqn" | "quantile";
  /**
   * For `"pqn"` only: one sample, or the rows of several, such as controls or pools, with the columns of `x`. By
   * default the rows of `x`. The reference is their columns' medians, once all have the median total.
   */
  reference?: Numbers | MatrixLike;
  /**
   * Whether missing values take no part, and stay missing. Otherwise their row becomes `NaN` throughout. By default
   * true for `"pqn"` and false for the others.
   */
  naRm?: boolean;
}

const NORMALIZE_OPTIONS = {
  method: is.oneOf("sum", "median", "pqn", "quantile").or("sum"),
  reference: is.data().optional(),
  naRm: is.boolean().optional(),
} satisfies Rules<NormalizeOptions>;

/**
 * Makes samples, which are rows, comparable with each other. A row that has nothing to be divided by, such as a sum of
 * 0, is an error that names it.
 *
 * @example
 * normalize([[5, 2, 3], [40, 10, 70]], { method: "quantile" })
 */
export function normalize(x: MatrixLike | SparseMatrix, options?: NormalizeOptions): Matrix {
  const { method, reference, naRm = method === "pqn" } = readOptions("normalize", options, NORMALIZE_OPTIONS);
  const source = readAsDense("normalize", "x", x);
  if (method === "pqn") return byQuotients(source, reference, naRm);
  if (reference !== undefined) {
    const problem = say`${option("reference")} is only for quotients.`;
    throw new EigengeneError("invalid-option", "normalize", problem, [set("method", "pqn"), leaveOut("reference")]);
  }
  const result = withNames(zeros("normalize", source.rows, source.cols), source);
  const samples = rowsOf(source);
  const usable = (sample: Float64Array): Float64Array => {
    if (!hasMissing(sample)) return sample;
    return naRm ? presentValues(sample) : new Float64Array(0);
  };
  const target = method === "quantile" ? meanQuantiles(samples, usable, source.cols) : undefined;

  for (const [row, normalized] of rowsOf(result).entries()) {
    const values = usable(samples[row]);
    if (values.length === 0) normalized.fill(NaN);
    else if (target) moveToQuantiles(samples[row], values.length, target, normalized);
    else {
      const divisor = method === "sum" ? sumOf(values) : medianOf(values);
      if (divisor === 0 || !Number.isFinite(divisor)) {
        const problem = `the ${method} of ${showPosition("row", row, source.rowNames)} is ${divisor}, which it cannot be divided by.`;
        const remedies = ["drop the row", say`use another ${option("method")}`];
        throw new EigengeneError("degenerate-data", "normalize", problem, remedies);
      }
      divide(samples[row], divisor, normalized);
    }
  }
  return result;
}

function divide(values: Float64Array, divisor: number, quotients: Float64Array): void {
  for (let i = 0; i < values.length; i++) quotients[i] = values[i] / divisor;
}

function byQuotients(x: Matrix, given: unknown, naRm: boolean): Matrix {
  const samples = given === undefined ? x : readMatrixLike("normalize", "reference", isVector(given) ? [given] : given);
  const isRenamed = x.colNames && samples.colNames?.some((name, col) => name !== x.colNames?.[col]);
  if (samples.cols !== x.cols || isRenamed) {
    const problem = say`${option("reference")} must have the ${countOf(x.cols, "column")} of ${option("x")}, in their order.`;
    throw new EigengeneError("shape-mismatch", "normalize", problem);
  }
  const data = undiluted("normalize", x, "pqn", referenceSample(samples));
  const result = withNames({ rows: x.rows, cols: x.cols, data }, x);
  if (!naRm) for (const row of rowsOf(result)) if (row.includes(NaN)) row.fill(NaN);
  return result;
}

/** The mean of the sorted samples. One with fewer values is stretched to the full length. */
function meanQuantiles(
  samples: Float64Array[],
  usable: (sample: Float64Array) => Float64Array,
  length: number,
): Float64Array {
  const sums = new Float64Array(length);
  let count = 0;
  for (const sample of samples) {
    const sorted = sortedOf(usable(sample));
    if (sorted.length === 0) continue;
    for (let i = 0; i < length; i++) {
      sums[i] += sorted.length === length ? sorted[i] : quantileOfSorted(sorted, i / (length - 1));
    }
    count++;
  }
  return sums.map((sum) => sum / count);
}

/** Tied values get the target at their average rank. */
function moveToQuantiles(sample: Float64Array, present: number, target: Float64Array, normalized: Float64Array): void {
  const { ranks } = ranksOf(sample);
  for (let col = 0; col < sample.length; col++) {
    const p = present > 1 ? (ranks[col] - 1) / (present - 1) : 1 / 2;
    normalized[col] = Number.isNaN(sample[col]) ? NaN : quantileOfSorted(target, p);
  }
}
