// Matsumoto and Nishimura (1998), "Mersenne Twister: a 623-dimensionally equidistributed uniform pseudo-random
// number generator", seeded and scaled so that its numbers are R's.
import { refuseOptions } from "./no-options.js";
import { EigengeneError } from "./errors.js";
import { readArgument } from "./options.js";
import { inCode } from "./phrase.js";
import * as is from "./rules.js";

/** A stream of random numbers. */
export interface Rng {
  /** A number strictly between 0 and 1. */
  uniform(): number;
}

const STATE_WORDS = 624;
const TWIST_OFFSET = 397;

/** How many outputs of the seeding generator come before the first word of the state. */
const SEEDING_SKIP = 51;

/** To draw less than this share of some numbers, listing them all would be most of the work. */
const FEW_OF_MANY = 0.01;

/** The cap on a rejection sampler. One that accepts a tenth of its attempts reaches it with a chance of 1e-46. */
export const MOST_ATTEMPTS = 1000;

/**
 * A seeded stream of random numbers: the one that R has after `set.seed(seed)`. Pass it as `rng`; each draw moves it
 * on.
 *
 * @param seed Any 32-bit integer. By default 1.
 *
 * @example
 * createRng(42).uniform()
 */
export function createRng(seed?: number, ...extra: []): Rng {
  refuseOptions("createRng", extra);
  let word = readArgument("createRng", "seed", seed, is.seed());
  const state = new Int32Array(STATE_WORDS);
  for (let i = -SEEDING_SKIP; i < STATE_WORDS; i++) {
    word = (Math.imul(word, 69069) + 1) | 0;
    if (i >= 0) state[i] = word;
  }

  return twister(state);
}

/** A stream that differs in every run. It is of the same kind as a seeded one, so that samplers are compiled for one. */
export function unseededRng(): Rng {
  return twister(new Int32Array(STATE_WORDS).map(() => Math.random() * 2 ** 32));
}

function twister(state: Int32Array): Rng {
  let position = 0;
  return {
    uniform(): number {
      const at = position;
      const next = at + 1 < STATE_WORDS ? at + 1 : 0;
      const far = at + TWIST_OFFSET < STATE_WORDS ? at + TWIST_OFFSET : at + TWIST_OFFSET - STATE_WORDS;
      const joined = (state[at] & 0x80000000) | (state[next] & 0x7fffffff);
      let bits = state[far] ^ (joined >>> 1) ^ (((joined << 31) >> 31) & 0x9908b0df);
      state[at] = bits;
      position = next;

      bits ^= bits >>> 11;
      bits ^= (bits << 7) & 0x9d2c5680;
      bits ^= (bits << 15) & 0xefc60000;
      bits ^= bits >>> 18;
      return (bits === 0 ? 0.5 : bits >>> 0) / 2 ** 32;
    },
  };
}

/** A whole number from 0 to `count` − 1, each as likely: the one that R's `sample` would draw, less 1. */
export function randomIndex(rng: Rng, count: number): number {
  const bits = count > 2 ** 32 ? Math.ceil(Math.log2(count)) : 32 - Math.clz32(count - 1);
  // Each uniform value gives 16 bits, and the first gives those that are left over.
  const leadingBits = (1 << (bits & 15)) - 1;
  // More than half of all attempts succeed, so only a generator that is not random can use them up.
  for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
    let index = (rng.uniform() * 65536) & leadingBits;
    for (let filled = 16; filled <= bits; filled += 16) index = index * 65536 + ((rng.uniform() * 65536) | 0);
    if (index < count) return index;
  }
  throw notRandom();
}

/** `size` different whole numbers below `count`, in random order: R's `sample(count, size) - 1`. */
export function randomIndices(rng: Rng, count: number, size = count): Int32Array {
  if (size < FEW_OF_MANY * count) return fewIndices(rng, count, size);
  const pool = new Int32Array(count);
  for (let i = 0; i < count; i++) pool[i] = i;
  return shuffle(rng, pool, size).slice(0, size);
}

/** The same draws, from a pool of which only the places that have changed are held. */
function fewIndices(rng: Rng, count: number, size: number): Int32Array {
  const moved = new Map<number, number>();
  const indices = new Int32Array(size);
  for (let i = 0, last = count - 1; i < size; i++, last--) {
    const chosen = randomIndex(rng, last + 1);
    indices[i] = moved.get(chosen) ?? chosen;
    moved.set(chosen, moved.get(last) ?? last);
  }
  return indices;
}

/**
 * Puts `values` in random order, in place: the order of R's `sample(values)`. Given a `size`, only so many leading
 * places are drawn, and the other values follow them in no particular order.
 */
export function shuffle<List extends { [index: number]: unknown; length: number; reverse(): unknown }>(
  rng: Rng,
  values: List,
  size = values.length,
): List {
  for (let last = values.length - 1; last >= values.length - size; last--) {
    const chosen = randomIndex(rng, last + 1);
    const value = values[chosen];
    values[chosen] = values[last];
    values[last] = value;
  }
  values.reverse();
  return values;
}

/** The error of a rejection sampler that has used up `MOST_ATTEMPTS`. */
export function notRandom(): EigengeneError {
  const problem = `it gave ${MOST_ATTEMPTS} unusable draws in a row, so it is not random.`;
  return new EigengeneError("no-convergence", "rng", problem, [inCode("make it with createRng(seed)")]);
}
