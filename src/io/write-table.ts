import {
  type Column,
  type DataFrame,
  EigengeneError,
  is,
  isFactor,
  isMatrix,
  type LabelList,
  type Matrix,
  option,
  readFrame,
  readMatrixLike,
  readOptions,
  type Rules,
  say,
  show,
} from "../core/index.js";
import { Saver } from "./save/saver.js";
import { type CsvColumn, csvPieces, numberedColumns } from "./table/csv.js";
import { DELIMITER } from "./table/options.js";

export interface WriteTableOptions {
  /**
   * Where to write the file, in Node, as UTF-8. It appears only once it is whole. By default the text is returned
   * instead.
   */
  path?: string;
  /** The character between fields. By default a tab if `path` ends in `.tsv`, `.tab` or `.txt`, or else a comma. */
  delimiter?: string;
}

const WRITE_TABLE_OPTIONS = {
  path: is.string().optional(),
  delimiter: DELIMITER.optional(),
} satisfies Rules<WriteTableOptions>;

const CALLER = "writeTable";

/**
 * Writes a data frame or a matrix as CSV or TSV, like R's `write.csv`. A matrix's row names go first, under an empty
 * title. Numbers keep every digit, and a missing value is `NA`. It returns the text, unless it is given a `path`.
 *
 * Text that starts with `=`, `+`, `-` or `@` gets an apostrophe, so that no spreadsheet runs it; the readers take that
 * off again. CSV has no types, so text that spells a number or `NA` is read back as one, and a factor as text.
 *
 * @example
 * await writeTable({ gene: ["ACTB", "=1+1"], pValue: [0.03, NaN] })
 */
export function writeTable(data: DataFrame | Matrix, options: WriteTableOptions & { path: string }): Promise<undefined>;
export function writeTable(
  data: DataFrame | Matrix,
  options?: WriteTableOptions & { path?: undefined },
): Promise<string>;
export async function writeTable(data: DataFrame | Matrix, options?: WriteTableOptions): Promise<string | undefined> {
  const settings = readOptions(CALLER, options, WRITE_TABLE_OPTIONS);
  const { path, delimiter = delimiterFor(path) } = settings;
  const pieces = tablePieces(data, delimiter);
  if (path === undefined) return joinPieces(pieces);
  if (/\.(xlsx?|parquet|gz)$/i.test(path)) {
    throw new EigengeneError("invalid-option", CALLER, "only plain text is written.", [
      say`end ${option("path")} in .csv or .tsv`,
    ]);
  }
  const saver = await Saver.prepare(CALLER, [{ place: path, option: option("path") }]);
  await saver.save([pieces]);
  return undefined;
}

export function delimiterFor(path = ""): string {
  return /\.(tsv|tab|txt)$/i.test(path) ? "\t" : ",";
}

/** The bytes of a data frame or a matrix as delimited text, made as they are asked for. */
export function tablePieces(data: unknown, delimiter: string): Generator<Uint8Array<ArrayBuffer>> {
  if (isMatrix(data)) {
    const matrix = readMatrixLike(CALLER, "data", data);
    return csvPieces(CALLER, matrix.rows, matrixColumns(matrix), { delimiter });
  }
  const { rows, columns } = readFrame(CALLER, "data", data);
  const checked = [...columns].map(([name, column]): CsvColumn => [name, requireLabels(name, column)]);
  return csvPieces(CALLER, rows, checked, { delimiter });
}

/** The row names come first, under an empty title, as R and pandas write them. */
function matrixColumns(matrix: Matrix): CsvColumn[] {
  const { rowNames, colNames } = matrix;
  const columns = numberedColumns("V", matrix);
  colNames?.forEach((name, col) => (columns[col][0] = name));
  return rowNames ? [["", rowNames], ...columns] : columns;
}

function requireLabels(name: string, column: Column): LabelList {
  if (isFactor(column) || column instanceof Float64Array) return column;
  for (let row = 0; row < column.length; row++) {
    const value = column[row] ?? "";
    if (typeof value === "string" || typeof value === "number" || typeof value === "boolean") continue;
    const problem = `row ${row} of column ${show(name)} is ${show(value)}`;
    throw new EigengeneError("invalid-argument", CALLER, `${problem}. Make it text, a number or a boolean.`);
  }
  return column as LabelList;
}

function joinPieces(pieces: Iterable<Uint8Array>): string {
  const decoder = new TextDecoder();
  return Array.from(pieces, (piece) => decoder.decode(piece)).join("");
}
