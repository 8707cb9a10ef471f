import { Pointer } from "../../support/pointer";
import { SparseView } from "../../support/views";
import { loadPoint, longestSide } from "../layout";

/** What the kernels of an iteration share. The arrays with a vector for each point are laid out like `layout`. */
@unmanaged
export class ForcesJob {
  dims: i32;
  /** The joint probabilities, times twice the number of points. Rows are whole vectors long. */
  affinities: SparseView<f32>;
  layout: Pointer<f32>;
  /** The lowest and the highest corner of the box around the layout, a vector each. */
  bounds: Pointer<f32>;
  /** `Σ p q (yᵢ − yⱼ)`, where `q` is the Cauchy kernel `1 / (1 + d²)`. */
  attraction: Pointer<f32>;
  /** `Σ q² (yᵢ − yⱼ)`. */
  repulsion: Pointer<f32>;
  /** A partial sum for each task. */
  sums: Pointer<f64>;
}

/** Updates `bounds`, and returns their longest side. */
export function tsneBounds(job: ForcesJob): f32 {
  const layout = job.layout;
  const dims = job.dims;
  let low = loadPoint(layout, 0, dims);
  let high = low;
  for (let point = 1, count = job.affinities.rows; point < count; point++) {
    low = f32x4.pmin(low, loadPoint(layout, point, dims));
    high = f32x4.pmax(high, loadPoint(layout, point, dims));
  }
  job.bounds.setVector(0, low);
  job.bounds.setVector(4, high);
  return longestSide(low, high);
}
