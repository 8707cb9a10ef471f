// What a heat map shows: its scaled values, and the order and groups of its rows and columns.
import {
  countOf,
  EigengeneError,
  type Factor,
  indicesBelow,
  isFactor,
  isRecord,
  type Matrix,
  option,
  readMatrixLike,
  requireEntries,
  requireSameLength,
  say,
  set,
  showPosition,
} from "../../core/index.js";
import { dist, type DistanceMethod, hclust, layOut, type Linkage, readTree, type Tree } from "../../explore/index.js";
import { transpose } from "../../linalg/index.js";
import { readRowLabels } from "../rows.js";
import { zScores } from "../z-scores.js";

export type HeatmapScale = "column" | "row" | "none";

/** The rows of a heat map, or its columns. */
export interface HeatmapSide {
  order: Int32Array;
  names?: string[];
  tree?: Pick<Tree, "merge" | "height">;
  strips: Strip[];
}

export interface Strip extends Factor {
  name: string;
}

export interface SideSettings {
  tree: unknown;
  groups: unknown;
  distance: DistanceMethod;
  linkage: Linkage;
}

/** Their distances take 400 MB, and clustering them as much again. */
const MOST_CLUSTERED = 10_000;

/** `x`, with its rows or its columns as z-scores. */
export function readHeatmapValues(x: unknown, scaling: HeatmapScale): Matrix {
  const values = readMatrixLike("plotHeatmap", "x", x);
  requireEntries("plotHeatmap", "x", values);
  const at = values.data.findIndex((value) => Math.abs(value) === Infinity);
  if (at >= 0) {
    const row = showPosition("row", Math.floor(at / values.cols), values.rowNames);
    const place = `${row}, ${showPosition("column", at % values.cols, values.colNames)}`;
    const problem = say`${option("x")} has ${values.data[at]} at ${place}.`;
    const remedies = ["make it missing", "add 1 before taking logarithms"];
    throw new EigengeneError("non-finite", "plotHeatmap", problem, remedies);
  }
  if (values.data.every(Number.isNaN)) {
    const problem = say`every value of ${option("x")} is missing.`;
    throw new EigengeneError("degenerate-data", "plotHeatmap", problem, ["give at least one number"]);
  }
  if (scaling === "none") return values;
  return zScores(values, scaling);
}

export function readSide(side: "row" | "col", values: Matrix, settings: SideSettings): HeatmapSide {
  const [count, names] = side === "row" ? [values.rows, values.rowNames] : [values.cols, values.colNames];
  const lines = { [side === "row" ? "a column of x" : "a row of x"]: { length: count } };
  const { groups } = settings;
  const named = isRecord(groups) && !isFactor(groups) ? groups : { "": groups };
  const strips = Object.entries(groups === undefined ? {} : named).map(([name, labels]): Strip => {
    const option = name ? `${side}Groups.${name}` : `${side}Groups`;
    return { ...readRowLabels("plotHeatmap", option, labels, lines), name };
  });

  if (settings.tree === false || (settings.tree === true && count === 1)) {
    return { order: indicesBelow(count), names, strips };
  }
  const tree = settings.tree === true ? cluster(side, values, settings) : readTree("plotHeatmap", settings.tree);
  const { order } = layOut(tree.merge);
  requireSameLength("plotHeatmap", { ...lines, [`${side}Tree`]: order });
  if (names && tree.labels?.some((label, line) => label !== names[line])) {
    const tree = `${side}Tree` as const;
    const problem = say`the labels of ${option(tree)} are not the ${side}Names of ${option("x")}, in order.`;
    throw new EigengeneError("shape-mismatch", "plotHeatmap", problem, [say`build the tree from ${option("x")}`]);
  }
  return { order, names, tree, strips };
}

function cluster(side: "row" | "col", values: Matrix, { distance, linkage }: SideSettings): Tree {
  const lines = side === "row" ? values : transpose(values);
  if (lines.rows > MOST_CLUSTERED) {
    const problem = `${countOf(lines.rows, side === "row" ? "row" : "column")} are too many to cluster.`;
    const remedies = [
      `keep the ${MOST_CLUSTERED.toLocaleString("en-US")} or fewer that vary most`,
      say`${set(`${side}Tree`, false)} or a tree`,
    ];
    throw new EigengeneError("limit-exceeded", "plotHeatmap", problem, remedies);
  }
  const distances = dist(lines, { method: distance });
  // Two lines with no value in common are taken to be as far apart as any.
  if (distances.warnings.length > 0) {
    const farthest = distances.values.reduce((most, value) => (value > most ? value : most), 0);
    distances.values.forEach((value, at, all) => (all[at] = Number.isNaN(value) ? farthest : value));
  }
  return hclust(distances, { method: linkage });
}
