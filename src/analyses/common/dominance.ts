// Whether a few variables would decide components and distances by their units alone.
import type { Matrix } from "../../core/index.js";
import { colMeans, columnOf, colVars, median, sumOf } from "../../describe/index.js";

/** The share of the variables that counts as a few, and the share of the variance with which those hide the rest. */
const FEW = 0.1;
const HIDING_SHARE = 0.8;

/** How many times the others' level theirs must be. On one scale, a larger spread is more likely signal. */
const LEVEL_RATIO = 3;

/** Whether a few variables hold most of the variance, and are amounts far larger than the others. `x` has no gaps. */
export function hasDominantVariables(x: Matrix): boolean {
  const [means, variances] = [colMeans(x), colVars(x)];
  const varying = [...variances.keys()].filter((col) => variances[col] > 0);
  varying.sort((a, b) => variances[b] - variances[a]);
  const count = Math.ceil(FEW * varying.length);
  const [few, others] = [varying.slice(0, count), varying.slice(count)];
  if (others.length === 0) return false;
  const levelOf = (columns: number[]): number => median(columns.map((col) => Math.abs(means[col])));
  return (
    sumOf(Float64Array.from(few, (col) => variances[col])) > HIDING_SHARE * sumOf(variances) &&
    levelOf(few) > LEVEL_RATIO * levelOf(others) &&
    few.every((col) => columnOf(x, col).every((value) => value >= 0))
  );
}
