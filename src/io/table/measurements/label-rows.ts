// Rows of words among the rows of numbers, as MetaboAnalyst has each sample's class under its name.
import { type TableHeading, NAMES_TITLE } from "../heading.js";
import { isFilled, type Row } from "../input/row.js";
import { looksNumeric, type Notation } from "../values.js";
import { GROUPS } from "./vocabulary.js";

/** Under any name but a known one, labels come within this many rows of the header. */
const FIRST_ROWS = 5;

export interface LabelRow {
  name: string;
  row: Row;
}

export function findLabelRows(sample: Row[], { titles }: TableHeading, notation: Notation): LabelRow[] {
  const isWord = (field: string): boolean => notation.number(field) === undefined && !looksNumeric(field);
  const usual = sample.findLast(({ fields }) => fields.slice(1).some(looksNumeric))?.fields ?? [];
  const namer = titles.findIndex((title, col) => {
    const field = usual[col] ?? "";
    return (col === 0 && !title) || NAMES_TITLE.test(title) || (isFilled(field) && isWord(field));
  });
  const numeric = [...usual.keys()].filter((col) => col !== namer && looksNumeric(usual[col]));
  if (namer < 0 || numeric.length < 2) return [];
  const rows = sample.filter((row, at) => {
    const name = row.field(namer).trim();
    if (at >= FIRST_ROWS && !(GROUPS.test(name) && isWord(row.field(numeric[0])))) return false;
    if (!GROUPS.test(name) && looksNumeric(row.field(numeric[0]))) return false;
    const labels = numeric.map((col) => row.fields[col].trim()).filter(isFilled);
    if (GROUPS.test(name)) return labels.some(isWord);
    // Words that are all different are a header, and words that are all alike are units or stand for missing values.
    const distinct = new Set(labels).size;
    const areGroups = distinct > 1 && 2 * distinct <= labels.length && labels.every(isWord);
    return at < FIRST_ROWS && areGroups && isFilled(name) && !NAMES_TITLE.test(name) && !/^units?$/i.test(name);
  });
  return rows.map((row) => ({ name: row.fields[namer].trim(), row }));
}
