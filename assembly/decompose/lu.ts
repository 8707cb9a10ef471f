import { addRows } from "../blas/rows";
import { Pointer } from "../support/pointer";
import { DenseView } from "../support/views";

/** Eliminates columns `first` up to `end` of a square matrix with contiguous rows, and updates only those. */
@unmanaged
class EliminateJob {
  a: DenseView<f64>;
  first: i32;
  end: i32;
  /** For each column, the row that was swapped with the diagonal's. Rows are swapped whole. */
  pivots: Pointer<i32>;
  /** Room for these columns, and one more. They are worked on there, where each is contiguous. */
  space: Pointer<f64>;
}

/** The place of the largest magnitude, and the first of several. */
export function findLargest(values: Pointer<f64>, count: i32): i32 {
  let place = 0;
  let largest = 0.0;
  for (let i = 0; i < count; i++) {
    if (abs(values[i]) > largest) {
      largest = abs(values[i]);
      place = i;
    }
  }
  return place;
}

function swap(one: Pointer<f64>, other: Pointer<f64>, count: i32, stride: i32): void {
  let i = 0;
  for (; stride == 1 && i + 2 <= count; i += 2) {
    const pair = one.vector(i);
    one.setVector(i, other.vector(i));
    other.setVector(i, pair);
  }
  for (; i < count; i++) {
    const value = one[i * stride];
    one[i * stride] = other[i * stride];
    other[i * stride] = value;
  }
}

/** Subtracts from column `col` the multiples of those before it, which is all that their elimination does to it. */
function catchUp(columns: Pointer<f64>, height: i32, col: i32, factors: Pointer<f64>): void {
  const column = columns.from(col * height);
  for (let row = 0; row < col; row++) {
    let entry = column[row];
    for (let k = 0; k < row; k++) entry += factors[k] * columns[k * height + row];
    column[row] = entry;
    factors[row] = -entry;
  }
  addRows(column.from(col), columns.from(col), height, col, factors, height - col);
}

export function eliminatePanel(job: EliminateJob): void {
  const a = job.a;
  const first = job.first;
  const width = job.end - first;
  const height = a.rows - first;
  const columns = job.space;
  for (let row = 0; row < height; row++) {
    const entries = a.at(first + row, first);
    for (let col = 0; col < width; col++) columns[col * height + row] = entries[col];
  }

  for (let col = 0; col < width; col++) {
    const column = columns.from(col * height);
    catchUp(columns, height, col, columns.from(width * height));
    const pivot = col + findLargest(column.from(col), height - col);
    job.pivots[first + col] = first + pivot;
    if (pivot != col) {
      swap(columns.from(col), columns.from(pivot), width, height);
      swap(a.row(first + col), a.row(first + pivot), a.cols, 1);
    }
    const diagonal = column[col];
    for (let row = col + 1; diagonal != 0.0 && row < height; row++) column[row] /= diagonal;
  }

  for (let row = 0; row < height; row++) {
    const entries = a.at(first + row, first);
    for (let col = 0; col < width; col++) entries[col] = columns[col * height + row];
  }
}

/** The rows of `b` are contiguous. */
@unmanaged
class SwapJob {
  b: DenseView<f64>;
  pivots: Pointer<i32>;
}

/** Swaps the rows of `b` as the elimination swapped those of its matrix. */
export function swapRows(job: SwapJob): void {
  const b = job.b;
  for (let row = 0; row < b.rows; row++) swap(b.row(row), b.row(job.pivots[row]), b.cols, 1);
}
