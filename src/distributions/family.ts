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
import { fromLog } from "./special/tails.js";

/** One number, or a vector of them. */
export type Values = number | null | undefined | Numbers;

/** A number for a number, a vector for a vector. */
export type Mapped<X extends Values> = X extends Numbers ? Float64Array : number;

export interface LogOption {
  /** Give the density's logarithm. By default false. */
  log?: boolean;
}

export interface TailOptions {
  /** Probabilities are P(X ≤ x), or else P(X > x). By default true. */
  lowerTail?: boolean;
  /** Probabilities are logarithms. By default false. */
  log?: boolean;
}

export interface RandomOptions {
  /** A stream from `createRng(seed)`. Without one, the values differ on every call. */
  rng?: Rng;
}

/**
 * A member of a family, made for one call: `lowerTail` and `log` never change. Its functions are given no missing value
 * and no impossible probability.
 */
export interface Distribution {
  /** The functions are those of X, and the member is `location` + `scale` · X. By default 0 and 1. */
  location?: number;
  scale?: number;
  density(x: number, log: boolean): number;
  cdf(x: number, lowerTail: boolean, log: boolean): number;
  quantile(p: number, lowerTail: boolean, log: boolean): number;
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

  // Each has a loop of its own, since one more call for each value would cost as much as a simple family's formula.
  return {
    density(caller, x, options) {
      const [{ density, location = 0, scale = 1 }, { log }] = readDensity(caller, options);
      const values = ownValues(caller, "x", x);
      const logScale = Math.log(scale);
      for (let i = 0; i < values.length; i++) {
        if (Number.isNaN(values[i])) continue;
        const z = (values[i] - location) / scale;
        const plain = log ? 0 : density(z, false);
        // A density that underflows may not once it is divided by the scale.
        const isSafe = !log && (plain > 1e-300 || scale >= 1);
        values[i] = isSafe ? plain / scale : fromLog(density(z, true) - logScale, log);
      }
      return shapedLike(x, values);
    },
    cdf(caller, q, options) {
      const [{ cdf, location = 0, scale = 1 }, { lowerTail, log }] = readTail(caller, options);
      const values = ownValues(caller, "q", q);
      for (let i = 0; i < values.length; i++) {
        if (!Number.isNaN(values[i])) values[i] = cdf((values[i] - location) / scale, lowerTail, log);
      }
      return shapedLike(q, values);
    },
    quantile(caller, p, options) {
      const [{ quantile, location = 0, scale = 1 }, { lowerTail, log }] = readTail(caller, options);
      const values = ownValues(caller, "p", p);
      for (let i = 0; i < values.length; i++) {
        if (log ? values[i] > 0 : values[i] < 0 || values[i] > 1) throw notProbability(caller, p, i, values[i], log);
        if (!Number.isNaN(values[i])) values[i] = location + scale * quantile(values[i], lowerTail, log);
      }
      return shapedLike(p, values);
    },
    random(caller, n, options) {
      const [{ draw, quantile, location = 0, scale = 1 }, { rng }] = readRandom(caller, options);
      const values = new Float64Array(readArgument(caller, "n", n, DRAW_COUNT));
      if (draw) draw(rng, values);
      else invert(quantile, rng, values);
      if (location !== 0 || scale !== 1) rescale(values, location, scale);
      return values;
    },
  };
}

export function invert(quantile: Distribution["quantile"], rng: Rng, values: Float64Array): void {
  for (let i = 0; i < values.length; i++) values[i] = quantile(drawFineUniform(rng), true, false);
}

function rescale(values: Float64Array, location: number, scale: number): void {
  for (let i = 0; i < values.length; i++) values[i] = location + scale * values[i];
}

/** A number or a vector, as a vector that may be overwritten. A missing value is NaN. */
function ownValues(caller: string, name: string, x: Values): Float64Array {
  if (typeof x === "number" || isMissing(x)) {
    const single = new Float64Array(1);
    single[0] = (x as number | null | undefined) ?? NaN;
    return single;
  }
  if (isSequence(x)) return readVector(caller, name, x).slice();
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
