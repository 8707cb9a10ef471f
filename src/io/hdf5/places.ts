// Where the elements of an array lie in the file, by "HDF5 File Format Specification Version 3.0". h5wasm does not tell.
// This knows what Cell Ranger, h5py and R write by default. Anything else, or anything amiss, is left to the library.
import { uint64 } from "../source/bytes.js";
import type { OpenFile } from "../source/slices.js";
import { asPair, type Pair } from "../store/store.js";
import { SUPERBLOCK_BYTES } from "./encode.js";

export interface ChunkPlaces {
  /** The shape of a chunk. An array that lies in one piece is taken as cut into chunks of consecutive elements. */
  chunk: Pair;
  isInOnePiece: boolean;
  /** The address and the bytes of the chunk at a place in the grid. One that was never written has no bytes. */
  find(row: number, col: number): Pair;
}

const SIGNATURES = { file: 0x46444889, header: 0x5244484f, tree: 0x45455254 };
const LAYOUT_MESSAGE = 8;
const LAYOUTS = { contiguous: 1, chunked: 2 };
const STRETCH_ELEMENTS = 2 ** 16;
const MOST_CHUNKS = 2 ** 24;

/** Far more than the first part of an array's header has, which is where its layout is put. */
const HEADER_BYTES = 2 ** 12;

/** It may be cut short by the end of the file, and then a field beyond that is a `RangeError`. */
export function viewAt(file: OpenFile, position: number, length: number): DataView {
  const bytes = new Uint8Array(Math.min(length, file.size - position));
  file.readInto(bytes, position);
  return new DataView(bytes.buffer);
}

/** The places of the array whose header is at `address`. It throws if it cannot find them. */
export function findPlaces(file: OpenFile, address: number, shape: number[], elementBytes: number): ChunkPlaces {
  const layout = layoutMessage(file, address);
  const [version, kind] = [layout.getUint8(0), layout.getUint8(1)];
  const [rows, cols] = asPair(shape, 1);
  if (version >= 3 && kind === LAYOUTS.contiguous) {
    const start = uint64(layout, 2);
    const width = Math.min(cols, STRETCH_ELEMENTS);
    const height = Math.floor(STRETCH_ELEMENTS / width);
    const find = (row: number, col: number): Pair => [
      start + elementBytes * (row * height * cols + col * width),
      elementBytes * Math.min(height, rows - row * height) * Math.min(width, cols - col * width),
    ];
    return { chunk: [height, width], isInOnePiece: true, find };
  }
  if (version !== 3 || kind !== LAYOUTS.chunked) throw new Error("another layout");

  const lengths = shape.map((_, axis) => layout.getUint32(11 + 4 * axis, true));
  const chunk = asPair(lengths, 1);
  const [down, across] = [Math.ceil(rows / chunk[0]), Math.ceil(cols / chunk[1])];
  if (down * across > MOST_CHUNKS) throw new Error("too many chunks");
  const [addresses, sizes] = [new Float64Array(down * across), new Uint32Array(down * across)];
  walkTree(file, uint64(layout, 3), shape.length, (corner, address, size) => {
    const [row, col] = asPair(corner, 0).map((offset, axis) => offset / chunk[axis]);
    const index = row * across + col;
    const isNew = Number.isInteger(row) && Number.isInteger(col) && col < across && sizes[index] === 0;
    if (!isNew || size === 0) throw new Error("a stray chunk");
    addresses[index] = address;
    sizes[index] = size;
  });
  return { chunk, isInOnePiece: false, find: (row, col) => [addresses[row * across + col], sizes[row * across + col]] };
}

/** Sections II.A and IV.A.1. */
function layoutMessage(file: OpenFile, address: number): DataView {
  const superblock = viewAt(file, 0, SUPERBLOCK_BYTES);
  const addressBytes = superblock.getUint8(superblock.getUint8(8) < 2 ? 13 : 9);
  if (superblock.getUint32(0, true) !== SIGNATURES.file || addressBytes !== 8) throw new Error("other addresses");

  const header = viewAt(file, address, HEADER_BYTES);
  const { start, length, typeBytes, prefixBytes } = messagesOf(header);
  for (let at = start; at < start + length; at += prefixBytes + header.getUint16(at + typeBytes, true)) {
    if (header.getUint8(at) === LAYOUT_MESSAGE) return new DataView(header.buffer, at + prefixBytes);
  }
  throw new Error("no layout");
}

/** Where a header's messages are, and how each starts. */
function messagesOf(header: DataView): Record<"start" | "length" | "typeBytes" | "prefixBytes", number> {
  if (header.getUint32(0, true) !== SIGNATURES.header) {
    return { start: 16, length: header.getUint32(8, true), typeBytes: 2, prefixBytes: 8 };
  }
  const flags = header.getUint8(5);
  const [lengthBytes, hasOrder, hasPhases, hasTimes] = [2 ** (flags & 0x03), flags & 0x04, flags & 0x10, flags & 0x20];
  const at = 6 + (hasTimes ? 16 : 0) + (hasPhases ? 4 : 0);
  const length = header.getUint32(at, true) % 256 ** lengthBytes;
  return { start: at + lengthBytes, length, typeBytes: 1, prefixBytes: hasOrder ? 6 : 4 };
}

const NODE_HEADER_BYTES = 24;

/** Section III.A.1. The levels must fall, and `visit` refuses a chunk that comes twice, so a damaged tree ends too. */
function walkTree(
  file: OpenFile,
  address: number,
  rank: number,
  visit: (corner: number[], address: number, size: number) => void,
  above = Infinity,
): void {
  const header = viewAt(file, address, NODE_HEADER_BYTES);
  const [level, children] = [header.getUint8(5), header.getUint16(6, true)];
  if (header.getUint32(0, true) !== SIGNATURES.tree || level >= above || children === 0) throw new Error("no tree");
  // A key is the chunk's size, the filters that it skipped, and its offset on each axis and within an element.
  const keyBytes = 8 + 8 * (rank + 1);
  const node = viewAt(file, address + NODE_HEADER_BYTES, children * (keyBytes + 8));
  for (let at = 0; at < children * (keyBytes + 8); at += keyBytes + 8) {
    const child = uint64(node, at + keyBytes);
    if (level > 0) {
      walkTree(file, child, rank, visit, level);
    } else {
      if (node.getUint32(at + 4, true) !== 0) throw new Error("a filter was skipped");
      const corner = rank === 1 ? [uint64(node, at + 8)] : [uint64(node, at + 8), uint64(node, at + 16)];
      visit(corner, child, node.getUint32(at, true));
    }
  }
}
