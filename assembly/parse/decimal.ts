// Clinger (1990), "How to read floating point numbers accurately": where the digits and the power of ten are both
// exact in float64, one multiplication or division gives the correctly rounded number.
import { Pointer } from "../support/pointer";

const ZERO: u32 = 0x30;
const PLUS: u8 = 0x2b;
const MINUS: u8 = 0x2d;
const POINT: u8 = 0x2e;
const LOWER_E: u8 = 0x65;
const LOWER_CASE_BIT: u8 = 0x20;

const LONGEST_EXPONENT = 4;
const LARGEST_EXACT_POWER = 22;
const LARGEST_EXACT_DIGITS: u64 = 1 << 53;

/** The value of a digit, or more than 9 for any other byte. */
@inline
export function digitAt(text: Pointer<u8>, at: i32): u32 {
  return <u32>text[at] - ZERO;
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
    if (at == end || end - at > LONGEST_EXPONENT) return NaN;
    let written = 0;
    for (; digitAt(text, at) <= 9; at++) written = written * 10 + digitAt(text, at);
    if (at < end) return NaN;
    exponent += sign * written;
  }
  if (abs(exponent) > LARGEST_EXACT_POWER) return NaN;

  let power = 1.0;
  for (let left = abs(exponent); left > 0; left--) power *= 10.0;
  const magnitude = exponent < 0 ? <f64>digits / power : <f64>digits * power;
  return text[start] == MINUS ? -magnitude : magnitude;
}
