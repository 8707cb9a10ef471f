// The first step of a merge: setting aside the vectors that joining two halves leaves as they are.
import { dot, rotate } from "../blas/rows";
import { Problem, Reach, sortByValue } from "./problem";

/** A value this far below the matrix's norm is held to an absolute tolerance, so that no square of it underflows. */
const LEAST_SCALE = 1e-24;

const TOLERANCE = 2.0 * f64.EPSILON;

/** What counts as zero in a matrix of norm 1. */
export const NEGLIGIBLE = TOLERANCE * LEAST_SCALE;

/** Sets `z` from the entries of the halves' vectors next to the cut. */
function couple(problem: Problem, start: i32, middle: i32, end: i32): void {
  const link = problem.offDiagonal[middle - 1];
  const before = problem.bidiagonal ? problem.diagonal[middle - 1] : sqrt(abs(link));
  const after = problem.bidiagonal ? link : copysign(before, link);
  for (let row = start; row < end; row++) {
    const atCut = problem.rowOf(problem.right, row, middle - 1);
    problem.z[row] = row < middle ? before * atCut[0] : after * atCut[1];
    problem.reaches[row] = row < middle ? Reach.First : Reach.Second;
  }
}

/** Rotates two vectors so that `keeper` has all their `z`, which deflates `giver`. */
function absorb(problem: Problem, start: i32, end: i32, keeper: i32, giver: i32, leftToo: bool): void {
  const z = problem.z;
  const reaches = problem.reaches;
  // A subnormal length has too few digits to give a true rotation, and such a `z` is as good as zero.
  if (abs(z[giver]) >= f64.MIN_NORMAL_VALUE) {
    const length = Math.hypot(z[keeper], z[giver]);
    const cosine = z[keeper] / length;
    const sine = z[giver] / length;
    const sides = leftToo ? 2 : 1;
    for (let side = 0; side < sides; side++) {
      const vectors = side == 0 ? problem.right : problem.left;
      rotate(problem.rowOf(vectors, keeper, start), problem.rowOf(vectors, giver, start), end - start, cosine, sine);
    }
    z[keeper] = length;
    if (reaches[keeper] != reaches[giver]) reaches[keeper] = Reach.Both;
  }
  reaches[giver] = -1;
}

/** Deflates `lower` if its value is too close to that of `upper` to tell them apart. */
function absorbIfClose(problem: Problem, start: i32, end: i32, lower: i32, upper: i32, tolerance: f64): bool {
  const values = problem.values;
  const z = problem.z;
  const gapPerSquare = (values[upper] - values[lower]) / (z[lower] * z[lower] + z[upper] * z[upper]);
  if (abs(gapPerSquare * z[lower] * z[upper]) > tolerance) return false;
  // Both are measured from the lower value, so that rounding takes neither below it.
  values[upper] = values[lower] + gapPerSquare * z[upper] * z[upper];
  values[lower] += gapPerSquare * z[lower] * z[lower];
  absorb(problem, start, end, upper, lower, problem.withLeft);
  return true;
}

/** Lists in `order` the vectors that stay, by rising value, and counts them. */
function keepOfTridiagonal(problem: Problem, start: i32, end: i32): i32 {
  const order = problem.order.from(start);
  const z = problem.z;
  for (let row = start; row < end; row++) order[row - start] = row;
  sortByValue(order, end - start, problem.values);
  const square = dot(z.from(start), z.from(start), end - start);
  const norm = max(square, max(-problem.values[order[0]], problem.values[order[end - start - 1]]));
  const tolerance = max(TOLERANCE * norm, NEGLIGIBLE);

  let count = 0;
  for (let at = 0; at < end - start; at++) {
    const row = order[at];
    if (abs(z[row]) * sqrt(square) <= tolerance) {
      problem.reaches[row] = -1;
      continue;
    }
    if (count > 0 && absorbIfClose(problem, start, end, order[count - 1], row, tolerance)) count--;
    order[count++] = row;
  }
  return count;
}

/**
 * The same for singular values. The first half's null vector pairs with the row at the cut, as a pole at zero.
 * Tolerances follow each value, not the largest, so that a graded matrix keeps the digits of its small ones.
 */
function keepOfBidiagonal(problem: Problem, start: i32, middle: i32, end: i32): i32 {
  const order = problem.order.from(start);
  const values = problem.values;
  const z = problem.z;
  const pivot = middle - 1;
  absorb(problem, start, end, pivot, end - 1, false);
  for (let row = start; row < end - 1; row++) order[row - start] = row;
  order[pivot - start] = start;
  order[0] = pivot;
  sortByValue(order.from(1), end - start - 2, values);

  let count = 1;
  for (let at = 1; at < end - start - 1; at++) {
    const row = order[at];
    const tolerance = max(TOLERANCE * values[row], NEGLIGIBLE);
    if (abs(z[row]) <= tolerance) {
      problem.reaches[row] = -1;
    } else if (values[row] <= NEGLIGIBLE) {
      absorb(problem, start, end, pivot, row, false);
    } else {
      if (count > 1 && absorbIfClose(problem, start, end, order[count - 1], row, tolerance)) count--;
      order[count++] = row;
    }
  }
  if (abs(z[pivot]) < NEGLIGIBLE) z[pivot] = NEGLIGIBLE;
  return count;
}

/** Gives the poles' vectors their slots, and says how many reach into each half. */
function group(problem: Problem, start: i32, count: i32): void {
  let slot = 0;
  for (let reach = <i32>Reach.First; reach <= Reach.Second; reach++) {
    if (reach == Reach.Both) problem.depths[start + 1] = count - slot;
    if (reach == Reach.Second) problem.depths[start] = slot;
    for (let pole = start; pole < start + count; pole++) {
      if (problem.reaches[problem.order[pole]] == reach) problem.slots[pole] = slot++;
    }
  }
}

/** Sends each deflated vector among the block's first `count` to the place of a later one that is a pole. */
function makeRoom(problem: Problem, start: i32, count: i32): void {
  let vacant = start + count;
  for (let row = start; row < start + count; row++) {
    if (problem.reaches[row] >= 0) continue;
    while (problem.reaches[vacant] < 0) vacant++;
    problem.values[vacant] = problem.values[row];
    problem.moves[row] = vacant++;
  }
}

/** Sets up the secular equation of a block whose halves are solved, and returns its number of poles. */
export function deflate(problem: Problem, start: i32, end: i32): i32 {
  const middle = (start + end) >> 1;
  couple(problem, start, middle, end);
  const count = problem.bidiagonal
    ? keepOfBidiagonal(problem, start, middle, end)
    : keepOfTridiagonal(problem, start, end);
  for (let pole = start; pole < start + count; pole++) {
    problem.poles[pole] = problem.values[problem.order[pole]];
    problem.weights[pole] = problem.z[problem.order[pole]];
  }
  problem.poleCounts[start] = count;
  group(problem, start, count);
  makeRoom(problem, start, count);
  return count;
}
