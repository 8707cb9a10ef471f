// Cuts the long arrays of a tree into chunks, and passes those through HDF5's filters "shuffle" and "deflate".
import { type AsyncSteps, nodeModule } from "../../core/index.js";
import { bytesOf } from "../source/bytes.js";
import type { Shelf } from "../spill/shelf.js";
import { ELEMENT_BYTES } from "./encode.js";
import { type ChunkedNode, type Hdf5Group, type Hdf5Node, type NumberNode } from "./write.js";

/** Two fit in HDF5's usual cache, which a reader of single rows relies on. */
const CHUNK_BYTES = 2 ** 19;

/** The index of even one chunk takes over 2 KiB. */
const LEAST_BYTES = 2 ** 12;

/** Node deflates on its four threads, which should not run dry while this one makes the next chunks. */
const CHUNKS_UNDER_WAY = 12;

/** The tree with each long array of numbers compressed onto the shelf. */
export async function* compressTree(root: Hdf5Group, shelf: Shelf): AsyncSteps<Hdf5Group> {
  const arrays = longArrays(root);
  const total = arrays.reduce((sum, array) => sum + array.shape[0] * rowBytesOf(array), 0);
  const compressed = new Map<Hdf5Node, ChunkedNode>();
  const underWay: { packing: Promise<Uint8Array>; of: ChunkedNode; bytes: number }[] = [];
  let done = 0;
  async function* finishAllBut(count: number): AsyncSteps<void> {
    for (const { packing, of, bytes } of underWay.splice(0, underWay.length - count)) {
      of.chunks.push(shelf.put(await packing));
      yield { step: "compress", done: (done += bytes), total };
    }
  }

  for (const array of arrays) {
    const { content, ...form } = array;
    const rowBytes = rowBytesOf(array);
    const chunkRows = Math.min(form.shape[0], Math.max(1, Math.floor(CHUNK_BYTES / rowBytes)));
    const node: ChunkedNode = { ...form, chunkRows, chunks: [] };
    compressed.set(array, node);
    for (const [chunk, bytes] of chunksOf(content, chunkRows * rowBytes)) {
      const packing = deflate(shuffleBytes(chunk, ELEMENT_BYTES[form.type]));
      // A failure is thrown where it is awaited.
      packing.catch(() => undefined);
      underWay.push({ packing, of: node, bytes });
      yield* finishAllBut(CHUNKS_UNDER_WAY);
    }
  }
  yield* finishAllBut(0);
  return replaced(root, compressed);
}

function rowBytesOf({ type, shape }: NumberNode): number {
  return shape.slice(1).reduce((product, length) => product * length, ELEMENT_BYTES[type]);
}

function longArrays(node: Hdf5Node): NumberNode[] {
  if ("children" in node) return Object.values(node.children).flatMap(longArrays);
  return "content" in node && !node.fields && node.shape[0] * rowBytesOf(node) >= LEAST_BYTES ? [node] : [];
}

function replaced(group: Hdf5Group, others: Map<Hdf5Node, Hdf5Node>): Hdf5Group {
  const children = Object.entries(group.children).map(([name, child]): [string, Hdf5Node] => [
    name,
    "children" in child ? replaced(child, others) : (others.get(child) ?? child),
  ]);
  return { ...group, children: Object.fromEntries(children) };
}

/** Each chunk lasts until the next, and comes with how many of its bytes are content. The last is filled with zeros. */
function* chunksOf(content: Iterable<ArrayBufferView>, size: number): Generator<[Uint8Array<ArrayBuffer>, number]> {
  const chunk = new Uint8Array(size);
  let filled = 0;
  for (const piece of content) {
    for (let rest = bytesOf(piece); rest.length > 0;) {
      const taken = rest.subarray(0, size - filled);
      chunk.set(taken, filled);
      rest = rest.subarray(taken.length);
      filled = (filled + taken.length) % size;
      if (filled === 0) yield [chunk, size];
    }
  }
  if (filled > 0) yield [chunk.fill(0, filled), filled];
}

/** The first bytes of all the elements, then all their second bytes, and so on. An element has 1, 4 or 8. */
function shuffleBytes(chunk: Uint8Array<ArrayBuffer>, elementBytes: number): Uint8Array<ArrayBuffer> {
  if (elementBytes === 1) return chunk.slice();
  const [count, wordsEach] = [chunk.length / elementBytes, elementBytes / 4];
  const planes = new Uint8Array(chunk.length);
  const [words, target] = [new Int32Array(chunk.buffer), new DataView(planes.buffer)];
  for (let word = 0; word < wordsEach; word++) {
    const top = 4 * word * count;
    let at = 0;
    // Transposing four words at a time is several times faster than moving single bytes.
    for (let from = word; at + 4 <= count; at += 4, from += 4 * wordsEach) {
      const a = words[from];
      const b = words[from + wordsEach];
      const c = words[from + 2 * wordsEach];
      const d = words[from + 3 * wordsEach];
      const evenFront = (a & 0x00ff00ff) | ((b & 0x00ff00ff) << 8);
      const evenBack = (c & 0x00ff00ff) | ((d & 0x00ff00ff) << 8);
      const oddFront = ((a >>> 8) & 0x00ff00ff) | (b & 0xff00ff00);
      const oddBack = ((c >>> 8) & 0x00ff00ff) | (d & 0xff00ff00);
      target.setInt32(top + at, (evenFront & 0xffff) | (evenBack << 16), true);
      target.setInt32(top + count + at, (oddFront & 0xffff) | (oddBack << 16), true);
      target.setInt32(top + 2 * count + at, (evenFront >>> 16) | (evenBack & 0xffff0000), true);
      target.setInt32(top + 3 * count + at, (oddFront >>> 16) | (oddBack & 0xffff0000), true);
    }
    for (; at < count; at++) {
      for (let byte = 0; byte < 4; byte++) planes[top + byte * count + at] = chunk[at * elementBytes + 4 * word + byte];
    }
  }
  return planes;
}

async function deflate(bytes: Uint8Array<ArrayBuffer>): Promise<Uint8Array> {
  if (!nodeModule) {
    const stream = new Blob([bytes]).stream().pipeThrough(new CompressionStream("deflate"));
    return new Uint8Array(await new Response(stream).arrayBuffer());
  }
  const zlib = nodeModule("node:zlib");
  // Shuffled numbers have runs but few other repeats, so a search for those costs time and gains nothing.
  // With room for all its output, a chunk takes one turn on another thread.
  const options = { strategy: zlib.constants.Z_RLE, chunkSize: bytes.length + LEAST_BYTES };
  return nodeModule("node:util").promisify(zlib.deflate)(bytes, options);
}
