import * as kernels from "#generated/kernels";
import { TSNE_BOX_LENGTH, type ParallelJobs } from "#generated/kernels";
import { type Plan, type Scope, type Span, type SparseView, taskCount } from "../../engine/index.js";
import { allocateLike, type Positions } from "./layout.js";

export const USUAL_THETA = 0.5;

/** What the kernels of an iteration share. */
export type Forces = ParallelJobs["tsneBounds"] & { sums: Span<Float64Array> };

export function allocateForces(scope: Scope, affinities: SparseView<Float32Array>, layout: Positions): Forces {
  return {
    dims: layout.cols,
    affinities,
    layout: layout.data,
    bounds: scope.allocate(Float32Array, TSNE_BOX_LENGTH),
    boxes: scope.allocate(Float32Array, TSNE_BOX_LENGTH * taskCount(planToMove({ affinities }))),
    attraction: allocateLike(scope, layout),
    repulsion: allocateLike(scope, layout),
    sums: scope.allocate(Float64Array, taskCount(planOverEdges({ affinities }))),
  };
}

/** A pass over the edges of every point. `sums` has a place for each of its tasks. */
export function planOverEdges({ affinities }: Pick<Forces, "affinities">): Plan {
  const { rows, rowPointers } = affinities;
  return { items: rows, grain: rows < 4096 ? 64 : 256, work: 8 * rowPointers.view[rows] };
}

/** A pass over the points alone. `boxes` has a place for each of its tasks. */
export function planToMove({ affinities: { rows } }: Pick<Forces, "affinities">): Plan {
  return { items: rows, grain: 2048, work: 30 * rows };
}

/** Updates `bounds`, and returns their longest side. */
export function measureBounds(scope: Scope, forces: Forces): number {
  scope.parallel(kernels.tsneBounds, forces, planToMove(forces));
  return joinBoxes(forces);
}

/** The same, after a kernel has written the `boxes`. */
export function joinBoxes({ dims, affinities, bounds, boxes }: Forces): number {
  const [whole, parts] = [bounds.view, boxes.view];
  let extent = 0;
  for (let axis = 0; axis < dims; axis++) {
    let [low, high, sum] = [Infinity, -Infinity, 0];
    for (let at = axis; at < parts.length; at += TSNE_BOX_LENGTH) {
      low = Math.min(low, parts[at]);
      high = Math.max(high, parts[at + 4]);
      sum += parts[at + 8];
    }
    whole[axis] = low;
    whole[axis + 4] = high;
    whole[axis + 8] = sum / affinities.rows;
    extent = Math.max(extent, high - low);
  }
  return extent;
}

/** Adds up partial sums, in an order that threads do not change. */
export function total(sums: Span<Float64Array>): number {
  return sums.view.reduce((sum, part) => sum + part, 0);
}
