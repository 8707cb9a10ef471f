// From labels, or the name of a column of them, to the groups of cells that are compared.
import {
  countOf,
  countsOf,
  EigengeneError,
  type Factor,
  type Labels,
  option,
  readFactor,
  say,
} from "../../core/index.js";
import { keepCells, keptEntries, type View } from "../view.js";

/** More than this are ids or measurements, and each takes 20 bytes for every gene. */
export const MOST_GROUPS = 1000;

export interface MarkerGroups {
  /** The labels that some kept cell has. */
  names: string[];
  size: Int32Array;
  /** The kept cells that have a label. */
  view: View;
  /** For each of those. */
  groupOfCell: Int32Array;
}

/** `labels` has an entry for each kept cell or for each cell of the source. `subject` is what messages call it. */
export function readMarkerGroups(caller: string, subject: string, labels: Labels, view: View): MarkerGroups {
  const given = readFactor(caller, subject, labels);
  const codes = codesOfKeptCells(caller, subject, given, view);
  const hasGaps = codes.includes(-1);
  const labelled = hasGaps ? codes.filter((code) => code >= 0) : codes;
  const counts = countsOf(labelled, given.levels.length);
  const present = [...counts.keys()].filter((code) => counts[code] > 0);
  if (present.length < 2 || present.length > MOST_GROUPS) {
    const problem = say`by ${option(subject)} the kept cells are in ${countOf(present.length, "group")}`;
    const message = say`${problem}. Markers need from 2 to ${countOf(MOST_GROUPS, "group")}, such as cell types.`;
    throw new EigengeneError(present.length < 2 ? "degenerate-data" : "limit-exceeded", caller, message);
  }
  const groupOfCode = new Map(present.map((code, group) => [code, group]));
  return {
    names: present.map((code) => given.levels[code]),
    size: Int32Array.from(present, (code) => counts[code]),
    view: hasGaps ? keepCells(view, (row) => codes[row] >= 0) : view,
    groupOfCell: labelled.map((code) => groupOfCode.get(code) as number),
  };
}

function codesOfKeptCells(caller: string, subject: string, { codes }: Factor, { cells, keptCells }: View): Int32Array {
  if (codes.length === cells) return codes;
  if (codes.length === keptCells.length) return keptEntries(codes, { cells, keptCells });
  const remedies = [`give a label for each of the ${countOf(cells, "kept cell")}`];
  if (cells < keptCells.length) remedies.push(`for each of the ${countOf(keptCells.length, "cell")} of the source`);
  const problem = say`${option(subject)} has length ${{ length: codes.length }}.`;
  throw new EigengeneError("shape-mismatch", caller, problem, remedies);
}
