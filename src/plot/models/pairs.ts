// A matrix of scatter plots.
import { frame, type Markish, type ScaleOptions, text } from "@observablehq/plot";
import type { Figure } from "#dom";
import {
  countOf,
  EigengeneError,
  is,
  type Labels,
  type MatrixLike,
  option,
  readMatrixLike,
  requireEntries,
  requireNoInfinity,
  type Rules,
  say,
} from "../../core/index.js";
import { columnOf, pearsonOf } from "../../describe/index.js";
import { domainOf, logTicks, numberAxis } from "../axes.js";
import { MUTED_COLOR } from "../colors.js";
import { drawPanels, type Panel } from "../figure.js";
import { nothingToDraw } from "../input.js";
import { fitLabel } from "../labels.js";
import { pointLayer } from "../points/layer.js";
import { radiusFor } from "../points/raster.js";
import { variableName } from "../reduce/components.js";
import { colorRows, readOptionalLabels } from "../rows.js";
import { placesOnAxis } from "../scale.js";
import { type FigureOptions, fittedRules, readFigure } from "../size.js";

export interface PlotPairsOptions extends FigureOptions {
  /** Each row's group, which gives it its colour. */
  groups?: Labels;
  /** Whether all axes are logarithmic. The correlations are then those of the logarithms. By default, no. */
  log?: boolean;
}

const CALLER = "plotPairs";

const OPTIONS = {
  ...fittedRules(),
  groups: is.data().optional(),
  log: is.boolean().or(false),
} satisfies Rules<PlotPairsOptions>;

const MOST_COLUMNS = 12;

/** In pixels: between the panels, and for the numbers along the left and the bottom of the whole. */
const GAP = 4;
const EDGE = { left: 52, bottom: 24 };

/**
 * Each of 2 to 12 columns against each other, like R's `pairs`: scatter plots below the diagonal, and Pearson's
 * correlations of all the rows above it. A missing value leaves its row out of that column's panels.
 *
 * @example
 * plotPairs({ height: [1, 2, 4, 7], weight: [2, 1, 5, 6], age: [9, 3, 4, 1] }, { groups: ["a", "a", "b", "b"] })
 */
export function plotPairs(x: MatrixLike, options?: PlotPairsOptions): Figure {
  const { look, groups, log, ...size } = readFigure(CALLER, options, OPTIONS);
  const matrix = readMatrixLike(CALLER, "x", x);
  requireEntries(CALLER, "x", matrix);
  requireNoInfinity(CALLER, matrix);
  const { rows, cols } = matrix;
  if (cols < 2 || cols > MOST_COLUMNS) {
    const problem = say`${option("x")} has ${countOf(cols, "column")}.`;
    throw new EigengeneError(cols < 2 ? "shape-mismatch" : "limit-exceeded", CALLER, problem, [
      `give from 2 to ${MOST_COLUMNS}`,
    ]);
  }
  const names = Array.from({ length: cols }, (_, col) => variableName({ rowNames: matrix.colNames }, col));
  const columns = names.map((name, col) => placesOnAxis(CALLER, name, columnOf(matrix, col), log));
  const empty = columns.findIndex((column) => column.every(Number.isNaN));
  if (empty >= 0) throw nothingToDraw(CALLER, `column ${empty} has no values`);
  const domains = columns.map((column) => domainOf(CALLER, column));
  const { colorOf, legend } = colorRows(readOptionalLabels(CALLER, "groups", groups, { x: { length: rows } }));
  const { width = EDGE.left + Math.min(150 * cols, 960), height = width - EDGE.left + EDGE.bottom } = size;
  const [across, up] = [(width - EDGE.left) / cols, (height - EDGE.bottom) / cols];

  const contentOf = (row: number, col: number): Markish => {
    if (row === col) return text([fitLabel(names[col], 0.9 * across)], { frameAnchor: "middle", fontWeight: 600 });
    const kept = [...columns[col].keys()].filter((at) => !Number.isNaN(columns[col][at] + columns[row][at]));
    const [ownX, ownY] = [col, row].map((own) => Float64Array.from(kept, (at) => columns[own][at]));
    const radius = Math.min(2.5, Math.max(0.7, radiusFor(rows, 1.2 * across, 1.2 * up)));
    if (row > col) return pointLayer(ownX, ownY, { colorOf: (at) => colorOf(kept[at]), radius });
    const r = pearsonOf(ownX, ownY);
    const label = Number.isNaN(r) ? "no r" : `r = ${r.toFixed(2).replace("-", "−")}`;
    return text([label], { frameAnchor: "middle", className: "correlation" });
  };
  const scaleOf = (col: number, ticks: number): ScaleOptions => ({
    domain: domains[col],
    ...(log ? logTicks(domains[col], ticks) : { ticks }),
  });
  const panels = names.map((_, row) =>
    names.map((_, col): Panel => {
      const [left, bottom] = [col === 0 ? EDGE.left : 0, row === cols - 1 ? EDGE.bottom : 0];
      return {
        width: across + left,
        height: up + bottom,
        margin: GAP,
        marginLeft: GAP + left,
        marginBottom: GAP + bottom,
        x: numberAxis(null, {
          ...scaleOf(col, Math.max(2.5, across / 50)),
          axis: bottom > 0 && col < row ? "bottom" : null,
        }),
        y: numberAxis(null, {
          ...scaleOf(row, Math.max(3, up / 40)),
          axis: left > 0 && col < row ? "left" : null,
        }),
        marks: [frame({ stroke: MUTED_COLOR }), contentOf(row, col)],
      };
    }),
  );
  return drawPanels(CALLER, { ariaLabel: `Scatter plots of ${countOf(cols, "variable")}`, look, legend }, panels);
}
