// The code in which counts are kept: two bytes for a usual count, and no loss for any other value.
//
// An entry's position is its gene, with its cell's place in the block above that. The first byte is the step from the
// previous position, or JUMP and then the position. The second is the count, or a tag and then the value. Code that
// starts with a jump can be read by itself, or be appended to other code. Genes stop well short of the next cell's
// positions, so each cell starts with one.
import { Pointer } from "../support/pointer";

export const CELL_BITS = 9;
export const GENE_BITS = 22;
export const LONGEST_ENTRY = 14;

export const BLOCK_CELLS = 1 << CELL_BITS;
export const GENE_MASK = (1 << GENE_BITS) - 1;

/** A round number that `GENE_BITS` can hold. */
export const MOST_GENES = 4_000_000;

/** As the previous position, this makes the next entry a jump. */
export const NOWHERE = -512;

const JUMP: u8 = 0;
const LONGEST_STEP: u32 = 255;
const FLOAT32: u8 = 254;
const FLOAT64: u8 = 255;

/** The last byte of a whole number, without a checked cast: adding 2⁵² moves it to the end of the float. */
@inline
function lowBits(value: f64): u8 {
  return <u8>reinterpret<u64>(value + 4503599627370496.0);
}

/** Writes an entry at `at`, and returns where the next one goes. */
@inline
export function encode(code: Pointer<u8>, at: i32, previous: i32, position: i32, value: f64): i32 {
  if (<u32>(position - previous - 1) < LONGEST_STEP) {
    code[at++] = <u8>(position - previous);
  } else {
    code[at] = JUMP;
    code.from(at + 1).cast<i32>()[0] = position;
    at += 5;
  }
  const count = lowBits(value);
  if (count < FLOAT32 && <f64>(<i32>count) == value) {
    code[at++] = count;
  } else if (<f64>(<f32>value) == value) {
    code[at] = FLOAT32;
    code.from(at + 1).cast<f32>()[0] = <f32>value;
    at += 5;
  } else {
    code[at] = FLOAT64;
    code.from(at + 1).cast<f64>()[0] = value;
    at += 9;
  }
  return at;
}

/** 2⁵², and the same with its last byte set. V8 would build a constant vector anew each time. */
const ROUNDERS = memory.data<u64>([0x4330000000000000, 0x43300000000000ff]);
const BOUNDS = memory.data<u32>([1, LONGEST_STEP - 1, FLOAT32 - 1]);

/** Writes four entries at `at` if each takes two bytes, and says whether they do. A position of -1 never does. */
@inline
export function encodeFour(code: Pointer<u8>, at: i32, previous: i32, positions: v128, values: Pointer<f64>): bool {
  const rounder = v128.load64_splat(ROUNDERS);
  const lastByte = v128.load64_splat(ROUNDERS + 8);
  const low = v128.and(f64x2.add(values.vector(0), rounder), lastByte);
  const high = v128.and(f64x2.add(values.vector(2), rounder), lastByte);
  const counts = v128.shuffle<u32>(low, high, 0, 2, 4, 6);
  const steps = i32x4.sub(positions, v128.shuffle<u32>(i32x4.splat(previous), positions, 3, 4, 5, 6));
  const isRounded = v128.or(
    f64x2.ne(f64x2.sub(low, rounder), values.vector(0)),
    f64x2.ne(f64x2.sub(high, rounder), values.vector(2)),
  );
  const isLong = v128.or(
    i32x4.gt_u(i32x4.sub(steps, v128.load32_splat(BOUNDS)), v128.load32_splat(BOUNDS + 4)),
    i32x4.gt_s(counts, v128.load32_splat(BOUNDS + 8)),
  );
  const pairs = v128.or(steps, i32x4.shl(counts, 8));
  v128.store64_lane(code.from(at).address, i16x8.narrow_i32x4_u(pairs, pairs), 0);
  return !v128.any_true(v128.or(isRounded, isLong));
}

/** The value that follows a tag, at `at`. */
@inline
function taggedValue(code: Pointer<u8>, at: i32, tag: u8): f64 {
  return tag == FLOAT32 ? <f64>code.from(at).cast<f32>()[0] : code.from(at).cast<f64>()[0];
}


@inline
function taggedBytes(tag: u8): i32 {
  return tag == FLOAT32 ? 4 : 8;
}

/** Reads the count or the tagged value at `at` into `target`, and returns where the next entry starts. */
@inline
function readValue(code: Pointer<u8>, at: i32, target: Pointer<f64>): i32 {
  const tag = code[at++];
  if (tag < FLOAT32) {
    target[0] = <f64>(<i32>tag);
  } else {
    target[0] = taggedValue(code, at, tag);
    at += taggedBytes(tag);
  }
  return at;
}

const LARGEST_COUNT = memory.data<u16>([FLOAT32 - 1]);

/** Writes four counts as float64. */
@inline
function storeCounts(counts: v128, values: Pointer<f64>): void {
  v128.store(values.address, f64x2.convert_low_i32x4_s(counts));
  v128.store(values.address, f64x2.convert_low_i32x4_s(v128.shuffle<i64>(counts, counts, 1, 1)), 16);
}

/** Reads eight entries of two bytes, which follow the position `previous`. Returns the last position. */
@inline
function decodeEight(steps: v128, counts: v128, previous: i32, positions: Pointer<i32>, values: Pointer<f64>): i32 {
  // Running sums of the steps, within each half of the vector.
  steps = i16x8.add(steps, i64x2.shl(steps, 16));
  steps = i16x8.add(steps, i64x2.shl(steps, 32));
  const front = i32x4.add(i32x4.extend_low_i16x8_u(steps), i32x4.splat(previous));
  const back = i32x4.add(i32x4.extend_high_i16x8_u(steps), v128.shuffle<i32>(front, front, 3, 3, 3, 3));
  v128.store(positions.address, front);
  v128.store(positions.address, back, 16);
  storeCounts(i32x4.extend_low_i16x8_u(counts), values);
  storeCounts(i32x4.extend_high_i16x8_u(counts), values.from(4));
  return previous + i16x8.extract_lane_u(steps, 3) + i16x8.extract_lane_u(steps, 7);
}

/** Reads `length` bytes of code, keeping the bits of each position that are in `mask`. Returns the entry count. */
export function decode(code: Pointer<u8>, length: i32, mask: i32, positions: Pointer<i32>, values: Pointer<f64>): i32 {
  let count = 0;
  let position = 0;
  let at = 0;
  while (at < length) {
    // Entries are read one by one only up to the next that is longer than two bytes, and at the end.
    let last = length - 1;
    for (; at + 16 <= length; at += 16, count += 8) {
      const counts = i16x8.shr_u(code.vector(at), 8);
      const steps = i16x8.shr_u(i16x8.shl(code.vector(at), 8), 8);
      const isLong = v128.or(i16x8.eq(steps, i16x8.splat(JUMP)), i16x8.gt_s(counts, v128.load16_splat(LARGEST_COUNT)));
      if (v128.any_true(isLong)) {
        last = at + ctz(i8x16.bitmask(isLong));
        break;
      }
      position = decodeEight(steps, counts, position, positions.from(count), values.from(count));
    }
    for (; at <= last; count++) {
      const step = code[at++];
      if (step != JUMP) {
        position += step;
      } else {
        position = code.from(at).cast<i32>()[0] & mask;
        at += 4;
      }
      positions[count] = position;
      at = readValue(code, at, values.from(count));
    }
  }
  return count;
}

/** The counts of consecutive cells, each cell's genes rising: the host's `BlockView`. */
@unmanaged
export class Block {
  /** Cell `i` has the code from `starts[i]` up to `starts[i + 1]`. */
  starts: Pointer<i32>;
  code: Pointer<u8>;

  /** Reads a cell's genes and values, and returns how many there are. */
  @inline
  read(cell: i32, genes: Pointer<i32>, values: Pointer<f64>): i32 {
    const start = this.starts[cell];
    return decode(this.code.from(start), this.starts[cell + 1] - start, GENE_MASK, genes, values);
  }
}

/**
 * Finds where each cell starts in `length` bytes of code, and returns the number of entries. Returns -1 where the
 * positions do not rise or a value is zero, which `sortCode` mends. `isUnusual` receives 1 if some value is not a whole
 * number from 0 to 2³¹.
 */
export function indexBlock(code: Pointer<u8>, length: i32, starts: Pointer<i32>, isUnusual: Pointer<i32>): i32 {
  let unusual = false;
  let count = 0;
  let position = -1;
  let cell = 0;
  for (let at = 0; at < length; count++) {
    const step = code[at];
    if (step != JUMP) {
      position += step;
      at++;
    } else {
      const target = code.from(at + 1).cast<i32>()[0];
      if (target <= position) return -1;
      position = target;
      while (cell <= position >> GENE_BITS) starts[cell++] = at;
      at += 5;
    }

    const tag = code[at++];
    if (tag == 0) return -1;
    if (tag < FLOAT32) continue;
    const value = taggedValue(code, at, tag);
    unusual = unusual || value != floor(value) || value < 0.0 || value > <f64>i32.MAX_VALUE;
    at += taggedBytes(tag);
  }
  while (cell <= BLOCK_CELLS) starts[cell++] = length;
  isUnusual[0] = <i32>unusual;
  return count;
}
