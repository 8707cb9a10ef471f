// Tests of one fit against a larger one.
import { diagnosed, type Diagnostic, EigengeneError, is, relyingOn, show, warning } from "../../core/index.js";
import { chisqCdf } from "../../distributions/index.js";
import { testResult, type TestWith } from "../../inference/index.js";
import { designColumns } from "../design/design.js";
import { type Model, responseOf } from "../design/model.js";
import type { Fit } from "./contract.js";
import { requireIntact } from "./intact.js";
import { leastSquares } from "./least-squares.js";

interface Comparable extends Fit {
  model: Model;
  dfResidual: number;
}

interface Pair<Own> {
  smaller: Own;
  larger: Own;
  diagnostics: Diagnostic[];
}

/** For a model whose one test is the likelihood ratio's. */
export const LIKELIHOOD_RATIO_OPTIONS = { test: is.oneOf("Chisq", "LRT").optional() };

function outcomesOf(model: Model): (Float64Array | Int32Array)[] {
  const response = responseOf(model);
  const { rows, weights = new Float64Array(rows).fill(1) } = model.frame;
  return [weights, ...(response.kind === "factor" ? [response.codes] : response.columns)];
}

function requireSameData(first: Model, second: Model): void {
  const [a, b] = [first.frame.rows, second.frame.rows];
  if (a !== b) {
    const message = `the fits must use the same rows, but one has ${a} and the other ${b}.`;
    throw new EigengeneError(
      "shape-mismatch",
      "anova",
      `${message} Drop the rows that either omits, and fit both again.`,
    );
  }
  const others = outcomesOf(second);
  if (outcomesOf(first).every((column, k) => column.every((value, row) => value === others[k]?.[row]))) return;
  const responses = `${show(first.response)} and ${show(second.response)}`;
  const message = `the fits of ${responses} differ in their responses or weights. Fit both to the same.`;
  throw new EigengeneError("invalid-argument", "anova", message);
}

/** Whether the larger design spans the smaller one's columns, and whatever the two offsets differ by. */
function isNested(smaller: Model, larger: Model): boolean {
  const { rows, weights } = larger.frame;
  const offsetAt = ({ frame }: Model, row: number): number => frame.offset?.[row] ?? 0;
  const gap = new Float64Array(rows).map((_, row) => offsetAt(smaller, row) - offsetAt(larger, row));
  const outer = designColumns("anova", larger.design, larger.frame);
  // A baseline hazard takes up any constant.
  if (larger.design.centers) outer.push(new Float64Array(rows).fill(1));
  const columns = [...outer, ...designColumns("anova", smaller.design, smaller.frame), gap];
  return leastSquares("anova", columns, [gap], { weights }).kept.every((column) => column < outer.length);
}

/** Two fits that are to be tested against each other, in either order, as the smaller and the larger. */
export function orderFits<Own extends Comparable>(first: Own, second: Own): Pair<Own> {
  for (const fit of [first, second]) relyingOn("anova", fit, () => requireIntact("anova", fit));
  requireSameData(first.model, second.model);
  if (first.dfResidual === second.dfResidual) {
    const message = "the fits have the same degrees of freedom, so there is nothing to test. Compare their aic.";
    throw new EigengeneError("degenerate-data", "anova", message);
  }
  const [smaller, larger] = first.dfResidual > second.dfResidual ? [first, second] : [second, first];
  const problem = "The smaller model is not a special case of the larger, so the test does not hold.";
  const diagnostics = isNested(smaller.model, larger.model)
    ? []
    : [warning("not-nested", problem, "compare their aic")];
  return { smaller, larger, diagnostics };
}

/** The test of a fall in the deviance where the dispersion is 1. */
export function chisqTestOf(fall: number, df: number): { statistic: number; pValue: number } {
  return { statistic: fall, pValue: chisqCdf(fall, df, false) };
}

/** The result of `anova` for two fits. `fits` are those whose likelihoods were compared, which must have converged. */
export function nestedResult(
  { smaller, larger, diagnostics }: Pair<Comparable>,
  test: "F" | "Chisq",
  findings: { statistic: number; pValue: number },
  fits: { converged: boolean; separated?: boolean }[] = [],
): TestWith<"statistic" | "df"> {
  if (fits.some(({ converged, separated }) => !converged && !separated)) {
    diagnostics.push(warning("not-converged", "One of the fits did not converge, so the test is unreliable."));
  }
  const df = smaller.dfResidual - larger.dfResidual;
  return testResult({
    method: `${test === "F" ? "F" : "Likelihood ratio"} test of ${smaller.model.formula} against ${larger.model.formula}`,
    ...findings,
    df: test === "F" ? [df, larger.dfResidual] : df,
    omitted: larger.omitted,
    labels: { statistic: test },
    ...diagnosed(diagnostics),
  });
}
