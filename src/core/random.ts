// Matsumoto and Nishimura (1998), "Mersenne Twister: a 623-dimensionally equidistributed uniform pseudo-random
// number generator", seeded and scaled so that its numbers are R's.
import { readArgument } from "./options.js";
import * as is from "./rules.js";

/** A stream of random numbers. */
export interface Rng {
  /** A number strictly between 0 and 1. */
  uniform(): number;
}

const STATE_WORDS = 624;
const TWIST_OFFSET = 397;
const TWIST_MATRIX = 0x9908b0df;

/** How many outputs of the seeding generator come before the first word of the state. */
const SEEDING_SKIP = 51;

/**
 * A seeded stream of random numbers: the one that R has after `set.seed(seed)`.
 *
 * @example
 * createRng(42).uniform()
 */
export function createRng(seed?: number): Rng {
  let word = readArgument("createRng", "seed", seed, is.seed());
  const state = new Int32Array(STATE_WORDS);
  for (let i = -SEEDING_SKIP; i < STATE_WORDS; i++) {
    word = (Math.imul(word, 69069) + 1) | 0;
    if (i >= 0) state[i] = word;
  }

  let position = 0;
  return {
    uniform(): number {
      const next = (position + 1) % STATE_WORDS;
      const joined = (state[position] & 0x80000000) | (state[next] & 0x7fffffff);
      let bits = state[(position + TWIST_OFFSET) % STATE_WORDS] ^ (joined >>> 1) ^ (-(joined & 1) & TWIST_MATRIX);
      state[position] = bits;
      position = next;

      bits ^= bits >>> 11;
      bits ^= (bits << 7) & 0x9d2c5680;
      bits ^= (bits << 15) & 0xefc60000;
      bits ^= bits >>> 18;
      return (bits >>> 0 || 0.5) / 2 ** 32;
    },
  };
}
