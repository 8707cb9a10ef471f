// What a map shows, checked and in the form in which it is drawn.
import {
  countOf,
  countsOf,
  EigengeneError,
  is,
  isRecord,
  type Labels,
  type Matrix,
  type MatrixLike,
  type Numbers,
  option,
  readFactor,
  readMatrixLike,
  readOptions,
  readVector,
  requireEntries,
  type Rules,
  say,
  show,
} from "../core/index.js";
import { groupColor } from "../plot/colors.js";
import { type Limits, roundLimits } from "../plot/shades.js";

export interface CellMapData {
  /** A row for each cell, or the result of `tsne` or `umap`. A cell without two finite coordinates is not drawn. */
  embedding: MatrixLike | { embedding: Matrix };
  /** What to call a cell that is pointed at. */
  names?: readonly string[];
  /**
   * A label for each cell. The groups colour the cells, and their names stand on the map. The first 1,000 are coloured,
   * and the first 36 all differently.
   */
  groups?: Labels;
  /** What the groups are, such as "Cell type". */
  groupLabel?: string;
  /**
   * Colours as `#rrggbb` by group, such as `groupColors` gives. The groups that it leaves out keep their usual ones.
   */
  colors?: Map<string, string>;
  /**
   * A number for each cell, such as a gene's expression. While there are any, they colour the cells as in
   * `plotEmbedding`, and the groups' names stay. Where none is negative, zeros are grey and lie beneath.
   */
  values?: Numbers;
  /** What the values are, such as the gene's name. */
  valueLabel?: string;
}

export interface Group {
  /** Its index among the levels. */
  code: number;
  name: string;
  size: number;
  color: string;
}

export interface Grouping {
  levels: string[];
  codes: Int32Array;
  /** The groups that have cells, up to `MOST_GROUPS`. */
  listed: Group[];
}

export interface Gradient {
  values: Float64Array;
  limits: Limits;
  /** How many cells are grey for a value of 0. None is where some value is negative. */
  zeros: number;
  missing: number;
}

export interface MapContents extends Pick<CellMapData, "names" | "groupLabel" | "colors" | "valueLabel"> {
  /** Two columns. */
  points: Matrix;
  grouping?: Grouping;
  gradient?: Gradient;
}

/** A column with more is likely to hold ids, and a legend of them all would stall the page. */
const MOST_GROUPS = 1000;

const FIELDS = {
  embedding: is.data().optional(),
  names: is.arrayOf(is.string()).optional(),
  groups: is.data().optional(),
  groupLabel: is.string().optional(),
  colors: is.satisfying("a Map from groups to colours such as #4477aa", isColorMap).optional(),
  values: is.data().optional(),
  valueLabel: is.string().optional(),
} satisfies Rules<CellMapData>;

/** What `data` does not mention stays the very object that it was `before`. A field that is `undefined` is removed. */
export function readContents(caller: string, data: unknown, before?: MapContents): MapContents {
  if (!isRecord(data)) {
    const problem = say`${option("data")} must be an object with fields such as ${option("embedding")}, but got ${show(data)}.`;
    throw new EigengeneError("invalid-argument", caller, problem);
  }
  const { embedding, groups, values, ...fields } = readOptions(caller, data, FIELDS);
  const points = before && !("embedding" in data) ? before.points : readPoints(caller, embedding);
  const cells = (before?.points ?? points).rows;
  function ofEachCell<List extends { length: number }>(name: string, list: List): List {
    if (list.length === cells) return list;
    const problem = say`${option(name)} is for ${countOf(list.length, "cell")}, but the map has ${{ cells }}.`;
    throw new EigengeneError("shape-mismatch", caller, problem, ["give an entry for each cell", "make another map"]);
  }
  ofEachCell("embedding", { length: points.rows });
  if (fields.names) ofEachCell("names", fields.names);

  const mentioned = Object.entries(fields).filter(([name]) => name in data);
  const contents: MapContents = { ...before, ...Object.fromEntries(mentioned), points };
  if ("groups" in data || "colors" in data) {
    const given = groups === undefined ? undefined : readFactor(caller, "groups", groups);
    const copy = given && { levels: [...given.levels], codes: given.codes.slice() };
    const labels = "groups" in data ? copy : before?.grouping;
    contents.grouping = labels && groupingOf(labels.levels, ofEachCell("groups", labels.codes), contents.colors);
  }
  if ("values" in data) {
    const numbers = values === undefined ? undefined : readVector(caller, "values", values);
    contents.gradient = numbers && gradientOf(ofEachCell("values", numbers));
  }
  return contents;
}

function readPoints(caller: string, embedding: unknown): Matrix {
  const isResult = isRecord(embedding) && isRecord(embedding.embedding);
  const matrix = readMatrixLike(caller, "embedding", isResult ? embedding.embedding : embedding);
  requireEntries(caller, "embedding", matrix);
  const { rows, cols, data } = matrix;
  if (cols < 2) {
    const problem = say`${option("embedding")} has one column.`;
    throw new EigengeneError("shape-mismatch", caller, problem, ["give a row of two coordinates for each cell"]);
  }
  const plane = new Float64Array(2 * rows);
  for (let cell = 0; cell < rows; cell++) {
    plane[2 * cell] = data[cell * cols];
    plane[2 * cell + 1] = data[cell * cols + 1];
  }
  return { rows, cols: 2, data: plane };
}

function groupingOf(levels: string[], codes: Int32Array, colors?: Map<string, string>): Grouping {
  const sizes = countsOf(codes, levels.length);
  const present = [...levels.keys()].filter((code) => sizes[code] > 0).slice(0, MOST_GROUPS);
  const listed = present.map((code, place): Group => {
    const name = levels[code];
    return { code, name, size: sizes[code], color: colors?.get(name) ?? groupColor(place) };
  });
  return { levels, codes, listed };
}

function gradientOf(values: Float64Array): Gradient {
  let [least, most, zeros, missing] = [Infinity, -Infinity, 0, 0];
  for (let cell = 0; cell < values.length; cell++) {
    const value = values[cell];
    if (!Number.isFinite(value)) {
      missing++;
      continue;
    }
    if (value === 0) zeros++;
    least = Math.min(least, value);
    most = Math.max(most, value);
  }
  return { values: values.slice(), limits: roundLimits(least, most), zeros: least < 0 ? 0 : zeros, missing };
}

function isColorMap(value: unknown): value is Map<string, string> {
  return value instanceof Map && [...value.values()].every((color) => /^#[\da-f]{6}$/i.test(color));
}
