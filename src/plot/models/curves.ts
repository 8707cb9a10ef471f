// What a fit says of the mean along one predictor.
import { EigengeneError, inCode, type Label, listSome } from "../../core/index.js";
import { predict } from "../../generic/index.js";
import {
  type AovFit,
  type FirthFit,
  type GlmFit,
  type LmFit,
  namesReadBy,
  type NlsFit,
  requireIntact,
} from "../../models/index.js";
import { evenSteps, extentOf } from "../axes.js";
import { requireKind } from "../input.js";
import type { LogAxes } from "../size.js";

export type CurveFit = LmFit | AovFit | GlmFit | FirthFit | NlsFit;

export interface FittedCurve {
  /** The code of its group, or -1 if it is for all the points. */
  group: number;
  x: Float64Array;
  fit: Float64Array;
  /** `NaN` where the errors cannot be estimated. */
  lower: Float64Array;
  upper: Float64Array;
}

export interface Predictors {
  /** The names of the columns that the right side of the formula reads. */
  numeric: string[];
  factors: string[];
}

export function predictorsOf(caller: string, fit: CurveFit): Predictors {
  requireKind(caller, fit, ["lm", "aov", "glm", "firth", "nls"], "lm, aov, glm, firth or nls");
  requireIntact(caller, fit);
  const { recipe, response, frame } = fit.model;
  const offsets = "offsets" in recipe ? recipe.offsets : [];
  const found = { numeric: new Set(offsets.flatMap(namesReadBy).map(({ name }) => name)), factors: new Set<string>() };
  for (const [label, expression] of Object.entries(recipe.variables)) {
    if (label === response) continue;
    const names = frame.values[label]?.kind === "factor" ? found.factors : found.numeric;
    for (const { name } of namesReadBy(expression)) names.add(name);
  }
  return { numeric: [...found.numeric], factors: [...found.factors] };
}

export function tooManyPredictors(caller: string, { numeric, factors }: Predictors): EigengeneError {
  const problem = `a curve needs one numeric predictor, but the fit has ${listSome([...numeric, ...factors]) || "none"}`;
  return new EigengeneError("invalid-argument", caller, `${problem}.`, [
    inCode("use plotResiduals"),
    inCode("draw what predict gives"),
  ]);
}

const POINTS = 120;

/** The fitted mean with its confidence band, over the range of `values`. Those and the curve are places along the axes.
 * `held` gives the values of other columns. */
export function fittedCurve(
  fit: CurveFit,
  name: string,
  values: Float64Array,
  level: number,
  { held, log }: { held?: Record<string, Label>; log?: LogAxes } = {},
): Omit<FittedCurve, "group"> {
  const x = evenSteps(extentOf(values), POINTS);
  const data = Array.from(x, (value) => ({ ...held, [name]: log?.includes("x") ? Math.exp(value) : value }));
  const {
    fit: means,
    lower = means,
    upper = means,
  } = predict(fit as GlmFit, data, { type: "response", interval: "confidence", level });
  if (!log?.includes("y")) return { x, fit: means, lower, upper };
  // A band that reaches 0 runs off the axis, and a curve that does has a gap.
  const edgeOf = (limits: Float64Array): Float64Array => limits.map((limit) => Math.log(Math.max(limit, 0)));
  return { x, fit: means.map(Math.log), lower: edgeOf(lower), upper: edgeOf(upper) };
}
