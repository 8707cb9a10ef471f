// How far each sample lies from what the design and the other samples predict of it. The furthest are taken out one
// by one, so that two bad samples cannot hide each other: Rosner (1983), Technometrics 25:165.
import type { Matrix } from "../../core/index.js";
import { medianOf, rowsOf, sumOf } from "../../describe/index.js";
import { crossprod, matmul, subtract } from "../../linalg/index.js";
import { bindColumns } from "../fit/matrices.js";
import { orthonormalized } from "../fit/triangle.js";

/** A sample with less of its own variance left in its residual is fitted exactly, and cannot be judged. */
const LEAST_FREEDOM = 1e-6;

/** A feature with this many times the usual variance has half the weight of a steady one. */
const WILD = 12;

/** The residuals of samples × features from a design, from which samples can be taken out. */
export class Residuals {
  /** The residual degrees of freedom. */
  df: number;
  /** A row for each sample. */
  private readonly residuals: Float64Array[];
  /** Orthonormal columns that span the design, and each sample that was taken out. */
  private readonly basis: Float64Array[];
  /** One minus each sample's leverage. */
  private readonly freedom: Float64Array;
  /** The features' weights, with a sum of 1. A few that vary wildly, as those of the sex chromosomes do, get little. */
  private readonly weights: Float64Array;

  /** Each sample's row is first divided by its entry of `noise`, a standard deviation. */
  constructor(caller: string, logs: Matrix, design: Float64Array[], noise: Float64Array) {
    const { rows, cols } = logs;
    const columns = design.map((column) => column.map((value, row) => value / noise[row]));
    const y = { rows, cols, data: logs.data.map((value, at) => value / noise[Math.floor(at / cols)]) };
    this.basis = orthonormalized(caller, columns, rows);
    const q = bindColumns(caller, this.basis, rows);
    this.residuals = rowsOf(subtract(y, matmul(q, crossprod(q, y))));
    this.freedom = Float64Array.from(rowsOf(q), (row) => row.reduce((rest, value) => rest - value ** 2, 1));
    this.df = rows - q.cols;

    const squares = new Float64Array(cols);
    for (const row of this.residuals) for (let col = 0; col < cols; col++) squares[col] += row[col] ** 2;
    const usual = medianOf(squares);
    const weights = squares.map((square) => 1 / (square + WILD * usual || 1));
    const total = sumOf(weights);
    this.weights = weights.map((weight) => weight / total);
  }

  /** Each sample's mean squared residual, studentised; `NaN` where nothing else predicts the sample. */
  variances(): Float64Array {
    const { weights, freedom } = this;
    return Float64Array.from(this.residuals, (row, sample) => {
      let sum = 0;
      for (let col = 0; col < row.length; col++) sum += weights[col] * row[col] ** 2;
      return freedom[sample] > LEAST_FREEDOM ? sum / freedom[sample] : NaN;
    });
  }

  /**
   * Fits the rest without this sample. It gives all that can then no longer be judged: the sample, and any whose only
   * check it was, as the other half of a pair is.
   */
  takeOut(sample: number): number[] {
    const { basis, residuals, freedom } = this;
    const direction = new Float64Array(freedom.length);
    direction[sample] = 1;
    for (const column of basis) {
      for (let row = 0; row < column.length; row++) direction[row] -= column[sample] * column[row];
    }
    const length = Math.sqrt(freedom[sample]);
    const own = residuals[sample].map((value) => value / length);
    const spent: number[] = [];
    for (const [row, values] of residuals.entries()) {
      const share = (direction[row] /= length);
      for (let col = 0; col < values.length; col++) values[col] -= share * own[col];
      if (freedom[row] > LEAST_FREEDOM && freedom[row] - share ** 2 <= LEAST_FREEDOM) spent.push(row);
      freedom[row] -= share ** 2;
    }
    basis.push(direction);
    this.df--;
    return spent;
  }
}
