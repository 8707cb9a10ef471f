// The analysis of deviance: McCullagh and Nelder (1989), "Generalized Linear Models", section 2.3.
import {
  diagnosed,
  type Diagnosed,
  EigengeneError,
  is,
  readOptions,
  type Rules,
  runSteps,
  set,
  type Steps,
  warning,
} from "../../../core/index.js";
import { fCdf } from "../../../distributions/index.js";
import type { TestWith } from "../../../inference/index.js";
import { columnsWhere, withContrasts } from "../../design/design.js";
import type { Model } from "../../design/model.js";
import type { Fit } from "../../fit/contract.js";
import { requireIntact } from "../../fit/intact.js";
import { chisqTestOf, nestedResult, orderFits } from "../../fit/nested.js";
import { type AnovaType, precedes, requireFullRank, typeRule } from "../../variance/types.js";
import { FAMILIES } from "../irls/families.js";
import { type ColumnsFit, fitColumns } from "../irls/fit.js";
import { withDeviance } from "../iterative.js";
import type { GlmFit } from "../summarize.js";

/** For `anova` of `glm` and `glmNb`. */
export interface AnovaGlmOptions {
  /** By default 1, whose tests depend on the order of the terms. Those of 2 and 3 do not. */
  type?: AnovaType;
  /**
   * By default `"F"` where the dispersion is estimated, and otherwise `"Chisq"`, which `"LRT"` also names. `"Chisq"`
   * takes an estimated dispersion as known, and so is too hopeful in small samples. `"F"` with a fixed one is an error.
   */
  test?: "F" | "Chisq" | "LRT";
}

export interface DevianceRow {
  term: string;
  df: number;
  /** How much the term lowers the deviance. */
  deviance: number;
  /** That of the model of the term and those that it is tested after. */
  dfResidual: number;
  /** The deviance of that model. */
  residualDeviance: number;
  /** F, or for the chi-squared test the deviance over the dispersion. */
  statistic: number;
  pValue: number;
}

/** What `anova` gives for `glm`, `glmNb` and `coxph`. It warns if a smaller model did not converge. */
export interface DevianceAnalysis extends Diagnosed {
  kind: "anovaGlm";
  type: number;
  test: "F" | "Chisq";
  response: string;
  table: DevianceRow[];
  omitted: number;
}

const COMPARE_OPTIONS = { test: is.oneOf("F", "Chisq", "LRT").optional() };
const ANOVA_OPTIONS = { type: typeRule(), ...COMPARE_OPTIONS } satisfies Rules<AnovaGlmOptions>;

type Test = DevianceAnalysis["test"];

function chooseTest({ family }: GlmFit, wanted: AnovaGlmOptions["test"]): Test {
  const { fixedDispersion } = FAMILIES[family];
  if (wanted !== "F") return wanted || fixedDispersion ? "Chisq" : "F";
  if (!fixedDispersion) return "F";
  const message = `the F test is for an estimated dispersion, and that of the ${family} family is fixed.`;
  throw new EigengeneError("invalid-option", "anova", message, [set("test", "Chisq"), "use a quasi family"]);
}

/** The test of a fall in deviance, by the dispersion of the largest model. */
function testFall(
  test: Test,
  fall: number,
  df: number,
  { dispersion, dfResidual }: GlmFit,
): { statistic: number; pValue: number } {
  if (Number.isNaN(dispersion)) {
    const message = "the model has as many coefficients as rows, so there is no dispersion to test against.";
    throw new EigengeneError("degenerate-data", "anova", message);
  }
  const scaled = fall / dispersion;
  if (test === "Chisq") return chisqTestOf(scaled, df);
  return { statistic: scaled / df, pValue: fCdf(scaled / df, df, dfResidual, false) };
}

/** How a model's terms are tested. */
export interface DevianceTests extends Pick<DevianceAnalysis, "type" | "test"> {
  /** Fits the model of some of the design's columns. */
  fitSome: (columns: number[]) => Steps<Pick<ColumnsFit, "value" | "free" | "outcome">>;
  testFall: (fall: number, df: number) => { statistic: number; pValue: number };
}

/** Tests each term by the fall in the deviance from a model without it to one with it. */
export function* analyzeDeviance(
  fit: Fit & { model: Model },
  { type, test, fitSome, testFall }: DevianceTests,
): Steps<DevianceAnalysis> {
  const { design, response = "" } = fit.model;
  // The table asks for most of the models twice.
  const known = new Map<string, Pick<ColumnsFit, "value" | "free" | "outcome">>();
  function* fitOf(hasTerm: (term: number) => boolean): Steps<Pick<ColumnsFit, "value" | "free">> {
    const columns = columnsWhere(design, hasTerm);
    const { value, free, outcome } = known.get(columns.join()) ?? (yield* fitSome(columns));
    known.set(columns.join(), { value, free, outcome });
    return { value, free };
  }

  const table: DevianceRow[] = [];
  for (const [term, { label }] of design.terms.entries()) {
    const isBefore = (other: number): boolean => precedes(type, design, other, term);
    const smaller = yield* fitOf(isBefore);
    const larger = yield* fitOf((other) => other === term || isBefore(other));
    const [df, fall] = [larger.free.length - smaller.free.length, Math.max(smaller.value - larger.value, 0)];
    const left = { dfResidual: fit.n - larger.free.length, residualDeviance: larger.value };
    if (df > 0) table.push({ term: label, df, deviance: fall, ...left, ...testFall(fall, df) });
  }
  const diagnostics = [...fit.diagnostics];
  if ([...known.values()].some(({ outcome }) => outcome !== "converged" && outcome !== "separated")) {
    diagnostics.push(
      warning("not-converged", "Some of the smaller models did not converge, so their tests are doubtful."),
    );
  }
  return { kind: "anovaGlm", type, test, response, table, omitted: fit.omitted, ...diagnosed(diagnostics) };
}

export function anovaGlm(fit: GlmFit, options?: AnovaGlmOptions): DevianceAnalysis {
  requireIntact("anova", fit);
  const { type, test: wanted } = readOptions("anova", options, ANOVA_OPTIONS);
  const test = chooseTest(fit, wanted);
  if (type === 3) requireFullRank(fit.triangle);
  // Type 3 tests average over the other factors only if their contrasts sum to zero.
  const design = type === 3 ? withContrasts("anova", fit.model.design, fit.model.frame, "sum") : fit.model.design;
  const model = { ...fit.model, design };
  const steps = withDeviance("anova", model, fit, (deviance) => {
    const fitSome: DevianceTests["fitSome"] = function* (columns) {
      if (columns.length > 0) return yield* fitColumns(deviance, columns);
      // The model of no columns has nothing to fit, and may well be out of range.
      const value = yield* deviance.evaluate(new Float64Array(design.columnNames.length), []);
      return { value, free: [], outcome: "converged" };
    };
    return analyzeDeviance(
      { ...fit, model },
      { type, test, fitSome, testFall: (fall, df) => testFall(test, fall, df, fit) },
    );
  });
  return runSteps(steps);
}

export function compareGlm(
  first: GlmFit,
  second: GlmFit,
  options?: Pick<AnovaGlmOptions, "test">,
): TestWith<"statistic" | "df"> {
  if (first.kind !== second.kind || first.family !== second.family || first.link !== second.link) {
    const message =
      "a generalized linear model can be compared only with another of its family and link, and with no random term.";
    throw new EigengeneError("invalid-argument", "anova", `${message} Compare their aic.`);
  }
  const pair = orderFits(first, second);
  const { smaller, larger } = pair;
  const df = smaller.dfResidual - larger.dfResidual;
  // Deviances under two values of θ are not on one scale.
  const fall = larger.theta === undefined ? smaller.deviance - larger.deviance : 2 * (larger.logLik - smaller.logLik);
  const test = chooseTest(larger, readOptions("anova", options, COMPARE_OPTIONS).test);
  return nestedResult(pair, test, testFall(test, Math.max(fall, 0), df, larger), [first, second]);
}
