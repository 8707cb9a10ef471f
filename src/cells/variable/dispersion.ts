// Satija et al. (2015), "Spatial reconstruction of single-cell gene expression data": a gene is variable if its
// dispersion stands out among genes of like mean. The bins and the edge cases are those of scanpy's "seurat" flavour.
import { ROUNDING, type Spreads } from "../passes/moments.js";

const BINS = 20;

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

/** The normalised dispersion of each of these genes that varies. */
export function scoreDispersions(genes: number[], { means, variances }: Spreads): GeneScore[] {
  const spreads = genes.map((gene) => ({
    gene,
    logMean: Math.log1p(means[gene]),
    logDispersion: variances[gene] > 0 ? Math.log(variances[gene] / means[gene]) : NaN,
  }));
  return binByMean(spreads).flatMap((bin) =>
    standardize(bin.filter(({ logDispersion }) => !Number.isNaN(logDispersion))),
  );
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
