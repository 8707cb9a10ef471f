// All that labelling needs of a reference: each type's mean expression. It is small and plain, so it can cross to a worker.
import { type AsyncSteps, EigengeneError, type Factor, type Matrix, say, set } from "../../core/index.js";
import { withUsedLevels } from "../../io/index.js";
import { GROUP_SUMS } from "../passes/sums.js";
import { groupsBy } from "../questions/groups.js";
import type { Context } from "../step.js";
import { keptIndices, TARGET_SUM } from "../view.js";
import { UNKNOWN } from "./labelling.js";

export interface TypeProfiles {
  kind: "cellProfiles";
  labels: string[];
  geneNames: string[];
  geneIds: string[];
  /** Labels × genes: the counts of all the cells together. */
  sums: Matrix;
}

/** Groups × genes. */
export async function* sumsOf(context: Context, groups: Factor, genes: number[]): AsyncSteps<Matrix> {
  const rows = groups.levels.length;
  const { sums } = yield* context.pass(GROUP_SUMS, { groupOfCell: groups.codes, groups: rows, genes });
  return { rows, cols: genes.length, data: sums };
}

/** Each row as counts in 10,000. Unlike a mean of logarithms, that does not depend on how deeply the cells were read. */
export function ratesOf({ rows, cols, data }: Matrix): Float64Array[] {
  return Array.from({ length: rows }, (_, row) => {
    const own = data.subarray(row * cols, (row + 1) * cols);
    const total = own.reduce((sum, count) => sum + count, 0) || 1;
    return own.map((count) => (TARGET_SUM * count) / total);
  });
}

/** Of the kept cells that have a known label in the `column`. */
export async function* typeProfilesOf(context: Context, column: string): AsyncSteps<TypeProfiles> {
  const { caller } = context;
  const names = context.columnNames();
  if (!names.includes(column) && column !== "cluster") {
    const known = names.length > 0 ? say`It has ${{ names }}.` : "It has none at all.";
    const problem = say`the reference has no annotation ${{ column }}. ${known}`;
    throw new EigengeneError("invalid-argument", caller, problem, [say`${set("column")} to the one with its labels`]);
  }
  const { levels, codes } = groupsBy(context, column);
  const unknown = levels.indexOf(UNKNOWN);
  const groups = withUsedLevels({ kind: "factor", levels, codes: codes.map((code) => (code === unknown ? -1 : code)) });
  if (groups.levels.length < 2) {
    const problem = say`by ${{ column }} the reference has fewer than 2 known types, so nothing shows what marks a type.`;
    throw new EigengeneError("degenerate-data", caller, problem, ["use one with several types"]);
  }
  const { geneNames, geneIds, sharedGenes } = context.view();
  const genes = sharedGenes ? [...keptIndices(sharedGenes)] : [...geneNames.keys()];
  return {
    kind: "cellProfiles",
    labels: groups.levels,
    geneNames: genes.map((gene) => geneNames[gene]),
    geneIds: genes.map((gene) => geneIds[gene]),
    sums: yield* sumsOf(context, groups, genes),
  };
}
