// Repulsion by the tree of Barnes and Hut, which serves any map: in three dimensions, exact, or wide for its points.
import type { ParallelJobs } from "#generated/kernels";
import type { Scope } from "../../engine/index.js";
import { type Forces, planFor, total } from "./tsne-forces.js";

/** The sizes that assembly/embed/tsne asks for. */
const LEAF = 16;
const NODE_BYTES = 32;
const HISTOGRAM_LENGTH = 3 * 2048;
const LIST_BYTES = 12_000;

/** About how many nodes and points act on a point at the default `theta`. */
const USUAL_SOURCES = 300;

export function treeBytes(count: number): number {
  return count * (2 * NODE_BYTES + 32) + 8 * HISTOGRAM_LENGTH;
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
      histograms: scope.allocate(Int32Array, HISTOGRAM_LENGTH),
      xs: scope.allocate(Float32Array, count + LEAF),
      ys: scope.allocate(Float32Array, count + LEAF),
      zs: scope.allocate(Float32Array, count + LEAF),
      nodes: scope.reserve(Uint8Array, 2 * count * NODE_BYTES),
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
    scope.parallel("tsneAttractAndBuild", job, planFor(job));
    scope.parallel("tsneRepulsion", job, { ...planFor(job), work: 4 * count * sources, scratchBytes: LIST_BYTES });
    return total(job.sums);
  }
}
