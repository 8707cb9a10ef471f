// Gene set enrichment analysis of a ranking: Subramanian and others (2005), with genes shuffled and not samples.
import {
  countOf,
  createRng,
  diagnosed,
  type Diagnostic,
  EigengeneError,
  fact,
  is,
  note,
  type Numbers,
  option,
  type ProgressListener,
  randomIndices,
  readFrame,
  readOptions,
  readVector,
  type Rules,
  runSteps,
  say,
  warning,
} from "../../core/index.js";
import { medianOf, orderOf, sumOf } from "../../describe/index.js";
import { pAdjust } from "../multiple/p-adjust.js";
import { chancesOf, LEAST_P_VALUE } from "./chances.js";
import {
  findMembers,
  type GeneNames,
  type GeneSets,
  readGeneNames,
  SET_SIZE_OPTIONS,
  type SetSizeOptions,
  type SetTests,
} from "./members.js";
import { peakOf } from "./walk.js";

/** A data frame of genes and their signed statistics, in any order. Rows with a missing value are left out. */
export type GeneScores = { gene: GeneNames; score: Numbers } | readonly { gene: string | number; score: number }[];

export interface GseaOptions extends SetSizeOptions {
  /** Picks the random sets, and the order of genes whose scores tie. By default 1, so that results repeat. */
  seed?: number;
  onProgress?: ProgressListener;
}

export interface Gsea extends SetTests {
  kind: "gsea";
  /** The enrichment score: from −1, where the set's genes have the lowest scores, to 1, where they have the highest. */
  score: Float64Array;
  /** The score over the mean of random sets of that size and sign, so that sets of any size compare. */
  normalizedScore: Float64Array;
  /** The share of random sets of that size and sign that score as far from 0. None is given as less than 1e-50. */
  pValue: Float64Array;
  /** The genes that make the score, the most extreme first. */
  leadingEdge: string[][];
  /** The scores of all the genes, falling. */
  ranking: Float64Array;
  /** Where each set's genes stand in `ranking`. */
  places: Int32Array[];
}

const OPTIONS = { ...SET_SIZE_OPTIONS, seed: is.seed(), onProgress: is.progress() } satisfies Rules<GseaOptions>;

const CALLER = "gsea";

/** What the kernels' whole weights add up to, leaving room to round each of them up. */
const WHOLE_WEIGHT = 2 ** 30;

/** A usual weight must be at least this, for its rounding not to matter. */
const LEAST_USUAL_WEIGHT = 32;

const MOST_GENES = 1_000_000;

/**
 * Tests each gene set for gathering at either end of a ranking of all the genes, such as by their t statistics, like
 * fgsea. The score is that of Subramanian and others (2005), with each gene weighed by the size of its own score.
 *
 * A gene that is ranked twice, an infinite score, or sets that have no gene of the ranking are errors. It warns if the
 * scores have only one sign.
 *
 * @example
 * const ranks = { gene: ["FOS", "JUN", "ACTB", "LYZ", "CD19", "MS4A1"], score: [6, 4.5, 0.2, -0.4, -3, -5] };
 * gsea(ranks, { stress: ["FOS", "JUN"], bCell: ["CD19", "MS4A1"] }).normalizedScore
 */
export function gsea(ranks: GeneScores, sets: GeneSets, options?: GseaOptions): Gsea {
  const { seed, onProgress, ...sizes } = readOptions(CALLER, options, OPTIONS);
  const { genes, scores } = readRanking(ranks, seed);
  const { names, members, omitted, diagnostics } = findMembers(CALLER, genes, sets, sizes);
  const peaks = members.map((places) => ({ size: places.length, ...peakOf(places, scores) }));
  const { normalizedScore, pValue } = runSteps(chancesOf(CALLER, wholeWeights(scores), peaks, seed), onProgress);
  return {
    kind: "gsea",
    set: names,
    size: Int32Array.from(peaks, ({ size }) => size),
    score: Float64Array.from(peaks, ({ score }) => score),
    normalizedScore,
    pValue,
    pAdj: pAdjust(pValue, { method: "BH" }),
    leadingEdge: peaks.map(({ leading }) => Array.from(leading, (place) => genes[place])),
    omitted,
    ranking: scores,
    places: members,
    ...diagnosed([...diagnostics, ...doubts(scores, pValue)]),
  };
}

/** The genes from the highest score down. Ties fall at random, since files list related genes together. */
function readRanking(ranks: unknown, seed: number): { genes: string[]; scores: Float64Array } {
  const { rows, columns } = readFrame(CALLER, "ranks", ranks);
  if (!columns.has("gene") || !columns.has("score")) {
    const problem = say`${option("ranks")} must have the columns gene and score, but has ${{ columns: [...columns.keys()] }}.`;
    throw new EigengeneError("invalid-argument", CALLER, problem);
  }
  if (rows > MOST_GENES) {
    const limit = fact("limit", MOST_GENES, countOf(MOST_GENES, "gene"));
    throw new EigengeneError("limit-exceeded", CALLER, say`${option("ranks")} has more than ${limit}.`);
  }
  const names = readGeneNames(CALLER, ["gene"], columns.get("gene"));
  const values = readVector(CALLER, "score", columns.get("score"));
  const shuffled = randomIndices(createRng(seed), rows).filter((row) => names[row] !== "");
  const { sorted, order } = orderOf(Float64Array.from(shuffled, (row) => -values[row]));
  const genes = Array.from(order, (at) => names[shuffled[at]]);
  const scores = sorted.map((negated) => 0 - negated);
  requireRanking(genes, scores);
  return { genes, scores };
}

function requireRanking(genes: string[], scores: Float64Array): void {
  const seen = new Set<string>();
  for (const [place, gene] of genes.entries()) {
    if (!Number.isFinite(scores[place])) {
      const problem = say`the score of ${{ gene }} is ${scores[place]}.`;
      throw new EigengeneError("non-finite", CALLER, problem, ["rank by a statistic that stays finite, such as t"]);
    }
    if (seen.has(gene)) {
      const remedy = "keep one row for each gene, such as its most expressed";
      throw new EigengeneError("invalid-argument", CALLER, say`${{ gene }} is ranked more than once.`, [remedy]);
    }
    seen.add(gene);
  }
  if (scores[0] === scores.at(-1)) {
    throw new EigengeneError("degenerate-data", CALLER, "a ranking needs at least two different scores.");
  }
}

function wholeWeights(scores: Float64Array): Int32Array {
  const largest = Math.max(scores[0], -scores[scores.length - 1]);
  const sizes = scores.map((score) => Math.abs(score) / largest);
  const unit = sumOf(sizes) / WHOLE_WEIGHT;
  if (medianOf(sizes.filter((_, place) => scores[place] !== 0)) < LEAST_USUAL_WEIGHT * unit) {
    const problem = `a few scores, up to ${largest}, are so large that the others would weigh nothing.`;
    throw new EigengeneError("degenerate-data", CALLER, problem, ["rank by t statistics, or by logarithms"]);
  }
  return Int32Array.from(sizes, (size) => Math.max(1, Math.round(size / unit)));
}

function doubts(scores: Float64Array, pValue: Float64Array): Diagnostic[] {
  const diagnostics: Diagnostic[] = [];
  if (scores[0] <= 0 || scores[scores.length - 1] >= 0) {
    const problem = "All the scores have one sign, so the sets at the end nearer 0 are only the least changed.";
    diagnostics.push(warning("one-sign", problem, "rank by a signed statistic to tell up from down"));
  }
  const floored = pValue.filter((p) => p === LEAST_P_VALUE).length;
  if (floored > 0) {
    const sets = fact("floored", floored, countOf(floored, "set"));
    diagnostics.push(
      note("least-p-value", say`For ${sets} the p-value is given as ${LEAST_P_VALUE}, and may be less.`),
    );
  }
  return diagnostics;
}
