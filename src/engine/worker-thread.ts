// The program of each thread in the pool. The build bundles it into a string.
import { nodeModule } from "../core/index.js";
import { PAGE_BYTES } from "./allocator.js";
import { promptCollector } from "./collect.js";
import { asideOf, drain, type Exports, type Runner, Slot, SPINS } from "./dispatch.js";
import type { Binary } from "./instance.js";

/** The message that puts a worker to work on a memory, until the control block says that it is dismissed. */
export interface Assignment {
  /**
   * The modules by their numbers, with holes for those that have not been called. They come as bytes, because Safari's
   * engine aborts if one thread optimises a function of a shared module while another waits for its first compilation.
   * V8 knows the bytes again, and shares the code all the same.
   */
  binaries: Binary[];
  memory: WebAssembly.Memory;
  /** Whether the last assignment was on another memory, which is now rubbish. */
  isMove: boolean;
  control: Int32Array;
  thread: number;
}

const port = (nodeModule?.("node:worker_threads").parentPort ?? self) as unknown as MessagePort;

const modules: WebAssembly.Module[] = [];

function createRunner({ binaries, memory, thread }: Assignment): Runner {
  const exports = binaries.map((binary, number) => {
    modules[number] ??= new WebAssembly.Module(binary);
    // Each instance writes its module's tables again. They never change, so threads that are reading them see no difference.
    return new WebAssembly.Instance(modules[number], { env: { memory } }).exports as Exports;
  });
  let fields = new DataView(memory.buffer);
  return {
    thread,
    exports,
    fields(pages: number): DataView {
      if (fields.byteLength < pages * PAGE_BYTES) {
        // A thread sees pages that another has added only after it has asked for growth itself.
        memory.grow(0);
        fields = new DataView(memory.buffer);
      }
      return fields;
    },
  };
}

function waitForNextJob(control: Int32Array, epoch: number): void {
  for (let spin = 0; spin < SPINS; spin++) {
    if (Atomics.load(control, Slot.epoch) !== epoch) return;
  }
  Atomics.add(control, Slot.sleepers, 1);
  Atomics.wait(control, Slot.epoch, epoch);
  Atomics.sub(control, Slot.sleepers, 1);
}

function serve(assignment: Assignment): void {
  const { control } = assignment;
  const aside = asideOf(control);
  const runner = createRunner(assignment);
  port.postMessage("ready");
  for (;;) {
    const epoch = Atomics.load(control, Slot.epoch);
    if (Atomics.load(control, Slot.dismissed)) return;
    drain(aside, runner);
    drain(control, runner);
    waitForNextJob(control, epoch);
  }
}

port.onmessage = ({ data }: MessageEvent<Assignment>): void => {
  // A memory is freed only when every thread that had it has collected it.
  if (data.isMove) promptCollector();
  serve(data);
};
