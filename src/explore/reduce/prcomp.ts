import {
  EigengeneError,
  is,
  isSparse,
  type Matrix,
  type MatrixLike,
  type ProgressListener,
  readFiniteMatrix,
  readFiniteSparse,
  readOptions,
  type Rules,
  runSteps,
  showPosition,
  type SparseMatrix,
  type Steps,
  withNames,
} from "../../core/index.js";
import { bytesToUpload, type Scope, uploadDense, uploadSparse, withScopeSteps } from "../../engine/index.js";
import {
  euclideanLength,
  fixSigns,
  readAsDense,
  requireNoOverflow,
  truncatedSvd,
  truncatedSvdBytes,
} from "../../linalg/index.js";
import { project, projectBytes } from "./scores.js";
import { columnMoments, rowDistances, type Standardization, standardize } from "./standardize.js";

export interface PrcompOptions {
  /** Takes each column's mean from it. By default, true. */
  center?: boolean;
  /** Divides each column by its standard deviation. By default, false. */
  scale?: boolean;
  /** The most components to find. By default, as many as the shorter side of `x`. */
  rank?: number;
  onProgress?: ProgressListener;
}

export interface PrcompResult {
  kind: "prcomp";
  /** The standard deviation of each component, largest first. */
  sdev: Float64Array;
  /** Variables × components, with orthonormal columns. */
  rotation: Matrix;
  /** Observations × components. */
  scores: Matrix;
  /** What was taken from each column, if anything. */
  center?: Float64Array;
  /** What each column was divided by, if anything. */
  scale?: Float64Array;
  /** Each component's share of all the variance, including that of components that were not kept. */
  varianceExplained: Float64Array;
  /** The standard deviation of each variable, once centred and scaled. */
  variableSdev: Float64Array;
  /** The distance of each observation from the centre, once scaled. */
  observationDistance: Float64Array;
}

const PRCOMP_OPTIONS = {
  center: is.boolean().or(true),
  scale: is.boolean().or(false),
  rank: is.integer({ min: 1 }).optional(),
  onProgress: is.callback<ProgressListener>().optional(),
} satisfies Rules<PrcompOptions>;

/**
 * Principal component analysis of the rows of `x`, like R's `prcomp`. With `rank`, only the leading components are
 * computed, and a sparse `x` is never made dense.
 *
 * @example
 * prcomp([[2, 1, 0], [3, 4, 1], [5, 4, 4], [7, 8, 3]], { scale: true }).varianceExplained
 */
export function prcomp(x: MatrixLike | SparseMatrix, options?: PrcompOptions): PrcompResult {
  const { onProgress, ...settings } = readOptions("prcomp", options, PRCOMP_OPTIONS);
  return runSteps(prcompSteps(x, settings), onProgress);
}

/** `prcomp` as steps. Its options have been checked. */
export function* prcompSteps(x: unknown, options: Omit<PrcompOptions, "onProgress">): Steps<PrcompResult> {
  const { center = true, scale = false, rank: most = Infinity } = options;
  const given = isSparse(x) ? readFiniteSparse("prcomp", "x", x) : readFiniteMatrix("prcomp", "x", x);
  const rank = Math.min(most, given.rows, given.cols);
  // All the components of a sparse matrix take as much room as its dense form.
  const data = isSparse(given) && most === Infinity ? readAsDense("prcomp", "x", given) : given;
  if (center && data.rows < 2) {
    const message = "prcomp: x has 1 row, but it needs at least 2. Transpose x if its columns are the samples.";
    throw new EigengeneError("degenerate-data", message);
  }

  const { means, spreads } = columnMoments(data, center);
  if (scale) requireVariation(spreads, data.colNames);
  const standardization = { ...(center && { center: means }), ...(scale && { scale: spreads }) };
  const variableSdev = scale ? new Float64Array(data.cols).fill(1) : spreads;
  const totalSdev = euclideanLength(variableSdev);
  const rootOfDegrees = Math.sqrt(Math.max(data.rows - 1, 1));
  requireNoOverflow(
    "prcomp",
    spreads.map((spread) => spread * rootOfDegrees),
  );

  const { d, rotation, scores, observationDistance } = yield* withScopeSteps("prcomp", function* (scope) {
    const search =
      bytesToUpload(data) + truncatedSvdBytes(data.rows, data.cols, rank, { sparse: isSparse(data), skipU: true });
    scope.require(Math.max(search, projectBytes(data, rank)));
    const axes = yield* scope.nestedSteps((temporary) => findAxes(temporary, data, standardization, rank, totalSdev));
    return { ...axes, scores: yield* project(scope, data, standardization, axes.rotation) };
  });

  const sdev = d.map((value) => value / rootOfDegrees);
  const colNames = Array.from(sdev, (_, k) => `PC${k + 1}`);
  return {
    kind: "prcomp",
    sdev,
    rotation: withNames(rotation, { rowNames: data.colNames, colNames }),
    scores: withNames(scores, { rowNames: data.rowNames, colNames }),
    ...standardization,
    varianceExplained: sdev.map((value) => (totalSdev > 0 ? Math.min(value / totalSdev, 1) ** 2 : 0)),
    variableSdev,
    observationDistance,
  };
}

function requireVariation(spreads: Float64Array, names?: string[]): void {
  const constant = spreads.indexOf(0);
  if (constant < 0) return;
  const problem = `${showPosition("column", constant, names)} is constant, so it cannot be scaled to unit variance`;
  throw new EigengeneError("degenerate-data", `prcomp: ${problem}. Remove it or pass scale: false.`);
}

function* findAxes(
  scope: Scope,
  x: Matrix | SparseMatrix,
  standardization: Standardization,
  rank: number,
  totalSdev: number,
): Steps<{ d: Float64Array; rotation: Matrix; observationDistance: Float64Array }> {
  const copy = isSparse(x) ? uploadSparse(scope, x) : uploadDense(scope, x);
  const entries = "data" in copy ? { ...x, data: copy.data.view } : { ...x, values: copy.values.view };
  const center = standardize(entries, standardization);
  const observationDistance = rowDistances(entries, center, totalSdev || 1);
  const { d, v } = yield* truncatedSvd(scope, copy, rank, { center, skipU: true });
  const rotation = v.download();
  fixSigns(rotation);
  return { d, rotation, observationDistance };
}
