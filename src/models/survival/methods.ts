// Tests of a Cox model's terms by the likelihood ratio, and its residuals: Therneau, Grambsch and Fleming (1990),
// "Martingale-based residuals for survival models".
import * as kernels from "#generated/kernels";
import { EigengeneError, is, readOptions, type Rules, runSteps } from "../../core/index.js";
import type { TestWith } from "../../inference/index.js";
import { withContrasts } from "../design/design.js";
import { groupsOf } from "../design/groupings.js";
import type { Model } from "../design/model.js";
import { estimatesOf } from "../fit/coefficients.js";
import { requireIntact } from "../fit/intact.js";
import { chisqTestOf, LIKELIHOOD_RATIO_OPTIONS, nestedResult, orderFits } from "../fit/nested.js";
import { analyzeDeviance, type DevianceAnalysis } from "../generalized/methods/anova.js";
import { type AnovaType, requireFullRank, typeRule } from "../variance/types.js";
import { withBaseline } from "./cohort.js";
import { type CoxFit, withLikelihood } from "./coxph.js";

/** For `anova` of `coxph`. */
export interface AnovaCoxOptions {
  /** By default 1, whose tests depend on the order of the terms. Those of 2 and 3 do not. */
  type?: AnovaType;
  /** Both name the likelihood ratio test, which is the only one. */
  test?: "Chisq" | "LRT";
}

/** For `residuals` of `coxph`. */
export interface CoxResidualsOptions {
  /**
   * `"martingale"`, the default, is the events less those that the fit expects. `"deviance"` is more symmetric, and so
   * shows outliers better.
   */
  type?: "martingale" | "deviance";
}

const ANOVA_OPTIONS = { type: typeRule(), ...LIKELIHOOD_RATIO_OPTIONS } satisfies Rules<AnovaCoxOptions>;
const RESIDUALS_OPTIONS = {
  type: is.oneOf("martingale", "deviance").or("martingale"),
} satisfies Rules<CoxResidualsOptions>;

function withSumContrasts(model: Model): Model {
  const design = withContrasts("anova", { ...model.design, intercept: true }, model.frame, "sum");
  return withBaseline("anova", { ...model, design });
}

export function anovaCox(fit: CoxFit, options?: AnovaCoxOptions): DevianceAnalysis {
  requireIntact("anova", fit);
  const { type } = readOptions("anova", options, ANOVA_OPTIONS);
  if (type === 3) requireFullRank(fit.triangle);
  const model = type === 3 ? withSumContrasts(fit.model) : fit.model;
  const steps = withLikelihood("anova", { model, ties: fit.ties }, (likelihood) =>
    analyzeDeviance(
      { ...fit, model },
      { type, test: "Chisq", testFall: chisqTestOf, fitSome: (columns) => likelihood.fit(columns) },
    ),
  );
  return runSteps(steps);
}

export function compareCox(
  first: CoxFit,
  second: CoxFit,
  options?: Pick<AnovaCoxOptions, "test">,
): TestWith<"statistic" | "df"> {
  readOptions("anova", options, LIKELIHOOD_RATIO_OPTIONS);
  const strataOf = ({ model }: CoxFit): string => groupsOf(model.frame, model.baselines ?? []).codes.join();
  const isOfOtherStrata = (): boolean => first.n === second.n && strataOf(first) !== strataOf(second);
  if (second.kind !== "coxph" || first.ties !== second.ties || isOfOtherStrata()) {
    const problem = "a Cox model can be compared only with another that has the same strata and ties.";
    throw new EigengeneError("invalid-argument", "anova", problem);
  }
  const [a, b] = [first, second].map((fit) => ({ ...fit, dfResidual: fit.n - fit.df }));
  const pair = orderFits(a, b);
  const { smaller, larger } = pair;
  const fall = Math.max(2 * (larger.logLik - smaller.logLik), 0);
  return nestedResult(pair, "Chisq", chisqTestOf(fall, larger.df - smaller.df), [first, second]);
}

export function residualsCox(fit: CoxFit, options?: CoxResidualsOptions): Float64Array {
  requireIntact("residuals", fit);
  const { type } = readOptions("residuals", options, RESIDUALS_OPTIONS);
  const steps = withLikelihood("residuals", fit, function* (likelihood) {
    const { design, sweep, sets, events } = likelihood;
    yield* likelihood.evaluate(estimatesOf(fit));
    design.scope.call(kernels.coxExpected, { sweep });
    const [expected, weights] = [sweep.expected.view, sweep.weights.view];
    const residuals = new Float64Array(sets.order.length);
    for (let place = 0; place < design.rows; place++) {
      const [status, own] = [events[place] / weights[place], expected[place] / weights[place]];
      const martingale = status - own;
      const deviance = Math.max(-2 * (martingale + (status ? Math.log(own) : 0)), 0);
      residuals[sets.order[place]] = type === "martingale" ? martingale : Math.sign(martingale) * Math.sqrt(deviance);
    }
    return residuals;
  });
  return runSteps(steps);
}
