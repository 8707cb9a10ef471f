import { allocateDense, type DenseView, type Scope } from "../../engine/index.js";
import { gemm } from "./gemm.js";

/** Makes a square matrix with contiguous rows symmetric, from its lower triangle. */
export function mirrorLower(scope: Scope, a: DenseView): void {
  scope.parallel("mirrorLower", { a }, { items: a.rows, grain: 8, work: a.rows * a.cols });
}

/** `aᵀ * a`, exactly symmetric, for half the work of a general product. */
export function gramMatrix(scope: Scope, a: DenseView): DenseView {
  const gram = allocateDense(scope, Float64Array, a.cols, a.cols);
  gemm(scope, a.transposed, a, gram, { lowerOnly: true });
  mirrorLower(scope, gram);
  return gram;
}
