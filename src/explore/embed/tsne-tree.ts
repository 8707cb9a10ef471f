// Repulsion by the tree of Barnes and Hut, which serves any map: in three dimensions, exact, or wide for its points.
import * as kernels from "#generated/kernels";
import { HISTOGRAMS_LENGTH, TSNE_LEAF, TSNE_LIST_BYTES, TSNE_NODE_BYTES, type ParallelJobs } from "#generated/kernels";
import type { Scope } from "../../engine/index.js";
import { type Forces, planOverEdges, total } from "./tsne-forces.js";

/** About how many nodes and points act on a point at the default `theta`. */
const USUAL_SOURCES = 300;

export function treeBytes(count: number): number {
  return count * (2 * TSNE_NODE_BYTES + 32) + 8 * HISTOGRAMS_LENGTH;
}

export class TreeRepulsion {
  private readonly scope: Scope;
  private readonly job: Forces & ParallelJobs["tsneRepulsion"];

  constructor(scope: Scope, forces: Forces, theta: number) {
    const count = forces.affinities.rows;
    const tree = {
      count,
      dims: forces.dims,
      keys: scope.reserve(Float64Array, 2 * count),
      histograms: scope.allocate(Int32Array, HISTOGRAMS_LENGTH),
      xs: scope.allocate(Float32Array, count + TSNE_LEAF),
      ys: scope.allocate(Float32Array, count + TSNE_LEAF),
      zs: scope.allocate(Float32Array, count + TSNE_LEAF),
      nodes: scope.reserve(Uint8Array, 2 * count * TSNE_NODE_BYTES),
      groupSizes: scope.allocate(Uint8Array, count),
    };
    this.scope = scope;
    this.job = { ...forces, tree, theta };
  }

  /** Updates both forces, and returns the sum of the Cauchy kernel over all pairs. */
  measure(): number {
    const { scope, job } = this;
    const { count } = job.tree;
    const sources = Math.min(count, USUAL_SOURCES / (2 * job.theta) ** job.dims);
    scope.parallel(kernels.tsneAttractAndBuild, job, planOverEdges(job));
    scope.parallel(kernels.tsneRepulsion, job, {
      ...planOverEdges(job),
      work: 4 * count * sources,
      scratchBytes: TSNE_LIST_BYTES,
    });
    return total(job.sums);
  }
}
