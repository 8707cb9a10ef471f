import { squaredDistance } from "../distance/squared";
import { Pointer } from "../support/pointer";
import { Task } from "../support/task";
import { DenseView } from "../support/views";

/** Points in a packed panel: the width of a float32 tile. */
export const PANEL = 8;

/** Rows of a matrix, centred and rounded to float32, in the layout that tiles are multiplied from. */
@unmanaged
export class Panels {
  /** Contiguous rows, with no entry larger than 2. */
  points: DenseView<f64>;
  center: Pointer<f64>;
  slots: i32;
  /** The row in each slot. */
  members: Pointer<i32>;
  /** Each slot's centred point and then its `discountedNorm`, in a whole number of panels. */
  packed: Pointer<f32>;


  @inline
  get depth(): i32 {
    return this.points.cols + 1;
  }

  /** The squared length of a centred point, less its share of the most that rounding can add to a squared distance. */
  discountedNorm(point: Pointer<f64>): f64 {
    const cols = this.points.cols;
    return squaredDistance(point, this.center, cols) * (1.0 - <f64>(cols + 8) * <f64>f32.EPSILON);
  }
}

/** Items are slots. */
export function packPoints(job: Panels, task: Task): void {
  const cols = job.points.cols;
  for (let slot = task.start; slot < task.end; slot++) {
    const source = job.points.row(job.members[slot]);
    const target = job.packed.from((slot & -PANEL) * job.depth + (slot % PANEL));
    for (let col = 0; col < cols; col++) target[col * PANEL] = <f32>(source[col] - job.center[col]);
    target[cols * PANEL] = <f32>job.discountedNorm(source);
  }
}
