// Expression over time: that of each cluster's genes, and the eigengenes of Alter, Brown and Botstein (2000), "Singular
// value decomposition for genome-wide expression data processing and modeling".
import { ruleY } from "@observablehq/plot";
import type { Figure } from "#dom";
import {
  countOf,
  EigengeneError,
  is,
  type Labels,
  leaveOut,
  type Matrix,
  type MatrixLike,
  type Numbers,
  option,
  readMatrixLike,
  requireEntries,
  requireNoInfinity,
  requireSameLength,
  type Rules,
  say,
  spacedIndices,
} from "../../core/index.js";
import { columnOf, meanOf, presentValues, rowsOf } from "../../describe/index.js";
import { groupColor, INK_COLOR, MAIN_COLOR } from "../colors.js";
import { facetsOf } from "../facets.js";
import { groupLegend } from "../header.js";
import { requireFewCurves } from "../input.js";
import { pointLayer } from "../points/layer.js";
import { componentName, readLoadings, readScores, type WithLoadings, type WithScores } from "../reduce/components.js";
import { readOptionalLabels } from "../rows.js";
import { type AxesOptions, fittedRules, readFigure } from "../size.js";
import { zScores } from "../z-scores.js";
import { drawLines, meansAlong, type Trace } from "./draw.js";
import { type Places, readPlaces } from "./places.js";

interface TimeOptions extends AxesOptions {
  /** Each sample's time, as a number or a label. Samples of one time are averaged. By default, their names in their order. */
  times?: Numbers | Labels;
  /** `"x"` puts times that are numbers on a logarithmic axis. */
  log?: "x";
}

export interface PlotProfilesOptions extends TimeOptions {
  /** Each row's cluster, which gets a panel. */
  clusters?: Labels;
  /** Whether each row becomes z-scores, so that its pattern shows and not its level. By default it does. */
  scale?: boolean;
}

export interface PlotEigengeneOptions extends TimeOptions {
  /** Those that get a line, counting from 0. By default, the first. */
  components?: number[];
}

const TIME_OPTIONS = {
  ...fittedRules(),
  xLabel: is.string().optional(),
  yLabel: is.string().optional(),
  times: is.data().optional(),
  log: is.oneOf("x").optional(),
} satisfies Rules<TimeOptions>;

/** More lines in a panel would only be a blot. */
const MOST_DRAWN = 150;

function readTimes(caller: string, times: unknown, isLog: boolean, count: number, names?: string[]): Places {
  if (times === undefined && isLog) {
    throw new EigengeneError("invalid-option", caller, say`${option("log")} needs ${option("times")}.`, [
      leaveOut("log"),
    ]);
  }
  if (times === undefined) return { x: Float64Array.from({ length: count }, (_, place) => place), names };
  const places = readPlaces(caller, "times", times, isLog);
  requireSameLength(caller, { samples: { length: count }, times: places.x });
  const index = places.x.findIndex(Number.isNaN);
  if (index < 0) return places;
  throw new EigengeneError("non-finite", caller, say`${option("times")}[${{ index }}] is missing.`, [
    "leave that sample out",
  ]);
}

/**
 * The profile of each row of a genes × times matrix, with a panel and a mean for each cluster. A panel draws up to 150
 * of its rows, and its mean is of all.
 *
 * @example
 * plotProfiles([[1, 3, 7], [2, 5, 9], [8, 4, 1], [6, 5, 2]], { clusters: [0, 0, 1, 1], times: [0, 30, 120] })
 */
export function plotProfiles(x: MatrixLike, options?: PlotProfilesOptions): Figure {
  const caller = "plotProfiles";
  const rules = { ...TIME_OPTIONS, clusters: is.data().optional(), scale: is.boolean().or(true) };
  const { times, clusters, scale, ...settings } = readFigure(
    caller,
    options,
    rules satisfies Rules<PlotProfilesOptions>,
  );
  const { xLabel = times === undefined ? "Sample" : "Time", yLabel = scale ? "z-score" : "Value" } = settings;
  const matrix = readMatrixLike(caller, "x", x);
  requireEntries(caller, "x", matrix);
  requireNoInfinity(caller, matrix);
  const places = readTimes(caller, times, settings.log === "x", matrix.cols, matrix.colNames);
  const profiles = rowsOf(scale ? zScores(matrix, "row") : matrix);
  const along = (values: Float64Array): Pick<Trace, "x" | "y"> => meansAlong(places.x, values, values.keys());
  const facets = facetsOf(caller, readOptionalLabels(caller, "clusters", clusters, { x: profiles }), matrix.rows);
  const parts = facets.map(({ name, rows }) => {
    const drawn = Array.from(spacedIndices(rows.length, MOST_DRAWN), (at) => rows[at]);
    const means = places.x.map((_, col) => meanOf(presentValues(Float64Array.from(rows, (row) => profiles[row][col]))));
    const traces: Trace[] = drawn.map((row) => ({ ...along(profiles[row]), color: MAIN_COLOR, style: "faint" }));
    traces.push({ ...along(means), color: INK_COLOR });
    return { name: name && `${/^\d+$/.test(name) ? "Cluster " : ""}${name} (n = ${rows.length})`, traces };
  });
  const isThinned = facets.some(({ rows }) => rows.length > MOST_DRAWN);
  const label = isThinned ? `Mean of all rows, over up to ${countOf(MOST_DRAWN, "row")}` : "Mean";
  const legend = [{ label, color: INK_COLOR, shape: "line" as const }];
  return drawLines(caller, parts, { ...settings, xLabel, yLabel, legend, names: places.names });
}

/** The samples are on the side that has as many entries as there are times, or else on the shorter one. */
function sampleSide(caller: string, pca: unknown, times: unknown): { side: Matrix; noun: string } {
  const [scores, loadings] = [readScores(caller, pca), readLoadings(caller, pca)];
  const count =
    times === undefined ? Math.min(scores.rows, loadings.rows) : readPlaces(caller, "times", times).x.length;
  return count === scores.rows ? { side: scores, noun: "Score" } : { side: loadings, noun: "Loading" };
}

/**
 * A component's profile over the samples, in their order or at their times: the pattern that most genes follow, or
 * follow upside down. It takes the components of genes × samples as well as those of samples × genes. The samples are
 * the side that has as many as there are `times`, or else the shorter.
 *
 * @example
 * plotEigengene(prcomp([[1, 3, 7], [2, 5, 9], [8, 4, 1], [6, 5, 2]]), { times: [0, 30, 120], components: [0, 1] })
 */
export function plotEigengene(pca: WithScores & WithLoadings, options?: PlotEigengeneOptions): Figure {
  const caller = "plotEigengene";
  const rules = {
    ...TIME_OPTIONS,
    components: is.arrayOf(is.integer({ min: 0, below: readScores(caller, pca).cols })).or([0]),
  };
  const { times, components, ...settings } = readFigure(caller, options, rules satisfies Rules<PlotEigengeneOptions>);
  requireFewCurves(caller, components.length, "component");
  const { side, noun } = sampleSide(caller, pca, times);
  const { xLabel = times === undefined ? "Sample" : "Time", yLabel = noun } = settings;
  const { x, names } = readTimes(caller, times, settings.log === "x", side.rows, side.rowNames);
  const columns = components.map((component) => columnOf(side, component));
  const traces = columns.map((y, at) => ({ ...meansAlong(x, y, y.keys()), color: groupColor(at) }));
  const dots = columns.map((y, at) => pointLayer(x, y, { colorOf: () => groupColor(at), radius: 2.6 }));
  const legend = groupLegend(
    components.map((component) => componentName(pca, side, component)),
    "line",
  );
  const marks = [ruleY([0], { strokeOpacity: 0.3 }), dots];
  return drawLines(caller, [{ traces, marks }], {
    ...settings,
    xLabel,
    yLabel,
    legend,
    names,
    reach: [[0], ...columns],
  });
}
