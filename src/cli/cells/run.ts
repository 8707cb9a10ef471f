import { type CellAnalysis, cellSteps } from "../../cells/index.js";
import type { Columns } from "../../io/index.js";

/** A finished run of `eigengene cells`: all that its files are written from. */
export interface Run {
  /** What the report calls the data. */
  name: string;
  analysis: CellAnalysis;
  /** Of all the cells of the source. */
  barcodes: string[];
  /** The columns that say where each kept cell comes from. */
  origins: Columns;
  /** The analysis's notes and warnings, in terms of flags. */
  notes: string[];
  warnings: string[];
  /** Its verdicts, likewise. */
  verdicts: { text: string; isWarning: boolean }[];
  threads: number;
  version: string;
}

export function stepTitles(): Record<string, string> {
  return Object.fromEntries(cellSteps().map(({ name, title }) => [name, title]));
}
