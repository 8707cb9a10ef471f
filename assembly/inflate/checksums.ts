// The checksums of gzip and zip (RFC 1952, section 8) and of zlib (RFC 1950, section 8.2).
import { Pointer } from "../support/pointer";

const POLYNOMIAL: u32 = 0xedb88320;

// Russell (2024), "Chorba: a novel CRC32 implementation". x³⁰⁰ + x¹⁵⁵ + x¹¹⁷ + x⁸⁹ + 1 is a multiple of the polynomial, and
// so is its square, and the square of that. Division by it takes a whole word a step, and leaves 300 words with the same
// checksum as all. Those are divided in bytes, and only the last 300 go a bit at a time.
const DEGREE = 300;

/** So many words of the quotient are kept at a time, which stay in the first cache. */
const QUOTIENT_WORDS = 1200;

/** The quotient, and then the remainder. */
export const CRC_SCRATCH_BYTES = 16 * (QUOTIENT_WORDS + DEGREE + 1);


@inline
function add<Word>(a: Word, b: Word): Word {
  return isVector<Word>() ? v128.xor(a, b) : a ^ b;
}

/** Adds to each word what the `DEGREE` words of the quotient before it have left for it. */
function divideWords<Word>(words: Pointer<Word>, count: i32, quotient: Pointer<Word>, target: Pointer<Word>): void {
  for (let i = 0; i < count; i++) {
    const last = quotient.from(i);
    target[i] = add(add(add(words[i], last[0]), add(last[89], last[117])), last[155]);
  }
}

/** Writes the remainder of at least `DEGREE` words, with `first` added to their start, and returns its bytes. */
function divide<Word>(first: u32, bytes: Pointer<u8>, length: i32, scratch: Pointer<u8>, remainder: Pointer<u8>): i32 {
  const words = bytes.cast<Word>();
  const quotient = scratch.cast<Word>();
  const count = length / sizeof<Word>() - DEGREE;
  quotient.clear(DEGREE);
  scratch.cast<u32>()[0] = first;
  for (let done = 0; done < count;) {
    const taken = min(count - done, QUOTIENT_WORDS - DEGREE);
    divideWords(words.from(done), taken, quotient, quotient.from(DEGREE));
    quotient.copyFrom(quotient.from(taken), DEGREE);
    done += taken;
  }
  quotient.from(DEGREE).clear(DEGREE);
  divideWords(words.from(count), DEGREE, quotient, remainder.cast<Word>());
  const loose = length % sizeof<Word>();
  remainder.from(DEGREE * sizeof<Word>()).copyFrom(bytes.from(length - loose), loose);
  return DEGREE * sizeof<Word>() + loose;
}

function addBits(remainder: u32, bytes: Pointer<u8>, length: i32): u32 {
  for (let at = 0; at < length; at++) {
    remainder ^= bytes[at];
    for (let bit = 0; bit < 8; bit++) remainder = (remainder >> 1) ^ (-(remainder & 1) & POLYNOMIAL);
  }
  return remainder;
}


@unmanaged
class CrcJob {
  bytes: Pointer<u8>;
  length: i32;
  /** The checksum of the bytes before these. */
  previous: u32;
  /** `CRC_SCRATCH_BYTES`. */
  scratch: Pointer<u8>;
}

export function crc32(job: CrcJob): i32 {
  if (job.length < 16 * DEGREE) return ~addBits(~job.previous, job.bytes, job.length);
  const rest = job.scratch.from(16 * QUOTIENT_WORDS);
  const length = divide<v128>(~job.previous, job.bytes, job.length, job.scratch, rest);
  return ~addBits(0, rest, divide<u8>(0, rest, length, job.scratch, rest));
}

const ADLER_MODULUS: u64 = 65521;

/** With more, a lane of the sum of sums could overflow. */
const ADLER_VECTORS = 2048;

export function adler32(bytes: Pointer<u8>, length: i32): u32 {
  let sum: u64 = 1;
  let sumOfSums: u64 = 0;
  let at = 0;
  while (at + 16 <= length) {
    const vectors = min((length - at) >> 4, ADLER_VECTORS);
    let sums = i32x4.splat(0);
    let earlier = sums;
    let weighted = sums;
    for (let left = vectors; left > 0; left--, at += 16) {
      const low = v128.load8x8_u(bytes.from(at).address);
      const high = v128.load8x8_u(bytes.from(at).address, 8);
      earlier = i32x4.add(earlier, sums);
      sums = i32x4.add(sums, i32x4.extadd_pairwise_i16x8_u(i16x8.add(low, high)));
      weighted = i32x4.add(weighted, i32x4.dot_i16x8_s(low, i16x8(16, 15, 14, 13, 12, 11, 10, 9)));
      weighted = i32x4.add(weighted, i32x4.dot_i16x8_s(high, i16x8(8, 7, 6, 5, 4, 3, 2, 1)));
    }
    sumOfSums = (sumOfSums + (sum * vectors + total(earlier)) * 16 + total(weighted)) % ADLER_MODULUS;
    sum = (sum + total(sums)) % ADLER_MODULUS;
  }
  for (; at < length; at++) sumOfSums += sum += bytes[at];
  return <u32>(((sumOfSums % ADLER_MODULUS) << 16) | (sum % ADLER_MODULUS));
}

function total(lanes: v128): u64 {
  const pairs = i64x2.add(i64x2.extend_low_i32x4_u(lanes), i64x2.extend_high_i32x4_u(lanes));
  return i64x2.extract_lane(pairs, 0) + i64x2.extract_lane(pairs, 1);
}
