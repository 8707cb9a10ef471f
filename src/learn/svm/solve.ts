// The machine for two classes. Rows that sit firmly at a bound are set aside, and checked when the rest are solved:
// the shrinking of Joachims (1999), "Making large-scale SVM learning practical".
import * as kernels from "#generated/kernels";
import { indicesBelow, type Matrix, pickRows, type Steps } from "../../core/index.js";
import { meanOf } from "../../describe/index.js";
import { DenseView, uploadDense, withScopeSteps } from "../../engine/index.js";
import { requireNoOverflow } from "../../linalg/index.js";
import { decisionSums, encode, type Similarity } from "./similarity.js";

export interface MachineProblem extends Similarity {
  x: Matrix;
  cost: number;
  tolerance: number;
}

/** A row of `x` in the machine's dual problem. */
export interface DualPoint {
  row: number;
  /** The class, as ±1. */
  sign: number;
  /** Between 0 and `sign` × cost. */
  coefficient: number;
  /** `sign` less the decision value without the intercept. */
  residual: number;
}

export interface Machine {
  support: DualPoint[];
  intercept: number;
  converged: boolean;
}

export const MOST_STEPS = 10_000_000;

/** The most that is kept of the kernel matrix: 128 MiB. */
const CACHE_ENTRIES = 2 ** 24;

/** A look for rows to set aside comes after this many steps, or this much work if every step misses the cache. */
const STEPS_BETWEEN_LOOKS = 1000;
const WORK_BETWEEN_LOOKS = 200_000_000;

/** From this many rows, and this many for each column, half of them tell well where a linear boundary lies. */
const ROWS_TO_HALVE = 2000;
const ROWS_PER_COLUMN_TO_HALVE = 50;

/** A closer fit to half of the rows would be no closer to that of all. */
const HALF_TOLERANCE = 0.05;

/** The machine that tells the rows `positive` from the rows `negative`. */
export function* solveMachine(problem: MachineProblem, positive: Int32Array, negative: Int32Array): Steps<Machine> {
  const pointsOf = (rows: Int32Array, sign: number): DualPoint[] =>
    [...rows].map((row) => ({ row, sign, coefficient: 0, residual: sign }));
  const points = [...pointsOf(positive, 1), ...pointsOf(negative, -1)];
  if (problem.kernel === "linear" && points.length > ROWS_TO_HALVE + ROWS_PER_COLUMN_TO_HALVE * problem.x.cols) {
    yield* startFromHalf(problem, points, positive, negative);
  }
  let bounds = boundsOf(points, problem.cost);
  for (let steps = 0; bounds.highest - bounds.lowest > problem.tolerance && steps < MOST_STEPS;) {
    const before = points.map(({ row, sign, coefficient, residual }) => ({ row, sign, coefficient, residual }));
    let active = bounds.movable;
    for (let last: DualPoint[] = []; active !== last;) {
      last = active;
      // A call that finds no step to take counts as one, so that the cap holds.
      const outcome = yield* optimize(problem, active, MOST_STEPS - steps);
      steps += outcome.steps || MOST_STEPS;
      active = outcome.active;
    }

    if (active.length < points.length) yield* catchUp(problem, points, before, new Set(active));
    bounds = boundsOf(points, problem.cost);
  }

  const { highest, lowest } = bounds;
  const support = points.filter(({ coefficient }) => coefficient !== 0);
  const onMargin = support.filter(({ coefficient }) => Math.abs(coefficient) < problem.cost);
  const intercept = meanOf(new Float64Array(onMargin.length > 0 ? onMargin.map((p) => p.residual) : [highest, lowest]));
  return { support, intercept, converged: highest - lowest <= problem.tolerance };
}

/** Brings up to date the residuals of the points that were set aside, by what has moved since `before`. */
function* catchUp(
  problem: MachineProblem,
  points: DualPoint[],
  before: DualPoint[],
  current: Set<DualPoint>,
): Steps<void> {
  const stale = before.filter((_, i) => !current.has(points[i]));
  const moves = points.map((point, i) => ({ ...point, coefficient: point.coefficient - before[i].coefficient }));
  const changes = yield* decisionsOf(problem, moves, rowsOfPoints(stale));
  points
    .filter((point) => !current.has(point))
    .forEach((point, i) => (point.residual = stale[i].residual - changes[i]));
}

/**
 * Puts at their bounds the points that a machine of every other row has within its margin. From zero, each would take
 * a step over all rows to get there. They go in pairs, one of each class, so that the coefficients still sum to zero.
 */
function* startFromHalf(
  problem: MachineProblem,
  points: DualPoint[],
  positive: Int32Array,
  negative: Int32Array,
): Steps<void> {
  const half = (rows: Int32Array): Int32Array => rows.filter((_, i) => i % 2 === 0);
  const { support } = yield* solveMachine(
    { ...problem, cost: 2 * problem.cost, tolerance: HALF_TOLERANCE },
    half(positive),
    half(negative),
  );
  const guesses = yield* decisionsOf(problem, support, rowsOfPoints(points));
  const order = [...points.keys()].sort((a, b) => guesses[a] - guesses[b]);
  const lowest = order.filter((i) => points[i].sign > 0);
  const highest = order.filter((i) => points[i].sign < 0).reverse();
  for (let pair = 0; guesses[lowest[pair]] - guesses[highest[pair]] < 2; pair++) {
    points[lowest[pair]].coefficient = problem.cost;
    points[highest[pair]].coefficient = -problem.cost;
  }
  const decisions = yield* decisionsOf(problem, points, rowsOfPoints(points));
  points.forEach((point, i) => (point.residual -= decisions[i]));
}

/** The decision values, without the intercept, that the coefficients of `points` give some rows. */
export function* decisionsOf(problem: MachineProblem, points: DualPoint[], rows: Int32Array): Steps<Float64Array> {
  const support = points.filter(({ coefficient }) => coefficient !== 0);
  const coefficients = {
    rows: 1,
    cols: support.length,
    rowPointers: Int32Array.of(0, support.length),
    colIndices: indicesBelow(support.length),
    values: new Float64Array(support.map(({ coefficient }) => coefficient)),
  };
  const vectors = pickRows(problem.x, rowsOfPoints(support));
  return (yield* decisionSums("svm", problem, pickRows(problem.x, rows), vectors, coefficients)).data;
}

function rowsOfPoints(points: DualPoint[]): Int32Array {
  return new Int32Array(points.map(({ row }) => row));
}

/** At the optimum, no residual of a coefficient that can rise is above that of one that can fall. */
function boundsOf(points: DualPoint[], cost: number): { highest: number; lowest: number; movable: DualPoint[] } {
  const canRise = ({ sign, coefficient }: DualPoint): boolean => coefficient < Math.max(sign * cost, 0);
  const canFall = ({ sign, coefficient }: DualPoint): boolean => coefficient > Math.min(sign * cost, 0);
  let highest = -Infinity;
  let lowest = Infinity;
  for (const point of points) {
    if (canRise(point)) highest = Math.max(highest, point.residual);
    if (canFall(point)) lowest = Math.min(lowest, point.residual);
  }
  const movable = points.filter(
    (point) => (canRise(point) && point.residual >= lowest) || (canFall(point) && point.residual <= highest),
  );
  return { highest, lowest, movable };
}

/** Improves `points` in place. The `active` ones are the same array at the end, or else the half or less to go on with. */
function optimize(
  problem: MachineProblem,
  points: DualPoint[],
  mostSteps: number,
): Steps<{ steps: number; active: DualPoint[] }> {
  const { x, cost, tolerance } = problem;
  const count = points.length;
  const padded = count + (count % 2);
  const slots = Math.min(count, Math.max(Math.floor(CACHE_ENTRIES / padded), 2));
  const stride = Math.min(STEPS_BETWEEN_LOOKS, Math.ceil(WORK_BETWEEN_LOOKS / (count * (x.cols + 20))));
  return withScopeSteps("svm", function* (scope) {
    scope.require(8 * padded * (x.cols + slots + 6));
    const listed = (field: (point: DualPoint) => number): number[] => [...points.map(field), 0];
    const job = {
      similarity: encode(problem),
      x: uploadDense(scope, pickRows(x, rowsOfPoints(points))),
      coefficients: scope.upload(
        Float64Array,
        listed(({ coefficient }) => coefficient),
      ),
      floors: scope.upload(
        Float64Array,
        listed(({ sign }) => Math.min(sign * cost, 0)),
      ),
      residuals: scope.upload(
        Float64Array,
        listed(({ residual }) => residual),
      ),
      diagonal: scope.allocate(Float64Array, count + 1),
      cache: new DenseView(scope.reserve(Float64Array, slots * padded), slots, padded),
      lastUses: scope.allocate(Int32Array, slots),
      owners: scope.allocate(Int32Array, slots),
      slots: scope.allocate(Int32Array, count),
      cost,
      tolerance,
      firstStep: 0,
      endStep: stride,
    };
    for (; ; job.firstStep += stride, job.endStep += stride) {
      const steps = scope.call(kernels.optimizePairs, job);
      const [coefficients, residuals] = [job.coefficients.view, job.residuals.view.subarray(0, count)];
      for (const values of [residuals, job.diagonal.view]) requireNoOverflow("svm", values);
      points.forEach((point, i) => {
        point.coefficient = coefficients[i];
        point.residual = residuals[i];
      });
      yield { step: "svm", done: steps, total: mostSteps };
      if (steps < job.endStep || steps >= mostSteps) return { steps, active: points };
      // Fewer rows start a new cache, which only a large cut pays for.
      const { highest, lowest, movable } = boundsOf(points, cost);
      if (highest - lowest > tolerance && movable.length <= count / 2) return { steps, active: movable };
    }
  });
}
