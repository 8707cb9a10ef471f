// The columns of a table that is to be a matrix, and the one that names its rows.
import { type AsyncSteps, inCode } from "../../core/index.js";
import { type ParsedColumn, type ParsedTable, type ColumnPlan, requireColumn } from "./dealer.js";
import { type TableHeading, NAMES_TITLE } from "./heading.js";
import type { TableFile } from "./input/file.js";
import type { MeasurementOptions } from "./measurements/decide.js";
import { findLabelRows, type LabelRow } from "./measurements/label-rows.js";
import { isNumericColumn } from "./measurements/grid.js";
import { CHROMOSOME, LABELS } from "./measurements/vocabulary.js";
import type { TableSettings } from "./options.js";
import { parseTable } from "./parse.js";
import { Notation } from "./values.js";

export interface MatrixSettings extends TableSettings, MeasurementOptions {
  rowNames?: string | boolean;
  annotations?: string[];
}

export interface MatrixColumns extends ParsedTable {
  /** The column that names the rows. */
  namer?: ParsedColumn;
  /** The rows of words, which the columns do not have. */
  labelRows: LabelRow[];
}

/** featureCounts lists every exon of a gene, so these have one number in some rows and several in others. */
export function isLocation(title: string, { titles }: TableHeading): boolean {
  return CHROMOSOME.test(title) || (/^(start|end)$/i.test(title) && titles[0] === "Geneid");
}

/** At least one column is numeric. Those of labels and names are text, whatever they hold. */
export async function* parseColumns(
  file: TableFile,
  settings: MatrixSettings,
  take: ColumnPlan["take"],
): AsyncSteps<MatrixColumns> {
  const { rowNames: given, annotations: listed, keep = [] } = settings;
  let labelRows: LabelRow[] = [];
  const sift: ColumnPlan["sift"] = (sample, heading) => {
    labelRows = findLabelRows(sample, heading, new Notation(settings));
    const taken = new Set(labelRows.map(({ row }) => row));
    return sample.filter((row) => !taken.has(row));
  };
  const typeOf: ColumnPlan["typeOf"] = (title, col, heading) => {
    if (keep.includes(title) && title !== given) return undefined;
    const isNames =
      given === undefined ? heading.hasHeader && (title === "" || NAMES_TITLE.test(title)) : given === true;
    if (title === given || (col === 0 && isNames) || isLocation(title, heading)) return "text";
    if (given !== false && col < (heading.indexColumns ?? 0)) return "text";
    return (listed ? listed.includes(title) : LABELS.test(title)) ? "text" : undefined;
  };
  const table = yield* parseTable(file, settings, { sift, typeOf, take });
  const { heading, rows, columns, series } = table;
  const names = columns.map(({ name }) => name);
  if (typeof given === "string") requireColumn(file, "rowNames", given, names);
  for (const name of listed ?? []) requireColumn(file, "annotations", name, names);
  if (rows === 0 && series.length > 0) {
    throw file.refusal("describes its samples but has no values, as is usual for sequencing.", [
      "read the series' supplementary file",
    ]);
  }
  if (rows === 0 || !columns.some(isNumericColumn)) {
    const problem = rows === 0 ? "has a header but no rows." : "has no numeric column.";
    throw file.refusal(problem, ["check its delimiter and its decimal mark", inCode("read it with readTable")]);
  }
  return {
    ...table,
    labelRows,
    namer: findNamer(columns, given ?? (heading.indexColumns === 1 || undefined)),
  };
}

/** The first column names the rows if it is text, unless it mostly repeats itself, as groups do. Failing that, a title may tell. */
function findNamer(columns: ParsedColumn[], given: MatrixSettings["rowNames"]): ParsedColumn | undefined {
  if (given === false) return undefined;
  const texts = columns.filter(({ values }) => Array.isArray(values));
  if (given) return texts.find((column) => (given === true ? column === columns[0] : column.name === given));
  return texts.find((column) => {
    const { name, values } = column as { name: string; values: unknown[] };
    const isVaried = (): boolean => 2 * new Set(values).size > values.length;
    if (column !== columns[0]) return NAMES_TITLE.test(name) && isVaried();
    return name === "row" || NAMES_TITLE.test(name) || (!LABELS.test(name) && isVaried());
  });
}
