import {
  EigengeneError,
  inCode,
  is,
  isSparse,
  type Matrix,
  type MatrixLike,
  option,
  type ProgressListener,
  readFiniteMatrix,
  readFiniteSparse,
  readOptions,
  type Rules,
  runSteps,
  say,
  type SparseMatrix,
  type Steps,
  withNames,
} from "../../core/index.js";
import { bytesToUpload, type Scope, uploadDense, uploadSparse, withScopeSteps } from "../../engine/index.js";
import { truncatedSvd, truncatedSvdBytes } from "../leading/truncated-svd.js";
import { fixSigns } from "./signs.js";

export interface SvdOptions {
  /**
   * How many of the leading singular values to find, with their vectors. By default all, but a sparse matrix needs it.
   * A few take far less time and memory than all; past a third of a dense matrix's, nothing is saved.
   */
  rank?: number;
  onProgress?: ProgressListener;
}

/** For an m × n matrix, with k the `rank`, or else the smaller of the two. */
export interface SvdResult {
  kind: "svd";
  /** k singular values, largest first. */
  d: Float64Array;
  /** m × k, with orthonormal columns. */
  u: Matrix;
  /** n × k, with orthonormal columns, in each of which the entry of largest magnitude is positive. */
  v: Matrix;
}

const SVD_OPTIONS = {
  rank: is.integer({ min: 1 }).optional(),
  onProgress: is.progress(),
} satisfies Rules<SvdOptions>;

function chooseRank(a: Matrix | SparseMatrix, rank: number | undefined): number {
  const most = Math.min(a.rows, a.cols);
  if (rank === undefined && isSparse(a)) {
    const problem = say`a sparse matrix needs ${option("rank")}, the number of singular values to find.`;
    throw new EigengeneError("invalid-option", "svd", problem, [inCode("for all, pass dense(a)")]);
  }
  if (rank !== undefined && rank > most) {
    const problem = say`${option("rank")} must be at most ${{ limit: most }}, since ${option("a")} is ${a.rows} × ${a.cols}, but got ${rank}.`;
    throw new EigengeneError("invalid-option", "svd", problem);
  }
  return rank ?? most;
}

function* decompose(scope: Scope, a: Matrix | SparseMatrix, rank: number): Steps<SvdResult> {
  const stored = isSparse(a) ? a.values.length : undefined;
  scope.require(bytesToUpload(a) + truncatedSvdBytes(a.rows, a.cols, rank, { stored }));
  const { d, u, v } = yield* truncatedSvd(scope, isSparse(a) ? uploadSparse(scope, a) : uploadDense(scope, a), rank);
  return {
    kind: "svd",
    d,
    u: withNames(u.download(), { rowNames: a.rowNames }),
    v: withNames(v.download(), { rowNames: a.colNames }),
  };
}

/**
 * The thin singular value decomposition `a = u diag(d) vᵀ`, like R's `svd`. With `rank`, only its leading part is
 * found, by restarted block Lanczos iteration, and `a` may be sparse. Repeated values then come out as often as they
 * occur, and values too crowded to be told apart are a `no-convergence` error.
 *
 * @example
 * svd([[3, 0], [0, -4], [0, 0]]).d // 4, 3
 */
export function svd(a: MatrixLike | SparseMatrix, options?: SvdOptions): SvdResult {
  const { rank, onProgress } = readOptions("svd", options, SVD_OPTIONS);
  const matrix = isSparse(a) ? readFiniteSparse("svd", "a", a) : readFiniteMatrix("svd", "a", a);
  const count = chooseRank(matrix, rank);
  const steps = withScopeSteps("svd", (scope) => decompose(scope, matrix, count));
  const result = runSteps(steps, onProgress);
  fixSigns(result.v, result.u);
  return result;
}
