import { findPeak, logIntegral } from "../solve/quadrature.js";
import type { RealFunction } from "../solve/root.js";
import { logGammaKernel } from "../special/incomplete-gamma.js";
import { deviance } from "../special/saddle-point.js";

/**
 * The logarithm of the mean of exp(logGiven(log S)), where S = √(χ² / df) is an estimated standard deviation over the
 * true one. `pull` says where to look: the integrand is taken to fall with S about as fast as exp(−(pull · S)² / 2).
 */
export function logMeanOverScale(logGiven: RealFunction, df: number, pull: number): number {
  if (df === Infinity) return logGiven(0);
  const shape = df / 2;
  const logF: RealFunction = (logScale) => {
    const excess = Math.expm1(2 * logScale);
    const fall = Math.abs(excess) < 0.25 ? deviance(1, 1 + excess, -excess) : excess - 2 * logScale;
    return fall < Infinity ? logGiven(logScale) - shape * fall : -Infinity;
  };
  const start = pull > 0 ? Math.log(df) / 2 - Math.log(Math.hypot(Math.sqrt(df), pull)) : 0;
  const peak = findPeak(logF, start, 1 / Math.sqrt(2 * df + 2));
  return Math.LN2 + logGammaKernel(shape, shape) + logIntegral(logF, peak);
}
