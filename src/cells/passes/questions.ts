// What the questions about a study read of its log-normalised expression.
import type { Matrix } from "../../core/index.js";
import { allocateDense, uploadDense } from "../../engine/index.js";
import { multiplySparse } from "../../linalg/index.js";
import { expressionBlocks } from "./expression.js";
import { addTo, ofShard, type Pass } from "./pass.js";
import type { CellGrouping } from "./sums.js";

/** Cells × columns of `weights`, which has a row for each of the `genes`. Their numbers rise. */
export const WEIGHTED_EXPRESSION: Pass<{ genes: number[]; weights: Matrix }, Float64Array[]> = {
  name: "weigh",
  *map(scope, shard, { genes, weights }) {
    const uploaded = uploadDense(scope, weights);
    const sums = new Float64Array(shard.cells * weights.cols);
    for (const { x, top, progress } of expressionBlocks(scope, shard, genes)) {
      scope.nested((temporary) => {
        const product = allocateDense(temporary, x.rows, weights.cols);
        multiplySparse(temporary, x, uploaded, product);
        sums.set(product.data.view, top * weights.cols);
      });
      yield progress;
    }
    return [sums];
  },
  merge: (a, b) => [...a, ...b],
};

/** Groups × genes: the sum of the expression, and how many cells have any. It is for a few genes, whose numbers rise. */
export const GROUP_EXPRESSION: Pass<CellGrouping, { sums: Float64Array; detections: Float64Array }> = {
  name: "summarize",
  *map(scope, shard, { groupOfCell, groups, genes }) {
    const own = ofShard(groupOfCell, shard);
    const [sums, detections] = [new Float64Array(groups * genes.length), new Float64Array(groups * genes.length)];
    for (const { x, top, progress } of expressionBlocks(scope, shard, genes)) {
      const [pointers, columns, values] = [x.rowPointers.view, x.colIndices.view, x.values.view];
      for (let row = 0; row < x.rows; row++) {
        const start = own[top + row] * genes.length;
        if (start < 0) continue;
        for (let at = pointers[row]; at < pointers[row + 1]; at++) {
          sums[start + columns[at]] += values[at];
          detections[start + columns[at]]++;
        }
      }
      yield progress;
    }
    return { sums, detections };
  },
  merge: (a, b) => ({ sums: addTo(a.sums, b.sums), detections: addTo(a.detections, b.detections) }),
};
