// The groups that some variables make of a frame's rows: those of a random term, a stratum or a curve.
import { asPrinted } from "../../core/index.js";
import { type ModelFrame, valuesOf } from "./frame.js";
import { factorOf } from "./values.js";

/** The combinations of some variables' levels that a frame has, with the first variable varying slowest. */
export interface Groups {
  /** Each row's group. */
  codes: Int32Array;
  /** For each group, its level of each variable. */
  levels: string[][];
}

export function groupsOf(frame: ModelFrame, grouping: string[]): Groups {
  let groups: Groups = { codes: new Int32Array(frame.rows), levels: [[]] };
  for (const label of grouping) {
    const { codes, levels } = factorOf(valuesOf(frame, label));
    const outer = groups;
    const keys = new Float64Array(codes).map((code, row) => outer.codes[row] * levels.length + code);
    const used = Float64Array.from(new Set(keys)).sort();
    const codeOfKey = new Map(Array.from(used, (key, code) => [key, code]));
    groups = {
      codes: codes.map((_, row) => codeOfKey.get(keys[row]) as number),
      levels: Array.from(used, (key) => [
        ...outer.levels[Math.floor(key / levels.length)],
        levels[key % levels.length],
      ]),
    };
  }
  return groups;
}

/** For each row of new data, its group among those of a fit, or -1; and the first group that the fit has not seen. */
export function matchGroups(
  fitted: Pick<Groups, "levels">,
  frame: ModelFrame,
  grouping: string[],
): { codes: Int32Array; unseen?: string } {
  const keyOf = (level: string[]): string => JSON.stringify(level.map(asPrinted));
  const known = new Map(fitted.levels.map((level, code) => [keyOf(level), code]));
  const { codes, levels } = groupsOf(frame, grouping);
  const matches = levels.map((level) => known.get(keyOf(level)) ?? -1);
  return { codes: codes.map((code) => matches[code]), unseen: levels.find((_, at) => matches[at] < 0)?.join(":") };
}

/** Whether a column has one value throughout each group. */
export function isSameWithinGroups(
  { codes, levels }: { codes: Int32Array; levels: unknown[] },
  column: ArrayLike<number>,
): boolean {
  const firstRows = new Int32Array(levels.length).fill(-1);
  for (let row = 0; row < codes.length; row++) {
    if (firstRows[codes[row]] < 0) firstRows[codes[row]] = row;
    else if (column[row] !== column[firstRows[codes[row]]]) return false;
  }
  return true;
}
