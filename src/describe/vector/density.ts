// Silverman (1986), "Density Estimation for Statistics and Data Analysis", with the Gaussian kernel.
import {
  countOf,
  EigengeneError,
  is,
  type Numbers,
  option,
  readOptions,
  type Rules,
  say,
  set,
} from "../../core/index.js";
import { finiteValues, hasMissing } from "../numerics/missing.js";
import { sdOf } from "../numerics/moments.js";
import { quantileOfSorted } from "../numerics/quantiles.js";
import { countBelow } from "../numerics/ranks.js";
import { sortedOf } from "../numerics/sorting.js";
import { readSummarized, SUMMARY_OPTIONS } from "./summaries.js";

export interface DensityOptions {
  /**
   * The bandwidth, which is the kernel's standard deviation, or a rule for it: Silverman's `"nrd0"` (the default), or
   * Scott's `"nrd"`, which is 18% wider. A wider one is smoother, and can hide a second peak.
   */
  bw?: number | "nrd0" | "nrd";
  /** What the bandwidth is multiplied by. By default 1; 0.5 shows more detail, and more noise. */
  adjust?: number;
  /**
   * How many evenly spaced points the curve has. By default 512. Raise it where the range is hundreds of bandwidths.
   */
  n?: number;
  /** Where the curve starts. By default, `cut` bandwidths below the least value. */
  from?: number;
  /** Where it ends. By default, `cut` bandwidths above the greatest value. */
  to?: number;
  /** How many bandwidths the curve runs past the data. By default 3, where it is near 0; 0 ends it at the data. */
  cut?: number;
  /** Whether missing values are left out. By default one is an error. */
  naRm?: boolean;
}

export interface Density {
  kind: "density";
  x: Float64Array;
  /** The density at each of `x`. */
  y: Float64Array;
  /** The bandwidth that was used, after `adjust`. */
  bw: number;
  /** How many values the curve was made from. */
  n: number;
}

const DENSITY_OPTIONS = {
  bw: is.either(is.number({ above: 0 }), is.oneOf("nrd0", "nrd")).or("nrd0"),
  adjust: is.number({ above: 0 }).or(1),
  n: is.integer({ min: 1, max: 2 ** 20 }).or(512),
  from: is.number().optional(),
  to: is.number().optional(),
  cut: is.number().or(3),
  ...SUMMARY_OPTIONS,
} satisfies Rules<DensityOptions>;

/**
 * Values within this many bandwidths are taken together, as one kernel with their mean and their added variance. That
 * moves the curve by under 1e-5 of its height.
 */
const CLUMP_WIDTH = 0.07;

/** Along the even grid each height of a kernel comes from the last, and after so many is found afresh, against drift. */
const STRETCH = 256;

/** Past this many bandwidths the kernel is under 1e-17 of its peak. */
const REACH = 9;

/**
 * A smooth estimate of the density that the values came from, with a Gaussian kernel, like R's `density`. It needs two
 * finite values, or one and a number for `bw`. Infinite values keep their share of the mass.
 *
 * @example
 * density([1.2, 3.4, 2.2, 8.9, 4.1], { n: 64 }).y
 */
export function density(x: Numbers, options?: DensityOptions): Density {
  const settings = readOptions("density", options, DENSITY_OPTIONS);
  const values = readSummarized("density", x, settings);
  if (hasMissing(values)) {
    const problem = say`${option("x")}[${{ index: values.findIndex(Number.isNaN) }}] is missing.`;
    throw new EigengeneError("non-finite", "density", problem, [say`${set("naRm", true)} to leave it out`]);
  }
  const sorted = sortedOf(finiteValues(values));
  if (sorted.length < (typeof settings.bw === "number" ? 1 : 2)) {
    const problem = say`${option("x")} has ${countOf(sorted.length, "finite value")}.`;
    const remedies = ["give it at least two", say`one and a number for ${option("bw")}`];
    throw new EigengeneError("degenerate-data", "density", problem, remedies);
  }

  const bw = settings.adjust * (typeof settings.bw === "number" ? settings.bw : bandwidth(sorted, settings.bw));
  const { n, cut, from = sorted[0] - cut * bw, to = sorted[sorted.length - 1] + cut * bw } = settings;
  if (!(from <= to && Number.isFinite(to - from))) {
    const problem = say`the curve cannot run from ${{ from }} to ${{ to }}.`;
    const remedies = [say`give a ${option("from")} that is below ${option("to")}`];
    throw new EigengeneError("invalid-option", "density", problem, remedies);
  }
  const step = (to - from) / Math.max(n - 1, 1);
  const grid = new Float64Array(n);
  for (let i = 0; i < n; i++) grid[i] = i > 0 && i === n - 1 ? to : from + i * step;
  const y = sumKernels(sorted, bw, grid, step);
  // Infinite values keep their share of the mass, as in R.
  for (let i = 0; i < n; i++) y[i] = y[i] / values.length / bw / Math.sqrt(2 * Math.PI);
  return { kind: "density", x: grid, y, bw, n: values.length };
}

function bandwidth(sorted: Float64Array, rule: "nrd0" | "nrd"): number {
  const sd = sdOf(sorted);
  const spread = Math.min(sd, (quantileOfSorted(sorted, 0.75) - quantileOfSorted(sorted, 0.25)) / 1.34);
  if (rule === "nrd0") return 0.9 * (spread || sd || Math.abs(sorted[0]) || 1) * sorted.length ** -0.2;
  if (spread > 0) return 1.06 * spread * sorted.length ** -0.2;
  const problem = say`the quartiles of ${option("x")} are equal, so the bandwidth "nrd" is 0.`;
  throw new EigengeneError("degenerate-data", "density", problem, [say`${set("bw", "nrd0")} or a number`]);
}

/** Neighbours are merged, so that the work for a point of the curve is bounded however many values there are. */
function sumKernels(sorted: Float64Array, bw: number, grid: Float64Array, step: number): Float64Array {
  const sums = new Float64Array(grid.length);
  for (let start = 0, end = 0; start < sorted.length; start = end) {
    let offsets = 0;
    let squares = 0;
    for (; end < sorted.length && sorted[end] - sorted[start] <= CLUMP_WIDTH * bw; end++) {
      const offset = (sorted[end] - sorted[start]) / bw;
      offsets += offset;
      squares += offset * offset;
    }
    const mean = offsets / (end - start);
    const widening = Math.sqrt(1 + squares / (end - start) - mean * mean);
    const center = sorted[start] + mean * bw;
    const spread = widening * bw;
    const past = countBelow(grid, center + REACH * bw, true);
    for (let first = countBelow(grid, center - REACH * bw); first < past; first += STRETCH) {
      const z = (grid[first] - center) / spread;
      addBell(sums, first, Math.min(first + STRETCH, past), {
        z,
        step: step / spread,
        weight: (end - start) / widening,
      });
    }
  }
  return sums;
}

/** Adds `weight` · exp(−z² / 2) to a stretch of sums, along which z rises by `step`. */
function addBell(
  sums: Float64Array,
  start: number,
  end: number,
  { z, step, weight }: Record<"z" | "step" | "weight", number>,
): void {
  const bend = Math.exp(-step * step);
  let ratio = Math.exp(-step * (z + step / 2));
  let height = weight * Math.exp(-0.5 * z * z);
  for (let i = start; i < end; i++) {
    sums[i] += height;
    height *= ratio;
    ratio *= bend;
  }
}
