import { countOf, isList, isMissing, type Matrix, plainText, type Shape, show } from "../../core/index.js";
import { alignColumns, type TextColumn, wrapCells } from "./layout.js";
import { formatColumn, formatNumber, formatPValue } from "./numbers.js";

/** A line, a table or several lines. One that is empty, `false` or `undefined` is left out. */
export type Text = string | false | undefined;

/** A table's heading and its values. Text is aligned left and numbers right; `undefined` is a blank cell. */
export type TableColumn = readonly [heading: string, values: ArrayLike<unknown>, style?: "p"];

/** A heading for each field that is to be a column, in their order. */
type Headings<Row> = { [Field in keyof Row]?: string };

export interface Style {
  digits: number;
  maxRows: number;
  maxCols: number;
}

/** A vector's values run on across the page, so this many are shown for each row that a table may have. */
const VALUES_PER_ROW = 3;

/** The pieces that every formatter is made of, in the style that the user asked for. */
export class Printer {
  readonly style: Style;

  constructor(style: Style) {
    this.style = style;
  }

  number(value: number): string {
    return formatNumber(value, this.style.digits);
  }

  /** "0.0312", "4.1e-87" or "< 1e-300": never a bare 0. */
  pValue(p: number): string {
    return formatPValue(p, Math.max(this.style.digits - 1, 1));
  }

  /** "p-value = 0.0312" or "p-value < 1e-300". */
  pEquals(p: number, name = "p-value"): string {
    return `${name} = ${this.pValue(p)}`.replace("= <", "<");
  }

  /** A fraction as "95%". */
  percent(fraction: number): string {
    return `${this.number(100 * fraction)}%`;
  }

  /** "[1.25, 3.50]". */
  interval(limits: readonly number[]): string {
    return `[${formatColumn(limits, this.style.digits).join(", ")}]`;
  }

  /** "1 row", "2,700 rows". */
  count(count: number, noun: string, plural?: string): string {
    return countOf(count, noun, plural);
  }

  /** One value of any type, on one line. Users' names and labels go through here. */
  value(value: unknown): string {
    if (typeof value === "number") return this.number(value);
    // An accent that follows its letter would count as a column of its own.
    if (typeof value === "string") return plainText(value).normalize();
    return isList(value) && value.length <= this.style.maxCols && !Array.from(value).some(isList)
      ? `[${this.list(value)}]`
      : show(value);
  }

  /** "a, b, c", cut short if it is long. */
  list(values: ArrayLike<unknown>): string {
    const shown = firstOf(values, this.style.maxRows).map((value) => this.value(value));
    return [...shown, ...leftOut(values.length - shown.length, "value")].join(", ");
  }

  /** "t = 2.1, df = 18", without the entries that are `undefined`. */
  equations(values: Readonly<Record<string, number | string | undefined>>): string {
    const given = Object.entries(values).filter(([, value]) => value !== undefined);
    return given.map(([name, value]) => `${plainText(name)} = ${this.value(value)}`).join(", ");
  }

  /** One paragraph of the lines that are there. */
  lines(...lines: Text[]): string {
    return lines.filter(Boolean).join("\n");
  }

  /** The line that counts the rows left out as incomplete, if any were. */
  omitted(count = 0, noun = "observation"): Text {
    return count > 0 && `${countOf(count, noun)} omitted as incomplete`;
  }

  /** Values in aligned rows, cut short if they are many. */
  vector(values: ArrayLike<unknown>): string {
    const { cells } = this.column(firstOf(values, VALUES_PER_ROW * this.style.maxRows));
    return [...wrapCells(cells), ...leftOut(values.length - cells.length, "value")].join("\n");
  }

  /** Columns under their headings, cut short past `maxRows`. `rows` is for columns that hold only the first ones. */
  table(columns: readonly TableColumn[], rows = columns[0]?.[1].length ?? 0): string {
    const shown = Math.min(columns[0]?.[1].length ?? 0, this.style.maxRows);
    const headed = columns.map(([heading, values, style]) => {
      const { cells, alignLeft } = this.column(firstOf(values, shown), style);
      return { cells: [plainText(heading), ...cells], alignLeft };
    });
    return [...alignColumns(headed), ...leftOut(rows - shown, "row")].join("\n");
  }

  /** The size of each cluster or the like, beside its number from 0, and any further columns. */
  sizes(heading: string, sizes: Int32Array, ...columns: TableColumn[]): string {
    return this.table([[heading, [...sizes.keys()]], ["Size", sizes], ...columns]);
  }

  /** A table of the fields that `headings` names, by default all that are one value. */
  records<Row extends object>(rows: readonly Row[], headings?: Headings<Row>): string {
    return this.table(recordColumns(rows, headings));
  }

  /** A matrix under its names or indices, cut short past `maxRows` and `maxCols`. */
  matrix(x: Matrix, style?: "p"): string {
    return this.grid(x, (row, col) => x.data[row * x.cols + col], style);
  }

  /** A matrix under a line that says what it is. */
  titled(title: string, x: Matrix): string {
    return this.lines(title, this.matrix(x));
  }

  /** As `matrix`, for entries that are looked up. Only those that are shown are asked for. */
  grid(shape: Shape, entry: (row: number, col: number) => unknown, style?: "p"): string {
    const rows = Array.from({ length: Math.min(shape.rows, this.style.maxRows) }, (_, row) => row);
    const columns = Array.from({ length: Math.min(shape.cols, this.style.maxCols) }, (_, col): TableColumn => {
      const heading = shape.colNames?.[col] ?? `[${col}]`;
      return [heading, rows.map((row) => entry(row, col)), style ?? styleOf(heading)];
    });
    const names: TableColumn = ["", rows.map((row) => shape.rowNames?.[row] ?? `[${row}]`)];
    // A first column of labels tells the rows apart better than their indices do.
    const isLabelled = !shape.rowNames && typeof columns[0]?.[1][0] === "string";
    const table = this.table(isLabelled ? columns : [names, ...columns], shape.rows);
    return this.lines(table, ...leftOut(shape.cols - columns.length, "column"));
  }

  private column(values: unknown[], style?: "p"): TextColumn {
    const numbers = values.filter((value) => typeof value === "number");
    const texts = style === "p" ? numbers.map((p) => this.pValue(p)) : formatColumn(numbers, this.style.digits);
    let next = 0;
    const cells = values.map((value) => {
      if (value === undefined) return "";
      return typeof value === "number" ? texts[next++] : this.value(value);
    });
    return { cells, alignLeft: values.some((value) => typeof value !== "number" && !isMissing(value)) };
  }
}

/** `pValue` and `pAdj` are printed as p-values. */
export function recordColumns<Row extends object>(rows: readonly Row[], headings?: Headings<Row>): TableColumn[] {
  const named: Partial<Record<keyof Row, unknown>> = headings ?? rows[0] ?? {};
  const fields = (Object.keys(named) as (keyof Row & string)[]).filter((field) => typeof named[field] !== "object");
  return fields.map((field) => [headings?.[field] ?? field, rows.map((row) => row[field]), styleOf(field)]);
}

function styleOf(field: string): "p" | undefined {
  return field === "pValue" || field === "pAdj" ? "p" : undefined;
}

function firstOf(values: ArrayLike<unknown>, count: number): unknown[] {
  return Array.from({ length: Math.min(values.length, count) }, (_, i) => values[i]);
}

function leftOut(count: number, noun: string): string[] {
  return count > 0 ? [`… and ${countOf(count, `more ${noun}`)}`] : [];
}
