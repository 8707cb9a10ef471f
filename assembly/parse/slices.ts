// From a slice of a matrix, compressed or dense, to its entries.
import { Pointer } from "../support/pointer";
import { Task } from "../support/task";
import { Entries } from "./entries";

/** Items are the slice's entries. */
@unmanaged
class RunsJob {
  /** Run `i` is the entries from `pointers[i]` up to `pointers[i + 1]` of the whole matrix. */
  pointers: Pointer<f64>;
  runs: i32;
  /** The slice's first entry in the whole matrix. */
  first: f64;
  indices: Pointer<f64>;
  width: i32;
  /** These receive each entry's run and index. */
  outer: Pointer<i32>;
  inner: Pointer<i32>;
  /** Receives 1 if some index is not a whole number below `width`. */
  hasStray: Pointer<u8>;
}

/** Adding this moves a whole number to the end of the float, without a checked cast. */
const TWO_TO_THE_52 = 4503599627370496.0;

export function expandRuns(job: RunsJob, task: Task): void {
  const pointers = job.pointers;
  let run = 0;
  for (let step = 1 << 30; step > 0; step >>= 1) {
    if (step < job.runs - run && pointers[run + step] <= job.first + task.start) run += step;
  }
  for (let entry = task.start; entry < task.end; run++) {
    const end = <i32>min<f64>(pointers[run + 1] - job.first, task.end);
    expandRun(job, run, entry, end);
    entry = end;
  }
}

function expandRun(job: RunsJob, run: i32, start: i32, end: i32): void {
  const indices = job.indices;
  const outer = job.outer;
  const inner = job.inner;
  const width = <u32>job.width;
  for (let entry = start; entry < end; entry++) {
    const index = <i32>reinterpret<u64>(indices[entry] + TWO_TO_THE_52);
    if (<u32>index >= width) job.hasStray[0] = 1;
    if (<f64>index != indices[entry]) job.hasStray[0] = 1;
    outer[entry] = run;
    inner[entry] = index;
  }
}


@unmanaged
class DenseJob {
  /** A box of a matrix, row after row, and where its corner is. */
  values: Pointer<f64>;
  rows: i32;
  cols: i32;
  firstRow: i32;
  firstCol: i32;
  /** Has room for every value. */
  found: Entries;
}

/** Returns how many it found. */
export function gatherNonZeros(job: DenseJob): i32 {
  let count = 0;
  for (let row = 0; row < job.rows; row++) count = gatherRow(job, row, count);
  return count;
}

function gatherRow(job: DenseJob, row: i32, first: i32): i32 {
  const width = job.cols;
  const values = job.values.from(row * width);
  const cols = job.found.cols;
  let end = first;
  // Without a branch, since the zeros cannot be predicted.
  for (let col = 0; col < width; col++) {
    cols[end] = col;
    end += <i32>(values.cast<u64>()[col] << 1 != 0);
  }
  for (let entry = first; entry < end; entry++) {
    job.found.rows[entry] = job.firstRow + row;
    job.found.values[entry] = values[cols[entry]];
    cols[entry] += job.firstCol;
  }
  return end;
}
