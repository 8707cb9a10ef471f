import { Pointer } from "../../support/pointer";
import { SparseView } from "../../support/views";
import { Tree } from "./tree";

/** What the kernels of an iteration share. The arrays with a vector for each point are laid out like `layout`. */
@unmanaged
export class ForcesJob {
  dims: i32;
  /** The joint probabilities, times twice the number of points. Rows are whole vectors long. */
  affinities: SparseView<f32>;
  layout: Pointer<f32>;
  tree: Tree;
  theta: f32;
  /** `Σ p q (yᵢ − yⱼ)`, where `q` is the Cauchy kernel `1 / (1 + d²)`. */
  attraction: Pointer<f32>;
  /** `Σ q² (yᵢ − yⱼ)`. */
  repulsion: Pointer<f32>;
  /** A partial sum for each task. */
  sums: Pointer<f64>;
}
