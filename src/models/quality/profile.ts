// What the samples are compared by: their totals, and the logarithms of an even spread of well-measured features.
import { type Matrix, pickColumns, runSteps, spacedIndices } from "../../core/index.js";
import { colMeans, meanOf, rowsOf, type ValueKind } from "../../describe/index.js";
import { logsOf } from "../expression/log-expression.js";
import { normalizeStudy } from "../expression/normalize.js";
import type { Study } from "../expression/study.js";

export interface SampleProfile {
  total: Float64Array;
  detected: Float64Array;
  logarithms: Matrix;
  /** For counts: the variance that the chance of counting alone gives to each sample's logarithms. */
  counting?: Float64Array;
}

/** Below this mean, the chance of counting hides what a sample is like. */
const LEAST_MEAN_COUNT = 20;

/** With this many, a mean square is known to 3%. */
const ENOUGH_FEATURES = 2000;

export function profileSamples(study: Study, kind: ValueKind, normalize?: boolean): SampleProfile {
  const { total, detected, measured } = survey(study.values, kind);
  const spaced = Array.from(spacedIndices(measured.length, ENOUGH_FEATURES), (at) => measured[at]);
  const values = pickColumns(study.values, spaced);
  if (values.cols === 0) return { total, detected, logarithms: values };
  const isEmpty = (row: Float64Array): boolean => row.every((value) => value === 0);
  // However few of the genes are well measured, libraries differ in size.
  const usual = kind === "counts" && !study.offset ? true : undefined;
  const wanted = rowsOf(values).some(isEmpty) ? false : (normalize ?? usual);
  const normalized = runSteps(normalizeStudy({ ...study, values, diagnostics: [] }, kind, wanted));
  const counting = normalized.offset && countingVariance(values, normalized.offset.map(Math.exp));
  return { total, detected, logarithms: logsOf(normalized), counting };
}

/** A feature is well measured if every sample has a value of it, and its counts are not few. */
function survey(
  { rows, cols, data }: Matrix,
  kind: ValueKind,
): Pick<SampleProfile, "total" | "detected"> & { measured: number[] } {
  const [total, detected] = [new Float64Array(rows), new Float64Array(rows)];
  const [sums, hasGap] = [new Float64Array(cols), new Uint8Array(cols)];
  const [floor, isZeroGap] = [kind === "logarithms" ? -Infinity : 0, kind !== "counts"];
  for (let row = 0; row < rows; row++) {
    for (let col = 0; col < cols; col++) {
      const value = data[row * cols + col];
      if (value > floor && value < Infinity) {
        sums[col] += value;
        total[row] += value;
        detected[row]++;
      } else if (value !== 0 || isZeroGap) hasGap[col] = 1;
    }
  }
  const least = kind === "counts" ? LEAST_MEAN_COUNT * rows : -Infinity;
  return { total, detected, measured: [...sums.keys()].filter((col) => !hasGap[col] && sums[col] >= least) };
}

/** By the delta method, the log2 of a Poisson count with the mean μ has the variance 1 / (μ ln² 2). */
function countingVariance(counts: Matrix, sizes: Float64Array): Float64Array {
  const ofMeanSize = meanOf(colMeans(counts).map((mean) => 1 / (mean * Math.LN2 ** 2)));
  const meanSize = meanOf(sizes);
  return sizes.map((size) => (ofMeanSize * meanSize) / size);
}
