// The chunks of an HDF5 array of numbers, which are compressed one by one: "HDF5 File Format Specification Version 3.0",
// section IV.A.2.l, and for the wrapping of each, Deutsch and Gailly (1996), RFC 1950, "ZLIB compressed data format".
import { Pointer } from "../support/pointer";
import { Task } from "../support/task";
import { adler32 } from "./checksums";
import { inflate, Inflater, INFLATER_BYTES, MARGIN, Stage, WINDOW } from "./inflate";

export enum Element {
  int1,
  int2,
  int4,
  int8,
  uint1,
  uint2,
  uint4,
  uint8,
  float4,
  float8,
}

/** What the host says of a chunk: a row of this many `i32`. */
export enum ChunkField {
  /** Where its bytes are among the stored ones. */
  Start,
  Length,
  /** Where its first element lies, from the corner of the box. They may be negative. */
  Row,
  Col,
  Count,
}

/** A task's scratch has this much, and then twice the bytes of a chunk. */
export const CHUNK_SCRATCH_BYTES = INFLATER_BYTES + WINDOW + 2 * MARGIN;

/** Items are chunks, which together cover a box of the array. */
@unmanaged
class ChunksJob {
  chunks: Pointer<i32>;
  /** They are followed by a `MARGIN`. */
  stored: Pointer<u8>;
  isDeflated: bool;
  /** Whether a chunk has the first bytes of all its elements, then the second bytes, and so on. */
  isShuffled: bool;
  element: Element;
  elementBytes: i32;
  chunkRows: i32;
  chunkCols: i32;
  /** Receives the box, row after row. */
  box: Pointer<f64>;
  rows: i32;
  cols: i32;
  /** Receives 1 if a chunk is damaged, or has an integer that float64 would round. */
  failed: Pointer<u8>;
}

export function decodeChunks(job: ChunksJob, task: Task): void {
  const length = job.chunkRows * job.chunkCols * job.elementBytes;
  const first = task.scratch.from(<i32>INFLATER_BYTES + WINDOW);
  const second = first.from(length + MARGIN);
  for (let item = task.start; item < task.end; item++) {
    const chunk = job.chunks.from(item * ChunkField.Count);
    let bytes = job.stored.from(chunk[ChunkField.Start]);
    if (job.isDeflated) {
      if (!inflateWhole(changetype<Inflater>(task.scratch), bytes, chunk[ChunkField.Length], first, length)) {
        job.failed[0] = 1;
        return;
      }
      bytes = first;
    }
    for (let done = 1; job.isShuffled && done < job.elementBytes; done *= 2) {
      const target = bytes == first ? second : first;
      riffle(bytes, length, target);
      bytes = target;
    }
    placeChunk(job, bytes, chunk[ChunkField.Row], chunk[ChunkField.Col]);
  }
}

const ZLIB_HEADER_BITS = 16;
const ZLIB_TRAILER_BYTES = 4;

/** Whether a zlib stream is sound, and holds `length` bytes. The checksum vouches for the header too. */
function inflateWhole(state: Inflater, input: Pointer<u8>, inputEnd: i32, output: Pointer<u8>, length: i32): bool {
  state.stage = Stage.Header;
  state.bit = ZLIB_HEADER_BITS;
  state.at = 0;
  inflate(state, input, inputEnd, output, length);
  const trailer = <i32>((state.bit + 7) >> 3);
  if (state.stage != Stage.Finished || state.at != length || trailer + ZLIB_TRAILER_BYTES > inputEnd) return false;
  return bswap(input.from(trailer).cast<u32>()[0]) == adler32(output, length);
}

/** Interleaves the two halves. Doing so `n` times undoes the shuffle of elements of 2ⁿ bytes. */
function riffle(bytes: Pointer<u8>, length: i32, target: Pointer<u8>): void {
  const half = length >> 1;
  for (let at = 0; at < half; at += 16) {
    const a = bytes.vector(at);
    const b = bytes.vector(half + at);
    target.setVector(2 * at, i8x16.shuffle(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23));
    target.setVector(2 * at + 16, i8x16.shuffle(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31));
  }
}

/** Copies the part of a chunk that lies in the box. */
function placeChunk(job: ChunksJob, bytes: Pointer<u8>, top: i32, left: i32): void {
  const firstCol = max(left, 0);
  const count = min(left + job.chunkCols, job.cols) - firstCol;
  for (let row = max(top, 0); row < min(top + job.chunkRows, job.rows); row++) {
    const source = bytes.from(((row - top) * job.chunkCols + firstCol - left) * job.elementBytes);
    if (!convertAny(job.element, source, count, job.box.from(row * job.cols + firstCol))) job.failed[0] = 1;
  }
}

function convertAny(element: Element, bytes: Pointer<u8>, count: i32, target: Pointer<f64>): bool {
  if (element == Element.int1) return convert(bytes.cast<i8>(), count, target);
  if (element == Element.int2) return convert(bytes.cast<i16>(), count, target);
  if (element == Element.int4) return convert(bytes.cast<i32>(), count, target);
  if (element == Element.uint1) return convert(bytes, count, target);
  if (element == Element.uint2) return convert(bytes.cast<u16>(), count, target);
  if (element == Element.uint4) return convert(bytes.cast<u32>(), count, target);
  if (element == Element.float4) return convert(bytes.cast<f32>(), count, target);
  if (element == Element.float8) return convert(bytes.cast<f64>(), count, target);
  return convert(bytes.cast<i64>(), count, target);
}

/** Returns false where an integer of 64 bits is not from 0 to 2⁵³ − 1, which no count or index is. */
function convert<Number>(source: Pointer<Number>, count: i32, target: Pointer<f64>): bool {
  let bits: u64 = 0;
  for (let at = 0; at < count; at++) {
    const value = source[at];
    if (isInteger<Number>() && sizeof<Number>() == 8) bits |= <u64>value;
    target[at] = <f64>value;
  }
  return bits >> 53 == 0;
}
