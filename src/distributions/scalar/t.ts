// Student's t distribution. df may be infinite.
import { type Smooth, smoothQuantile } from "../solve/quantile.js";
import { incompleteBeta, logLeadingTerm } from "../special/incomplete-beta.js";
import { logBeta } from "../special/log-gamma.js";
import { normalCdf, normalDensity, normalQuantile } from "../special/normal.js";
import { fromLog, fromLogTail, fromTail, isBelowHalf, toLogTail, toTail } from "../special/tails.js";

/** Past this, t² / df nears overflow and 1 is nothing beside it. */
const HUGE_ODDS = 1e300;

/** log(1 + t² / df). */
function logSpread(t: number, df: number): number {
  const odds = (t / df) * t;
  return odds < HUGE_ODDS ? Math.log1p(odds) : 2 * Math.log(Math.abs(t)) - Math.log(df);
}

function logFiniteDensity(t: number, df: number): number {
  return -0.5 * ((df + 1) * logSpread(t, df) + Math.log(df)) - logBeta(df / 2, 0.5);
}

export function tDensity(t: number, df: number, log = false): number {
  return df === Infinity ? normalDensity(t, log) : fromLog(logFiniteDensity(t, df), log);
}

/** The distribution function of |T|, whose upper tail is the two-sided p-value. */
function absoluteCdf(t: number, df: number, lowerTail: boolean, log: boolean): number {
  const odds = (t / df) * t;
  if (odds > HUGE_ODDS) return fromLogTail(logLeadingTerm(-logSpread(t, df), df / 2, 0.5), !lowerTail, log);
  return incompleteBeta(odds / (1 + odds), 1 / (1 + odds), 0.5, df / 2, lowerTail, log);
}

/** The tail beyond `t`, on its side of 0, for a finite df. */
export function tOuterTail(t: number, df: number): number {
  return absoluteCdf(t, df, false, false) / 2;
}

export function tCdf(t: number, df: number, lowerTail = true, log = false): number {
  if (df === Infinity) return normalCdf(t, lowerTail, log);
  const wantsSmaller = t < 0 === lowerTail;
  if (log && wantsSmaller) return absoluteCdf(t, df, false, true) - Math.LN2;
  return fromTail(tOuterTail(t, df), wantsSmaller, log);
}

/** The distribution of |T|. */
function absoluteT(df: number): Smooth {
  return {
    logTail: (t, lowerTail) => absoluteCdf(t, df, lowerTail, true),
    logKernel: (t) => Math.log(2 * t) + logFiniteDensity(t, df),
    slope: (t) => (1 - t * t) / (1 + (t / df) * t),
  };
}

/** Fisher's (1925) series for the t that has the tail of a normal z > 0. Far out, only its first term is of use. */
function roughQuantile(z: number, df: number): number {
  const square = z * z;
  const first = (square + 1) / 4;
  if (square > 2 * df) return z * (1 + first / df);
  const second = (3 + square * (16 + 5 * square)) / 96;
  const third = (-15 + square * (17 + square * (19 + 3 * square))) / 384;
  return z * (1 + (first + (second + third / df) / df) / df);
}

export function tQuantile(p: number, df: number, lowerTail = true, log = false): number {
  const z = normalQuantile(p, lowerTail, log);
  if (df === Infinity || z === 0 || !Number.isFinite(z)) return z;
  const isSmaller = isBelowHalf(p, log);
  const twoSided = log ? toLogTail(p, isSmaller, true) + Math.LN2 : 2 * toTail(p, isSmaller, false);
  return Math.sign(z) * smoothQuantile(absoluteT(df), roughQuantile(Math.abs(z), df), twoSided, false, log);
}

/**
 * The t whose upper tail is `area`, for a finite df. The search starts from Pólya's (1949) rough normal quantile, since
 * the exact one would be a fifteenth of all that an app downloads for `tTest`.
 */
export function tCritical(area: number, df: number): number {
  const z = Math.sqrt(Math.abs((Math.PI / 2) * Math.log(4 * area * (1 - area))));
  const twoSided = 2 * Math.min(area, 1 - area);
  return Math.sign(0.5 - area) * smoothQuantile(absoluteT(df), z, twoSided, false, false);
}
