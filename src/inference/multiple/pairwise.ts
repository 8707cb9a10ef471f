// What the pairwise tests share: their groups, and R's table of adjusted p-values.
import {
  countOf,
  type Diagnosed,
  EigengeneError,
  fact,
  type Matrix,
  requireSameLength,
  say,
  show,
} from "../../core/index.js";
import { presentValues } from "../../describe/index.js";
import {
  type Group,
  type Groups,
  readGroupedValues,
  requireTwoGroups,
  splitByLabel,
  withTotals,
} from "../common/groups.js";
import { readDifferences, type SampleNeeds } from "../common/samples.js";
import { pAdjust, type PAdjustMethod } from "./p-adjust.js";

export interface PairwiseResult extends Diagnosed {
  kind: "pairwise";
  method: string;
  /**
   * The adjusted p-values, as in R: a row for each level but the first, and a column for each but the last. Above the
   * diagonal they are `NaN`.
   */
  pValues: Matrix;
  pAdjustMethod: PAdjustMethod;
  omitted: number;
}

/** More groups than this are almost surely a measurement that was passed as the labels. */
const MOST_GROUPS = 1000;

/** Paired groups keep their missing values, since the n-th of one goes with the n-th of another. */
export function readComparedGroups(
  caller: string,
  x: unknown,
  labels: unknown,
  paired: boolean,
  needs: SampleNeeds,
): Groups {
  if (!paired) return readGroupedValues(caller, x, labels, needs);
  const groups = splitByLabel(caller, x, labels, needs.infinite);
  requireTwoGroups(caller, groups);
  for (const group of groups.slice(1)) {
    requireSameLength(caller, { [nameOf(groups[0])]: groups[0].values, [nameOf(group)]: group.values });
  }
  const n = groups.reduce((count, { values }) => count + presentValues(values).length, 0);
  return withTotals(groups, n, x);
}

/** The place that an error about one comparison names. */
export function showComparison(caller: string, first: Group, second: Group): string {
  return `${caller}, with ${nameOf(first)} as x and ${nameOf(second)} as y`;
}

export function differencesOf(caller: string, first: Group, second: Group, needs: SampleNeeds): Float64Array {
  return readDifferences(showComparison(caller, first, second), first.values, second.values, needs).values;
}

/** Compares each group with each one before it, given by their indices, and adjusts the p-values together. */
export function adjustedPairs(
  caller: string,
  groups: readonly Group[],
  method: PAdjustMethod,
  compare: (later: number, earlier: number) => number,
): Matrix {
  requireFewGroups(caller, groups);
  const size = groups.length - 1;
  const raw = new Float64Array(size * size).fill(NaN);
  for (let row = 0; row < size; row++) {
    for (let col = 0; col <= row; col++) raw[row * size + col] = compare(row + 1, col);
  }
  const levels = groups.map(({ level }) => level);
  const data = pAdjust(raw, { method });
  return { rows: size, cols: size, data, rowNames: levels.slice(1), colNames: levels.slice(0, -1) };
}

export function requireFewGroups(caller: string, groups: readonly Group[]): void {
  if (groups.length <= MOST_GROUPS) return;
  const problem = say`there are ${countOf(groups.length, "group")}, over the limit of ${fact("limit", MOST_GROUPS, countOf(MOST_GROUPS, "group"))}.`;
  const remedies = ["check that the groups are labels and not measurements"];
  throw new EigengeneError("limit-exceeded", caller, problem, remedies);
}

function nameOf({ level }: Group): string {
  return `group ${show(level)}`;
}
