import type { Heap } from "./heap.js";

export type NumberArray = Float64Array | Float32Array | Int32Array | Uint32Array | Uint16Array | Uint8Array;

/** A typed array's constructor. */
export interface ArrayType<T extends NumberArray> {
  readonly prototype: T;
  readonly BYTES_PER_ELEMENT: number;
  new (buffer: ArrayBuffer, byteOffset: number, length: number): NumberArray;
}

/** A typed buffer in the engine's memory: what a kernel takes as a `Pointer`. It lives as long as its scope. */
export class Span<T extends NumberArray> {
  private readonly heap: Heap;
  readonly type: ArrayType<T>;
  readonly address: number;
  readonly length: number;

  constructor(heap: Heap, type: ArrayType<T>, address: number, length: number) {
    this.heap = heap;
    this.type = type;
    this.address = address;
    this.length = length;
  }

  /** The elements, in place. Any allocation may move the memory, so take a new view after one, and after a `yield`. */
  get view(): T {
    return new this.type(this.heap.fields.buffer, this.address, this.length) as T;
  }

  /** The elements from `start` up to `end`, sharing this span's memory. */
  part(start: number, end: number = this.length): Span<T> {
    return new Span(this.heap, this.type, this.address + start * this.type.BYTES_PER_ELEMENT, end - start);
  }

  /** The same memory, byte by byte. */
  get bytes(): Span<Uint8Array> {
    return new Span(this.heap, Uint8Array, this.address, this.length * this.type.BYTES_PER_ELEMENT);
  }

  /** A copy that outlives the scope. */
  download(): T {
    return this.view.slice() as T;
  }
}
