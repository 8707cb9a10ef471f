import {
  type Factor,
  is,
  isFactor,
  type ModelData,
  pickNumbers,
  readFactor,
  readModelData,
  readOptions,
  type Rules,
} from "../../core/index.js";
import { describe, type Description } from "../vector/summaries.js";
import { columnNamed, rowsByLevel, variableNamed } from "./columns.js";

export interface DescribeColumnsOptions {
  /** The columns to describe. By default all but `by`. */
  columns?: readonly string[];
  /** The column whose groups are described one by one. By default all the rows are described together. */
  by?: string;
}

/** A column of numbers has the fields of `describe`, and any other has `distinct` and `commonest`. */
export interface ColumnDescription extends Partial<Omit<Description, "kind">> {
  column: string;
  group?: string;
  /** How many values are not missing. */
  n: number;
  missing: number;
  /** How many different labels there are. */
  distinct?: number;
  /** The most frequent values with their counts, such as "female (12), male (9)". */
  commonest?: string;
}

export interface ColumnDescriptions {
  kind: "columnDescriptions";
  /** A record for each column and group. */
  table: ColumnDescription[];
  /** How many rows have no group. */
  omitted: number;
}

const OPTIONS = {
  columns: is.arrayOf(is.string()).optional(),
  by: is.string().optional(),
} satisfies Rules<DescribeColumnsOptions>;

const COMMONEST_LISTED = 3;

/**
 * Summarises each column of a data frame, as a whole or group by group, like R's `summary` and `by`. Missing values are
 * counted and take no other part. A name that is no column, or a column that mixes numbers and text, is an error.
 *
 * @example
 * describeColumns({ weight: [179, 160, 309, 229], feed: ["bean", "bean", "soy", "soy"] }, { by: "feed" }).table
 */
export function describeColumns(data: ModelData, options?: DescribeColumnsOptions): ColumnDescriptions {
  const caller = "describeColumns";
  const { columns, by } = readOptions(caller, options, OPTIONS);
  const frame = readModelData(caller, "data", data);
  const groups = by === undefined ? undefined : readFactor(caller, "by", columnNamed(caller, frame, by));
  const members = groups ? rowsByLevel(groups) : [[...new Array(frame.rows).keys()]];
  const names = columns ?? [...frame.columns.keys()].filter((name) => name !== by);

  const table = names.flatMap((column) => {
    const variable = variableNamed(caller, frame, column);
    return members.map((rows, level): ColumnDescription => {
      const summary = isFactor(variable) ? describeLabels(variable, rows) : describeNumbers(variable, rows);
      return { column, ...(groups && { group: groups.levels[level] }), ...summary };
    });
  });
  return { kind: "columnDescriptions", table, omitted: groups?.codes.filter((code) => code < 0).length ?? 0 };
}

type Summary = Omit<ColumnDescription, "column">;

function describeNumbers(values: Float64Array, rows: number[]): Summary {
  const { n, missing, min, q1, median, mean, q3, max, sd } = describe(pickNumbers(values, rows));
  return { n, missing, min, q1, median, mean, q3, max, sd };
}

function describeLabels({ levels, codes }: Factor, rows: number[]): Summary {
  const present = rows.map((row) => codes[row]).filter((code) => code >= 0);
  const counts = new Map<number, number>();
  for (const code of present) counts.set(code, (counts.get(code) ?? 0) + 1);
  const commonest = [...counts]
    .sort(([a, timesA], [b, timesB]) => timesB - timesA || a - b)
    .slice(0, COMMONEST_LISTED)
    .map(([code, times]) => `${levels[code]} (${times})`)
    .join(", ");
  return { n: present.length, missing: rows.length - present.length, distinct: counts.size, commonest };
}
