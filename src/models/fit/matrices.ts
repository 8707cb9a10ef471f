// Small matrices on the host, where a trip to the engine would cost more than the work.
import { type Matrix, zeros } from "../../core/index.js";

/** Columns of `rows` entries, side by side. */
export function bindColumns(caller: string, columns: Float64Array[], rows: number): Matrix {
  const { cols, data } = zeros(caller, rows, columns.length);
  for (let row = 0; row < rows; row++) {
    for (let col = 0; col < cols; col++) data[row * cols + col] = columns[col][row];
  }
  return { rows, cols, data };
}

export function times({ rows, cols, data }: Matrix, vector: Float64Array): Float64Array {
  const product = new Float64Array(rows);
  for (let row = 0; row < rows; row++) {
    let sum = 0;
    for (let col = 0; col < cols; col++) sum += data[row * cols + col] * vector[col];
    product[row] = sum;
  }
  return product;
}

export function transposeTimes({ rows, cols, data }: Matrix, vector: Float64Array): Float64Array {
  const product = new Float64Array(cols);
  for (let row = 0; row < rows; row++) {
    for (let col = 0; col < cols; col++) product[col] += data[row * cols + col] * vector[row];
  }
  return product;
}
