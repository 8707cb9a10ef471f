import { line, ruleY } from "@observablehq/plot";
import type { Figure } from "#dom";
import { isSequence, type Numbers, relyingOn } from "../../core/index.js";
import { presentValues, quantileOfSorted } from "../../describe/index.js";
import { normalQuantile } from "../../distributions/index.js";
import {
  type AovFit,
  type GlmFit,
  influence,
  type Influence,
  type LmerFit,
  type LmFit,
  type NlsFit,
  requireIntact,
  residuals,
} from "../../models/index.js";
import { domainOf, extentOf, numberAxes } from "../axes.js";
import { ACCENT_COLOR } from "../colors.js";
import { draw, drawPanels, type Panel } from "../figure.js";
import { nothingToDraw, readCoordinate, requireKind } from "../input.js";
import { pointLayer } from "../points/layer.js";
import { type NamedPoint, pointNames } from "../points/names.js";
import { largestFirst } from "../rows.js";
import { type Axes, type AxesOptions, axesRules, type FigureOptions, figureRules, readFigure } from "../size.js";
import { trendOf } from "../trend.js";

type Fit = LmFit | AovFit | GlmFit | NlsFit | LmerFit;

const SIZE = [480, 380] as const;
const NAMED_ROWS = 3;
const GUIDE = { strokeDasharray: "4 3", strokeWidth: 1 };

/**
 * A fit's residuals against its fitted values, like the first of R's `plot(fit)`, with their trend from 10 rows up. The
 * three largest are named by their rows in the data, counting from 0. For a `glm` they are deviance residuals against
 * the means, where R has Pearson's against the linear predictor.
 *
 * @example
 * plotResiduals(lm("y ~ x", { x: [1, 2, 3, 4, 5, 6], y: [1.2, 3.9, 9.4, 15.7, 25.3, 36.1] }))
 */
export function plotResiduals(fit: Fit, options?: AxesOptions): Figure {
  return relyingOn("plotResiduals", fit, () => {
    requireFit("plotResiduals", fit);
    const { look, ...axes } = readFigure(
      "plotResiduals",
      options,
      axesRules("Fitted value", residualName(fit), ...SIZE),
    );
    const ariaLabel = "Residuals against fitted values";
    return draw("plotResiduals", { ariaLabel, look, ...residualPanel("plotResiduals", fit, axes) });
  });
}

/**
 * The quantiles of a sample, or of a fit's standardized residuals, against those of the normal distribution, with the
 * line through the quartiles: R's `qqnorm` and `qqline`.
 *
 * @example
 * plotQQ([4.1, 5.2, 6.3, 5.5, 4.9, 9.8])
 */
export function plotQQ(x: Numbers | Fit, options?: AxesOptions): Figure {
  return relyingOn("plotQQ", x, () => {
    if (!isSequence(x)) requireFit("plotQQ", x, ", or an array of numbers");
    const values = isSequence(x) ? readCoordinate("plotQQ", "x", x) : standardized(x as Fit);
    const yLabel = isSequence(x) ? "Sample quantile" : "Standardized residual";
    const { look, ...axes } = readFigure("plotQQ", options, axesRules("Normal quantile", yLabel, ...SIZE));
    return draw("plotQQ", { ariaLabel: "Normal Q-Q plot", look, ...quantilePanel("plotQQ", values, axes) });
  });
}

/** The residual plot and the Q-Q plot side by side. */
export function plotDiagnostics(fit: Fit, options?: FigureOptions): Figure {
  requireFit("plot", fit);
  const { look, width, height } = readFigure("plot", options, figureRules(800, 360));
  const size = { width: width / 2, height };
  const panels = [
    residualPanel("plot", fit, { ...size, xLabel: "Fitted value", yLabel: residualName(fit) }),
    quantilePanel("plot", standardized(fit), { ...size, xLabel: "Normal quantile", yLabel: "Standardized residual" }),
  ];
  return drawPanels("plot", { ariaLabel: "Residuals against fitted values, and their Q-Q plot", look }, [panels]);
}

/** Residuals against leverage. The rows with the largest Cook's distances are named by their places in the result. */
export function plotInfluence({ hat, standardized: y, cooksDistance }: Influence, options?: AxesOptions): Figure {
  const { look, ...axes } = readFigure("plot", options, axesRules("Leverage", "Standardized residual", ...SIZE));
  const isJudged = (_: number, row: number): boolean => Number.isFinite(y[row]);
  if (!y.some(isJudged)) throw nothingToDraw("plot", "no row has a standardized residual");
  const named = mostExtreme(cooksDistance).map((row) => ({ x: hat[row], y: y[row], name: String(row) }));
  return draw("plot", {
    ariaLabel: "Residuals against leverage",
    look,
    legend: [{ label: "The rows with the largest Cook's distances are named" }],
    ...numberAxes(axes, domainOf("plot", hat, [0]), domainOf("plot", y, [0])),
    marks: [ruleY([0], GUIDE), pointLayer(hat.filter(isJudged), y.filter(isJudged)), pointNames(named)],
  });
}

function requireFit(caller: string, fit: unknown, more = ""): void {
  requireKind(caller, fit, ["lm", "aov", "glm", "nls", "lmer"], `lm, aov, glm, nls or lmer${more}`);
  requireIntact(caller, fit as Fit);
}

function residualName(fit: Fit): string {
  if (fit.kind === "glm") return "Deviance residual";
  return fit.model.frame.weights ? "Weighted residual" : "Residual";
}

/** A row of weight 0 is no observation. */
function observed({ model: { frame } }: Fit, values: Float64Array): Float64Array {
  return values.filter((_, row) => frame.weights?.[row] !== 0);
}

function standardized(fit: Fit): Float64Array {
  if (fit.kind !== "nls" && fit.kind !== "lmer") return influence(fit).standardized;
  return observed(fit, residuals(fit, { type: "pearson" })).map((residual) => residual / fit.sigma);
}

/** The places of the few values that are largest in size. */
function mostExtreme(values: Float64Array): number[] {
  const sizes = values.map((value) => Math.abs(value) || 0);
  return largestFirst(sizes, NAMED_ROWS).filter((at) => sizes[at] > 0);
}

function residualPanel(caller: string, fit: Fit, axes: Axes): Panel {
  const { keptRows } = fit.model.frame;
  const rows = observed(
    fit,
    fit.fitted.map((_, row) => keptRows?.[row] ?? row),
  );
  const [x, y] = [observed(fit, fit.fitted), observed(fit, residuals(fit, { type: "deviance" }))];
  const named = mostExtreme(y).map((at): NamedPoint => ({ x: x[at], y: y[at], name: String(rows[at]) }));
  const trend = trendOf(x, y);
  const levels = trend.map(([, level]) => level);
  return {
    ...numberAxes(axes, domainOf(caller, x), domainOf(caller, y, [0], levels)),
    marginTop: 14,
    marks: [
      ruleY([0], GUIDE),
      pointLayer(x, y),
      line(trend, { stroke: ACCENT_COLOR, className: "trend" }),
      pointNames(named),
    ],
  };
}

function quantilePanel(caller: string, values: Float64Array, axes: Axes): Panel {
  const y = presentValues(values).toSorted();
  if (y.length === 0) throw nothingToDraw(caller, "there are no values, or no residuals that can be standardized");
  // The plotting positions of Blom (1958) for a small sample, and the middles of even steps for a large one.
  const shift = y.length <= 10 ? 3 / 8 : 1 / 2;
  const x = y.map((_, rank) => normalQuantile((rank + 1 - shift) / (y.length + 1 - 2 * shift)));
  const [lower, upper] = [quantileOfSorted(y, 0.25), quantileOfSorted(y, 0.75)];
  const slope = (upper - lower) / (2 * normalQuantile(0.75));
  const ends = extentOf(x).map((at) => [at, (lower + upper) / 2 + slope * at]);
  return {
    ...numberAxes(axes, domainOf(caller, x), domainOf(caller, y, [ends[0][1], ends[1][1]])),
    marginTop: 14,
    marks: [
      pointLayer(x, y, { radius: y.length > 500 ? 2 : 3 }),
      line(ends, { stroke: ACCENT_COLOR, className: "quartiles" }),
    ],
  };
}
