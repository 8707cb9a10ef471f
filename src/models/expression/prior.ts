// The scaled inverse chi-squared prior of the features' variances, by the moments of their logs: Smyth (2004), "Linear
// models and empirical Bayes methods for assessing differential expression in microarray experiments", section 6.2.
import { meanOf, sdOf, varianceOf } from "../../describe/index.js";
import { digamma, findPositiveRoot, trigamma } from "../../distributions/index.js";

/** The expected log of a chi-squared variable over its degrees of freedom. */
function meanOfLog(df: number): number {
  return df === Infinity ? 0 : digamma(df / 2) - Math.log(df / 2);
}

/** A function of each feature's degrees of freedom. Most have the same as the one before, which spares the work. */
function byFreedom(df: Float64Array, valueAt: (df: number) => number): Float64Array {
  const values = new Float64Array(df.length);
  for (let gene = 0; gene < df.length; gene++) {
    values[gene] = gene > 0 && df[gene] === df[gene - 1] ? values[gene - 1] : valueAt(df[gene]);
  }
  return values;
}

/** Estimates of the logs of true variances that have no bias, from positive variances on `df` degrees of freedom. */
export function unbiasedLogs(variances: Float64Array, df: Float64Array): Float64Array {
  const logs = byFreedom(df, meanOfLog);
  for (let gene = 0; gene < logs.length; gene++) logs[gene] = Math.log(variances[gene]) - logs[gene];
  return logs;
}

/**
 * The prior's degrees of freedom: infinite where `logs` differ no more than sampling explains, and 0 for just one.
 * Their variance is first raised by `caution` of its standard errors.
 */
export function priorDfOf(logs: Float64Array, df: Float64Array, caution = 0): number {
  if (logs.length < 2) return 0;
  const mean = meanOf(logs);
  const doubt = caution && (caution * sdOf(logs.map((log) => (log - mean) ** 2))) / Math.sqrt(logs.length);
  const excess = varianceOf(logs) + doubt - meanOf(byFreedom(df, (own) => trigamma(own / 2)));
  return excess > 0 ? 2 * findPositiveRoot((half) => excess - trigamma(half), 0.5 + 1 / excess) : Infinity;
}

/** The prior's scale, from the mean of the unbiased logs. */
export function priorVarianceOf(meanLog: number, priorDf: number): number {
  return Math.exp(priorDf > 0 ? meanLog + meanOfLog(priorDf) : meanLog);
}
