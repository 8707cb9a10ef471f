import { areaY, axisY, dot, line, type Markish, text } from "@observablehq/plot";
import type { Figure } from "#dom";
import { is, isResult, relyingOn, type Rules } from "../../core/index.js";
import { countBelow } from "../../describe/index.js";
import type { LogRankTest, SurvivalCurve, SurvivalCurves } from "../../models/index.js";
import { numberAxes, roundTicks, showLevel, showPValue, showTick } from "../axes.js";
import { curveColor } from "../colors.js";
import { drawPanels, MARGINS, type Panel } from "../figure.js";
import type { LegendEntry } from "../header.js";
import { nothingToDraw, requireFewCurves, requireKind } from "../input.js";
import { fitLabel, marginFor, shortLabel } from "../labels.js";
import { withLogTicks } from "../scale.js";
import { type AxesOptions, axesRules, readFigure } from "../size.js";

export interface PlotSurvivalOptions extends AxesOptions {
  /** Whether to shade the intervals. By default, for up to three curves, since more would hide each other. */
  bands?: boolean;
  /** Whether the numbers at risk stand below the curves, which adds to the height. By default they do. */
  atRisk?: boolean;
  /**
   * Whether survival lies on a logarithmic axis, on which a constant hazard is a straight line and 0 is at the foot. By
   * default, no.
   */
  log?: boolean;
  /** What `survdiff` gave, whose p-value goes in the legend. */
  test?: LogRankTest;
}

const CALLER = "plotSurvival";

const isTest = (value: unknown): value is LogRankTest =>
  isResult(value) && typeof value.pValue === "number" && "rho" in value;

const OPTIONS = {
  bands: is.boolean().optional(),
  atRisk: is.boolean().or(true),
  log: is.boolean().or(false),
  test: is.satisfying("a result of survdiff", isTest).optional(),
} satisfies Rules<Omit<PlotSurvivalOptions, keyof AxesOptions>>;

const MOST_BANDED = 3;
const LINE_HEIGHT = 16;

/** Steps and marks that are closer than this share of the axis are drawn as one, so a figure does not grow with the cohort. */
const FINEST = 1 / 1000;

type Placing = (share: number) => number;

function endOf({ time, censored }: SurvivalCurve): number {
  return Math.max(time.at(-1) ?? 0, censored?.at(-1) ?? 0);
}

/** The indices of some of the rising times: the last of each run that is too close to tell apart. */
function visibleOf(times: Float64Array, end: number): number[] {
  const slotOf = (at: number): number => Math.floor(times[at] / (FINEST * end));
  return [...times.keys()].filter((at) => slotOf(at) !== slotOf(at + 1));
}

/** The upright axis. A logarithmic one ends below the least survival above 0, and what is less runs to its foot. */
function heightsOf(curves: SurvivalCurve[], isLog: boolean): { domain: [number, number]; placeOf: Placing } {
  if (!isLog) return { domain: [0, 1.02], placeOf: (share) => share };
  const least = Math.min(0.9, ...curves.map(({ survival }) => survival.findLast((share) => share > 0) ?? 1));
  const foot = 1.25 * Math.log(least);
  return { domain: [foot, -0.02 * foot], placeOf: (share) => Math.max(Math.log(share), foot) };
}

function curveMarks(curve: SurvivalCurve, color: string, end: number, hasBand: boolean, placeOf: Placing): Markish[] {
  const { time, survival, lower, upper, censored = new Float64Array(0) } = curve;
  const steps = visibleOf(time, end).map((at) => ({
    x: time[at],
    y: placeOf(survival[at]),
    y1: placeOf(lower[at] || 0),
    y2: placeOf(upper[at] || 0),
  }));
  const first = { x: 0, y: placeOf(1), y1: placeOf(1), y2: placeOf(1) };
  const points = [first, ...steps, { ...(steps.at(-1) ?? first), x: endOf(curve) }];
  const marks = visibleOf(censored, end).map((at) => [
    censored[at],
    placeOf(survival[countBelow(time, censored[at], true) - 1] ?? 1),
  ]);
  return [
    hasBand ? areaY(points, { x: "x", y1: "y1", y2: "y2", curve: "step-after", fill: color, fillOpacity: 0.14 }) : [],
    line(points, { x: "x", y: "y", curve: "step-after", stroke: color, strokeWidth: 2, className: "curve" }),
    dot(marks, { symbol: "plus", r: 2.5, stroke: color, strokeWidth: 1.1, className: "censored" }),
  ];
}

/** Those who have entered by a time, and have not left before it. */
function numberAtRisk(
  { n, time, eventsAt, censored = new Float64Array(0), entered }: SurvivalCurve,
  at: number,
): number {
  const events = eventsAt.subarray(0, countBelow(time, at)).reduce((sum, count) => sum + count, 0);
  return (entered ? countBelow(entered, at, at === 0) : n) - events - countBelow(censored, at);
}

function riskTable(
  curves: SurvivalCurve[],
  names: string[],
  ticks: number[],
  colorOf: (at: number) => string,
): Omit<Panel, "width"> {
  const counts = curves.flatMap((curve, y) => ticks.map((x) => ({ x, y, count: showTick(numberAtRisk(curve, x)) })));
  return {
    height: LINE_HEIGHT * curves.length + 30,
    marginTop: 20,
    marginBottom: 10,
    y: { domain: [curves.length - 0.5, -0.5] },
    marks: [
      text(["Number at risk"], { frameAnchor: "top-left", dy: -16, dx: -10, fontWeight: 600 }),
      axisY([...curves.keys()], {
        text: (at: number) => names[at],
        fill: colorOf,
        tickSize: 0,
        tickPadding: 26,
        label: null,
      }),
      text(counts, { x: "x", y: "y", text: "count", className: "at-risk" }),
    ],
  };
}

/** `notes` end the legend. */
export function drawSurvival(result: SurvivalCurves, options: unknown, notes: LegendEntry[] = []): Figure {
  const rules = { ...axesRules(result.timeName, "Survival", 560, 360), ...OPTIONS };
  const { look, bands, atRisk, test, log, ...settings } = readFigure(CALLER, options, rules);
  const { curves, by, confLevel } = result;
  requireFewCurves(CALLER, curves.length);
  const end = Math.max(0, ...curves.map(endOf));
  if (!(end > 0 && end < Number.MAX_VALUE / 2)) {
    throw nothingToDraw(CALLER, "no curve covers a time that an axis can show");
  }

  // A number or TRUE says nothing without its variable.
  const names = curves.map(({ label }) =>
    shortLabel(/^([-\d.]+|TRUE|FALSE)$/.test(label) ? `${by.join(":")}: ${label}` : label),
  );
  const colorOf = (at: number): string => curveColor(at, curves.length);
  const hasBands = bands ?? curves.length <= MOST_BANDED;
  const legend: LegendEntry[] =
    curves.length > 1
      ? names.map((label, at) => ({ label, group: curves[at].label, color: colorOf(at), shape: "line" }))
      : [];
  if (hasBands) legend.push({ label: `${showLevel(confLevel)} intervals` });
  if (test) legend.push({ label: `${test.rho === 0 ? "Log-rank" : "Weighted log-rank"} ${showPValue(test.pValue)}` });

  const hasTable = atRisk && curves.every(({ censored }) => censored);
  const fitted = names.map((name) => fitLabel(name, settings.width / 4));
  const marginLeft = Math.max(MARGINS.marginLeft, hasTable ? marginFor(fitted) + 18 : 0);
  const ticks = roundTicks(end, (settings.width - marginLeft) / 70);
  const { domain, placeOf } = heightsOf(curves, log);
  const { x, ...axes } = numberAxes(settings, [0, 1.02 * end], domain);
  const marks = curves.map((curve, at) => curveMarks(curve, colorOf(at), end, hasBands, placeOf));
  const panel = { ...axes, x: { ...x, ticks }, y: { ...axes.y, labelOffset: 50 }, marginLeft, marginTop: 12, marks };
  const panels = [withLogTicks(panel, log ? "y" : undefined)];
  if (hasTable) {
    const table = riskTable(curves, fitted, ticks, colorOf);
    panels.push({ ...table, width: settings.width, marginLeft, x: { domain: x.domain, axis: null } });
  }
  return drawPanels(
    CALLER,
    { ariaLabel: "Survival curves", look, legend: [...legend, ...notes] },
    panels.map((panel) => [panel]),
  );
}

/**
 * The curves of `survfit` as steps, with a cross at each censoring and the numbers at risk below.
 *
 * @example
 * const trial = { weeks: [3, 5, 8, 9, 12, 15, 20, 24], relapsed: [1, 1, 1, 0, 1, 1, 0, 1], arm: [..."aababbab"] };
 * plotSurvival(survfit("Surv(weeks, relapsed) ~ arm", trial), { test: survdiff("Surv(weeks, relapsed) ~ arm", trial) });
 */
export function plotSurvival(result: SurvivalCurves, options?: PlotSurvivalOptions): Figure {
  requireKind(CALLER, result, ["survfit"], "survfit");
  return relyingOn(CALLER, result, () => drawSurvival(result, options));
}
