import { link, rect } from "@observablehq/plot";
import type { Figure } from "#dom";
import {
  countOf,
  EigengeneError,
  type Factor,
  inCode,
  is,
  isFactor,
  leaveOut,
  type Matrix,
  type MatrixLike,
  readFiniteMatrix,
  say,
} from "../../core/index.js";
import { columnOf, sumOf, table } from "../../describe/index.js";
import type { ChisqTestResult } from "../../inference/index.js";
import { transpose } from "../../linalg/index.js";
import { domainOf, extentOf } from "../axes.js";
import { GROUP_COLORS, groupColor, INK_COLOR, MAIN_COLOR } from "../colors.js";
import { draw } from "../figure.js";
import { groupLegend, type LegendEntry } from "../header.js";
import { nothingToDraw, requireFewCurves } from "../input.js";
import { type FigureSettings, readFigure } from "../size.js";
import { ENDS, layOutBands } from "./bands.js";
import { wholeCount } from "./bars.js";
import { bandRules, type BandOptions } from "./options.js";

export interface PlotCountsOptions extends BandOptions {
  /** Whether each column's bars lie on one another, as `"counts"` or as `"shares"` of the column. By default they stand apart. */
  stack?: "counts" | "shares";
}

const STACK = is.oneOf("counts", "shares").optional();

/**
 * Bars of a factor's counts or of a table's, like R's `barplot(beside = TRUE)`: a cluster of bars for each column, and
 * a colour for each row. It refuses a missing count.
 *
 * @example
 * plotCounts(table(["drug", "drug", "placebo"], ["better", "same", "same"]))
 */
export function plotCounts(counts: MatrixLike | Factor, options?: PlotCountsOptions): Figure {
  const matrix = isFactor(counts) ? table(counts) : readFiniteMatrix("plotCounts", "counts", counts);
  const { stack, ...settings } = readFigure("plotCounts", options, { ...bandRules(), stack: STACK });
  if (!stack) return drawCounts("plotCounts", matrix, settings);
  // The counts of one factor make one stack.
  const stacks = matrix.rows === 1 ? { ...transpose(matrix), colNames: matrix.rowNames ?? [""] } : matrix;
  return drawStacks(named("plotCounts", stacks), stack, settings);
}

/** The observed counts of a chi-squared test, each with a line at the count that was expected. */
export function plotExpected({ expected, residuals }: ChisqTestResult, options?: BandOptions): Figure {
  const [means, departures] = [expected, residuals].map((cells): Matrix => {
    return cells instanceof Float64Array ? { rows: 1, cols: cells.length, data: cells } : cells;
  });
  const data = means.data.map((mean, cell) => Math.max(0, mean + departures.data[cell] * Math.sqrt(mean)));
  return drawCounts("plot", { ...means, data }, readFigure("plot", options, bandRules()), means.data);
}

type Settings = FigureSettings<ReturnType<typeof bandRules>>;

function named(caller: string, counts: Matrix): Required<Matrix> {
  const { rows, cols, data, rowNames = namedByIndex("Row", rows), colNames = namedByIndex("Column", cols) } = counts;
  if (data.length === 0) throw nothingToDraw(caller, "there are no counts");
  return { rows, cols, data, rowNames, colNames };
}

function drawStacks(counts: Required<Matrix>, stack: "counts" | "shares", settings: Settings): Figure {
  const { look, valueLabel = stack === "shares" ? "Share (%)" : "Count", ...wishes } = settings;
  const { rows, cols, data, rowNames, colNames } = counts;
  requireFewCurves("plotCounts", rows, "row");
  const index = data.findIndex((count) => count < 0);
  if (index >= 0) {
    const problem = `a count of ${data[index]} cannot be stacked.`;
    throw new EigengeneError("invalid-argument", "plotCounts", problem, [leaveOut("stack")]);
  }
  const bands = layOutBands("plotCounts", colNames, { ...wishes, breadth: 30 });
  const half = Math.min(0.4, 35 / bands.breadth);
  const ends = new Float64Array(cols);
  const units = ends.map((_, col) => (stack === "shares" ? sumOf(columnOf(counts, col)) / 100 || 1 : 1));
  const bars = Array.from(data, (count, cell) => {
    const col = cell % cols;
    const start = ends[col];
    ends[col] += count / units[col];
    return bands.span([col - half, start], [col + half, ends[col]]);
  });
  const fill = (_: unknown, cell: number): string => groupColor(Math.floor(cell / cols));
  const top = stack === "shares" ? 100 : domainOf("plotCounts", ends, [0])[1];
  const panel = bands.panel(valueLabel, [0, top], [rect(bars, { ...ENDS, fill, stroke: "white", strokeWidth: 0.5 })]);
  const legend = groupLegend(rowNames, "square");
  return draw("plotCounts", { ariaLabel: `Stacked bars of ${valueLabel}`, look, legend, ...panel });
}

function drawCounts(caller: string, counts: Matrix, settings: Settings, expected?: Float64Array): Figure {
  const { look, valueLabel = "Count", ...wishes } = settings;
  const { rows, cols, data, rowNames, colNames } = named(caller, counts);
  if (rows > GROUP_COLORS.length) {
    const problem = say`the table has ${countOf(rows, "row")}, and only ${{ limit: GROUP_COLORS.length }} colours can be told apart.`;
    throw new EigengeneError("limit-exceeded", caller, problem, ["transpose it", inCode("use plotHeatmap")]);
  }
  const bands = layOutBands(caller, colNames, { ...wishes, breadth: 12 + 14 * rows });
  const bar = Math.min(0.8 / rows, 60 / bands.breadth);
  const rowOf = (cell: number): number => Math.floor(cell / cols);
  const span = (cell: number, from: number, to: number): object => {
    const start = (cell % cols) + (rowOf(cell) - rows / 2) * bar;
    return bands.span([start + 0.04 * bar, from], [start + 0.96 * bar, to]);
  };
  const bars = Array.from(data, (count, cell) => span(cell, 0, count));
  const lines = Array.from(expected ?? [], (count, cell) => span(cell, count, count));
  const [low, high] = extentOf([0, ...data, ...(expected ?? [])]);
  const legend: LegendEntry[] = rows > 1 ? groupLegend(rowNames, "square") : [];
  if (expected) legend.push({ label: "Expected", color: INK_COLOR, shape: "line" });
  const panel = bands.panel(
    valueLabel,
    [low, 1.04 * high || 1],
    [
      rect(bars, { ...ENDS, fill: (_, cell) => (rows > 1 ? groupColor(rowOf(cell)) : MAIN_COLOR) }),
      link(lines, { ...ENDS, stroke: "white", strokeWidth: 4.5 }),
      link(lines, { ...ENDS, strokeWidth: 2.5 }),
    ],
  );
  const axis = bands.horizontal ? "x" : "y";
  if (expected ?? data.every(Number.isInteger)) panel[axis] = { ...panel[axis], tickFormat: wholeCount };
  return draw(caller, { ariaLabel: `Bar chart of ${valueLabel}`, look, legend, ...panel });
}

function namedByIndex(noun: string, count: number): string[] {
  return Array.from({ length: count }, (_, index) => `${noun} ${index}`);
}
