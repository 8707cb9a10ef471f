// Clinger (1990), "How to read floating point numbers accurately": where the digits and the power of ten are both
// exact in float64, one multiplication or division gives the correctly rounded number.
import { Pointer } from "../support/pointer";

const ZERO: u32 = 0x30;
const PLUS: u8 = 0x2b;
const MINUS: u8 = 0x2d;
const POINT: u8 = 0x2e;
const LOWER_E: u8 = 0x65;
const LOWER_CASE_BIT: u8 = 0x20;

const LARGEST_EXACT_POWER = 22;
const LARGEST_EXACT_DIGITS: u64 = 1 << 53;

/** The value of a digit, or more than 9 for any other byte. */
@inline
function digitAt(text: Pointer<u8>, at: i32): u32 {
  return <u32>text[at] - ZERO;
}

/** The number that one to eight digits spell. Each multiplication joins neighbouring groups of digits in pairs. */
@inline
export function readDigits(text: Pointer<u8>, start: i32, length: i32): i32 {
  const unused: u64 = 64 - 8 * length;
  const ones = (load<u64>(text.from(start).address) << unused) & 0x0f0f0f0f0f0f0f0f;
  const hundreds = (ones * 10 + (ones >> 8)) & 0x00ff00ff00ff00ff;
  const myriads = (hundreds * 100 + (hundreds >> 16)) & 0x0000ffff0000ffff;
  return <i32>(myriads * 10000 + (myriads >> 32));
}

/** A bit for each of the 16 bytes from `start` on that is not a digit. */
@inline
export function nonDigits(text: Pointer<u8>, start: i32): i32 {
  const digits = i8x16.sub(text.vector(start), i8x16.splat(<i8>ZERO));
  return i8x16.bitmask(i8x16.gt_u(digits, i8x16.splat(9)));
}

/** The decimal number from `start` up to `end`, or NaN where it is malformed or takes more work to round correctly. */
export function readDecimal(text: Pointer<u8>, start: i32, end: i32): f64 {
  let at = start;
  if (text[at] == MINUS || text[at] == PLUS) at++;
  const firstDigit = at;
  let point = -1;
  let digits: u64 = 0;
  let exponent = 0;
  for (; at < end; at++) {
    const digit = digitAt(text, at);
    if (digit > 9) {
      if (text[at] != POINT || point >= 0) break;
      point = at;
    } else if (digits * 10 + digit <= LARGEST_EXACT_DIGITS) {
      digits = digits * 10 + digit;
    } else if (digit == 0) {
      exponent++;
    } else {
      return NaN;
    }
  }
  if (at - firstDigit == <i32>(point >= 0)) return NaN;
  if (point >= 0) exponent -= at - point - 1;

  if (at < end) {
    if ((text[at++] | LOWER_CASE_BIT) != LOWER_E) return NaN;
    const sign = text[at] == MINUS ? -1 : 1;
    if (text[at] == MINUS || text[at] == PLUS) at++;
    if (at == end || end - at > 8 || ctz(nonDigits(text, at)) < end - at) return NaN;
    exponent += sign * readDigits(text, at, end - at);
  }
  if (abs(exponent) > LARGEST_EXACT_POWER) return NaN;

  let power = 1.0;
  for (let left = abs(exponent); left > 0; left--) power *= 10.0;
  const magnitude = exponent < 0 ? <f64>digits / power : <f64>digits * power;
  return text[start] == MINUS ? -magnitude : magnitude;
}
