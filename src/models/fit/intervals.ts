// Confidence intervals for the coefficients of any fit.
import { readOptions } from "../../core/index.js";
import { type CoefficientInterval, criticalValue } from "./coefficients.js";
import { type Fit, readFit } from "./contract.js";
import { CONFINT_OPTIONS, WALD_OPTIONS } from "./options.js";

/** A model's limits by the profile likelihood. It gives none where Wald's are the same. */
export type Profiler<Own> = (fit: Own, level: number) => CoefficientInterval[] | undefined;

/** By the profile where a model has one, and otherwise Wald's: each estimate, give or take some standard errors. */
export function confintFit<Own extends Fit>(
  fit: Own,
  options: unknown,
  profile?: Profiler<Own>,
): CoefficientInterval[] {
  const { df } = readFit("confint", fit);
  const rules = profile ? CONFINT_OPTIONS : WALD_OPTIONS;
  const { level = fit.confLevel ?? 0.95, method } = readOptions("confint", options, rules);
  const profiled = method === "profile" ? profile?.(fit, level) : undefined;
  if (profiled) return profiled;
  const usual = criticalValue(level, df);
  return fit.coefficients.map((row) => {
    // On a coefficient's own degrees of freedom, its interval agrees with its p-value.
    const reach = row.stdError * (row.df === undefined || method ? usual : criticalValue(level, row.df));
    return {
      ...("level" in row && { level: row.level }),
      term: row.term,
      lower: row.estimate - reach,
      upper: row.estimate + reach,
    };
  });
}
