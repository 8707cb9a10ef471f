import { Task } from "../support/task";
import { DenseView } from "../support/views";

/** Copies the lower triangle of a square matrix with contiguous rows to the upper one. Items are rows. */
@unmanaged
class MirrorJob {
  a: DenseView<f64>;
}

export function mirrorLower(job: MirrorJob, task: Task): void {
  const a = job.a;
  const stride = a.rowStride;
  for (let col = task.start + 1; col < a.cols; col++) {
    const source = a.row(col);
    const target = a.data.from(col);
    for (let row = task.start, end = min(task.end, col); row < end; row++) target[row * stride] = source[row];
  }
}
