// Passes over the rows of a mixed model's random design.
import { dot } from "../blas/rows";
import { Pointer } from "../support/pointer";
import { Task } from "../support/task";
import { DenseView, SparseView } from "../support/views";
import { SparseTriangle } from "./triangle";

/** Every row of `z` has `width` entries, and `lower` has a place for each entry of `zᵀ z`. */
@unmanaged
class RandomRowsJob {
  z: SparseView<f64>;
  width: i32;
  lower: SparseTriangle;
}

/** Sets `lower`, which holds zeros, to `I + zᵀ z`. */
export function penalizedCrossprod(job: RandomRowsJob): void {
  const lower = job.lower;
  const sums = lower.values;
  const width = job.width;
  for (let row = 0; row < job.z.rows; row++) {
    const cols = job.z.colIndices.from(row * width);
    const entries = job.z.values.from(row * width);
    for (let i = 0; i < width; i++) {
      for (let k = 0; k <= i; k++) {
        const target = lower.locate(max(cols[i], cols[k]), min(cols[i], cols[k]));
        sums[target] += entries[i] * entries[k];
      }
    }
  }
  for (let col = 0; col < job.z.cols; col++) {
    const target = lower.locate(col, col);
    sums[target] += 1.0;
  }
}

/** Here `lower` holds `(I + zᵀ z)⁻¹`. Items are rows of `z`. The rows of both dense matrices are contiguous. */
@unmanaged
class DevianceSlopesJob extends RandomRowsJob {
  residuals: DenseView<f64>;
  modes: DenseView<f64>;
  /** As many as `z.values`. */
  slopes: Pointer<f64>;
}

/** The entries of `z (I + zᵀ z)⁻¹ - residuals modesᵀ` at the places where `z` has one. */
export function devianceSlopes(job: DevianceSlopesJob, task: Task): void {
  const lower = job.lower;
  const width = job.width;
  const residuals = job.residuals;
  for (let row = task.start; row < task.end; row++) {
    const cols = job.z.colIndices.from(row * width);
    const entries = job.z.values.from(row * width);
    for (let i = 0; i < width; i++) {
      let sum = -dot(residuals.row(row), job.modes.row(cols[i]), residuals.cols);
      for (let k = 0; k < width; k++) {
        sum += entries[k] * lower.values[lower.locate(max(cols[i], cols[k]), min(cols[i], cols[k]))];
      }
      job.slopes[row * width + i] = sum;
    }
  }
}
