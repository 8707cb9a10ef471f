// Decodes the chunks of an array of numbers on all threads. The HDF5 library would inflate them one after another.
import * as kernels from "#generated/kernels";
import { CHUNK_SCRATCH_BYTES, ChunkField, type ElementCode, INFLATE_MARGIN } from "#generated/kernels";
import type { Scope, Span } from "../../engine/index.js";
import type { OpenFile } from "../source/slices.js";
import { asPair, type Box } from "../store/store.js";
import type { ChunkPlaces } from "./places.js";

/** How the bytes of a chunk stand for its numbers. */
export interface Coding {
  element: ElementCode;
  elementBytes: number;
  isShuffled: boolean;
  isDeflated: boolean;
}

/** Each thread holds two chunks, and the engine a whole box. The library reads larger ones. */
const MOST_CHUNK_BYTES = 2 ** 23;
const MOST_BOX_ELEMENTS = 2 ** 23;

/** Chunks with no more than a node of the index between them are read together, since a browser's reads are slow to start. */
const MOST_GAP_BYTES = 2 ** 13;

const TASK_BYTES = 2 ** 17;
const WORK_PER_BYTE = 5;

interface Chunk {
  address: number;
  length: number;
  row: number;
  col: number;
}

/** A box of the array, unless it is too large or something is amiss with a chunk. */
export function loadChunks(
  scope: Scope,
  file: OpenFile,
  places: ChunkPlaces,
  coding: Coding,
  { start, count }: Box,
): Span<Float64Array> | undefined {
  const [[top, left], [rows, cols], [chunkRows, chunkCols]] = [asPair(start, 0), asPair(count, 1), places.chunk];
  const chunkBytes = chunkRows * chunkCols * coding.elementBytes;
  if (chunkBytes > MOST_CHUNK_BYTES || rows * cols > MOST_BOX_ELEMENTS) return undefined;
  const chunks: Chunk[] = [];
  for (let row = Math.floor(top / chunkRows); row * chunkRows < top + rows; row++) {
    for (let col = Math.floor(left / chunkCols); col * chunkCols < left + cols; col++) {
      const [address, length] = places.find(row, col);
      const fits = coding.isDeflated
        ? length < 2 * chunkBytes + INFLATE_MARGIN
        : places.isInOnePiece || length === chunkBytes;
      if (!fits || length === 0 || address + length > file.size) return undefined;
      chunks.push({ address, length, row: row * chunkRows - top, col: col * chunkCols - left });
    }
  }

  const box = scope.reserve(Float64Array, rows * cols);
  return scope.nested((temporary) => {
    const failed = temporary.allocate(Uint8Array, 1);
    const job = { ...readChunks(temporary, file, chunks), ...coding, chunkRows, chunkCols, box, rows, cols, failed };
    temporary.parallel(kernels.decodeChunks, job, {
      items: chunks.length,
      grain: Math.ceil(TASK_BYTES / chunkBytes),
      work: WORK_PER_BYTE * chunks.length * chunkBytes,
      scratchBytes: CHUNK_SCRATCH_BYTES + 2 * chunkBytes,
    });
    return failed.view[0] ? undefined : box;
  });
}

function readChunks(
  scope: Scope,
  file: OpenFile,
  chunks: Chunk[],
): { chunks: Span<Int32Array>; stored: Span<Uint8Array> } {
  const table = new Int32Array(chunks.length * ChunkField.Count);
  /** Each is a stretch of the file, and where it goes. */
  const reads: { address: number; length: number; at: number }[] = [];
  let total = 0;
  for (const [index, { address, length, row, col }] of chunks.entries()) {
    const last = reads.at(-1);
    const gap = last ? address - last.address - last.length : -1;
    if (last && gap >= 0 && gap <= MOST_GAP_BYTES) {
      last.length += gap + length;
      total += gap;
    } else reads.push({ address, length, at: total });
    table.set([total, length, row, col], index * ChunkField.Count);
    total += length;
  }
  const stored = scope.reserve(Uint8Array, total + INFLATE_MARGIN);
  for (const { address, length, at } of reads) file.readInto(stored.part(at, at + length).view, address);
  return { chunks: scope.upload(Int32Array, table), stored };
}
