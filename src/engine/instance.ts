import { HEAP_BASE, type KernelModule } from "#generated/kernels";
import { EigengeneError, nodeModule, OLDEST_RUNTIMES } from "../core/index.js";
import { ADDRESSABLE_BYTES, PAGE_BYTES } from "./allocator.js";
import { freeAddresses } from "./allowance.js";
import { decodeBinary } from "./binary-text.js";
import type { Exports } from "./dispatch.js";

/** A shared memory reserves its maximum at once, and some browsers refuse a large one. Each is tried in turn. */
const SHARED_MAXIMA = [ADDRESSABLE_BYTES, 2 ** 31, 2 ** 30, 2 ** 29];

/** Where addresses are limited, the share of those left that a memory reserves. Data, threads and readers need the rest. */
const SHARE_OF_ADDRESSES = 0.5;

/** The bit of a memory import's flags that says it is shared. */
const SHARED_FLAG = 0b10;

/** Enough for the modules' tables, and the job that follows them. */
const INITIAL_PAGES = Math.ceil(HEAP_BASE / PAGE_BYTES) + 1;

/** A module that only declares a function type with a vector. It compiles wherever the kernels will. */
const PROBE = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0, 1, 5, 1, 0x60, 0, 1, 0x7b];

const REMEDY_FOR_SUPPORT = `It needs WebAssembly with SIMD (${OLDEST_RUNTIMES}, or later), and 'wasm-unsafe-eval' in a page's content security policy.`;

/** V8 reserves about 10 GiB of addresses for a memory of any size, which a cluster's scheduler often forbids. */
const REMEDY_FOR_ADDRESS_SPACE =
  "Where virtual memory is limited (ulimit -v), lift the limit or set NODE_OPTIONS=--disable-wasm-trap-handler.";

export type Binary = Uint8Array<ArrayBuffer>;

interface Compiled {
  binary: Binary;
  module: WebAssembly.Module;
}

/** A memory, and the modules of kernels that have run on it. Both lists go by a module's number, and have holes. */
export interface Instance {
  memory: WebAssembly.Memory;
  shared: boolean;
  maximumBytes: number;
  binaries: Binary[];
  exports: Exports[];
}

/** Compiled modules outlast a memory. */
const compiled = { shared: [] as Compiled[], unshared: [] as Compiled[] };

export function createInstance(): Instance {
  try {
    new WebAssembly.Module(Uint8Array.from(PROBE));
    return { ...createMemory(), binaries: [], exports: [] };
  } catch (cause) {
    throw couldNotStart("The engine", cause);
  }
}

/** A module's kernels on this memory. It is decoded and compiled only when one of them is first called. */
export function loadModule(instance: Instance, source: KernelModule): Exports {
  const { memory, shared, binaries, exports } = instance;
  const { number } = source;
  if (exports[number]) return exports[number];
  try {
    const { binary, module } = (compiled[shared ? "shared" : "unshared"][number] ??= compile(source, shared));
    exports[number] = new WebAssembly.Instance(module, { env: { memory } }).exports as Exports;
    binaries[number] = binary;
    return exports[number];
  } catch (cause) {
    throw couldNotStart("The engine", cause);
  }
}

/** The error for WebAssembly that would not start: the engine's, or that of a library, which may wrap the cause. */
export function couldNotStart(subject: string, cause: unknown): EigengeneError {
  const problem = String(cause);
  const remedy = nodeModule && problem.includes("RangeError") ? REMEDY_FOR_ADDRESS_SPACE : REMEDY_FOR_SUPPORT;
  return new EigengeneError("engine-failure", "eigengene", `${subject} could not start (${problem}). ${remedy}`, [], {
    cause,
  });
}

/** An empty instance that can do all that `old` can, if one can be had beside it. */
export function successorOf(old: Instance): Instance | undefined {
  // A dropped memory keeps its addresses until every thread has collected it, and nothing tells when that is.
  if (freeAddresses() < Infinity) return undefined;
  try {
    const successor = createInstance();
    return successor.shared === old.shared && successor.maximumBytes >= old.maximumBytes ? successor : undefined;
  } catch {
    return undefined;
  }
}

function createMemory(): Pick<Instance, "memory" | "shared" | "maximumBytes"> {
  const affordable = Math.floor((SHARE_OF_ADDRESSES * freeAddresses()) / PAGE_BYTES) * PAGE_BYTES;
  for (const wanted of SHARED_MAXIMA) {
    const maximumBytes = Math.min(wanted, affordable);
    try {
      const memory = new WebAssembly.Memory({
        initial: INITIAL_PAGES,
        maximum: maximumBytes / PAGE_BYTES,
        shared: true,
      });
      return { memory, shared: true, maximumBytes };
    } catch {
      // Refused: ask for less.
    }
  }
  const memory = new WebAssembly.Memory({ initial: INITIAL_PAGES, maximum: ADDRESSABLE_BYTES / PAGE_BYTES });
  return { memory, shared: false, maximumBytes: ADDRESSABLE_BYTES };
}

function compile(source: KernelModule, shared: boolean): Compiled {
  const binary = decodeBinary(source);
  if (!shared) binary[source.memoryFlagsOffset] &= ~SHARED_FLAG;
  return { binary, module: new WebAssembly.Module(binary) };
}
