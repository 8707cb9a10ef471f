// How much of some genes each group of cells has: what a dot plot shows.
import type { AsyncSteps, Factor } from "../../core/index.js";
import { GROUP_EXPRESSION } from "../passes/questions.js";
import type { Context } from "../step.js";
import { sizesOf } from "./groups.js";
import { type CellTable, cellTable } from "./table.js";

/** Both are groups × genes. */
export interface Levels {
  means: Float64Array;
  shares: Float64Array;
}

/**
 * A row for each `group` and `feature`, which `plotMarkers` draws: the group's `cells`, the `meanExpression` of them
 * all, and the `shareExpressing`, which have a count above 0.
 */
export type CellSummary = CellTable<{
  group: string[];
  feature: string[];
  cells: number[];
  /** Over all the group's cells, expressing or not. */
  meanExpression: Float64Array;
  /** Of the group's cells, those with a count above 0. */
  shareExpressing: Float64Array;
}>;

/** The `genes` may come in any order. */
export async function* levelsOfGenes(context: Context, genes: number[], groups: Factor): AsyncSteps<Levels> {
  const rising = [...new Set(genes)].sort((a, b) => a - b);
  const columns = genes.map((gene) => rising.indexOf(gene));
  const grouping = { groupOfCell: groups.codes, groups: groups.levels.length, genes: rising };
  const { sums, detections } = yield* context.pass(GROUP_EXPRESSION, grouping);
  const sizes = Array.from(sizesOf(groups));
  const averaged = (totals: Float64Array): Float64Array =>
    Float64Array.from(sizes.flatMap((size, group) => columns.map((col) => totals[group * rising.length + col] / size)));
  return { means: averaged(sums), shares: averaged(detections) };
}

export function summaryTable(features: string[], groups: Factor, { means, shares }: Levels): CellSummary {
  const table = {
    group: groups.levels.flatMap((group) => features.map(() => group)),
    feature: groups.levels.flatMap(() => features),
    cells: Array.from(sizesOf(groups)).flatMap((size) => features.map(() => size)),
    meanExpression: means,
    shareExpressing: shares,
  };
  return cellTable(table, []);
}
