import { Pointer } from "../../support/pointer";
import { Task } from "../../support/task";
import { SparseView } from "../../support/views";
import { loadPoint } from "../layout";

/** What the kernels of an iteration share. The arrays with a vector for each point are laid out like `layout`. */
@unmanaged
export class ForcesJob {
  dims: i32;
  /** The joint probabilities, times twice the number of points. Rows are whole vectors long. */
  affinities: SparseView<f32>;
  layout: Pointer<f32>;
  /** The lowest and the highest corner of the box around the layout, and the layout's mean: a vector each. */
  bounds: Pointer<f32>;
  /** `Σ p q (yᵢ − yⱼ)`, where `q` is the Cauchy kernel `1 / (1 + d²)`. */
  attraction: Pointer<f32>;
  /** `Σ q² (yᵢ − yⱼ)`. */
  repulsion: Pointer<f32>;
  /** A partial sum for each task. */
  sums: Pointer<f64>;
}

/** The floats that `tsneBounds` writes for each task. */
export const BOX_LENGTH = 12;


@unmanaged
export class BoundsJob extends ForcesJob {
  /** For each task, three vectors: the lowest and the highest corner of its points' box, and their sum. */
  boxes: Pointer<f32>;
}

/** Items are points. */
export function tsneBounds(job: BoundsJob, task: Task): void {
  const layout = job.layout;
  const dims = job.dims;
  let low = loadPoint(layout, task.start, dims);
  let high = low;
  let sum = low;
  for (let point = task.start + 1; point < task.end; point++) {
    const place = loadPoint(layout, point, dims);
    low = f32x4.pmin(low, place);
    high = f32x4.pmax(high, place);
    sum = f32x4.add(sum, place);
  }
  const box = job.boxes.from(task.index * BOX_LENGTH);
  box.setVector(0, low);
  box.setVector(4, high);
  box.setVector(8, sum);
}
