// The B-tree in which a reader finds an array's chunks: section III.A.1 of "HDF5 File Format Specification Version 3.0".
import { type Bytes, uint, UNDEFINED_ADDRESS, utf8 } from "./encode.js";

/** A superblock of version 0 implies this, and every node takes the room of a full one. */
const MOST_CHILDREN = 64;
const NODE_HEADER_BYTES = 24;
const ADDRESS_BYTES = 8;

/** Chunks of whole rows, which lie one after another from the address `first`. There is at least one. */
export interface Chunks {
  first: number;
  sizes: number[];
  rows: number;
  rank: number;
}

/** A chunk or a node, and the number of the first chunk below it. */
interface Child {
  address: number;
  chunk: number;
}

/** The nodes of a tree that is to lie at `address`, level by level, and the address of its root. */
export function chunkIndex({ first, sizes, rows, rank }: Chunks, address: number): { bytes: Uint8Array; root: number } {
  // The chunk's size, the filters that it skipped, and its offset on each axis and within an element.
  const key = (chunk: number): Bytes => [...uint(8, sizes[chunk] ?? 0), ...uint(8, chunk * rows), ...uint(8 * rank, 0)];
  const nodeBytes = NODE_HEADER_BYTES + MOST_CHILDREN * ADDRESS_BYTES + (MOST_CHILDREN + 1) * key(0).length;
  const nodes: Bytes[] = [];

  function parentsOf(children: Child[], level: number): Child[] {
    const parents: Child[] = [];
    for (let start = 0; start < children.length; start += MOST_CHILDREN) {
      const [own, next] = [children.slice(start, start + MOST_CHILDREN), children.at(start + MOST_CHILDREN)];
      const place = address + nodes.length * nodeBytes;
      const left = start > 0 ? uint(ADDRESS_BYTES, place - nodeBytes) : UNDEFINED_ADDRESS;
      const right = next ? uint(ADDRESS_BYTES, place + nodeBytes) : UNDEFINED_ADDRESS;
      const entries = own.flatMap((child) => [...key(child.chunk), ...uint(ADDRESS_BYTES, child.address)]);
      const header = [...utf8("TREE"), 1, level, ...uint(2, own.length), ...left, ...right];
      nodes.push([...header, ...entries, ...key(next?.chunk ?? sizes.length)]);
      parents.push({ address: place, chunk: own[0].chunk });
    }
    return parents;
  }

  let end = first;
  let children = sizes.map((size, chunk) => ({ address: (end += size) - size, chunk }));
  for (let level = 0; level === 0 || children.length > 1; level++) children = parentsOf(children, level);
  const bytes = new Uint8Array(nodes.length * nodeBytes);
  for (const [at, node] of nodes.entries()) bytes.set(node, at * nodeBytes);
  return { bytes, root: children[0].address };
}
