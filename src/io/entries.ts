import type { Scope, Span } from "../engine/index.js";

/** Entries of a matrix in the engine's memory, in any order, with indices from 0. Repeated ones add up. */
export interface Entries {
  count: number;
  rows: Span<Int32Array>;
  cols: Span<Int32Array>;
  values: Span<Float64Array>;
}

/** Takes a batch of entries, which last only as long as the call. */
export type EntrySink = (scope: Scope, entries: Entries) => void;

export function reserveEntries(scope: Scope, count: number): Entries {
  const [rows, cols] = [scope.reserve(Int32Array, count), scope.reserve(Int32Array, count)];
  return { count, rows, cols, values: scope.reserve(Float64Array, count) };
}

/** The entries of the transposed matrix, sharing these ones' memory. */
export function transposeEntries(entries: Entries): Entries {
  return { ...entries, rows: entries.cols, cols: entries.rows };
}
