// The steps that change the scale of a file's values: normalising, and logarithms.
import { type Diagnostic, EigengeneError, leaveOut, type Matrix, note, option, say, set } from "../../core/index.js";
import {
  type AmountKind,
  amountsFor,
  areCountsOfGenes,
  colMeans,
  logarithmsOf,
  logCpm,
  referenceSample,
  rowMeans,
  undiluted,
  variance,
} from "../../describe/index.js";
import { transpose } from "../../linalg/index.js";
import { type Annotated, describeSide, flip, holdsCounts, type Prepared, showEntry } from "./annotated.js";
import type { ObservationOptions } from "./observations.js";

/** Counts that reach this are too skewed for distances and components. */
const LARGE_COUNT = 10_000;

const NORMALISED_BY = { pqn: "probabilistic quotients", sum: "their sums", median: "their medians" };

/** A heat map takes genes as its observations. They are many, and differ in level far more than samples do. */
function hasFeaturesInRows(x: Matrix): boolean {
  const spreadOf = (means: typeof rowMeans): number => variance(means(x, { naRm: true }), { naRm: true });
  return x.rows > x.cols && x.cols > 1 && spreadOf(rowMeans) > 10 * spreadOf(colMeans);
}

/** Whether the rows are evidently genes, with their names and their raw counts. A table of whole measurements is not. */
export function hasGeneCountsInRows(x: Matrix): boolean {
  const isShaped = x.rowNames && x.rows > x.cols && x.data.includes(0) && x.data.every((count) => count >= 0);
  return Boolean(isShaped) && hasFeaturesInRows(x) && areCountsOfGenes(transpose(x));
}

function hasGeneCountsInColumns(x: Annotated): boolean {
  return x.cols > x.rows && hasGeneCountsInRows(flip(x));
}

export function tookLogCpm(): Diagnostic {
  const problem = "The values look like raw counts of genes, so they were turned into log2 counts per million.";
  return note("took-log-cpm", problem, say`${set("logCpm", false)} to keep them`);
}

/** Whether a prepared matrix holds log2 counts per million that nobody asked for. */
export function hasTakenLogCpm({ diagnostics }: Prepared): boolean {
  return diagnostics.some(({ code }) => code === "took-log-cpm");
}

/** `log` is the kind of the values whose logarithms were taken. */
export function transform(
  caller: string,
  x: Annotated,
  choices: ObservationOptions,
  notes: Diagnostic[],
): { x: Annotated; log?: AmountKind } {
  const { values, normalize, log, impute, by } = choices;
  const infinite = Math.max(x.data.indexOf(Infinity), x.data.indexOf(-Infinity));
  if (infinite >= 0) {
    const remedy = say`list "${x.data[infinite] < 0 ? "-" : ""}Inf" in ${option("missing")} when reading it`;
    throw new EigengeneError("non-finite", caller, `${showEntry(x, infinite)}.`, ["correct it", remedy]);
  }
  if (choices.logCpm) return { x: countsPerMillion(caller, x, notes) };
  const areRowsSamples = by !== undefined && Object.hasOwn(x.rowData, by);
  const mayBeRaw = choices.logCpm === undefined && !log && !normalize && (values ?? "counts") === "counts";
  if (mayBeRaw && holdsCounts(x)) {
    const areRowsGenes = !areRowsSamples && hasGeneCountsInRows(x);
    if (areRowsGenes || hasGeneCountsInColumns(x)) {
      notes.push(tookLogCpm());
      return { x: withLogCpm(x, areRowsGenes) };
    }
    if (x.data.includes(0) && x.data.some((value) => value >= LARGE_COUNT)) {
      const problem = "The values look like raw counts, in which library sizes and a few large genes hide the rest.";
      notes.push(note("raw-counts", problem, say`if so, ${set("logCpm", true)}`));
    }
  }
  if (!log && !normalize && impute !== "halfMinimum") return { x };
  // Here the place can still be told as the file has it.
  const negative = log ? x.data.findIndex((value) => value < 0) : -1;
  if (negative >= 0) {
    const problem = `${showEntry(x, negative)}, so the values may be logarithms already.`;
    throw new EigengeneError("invalid-argument", caller, problem, [leaveOut("log")]);
  }

  const isFlipped = choices.transpose || (!areRowsSamples && hasFeaturesInRows(x));
  let samples = isFlipped ? flip(x) : x;
  const kind = amountsFor(caller, samples, choices, notes);
  if (normalize) {
    samples = { ...samples, data: undiluted(caller, samples, normalize, referenceSample(samples)) };
    const side = describeSide(samples.rows, isFlipped ? "column" : "row", samples.rowNames);
    notes.push(note("normalised", `Normalised the file's ${side} by ${NORMALISED_BY[normalize]}.`));
  }
  if (log && kind) samples = { ...samples, data: logarithmsOf(samples, kind) };
  return { x: isFlipped ? flip(samples) : samples, log: log ? kind : undefined };
}

function countsPerMillion(caller: string, x: Annotated, notes: Diagnostic[]): Annotated {
  const stray = x.data.findIndex((count) => !(count >= 0));
  if (stray >= 0) {
    const problem = `${showEntry(x, stray)}, which is no count.`;
    throw new EigengeneError("invalid-option", caller, problem, ["correct it", leaveOut("logCpm")]);
  }
  if (hasGeneCountsInColumns(x)) return withLogCpm(x, false);
  const samples = describeSide(x.cols, "column", x.colNames);
  notes.push(note("samples-in-columns", say`${option("logCpm")} takes the samples to be the file's ${samples}.`));
  return withLogCpm(x, true);
}

function withLogCpm(x: Annotated, areRowsGenes: boolean): Annotated {
  return { ...x, data: (areRowsGenes ? transpose(logCpm(transpose(x))) : logCpm(x)).data };
}
