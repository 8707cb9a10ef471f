import {
  EigengeneError,
  is,
  isResult,
  methodFor,
  plainLines,
  readingFields,
  readOptions,
  type Result,
  type Rules,
  show,
} from "../../core/index.js";
import { formatData, formatWarnings } from "./data.js";
import { FORMATTERS } from "./formatters.js";
import { Printer, type Text } from "./printer.js";
import { formatFit } from "./subjects/coefficients.js";
import { formatDescribed } from "./subjects/linear-models.js";

export interface FormatOptions {
  /** Significant digits; a p-value has one fewer. By default 5. */
  digits?: number;
  /** The most rows of a table that are printed. By default 40; `Infinity` prints them all. */
  maxRows?: number;
  /** The most columns of a matrix or data frame that are printed. By default 12. */
  maxCols?: number;
}

const FORMAT_OPTIONS = {
  digits: is.integer({ min: 1, max: 17 }).or(5),
  maxRows: is.numberOrInfinity({ min: 1 }).or(40),
  maxCols: is.numberOrInfinity({ min: 1 }).or(12),
} satisfies Rules<FormatOptions>;

/** Objects within objects are opened to this depth, which also ends a cycle. */
const DEEPEST = 3;

/**
 * A readable text summary of any result, matrix, vector, factor or data frame, with the result's warnings.
 *
 * @example
 * format([{ gene: "CD3E", pValue: 3.2e-41 }, { gene: "LYZ", pValue: 0.27 }], { digits: 3 })
 */
export function format(result: unknown, options?: FormatOptions): string {
  const { digits, maxRows, maxCols } = readOptions("format", options, FORMAT_OPTIONS);
  if (result instanceof Promise) throw new EigengeneError("invalid-argument", "format", `result is ${show(result)}.`);
  const print = new Printer({ digits, maxRows: Math.floor(maxRows), maxCols: Math.floor(maxCols) });
  return plainLines(formatAny(result, print, 0));
}

function formatAny(value: unknown, print: Printer, depth: number): string {
  const paragraphs = isResult(value)
    ? [...formatResult(value, print, depth), formatWarnings(value.warnings, print)]
    : (formatData(value, print) ?? formatFields(value as object, print, depth));
  return paragraphs.filter(Boolean).join("\n\n");
}

function formatResult(result: Result, print: Printer, depth: number): Text[] {
  const { kind } = result;
  const formatter = Array.isArray(result.description) ? formatDescribed : methodFor(FORMATTERS, result, formatFit);
  if (!formatter) {
    const fields = Object.fromEntries(
      Object.entries(result).filter(([name]) => !["kind", "warnings", "diagnostics"].includes(name)),
    );
    return [print.value(kind), formatAny(fields, print, depth)];
  }
  return readingFields("format", result, () => Reflect.apply(formatter, undefined, [result, print]) as Text[]);
}

/** Each field after its name, or under it where it takes several lines. */
function formatFields(value: object, print: Printer, depth: number): Text[] {
  if (depth === DEEPEST) return [print.value(value)];
  const fields = Object.entries(value).filter(([name, field]) => field !== undefined && name !== "diagnostics");
  const lines = fields.slice(0, print.style.maxRows).map(([name, field]) => {
    const isPValue = name === "pValue" && typeof field === "number";
    const text = isPValue ? print.pValue(field) : formatAny(field, print, depth + 1);
    return `${print.value(name)}:${text.includes("\n") ? `\n${text.replace(/^(?=.)/gm, "  ")}` : ` ${text}`}`;
  });
  const more = fields.length - lines.length;
  return [print.lines(...lines, more > 0 && `… and ${print.count(more, "more field")}`)];
}
