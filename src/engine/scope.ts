import type { JobOf, Kernel, ParallelKernel, SerialKernel } from "#generated/kernels";
import { EigengeneError, fact, say, showBytes, type Steps, type Words } from "../core/index.js";
import { ADDRESSABLE_BYTES, aligned, ALIGNMENT, PAGE_BYTES } from "./allocator.js";
import { freeAddresses } from "./allowance.js";
import { type Dispatch, runTask } from "./dispatch.js";
import {
  abandonHeap,
  currentHeap,
  dropOversizedHeap,
  memoryLimit,
  poolFor,
  scratchAllowance,
  threadsFor,
} from "./engine.js";
import { type Heap, JOB_BYTES } from "./heap.js";
import { loadModule } from "./instance.js";
import { writeJob } from "./job.js";
import { type Plan, taskCount } from "./plan.js";
import { type ArrayType, type NumberArray, Span } from "./span.js";
import type { Outcome, Pool } from "./pool.js";

/** With less work than this, about 10 µs of it, handing tasks over costs more than it saves. */
const WORK_WORTH_SHARING = 50_000;

/** Threads take tens of milliseconds to start, so none does until the process has done this much work. */
const WORK_WORTH_THREADS = 50_000_000;

/** What each thread does between two yields of a long job: some tens of milliseconds. */
const WORK_BETWEEN_YIELDS = 200_000_000;

/** A task counts as lost after this long, plus the time that its job would take on a very slow machine. */
const PATIENCE_MILLISECONDS = 20_000;
const SLOWEST_WORK_PER_MILLISECOND = 100_000;

let sharableWorkSoFar = 0;

/** Owns engine memory for one computation, and calls kernels on it. */
export class Scope {
  /** The public function at work, for error messages. */
  readonly caller: string;
  private readonly heap: Heap;
  /** The size of each allocation, by its address. */
  private readonly owned = new Map<number, number>();
  private open = true;

  /** Prefer `withScope`, which cannot forget to close it. */
  constructor(caller: string, heap: Heap = currentHeap()) {
    this.caller = caller;
    this.heap = heap;
    heap.openScopes++;
  }

  /** Refuses, before it starts, a job that will allocate `bytes` more than there is room for. */
  require(bytes: number): void {
    const needed = this.heap.bytesInUse + bytes;
    if (needed > memoryLimit(this.heap)) throw this.outOfMemory("about", needed);
  }

  /** A buffer of zeros. */
  allocate<T extends NumberArray>(type: ArrayType<T>, length: number): Span<T> {
    return new Span(this.heap, this.caller, type, this.take(length * type.BYTES_PER_ELEMENT, true), length);
  }

  /** A buffer that holds whatever was there before, for a kernel that writes each element before it is read. */
  reserve<T extends NumberArray>(type: ArrayType<T>, length: number): Span<T> {
    return new Span(this.heap, this.caller, type, this.take(length * type.BYTES_PER_ELEMENT, false), length);
  }

  /** A copy of `values`, converted to `type`. */
  upload<T extends NumberArray>(type: ArrayType<T>, values: ArrayLike<number>): Span<T> {
    const span = this.reserve(type, values.length);
    span.view.set(values);
    return span;
  }

  /**
   * Replaces a buffer by one of `length` that starts with the same elements, and never holds both. The new one is in the
   * lowest gap that has room, so this also closes a gap just below the old one.
   */
  resize<T extends NumberArray>(span: Span<T>, length: number): Span<T> {
    this.free(span);
    const resized = this.reserve(span.type, length);
    const bytes = Math.min(span.length, length) * span.type.BYTES_PER_ELEMENT;
    new Uint8Array(this.heap.fields.buffer).copyWithin(resized.address, span.address, span.address + bytes);
    return resized;
  }

  /** Releases buffers of this scope before it closes. */
  free(...spans: { address: number }[]): void {
    for (const { address } of spans) {
      const bytes = this.owned.get(address);
      if (bytes === undefined) throw this.failure("it released a buffer that it does not own");
      this.heap.free(address, bytes);
      this.owned.delete(address);
    }
  }

  /** Runs `body` in a scope of its own, for temporaries that should not last as long as this one. */
  nested<Result>(body: (scope: Scope) => Result): Result {
    return closeAfter(new Scope(this.caller, this.heap), body);
  }

  /** As `nested`, for a body that yields its progress. */
  *nestedSteps<Result>(body: (scope: Scope) => Steps<Result>): Steps<Result> {
    return yield* closeAfterSteps(new Scope(this.caller, this.heap), body);
  }

  /** Runs a kernel once, on this thread, and gives what it returns. */
  call<K extends SerialKernel<never>>(kernel: K, job: JobOf<K>): number {
    const { heap } = this;
    const exports = loadModule(heap.instance, kernel.module);
    writeJob(heap.fields, heap.jobAddress, kernel.layout, job);
    try {
      return exports[kernel.index](heap.jobAddress);
    } catch (cause) {
      throw this.failure(`the kernel ${kernel.name} trapped`, cause);
    }
  }

  /** Runs a kernel on every task of a plan, over all threads if the work is worth it. */
  parallel<K extends ParallelKernel<never>>(kernel: K, job: JobOf<K>, plan: Plan): void {
    this.runTasks(kernel, job, plan, 0, taskCount(plan));
  }

  /** As `parallel`, for a long job: it runs the tasks in batches, and yields its progress as `step` after each. */
  *parallelSteps<K extends ParallelKernel<never>>(step: string, kernel: K, job: JobOf<K>, plan: Plan): Steps<void> {
    const total = taskCount(plan);
    const each = Math.ceil((total * WORK_BETWEEN_YIELDS) / Math.max(plan.work, 1));
    // Counting the cores reads several files, which a process that does only short jobs is spared.
    const batch = each < total ? each * threadsFor(this.heap) : total;
    for (let first = 0; first < total; first += batch) {
      const done = Math.min(first + batch, total);
      this.runTasks(kernel, job, plan, first, done);
      yield { step, done, total };
    }
  }

  /**
   * Starts a kernel of one task on another thread, if the work is worth it. What this returns waits for its end, or
   * does the work, and must be called once, before the job's buffers are read or released.
   */
  start<K extends ParallelKernel<never>>(kernel: K, job: JobOf<K>, plan: Omit<Plan, "items" | "grain">): () => void {
    const pool = this.helpersFor(plan.work);
    const address = this.take(JOB_BYTES, false);
    const dispatch = this.dispatchOf(kernel, job, address, { ...plan, items: 1, grain: 1 }, pool);
    const finish = pool?.start(dispatch, this.heap.runner, patienceFor(plan.work));
    return () => {
      const outcome = finish ? finish() : this.runAlone(dispatch);
      this.free({ address });
      this.conclude(kernel, dispatch, outcome);
    };
  }

  close(): void {
    if (!this.open) return;
    this.open = false;
    this.owned.forEach((bytes, address) => this.heap.free(address, bytes));
    this.owned.clear();
    this.heap.openScopes--;
    dropOversizedHeap();
  }

  private runTasks(kernel: Kernel, job: object, plan: Plan, firstTask: number, endTask: number): void {
    if (endTask === firstTask) return;
    const work = (plan.work * (endTask - firstTask)) / taskCount(plan);
    const pool = endTask - firstTask > 1 ? this.helpersFor(work) : undefined;
    const dispatch = this.dispatchOf(kernel, job, this.heap.jobAddress, plan, pool, firstTask, endTask);
    const outcome = pool ? pool.run(dispatch, this.heap.runner, patienceFor(work)) : this.runAlone(dispatch);
    this.conclude(kernel, dispatch, outcome);
  }

  private helpersFor(work: number): Pool | undefined {
    if (work < WORK_WORTH_SHARING) return undefined;
    sharableWorkSoFar += work;
    return poolFor(this.heap, sharableWorkSoFar >= WORK_WORTH_THREADS);
  }

  /** Writes the job at `address`, and takes the threads' workspaces, which `conclude` releases. */
  private dispatchOf(
    kernel: Kernel,
    job: object,
    address: number,
    { items, grain, scratchBytes = 0 }: Plan,
    pool: Pool | undefined,
    firstTask = 0,
    endTask = 1,
  ): Dispatch {
    const { heap } = this;
    loadModule(heap.instance, kernel.module);
    const workspaceBytes = ALIGNMENT + aligned(scratchBytes);
    const workspaces = this.take(workspaceBytes * (pool ? threadsFor(heap) : 1), false);
    writeJob(heap.fields, address, kernel.layout, job);
    return {
      module: kernel.module.number,
      kernel: kernel.index,
      job: address,
      items,
      grain,
      firstTask,
      endTask,
      workspaces,
      workspaceBytes,
      pages: heap.size / PAGE_BYTES,
    };
  }

  private conclude(kernel: Kernel, { workspaces }: Dispatch, outcome: Outcome): void {
    this.free({ address: workspaces });
    if (outcome === "stalled") {
      abandonHeap();
      throw this.failure("one of its threads died or stopped answering");
    }
    if (outcome !== "finished") throw this.failure(`the kernel ${kernel.name} trapped`, outcome.trap);
  }

  private runAlone(dispatch: Dispatch): Outcome {
    const { runner } = this.heap;
    try {
      for (let task = dispatch.firstTask; task < dispatch.endTask; task++) runTask(runner, dispatch, task);
      return "finished";
    } catch (trap) {
      return { trap };
    }
  }

  private take(size: number, zeroed: boolean): number {
    if (!this.open || !(size >= 0)) throw this.failure(`it asked for ${size} bytes${this.open ? "" : " too late"}`);
    const bytes = aligned(Math.max(size, 1));
    const limit = memoryLimit(this.heap);
    const address = this.heap.allocate(bytes, limit, zeroed);
    const needed = this.heap.bytesInUse + bytes;
    // Gaps between buffers can push the heap past a limit that their sum would meet.
    if (address === "limit") throw this.outOfMemory("at least", Math.max(needed, limit));
    if (address === "system") {
      const problem = say`this needs at least ${fact("bytes", needed, showBytes(needed))} of memory, which the system refused.`;
      throw new EigengeneError("out-of-memory", this.caller, problem, ["free some memory", "use less data"]);
    }
    this.owned.set(address, bytes);
    return address;
  }

  private outOfMemory(certainty: string, bytes: number): EigengeneError {
    const limit = memoryLimit(this.heap);
    const needed = bytes + scratchAllowance(this.heap);
    const { maximumBytes } = this.heap.instance;
    let remedies: Words[] = ["use fewer rows or columns"];
    if (needed <= maximumBytes) {
      if (limit < maximumBytes) {
        remedies = [["raise ", { words: "maxMemory with init()", option: "maxMemory" }], "use less data"];
      }
    } else if (needed <= ADDRESSABLE_BYTES && freeAddresses() < Infinity) {
      remedies = ["raise the limit on virtual memory (ulimit -v)", "use less data"];
    }
    const [ofNeed, ofLimit] = [fact("bytes", needed, showBytes(needed)), fact("limit", limit, showBytes(limit))];
    const problem = say`this needs ${certainty} ${ofNeed} of memory, and the limit is ${ofLimit}.`;
    return new EigengeneError("out-of-memory", this.caller, problem, remedies);
  }

  private failure(reason: string, cause?: unknown): EigengeneError {
    const message = `the engine failed, because ${reason}. Try again, and report it if it repeats.`;
    return new EigengeneError("engine-failure", this.caller, message, [], { cause });
  }
}

function patienceFor(work: number): number {
  return PATIENCE_MILLISECONDS + work / SLOWEST_WORK_PER_MILLISECOND;
}

function closeAfter<Result>(scope: Scope, body: (scope: Scope) => Result): Result {
  try {
    return body(scope);
  } finally {
    scope.close();
  }
}

function* closeAfterSteps<Result>(scope: Scope, body: (scope: Scope) => Steps<Result>): Steps<Result> {
  try {
    return yield* body(scope);
  } finally {
    scope.close();
  }
}

/** Runs `body` in a new scope, and releases all its memory afterwards, also on a throw. */
export function withScope<Result>(caller: string, body: (scope: Scope) => Result): Result {
  return closeAfter(new Scope(caller), body);
}

/** As `withScope`, for a body that yields its progress. */
export function* withScopeSteps<Result>(caller: string, body: (scope: Scope) => Steps<Result>): Steps<Result> {
  return yield* closeAfterSteps(new Scope(caller), body);
}

/** As `withScope`, for a body that yields and waits. Whoever leaves it early must call its `return`. */
export async function* withScopeAsync<Item, Result>(
  caller: string,
  body: (scope: Scope) => AsyncGenerator<Item, Result, void>,
): AsyncGenerator<Item, Result, void> {
  const scope = new Scope(caller);
  try {
    return yield* body(scope);
  } finally {
    scope.close();
  }
}
