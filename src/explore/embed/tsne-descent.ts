// Van der Maaten and Hinton (2008), "Visualizing data using t-SNE", with the learning rate of Belkina et al. (2019),
// "Automated optimized parameters for T-distributed stochastic neighbor embedding".
import type { ParallelJobs } from "#generated/kernels";
import type { Steps } from "../../core/index.js";
import { type Plan, type Scope, type Span, type SparseView, taskCount } from "../../engine/index.js";
import { allocateLike, type Layout, layoutBytes } from "./layout.js";

/** Attraction is this much stronger at first, so that clusters form and pass through each other before they expand. */
const EXAGGERATION = 12;

/** The first phase takes a third of the iterations, and at most this many. */
const EXAGGERATED_ITERATIONS = 250;

/**
 * A point's affinities sum to 2 on average, and its steps stop converging near 7. The first rows of a large group of
 * duplicates, which all the others take as their neighbours, weigh far more than that.
 */
const HUB_WEIGHT = 4;

/** The sizes that assembly/embed/tsne asks for. */
const LEAF = 16;
const NODE_BYTES = 32;
const HISTOGRAM_LENGTH = 3 * 2048;
const LIST_BYTES = 12_000;

/** About how many nodes and points act on a point at the default `theta`. */
const USUAL_SOURCES = 300;

type Forces = ParallelJobs["tsneRepulsion"] & { sums: Span<Float64Array> };

/** The memory that a layout and its descent take, besides the affinities. */
export function descentBytes(rows: number): number {
  return layoutBytes(rows, 6) + rows * (2 * NODE_BYTES + 32) + 8 * HISTOGRAM_LENGTH;
}

/** Moves a layout downhill, in place, and returns its Kullback-Leibler divergence. */
export function* descend(
  scope: Scope,
  affinities: SparseView<Float32Array>,
  layout: Layout,
  { theta, maxIter }: { theta: number; maxIter: number },
): Steps<number> {
  const count = layout.rows;
  const edges = affinities.rowPointers.view[count];
  const sources = Math.min(count, USUAL_SOURCES / (2 * theta) ** layout.cols);
  const grain = count < 4096 ? 64 : 256;
  const attractionPlan = { items: count, grain, work: 8 * edges };
  const repulsionPlan = { items: count, grain, work: 4 * count * sources, scratchBytes: LIST_BYTES };
  const forces = allocateForces(scope, affinities, layout, theta, attractionPlan);
  const damping = dampHubs(scope, affinities, layout);
  const state = { count, damping, velocity: allocateLike(scope, layout), gains: allocateLike(scope, layout) };

  /** Updates both forces, and returns the sum of the Cauchy kernel over all pairs. */
  function measureForces(): number {
    scope.parallel("tsneAttraction", forces, attractionPlan);
    scope.parallel("tsneRepulsion", forces, repulsionPlan);
    return total(forces.sums);
  }

  const exaggerated = Math.min(EXAGGERATED_ITERATIONS, Math.floor(maxIter / 3));
  for (let iteration = 0; iteration < maxIter; iteration++) {
    if (iteration === 0 || iteration === exaggerated) state.gains.view.fill(1);
    const exaggeration = iteration < exaggerated ? EXAGGERATION : 1;
    const learningRate = count / exaggeration;
    const repulsionRate = learningRate / measureForces();
    const attractionRate = (learningRate * exaggeration) / (2 * count);
    scope.call("tsneDescent", { ...forces, ...state, attractionRate, repulsionRate });
    yield { step: "tsne", done: iteration + 1, total: maxIter };
  }

  const normalization = measureForces() / (2 * count);
  scope.parallel("tsneDivergence", forces, attractionPlan);
  return total(forces.sums) / (2 * count) + Math.log(normalization);
}

/** Slows each point whose affinities are so heavy that the full learning rate would make it overshoot without end. */
function dampHubs(scope: Scope, affinities: SparseView<Float32Array>, layout: Layout): Span<Float32Array> {
  const damping = allocateLike(scope, layout);
  const [shares, pointers, weights] = [damping.view, affinities.rowPointers.view, affinities.values.view];
  for (let point = 0; point < layout.rows; point++) {
    let weight = 0;
    for (let edge = pointers[point]; edge < pointers[point + 1]; edge++) weight += weights[edge];
    shares.fill(Math.min(HUB_WEIGHT / weight, 1), point * layout.rowStride, (point + 1) * layout.rowStride);
  }
  return damping;
}

function total(sums: Span<Float64Array>): number {
  return sums.view.reduce((sum, part) => sum + part, 0);
}

function allocateForces(
  scope: Scope,
  affinities: SparseView<Float32Array>,
  layout: Layout,
  theta: number,
  plan: Plan,
): Forces {
  const { rows: count, cols: dims } = layout;
  const tree = {
    count,
    dims,
    keys: scope.allocate(Float64Array, 2 * count),
    histograms: scope.allocate(Int32Array, HISTOGRAM_LENGTH),
    xs: scope.allocate(Float32Array, count + LEAF),
    ys: scope.allocate(Float32Array, count + LEAF),
    zs: scope.allocate(Float32Array, count + LEAF),
    nodes: scope.allocate(Uint8Array, 2 * count * NODE_BYTES),
    groupSizes: scope.allocate(Uint8Array, count),
  };
  return {
    dims,
    affinities,
    layout: layout.data,
    tree,
    theta,
    attraction: allocateLike(scope, layout),
    repulsion: allocateLike(scope, layout),
    sums: scope.allocate(Float64Array, taskCount(plan)),
  };
}
