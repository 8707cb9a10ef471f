import { rectY, ruleX, ruleY, text } from "@observablehq/plot";
import type { Figure } from "#dom";
import { EigengeneError, is, type Numbers, readOptions, readVector, type Rules } from "../core/index.js";
import { countInBins } from "./bins.js";
import { ACCENT_COLOR, MAIN_COLOR, MUTED_COLOR } from "./colors.js";
import { draw } from "./figure.js";
import { type FigureOptions, figureRules } from "./size.js";

export interface PlotHistogramOptions extends FigureOptions {
  /** What the values are. */
  xLabel?: string;
  /** What is counted. By default "Count". */
  yLabel?: string;
  /** Whether the values lie on a logarithmic axis. */
  log?: boolean;
  /** Cut-offs. Each is drawn as a line, and the values beyond it in grey. */
  min?: number;
  max?: number;
}

const OPTIONS = {
  xLabel: is.string().or("Value"),
  yLabel: is.string().or("Count"),
  log: is.boolean().or(false),
  min: is.number().optional(),
  max: is.number().optional(),
  ...figureRules(480, 280),
} satisfies Rules<PlotHistogramOptions>;

const PIXELS_PER_BIN = 7;
const PIXELS_PER_TICK = 70;

/**
 * A histogram, with the cut-offs of a filter if there are any. Missing values are left out.
 *
 * @example
 * plotHistogram([150, 420, 510, 640, 700, 980], { xLabel: "Genes detected", min: 200 })
 */
export function plotHistogram(x: Numbers, options?: PlotHistogramOptions): Figure {
  const { xLabel, yLabel, log, min, max, width, height } = readOptions("plotHistogram", options, OPTIONS);
  const values = readVector("plotHistogram", "x", x).filter((value) => !Number.isNaN(value));
  const cutoffs = [
    { at: min, words: "at least" },
    { at: max, words: "at most" },
  ].filter((cutoff): cutoff is { at: number; words: string } => cutoff.at !== undefined);
  const domain = findDomain(
    values,
    cutoffs.map(({ at }) => at),
    log,
  );

  const isKept = (value: number): boolean => value >= (min ?? -Infinity) && value <= (max ?? Infinity);
  const bins = countInBins(values, domain, { atMost: width / PIXELS_PER_BIN, log }, isKept);
  const [left, right] = [bins[0].from, bins[bins.length - 1].to];
  const middle = log ? Math.sqrt(left * right) : (left + right) / 2;
  const bar = { x1: "from", x2: "to", insetLeft: 0.4, insetRight: 0.4 };

  return draw("plotHistogram", {
    ariaLabel: `Histogram of ${xLabel}`,
    width,
    height,
    x: {
      type: log ? "log" : "linear",
      domain: [left, right],
      ticks: width / PIXELS_PER_TICK,
      tickFormat: log ? "~s" : undefined,
      label: xLabel,
      labelAnchor: "center",
      labelArrow: false,
    },
    y: { label: yLabel, labelArrow: false, grid: true, ticks: 4, tickFormat: wholeCount },
    marks: [
      rectY(bins, { ...bar, y1: "kept", y2: "all", fill: MUTED_COLOR }),
      rectY(bins, { ...bar, y1: 0, y2: "kept", fill: MAIN_COLOR }),
      ruleY([0]),
      ruleX(cutoffs, { x: "at", stroke: ACCENT_COLOR, strokeWidth: 1.5, strokeDasharray: "4 3" }),
      cutoffs.map(({ at, words }, line) =>
        text([`${words} ${at.toLocaleString("en-US", { maximumSignificantDigits: 6 })}`], {
          x: at,
          frameAnchor: "top",
          textAnchor: at < middle ? "start" : "end",
          dx: at < middle ? 5 : -5,
          dy: 15 * line,
          fill: ACCENT_COLOR,
          stroke: "white",
        }),
      ),
    ],
  });
}

const COMPACT = { notation: "compact", maximumSignificantDigits: 3 } as const;

/** A tick between two counts gets no label. */
function wholeCount(count: number): string {
  return Number.isInteger(count) ? count.toLocaleString("en-US", COMPACT) : "";
}

/** The range of the values and the cut-offs together. */
function findDomain(values: Float64Array, cutoffs: number[], log: boolean): [number, number] {
  if (values.length === 0) {
    throw new EigengeneError(
      "degenerate-data",
      "plotHistogram: x has no values to count. Give it at least one number.",
    );
  }
  const low = values.reduce((least, value) => Math.min(least, value), Math.min(...cutoffs));
  const high = values.reduce((most, value) => Math.max(most, value), Math.max(...cutoffs));
  if (!Number.isFinite(high - low)) {
    const message = `plotHistogram: no axis reaches from ${low} to ${high}. Leave out the infinite values, or rescale x.`;
    throw new EigengeneError("non-finite", message);
  }
  if (log && low <= 0) {
    const message = `plotHistogram: a logarithmic axis cannot show ${low}. Give positive values, or pass log: false.`;
    throw new EigengeneError("invalid-argument", message);
  }
  return [low, high];
}
