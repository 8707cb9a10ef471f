// Tirosh et al. (2016), "Dissecting the multicellular ecosystem of metastatic melanoma by single-cell RNA-seq": a set's mean
// expression less that of random genes that are as abundant, which takes out what a cell's depth adds to any set.
import { type AsyncSteps, createRng, EigengeneError, randomIndices, say, zeros } from "../../core/index.js";
import { joined } from "../passes/pass.js";
import { WEIGHTED_EXPRESSION } from "../passes/questions.js";
import { totalsOfGenes } from "../passes/sums.js";
import type { Phases } from "../progress.js";
import type { Context } from "../step.js";
import { keptIndices } from "../view.js";
import type { FoundSet } from "./sets.js";

export const SCORE_PHASES = { sums: [0, 0.4], weigh: [0.4, 1] } satisfies Phases;

const BINS = 25;

/** Each set's score in each kept cell. */
export async function* scoreSets(
  context: Context,
  sets: FoundSet[],
  { controls, seed }: { controls: number; seed: number },
): AsyncSteps<Float64Array[]> {
  const { caller } = context;
  const view = context.view();
  const isUsed = view.keptGenes.slice();
  for (const { genes } of sets) for (const gene of genes) isUsed[gene] = 1;
  const genes = [...keptIndices(isUsed)];
  const sums = yield* totalsOfGenes(context, view, genes);
  const rowOf = new Map(genes.map((gene, row) => [gene, row]));
  // A gene that the filter left out may be in a set, but is no control. It is among the rarest.
  const ranked = [...genes.keys()].filter((row) => view.keptGenes[genes[row]]).sort((a, b) => sums[a] - sums[b]);
  const binOf = new Int32Array(genes.length);
  for (const [rank, row] of ranked.entries()) binOf[row] = Math.floor((BINS * rank) / ranked.length);

  const weights = zeros(caller, genes.length, sets.length);
  for (const [col, set] of sets.entries()) {
    // A generator for each set, so that no score depends on which others are asked for.
    const rng = createRng(seed);
    const members = new Set(set.genes.map((gene) => rowOf.get(gene) as number));
    const others = ranked.filter((row) => !members.has(row));
    if (others.length === 0) {
      const problem = say`the set ${{ set: set.name }} holds every gene, which leaves none to compare it with.`;
      throw new EigengeneError("degenerate-data", caller, problem, ["use a smaller set"]);
    }
    const pools: number[][] = [];
    for (const member of [...members].sort((a, b) => a - b)) {
      const pool = (pools[binOf[member]] ??= nearestBins(others, binOf, binOf[member]));
      const drawn = randomIndices(rng, pool.length, Math.min(controls, pool.length));
      weights.data[member * sets.length + col] = 1 / members.size;
      for (const at of drawn) weights.data[pool[at] * sets.length + col] -= 1 / (members.size * drawn.length);
    }
  }
  const scores = joined(Float64Array, yield* context.pass(WEIGHTED_EXPRESSION, { genes, weights }));
  return sets.map((_, col) => new Float64Array(view.cells).map((_, cell) => scores[cell * sets.length + col]));
}

/** The rows of this bin or, where the set has taken them all, of the nearest that have any. */
function nearestBins(rows: number[], binOf: Int32Array, bin: number): number[] {
  const gap = rows.reduce((least, row) => Math.min(least, Math.abs(binOf[row] - bin)), BINS);
  return rows.filter((row) => Math.abs(binOf[row] - bin) === gap);
}
