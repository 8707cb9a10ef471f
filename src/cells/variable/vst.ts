// Stuart et al. (2019), "Comprehensive integration of single-cell data": a gene is variable if its counts vary more than those
// of genes with the same mean, once no single cell can make them.
import type { AsyncSteps } from "../../core/index.js";
import { orderOf } from "../../describe/index.js";
import { expressionBlocks } from "../passes/expression.js";
import { spreadsOf } from "../passes/moments.js";
import { addTo, type Pass } from "../passes/pass.js";
import type { Context } from "../step.js";
import type { View } from "../view.js";
import type { GeneScore } from "./dispersion.js";

/** The share of the genes that each point of the trend is fitted to. */
const SPAN = 0.3;

/** The trend is fitted at so many means, and is straight between them. */
const KNOTS = 200;

/** For each of the genes, the sum of its counts and then that of their squares. A count is at most its gene's cap. */
export const CAPPED_MOMENTS: Pass<{ genes: number[]; caps: Float64Array }, Float64Array> = {
  name: "capped",
  *map(scope, shard, { genes, caps }) {
    const moments = new Float64Array(2 * genes.length);
    for (const { x, progress } of expressionBlocks(scope, shard, genes, "counts")) {
      const [columns, counts] = [x.colIndices.view, x.values.view];
      for (let at = 0, end = x.rowPointers.view[x.rows]; at < end; at++) {
        const count = Math.min(counts[at], caps[columns[at]]);
        moments[2 * columns[at]] += count;
        moments[2 * columns[at] + 1] += count * count;
      }
      yield progress;
    }
    return moments;
  },
  merge: addTo,
};

/** The standardised variance of each of these genes that varies. */
export async function* scoreVariances(context: Context, view: View, genes: number[]): AsyncSteps<GeneScore[]> {
  const { cells } = view;
  const moments = yield* context.pass(
    CAPPED_MOMENTS,
    { genes, caps: new Float64Array(genes.length).fill(Infinity) },
    view,
  );
  const { means, variances } = spreadsOf([{ cells, moments }]);
  const varying = [...genes.keys()].filter((at) => variances[at] > 0);
  const trend = localQuadratic(
    Float64Array.from(varying, (at) => Math.log(means[at])),
    Float64Array.from(varying, (at) => Math.log(variances[at])),
  ).map(Math.exp);

  const caps = new Float64Array(genes.length);
  for (const [place, at] of varying.entries()) caps[at] = means[at] + Math.sqrt(cells * trend[place]);
  const capped = yield* context.pass(CAPPED_MOMENTS, { genes, caps }, view);
  return varying.map((at, place) => {
    const squares = capped[2 * at + 1] - 2 * means[at] * capped[2 * at] + cells * means[at] ** 2;
    return { gene: genes[at], score: squares / ((cells - 1) * trend[place]) };
  });
}

/** Cleveland's local regression of degree 2, with tricube weights, at each `x`. */
function localQuadratic(x: Float64Array, y: Float64Array): Float64Array {
  const { sorted, order } = orderOf(x);
  const heights = Float64Array.from(order, (at) => y[at]);
  const [lowest, step] = [sorted[0], (sorted[sorted.length - 1] - sorted[0]) / KNOTS];
  const fits = Float64Array.from({ length: KNOTS + 2 }, (_, knot) => fitAt(lowest + knot * step, sorted, heights));
  return x.map((value) => {
    const place = step > 0 ? (value - lowest) / step : 0;
    const knot = Math.floor(place);
    return fits[knot] + (place - knot) * (fits[knot + 1] - fits[knot]);
  });
}

function fitAt(middle: number, x: Float64Array, y: Float64Array): number {
  const size = Math.min(x.length, Math.max(Math.floor(SPAN * x.length), 4));
  let first = 0;
  while (first + size < x.length && x[first + size] - middle < middle - x[first]) first++;
  // A little wider, so that the farthest point has some weight where all are as far.
  const reach = 1.0001 * Math.max(middle - x[first], x[first + size - 1] - middle) || 1;
  const [powers, products] = [new Float64Array(5), new Float64Array(3)];
  for (let at = first; at < first + size; at++) {
    const offset = (x[at] - middle) / reach;
    let term = (1 - Math.abs(offset) ** 3) ** 3;
    for (let power = 0; power < powers.length; power++, term *= offset) {
      powers[power] += term;
      if (power < products.length) products[power] += term * y[at];
    }
  }
  // The constant, by Cramer's rule. Many genes with one mean leave no parabola to fit.
  const [p0, p1, p2, p3, p4] = powers;
  const cofactors = [p2 * p4 - p3 * p3, p2 * p3 - p1 * p4, p1 * p3 - p2 * p2];
  const determinant = p0 * cofactors[0] + p1 * cofactors[1] + p2 * cofactors[2];
  if (determinant <= 1e-9 * p0 * p2 * p4) return products[0] / p0;
  return cofactors.reduce((sum, cofactor, power) => sum + cofactor * products[power], 0) / determinant;
}
