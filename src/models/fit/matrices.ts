// Small matrices on the host, where a trip to the engine would cost more than the work.
import { type Matrix, zeros } from "../../core/index.js";
import { rowsOf } from "../../describe/index.js";
import { dot } from "../../linalg/index.js";

/** Columns of `rows` entries, side by side. */
export function bindColumns(caller: string, columns: Float64Array[], rows: number): Matrix {
  const { cols, data } = zeros(caller, rows, columns.length);
  for (let row = 0; row < rows; row++) {
    for (let col = 0; col < cols; col++) data[row * cols + col] = columns[col][row];
  }
  return { rows, cols, data };
}

export function times(matrix: Matrix, vector: Float64Array): Float64Array {
  return Float64Array.from(rowsOf(matrix), (row) => dot(row, vector));
}
