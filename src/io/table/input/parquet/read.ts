// The columns of a Parquet file, decoded by hyparquet.
import type * as Hyparquet from "hyparquet";
import { type AsyncSteps, downloaded, EigengeneError, fact, say, set, showBytes } from "../../../../core/index.js";
import { collectBytes } from "../../../source/bytes.js";
import { COPY_AGAIN, limitOf, type Refusal } from "../../../source/file.js";
import type { TableColumn } from "../../column.js";
import type { TableFile } from "../file.js";
import { pageChecker } from "./pages.js";
import { joinPages, PARSERS, takeOver } from "./values.js";

export interface StoredTable {
  rows: number;
  columns: Map<string, TableColumn>;
  /** What pandas says of the data frame that it wrote, as JSON. */
  pandas?: string;
}

/** Of the file, and of its pages once they are inflated. */
const LARGEST_BYTES = 2 ** 30;

const MOST_ROWS = 2 ** 24;

/** A few bytes can stand for any number of equal values, so the size of a file does not bound them. */
const MOST_VALUES = 2 ** 27;

/** For each column hyparquet goes through the whole schema, so a wide table is given to it as many narrow ones. */
const COLUMNS_AT_ONCE = 32;

const CODECS = ["UNCOMPRESSED", "SNAPPY", "GZIP", "ZSTD"];

export async function* readParquet(file: TableFile, maxRows = Infinity): AsyncSteps<StoredTable> {
  const { refusal } = file;
  // The list of its columns is at the end of the file.
  const bytes = await collectBytes(file.content, (size) => requireRoom(size, refusal));
  // Its main entry point imports Node's modules wherever a bundler does not say that it builds for a browser.
  const hyparquet = await downloaded("Parquet", import("hyparquet/src/index.js"));
  try {
    if (new TextDecoder().decode(bytes.slice(-4)) !== "PAR1") throw new Error("it lacks the footer that ends one");
    const metadata = hyparquet.parquetMetadata(bytes, { geoparquet: false });
    const elements = flatColumns(hyparquet.parquetSchema(metadata), refusal);
    const groups = groupsToRead(metadata, maxRows, refusal);
    const decoders = elements.map(takeOver);
    const compressors = await loadCompressors(groups, refusal);
    const checkPages = await pageChecker(file.caller, bytes);

    const pages = new Map(elements.map(({ name }) => [name, [] as ArrayLike<unknown>[]]));
    const onChunk = ({ columnName, columnData }: Hyparquet.ColumnData): unknown =>
      pages.get(columnName)?.push(columnData);
    const options = { file: bytes, compressors, parsers: PARSERS, utf8: false, onChunk };
    for (const [done, group] of groups.entries()) {
      for (const { meta_data: chunk } of group.columns) {
        if (chunk) checkPages(chunk, Number(group.num_rows));
      }
      for (let first = 0; first < elements.length; first += COLUMNS_AT_ONCE) {
        yield { step: "read", done, total: groups.length };
        await hyparquet.parquetRead({ ...options, metadata: narrowMetadata(metadata, group, first) });
      }
    }

    const stored = rowsIn(groups);
    const columns = new Map<string, TableColumn>();
    for (const [col, [name, own]] of [...pages].entries()) {
      const found = own.reduce((total, { length }) => total + length, 0);
      if (found !== stored) throw new Error(`a column has ${found} values for ${stored} rows`);
      const column = joinPages(own.splice(0), stored, decoders[col]);
      if (!column) {
        throw refusal(say`has binary data in the column ${{ column: name }}.`, ["save it without that column"]);
      }
      columns.set(name, stored > maxRows ? column.slice(0, maxRows) : column);
    }
    const pandas = metadata.key_value_metadata?.find(({ key }) => key === "pandas")?.value;
    return { rows: Math.min(stored, maxRows), columns, pandas };
  } catch (error) {
    if (error instanceof EigengeneError) throw error;
    throw refusal(`is a truncated or damaged Parquet file (${(error as Error).message}).`, [COPY_AGAIN]);
  }
}

function requireRoom(bytes: number, refusal: Refusal): void {
  if (bytes <= LARGEST_BYTES) return;
  const limit = fact("limit", LARGEST_BYTES, showBytes(LARGEST_BYTES));
  throw refusal(say`is a Parquet file of over ${limit} uncompressed.`, ["split it"], "limit-exceeded");
}

function flatColumns(schema: Hyparquet.SchemaTree, refusal: Refusal): Hyparquet.SchemaElement[] {
  const names = new Set<string>();
  return schema.children.map(({ element, children }) => {
    const column = element.name;
    if (children.length > 0 || element.repetition_type === "REPEATED") {
      const problem = say`has the nested column ${{ column }}, with a list or a record in each row.`;
      throw refusal(problem, ["flatten it", "save the table without it"]);
    }
    if (names.has(column)) throw refusal(say`has several columns named ${{ column }}.`, ["rename them"]);
    names.add(column);
    return element;
  });
}

/** The description of a file with one group of rows, and the columns from `first` on. A flat schema follows its root. */
function narrowMetadata(
  metadata: Hyparquet.FileMetaData,
  group: Hyparquet.RowGroup,
  first: number,
): Hyparquet.FileMetaData {
  const end = first + COLUMNS_AT_ONCE;
  const elements = metadata.schema.slice(1 + first, 1 + end);
  const schema = [{ ...metadata.schema[0], num_children: elements.length }, ...elements];
  return { ...metadata, schema, row_groups: [{ ...group, columns: group.columns.slice(first, end) }] };
}

function rowsIn(groups: Hyparquet.RowGroup[]): number {
  return groups.reduce((total, group) => total + Number(group.num_rows), 0);
}

/** The groups of rows that hold the first `maxRows`, if they are within the limits. */
function groupsToRead(metadata: Hyparquet.FileMetaData, maxRows: number, refusal: Refusal): Hyparquet.RowGroup[] {
  if (rowsIn(metadata.row_groups) !== Number(metadata.num_rows)) throw new Error("its counts of rows disagree");
  let before = 0;
  const groups = metadata.row_groups.filter((group) => {
    const isNeeded = before < maxRows && group.num_rows > 0;
    before += Number(group.num_rows);
    return isNeeded;
  });
  const rows = rowsIn(groups);
  if (rows > MOST_ROWS || rows * (groups[0]?.columns.length ?? 0) > MOST_VALUES) {
    const limit = rows > MOST_ROWS ? limitOf(MOST_ROWS, "row") : limitOf(MOST_VALUES, "value");
    throw refusal(say`has more than ${limit}.`, ["split it", set("maxRows")], "limit-exceeded");
  }
  const chunks = groups.flatMap(({ columns }) => columns);
  const inflated = chunks.reduce((total, chunk) => total + Number(chunk.meta_data?.total_uncompressed_size), 0);
  if (Number.isNaN(inflated)) throw new Error("a column has no description");
  requireRoom(inflated, refusal);
  return groups;
}

/** hyparquet has Snappy itself. */
async function loadCompressors(groups: Hyparquet.RowGroup[], refusal: Refusal): Promise<Hyparquet.Compressors> {
  const used = new Set(groups.flatMap(({ columns }) => columns.map((chunk) => String(chunk.meta_data?.codec))));
  const other = [...used].find((codec) => !CODECS.includes(codec));
  if (other) {
    const problem = say`is a Parquet file compressed with ${fact("codec", other, other)}, which cannot be read.`;
    throw refusal(problem, ["save it with Snappy, Zstandard or gzip"]);
  }
  const compressors: Hyparquet.Compressors = {};
  if (used.has("GZIP")) {
    const { gunzipSync } = await downloaded("gzip", import("fflate"));
    compressors.GZIP = (page) => gunzipSync(page);
  }
  if (used.has("ZSTD")) {
    const { decompress } = await downloaded("Zstandard", import("fzstd"));
    compressors.ZSTD = (page) => decompress(page);
  }
  return compressors;
}
