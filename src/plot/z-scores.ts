import type { Matrix } from "../core/index.js";
import { scale } from "../describe/index.js";
import { transpose } from "../linalg/index.js";

/** Each row or column as z-scores. A constant one is all zeros, since it never leaves its mean. */
export function zScores(x: Matrix, within: "row" | "column"): Matrix {
  if (within === "row") return transpose(zScores(transpose(x), "column"));
  return { ...x, data: scale(x).data.map((z, at) => (Number.isNaN(x.data[at]) ? NaN : z || 0)) };
}
