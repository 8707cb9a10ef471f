import { diagnosed, type Diagnosed, EigengeneError, is, readOptions, type Rules } from "../../core/index.js";
import { columnOf, rowsOf } from "../../describe/index.js";
import type { TestWith } from "../../inference/index.js";
import { columnsWhere, designColumns, withContrasts } from "../design/design.js";
import { requireIntact } from "../fit/intact.js";
import { leastSquares } from "../fit/least-squares.js";
import { nestedResult, orderFits } from "../fit/nested.js";
import { fitLinearModel, type LinearModel } from "../linear/lm.js";
import {
  type AnovaRow,
  anovaRows,
  effectsOfTerm,
  fTestOf,
  sequentialVariation,
  type Variation,
  variationOf,
} from "./table.js";
import { type AnovaType, precedes, requireFullRank, typeRule } from "./types.js";

/** For `anova` of `lm` and `aov`. */
export interface AnovaOptions {
  /**
   * By default 1, whose tests depend on the order of the terms unless the design is balanced. Those of 2 and 3 do not.
   */
  type?: AnovaType;
  /** A linear model has only the F test. */
  test?: "F";
}

/** What `anova` gives for a linear model. */
export interface AnovaResult extends Diagnosed {
  kind: "anova";
  type: number;
  response: string;
  /** A row for each term, and last that of `"Residuals"`. */
  table: AnovaRow[];
  omitted: number;
}

const COMPARE_OPTIONS = { test: is.oneOf("F").optional() };
const ANOVA_OPTIONS = { type: typeRule(), ...COMPARE_OPTIONS } satisfies Rules<AnovaOptions>;

function residualVariation({ sigma, dfResidual }: LinearModel): Variation {
  return { term: "Residuals", df: dfResidual, length: dfResidual > 0 ? sigma * Math.sqrt(dfResidual) : 0 };
}

/**
 * What each term explains after the terms that precede it. The fit's triangle stands in for the rows. At full rank
 * this is also what the term's rows of R⁻¹ explain after those of the terms that are left out, which are far fewer.
 */
function adjustedVariation(fit: LinearModel, type: number): Variation[] {
  const { design, frame } = fit.model;
  const { reduced, inverse, effects, tolerance } = fit.triangle;
  if (effects.length === 0) return [];
  const fullRank = reduced.rows === reduced.cols;
  const columns = fullRank ? [] : designColumns("anova", design, frame);
  const vectors = fullRank ? rowsOf(inverse) : columns.map((_, column) => columnOf(reduced, column));
  return design.terms.map(({ label }, term) => {
    const before = columnsWhere(design, (other) => other !== term && precedes(type, design, other, term) !== fullRank);
    const order = [...before, ...columnsWhere(design, (other) => other === term)];
    const reordered = order.map((column) => vectors[column]);
    const settings = fullRank ? { tolerance: 0 } : { tolerance, originalOf: (col: number) => columns[order[col]] };
    const refit = leastSquares("anova", reordered, [effects], settings);
    const kept = refit.kept.map((position) => order[position]);
    return variationOf(label, effectsOfTerm(design, term, kept, refit.effects[0]));
  });
}

/** Type 3 tests average over the other factors only if their contrasts sum to zero. */
function underSumContrasts({ model, triangle }: LinearModel): LinearModel {
  const design = withContrasts("anova", model.design, model.frame, "sum");
  const refit = fitLinearModel("anova", { ...model, design }, triangle.tolerance);
  requireFullRank(refit.triangle);
  return refit;
}

export function anovaTable(original: LinearModel, type: number): AnovaRow[] {
  const fit = type === 3 ? underSumContrasts(original) : original;
  const { design } = fit.model;
  const terms =
    type === 1 ? sequentialVariation(design, fit.triangle.kept, fit.triangle.effects) : adjustedVariation(fit, type);
  return anovaRows(terms, residualVariation(fit));
}

export function anovaLm(fit: LinearModel, options?: AnovaOptions): AnovaResult {
  requireIntact("anova", fit);
  const { type } = readOptions("anova", options, ANOVA_OPTIONS);
  const { model, omitted, diagnostics } = fit;
  const table = anovaTable(fit, type);
  return { kind: "anova", type, response: model.response ?? "", table, omitted, ...diagnosed([...diagnostics]) };
}

export function compareLm(
  first: LinearModel,
  second: LinearModel,
  options?: Pick<AnovaOptions, "test">,
): TestWith<"statistic" | "df"> {
  readOptions("anova", options, COMPARE_OPTIONS);
  if (!("rSquared" in second)) {
    throw new EigengeneError("invalid-argument", "anova", "a linear model can be compared only with another.");
  }
  const pair = orderFits(first, second);
  const { smaller, larger } = pair;
  if (larger.dfResidual === 0) {
    const message = "the larger model has as many coefficients as rows, so there is no error to test against.";
    throw new EigengeneError("degenerate-data", "anova", message);
  }
  const [before, after] = [residualVariation(smaller), residualVariation(larger)];
  const length = Math.sqrt(Math.max(before.length - after.length, 0)) * Math.sqrt(before.length + after.length);
  const gain = { term: "", df: before.df - after.df, length };
  return nestedResult(pair, "F", fTestOf(gain, after));
}
