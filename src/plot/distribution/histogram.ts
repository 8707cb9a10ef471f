import { areaY, line, rectY, ruleX } from "@observablehq/plot";
import type { Figure } from "#dom";
import { type Factor, is, type Labels, type Numbers, pickNumbers, type Rules } from "../../core/index.js";
import { type Density, type Histogram, presentValues } from "../../describe/index.js";
import type { BootstrapResult } from "../../inference/index.js";
import { domainOf, extentOf, numberAxes, showInterval, showLevel, showRounded } from "../axes.js";
import { ACCENT_COLOR, groupColor, INK_COLOR, MAIN_COLOR } from "../colors.js";
import { arrangeFacets, facetsOf, marginAbove, panelSize } from "../facets.js";
import { draw, drawPanels, MARGINS } from "../figure.js";
import type { LegendEntry } from "../header.js";
import { nothingToDraw, readCoordinate, requireFewCurves } from "../input.js";
import { colorRows, readOptionalLabels } from "../rows.js";
import { type AxesOptions, axesRules, facetedRules, type FacetOptions, readFigure } from "../size.js";
import { BAR, binsFor, DASHED, histogramPanel, type Layer, layeredPanel, tallestOf, wholeCount } from "./bars.js";

export interface PlotHistogramOptions extends AxesOptions, FacetOptions {
  /** Each value's group. The groups' bars lie over one another, in the same bins. */
  groups?: Labels;
  /** A curve in place of the smooth one: the `"normal"` with each group's mean and sd, or any density as a function. */
  curve?: "normal" | ((value: number) => number);
  /**
   * Whether a smooth estimate of the density is drawn over the bars, as it is by default. It is no sharper than the
   * bars.
   */
  density?: boolean;
  /** Whether the values lie on a logarithmic axis, where they must be above 0. By default, no. */
  log?: boolean;
  /** A lower cut-off. It is drawn as a line, and the values below it in grey. */
  min?: number;
  /** An upper cut-off. It is drawn as a line, and the values above it in grey. */
  max?: number;
}

const SIZE = [480, 300] as const;

const OPTIONS = {
  ...facetedRules("Value", "Count"),
  groups: is.data().optional(),
  curve: is.either(is.oneOf("normal"), is.callback<(value: number) => number>()).optional(),
  density: is.boolean().or(true),
  log: is.boolean().or(false),
  min: is.number().optional(),
  max: is.number().optional(),
} satisfies Rules<PlotHistogramOptions>;

/**
 * A histogram with its density curve, and the cut-offs of a filter if there are any. Its bins are narrower than those
 * of R's `hist`, and each holds its left edge. For R's bins, or your own, use `plot(histogram(x, { breaks }))`.
 *
 * @example
 * plotHistogram([150, 420, 510, 640, 700, 980], { xLabel: "Genes detected", min: 200 })
 */
export function plotHistogram(x: Numbers, options?: PlotHistogramOptions): Figure {
  const { look, groups, facets, curve, ...settings } = readFigure("plotHistogram", options, OPTIONS);
  const given = readCoordinate("plotHistogram", "x", x);
  const values = presentValues(given);
  if (values.length === 0) throw nothingToDraw("plotHistogram", "x has no values");
  const [labels, parts] = Object.entries({ groups, facets }).map(([name, own]) =>
    readOptionalLabels("plotHistogram", name, own, { x: given }),
  );
  if (labels) requireFewCurves("plotHistogram", labels.levels.length, "group");
  const panels = facetsOf("plotHistogram", parts, given.length);
  const size = panelSize("plotHistogram", panels.length, settings, { width: SIZE[0], height: SIZE[1] });
  const bins = binsFor("plotHistogram", values, { ...settings, ...size });
  const layers = new Map(panels.map((facet) => [facet, layersOf(given, facet.rows, labels)]));
  const tallest = Math.max(
    ...[...layers.values()].flat().map((layer) => tallestOf(layer.values, bins, { ...settings, curve })),
  );
  const legend: LegendEntry[] = colorRows(labels).legend.map((entry) => ({ ...entry, shape: "square" }));
  if (curve) {
    legend.push({
      label: curve === "normal" ? `Fitted ${settings.log ? "log-" : ""}normal` : "Density",
      color: labels ? undefined : INK_COLOR,
      shape: "line",
    });
  }
  const rows = arrangeFacets(panels, (facet) => {
    const panel = layeredPanel(layers.get(facet) ?? [], bins, { ...settings, ...size, curve });
    if (facet.name === undefined) return panel;
    return { ...panel, y: { ...panel.y, domain: [0, tallest] }, marginTop: marginAbove(facet, MARGINS.marginTop) };
  });
  return drawPanels("plotHistogram", { ariaLabel: `Histogram of ${settings.xLabel}`, look, legend }, rows);
}

/** The values of some rows, by their groups. */
function layersOf(values: Float64Array, rows: number[], groups?: Factor): Layer[] {
  if (!groups) return [{ values: presentValues(pickNumbers(values, rows)) }];
  return [...(groups.codes.includes(-1) ? [-1] : []), ...groups.levels.keys()].map((code) => {
    const members = rows.filter((row) => groups.codes[row] === code);
    return { values: presentValues(pickNumbers(values, members)), color: groupColor(code) };
  });
}

/** Bins of unequal widths are drawn by their density, so that areas stay true. */
export function plotBins({ breaks, counts, density: heights }: Histogram, options?: AxesOptions): Figure {
  const [narrowest, widest] = extentOf(counts.map((_, bin) => breaks[bin + 1] - breaks[bin]));
  const isEven = widest < 1.000001 * narrowest;
  const { look, ...settings } = readFigure("plot", options, axesRules("Value", isEven ? "Count" : "Density", ...SIZE));
  const bars = Array.from(isEven ? counts : heights, (y, bin) => ({ from: breaks[bin], to: breaks[bin + 1], y }));
  const axes = numberAxes(settings);
  return draw("plot", {
    ariaLabel: `Histogram of ${settings.xLabel}`,
    look,
    ...axes,
    y: isEven ? { ...axes.y, tickFormat: wholeCount } : axes.y,
    marks: [rectY(bars, { ...BAR, y: "y", fill: MAIN_COLOR, fillOpacity: 0.75 })],
  });
}

export function plotDensity({ x, y, n, bw }: Density, options?: AxesOptions): Figure {
  const { look, ...settings } = readFigure("plot", options, axesRules("Value", "Density", ...SIZE));
  return draw("plot", {
    ariaLabel: `Density of ${settings.xLabel}`,
    look,
    legend: [{ label: `n = ${n.toLocaleString("en-US")}, bandwidth ${showRounded(bw)}` }],
    ...numberAxes(settings, domainOf("plot", x)),
    marks: [areaY(x, { x, y, fill: MAIN_COLOR, fillOpacity: 0.2 }), line(x, { x, y, stroke: MAIN_COLOR })],
  });
}

export function plotBootstrap(result: BootstrapResult, options?: AxesOptions): Figure {
  const { look, ...settings } = readFigure("plot", options, axesRules("Statistic", "Resamples", ...SIZE));
  const { estimate, confInt, confLevel, replicates } = result;
  const lines = [ruleX([estimate], { strokeWidth: 2 }), ruleX(confInt, DASHED)];
  const panel = histogramPanel("plot", presentValues(replicates), settings, ...lines);
  const interval = `${showLevel(confLevel)} interval ${showInterval(confInt)}`;
  return draw("plot", {
    ariaLabel: "Histogram of the bootstrap's replicates",
    look,
    legend: [
      { label: `Estimate ${showRounded(estimate, confInt)}`, color: INK_COLOR, shape: "line" },
      { label: interval, color: ACCENT_COLOR, shape: "dashed" },
    ],
    ...panel,
    x: { ...panel.x, domain: domainOf("plot", (panel.x?.domain ?? []) as number[], confInt, [estimate]) },
  });
}
