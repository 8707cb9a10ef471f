// The leading right vectors are eigenvectors of AᵀA. That matrix blurs singular values far below the largest, so the
// large ones are locked and the search is repeated beside them, and all values are then taken from A V itself.
import { createRng, type Shape, type Steps } from "../../core/index.js";
import { allocateDense, DenseView, type Scope, type Span, type SparseView } from "../../engine/index.js";
import { largestMagnitude, powerOfTwoNear } from "../vectors.js";
import { copyDense } from "../blas/copy.js";
import { gemm } from "../blas/gemm.js";
import { sparseTransposedBytes } from "../blas/sparse.js";
import { gramMatrix } from "../blas/symmetric.js";
import { restoreScale } from "../decompose/overflow.js";
import { thinSvd, type ThinSvd, thinSvdBytes } from "../decompose/thin-svd.js";
import { makeOrthogonal, orthonormalize, projectOut } from "./basis.js";
import { leadingEigen, leadingEigenBytes, symmetricOperator, type SymmetricOperator } from "./lanczos.js";
import { centeredOperator, denseOperator, type Operator, sparseOperator, transposedOperator } from "./operator.js";

export interface TruncatedSvdOptions {
  /** For a sparse matrix only: what is taken from each of its rows. */
  center?: Float64Array;
  /** Says that `u` is not needed, so it may be left without columns. */
  skipU?: boolean;
}

/** An eigenvalue of AᵀA that is this share of the largest, or more, has kept ten digits of its vector. */
const TRUSTED_SHARE = 1e-6;

/** One that is no more than this share belongs to a singular value that is only rounding. */
const ROUNDING_SHARE = (4 * Number.EPSILON) ** 2;

const ENTRIES_BETWEEN_YIELDS = 2 ** 24;

/** With no more multiplications than this in a decomposition, the iteration's many calls cost more than they save. */
const SMALL_WORK = 400_000;

/** Past a third of the singular values, or for a small matrix, finding all of them is quicker. */
function isWorthAll({ rows, cols }: Shape, rank: number): boolean {
  const short = Math.min(rows, cols);
  return 3 * rank > short || rows * cols * short <= SMALL_WORK;
}

/** Forming AᵀA costs what `short / 8` of the iteration's vectors do, and it takes about `10 * rank + 100` of them. */
function isWorthGram(long: number, short: number, rank: number): boolean {
  return short < Math.min(long / 2, 8 * (10 * rank + 100));
}

/** The memory that `truncatedSvd` takes, besides the matrix. `stored` counts the entries of a sparse one. */
export function truncatedSvdBytes(
  rows: number,
  cols: number,
  rank: number,
  { stored, skipU = false }: { stored?: number; skipU?: boolean } = {},
): number {
  const sparse = stored !== undefined;
  const [long, short] = [Math.max(rows, cols), Math.min(rows, cols)];
  if (!sparse && isWorthAll({ rows, cols }, rank)) return thinSvdBytes(rows, cols, { rank, skipU });
  const gram = !sparse && isWorthGram(long, short, rank) ? 8 * short ** 2 : 0;
  const search = gram + leadingEigenBytes(short, rank) + 8 * long * Math.max(rank, 4);
  const finish = 8 * long * rank + thinSvdBytes(long, rank, { skipU: skipU && rows >= cols });
  const products = sparse ? sparseTransposedBytes(stored, cols, Math.max(rank, 4)) : 0;
  return 16 * short * rank + Math.max(search + products, finish);
}

/**
 * The `rank` largest singular values of a finite matrix and their vectors, which `scope` owns and whose signs are
 * arbitrary. `rank` is from 1 to the shorter side. Overwrites the entries of `a`, which is whole, not a block.
 */
export function* truncatedSvd(
  scope: Scope,
  a: DenseView | SparseView,
  rank: number,
  { center, skipU }: TruncatedSvdOptions = {},
): Steps<ThinSvd> {
  const dense = a instanceof DenseView;
  if (dense && isWorthAll(a, rank)) {
    const all = yield* thinSvd(scope, a, { rank, skipU });
    return { ...all, d: all.d.slice(0, rank) };
  }

  const unit = yield* bringNearOne(dense ? a.data : a.values);
  let operator = dense ? denseOperator(scope, a) : sparseOperator(scope, a);
  const means = center?.map((mean) => mean / unit);
  if (means) operator = centeredOperator(scope, operator, means);
  const wide = a.rows < a.cols;
  const tall = wide ? transposedOperator(operator) : operator;

  const right = allocateDense(scope, tall.cols, rank);
  yield* scope.nestedSteps(function* (temporary) {
    if (!dense || !isWorthGram(tall.rows, tall.cols, rank)) return yield* findRightVectors(temporary, tall, right);
    const gram = yield* gramMatrix(temporary, wide ? a.transposed : a);
    yield* findRightVectors(temporary, tall, right, symmetricOperator(temporary, gram));
  });

  const image = allocateDense(scope, tall.rows, rank);
  tall.multiply(right, image);
  const { d, u, v: rotation } = yield* thinSvd(scope, image, { skipU: skipU && !wide });
  const v = allocateDense(scope, tall.cols, rank);
  gemm(scope, right, rotation, v);
  scope.free(image.data, right.data, rotation.data);
  restoreScale(scope.caller, d, unit);
  return wide ? { d, u: v, v: u } : { d, u, v };
}

/** As `divideByUnit`, for values that may be too many to go through without a yield. */
function* bringNearOne(values: Span<Float64Array>): Steps<number> {
  function* parts(step: string, visit: (part: Float64Array) => void): Steps<void> {
    for (let start = 0; start < values.length; start += ENTRIES_BETWEEN_YIELDS) {
      if (start > 0) yield { step, done: start, total: values.length };
      visit(values.view.subarray(start, start + ENTRIES_BETWEEN_YIELDS));
    }
  }
  let largest = 0;
  yield* parts("magnitude", (part) => (largest = Math.max(largest, largestMagnitude(part))));
  const unit = powerOfTwoNear(largest);
  yield* parts("rescale", (part) => {
    for (let i = 0; i < part.length; i++) part[i] /= unit;
  });
  return unit;
}

/** AᵀA as two products, whose rounding spares the small singular values once the large ones are out of the way. */
function normalOperator(scope: Scope, a: Operator): SymmetricOperator {
  const multiply = (block: DenseView, product: DenseView): void => {
    scope.nested((temporary) => {
      const image = allocateDense(temporary, a.rows, block.cols);
      a.multiply(block, image);
      a.multiplyTransposed(image, product);
    });
  };
  return { size: a.cols, multiply };
}

/** Fills `right` with a basis of the leading right vectors. `gram` is a quicker AᵀA, for the largest values only. */
function* findRightVectors(scope: Scope, a: Operator, right: DenseView, gram?: SymmetricOperator): Steps<void> {
  const normal = normalOperator(scope, a);
  let largest = 0;
  for (let found = 0; found < right.cols;) {
    const locked = { vectors: right.block(0, 0, right.rows, found), largest };
    const wanted = right.block(0, found);
    const { values, vectors } = yield* leadingEigen(scope, found === 0 && gram ? gram : normal, wanted.cols, locked);
    largest ||= values[0];
    const onlyRounding = values[0] <= ROUNDING_SHARE * largest;
    const trusted = onlyRounding ? wanted.cols : values.filter((value) => value >= TRUSTED_SHARE * values[0]).length;

    if (trusted === wanted.cols) {
      copyDense(scope, vectors, wanted);
    } else {
      // One more product damps the traces of the small vectors in these, which would hide them from the next search.
      const block = wanted.block(0, 0, right.rows, trusted);
      normal.multiply(vectors.block(0, 0, right.rows, trusted), block);
      projectOut(scope, locked.vectors, block);
      orthonormalize(scope, block);
      makeOrthogonal(scope, locked.vectors, block, createRng(found));
    }
    scope.free(vectors.data);
    found += trusted;
  }
}
