// A data frame has no place for what is set aside, so a row that summarises the others is an error there.
import { indicesBelow, say, set, show } from "../../../core/index.js";
import { footerRemedies, LONGEST_FOOTER } from "../footer.js";
import type { ParsedTable } from "../dealer.js";
import type { TableFile } from "../input/file.js";
import { isNumericColumn, type StoredRows } from "./grid.js";
import { sidesOf } from "./sides.js";
import { findSummary } from "./summaries.js";
import { SUMMARY } from "./vocabulary.js";

export function refuseSummaryRow(
  { rows, columns, lines }: ParsedTable,
  numbers: StoredRows,
  { caller, refusal }: TableFile,
): void {
  const numeric = columns.filter(isNumericColumn);
  if (numeric.length === 0) return;
  const texts = columns.find((column) => !isNumericColumn(column))?.values as unknown[] | undefined;
  const labels = texts?.map((label) => String(label ?? ""));
  const { row: side } = sidesOf(
    { caller, numbers, columns: numeric, labels },
    indicesBelow(rows),
    indicesBelow(numeric.length),
  );

  const firstOfFooter = Math.max(2, rows - LONGEST_FOOTER);
  const isNamed = (row: number): boolean => {
    if (side.missing[row] === numeric.length) return false;
    const name = side.names[row];
    return (SUMMARY.test(name) || name === "__no_feature") && labels?.indexOf(name) === labels?.lastIndexOf(name);
  };
  const footer = Array.from({ length: rows - firstOfFooter }, (_, at) => firstOfFooter + at);
  const named = footer.filter(isNamed).map((at) => ({ at, reason: `called ${show(side.names[at])}` }));
  const [found] = named.length > 0 ? named : findSummary(side);
  if (!found) return;
  const { at, reason } = found;
  if (at >= firstOfFooter && (named.length > 0 || at >= rows - 2)) {
    throw refusal(say`seems to end in a summary, ${reason}, at line ${{ line: lines[at] }}.`, footerRemedies(at, rows));
  }
  throw refusal(say`has a row at line ${{ line: lines[at] }} that is ${reason}.`, [
    "remove it",
    say`${set("maxRows", rows)} to keep it`,
  ]);
}
