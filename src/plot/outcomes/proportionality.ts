import { line, ruleY } from "@observablehq/plot";
import type { Figure } from "#dom";
import { columnOf, meanOf } from "../../describe/index.js";
import type { ProportionalityTests } from "../../models/index.js";
import { domainOf, numberAxes, showPValue } from "../axes.js";
import { ACCENT_COLOR, INK_COLOR, MUTED_COLOR } from "../colors.js";
import { coefficientName } from "../estimates/terms.js";
import { inRows } from "../facets.js";
import { drawPanels, type Panel } from "../figure.js";
import type { LegendEntry } from "../header.js";
import { trendOf } from "../trend.js";
import { pointLayer } from "../points/layer.js";
import { type FigureOptions, fittedRules, readFigure } from "../size.js";

const MOST_PANELS = 12;
const PANEL = { width: 300, height: 240 };
const LEAST_WIDTH = 200;

/** Each coefficient's scaled residuals over time. Under proportional hazards their trend is level. */
export function plotProportionality(
  { time, timeName, residuals, table }: ProportionalityTests,
  options?: FigureOptions,
): Figure {
  const { look, ...whole } = readFigure("plot", options, fittedRules());
  const terms = table.map(({ term }) => term);
  const names = (residuals.colNames ?? []).slice(0, MOST_PANELS).map((name) => coefficientName(name, terms));
  const fitting = Math.max(1, Math.floor((whole.width ?? Infinity) / LEAST_WIDTH));
  const across = Math.min(names.length === 4 ? 2 : 3, names.length, fitting);
  const down = Math.ceil(names.length / across);
  const { width = Math.max(PANEL.width * across, 440) } = whole;
  const { height = Math.min(PANEL.height, width / across) * down } = whole;
  const panels = names.map((yLabel, col): Panel => {
    const y = columnOf(residuals, col);
    const size = { width: width / across, height: height / down };
    return {
      ...numberAxes({ ...size, xLabel: timeName, yLabel }, domainOf("plot", time), domainOf("plot", y)),
      marginTop: 14,
      marks: [
        pointLayer(time, y, { colorOf: () => MUTED_COLOR }),
        ruleY([meanOf(y)], { strokeDasharray: "4 3" }),
        line(trendOf(time, y), { stroke: ACCENT_COLOR, strokeWidth: 2, className: "trend" }),
      ],
    };
  });
  const legend: LegendEntry[] = [
    { label: "Log hazard ratio at each time", color: ACCENT_COLOR, shape: "line" },
    { label: "At all times", color: INK_COLOR, shape: "dashed" },
    { label: `Test of all terms: ${showPValue(table[table.length - 1].pValue)}` },
  ];
  if (names.length < residuals.cols) {
    legend.push({ label: `The first ${names.length} of ${residuals.cols} coefficients` });
  }
  return drawPanels("plot", { ariaLabel: "Scaled Schoenfeld residuals", look, legend }, inRows(panels, across));
}
