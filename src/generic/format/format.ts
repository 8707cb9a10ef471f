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
  /** Significant digits, from 1 to 17; a p-value has one fewer. By default 5. Those before the point are all kept. */
  digits?: number;
  /**
   * The most rows of a table that are printed; a vector shows three times as many values. By default 40. What is cut
   * short ends with a count of the rest, and `Infinity` prints it all.
   */
  maxRows?: number;
  /**
   * The most columns of a matrix or data frame that are printed. By default 12. More make longer lines, which are not
   * wrapped.
   */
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
 * A text summary of anything that the library returns, like R's `print` and `summary`. The layout may change, so take
 * numbers from the result's fields.
 *
 * - A result with a `kind` gives its summary, and then its `warnings`.
 * - A matrix, an array of rows or a data frame gives a table, and a vector or a factor its values.
 * - Any other object is printed field by field, three levels deep.
 *
 * A p-value keeps its digits down to 1e-300, where R prints `< 2.2e-16`; a smaller one is `< 1e-300`, never 0. That
 * goes for a table's columns `pValue` and `pAdj` too. Control characters are spelt out, as in `\u001b`. A promise, or a
 * result that has lost a field, is an error.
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
