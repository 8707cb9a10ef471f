// What the d, p, q and r functions of every family share: checking, missing values, and numbers against vectors.
import {
  EigengeneError,
  is,
  isMissing,
  isSequence,
  type Numbers,
  option,
  readArgument,
  readOptions,
  readVector,
  type Rng,
  type Rule,
  type Rules,
  say,
  type Settings,
  show,
  unseededRng,
} from "../core/index.js";
import { drawFineUniform } from "./draw.js";
import { NEAR_UNDERFLOW } from "./special/tails.js";

/** What a `d…`, `p…` or `q…` function takes: one number, or a vector of them. A missing value gives `NaN`. */
export type Values = number | null | undefined | Numbers;

/** What it gives: a number for a number, and a `Float64Array` for a vector. */
export type Mapped<X extends Values> = X extends Numbers ? Float64Array : number;

/** The option of every `d…` function, beside its family's parameters. */
export interface LogOption {
  /** Whether to give the density's natural logarithm, which does not underflow. By default false. */
  log?: boolean;
}

/** The options of every `p…` and `q…` function, beside its family's parameters. */
export interface TailOptions {
  /**
   * Whether probabilities are P(X ≤ x), the default, or else P(X > x). Pass false instead of subtracting from 1, which
   * loses a small tail's digits.
   */
  lowerTail?: boolean;
  /** Whether probabilities are natural logarithms, like R's `log.p`. By default false. They reach beyond 1e-300. */
  log?: boolean;
}

/** The option of every `r…` function and of `sample`. */
export interface RandomOptions {
  /** A stream from `createRng(seed)`, like R's `set.seed`. Without one, the values differ on every call. */
  rng?: Rng;
}

/**
 * A member of a family, made for one call. Its functions overwrite a vector with their results. They are given no
 * impossible probability, and what they make of a missing value is discarded.
 */
export interface Distribution {
  /** The functions are those of X, and the member is `location` + `scale` · X. By default 0 and 1. */
  location?: number;
  scale?: number;
  density(values: Float64Array, log: boolean): void;
  cdf(values: Float64Array, lowerTail: boolean, log: boolean): void;
  quantile(values: Float64Array, lowerTail: boolean, log: boolean): void;
  /** Fills `values` with random ones. By default, they are the quantiles of uniform values. */
  draw?(rng: Rng, values: Float64Array): void;
}

/** Each takes the public function's name, and then its arguments. */
export interface Family {
  density<X extends Values>(caller: string, x: X, options: unknown): Mapped<X>;
  cdf<X extends Values>(caller: string, q: X, options: unknown): Mapped<X>;
  quantile<X extends Values>(caller: string, p: X, options: unknown): Mapped<X>;
  random(caller: string, n: number, options: unknown): Float64Array;
}

const LOG_OPTION = { log: is.boolean().or(false) } satisfies Rules<LogOption>;

const TAIL_OPTIONS = { lowerTail: is.boolean().or(true), ...LOG_OPTION } satisfies Rules<TailOptions>;

export const RANDOM_OPTIONS = {
  rng: is
    .satisfying("a stream from createRng(seed)", (value): value is Rng => typeof (value as Rng)?.uniform === "function")
    .or(unseededRng()),
} satisfies Rules<RandomOptions>;

/** How many values one call may draw: 800 MB of them. */
export const DRAW_COUNT = is.integer({ min: 0, max: 1e8 });

/** A family from the rules for its parameters and a function that makes the member with given ones. */
export function family<R extends Record<string, Rule<unknown>>>(
  parameters: R,
  member: (settings: Settings<R>, caller: string) => Distribution,
): Family {
  function reader<Extra extends Record<string, Rule<unknown>>>(extra: Extra) {
    const rules = { ...parameters, ...extra };
    return (caller: string, options: unknown): [Distribution, Settings<Extra>] => {
      const settings = readOptions(caller, options, rules);
      return [member(settings as Settings<R>, caller), settings as Settings<Extra>];
    };
  }
  const readDensity = reader(LOG_OPTION);
  const readTail = reader(TAIL_OPTIONS);
  const readRandom = reader(RANDOM_OPTIONS);

  return {
    density(caller, x, options) {
      const [distribution, { log }] = readDensity(caller, options);
      const given = readPoints(caller, "x", x);
      const values = standardized(given, distribution);
      distribution.density(values, log);
      rescaleDensities(values, given, distribution, log);
      return shapedLike(x, values);
    },
    cdf(caller, q, options) {
      const [distribution, { lowerTail, log }] = readTail(caller, options);
      const given = readPoints(caller, "q", q);
      const values = standardized(given, distribution);
      distribution.cdf(values, lowerTail, log);
      restoreMissing(values, given);
      return shapedLike(q, values);
    },
    quantile(caller, p, options) {
      const [distribution, { lowerTail, log }] = readTail(caller, options);
      const given = readPoints(caller, "p", p);
      const values = new Float64Array(given.length);
      for (let i = 0; i < values.length; i++) {
        values[i] = given[i];
        if (log ? given[i] > 0 : given[i] < 0 || given[i] > 1) throw notProbability(caller, p, i, given[i], log);
      }
      distribution.quantile(values, lowerTail, log);
      rescale(values, distribution);
      restoreMissing(values, given);
      return shapedLike(p, values);
    },
    random(caller, n, options) {
      const [distribution, { rng }] = readRandom(caller, options);
      const values = new Float64Array(readArgument(caller, "n", n, DRAW_COUNT));
      if (distribution.draw) distribution.draw(rng, values);
      else {
        for (let i = 0; i < values.length; i++) values[i] = drawFineUniform(rng);
        distribution.quantile(values, true, false);
      }
      if (distribution.scale !== undefined) rescale(values, distribution);
      return values;
    },
  };
}

function standardized(given: Float64Array, { location = 0, scale = 1 }: Distribution): Float64Array {
  const values = new Float64Array(given.length);
  for (let i = 0; i < values.length; i++) values[i] = (given[i] - location) / scale;
  return values;
}

function rescale(values: Float64Array, { location = 0, scale = 1 }: Distribution): void {
  for (let i = 0; i < values.length; i++) values[i] = location + scale * values[i];
}

/** Makes the densities of the standardized values those of the `given` ones. */
function rescaleDensities(values: Float64Array, given: Float64Array, distribution: Distribution, log: boolean): void {
  const { location = 0, scale = 1 } = distribution;
  const logScale = Math.log(scale);
  for (let i = 0; i < values.length; i++) {
    if (Number.isNaN(given[i])) values[i] = NaN;
    else if (log) values[i] -= logScale;
    else if (values[i] > NEAR_UNDERFLOW || scale >= 1) values[i] /= scale;
    else {
      // A density that underflows may not once it is divided by the scale.
      const single = vectorOf((given[i] - location) / scale);
      distribution.density(single, true);
      values[i] = Math.exp(single[0] - logScale);
    }
  }
}

function restoreMissing(values: Float64Array, given: Float64Array): void {
  for (let i = 0; i < values.length; i++) {
    if (Number.isNaN(given[i])) values[i] = NaN;
  }
}

/** `Float64Array.of` takes several times as long. */
function vectorOf(value: number): Float64Array {
  const single = new Float64Array(1);
  single[0] = value;
  return single;
}

/** A number or a vector, as a vector in which a missing value is NaN. Do not write to it. */
function readPoints(caller: string, name: string, x: Values): Float64Array {
  if (typeof x === "number") return vectorOf(x);
  if (isMissing(x)) return vectorOf(NaN);
  if (isSequence(x)) return readVector(caller, name, x);
  const message = say`${option(name)} must be a number or an array of numbers, but got ${show(x)}.`;
  throw new EigengeneError("invalid-argument", caller, message);
}

function shapedLike<X extends Values>(x: X, values: Float64Array): Mapped<X> {
  return (isSequence(x) ? values : values[0]) as Mapped<X>;
}

function notProbability(caller: string, p: Values, index: number, value: number, log: boolean): EigengeneError {
  const place = isSequence(p) ? say`${option("p")}[${{ index }}]` : option("p");
  const expected = log ? "a probability's logarithm, at most 0" : "a probability from 0 to 1";
  return new EigengeneError("invalid-argument", caller, say`${place} must be ${expected}, but is ${value}.`);
}
