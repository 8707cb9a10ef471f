import { meanOf, sdOf } from "../../describe/index.js";

/** All that a normal-theory test needs of a sample. Spreads are never squared, so data of any magnitude work. */
export interface SampleSummary {
  n: number;
  mean: number;
  /** 0 for a single value, which adds nothing to a pooled spread. */
  sd: number;
}

/** An estimate's standard error, and the degrees of freedom that it has. */
export interface Precision {
  stdError: number;
  df: number;
}

/** A standard error below this share of the means is their rounding error, and the data are in effect constant. */
const ROUNDING = 10 * Number.EPSILON;

export function sampleSummary(values: Float64Array): SampleSummary {
  return { n: values.length, mean: meanOf(values), sd: values.length > 1 ? sdOf(values) : 0 };
}

export function lacksSpread(stdError: number, ...means: number[]): boolean {
  return stdError <= ROUNDING * Math.max(...means.map(Math.abs));
}

/** The standard deviation within samples that share one. */
export function pool(samples: readonly SampleSummary[]): { sd: number; df: number } {
  const df = samples.reduce((sum, { n }) => sum + n - 1, 0);
  return { sd: samples.reduce((root, { n, sd }) => Math.hypot(root, sd * Math.sqrt((n - 1) / df)), 0), df };
}

/** The precision of a difference of two means, given a spread that they share. */
export function pooledPrecision(
  first: SampleSummary,
  second: SampleSummary,
  { sd, df } = pool([first, second]),
): Precision {
  return { stdError: sd * Math.sqrt(1 / first.n + 1 / second.n), df };
}

/** Welch (1947), "The generalization of Student's problem when several different population variances are involved". */
export function welchPrecision(first: SampleSummary, second: SampleSummary): Precision {
  const [a, b] = [first, second].map(({ n, sd }) => sd / Math.sqrt(n));
  const stdError = Math.hypot(a, b);
  return { stdError, df: 1 / ((a / stdError) ** 4 / (first.n - 1) + (b / stdError) ** 4 / (second.n - 1)) };
}
