// Choosing columns, and putting values in the order or the shape that a figure needs.
import {
  EigengeneError,
  factor,
  type Factor,
  is,
  isRecord,
  type Labels,
  type ModelData,
  readArgument,
  readFactor,
  readFrame,
  readVector,
  refuseOptions,
  requireSameLength,
  say,
  show,
} from "../../core/index.js";
import { columnNamed, rowsByLevel } from "../../describe/index.js";
import { layOut, readTree, type Tree } from "../../explore/index.js";
import type { AnnotatedMatrix } from "../../io/index.js";
import { type Annotated, keepColumns, keepRows, readAnnotated } from "./annotated.js";

/**
 * The matrix with only the columns of these names, in its own order. Throws if a name is unknown, or is that of a
 * column of labels.
 *
 * @example
 * withColumns(await readMatrix(new Blob(["gene,a,b,c\nACTB,9,8,2\nLYZ,0,1,6"])), ["a", "c"]).colNames;
 */
export function withColumns(x: AnnotatedMatrix | Annotated, names: string[], ...extra: []): Annotated {
  refuseOptions("withColumns", extra);
  const whole = readAnnotated("withColumns", x);
  const wanted = readNames("withColumns", names);
  const { rows, colNames = [], rowData } = whole;
  const known = { rows, columns: new Map(colNames.map((name) => [name, []])) };
  for (const column of wanted) {
    if (Object.hasOwn(rowData, column)) {
      const problem = say`the column ${{ column }} holds labels, not measurements.`;
      throw new EigengeneError("invalid-argument", "withColumns", problem, ["leave it out"]);
    }
    columnNamed("withColumns", known, column);
  }
  const kept = new Set(wanted);
  return keepColumns(
    whole,
    [...colNames.keys()].filter((col) => kept.has(colNames[col])),
  );
}

/**
 * Columns of numbers end to end, with the name of each value's column, like R's `stack`. Missing values stay.
 *
 * @example
 * stackColumns({ before: [4.1, 5.2], after: [6.3, 7.9] }, ["before", "after"]).groups
 */
export function stackColumns(data: ModelData, names: string[], ...extra: []): { values: Float64Array; groups: Factor } {
  refuseOptions("stackColumns", extra);
  const frame = readFrame("stackColumns", "data", data);
  const wanted = readNames("stackColumns", names);
  const values = new Float64Array(wanted.length * frame.rows);
  wanted.forEach((name, at) => {
    const column = columnNamed("stackColumns", frame, name);
    values.set(readVector("stackColumns", `column ${show(name)}`, column), at * frame.rows);
  });
  const labels = wanted.flatMap((name) => new Array<string>(frame.rows).fill(name));
  return { values, groups: factor(labels, { levels: [...new Set(wanted)] }) };
}

function readNames(caller: string, names: unknown): string[] {
  const wanted = readArgument(caller, "names", names, is.arrayOf(is.string()));
  if (wanted.length > 0) return wanted;
  throw new EigengeneError("invalid-argument", caller, "no column is named.", ["name at least one"]);
}

export interface Arrangement {
  /** Where each row went, counting from 0. */
  place: Int32Array;
  /** The matrix, with its rows in the new order. */
  sorted: Annotated;
}

/**
 * Puts the rows in the order of a tree's leaves, or group by group, as a heat map shows them. `by` is a tree of
 * the rows, or a label for each. Rows whose label is missing come last.
 *
 * @example
 * arrangeRows(await readMatrix(new Blob(["gene,a,b\nACTB,9,8\nLYZ,0,1\nB2M,8,8"])), [1, 0, 1]).sorted.rowNames;
 */
export function arrangeRows(x: AnnotatedMatrix | Annotated, by: Tree | Labels, ...extra: []): Arrangement {
  refuseOptions("arrangeRows", extra);
  const whole = readAnnotated("arrangeRows", x);
  const order =
    isRecord(by) && "merge" in by
      ? [...layOut(readTree("arrangeRows", by).merge).order]
      : groupByGroup(readFactor("arrangeRows", "by", by));
  requireSameLength("arrangeRows", { "a column of x": { length: whole.rows }, by: order });
  const place = new Int32Array(whole.rows);
  order.forEach((row, at) => (place[row] = at));
  return { place, sorted: keepRows(whole, order) };
}

/** The rows that have no group come last. */
function groupByGroup(groups: Factor): number[] {
  return [...rowsByLevel(groups).flat(), ...[...groups.codes.keys()].filter((row) => groups.codes[row] < 0)];
}
