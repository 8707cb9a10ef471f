// Divide and conquer for tridiagonal and bidiagonal matrices. assembly/decompose/problem.ts describes the method.
import * as kernels from "#generated/kernels";
import type { Steps } from "../../core/index.js";
import { DenseView, type Plan, type Scope, type Span } from "../../engine/index.js";
import { INDEX_ARRAYS, NUMBER_ARRAYS, type SerialJobs } from "#generated/kernels";
import { gemm } from "../blas/gemm.js";

type Matrices = Record<"gathered" | "mixture" | "right" | "left", Span<Float64Array>>;
type Problem = SerialJobs["divideProblem"]["problem"] & Matrices;

interface MixJob {
  problem: Problem;
  start: number;
  end: number;
  left: boolean;
}

/** Where the leading vectors go, in columns. Rows past the length of a vector are left alone. */
export interface VectorTargets {
  right: DenseView;
  left?: DenseView;
}

/** A block up to this size is one task. Larger merges gain from matrix products. */
const LEAF_SIZE = 48;

/** Roots in a task. */
const GRAIN = 16;

const ROOTS_BETWEEN_YIELDS = 512;

/** The memory that solving a matrix of this order takes. */
export function conquerBytes(order: number, withLeft: boolean): number {
  return 8 * (order + 1) * ((withLeft ? 4 : 3) * (order + 1) + NUMBER_ARRAYS + INDEX_ARRAYS);
}

function allocateProblem(scope: Scope, order: number, bidiagonal: boolean, withLeft: boolean): Problem {
  const size = order + Number(bidiagonal);
  const square = size * size;
  const numbers = scope.allocate(Float64Array, size * NUMBER_ARRAYS + (withLeft ? 2 : 1) * square);
  const gathered = scope.reserve(Float64Array, 2 * square);
  const indices = scope.allocate(Int32Array, size * (INDEX_ARRAYS + 1));
  const depths = indices.part(size * INDEX_ARRAYS);
  const right = numbers.part(size * NUMBER_ARRAYS);
  const [left, mixture] = [right.part(square), gathered.part(square)];
  return { size, bidiagonal, withLeft, numbers, indices, depths, gathered, mixture, right, left };
}

/** Makes the vectors of a block's `count` roots from the gathered ones, each half from those that reach into it. */
function* mixVectors(scope: Scope, { problem, start, end, left }: MixJob, count: number): Steps<void> {
  const own = (matrix: Span<Float64Array>, cols: number): DenseView =>
    new DenseView(matrix, problem.size, problem.size).block(start, start, count, cols);
  const mixture = own(problem.mixture, count);
  const gathered = own(problem.gathered, end - start);
  const vectors = own(left ? problem.left : problem.right, end - start);
  const [firstDepth, secondDepth] = problem.depths.view.subarray(start, start + 2);
  const half = (end - start) >> 1;
  const firstHalves = gathered.block(0, 0, firstDepth, half);
  const secondHalves = gathered.block(count - secondDepth, half);

  for (let top = 0; top < count; top += ROOTS_BETWEEN_YIELDS) {
    const rows = Math.min(ROOTS_BETWEEN_YIELDS, count - top);
    gemm(scope, mixture.block(top, 0, rows, firstDepth), firstHalves, vectors.block(top, 0, rows, half));
    gemm(scope, mixture.block(top, count - secondDepth, rows), secondHalves, vectors.block(top, half, rows));
    yield { step: "divide and conquer", done: start + top + rows, total: problem.size };
  }
}

function* merge(scope: Scope, problem: Problem, start: number, end: number): Steps<void> {
  const block = { problem, start, end };
  const count = scope.call(kernels.deflateBlock, block);
  const plan = (cost: number): Plan => ({ items: count, grain: GRAIN, work: cost * count * count });
  scope.parallel(kernels.findRoots, block, plan(40));
  scope.parallel(kernels.refitWeights, block, plan(8));
  for (const left of problem.withLeft ? [false, true] : [false]) {
    const job = { problem, start, end, left };
    scope.parallel(kernels.gatherVectors, job, plan(2));
    scope.parallel(kernels.mixRoots, job, plan(12));
    yield* mixVectors(scope, job, count);
  }
}

/** Merges the leaves that lie `levels` halvings below a block. */
function* mergeUp(scope: Scope, problem: Problem, start: number, end: number, levels: number): Steps<void> {
  if (levels === 0) return;
  const middle = (start + end) >> 1;
  yield* mergeUp(scope, problem, start, middle, levels - 1);
  yield* mergeUp(scope, problem, middle, end, levels - 1);
  yield* merge(scope, problem, start, end);
}

function collect(scope: Scope, problem: Problem, vectors: Span<Float64Array>, target: DenseView): void {
  const plan = { items: target.cols, grain: 4 * GRAIN, work: 4 * problem.size * target.cols };
  scope.parallel(kernels.collectVectors, { problem, vectors, target }, plan);
}

/**
 * The eigenvalues of a symmetric tridiagonal matrix or the singular values of an upper bidiagonal one, largest first.
 * The square `a` has the diagonal, and the other entries just below it.
 */
export function* conquer(
  scope: Scope,
  a: DenseView,
  form: "tridiagonal" | "bidiagonal",
  { right, left }: VectorTargets,
): Steps<Float64Array> {
  const problem = allocateProblem(scope, a.rows, form === "bidiagonal", left !== undefined);
  const { size } = problem;
  const unit = scope.call(kernels.divideProblem, { problem, a });
  const levels = Math.max(Math.ceil(Math.log2(size / LEAF_SIZE)), 0);
  scope.parallel(
    kernels.solveLeaves,
    { problem, levels },
    { items: 2 ** levels, grain: 1, work: 100 * LEAF_SIZE * size },
  );
  yield* mergeUp(scope, problem, 0, size, levels);

  const values = scope.allocate(Float64Array, a.rows);
  scope.call(kernels.collectValues, { problem, unit, values });
  collect(scope, problem, problem.right, right);
  if (left) collect(scope, problem, problem.left, left);
  scope.free(problem.numbers, problem.indices, problem.gathered);
  return values.download();
}
