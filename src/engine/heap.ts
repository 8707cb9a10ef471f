import { HEAP_BASE } from "#generated/kernels";
import { aligned, Allocator, PAGE_BYTES } from "./allocator.js";
import type { Runner } from "./dispatch.js";
import { createInstance, successorOf } from "./instance.js";

/** Room for the job of the kernel that is running. Kernels call nothing back, so the caller has one at a time. */
export const JOB_BYTES = 2048;

/** Memory grows in steps of this size, since each growth is a system call and interrupts every thread. */
const GROWTH_BYTES = 2 ** 22;

/** A WebAssembly memory, and the record of which parts are in use. */
export class Heap {
  instance = createInstance();
  readonly jobAddress = aligned(HEAP_BASE);
  private readonly allocator = new Allocator(this.jobAddress + JOB_BYTES);
  /** Memory from here on has never been handed out, so it holds zeros and takes no physical pages. */
  private untouched = 0;
  private renewable = true;
  /** Replaced when the memory grows. */
  fields = new DataView(this.instance.memory.buffer);
  openScopes = 0;

  get bytesInUse(): number {
    return this.jobAddress + JOB_BYTES + this.allocator.bytesInUse;
  }

  /** The calling thread's means of running tasks on this heap. */
  get runner(): Runner {
    return { thread: 0, exports: this.instance.exports, fields: () => this.fields };
  }

  get size(): number {
    return this.fields.byteLength;
  }

  /** The address of `bytes` bytes that end at or below `limit`, or what stands in the way. */
  allocate(bytes: number, limit: number, zeroed: boolean): number | "limit" | "system" {
    // The allocator's sums must stay exact.
    if (bytes > limit) return "limit";
    const address = this.allocator.take(bytes);
    const end = address + bytes;
    if (end > limit || !this.growTo(end, limit)) {
      this.allocator.giveBack(address, bytes);
      return end > limit ? "limit" : "system";
    }
    if (zeroed && address < this.untouched) {
      // V8 fills shared memory one element at a time, so the widest element is the fastest.
      new Float64Array(this.fields.buffer, address, (Math.min(end, this.untouched) - address) / 8).fill(0);
    }
    this.untouched = Math.max(this.untouched, end);
    return address;
  }

  free(address: number, bytes: number): void {
    this.allocator.giveBack(address, bytes);
  }

  /**
   * Swaps the memory for an empty one, since WebAssembly memory cannot shrink, and says whether it could. Nothing may
   * be allocated. Where the system has no addresses for a second memory as good, this one serves from then on.
   */
  renew(): boolean {
    const successor = this.renewable ? successorOf(this.instance) : undefined;
    if (!successor) {
      this.renewable = false;
      return false;
    }
    this.instance = successor;
    this.fields = new DataView(this.instance.memory.buffer);
    this.untouched = 0;
    return true;
  }

  private growTo(end: number, limit: number): boolean {
    if (end <= this.size) return true;
    const size = Math.min(Math.ceil(end / GROWTH_BYTES) * GROWTH_BYTES, limit);
    try {
      this.instance.memory.grow(Math.ceil((size - this.size) / PAGE_BYTES));
    } catch {
      return false;
    }
    this.fields = new DataView(this.instance.memory.buffer);
    return true;
  }
}
