import * as kernels from "#generated/kernels";
import type { DenseView, Scope } from "../../engine/index.js";

/** Copies one matrix to another of its shape, which it does not overlap. Either may be a block or a transpose. */
export function copyDense(scope: Scope, source: DenseView, target: DenseView): void {
  scope.parallel(
    kernels.copyDense,
    { source, target },
    { items: source.rows, grain: 64, work: source.rows * source.cols },
  );
}
