// Van Elteren (1960), "On the combination of independent two-sample tests of Wilcoxon": a group is compared with the other cells
// of each sample, and the comparisons are averaged. So a gene that differs between samples marks no group that is common in one.
import { type AsyncSteps, countsOf } from "../../core/index.js";
import { addTo } from "../passes/pass.js";
import type { KeptSample } from "../samples.js";
import type { Context } from "../step.js";
import { type MarkerComparison, comparePooled, log2FoldOf, sharesIn } from "./effect.js";
import type { MarkerGroups } from "./groups.js";
import { type Grouped, rankGenes, SAMPLE_RANKS, type Tallies } from "./rank.js";

/** A group that has so little of its weight within samples is as good as a sample by itself. */
const LEAST_OVERLAP = 0.1;

/** Genes × groups, summed over the samples. The first three are weighted. */
interface StratifiedSums {
  /** The AUC less a half, and the mean expression in the group and in the rest. */
  excess: Float64Array;
  own: Float64Array;
  rest: Float64Array;
  /** That of `excess` under chance. */
  variance: Float64Array;
  /** For each group. */
  weights: Float64Array;
}

function sampleWeight(own: number, cells: number): number {
  return (own * (cells - own)) / (cells + 1);
}

/** `apart` are the groups that had to be compared across samples. */
export async function* compareWithinSamples(
  context: Context,
  groups: MarkerGroups,
): AsyncSteps<MarkerComparison & { apart: string[] }> {
  const { view, groupOfCell, size, names } = groups;
  const [genes, count] = [view.geneNames.length, size.length];
  const table = (): Float64Array => new Float64Array(genes * count);
  const all: StratifiedSums = {
    excess: table(),
    own: table(),
    rest: table(),
    variance: table(),
    weights: new Float64Array(count),
  };
  const totals = { sums: table(), expressing: table(), totalExpressing: new Float64Array(genes) };
  function groupsIn({ rows }: KeptSample): Grouped {
    const labels = rows.map((row) => groupOfCell[row]);
    return { groupOfCell: labels, size: countsOf(labels, count) };
  }
  yield* context.eachSample(SAMPLE_RANKS, view, groupsIn, (tallies, { rows }) => {
    addSample(all, tallies, rows.length);
    addTo(totals.sums, tallies.sums);
    addTo(totals.expressing, tallies.expressing);
    addTo(totals.totalExpressing, tallies.totalExpressing);
  });

  const isApart = (group: number): boolean =>
    all.weights[group] < LEAST_OVERLAP * sampleWeight(size[group], view.cells);
  const apart = names.filter((_, group) => isApart(group));
  const pooled = apart.length > 0 ? comparePooled(yield* rankGenes(context, view, groups), groups) : undefined;
  return {
    ...totals,
    apart,
    scoreOf(gene, group) {
      if (pooled && isApart(group)) return pooled.scoreOf(gene, group);
      const at = gene * count + group;
      return all.variance[at] > 0 ? all.excess[at] / Math.sqrt(all.variance[at]) : 0;
    },
    effectOf(gene, group) {
      if (pooled && isApart(group)) return pooled.effectOf(gene, group);
      const [at, weight] = [gene * count + group, all.weights[group]];
      const log2FoldChange = log2FoldOf(all.own[at] / weight, all.rest[at] / weight);
      return { auc: 0.5 + all.excess[at] / weight, log2FoldChange, ...sharesIn(totals, gene, group, groups) };
    },
  };
}

function addSample(all: StratifiedSums, { rankSums, squares, sums, totalSums, size }: Tallies, cells: number): void {
  for (const [group, own] of size.entries()) {
    const weight = sampleWeight(own, cells);
    if (weight === 0) continue;
    all.weights[group] += weight;
    const spread = weight / (cells * (cells - 1) * (cells + 1));
    for (let gene = 0, at = group; gene < squares.length; gene++, at += size.length) {
      all.excess[at] += rankSums[at] / (cells + 1);
      all.variance[at] += spread * squares[gene];
      all.own[at] += (weight * sums[at]) / own;
      all.rest[at] += (weight * Math.max(totalSums[gene] - sums[at], 0)) / (cells - own);
    }
  }
}
