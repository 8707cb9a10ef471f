// The analysis of deviance: McCullagh and Nelder (1989), "Generalized Linear Models", section 2.3.
import { EigengeneError, readOptions, runSteps, type Steps } from "../../../core/index.js";
import { chisqCdf, fCdf } from "../../../distributions/index.js";
import { testResult, type TestWith } from "../../../inference/index.js";
import { columnsWhere, type Design, termContains, withContrasts } from "../../design/design.js";
import { requireIntact } from "../../fit/intact.js";
import { orderFits } from "../../fit/nested.js";
import { ANOVA_OPTIONS, type AnovaOptions } from "../../variance/anova.js";
import { withDeviance } from "../glm.js";
import type { Deviance } from "../irls/deviance.js";
import { FAMILIES } from "../irls/families.js";
import { fitColumns } from "../irls/fit.js";
import type { GlmFit } from "../summarize.js";

export interface DevianceRow {
  term: string;
  df: number;
  /** How much the term lowers the deviance. */
  deviance: number;
  /** These two are of the model of the term and those that it is tested after. */
  dfResidual: number;
  residualDeviance: number;
  /** F where the dispersion is estimated, and otherwise the deviance, which is chi-squared. */
  statistic: number;
  pValue: number;
}

export interface DevianceAnalysis {
  kind: "anovaGlm";
  type: number;
  test: "F" | "Chisq";
  response: string;
  table: DevianceRow[];
  omitted: number;
  warnings: string[];
}

/** The test of a fall in deviance, by the dispersion of the largest model. */
function testFall(
  fall: number,
  df: number,
  { family, dispersion, dfResidual }: GlmFit,
): { statistic: number; pValue: number } {
  if (FAMILIES[family].fixedDispersion) return { statistic: fall, pValue: chisqCdf(fall, df, false) };
  if (dfResidual === 0) {
    const message = "anova: the model has as many coefficients as rows, so there is no dispersion to test against.";
    throw new EigengeneError("degenerate-data", message);
  }
  const statistic = fall / df / dispersion;
  return { statistic, pValue: fCdf(statistic, df, dfResidual, false) };
}

/** The deviance and the rank of the model of some columns. A table asks for most of them twice. */
class Submodels {
  private readonly deviance: Deviance;
  private readonly known = new Map<string, { value: number; rank: number }>();
  allSettled = true;

  constructor(deviance: Deviance) {
    this.deviance = deviance;
  }

  *fit(columns: number[]): Steps<{ value: number; rank: number }> {
    // The model of no columns has nothing to fit, and may well be out of range.
    if (columns.length === 0) {
      const zeros = new Float64Array(this.deviance.design.columns.length);
      return { value: yield* this.deviance.evaluate(zeros, []), rank: 0 };
    }
    let found = this.known.get(columns.join());
    if (!found) {
      const { value, free, outcome } = yield* fitColumns(this.deviance, columns);
      this.allSettled &&= outcome === "converged" || outcome === "separated";
      found = { value, rank: free.length };
      this.known.set(columns.join(), found);
    }
    return found;
  }
}

/** Whether a term is tested after another. */
function precedes(type: number, design: Design, other: number, term: number): boolean {
  if (type === 1) return other < term;
  return type === 2 ? !termContains(design, other, term) : other !== term;
}

export function anovaGlm(fit: GlmFit, options?: AnovaOptions): DevianceAnalysis {
  requireIntact("anova", fit);
  const { type } = readOptions("anova", options, ANOVA_OPTIONS);
  const { model, family, omitted } = fit;
  // Type 3 tests average over the other factors only if their contrasts sum to zero.
  const design = type === 3 ? withContrasts("anova", model.design, model.frame, "sum") : model.design;
  if (type === 3 && fit.triangle.kept.length < design.columnNames.length) {
    const message = "anova: type 3 tests are not defined where coefficients are aliased, as with an empty cell.";
    throw new EigengeneError("degenerate-data", `${message} Use type 2.`);
  }
  const table: DevianceRow[] = [];
  const warnings = [...fit.warnings];
  const steps = withDeviance("anova", { ...model, design }, fit, function* (deviance) {
    const submodels = new Submodels(deviance);
    for (const [term, { label }] of design.terms.entries()) {
      const isBefore = (other: number): boolean => precedes(type, design, other, term);
      const smaller = yield* submodels.fit(columnsWhere(design, isBefore));
      const larger = yield* submodels.fit(columnsWhere(design, (other) => other === term || isBefore(other)));
      const [df, fall] = [larger.rank - smaller.rank, Math.max(smaller.value - larger.value, 0)];
      const left = { dfResidual: fit.n - larger.rank, residualDeviance: larger.value };
      if (df > 0) table.push({ term: label, df, deviance: fall, ...left, ...testFall(fall, df, fit) });
    }
    if (!submodels.allSettled)
      warnings.push("Some of the smaller models did not converge, so their tests are doubtful.");
  });
  runSteps(steps);
  const test = FAMILIES[family].fixedDispersion ? "Chisq" : "F";
  return { kind: "anovaGlm", type, test, response: model.response ?? "", table, omitted, warnings };
}

export function compareGlm(first: GlmFit, second: GlmFit): TestWith<"statistic" | "df"> {
  if (first.family !== second.family || first.link !== second.link) {
    const message = "anova: a generalized linear model can be compared only with another of its family and link.";
    throw new EigengeneError("invalid-argument", `${message} Compare their aic.`);
  }
  const { smaller, larger, warnings } = orderFits(first, second);
  const df = smaller.dfResidual - larger.dfResidual;
  // Deviances under two values of θ are not on one scale.
  const fall = larger.theta === undefined ? smaller.deviance - larger.deviance : 2 * (larger.logLik - smaller.logLik);
  const { fixedDispersion } = FAMILIES[larger.family];
  if ([first, second].some((fit) => !fit.converged && !fit.separated))
    warnings.push("One of the fits did not converge.");
  return testResult({
    method: `${fixedDispersion ? "Likelihood ratio" : "F"} test of ${smaller.model.formula} against ${larger.model.formula}`,
    ...testFall(Math.max(fall, 0), df, larger),
    df: fixedDispersion ? df : [df, larger.dfResidual],
    omitted: larger.omitted,
    labels: { statistic: fixedDispersion ? "X-squared" : "F" },
    warnings,
  });
}
