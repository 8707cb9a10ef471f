// Functions as curves, with the tails that a test is about.
import { ruleX } from "@observablehq/plot";
import type { Figure } from "#dom";
import { countOf, EigengeneError, inCode, is, readArgument, relyingOn, type Rules } from "../../core/index.js";
import { dt, tQuantile } from "../../distributions/index.js";
import type { PowerTTestResult } from "../../inference/index.js";
import { evenSteps, showRounded } from "../axes.js";
import { ACCENT_COLOR, groupColor, MAIN_COLOR } from "../colors.js";
import { groupLegend, type LegendEntry } from "../header.js";
import { nothingToDraw, requireKind } from "../input.js";
import { type Limits, limitsRule } from "../ramp.js";
import { type AxesOptions, axesRules, readFigure } from "../size.js";
import { drawLines, type Trace } from "./draw.js";

export interface PlotCurveOptions extends AxesOptions {
  /** Shades the tail up to this value. */
  below?: number;
  /** Shades the tail from this value on. */
  above?: number;
  /**
   * Whether the function is one of whole numbers, such as a binomial's. Each is then a step, and a tail includes its
   * end. By default, no.
   */
  discrete?: boolean;
}

type Curve = (x: number) => number;

const OPTIONS = {
  ...axesRules("x", "Density", 520, 320),
  yLabel: is.string().optional(),
  below: is.number().optional(),
  above: is.number().optional(),
  discrete: is.boolean().or(false),
} satisfies Rules<PlotCurveOptions>;

const POINTS = 301;
const MOST_STEPS = 10_000;

/** Where a function is not finite its line has a gap. */
function heightsOf(curve: Curve, x: Float64Array): Float64Array {
  return x.map((place) => Number(curve(place))).map((height) => (Number.isFinite(height) ? height : NaN));
}

function smoothTrace(curve: Curve, [from, to]: Limits): Pick<Trace, "x" | "y"> {
  const x = evenSteps([from, to], from < to ? POINTS : 0);
  return { x, y: heightsOf(curve, x) };
}

/** Each whole number has a step that is 1 wide. */
function steppedTrace(curve: Curve, [from, to]: Limits): Omit<Trace, "color"> {
  const [first, last] = [Math.ceil(from), Math.floor(to)];
  if (last - first > MOST_STEPS) {
    const problem = `the range has over ${countOf(MOST_STEPS, "whole number")}, which are too many to draw.`;
    throw new EigengeneError("limit-exceeded", "plotCurve", problem, ["narrow it"]);
  }
  const wholes = Float64Array.from({ length: last < first ? 0 : last - first + 2 }, (_, step) => first + step);
  const y = heightsOf((whole) => curve(Math.min(whole, last)), wholes);
  return { x: wholes.map((whole) => whole - 0.5), y, isStepped: true };
}

/**
 * A function over a range, like R's `curve`, such as a density or a distribution function. Either tail may be shaded.
 * Where the function is not finite, its line has a gap.
 *
 * @example
 * plotCurve((t) => dt(t, { df: 8 }), [-5, 5], { below: -2.31, above: 2.31, xLabel: "t" })
 */
export function plotCurve(
  curve: (x: number) => number,
  range: [from: number, to: number],
  options?: PlotCurveOptions,
): Figure {
  const { below, above, discrete, ...settings } = readFigure("plotCurve", options, OPTIONS);
  readArgument("plotCurve", "curve", curve, is.callback());
  const [from, to] = readArgument("plotCurve", "range", range ?? null, limitsRule()) as Limits;
  const traceOf = discrete ? steppedTrace : smoothTrace;
  const whole = traceOf(curve, [from, to]);
  if (!Array.from(whole.y).some(Number.isFinite)) {
    throw nothingToDraw("plotCurve", "the function gives no finite number");
  }
  const tails: { label: string; part: Limits }[] = [];
  if (below !== undefined) tails.push({ label: `≤ ${showRounded(below)}`, part: [from, Math.min(below, to)] });
  if (above !== undefined) tails.push({ label: `≥ ${showRounded(above)}`, part: [Math.max(above, from), to] });
  const shades = tails.map(({ part }): Trace => ({ ...traceOf(curve, part), color: ACCENT_COLOR, style: "shade" }));
  const label = `${settings.xLabel} ${tails.map((tail) => tail.label).join(" or ")}`;
  const legend: LegendEntry[] = tails.length > 0 ? [{ label, color: ACCENT_COLOR, shape: "shade" }] : [];
  const { yLabel = discrete ? "Probability" : "Density" } = settings;
  const traces = [...shades, { ...whole, color: MAIN_COLOR }];
  return drawLines("plotCurve", [{ traces }], { ...settings, yLabel, legend });
}

/** How far the axis reaches beyond the centres of the two distributions. */
const REACH = 4.5;

/**
 * The two errors of a t test: the distribution of its statistic without an effect and with that of the design, and the
 * areas in which it finds what is not there, or misses what is.
 *
 * @example
 * plotErrors(powerTTest({ n: 12, delta: 1 }))
 */
export function plotErrors(design: PowerTTestResult, options?: AxesOptions): Figure {
  const caller = "plotErrors";
  return relyingOn(caller, design, () => {
    requireKind(caller, design, ["power"], "powerTTest");
    if (!("delta" in design)) {
      throw new EigengeneError("invalid-argument", caller, "it draws the design of a t test.", [
        inCode("use plotPower"),
      ]);
    }
    const settings = readFigure(caller, options, axesRules("t", "Density", 560, 320));
    const { n, delta, sd, sigLevel, power, alternative, type } = design;
    const samples = type === "two.sample" ? 2 : 1;
    const isTwoSided = alternative === "two.sided";
    const [df, ncp] = [(n - 1) * samples, (Math.sqrt(n / samples) * (isTwoSided ? Math.abs(delta) : delta)) / sd];
    const critical = tQuantile(isTwoSided ? sigLevel / 2 : sigLevel, df, false);
    const [from, to] = [Math.min(-critical, ncp, -REACH) - 0.5, Math.max(critical + 1, 1.2 * ncp + REACH)];
    const lowest = isTwoSided ? -critical : from;
    const curves = [0, ncp].map(
      (own) =>
        (t: number): number =>
          dt(t, { df, ncp: own }),
    );
    const shade = (side: number, part: Limits): Trace => ({
      ...smoothTrace(curves[side], part),
      color: groupColor(side),
      style: "shade",
    });
    const traces = [
      shade(0, [from, lowest]),
      shade(0, [critical, to]),
      shade(1, [lowest, critical]),
      ...curves.map((curve, side) => ({ ...smoothTrace(curve, [from, to]), color: groupColor(side) })),
    ];
    const legend: LegendEntry[] = [
      ...groupLegend(["No effect", `Difference of ${showRounded(delta)}`], "line"),
      { label: `Type I error ${showRounded(sigLevel)}`, color: groupColor(0), shape: "shade" },
      { label: `Type II error ${showRounded(1 - power)}`, color: groupColor(1), shape: "shade" },
    ];
    const marks = ruleX(isTwoSided ? [lowest, critical] : [critical], { strokeDasharray: "4 3" });
    return drawLines(caller, [{ traces, marks }], { ...settings, legend });
  });
}
