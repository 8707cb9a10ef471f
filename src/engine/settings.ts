import { is, type Rules } from "../core/index.js";
import { ADDRESSABLE_BYTES } from "./allocator.js";

export interface InitOptions {
  /**
   * How many threads work on a job, the calling one included, up to 256. By default, one for each core that may be
   * used. Fewer leave cores to other work, and give the same results.
   */
  threads?: number;
  /**
   * The most bytes that the engine's memory may grow to. By default, and at most, 4 GiB. Under a lower limit a large
   * job is refused with the size that it needs, before it can exhaust a small machine or a tab.
   */
  maxMemory?: number;
  /** For pages whose policy forbids `blob:`: the address of `worker-thread.js`, as `eigengene copy worker` writes it. */
  workerUrl?: string | URL;
}

export const MOST_THREADS = 256;

export const INIT_OPTIONS = {
  threads: is.integer({ min: 1, max: MOST_THREADS }).optional(),
  maxMemory: is.number({ min: 2 ** 20, max: ADDRESSABLE_BYTES }).or(ADDRESSABLE_BYTES),
  workerUrl: is
    .either(
      is.string(),
      is.satisfying("a URL", (value) => value instanceof URL),
    )
    .optional(),
} satisfies Rules<InitOptions>;
