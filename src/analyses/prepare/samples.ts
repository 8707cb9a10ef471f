// What is known of the samples: their sheet, and the level of each column that the others are compared with.
import {
  type DataFrame,
  didYouMean,
  EigengeneError,
  errorFrom,
  factor,
  findLevels,
  is,
  isRecord,
  type Labels,
  type ModelData,
  readArgument,
  readFrame,
  refuseOptions,
  say,
  show,
  showList,
} from "../../core/index.js";
import { columnNamed, matchRows, searchColumns } from "../../describe/index.js";
import type { AnnotatedMatrix, Columns } from "../../io/index.js";
import { type Annotated, keepColumns, keepRows, readAnnotated } from "./annotated.js";

/** One row of a sheet may stand for all the lanes of a library. */
const MOST_LANES = 8;

/**
 * Joins a sample sheet to a matrix: as `rowData` if it lists a larger share of the rows, and otherwise as `colData`.
 * Samples are matched by name, as by `matchRows`, and never by order. Throws if a sample has no row in the sheet, or
 * several. The sheet's other rows are ignored.
 *
 * @example
 * const counts = await readMatrix(new Blob(["gene,a,b\nACTB,9,8\nLYZ,0,6"]));
 * withSamples(counts, { id: ["b", "a"], drug: ["yes", "no"] }).colData.drug;
 */
export function withSamples(x: AnnotatedMatrix | Annotated, sheet: DataFrame, ...extra: []): Annotated {
  refuseOptions("withSamples", extra);
  const whole = readAnnotated("withSamples", x);
  const frame = readFrame("withSamples", "sheet", sheet);
  // A sheet cannot list most of a side that is far longer than itself, so thousands of genes are not searched.
  const share = (names: string[] = []): number => {
    const sought = names.slice(0, MOST_LANES * frame.rows);
    const { absent = sought } = searchColumns("withSamples", [...frame.columns], sought) ?? {};
    return (sought.length - absent.length) / names.length || 0;
  };
  const { rowNames, colNames } = whole;
  const [names, side] =
    share(rowNames) > share(colNames) ? [rowNames, "rowData" as const] : [colNames, "colData" as const];
  if (!names) {
    const message = "a sample sheet is matched by name, but the file's samples have none. Give it a header.";
    throw new EigengeneError("invalid-argument", "withSamples", message);
  }
  try {
    return { ...whole, [side]: { ...whole[side], ...matchRows(sheet, names) } };
  } catch (error) {
    if (!(error instanceof EigengeneError)) throw error;
    throw errorFrom({
      ...error.diagnostic,
      caller: "withSamples",
      problem: say`in the sample sheet, ${error.diagnostic.problem}`,
    });
  }
}

/**
 * The matrix without the samples of these names, be they its columns or its rows. Throws if a name is unknown, or if no
 * sample would be left.
 *
 * @example
 * withoutSamples(await readMatrix(new Blob(["gene,a,b,c\nACTB,9,8,2\nLYZ,0,1,6"])), ["b"]).colNames;
 */
export function withoutSamples(x: AnnotatedMatrix | Annotated, names: string[], ...extra: []): Annotated {
  const caller = "withoutSamples";
  refuseOptions(caller, extra);
  const whole = readAnnotated(caller, x);
  const unwanted = readArgument(caller, "names", names, is.arrayOf(is.string()));
  const { rowNames = [], colNames = [] } = whole;
  const areRows = unwanted.some((name) => rowNames.includes(name) && !colNames.includes(name));
  const known = areRows ? rowNames : colNames;
  const stray = unwanted.find((name) => !known.includes(name));
  if (stray !== undefined) {
    const hint = didYouMean(stray, areRows ? known : [...colNames, ...rowNames]);
    throw new EigengeneError(
      "invalid-argument",
      caller,
      say`there is no sample ${{ sample: stray }} to leave out.${hint}`,
    );
  }
  const kept = [...known.keys()].filter((at) => !unwanted.includes(known[at]));
  if (kept.length > 0) return areRows ? keepRows(whole, kept) : keepColumns(whole, kept);
  throw new EigengeneError("degenerate-data", caller, "no sample would be left.", ["name fewer"]);
}

/**
 * The data, with the given level of each column made its first, like R's `relevel`. Models compare the others with it.
 * A list of levels puts those first, in that order, for figures and tables too. Throws if a column lacks a level.
 *
 * @example
 * withBaselines({ drug: ["placebo", "aspirin", "placebo"] }, { drug: "placebo" }).drug
 */
export function withBaselines(data: ModelData, baselines: Record<string, string | string[]>, ...extra: []): Columns {
  refuseOptions("withBaselines", extra);
  const frame = readFrame("withBaselines", "data", data);
  if (!isRecord(baselines)) {
    const message = `baselines must be like { group: "control" }, but got ${show(baselines)}.`;
    throw new EigengeneError("invalid-argument", "withBaselines", message);
  }
  const changed = Object.entries(baselines).map(([name, given]): [string, Labels] => {
    const column = factor(columnNamed("withBaselines", frame, name) as Labels);
    const wanted = [given].flat().map(String);
    const places = [...findLevels(wanted, column.levels)];
    if (places.includes(-1)) {
      const message = `column ${show(name)} has no ${show(wanted[places.indexOf(-1)])} to be its baseline. It has ${showList(column.levels)}.`;
      throw new EigengeneError("invalid-argument", "withBaselines", message);
    }
    const levels = new Set([...places.map((place) => column.levels[place]), ...column.levels]);
    return [name, factor(column, { levels: [...levels] })];
  });
  return Object.fromEntries([...frame.columns, ...changed]) as Columns;
}
