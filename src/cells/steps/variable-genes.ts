// Satija et al. (2015), "Spatial reconstruction of single-cell gene expression data": a gene is variable if its
// dispersion stands out among genes of like mean. The bins and the edge cases are those of scanpy's "seurat" flavour.
import type { Steps } from "../../core/index.js";
import { withScopeSteps } from "../../engine/index.js";
import type { Filtered } from "./filter.js";
import { allocatePartialSums, mergePartialSums, partFor, visitBlocks } from "./pass.js";

const BINS = 20;

/** A variance below this share of the squared mean is the rounding error of the sums. */
const ROUNDING = 1e-10;

export interface GeneScore {
  gene: number;
  score: number;
}

interface GeneSpread {
  gene: number;
  logMean: number;
  /** NaN for a gene that does not vary. */
  logDispersion: number;
}

/** The normalised dispersion of each kept gene that varies. */
export function* scoreGenes(caller: string, filtered: Filtered): Steps<GeneScore[]> {
  const { cells, keptGenes } = filtered;
  const moments = yield* sumMoments(caller, filtered);
  const spreads = [...keptGenes.keys()]
    .filter((gene) => keptGenes[gene])
    .map((gene) => {
      const mean = moments[2 * gene] / cells;
      const variance = (moments[2 * gene + 1] - cells * mean ** 2) / (cells - 1);
      const varies = cells > 1 && variance > ROUNDING * mean ** 2;
      return { gene, logMean: Math.log1p(mean), logDispersion: varies ? Math.log(variance / mean) : NaN };
    });
  return binByMean(spreads).flatMap((bin) =>
    standardize(bin.filter(({ logDispersion }) => !Number.isNaN(logDispersion))),
  );
}

/** The `count` genes of highest score and any that tie with the last, in rising order of index. */
export function topGenes(scores: GeneScore[], count: number): number[] {
  const cutoff = Float64Array.from(scores, ({ score }) => score).sort()[scores.length - count];
  return scores
    .filter(({ score }) => score >= cutoff)
    .map(({ gene }) => gene)
    .sort((a, b) => a - b);
}

/** For each gene, the sum of its normalised counts and then the sum of their squares. */
function sumMoments(caller: string, filtered: Filtered): Steps<Float64Array> {
  return withScopeSteps(caller, function* (scope) {
    const keptCells = scope.upload(Uint8Array, filtered.keptCells);
    const keptGenes = scope.upload(Float64Array, filtered.keptGenes);
    const { targetSum } = filtered;
    const moments = allocatePartialSums(scope, 2 * keptGenes.length);
    for (const { block, job, plan, progress } of visitBlocks(scope, filtered.data, "selectGenes")) {
      scope.parallel(
        "sumGeneMoments",
        { ...job, keptCells: partFor(block, keptCells), keptGenes, targetSum, moments },
        plan,
      );
      yield progress;
    }
    return mergePartialSums(scope, moments);
  });
}

/** Bins of equal width, each closed on the right. */
function binByMean(spreads: GeneSpread[]): GeneSpread[][] {
  const lowest = spreads.reduce((least, { logMean }) => Math.min(least, logMean), Infinity);
  const highest = spreads.reduce((most, { logMean }) => Math.max(most, logMean), -Infinity);
  const bins = Array.from({ length: BINS }, (): GeneSpread[] => []);
  for (const spread of spreads) {
    const share = spread.logMean > lowest ? (spread.logMean - lowest) / (highest - lowest) : 0;
    bins[Math.max(Math.ceil(share * BINS) - 1, 0)].push(spread);
  }
  return bins;
}

/** A gene alone in its bin scores 1, and genes that are all alike score 0. */
function standardize(bin: GeneSpread[]): GeneScore[] {
  if (bin.length === 1) return [{ gene: bin[0].gene, score: 1 }];
  const dispersions = bin.map(({ logDispersion }) => logDispersion);
  const mean = dispersions.reduce((sum, value) => sum + value, 0) / bin.length;
  const sd = Math.sqrt(dispersions.reduce((sum, value) => sum + (value - mean) ** 2, 0) / (bin.length - 1));
  return bin.map(({ gene, logDispersion }) => ({ gene, score: sd > ROUNDING ? (logDispersion - mean) / sd : 0 }));
}
