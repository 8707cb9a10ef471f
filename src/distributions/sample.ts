import {
  asList,
  countOf,
  EigengeneError,
  indicesBelow,
  is,
  isList,
  type Label,
  MOST_ATTEMPTS,
  notRandom,
  type Numbers,
  option,
  pickEntries,
  randomIndex,
  randomIndices,
  readOptions,
  requireSameLength,
  type Rng,
  type Rules,
  say,
  set,
  show,
} from "../core/index.js";
import { drawFineUniform } from "./draw.js";
import { DRAW_COUNT, RANDOM_OPTIONS, type RandomOptions } from "./family.js";
import { readProb } from "./weights.js";

/** An array, or a column of Arrow or Flechette. */
export type Drawable<T> = ArrayLike<T> | { length: number; nullCount: number; at(row: number): T };

export interface SampleOptions extends RandomOptions {
  /** How many values to draw. By default, as many as there are. */
  size?: number;
  /** Whether a value may be drawn again, as in a bootstrap. By default false. */
  replace?: boolean;
  /**
   * A weight of 0 or more for each value; they need not sum to 1. By default all are as likely, and only then are the
   * draws those of R.
   */
  prob?: Numbers;
}

const SAMPLE_OPTIONS = {
  size: DRAW_COUNT.optional(),
  replace: is.boolean().or(false),
  prob: is.data().optional(),
  ...RANDOM_OPTIONS,
} satisfies Rules<SampleOptions>;

/** From a longer array R draws up to half by discarding repeats (see its help for `sample`), which changes the stream. */
const HUGE_POOL = 1e7;

/**
 * Draws from the entries of an array, like R's `sample`. With no options it shuffles them. One number never stands for
 * a range, so `sample([7])` is `[7]`. To draw more than there are without `replace` is an error.
 *
 * @example
 * sample(["A", "C", "G", "T"], { size: 10, replace: true, rng: createRng(1) })
 */
export function sample<T>(x: Drawable<T>, options?: SampleOptions): T[];
export function sample(x: ArrayLike<Label>, options?: SampleOptions): Label[];
export function sample(given: unknown, options?: SampleOptions): unknown[] {
  const x = asList(given);
  const { size: wanted, replace, prob, rng } = readOptions("sample", options, SAMPLE_OPTIONS);
  if (!isList(x)) {
    throw new EigengeneError(
      "invalid-argument",
      "sample",
      say`${option("x")} must be an array of values to draw, but got ${show(x)}.`,
    );
  }
  const weights = prob === undefined ? undefined : readProb("sample", prob);
  if (weights) requireSameLength("sample", { x, prob: weights });

  const size = wanted ?? x.length;
  const available = weights ? weights.reduce((count, weight) => count + Number(weight > 0), 0) : x.length;
  if (size > available && (!replace || available === 0)) {
    const problem = say`${option("size")} is ${{ size }}, but ${option("x")} has ${countOf(available, "value")} that can be drawn.`;
    const remedies = available > 0 ? [say`lower ${option("size")}`, set("replace", true)] : ["give it some"];
    throw new EigengeneError("invalid-option", "sample", problem, remedies);
  }

  let indices: Int32Array;
  if (weights) indices = replace ? weightedDraws(rng, weights, size) : weightedOrder(rng, weights).subarray(0, size);
  else if (replace) indices = evenDraws(rng, x.length, size);
  else if (x.length > HUGE_POOL && size <= x.length / 2) indices = distinctDraws(rng, x.length, size);
  else indices = randomIndices(rng, x.length, size);
  return typeof x[0] === "number" ? numbersAt(x, indices) : (pickEntries(x as Label[], indices) as Label[]);
}

/** A loop that has also met text would make an object of every number. */
function numbersAt(x: ArrayLike<unknown>, indices: Int32Array): unknown[] {
  const drawn = new Array<unknown>(indices.length);
  for (let i = 0; i < indices.length; i++) drawn[i] = x[indices[i]];
  return drawn;
}

function evenDraws(rng: Rng, count: number, size: number): Int32Array {
  const indices = new Int32Array(size);
  for (let i = 0; i < size; i++) indices[i] = randomIndex(rng, count);
  return indices;
}

function distinctDraws(rng: Rng, count: number, size: number): Int32Array {
  const isTaken = new Uint8Array(count);
  return new Int32Array(size).map(() => {
    for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
      const index = randomIndex(rng, count);
      if (isTaken[index]) continue;
      isTaken[index] = 1;
      return index;
    }
    throw notRandom();
  });
}

/** Chen and Asau (1974): the search for a draw starts from a guide, which says where its slice of the total begins. */
function weightedDraws(rng: Rng, weights: Float64Array, size: number): Int32Array {
  const count = weights.length;
  const cumulative = new Float64Array(count);
  let total = 0;
  for (let i = 0; i < count; i++) cumulative[i] = total += weights[i];
  const guide = new Int32Array(count + 1);
  const slices = count / total;
  for (let i = 0, slice = 0; i < count; i++) {
    for (; slice <= cumulative[i] * slices; slice++) guide[slice] = i;
  }
  const indices = new Int32Array(size);
  for (let i = 0; i < size; i++) {
    const target = drawFineUniform(rng) * total;
    let index = guide[Math.floor(target * slices)];
    while (cumulative[index] < target) index++;
    indices[i] = index;
  }
  return indices;
}

/** The order in which exponential clocks ring, each at its weight's rate, is that of successive weighted draws. */
function weightedOrder(rng: Rng, weights: Float64Array): Int32Array {
  const logTimes = weights.map((weight) => Math.log(-Math.log(drawFineUniform(rng))) - Math.log(weight));
  return indicesBelow(weights.length).sort((a, b) => logTimes[a] - logTimes[b] || a - b);
}
