import {
  EigengeneError,
  is,
  type Matrix,
  type MatrixLike,
  option,
  type ProgressListener,
  readFiniteMatrix,
  readMatrixLike,
  readOptions,
  requireEntries,
  type Rules,
  runSteps,
  say,
  showPosition,
} from "../../core/index.js";
import { meanOf, ranksOf } from "../../describe/index.js";
import { euclideanLength } from "../../linalg/index.js";
import { measurePairs } from "./pairs.js";
import { multiplyInPlace, safeScale } from "./scale.js";
import type { Distances } from "./triangle.js";

export const DISTANCE_METHODS = [
  "euclidean",
  "maximum",
  "manhattan",
  "canberra",
  "binary",
  "minkowski",
  "cosine",
  "correlation",
  "spearman",
] as const;

export type DistanceMethod = (typeof DISTANCE_METHODS)[number];

export interface DistOptions {
  /** One of R's six, by default `"euclidean"`; or one less the `"cosine"`, Pearson's `"correlation"` or `"spearman"`'s. */
  method?: DistanceMethod;
  /** The power of the Minkowski distance. By default, 2. */
  p?: number;
  onProgress?: ProgressListener;
}

const DIST_OPTIONS = {
  method: is.oneOf(...DISTANCE_METHODS).or("euclidean"),
  p: is.number({ above: 0 }).or(2),
  onProgress: is.progress(),
} satisfies Rules<DistOptions>;

/**
 * The distances between all pairs of rows, like R's `dist`. R's methods skip missing values; the others refuse them.
 *
 * @example
 * dist([[0, 0], [3, 4], [6, 8]]).values // 5, 10, 5
 */
export function dist(x: MatrixLike, options?: DistOptions): Distances {
  const { method, p, onProgress } = readOptions("dist", options, DIST_OPTIONS);
  if (method === "cosine" || method === "correlation" || method === "spearman") {
    const directions = toDirections(readFiniteMatrix("dist", "x", x), method);
    return runSteps(measurePairs("dist", directions, "halfSquared"), onProgress);
  }
  const data = readMatrixLike("dist", "x", x);
  requireEntries("dist", "x", data);
  return runSteps(measurePairs("dist", data, method, p), onProgress);
}

/** Rows of length 1 whose cosines are the similarities that the method asks for. */
function toDirections(x: Matrix, method: "cosine" | "correlation" | "spearman"): Matrix {
  const data = x.data.slice();
  for (let row = 0; row < x.rows; row++) {
    const values = data.subarray(row * x.cols, (row + 1) * x.cols);
    if (method === "spearman") values.set(ranksOf(values).ranks);
    multiplyInPlace(values, safeScale(values));
    const center = method === "cosine" ? 0 : meanOf(values);
    for (let col = 0; col < x.cols; col++) values[col] -= center;

    const length = euclideanLength(values);
    if (length === 0) {
      const fault = method === "cosine" ? "all zeros" : "constant";
      const problem = say`${showPosition("row", row, x.rowNames)} of ${option("x")} is ${fault}, so it has no ${method} distance.`;
      throw new EigengeneError("degenerate-data", "dist", problem, ["drop the row"]);
    }
    multiplyInPlace(values, 1 / length);
  }
  return { ...x, data };
}
