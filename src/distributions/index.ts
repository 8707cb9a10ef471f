export * from "./public.js";

// For other folders: functions of one number that check nothing and pass NaN on. Their arguments are R's, in R's order:
// density(x, …parameters, log = false), cdf(x, …parameters, lowerTail = true, log = false), and quantile like cdf.
// The normal is the standard one, and the gamma has rate 1.
export { betaDensity, betaQuantile } from "./scalar/beta.js";
export { binomialCdf, binomialDensity } from "./scalar/binomial.js";
export { fCdf, fQuantile } from "./scalar/f.js";
export { chisqCdf, gammaDensity, gammaQuantile } from "./scalar/gamma.js";
export { hypergeometricCdf } from "./scalar/hypergeometric.js";
export { largestCorrelatedT, largestPairwiseT, type LargestT } from "./scalar/largest-t.js";
export { noncentralTCdf } from "./scalar/noncentral-t.js";
export { noncentralFCdf } from "./scalar/poisson-mixture.js";
export { poissonDensity } from "./scalar/poisson.js";
export { tCdf, tCritical, tOuterTail, tQuantile } from "./scalar/t.js";
export { findPositiveRoot, findRoot, findRootFrom } from "./solve/root.js";
export { logBeta, logChoose, logFactorial, logGamma, polynomial } from "./special/log-gamma.js";
export { normalCdf, normalDensity, normalQuantile } from "./special/normal.js";
export { digamma, trigamma } from "./special/polygamma.js";
export { logAdd } from "./special/tails.js";

// One random value: draw(rng, …parameters).
export { drawHypergeometric, multinomialSampler } from "./draw-counts.js";
export { smallUrns } from "./small-urns.js";
