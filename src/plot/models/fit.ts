import type { Figure } from "#dom";
import { EigengeneError, inCode, relyingOn } from "../../core/index.js";
import { confLevelRule } from "../../inference/index.js";
import { type Categorical, numbersOf, readOutcomes, spellName, valuesOf } from "../../models/index.js";
import { plotBox } from "../distribution/groups.js";
import { plotFirth } from "../estimates/intervals.js";
import { placesOnAxis } from "../scale.js";
import { type AxesOptions, axesRules, type FigureOptions, LOG_AXES, type LogOption, readFigure } from "../size.js";
import { type CurveFit, fittedCurve, predictorsOf, tooManyPredictors } from "./curves.js";
import { plotDiagnostics } from "./diagnostics.js";
import { drawScatter, SCATTER_SIZE, splitPoints } from "./scatter.js";

export interface PlotFitOptions extends AxesOptions, LogOption {
  /** That of the confidence band. By default 0.95. A higher one widens it. */
  level?: number;
}

/**
 * A model's data with its fitted curve and confidence band. It takes `lm`, `aov`, `glm`, `firth` and `nls` with one
 * numeric predictor and at most one factor, whose levels get a curve each. A term such as `log(x)` or `ns(x, df = 4)`
 * is drawn over `x`.
 *
 * @example
 * plotFit(glm("dead ~ dose", { dose: [1, 2, 3, 4, 5, 6], dead: [0, 0, 1, 0, 1, 1] }, { family: "binomial" }))
 */
export function plotFit(fit: CurveFit, options?: PlotFitOptions): Figure {
  return relyingOn("plotFit", fit, () => {
    const predictors = predictorsOf("plotFit", fit);
    const { numeric, factors } = predictors;
    if (numeric.length !== 1 || factors.length > 1) throw tooManyPredictors("plotFit", predictors);
    const [x, groups] = [numbersIn(fit, numeric[0]), factorIn(fit, factors[0])];
    if (!x || (factors.length > 0 && !groups)) {
      const problem = `the fit keeps ${x ? factors[0] : numeric[0]} only as the formula transformed it`;
      const remedy = x
        ? "make it a factor in the data"
        : inCode("give the data again, as in plotScatter(x, y, { fit })");
      throw new EigengeneError("invalid-argument", "plotFit", `${problem}.`, [remedy]);
    }
    const { response = "" } = fit.model;
    const yLabel = "modelled" in fit ? `${response}: probability of ${fit.modelled}` : response;
    const rules = { ...axesRules(numeric[0], yLabel, ...SCATTER_SIZE), level: confLevelRule(), log: LOG_AXES };
    const settings = readFigure("plotFit", options, rules);
    const { log } = settings;
    const points = {
      x: placesOnAxis("plotFit", "x", x, log?.includes("x")),
      y: placesOnAxis("plotFit", "y", observedResponse(fit), log?.includes("y")),
      groups,
    };
    const curves = splitPoints("plotFit", points)
      .filter((part) => part.x.length > 0)
      .map(({ group, x: values }) => {
        const held = groups && { [factors[0]]: valueOfLevel(groups, group) };
        return { group, ...fittedCurve(fit, numeric[0], values, settings.level, { held, log }) };
      });
    return drawScatter("plotFit", [{ ...points, curves }], settings);
  });
}

/** The usual plot of a model: itself over its data where two axes can show that, and otherwise its residuals. */
export function plotModel(fit: CurveFit, options?: FigureOptions | PlotFitOptions): Figure {
  const { numeric, factors } = predictorsOf("plot", fit);
  const groups = factors.length === 1 ? factorIn(fit, factors[0]) : undefined;
  if (numeric.length === 1 && numbersIn(fit, numeric[0]) && (groups || factors.length === 0)) {
    return plotFit(fit, options);
  }
  if (fit.kind === "firth") return plotFirth(fit, options);
  if (numeric.length > 0 || !groups || fit.kind === "glm") return plotDiagnostics(fit, options);
  return plotBox(observedResponse(fit), groups, { valueLabel: fit.model.response, ...(options as FigureOptions) });
}

/** The label under which the fit keeps a column as it was, or as `factor(column)`. */
function labelOf({ model }: CurveFit, column: string | undefined): string | undefined {
  for (const [label, expression] of Object.entries(model.recipe.variables)) {
    if (expression.type === "name" ? expression.name === column : label === `factor(${column})`) return label;
  }
  return undefined;
}

/** A column that the formula reads only through a function, such as a spline, is among the model's sources. */
function numbersIn(fit: CurveFit, column: string): Float64Array | undefined {
  const { model } = fit;
  const values =
    model.frame.values[labelOf(fit, column) ?? ""] ??
    ("sources" in model ? model.sources?.[spellName(column)] : undefined);
  return values?.kind === "numeric" ? values.columns[0] : undefined;
}

function factorIn(fit: CurveFit, column: string | undefined): Categorical | undefined {
  const values = fit.model.frame.values[labelOf(fit, column) ?? ""];
  return values?.kind === "factor" ? values : undefined;
}

function valueOfLevel({ origin, levels }: Categorical, code: number): string | boolean {
  return origin === "logical" ? code === 1 : levels[code];
}

/** On the scale of the fitted means, so a binomial response is a proportion. */
function observedResponse(fit: CurveFit): Float64Array {
  if (fit.kind === "glm") return readOutcomes("plotFit", fit.model, fit.family).y;
  if (fit.kind === "firth") return readOutcomes("plotFit", fit.model, "binomial").y;
  return (numbersOf(valuesOf(fit.model.frame, fit.model.response ?? "")) as Float64Array[])[0];
}
