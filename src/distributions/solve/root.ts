// Chandrupatla (1997), "A new hybrid quadratic/bisection algorithm for finding the zero of a nonlinear function
// without using derivatives". The functions may be infinite away from the root.

export type RealFunction = (x: number) => number;

/** An argument and the function's value there. */
type Point = readonly [x: number, value: number];

/** Enough for bisection alone to get from the largest number to the smallest. */
const MOST_STEPS = 2200;

/**
 * The root of `f` between two points where its signs differ, to rounding or to an absolute `tolerance`.
 * Returns NaN if the signs are the same or `f` gives NaN, for the caller to explain.
 */
export function findRoot(f: RealFunction, low: number, high: number, tolerance = 0): number {
  return narrow(f, [low, f(low)], [high, f(high)], tolerance);
}

/** The root of an increasing `f`, looked for in doubling steps from a guess; ±∞ if `f` never changes sign. */
export function findRootFrom(f: RealFunction, guess: number, step = 1, tolerance = 0): number {
  let near: Point = [guess, f(guess)];
  if (near[1] === 0) return guess;
  for (let i = 0, stride = -Math.sign(near[1]) * step; i < MOST_STEPS; i++, stride *= 2) {
    const x = near[0] + stride;
    if (!Number.isFinite(x)) return x;
    const far: Point = [x, f(x)];
    if (Math.sign(far[1]) !== Math.sign(near[1])) return narrow(f, near, far, tolerance);
    near = far;
  }
  return NaN;
}

/** The positive root of an increasing `f`, of any magnitude; 0 or ∞ if `f` never changes sign. */
export function findPositiveRoot(f: RealFunction, guess: number): number {
  const evaluate = (wanted: number): Point => {
    const x = Math.min(Math.max(wanted, Number.MIN_VALUE), Number.MAX_VALUE);
    return [x, f(x)];
  };
  let near = evaluate(guess);
  const sign = Math.sign(near[1]);
  if (sign === 0) return near[0];

  // The factor is squared at each step, so it reaches 0 or ∞, and then x an end of its range, within twenty.
  let far = near;
  for (let factor = 1.25 ** -sign; Math.sign(far[1]) === sign; factor *= factor) {
    if (far[0] === (sign > 0 ? Number.MIN_VALUE : Number.MAX_VALUE)) return sign > 0 ? 0 : Infinity;
    near = far;
    far = evaluate(near[0] * factor);
  }
  while (Math.abs(Math.log(far[0] / near[0])) > 2) {
    const middle = evaluate(Math.sqrt(near[0]) * Math.sqrt(far[0]));
    if (Math.sign(middle[1]) === sign) near = middle;
    else far = middle;
  }
  return narrow(f, near, far, 0);
}

/** `a` is the newest point, `b` the other end of the bracket, and `c` the point that was dropped last. */
function narrow(f: RealFunction, [a, fa]: Point, [b, fb]: Point, tolerance: number): number {
  let share = 0.5;
  for (let i = 0; i < MOST_STEPS; i++) {
    if (!(Math.sign(fa) * Math.sign(fb) <= 0)) return NaN;
    const best = Math.abs(fa) < Math.abs(fb) ? a : b;
    const leastShare = (Number.EPSILON * Math.abs(best) + tolerance + Number.MIN_VALUE) / Math.abs(b - a);
    if (fa === 0 || fb === 0 || leastShare > 0.5) return best;

    const x = a + Math.min(Math.max(share, leastShare), 1 - leastShare) * (b - a);
    const fx = f(x);
    if (Math.sign(fx) !== Math.sign(fa)) [a, fa, b, fb] = [b, fb, a, fa];
    const c = a;
    const fc = fa;
    a = x;
    fa = fx;

    // Inverse quadratic interpolation, where the parabola is monotone over the bracket.
    const position = (a - b) / (c - b);
    const level = (fa - fb) / (fc - fb);
    const isSmooth = level * level < position && (1 - level) ** 2 < 1 - position;
    share = isSmooth
      ? (fa / (fb - fa)) * (fc / (fb - fc)) + ((c - a) / (b - a)) * (fa / (fc - fa)) * (fb / (fc - fb))
      : 0.5;
  }
  return NaN;
}
