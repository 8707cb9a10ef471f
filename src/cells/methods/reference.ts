// From whatever is given as a reference to the profiles of its types.
import { type AsyncSteps, EigengeneError, errorFrom, isRecord, say, type Supervision } from "../../core/index.js";
import { withShelf } from "../../io/index.js";
import { contextOf } from "../context.js";
import { type TypeProfiles, typeProfilesOf } from "../labels/profiles.js";
import { openStudy } from "../open.js";
import { runPhases } from "../progress.js";
import { contextNow } from "./ask.js";
import { type Session, sessionOf, SESSIONS } from "./session.js";

const STEP = "reference";

/** The profiles of a data set's types, once its earlier calls have ended. */
export function profilesOfDataSet(dataSet: object, column: string, settings: Supervision = {}): Promise<TypeProfiles> {
  const caller = "annotate";
  const session = sessionOf(dataSet);
  return session.queue.add(caller, settings, (supervision) =>
    runPhases(caller, STEP, undefined, typeProfilesOf(contextNow(session, caller), column), supervision),
  );
}

/**
 * Gives the function that fetches the profiles. A data set is asked at once, before the call that wants them takes its own
 * place in a queue: so it may be the very same data set, or two may label each other, and neither waits for ever.
 */
export function startReference(
  caller: string,
  reference: unknown,
  column: string,
  signal?: AbortSignal,
): (session: Session, supervision: Supervision) => Promise<TypeProfiles> {
  if (isRecord(reference) && reference.kind === "cellProfiles") return async () => reference as unknown as TypeProfiles;
  if (SESSIONS.has(reference as object)) {
    const profiles = profilesOfDataSet(reference as object, column, { signal });
    // The call may fail before it comes to wait for this.
    profiles.catch(() => undefined);
    return () => profiles;
  }
  if (isRecord(reference) && typeof reference.columns === "function") {
    const problem = "the reference is a data set of a worker, or of another copy of the library.";
    throw new EigengeneError("invalid-option", caller, problem, ["open both in the same way", "pass its saved file"]);
  }
  return ({ runner }, supervision) =>
    withShelf(caller, {}, (shelf) => {
      async function* read(): AsyncSteps<TypeProfiles> {
        const opening = openStudy(caller, reference, { shelf, signal: supervision.signal }, runner.study.executor);
        return yield* typeProfilesOf(contextOf(yield* ofReference(opening), caller, true), column);
      }
      return runPhases(caller, STEP, { read: [0, 0.9], sums: [0.9, 1] }, read(), supervision);
    });
}

/** The reader's remedies name options that would be taken for the study's. */
async function* ofReference<Result>(steps: AsyncSteps<Result>): AsyncSteps<Result> {
  try {
    return yield* steps;
  } catch (error) {
    if (!(error instanceof EigengeneError)) throw error;
    const { problem, remedies } = error.diagnostic;
    const plain = remedies.filter(({ option }) => option === undefined);
    throw errorFrom({ ...error.diagnostic, problem: say`in the reference, ${problem}`, remedies: plain });
  }
}
