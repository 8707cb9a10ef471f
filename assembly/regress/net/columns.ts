import { addMultiple, dot, weightedDot } from "../../blas/rows";
import { addProduct, sumLanesF64 } from "../../support/lanes";
import { Pointer } from "../../support/pointer";

/** A matrix that is read column by column: dense, or compressed by columns. */
@unmanaged
export class Columns {
  /** The length of a dense column and of every vector over the rows, which is even. */
  length: i32;
  count: i32;
  isSparse: bool;
  /** Where it is sparse, the first entry of each column and the row of each entry. */
  starts: Pointer<i32>;
  rows: Pointer<i32>;
  values: Pointer<f64>;


  @inline
  dense(col: i32): Pointer<f64> {
    return this.values.from(col * this.length);
  }

  dot(col: i32, y: Pointer<f64>): f64 {
    if (!this.isSparse) return dot(this.dense(col), y, this.length);
    const rows = this.rows;
    const values = this.values;
    let sum = 0.0;
    for (let at = this.starts[col], end = this.starts[col + 1]; at < end; at++) sum += values[at] * y[rows[at]];
    return sum;
  }

  /** Sets `products[col]` for each of some columns. Dense ones go four at a time, so that they wait for memory together. */
  dotEach(cols: Pointer<i32>, count: i32, y: Pointer<f64>, products: Pointer<f64>): void {
    const length = this.length;
    let k = 0;
    for (; !this.isSparse && k + 4 <= count; k += 4) {
      const x0 = this.dense(cols[k]);
      const x1 = this.dense(cols[k + 1]);
      const x2 = this.dense(cols[k + 2]);
      const x3 = this.dense(cols[k + 3]);
      let sum0 = f64x2.splat(0.0);
      let sum1 = sum0;
      let sum2 = sum0;
      let sum3 = sum0;
      for (let row = 0; row < length; row += 2) {
        const pair = y.vector(row);
        sum0 = addProduct<f64>(sum0, pair, x0.vector(row));
        sum1 = addProduct<f64>(sum1, pair, x1.vector(row));
        sum2 = addProduct<f64>(sum2, pair, x2.vector(row));
        sum3 = addProduct<f64>(sum3, pair, x3.vector(row));
      }
      products[cols[k]] = sumLanesF64(sum0);
      products[cols[k + 1]] = sumLanesF64(sum1);
      products[cols[k + 2]] = sumLanesF64(sum2);
      products[cols[k + 3]] = sumLanesF64(sum3);
    }
    for (; k < count; k++) products[cols[k]] = this.dot(cols[k], y);
  }

  /** The weighted sum of a column's squares. */
  squares(col: i32, weights: Pointer<f64>): f64 {
    if (!this.isSparse) return weightedDot(this.dense(col), this.dense(col), weights, this.length);
    const rows = this.rows;
    const values = this.values;
    let sum = 0.0;
    for (let at = this.starts[col], end = this.starts[col + 1]; at < end; at++) {
      sum += values[at] * values[at] * weights[rows[at]];
    }
    return sum;
  }

  /** `y += factor * column`. */
  addTo(y: Pointer<f64>, factor: f64, col: i32): void {
    if (!this.isSparse) return addMultiple(y, factor, this.dense(col), this.length);
    const rows = this.rows;
    const values = this.values;
    for (let at = this.starts[col], end = this.starts[col + 1]; at < end; at++) y[rows[at]] += factor * values[at];
  }

  /** The product of a column with `scores - weights * change`. */
  slope(col: i32, scores: Pointer<f64>, weights: Pointer<f64>, change: Pointer<f64>): f64 {
    if (this.isSparse) {
      const rows = this.rows;
      const values = this.values;
      let sum = 0.0;
      for (let at = this.starts[col], end = this.starts[col + 1]; at < end; at++) {
        const row = rows[at];
        sum += values[at] * (scores[row] - weights[row] * change[row]);
      }
      return sum;
    }
    const x = this.dense(col);
    let sum = f64x2.splat(0.0);
    for (let row = 0, length = this.length; row < length; row += 2) {
      const residuals = f64x2.sub(scores.vector(row), f64x2.mul(weights.vector(row), change.vector(row)));
      sum = addProduct<f64>(sum, residuals, x.vector(row));
    }
    return sumLanesF64(sum);
  }
}

export function sumOf(values: Pointer<f64>, length: i32): f64 {
  let sum = f64x2.splat(0.0);
  for (let row = 0; row < length; row += 2) sum = f64x2.add(sum, values.vector(row));
  return sumLanesF64(sum);
}
