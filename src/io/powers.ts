// The powers of ten with which the kernels read and print numbers. See assembly/parse/powers.ts.
import { GREATEST_POWER, LEAST_POWER, MOST_DECIMAL_DIGITS } from "#generated/kernels";
import type { Scope, Span } from "../engine/index.js";

/** The kernels read and write text by whole vectors, so they may touch this many bytes after its end. */
export const SPARE_BYTES = 64;

const WHOLE_WORDS = MOST_DECIMAL_DIGITS + 1;

/** A power of two that leaves over 128 bits when it is divided by the largest power of ten. */
const DIVIDEND_BITS = 1280;

let table: Uint32Array | undefined;

export function uploadPowers(scope: Scope): Record<"whole" | "leading", Span<Uint32Array>> {
  const words = scope.upload(Uint32Array, (table ??= tabulatePowers()));
  return { whole: words, leading: words.part(2 * WHOLE_WORDS) };
}

function tabulatePowers(): Uint32Array {
  const words = new BigUint64Array(WHOLE_WORDS + 2 * (GREATEST_POWER - LEAST_POWER + 1));
  function setLeading(exponent: number, scaledPower: bigint): void {
    const length = DIVIDEND_BITS + Math.floor(exponent * Math.log2(10)) + 1;
    const leading = (scaledPower >> BigInt(length - 128)) + 1n;
    const at = WHOLE_WORDS + 2 * (exponent - LEAST_POWER);
    words[at] = leading;
    words[at + 1] = leading >> 64n;
  }
  const one = 1n << BigInt(DIVIDEND_BITS);
  for (let exponent = 0; exponent < WHOLE_WORDS; exponent++) words[exponent] = 10n ** BigInt(exponent);
  for (let exponent = 0, power = one; exponent <= GREATEST_POWER; power *= 10n) setLeading(exponent++, power);
  for (let exponent = 0, power = one; exponent >= LEAST_POWER; power /= 10n) setLeading(exponent--, power);
  return new Uint32Array(words.buffer);
}
