import {
  countsOf,
  type Diagnostic,
  EigengeneError,
  readFactor,
  requireSameLength,
  show,
  similarLabels,
} from "../../core/index.js";
import { presentValues } from "../../describe/index.js";
import { readTestValues, requireCount, type SampleNeeds } from "./samples.js";

export interface Group {
  level: string;
  values: Float64Array;
}

export interface Groups {
  /** Two or more, in the order of their levels. A level that has no values is left out. */
  groups: Group[];
  /** How many values they hold in all. */
  n: number;
  omitted: number;
  /** About labels that may be misspelt. */
  diagnostics: Diagnostic[];
}

/** Splits `x` by its labels, without the rows where either is missing. Each group needs `atLeast` values. */
export function readGroupedValues(caller: string, x: unknown, labels: unknown, needs: SampleNeeds): Groups {
  const split = splitByLabel(caller, x, labels, needs.infinite);
  const groups = split
    .map(({ level, values }) => ({ level, values: presentValues(values) }))
    .filter(({ values }) => values.length > 0);
  requireTwoGroups(caller, groups);
  for (const { level, values } of groups) {
    requireCount(caller, `group ${show(level)}`, values.length, needs.atLeast, "non-missing value");
  }
  const n = groups.reduce((total, { values }) => total + values.length, 0);
  return withTotals(groups, n, x);
}

/** The groups of `x`, in which `n` values are not missing. */
export function withTotals(groups: Group[], n: number, x: unknown): Groups {
  const levels = groups.map(({ level }) => level);
  return { groups, n, omitted: (x as ArrayLike<unknown>).length - n, diagnostics: similarLabels("groups", levels) };
}

/** Splits `x` by its labels and keeps the missing values in place, so that the groups can still be paired. */
export function splitByLabel(caller: string, x: unknown, labels: unknown, infinite?: boolean): Group[] {
  const values = readTestValues(caller, "x", x, infinite);
  const groups = readFactor(caller, "groups", labels);
  requireSameLength(caller, { x: values, groups: groups.codes });
  const { levels, codes } = groups;
  const filled = countsOf(codes, levels.length);
  const parts = levels.map((_, code) => new Float64Array(filled[code]));
  filled.fill(0);
  for (let i = 0; i < codes.length; i++) {
    if (codes[i] >= 0) parts[codes[i]][filled[codes[i]]++] = values[i];
  }
  return levels.map((level, code) => ({ level, values: parts[code] })).filter((group) => group.values.length > 0);
}

export function requireTwoGroups(caller: string, groups: readonly Group[]): void {
  if (groups.length >= 2) return;
  const found = groups.length === 0 ? "no value has a group" : `every value is in group ${show(groups[0].level)}`;
  throw new EigengeneError("degenerate-data", caller, `${found}. Give values from at least 2 groups.`);
}

/** Refuses groups that leave no degrees of freedom for the variance within them. */
export function requireReplicates(caller: string, { groups, n }: Pick<Groups, "groups" | "n">): void {
  if (n > groups.length) return;
  const message = "every group has a single value, so there is no variance within groups. Give replicates.";
  throw new EigengeneError("degenerate-data", caller, message);
}
