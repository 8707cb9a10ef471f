import { axisX, type RenderFunction, ruleY, text } from "@observablehq/plot";
import type { Figure } from "#dom";
import { countOf, countsOf, is, type Labels, type Rules } from "../../core/index.js";
import { cutree, type CutreeOptions, layOut, readTree, type Tree } from "../../explore/index.js";
import { extentOf, numberAxis, showRounded } from "../axes.js";
import { ACCENT_COLOR, groupColor, INK_COLOR, MAIN_COLOR } from "../colors.js";
import { svgElement } from "../element.js";
import { draw, MARGINS } from "../figure.js";
import { groupLegend } from "../header.js";
import { FONT_SIZE, fitLabel, marginFor, shortLabel, textWidth } from "../labels.js";
import type { ToPixels } from "../points/layer.js";
import { readRowNames } from "../rows.js";
import { type FigureOptions, figureRules, readFigure, SIDE } from "../size.js";
import { type Branch, branchesOf, heightRange, pathOf } from "./branches.js";

/** With `k` or `h`, the tree is cut as by `cutree`, and each cluster gets a colour. */
export interface PlotDendrogramOptions extends FigureOptions, CutreeOptions {
  /** A name for each row. By default the tree's own, or the rows' numbers. */
  labels?: Labels;
}

/** Pixels for a leaf: what it gets by default, and the least at which it is named. */
const PITCH = { usual: 14, least: 8 };
const MOST_NAMED_BY_DEFAULT = 150;

/**
 * A tree of clusters, like R's `plot` of `hclust`, with its leaves in R's order. They are named where each has 8
 * pixels: up to 150 at the default width, and 240 at the greatest. A subtree narrower than a pixel is one line.
 *
 * @example
 * plotDendrogram(hclust(dist([[0], [9], [1], [7]])), { k: 2 })
 */
export function plotDendrogram(tree: Tree, options?: PlotDendrogramOptions): Figure {
  const checked = readTree("plotDendrogram", tree);
  const { order } = layOut(checked.merge);
  const leaves = order.length;
  const sides = MARGINS.marginLeft + MARGINS.marginRight;
  const fitting = Math.max(480, sides + Math.min(PITCH.usual * leaves, 1400));
  const { k, h, labels, look, width, ...settings } = readFigure("plotDendrogram", options, {
    k: is.integer({ min: 1, max: leaves }).optional(),
    h: is.number().optional(),
    labels: is.data().optional(),
    ...figureRules(leaves > MOST_NAMED_BY_DEFAULT ? 800 : fitting, 400),
    height: SIDE.optional(),
  } satisfies Rules<PlotDendrogramOptions>);

  const pitch = (width - sides) / leaves;
  const fontSize = Math.min(FONT_SIZE, Math.floor(pitch));
  const allNames = readRowNames("plotDendrogram", labels ?? checked.labels ?? [...order.keys()], { tree: order });
  const fit = (row: number): string => fitLabel(shortLabel(allNames[row]), (settings.height ?? 600) / 3, fontSize);
  const names = pitch < PITCH.least ? [] : Array.from(order, fit);
  const tickRotate = names.some((name) => textWidth(name, fontSize) > pitch - 4) ? -90 : 0;
  const marginBottom = tickRotate ? marginFor(names, fontSize) : 30;

  const [base, top] = heightRange("plotDendrogram", checked.height);
  const cluster = k === undefined && h === undefined ? undefined : cutree(tree, { k, h });
  const sizes = cluster ? countsOf(cluster, new Set(cluster).size) : new Int32Array();
  const cutAt = h ?? (k === undefined ? undefined : heightBetween(checked.height, k));
  const cuts = cutAt !== undefined && cutAt >= base && cutAt <= top ? [cutAt] : [];
  // A tree without clusters takes a chosen colour as other plots' marks do.
  const trunk = look.colors && !cluster ? MAIN_COLOR : INK_COLOR;
  const colorOf = ({ row, size }: Branch): string =>
    cluster && size <= sizes[cluster[row]] ? groupColor(cluster[row]) : trunk;
  const clusterNames = Array.from(sizes, (size, label) => `Cluster ${label} (${countOf(size, "row")})`);

  return draw("plotDendrogram", {
    ariaLabel: `Dendrogram of ${countOf(leaves, "row")}`,
    look,
    legend: [
      ...cuts.map((at) => ({ label: `Cut at ${showRounded(at)}`, color: ACCENT_COLOR, shape: "dashed" as const })),
      ...groupLegend(clusterNames, "line").map((entry, label) => ({ ...entry, group: String(label) })),
    ],
    width,
    height: settings.height ?? 320 + marginBottom,
    marginBottom,
    x: { domain: [0, leaves], axis: null },
    y: numberAxis("Height", { domain: [base, top], ticks: 5 }),
    marks: [
      branchLayer(branchesOf(checked, base, 1 / pitch), colorOf, pitch < PITCH.least ? 1 : 1.6),
      ruleY(cuts, { stroke: ACCENT_COLOR, strokeDasharray: "4 3" }),
      names.length > 0
        ? axisX(
            names.map((_, place) => place + 0.5),
            { text: (_, place) => names[place], tickRotate, tickSize: 0, tickPadding: 6, fontSize },
          )
        : text([countOf(leaves, "row")], { frameAnchor: "bottom", dy: 20 }),
    ],
  });
}

/** A height at which a level line cuts the tree into `k` clusters. Ties and falling heights may leave none. */
function heightBetween(height: Float64Array, k: number): number | undefined {
  const kept = height.length + 1 - k;
  const [below, above] = [extentOf([0, ...height.subarray(0, kept)])[1], extentOf(height.subarray(kept))[0]];
  return below < above ? below / 2 + above / 2 : undefined;
}

function branchLayer(branches: Branch[], colorOf: (branch: Branch) => string, thickness: number): RenderFunction {
  return (_index, scales, _values, _frame, { document }) => {
    const [toX, toY] = [scales.x as ToPixels, scales.y as ToPixels];
    const paths = [...new Set(branches.map(colorOf))].map((stroke) => {
      const own = branches.filter((branch) => colorOf(branch) === stroke);
      return svgElement(document, "path", { stroke, d: pathOf(own, ([along, height]) => [toX(along), toY(height)]) });
    });
    return svgElement(document, "g", { "aria-label": "branches", fill: "none", "stroke-width": thickness }, ...paths);
  };
}
