import { diagnosed } from "../../core/index.js";
import { weighted } from "../fit/gaussian.js";
import { cooksDivisor, type Influence, leverages, unjudgedWarnings } from "../fit/influence.js";
import { requireIntact } from "../fit/intact.js";
import type { LinearModel } from "./lm.js";

/** Belsley, Kuh and Welsch (1980), "Regression Diagnostics", chapter 2. */
export function influenceLm(fit: LinearModel): Influence {
  requireIntact("influence", fit);
  const { model, triangle, sigma, dfResidual } = fit;
  const { weights } = model.frame;
  const observed = (values: Float64Array): Float64Array => (weights ? values.filter((_, row) => weights[row]) : values);
  const hat = observed(leverages(model, triangle, weights));
  const residuals = observed(weighted(fit.residuals, weights));
  const [cooksDistance, standardized, studentized] = [0, 1, 2].map(() => new Float64Array(hat.length));
  const divisor = cooksDivisor(triangle);
  for (let i = 0; i < hat.length; i++) {
    const r = (standardized[i] = hat[i] < 1 ? residuals[i] / sigma / Math.sqrt(1 - hat[i]) : NaN);
    studentized[i] = dfResidual > 1 ? r * Math.sqrt((dfResidual - 1) / Math.max(dfResidual - r * r, 0)) : NaN;
    cooksDistance[i] = (r * r * hat[i]) / (1 - hat[i]) / divisor;
  }
  return {
    kind: "influence",
    hat,
    cooksDistance,
    standardized,
    studentized,
    ...diagnosed(unjudgedWarnings(studentized)),
  };
}
