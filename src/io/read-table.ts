import { type AsyncSteps, readOptions, runStepsAsync } from "../core/index.js";
import { readMarketMatrix } from "./market/matrix.js";
import type { Source } from "./source/locate.js";
import type { Table } from "./table/column.js";
import type { ColumnPlan } from "./table/dealer.js";
import { onlyFile, type TableFile, withTableFile } from "./table/input/file.js";
import { isLocation } from "./table/matrix-columns.js";
import { refuseSummaryRow } from "./table/measurements/refuse.js";
import { NumberRows } from "./table/numbers.js";
import { READ_TABLE_OPTIONS, type ReadTableOptions, type TableSettings } from "./table/options.js";
import { parseTable } from "./table/parse.js";

/**
 * Reads delimited text, an `.xlsx` workbook or Parquet, gzipped or not, as a data frame of columns, like R's
 * `read.csv`, `read.delim` and `readxl::read_xlsx`. It finds the delimiter, the decimal mark, the header and each
 * column's type.
 *
 * What could be read in two ways is an `invalid-file` error that names the line and the option to set: a word among
 * numbers, a row of the wrong length, or a row that is called `Total` or is the sum or the mean of the others.
 *
 * @example
 * const { weight, feed } = await readTable(new Blob(["weight;feed\n179,5;horsebean\n309;linseed\n"]));
 */
export async function readTable<Name extends string = string>(
  source: Source,
  options?: ReadTableOptions,
): Promise<Table<NoInfer<Name>>> {
  const caller = "readTable";
  const settings = readOptions(caller, options, READ_TABLE_OPTIONS);
  const reading = { caller, signal: settings.signal };
  const steps = withTableFile(reading, onlyFile(caller, source), (file) => readFrameOf(file, settings));
  return runStepsAsync(caller, steps, settings);
}

const typeOf: ColumnPlan["typeOf"] = (title, col, heading) => {
  const isRowNames = col === 0 && title === "" && heading.hasHeader;
  return isRowNames || isLocation(title, heading) ? "text" : undefined;
};

async function* readFrameOf(file: TableFile, settings: TableSettings): AsyncSteps<Table> {
  const numbers = new NumberRows(file);
  if (file.format === "market") {
    const { rows, cols, data } = yield* readMarketMatrix(file, false);
    numbers.take(data, cols);
    return numbers.table(
      Array.from({ length: cols }, (_, col) => ({ name: `V${col + 1}`, values: col })),
      rows,
    );
  }
  const table = yield* parseTable(file, settings, { typeOf, take: numbers.take });
  if (!settings.maxRows) refuseSummaryRow(table, numbers, file);
  return numbers.table(table.columns, table.rows);
}
