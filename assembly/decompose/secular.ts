// The roots of `1 + Σ z² / (pole - root)` and their vectors, where poles and roots are squared for singular values.
// The iteration is from Li (1993), "Solving secular equations stably and efficiently".
import { dot, scale } from "../blas/rows";
import { addProduct, sumLanesF64 } from "../support/lanes";
import { NEGLIGIBLE } from "./deflate";
import { Problem } from "./problem";

/** Interpolation takes about four steps. After this many, every other step halves the bracket. */
const TRUSTED_STEPS = 12;

/** Enough for halving alone to narrow any bracket to the last bit. */
const MOST_STEPS = 160;

/** `pole - origin`, or the difference of their squares, without cancellation. */
@inline
function gap(pole: f64, origin: f64, squared: bool): f64 {
  return squared ? (pole - origin) * (pole + origin) : pole - origin;
}


@inline
function gaps(poles: v128, origins: v128, squared: bool): v128 {
  const differences = f64x2.sub(poles, origins);
  return squared ? f64x2.mul(differences, f64x2.add(poles, origins)) : differences;
}

/** The terms of the poles from `first` up to `end` at a trial root: their sum in lane 0, and its slope in lane 1. */
function sumTerms(problem: Problem, first: i32, end: i32, origin: f64, shift: f64): v128 {
  const poles = problem.poles;
  const weights = problem.weights;
  const squared = problem.bidiagonal;
  const origins = f64x2.splat(origin);
  const shifts = f64x2.splat(shift);
  let sums = f64x2.splat(0);
  let slopes = sums;
  let pole = first;
  for (; pole + 2 <= end; pole += 2) {
    const pair = weights.vector(pole);
    const ratios = f64x2.div(pair, f64x2.sub(gaps(poles.vector(pole), origins, squared), shifts));
    sums = addProduct<f64>(sums, ratios, pair);
    slopes = addProduct<f64>(slopes, ratios, ratios);
  }
  let sum = sumLanesF64(sums);
  let slope = sumLanesF64(slopes);
  if (pole < end) {
    const ratio = weights[pole] / (gap(poles[pole], origin, squared) - shift);
    sum += ratio * weights[pole];
    slope += ratio * ratio;
  }
  return f64x2(sum, slope);
}

/**
 * The `t` where a model of the equation is zero: a pole of weight `near` at 0, and a `rest` with this value and
 * `slope` at `from` whose pole is at `1 / inverseGap`.
 */
function modelRoot(from: f64, near: f64, rest: f64, slope: f64, inverseGap: f64): f64 {
  const bend = slope * (1.0 - from * inverseGap);
  const quadratic = bend - rest * inverseGap;
  const linear = rest + near * inverseGap - bend * from;
  const radical = sqrt(abs(linear * linear + 4.0 * quadratic * near));
  return linear > 0 ? (2.0 * near) / (linear + radical) : (radical - linear) / (2.0 * quadratic);
}

/**
 * How far from the pole `nearest` the root lies in `direction` (±1), or -1 if it is past `limit`. Seen from that pole,
 * the equation rises from minus infinity: the poles behind lower it, and those ahead raise it.
 */
function distanceToRoot(problem: Problem, start: i32, end: i32, nearest: i32, direction: f64, limit: f64): f64 {
  const origin = problem.poles[nearest];
  const weight = problem.weights[nearest] * problem.weights[nearest];
  const isLast = direction > 0 && nearest == end - 1;
  const inverseGap = isLast ? 0.0 : 0.5 / limit;
  let low = 0.0;
  let high = limit;
  let distance = limit;
  let previous = Infinity;
  let lumping = false;

  for (let step = 0; step < MOST_STEPS; step++) {
    const below = sumTerms(problem, start, nearest, origin, direction * distance);
    const above = sumTerms(problem, nearest + 1, end, origin, direction * distance);
    const behind = direction > 0 ? below : above;
    const ahead = direction > 0 ? above : below;
    const pull = abs(f64x2.extract_lane(behind, 0)) + weight / distance;
    const push = abs(f64x2.extract_lane(ahead, 0));
    const value = direction + push - pull;
    if (abs(value) <= f64.EPSILON * (1.0 + push + pull)) break;
    if (step == 0) {
      if (value < 0) return direction > 0 && !isLast ? -1.0 : limit;
      low = (0.5 * weight) / (1.0 + push);
    }
    if (value < 0) low = distance;
    else high = distance;

    // The slope of the poles behind goes either to the nearest pole or to the rest. Where one is slow, the other is not.
    if (value * previous > 0 && abs(value) > 0.1 * abs(previous)) lumping = !lumping;
    previous = value;
    const slopeBehind = f64x2.extract_lane(behind, 1);
    const near = lumping ? weight + slopeBehind * distance * distance : weight;
    const slope = f64x2.extract_lane(ahead, 1) + (lumping ? 0.0 : slopeBehind);
    let next = modelRoot(distance, near, value + near / distance, slope, inverseGap);
    if (min(abs(next - distance), high - low) <= 2.0 * f64.EPSILON * distance) break;
    if (!(next > low && next < high) || (step > TRUSTED_STEPS && step % 2 == 0)) next = sqrt(low) * sqrt(high);
    distance = next;
  }
  return distance;
}

/** Finds the root above the pole `root`, in the block at `start`. */
export function findRoot(problem: Problem, start: i32, root: i32): void {
  const count = problem.poleCounts[start];
  const end = start + count;
  const poles = problem.poles;
  const weights = problem.weights.from(start);
  const squared = problem.bidiagonal;
  const limit = root == end - 1 ? dot(weights, weights, count) : 0.5 * gap(poles[root + 1], poles[root], squared);
  let origin = poles[root];
  let shift = distanceToRoot(problem, start, end, root, 1, limit);
  if (shift < 0) {
    origin = poles[root + 1];
    shift = -distanceToRoot(problem, start, end, root + 1, -1, limit);
  }
  problem.origins[root] = origin;
  problem.shifts[root] = shift;
  const value = squared ? sqrt(origin * origin + shift) : origin + shift;
  problem.values[root] = abs(value) > 2.0 * NEGLIGIBLE ? value : 0.0;
}

/** The product of `(root - at) / (pole - at)` over the roots and poles from `first` up to `end`. */
function productOfRatios(problem: Problem, first: i32, end: i32, at: f64): f64 {
  const poles = problem.poles;
  const origins = problem.origins;
  const shifts = problem.shifts;
  const squared = problem.bidiagonal;
  const ats = f64x2.splat(at);
  let products = f64x2.splat(1);
  let i = first;
  for (; i + 2 <= end; i += 2) {
    const toRoots = f64x2.add(gaps(origins.vector(i), ats, squared), shifts.vector(i));
    products = f64x2.mul(products, f64x2.div(toRoots, gaps(poles.vector(i), ats, squared)));
  }
  const product = f64x2.extract_lane(products, 0) * f64x2.extract_lane(products, 1);
  return i < end ? product * ((gap(origins[i], at, squared) + shifts[i]) / gap(poles[i], at, squared)) : product;
}

/** Finds the `z` of a pole for which the computed roots are exact. That is what makes their vectors orthogonal. */
export function refitWeight(problem: Problem, start: i32, pole: i32): void {
  const at = problem.poles[pole];
  const own = gap(problem.origins[pole], at, problem.bidiagonal) + problem.shifts[pole];
  const below = productOfRatios(problem, start, pole, at);
  const above = productOfRatios(problem, pole + 1, start + problem.poleCounts[start], at);
  problem.z[pole] = copysign(sqrt(own * above * below), problem.weights[pole]);
}

/** Fills the row of `mixture` that gives a root's right or `left` vector. */
export function mixRoot(problem: Problem, start: i32, root: i32, left: bool): void {
  const count = problem.poleCounts[start];
  const poles = problem.poles.from(start);
  const z = problem.z.from(start);
  const slots = problem.slots.from(start);
  const squared = problem.bidiagonal;
  const origin = problem.origins[root];
  const shift = problem.shifts[root];
  const mixture = problem.rowOf(problem.mixture, root, start);
  for (let pole = 0; pole < count; pole++) {
    const entry = z[pole] / (gap(poles[pole], origin, squared) - shift);
    mixture[slots[pole]] = left ? entry * poles[pole] : entry;
  }
  if (left) mixture[slots[0]] = -1;
  scale(mixture, 1.0 / sqrt(dot(mixture, mixture, count)), count);
}
