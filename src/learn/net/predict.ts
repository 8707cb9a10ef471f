import {
  EigengeneError,
  is,
  isSparse,
  leaveOut,
  type MatrixLike,
  type Numbers,
  option,
  placesOf,
  readFiniteSparse,
  readNewRows,
  readOptions,
  requireWhole,
  type Rules,
  say,
  set,
  type SparseMatrix,
} from "../../core/index.js";
import { rowsOf } from "../../describe/index.js";
import { matmul, requireNoOverflow } from "../../linalg/index.js";
import { invertLink } from "../../models/index.js";
import {
  classesByChance,
  type ClassPrediction,
  type RegressionPrediction,
  regressionPrediction,
} from "../common/prediction.js";
import type { CvGlmnetFit } from "./cv-glmnet.js";
import type { GlmnetFit } from "./glmnet.js";
import { NET_FAMILIES } from "./paths.js";
import { readOffset } from "./problem.js";

export interface PredictGlmnetOptions {
  /**
   * The penalty, within the fit's path. One between two of those takes a blend of their coefficients. By default the
   * chosen one, or the only one.
   */
  lambda?: number;
  /**
   * `"link"` gives the linear predictor as `fit`, and `"response"` the mean or the relative hazard. By default it is
   * the mean, two classes with their probabilities, or for survival the logarithm of the relative hazard.
   */
  type?: "link" | "response";
  /** One for each new row, which a fit that had an offset needs. */
  offset?: Numbers;
}

const OPTIONS = {
  lambda: is.number({ min: 0 }).optional(),
  type: is.oneOf("link", "response").optional(),
  offset: is.data().optional(),
} satisfies Rules<PredictGlmnetOptions>;

type NetFit = GlmnetFit | CvGlmnetFit;

/** The intercept and the coefficients at a penalty. */
function coefficientsAt(fit: NetFit, wanted?: number): { intercept: number; coefficients: Float64Array } {
  const { lambda, intercept, coefficients, variables } = fit;
  const isChosenThere = fit.kind !== "cvGlmnet" || fit.chosen in lambda;
  const hasRows = lambda.length > 0 && lambda.length === coefficients.rows && intercept.length === lambda.length;
  requireWhole(
    "predict",
    isChosenThere && hasRows && coefficients.cols === variables.count && fit.family in NET_FAMILIES,
  );
  const penalty = wanted ?? (fit.kind === "cvGlmnet" ? lambda[fit.chosen] : lambda.length === 1 ? lambda[0] : NaN);
  const below = lambda.findIndex((own) => own <= penalty);
  const rows = rowsOf(coefficients);
  // A larger penalty changes nothing once every variable is out.
  if (below < 0 || (penalty > lambda[0] && rows[0].some(Boolean))) {
    const range = `from ${lambda[lambda.length - 1]} to ${lambda[0]}`;
    throw new EigengeneError("invalid-option", "predict", `the fit has penalties ${range}.`, [
      say`${set("lambda")} to one in that range`,
    ]);
  }
  const above = Math.max(below - 1, 0);
  const share = below > 0 ? (penalty - lambda[below]) / (lambda[above] - lambda[below]) : 0;
  const blend = (low: number, high: number): number => low + share * (high - low);
  return {
    intercept: blend(intercept[below], intercept[above]),
    coefficients: rows[below].map((low, col) => blend(low, rows[above][col])),
  };
}

export function predictNet(
  fit: NetFit,
  x: MatrixLike | SparseMatrix,
  options?: PredictGlmnetOptions,
): ClassPrediction | RegressionPrediction {
  const { lambda, type, offset: given } = readOptions("predict", options, OPTIONS);
  const { intercept, coefficients } = coefficientsAt(fit, lambda);
  const rows = isSparse(x) ? readFiniteSparse("predict", "x", x) : readNewRows(x, fit.variables);
  if (fit.hasOffset === (given === undefined)) {
    const problem = say`the fit had ${fit.hasOffset ? "an" : "no"} ${option("offset")}.`;
    throw new EigengeneError("invalid-option", "predict", problem, [
      fit.hasOffset ? set("offset") : leaveOut("offset"),
    ]);
  }
  const offset = fit.hasOffset ? readOffset("predict", given, rows) : undefined;
  const places = isSparse(x) ? placesOf(fit.variables, rows) : undefined;
  const weights = new Float64Array(rows.cols);
  coefficients.forEach((coefficient, col) => (weights[places?.[col] ?? col] = coefficient));
  const { data } = matmul(rows, { rows: weights.length, cols: 1, data: weights });
  const predictor = data.map((sum, row) => sum + intercept + (offset?.[row] ?? 0));

  const isLink = (type ?? (fit.family === "cox" ? "link" : "response")) === "link";
  const values = isLink ? predictor : invertLink("predict", NET_FAMILIES[fit.family].link, predictor).means;
  requireNoOverflow("predict", values);
  if (type || !fit.levels) return regressionPrediction(values);
  return classesByChance(rows, fit.levels, values);
}
