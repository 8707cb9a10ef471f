// How threads share out the tasks of a job. The calling thread and the workers all run this code.
import { ALIGNMENT } from "./allocator.js";

/** A job that is ready to run: a kernel, the job's address, and how its items are cut into tasks. */
export interface Dispatch {
  /** The number of the kernel's module, and its own in that, since threads share only numbers. */
  module: number;
  kernel: number;
  job: number;
  items: number;
  grain: number;
  /** The tasks to run now: from `firstTask` up to, but not including, `endTask`. */
  firstTask: number;
  endTask: number;
  /** Thread `t` owns the `workspaceBytes` at `workspaces + t * workspaceBytes`: its task record, then its scratch. */
  workspaces: number;
  workspaceBytes: number;
  /** The size of the memory, by which a worker knows that it has grown. */
  pages: number;
}

/** The slots of the control block. Counters that different threads poll lie a cache line apart. */
export const Slot = {
  /** Changes with each job, and when the workers are dismissed. */
  epoch: 0,
  sleepers: 1,
  dismissed: 2,
  unclaimed: 16,
  kernel: 17,
  job: 18,
  items: 19,
  grain: 20,
  workspaces: 21,
  workspaceBytes: 22,
  pages: 23,
  endTask: 24,
  failed: 25,
  module: 26,
  unfinished: 32,
  /** From here to the end: the message of a job's first trap, a character to a slot, and then zeros. */
  trap: 48,
  count: 176,
} as const;

/** How often a thread polls before it sleeps: about as long as a driver takes between two kernels. */
export const SPINS = 30_000;

/** A module exports each kernel by its number. */
export type Exports = Record<number, (job: number, task?: number) => number>;

/** One thread's means of running tasks. */
export interface Runner {
  thread: number;
  /** By the number of the module. */
  exports: Exports[];
  /** A view of the memory that covers at least so many pages. */
  fields(pages: number): DataView;
}

/** Fills in the thread's `Task` (see assembly/support/task.ts) and calls the kernel. */
export function runTask(runner: Runner, dispatch: Omit<Dispatch, "firstTask">, index: number): void {
  const { module, kernel, job, items, grain, workspaces, workspaceBytes, pages } = dispatch;
  const task = workspaces + runner.thread * workspaceBytes;
  const fields = runner.fields(pages);
  fields.setInt32(task, index, true);
  fields.setInt32(task + 4, index * grain, true);
  fields.setInt32(task + 8, Math.min((index + 1) * grain, items), true);
  fields.setUint32(task + 12, task + ALIGNMENT, true);
  runner.exports[module][kernel](job, task);
}

/** A second control block follows the first. It is for a job that runs while the caller goes on to others. */
export function asideOf(control: Int32Array): Int32Array {
  return control.subarray(Slot.count);
}

/** Offers a job's tasks to every thread that is awake. The last job must have no unfinished task. */
export function publish(control: Int32Array, dispatch: Dispatch): void {
  control[Slot.module] = dispatch.module;
  control[Slot.kernel] = dispatch.kernel;
  control[Slot.job] = dispatch.job;
  control[Slot.items] = dispatch.items;
  control[Slot.grain] = dispatch.grain;
  control[Slot.workspaces] = dispatch.workspaces;
  control[Slot.workspaceBytes] = dispatch.workspaceBytes;
  control[Slot.pages] = dispatch.pages;
  control[Slot.endTask] = dispatch.endTask;
  control[Slot.failed] = 0;
  Atomics.store(control, Slot.unfinished, dispatch.endTask - dispatch.firstTask);
  Atomics.store(control, Slot.unclaimed, dispatch.endTask - dispatch.firstTask);
}

export function wake(control: Int32Array): void {
  Atomics.add(control, Slot.epoch, 1);
  if (Atomics.load(control, Slot.sleepers) > 0) Atomics.notify(control, Slot.epoch);
}

/** The calling thread does not return to its event loop during a job, so an error cannot be posted to it. */
function writeTrap(control: Int32Array, { message }: Error): void {
  for (let slot = Slot.trap; slot < Slot.count; slot++) control[slot] = message.charCodeAt(slot - Slot.trap) || 0;
}

export function readTrap(control: Int32Array): Error {
  return new WebAssembly.RuntimeError(String.fromCharCode(...control.subarray(Slot.trap, Slot.count).filter(Boolean)));
}

/** Claims and runs tasks until none is left. A trap is recorded, and the job's other tasks are then skipped. */
export function drain(control: Int32Array, runner: Runner): void {
  for (let left = Atomics.load(control, Slot.unclaimed); left > 0; left = Atomics.load(control, Slot.unclaimed)) {
    if (Atomics.compareExchange(control, Slot.unclaimed, left, left - 1) !== left) continue;
    // The job is read only now: until the claim succeeded, the caller could have moved on to the next one.
    const dispatch = {
      module: control[Slot.module],
      kernel: control[Slot.kernel],
      job: control[Slot.job],
      items: control[Slot.items],
      grain: control[Slot.grain],
      workspaces: control[Slot.workspaces] >>> 0,
      workspaceBytes: control[Slot.workspaceBytes] >>> 0,
      pages: control[Slot.pages],
      endTask: control[Slot.endTask],
    };
    try {
      if (!Atomics.load(control, Slot.failed)) runTask(runner, dispatch, dispatch.endTask - left);
    } catch (trap) {
      if (Atomics.exchange(control, Slot.failed, 1) === 0) writeTrap(control, trap as Error);
    }
    if (Atomics.sub(control, Slot.unfinished, 1) === 1 && runner.thread > 0) Atomics.notify(control, Slot.unfinished);
  }
}
