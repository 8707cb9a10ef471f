import { line, rectY, ruleY } from "@observablehq/plot";
import type { Figure } from "#dom";
import { EigengeneError, findNonFinite, is, type Numbers, readVector, type Rules } from "../../core/index.js";
import { numberAxis } from "../axes.js";
import { ACCENT_COLOR, MAIN_COLOR } from "../colors.js";
import { draw } from "../figure.js";
import { type FigureOptions, figureRules, readFigure } from "../size.js";

export interface PlotScreeOptions extends FigureOptions {
  /** Whether a line gives the share of the first 1, 2, … components together. By default, no. */
  cumulative?: boolean;
}

const OPTIONS = { ...figureRules(480, 280), cumulative: is.boolean().or(false) } satisfies Rules<PlotScreeOptions>;

/**
 * The share of the variance that each principal component explains, like R's `screeplot`.
 *
 * @example
 * plotScree({ varianceExplained: [0.62, 0.25, 0.09, 0.04] })
 */
export function plotScree(pca: { varianceExplained: Numbers }, options?: PlotScreeOptions): Figure {
  const { look, width, height, cumulative } = readFigure("plotScree", options, OPTIONS);
  const shares = readVector("plotScree", "pca.varianceExplained", pca?.varianceExplained);
  if (shares.length === 0 || findNonFinite(shares) >= 0) {
    const message = "pca.varianceExplained must hold a finite share for each of one or more components.";
    throw new EigengeneError("degenerate-data", "plotScree", message);
  }
  const bars = Array.from(shares, (share, index) => ({ from: index + 0.6, to: index + 1.4, percent: 100 * share }));
  let total = 0;
  const sums = cumulative ? bars.map(({ percent }, index) => [index + 1, (total += percent)]) : [];

  return draw("plotScree", {
    ariaLabel: "Variance explained by each principal component",
    look,
    legend: cumulative ? [{ label: "Cumulative", color: ACCENT_COLOR, shape: "line" }] : [],
    width,
    height,
    x: numberAxis("Principal component", {
      domain: [0.4, shares.length + 0.6],
      ticks: Math.min(shares.length, 8),
      tickFormat: "d",
    }),
    y: numberAxis("Variance explained (%)", { grid: true, ticks: 4, nice: cumulative }),
    marks: [
      rectY(bars, { x1: "from", x2: "to", y: "percent", fill: MAIN_COLOR }),
      ruleY([0]),
      line(sums, { stroke: ACCENT_COLOR, marker: sums.length <= 50 && "dot", className: "cumulative" }),
    ],
  });
}
