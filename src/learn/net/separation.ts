// A coefficient that has no penalty can run to infinity, as in any model without one.
import { isSparse, type Matrix, type SparseMatrix } from "../../core/index.js";
import { columnOf } from "../../describe/index.js";
import { matmul } from "../../linalg/index.js";
import { coxph, glm } from "../../models/index.js";
import { type PathPoint, SATURATED } from "./paths.js";
import type { NetProblem } from "./problem.js";

/** More columns than this would take longer to check than the path took to fit. */
const MOST_CHECKED = 200;

function columnAt(x: Matrix | SparseMatrix, col: number): Float64Array {
  return isSparse(x)
    ? matmul(x, { rows: x.cols, cols: 1, data: new Float64Array(x.cols).with(col, 1) }).data
    : columnOf(x, col);
}

/** Whether the columns that go without a penalty, at some point of the path, separate the outcomes. */
export function isSeparated({ x, y, family, followUp, weights, factors }: NetProblem, points: PathPoint[]): boolean {
  const last = points[points.length - 1];
  const free = [...factors.keys()].filter((col) => factors[col] === 0 || last.lambda === 0);
  if (family === "gaussian" || free.length === 0) return false;
  if (free.length > MOST_CHECKED) {
    return last.lambda === 0 && family !== "poisson" && last.devianceExplained > SATURATED;
  }
  const data = { ...(followUp ?? { y }), ...Object.fromEntries(free.map((col) => [`x${col}`, columnAt(x, col)])) };
  // Only which rows count matters here.
  const options = { weights: weights.map((weight) => (weight > 0 ? 1 : NaN)) };
  if (family !== "cox") return glm("y ~ .", data, { ...options, family }).separated;
  return coxph(`Surv(${followUp?.start ? "start, " : ""}time, status) ~ .`, data, options).separated;
}
