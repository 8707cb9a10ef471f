// From the tallies of a pass to each line's moments. Items are lines.
import { Pointer } from "../support/pointer";
import { Task } from "../support/task";
import { Origins, Tally, tallyAt } from "./tally";


@unmanaged
class MomentsJob {
  tallies: Pointer<u8>;
  slabs: i32;
  lines: i32;
  /** The places in a line. Those that no tally has seen are the zeros of a sparse matrix. */
  length: i32;
  origins: Origins;
  counts: Pointer<i32>;
  stored: Pointer<i32>;
  sums: Pointer<f64>;
  squares: Pointer<f64>;
}

/** The whole of a line, gathered into the tally of its first slab. */
function gather(job: MomentsJob, line: i32): Tally {
  const whole = tallyAt(job.tallies, line);
  for (let slab = 1; slab < job.slabs; slab++) {
    const part = tallyAt(job.tallies, slab * job.lines + line);
    whole.add(part.sum, part.error, part.squares, part.largest);
    whole.stored += part.stored;
    whole.missing += part.missing;
  }
  return whole;
}

/** The power of two that brings `largest` near 1. It is a normal number, and so is its inverse. */
function scaleFor(largest: f64): f64 {
  const exponent = <i32>(reinterpret<u64>(largest) >> 52) - 1023;
  return reinterpret<f64>((<u64>(1023 - max(-1022, min(exponent, 1022)))) << 52);
}

/** `(sum + error) / count` with the remainder carried, so that the mean of equal values is that value. */
function quotient(sum: f64, error: f64, count: f64): f64 {
  const rough = sum / count;
  if (!isFinite(rough)) return rough;
  // Either half of the bits, times the count, is exact.
  const high = reinterpret<f64>(reinterpret<u64>(rough) & (~(<u64>0) << 27));
  return rough + (sum - high * count - (rough - high) * count + error) / count;
}

/** After a pass about zero: writes the counts and sums, and moves each origin to the line's mean and size. */
export function finishMeans(job: MomentsJob, task: Task): void {
  const scales = job.origins.scales;
  for (let line = task.start; line < task.end; line++) {
    const whole = gather(job, line);
    const count = job.length - whole.missing;
    const error = isFinite(whole.sum) ? whole.error : 0.0;
    const scale = scaleFor(whole.largest);
    job.counts[line] = count;
    job.stored[line] = whole.stored;
    job.sums[line] = (whole.sum + error) / scales[line];
    job.origins.centers[line] = quotient(whole.sum, error, count) * (scale / scales[line]);
    scales[line] = scale;
  }
}

/** After a pass about the means: writes the sums of squared deviations, corrected for the means' rounding. */
export function finishSquares(job: MomentsJob, task: Task): void {
  for (let line = task.start; line < task.end; line++) {
    const whole = gather(job, line);
    const center = job.origins.centers[line];
    const zeros = <f64>(job.length - whole.stored);
    const residual = whole.sum + whole.error - zeros * center;
    const squares = whole.squares + zeros * center * center - (residual * residual) / <f64>job.counts[line];
    job.squares[line] = max(squares, 0.0);
  }
}
