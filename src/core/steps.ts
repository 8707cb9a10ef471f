import { EigengeneError } from "./errors.js";
import type { Rules } from "./options.js";
import type { Progress, ProgressListener } from "./progress.js";
import * as is from "./rules.js";

/** A long computation that pauses often to say how far it is. Its result is the generator's return value. */
export type Steps<Result> = Generator<Progress, Result, void>;

/** Steps that also wait for input. */
export type AsyncSteps<Result> = AsyncGenerator<Progress, Result, void>;

/** The options of long work that is awaited. */
export interface Supervision {
  onProgress?: ProgressListener;
  signal?: AbortSignal;
}

export const SUPERVISION_OPTIONS = {
  onProgress: is.progress(),
  signal: is.signal().optional(),
} satisfies Rules<Supervision>;

/** Short enough for an abort to feel immediate, long enough for the turns to cost nothing. */
const MILLISECONDS_BETWEEN_TURNS = 50;

/** Runs steps to their end. If the listener throws, the steps still release what they hold. */
export function runSteps<Result>(steps: Steps<Result>, onProgress?: ProgressListener): Result {
  try {
    let next = steps.next();
    for (; !next.done; next = steps.next()) onProgress?.(next.value);
    return next.value;
  } finally {
    steps.return(undefined as Result);
  }
}

/** Runs steps to their end, giving the event loop the turns in which an abort can arrive. */
export async function runStepsAsync<Result>(
  caller: string,
  steps: Steps<Result> | AsyncSteps<Result>,
  { onProgress, signal }: Supervision = {},
): Promise<Result> {
  try {
    let lastTurn = performance.now();
    while (!signal?.aborted) {
      const next = await steps.next();
      if (next.done) return next.value;
      onProgress?.(next.value);
      if (performance.now() - lastTurn > MILLISECONDS_BETWEEN_TURNS) {
        await eventLoopTurn();
        lastTurn = performance.now();
      }
    }
  } catch (error) {
    // A download that the signal cuts off fails in its own words.
    if (!signal?.aborted) throw error;
  } finally {
    await steps.return(undefined as Result);
  }
  throw new EigengeneError("aborted", caller, "stopped by its signal.", [], { cause: signal?.reason });
}

/** The same work, with each report changed. Ending it early ends the work too. */
export function* mapProgress<Result>(work: Steps<Result>, change: (progress: Progress) => Progress): Steps<Result> {
  try {
    let next = work.next();
    for (; !next.done; next = work.next()) yield change(next.value);
    return next.value;
  } finally {
    work.return(undefined as Result);
  }
}

/** As `mapProgress`, for work that waits. */
export async function* mapAsyncProgress<Result>(
  work: AsyncSteps<Result>,
  change: (progress: Progress) => Progress,
): AsyncSteps<Result> {
  try {
    let next = await work.next();
    for (; !next.done; next = await work.next()) yield change(next.value);
    return next.value;
  } finally {
    await work.return(undefined as Result);
  }
}

/** A message rather than a timer, since browsers slow the timers of a hidden tab to one a second. */
function eventLoopTurn(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(undefined);
  });
}
