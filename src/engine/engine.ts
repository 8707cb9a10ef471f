// The engine's state: its settings, the heap that new scopes use, and the pool that serves that heap.
import { EigengeneError, nodeModule, option, readOptions, refuseOptions, say } from "../core/index.js";
import { ADDRESSABLE_BYTES, PAGE_BYTES } from "./allocator.js";
import { promptCollector } from "./collect.js";
import { Heap } from "./heap.js";
import { Pool } from "./pool.js";
import { INIT_OPTIONS, type InitOptions, MOST_THREADS } from "./settings.js";
import { availableThreads, canStartThreads, roomForThreads } from "./threads.js";

export interface EngineInfo {
  /** How many threads a large job will use. */
  threads: number;
  /** The present size of the engine's memory. */
  heapBytes: number;
}

/** A larger heap is dropped once idle, since WebAssembly memory cannot shrink. A smaller one is kept warm. */
const LARGEST_IDLE_HEAP = 2 ** 28;

let threads: number | undefined;
let maxMemory = ADDRESSABLE_BYTES;
let workerUrl: string | URL | undefined;
let heap: Heap | undefined;
let pool: Pool | undefined;

/**
 * Sets the engine up and starts its threads, and resolves when they are ready. Node needs no such call; a page needs
 * one to use more than one thread. It may be called again, and each call replaces all the settings. If a thread cannot
 * start, it rejects with `engine-failure`, and later calls use one thread.
 *
 * @example
 * await init({ threads: 2 });
 */
export async function init(options?: InitOptions): Promise<void> {
  const settings = readOptions("init", options, INIT_OPTIONS);
  stopPool();
  threads = canStartThreads() ? (settings.threads ?? defaultThreads()) : 1;
  ({ maxMemory, workerUrl } = settings);
  dropOversizedHeap();

  const starting = poolFor(currentHeap(), true);
  const failure = await starting?.started();
  // A later call may have replaced this pool meanwhile, and stopped its threads.
  if (failure === undefined || starting !== pool) return;
  stopPool();
  threads = 1;
  const remedies = ["allow blob: workers in the content security policy", say`pass a ${option("workerUrl")}`];
  const problem = `a thread could not start (${failure}), so calls will use one thread.`;
  throw new EigengeneError("engine-failure", "init", problem, remedies);
}

/**
 * How many threads the engine uses, and how much memory it holds. It starts nothing.
 *
 * @example
 * engineInfo().threads
 */
export function engineInfo(...extra: []): EngineInfo {
  refuseOptions("engineInfo", extra);
  return { threads: threadsFor(heap), heapBytes: heap?.size ?? 0 };
}

function defaultThreads(): number {
  return Math.min(availableThreads(), MOST_THREADS);
}

/** A page's workers start only while its thread is idle, so there it takes `init` to have more than one. */
export function threadsFor(target: Heap | undefined): number {
  threads ??= nodeModule ? defaultThreads() : 1;
  return target === heap && target?.instance.shared !== false ? threads : 1;
}

export function memoryLimit(target: Heap): number {
  return Math.min(maxMemory, target.instance.maximumBytes);
}

/** What a refusal adds for the threads' scratch, so that the size it states is enough. */
export function scratchAllowance(target: Heap): number {
  return threadsFor(target) * 2 ** 20;
}

/** The most bytes that there can be, and what a job which starts now needs of them besides its own arrays. */
export function engineMemory(): { limit: number; overhead: number } {
  const target = currentHeap();
  return { limit: memoryLimit(target), overhead: target.bytesInUse + scratchAllowance(target) };
}

/** Fails now where WebAssembly cannot run, before another library fails on it in words of its own. */
export function requireEngine(): void {
  currentHeap();
}

export function currentHeap(): Heap {
  heap ??= new Heap();
  return heap;
}

/** The pool that can help on a heap. Where there is none yet, `start` says whether it is time for one. */
export function poolFor(target: Heap, start: boolean): Pool | undefined {
  if (threadsFor(target) === 1) return undefined;
  if (pool || !start) return pool;
  threads = Math.min(threadsFor(target), 1 + roomForThreads());
  if (threads > 1) pool = new Pool(threads - 1, workerUrl, target.instance);
  return pool;
}

export function dropOversizedHeap(): void {
  if (!heap || heap.openScopes > 0 || heap.size <= Math.min(LARGEST_IDLE_HEAP, maxMemory + PAGE_BYTES)) return;
  if (!heap.renew()) return;
  pool?.bind(heap.instance);
  promptCollector();
}

/** Gives up on a pool with a stalled thread, and on the heap to which that thread might still write. */
export function abandonHeap(): void {
  stopPool();
  heap = undefined;
}

function stopPool(): void {
  pool?.stop();
  pool = undefined;
}
