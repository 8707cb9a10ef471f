import { rect, ruleX } from "@observablehq/plot";
import type { Figure } from "#dom";
import { is, type Rules } from "../../core/index.js";
import { columnOf } from "../../describe/index.js";
import { domainOf, showTick } from "../axes.js";
import { ACCENT_COLOR, MAIN_COLOR } from "../colors.js";
import { ENDS, layOutBands } from "../distribution/bands.js";
import { draw } from "../figure.js";
import { largestFirst } from "../rows.js";
import { type FigureOptions, fittedRules, readFigure } from "../size.js";
import { drawVectors } from "./arrows.js";
import { chooseComponents, componentName, readLoadings, variableName, type WithLoadings } from "./components.js";

export interface PlotLoadingsOptions extends FigureOptions {
  /** The one to draw, counting from 0. By default, the first. */
  component?: number;
  /** Two components, across and up, in place of `component`. Each variable is then a point. */
  components?: [across: number, up: number];
  /** How many variables are shown, or with `components` named, the largest first. By default 20, and at most 100. */
  top?: number;
}

const BAR_PITCH = 20;

/**
 * The variables that weigh most in a component, as bars from the most positive to the most negative. It takes any
 * result that has `rotation`, `loadings` or `scaling`.
 *
 * @example
 * plotLoadings(prcomp({ height: [1, 2, 4, 7], weight: [2, 1, 5, 6], age: [9, 3, 4, 1] }), { component: 1 })
 */
export function plotLoadings(result: WithLoadings, options?: PlotLoadingsOptions): Figure {
  const loadings = readLoadings("plotLoadings", result);
  const { component, components, top, look, ...size } = readFigure("plotLoadings", options, {
    component: is.integer({ min: 0, below: loadings.cols }).or(0),
    components: is.arrayOf(is.integer({ min: 0 })).optional(),
    top: is.integer({ min: 1, max: 100 }).or(20),
    ...fittedRules(),
  } satisfies Rules<PlotLoadingsOptions>);

  if (components) {
    const both = chooseComponents("plotLoadings", loadings, components);
    const [xLabel, yLabel] = both.map((own) => `Loading on ${componentName(result, loadings, own)}`);
    const [x, y] = both.map((own) => columnOf(loadings, own));
    const { width = 520, height = 480 } = size;
    const nameOf = (variable: number): string => variableName(loadings, variable);
    return drawVectors("plotLoadings", { x, y, nameOf, top, shape: "points" }, { look, width, height, xLabel, yLabel });
  }
  const values = columnOf(loadings, component);
  const shown = largestFirst(values.map(Math.abs), top).sort((a, b) => values[b] - values[a]);
  const names = shown.map((variable) => variableName(loadings, variable));
  const bands = layOutBands("plotLoadings", names, { ...size, horizontal: true, breadth: BAR_PITCH });
  const bars = shown.map((variable, place) => bands.bar(place, values[variable]));
  const colors = shown.map((variable) => (values[variable] > 0 ? ACCENT_COLOR : MAIN_COLOR));
  const selection = shown.length < values.length ? `, largest ${shown.length} of ${showTick(values.length)}` : "";
  const label = `Loading on ${componentName(result, loadings, component)}${selection}`;

  const marks = [rect(bars, { ...ENDS, fill: { value: colors, scale: null } }), ruleX([0])];
  const panel = bands.panel(label, domainOf("plotLoadings", values, [0]), marks);
  return draw("plotLoadings", { ariaLabel: label, look, ...panel });
}
