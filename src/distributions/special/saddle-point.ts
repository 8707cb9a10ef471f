// The gamma and beta distributions with large shapes, where their usual formulas cancel.
// Loader (2000), "Fast and accurate computation of binomial probabilities";
// Temme (1979), "The asymptotic expansion of the incomplete gamma functions".
import { millsRatio } from "./normal.js";

/** Terms of the expansion. Each is about a sixteenth of the one before, or less, wherever `isNearCentre` holds. */
const TERMS = 14;

/** count · log(count / expected) − surplus. The caller knows surplus = count − expected best, so it passes that too. */
export function deviance(count: number, expected: number, surplus: number): number {
  const v = (0.5 * surplus) / (0.5 * count + 0.5 * expected);
  if (!(Math.abs(v) < 0.25)) {
    const ratio = count / expected;
    return count * (ratio < Infinity ? Math.log(ratio) : Math.log(count) - Math.log(expected)) - surplus;
  }
  // The logarithm is 2 artanh v, whose first term cancels against the surplus.
  let sum = 0;
  for (let odd = 3, power = v * v; power > 1e-17 * Math.abs(v); odd += 2, power *= v * v) sum += power / odd;
  return v * (surplus + count * (2 * sum));
}

/** Whether a series or a fraction would be slow, as it is for a large shape near the mean. */
export function isNearCentre(smallerShape: number, surplus: number): boolean {
  return smallerShape > 1000 && Math.abs(surplus) < smallerShape / 5;
}

/**
 * The upper tail at s ≥ 0 of a standardised gamma or beta variable, divided by the saddle-point density. The variable's
 * range is from −1 / `below` to 1 / `above`, and w² / 2 is the deviance at s.
 *
 * The tail is the integral of φ(w) w / s, where s s′ = w (1 + below s) (1 − above s). That equation gives the power
 * series of s, and each power of w integrates to a moment of the normal tail.
 */
export function uniformExpansion(w: number, below: number, above: number): number {
  // The coefficients of s / w, of s² and of w / s. They are in powers of unit · w, which is small whatever w is.
  const unit = below + above;
  const skew = (below - above) / unit;
  const bound = (below / unit) * (above / unit);
  const series = [1];
  const square = [0, 1];
  const reciprocal = [1];
  let previousMoment = millsRatio(w);
  let moment = unit;
  let sum = previousMoment;
  for (let n = 1, power = unit * w; n < TERMS; n++, power *= unit * w) {
    square.push((2 * (skew * series[n - 1] - bound * square[n - 1])) / (n + 2));
    let twice = square[n + 1];
    for (let i = 1; i < n; i++) twice -= series[i] * series[n - i];
    series.push(twice / 2);

    let coefficient = 0;
    for (let i = 1; i <= n; i++) coefficient -= series[i] * reciprocal[n - i];
    reciprocal.push(coefficient);
    sum += coefficient * moment;
    [previousMoment, moment] = [moment, unit * (power + n * unit * previousMoment)];
  }
  return sum;
}
