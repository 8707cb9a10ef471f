// Variances and unit deviances: McCullagh and Nelder (1989), "Generalized Linear Models", sections 2.2, 2.3 and 11.2.

import { logLanes } from "../../support/elementary";

/** In the order of `VARIANCES` in src/models/generalized/irls/families.ts. */
export const enum Variance {
  Gaussian,
  /** The binomial with responses of 0 and 1 alone, which needs one logarithm a row. */
  Bernoulli,
  Binomial,
  Poisson,
  NegativeBinomial,
  Gamma,
  InverseGaussian,
}

/** log(a / b), given a − b, which keeps the digits where the two are close. It is 0 where `a` is 0. */
function logRatio(a: v128, b: v128, difference: v128): v128 {
  const one = f64x2.splat(1.0);
  const ratio = v128.bitselect(one, f64x2.div(a, b), f64x2.eq(a, f64x2.splat(0.0)));
  const excess = f64x2.div(difference, b);
  const lost = f64x2.div(f64x2.sub(excess, f64x2.sub(ratio, one)), ratio);
  return f64x2.add(logLanes(ratio), v128.and(lost, f64x2.lt(f64x2.abs(excess), f64x2.splat(0.5))));
}

/** The root of the variance function. It is 0 or NaN where the mean is out of range. */
@inline
export function spreadOf(variance: Variance, mean: v128, complement: v128, theta: v128): v128 {
  if (variance == Variance.Gaussian) return f64x2.splat(1.0);
  if (variance <= Variance.Binomial) return f64x2.sqrt(f64x2.mul(mean, complement));
  const root = f64x2.sqrt(mean);
  if (variance == Variance.Poisson) return root;
  if (variance == Variance.Gamma) return f64x2.mul(root, root);
  if (variance == Variance.InverseGaussian) return f64x2.mul(root, mean);
  return f64x2.mul(root, f64x2.sqrt(f64x2.add(f64x2.splat(1.0), f64x2.div(mean, theta))));
}

/** `gap` is y − mean. */
@inline
export function halfDeviance(variance: Variance, y: v128, mean: v128, complement: v128, gap: v128, theta: v128): v128 {
  if (variance == Variance.Bernoulli) {
    return f64x2.neg(logLanes(v128.bitselect(complement, mean, f64x2.eq(y, f64x2.splat(0.0)))));
  }
  if (variance == Variance.Gaussian) return f64x2.mul(f64x2.splat(0.5), f64x2.mul(gap, gap));
  if (variance == Variance.InverseGaussian) {
    const share = f64x2.div(gap, mean);
    return f64x2.div(f64x2.mul(share, share), f64x2.add(y, y));
  }
  const logShare = logRatio(y, mean, gap);
  if (variance == Variance.Gamma) return f64x2.sub(f64x2.div(gap, mean), logShare);
  const own = f64x2.mul(y, logShare);
  if (variance == Variance.Poisson) return f64x2.sub(own, gap);
  if (variance == Variance.Binomial) {
    const failures = f64x2.sub(f64x2.splat(1.0), y);
    return f64x2.add(own, f64x2.mul(failures, logRatio(failures, complement, f64x2.neg(gap))));
  }
  const total = f64x2.add(y, theta);
  return f64x2.sub(own, f64x2.mul(total, logRatio(total, f64x2.add(mean, theta), gap)));
}
