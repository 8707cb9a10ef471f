// The largest of several |t| that share an estimate of the variance, to which simultaneous tests are referred: Hothorn,
// Bretz and Westfall (2008), "Simultaneous inference in general parametric models".
//
// With a known variance, its tail is that of one normal value times a multiplicity, which rises smoothly from 1 to the
// number of statistics. Only that is costly, so it is interpolated, and then serves any degrees of freedom.
import { interpolated } from "../solve/interpolate.js";
import { findRootFrom, type RealFunction } from "../solve/root.js";
import { normalCdf } from "../special/normal.js";
import { loadingsOf, multiplicityByLattice, multiplicityByQuadrature } from "./multivariate-normal.js";
import { logMeanOverScale } from "./studentize.js";
import { rangeTailOf } from "./tukey.js";

export interface LargestT {
  /** The chance that the largest |t| is above a given one. If that is to be asked `often`, it is interpolated. */
  tailOf(df: number, often: boolean): RealFunction;
  /** The |t| that is exceeded with this chance. */
  critical(chance: number, df: number): number;
}

/** Past this z, whose tail is 1e-197, the multiplicity is taken to stay as it is. */
const FARTHEST = 30;

/** The multiplicity changes most below this z, which `squeezed` takes to a half. */
const KNEE = 3;

/** The pieces of the squeezed scale. With these many, the interpolation is as exact as the quadrature. */
const EXACT_PIECES = 5;

/** Over this much of log(1 + t), one polynomial follows a tail's logarithm to 12 digits. */
const SMOOTH_WIDTH = 1 / 8;

function squeezed(z: number): number {
  return z / (z + KNEE);
}

function logSingleTail(z: number): number {
  return Math.LN2 + normalCdf(-z, true, true);
}

function fromMultiplicity(multiplicity: RealFunction, pieces: number): LargestT {
  // Just past the end, so that the end itself is in the last piece.
  const width = (squeezed(FARTHEST) + 1e-9) / pieces;
  const logMultiplicity = interpolated((x) => (x > 0 ? Math.log(multiplicity((KNEE * x) / (1 - x))) : 0), width);
  return studentized((z) => logSingleTail(z) + logMultiplicity(squeezed(Math.min(z, FARTHEST))));
}

/** From the logarithm of the tail where the variance is known. */
function studentized(logNormalTail: RealFunction): LargestT {
  const logTail = (t: number, df: number): number =>
    logMeanOverScale((logScale) => logNormalTail(t * Math.exp(logScale)), df, t);
  return {
    tailOf(df, often) {
      const exact: RealFunction = (x) => (x > 0 ? logTail(Math.expm1(x), df) : 0);
      const own = often ? interpolated(exact, SMOOTH_WIDTH) : exact;
      return (t) => (t < Infinity ? Math.min(Math.exp(own(Math.log1p(t))), 1) : 0);
    },
    critical: (chance, df) =>
      Math.exp(findRootFrom((logT) => Math.log(chance) - logTail(Math.exp(logT), df), 1, 0.25, 1e-13)),
  };
}

/** For all the differences between some independent means: Tukey's range, over √2. */
export function largestPairwiseT(means: number): LargestT {
  const rangeTail = rangeTailOf(means);
  return studentized((z) => rangeTail(Math.log(z * Math.SQRT2), false));
}

/** For statistics with these correlations: the multivariate t distribution. */
export function largestCorrelatedT(correlations: Float64Array[]): LargestT {
  const loadings = loadingsOf(correlations);
  return loadings
    ? fromMultiplicity(multiplicityByQuadrature(loadings), EXACT_PIECES)
    : fromMultiplicity(multiplicityByLattice(correlations), 1);
}
