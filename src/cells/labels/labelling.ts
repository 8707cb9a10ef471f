// Labels for cells, however they were found, and the table that tells of them.
import { countOf, type Diagnostic, type Factor, readFactor, warning } from "../../core/index.js";
import { sizesOf } from "../questions/groups.js";
import { type CellTable, cellTable } from "../questions/table.js";

export const UNKNOWN = "unknown";

/** What a method says of a group of cells, such as a cluster. */
export interface GroupLabel {
  label: string;
  /** From 0 to 1: how well the best candidate fits. */
  fit?: number;
  /** The next best candidate or, for an unknown group, the best. */
  alternative?: string;
}

/** A label is never right for a group that it fits no better than this. */
export const LEAST_FIT = 0.5;

/** Nor for one that it fits less than this share as well as another group: that is the type, and this a relative of it. */
const LEAST_SHARE_OF_RIVAL = 0.8;

/** Makes unknown the groups that their best candidate does not fit well enough. */
export function withUnknowns(candidates: (GroupLabel & { fit: number })[]): GroupLabel[] {
  return candidates.map(({ label, fit, alternative }) => {
    const rival = Math.max(...candidates.flatMap((other) => (other.label === label ? other.fit : [])));
    if (fit > LEAST_FIT && fit >= LEAST_SHARE_OF_RIVAL * rival) return { label, fit, alternative };
    return { label: UNKNOWN, fit, alternative: fit > 0 ? label : undefined };
  });
}

export interface Labelling {
  /** One for each group. */
  verdicts: GroupLabel[];
  /** Each kept cell's label, where that need not be its group's. */
  ofCells?: (string | null)[];
  diagnostics: Diagnostic[];
}

/**
 * The `table` has each `group` with its `cells` and `label`. Markers and a reference add a `fit` from 0 to 1, and the
 * `alternative`: the next best label, or for an unknown group the best. A group is unknown if its fit is 0.5 or less,
 * or under 0.8 times that of another group with the same label.
 */
export interface CellLabels extends CellTable<{
  group: string[];
  cells: number[];
  label: string[];
  fit?: number[];
  alternative?: (string | null)[];
}> {
  /** Each kept cell's label. */
  labels: Factor;
}

export function cellLabels(caller: string, groups: Factor, { verdicts, ofCells, diagnostics }: Labelling): CellLabels {
  const texts = ofCells ?? Array.from(groups.codes, (group) => verdicts[group]?.label ?? UNKNOWN);
  const isJudged = verdicts[0].fit !== undefined;
  const table = {
    group: [...groups.levels],
    cells: Array.from(sizesOf(groups)),
    label: verdicts.map(({ label }) => label),
    ...(isJudged && {
      fit: verdicts.map(({ fit }) => fit as number),
      alternative: verdicts.map(({ alternative }) => alternative ?? null),
    }),
  };
  const unknown = texts.filter((label) => label === UNKNOWN).length;
  const problem = `Nothing fits ${countOf(unknown, "cell")} of ${texts.length.toLocaleString("en-US")}, whose label is "${UNKNOWN}".`;
  const doubts = isJudged && unknown > 0 ? [warning("cells-unknown", problem)] : [];
  return { ...cellTable(table, [...diagnostics, ...doubts]), labels: readFactor(caller, "labels", texts) };
}
