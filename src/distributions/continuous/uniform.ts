import { EigengeneError, is, option, type Rules, say } from "../../core/index.js";
import { family, type LogOption, type Mapped, type RandomOptions, type TailOptions, type Values } from "../family.js";
import { pointwise } from "../pointwise.js";
import { fromTail, isBelowHalf, toTail } from "../special/tails.js";
import { pointMass } from "./transform.js";

export interface UniformParameters {
  /** By default 0. */
  min?: number;
  /** By default 1. */
  max?: number;
}

const PARAMETERS = { min: is.number().or(0), max: is.number().or(1) } satisfies Rules<UniformParameters>;

const UNIFORM = family(PARAMETERS, ({ min, max }, caller) => {
  const width = max - min;
  if (!(width >= 0 && width < Infinity)) {
    const problem = say`${option("max")} - ${option("min")} must be finite and at least 0, but ${option("min")} is ${{ min }} and ${option("max")} is ${{ max }}.`;
    throw new EigengeneError("invalid-option", caller, problem);
  }
  if (width === 0) return pointMass(min);
  return pointwise({
    density: (x, log) => fromTail(x >= min && x <= max ? 1 / width : 0, true, log),
    cdf(x, lowerTail, log) {
      const inLowerHalf = x - min < max - x;
      return fromTail(Math.max(inLowerHalf ? x - min : max - x, 0) / width, inLowerHalf === lowerTail, log);
    },
    quantile(p, lowerTail, log) {
      const isSmaller = isBelowHalf(p, log);
      const distance = width * toTail(p, isSmaller, log);
      return isSmaller === lowerTail ? min + distance : max - distance;
    },
    draw(rng, values) {
      for (let i = 0; i < values.length; i++) values[i] = min + width * rng.uniform();
    },
  });
});

/**
 * The density of the uniform distribution, like R's `dunif`.
 *
 * @example
 * dunif(2.5, { min: 0, max: 10 })
 */
export function dunif<X extends Values>(x: X, options?: UniformParameters & LogOption): Mapped<X> {
  return UNIFORM.density("dunif", x, options);
}

/**
 * The distribution function of the uniform distribution, like R's `punif`.
 *
 * @example
 * punif(2.5, { min: 0, max: 10 })
 */
export function punif<X extends Values>(q: X, options?: UniformParameters & TailOptions): Mapped<X> {
  return UNIFORM.cdf("punif", q, options);
}

/**
 * The quantiles of the uniform distribution, like R's `qunif`.
 *
 * @example
 * qunif(0.95, { min: 0, max: 10 })
 */
export function qunif<X extends Values>(p: X, options?: UniformParameters & TailOptions): Mapped<X> {
  return UNIFORM.quantile("qunif", p, options);
}

/**
 * Random values from the uniform distribution, like R's `runif`.
 *
 * @example
 * runif(5, { min: 0, max: 10, rng: createRng(1) })
 */
export function runif(n: number, options?: UniformParameters & RandomOptions): Float64Array {
  return UNIFORM.random("runif", n, options);
}
