import * as kernels from "#generated/kernels";
import type { Steps } from "../../core/index.js";
import { allocateDense, type DenseView, type Scope, type SparseView } from "../../engine/index.js";
import { SparseCrossprod } from "./crossprod.js";
import { gemm } from "./gemm.js";

/** About how many multiplications lie between two reports of progress: a tenth of a second's worth. */
const WORK_PER_STEP = 2 ** 31;

/** Makes a square matrix with contiguous rows symmetric, from its lower triangle. */
export function mirrorLower(scope: Scope, a: DenseView): void {
  scope.parallel(kernels.mirrorLower, { a }, { items: a.rows, grain: 8, work: a.rows * a.cols });
}

/** `aᵀ * a`, exactly symmetric, for half the work of a general product. */
export function* gramMatrix(scope: Scope, a: DenseView): Steps<DenseView> {
  const gram = allocateDense(scope, a.cols, a.cols);
  const rowsAtATime = Math.max(Math.ceil(WORK_PER_STEP / a.cols ** 2), 256);
  for (let top = 0; top < a.rows; top += rowsAtATime) {
    const block = a.block(top, 0, Math.min(rowsAtATime, a.rows - top));
    gemm(scope, block.transposed, block, gram, { accumulate: true, lowerOnly: true });
    yield { step: "cross-products", done: top + block.rows, total: a.rows };
  }
  mirrorLower(scope, gram);
  return gram;
}

/** The same for a sparse matrix. */
export function sparseGramMatrix(scope: Scope, a: SparseView): DenseView {
  const gram = new SparseCrossprod(scope, a).add(a).lower();
  mirrorLower(scope, gram);
  return gram;
}
