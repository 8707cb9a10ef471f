// Satija et al. (2015), "Spatial reconstruction of single-cell gene expression data": a gene is variable if its
// dispersion stands out among genes of like mean. The bins and the edge cases are those of scanpy's "seurat" flavour.
import * as kernels from "#generated/kernels";
import { countOf, is } from "../../core/index.js";
import { allocatePartialSums, sumOverTasks, visitBlocks } from "../passes/blocks.js";
import { addTo, type Pass } from "../passes/pass.js";
import { fit, type OptionsOf, step } from "../step.js";
import { keptIndices, type View } from "../view.js";

const USUAL_GENES = 2000;
const BINS = 20;

/** A variance below this share of the squared mean is the rounding error of the sums. */
const ROUNDING = 1e-10;

interface GeneScore {
  gene: number;
  score: number;
}

interface GeneSpread {
  gene: number;
  logMean: number;
  /** NaN for a gene that does not vary. */
  logDispersion: number;
}

/** For each gene, the sum of its normalised counts and then the sum of their squares. */
const MOMENTS: Pass<undefined, Float64Array> = {
  name: "moments",
  *map(scope, shard) {
    const moments = allocatePartialSums(scope, 2 * shard.keptGenes.length);
    for (const { job, plan, progress } of visitBlocks(scope, shard)) {
      scope.parallel(kernels.sumGeneMoments, { ...job, moments }, plan);
      yield progress;
    }
    return sumOverTasks(moments.data.view);
  },
  merge: addTo,
};

export type SelectGenesOptions = OptionsOf<typeof SELECT_GENES.options>;

export const SELECT_GENES = step({
  title: "Selecting genes",
  options: {
    /** How many variable genes to select. More keep subtler differences, and more noise. By default, 2,000. */
    variableGenes: {
      rule: is.integer({ min: 1 }).optional(),
      takes: "number",
      help: "how many variable genes to select",
      usual: USUAL_GENES,
      label: "Variable genes",
    },
  },
  needs: () => ["filter"],

  async *run(context, { variableGenes: given }) {
    const view = context.view();
    const scores = scoreGenes(view, yield* context.pass(MOMENTS, undefined));
    const reason = `the data has ${countOf(scores.length, "gene that varies", "genes that vary")} in its ${countOf(view.cells, "kept cell")}`;
    const fitted = fit(context.caller, "variableGenes", { given, usual: USUAL_GENES, most: scores.length }, reason);
    const genes = new Set(topGenes(scores, fitted.used.variableGenes));
    return {
      ...fitted,
      result: Array.from(genes, (gene) => view.geneNames[gene]),
      geneData: { highly_variable: keptIndices(view.keptGenes).map((gene) => genes.has(gene)) },
    };
  },
  fields: (variableGenes) => ({ variableGenes }),
});

/** The normalised dispersion of each kept gene that varies. */
function scoreGenes({ cells, keptGenes }: View, moments: Float64Array): GeneScore[] {
  const spreads = keptIndices(keptGenes).map((gene) => {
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
function topGenes(scores: GeneScore[], count: number): number[] {
  const cutoff = Float64Array.from(scores, ({ score }) => score).sort()[scores.length - count];
  return scores
    .filter(({ score }) => score >= cutoff)
    .map(({ gene }) => gene)
    .sort((a, b) => a - b);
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
