// A probability comes in four forms: either tail, plain or as its logarithm. These convert without losing digits.

/** A smaller number may have lost digits on its way. */
export const NEAR_UNDERFLOW = 1e-300;

/** log(1 − eˣ) for x ≤ 0; Mächler (2012), "Accurately computing log(1 − exp(−|a|))". */
export function logComplement(x: number): number {
  return x > -Math.LN2 ? Math.log(-Math.expm1(x)) : Math.log1p(0 - Math.exp(x));
}

/** log(eᵃ + eᵇ). */
export function logAdd(a: number, b: number): number {
  const larger = Math.max(a, b);
  return Number.isFinite(larger) ? larger + Math.log1p(Math.exp(-Math.abs(a - b))) : larger;
}

/** A logarithm on the scale that was asked for. */
export function fromLog(logValue: number, log: boolean): number {
  return log ? logValue : Math.exp(logValue);
}

/** A tail that is known by its logarithm, or else the other tail. */
export function fromLogTail(logTail: number, isWanted: boolean, log: boolean): number {
  if (isWanted) return fromLog(logTail, log);
  return log ? logComplement(logTail) : 0 - Math.expm1(logTail);
}

/** As `fromLogTail`, for a tail that is exp(logKernel) · factor. It spares a logarithm where nothing can underflow. */
export function fromScaledTail(logKernel: number, factor: number, isWanted: boolean, log: boolean): number {
  if ((log && isWanted) || logKernel < -700) return fromLogTail(logKernel + Math.log(factor), isWanted, log);
  return fromTail(Math.exp(logKernel) * factor, isWanted, log);
}

/** A tail that is known as a plain number, or else the other tail. */
export function fromTail(tail: number, isWanted: boolean, log: boolean): number {
  if (isWanted) return log ? Math.log(tail) : tail;
  return log ? Math.log1p(0 - tail) : 1 - tail;
}

/** The logarithm of the tail `p` if that is the one wanted, else of the other tail. */
export function toLogTail(p: number, isWanted: boolean, log: boolean): number {
  return log ? fromLogTail(p, isWanted, true) : fromTail(p, isWanted, true);
}

/** The tail `p` as a plain number if that is the one wanted, else the other tail. */
export function toTail(p: number, isWanted: boolean, log: boolean): number {
  return log ? fromLogTail(p, isWanted, false) : fromTail(p, isWanted, false);
}

export function isBelowHalf(p: number, log: boolean): boolean {
  return p < (log ? -Math.LN2 : 0.5);
}

/** A density at 0 that behaves like `factor` · x^(shape − 1) there. */
export function densityAtZero(shape: number, factor: number, log: boolean): number {
  if (shape < 1) return Infinity;
  return fromTail(shape === 1 ? factor : 0, true, log);
}

/** A tail from a costly function that gives the logarithm of either. One near 1 is had from the other, to keep digits. */
export function fromSmallerTail(
  logTail: (lowerTail: boolean) => number,
  lowerSeemsSmaller: boolean,
  lowerTail: boolean,
  log: boolean,
): number {
  const first = logTail(lowerSeemsSmaller);
  if (first < -0.1) return fromLogTail(first, lowerSeemsSmaller === lowerTail, log);
  return fromLogTail(logTail(!lowerSeemsSmaller), lowerSeemsSmaller !== lowerTail, log);
}
