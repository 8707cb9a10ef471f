// Integrals and sums of functions with a single peak, on the log scale throughout so that nothing underflows.
// Trefethen and Weideman (2014), "The exponentially convergent trapezoidal rule".
import type { RealFunction } from "./root.js";

export interface Peak {
  at: number;
  /** The function's logarithm there. */
  height: number;
  /** A distance over which the logarithm falls by no more than `PEAK_DROP`. */
  width: number;
}

const PEAK_DROP = 1.5;

/** Enough to double a step across all floating-point numbers and halve it back. */
const MOST_MOVES = 6000;

/** A value this small beside the peak ends the range. */
const NEGLIGIBLE_SHARE = 1e-17;

/** The first spacing of the nodes, and a cap on their number to each side that spans 10⁵⁴ widths. */
const FIRST_SPACING = 0.5;
const MOST_FIRST_NODES = 250;

/** Halving the spacing about squares the error, so a change this small leaves next to none. */
const SETTLED = 1e-9;
const MOST_HALVINGS = 9;

/** Where rounding blurs a logarithm by a thousandth, the peak alone gives all that can be known. */
const BLURRED_HEIGHT = 1e13;

/** Climbs to a peak in steps that double on the way up and halve at the top, but not below `leastStep`. */
export function findPeak(logF: RealFunction, start: number, step: number, leastStep = 0): Peak {
  let at = start;
  let height = logF(at);
  let isBracketed = false;
  for (let move = 0; move < MOST_MOVES; move++) {
    const left = logF(at - step);
    const right = logF(at + step);
    if (left > height || right > height) {
      at += left > right ? -step : step;
      height = Math.max(left, right);
      if (!isBracketed) step *= 2;
    } else if (height - Math.min(left, right) > PEAK_DROP && step > leastStep) {
      isBracketed = true;
      step /= 2;
    } else break;
  }
  return { at, height, width: step };
}

/**
 * The logarithm of the integral of exp(logF) over the whole line, for a smooth `logF`. The nodes are evenly spaced in v,
 * where x = at + scale · sinh v: close together at the peak, and ever further apart along a slow tail.
 */
export function logIntegral(logF: RealFunction, { at, height, width }: Peak): number {
  if (!(Math.abs(height) < BLURRED_HEIGHT)) return height;
  const scale = 3 * width;
  const integrand: RealFunction = (v) => {
    const growth = Math.exp(v);
    return (Math.exp(logF(at + (scale * (growth - 1 / growth)) / 2) - height) * (growth + 1 / growth)) / 2;
  };

  let spacing = FIRST_SPACING;
  let sum = 1;
  const [first, last] = [-1, 1].map((direction) => {
    let node = 0;
    for (let value = 1; value > NEGLIGIBLE_SHARE && node < MOST_FIRST_NODES; sum += value) {
      value = integrand(direction * ++node * spacing);
    }
    return direction * node * spacing;
  });

  const tolerance = SETTLED + Math.abs(height) * 1e-14;
  for (let halving = 0; halving < MOST_HALVINGS; halving++) {
    let between = 0;
    for (let v = first + spacing / 2; v < last; v += spacing) between += integrand(v);
    const change = Math.abs(between - sum);
    sum += between;
    spacing /= 2;
    if (!(change > tolerance * sum)) break;
  }
  return height + Math.log(sum * spacing * scale);
}
