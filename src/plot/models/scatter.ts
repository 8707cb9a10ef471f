import { areaY, line } from "@observablehq/plot";
import type { Figure } from "#dom";
import { is, isResult, type Labels, type Numbers, type Rules } from "../../core/index.js";
import { confLevelRule } from "../../inference/index.js";
import { lm } from "../../models/index.js";
import { domainOf, extentOf, numberAxes, showLevel } from "../axes.js";
import { ACCENT_COLOR, groupColor } from "../colors.js";
import { arrangeFacets, marginAbove, panelSize } from "../facets.js";
import { drawPanels } from "../figure.js";
import { requireReadable } from "../input.js";
import { pointLayer } from "../points/layer.js";
import { readPoints, type Scatter, splitFacets } from "../points/read.js";
import { colorRows } from "../rows.js";
import { withLogTicks } from "../scale.js";
import {
  type AxesOptions,
  type FacetedAxes,
  facetedRules,
  type FacetOptions,
  LOG_AXES,
  type LogAxes,
  type LogOption,
  readFigure,
} from "../size.js";
import { type FittedCurve, type CurveFit, fittedCurve, predictorsOf, tooManyPredictors } from "./curves.js";

export interface PlotScatterOptions extends AxesOptions, FacetOptions, LogOption {
  /** Each point's group, which gives it its colour. */
  groups?: Labels;
  /**
   * `true` for a least-squares line through each group, on the axes as they are drawn. Or a fitted model whose one
   * predictor is `x`, and whose response is on the scale of `y`. By default there is none.
   */
  fit?: boolean | CurveFit;
  /** That of the confidence band around the fit. By default 0.95. A higher one widens it. */
  level?: number;
}

export const SCATTER_SIZE = [520, 400] as const;

const isFit = (value: unknown): value is CurveFit => isResult(value);

const OPTIONS = {
  ...facetedRules("x", "y"),
  log: LOG_AXES,
  groups: is.data().optional(),
  fit: is.either(is.boolean(), is.satisfying("a fitted model", isFit)).or(false),
  level: confLevelRule(),
} satisfies Rules<PlotScatterOptions>;

const MOST_LINES = 100;

/**
 * A scatter plot, with a fitted line and its confidence band if asked. Pairs with a missing value are left out, and a
 * band far wider than the data is cut off.
 *
 * @example
 * plotScatter([1, 2, 3, 4, 5], [2.1, 3.9, 6.4, 7.7, 10.3], { fit: true, xLabel: "Dose", yLabel: "Response" })
 */
export function plotScatter(x: Numbers, y: Numbers, options?: PlotScatterOptions): Figure {
  const { groups, facets, fit, log, ...settings } = readFigure("plotScatter", options, OPTIONS);
  const points = readPoints("plotScatter", x, y, { groups, facets, log });
  const parts = splitFacets("plotScatter", points).map((part) => {
    const curves =
      typeof fit === "boolean"
        ? linesThrough(fit ? splitPoints("plotScatter", part) : [], settings.level)
        : [modelOver(part, fit, settings.level, log)];
    return { ...part, curves };
  });
  return drawScatter("plotScatter", parts, { ...settings, log });
}

function linesThrough(groups: (Scatter & { group: number })[], level: number): FittedCurve[] {
  return groups.flatMap(({ group, x, y }) => {
    const [low, high] = extentOf(x);
    if (!(low < high)) return [];
    // Far from 0, as times are, x would be taken for a multiple of the intercept.
    const [origin] = domainOf("plotScatter", x);
    const shifted = x.map((value) => value - origin);
    const curve = fittedCurve(lm("y ~ x", { x: shifted, y }), "x", shifted, level);
    return [{ ...curve, group, x: curve.x.map((value) => value + origin) }];
  });
}

function modelOver({ x }: Scatter, fit: CurveFit, level: number, log?: LogAxes): FittedCurve {
  const predictors = predictorsOf("plotScatter", fit);
  const { numeric, factors } = predictors;
  if (numeric.length !== 1 || factors.length > 0) throw tooManyPredictors("plotScatter", predictors);
  return { group: -1, ...fittedCurve(fit, numeric[0], x, level, { log }) };
}

/** The points of each group, to give each a line. */
export function splitPoints(caller: string, { x, y, groups }: Scatter): (Scatter & { group: number })[] {
  if (!groups) return [{ group: -1, x, y }];
  requireReadable(caller, groups.levels.length, "line", MOST_LINES, "use fewer groups");
  return groups.levels.map((_, group) => {
    const isMember = (_value: number, point: number): boolean => groups.codes[point] === group;
    return { group, x: x.filter(isMember), y: y.filter(isMember) };
  });
}

type Settings = FacetedAxes & { level: number; log?: LogAxes };

/** Each part is a panel. */
export function drawScatter(
  caller: string,
  parts: (Scatter & { curves: FittedCurve[] })[],
  settings: Settings,
): Figure {
  const curves = parts.flatMap((part) => part.curves);
  const { legend } = colorRows(
    parts[0].groups,
    parts.some(({ groups }) => groups?.codes.includes(-1)),
  );
  const colorOf = ({ group }: FittedCurve): string => (group < 0 ? ACCENT_COLOR : groupColor(group));
  if (curves.length > 0) {
    const hasBand = curves.some(({ lower }) => lower.some(Number.isFinite));
    const label = hasBand ? `Fit with ${showLevel(settings.level)} confidence band` : "Fit";
    legend.push({ label, color: curves[0].group < 0 ? ACCENT_COLOR : undefined, shape: "line" });
  }

  // A band that is far wider than the data is cut off, or it would flatten them.
  const [low, high] = domainOf(caller, ...parts.map(({ y }) => y), ...curves.map(({ fit }) => fit));
  const slack = (high - low) / 4;
  const shown = (limits: Float64Array): Float64Array =>
    limits.map((limit) => Math.max(low - slack, Math.min(high + slack, limit)));
  const yDomain = extentOf([low, high, ...curves.flatMap(({ lower, upper }) => [...shown(lower), ...shown(upper)])]);
  const xDomain = domainOf(caller, ...parts.map(({ x }) => x));
  const [width, height] = SCATTER_SIZE;
  const axes = numberAxes(
    { ...settings, ...panelSize(caller, parts.length, settings, { width, height }) },
    xDomain,
    yDomain,
  );
  const panels = arrangeFacets(parts, (part) => {
    const marks = [
      part.curves.map((curve) => {
        const band = { x: curve.x, y1: shown(curve.lower), y2: shown(curve.upper) };
        return areaY(curve.x, { ...band, fill: colorOf(curve), fillOpacity: 0.16 });
      }),
      pointLayer(part.x, part.y, { colorOf: colorRows(part.groups).colorOf }),
      part.curves.map((curve) =>
        line(curve.x, { x: curve.x, y: curve.fit, stroke: colorOf(curve), strokeWidth: 2, className: "fit" }),
      ),
    ];
    return withLogTicks({ ...axes, marginTop: marginAbove(part, 14), marks }, settings.log);
  });
  const ariaLabel = `${settings.yLabel} against ${settings.xLabel}`;
  return drawPanels(caller, { ariaLabel, look: settings.look, legend }, panels);
}
