import { is, readArgument, readOptions, type Rules, type Supervision, SUPERVISION_OPTIONS } from "../../core/index.js";
import type { Columns } from "../../io/index.js";
import { QUESTION_OPTIONS, type QuestionOptions } from "../../models/index.js";
import { runPhases } from "../progress.js";
import { columnsOfSamples, readSampleDesign } from "../questions/design.js";
import { oneGroup } from "../questions/groups.js";
import {
  type CellComparison,
  comparePseudobulks,
  PSEUDOBULK_PHASES,
  requireRawCounts,
  USUAL_MIN_CELLS,
} from "../questions/pseudobulk.js";
import { contextNow, needGroups } from "./ask.js";
import { needCells, type Session, sessionOf } from "./session.js";

export interface CompareOptions extends QuestionOptions, Supervision {
  /** The annotation whose groups are each tested by themselves, or `"cluster"`. By default all cells are one group. */
  by?: string;
  /**
   * A sample with fewer cells of a group is left out of its test. A lower limit keeps more samples, whose sums are
   * noisier. By default, 10.
   */
  minCells?: number;
}

const CALLER = "compare";

const OPTIONS = {
  by: is.string().optional(),
  ...QUESTION_OPTIONS,
  minCells: is.integer({ min: 1 }).or(USUAL_MIN_CELLS),
  ...SUPERVISION_OPTIONS,
} satisfies Rules<CompareOptions>;

export function compareMethod(
  session: Session,
): (formula: string, options?: CompareOptions) => Promise<CellComparison> {
  return async (given, options) => {
    const formula = readArgument(CALLER, "formula", given, is.string());
    const { by, minCells, signal, onProgress, ...question } = readOptions(CALLER, options, OPTIONS);
    return session.queue.add(CALLER, { signal, onProgress }, async (supervision) => {
      // The design is refused before the filter runs, and read again for the samples that this leaves.
      requireRawCounts(CALLER, session.runner.study.view);
      readSampleDesign(contextNow(session, CALLER), formula, question);
      const groups = by === undefined ? undefined : await needGroups(session, CALLER, by, supervision);
      await needCells(session, CALLER, supervision);
      const context = contextNow(session, CALLER);
      const design = readSampleDesign(context, formula, question);
      const work = comparePseudobulks(context, design, groups ?? oneGroup(context), minCells);
      return runPhases(CALLER, CALLER, PSEUDOBULK_PHASES, work, supervision);
    });
  };
}

/** The columns of a formula, with a row for each sample of a data set. */
export function formulaColumns(dataSet: object, formula: string): Columns {
  return columnsOfSamples(contextNow(sessionOf(dataSet), CALLER), formula);
}
