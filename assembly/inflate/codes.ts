// The prefix codes of deflate, as tables: Deutsch (1996), RFC 1951, sections 3.2.2 and 3.2.5.
//
// The next few bits of the stream index a table's first level, whose entry says all there is to do. A code that is
// longer than that goes on in a small table of its own.
import { Pointer } from "../support/pointer";

export const LONGEST_CODE = 15;

/** An entry's low byte is how many bits it takes, extra bits included. Its high half is its value. */
export const VALUE_SHIFT = 16;
/** Four bits from here on are the length of the code alone. */
const LENGTH_SHIFT = 8;

/** What an entry is. One that is none of these stands for bits that are no code. */
export const LITERAL: u32 = 1 << 12;
export const RANGE: u32 = 1 << 13;
export const END_OF_BLOCK: u32 = 1 << 14;
export const SUBTABLE: u32 = 1 << 15;

export const END_SYMBOL = 256;
export const LITERAL_SYMBOLS = 288;
export const DISTANCE_SYMBOLS = 32;

/** The bits of each first level. More would take longer to fill, for every block, than they save. */
export const LITERAL_BITS = 11;
export const DISTANCE_BITS = 8;

/** The entries of each table. Every subtable but the last has at least two codes. */
export const LITERAL_ENTRIES = (1 << LITERAL_BITS) + ((LITERAL_SYMBOLS / 2 + 1) << (LONGEST_CODE - LITERAL_BITS));
export const DISTANCE_ENTRIES = (1 << DISTANCE_BITS) + ((DISTANCE_SYMBOLS / 2 + 1) << (LONGEST_CODE - DISTANCE_BITS));

export const LONGEST_MATCH = 258;

export const enum Alphabet {
  /** Bytes, the end of a block, and the lengths of matches. */
  Literals,
  Distances,
}

/** The entry for the code with which `bits` start. */
@inline
export function lookUp(table: Pointer<u32>, firstBits: i32, bits: u64): u32 {
  return table[(<i32>bits) & ((1 << firstBits) - 1)];
}

/** The entry that a `SUBTABLE` entry leads to. */
@inline
export function lookUpRest(table: Pointer<u32>, firstBits: i32, bits: u64, entry: u32): u32 {
  return table[(entry >> VALUE_SHIFT) + (((<u32>bits) & ((1 << LONGEST_CODE) - 1)) >> firstBits)];
}

/** The value of a `RANGE` entry: its base, plus the extra bits that follow its code. */
@inline
export function valueIn(entry: u32, bits: u64): u32 {
  const taken = (<u32>bits) & ~(u32.MAX_VALUE << entry);
  return (entry >> VALUE_SHIFT) + (taken >> ((entry >> LENGTH_SHIFT) & 15));
}

/** Lengths and distances both come in groups of symbols, each group with one more extra bit than the last. */
function rangeEntry(index: i32, groupBits: i32, least: i32): u32 {
  const extraBits = max(0, (index >> groupBits) - 1);
  const base = (index - (extraBits << groupBits)) << extraBits;
  return RANGE | ((least + base) << VALUE_SHIFT) | extraBits;
}

/** A symbol's entry, but for the length of its code. The last two symbols of each alphabet mean nothing. */
function entryOf(alphabet: Alphabet, symbol: i32): u32 {
  if (alphabet == Alphabet.Distances) return symbol < DISTANCE_SYMBOLS - 2 ? rangeEntry(symbol, 1, 1) : 0;
  if (symbol < END_SYMBOL) return LITERAL | (symbol << VALUE_SHIFT);
  if (symbol == END_SYMBOL) return END_OF_BLOCK;
  if (symbol < LITERAL_SYMBOLS - 3) return rangeEntry(symbol - END_SYMBOL - 1, 2, 3);
  return symbol == LITERAL_SYMBOLS - 3 ? RANGE | (LONGEST_MATCH << VALUE_SHIFT) : 0;
}

/** The next code of a length. The stream has the bits of a code in reverse, and so does this. */
@inline
function nextCode(code: i32, length: i32): i32 {
  const highestZero = 1 << (31 - clz(~code & ((1 << length) - 1)));
  return (code & (highestZero - 1)) | highestZero;
}

/** Fills a table from the length of each symbol's code. Returns false where there are more codes than can be. */
export function tabulate(
  table: Pointer<u32>,
  firstBits: i32,
  alphabet: Alphabet,
  lengths: Pointer<u8>,
  symbols: i32,
): bool {
  let room = 1 << LONGEST_CODE;
  let code = 0;
  let end = 1 << firstBits;
  table[0] = 0;
  for (let length = 1; length <= LONGEST_CODE; length++) {
    // The first level grows by doubling, so that a short code is written once.
    const half = 1 << (length - 1);
    if (length <= firstBits) table.from(half).copyFrom(table, half);
    for (let first = 0; first < symbols; first += 16) {
      let found = i8x16.bitmask(i8x16.eq(lengths.vector(first), i8x16.splat(<i8>length)));
      for (; found != 0 && first + ctz(found) < symbols; found &= found - 1) {
        room -= 1 << (LONGEST_CODE - length);
        if (room < 0) return false;
        const entry = entryOf(alphabet, first + ctz(found)) + (length << LENGTH_SHIFT) + length;
        if (length <= firstBits) table[code] = entry;
        else end = addLongCode(table, firstBits, code, length, entry, end);
        code = nextCode(code, length);
      }
    }
  }
  return true;
}

/** `end` is where the next subtable would go. Returns where it would go now. */
function addLongCode(table: Pointer<u32>, firstBits: i32, code: i32, length: i32, entry: u32, end: i32): i32 {
  const size = 1 << (LONGEST_CODE - firstBits);
  const start = code & ((1 << firstBits) - 1);
  if (table[start] == 0) {
    table[start] = SUBTABLE | (end << VALUE_SHIFT);
    table.from(end).clear(size);
    end += size;
  }
  const subtable = table.from(table[start] >> VALUE_SHIFT);
  for (let at = code >> firstBits; at < size; at += 1 << (length - firstBits)) subtable[at] = entry;
  return end;
}
