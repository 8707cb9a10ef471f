// From the values that a Parquet column stores to those of a table.
import type { ParquetParsers, SchemaElement } from "hyparquet";
import type { TableColumn } from "../../column.js";
import { isoText } from "../workbook/dates.js";

type Unit = "MILLIS" | "MICROS" | "NANOS";

/** The digits of a fraction of a second. */
const DIGITS: Record<Unit, number> = { MILLIS: 3, MICROS: 6, NANOS: 9 };

const DAY = 86_400_000;

/** As a workbook's dates are, in ISO 8601 without the parts that are zero. No digit of a second is lost. */
function instantText(ticks: bigint, unit: Unit): string {
  const perSecond = 10n ** BigInt(DIGITS[unit]);
  const fraction = ((ticks % perSecond) + perSecond) % perSecond;
  const whole = new Date(1000 * Number((ticks - fraction) / perSecond)).toISOString().slice(0, -".000Z".length);
  const digits = String(fraction).padStart(DIGITS[unit], "0");
  return isoText(`${whole}.${digits.replace(/(?<=^(\d{3})+)(000)+$/, "")}`);
}

export const PARSERS: Partial<ParquetParsers> = {
  timestampFromMilliseconds: (ticks) => instantText(ticks, "MILLIS"),
  timestampFromMicroseconds: (ticks) => instantText(ticks, "MICROS"),
  timestampFromNanoseconds: (ticks) => instantText(ticks, "NANOS"),
  dateFromDays: (days) => isoText(new Date(days * DAY).toISOString()),
};

/** Turns a value that is not null into a number, a BigInt, a boolean or text. Anything else is left as it is. */
export type Decoder = (stored: unknown) => unknown;

/** It changes `element`, so that hyparquet hands over as they are stored the values that it would round or parse. */
export function takeOver(element: SchemaElement): Decoder {
  const { converted_type: legacy, logical_type: logical } = element;
  if (logical?.type === "DATE") element.converted_type = "DATE";
  if (legacy === "JSON") element.converted_type = "UTF8";
  if (logical?.type === "DECIMAL" || legacy === "DECIMAL") {
    const scale = logical?.type === "DECIMAL" ? logical.scale : (element.scale ?? 0);
    element.converted_type = undefined;
    return (stored) => {
      const digits = stored instanceof Uint8Array ? fromBigEndian(stored) : (stored as number | bigint);
      return scale === 0 ? digits : Number(`${digits}e${-scale}`);
    };
  }
  const unit = logical?.type === "TIME" ? logical.unit : (/^TIME_(.+)/.exec(legacy ?? "")?.[1] as Unit | undefined);
  if (unit) return (ticks) => instantText(BigInt(ticks as number | bigint), unit).split("T")[1] ?? "00:00:00";
  return (stored) => (stored instanceof Uint8Array ? textOrBytes(stored) : stored);
}

function fromBigEndian(bytes: Uint8Array): bigint {
  const unsigned = bytes.reduce((total, byte) => 256n * total + BigInt(byte), 0n);
  return BigInt.asIntN(8 * bytes.length, unsigned);
}

/** Old writers store text as bare bytes. */
function textOrBytes(bytes: Uint8Array): unknown {
  const text = new TextDecoder().decode(bytes);
  return /[\0\ufffd]/.test(text) ? bytes : text;
}

/**
 * The pages of a column as one, or nothing if it holds what is no number, text or boolean. Whole numbers are text if a
 * float would round any of them, as identifiers are in a CSV file.
 */
export function joinPages(pages: ArrayLike<unknown>[], rows: number, decode: Decoder): TableColumn | undefined {
  const numbers = asNumbers(pages, rows, decode);
  if (numbers) return numbers;
  const values = pages.flatMap((page) => Array.from(page, (stored) => (stored === null ? null : decode(stored))));
  if (values.includes(undefined)) throw new Error("a value is not in its column's dictionary");
  if (values.some((value) => typeof value === "object" && value !== null)) return undefined;
  return values.map((value) => (typeof value === "bigint" ? String(value) : value)) as TableColumn;
}

function asNumbers(pages: ArrayLike<unknown>[], rows: number, decode: Decoder): Float64Array | undefined {
  let numbers: Float64Array | undefined;
  let row = 0;
  for (const page of pages) {
    for (let at = 0; at < page.length; at++) {
      const value = page[at] === null ? NaN : decode(page[at]);
      const isExact = typeof value === "number" || (typeof value === "bigint" && Number.isSafeInteger(Number(value)));
      if (!isExact) return undefined;
      numbers ??= new Float64Array(rows);
      numbers[row++] = Number(value);
    }
  }
  return numbers ?? new Float64Array(0);
}
