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
  /**
   * By default `"euclidean"`. `"manhattan"` gives one large difference less weight, and `"maximum"` all of it.
   * `"canberra"` takes differences relative to the values, and `"binary"` asks only which are not 0. `"cosine"`,
   * `"correlation"` and `"spearman"` are one less that similarity, from 0 to 2: they compare the rows' patterns and not
   * their levels.
   */
  method?: DistanceMethod;
  /**
   * The power of `"minkowski"`. By default 2, which is Euclidean. The higher, the more the largest difference counts.
   */
  p?: number;
  onProgress?: ProgressListener;
}

const DIST_OPTIONS = {
  method: is.oneOf(...DISTANCE_METHODS).or("euclidean"),
  p: is.number({ above: 0 }).or(2),
  onProgress: is.progress(),
} satisfies Rules<DistOptions>;

/**
 * The distances between all pairs of rows, like R's `dist`. Those of n rows take 4 n² bytes.
 *
 * R's six methods skip missing values, and scale a sum up to make up for them. Rows with no column in common are `NaN`
 * apart, with a warning. The other three refuse missing values, and a row that is all zeros (cosine) or constant.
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
