import { EigengeneError, inCode, type Supervision } from "../core/index.js";

/** Runs the calls of a data set in the order in which they are made, until it is closed. */
export class Queue {
  /** Settles when all calls so far have ended. */
  end: Promise<void> = Promise.resolve();
  /** What a call that goes ahead of the queue waits for: the calls up to the last fence, and others that went ahead. */
  private urgent: Promise<void> = Promise.resolve();
  private readonly closing = new AbortController();

  /** Runs work once the `earlier` calls have ended. Closing the queue stops it, as its own signal does. */
  add<Result>(
    caller: string,
    { onProgress, signal }: Supervision,
    work: (supervision: Supervision) => Promise<Result>,
    earlier = this.end,
  ): Promise<Result> {
    const closed = this.closing.signal;
    const turn = earlier.then(async () => {
      const stopping = new AbortController();
      const stop = (): void => stopping.abort(signal?.reason);
      if (signal?.aborted) stop();
      for (const cause of [signal, closed]) cause?.addEventListener("abort", stop);
      try {
        closed.throwIfAborted();
        return await work({ onProgress, signal: stopping.signal });
      } catch (error) {
        if (!closed.aborted) throw error;
        throw new EigengeneError("aborted", caller, "the data set has been closed.", [
          inCode("open it again with openCells"),
        ]);
      } finally {
        for (const cause of [signal, closed]) cause?.removeEventListener("abort", stop);
      }
    });
    this.end = endOf(this.end, turn);
    return turn;
  }

  /** From now on, even a call that goes ahead waits for those that were made so far. */
  fence(): void {
    this.urgent = this.end;
  }

  /** As `add`, but where it `may`, the work waits only for the last fence and for others that went ahead. */
  addAhead<Result>(
    caller: string,
    supervision: Supervision,
    work: (supervision: Supervision) => Promise<Result>,
    may: boolean,
  ): Promise<Result> {
    const turn = this.add(caller, supervision, work, may ? this.urgent : this.end);
    this.urgent = endOf(turn);
    return turn;
  }

  /** Stops the call that is running, refuses the others, and waits for that. */
  close(): Promise<void> {
    this.closing.abort();
    return this.end;
  }
}

/** Waits for calls to succeed or fail, and holds on to none of their results. */
async function endOf(...calls: Promise<unknown>[]): Promise<void> {
  await Promise.allSettled(calls);
}
