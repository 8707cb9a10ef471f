// R's data frames and Bioconductor's DataFrames, as annotations.
import { type LabelList, pickEntries } from "../../core/index.js";
import type { Categories, Columns } from "../counts/annotations.js";
import { makeUnique } from "../counts/names.js";
import { classesOf, itemsOf, MISSING_INTEGER, keptNumbers, type RValue, slot, stringsOf, withNaN } from "./values.js";

/** Those that are text. A frame without them numbers its rows. */
export function rowNamesOf(frame: RValue): string[] | undefined {
  return stringsOf(slot(frame, "row.names")) ?? stringsOf(slot(frame, "rownames"));
}

/** The columns that hold one number, boolean, string or category for each row. */
export function itemColumns(items: Map<string, RValue>, rows: number): Columns {
  const columns = [...items].map(
    ([name, value]) => [name, expanded(value, rows) ?? vectorColumn(value, rows)] as const,
  );
  return Object.fromEntries(columns.filter((entry): entry is [string, LabelList] => entry[1] !== undefined));
}

export function frameColumns(frame: RValue, rows: number): Columns {
  return itemColumns(itemsOf(frame), rows);
}

function vectorColumn(value: RValue, rows: number): LabelList | undefined {
  // bit64 keeps its integers in the bits of doubles, which would read as other numbers.
  if (!("length" in value) || value.length !== rows || classesOf(value).includes("integer64")) return undefined;
  if (value.type === "character") return [...value.content()];
  const numbers = keptNumbers(value);
  if (!numbers) return undefined;
  if (value.type === "logical") return Array.from(numbers, (flag) => (flag === MISSING_INTEGER ? null : flag !== 0));
  const levels = stringsOf(slot(value, "levels"));
  return levels ? categoriesOf(withNaN(numbers), levels, classesOf(value).includes("ordered")) : withNaN(numbers);
}

function categoriesOf(numbers: Float64Array, levels: string[], ordered: boolean): Categories {
  const codes = Int32Array.from(numbers, (code) => {
    if (Number.isNaN(code)) return -1;
    if (code >= 1 && code <= levels.length) return code - 1;
    throw new Error(`a factor of ${levels.length} levels has the code ${code}`);
  });
  return { kind: "factor", levels: makeUnique(levels), codes, ...(ordered && { ordered }) };
}

/** Bioconductor's `Rle` has each run of equal values once. */
function expanded(value: RValue, rows: number): LabelList | undefined {
  const lengths = keptNumbers(slot(value, "lengths"));
  const runs = lengths && vectorColumn(slot(value, "values"), lengths.length);
  if (!lengths || !runs) return undefined;
  const runOfRow: number[] = [];
  for (const [run, length] of lengths.entries()) {
    for (let left = length; left > 0 && runOfRow.length <= rows; left--) runOfRow.push(run);
  }
  return runOfRow.length === rows ? (pickEntries(runs, runOfRow) as LabelList) : undefined;
}
