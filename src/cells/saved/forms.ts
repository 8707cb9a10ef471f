// Whether values from a file have the forms that their types promise.
import { isFactor, isRecord, type Matrix } from "../../core/index.js";
import type { NeighborGraph } from "../step.js";

export function areStrings(list: unknown): list is string[] {
  return Array.isArray(list) && list.every((entry) => typeof entry === "string");
}

export function isOfEach(record: unknown, test: (value: unknown) => boolean): boolean {
  return isRecord(record) && Object.values(record).every(test);
}

function isCount(value: unknown): value is number {
  return Number.isInteger(value) && (value as number) >= 0;
}

export function isAnyMatrix(value: unknown): value is Matrix {
  if (!isRecord(value)) return false;
  const { rows, cols, data, rowNames, colNames } = value;
  const name = (names: unknown, count: unknown): boolean =>
    names === undefined || (areStrings(names) && names.length === count);
  const isWhole = isCount(rows) && isCount(cols) && data instanceof Float64Array && data.length === rows * cols;
  return isWhole && name(rowNames, rows) && name(colNames, cols);
}

/** Whether every factor and every matrix within a value is sound, whichever step it belongs to. */
export function isSoundWithin(value: unknown): boolean {
  if (Array.isArray(value)) return value.every(isSoundWithin);
  if (!isRecord(value)) return true;
  if (value.kind === "factor") {
    return (
      isFactor(value) &&
      areStrings(value.levels) &&
      value.codes.every((code) => code >= -1 && code < value.levels.length)
    );
  }
  const isMeantAsMatrix = typeof value.rows === "number" && "data" in value;
  return isMeantAsMatrix ? isAnyMatrix(value) : Object.values(value).every(isSoundWithin);
}

export function areColumns(columns: unknown, length: number): boolean {
  const isLabel = (label: unknown): boolean => typeof label !== "object" || label === null;
  return isOfEach(columns, (column) => {
    if (isFactor(column)) return column.codes.length === length;
    if (Array.isArray(column)) return column.length === length && column.every(isLabel);
    return ArrayBuffer.isView(column) && (column as Float64Array).length === length;
  });
}

export function areDiagnostics(list: unknown): boolean {
  const isPhrase = (phrase: unknown): boolean =>
    Array.isArray(phrase) && phrase.every((piece) => typeof (isRecord(piece) ? piece.words : piece) === "string");
  const isRemedy = (remedy: unknown): boolean => isRecord(remedy) && isPhrase(remedy.phrase);
  const isDiagnostic = (one: unknown): boolean =>
    isRecord(one) &&
    (one.severity === "warning" || one.severity === "note") &&
    typeof one.code === "string" &&
    isPhrase(one.problem) &&
    isRecord(one.facts) &&
    Array.isArray(one.remedies) &&
    one.remedies.every(isRemedy);
  return Array.isArray(list) && list.every(isDiagnostic);
}

export function isGraph(graph: unknown, cells: number): graph is NeighborGraph {
  if (!isRecord(graph) || !isRecord(graph.lists)) return false;
  const { basis, points, k } = graph;
  const { indices, shares, order } = graph.lists;
  if (typeof basis !== "string" || !isAnyMatrix(points) || points.rows !== cells) return false;
  if (!isCount(k) || k === 0 || graph.lists.k !== k) return false;
  if (!(shares instanceof Float32Array) || shares.length !== cells * k) return false;
  for (let at = 0; at < shares.length; at++) {
    // The nearest come first, or else their weights would overflow.
    if (!(shares[at] >= (at % k === 0 ? 0 : shares[at - 1]) && shares[at] < Infinity)) return false;
  }
  return (order === undefined || isPermutation(order, cells)) && areNeighbors(indices, cells, k);
}

function isPermutation(order: unknown, cells: number): boolean {
  return order instanceof Int32Array && order.length === cells && order.toSorted().every((cell, at) => cell === at);
}

/** Each cell lists `k` others, and none twice. */
export function areNeighbors(indices: unknown, cells: number, k: number): boolean {
  if (!(indices instanceof Int32Array) || indices.length !== cells * k) return false;
  const listedBy = new Int32Array(cells).fill(-1);
  for (let cell = 0; cell < cells; cell++) {
    listedBy[cell] = cell;
    for (let at = cell * k; at < (cell + 1) * k; at++) {
      const other = indices[at];
      if (other < 0 || other >= cells || listedBy[other] === cell) return false;
      listedBy[other] = cell;
    }
  }
  return true;
}
