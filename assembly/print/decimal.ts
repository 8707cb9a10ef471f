// The shortest digits that read back as a float64: Giulietti (2020), "The Schubfach way to render doubles". They are laid
// out as by ECMAScript's Number::toString. Each function gives where its text ends, and may spoil the 32 bytes after that.
import { firstBitOfPower, Powers, timesPower } from "../parse/powers";
import { EIGHT_ZEROS, LETTERS_INF, LETTERS_NA, LOWER_E, MINUS, PLUS, POINT, ZERO } from "../support/ascii";
import { Pointer } from "../support/pointer";

/** As in -0.0000012345678901234567. */
export const LONGEST_NUMBER = 25;

const FRACTION_BITS: u64 = 52;
const LEADING_BIT: u64 = 1 << FRACTION_BITS;

/** A float is its significand, taken as a whole number, times two to its stored exponent less this. */
const EXPONENT_BIAS = 1075;

/** log₁₀ 2 and log₁₀ 4/3, in units of 2⁻²². */
const LOG_OF_TWO = 1262611;
const LOG_OF_FOUR_THIRDS = 524031;

const MOST_SIGNIFICANT = 17;
const TEN_TO_THE_EIGHTH: u64 = 100_000_000;

/** With more digits than this before the point, or more zeros after it, a number gets an exponent. */
const MOST_WHOLE_DIGITS = 21;
const MOST_LEADING_ZEROS = 5;

const ROUNDED_DECIMALS = 6;
const ROUNDED_UNITS = 1e6;

/** Below this, six decimals make at most 15 digits, which a float holds. */
const LARGEST_ROUNDED = 999_999_999.0;

/** Prints a number with every digit that it needs. NaN and infinity are NA and Inf, as in R. */
export function printNumber(powers: Powers, value: f64, text: Pointer<u8>): Pointer<u8> {
  if (isNaN(value)) return printLetters(LETTERS_NA, 2, text);
  const start = printSign(value, text);
  const size = abs(value);
  if (size == floor(size) && size < <f64>TEN_TO_THE_EIGHTH) return printSmallWhole(<u64>(<i32>size), start);
  return isFinite(size) ? printShortest(powers, size, start) : printLetters(LETTERS_INF, 3, start);
}

/** Prints a number with six decimals at most. */
export function printRounded(powers: Powers, value: f64, text: Pointer<u8>): Pointer<u8> {
  if (!(abs(value) < LARGEST_ROUNDED) || value == floor(value)) return printNumber(powers, value, text);
  const units = Math.round(value * ROUNDED_UNITS);
  if (units == 0.0) return printSmallWhole(0, text);
  const digits = <u64>(<i64>abs(units));
  const start = printSign(units, text);
  return digits < TEN_TO_THE_EIGHTH
    ? printMillionths(digits, start)
    : printDigits(powers, digits, -ROUNDED_DECIMALS, start);
}

/** For a positive number below 100, as most scores and coordinates are: a word holds its digits. */
@inline
function printMillionths(millionths: u64, text: Pointer<u8>): Pointer<u8> {
  const digits = splitDigits(millionths);
  const hasTens = <i32>((digits & 0xff) != 0);
  const decimals = digits >> 16;
  text[0] = ZERO + <u8>digits;
  text[hasTens] = ZERO + <u8>(digits >> 8);
  text[hasTens + 1] = POINT;
  text.from(hasTens + 2).cast<u64>()[0] = decimals | EIGHT_ZEROS;
  const places = 8 - <i32>(clz(decimals) >> 3);
  return text.from(hasTens + 1 + <i32>(places > 0) + places);
}


@inline
function printLetters(letters: u32, count: i32, text: Pointer<u8>): Pointer<u8> {
  text.cast<u32>()[0] = letters;
  return text.from(count);
}

/** Without a branch, since signs are hard to foresee. */
@inline
function printSign(value: f64, text: Pointer<u8>): Pointer<u8> {
  text[0] = MINUS;
  return text.from(<i32>(value < 0.0));
}

/** For a number of eight digits at most. */
@inline
function printSmallWhole(value: u64, text: Pointer<u8>): Pointer<u8> {
  const digits = splitDigits(value);
  // The last digit stays, even if it is a zero.
  const leadingZeros = ctz(digits | ((<u64>1) << 56)) >> 3;
  text.cast<u64>()[0] = (digits | EIGHT_ZEROS) >> (leadingZeros << 3);
  return text.from(8 - <i32>leadingZeros);
}

/** The eight digits of a number, a byte each and the first lowest. The products and shifts divide by 100 and by 10. */
@inline
function splitDigits(value: u64): u64 {
  const firstFour = <u64>(<u32>value / 10_000);
  const fours = firstFour | ((value - firstFour * 10_000) << 32);
  const firstPairs = ((fours * 5243) >> 19) & 0x0000007f0000007f;
  const pairs = firstPairs | ((fours - firstPairs * 100) << 16);
  const tens = ((pairs * 103) >> 10) & 0x000f000f000f000f;
  return tens | ((pairs - tens * 10) << 8);
}

/** For a positive and finite number. */
function printShortest(powers: Powers, size: f64, text: Pointer<u8>): Pointer<u8> {
  const bits = reinterpret<u64>(size);
  const stored = <i32>(bits >> FRACTION_BITS);
  const fraction = bits & (LEADING_BIT - 1);
  const significand = stored > 0 ? fraction | LEADING_BIT : fraction;
  const twos = max(stored, 1) - EXPONENT_BIAS;
  // Below a power of two, floats lie twice as close.
  const isLopsided = fraction == 0 && stored > 1;

  // In units of this power of ten, the numbers that round to `size` span at least 1 and less than 10.
  const exponent = (twos * LOG_OF_TWO - (isLopsided ? LOG_OF_FOUR_THIRDS : 0)) >> 22;
  const shift = <u64>(twos + firstBitOfPower(-exponent) + 1);
  // These three are in quarters of a unit. The ends of the span round to an even significand, and so not to an odd one.
  const isOdd = significand & 1;
  const exact = timesPower(powers, (significand * 4) << shift, -exponent);
  const least = timesPower(powers, (significand * 4 - 2 + <u64>isLopsided) << shift, -exponent) + isOdd;
  const most = timesPower(powers, (significand * 4 + 2) << shift, -exponent) - isOdd;

  // The span holds one multiple of ten at most, which has the fewest digits. Failing that, the nearest whole number in it.
  const multipleOfTen = (most / 40) * 10;
  const below = exact >> 2;
  const isNearerAbove = (exact & 3) + (below & 1) > 2;
  const nearest = below + ((<u64>isNearerAbove) | (<u64>(below * 4 < least)));
  return printDigits(powers, select(multipleOfTen, nearest, multipleOfTen * 4 >= least), exponent, text);
}

/** Prints `digits` times a power of ten. There are 1 to 17 of them, and the last may be zeros. */
function printDigits(powers: Powers, digits: u64, exponent: i32, text: Pointer<u8>): Pointer<u8> {
  const whole = powers.whole.cast<u64>();
  const atLeast = ((64 - <i32>clz(digits)) * LOG_OF_TWO) >> 22;
  const count = atLeast + <i32>(digits >= whole[atLeast]);
  const beforePoint = count + exponent;

  // Filled out to 17 digits, they are one and then two words of eight.
  const filled = digits * whole[MOST_SIGNIFICANT - count];
  const firstNine = filled / TEN_TO_THE_EIGHTH;
  const first = <u64>(<u32>firstNine / <u32>TEN_TO_THE_EIGHTH);
  const middle = splitDigits(firstNine - first * TEN_TO_THE_EIGHTH);
  const last = splitDigits(filled - firstNine * TEN_TO_THE_EIGHTH);
  const significant = MOST_SIGNIFICANT - ((<i32>select(clz(last), clz(middle) + 64, last != 0)) >> 3);

  const hasExponent = beforePoint > MOST_WHOLE_DIGITS || beforePoint < -MOST_LEADING_ZEROS;
  const isBelowOne = beforePoint <= 0 && !hasExponent;
  // Below one, the digits follow a zero for the units, and those after the point.
  const zeros = select(1 - beforePoint, 0, isBelowOne);
  text.cast<u64>()[0] = EIGHT_ZEROS;
  text[zeros] = ZERO + <u8>first;
  const words = text.from(zeros + 1).cast<u64>();
  words[0] = middle | EIGHT_ZEROS;
  words[1] = last | EIGHT_ZEROS;
  words[2] = EIGHT_ZEROS;

  const point = select(1, max(beforePoint, 1), hasExponent);
  const end = insertPoint(text, point, zeros + significant);
  return hasExponent ? printExponent(beforePoint - 1, end) : end;
}

/** Puts a point after the first `point` of `length` digits, unless none follow it. */
@inline
function insertPoint(text: Pointer<u8>, point: i32, length: i32): Pointer<u8> {
  if (length <= point) return text.from(point);
  const further = text.from(point + 16).cast<u64>()[0];
  text.setVector(point + 1, text.vector(point));
  text.from(point + 17).cast<u64>()[0] = further;
  text[point] = POINT;
  return text.from(length + 1);
}

function printExponent(exponent: i32, text: Pointer<u8>): Pointer<u8> {
  text[0] = LOWER_E;
  text[1] = exponent < 0 ? MINUS : PLUS;
  return printSmallWhole(<u64>abs(exponent), text.from(2));
}
