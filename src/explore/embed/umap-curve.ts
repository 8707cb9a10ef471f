/** The curve is fitted at this many distances, evenly spaced up to `REACH`. */
const SAMPLES = 300;
const REACH = 3;

/** Gauss-Newton settles to float32 precision in under 20 steps for every allowed `minDist`. */
const STEPS = 40;

/**
 * The `a` and `b` for which `1 / (1 + a d²ᵇ)` is nearest, by least squares, to a similarity that is 1 up to `minDist`
 * and decays exponentially beyond.
 */
export function fitSimilarity(minDist: number): { a: number; b: number } {
  let logA = 0;
  let b = 1;
  for (let step = 0; step < STEPS; step++) {
    // The curve is logistic in `log a + b log d²`, so each step is a weighted straight-line fit on `log d²`.
    const sums = { weight: 0, x: 0, xx: 0, residual: 0, xResidual: 0 };
    for (let sample = 1; sample < SAMPLES; sample++) {
      const distance = (REACH * sample) / (SAMPLES - 1);
      const x = 2 * Math.log(distance);
      const fitted = 1 / (1 + Math.exp(logA + b * x));
      const slope = -fitted * (1 - fitted);
      const residual = Math.min(1, Math.exp(minDist - distance)) - fitted;
      sums.weight += slope * slope;
      sums.x += slope * slope * x;
      sums.xx += slope * slope * x * x;
      sums.residual += slope * residual;
      sums.xResidual += slope * residual * x;
    }
    const determinant = sums.weight * sums.xx - sums.x * sums.x;
    logA += (sums.xx * sums.residual - sums.x * sums.xResidual) / determinant;
    b += (sums.weight * sums.xResidual - sums.x * sums.residual) / determinant;
  }
  return { a: Math.exp(logA), b };
}
