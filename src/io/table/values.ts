// What the text of a field means.
import type { Spellings } from "./fields.js";
import type { TableSettings } from "./options.js";

export const MISSING = ["NA", "N/A", "#N/A"];

/** Among numbers these are missing too. Among words, "Na" is sodium and "-" a strand. */
const MISSING_NUMBER = /^(na|#?n\/a|<na>|-?nan|null|none|missing|#(div\/0!|num!|value!|null!|nv)|[-–—.?]|--)$/i;

const NUMBER = /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i;
const INFINITY = /^[-+]?inf(inity)?$/i;
const ANY_NUMBER = /^[-+−]?((\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)?|\d{1,3}([.,'\s]\d{3})+([.,]\d+)?)$/i;

const DECIMAL = /^\s*[-+−]?\d*[.,]\d+(e[-+]?\d+)?\s*$/i;

/** A mark that could be either a decimal one or between thousands. */
export const AMBIGUOUS = /^[-+]?[1-9]\d{0,2}[.,]\d{3}$/;

/** A number and then its unit, as in "99%" or "2.5 mg/dl". */
export const WITH_UNIT = /^([-+−\d.,]*\d)\s?([%‰°\p{L}]\S*)$/u;

/** Whether a field is a number in any country's notation. */
export function looksNumeric(field: string): boolean {
  return ANY_NUMBER.test(field.trim());
}

export function isValue(field = ""): boolean {
  return looksNumeric(field) || /^(NA|NaN|-?Inf)$/.test(field);
}

/** Whether a workbook's field is a number that it stores as one. Those have a point, whatever was typed elsewhere. */
function isStored(field: string): boolean {
  return /^-?\d+\.\d+(e[-+]\d+)?$/.test(field);
}

/** A workbook's text, as a field. A space, which is trimmed later, keeps it from passing for a stored number. */
export function markAsText(text: string): string {
  return isStored(text) ? `${text} ` : text;
}

/** Whether there is a point or a comma between a field's ends. */
export function hasInnerMark(field: string): boolean {
  return /.[.,]./.test(field);
}

/** Digits that would not come back from a float: they have a leading zero, or there are too many. */
export function isIdentifier(field: string): boolean {
  return /^\d+$/.test(field) && String(Number(field)) !== field;
}

/** Takes off the apostrophe that keeps a spreadsheet from running text as a formula. */
export function unguard(field: string): string {
  return field[0] !== "'" ? field : field.replace(/^'(?='*(\s*[=+\-@]|[\t\n]))/, "");
}

/** The most frequent value, or the largest such. */
export function commonest(values: number[]): number {
  const counts = new Map<number, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort(([a, ofA], [b, ofB]) => ofB - ofA || b - a)[0]?.[0] ?? 0;
}

/** The mark that more fields have where it cannot be one between thousands, if any has one. */
export function guessDecimal(columns: Spellings[], isWorkbook: boolean): "." | "," | undefined {
  const votes = { ".": 0, ",": 0 };
  for (const { texts, counts } of columns) {
    for (let at = 0; at < texts.length; at++) {
      const field = texts[at];
      if (!DECIMAL.test(field) || AMBIGUOUS.test(field.trim()) || (isWorkbook && isStored(field))) continue;
      votes[field.includes(",") ? "," : "."] += counts[at];
    }
  }
  if (votes["."] + votes[","] === 0) return undefined;
  return votes[","] > votes["."] ? "," : ".";
}

/** How a file writes its numbers and its missing values. */
export class Notation {
  readonly decimal: string;
  /** The numbers, such as -999, that stand for a missing value in some spelling. */
  readonly codes: number[];
  private readonly thousands: string | undefined;
  private readonly missing: Set<string>;
  private readonly longestMissing: number;
  private readonly isWorkbook: boolean;

  constructor({ decimal = ".", thousands, missing = MISSING }: TableSettings, isWorkbook = false) {
    this.isWorkbook = isWorkbook;
    this.decimal = decimal;
    this.thousands = thousands;
    this.missing = new Set(["", missing].flat().map((spelling) => spelling.trim()));
    this.longestMissing = [...this.missing].reduce((most, { length }) => Math.max(most, length), 0);
    this.codes = [...this.missing].filter(looksNumeric).map((code) => Number(code.replace(",", ".")));
  }

  text(field: string): string | null {
    const text = field.trim();
    // A look in the set would first hash the whole text.
    return text.length <= this.longestMissing && this.missing.has(text) ? null : unguard(text);
  }

  /** The number in a field, NaN if it is missing, or nothing if it is text. The kernel must agree on those that it reads. */
  number(field: string): number | undefined {
    const text = field.trim();
    return isIdentifier(text) && !this.missing.has(text) ? undefined : this.anyNumber(field);
  }

  /** As `number`, but `007` is 7. */
  anyNumber(field: string): number | undefined {
    let text = field.trim();
    if (this.missing.has(text)) return NaN;
    if (this.isWorkbook && isStored(field)) return Number(field);
    if (this.thousands) text = this.ungroup(text, this.thousands);
    if (this.decimal === ",") text = text.replace(/[.,]/g, (mark) => (mark === "," ? "." : ","));
    if (text[0] === "−") text = `-${text.slice(1)}`;
    if (NUMBER.test(text)) return Number(text);
    if (INFINITY.test(text)) return text[0] === "-" ? -Infinity : Infinity;
    return MISSING_NUMBER.test(field.trim()) ? NaN : undefined;
  }

  /** Only groups of three are joined, so that "1,5" does not become 15. */
  private ungroup(text: string, mark: string): string {
    const groups = text.split(mark === " " ? /\s/ : mark);
    const isGrouped =
      /^[-+−]?[1-9]\d{0,2}$/.test(groups[0]) && groups.slice(1).every((group) => /^\d{3}(?!\d)/.test(group));
    return isGrouped ? groups.join("") : text;
  }
}
