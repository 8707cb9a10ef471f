import { addProduct } from "../support/lanes";
import { Task } from "../support/task";
import { DenseView } from "../support/views";

/** `c = a * b`, where `b` has 4 columns and the rows of all three are contiguous. Items are rows. */
@unmanaged
class ThinProductJob {
  a: DenseView<f64>;
  b: DenseView<f64>;
  c: DenseView<f64>;
}

/** Four rows from `top` on. Where fewer are left, the last is done again. */
function multiplyFourRows(job: ThinProductJob, top: i32, last: i32): void {
  const a = job.a;
  const c = job.c;
  const row0 = a.row(top);
  const row1 = a.row(min(top + 1, last));
  const row2 = a.row(min(top + 2, last));
  const row3 = a.row(min(top + 3, last));
  let left0 = f64x2.splat(0);
  let left1 = left0;
  let left2 = left0;
  let left3 = left0;
  let right0 = left0;
  let right1 = left0;
  let right2 = left0;
  let right3 = left0;

  let b = job.b.data;
  for (let k = 0, depth = a.cols; k < depth; k++) {
    const left = b.vector(0);
    const right = b.vector(2);
    let factor = row0.splat(k);
    left0 = addProduct<f64>(left0, factor, left);
    right0 = addProduct<f64>(right0, factor, right);
    factor = row1.splat(k);
    left1 = addProduct<f64>(left1, factor, left);
    right1 = addProduct<f64>(right1, factor, right);
    factor = row2.splat(k);
    left2 = addProduct<f64>(left2, factor, left);
    right2 = addProduct<f64>(right2, factor, right);
    factor = row3.splat(k);
    left3 = addProduct<f64>(left3, factor, left);
    right3 = addProduct<f64>(right3, factor, right);
    b = b.from(4);
  }
  c.row(top).setVector(0, left0);
  c.row(top).setVector(2, right0);
  c.row(min(top + 1, last)).setVector(0, left1);
  c.row(min(top + 1, last)).setVector(2, right1);
  c.row(min(top + 2, last)).setVector(0, left2);
  c.row(min(top + 2, last)).setVector(2, right2);
  c.row(min(top + 3, last)).setVector(0, left3);
  c.row(min(top + 3, last)).setVector(2, right3);
}

export function multiplyThin(job: ThinProductJob, task: Task): void {
  for (let top = task.start; top < task.end; top += 4) multiplyFourRows(job, top, task.end - 1);
}
