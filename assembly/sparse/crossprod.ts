// Row by row, after Gustavson (1978), "Two fast algorithms for sparse matrices: multiplication and permuted
// transposition": the row that is being summed stays in the first cache, and no two threads write to it.
//
// A product that goes to a scattered place costs about ten in vectors. So the fullest columns are made dense, in panels
// of `WIDE_STRIP` columns, and only the rest are scattered. Zeros add nothing, so either way gives the same bits.
import { Pointer } from "../support/pointer";
import { Task } from "../support/task";
import { DenseView, SparseView } from "../support/views";
import { addWideStrip, WIDE_STRIP } from "./multiply";


@unmanaged
class SumsJob {
  /** The lower triangle of `xᵀ * x`. */
  sum: DenseView<f64>;
  /** How many columns are dense, and which, the fullest first. */
  denseCount: i32;
  denseCols: Pointer<i32>;
  /** Each column's place among those. The rest all have `denseCount`. */
  slots: Pointer<i32>;
  /** Panels × columns × `WIDE_STRIP`: each column's products with the dense ones, as far as its own panel. */
  panelSums: Pointer<f64>;
}

/** Columns rise in each row of `x`. */
@unmanaged
class CrossprodJob extends SumsJob {
  x: SparseView<f64>;
  transposed: SparseView<f64>;
  /** Panels × rows × `WIDE_STRIP`, with room for one more slot. */
  panels: Pointer<f64>;
  /** The entries of the other columns, and for each row where they start and end. */
  restCols: Pointer<i32>;
  restValues: Pointer<f64>;
  restBounds: Pointer<i32>;
}

/** Where a slot starts, in panels of so many rows. */
@inline
function offsetOfSlot(slot: u32, rows: i32): i32 {
  return <i32>(slot / WIDE_STRIP) * rows * WIDE_STRIP + <i32>(slot % WIDE_STRIP);
}

/** Deals the entries out to the panels and the rest. Items are rows. */
export function splitSparse(job: CrossprodJob, task: Task): void {
  const x = job.x;
  const rows = x.rows;
  const colIndices = x.colIndices;
  const values = x.values;
  const slots = job.slots;
  const denseCount = job.denseCount;
  const restCols = job.restCols;
  const restValues = job.restValues;
  for (let slot = 0; slot < denseCount; slot += WIDE_STRIP) {
    job.panels.from(offsetOfSlot(slot, rows) + task.start * WIDE_STRIP).clear((task.end - task.start) * WIDE_STRIP);
  }

  let filled = x.rowPointers[task.start] - x.rowPointers[0];
  for (let row = task.start; row < task.end; row++) {
    const dense = job.panels.from(row * WIDE_STRIP);
    job.restBounds[2 * row] = filled;
    // Each entry is written to both, and stays in one, since a branch here could not be predicted.
    for (let at = x.rowPointers[row], end = x.rowPointers[row + 1]; at < end; at++) {
      const col = colIndices[at];
      const value = values[at];
      const slot = slots[col];
      dense[offsetOfSlot(slot, rows)] = value;
      restCols[filled] = col;
      restValues[filled] = value;
      filled += <i32>(slot == denseCount);
    }
    job.restBounds[2 * row + 1] = filled;
  }
}

/** Adds to `panelSums`. Items are its rows. */
export function multiplyPanels(job: CrossprodJob, task: Task): void {
  const cols = job.x.cols;
  for (let item = task.start; item < task.end; item++) {
    const col = item % cols;
    const firstSlot = (item / cols) * WIDE_STRIP;
    if (firstSlot > job.slots[col]) continue;
    const panel = job.panels.from(offsetOfSlot(firstSlot, job.x.rows));
    addWideStrip(job.transposed, col, panel, WIDE_STRIP, job.panelSums.from(item * WIDE_STRIP));
  }
}

function addRow(job: CrossprodJob, col: i32): void {
  const bounds = job.restBounds;
  const colIndices = job.restCols;
  const values = job.restValues;
  const rowIndices = job.transposed.colIndices;
  const factors = job.transposed.values;
  const target = job.sum.row(col);

  const last = job.transposed.rowPointers[col + 1];
  for (let entry = job.transposed.rowPointers[col]; entry < last; entry++) {
    const factor = factors[entry];
    const start = bounds[2 * rowIndices[entry]];
    let left = bounds[2 * rowIndices[entry] + 1] - start;
    let index = colIndices.from(start);
    let value = values.from(start);
    for (; left > 4 && index[3] < col; left -= 4) {
      target[index[0]] += factor * value[0];
      target[index[1]] += factor * value[1];
      target[index[2]] += factor * value[2];
      target[index[3]] += factor * value[3];
      index = index.from(4);
      value = value.from(4);
    }
    // The row holds `col` itself, which ends the walk.
    for (let at = 0; index[at] < col; at++) target[index[at]] += factor * value[at];
    target[col] += factor * factor;
  }
}

/** Adds the products of the rest to `sum`. Items are its rows, last first. */
export function scatterProducts(job: CrossprodJob, task: Task): void {
  for (let item = task.start; item < task.end; item++) {
    const col = job.x.cols - 1 - item;
    if (job.slots[col] == job.denseCount) addRow(job, col);
  }
}

/** Copies `panelSums` to their places in `sum`. Items are columns. */
export function placePanelSums(job: SumsJob, task: Task): void {
  for (let col = task.start; col < task.end; col++) {
    const sums = job.panelSums.from(col * WIDE_STRIP);
    for (let slot = 0, end = min(job.slots[col] + 1, job.denseCount); slot < end; slot++) {
      const other = job.denseCols[slot];
      job.sum.row(max(col, other))[min(col, other)] = sums[offsetOfSlot(slot, job.sum.cols)];
    }
  }
}
