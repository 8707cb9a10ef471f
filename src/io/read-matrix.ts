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
  /** Makes the file's columns the rows. */
  transpose?: boolean;
  /** The column that names the rows: its name, `true` for the first, or `false` for none. */
  rowNames?: string | boolean;
  /** The numeric columns to set aside with the text ones, in place of all that the reader would choose. */
  annotations?: readonly string[];
}

/** A matrix with whatever else its file says. Each of these is there only if it has an entry. */
export interface AnnotatedMatrix extends Matrix {
  /** Columns with a value for each row. */
  rowData?: Table;
  /** Columns with a value for each column. */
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
 * Reads the numbers of a table, or a Matrix Market file, as a dense matrix. What is not a measurement is set aside:
 * columns of text, labels or identifiers in `rowData`, and rows of totals or labels in `colData`, with what a GEO series
 * matrix says of its samples. `notes` says which numbers those were.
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
