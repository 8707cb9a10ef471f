/** V8 collects at once when array buffers have grown by half its heap limit, which is usually 4 GiB or less. */
const BALLAST_GIBIBYTES = 4;

/**
 * Prompts this thread's collector to free a dropped memory. V8 does not count shared memory as a reason to collect,
 * so left alone it lets dropped heaps pile up by the gigabyte. It does count array buffers, and ones that are never
 * touched take only address space.
 */
export function promptCollector(): void {
  try {
    Array.from({ length: BALLAST_GIBIBYTES }, () => new ArrayBuffer(2 ** 30));
  } catch {
    // A runtime collects before it refuses an allocation, so this serves as well.
  }
}
