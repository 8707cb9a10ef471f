import { dot, type Markish, rect, ruleX, ruleY, text } from "@observablehq/plot";
import type { Figure } from "#dom";
import { is, type Labels, readArgument, readVector, requireSameLength } from "../../core/index.js";
import type { SampleCheck } from "../../models/index.js";
import { extentOf, numberAxes } from "../axes.js";
import { wholeCount } from "../distribution/bars.js";
import { ENDS, layOutBands } from "../distribution/bands.js";
import { draw, type Panel } from "../figure.js";
import { nothingToDraw } from "../input.js";
import { pointNames } from "../points/names.js";
import { colorRows, readRowLabels } from "../rows.js";
import { type FigureOptions, fittedRules, readFigure, type Size } from "../size.js";

export interface PlotSamplesOptions extends FigureOptions {
  /** The column of the check to draw. By default `"distance"`, by which outliers are found. */
  column?: "distance" | "total" | "detected";
  /** Each sample's group, which gets a colour. */
  groups?: Labels;
  /** The name of the axis of values. By default it follows `column`. */
  valueLabel?: string;
}

const LABELS = { distance: "Distance from replicates (usual = 1)", total: "Total", detected: "Features detected" };

const OPTIONS = {
  column: is.oneOf("distance", "total", "detected").or("distance"),
  groups: is.data().optional(),
  valueLabel: is.string().optional(),
  ...fittedRules(),
};

/** More samples are points in their order, and only the outliers are named. */
const MOST_BARS = 48;

const CALLER = "plotSamples";

interface Sample {
  place: number;
  name: string;
  value: number;
  color: string;
  isOutlier: boolean;
}

/**
 * A bar for each sample of a `checkSamples`, with the outliers marked. More than 48 samples are points.
 *
 * @example
 * const check = checkSamples({ ACTB: [90, 180, 85], FOS: [4, 9, 70] }, "~ dose", { dose: [0, 0.5, 2] });
 * plotSamples(check, { column: "total" })
 */
export function plotSamples(check: SampleCheck, options?: PlotSamplesOptions): Figure {
  const { look, column, groups, valueLabel: label, ...size } = readFigure(CALLER, options, OPTIONS);
  const valueLabel = label ?? LABELS[column];
  const given = check as Partial<SampleCheck> | undefined;
  const names = readArgument(CALLER, "check.sample", given?.sample, is.arrayOf(is.string()));
  const outliers = readArgument(CALLER, "check.outliers", given?.outliers, is.arrayOf(is.string()));
  const values = readVector(CALLER, `check.${column}`, given?.[column]);
  requireSameLength(CALLER, { sample: names, [column]: values });
  const { colorOf, legend } = colorRows(
    groups ? readRowLabels(CALLER, "groups", groups, { sample: names }) : undefined,
  );
  const samples = names
    .map((name, place) => ({
      place,
      name,
      value: values[place],
      color: colorOf(place),
      isOutlier: outliers.includes(name),
    }))
    .filter(({ value }) => Number.isFinite(value));
  if (samples.length === 0) throw nothingToDraw(CALLER, `no sample has a ${column}`);

  const [low, high] = extentOf([0, ...samples.map(({ value }) => value)]);
  const domain: [number, number] = [low, (outliers.length > 0 ? 1.2 : 1.04) * high || 1];
  const isBars = names.length <= MOST_BARS;
  const usual = (isBars ? ruleX : ruleY)(column === "distance" ? [1] : [], { strokeDasharray: "4 3" });
  const panel = isBars
    ? bars(samples, names, size, valueLabel, domain, usual)
    : points(samples, names.length, size, valueLabel, domain, usual);
  const axis = isBars ? "x" : "y";
  if (high >= 1000) panel[axis] = { ...panel[axis], tickFormat: wholeCount };
  return draw(CALLER, { ariaLabel: `${valueLabel} of each sample`, look, legend, ...panel });
}

function bars(
  samples: Sample[],
  names: string[],
  size: Partial<Size>,
  label: string,
  domain: [number, number],
  usual: Markish,
): Panel {
  const bands = layOutBands(CALLER, names, { ...size, horizontal: true, breadth: 22 });
  const spans = samples.map(({ place, value, color }) => ({
    ...bands.bar(place, value),
    color,
  }));
  const outliers = samples.filter(({ isOutlier }) => isOutlier);
  return bands.panel(label, domain, [
    rect(spans, { ...ENDS, fill: "color" }),
    text(outliers, { x: "value", y: "place", text: () => "outlier", textAnchor: "start", dx: 5, fontWeight: 600 }),
    usual,
  ]);
}

function points(
  samples: Sample[],
  count: number,
  size: Partial<Size>,
  yLabel: string,
  domain: [number, number],
  usual: Markish,
): Panel {
  const { width = 640, height = 360 } = size;
  const named = samples
    .filter(({ isOutlier }) => isOutlier)
    .map(({ place, value, name }) => ({ x: place, y: value, name }));
  return {
    ...numberAxes({ width, height, xLabel: "Sample", yLabel }, [-1, count], domain),
    marks: [dot(samples, { x: "place", y: "value", fill: "color", r: 2.6 }), usual, pointNames(named)],
  };
}
