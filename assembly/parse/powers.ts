// Powers of ten, on which reading and printing a number both rest.
import { Pointer } from "../support/pointer";

/** So many decimal digits always fit in 64 bits. */
export const MOST_DIGITS = 19;

/** The exponents that a float64 can call for. */
export const LEAST_POWER = -326;
export const GREATEST_POWER = 324;

/** The host works these out, since they would take 10 kB to download. Each 64-bit word is two of its elements. */
@unmanaged
export class Powers {
  /** 10⁰ to 10¹⁹, a word each. */
  whole: Pointer<u32>;
  /** For each power from the least on, its first 128 bits plus one: the low word, and then the high one. */
  leading: Pointer<u32>;
}

/** The place of the first bit of a power of ten. 1741647 / 2¹⁹ is close enough to log₂ 10 for every exponent here. */
@inline
export function firstBitOfPower(exponent: i32): i32 {
  return (exponent * 1741647) >> 19;
}

/**
 * The first 64 of the 192 bits of `factor` times the leading bits of a power. The last of them is set if the product has
 * any more, so that rounding the result again is as good as rounding once. The lowest word holds only the table's error.
 */
@inline
export function timesPower(powers: Powers, factor: u64, exponent: i32): u64 {
  const power = powers.leading.cast<u64>().from(2 * (exponent - LEAST_POWER));
  const carried = highWordOfProduct(factor, power[0]);
  const middle = factor * power[1] + carried;
  const first = highWordOfProduct(factor, power[1]) + <u64>(middle < carried);
  return first | (<u64>(middle != 0));
}

/** WebAssembly has no instruction for this, so it is long multiplication on halves. */
@inline
function highWordOfProduct(a: u64, b: u64): u64 {
  const aLow = <u64>(<u32>a);
  const bLow = <u64>(<u32>b);
  const first = (a >> 32) * bLow + ((aLow * bLow) >> 32);
  const second = aLow * (b >> 32) + <u64>(<u32>first);
  return (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32);
}
