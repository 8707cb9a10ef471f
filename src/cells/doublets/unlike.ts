// Which pairs of cells would make a doublet that can be told. Two cells of one type only look like a deep one.
import type { Matrix } from "../../core/index.js";
import { orderOf } from "../../describe/index.js";

/** The components tell a cell's depth too, so cells are compared with others in their tenth of the depths. */
const DEPTH_BINS = 10;

/** Cells are of different types if they lie so many standard deviations of the noise apart. */
const LEAST_CONTRAST = 6;

/** With a partner so many times shallower, a cell hardly changes. Such pairs would cast doubt on every large cell. */
const MOST_DEPTH_RATIO = 4;

/** 1 for each pair of rows whose doublet looks like neither. */
export function canBeTold(cells: Matrix, depths: Float64Array, pairs: Int32Array): Float64Array {
  return squaredContrasts(cells, depths, pairs).map((square, pair) => {
    const [first, second] = [depths[pairs[2 * pair]], depths[pairs[2 * pair + 1]]];
    return Number(square > LEAST_CONTRAST ** 2 && Math.max(first, second) < MOST_DEPTH_RATIO * Math.min(first, second));
  });
}

/** The squared distance of each pair of rows, in the components as they are. */
export function squaredDistances({ cols, data }: Matrix, pairs: Int32Array, weights?: Float64Array): Float64Array {
  return Float64Array.from({ length: pairs.length / 2 }, (_, pair) => {
    const [first, second] = [pairs[2 * pair] * cols, pairs[2 * pair + 1] * cols];
    let square = 0;
    for (let col = 0; col < cols; col++) {
      square += ((weights?.[col] ?? 1) * (data[first + col] - data[second + col])) ** 2;
    }
    return square;
  });
}

/** The same in standard deviations of the noise, and of only that part of each component that is neither noise nor depth. */
function squaredContrasts(cells: Matrix, depths: Float64Array, pairs: Int32Array): Float64Array {
  const { rows, cols } = cells;
  const data = cells.data.slice();
  const { order } = orderOf(depths);
  const variances = new Float64Array(cols);
  for (let bin = 0; bin < DEPTH_BINS; bin++) {
    const members = order.subarray(Math.floor((bin * rows) / DEPTH_BINS), Math.floor(((bin + 1) * rows) / DEPTH_BINS));
    for (let col = 0; col < cols; col++) {
      let sum = 0;
      for (const row of members) sum += data[row * cols + col];
      for (const row of members) variances[col] += (data[row * cols + col] -= sum / members.length) ** 2 / rows;
    }
  }
  const noise = Math.min(...variances);
  const weights = variances.map((variance) => (noise > 0 ? (1 - noise / variance) / Math.sqrt(noise) : 0));
  return squaredDistances({ rows, cols, data }, pairs, weights);
}
