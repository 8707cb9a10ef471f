// Natural cubic splines: the B-splines of de Boor (1978), "A Practical Guide to Splines", chapter 10, combined so that
// they have no curvature at the outer knots, as in Hastie (1992), "Generalized additive models", section 7.2.
import { type Matrix, runSteps } from "../../core/index.js";
import { columnOf, countBelow } from "../../describe/index.js";
import { allocateDense, withScope } from "../../engine/index.js";
import { applyQ, factorQr } from "../../linalg/index.js";
import { uploadColumns } from "../fit/least-squares.js";
import { linearPredictor } from "../fit/triangle.js";

const DEGREE = 3;

/** The knots, with each outer one repeated until there are `DEGREE + 1` of it. */
function repeatEnds(knots: number[]): Float64Array {
  const copies = (knot: number): number[] => new Array<number>(DEGREE).fill(knot);
  return Float64Array.from([...copies(knots[0]), ...knots, ...copies(knots[knots.length - 1])]);
}

/**
 * The four B-splines that are not 0 at `x`, or a derivative of them, and the index of the first. Each degree is a blend
 * of the one below, and for a derivative the last blends are differences.
 */
function splinesAt(knots: Float64Array, x: number, derivative: number): { first: number; values: number[] } {
  const interval = Math.min(countBelow(knots, x, true), knots.length - DEGREE - 1) - 1;
  const values = [1, 0, 0, 0];
  for (let degree = 1; degree <= DEGREE; degree++) {
    const isDifference = degree > DEGREE - derivative;
    let carried = 0;
    for (let k = 0; k < degree; k++) {
      const [left, right] = [knots[interval - degree + 1 + k], knots[interval + 1 + k]];
      const share = values[k] / (right - left);
      values[k] = carried + share * (isDifference ? -degree : right - x);
      carried = share * (isDifference ? degree : x - left);
    }
    values[degree] = carried;
  }
  return { first: interval - DEGREE, values };
}

/** A column for each B-spline but the first, whose place the intercept takes. Beyond the outer knots they are tangents. */
function splineColumns(x: Float64Array, knots: Float64Array, derivative: number): Float64Array[] {
  const columns = Array.from({ length: knots.length - DEGREE - 1 }, () => new Float64Array(x.length));
  for (let row = 0; row < x.length; row++) {
    const inside = Math.min(Math.max(x[row], knots[0]), knots[knots.length - 1]);
    if (Number.isNaN(inside)) {
      for (const column of columns) column[row] = NaN;
      continue;
    }
    const { first, values } = splinesAt(knots, inside, derivative);
    const slopes = inside === x[row] ? undefined : splinesAt(knots, inside, 1).values;
    for (let k = 0; k <= DEGREE; k++) {
      columns[first + k][row] = slopes ? values[k] + slopes[k] * (x[row] - inside) : values[k];
    }
  }
  return columns.slice(1);
}

/** Orthonormal columns that span all that is orthogonal to `vectors`: the last ones of their square Q. */
function complementOf(caller: string, vectors: Float64Array[]): Matrix {
  const rows = vectors[0].length;
  return withScope(caller, (scope) => {
    const factors = runSteps(factorQr(scope, uploadColumns(scope, vectors, rows)));
    const complement = allocateDense(scope, rows, rows - vectors.length);
    const entries = complement.data.view;
    for (let col = 0; col < complement.cols; col++) entries[(vectors.length + col) * complement.cols + col] = 1;
    runSteps(applyQ(scope, factors, complement));
    return complement.download();
  });
}

/** A column for each knot but one. The `knots` rise, and include the outer two. */
export function naturalSplinesAt(caller: string, x: Float64Array, knots: number[]): Float64Array[] {
  // The splines do not depend on the unit, and in this one no curvature overflows.
  const [low, high] = [knots[0], knots[knots.length - 1]];
  const toUnit = (value: number): number => (value - low) / (high - low);
  const repeated = repeatEnds(knots.map(toUnit));
  const atEnds = splineColumns(Float64Array.of(0, 1), repeated, 2);
  const curvatures = [0, 1].map((end) => Float64Array.from(atEnds, (column) => column[end]));
  const combinations = complementOf(caller, curvatures);
  const columns = splineColumns(x.map(toUnit), repeated, 0);
  return knots.slice(1).map((_, k) => linearPredictor(columns, columnOf(combinations, k), { rows: x.length }));
}
