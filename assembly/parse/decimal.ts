// Clinger (1990), "How to read floating point numbers accurately": where the digits and the power of ten are both
// exact in float64, one division gives the correctly rounded number. Otherwise the first 128 bits of the power nearly
// always settle it: Lemire (2021), "Number parsing at a gigabyte per second".
import { EIGHT_ZEROS, LOWER_CASE_BIT, LOWER_E, MINUS, PLUS, POINT, ZERO } from "../support/ascii";
import { Pointer } from "../support/pointer";
import { firstBitOfPower, GREATEST_POWER, LEAST_POWER, MOST_DIGITS, Powers, timesPower } from "./powers";

const LONGEST_EXPONENT = 4;
export const LARGEST_EXACT_DIGITS: u64 = 1 << 53;

const FRACTION_BITS = 52;
const INFINITE_EXPONENT = 0x7ff;

/** Adding the first to eight digits' values sets none of the bits of the second. Any other byte sets its own. */
const PAST_NINE: u64 = 0x7676767676767676;
const TOP_BITS: u64 = 0x8080808080808080;

/** The value of a digit, or more than 9 for any other byte. */
@inline
export function digitAt(text: Pointer<u8>, at: i32): u32 {
  return <u32>text[at] - <u32>ZERO;
}

/**
 * The decimal number from `start` up to `end`, correctly rounded. It is NaN where the text is malformed, and in the rare
 * cases that take more work: over 19 significant digits, a tie between two floats, and overflow or underflow.
 * The byte at `end` must be no part of a number, and the 7 after it must exist.
 */
@inline
export function readDecimal(powers: Powers, text: Pointer<u8>, start: i32, end: i32, mark: u8 = POINT): f64 {
  const isNegative = text[start] == MINUS;
  const firstDigit = start + ((<i32>isNegative) | (<i32>(text[start] == PLUS)));
  // Up to eight digits at a time, so that no branch depends on the length of a short number.
  let count = countDigits(text, firstDigit);
  let at = firstDigit + count;
  const whole = powers.whole.cast<u64>();
  const length = end - firstDigit;
  // The digits of most decimals fit one word, once the mark is out of the way.
  if (length <= 9 && length > 1 && count < 8 && text[at] == mark) {
    const values = withoutMark(text, firstDigit, count);
    if (countValues(values) >= length - 1) {
      return withSign(<f64>(<i32>joinValues(values, length - 1)) / <f64>(<i64>whole[end - at - 1]), isNegative);
    }
  }
  let digits = joinDigits(text, firstDigit, count);
  if (at == end) return count == 0 ? NaN : withSign(<f64>(<i32>digits), isNegative);

  let markAt = -1;
  do {
    if (text[at] == mark && markAt < 0) markAt = at++;
    else if (count < 8) break;
    count = countDigits(text, at);
    if (digits >= whole[MOST_DIGITS - count]) return NaN;
    digits = digits * whole[count] + joinDigits(text, at, count);
    at += count;
  } while (at < end);
  if (at - firstDigit == <i32>(markAt >= 0)) return NaN;

  const decimals = markAt < 0 ? 0 : at - markAt - 1;
  let magnitude: f64;
  if (at < end) magnitude = withExponent(powers, digits, decimals, text.from(at), end - at);
  else if (digits > LARGEST_EXACT_DIGITS || decimals >= MOST_DIGITS) magnitude = scaled(powers, digits, -decimals);
  else magnitude = <f64>(<i64>digits) / <f64>(<i64>whole[decimals]);
  return withSign(magnitude, isNegative);
}

/** Without a branch, since signs are hard to foresee. */
@inline
function withSign(magnitude: f64, isNegative: bool): f64 {
  return reinterpret<f64>(reinterpret<u64>(magnitude) | ((<u64>isNegative) << 63));
}

/** How many of the next eight bytes are digits, up to the first that is not. */
@inline
export function countDigits(text: Pointer<u8>, at: i32): i32 {
  return countValues(valuesAt(text, at));
}

/** The number that the next `count` digits make. */
@inline
export function joinDigits(text: Pointer<u8>, at: i32, count: i32): u64 {
  return joinValues(valuesAt(text, at), count);
}

/** The next eight bytes as one word, in which each digit has become its value. */
@inline
function valuesAt(text: Pointer<u8>, at: i32): u64 {
  return text.from(at).cast<u64>()[0] ^ EIGHT_ZEROS;
}

/** As `valuesAt`, from nine bytes less the one that follows the first `count`. */
@inline
function withoutMark(text: Pointer<u8>, at: i32, count: i32): u64 {
  const before = ((<u64>1) << (8 * count)) - 1;
  return (valuesAt(text, at) & before) | (valuesAt(text, at + 1) & ~before);
}


@inline
function countValues(values: u64): i32 {
  return (<i32>ctz(((values + PAST_NINE) | values) & TOP_BITS)) >> 3;
}


@inline
function joinValues(values: u64, count: i32): u64 {
  // In two steps, since a shift by 64 does nothing.
  const halfShift = <u64>(32 - 4 * count);
  const eight = (values << halfShift) << halfShift;
  const pairs = (eight * 10 + (eight >> 8)) & 0x00ff00ff00ff00ff;
  const fours = (pairs * 100 + (pairs >> 16)) & 0x0000ffff0000ffff;
  return <u64>(<u32>(fours * 10_000 + (fours >> 32)));
}

/** `rest` should be an exponent, such as "e-05". */
function withExponent(powers: Powers, digits: u64, decimals: i32, rest: Pointer<u8>, length: i32): f64 {
  if ((rest[0] | LOWER_CASE_BIT) != LOWER_E) return NaN;
  let at = 1 + ((<i32>(rest[1] == MINUS)) | (<i32>(rest[1] == PLUS)));
  if (at >= length || length - at > LONGEST_EXPONENT) return NaN;
  let written = 0;
  for (; at < length; at++) {
    if (digitAt(rest, at) > 9) return NaN;
    written = written * 10 + digitAt(rest, at);
  }
  return scaled(powers, digits, select(-written, written, rest[1] == MINUS) - decimals);
}

/** The float nearest to `digits` times a power of ten, or NaN. */
function scaled(powers: Powers, digits: u64, exponent: i32): f64 {
  if (digits == 0) return 0.0;
  if (exponent < LEAST_POWER || exponent > GREATEST_POWER) return NaN;
  const shift = clz(digits);
  const product = timesPower(powers, digits << shift, exponent);
  // What a float has no room for is a half, or too nearly so to tell.
  const dropped = (product << clz(product)) << (FRACTION_BITS + 1);
  if (dropped == (<u64>1) << 63) return NaN;

  // Halved, since it is the conversion of a signed word that takes one instruction.
  const rounded = reinterpret<i64>(<f64>(<i64>((product >> 1) | (product & 1))));
  const doublings = <i64>(firstBitOfPower(exponent) + 2 - <i32>shift);
  const biasedExponent = (rounded >> FRACTION_BITS) + doublings;
  if (biasedExponent <= 0 || biasedExponent >= INFINITE_EXPONENT) return NaN;
  return reinterpret<f64>(rounded + (doublings << FRACTION_BITS));
}
