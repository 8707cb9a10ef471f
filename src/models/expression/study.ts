// Reads the measurements and the sample table, down to the samples that the formula can use.
import {
  type Diagnostic,
  EigengeneError,
  type Frame,
  indicesBelow,
  type Matrix,
  pickNumbers,
  pickRows,
  readMatrixLike,
  requireEntries,
  say,
  set,
  showPosition,
} from "../../core/index.js";
import { readLogSizes } from "../../describe/index.js";
import { type Model, readModel } from "../design/model.js";
import { pickSamples, samplesOf } from "./same-samples.js";

export interface Study {
  caller: string;
  /** The samples whose covariates are complete × the features. It may share the caller's array. */
  values: Matrix;
  /** A row for each of those samples. */
  table: Frame;
  model: Model;
  /** The log library sizes, where the caller gave them. */
  offset?: Float64Array;
  /** How many rows of the input had a missing covariate. */
  omitted: number;
  /** Their names, if the rows have any. */
  incomplete: string[];
  diagnostics: Diagnostic[];
  /** A row of `values`, as the user knows it. */
  showSample(row: number): string;
}

export function readStudy(caller: string, x: unknown, formula: unknown, samples: unknown, offset?: unknown): Study {
  const matrix = readMatrixLike(caller, "x", x);
  requireEntries(caller, "x", matrix);
  const table = samplesOf(caller, x, matrix, samples, formula);
  const model = modelOf(caller, formula, table);
  if (model.frame.offset) {
    const remedies = ["leave it out", say`for counts ${set("offset")}`];
    throw new EigengeneError("invalid-argument", caller, "the formula cannot hold an offset().", remedies);
  }
  const { keptRows, omitted } = model.frame;
  const rows = keptRows ?? indicesBelow(matrix.rows);
  const { rowNames } = matrix;
  const kept = new Set(rows);
  return {
    caller,
    values: keptRows
      ? { ...pickRows(matrix, rows), rowNames: rowNames && Array.from(rows, (row) => rowNames[row]) }
      : matrix,
    table: keptRows ? pickSamples(table, rows) : table,
    model,
    offset: offset === undefined ? undefined : pickNumbers(readLogSizes(caller, offset, matrix, rows), rows),
    omitted,
    incomplete: rowNames?.filter((_, row) => !kept.has(row)) ?? [],
    diagnostics: [...model.diagnostics],
    showSample: (row) => showPosition("sample", rows[row], rowNames),
  };
}

function modelOf(caller: string, formula: unknown, { columns }: Frame): Model {
  return readModel(caller, formula, Object.fromEntries(columns), { response: "none" });
}

/** The study's formula, applied to other samples. */
export function withTable(study: Study, table: Frame): Study {
  return { ...study, table, model: modelOf(study.caller, study.model.formula, table) };
}
