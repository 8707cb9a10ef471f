import {
  EigengeneError,
  is,
  type Matrix,
  readOptions,
  type Rules,
  runStepsAsync,
  type Supervision,
  SUPERVISION_OPTIONS,
  zeros,
} from "../core/index.js";
import { type Entries, transposeEntries } from "./entries.js";
import { readMarket } from "./market/read.js";
import { filesOf, type Source } from "./source/locate.js";

export interface ReadMatrixOptions extends Supervision {
  /** Makes the file's columns the rows. */
  transpose?: boolean;
}

const READ_MATRIX_OPTIONS = {
  transpose: is.boolean().or(false),
  ...SUPERVISION_OPTIONS,
} satisfies Rules<ReadMatrixOptions>;

/**
 * Reads a Matrix Market file, gzipped or not, as a dense matrix.
 *
 * @example
 * await readMatrix(new Blob(["%%MatrixMarket matrix coordinate real general\n2 3 1\n1 2 0.5\n"]))
 */
export async function readMatrix(source: Source, options?: ReadMatrixOptions): Promise<Matrix> {
  const caller = "readMatrix";
  const settings = readOptions(caller, options, READ_MATRIX_OPTIONS);
  const files = filesOf(caller, source);
  if (files.length !== 1) {
    throw new EigengeneError(
      "invalid-argument",
      `${caller}: the source must be one file, but is a list of ${files.length}.`,
    );
  }

  const { transpose, signal } = settings;
  const steps = readMarket({ caller, signal }, files[0], ({ rows, cols }) => {
    const result = transpose ? zeros(caller, cols, rows) : zeros(caller, rows, cols);
    return { result, sink: (_, entries) => addEntries(result, transpose ? transposeEntries(entries) : entries) };
  });
  return runStepsAsync(caller, steps, settings);
}

function addEntries({ data, cols }: Matrix, entries: Entries): void {
  const [row, col, values] = [entries.rows.view, entries.cols.view, entries.values.view];
  for (let at = 0; at < entries.count; at++) data[row[at] * cols + col[at]] += values[at];
}
