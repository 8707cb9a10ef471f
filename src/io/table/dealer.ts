import { TEXT_COLUMN, WHOLE_COLUMN } from "#generated/kernels";
import { didYouMean, option, pickNumbers, say, set, show } from "../../core/index.js";
import { convert, findGrouped, guessType, strayField, type TableColumn } from "./column.js";
import { type Fields, readFields, type Spellings, surveyColumns } from "./fields.js";
import { columnNames, type TableHeading } from "./heading.js";
import type { TableFile } from "./input/file.js";
import { isFilled, type Row } from "./input/row.js";
import type { ColumnType, TableSettings } from "./options.js";
import { guessDecimal, hasInnerMark, looksNumeric, Notation, WITH_UNIT } from "./values.js";

export interface ParsedColumn {
  name: string;
  /** Its values, or its place in the rows of numbers. */
  values: TableColumn | number;
}

export interface ParsedTable {
  heading: TableHeading;
  rows: number;
  columns: ParsedColumn[];
  /** The line of each row. */
  lines: number[];
  /** The lines above a GEO table. */
  series: Row[];
}

/** What a reader does with the columns. */
export interface ColumnPlan {
  /** The type that a column has by its title or its place, whatever it holds. */
  typeOf(title: string, col: number, heading: TableHeading): ColumnType | undefined;
  /** The first rows, without any that the reader takes for itself. */
  sift?(sample: Row[], heading: TableHeading): Row[];
  /** Takes the next rows of those columns that were numeric from the start, `width` numbers to a row. */
  take(numbers: Float64Array, width: number): void;
}

/** What is known of a table from its first rows. */
interface TableStart {
  heading: TableHeading;
  delimiter?: string;
  sample: Row[];
}

interface SpeltColumn extends Spellings {
  counts: number[];
  /** The place among `texts` of each row's field. */
  codes: number[];
}

const OTHER_MARK: Partial<Record<string, "." | ",">> = { ".": ",", ",": "." };

/**
 * Sorts the fields of each batch of rows by column. Those of numeric columns go to the reader as rows of numbers. The
 * others are kept as "spellings", each distinct text once, until the whole column can be judged.
 */
export class Dealer {
  /** The line of each row. */
  readonly lines: number[] = [];
  private readonly file: TableFile;
  private readonly heading: TableHeading;
  private readonly settings: TableSettings;
  private readonly delimiter: string | undefined;
  private readonly isMarkGiven: boolean;
  /** The decimal mark, once an option or a number has shown it. */
  private decimal: "." | "," | undefined;
  private notation: Notation;
  private readonly plan: ColumnPlan;
  private readonly names: string[];
  /** The types that are not guessed. */
  private readonly types: (ColumnType | undefined)[];
  private readonly numeric: number[] = [];
  /** Each column's place in the rows of numbers, or else its text. */
  private readonly places: (number | SpeltColumn)[] = [];
  private readonly units = new Map<number, string>();
  /** The numeric columns that have had only whole numbers so far. */
  private readonly whole = new Set<number>();
  /** How the kernel is to read each column. */
  private readonly marks: Uint8Array;

  constructor(file: TableFile, settings: TableSettings, { heading, delimiter, sample }: TableStart, plan: ColumnPlan) {
    const { columnTypes, thousands } = settings;
    const given = settings.decimal ?? (thousands && OTHER_MARK[thousands]);
    if (given && given === thousands) {
      const problem = say`cannot have ${show(given)} as both ${option("decimal")} and ${option("thousands")}.`;
      throw file.refusal(problem, ["change one"], "invalid-option");
    }
    const isWorkbook = file.format === "workbook";
    this.file = file;
    this.heading = heading;
    this.settings = settings;
    this.delimiter = delimiter;
    this.isMarkGiven = Boolean(given);
    this.names = columnNames(heading);
    const survey = this.survey(sample);
    this.decimal = given ?? guessDecimal(survey, isWorkbook);
    this.notation = new Notation({ ...settings, decimal: this.decimal }, isWorkbook);
    this.plan = plan;
    for (const name of columnTypes?.keys() ?? []) requireColumn(file, "columnTypes", name, this.names);
    this.types = this.names.map(
      (name, col) => columnTypes?.get(name) ?? plan.typeOf(heading.titles[col], col, heading),
    );

    this.marks = new Uint8Array(this.names.length).fill(TEXT_COLUMN);
    this.types.forEach((type, col) => {
      const isNumeric = (type ?? guessType(this.names[col], survey[col], this.notation)) === "number";
      this.places.push(isNumeric ? this.numeric.push(col) - 1 : { texts: [], counts: [], codes: [] });
      if (isNumeric && !given && !isWorkbook) this.whole.add(col);
    });
    if (sample.length > 0) this.refuseSecondHeader(sample);
    this.judgeMarks(sample, survey);
  }

  /** A code for a missing value must not stand for the other numbers of its form. */
  private survey(rows: Row[]): Spellings[] {
    return surveyColumns(this.file.caller, rows, this.names.length, new Notation(this.settings).codes.length === 0);
  }

  private refuseSecondHeader(sample: Row[]): void {
    const [{ fields, line }] = sample;
    const { numeric, notation, heading } = this;
    if (numeric.length < 2) return;
    const isWord = (col: number): boolean => notation.number(fields[col]) === undefined && !looksNumeric(fields[col]);
    if (numeric.every(isWord)) {
      const problem = say`has words in all its numeric columns at line ${{ line }}, such as ${{ text: fields[numeric[0]] }}.`;
      throw this.file.refusal(problem, [
        "remove the line if it holds units",
        say`${set("skip", line - 1)} if it is the header`,
      ]);
    }
    // Replicates or times, numbered under the titles of their groups.
    const isOnlyUnnamed =
      !isFilled(fields[0]) && sample.length > 1 && sample.slice(1).every((row) => isFilled(row.field(0)));
    if (isOnlyUnnamed && heading.hasHeader && new Set(heading.titles).size < heading.titles.length) {
      const problem = say`seems to have a second header at line ${{ line }}, under titles that repeat.`;
      throw this.file.refusal(problem, ["join the two lines", "name the row if it holds data"]);
    }
  }

  /** Judges the first marks in a column of whole numbers alike, however far down they come. */
  private judgeMarks(rows: Row[], survey: Spellings[]): void {
    const marked = [...this.whole].filter((col) => survey[col].texts.some(hasInnerMark));
    if (marked.length > 0 && !this.decimal) {
      const shown = guessDecimal(survey, false);
      // It is too late for a comma once a number has been read with a point.
      if (shown === "." || this.whole.size === this.numeric.length) this.decimal = shown;
      this.notation = new Notation({ ...this.settings, decimal: this.decimal });
    }
    for (const col of marked) this.whole.delete(col);
    const mark = this.notation.decimal.charCodeAt(0);
    for (const col of this.numeric) this.marks[col] = this.whole.has(col) ? WHOLE_COLUMN : mark;

    for (const col of marked) {
      const { texts } = survey[col];
      const grouped = this.findGrouped(texts);
      if (grouped < 0) continue;
      const line = firstLineWith(texts[grouped], col, rows);
      // Any fault above it is reported first.
      const above = rows.filter((row) => row.line < line);
      this.interpret(this.read(above), above);
      throw this.stray(texts[grouped], line, col);
    }
  }

  private findGrouped(texts: string[]): number {
    return this.isMarkGiven ? -1 : findGrouped(texts, this.delimiter, this.decimal !== undefined);
  }

  private stray(field: string, line: number, col: number, type: ColumnType = "number"): Error {
    return strayField(this.file.refusal, this.settings, { field, line, column: this.names[col], type });
  }

  add(rows: Row[]): void {
    let fields = this.read(rows);
    const { texts, columns } = fields.spellings;
    if (texts.some((text, at) => this.marks[columns[at]] === WHOLE_COLUMN && hasInnerMark(text))) {
      // This may change the notation. No column that is still whole afterwards has a mark in these rows.
      this.judgeMarks(rows, this.survey(rows));
      fields = this.read(rows);
    }
    this.dealUnread(fields, this.interpret(fields, rows));
    this.plan.take(fields.numbers, this.numeric.length);
    for (const { line } of rows) this.lines.push(line);
  }

  private read(rows: Row[]): Fields {
    return readFields(this.file.caller, rows, { marks: this.marks, codes: this.notation.codes });
  }

  /** For each spelling, its number or, once it is added to a column of text, its code there. */
  private interpret({ spellings: { texts, counts, columns } }: Fields, rows: Row[]): Float64Array {
    const meanings = new Float64Array(texts.length);
    for (let at = 0; at < texts.length; at++) {
      const text = texts[at];
      const place = this.places[columns[at]];
      if (typeof place === "number") {
        meanings[at] = this.notation.number(text) ?? this.unusualNumber(text, columns[at], rows);
      } else {
        meanings[at] = place.texts.push(text) - 1;
        place.counts.push(counts[at]);
      }
    }
    return meanings;
  }

  private dealUnread({ numbers, spellings: { columns }, unread }: Fields, meanings: Float64Array): void {
    for (let at = 0; at < unread.rows.length; at++) {
      const spelling = unread.spellings[at];
      const place = this.places[columns[spelling]];
      if (typeof place === "number") numbers[unread.rows[at] * this.numeric.length + place] = meanings[spelling];
      else place.codes.push(meanings[spelling] | 0);
    }
  }

  private unusualNumber(field: string, col: number, rows: Row[]): number {
    const number = this.types[col] && (this.notation.anyNumber(field) ?? this.withoutUnit(field, col));
    if (number === undefined) throw this.stray(field, firstLineWith(field, col, rows), col);
    return number;
  }

  /** In a column that the user says is of numbers, "99%" is 99 and "2 mg" is 2, so long as the unit stays the same. */
  private withoutUnit(field: string, col: number): number | undefined {
    const [, digits, unit] = WITH_UNIT.exec(field.trim()) ?? [];
    if (!unit || !this.settings.columnTypes?.has(this.names[col])) return undefined;
    if (!this.units.has(col)) this.units.set(col, unit);
    return this.units.get(col) === unit ? this.notation.anyNumber(digits) : undefined;
  }

  /** The columns, but for any that has neither a title nor a value. */
  finish(): ParsedColumn[] {
    return this.names.flatMap((name, col): ParsedColumn[] => {
      const place = this.places[col];
      if (typeof place === "number") return [{ name, values: place }];
      const { texts, codes } = place;
      if (!this.heading.titles[col] && !texts.some(isFilled)) return [];
      const type = this.types[col] ?? guessType(name, place, this.notation) ?? "number";
      const stray = (code: number): Error => this.stray(texts[code], this.lines[codes.indexOf(code)], col, type);
      const grouped = type === "number" ? this.findGrouped(texts) : -1;
      if (grouped >= 0) throw stray(grouped);
      const values = convert(texts, type, this.notation, stray);
      if (values instanceof Float64Array) return [{ name, values: pickNumbers(values, codes) }];
      return [{ name, values: codes.map((code) => values[code]) as TableColumn }];
    });
  }
}

function firstLineWith(field: string, col: number, rows: Row[]): number {
  return (rows.find((row) => row.field(col) === field) ?? rows[0]).line;
}

export function requireColumn({ refusal }: TableFile, namer: string, column: string, columns: string[]): void {
  if (columns.includes(column)) return;
  const hint = didYouMean(column, columns) || say` It has ${{ columns }}.`;
  throw refusal(say`has no column ${{ column }}, which ${option(namer)} names.${hint}`, [], "invalid-option");
}
