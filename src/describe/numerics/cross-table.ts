import { type Factor, type Matrix, withNames, zeros } from "../../core/index.js";

/** Counts each pair of levels of two factors of one length. A pair with a missing value is left out. */
export function crossTable(caller: string, a: Factor, b: Factor): Matrix {
  const counts = zeros(caller, a.levels.length, b.levels.length);
  for (let i = 0; i < a.codes.length; i++) {
    if (a.codes[i] >= 0 && b.codes[i] >= 0) counts.data[a.codes[i] * counts.cols + b.codes[i]]++;
  }
  return withNames(counts, { rowNames: a.levels, colNames: b.levels });
}
