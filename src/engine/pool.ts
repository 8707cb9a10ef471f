import { workerSource } from "#generated/worker-source";
import { asideOf, type Dispatch, drain, publish, readTrap, type Runner, Slot, SPINS, wake } from "./dispatch.js";
import type { Binary, Instance } from "./instance.js";
import { startThread, type Thread } from "./threads.js";
import type { Assignment } from "./worker-thread.js";

/** `trap` is what a kernel threw. */
export type Outcome = "finished" | "stalled" | { trap: unknown };

/** A page's main thread may not block, so it polls instead. */
const MAY_SLEEP = typeof document === "undefined";

/** The longest single wait. A longer gap in the clock means that the whole process was suspended, and is not counted. */
const NAP_MILLISECONDS = 100;

/** How long a thread may take to start. The seconds are counted one by one, so that a suspension counts as one. */
const START_SECONDS = 30;

/** The workers, which help the calling thread with the jobs on one memory. */
export class Pool {
  private readonly workers: Thread[] = [];
  /** Each resolves once its worker is serving, or with the reason why it never will. */
  private readonly starts: Promise<string | undefined>[] = [];
  private control = createControl();
  private instance: Instance;
  private finishAside: (() => Outcome) | undefined;
  /** The modules that the workers have been sent. */
  private binaries: Binary[] = [];

  constructor(workers: number, url: string | URL | undefined, instance: Instance) {
    const script = url === undefined ? { source: workerSource } : { url };
    // The caller does whatever tasks nobody claims, so missing workers cost time but change no result.
    for (let worker = 0; worker < workers; worker++) {
      const start = new Promise<string | undefined>((resolve) => {
        this.workers.push(startThread(script, { onMessage: () => resolve(undefined), onDeath: resolve }));
      });
      this.starts.push(start.catch(String));
    }
    this.instance = instance;
    this.bind(instance);
  }

  /**
   * Sends the workers a memory and its modules. They hear messages only once dismissed, and then get a new control block,
   * so a slow one cannot claim a task too early.
   */
  bind(instance: Instance): void {
    const isMove = instance !== this.instance;
    this.dismiss();
    this.instance = instance;
    this.binaries = instance.binaries.slice();
    this.control = createControl();
    const shared = { binaries: this.binaries, memory: instance.memory, isMove, control: this.control };
    for (const [index, worker] of this.workers.entries()) {
      worker.post({ ...shared, thread: index + 1 } satisfies Assignment);
    }
  }

  /** Resolves when every worker is serving, or with the reason why one is not. */
  async started(): Promise<string | undefined> {
    let timer: ReturnType<typeof setInterval> | undefined;
    // The timer also keeps Node running meanwhile, which the workers themselves never do.
    const timeout = new Promise<string[]>((resolve) => {
      let seconds = 0;
      timer = setInterval(() => {
        if (++seconds === START_SECONDS) resolve(["it did not answer"]);
      }, 1000);
    });
    const failures = await Promise.race([Promise.all(this.starts), timeout]);
    clearInterval(timer);
    return failures.find((failure) => failure !== undefined);
  }

  /** Runs a job on the calling thread and whichever workers are up. */
  run(dispatch: Dispatch, caller: Runner, patience: number): Outcome {
    if (!this.binaries[dispatch.module]) this.bind(this.instance);
    publish(this.control, dispatch);
    wake(this.control);
    return finish(this.control, caller, patience);
  }

  /** Leaves a job to the workers, and returns what finishes it. There is one such job at a time. */
  start(dispatch: Dispatch, caller: Runner, patience: number): () => Outcome {
    this.finishAside?.();
    if (!this.binaries[dispatch.module]) this.bind(this.instance);
    const aside = asideOf(this.control);
    publish(aside, dispatch);
    wake(this.control);
    let outcome: Outcome | undefined;
    return (this.finishAside = () => {
      if (!outcome) this.finishAside = undefined;
      return (outcome ??= finish(aside, caller, patience));
    });
  }

  stop(): void {
    this.finishAside?.();
    this.dismiss();
    for (const worker of this.workers) worker.stop();
  }

  private dismiss(): void {
    Atomics.store(this.control, Slot.dismissed, 1);
    wake(this.control);
  }
}

function createControl(): Int32Array {
  return new Int32Array(new SharedArrayBuffer(2 * Slot.count * Int32Array.BYTES_PER_ELEMENT));
}

/**
 * Does the tasks that nobody has claimed, and waits for the others. A thread that dies sends no word that synchronous
 * code could hear, so a task still unfinished after `patience` milliseconds of waiting counts as lost.
 */
function finish(control: Int32Array, caller: Runner, patience: number): Outcome {
  drain(control, caller);
  for (let waited = 0; !finishesSoon(control); waited += nap(control)) {
    if (waited > patience) return "stalled";
  }
  return Atomics.load(control, Slot.failed) ? { trap: readTrap(control) } : "finished";
}

function finishesSoon(control: Int32Array): boolean {
  for (let spin = 0; spin < SPINS; spin++) {
    if (Atomics.load(control, Slot.unfinished) === 0) return true;
  }
  return false;
}

/** Waits a little for the job to finish, and returns for how many milliseconds. */
function nap(control: Int32Array): number {
  const start = performance.now();
  const unfinished = Atomics.load(control, Slot.unfinished);
  if (MAY_SLEEP && unfinished > 0) Atomics.wait(control, Slot.unfinished, unfinished, NAP_MILLISECONDS);
  else finishesSoon(control);
  return Math.min(performance.now() - start, NAP_MILLISECONDS);
}
