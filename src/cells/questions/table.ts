import { type Diagnosed, diagnosed, type Diagnostic, type Noted, noted } from "../../core/index.js";

/** The answer to a question about a study: a data frame, and what there is to say about it. */
export interface CellTable<Table = Record<string, ArrayLike<unknown>>> extends Diagnosed, Noted {
  kind: "cellTable";
  table: Table;
}

export function cellTable<Table>(table: Table, diagnostics: Diagnostic[]): CellTable<Table> {
  return { kind: "cellTable", table, ...noted(diagnostics), ...diagnosed(diagnostics) };
}
