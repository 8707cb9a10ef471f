import { cellSteps, type HeldAnalysis, SKETCH_TITLES, type sketchOf } from "../../cells/index.js";
import type { Columns, Names } from "../../io/index.js";

/** A finished run of `eigengene cells`: all that its files are written from. */
export interface Run {
  /** What the report calls the data. */
  name: string;
  analysis: HeldAnalysis;
  /** Where only a sketch was clustered: its rows, and the components of all cells. */
  sketch: ReturnType<typeof sketchOf>;
  /** Of all the cells of the source. */
  barcodes: Names;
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
  return { ...Object.fromEntries(cellSteps().map(({ name, title }) => [name, title])), ...SKETCH_TITLES };
}

/** More cells change no figure. */
export const MOST_DRAWN = 1_000_000;
