import { areaX, axisY, ruleX } from "@observablehq/plot";
import type { Figure } from "#dom";
import { countOf, readVector, relyingOn } from "../../core/index.js";
import { meanOf } from "../../describe/index.js";
import type { SilhouetteResult } from "../../explore/index.js";
import { extentOf, numberAxis, showTick } from "../axes.js";
import { groupColor, INK_COLOR } from "../colors.js";
import { draw } from "../figure.js";
import { requireKind, requireReadable } from "../input.js";
import { FONT_SIZE, fitLabel, marginFor, shortLabel } from "../labels.js";
import { groupsWithRows, readRowLabels } from "../rows.js";
import { type FigureOptions, figureRules, readFigure } from "../size.js";

const MOST_CLUSTERS = 100;
const LEAST_WIDTH_WITH_SUMMARIES = 420;
const MARGINS = { marginTop: 10, marginBottom: 42 };

/** In pixels, between two clusters. It keeps the names of the smallest apart. */
const GAP = 12;

/**
 * The silhouette width of every row, by cluster and from the widest down, like R's `plot` of `silhouette`.
 *
 * @example
 * plotSilhouette(silhouette([0, 0, 1, 1], dist([[1], [2], [8], [9]])))
 */
export function plotSilhouette(result: SilhouetteResult, options?: FigureOptions): Figure {
  return relyingOn("plotSilhouette", result, () => {
    requireKind("plotSilhouette", result, ["silhouette"], "silhouette");
    const widths = readVector("plotSilhouette", "widths", result.widths);
    const clusters = groupsWithRows(readRowLabels("plotSilhouette", "cluster", result.cluster, { widths }));
    requireReadable("plotSilhouette", clusters.length, "cluster", MOST_CLUSTERS, "use fewer clusters");
    const rules = figureRules(560, 380 + GAP * clusters.length);
    const { look, width, height } = readFigure("plotSilhouette", options, rules);

    const room = height - MARGINS.marginTop - MARGINS.marginBottom;
    const gap = Math.min(GAP, (0.8 * room) / clusters.length);
    const pitch = (room - gap * clusters.length) / widths.length;
    const fontSize = Math.min(FONT_SIZE, gap);
    let top = 0;
    const bands = clusters.map(({ code, name, rows }) => {
      const own = Float64Array.from(rows, (row) => widths[row])
        .sort()
        .reverse();
      const [start, length] = [top, pitch * own.length];
      top += length + gap;
      const summary = `(n = ${showTick(own.length)}, mean ${showWidth(meanOf(own))})`;
      const fitted = fitLabel(shortLabel(name), width / 4, fontSize);
      const label = width < LEAST_WIDTH_WITH_SUMMARIES ? fitted : `${fitted} ${summary}`;
      return { code, label, middle: start + length / 2, outline: outlineOf(own, start, length) };
    });
    const labels = bands.map(({ label }) => label);

    return draw("plotSilhouette", {
      ariaLabel: `Silhouette widths of ${countOf(widths.length, "row")} in ${countOf(clusters.length, "cluster")}`,
      look,
      groups: bands.map(({ code }) => ({ group: String(code), color: groupColor(code) })),
      legend: [{ label: `Mean ${showWidth(result.mean)}`, color: INK_COLOR, shape: "dashed" }],
      width,
      height,
      ...MARGINS,
      marginLeft: marginFor(labels, fontSize),
      x: numberAxis("Silhouette width", {
        domain: [Math.min(0, extentOf(widths)[0]), 1],
        grid: true,
        ticks: width / 110,
      }),
      y: { domain: [room, 0] },
      marks: [
        bands.map(({ code, outline }) => areaX(outline, { x1: 0, x2: "width", y: "y", fill: groupColor(code) })),
        ruleX([0]),
        ruleX([result.mean], { strokeDasharray: "4 3" }),
        axisY(bands, { y: "middle", text: "label", tickSize: 0, tickPadding: 8, label: null, fontSize }),
      ],
    });
  });
}

function showWidth(width: number): string {
  return width.toFixed(2).replace("-", "−");
}

/** The edge of a bar for each width or, if they are more than the pixels, for a sample that keeps the first and last. */
function outlineOf(widths: Float64Array, start: number, length: number): { width: number; y: number }[] {
  const bars = Math.min(widths.length, Math.ceil(length) + 1);
  return Array.from({ length: bars }, (_, bar) => {
    const width = widths[Math.round((bar * (widths.length - 1)) / Math.max(bars - 1, 1))];
    return [bar, bar + 1].map((edge) => ({ width, y: start + (length * edge) / bars }));
  }).flat();
}
