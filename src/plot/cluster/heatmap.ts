import type { Figure } from "#dom";
import { countOf, is, type Labels, type Matrix, type MatrixLike, type Rules } from "../../core/index.js";
import { DISTANCE_METHODS, type DistanceMethod, type Linkage, LINKAGES, type Tree } from "../../explore/index.js";
import { groupColor } from "../colors.js";
import { draw, IN_PIXELS } from "../figure.js";
import type { LegendEntry } from "../header.js";
import { shortLabel } from "../labels.js";
import { takeGradient } from "../palette.js";
import { COLOR_BAR_HEIGHT, colorBar, limitsRule, rampFor } from "../ramp.js";
import { type FigureOptions, fittedRules, readFigure } from "../size.js";
import { binsOf, cellMarks } from "./cells.js";
import { readSide, readHeatmapValues, type HeatmapSide } from "./heatmap-data.js";
import { arrangeHeatmap, sideMarks } from "./heatmap-sides.js";

export interface PlotHeatmapOptions extends FigureOptions {
  /**
   * What is turned into z-scores. By default each `"column"`. Take `"row"` for a table with a gene in each row, and
   * `"none"` for one whose values compare as they are, such as correlations.
   */
  scale?: "column" | "row" | "none";
  /**
   * A result of `hclust` or `diana` that orders the rows, or `false` to keep their order. By default they are
   * clustered. A ready tree may be larger, and lets a worker do the slow part.
   */
  rowTree?: Tree | boolean;
  /** As `rowTree`, for the columns. */
  colTree?: Tree | boolean;
  /** The `method` of `dist`. By default `"euclidean"`. `"correlation"` groups by pattern, whatever the level. */
  distance?: DistanceMethod;
  /** The `method` of `hclust`. By default `"complete"`. */
  linkage?: Linkage;
  /** Each row's group, drawn as a strip of colour; or several such strips by name. */
  rowGroups?: Labels | Record<string, Labels>;
  /** As `rowGroups`, for the columns. */
  colGroups?: Labels | Record<string, Labels>;
  /** The values at the ends of the colour bar. By default those of the data, but z-scores stop at ±3. */
  limits?: [low: number, high: number];
  /** The name of the colour bar. By default it follows `scale`. */
  valueLabel?: string;
}

const OPTIONS = {
  scale: is.oneOf("column", "row", "none").or("column"),
  rowTree: is.data().or(true),
  colTree: is.data().or(true),
  distance: is.oneOf(...DISTANCE_METHODS).or("euclidean"),
  linkage: is.oneOf(...LINKAGES).or("complete"),
  rowGroups: is.data().optional(),
  colGroups: is.data().optional(),
  limits: limitsRule(),
  valueLabel: is.string().optional(),
  ...fittedRules(),
} satisfies Rules<PlotHeatmapOptions>;

/** Past this a few outliers would leave every other cell pale. */
const LARGEST_Z = 3;

/**
 * A heat map of `x` as it is laid out, with its rows and columns clustered after they are scaled, like R's `pheatmap`.
 * Names are shown where each has 8 pixels, which by default is up to 100 of them. Where over two rows or columns share
 * a pixel, they are averaged.
 *
 * Missing values are grey, and two rows with no value in common are as far apart as any. A constant variable has
 * z-scores of 0. The cosine and correlation distances refuse both, as `dist` does.
 *
 * @example
 * plotHeatmap({ ACTB: [9, 8, 2, 1], CD3E: [7, 8, 1, 3], LYZ: [0, 1, 6, 8] }, { rowGroups: ["T", "T", "Mono", "Mono"] })
 */
export function plotHeatmap(x: MatrixLike, options?: PlotHeatmapOptions): Figure {
  const settings = readFigure("plotHeatmap", options, OPTIONS);
  const { scale, distance, linkage } = settings;
  const values = readHeatmapValues(x, scale);
  const rows = readSide("row", values, { tree: settings.rowTree, groups: settings.rowGroups, distance, linkage });
  const cols = readSide("col", values, { tree: settings.colTree, groups: settings.colGroups, distance, linkage });
  const layout = arrangeHeatmap(rows, cols, settings);
  const { body, width, height } = layout;

  const isClipped = scale !== "none" && values.data.some((z) => Math.abs(z) > LARGEST_Z);
  const { stops, look } = takeGradient(settings.look);
  const ramp = rampFor(values.data, settings.limits ?? (isClipped ? [-LARGEST_Z, LARGEST_Z] : undefined), stops);
  const [rowBins, colBins] = [binsOf(rows.order, body.height), binsOf(cols.order, body.width)];
  const colorAt = (row: number, col: number): string => ramp.colorOf(meanOver(values, rowBins[row], colBins[col]));
  const { legend, palettes } = colorStrips([rows, cols]);
  const valueLabel = settings.valueLabel ?? (scale === "none" ? "Value" : `z-score in its ${scale}`);

  return draw("plotHeatmap", {
    ariaLabel: `Heat map of ${countOf(values.rows, "row")} and ${countOf(values.cols, "column")}`,
    look,
    legend,
    width,
    height,
    ...IN_PIXELS,
    marks: [
      cellMarks({ rows: rowBins.length, cols: colBins.length, colorAt }, body, "cells"),
      sideMarks("row", rows, layout, palettes[0]),
      sideMarks("col", cols, layout, palettes[1]),
      colorBar(ramp, valueLabel, { left: body.left, top: height - COLOR_BAR_HEIGHT, width }),
    ],
  });
}

/** Of the values that are not missing. */
function meanOver({ cols, data }: Matrix, someRows: Int32Array, someCols: Int32Array): number {
  let [total, count] = [0, 0];
  for (const row of someRows) {
    for (const col of someCols) {
      if (Number.isNaN(data[row * cols + col])) continue;
      total += data[row * cols + col];
      count++;
    }
  }
  return total / count;
}

/** For each side and strip, the colours of its groups. Each strip goes on in the palette where the last one ended. */
function colorStrips(sides: HeatmapSide[]): { legend: LegendEntry[]; palettes: string[][][] } {
  const legend: LegendEntry[] = [];
  let used = 0;
  const palettes = sides.map(({ strips }) =>
    strips.map(({ name, levels }) => {
      const colors = levels.map(() => groupColor(used++));
      if (name) legend.push({ label: `${shortLabel(name)}:` });
      levels.forEach((level, code) =>
        legend.push({ label: shortLabel(level), group: level, color: colors[code], shape: "square" }),
      );
      return colors;
    }),
  );
  return { legend, palettes };
}
