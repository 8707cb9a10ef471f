// Divide and conquer for tridiagonal and bidiagonal matrices. assembly/decompose/problem.ts describes the method.
import type { Steps } from "../../core/index.js";
import { DenseView, type Plan, type Scope, type Span } from "../../engine/index.js";
import type { SerialJobs } from "#generated/kernels";
import { gemm } from "../blas/gemm.js";

type Matrices = Record<"right" | "left" | "gathered" | "mixture", Span<Float64Array>>;
type Problem = SerialJobs["divide"]["problem"] & Matrices;

/** Where the leading vectors go, in columns. Rows past the length of a vector are left alone. */
export interface VectorTargets {
  right: DenseView;
  left?: DenseView;
}

/** A block up to this size is one task. Larger merges gain from matrix products. */
const LEAF_SIZE = 48;

/** Roots in a task. */
const GRAIN = 16;

/** The memory that solving a matrix of this order takes. */
export function conquerBytes(order: number, withLeft: boolean): number {
  return 8 * (order + 1) * ((withLeft ? 4 : 3) * (order + 1) + 11);
}

function merge(scope: Scope, problem: Problem, start: number, end: number): void {
  const block = { problem, start, end };
  const count = scope.call("deflateBlock", block);
  if (count === 0) return;
  const plan = (cost: number): Plan => ({ items: count, grain: GRAIN, work: cost * count * count });
  scope.parallel("findRoots", block, plan(40));
  scope.parallel("refitWeights", block, plan(8));

  const { size } = problem;
  const [firstDepth, secondDepth] = problem.indices.view.subarray(size + start, size + start + 2);
  const half = (end - start) >> 1;
  const own = (matrix: Span<Float64Array>): DenseView =>
    new DenseView(matrix, size, size).block(start, start, count, end - start);
  const mixture = own(problem.mixture).block(0, 0, count, count);
  const gathered = own(problem.gathered);
  for (const left of problem.withLeft ? [false, true] : [false]) {
    scope.parallel("gatherVectors", { ...block, left }, plan(2));
    scope.parallel("mixRoots", { ...block, left }, plan(12));
    const vectors = own(left ? problem.left : problem.right);
    const skipped = count - secondDepth;
    gemm(
      scope,
      mixture.block(0, 0, count, firstDepth),
      gathered.block(0, 0, firstDepth, half),
      vectors.block(0, 0, count, half),
    );
    gemm(scope, mixture.block(0, skipped), gathered.block(skipped, half), vectors.block(0, half));
  }
}

/** Merges the leaves that lie `levels` halvings below a block. */
function* mergeUp(scope: Scope, problem: Problem, start: number, end: number, levels: number): Steps<void> {
  if (levels === 0) return;
  const middle = (start + end) >> 1;
  yield* mergeUp(scope, problem, start, middle, levels - 1);
  yield* mergeUp(scope, problem, middle, end, levels - 1);
  merge(scope, problem, start, end);
  yield { step: "divide and conquer", done: end, total: problem.size };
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
  const bidiagonal = form === "bidiagonal";
  const size = a.rows + Number(bidiagonal);
  const area = size * size;
  const numbers = scope.allocate(Float64Array, 8 * size + (left ? 4 : 3) * area);
  const indices = scope.allocate(Int32Array, 6 * size);
  const matrix = (index: number): Span<Float64Array> => numbers.part(8 * size + index * area);
  const problem = {
    size,
    bidiagonal,
    withLeft: left !== undefined,
    numbers,
    indices,
    gathered: matrix(0),
    mixture: matrix(1),
    right: matrix(2),
    left: matrix(3),
  };

  const unit = scope.call("divide", { problem, a });
  const levels = Math.max(Math.ceil(Math.log2(size / LEAF_SIZE)), 0);
  scope.parallel("solveLeaves", { problem, levels }, { items: 2 ** levels, grain: 1, work: 100 * LEAF_SIZE * size });
  yield* mergeUp(scope, problem, 0, size, levels);
  scope.call("collectVectors", { problem, right, left: left ?? right });

  const values = numbers.part(4 * size, 4 * size + a.rows).download();
  for (let i = 0; i < values.length; i++) values[i] *= unit;
  scope.free(numbers, indices);
  return values;
}
