import { Pointer } from "../../support/pointer";
import { DenseView } from "../../support/views";

/** The rows, and their copy for the screen. */
@unmanaged
export class RoundedRows {
  /** Its rows are contiguous. */
  x: DenseView<f64>;
  /** The column means. */
  origin: Pointer<f64>;
  /** Each row as the `depth` words that `roundPoint` writes with this `slack`. */
  rounded: Pointer<i32>;
  depth: i32;
  slack: f64;
}

/** Rows in clusters: the state that the kernels of k-means share. */
@unmanaged
export class Partition extends RoundedRows {
  /** Each row's cluster, or -1 before it has one. */
  labels: Pointer<i32>;
  centers: DenseView<f64>;
  sizes: Pointer<i32>;
  /** Each cluster's column sums and what rounding took from them, so that rows can come and go without a trace. */
  sums: DenseView<f64>;
  sumErrors: DenseView<f64>;

  /** For each row, at least the distance to its centre. */
  upper: Pointer<f64>;
  /** For each row, at most the root of the cost of joining another cluster. */
  lower: Pointer<f64>;
  /** The bounds hold for these centres and these weights. A cost is a weight times a squared distance. */
  boundedCenters: DenseView<f64>;
  joinWeights: Pointer<f64>;
  /** The root of each cluster's weight for leaving it. */
  leaveRoots: Pointer<f64>;
  /** How far each centre has come since the last pass. */
  drifts: Pointer<f64>;
  /** Two numbers: since the last pass a lower bound has at worst been multiplied by the first and lost the second. */
  decay: Pointer<f64>;

  /** The rounded centres, as panels of `TILE_ROWS`, their squared lengths less the slack, and their weights. */
  panels: Pointer<i32>;
  centerNorms: Pointer<f32>;
  centerWeights: Pointer<f32>;

  /** Each task lists the rows that would move, whence and where to, from the place of its own first row on. */
  movers: Pointer<i32>;
  sources: Pointer<i32>;
  targets: Pointer<i32>;
  moverCounts: Pointer<i32>;
  rowsPerTask: i32;
}

/** One pass over the rows. Lloyd's costs are squared distances; Hartigan's are changes in the sum of squares. */
@unmanaged
export class PassJob {
  partition: Partition;
  hartigan: bool;
}

/** What a row's squared distance from a centre adds to the sum of squares when it joins a cluster of this size. */
@inline
export function joinWeight(size: i32): f64 {
  return <f64>size / <f64>(size + 1);
}

/** What it takes away when the row leaves. The last row has nothing to gain. */
@inline
export function leaveWeight(size: i32): f64 {
  return size > 1 ? <f64>size / <f64>(size - 1) : 0.0;
}

/** Whether a move gains more than the rounding of the centres could feign. Without this, ties can cycle. */
export function isWorthMoving(row: Pointer<f64>, cols: i32, leaveCost: f64, joinCost: f64): bool {
  if (joinCost >= leaveCost) return false;
  let size = Math.sqrt(leaveCost) * cols;
  for (let col = 0; col < cols; col++) size += abs(row[col]);
  return Math.sqrt(leaveCost) - Math.sqrt(joinCost) > 2.0 * f64.EPSILON * size;
}
