import { dot, line, ruleX, ruleY } from "@observablehq/plot";
import type { Figure } from "#dom";
import { countOf } from "../../core/index.js";
import { columnOf, rowsOf } from "../../describe/index.js";
import type { CvGlmnetFit, GlmnetFit } from "../../learn/index.js";
import { domainOf, logTicks, numberAxes } from "../axes.js";
import { ACCENT_COLOR, groupColor, INK_COLOR, MAIN_COLOR, MUTED_COLOR } from "../colors.js";
import { drawPanels, type Panel } from "../figure.js";
import type { LegendEntry } from "../header.js";
import { nothingToDraw } from "../input.js";
import { shortLabel } from "../labels.js";
import { variableName } from "../reduce/components.js";
import { largestFirst } from "../rows.js";
import { type FigureOptions, fittedRules, readFigure } from "../size.js";

/** The variables that get a colour and a name, and those that are drawn at all. */
const MOST_NAMED = 8;
const MOST_DRAWN = 150;

/** The coefficients as the penalty falls and, below them, the error of cross-validation. */
export function plotPath(fit: GlmnetFit | CvGlmnetFit, options?: FigureOptions): Figure {
  const isValidated = fit.kind === "cvGlmnet";
  const { look, width = 560, height = isValidated ? 520 : 380 } = readFigure("plot", options, fittedRules());
  const { coefficients, scales, variables } = fit;
  // A penalty of 0 has no place on the axis.
  const x = fit.lambda.filter((lambda) => lambda > 0).map(Math.log);
  if (x.length < 2) throw nothingToDraw("plot", "the fit has fewer than two penalties above 0");
  const domain = domainOf("plot", x);
  const choices = isValidated
    ? [
        ruleX([Math.log(fit.lambdaMin)], { strokeDasharray: "4 3" }),
        ruleX([Math.log(fit.lambda1se)], { stroke: ACCENT_COLOR, strokeDasharray: "4 3" }),
      ]
    : [];
  const panel = (yLabel: string, values: ArrayLike<number>[], marks: Panel["marks"]): Panel => {
    const size = { width, height: isValidated ? height / 2 : height };
    const axes = numberAxes({ ...size, xLabel: "Penalty (lambda)", yLabel }, domain, domainOf("plot", ...values));
    return {
      ...axes,
      x: { ...axes.x, ...logTicks(domain, width / 70), reverse: true },
      marginTop: 14,
      marginLeft: 72,
      marks: [marks, choices],
    };
  };

  const rows = rowsOf(coefficients);
  const sizesAt = (row: number): Float64Array => rows[row].map((estimate, col) => Math.abs(estimate * scales[col]));
  const strongest = (sizes: Float64Array, count: number): number[] =>
    largestFirst(sizes, count).filter((col) => sizes[col] > 0);
  const named = strongest(sizesAt(isValidated ? fit.chosen : x.length - 1), MOST_NAMED);
  const others = strongest(sizesAt(x.length - 1), MOST_DRAWN).filter((col) => !named.includes(col));
  const drawn = [...others, ...named.toReversed()];
  const paths = drawn.map((col) =>
    columnOf(coefficients, col)
      .subarray(0, x.length)
      .map((estimate) => estimate * scales[col]),
  );
  const lines = drawn.map((col, at) => {
    const look = named.includes(col)
      ? { stroke: groupColor(named.indexOf(col)), strokeWidth: 2 }
      : { stroke: MUTED_COLOR, strokeWidth: 0.8 };
    return line(x, { x, y: paths[at], ...look, className: "path" });
  });
  const panels = [panel("Coefficient per SD", [...paths, [0]], [ruleY([0]), lines])];
  const legend = named.map((col, at): LegendEntry => {
    return {
      label: shortLabel(variableName({ rowNames: variables.names }, col)),
      group: variableName({ rowNames: variables.names }, col),
      color: groupColor(at),
      shape: "line",
    };
  });

  if (isValidated) {
    const errors = Array.from(x, (at, k) => {
      const { error, stdError } = fit.table[k];
      return { x: at, y: error, y1: error - stdError, y2: error + stdError };
    }).filter(({ y }) => Number.isFinite(y));
    const marks = [
      ruleX(errors, { x: "x", y1: "y1", y2: "y2", stroke: MUTED_COLOR }),
      dot(errors, { x: "x", y: "y", r: 2, fill: MAIN_COLOR, className: "errors" }),
    ];
    panels.push(panel("Held-out deviance ± SE", [errors.flatMap(({ y1, y2 }) => [y1, y2])], marks));
    const keptAt = (lambda: number): string => countOf(fit.table[fit.lambda.indexOf(lambda)]?.kept ?? 0, "variable");
    legend.push(
      { label: `Within one SE: ${keptAt(fit.lambda1se)}`, color: ACCENT_COLOR, shape: "dashed" },
      { label: `Least error: ${keptAt(fit.lambdaMin)}`, color: INK_COLOR, shape: "dashed" },
    );
  }
  return drawPanels(
    "plot",
    { ariaLabel: "Coefficients by penalty", look, legend },
    panels.map((own) => [own]),
  );
}
