import {
  EigengeneError,
  fact,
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
  set,
  type Shape,
  showPosition,
  type SparseMatrix,
  type Steps,
  withNames,
} from "../../core/index.js";
import {
  bytesToUpload,
  DenseView,
  type Scope,
  type SparseView,
  uploadSparse,
  withScopeSteps,
} from "../../engine/index.js";
import {
  euclideanLength,
  fixSigns,
  readAsDense,
  requireNoOverflow,
  scaleColumns,
  truncatedSvd,
  truncatedSvdBytes,
} from "../../linalg/index.js";
import { project, projectBytes } from "./scores.js";
import {
  blockAt,
  blockRowsOf,
  columnMomentSteps,
  measureRows,
  type Standardization,
  standardize,
} from "./standardize.js";

export interface PrcompOptions {
  /**
   * Whether each column's mean is taken from it, as it is by default. Otherwise the first component mostly follows the
   * means.
   */
  center?: boolean;
  /**
   * Whether each column is divided by its standard deviation, or by its root mean square where it is not centred. By
   * default it is not, so the columns that vary most lead. Set it where their units differ.
   */
  scale?: boolean;
  /**
   * The most components to find. By default all, which are as many as the shorter side of `x`. A few are far quicker,
   * by a truncated SVD, and a sparse `x` is then never made dense.
   */
  rank?: number;
  onProgress?: ProgressListener;
}

export interface PrcompResult {
  kind: "prcomp";
  /** The standard deviation of each component, largest first. */
  sdev: Float64Array;
  /** Variables × components, with orthonormal columns. In each the entry of largest magnitude is positive. */
  rotation: Matrix;
  /** Observations × components. */
  scores: Matrix;
  /** What was taken from each column, if anything. */
  center?: Float64Array;
  /** What each column was divided by, if anything. */
  scale?: Float64Array;
  /**
   * Each component's share of all the variance, including that of components that were not kept. It is 0 if there is
   * none.
   */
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
  onProgress: is.progress(),
} satisfies Rules<PrcompOptions>;

/** Scores are `u` times `d`. Past this many, projecting the rows takes half the work of forming `u`, and no memory. */
const MOST_SCORES_FROM_U = 2 ** 14;

/**
 * Principal component analysis, like R's `prcomp`. `x` is observations × variables, dense or sparse.
 *
 * It refuses a missing or infinite value, a single row that is to be centred, and a constant column that is to be
 * scaled. Dense data are copied once into the engine's memory.
 *
 * @example
 * prcomp([[2, 1, 0], [3, 4, 1], [5, 4, 4], [7, 8, 3]], { scale: true }).varianceExplained
 */
export function prcomp(x: MatrixLike | SparseMatrix, options?: PrcompOptions): PrcompResult {
  const { center, scale, rank, onProgress } = readOptions("prcomp", options, PRCOMP_OPTIONS);
  const given = isSparse(x) ? readFiniteSparse("prcomp", "x", x) : readFiniteMatrix("prcomp", "x", x);
  // All the components of a sparse matrix take as much room as its dense form.
  const data = isSparse(given) && rank === undefined ? readAsDense("prcomp", "x", given) : given;
  const count = Math.min(rank ?? Infinity, data.rows, data.cols);
  const steps = withScopeSteps("prcomp", (scope) => findComponents(scope, data, center, scale, count));
  return runSteps(steps, onProgress);
}

/** How the columns are standardised, and the standard deviations that they have afterwards. */
interface Columns extends Standardization {
  variableSdev: Float64Array;
  totalSdev: number;
}

/** What turns a column's length into its standard deviation. */
function rootOfDegrees({ rows }: Shape): number {
  return Math.sqrt(Math.max(rows - 1, 1));
}

function* learnStandardization(x: Matrix | SparseMatrix, center: boolean, scale: boolean): Steps<Columns> {
  if (center && x.rows < 2) {
    const problem = say`${option("x")} has 1 row, but it needs at least 2.`;
    const remedies = [say`transpose ${option("x")} if its columns are the samples`];
    throw new EigengeneError("degenerate-data", "prcomp", problem, remedies);
  }
  const { means, spreads } = yield* columnMomentSteps(x, center);
  if (scale) requireVariation(spreads, x.colNames);
  const lengths = spreads.map((spread) => spread * rootOfDegrees(x));
  requireNoOverflow("prcomp", lengths);
  const variableSdev = scale ? new Float64Array(x.cols).fill(1) : spreads;
  return {
    center: center ? means : undefined,
    scale: scale ? spreads : undefined,
    variableSdev,
    totalSdev: euclideanLength(variableSdev),
  };
}

function requireVariation(spreads: Float64Array, names?: string[]): void {
  const constant = spreads.indexOf(0);
  if (constant < 0) return;
  const problem = say`${fact("column", names?.[constant] ?? constant, showPosition("column", constant, names))} is constant, so it cannot be scaled to unit variance.`;
  throw new EigengeneError("degenerate-data", "prcomp", problem, ["remove it", set("scale", false)]);
}

function* findComponents(
  scope: Scope,
  x: Matrix | SparseMatrix,
  centered: boolean,
  scaled: boolean,
  rank: number,
): Steps<PrcompResult> {
  const skipU = x.rows * rank > MOST_SCORES_FROM_U;
  const stored = isSparse(x) ? x.values.length : undefined;
  const searchBytes = bytesToUpload(x) + truncatedSvdBytes(x.rows, x.cols, rank, { stored, skipU });
  scope.require(Math.max(searchBytes, projectBytes(x, rank)));

  const columns = yield* learnStandardization(x, centered, scaled);
  const { center, scale, variableSdev, totalSdev } = columns;
  const found = yield* scope.nestedSteps((temporary) => decompose(temporary, x, columns, rank, skipU));
  const { d, rotation, distances } = found;
  const scores = found.scores ?? (yield* project(scope, x, columns, rotation));

  const sdev = new Float64Array(rank);
  const varianceExplained = new Float64Array(rank);
  const colNames: string[] = [];
  for (let component = 0; component < rank; component++) {
    sdev[component] = d[component] / rootOfDegrees(x);
    varianceExplained[component] = totalSdev > 0 ? Math.min(sdev[component] / totalSdev, 1) ** 2 : 0;
    colNames.push(`PC${component + 1}`);
  }
  return {
    kind: "prcomp",
    sdev,
    rotation: withNames(rotation, { rowNames: x.colNames, colNames }),
    scores: withNames(scores, { rowNames: x.rowNames, colNames }),
    center,
    scale,
    varianceExplained,
    variableSdev,
    observationDistance: distances,
  };
}

function* decompose(
  scope: Scope,
  x: Matrix | SparseMatrix,
  columns: Columns,
  rank: number,
  skipU: boolean,
): Steps<{ d: Float64Array; rotation: Matrix; scores?: Matrix; distances: Float64Array }> {
  const { copy, center, distances } = yield* uploadStandardized(scope, x, columns);
  const { d, u, v } = yield* truncatedSvd(scope, copy, rank, { center, skipU });
  const rotation = v.download();
  const scores = skipU ? undefined : scaleColumns(u.download(), d);
  fixSigns(rotation, ...(scores ? [scores] : []));
  return { d, rotation, scores, distances };
}

/** A standardised copy of `x`, the `center` that has still to be taken from its rows, and their distances from that. */
function* uploadStandardized(
  scope: Scope,
  x: Matrix | SparseMatrix,
  columns: Columns,
): Steps<{ copy: DenseView | SparseView; center?: Float64Array; distances: Float64Array }> {
  const unit = columns.totalSdev || 1;
  const distances = new Float64Array(x.rows);
  if (isSparse(x)) {
    const copy = uploadSparse(scope, x);
    const entries = { ...x, values: copy.values.view };
    const center = standardize(entries, columns);
    measureRows(entries, center, unit, distances, 0);
    return { copy, center, distances };
  }

  const data = scope.reserve(Float64Array, x.data.length);
  for (let top = 0; top < x.rows; top += blockRowsOf(x)) {
    if (top > 0) yield { step: "standardize", done: top, total: x.rows };
    const { rows, cols, data: source } = blockAt(x, top);
    const block = { rows, cols, data: data.part(top * cols, (top + rows) * cols).view };
    block.data.set(source);
    standardize(block, columns);
    measureRows(block, undefined, unit, distances, top);
  }
  return { copy: new DenseView(data, x.rows, x.cols), distances };
}
