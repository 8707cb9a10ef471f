// From the fields of a column to its type and its values.
import { option, type Phrase, say, set, unifySpellings } from "../../core/index.js";
import type { Spellings } from "./fields.js";
import { NAMES_TITLE } from "./heading.js";
import type { ColumnType, TableSettings } from "./options.js";
import { AMBIGUOUS, isIdentifier, looksNumeric, MISSING, type Notation } from "./values.js";
import type { Refusal } from "../source/file.js";

/** Numbers, with `NaN` where one is missing, or else text or booleans with `null`. */
export type TableColumn = Float64Array | (string | null)[] | (boolean | null)[];

/**
 * A data frame: columns of one length, by name. JavaScript lists names that are whole numbers first, whatever their
 * place in the file.
 */
export type Table<Name extends string = string> = Record<Name, TableColumn>;

/** "<0.1", "5%" and "2 mg" differ as numbers do, so all such count as one word. */
const QUALIFIED = /^([<>≤≥~]=? ?-?[\d.,]+|-?[\d.,]+(%|\*+| \S+))$/;

/** Every number in any notation is like this, and few names are. */
const MAY_BE_NUMBER = /^[-+−]?(inf|[\d.,'\s]+(e[-+]?\d+)?$)/i;

const BOOLEAN = /^(true|false)$/i;

/**
 * A column is numeric if it has as many numbers as different words, so that its words are reported and do not make it
 * a factor. There is no type for a column in which everything is missing.
 */
export function guessType(title: string, { texts, counts }: Spellings, notation: Notation): ColumnType | undefined {
  let mostNumbers = 0;
  for (let at = 0; at < texts.length; at++) if (MAY_BE_NUMBER.test(texts[at].trim())) mostNumbers += counts[at];
  const words = new Set<string>();
  let numbers = 0;
  let hasSigns = false;
  for (let at = 0; at < texts.length; at++) {
    const field = texts[at];
    const number = notation.number(field);
    if (number !== undefined && !Number.isNaN(number)) {
      numbers += counts[at];
      continue;
    }
    const text = field.trim();
    if (number !== undefined) hasSigns ||= notation.text(text) !== null && !/^(NA|nan|NaN|null)$/.test(text);
    else if (isIdentifier(text)) return "text";
    else if (looksNumeric(text)) numbers += counts[at];
    else words.add(QUALIFIED.test(text) ? "a number and more" : text);
    // The numbers cannot match these, and there are more of them than ways to spell a boolean.
    if (words.size > Math.max(mostNumbers, 48)) return "text";
  }
  if (numbers > 0 && words.size > 0 && NAMES_TITLE.test(title)) return "text";
  if (numbers > 0) return numbers >= words.size ? "number" : "text";
  if (hasSigns) return "text";
  if (words.size === 0) return undefined;
  return [...words].every((word) => BOOLEAN.test(word)) ? "boolean" : "text";
}

/**
 * The place of a number such as 1.200 that may well be twelve hundred, or -1. Every mark in its column could group
 * thousands, and either it has zeros that its neighbours go without, or semicolons cast doubt on a point.
 */
export function findGrouped(fields: string[], delimiter: string | undefined, isMarkKnown: boolean): number {
  if (delimiter !== ";" && delimiter !== "\t") return -1;
  if (!fields.every((field) => !/\d[.,]\d/.test(field) || AMBIGUOUS.test(field))) return -1;
  if (delimiter === ";" && !isMarkKnown) return fields.findIndex((field) => AMBIGUOUS.test(field));
  if ((delimiter === "\t" && isMarkKnown) || !fields.some((field) => /^[1-9]\d{0,2}$/.test(field))) return -1;
  return fields.findIndex((field) => AMBIGUOUS.test(field) && field.endsWith("0"));
}

/** `stray` makes the error for the field in a row that is not of the type. */
export function convert(
  fields: string[],
  type: ColumnType,
  notation: Notation,
  stray: (row: number) => Error,
): TableColumn {
  const refuse = (row: number): never => {
    throw stray(row);
  };
  if (type === "number") return Float64Array.from(fields, (field, row) => notation.anyNumber(field) ?? refuse(row));
  const texts = fields.map((field) => notation.text(field));
  if (type === "text") return unifySpellings(texts);
  return texts.map((text, row) => {
    if (text === null) return null;
    return /^(true|false|t|f|yes|no|1|0)$/i.test(text) ? /^[ty1]/i.test(text) : refuse(row);
  });
}

/** A field that is not of its column's type. */
interface Stray {
  field: string;
  line: number;
  column: string;
  type: ColumnType;
}

/** Says what is wrong with a field, and which option would accept it. */
export function strayField(refusal: Refusal, settings: TableSettings, { field, line, column, type }: Stray): Error {
  const text = field.trim();
  const found = say`has ${{ text }} at line ${{ line }}, in the ${type === "number" ? "numeric" : type} column ${{ column }}.`;
  const setType = (wanted: ColumnType): Phrase =>
    set("columnTypes", Object.fromEntries([...(settings.columnTypes ?? []), [column, wanted]]));
  if (isIdentifier(text)) {
    return refusal(found, [
      "correct it",
      say`${setType("text")} if the column holds identifiers`,
      say`${setType("number")} if not`,
    ]);
  }
  if (type !== "number" || !looksNumeric(text)) {
    const missing = set("missing", [settings.missing ?? MISSING, text].flat());
    return refusal(found, ["correct it", say`${missing} if it stands for no value`, setType("text")]);
  }
  if (!AMBIGUOUS.test(text)) {
    const problem = say`${found} Its marks differ from those of plain numbers in this file.`;
    return refusal(problem, ["correct it", say`${set("decimal")} and ${option("thousands")}`, setType("text")]);
  }
  const mark = text.includes(",") ? "," : ".";
  const problem = say`${found} Its ${{ mark }} may be a decimal mark or group thousands.`;
  return refusal(problem, [
    set("decimal", mark),
    set("thousands", mark),
    setType("text"),
    "save it without marks between thousands",
  ]);
}
