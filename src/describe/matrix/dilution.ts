// Dieterle, Ross, Schlotterbeck and Senn (2006), "Probabilistic quotient normalization as robust method to account for
// dilution of complex biological mixtures".
import { EigengeneError, type Matrix, showPosition } from "../../core/index.js";
import { sumOf } from "../numerics/moments.js";
import { medianOf } from "../numerics/quantiles.js";
import { isPositive } from "./judge-values.js";
import { columnOf, rowsOf } from "./lines.js";

/** How each method finds a sample's size against the reference, from the values that both have. */
const SIZES = {
  pqn: (sample: Float64Array, reference: Float64Array) => medianOf(sample.map((value, at) => value / reference[at])),
  sum: (sample: Float64Array, reference: Float64Array) => sumOf(sample) / sumOf(reference),
  median: (sample: Float64Array, reference: Float64Array) => medianOf(sample) / medianOf(reference),
};

export type DilutionMethod = keyof typeof SIZES;

export const DILUTION_METHODS = Object.keys(SIZES) as DilutionMethod[];

/** Each column's median, once all rows have the median total. It is 0 for a column that has no positive value. */
export function referenceSample(x: Matrix): Float64Array {
  const totals = Float64Array.from(rowsOf(x), (row) => row.reduce((sum, v) => (isPositive(v) ? sum + v : sum), 0));
  const usual = medianOf(totals.filter(isPositive));
  return new Float64Array(x.cols).map((_, col) => {
    const shares = columnOf(x, col).map((value, row) => value / totals[row]);
    return usual * medianOf(shares.filter(isPositive)) || 0;
  });
}

/** The values of `x`, with each row divided by its size against the reference. So they keep their unit. */
export function undiluted(caller: string, x: Matrix, method: DilutionMethod, reference: Float64Array): Float64Array {
  const data = x.data.slice();
  const [own, theirs] = [new Float64Array(x.cols), new Float64Array(x.cols)];
  for (const [row, sample] of rowsOf({ ...x, data }).entries()) {
    let shared = 0;
    for (let col = 0; col < x.cols; col++) {
      // What was not detected adds nothing to a sum, and has no quotient.
      const isUsable = isPositive(sample[col]) || (method === "sum" && sample[col] === 0);
      if (!isUsable || !isPositive(reference[col])) continue;
      own[shared] = sample[col];
      theirs[shared++] = reference[col];
    }
    const size = SIZES[method](own.subarray(0, shared), theirs.subarray(0, shared));
    if (!isPositive(size) && !sample.every(Number.isNaN)) {
      const problem = `${showPosition("sample", row, x.rowNames)} has no positive value to be normalised by.`;
      throw new EigengeneError("degenerate-data", caller, problem, ["leave it out"]);
    }
    for (let col = 0; col < x.cols; col++) sample[col] /= size;
  }
  return data;
}
