// A step is made of phases that each count their own progress. Users see one count for the step, which only rises.
import {
  type AsyncSteps,
  mapAsyncProgress,
  mapProgress,
  type Progress,
  runStepsAsync,
  type Steps,
  type Supervision,
} from "../core/index.js";

/**
 * The share of a step at which each of its phases starts and ends, as for large data, where the time left matters. Any
 * other phase leaves the count where it is. Where the first phases are not needed, the others share out the whole.
 */
export type Phases = Record<string, [start: number, end: number]>;

const TOTAL = 1000;

/** Runs the phases of a step, and reports them as that step from its start to its end. */
export async function runPhases<Result>(
  caller: string,
  step: string,
  phases: Phases | undefined,
  work: Steps<Result> | AsyncSteps<Result>,
  { onProgress, signal }: Supervision,
): Promise<Result> {
  let done = 0;
  let skipped: number | undefined;
  function report(share: number, embedding?: Progress["embedding"]): void {
    done = Math.max(done, Math.floor(TOTAL * share));
    onProgress?.({ step, done, total: TOTAL, ...(embedding && { embedding }) });
  }
  function follow(phase: Progress): void {
    const range = phases ? phases[phase.step] : [0, 1];
    if (!range) return report(0, phase.embedding);
    const [start, end] = range;
    skipped ??= start;
    report((start - skipped + ((end - start) * phase.done) / phase.total) / (1 - skipped), phase.embedding);
  }
  report(0);
  const result = await runStepsAsync(caller, work, { signal, onProgress: follow });
  report(1);
  return result;
}

/** Reports some work as a part of the phase `step`: the stretch of this `length` from `start`, out of a `total`. */
export function asPart<Result>(
  work: Steps<Result>,
  step: string,
  start: number,
  length: number,
  total: number,
): Steps<Result> {
  return mapProgress(work, (part) => ({ step, done: start + (length * part.done) / part.total, total }));
}

/** As `asPart`, for work that waits. */
export function asAsyncPart<Result>(
  work: AsyncSteps<Result>,
  step: string,
  start: number,
  length: number,
  total: number,
): AsyncSteps<Result> {
  return mapAsyncProgress(work, (part) => ({ step, done: start + (length * part.done) / part.total, total }));
}
