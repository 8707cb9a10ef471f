import { type AsyncSteps, readOptions, runStepsAsync, type Supervision, SUPERVISION_OPTIONS } from "../core/index.js";
import type { Source } from "./source/locate.js";
import { onlyFile, type TableFile, withTableFile } from "./table/input/file.js";
import { sheetNames } from "./table/input/sheet.js";

/**
 * The names of a workbook's sheets in order, hidden ones included, like `readxl::excel_sheets`. A table of any other
 * kind has none.
 *
 * @example
 * await readSheetNames(new Blob(["weight,feed\n179,horsebean\n"]))
 */
export async function readSheetNames(source: Source, options?: Supervision): Promise<string[]> {
  const caller = "readSheetNames";
  const settings = readOptions(caller, options, SUPERVISION_OPTIONS);
  const steps = withTableFile({ caller, signal: settings.signal }, onlyFile(caller, source), sheetNamesIn);
  return runStepsAsync(caller, steps, settings);
}

async function* sheetNamesIn(file: TableFile): AsyncSteps<string[]> {
  yield { step: "read", done: 0, total: 1 };
  return file.format === "workbook" ? await sheetNames(file) : [];
}
