import {
  type AsyncSteps,
  type Diagnostic,
  is,
  type Matrix,
  noted,
  readOptions,
  type Rules,
  runStepsAsync,
  withNames,
  zeros,
} from "../core/index.js";
import { readMarketMatrix } from "./market/matrix.js";
import type { Source } from "./source/locate.js";
import type { Table } from "./table/column.js";
import { onlyFile, type TableFile, withTableFile } from "./table/input/file.js";
import type { MatrixSettings } from "./table/matrix-columns.js";
import { parseMatrix } from "./table/matrix.js";
import { MEASUREMENT_OPTIONS, type MeasurementOptions } from "./table/measurements/decide.js";
import { NumberRows } from "./table/numbers.js";
import { READ_TABLE_OPTIONS, type ReadTableOptions } from "./table/options.js";
import { gatherer } from "./table/measurements/grid.js";

export interface ReadMatrixOptions extends ReadTableOptions, MeasurementOptions {
  /**
   * Makes the file's columns the rows, and swaps `rowData` with `colData`. Analyses take a row for each sample, so set
   * it for a file of genes × samples. By default the matrix lies as in the file.
   */
  transpose?: boolean;
  /**
   * The column that names the rows: its name, `true` for the first, or `false` for none. By default it is the first, if
   * that is untitled, has a title such as `id` or `gene`, or is mostly different words; or else a later one with such a
   * title.
   */
  rowNames?: string | boolean;
  /**
   * All the numeric columns to set aside, as text. The reader then chooses no columns itself, whereas `setAside` adds
   * to its choice.
   */
  annotations?: readonly string[];
}

/** A matrix with whatever else its file says. A field that would be empty is absent. */
export interface AnnotatedMatrix extends Matrix {
  /**
   * What describes the rows, with a value for each: the file's columns that are not measurements, unless it was
   * transposed.
   */
  rowData?: Table;
  /**
   * What describes the columns, with a value for each. Of a GEO series matrix, that is each sample's `title`,
   * `source_name` and characteristics, a column for each tag.
   */
  colData?: Table;
  /** Which rows and columns of numbers were set aside, and why, in whole sentences. */
  notes?: string[];
  /** The notes as data. */
  diagnostics?: Diagnostic[];
}

const READ_MATRIX_OPTIONS = {
  transpose: is.boolean().or(false),
  rowNames: is.either(is.string(), is.boolean()).optional(),
  annotations: is.arrayOf(is.string()).optional(),
  ...MEASUREMENT_OPTIONS,
  ...READ_TABLE_OPTIONS,
} satisfies Rules<ReadMatrixOptions>;

/**
 * Reads the measurements of a table, a GEO series matrix or a Matrix Market file as a dense matrix, like
 * `as.matrix(read.delim(path, row.names = 1))`. A missing value is `NaN`.
 *
 * Text, and numbers that are not measurements (totals, identifiers, lengths, labels), are set aside in `rowData` and
 * `colData`, and `notes` says which numbers those were. It throws `invalid-file` as `readTable` does, where there is no
 * numeric column, and where it cannot tell whether a row or column is a measurement.
 *
 * @example
 * const { data, rowNames, rowData } = await readMatrix(new Blob(["gene,class,a,b\nCLN1,G1,2.5,3\nCLB2,M,1,0.5\n"]));
 */
export async function readMatrix(source: Source, options?: ReadMatrixOptions): Promise<AnnotatedMatrix> {
  const caller = "readMatrix";
  const { transpose, ...settings } = readOptions(caller, options, READ_MATRIX_OPTIONS);
  const steps = withTableFile({ caller, signal: settings.signal }, onlyFile(caller, source), (file) =>
    file.format === "market" ? readMarketMatrix(file, transpose) : readTableMatrix(file, settings, transpose),
  );
  return runStepsAsync(caller, steps, settings);
}

async function* readTableMatrix(
  file: TableFile,
  settings: MatrixSettings,
  transpose: boolean,
): AsyncSteps<AnnotatedMatrix> {
  const numbers = new NumberRows(file);
  const layout = yield* parseMatrix(file, settings, numbers);
  const { rows, rowOf, measurements, rowNames, colNames, rowData, colData, diagnostics } = layout;
  const cols = measurements.length;
  const { data } = zeros(file.caller, rows, cols);
  const gather = gatherer(measurements);
  const values = new Float64Array(cols);
  numbers.forEach((index, block, start) => {
    const row = rowOf[index];
    if (row < 0) return;
    if (!transpose) return gather(index, block, start, data, row * cols);
    gather(index, block, start, values, 0);
    for (let col = 0; col < cols; col++) data[col * rows + row] = values[col];
  });

  const matrix: AnnotatedMatrix = transpose
    ? withNames({ rows: cols, cols: rows, data }, { rowNames: colNames, colNames: rowNames })
    : withNames({ rows, cols, data }, { rowNames, colNames });
  if (Object.keys(rowData).length > 0) matrix[transpose ? "colData" : "rowData"] = rowData;
  if (Object.keys(colData).length > 0) matrix[transpose ? "rowData" : "colData"] = colData;
  return diagnostics.length > 0 ? { ...matrix, ...noted(diagnostics) } : matrix;
}
