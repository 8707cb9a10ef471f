// The names of cells. As strings, ten million take half a gigabyte of the collector's heap, so long lists are kept as bytes.
import { type Indices, pickEntries } from "../../core/index.js";

export interface PackedNames {
  /** How many names it stands for. */
  length: number;
  /** Each is the JSON of some consecutive names. */
  pages: Uint8Array[];
  /** Where it stands for only some of those: 1 for each of them. */
  kept?: Uint8Array;
}

export type Names = string[] | PackedNames;

const PAGE_NAMES = 2 ** 12;

/** Consecutive lists of `size` names. The last may be shorter. */
export function* inLists(names: Iterable<string>, size: number): Generator<string[]> {
  let list: string[] = [];
  for (const name of names) {
    if (list.push(name) < size) continue;
    yield list;
    list = [];
  }
  if (list.length > 0) yield list;
}

export function packNames(names: Iterable<string>): PackedNames {
  const packed: PackedNames = { length: 0, pages: [] };
  for (const list of inLists(names, PAGE_NAMES)) {
    packed.pages.push(new TextEncoder().encode(JSON.stringify(list)));
    packed.length += list.length;
  }
  return packed;
}

export function eachName(names: Names): IterableIterator<string> {
  return Array.isArray(names) ? names.values() : unpack(names);
}

function* unpack({ pages, kept }: PackedNames): Generator<string> {
  let cell = 0;
  for (const page of pages) {
    for (const name of JSON.parse(new TextDecoder().decode(page)) as string[]) {
      if (!kept || kept[cell++]) yield name;
    }
  }
}

/** A list that is one already is not copied. */
export function listNames(names: Names): string[] {
  return Array.isArray(names) ? names : [...unpack(names)];
}

/** The names of the cells that have a 1 in `kept`, of which there are `length`. */
export function keepNames(names: Names, kept: Uint8Array, length: number): Names {
  return Array.isArray(names) || names.kept
    ? listNames(names).filter((_, cell) => kept[cell])
    : { pages: names.pages, kept, length };
}

/** The names of some cells, whose numbers rise. */
export function pickNames(names: Names, cells: Indices): Names {
  if (Array.isArray(names)) return pickEntries(names, cells) as string[];
  const kept = new Uint8Array(names.length);
  for (const cell of cells) kept[cell] = 1;
  return packNames(eachName(keepNames(names, kept, cells.length)));
}

/** Neither has been through `keepNames`. */
export function joinNames(first: PackedNames, second: PackedNames): PackedNames {
  return { length: first.length + second.length, pages: [...first.pages, ...second.pages] };
}

export function areSameNames(first: Names, second: Names): boolean {
  const others = eachName(second);
  for (const name of eachName(first)) if (name !== others.next().value) return false;
  return first.length === second.length;
}

/** By hashes of 64 bits, since a set cannot hold so many. Once in 400,000 lists of ten million, it says no by mistake. */
export function areDistinct(names: Names): boolean {
  const hashes = new BigUint64Array(names.length);
  const halves = new Int32Array(hashes.buffer);
  let at = 0;
  for (const name of eachName(names)) {
    let [low, high] = [0x3c6ef372, name.length];
    for (let place = 0; place < name.length; place++) {
      low = Math.imul(low ^ (low >>> 15) ^ name.charCodeAt(place), 0x2c1b3c6d);
      high = Math.imul(high ^ (high >>> 13) ^ low, 0x297a2d39);
      low += high >>> 7;
    }
    halves[at++] = low;
    halves[at++] = high;
  }
  hashes.sort();
  for (at = 2; at < halves.length; at += 2) {
    if (halves[at] === halves[at - 2] && halves[at + 1] === halves[at - 1]) return false;
  }
  return true;
}
