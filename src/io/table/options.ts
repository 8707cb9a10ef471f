import {
  is,
  isRecord,
  Rule,
  type Rules,
  type Settings,
  type Supervision,
  SUPERVISION_OPTIONS,
} from "../../core/index.js";

export type ColumnType = "number" | "text" | "boolean";

/** Most options replace a guess, and are needed only where an error asks for them. */
export interface ReadTableOptions extends Supervision {
  /**
   * The character between fields; `" "` is any run of spaces and tabs. By default it is the one in Excel's `sep=` line,
   * or whichever of tab, `;`, `,`, `|` and space splits the first lines most evenly.
   */
  delimiter?: string;
  /**
   * The decimal mark. By default, the one that more numbers have. `1,234` is an error unless other numbers settle it,
   * and so is `1.234` between semicolons.
   */
  decimal?: "." | ",";
  /** The character that groups digits in threes. By default there is none, and a grouped number is an error. */
  thousands?: "," | "." | " " | "'";
  /**
   * Whether the columns have names; without them they are `V1`, `V2` and so on. By default they have, unless the first
   * row is all numbers. A first row that looks like doses or times is an error until this says what it is.
   */
  header?: boolean;
  /**
   * How many lines come before the table. By default titles are recognised and passed over. Any number, even 0, turns
   * that off.
   */
  skip?: number;
  /**
   * How many rows of data to read at most. By default, all. Giving it also accepts a row that looks like a total or a
   * footer, which is otherwise an error.
   */
  maxRows?: number;
  /**
   * Whether a row with too few fields ends in missing values. By default it is an error, since the file may be cut off.
   */
  fill?: boolean;
  /**
   * The spellings of a missing value in any column, such as `["n.d.", "-9"]`, in place of the default `NA`, `N/A` and
   * `#N/A`. An empty field is always missing. Among numbers so are those three, `NaN`, `null`, `None`, `missing`, `.`,
   * `-`, `?` and Excel's `#DIV/0!`, `#NUM!` and `#VALUE!`, in any letter case.
   */
  missing?: string | readonly string[];
  /**
   * The types of some columns, by name; the others are guessed. `"number"` reads `007` as 7, and `5%` or `2 mg` as 5 or
   * 2 so long as the unit stays the same. `"boolean"` also takes `T`, `F`, `yes`, `no`, `1` and `0`.
   */
  columnTypes?: Readonly<Record<string, ColumnType>>;
  /**
   * A label that `TextDecoder` knows, such as `"shift_jis"`. By default UTF-8, UTF-16 and Windows-1252 are told apart,
   * and text that seems to be in another alphabet is an error. Other code pages of Latin letters, such as Czech or Mac
   * Roman, and a mere word or two of another alphabet, pass for Windows-1252 and come out with the wrong letters.
   */
  encoding?: string;
  /** A workbook's sheet, by name or by index from 0. By default, the first that is not hidden and holds a table. */
  sheet?: string | number;
}

export const DELIMITER = is.satisfying(
  'one separating character, such as ",", ";", "|", " " or "\\t"',
  (value): value is string => typeof value === "string" && /^[\t ,;|:~^&$/\\]$/.test(value),
);

const COLUMN_TYPE = is.oneOf("number", "text", "boolean");

const COLUMN_TYPES = new Rule(`an object in which each value is ${COLUMN_TYPE.expected}`, (value) => {
  if (!isRecord(value)) return undefined;
  const types = is.arrayOf(COLUMN_TYPE).accept(Object.values(value))?.value;
  return types && { value: new Map(Object.keys(value).map((name, at) => [name, types[at]])) };
});

const ENCODING = new Rule('the name of an encoding, such as "utf-8"', (value) => {
  try {
    return { value: new TextDecoder(value as string).encoding };
  } catch {
    return undefined;
  }
});

export const READ_TABLE_OPTIONS = {
  delimiter: DELIMITER.optional(),
  decimal: is.oneOf(".", ",").optional(),
  thousands: is.oneOf(",", ".", " ", "'").optional(),
  header: is.boolean().optional(),
  skip: is.integer({ min: 0 }).optional(),
  maxRows: is.integer({ min: 1 }).optional(),
  fill: is.boolean().optional(),
  missing: is.either(is.string(), is.arrayOf(is.string())).optional(),
  columnTypes: COLUMN_TYPES.optional(),
  encoding: ENCODING.optional(),
  sheet: is.either(is.string(), is.integer({ min: 0 })).optional(),
  ...SUPERVISION_OPTIONS,
} satisfies Rules<ReadTableOptions>;

export type TableSettings = Partial<Settings<typeof READ_TABLE_OPTIONS>>;
