// Gives each row of a matrix its row of the sample table: by name wherever both have names, and else by position.
import {
  type Column,
  countOf,
  EigengeneError,
  type Frame,
  inCode,
  isFactor,
  isRecord,
  type Matrix,
  meaningOfName,
  option,
  pickEntries,
  readFactor,
  readModelData,
  say,
  type Words,
} from "../../core/index.js";
import { rowsFound, searchColumns } from "../../describe/index.js";

/** The headings under which numbers are names. */
const NAME_HEADING = /^(sample)?[ ._-]?(id|name)?$/i;

/** The headings under which distinct text is not. GEO gives each sample a title beside its name. */
const REMARK_HEADING = /\b(title|description|notes?|comments?|remarks?|date|time)$/i;

/** The argument `samples`, with a row for each of `matrix`, which was read from the argument `x`. */
export function samplesOf(caller: string, x: unknown, matrix: Matrix, samples: unknown, formula: unknown): Frame {
  const given = readModelData(caller, "samples", samples);
  const { rowData } = x as { rowData?: unknown };
  if (isRecord(rowData) && given.rows === matrix.rows && isOwnTable(caller, given, rowData)) return given;
  return lineUpSamples(caller, matrix, given, String(formula), (samples as Partial<Matrix>).rowNames);
}

/** `tableNames` are those that a Matrix keeps beside its columns. */
function lineUpSamples(caller: string, x: Matrix, table: Frame, formula: string, tableNames?: string[]): Frame {
  const refuse = (problem: Words, ...remedies: Words[]): EigengeneError =>
    new EigengeneError("shape-mismatch", caller, problem, remedies);
  const { rows, cols, rowNames, colNames } = x;
  const isDistinct = (column: Column): boolean =>
    new Set(isFactor(column) ? column.codes : Array.from(column)).size === table.rows;
  const mayName = ([heading, column]: [string, Column]): boolean => isText(column) || NAME_HEADING.test(heading);
  const numbering = ([heading, column]: [string, Column]): boolean =>
    meaningOfName(heading) === "grouping" && isDistinct(column);
  const candidates = [...table.columns].filter((entry) => mayName(entry) || numbering(entry));
  if (tableNames) candidates.push(["rowNames", tableNames]);
  // Runs and animals are often numbered. But rows that are merely counted from 1 would be found in any run order.
  const searched = rowNames?.some((name, row) => name !== String(row + 1)) ? candidates : candidates.filter(mayName);
  const searchFor = (names?: string[]): ReturnType<typeof searchColumns> => {
    const search = names && searchColumns(caller, searched, names);
    return search && 2 * search.absent.length <= search.places.length ? search : undefined;
  };
  const search = searchFor(rowNames);
  if (rowNames && search) {
    const isInOrder = rows === table.rows && search.places.every((places, row) => places.includes(row));
    return isInOrder ? table : pickSamples(table, rowsFound(caller, rowNames, search));
  }

  const fitsSideways = cols === table.rows;
  const namedByColumns = cols <= 2 * table.rows && searchFor(colNames) !== undefined;
  if (rows === table.rows ? fitsSideways && namedByColumns : fitsSideways || namedByColumns) {
    const problem = say`${option("x")} (${{ rows }} × ${{ cols }}) seems to have its samples in columns`;
    throw refuse(
      say`${problem}, but needs a row for each of the ${{ samples: table.rows }} in ${option("samples")}.`,
      inCode("pass transpose(x)"),
    );
  }
  if (rows !== table.rows) {
    throw refuse(
      say`${option("x")} has ${countOf(rows, "row")}, but ${option("samples")} has ${table.rows}.`,
      "give both one row for each sample",
    );
  }
  if (!rowNames) return table;
  const variables = formula.split(/[^\p{L}\p{N}_.]+/u);
  const other = candidates.find(
    ([heading, column]) => !variables.includes(heading) && isDistinct(column) && namesOthers(heading, column, rowNames),
  );
  if (!other) return table;
  const own = say`${option("x")} has names such as ${{ sample: rowNames[0] }}`;
  const { levels, codes } = readFactor(caller, ...other);
  const name = levels[Math.max(codes[0], 0)];
  throw refuse(
    say`the sample names do not line up: ${own}, but column ${{ column: other[0] }} of ${option("samples")} has ${{ name }}.`,
    "give each sample the same name in both",
    inCode("leave out that column to pair them by position"),
  );
}

function isText(column: Column): boolean {
  return isFactor(column) || Array.from(column).some((entry) => typeof entry === "string");
}

/** Whether a column of distinct entries that are not the `names` casts doubt on pairing by position. */
function namesOthers(heading: string, column: Column, names: string[]): boolean {
  if (isText(column)) return !REMARK_HEADING.test(heading);
  const numbers = Array.from(column as ArrayLike<unknown>);
  const inNames = names.map((name) => Number(/(\d+)\D*$/.exec(name)?.[1]));
  if (numbers.every((number, row) => number === inNames[row])) return false;
  const known = new Set<unknown>(inNames);
  return NAME_HEADING.test(heading) || numbers.every((number) => known.has(number));
}

/** Whether a table says only what a matrix says of its own rows, and in the same order. */
function isOwnTable(caller: string, { columns }: Frame, rowData: Record<string, unknown>): boolean {
  const labelsOf = (heading: string, column: unknown): string => {
    const { levels, codes } = readFactor(caller, heading, column);
    return Array.from(codes, (code) => levels[code]).join("\n");
  };
  const isOwn = ([heading, column]: [string, Column]): boolean =>
    Object.hasOwn(rowData, heading) &&
    (rowData[heading] === column || labelsOf(heading, rowData[heading]) === labelsOf(heading, column));
  return [...columns].every(isOwn);
}

export function pickSamples({ columns }: Frame, rows: Int32Array | number[]): Frame {
  return {
    rows: rows.length,
    columns: new Map([...columns].map(([name, column]) => [name, pickEntries(column, rows)])),
  };
}
