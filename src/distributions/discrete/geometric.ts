import { is, type Rules } from "../../core/index.js";
import { drawFineUniform } from "../draw.js";
import { family, type LogOption, type Mapped, type RandomOptions, type TailOptions, type Values } from "../family.js";
import { fromLog, fromLogTail, toLogTail } from "../special/tails.js";
import { onCounts } from "./counts.js";

export interface GeometricParameters {
  /** The chance of success. The variable counts the failures before the first. */
  prob: number;
}

const PARAMETERS = { prob: is.number({ above: 0, max: 1 }) } satisfies Rules<GeometricParameters>;

/**
 * The quantile has a formula, which rounding cannot mislead where the upper tail's logarithm is this far from a step and
 * at least so large. Elsewhere it is searched for.
 */
const CLEAR_OF_STEP = 1e-7;
const LEAST_LOG_TAIL = -15;

const GEOMETRIC = family(PARAMETERS, ({ prob }) => {
  const logFailure = Math.log1p(-prob);
  const logNoSuccess = (trials: number): number => (trials > 0 ? trials * logFailure : 0);
  const { density, cdf, quantile } = onCounts({
    density: (count, log) => fromLog(count < 0 ? -Infinity : Math.log(prob) + logNoSuccess(count), log),
    cdf: (count, lowerTail, log) => fromLogTail(logNoSuccess(count + 1), !lowerTail, log),
    range: { min: 0, max: Infinity, mean: (1 - prob) / prob, sd: Math.sqrt(1 - prob) / prob },
  });
  return {
    density,
    cdf,
    quantile(values, lowerTail, log) {
      const single = new Float64Array(1);
      for (let i = 0; i < values.length; i++) {
        const logUpper = toLogTail(values[i], !lowerTail, log);
        const count = Math.floor(logUpper / logFailure);
        const clearance = Math.min(count * logFailure - logUpper, logUpper - (count + 1) * logFailure);
        if (clearance > CLEAR_OF_STEP && logUpper > LEAST_LOG_TAIL) values[i] = count;
        else {
          single[0] = values[i];
          quantile(single, lowerTail, log);
          values[i] = single[0];
        }
      }
    },
    draw(rng, values) {
      for (let i = 0; i < values.length; i++) values[i] = Math.floor(Math.log(drawFineUniform(rng)) / logFailure);
    },
  };
});

/**
 * The probability of each count under the geometric distribution, like R's `dgeom`.
 *
 * @example
 * dgeom(3, { prob: 0.2 })
 */
export function dgeom<X extends Values>(x: X, options: GeometricParameters & LogOption): Mapped<X> {
  return GEOMETRIC.density("dgeom", x, options);
}

/**
 * The distribution function of the geometric distribution, like R's `pgeom`.
 *
 * @example
 * pgeom(3, { prob: 0.2 })
 */
export function pgeom<X extends Values>(q: X, options: GeometricParameters & TailOptions): Mapped<X> {
  return GEOMETRIC.cdf("pgeom", q, options);
}

/**
 * The quantiles of the geometric distribution, like R's `qgeom`.
 *
 * @example
 * qgeom(0.95, { prob: 0.2 })
 */
export function qgeom<X extends Values>(p: X, options: GeometricParameters & TailOptions): Mapped<X> {
  return GEOMETRIC.quantile("qgeom", p, options);
}

/**
 * Random values from the geometric distribution.
 *
 * @example
 * rgeom(5, { prob: 0.2, rng: createRng(1) })
 */
export function rgeom(n: number, options: GeometricParameters & RandomOptions): Float64Array {
  return GEOMETRIC.random("rgeom", n, options);
}
