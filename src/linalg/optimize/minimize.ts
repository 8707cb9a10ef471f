// Limited-memory BFGS: Nocedal and Wright (2006), "Numerical Optimization", section 7.2. Steps are projected onto the
// bounds, and their length is found by doubling and halving, as in Lewis and Overton (2013).
import type { Steps } from "../../core/index.js";
import { addMultiple, dotOf, euclideanLength } from "../vectors.js";

/** A smooth function. It returns its value at `point` and fills `gradient`. Where it is undefined it returns `Infinity`. */
export type Objective = (point: Float64Array, gradient: Float64Array) => number;

export interface MinimizeSettings {
  /** The name under which progress is reported. */
  step: string;
  /** The search ends when it expects the value to fall by less than this. Keep it above the value's rounding error. */
  tolerance: number;
  maxIterations: number;
  lower?: ArrayLike<number>;
  upper?: ArrayLike<number>;
}

interface Probe {
  point: Float64Array;
  value: number;
  gradient: Float64Array;
}

export interface Minimum extends Probe {
  iterations: number;
  /** False where the iterations ran out, or the function is undefined at the start. */
  converged: boolean;
}

/** A past step, the change of the gradient over it, and their product. */
interface Secant {
  move: Float64Array;
  change: Float64Array;
  curvature: number;
}

const SECANTS_KEPT = 20;
const MOST_TRIALS = 50;

/** Wolfe's conditions: the share of the promised fall that a step must gain, and of the slope that it may keep. */
const SUFFICIENT_FALL = 1e-4;
const REMAINING_SLOPE = 0.9;

/** `start + factor * direction`. */
function along(start: Float64Array, factor: number, direction: Float64Array): Float64Array {
  const end = start.slice();
  addMultiple(end, factor, direction);
  return end;
}

function secantOf(move: Float64Array, change: Float64Array): Secant {
  return { move, change, curvature: dotOf(move, change) };
}

function probeAt(objective: Objective, wanted: Float64Array, { lower, upper }: MinimizeSettings): Probe {
  const clamp = (x: number, i: number): number => Math.min(Math.max(x, lower?.[i] ?? x), upper?.[i] ?? Infinity);
  const point = lower || upper ? wanted.map(clamp) : wanted;
  const gradient = new Float64Array(point.length);
  return { point, value: objective(point, gradient), gradient };
}

/** The quasi-Newton step in the variables that no bound holds. With no secant to go by, it has length 1. */
function descentDirection(
  { point, gradient }: Probe,
  history: Secant[],
  { lower, upper }: MinimizeSettings,
): Float64Array {
  const isHeld = (i: number): boolean => point[i] === (gradient[i] > 0 ? lower : upper)?.[i];
  const anyHeld = (lower || upper) && point.some((_, i) => isHeld(i));
  const free = (vector: Float64Array): Float64Array => (anyHeld ? vector.map((x, i) => (isHeld(i) ? 0 : x)) : vector);
  const freed = anyHeld ? history.map(({ move, change }) => secantOf(free(move), free(change))) : history;
  const secants = freed.filter(({ curvature }) => curvature > 0);

  const direction = free(gradient).slice();
  const shares = secants.map(() => 0);
  for (let k = secants.length - 1; k >= 0; k--) {
    shares[k] = dotOf(secants[k].move, direction) / secants[k].curvature;
    addMultiple(direction, -shares[k], secants[k].change);
  }
  const last = secants.at(-1);
  const scale = last ? last.curvature / dotOf(last.change, last.change) : 1 / (euclideanLength(direction) || 1);
  for (let i = 0; i < direction.length; i++) direction[i] *= -scale;
  for (const [k, { move, change, curvature }] of secants.entries()) {
    addMultiple(direction, -shares[k] - dotOf(change, direction) / curvature, move);
  }
  return direction;
}

/** A lower point along `direction`, or nothing where no fall above the tolerance is to be had. */
function searchLine(
  objective: Objective,
  from: Probe,
  direction: Float64Array,
  settings: MinimizeSettings,
): Probe | undefined {
  const promised = -dotOf(from.gradient, direction);
  let best: Probe | undefined;
  let tooShort = 0;
  let tooLong = Infinity;
  let length = 1;
  for (let trial = 0; trial < MOST_TRIALS && (length - tooShort) * promised > settings.tolerance; trial++) {
    const wanted = along(from.point, length, direction);
    const probe = probeAt(objective, wanted, settings);
    const move = along(probe.point, -1, from.point);
    const slope = dotOf(from.gradient, move);
    if (probe.value < Math.min(from.value + SUFFICIENT_FALL * slope, (best ?? from).value)) {
      const atBound = probe.point !== wanted && probe.point.some((x, i) => x !== wanted[i] && move[i] !== 0);
      if (atBound || dotOf(probe.gradient, move) >= REMAINING_SLOPE * slope) return probe;
      best = probe;
      tooShort = length;
    } else {
      tooLong = length;
    }
    length = tooLong === Infinity ? 2 * length : (tooShort + tooLong) / 2;
  }
  return best;
}

/** Finds a local minimum of a smooth function, within bounds if there are any. Variables should be of like scale. */
export function* minimize(objective: Objective, start: Float64Array, settings: MinimizeSettings): Steps<Minimum> {
  const { step, maxIterations } = settings;
  let current = probeAt(objective, start, settings);
  let history: Secant[] = [];
  let iterations = 0;
  while (iterations < maxIterations && Number.isFinite(current.value)) {
    const direction = descentDirection(current, history, settings);
    const next = searchLine(objective, current, direction, settings);
    if (next) {
      const secant = secantOf(along(next.point, -1, current.point), along(next.gradient, -1, current.gradient));
      history = [...history, secant].slice(-SECANTS_KEPT);
      current = next;
    } else if (history.length > 0 && -dotOf(current.gradient, direction) > settings.tolerance) {
      // The promised fall was not there, so the secants mislead: go on straight downhill.
      history = [];
    } else {
      return { ...current, iterations, converged: true };
    }
    yield { step, done: ++iterations, total: maxIterations };
  }
  return { ...current, iterations, converged: false };
}
