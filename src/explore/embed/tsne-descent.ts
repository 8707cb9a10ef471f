// Van der Maaten and Hinton (2008), "Visualizing data using t-SNE", with the learning rate of Belkina et al. (2019),
// "Automated optimized parameters for T-distributed stochastic neighbor embedding".
import * as kernels from "#generated/kernels";
import type { Steps } from "../../core/index.js";
import type { Scope, Span, SparseView } from "../../engine/index.js";
import { allocateLike, type Positions, layoutBytes } from "./layout.js";
import { allocateForces, joinBoxes, measureBounds, planOverEdges, planToMove, total } from "./tsne-forces.js";
import { gridBytes, GridRepulsion } from "./tsne-grid.js";
import { treeBytes, TreeRepulsion } from "./tsne-tree.js";

/** Attraction is this much stronger at first, so that clusters form and pass through each other before they expand. */
const EXAGGERATION = 12;

/** The first phase takes a third of the iterations, and at most this many. */
const EXAGGERATED_ITERATIONS = 250;

/** Once the clusters have formed, the map mostly expands: a higher momentum gets as far in three fifths of the steps. */
const EXAGGERATED_MOMENTUM = 0.8;
const LATER_MOMENTUM = 0.9;

/**
 * A point's affinities sum to 2 on average, and its steps stop converging near 7. The first rows of a large group of
 * duplicates, which all the others take as their neighbours, weigh far more than that.
 */
const HUB_WEIGHT = 4;

/** With a logarithm for each edge, the divergence takes about as long as this many attractions. */
const DIVERGENCE_COST = 10;

/** The memory that a layout and its descent take, besides the affinities. */
export function descentBytes(rows: number, dims: number): number {
  return layoutBytes(rows, 6) + treeBytes(rows) + (dims === 2 ? gridBytes(rows) : 0);
}

/** Moves a layout downhill, in place, and returns its Kullback-Leibler divergence. */
export function* minimizeDivergence(
  scope: Scope,
  affinities: SparseView<Float32Array>,
  layout: Positions,
  { theta, maxIter }: { theta: number; maxIter: number },
): Steps<number> {
  const count = layout.rows;
  const forces = allocateForces(scope, affinities, layout);
  const tree = new TreeRepulsion(scope, forces, theta);
  const grid = layout.cols === 2 ? new GridRepulsion(scope, forces, theta) : undefined;
  const damping = dampHubs(scope, affinities);
  const state = { ...forces, damping, velocities: allocateLike(scope, layout), gains: allocateLike(scope, layout) };
  let extent = measureBounds(scope, forces);

  /** Updates both forces, and returns the sum of the Cauchy kernel over all pairs. */
  function measureForces(): number {
    return grid?.cover(extent) ? grid.measure() : tree.measure();
  }

  const exaggerated = Math.min(EXAGGERATED_ITERATIONS, Math.floor(maxIter / 3));
  for (let iteration = 0; iteration < maxIter; iteration++) {
    if (iteration === 0 || iteration === exaggerated) state.gains.view.fill(1);
    const exaggeration = iteration < exaggerated ? EXAGGERATION : 1;
    const learningRate = count / exaggeration;
    const repulsionRate = learningRate / measureForces();
    const attractionRate = (learningRate * exaggeration) / (2 * count);
    const momentum = iteration < exaggerated ? EXAGGERATED_MOMENTUM : LATER_MOMENTUM;
    scope.parallel(kernels.tsneDescent, { ...state, attractionRate, repulsionRate, momentum }, planToMove(forces));
    extent = joinBoxes(forces);
    yield { step: "tsne", done: iteration + 1, total: maxIter };
  }

  const normalization = measureForces() / (2 * count);
  const plan = planOverEdges(forces);
  yield* scope.parallelSteps("divergence", kernels.tsneDivergence, forces, {
    ...plan,
    work: DIVERGENCE_COST * plan.work,
  });
  return total(forces.sums) / (2 * count) + Math.log(normalization);
}

/** Slows each point whose affinities are so heavy that the full learning rate would make it overshoot without end. */
function dampHubs(scope: Scope, affinities: SparseView<Float32Array>): Span<Float32Array> {
  const damping = scope.reserve(Float32Array, affinities.rows);
  const [shares, pointers, weights] = [damping.view, affinities.rowPointers.view, affinities.values.view];
  for (let point = 0; point < affinities.rows; point++) {
    let weight = 0;
    for (let edge = pointers[point]; edge < pointers[point + 1]; edge++) weight += weights[edge];
    shares[point] = Math.min(HUB_WEIGHT / weight, 1);
  }
  return damping;
}
