// The asymptotic series of DLMF 5.11.2 and 5.15.8, reached by the recurrences of 5.5.2 and 5.15.5.
import { polynomial, STIRLING_START } from "./log-gamma.js";

/** B₂ₖ, from k = 8 down to 1. */
const BERNOULLI = [-3617 / 510, 7 / 6, -691 / 2730, 5 / 66, -1 / 30, 1 / 42, -1 / 30, 1 / 6];

/** B₂ₖ / 2k. */
const DIGAMMA = [-3617 / 8160, 1 / 12, -691 / 32760, 1 / 132, -1 / 240, 1 / 252, -1 / 120, 1 / 12];

/** The derivative of log Γ(x), for x > 0. */
export function digamma(x: number): number {
  let steps = 0;
  for (; x > 0 && x < STIRLING_START; x++) steps += 1 / x;
  const inverseSquare = 1 / (x * x);
  return Math.log(x) - 0.5 / x - inverseSquare * polynomial(DIGAMMA, inverseSquare) - steps;
}

/** The second derivative of log Γ(x), for x > 0. */
export function trigamma(x: number): number {
  let steps = 0;
  for (; x > 0 && x < STIRLING_START; x++) steps += 1 / (x * x);
  const inverseSquare = 1 / (x * x);
  return steps + (1 + 0.5 / x + inverseSquare * polynomial(BERNOULLI, inverseSquare)) / x;
}
