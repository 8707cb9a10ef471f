// Turns the counts round: from each cell's genes to each gene's cells, with only a stripe of genes in memory at a time.
import { type AsyncSteps, indicesBelow, type Progress, type Steps } from "../../core/index.js";
import type { Scope } from "../../engine/index.js";
import type { SpillOptions } from "../../io/index.js";
import type { View } from "../view.js";
import { sumOverTasks } from "./blocks.js";
import { expressionBlocks } from "./expression.js";
import { localExecutor } from "./local.js";
import { joined, type Shard, type Shuffle, type Stripe } from "./pass.js";
import { type SizedStripe, stripesOf } from "./stripes.js";
import { SURVEY } from "./survey.js";

/** Hears of a gene by its number: the rows of the cells that have it, rising, and their log-normalised expression. */
export type GeneListener = (gene: number, rows: Int32Array, expression: Float32Array) => void;

/** Wider stripes take more memory for their entries, and narrower ones for where each cell starts in each stripe. */
const STRIPE_ENTRIES_PER_CELL = 32;
const LEAST_STRIPE_ENTRIES = 2 ** 16;

/** The entries of one stripe, gene by gene. All stripes use the same arrays in turn. */
interface StripeEntries {
  rows: Int32Array;
  expression: Float32Array;
}

/** The listener is called for each gene in order, and must copy what it keeps. So this work cannot leave the process. */
export async function* visitGenes(
  caller: string,
  view: View,
  spilling: SpillOptions,
  listener: GeneListener,
): AsyncSteps<void> {
  const executor = localExecutor(spilling);
  const survey = yield* executor.run(caller, view, SURVEY, undefined);
  const scales = joined(Float64Array, survey.scales);
  const room = Math.max(STRIPE_ENTRIES_PER_CELL * view.cells, LEAST_STRIPE_ENTRIES);
  const entries = { rows: new Int32Array(room), expression: new Float32Array(room) };
  const byGene: Shuffle<undefined, SizedStripe, void> = {
    name: "genes",
    *reduce(scope, pieces, stripe) {
      const { firstGene, endGene, starts } = stripe;
      // Filling the stripe and handing it on each count as half.
      const progress = (done: number): Progress => ({ step: "genes", done, total: 2 });
      const next = Int32Array.from(starts);
      for (const piece of pieces) {
        yield* scope.nestedSteps((temporary) => fillEntries(temporary, piece, stripe, scales, next, entries));
      }
      for (let gene = firstGene; gene < endGene; gene++) {
        const [start, end] = [starts[gene - firstGene], next[gene - firstGene]];
        listener(gene, entries.rows.subarray(start, end), entries.expression.subarray(start, end));
        yield progress(1 + (gene - firstGene) / (endGene - firstGene));
      }
    },
  };
  yield* executor.shuffle(caller, view, byGene, stripesOf(sumOverTasks(survey.detections), room), undefined);
}

/** A piece lacks the other genes, so it cannot normalise its own cells: `scales` does that. */
function* fillEntries(
  scope: Scope,
  piece: Shard,
  { firstGene, endGene }: Stripe,
  scales: Float64Array,
  next: Int32Array,
  { rows, expression }: StripeEntries,
): Steps<void> {
  const genes = indicesBelow(endGene).slice(firstGene);
  for (const { x, top } of expressionBlocks(scope, piece, genes, "counts")) {
    const [pointers, columns, counts] = [x.rowPointers.view, x.colIndices.view, x.values.view];
    for (let local = 0; local < x.rows; local++) {
      const row = piece.top + top + local;
      for (let entry = pointers[local]; entry < pointers[local + 1]; entry++) {
        const at = next[columns[entry]]++;
        rows[at] = row;
        expression[at] = Math.log1p(scales[row] * counts[entry]);
      }
    }
    yield { step: "genes", done: piece.top + top, total: 2 * scales.length };
  }
}
