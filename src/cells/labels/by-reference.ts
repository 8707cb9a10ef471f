// Each cell goes to the type whose profile makes its expression likeliest, by multinomial naive Bayes on logarithms: Rennie
// et al. (2003), "Tackling the poor assumptions of naive Bayes text classifiers". A batch multiplies each gene by a factor,
// which is fitted in turn with the types: Cable et al. (2022), "Robust decomposition of cell type mixtures in spatial
// transcriptomics". Neighbours vote on the types, and `novelty.ts` checks the outcome.
import {
  type AsyncSteps,
  countOf,
  EigengeneError,
  type Factor,
  type Matrix,
  pickColumns,
  say,
  zeros,
} from "../../core/index.js";
import { sumOf } from "../../describe/index.js";
import { addMultiple, largestMagnitude } from "../../linalg/index.js";
import { joined } from "../passes/pass.js";
import { WEIGHTED_EXPRESSION } from "../passes/questions.js";
import type { Phases } from "../progress.js";
import { rowsOfGroups, sizesOf } from "../questions/groups.js";
import { geneLookup } from "../questions/sets.js";
import type { Context, NeighborGraph } from "../step.js";
import { TARGET_SUM } from "../view.js";
import { type Labelling, UNKNOWN, withUnknowns } from "./labelling.js";
import { fitsOf } from "./novelty.js";
import { type TypeProfiles, ratesOf, sumsOf } from "./profiles.js";

export const REFERENCE_PHASES = { sums: [0, 0.2], rounds: [0.2, 1] } satisfies Phases;

/** Each is a pass over the cells. Few labels change after the third. */
const ROUNDS = 3;

/** In counts of 10,000. It keeps the factors of rare genes near 1. */
const PRIOR_RATE = 0.1;

/** With fewer of the shorter list's genes in common, the two are of other species or have other kinds of id. */
const LEAST_SHARED = 0.1;

/** Each type's profile is drawn towards the mean of all by this share, so that no stray count rules a type out. */
const SMOOTHING = 0.1;

/** And by as much as this many counts would, which matters for a type of few cells. */
const PRIOR_COUNTS = 10_000;

/** A gene counts if some type has this many of it. The noise of rarer ones would favour the types with the most cells. */
const LEAST_COUNTS = 20;

export async function* labelByReference(
  context: Context,
  groups: Factor,
  profiles: TypeProfiles,
  graph?: NeighborGraph,
): AsyncSteps<Labelling> {
  const { labels } = profiles;
  const { genes, known } = sharedWithReference(context, profiles);
  const sums = yield* sumsOf(context, groups, genes);
  const depth = sumOf(sums.data) / context.view().cells;
  const members = rowsOfGroups(groups.codes, groups.levels.length);

  let codes: Int32Array = new Int32Array(0);
  let votes: Int32Array[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const factors = round > 0 ? batchFactors(sums, known, votes) : undefined;
    const weights = logLikelihoods(context.caller, known, depth, factors);
    const scores = joined(Float64Array, yield* context.pass(WEIGHTED_EXPRESSION, { genes, weights }));
    codes = voteOnTypes(scores, labels.length, graph);
    votes = members.map((rows) => sizesOf({ levels: labels, codes }, rows));
    yield { step: "rounds", done: round + 1, total: ROUNDS };
  }
  const likeliest = fitsOf(ratesOf(sums), ratesOf(known), votes).map((fit, group) => {
    const ranked = [...labels.keys()].filter((type) => votes[group][type] > 0);
    const [best, next] = ranked.sort((a, b) => votes[group][b] - votes[group][a]).map((type) => labels[type]);
    return { label: best, fit, alternative: next };
  });
  const verdicts = withUnknowns(likeliest);
  const ofCells = Array.from(groups.codes, (group, cell) =>
    group < 0 || verdicts[group].label === UNKNOWN ? UNKNOWN : labels[codes[cell]],
  );
  return { verdicts, ofCells, diagnostics: [] };
}

/** The genes that both have, in the study's order, and the reference's sums of them. */
function sharedWithReference({ caller, view }: Context, profiles: TypeProfiles): { genes: number[]; known: Matrix } {
  const { geneNames, geneIds, sums } = profiles;
  const find = geneLookup(view());
  const columnOfGene = new Map<number, number>();
  for (const [col, id] of geneIds.entries()) {
    const gene = find(id) >= 0 ? find(id) : find(geneNames[col]);
    if (gene >= 0 && !columnOfGene.has(gene)) columnOfGene.set(gene, col);
  }
  const own = view().geneNames;
  if (columnOfGene.size <= LEAST_SHARED * Math.min(own.length, geneNames.length)) {
    const problem = say`the reference has only ${countOf(columnOfGene.size, "gene")} in common with the study. It has names such as ${{ theirs: geneNames[0] }}, and the study ${{ ours: own[0] }}.`;
    throw new EigengeneError("shape-mismatch", caller, problem, ["use one of the same species, with such names"]);
  }
  const genes = [...columnOfGene.keys()].sort((a, b) => a - b);
  const columns = genes.map((gene) => columnOfGene.get(gene) as number);
  return { genes, known: pickColumns(sums, columns) };
}

/** For each gene, how much more of it the study has than the reference would, were its cells of the types they were given. */
function batchFactors(sums: Matrix, known: Matrix, votes: Int32Array[]): Float64Array {
  const [seen, expected] = [0, 1].map(() => new Float64Array(sums.cols).fill(PRIOR_RATE));
  const types = ratesOf(known);
  const cells = votes.reduce((all, own) => own.reduce((sum, count) => sum + count, all), 0);
  for (const [group, rates] of ratesOf(sums).entries()) {
    for (const [type, count] of votes[group].entries()) {
      if (count === 0) continue;
      addMultiple(seen, count / cells, rates);
      addMultiple(expected, count / cells, types[type]);
    }
  }
  return seen.map((rate, gene) => rate / expected[gene]);
}

/** Genes × types: the log of each gene's share of the expression that is expected of a cell with `depth` counts. */
function logLikelihoods(caller: string, known: Matrix, depth: number, factors?: Float64Array): Matrix {
  const rates = ratesOf(known);
  const usual = rates[0].map((_, gene) => rates.reduce((sum, own) => sum + own[gene], 0) / rates.length);
  const least = Math.min(LEAST_COUNTS, largestMagnitude(known.data));
  const isMeasured = usual.map((_, gene) =>
    Number(rates.some((_, type) => known.data[type * known.cols + gene] >= least)),
  );
  const weights = zeros(caller, known.cols, known.rows);
  for (const [type, own] of rates.entries()) {
    const total = sumOf(known.data.subarray(type * known.cols, (type + 1) * known.cols));
    const pull = SMOOTHING + ((1 - SMOOTHING) * PRIOR_COUNTS) / (PRIOR_COUNTS + total);
    const expected = own.map((rate, gene) => {
      if (!isMeasured[gene]) return 0;
      const smooth = ((1 - pull) * rate + pull * usual[gene]) * (factors?.[gene] ?? 1);
      // Poisson's chance of any count, and the expression where there is one.
      const detected = -Math.expm1((-smooth * depth) / TARGET_SUM);
      return detected > 0 ? detected * Math.log1p(smooth / detected) : 0;
    });
    const all = sumOf(expected);
    for (const [gene, value] of expected.entries()) {
      if (value > 0) weights.data[gene * known.rows + type] = Math.log(value / all);
    }
  }
  return weights;
}

/** A cell's own vote counts for this share of its neighbours', so it takes a clear majority of them to overrule it. */
const OWN_WEIGHT = 0.5;

/** `scores` is cells × types. */
function voteOnTypes(scores: Float64Array, types: number, graph?: NeighborGraph): Int32Array {
  const highest = (values: Float64Array): number =>
    values.reduce((best, value, at) => (value > values[best] ? at : best), 0);
  const own = new Int32Array(scores.length / types).map((_, cell) =>
    highest(scores.subarray(cell * types, (cell + 1) * types)),
  );
  if (!graph) return own;
  const { k, lists } = graph;
  const votes = new Float64Array(types);
  return own.map((type, cell) => {
    votes.fill(0)[type] = OWN_WEIGHT * k;
    for (let at = 0; at < k; at++) votes[own[lists.indices[cell * lists.k + at]]]++;
    return highest(votes);
  });
}
