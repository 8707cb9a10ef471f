// Reads a table in one pass. Its first rows settle the layout, and after them numbers are never kept as text.
import { type AsyncSteps, say, set } from "../../core/index.js";
import { Body } from "./body.js";
import type { Table } from "./column.js";
import { Dealer, type ParsedTable, type ColumnPlan } from "./dealer.js";
import { endsSeries, isSeriesLine } from "./geo.js";
import { findHeading, isBlank } from "./heading.js";
import type { TableFile } from "./input/file.js";
import { Row } from "./input/row.js";
import { openRows } from "./input/rows.js";
import { NumberRows } from "./numbers.js";
import type { TableSettings } from "./options.js";
import { parseParquet } from "./parquet.js";
import { COPY_AGAIN, limitOf } from "../source/file.js";

/** The layout and the types are guessed from this many fields, or from more if those make too few rows. */
const SAMPLE = { fields: 2 ** 18, rows: 10 };

const MOST_COLUMNS = 2 ** 21;

export async function* parseTable(file: TableFile, settings: TableSettings, plan: ColumnPlan): AsyncSteps<ParsedTable> {
  if (file.format === "parquet") return yield* parseParquet(file, settings, plan);
  const { refusal } = file;
  const { delimiter, batches, complete } = await openRows(file, settings);
  const { sample, series } = await takeSample(batches);
  const filled = sample.filter((row) => !isBlank(row));
  if (filled.every(endsSeries)) {
    const remedies = settings.skip ? [say`${set("skip")} to fewer lines`] : [];
    throw refusal("is empty: it has no table.", [...remedies, "check that it was saved or copied whole"]);
  }
  if (sample.some(({ width }) => width > MOST_COLUMNS)) {
    throw refusal(say`has more than ${limitOf(MOST_COLUMNS, "column")}.`, ["transpose or split it"], "limit-exceeded");
  }

  const heading = findHeading(file, filled, settings, delimiter);
  const body = new Body(file, settings, heading);
  const selected = body.select(sample.filter(({ line }) => line >= heading.start));
  complete?.(heading, selected);
  const first = plan.sift?.(selected, heading) ?? selected;
  const dealer = new Dealer(file, settings, { heading, delimiter, sample: first }, plan);

  dealer.add(first);
  for await (const batch of batches) {
    dealer.add(body.select(batch));
    yield { step: "read", done: 0, total: 1 };
    if (body.isOver) break;
  }
  if (series.length > 0 && !body.isOver) throw refusal("ends before its table does.", [COPY_AGAIN]);
  body.finish();
  const { lines } = dealer;
  return { heading, rows: lines.length, columns: dealer.finish(), lines, series };
}

/** A whole table in memory, for the small ones that describe or accompany the data. */
export async function* parseFrame(
  file: TableFile,
  settings: TableSettings,
  typeOf: ColumnPlan["typeOf"],
): AsyncSteps<ParsedTable & { frame: Table }> {
  const numbers = new NumberRows(file);
  const parsed = yield* parseTable(file, settings, { typeOf, take: numbers.take });
  return { ...parsed, frame: numbers.table(parsed.columns, parsed.rows) };
}

/** A run of blank rows is kept as one row with no fields. */
async function takeSample(batches: AsyncGenerator<Row[]>): Promise<{ sample: Row[]; series: Row[] }> {
  const sample: Row[] = [];
  const series: Row[] = [];
  for (let [fields, rows] = [0, 0]; fields < SAMPLE.fields || rows < SAMPLE.rows;) {
    const next = await batches.next();
    if (next.done) break;
    for (const row of next.value) {
      if (sample.length === 0 && isSeriesLine(row)) series.push(row);
      else if (!isBlank(row)) {
        sample.push(row);
        fields += row.width;
        rows++;
      } else if (sample.at(-1)?.width) sample.push(Row.of(row.line, []));
    }
  }
  return { sample, series };
}
