import { type Factor, type Matrix, withNames, zeros } from "../../core/index.js";

/** Counts each pair of levels of two factors of one length. A pair with a missing value is left out. */
export function crossTable(caller: string, a: Factor, b: Factor): Matrix {
  const counts = zeros(caller, a.levels.length, b.levels.length);
  const { cols, data } = counts;
  const [rowCodes, colCodes] = [a.codes, b.codes];
  for (let i = 0; i < rowCodes.length; i++) {
    if (rowCodes[i] >= 0 && colCodes[i] >= 0) data[rowCodes[i] * cols + colCodes[i]]++;
  }
  return withNames(counts, { rowNames: a.levels, colNames: b.levels });
}
