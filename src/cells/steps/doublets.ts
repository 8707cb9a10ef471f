// Leaves out the droplets that held two cells. Those can only be of one sample, so each sample is scored by itself.
import {
  countOf,
  type Diagnostic,
  EigengeneError,
  is,
  leaveOut,
  note,
  pickNumbers,
  say,
  type Supervision,
} from "../../core/index.js";
import type { Names } from "../../io/index.js";
import { LEAST_SCORED_CELLS, SCORE_DOUBLETS } from "../doublets/score.js";
import { reasonCode } from "../quality/reasons.js";
import { filterResult } from "../quality/result.js";
import { type OptionsOf, step } from "../step.js";
import { keepCells, keptEntries, keptIndices } from "../view.js";
import { FILTER } from "./filter.js";
import { SEED } from "./shared.js";

/** The lists have an entry for each cell that the filter's limits kept. */
export interface CellDoublets<CellNames = string[]> {
  cellNames: CellNames;
  /** From 0 to 1. It is missing (NaN) in a sample that could not be scored. */
  score: Float64Array;
  /** 1 for each cell that is taken for a doublet, and so is left out. */
  isDoublet: Uint8Array;
}

export interface DoubletOptions extends OptionsOf<typeof DOUBLETS.options>, Supervision {}

export const DOUBLETS = step({
  title: "Finding doublets",
  options: {
    /**
     * Whether to leave out the droplets that held two cells. That costs a few single cells, and time. Log-normalised
     * values cannot be scored. By default it does, wherever the values are counts.
     */
    doublets: {
      rule: is.boolean().optional(),
      takes: "switch",
      help: "leave out the droplets that held two cells",
      usual: true,
    },
    /**
     * The share of a sample's droplets that hold two cells, from 0 to 0.5. A higher one leaves out more doublets, and
     * more single cells. By default it is estimated in each sample.
     */
    doubletRate: {
      rule: is.number({ min: 0, max: 0.5 }).optional(),
      takes: "number",
      help: "the share of doublets to expect, from 0 to 0.5",
      usual: "estimated in each sample",
    },
    /**
     * Another seed gives other simulated doublets. The same one gives the same bits, on any number of threads. By
     * default, 1.
     */
    seed: SEED,
  },
  needs: () => ["filter"],
  sequel: { of: "filter", isWanted: ({ doublets }, { logged }) => doublets ?? !logged },
  leavesOutCells: true,
  phases: { samples: [0, 1] },

  async *run(context, { doubletRate, seed }) {
    const view = context.view();
    if (view.logged) {
      throw new EigengeneError("invalid-option", context.caller, "doublets can be found only in counts.", [
        leaveOut("doublets"),
      ]);
    }
    const filtered = context.resultOf(FILTER);
    const score = new Float64Array(view.cells).fill(NaN);
    const isDoublet = new Uint8Array(view.cells);
    const unscored: string[] = [];
    yield* context.eachSample(
      SCORE_DOUBLETS,
      view,
      ({ rows }) => ({ depths: pickNumbers(filtered.qc.totalCounts, rows), seed, rate: doubletRate }),
      (found, { name, rows }) => {
        if (!found) return void unscored.push(name);
        rows.forEach((row, at) => (score[row] = found.scores[at]));
        for (const at of found.rows) isDoublet[rows[at]] = 1;
      },
    );

    const { qc, reason } = filtered.unfiltered;
    const codes = reason.codes.slice();
    const doubletScore = new Float64Array(codes.length).fill(NaN);
    keptIndices(view.keptCells).forEach((cell, row) => {
      doubletScore[cell] = score[row];
      if (isDoublet[row]) codes[cell] = reasonCode("doublet");
    });
    const singles = keepCells(view, (row) => !isDoublet[row]);
    const filter = filterResult(singles, { ...filtered, qc }, codes);
    return {
      result: { cellNames: filtered.cellNames, score, isDoublet } satisfies CellDoublets<Names>,
      used: { doublets: true },
      view: singles,
      revises: { filter: { ...filter, unfiltered: { ...filter.unfiltered, doubletScore } } },
      cellData: { doublet_score: keptEntries(doubletScore, singles) },
      diagnostics: noteOnUnscored(unscored),
    };
  },
});

function noteOnUnscored(samples: string[]): Diagnostic[] {
  if (samples.length === 0) return [];
  const where = samples[0] === "" ? "" : say` in ${{ samples }}`;
  const problem = say`Looked for no doublets${where}, since that takes ${countOf(LEAST_SCORED_CELLS, "cell")} that differ. Their scores are missing.`;
  return [note("doublets-unscored", problem)];
}
