import {
  countOf,
  diagnosed,
  type Diagnostic,
  EigengeneError,
  fact,
  is,
  type Matrix,
  type MatrixLike,
  option,
  type ProgressListener,
  readFiniteMatrix,
  readMatrixLike,
  readOptions,
  type Rules,
  runSteps,
  say,
  type Steps,
  warning,
} from "../core/index.js";
import { cor, type CorrelationMethod } from "../describe/index.js";
import { type Graph, graphOf, numberedNames } from "./adjacency.js";

export interface CorrelationNetworkOptions {
  /**
   * The least absolute correlation that makes an edge. By default 0.8. A lower one gives more edges, and with few rows
   * many by chance.
   */
  threshold?: number;
  /** As in `cor`. By default `"pearson"`. The other two go by ranks, which outliers move less, and take longer. */
  method?: CorrelationMethod;
  /**
   * What a missing value does. By default, `"all.obs"`, it is refused. With `"pairwise.complete.obs"` its row is left
   * out of its column's pairs.
   */
  use?: "all.obs" | "pairwise.complete.obs";
  onProgress?: ProgressListener;
}

const NETWORK_OPTIONS = {
  threshold: is.number({ min: 0, max: 1 }).or(0.8),
  method: is.oneOf("pearson", "spearman", "kendall").or("pearson"),
  use: is.oneOf("all.obs", "pairwise.complete.obs").or("all.obs"),
  onProgress: is.progress(),
} satisfies Rules<CorrelationNetworkOptions>;

/** Columns are correlated block against block, so that the whole square matrix is never held. */
const BLOCK_COLUMNS = 1024;

/** Rank correlations often equal a threshold, and rounding must not decide whether they reach it. */
const ROUNDING = 1e-13;

const MOST_EDGES = 30_000_000;

/**
 * An unweighted graph of the columns of `x`, with an edge wherever their absolute correlation is `threshold` or more.
 * It never holds the whole matrix of correlations. A constant column stays isolated, with a warning.
 *
 * @example
 * edgeList(correlationNetwork({ a: [1, 2, 3, 4], b: [8, 6, 5, 1], c: [1, 5, 5, 1] }, { threshold: 0.9 }))
 */
export function correlationNetwork(x: MatrixLike, options?: CorrelationNetworkOptions): Graph {
  return runSteps(correlationNetworkSteps(x, options), options?.onProgress);
}

function* correlationNetworkSteps(x: MatrixLike, options?: CorrelationNetworkOptions): Steps<Graph> {
  const { threshold, method, use } = readOptions("correlationNetwork", options, NETWORK_OPTIONS);
  const matrix = (use === "all.obs" ? readFiniteMatrix : readMatrixLike)("correlationNetwork", "x", x);
  const names = matrix.colNames ? [...matrix.colNames] : numberedNames(matrix.cols);
  const blockCount = Math.ceil(matrix.cols / BLOCK_COLUMNS);
  const blocks = Array.from({ length: blockCount }, (_, block) => columnsFrom(matrix, block * BLOCK_COLUMNS));
  const edges: { from: number[]; to: number[] } = { from: [], to: [] };
  const undefinedPairs = new Int32Array(matrix.cols);

  for (let second = 0, done = 0; second < blockCount; second++) {
    for (let first = 0; first <= second; first++) {
      const { rows, cols, data } = cor(blocks[first], blocks[second], { method, use });
      for (let row = 0; row < rows; row++) {
        for (let col = first === second ? row + 1 : 0; col < cols; col++) {
          const strength = Math.abs(data[row * cols + col]);
          if (strength < threshold - ROUNDING) continue;
          const from = first * BLOCK_COLUMNS + row;
          const to = second * BLOCK_COLUMNS + col;
          if (Number.isNaN(strength)) {
            undefinedPairs[from]++;
            undefinedPairs[to]++;
          } else {
            edges.from.push(from);
            edges.to.push(to);
          }
        }
      }
      if (edges.from.length > MOST_EDGES) {
        const problem = say`${option("threshold")} ${threshold} gives over ${fact("limit", MOST_EDGES, countOf(MOST_EDGES, "edge"))}.`;
        const remedies = [say`raise ${option("threshold")}`, "use fewer columns"];
        throw new EigengeneError("limit-exceeded", "correlationNetwork", problem, remedies);
      }
      yield { step: "correlations", done: ++done, total: (blockCount * (blockCount + 1)) / 2 };
    }
  }
  return { ...graphOf(names, edges, false), ...diagnosed(warnOfUndefined(undefinedPairs, names)) };
}

function columnsFrom(matrix: Matrix, left: number): Matrix {
  const { rows } = matrix;
  const cols = Math.min(BLOCK_COLUMNS, matrix.cols - left);
  const data = new Float64Array(rows * cols);
  for (let row = 0, at = left; row < rows; row++, at += matrix.cols) {
    data.set(matrix.data.subarray(at, at + cols), row * cols);
  }
  return { rows, cols, data };
}

/** `counts` holds the number of each column's correlations that are undefined. */
function warnOfUndefined(counts: Int32Array, names: string[]): Diagnostic[] {
  const pairs = counts.reduce((sum, count) => sum + count, 0) / 2;
  if (pairs === 0) return [];
  const worst = names[counts.indexOf(counts.reduce((most, count) => Math.max(most, count)))];
  const cause = say`a column such as ${{ column: worst }} is constant or has too few values`;
  const problem = say`There is no correlation, and so no edge, for ${countOf(pairs, "pair")}, because ${cause}.`;
  return [warning("undefined-correlation", problem)];
}
