// Each group's mean and its error, over its points.
import { link, rect } from "@observablehq/plot";
import { meanOf, sdOf } from "../../describe/index.js";
import { tQuantile } from "../../distributions/index.js";
import { ENDS } from "./bands.js";
import type { ErrorBars } from "./options.js";
import { halfBreadth, type GroupStyle, swarmPoints } from "./shapes.js";

const NAMES = { ci: "with 95% interval", se: "± SE", sd: "± SD" };

/** A single value has no error. */
function summarize(values: Float64Array, error: ErrorBars): [mean: number, low: number, high: number] {
  const { length } = values;
  const factors = { sd: 1, se: 1 / Math.sqrt(length), ci: tQuantile(0.975, length - 1) / Math.sqrt(length) };
  const [mean, reach] = [meanOf(values), length > 1 ? factors[error] * sdOf(values) : 0];
  return [mean, mean - reach, mean + reach];
}

export function meansWith(error: ErrorBars, hasBars: boolean, isLog: boolean): GroupStyle {
  return {
    note: `${isLog ? "Geometric mean" : "Mean"} ${NAMES[error]}`,
    reach: (values) => [...summarize(values, error), hasBars ? 0 : NaN],
    marks(groups, stage) {
      const half = halfBreadth(stage, stage.slot < 1 ? 0.85 : 0.62, hasBars ? 70 : 44);
      const across = (place: number, value: number, reach: number): object =>
        stage.span([place - reach, value], [place + reach, value]);
      const rows = groups.map(({ place, sorted }) => ({ place, limits: summarize(sorted, error) }));
      const bars = rows.map(({ place, limits: [mean] }) => stage.span([place - half, 0], [place + half, mean]));
      const stems = rows.map(({ place, limits: [, low, high] }) => stage.span([place, low], [place, high]));
      const caps = rows.flatMap(({ place, limits }) => limits.slice(1).map((end) => across(place, end, 0.4 * half)));
      const means = rows.map(({ place, limits: [mean] }) => across(place, mean, half));
      return [
        rect(hasBars ? bars : [], { ...ENDS, fill: (_, at) => groups[at].color, fillOpacity: 0.25 }),
        swarmPoints(groups, stage),
        link(stems, { ...ENDS, strokeWidth: 1.3, className: "errors" }),
        link(caps, { ...ENDS, strokeWidth: 1.3 }),
        link(means, { ...ENDS, strokeWidth: 2.2, strokeLinecap: "butt", className: "means" }),
      ];
    },
  };
}
