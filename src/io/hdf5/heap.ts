// The library walks a collection of strings by the sizes of its objects, and never ends where one is 0, as in a file with a
// stretch of zeros. So each is walked here first: "HDF5 File Format Specification Version 3.0", section III.E.
import type { OpenFile } from "../source/slices.js";
import { wholeWords, HEAP_HEADER_BYTES } from "./encode.js";
import { viewAt } from "./places.js";

/** "GCOL", and version 1. */
const SIGNATURE = [0x47, 0x43, 0x4f, 0x4c, 1, 0, 0, 0];

/** Whether `bytes`, which were read at `position`, start a collection whose objects do not lead to its end. */
export function startsDamagedHeap(file: OpenFile, position: number, bytes: Uint8Array): boolean {
  if (bytes.length < HEAP_HEADER_BYTES || SIGNATURE.some((byte, at) => bytes[at] !== byte)) return false;
  const heap = viewAt(file, position, new DataView(bytes.buffer, bytes.byteOffset).getUint32(8, true));
  let at = HEAP_HEADER_BYTES;
  while (at + HEAP_HEADER_BYTES <= heap.byteLength) {
    const size = heap.getUint32(at + 8, true);
    // Object 0 is the free space, whose size includes its header.
    const step = heap.getUint16(at, true) === 0 ? size : HEAP_HEADER_BYTES + wholeWords(size);
    if (step === 0) return true;
    at += step;
  }
  return at > heap.byteLength;
}
