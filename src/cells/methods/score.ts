import { is, readOptions, type Rules, type Supervision, SUPERVISION_OPTIONS } from "../../core/index.js";
import { type GeneSets, readSets } from "../../inference/index.js";
import { runPhases } from "../progress.js";
import { SCORE_PHASES, scoreSets } from "../questions/scores.js";
import { findSets } from "../questions/sets.js";
import { type CellTable, cellTable } from "../questions/table.js";
import { contextNow } from "./ask.js";
import { addColumns, requireFreeNames } from "./new-columns.js";
import { needCells, type Session } from "./session.js";

export interface ScoreOptions extends Supervision {
  /** How many control genes are drawn for each gene of a set. More make the score depend less on the seed. By default, 100. */
  controls?: number;
  /** Another seed draws other control genes. By default, 1. */
  seed?: number;
}

/** Its `table` has a column for each set, and a row for each kept cell. */
export type CellScores = CellTable<Record<string, Float64Array>>;

const CALLER = "score";

const OPTIONS = {
  controls: is.integer({ min: 1 }).or(100),
  seed: is.seed(),
  ...SUPERVISION_OPTIONS,
} satisfies Rules<ScoreOptions>;

export function scoreMethod(session: Session): (sets: GeneSets, options?: ScoreOptions) => Promise<CellScores> {
  return async (given, options) => {
    const sets = readSets(CALLER, given);
    const settings = readOptions(CALLER, options, OPTIONS);
    return session.queue.add(CALLER, settings, async (supervision) => {
      const { found, diagnostics } = findSets(CALLER, session.runner.study.view, sets);
      const names = found.map(({ name }) => name);
      requireFreeNames(CALLER, session, names);
      await needCells(session, CALLER, supervision);
      const work = scoreSets(contextNow(session, CALLER), found, settings);
      const scores = await runPhases(CALLER, CALLER, SCORE_PHASES, work, supervision);
      const table = Object.fromEntries(names.map((name, set) => [name, scores[set]]));
      return cellTable(table, [...diagnostics, ...addColumns(session, table)]);
    });
  };
}
