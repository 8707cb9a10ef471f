import { scale } from "../blas/rows";
import { DenseView } from "../support/views";
import { RESCUE } from "./reflectors";

/** With its largest entry between this and its inverse, sums of a matrix's entries neither overflow nor go subnormal. */
const LEAST_SAFE = 1e-150;

/** A number to divide by, without rounding, that leaves `magnitude` below 2. */
export function powerOfTwoBelow(magnitude: f64): f64 {
  return reinterpret<f64>((reinterpret<u64>(max(magnitude, f64.MIN_NORMAL_VALUE)) >> 52) << 52);
}

/** The rows of `a` are contiguous. */
@unmanaged
class RangeJob {
  a: DenseView<f64>;
  lowerOnly: bool;
}

/** Scales a huge or tiny matrix by a power of two, in place. Returns what undoes that. */
export function bringIntoRange(job: RangeJob): f64 {
  const a = job.a;
  let largest = 0.0;
  for (let row = 0; row < a.rows; row++) {
    const entries = a.row(row);
    const length = job.lowerOnly ? row + 1 : a.cols;
    for (let col = 0; col < length; col++) {
      if (abs(entries[col]) > largest) largest = abs(entries[col]);
    }
  }
  if (largest >= LEAST_SAFE && largest <= 1.0 / LEAST_SAFE) return 1;
  const factor = largest < 1 ? RESCUE : 1.0 / RESCUE;
  for (let row = 0; row < a.rows; row++) scale(a.row(row), factor, job.lowerOnly ? row + 1 : a.cols);
  return 1.0 / factor;
}
