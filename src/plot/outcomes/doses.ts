import { areaY, dot, line } from "@observablehq/plot";
import type { Figure } from "#dom";
import { predict } from "../../generic/index.js";
import type { DoseCurve, DoseResponse } from "../../models/index.js";
import { domainOf, evenSteps, extentOf, logTicks, numberAxes, showInterval, showLevel, showRounded } from "../axes.js";
import { curveColor } from "../colors.js";
import { draw } from "../figure.js";
import type { LegendEntry } from "../header.js";
import { requireFewCurves } from "../input.js";
import { shortLabel } from "../labels.js";
import { pointLayer } from "../points/layer.js";
import { type AxesOptions, axesRules, readFigure } from "../size.js";

const MOST_BANDED = 4;
const POINTS = 120;

/** A dose of 0 stands this share of the axis to the left of the least other, and its plateau is a dash of this share. */
const ZERO_GAP = 0.16;
const ZERO_DASH = 0.04;

const DOUBTS = {
  complete: "",
  flat: "no clear response",
  "no-plateau": "no plateau",
  step: "no dose on the slope",
  misfit: "held values do not fit",
};

function describeCurve({ ec50, lower, upper, shape }: DoseCurve): string {
  const estimate = Number.isNaN(ec50) ? "" : `EC50 ${showRounded(ec50)} (${showInterval([lower, upper])})`;
  return [estimate, DOUBTS[shape]].filter(Boolean).join(", ");
}

/** The responses and their curves over a logarithmic axis, on which a dose of 0 stands apart. */
export function plotDoses({ curves, names, confLevel, by }: DoseResponse, options?: AxesOptions): Figure {
  const { look, ...settings } = readFigure("plot", options, axesRules(names.dose, names.response, 520, 400));
  requireFewCurves("plot", curves.length);
  const logs = curves.map(({ dose }) => dose.map(Math.log));
  const responses = curves.map(({ response }) => response);
  const [low, high] = extentOf(logs.flatMap(extentOf));
  const zero = logs.some((own) => own.includes(-Infinity)) ? low - ZERO_GAP * (high - low) : undefined;
  const dash = zero === undefined ? [] : [-1, 1].map((side) => zero + side * ZERO_DASH * (high - low));
  const colorOf = (at: number): string => curveColor(at, curves.length);
  const yDomain = domainOf("plot", ...responses);
  const shown = (values: Float64Array): Float64Array =>
    values.map((value) => Math.min(Math.max(value, yDomain[0]), yDomain[1]));

  const marks = curves.map(({ fit, ec50, top, bottom }, at) => {
    const x = evenSteps(extentOf(logs[at]), POINTS);
    const {
      fit: y,
      lower,
      upper,
    } = predict(fit, { dose: x.map(Math.exp) }, { interval: "confidence", level: confLevel });
    const [atZero] = logs[at].includes(-Infinity) ? predict(fit, { dose: [0] }).fit : [NaN];
    const look = { stroke: colorOf(at), strokeWidth: 2 };
    const isInside = Math.log(ec50) >= x[0] && Math.log(ec50) <= x[POINTS - 1];
    const hasBand = curves.length <= MOST_BANDED && !Number.isNaN(ec50);
    return [
      hasBand ? areaY(x, { x, y1: shown(lower), y2: shown(upper), fill: colorOf(at), fillOpacity: 0.14 }) : [],
      pointLayer(
        logs[at].map((log) => Math.max(log, zero ?? log)),
        responses[at],
        { colorOf: () => colorOf(at) },
      ),
      line(x, { x, y: shown(y), ...look, className: "fit" }),
      line(
        dash.map((end) => [end, atZero]),
        look,
      ),
      dot(isInside ? [[Math.log(ec50), (top + bottom) / 2]] : [], {
        ...look,
        symbol: "diamond",
        r: 4.5,
        fill: "white",
      }),
    ];
  });
  const legend = curves.map((curve, at): LegendEntry => {
    const label = (by === undefined ? "" : `${shortLabel(curve.label)}: `) + describeCurve(curve);
    return { label, group: curve.label, color: colorOf(at), shape: "line" };
  });
  legend.push({ label: `${showLevel(confLevel)} intervals` });
  const { x, ...axes } = numberAxes(settings, domainOf("plot", [low, high], dash), yDomain);
  const { ticks, tickFormat } = logTicks(domainOf("plot", [low, high]), settings.width / 70);
  const withZero =
    zero === undefined
      ? { ticks, tickFormat }
      : { ticks: [zero, ...ticks], tickFormat: (log: number) => (log === zero ? "0" : tickFormat(log)) };
  const ariaLabel = `${names.response} against ${names.dose}`;
  return draw("plot", { ariaLabel, look, legend, ...axes, x: { ...x, ...withZero }, marginTop: 14, marks });
}
