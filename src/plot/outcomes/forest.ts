import { axisY } from "@observablehq/plot";
import type { Figure } from "#dom";
import { EigengeneError, inCode, readOptions, relyingOn } from "../../core/index.js";
import { confLevelRule } from "../../inference/index.js";
import { confint, type CoxFit, type FirthFit, type GlmerFit, type GlmFit } from "../../models/index.js";
import { logTicks, showLevel, showRounded } from "../axes.js";
import { drawIntervals } from "../estimates/interval-lines.js";
import { coefficientName, termVariables } from "../estimates/terms.js";
import type { Panel } from "../figure.js";
import { requireKind } from "../input.js";
import { marginFor } from "../labels.js";
import { type FigureOptions, fittedRules } from "../size.js";

export interface PlotForestOptions extends FigureOptions {
  /** That of the intervals. By default the fit's own, or 0.95. A higher one widens them. */
  level?: number;
}

type RatioFit = CoxFit | GlmFit | GlmerFit | FirthFit;

const CALLER = "plotForest";

/** In pixels. The numbers are left out where the lines would have less. */
const LEAST_FOR_LINES = 140;

function nameOfRatio(fit: RatioFit): string {
  if (fit.kind === "coxph") return "Hazard ratio";
  if (fit.kind === "firth" || fit.link === "logit") return "Odds ratio";
  if (fit.link === "log") {
    return fit.family.endsWith("binomial") && fit.family !== "negative.binomial" ? "Risk ratio" : "Ratio of means";
  }
  const problem = `under the ${fit.link} link the coefficients are not the logarithms of ratios.`;
  throw new EigengeneError("invalid-argument", CALLER, problem, [inCode("plot what emmeans or contrast gives")]);
}

/**
 * A forest plot of `coxph`, `glm`, `glmer` or `firth`: each term's ratio of hazards, odds or means with its interval,
 * on a logarithmic axis. An estimate that runs to infinity is an arrow. It refuses a link other than the logit or the
 * log.
 *
 * @example
 * const trial = { weeks: [3, 5, 8, 9, 12, 15, 20, 24], relapsed: [1, 1, 1, 0, 1, 1, 0, 1], arm: [..."aababbab"] };
 * plotForest(coxph("Surv(weeks, relapsed) ~ arm", trial));
 */
export function plotForest(fit: RatioFit, options?: PlotForestOptions): Figure {
  return relyingOn(CALLER, fit, () => {
    requireKind(CALLER, fit, ["coxph", "glm", "glmer", "firth"], "coxph, glm, glmer or firth");
    const usual = fit.confLevel ?? 0.95;
    const { level } = readOptions(CALLER, options, { ...fittedRules(), level: confLevelRule().or(usual) });
    const label = `${nameOfRatio(fit)}, ${showLevel(level)} interval`;
    const drifting = fit.diagnostics.flatMap(({ code, facts }) => (code === "separation" ? facts.terms : []));
    const rows = confint(fit, { level }).flatMap(({ term, lower, upper }, k) => {
      const { estimate } = fit.coefficients[k];
      const name = coefficientName(term, termVariables(fit.model));
      if (term === "(Intercept)" || Number.isNaN(estimate)) return [];
      if (!drifting.includes(term)) return { name, estimate, lower, upper };
      // Only a profile bounds such an estimate on its other side.
      const limits = fit.kind === "glm" ? { lower, upper } : { lower: -Infinity, upper: Infinity };
      return { name, estimate: estimate * Infinity, ...limits };
    });
    const numbers = rows.map(({ estimate, lower, upper }) => {
      const [ratio, ...limits] = [estimate, lower, upper].map(Math.exp);
      const [middle, low, high] = [ratio, ...limits].map((value) => showRounded(value, limits));
      return `${middle} (${low} to ${high})`;
    });

    const finish = (panel: Panel): Panel => {
      const hasNumbers = panel.width - (panel.marginLeft ?? 0) - marginFor(numbers) >= LEAST_FOR_LINES;
      const marginRight = hasNumbers ? marginFor(numbers) : undefined;
      const room = panel.width - (panel.marginLeft ?? 0) - (marginRight ?? 0);
      const x = { ...panel.x, ...logTicks(panel.x?.domain as number[], room / 50) };
      if (!hasNumbers) return { ...panel, x };
      const column = axisY([...rows.keys()], {
        anchor: "right",
        text: (at: number) => numbers[at],
        tickSize: 0,
        tickPadding: 8,
        label: null,
      });
      return { ...panel, x, marginRight, marks: [panel.marks, column] };
    };
    const intervals = { rows, label, reference: 0, referenceName: "1", hasArrows: true, finish };
    return drawIntervals(CALLER, intervals, options, { level: confLevelRule() });
  });
}
