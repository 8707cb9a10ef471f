// A worker, and the calls that wait for it. It is given one at a time, so that replacing it costs no other call.
import { type Diagnostic, EigengeneError, type ErrorCode, inCode, option, say, type Words } from "../core/index.js";
import { NOT_LOADED, roomForThreads, startThread, type Thread } from "../engine/index.js";
import { Call, type CallEvents } from "./call.js";
import type { Assignment, Request, Setup } from "./messages.js";

/** How long a cancelled call may take to stop by itself and remove its temporary files. */
const GRACE_MILLISECONDS = 250;

/** How long the caller waits for a cancelled step of a data set, whose answer tells whether it has taken effect. */
const STEP_GRACE_MILLISECONDS = 750;

const OPEN_AGAIN = inCode("open it again with openCells");

const CLOSED = "the data set has been closed.";

function closedError(name: string): EigengeneError {
  return new EigengeneError("aborted", name, CLOSED, [OPEN_AGAIN]);
}

export class Lane {
  /** The warnings and notes of each of the worker's data sets, as of its last answer. */
  readonly diagnostics = new Map<Request["target"], Diagnostic[]>();
  /** The numbers of those that are open. A data set shares its worker with its subsets. */
  readonly open = new Set<number>();
  /** A worker that holds a data set is never replaced: its steps stop by themselves. */
  holdsDataSet = false;
  private readonly setup: Setup;
  /** The first is running. */
  private readonly calls: Call[] = [];
  private readonly assigned = new WeakSet<Call>();
  private readonly closed = new Set<Request["target"]>();
  private thread?: Promise<Thread | undefined>;
  private grace?: ReturnType<typeof setTimeout>;
  /** Makes the error for a call, by its name, once the lane has ended. */
  private ending?: (name: string) => EigengeneError;

  constructor(setup: Setup) {
    this.setup = setup;
  }

  /** With `waitsOnlyFor`, the call starts beside the one that runs, unless a call of that name is before it. */
  async call(target: Request["target"], name: string, parameters: unknown[], waitsOnlyFor?: string): Promise<unknown> {
    if (this.ending) throw this.ending(name);
    if (this.closed.has(target)) throw closedError(name);
    const call = new Call(target, name, parameters, this.events);
    if (waitsOnlyFor && this.calls.every((earlier) => earlier.target !== target || earlier.name !== waitsOnlyFor)) {
      void this.thread?.then((thread) => this.assign(call, thread));
    }
    return this.enqueue(call);
  }

  /** Rejects the pending calls and all later ones, and stops the worker. The first reason given stays. */
  end(code: ErrorCode, reason: string, ...remedies: Words[]): void {
    const ending = (name: string): EigengeneError => new EigengeneError(code, name, reason, remedies);
    this.ending ??= ending;
    for (const call of this.calls.splice(0)) {
      call.reject(ending(call.name));
      call.release();
    }
    this.stopThread();
  }

  /** Stops the calls of one data set and releases it. The last takes its temporary file and the worker with it. */
  async closeDataSet(target: number): Promise<void> {
    this.closed.add(target);
    if (!this.ending) {
      const own = this.calls.filter((call) => call.target === target);
      for (const call of own.reverse()) call.cancel(closedError(call.name), "close");
      // If the worker is stopped meanwhile, there is nothing left to close.
      await this.enqueue(new Call(target, "close", [], this.events)).catch(() => undefined);
    }
    this.open.delete(target);
    if (this.open.size === 0) this.end("aborted", CLOSED, OPEN_AGAIN);
  }

  private readonly events: CallEvents = {
    onAnswer: (call) => this.remove(call),
    onDiagnostics: ({ target }, diagnostics) => this.diagnostics.set(target, diagnostics),
    onCancel: (call, error) => {
      if (call !== this.calls[0]) {
        call.reject(error);
        this.remove(call);
      } else if (this.holdsDataSet) {
        this.grace = setTimeout(() => call.reject(error), STEP_GRACE_MILLISECONDS);
      } else {
        call.reject(error);
        this.grace = setTimeout(() => this.replaceThread(), GRACE_MILLISECONDS);
      }
    },
  };

  private enqueue(call: Call): Promise<unknown> {
    if (this.calls.push(call) === 1) void this.runFirst();
    return call.promise;
  }

  private remove(call: Call): void {
    const place = this.calls.indexOf(call);
    if (place >= 0) this.calls.splice(place, 1);
    call.release();
    if (place !== 0) return;
    clearTimeout(this.grace);
    void this.runFirst();
  }

  private async runFirst(): Promise<void> {
    const call = this.calls.at(0);
    if (call) this.thread ??= this.start();
    const thread = await this.thread;
    if (call !== this.calls.at(0)) return;
    thread?.setBusy(call !== undefined);
    if (call) this.assign(call, thread);
  }

  private assign(call: Call, thread?: Thread): void {
    if (this.assigned.has(call)) return;
    this.assigned.add(call);
    thread?.post({ setup: this.setup, port: call.workerPort } satisfies Assignment, [call.workerPort]);
  }

  private start(): Promise<Thread | undefined> {
    const onDeath = (reason: unknown): undefined => {
      if (this.thread === thread) this.mourn(String(reason));
    };
    const thread: Promise<Thread | undefined> = startProgram(this.setup, onDeath).catch(onDeath);
    return thread;
  }

  private mourn(reason: string): void {
    const problem = `the worker failed (${reason}).`;
    if (this.holdsDataSet) return this.end("engine-failure", `${problem} Its data set is lost.`, OPEN_AGAIN);
    const remedies = [
      "allow blob: workers in the content security policy",
      say`pass a ${option("workerUrl")} on this origin`,
    ];
    if (reason === NOT_LOADED) this.end("engine-failure", problem, ...remedies);
    else this.end("engine-failure", `${problem} The next call starts a new one.`);
    this.ending = undefined;
  }

  private replaceThread(): void {
    this.stopThread();
    this.remove(this.calls[0]);
  }

  private stopThread(): void {
    clearTimeout(this.grace);
    void this.thread?.then((thread) => thread?.stop());
    this.thread = undefined;
  }
}

async function startProgram({ workerUrl }: Setup, onDeath: (reason: string) => void): Promise<Thread> {
  const script = workerUrl ? { url: new URL(workerUrl) } : { source: (await import("#packed/worker-program")).text };
  if (roomForThreads() === 0) throw new RangeError("the limit on virtual memory, ulimit -v, leaves no room for it");
  return startThread(script, { onDeath });
}
