import { is, readArgument, readOptions, type Rules, type Supervision, SUPERVISION_OPTIONS } from "../../core/index.js";
import { QUESTION_OPTIONS, type QuestionOptions } from "../../models/index.js";
import { runPhases } from "../progress.js";
import { type CellComposition, testComposition } from "../questions/composition.js";
import { readSampleDesign } from "../questions/design.js";
import { contextNow, needGroups } from "./ask.js";
import type { Session } from "./session.js";

export interface CompositionOptions extends QuestionOptions, Supervision {
  /** The annotation whose groups' shares are tested. By default the clusters. */
  by?: string;
}

const CALLER = "composition";

const OPTIONS = {
  by: is.string().optional(),
  ...QUESTION_OPTIONS,
  ...SUPERVISION_OPTIONS,
} satisfies Rules<CompositionOptions>;

export function compositionMethod(
  session: Session,
): (formula: string, options?: CompositionOptions) => Promise<CellComposition> {
  return async (given, options) => {
    const formula = readArgument(CALLER, "formula", given, is.string());
    const { by, signal, onProgress, ...question } = readOptions(CALLER, options, OPTIONS);
    return session.queue.add(CALLER, { signal, onProgress }, async (supervision) => {
      // A design is refused before any step is taken for it.
      readSampleDesign(contextNow(session, CALLER), formula, question);
      const groups = await needGroups(session, CALLER, by, supervision);
      const design = readSampleDesign(contextNow(session, CALLER), formula, question);
      return runPhases(CALLER, CALLER, undefined, testComposition(CALLER, design, groups), supervision);
    });
  };
}
