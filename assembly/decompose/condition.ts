// The condition number in the 1-norm, by Hager (1984), "Condition estimates", with the safeguard of Higham (1988),
// ACM TOMS 14(4). Swapping rows changes no norm, so only the triangles of an LU decomposition take part.
import { scale } from "../blas/rows";
import { solveByColumns, solveByRows } from "../blas/substitute";
import { Pointer } from "../support/pointer";
import { DenseView } from "../support/views";
import { findLargest } from "./lu";

/** Hager's ascent nearly always ends after two steps. */
const MOST_ASCENTS = 5;

/** `a` is square, with contiguous rows. `probe` has room for one of them. */
@unmanaged
class NormJob {
  a: DenseView<f64>;
  probe: Pointer<f64>;
}

/** The 1-norm, or `NaN` if any entry is. */
export function largestColumnSum(job: NormJob): f64 {
  const size = job.a.rows;
  const sums = job.probe;
  sums.clear(size);
  for (let row = 0; row < size; row++) {
    const entries = job.a.row(row);
    let col = 0;
    for (; col + 2 <= size; col += 2) sums.setVector(col, f64x2.add(sums.vector(col), f64x2.abs(entries.vector(col))));
    if (col < size) sums[col] += abs(entries[col]);
  }
  let largest = 0.0;
  for (let col = 0; col < size; col++) largest = max(largest, sums[col]);
  return largest;
}

/** By now `a` holds the triangles. */
@unmanaged
class ConditionJob extends NormJob {
  /** The root of the matrix's norm. Probes this long stay in range, however large or small the triangles are. */
  length: f64;
}

function sumOfMagnitudes(values: Pointer<f64>, count: i32): f64 {
  let sum = 0.0;
  for (let i = 0; i < count; i++) sum += abs(values[i]);
  return sum;
}

/** Solves for the probe, and returns the bound on the condition number that its growth gives. */
function growthOfProbe(job: ConditionJob): f64 {
  const a = job.a;
  const probe = job.probe;
  scale(probe, job.length / sumOfMagnitudes(probe, a.rows), a.rows);
  solveByRows(a.data, a.rowStride, a.rows, probe, false, true);
  solveByRows(a.data, a.rowStride, a.rows, probe, true, false);
  return job.length * sumOfMagnitudes(probe, a.rows);
}

/** Replaces a solved probe with the axis along which its growth rises fastest. */
function turnToSteepestAxis(job: ConditionJob): void {
  const a = job.a;
  const probe = job.probe;
  for (let i = 0; i < a.rows; i++) probe[i] = probe[i] < 0 ? -job.length : job.length;
  solveByColumns(a.data, a.rowStride, a.rows, probe, false, false);
  solveByColumns(a.data, a.rowStride, a.rows, probe, true, true);
  const steepest = findLargest(probe, a.rows);
  probe.clear(a.rows);
  probe[steepest] = 1.0;
}

/** A lower bound, and nearly always a close one. A singular matrix gives infinity or `NaN`. */
export function estimateCondition(job: ConditionJob): f64 {
  const size = job.a.rows;
  const probe = job.probe;
  for (let i = 0; i < size; i++) probe[i] = 1.0;
  let estimate = growthOfProbe(job);
  for (let ascent = 0; ascent < MOST_ASCENTS; ascent++) {
    const previous = estimate;
    turnToSteepestAxis(job);
    estimate = max(estimate, growthOfProbe(job));
    if (!(estimate > previous)) break;
  }
  for (let i = 0; i < size; i++) probe[i] = (i % 2 == 0 ? 1.0 : -1.0) * (1.0 + <f64>i / size);
  return max(estimate, growthOfProbe(job));
}
