import { hull, line, type Markish, ruleX, ruleY } from "@observablehq/plot";
import type { Figure } from "#dom";
import {
  countOf,
  EigengeneError,
  factor,
  type Factor,
  inCode,
  is,
  type Labels,
  pickNumbers,
  type Rules,
} from "../../core/index.js";
import { columnOf, meanOf } from "../../describe/index.js";
import { domainOf, extentOf, numberAxes, showLevel } from "../axes.js";
import { ACCENT_COLOR, GROUP_COLORS, groupColor } from "../colors.js";
import { arrangeFacets, facetsOf, marginAbove, panelSize } from "../facets.js";
import { drawPanels, MARGINS } from "../figure.js";
import { verdictNotes } from "../classifiers/verdict.js";
import { pointLayer } from "../points/layer.js";
import { type NamedPoint, pointNames } from "../points/names.js";

import { colorRows, largestFirst, MOST_NAMES, nameRows, readOptionalLabels, rowsByKey } from "../rows.js";
import { type FacetOptions, type FigureOptions, type FigureSettings, fittedRules, readFigure } from "../size.js";
import { arrowMark, ROOM_FOR_NAMES, toOneScale } from "./arrows.js";
import {
  chooseComponents,
  componentName,
  readLoadings,
  readScores,
  variableName,
  type WithLoadings,
  type WithScores,
} from "./components.js";
import { normalEllipse } from "./ellipse.js";

export interface PlotScoresOptions extends FigureOptions, FacetOptions {
  /** Each observation's group, which gets a colour and an ellipse. By default, a classifier's classes. */
  groups?: Labels;
  /** The components across and up, counting from 0. By default, the first two. */
  components?: [across: number, up: number];
  /** Whether the points are named, or their names. By default they are, if they have names and are at most 50. */
  labels?: boolean | Labels;
  /**
   * The share of a normal distribution that a group's ellipse holds, by default 0.95, or `false` for none. It describes
   * the points, and is no confidence region of their mean.
   */
  ellipse?: number | boolean;
  /** Whether each group gets the outline of its points in place of an ellipse, as suits clusters. By default, no. */
  hulls?: boolean;
}

export interface PlotBiplotOptions extends PlotScoresOptions {
  /** How many variables get an arrow, the longest first. By default, 10. */
  top?: number;
}

const OPTIONS = {
  groups: is.data().optional(),
  components: is.arrayOf(is.integer({ min: 0 })).optional(),
  labels: is.data().optional(),
  ellipse: is.either(is.number({ above: 0, below: 1 }), is.boolean()).or(true),
  hulls: is.boolean().or(false),
  facets: is.data().optional(),
  ...fittedRules(),
} satisfies Rules<PlotScoresOptions>;

const SIZE = { width: 600, height: 500 };

const BIPLOT_OPTIONS = { ...OPTIONS, top: is.integer({ min: 1, max: 200 }).or(10) } satisfies Rules<PlotBiplotOptions>;

const MOST_ELLIPSES = 36;

/**
 * The observations on two components, with an ellipse around each group of three or more. It takes any result that has
 * `scores`, and draws a single component against the order of the rows. A classifier's figure says how well it was
 * validated.
 *
 * Past 12 groups, they are also named at their centres. Past 36 they get neither names nor ellipses.
 *
 * @example
 * plotScores(prcomp([[1, 2], [2, 1], [2, 3], [7, 8], [8, 6], [9, 9]]), { groups: ["a", "a", "a", "b", "b", "b"] })
 */
export function plotScores(result: WithScores, options?: PlotScoresOptions): Figure {
  return drawScores("plotScores", result, readFigure("plotScores", options, OPTIONS));
}

/**
 * The scores, with arrows for the variables that weigh most in the two components. Both axes have one scale, so that
 * angles are true. An arrow is a variable's loadings times `sdev`. All are stretched alike, so compare them with each
 * other and not with the axes. R's `biplot` has the same arrows, but standardises the scores.
 *
 * @example
 * plotBiplot(prcomp({ height: [1, 2, 4, 7], weight: [2, 1, 5, 6], age: [9, 3, 4, 1] }, { scale: true }))
 */
export function plotBiplot(
  result: WithScores & WithLoadings & { sdev?: ArrayLike<number | null | undefined> },
  options?: PlotBiplotOptions,
): Figure {
  const { top, ...settings } = readFigure("plotBiplot", options, BIPLOT_OPTIONS);
  const loadings = readLoadings("plotBiplot", result);
  if (loadings.cols < 2) {
    const problem = "the result has one component, and a biplot needs two.";
    throw new EigengeneError("shape-mismatch", "plotBiplot", problem, [inCode("use plotScores or plotLoadings")]);
  }
  const [x, y] = chooseComponents("plotBiplot", loadings, settings.components ?? [0, 1]).map((component) =>
    columnOf(loadings, component).map((loading) => loading * Number(result.sdev?.[component] ?? 1)),
  );
  const lengths = x.map((across, variable) => Math.hypot(across, y[variable]));
  const longest = extentOf(lengths)[1] || 1;
  const arrows = largestFirst(lengths, top).map((variable) => {
    const angle = Math.atan2(-y[variable], x[variable]);
    const name = variableName(loadings, variable);
    return { x: x[variable] / longest, y: y[variable] / longest, name, color: ACCENT_COLOR, angle };
  });
  return drawScores("plotBiplot", result, settings, arrows);
}

/** The longest of `arrows` has length 1. */
function drawScores(
  caller: string,
  result: WithScores,
  settings: FigureSettings<typeof OPTIONS>,
  arrows?: NamedPoint[],
): Figure {
  const { look, components } = settings;
  const scores = readScores(caller, result);
  // A single component is drawn against the order of the rows.
  const [across, up] = scores.cols === 1 && !components ? [0] : chooseComponents(caller, scores, components ?? [0, 1]);
  const isPlane = up !== undefined;
  const x = columnOf(scores, across);
  const y = isPlane ? columnOf(scores, up) : x.map((_, row) => row);
  const [xLabel, yLabel] = [componentName(result, scores, across), isPlane ? componentName(result, scores, up) : "Row"];

  const given = settings.groups ?? (result.classes && factor(result.classes, { levels: result.levels }));
  const groups = readOptionalLabels(caller, "groups", given, { scores: x });
  const level = settings.ellipse === true ? !settings.hulls && 0.95 : settings.ellipse;
  const facets = facetsOf(caller, readOptionalLabels(caller, "facets", settings.facets, { scores: x }), x.length).map(
    (facet) => {
      const clouds = groups && isPlane ? cloudsOf(x, y, groups, facet.rows) : [];
      const ellipses = clouds.flatMap(({ code, x, y }) =>
        level && x.length >= 3 ? [{ color: groupColor(code), outline: normalEllipse(x, y, level) }] : [],
      );
      return { ...facet, clouds, ellipses };
    },
  );
  const outlines = facets.flatMap(({ ellipses }) => ellipses.flatMap(({ outline }) => outline));
  const { colorOf, legend } = colorRows(groups);
  if (level && outlines.length > 0) legend.push({ label: `(${showLevel(level)} ellipses)` });
  if (result.q2) legend.push(...verdictNotes(result));
  else if (result.classes) legend.push({ label: "Fitted to these samples, not validated" });

  const distances = x.map((value, row) => Math.hypot(value, y[row]));
  const reach = 0.8 * extentOf(distances)[1];
  const tips = (arrows ?? []).map((tip) => ({ ...tip, x: reach * tip.x, y: reach * tip.y }));
  const corners = [...outlines, ...tips.map((tip) => [ROOM_FOR_NAMES * tip.x, ROOM_FOR_NAMES * tip.y])];
  const extents = [x, y].map((values, axis) =>
    domainOf(
      caller,
      values,
      [0],
      corners.map((at) => at[axis]),
    ),
  );
  const { width, height } = panelSize(caller, facets.length, settings, SIZE);
  const nameHeight = marginAbove(facets[0], 0);
  const [xDomain, yDomain] = arrows ? toOneScale(extents, width, height - nameHeight) : extents;
  const names = nameRows(caller, "scores", scores, settings.labels);

  const panels = arrangeFacets(facets, ({ rows, clouds, ellipses }) => {
    const farthest = largestFirst(pickNumbers(distances, names.length > 0 ? rows : []), MOST_NAMES).map(
      (at) => rows[at],
    );
    const named = farthest.map((row) => ({ x: x[row], y: y[row], name: names[row] }));
    // Where colours repeat, the legend alone cannot tell the groups apart.
    const centers = (clouds.length > GROUP_COLORS.length ? clouds : []).map((cloud) => {
      return { x: meanOf(cloud.x), y: meanOf(cloud.y), name: cloud.name };
    });
    return {
      ...numberAxes({ xLabel, yLabel, width, height }, xDomain, yDomain),
      marginTop: MARGINS.marginTop + nameHeight,
      // A margin that grew with the ticks would change the scale.
      ...(arrows && { marginLeft: MARGINS.marginLeft }),
      marks: [
        ruleX([0], { strokeOpacity: 0.3 }),
        isPlane ? ruleY([0], { strokeOpacity: 0.3 }) : null,
        ellipses.map(({ color, outline }) => line(outline, { ...regionIn(color), className: "ellipse" })),
        settings.hulls ? clouds.map(hullOf) : null,
        pointLayer(pickNumbers(x, rows), pickNumbers(y, rows), { colorOf: (at) => colorOf(rows[at]) }),
        arrowMark(tips),
        pointNames([...tips, ...centers, ...named]),
      ],
    };
  });
  const ariaLabel = `Scores of ${countOf(scores.rows, "observation")} on ${xLabel} and ${yLabel}`;
  return drawPanels(caller, { ariaLabel, look, legend }, panels);
}

function regionIn(color: string): { stroke: string; strokeWidth: number; fill: string; fillOpacity: number } {
  return { stroke: color, strokeWidth: 1.2, fill: color, fillOpacity: 0.08 };
}

function hullOf({ code, x, y }: Cloud): Markish {
  return hull(x, { x, y, ...regionIn(groupColor(code)), className: "hull" });
}

interface Cloud {
  code: number;
  name: string;
  x: Float64Array;
  y: Float64Array;
}

/** The points of each group that has any among the rows. Too many groups to tell apart get none. */
function cloudsOf(x: Float64Array, y: Float64Array, { levels, codes }: Factor, rows: number[]): Cloud[] {
  if (levels.length > MOST_ELLIPSES) return [];
  const members = rowsByKey(rows, (row) => codes[row]);
  return levels.flatMap((name, code) => {
    const own = members.get(code);
    return own ? { code, name, x: pickNumbers(x, own), y: pickNumbers(y, own) } : [];
  });
}
