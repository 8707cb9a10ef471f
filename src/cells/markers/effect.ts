// How far a gene sets a group of cells apart from the rest, and the one order in which markers are listed.
import type { MarkerGroups } from "./groups.js";
import type { Tallies } from "./rank.js";

/** The columns of `MarkerTable` that have these names. */
export interface Effect {
  auc: number;
  log2FoldChange: number;
  share: number;
  shareRest: number;
}

/** scanpy's: it keeps the fold change finite for a gene that one side lacks. */
const PSEUDO_EXPRESSION = 1e-9;

/** At 32-fold a gene is as good as absent from the rest, and more only tells of the pseudo-expression. */
const LARGEST_LOG2_FOLD = 5;

/** A fold change that rests on this many of the group's cells is believed by half. */
const DOUBTFUL_CELLS = 2;

/** Every group against the rest, in every gene. */
export interface MarkerComparison {
  /** Genes × groups: the sum of the expression, and how many cells have any. */
  sums: ArrayLike<number>;
  expressing: ArrayLike<number>;
  /** The group's rank sum, in standard deviations above what chance would give. */
  scoreOf(gene: number, group: number): number;
  effectOf(gene: number, group: number): Effect;
}

export function log2FoldOf(ownMean: number, restMean: number): number {
  const log2Level = (mean: number): number => Math.log2(Math.expm1(mean) + PSEUDO_EXPRESSION);
  return log2Level(ownMean) - log2Level(restMean);
}

export function sharesIn(
  { expressing, totalExpressing }: Pick<MarkerComparison, "expressing"> & Pick<Tallies, "totalExpressing">,
  gene: number,
  group: number,
  { size, view }: MarkerGroups,
): Pick<Effect, "share" | "shareRest"> {
  const inGroup = expressing[gene * size.length + group];
  return { share: inGroup / size[group], shareRest: (totalExpressing[gene] - inGroup) / (view.cells - size[group]) };
}

/** With all the cells as one sample. */
export function comparePooled(tallies: Tallies, groups: MarkerGroups): MarkerComparison {
  const { rankSums, squares, sums, expressing, totalSums } = tallies;
  const [size, cells] = [groups.size, groups.view.cells];
  return {
    sums,
    expressing,
    scoreOf(gene, group) {
      // Under chance, a group's ranks are a sample of all the ranks, drawn without replacement.
      const weight = (size[group] * (cells - size[group])) / (cells * (cells - 1));
      return squares[gene] > 0 ? rankSums[gene * size.length + group] / Math.sqrt(weight * squares[gene]) : 0;
    },
    effectOf(gene, group) {
      const [at, own, rest] = [gene * size.length + group, size[group], cells - size[group]];
      const { share, shareRest } = sharesIn(tallies, gene, group, groups);
      const log2FoldChange = log2FoldOf(sums[at] / own, (totalSums[gene] - sums[at]) / rest);
      return { auc: 0.5 + rankSums[at] / (own * rest), log2FoldChange, share, shareRest };
    },
  };
}

/**
 * How good a marker a gene is. The AUC alone favours genes that every cell has a little less of, such as ribosomal ones.
 * The fold change alone, like the score with its correction for ties, favours genes that hardly any cell has. A good
 * marker needs both. Genes that are not raised in the group come last, by their AUC.
 */
export function strength({ auc, log2FoldChange, share }: Effect, groupSize: number): number {
  if (auc <= 0.5) return auc - 0.5;
  const expressing = share * groupSize;
  const belief = expressing / (expressing + DOUBTFUL_CELLS);
  const fold = belief * Math.min(Math.max(log2FoldChange, 0), LARGEST_LOG2_FOLD);
  return (auc - 0.5) * fold ** 2;
}
