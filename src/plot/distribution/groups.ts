// The plots of values by their groups.
import type { Figure } from "#dom";
import { EigengeneError, is, type Labels, leaveOut, type Numbers, option, type Rules, say } from "../../core/index.js";
import { readFigure } from "../size.js";
import { drawGroups } from "./grouped.js";
import { meansWith } from "./means.js";
import { type ErrorBars, GROUPS_OPTIONS, type PlotGroupsOptions } from "./options.js";
import { boxes, swarms, violins } from "./shapes.js";

export interface PlotMeansOptions extends PlotGroupsOptions {
  /** By default `"ci"`, the mean's 95% interval. `"sd"` describes the values, and `"se"` is about half the interval. */
  error?: ErrorBars;
  /** Whether each mean is also a bar from 0, which `log` does not allow. By default, no. */
  bars?: boolean;
}

const MEANS_OPTIONS = {
  ...GROUPS_OPTIONS,
  error: is.oneOf("ci", "se", "sd").or("ci"),
  bars: is.boolean().or(false),
} satisfies Rules<PlotMeansOptions>;

/**
 * A box plot of each group, like R's `boxplot`: the median, the hinges, whiskers to the last values within one and a
 * half boxes, and a point for each value beyond. Groups come in the order of their levels, and a value without one is
 * left out.
 *
 * @example
 * plotBox([4.1, 5.2, 6.3, 7.9, 8.4, 9.9], ["a", "a", "a", "b", "b", "b"], { valueLabel: "Weight (g)" })
 */
export function plotBox(x: Numbers, groups?: Labels, options?: PlotGroupsOptions): Figure {
  return drawGroups("plotBox", x, groups, readFigure("plotBox", options, GROUPS_OPTIONS), { marks: boxes });
}

/**
 * The density of each group between its least and greatest value, around its median and hinges, like R's `vioplot`. All
 * violins are equally wide.
 *
 * @example
 * plotViolin([4.1, 5.2, 6.3, 7.9, 8.4, 9.9], ["a", "a", "a", "b", "b", "b"])
 */
export function plotViolin(x: Numbers, groups?: Labels, options?: PlotGroupsOptions): Figure {
  return drawGroups("plotViolin", x, groups, readFigure("plotViolin", options, GROUPS_OPTIONS), { marks: violins });
}

/**
 * Every value as a point, with a line at each group's median, like R's `beeswarm`. Points move sideways and shrink
 * until none covers another. Where even the smallest would not fit, they are spread by their density and may overlap.
 *
 * @example
 * plotBeeswarm([4.1, 5.2, 5.2, 7.9, 8.4, 9.9], ["a", "a", "a", "b", "b", "b"])
 */
export function plotBeeswarm(x: Numbers, groups?: Labels, options?: PlotGroupsOptions): Figure {
  return drawGroups("plotBeeswarm", x, groups, readFigure("plotBeeswarm", options, GROUPS_OPTIONS), { marks: swarms });
}

/**
 * Each group's mean and its error, over all the points. On a logarithmic axis the mean is the geometric one.
 *
 * @example
 * plotMeans([4.1, 5.2, 6.3, 7.9, 8.4, 9.9], ["a", "a", "a", "b", "b", "b"], { error: "sd", bars: true })
 */
export function plotMeans(x: Numbers, groups?: Labels, options?: PlotMeansOptions): Figure {
  const { error, bars, ...settings } = readFigure("plotMeans", options, MEANS_OPTIONS);
  if (bars && settings.log) {
    const problem = say`${option("bars")} start at 0, which a logarithmic axis cannot show.`;
    throw new EigengeneError("invalid-option", "plotMeans", problem, [leaveOut("bars"), leaveOut("log")]);
  }
  return drawGroups("plotMeans", x, groups, settings, meansWith(error, bars, settings.log));
}
