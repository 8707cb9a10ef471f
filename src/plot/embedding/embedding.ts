import { image, text } from "@observablehq/plot";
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
  readOptions,
  readVector,
  refuseOptions,
  requireSameLength,
  type Rules,
  say,
} from "../../core/index.js";
import type { CmdscaleResult, TsneResult, UmapResult } from "../../explore/index.js";
import { MAIN_COLOR, MUTED_COLOR, toNumber } from "../colors.js";
import { draw } from "../figure.js";
import { groupLegend } from "../header.js";
import { fitInto } from "../points/fit.js";
import { pointNames } from "../points/names.js";
import { pngDataUrl } from "../points/png.js";
import { paintPoints, radiusFor } from "../points/raster.js";
import { COLOR_BAR_HEIGHT, colorBar, limitsRule, rampFor } from "../ramp.js";
import { MOST_NAMES, nameRows, readGroups } from "../rows.js";
import { type FigureOptions, figureRules } from "../size.js";
import { colorGroups, findGroups, LABEL_FONT_SIZE, labelGroups } from "./groups.js";

/** Coordinates, or a result that holds them. */
export type Embedding = MatrixLike | TsneResult | UmapResult | CmdscaleResult;

export interface PlotEmbeddingOptions extends FigureOptions {
  /** Each point's cluster or cell type. A group gets a colour, and its name on the map. */
  groups?: Labels;
  /** Colours as `#rrggbb` by group, such as `groupColors` gives, so that two maps agree. Any other group is grey. */
  colors?: Map<string, string>;
  /** A number for each point, such as a gene's expression, which then sets its colour. */
  values?: Numbers;
  /** What the values are, and those at the ends of their colour bar. */
  valueLabel?: string;
  limits?: [low: number, high: number];
  /** Whether the points are named, or their names. By default they are, if they have names and are at most 50. */
  labels?: boolean | Labels;
  /** Whether the groups are named in a legend, and not on the map, as suits groups that overlap. */
  legend?: boolean;
  /** What the axes are called, before their numbers. By default the method, or "Dimension". */
  axisLabel?: string;
}

const [WIDTH, HEIGHT] = [640, 640];

const OPTIONS = {
  groups: is.data().optional(),
  colors: is.satisfying("a Map from groups to colours written as #rrggbb", isColorMap).optional(),
  legend: is.boolean().optional(),
  values: is.data().optional(),
  valueLabel: is.string().or("Value"),
  limits: limitsRule(),
  labels: is.data().optional(),
  axisLabel: is.string().optional(),
  ...figureRules(WIDTH, HEIGHT),
} satisfies Rules<PlotEmbeddingOptions>;

/**
 * A map of points, such as t-SNE's, from their first two coordinates. Both axes have one scale. The points are one
 * raster layer, so a million of them make a figure of a megabyte or so.
 *
 * @example
 * plotEmbedding([[0, 0], [1, 0.5], [8, 6], [9, 7]], { groups: ["B", "B", "NK", "NK"], axisLabel: "t-SNE" })
 */
export function plotEmbedding(embedding: Embedding, options?: PlotEmbeddingOptions): Figure {
  const { title, width, height, ...settings } = readOptions("plotEmbedding", options, OPTIONS);
  const { coordinates, method } = readCoordinates("plotEmbedding", embedding);
  const axisLabel = settings.axisLabel ?? method;
  const points = fitInto(coordinates, width, height);
  const rows = { embedding: points.x };
  const labels =
    settings.groups === undefined ? undefined : readGroups("plotEmbedding", "groups", settings.groups, rows);
  const values = settings.values === undefined ? undefined : readVector("plotEmbedding", "values", settings.values);
  if (values) requireSameLength("plotEmbedding", { ...rows, values });
  const ramp = values && rampFor(values, settings.limits);
  const names = nameRows("plotEmbedding", "embedding", coordinates, settings.labels).slice(0, MOST_NAMES);

  const palette = labels ? colorsByCode(coordinates, labels, settings.colors) : [];
  const colors = palette.map(toNumber);
  // On the map, the groups' names would cover those of the points.
  const hasLegend = labels && !ramp && (settings.legend ?? names.length > 0);
  const ungrouped = toNumber(labels ? MUTED_COLOR : MAIN_COLOR);
  const colorOf = (point: number): number =>
    ramp ? toNumber(ramp.colorOf(values[point])) : (colors[labels?.codes[point] ?? -1] ?? ungrouped);
  const bitmap = paintPoints(points, colorOf, { width, height, radius: radiusFor(coordinates.rows, width, height) });
  const barHeight = ramp ? COLOR_BAR_HEIGHT : 0;
  const axisName = { fillOpacity: 0.65, frameAnchor: "bottom-left" } as const;

  return draw("plotEmbedding", {
    ariaLabel: `${axisLabel} map of ${countOf(coordinates.rows, "point")}`,
    title,
    legend: hasLegend ? groupLegend(labels.levels).map((entry, code) => ({ ...entry, color: palette[code] })) : [],
    width,
    height: height + barHeight,
    margin: 0,
    x: { type: "identity", axis: null },
    y: { type: "identity", axis: null },
    marks: [
      image([0], { src: pngDataUrl(bitmap), x: width / 2, y: height / 2, width, height }),
      text([`${axisLabel} 1 →`], { ...axisName, dx: 24, dy: -3 - barHeight }),
      text([`${axisLabel} 2 →`], { ...axisName, dx: 18, dy: -24 - barHeight, rotate: -90 }),
      ramp && colorBar(ramp, settings.valueLabel, { left: width, top: height, width }),
      pointNames(names.map((name, row) => ({ x: points.x[row], y: points.y[row], name }))),
      text(labels && !hasLegend ? labelGroups(findGroups(points, labels), width, height) : [], {
        x: "x",
        y: "y",
        text: "text",
        className: "group-labels",
        fontSize: LABEL_FONT_SIZE,
        fontWeight: "bold",
        fill: "black",
        stroke: "white",
        strokeWidth: 5,
      }),
    ],
  });
}

/**
 * The colour in which `plotEmbedding` draws each group, for a legend or a table beside the map.
 *
 * @example
 * groupColors([[0, 0], [1, 0.5], [8, 6]], ["B", "B", "NK"]).get("NK")
 */
export function groupColors(embedding: Embedding, groups: Labels, ...extra: []): Map<string, string> {
  refuseOptions("groupColors", extra);
  const { coordinates } = readCoordinates("groupColors", embedding);
  const labels = readGroups("groupColors", "groups", groups, { embedding: { length: coordinates.rows } });
  return new Map(colorsByCode(coordinates, labels).map((color, code) => [labels.levels[code], color]));
}

/** Worked out at the default size, so that the colours are the same at every size. */
function colorsByCode(coordinates: Matrix, labels: Factor, given?: Map<string, string>): string[] {
  if (given) return labels.levels.map((level) => given.get(level) ?? MUTED_COLOR);
  const colors = colorGroups(findGroups(fitInto(coordinates, WIDTH, HEIGHT), labels));
  return labels.levels.map((_, code) => colors.get(code) ?? MUTED_COLOR);
}

function isColorMap(value: unknown): value is Map<string, string> {
  const isEntry = ([group, color]: unknown[]): boolean =>
    typeof group === "string" && typeof color === "string" && /^#[\da-f]{6}$/i.test(color);
  return value instanceof Map && [...value].every(isEntry);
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
