// A histogram as one panel of a figure.
import { line, type Markish, rectY, ruleX, text } from "@observablehq/plot";
import { EigengeneError, say, set } from "../../core/index.js";
import { density, meanOf, sdOf } from "../../describe/index.js";
import { normalDensity } from "../../distributions/index.js";
import { domainOf, evenSteps, extentOf, numberAxes } from "../axes.js";
import { ACCENT_COLOR, MAIN_COLOR, MUTED_COLOR } from "../colors.js";
import type { Panel } from "../figure.js";
import type { Axes } from "../size.js";
import { type Bin, binsForDrawing } from "./bins.js";

const PIXELS_PER_BIN = 7;
export const BAR = { x1: "from", x2: "to", insetLeft: 0.4, insetRight: 0.4 };
export const DASHED = { stroke: ACCENT_COLOR, strokeWidth: 1.5, strokeDasharray: "4 3" };

interface Shape {
  density?: boolean;
  curve?: "normal" | ((value: number) => number);
  log?: boolean;
  min?: number;
  max?: number;
}

type Settings = Axes & Shape;

/** Values that are drawn together. Without a colour, they are the only ones. */
export interface Layer {
  values: Float64Array;
  color?: string;
}

/** Counts any of the values in the bins that suit them all. */
type Binning = (values: Float64Array) => Bin[];

function cutoffsOf({ min, max }: Shape): { at: number; words: string }[] {
  return [
    { at: min, words: "at least" },
    { at: max, words: "at most" },
  ].filter((cutoff): cutoff is { at: number; words: string } => cutoff.at !== undefined);
}

/** `all` are finite, and there is at least one. */
export function binsFor(caller: string, all: Float64Array, settings: Settings): Binning {
  const { log = false, min, max, width } = settings;
  const range = extentOf([...extentOf(all), ...cutoffsOf(settings).map(({ at }) => at)]);
  domainOf(caller, range);
  if (log && range[0] <= 0) {
    const problem = say`a logarithmic axis cannot show ${{ value: range[0] }}.`;
    throw new EigengeneError("invalid-argument", caller, problem, ["give positive values", set("log", false)]);
  }
  const isKept = (value: number): boolean => value >= (min ?? -Infinity) && value <= (max ?? Infinity);
  return (values) => binsForDrawing(values, range, { atMost: width / PIXELS_PER_BIN, log, all }, isKept);
}

export function histogramPanel(caller: string, values: Float64Array, settings: Settings, ...more: Markish[]): Panel {
  return layeredPanel([{ values }], binsFor(caller, values, settings), settings, ...more);
}

/** The height that the bars of these values need, and their curve. */
export function tallestOf(values: Float64Array, binning: Binning, shape: Shape): number {
  const bins = binning(values);
  return extentOf([...bins.map(({ all }) => all), ...curveOver(values, bins, shape).map(([, height]) => height)])[1];
}

export function layeredPanel(layers: Layer[], binning: Binning, settings: Settings, ...more: Markish[]): Panel {
  const { log = false, width } = settings;
  const cutoffs = cutoffsOf(settings);
  const counted = layers.map((layer) => ({ ...layer, bins: binning(layer.values) }));
  const [{ bins }] = counted;
  const [left, right] = [bins[0].from, bins[bins.length - 1].to];
  const middle = log ? Math.sqrt(left * right) : (left + right) / 2;
  const axes = numberAxes(settings, [left, right]);
  return {
    ...axes,
    x: log
      ? { ...axes.x, type: "log", tickFormat: left >= 1 && right < 1e12 ? "~s" : "~g", ticks: width / 70 }
      : axes.x,
    y: { ...axes.y, tickFormat: wholeCount },
    marks: [
      counted.map(({ bins, color }) => [
        cutoffs.length > 0 ? rectY(bins, { ...BAR, y1: "kept", y2: "all", fill: MUTED_COLOR }) : null,
        rectY(bins, { ...BAR, y1: 0, y2: "kept", fill: color ?? MAIN_COLOR, fillOpacity: color ? 0.4 : 0.75 }),
      ]),
      counted.map(({ values, bins, color }) => {
        const points = curveOver(values, bins, settings);
        return points.length > 0 ? line(points, { stroke: color, ariaDescription: "density" }) : null;
      }),
      ruleX(cutoffs, { x: "at", ...DASHED }),
      cutoffs.map(({ at, words }, row) =>
        text([`${words} ${at.toLocaleString("en-US", { maximumSignificantDigits: 6 })}`], {
          x: at,
          frameAnchor: "top",
          textAnchor: at < middle ? "start" : "end",
          dx: at < middle ? 5 : -5,
          dy: -13 * (row + 1),
          fill: ACCENT_COLOR,
        }),
      ),
      ...more,
    ],
  };
}

const CURVE_POINTS = 200;

/** A density, scaled to the bars. */
function curveOver(values: Float64Array, bins: Bin[], { density: isSmoothed, curve, log }: Shape): [number, number][] {
  if (!(curve ?? isSmoothed) || bins.length < 2 || values.length === 0) return [];
  const [toAxis, fromAxis] = log ? [Math.log, Math.exp] : [Number, Number];
  const [from, to] = [toAxis(bins[0].from), toAxis(bins[bins.length - 1].to)];
  const step = (to - from) / bins.length;
  const inBins = values.map((value) => (toAxis(value) - from) / step);
  const places = evenSteps([0, bins.length], CURVE_POINTS);
  const x = places.map((place) => fromAxis(from + place * step));
  const shares =
    typeof curve === "function"
      ? x.map((value) => Number(curve(value)) * step * (log ? value : 1))
      : curve
        ? normalOver(inBins, places)
        : smoothOver(inBins, bins.length);
  return Array.from(shares, (share, point) => [x[point], share * values.length]);
}

function normalOver(values: Float64Array, places: Float64Array): Float64Array {
  const [mean, sd] = [meanOf(values), sdOf(values)];
  return places.map((place) => normalDensity((place - mean) / sd) / sd);
}

/** It is no sharper than the bars are, since tied values would make spikes. */
function smoothOver(values: Float64Array, bins: number): Float64Array {
  const bw = Math.max(0.6, values.length > 1 ? density(values, { n: 1 }).bw : 0);
  return density(values, { bw, from: 0, to: bins, n: CURVE_POINTS }).y;
}

const COMPACT = { notation: "compact", maximumSignificantDigits: 3 } as const;

/** A tick between two counts gets no label. */
export function wholeCount(count: number): string {
  return Number.isInteger(count) ? count.toLocaleString("en-US", COMPACT) : "";
}
