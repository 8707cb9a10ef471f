// Deutsch (1996), RFC 1951, "DEFLATE compressed data format specification".
import { Pointer } from "../support/pointer";
import {
  Alphabet,
  DISTANCE_BITS,
  DISTANCE_ENTRIES,
  DISTANCE_SYMBOLS,
  END_OF_BLOCK,
  END_SYMBOL,
  LITERAL,
  LITERAL_BITS,
  LITERAL_ENTRIES,
  LITERAL_SYMBOLS,
  lookUp,
  lookUpRest,
  RANGE,
  SUBTABLE,
  tabulate,
  VALUE_SHIFT,
  valueIn,
} from "./codes";

/**
 * The bytes that must follow the end of the input, and of the output. The ends are looked for only between two symbols
 * or blocks, and a block's header has up to 563 bytes.
 */
export const MARGIN = 1024;

/** How far back a match may reach. */
export const WINDOW = 1 << 15;

export enum Stage {
  Header,
  Stored,
  Coded,
  Finished,
  Damaged,
}

/** How far a stream has come. All zeros is its start. Its tables follow it in memory. */
@unmanaged
export class Inflater {
  /** The next bit of the input. */
  bit: u32;
  /** The next byte of the output. */
  at: i32;
  stage: Stage;
  isLastBlock: bool;
  storedBytes: i32;


  @inline
  get literals(): Pointer<u32> {
    return changetype<Pointer<u32>>(changetype<usize>(this) + offsetof<Inflater>());
  }


  @inline
  get distances(): Pointer<u32> {
    return this.literals.from(LITERAL_ENTRIES);
  }

  /** The lengths of the codes, while a header is read. */
  @inline
  get lengths(): Pointer<u8> {
    return this.distances.from(DISTANCE_ENTRIES).cast<u8>();
  }
}

/** The lengths have room for a repeat that runs over, and for the last vector. */
export const INFLATER_BYTES = offsetof<Inflater>() + 4 * (LITERAL_ENTRIES + DISTANCE_ENTRIES) + 512;

/**
 * Inflates until the stream ends, or the input has passed `inputEnd`, or the output has passed `outputEnd`. A damaged
 * stream may read the `WINDOW` before its start. Only its checksum tells that.
 */
export function inflate(state: Inflater, input: Pointer<u8>, inputEnd: i32, output: Pointer<u8>, outputEnd: i32): void {
  while (state.stage < Stage.Finished && <i32>(state.bit >> 3) < inputEnd && state.at <= outputEnd) {
    if (state.stage == Stage.Header) state.stage = readHeader(state, input);
    else if (state.stage == Stage.Stored) copyStored(state, input, inputEnd, output, outputEnd);
    else decodeSymbols(state, input, inputEnd, output, outputEnd);
  }
}

function endBlock(state: Inflater): void {
  state.stage = state.isLastBlock ? Stage.Finished : Stage.Header;
}

/** At least 57 bits. */
@inline
function peek(state: Inflater, input: Pointer<u8>): u64 {
  return input.from(state.bit >> 3).cast<u64>()[0] >> (state.bit & 7);
}

function take(state: Inflater, input: Pointer<u8>, count: i32): i32 {
  const bits = (<i32>peek(state, input)) & ((1 << count) - 1);
  state.bit += count;
  return bits;
}

const STORED = 0;
const FIXED_CODES = 1;
const OWN_CODES = 2;

function readHeader(state: Inflater, input: Pointer<u8>): Stage {
  state.isLastBlock = take(state, input, 1) == 1;
  const kind = take(state, input, 2);
  if (kind == STORED) {
    state.bit = (state.bit + 7) & ~7;
    state.storedBytes = take(state, input, 16);
    return state.storedBytes + take(state, input, 16) == 0xffff ? Stage.Stored : Stage.Damaged;
  }
  let literals = LITERAL_SYMBOLS;
  let distances = DISTANCE_SYMBOLS;
  const lengths = state.lengths;
  if (kind == FIXED_CODES) {
    for (let symbol = 0; symbol < literals + distances; symbol++) lengths[symbol] = fixedLength(symbol);
  } else {
    literals = END_SYMBOL + 1 + take(state, input, 5);
    distances = 1 + take(state, input, 5);
    if (kind != OWN_CODES || !readLengths(state, input, literals + distances)) return Stage.Damaged;
  }
  const isSound =
    tabulate(state.literals, LITERAL_BITS, Alphabet.Literals, lengths, literals) &&
    tabulate(state.distances, DISTANCE_BITS, Alphabet.Distances, lengths.from(literals), distances);
  return isSound ? Stage.Coded : Stage.Damaged;
}

/** Section 3.2.6. The distances follow the literals. */
function fixedLength(symbol: i32): u8 {
  if (symbol >= LITERAL_SYMBOLS) return 5;
  if (symbol < 144 || symbol >= 280) return 8;
  return symbol < END_SYMBOL ? 9 : 7;
}

const LENGTH_ORDER = memory.data<u8>([16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15]);
const LENGTH_SYMBOLS = 19;
const LENGTH_BITS = 7;
const REPEAT_LAST = 16;
const FEW_ZEROS = 17;

/** Section 3.2.7: the lengths of a block's codes, which are in a code themselves. Returns whether they are sound. */
function readLengths(state: Inflater, input: Pointer<u8>, count: i32): bool {
  const lengths = state.lengths;
  const table = state.literals;
  const listed = 4 + take(state, input, 4);
  lengths.clear(LENGTH_SYMBOLS);
  for (let i = 0; i < listed; i++) lengths[load<u8>(LENGTH_ORDER + i)] = <u8>take(state, input, 3);
  if (!tabulate(table, LENGTH_BITS, Alphabet.Literals, lengths, LENGTH_SYMBOLS)) return false;

  let at = 0;
  while (at < count) {
    const entry = lookUp(table, LENGTH_BITS, peek(state, input));
    const symbol = <i32>(entry >> VALUE_SHIFT);
    if (entry == 0 || (symbol == REPEAT_LAST && at == 0)) return false;
    state.bit += <u8>entry;
    if (symbol < REPEAT_LAST) {
      lengths[at++] = <u8>symbol;
      continue;
    }
    const length = symbol == REPEAT_LAST ? lengths[at - 1] : <u8>0;
    let times =
      symbol <= FEW_ZEROS ? 3 + take(state, input, symbol == REPEAT_LAST ? 2 : 3) : 11 + take(state, input, 7);
    for (; times > 0; times--) lengths[at++] = length;
  }
  return at == count;
}

function copyStored(state: Inflater, input: Pointer<u8>, inputEnd: i32, output: Pointer<u8>, outputEnd: i32): void {
  const from = <i32>(state.bit >> 3);
  const bytes = min(state.storedBytes, min(inputEnd - from, outputEnd + 1 - state.at));
  output.from(state.at).copyFrom(input.from(from), bytes);
  state.bit += bytes << 3;
  state.at += bytes;
  state.storedBytes -= bytes;
  if (state.storedBytes == 0) endBlock(state);
}

/** At least 57 bits of the memory, from its bit number `position` on. */
@inline
function bitsAt(position: u64): u64 {
  return load<u64>(<usize>(position >> 3)) >> (position % 8);
}

/** Decodes a block as far as the ends allow. Each entry is looked up a turn ahead, while the next bits are loaded. */
function decodeSymbols(state: Inflater, input: Pointer<u8>, inputEnd: i32, output: Pointer<u8>, outputEnd: i32): void {
  const table = state.literals;
  const lastPosition = (<u64>input.from(inputEnd).address) << 3;
  const lastTarget = output.from(outputEnd).address;
  let position = ((<u64>input.address) << 3) + state.bit;
  let target = output.from(state.at).address;
  let entry = lookUp(table, LITERAL_BITS, bitsAt(position));
  do {
    let bits = bitsAt(position);
    if (entry & LITERAL) {
      store<u8>(target++, entry >> VALUE_SHIFT);
      position += <u8>entry;
      bits >>= entry;
      entry = lookUp(table, LITERAL_BITS, bits);
      if (entry & LITERAL) {
        store<u8>(target++, entry >> VALUE_SHIFT);
        position += <u8>entry;
        entry = lookUp(table, LITERAL_BITS, bits >> entry);
        continue;
      }
      bits = bitsAt(position);
    }
    if (!(entry & RANGE)) {
      if (!(entry & SUBTABLE)) break;
      entry = lookUpRest(table, LITERAL_BITS, bits, entry);
      continue;
    }
    const length = valueIn(entry, bits);
    position += <u8>entry;
    bits >>= entry;
    entry = lookUp(table.from(LITERAL_ENTRIES), DISTANCE_BITS, bits);
    if (entry & SUBTABLE) {
      bits = bitsAt(position);
      entry = lookUpRest(table.from(LITERAL_ENTRIES), DISTANCE_BITS, bits, entry);
    }
    const distance = valueIn(entry, bits);
    position += <u8>entry;
    entry = lookUp(table, LITERAL_BITS, bits >> entry);
    v128.store(target, v128.load(target - distance));
    if (length > min<u32>(distance, 16)) {
      // Bits that are no code give a distance of 0.
      if (distance == 0) {
        entry = 0;
        break;
      }
      copyMatch(target, distance, length);
    }
    target += length;
  } while (position < lastPosition && target <= lastTarget);
  if (entry & END_OF_BLOCK) {
    position += <u8>entry;
    endBlock(state);
  } else if (!(entry & (LITERAL | RANGE | SUBTABLE))) state.stage = Stage.Damaged;
  state.bit = <u32>(position - ((<u64>input.address) << 3));
  state.at = <i32>(target - output.address);
}

/** Copies a match, and up to 30 bytes more. Where it overlaps itself, each copy doubles the stretch that repeats. */
@inline
function copyMatch(target: usize, distance: usize, length: usize): void {
  const end = target + length;
  for (; distance < 16; target += distance, distance <<= 1) v128.store(target, v128.load(target - distance));
  for (; target < end; target += 16) v128.store(target, v128.load(target - distance));
}
