import { is, type Rules } from "../../core/index.js";
import { drawFineUniform } from "../draw.js";
import { family, type LogOption, type Mapped, type RandomOptions, type TailOptions, type Values } from "../family.js";
import { negativeBinomial } from "./negative-binomial.js";

export interface GeometricParameters {
  /** The chance of success. The variable counts the failures before the first. */
  prob: number;
}

const PARAMETERS = { prob: is.number({ above: 0, max: 1 }) } satisfies Rules<GeometricParameters>;

const GEOMETRIC = family(PARAMETERS, ({ prob }) => {
  const logFailure = Math.log1p(-prob);
  const { density, cdf, quantile } = negativeBinomial(1, prob, 1 - prob);
  return {
    density,
    cdf,
    quantile,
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
