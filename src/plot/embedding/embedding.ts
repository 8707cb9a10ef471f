import { link, type Markish, text } from "@observablehq/plot";
import type { Figure } from "#dom";
import {
  countOf,
  EigengeneError,
  type Factor,
  is,
  type Labels,
  type Matrix,
  type MatrixLike,
  type Numbers,
  option,
  readFiniteMatrix,
  readVector,
  refuseOptions,
  requireSameLength,
  type Rules,
  say,
} from "../../core/index.js";
import type { CmdscaleResult, TsneResult, UmapResult } from "../../explore/index.js";
import { MAIN_COLOR, MUTED_COLOR } from "../colors.js";
import { ENDS } from "../distribution/bands.js";
import { arrangeFacets, facetsOf, marginAbove, panelSize } from "../facets.js";
import { drawPanels, IN_PIXELS } from "../figure.js";
import { groupLegend } from "../header.js";
import { chooseColors, type Palette, takeGradient } from "../palette.js";
import { fitInto } from "../points/fit.js";
import { cloudMark } from "../points/layer.js";
import { pointNames } from "../points/names.js";
import { radiusFor, scatteredOrder } from "../points/raster.js";
import { COLOR_BAR_HEIGHT, colorBar, limitsRule } from "../ramp.js";
import { MOST_NAMES, nameRows, readRowLabels, readOptionalLabels } from "../rows.js";
import { type FacetOptions, type FigureOptions, fittedRules, readFigure } from "../size.js";
import { areMixed, colorGroups, findGroups, type GroupLabel, LABEL_FONT_SIZE, labelGroups } from "./groups.js";
import { shadeValues } from "./shading.js";

/** Coordinates, or a result that holds them. */
export type Embedding = MatrixLike | TsneResult | UmapResult | CmdscaleResult;

export interface PlotEmbeddingOptions extends FigureOptions, FacetOptions {
  /**
   * Each point's cluster or cell type. A group gets a colour, and its name where it is densest. Points without one are
   * grey. Only the largest 150 are named, and past 36 a colour is used again as far from its other uses as can be.
   */
  groups?: Labels;
  /**
   * A number for each point, such as a gene's expression, which sets its colour. `groups` are then only named. Where
   * the least value is 0, the zeros are grey and lie beneath, and the highest values on top.
   */
  values?: Numbers;
  /** The name of the colour bar. By default "Value". */
  valueLabel?: string;
  /**
   * The values at the ends of the colour bar. By default those of the data. Narrower ones keep a few outliers from
   * taking all the contrast.
   */
  limits?: [low: number, high: number];
  /** Whether the points are named, or their names. By default they are, if they have names and are at most 50. */
  labels?: boolean | Labels;
  /**
   * Whether the groups are named in a legend and not on the map. By default they are where the groups lie among each
   * other, as samples do, where the points have names, or where there are facets.
   */
  legend?: boolean;
  /** What the axes are called, before their numbers. By default the method, or "Dimension". */
  axisLabel?: string;
}

const [WIDTH, HEIGHT] = [640, 640];

const CALLER = "plotEmbedding";

const OPTIONS = {
  groups: is.data().optional(),
  facets: is.data().optional(),
  legend: is.boolean().optional(),
  values: is.data().optional(),
  valueLabel: is.string().or("Value"),
  limits: limitsRule(),
  labels: is.data().optional(),
  axisLabel: is.string().optional(),
  ...fittedRules(),
} satisfies Rules<PlotEmbeddingOptions>;

/**
 * A map of points from their first two coordinates, which must be finite. Both axes have one scale. The points are one
 * image, however few, and are painted in a scattered order, so that a file's last sample does not cover the others.
 *
 * @example
 * plotEmbedding([[0, 0], [1, 0.5], [8, 6], [9, 7]], { groups: ["B", "B", "NK", "NK"], axisLabel: "t-SNE" })
 */
export function plotEmbedding(embedding: Embedding, options?: PlotEmbeddingOptions): Figure {
  const settings = readFigure(CALLER, options, OPTIONS);
  const { coordinates, method } = readCoordinates(CALLER, embedding);
  const axisLabel = settings.axisLabel ?? method;
  const rows = { embedding: { length: coordinates.rows } };
  const labels = readOptionalLabels(CALLER, "groups", settings.groups, rows);
  const facets = facetsOf(CALLER, readOptionalLabels(CALLER, "facets", settings.facets, rows), coordinates.rows);
  const values = settings.values === undefined ? undefined : readVector(CALLER, "values", settings.values);
  if (values) requireSameLength(CALLER, { ...rows, values });
  const names = nameRows(CALLER, "embedding", coordinates, settings.labels).slice(0, MOST_NAMES);
  const { stops, look } = values ? takeGradient(settings.look) : { look: settings.look };
  const shading = values && shadeValues(values, settings.limits, stops);
  const palette = labels && !shading ? colorsByCode(coordinates, labels, look.colors) : [];
  const ungrouped = labels ? MUTED_COLOR : MAIN_COLOR;
  const colorOf = shading?.colorOf ?? ((point: number): string => palette[labels?.codes[point] ?? -1] ?? ungrouped);

  const { width, height } = panelSize(CALLER, facets.length, settings, { width: WIDTH, height: HEIGHT });
  const top = marginAbove(facets[0], 0);
  const points = fitInto(coordinates, width, height - top);
  points.y = points.y.map((y) => y + top);
  // On the map, the groups' names would cover those of the points, or all of a small panel.
  const isCrowded = names.length > 0 || facets.length > 1;
  const hasLegend = labels && !shading && (settings.legend ?? (isCrowded || areMixed(points, labels)));
  const radius = radiusFor(coordinates.rows / facets.length, width, height);
  const axisName = { fillOpacity: 0.65, frameAnchor: "bottom-left" } as const;
  const panels = arrangeFacets(facets, ({ rows: members }) => {
    const scattered = scatteredOrder(members.length).map((at) => members[at]);
    const order = shading ? shading.inLayers(scattered) : scattered;
    const named = members.filter((row) => row < names.length);
    const groups = labels && !hasLegend ? findGroups(points, labels, members) : [];
    const marks = [
      cloudMark(() => ({ ...points, width, height, radius, order, colorOf })),
      text([`${axisLabel} 1 →`], { ...axisName, dx: 24, dy: -3 }),
      text([`${axisLabel} 2 →`], { ...axisName, dx: 18, dy: -24, rotate: -90 }),
      pointNames(named.map((row) => ({ x: points.x[row], y: points.y[row], name: names[row] }))),
      groupNames(labelGroups(groups, width, height)),
    ];
    return { width, height, ...IN_PIXELS, marks };
  });
  if (shading) {
    const whole = width * panels[0].length;
    const bar = colorBar(shading.ramp, settings.valueLabel, { left: whole, top: 0, width: whole });
    panels.push([{ width: whole, height: COLOR_BAR_HEIGHT, ...IN_PIXELS, marks: [bar] }]);
  }
  const legend = hasLegend ? groupLegend(labels.levels).map((entry, code) => ({ ...entry, color: palette[code] })) : [];
  const ariaLabel = `${axisLabel} map of ${countOf(coordinates.rows, "point")}`;
  // Groups have their chosen colours already, unless values take their place.
  const colors = labels ? undefined : look.colors;
  return drawPanels(CALLER, { ariaLabel, look: { ...look, colors }, legend }, panels);
}

function groupNames(labels: GroupLabel[]): Markish {
  const leaders = labels.flatMap(({ x, y, anchor }) => (anchor ? { x1: x, y1: y, x2: anchor.x, y2: anchor.y } : []));
  const type = { fontSize: LABEL_FONT_SIZE, fontWeight: "bold", fill: "black", stroke: "white", strokeWidth: 5 };
  return [
    link(leaders, { ...ENDS, strokeWidth: 0.8, className: "leaders" }),
    text(labels, { x: "x", y: "y", text: "text", className: "group-labels", ...type }),
  ];
}

/**
 * The colour in which `plotEmbedding` draws each group, for a legend, a table beside the map, or another map's
 * `colors`.
 *
 * @example
 * groupColors([[0, 0], [1, 0.5], [8, 6]], ["B", "B", "NK"]).get("NK")
 */
export function groupColors(embedding: Embedding, groups: Labels, ...extra: []): Map<string, string> {
  refuseOptions("groupColors", extra);
  const { coordinates } = readCoordinates("groupColors", embedding);
  const labels = readRowLabels("groupColors", "groups", groups, { embedding: { length: coordinates.rows } });
  return new Map(colorsByCode(coordinates, labels).map((color, code) => [labels.levels[code], color]));
}

/** Worked out at the default size, so that the colours are the same at every size. */
function colorsByCode(coordinates: Matrix, labels: Factor, given?: Palette): string[] {
  if (given) return chooseColors(CALLER, given, labels.levels);
  const colors = colorGroups(findGroups(fitInto(coordinates, WIDTH, HEIGHT), labels));
  return labels.levels.map((_, code) => colors.get(code) ?? MUTED_COLOR);
}

function unwrap(embedding: Embedding): [coordinates: unknown, method: string] {
  const result = embedding as TsneResult | UmapResult | CmdscaleResult | undefined;
  if (result?.kind === "tsne") return [result.embedding, "t-SNE"];
  if (result?.kind === "umap") return [result.embedding, "UMAP"];
  return result?.kind === "cmdscale" ? [result.points, "Coordinate"] : [embedding, "Dimension"];
}

function readCoordinates(caller: string, embedding: Embedding): { coordinates: Matrix; method: string } {
  const [given, method] = unwrap(embedding);
  const coordinates = readFiniteMatrix(caller, "embedding", given);
  if (coordinates.cols >= 2) return { coordinates, method };
  const problem = say`${option("embedding")} has one column.`;
  throw new EigengeneError("shape-mismatch", caller, problem, ["give two coordinates for each point"]);
}
