import { is, type Matrix, type Rule } from "../../core/index.js";
import { measureColumns } from "../../describe/index.js";

/** A model works on `(x − center) / scale`, column by column. */
export interface Scaling {
  /** What is taken from each column. */
  center: Float64Array;
  /** What each column is then divided by. */
  scale: Float64Array;
}

export function scaleRule(): Rule<boolean | "pareto"> {
  return is.either(is.boolean(), is.oneOf("pareto")).or(true);
}

/**
 * The columns' means, and as `method` says their standard deviations, the roots of those, or ones. A constant column
 * is divided by 1, so it becomes zeros: one may be constant in a fold that is not in the whole.
 */
export function learnScaling(caller: string, x: Matrix, method: boolean | "pareto" = true): Scaling {
  const { means, sds } = measureColumns(caller, x);
  const divisorOf = (sd: number): number => (method === "pareto" ? Math.sqrt(sd) : sd) || 1;
  return { center: means, scale: method ? sds.map(divisorOf) : sds.fill(1) };
}

/** A scaled copy of `x`, with its names. */
export function applyScaling(x: Matrix, scaling: Scaling): Matrix {
  return scaleInPlace({ ...x, data: x.data.slice() }, scaling);
}

/** A copy of `x` with `center` taken from each row. */
export function measuredFrom(center: Float64Array, x: Matrix): Matrix {
  return applyScaling(x, { center, scale: center.map(() => 1) });
}

export function scaleInPlace(x: Matrix, { center, scale }: Scaling): Matrix {
  const { rows, cols, data } = x;
  for (let row = 0, at = 0; row < rows; row++) {
    for (let col = 0; col < cols; col++, at++) {
      const offset = data[at] - center[col];
      // Near the largest number, a difference can overflow where its quotient does not.
      data[at] = Number.isFinite(offset) ? offset / scale[col] : data[at] / scale[col] - center[col] / scale[col];
    }
  }
  return x;
}
