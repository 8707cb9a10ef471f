import type { Matrix } from "../../core/index.js";

/** A matrix of `entry(row, col)`. */
export function matrixBy(rows: number, cols: number, entry: (row: number, col: number) => number): Matrix {
  const data = new Float64Array(rows * cols);
  for (let row = 0, at = 0; row < rows; row++) {
    for (let col = 0; col < cols; col++) data[at++] = entry(row, col);
  }
  return { rows, cols, data };
}

/** "comp1", "comp2", … */
export function numbered(prefix: string, count: number): string[] {
  return Array.from({ length: count }, (_, index) => prefix + (index + 1));
}

/** Columns without names are V1, V2 and so on. */
export function withColumnNames(x: Matrix): Matrix & { colNames: string[] } {
  return { ...x, colNames: x.colNames ?? numbered("V", x.cols) };
}
