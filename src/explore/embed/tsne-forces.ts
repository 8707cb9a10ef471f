import type { ParallelJobs } from "#generated/kernels";
import { type Plan, type Scope, type Span, type SparseView, taskCount } from "../../engine/index.js";
import { allocateLike, type Layout } from "./layout.js";

/** What the kernels of an iteration share. */
export type Forces = ParallelJobs["tsneDivergence"] & { sums: Span<Float64Array> };

export function allocateForces(scope: Scope, affinities: SparseView<Float32Array>, layout: Layout): Forces {
  return {
    dims: layout.cols,
    affinities,
    layout: layout.data,
    bounds: scope.allocate(Float32Array, 8),
    attraction: allocateLike(scope, layout),
    repulsion: allocateLike(scope, layout),
    sums: scope.allocate(Float64Array, taskCount(planFor({ affinities }))),
  };
}

/** A pass over the edges of every point. `sums` has a place for each of its tasks. */
export function planFor({ affinities }: Pick<Forces, "affinities">): Plan {
  const { rows, rowPointers } = affinities;
  return { items: rows, grain: rows < 4096 ? 64 : 256, work: 8 * rowPointers.view[rows] };
}

/** Adds up partial sums, in an order that threads do not change. */
export function total(sums: Span<Float64Array>): number {
  return sums.view.reduce((sum, part) => sum + part, 0);
}
