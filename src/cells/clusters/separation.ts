import { type Matrix, spacedIndices } from "../../core/index.js";
import { meanOf, sdOf } from "../../describe/index.js";

/** More cells of a cluster change its mean and its spread too little to matter. */
const MOST_CELLS = 1000;

function spaced(rows: Int32Array): Int32Array {
  return spacedIndices(rows.length, MOST_CELLS).map((at) => rows[at]);
}

export function centerOf({ cols, data }: Matrix, rows: Int32Array): Float64Array {
  const some = spaced(rows);
  const center = new Float64Array(cols);
  for (const row of some) {
    for (let col = 0; col < cols; col++) center[col] += data[row * cols + col] / some.length;
  }
  return center;
}

/**
 * How many of their standard deviations two groups lie apart, along the line between their centres. The halves of one
 * normal cloud give 2.6, and those of an even gradient 3.5.
 */
export function separation(points: Matrix, first: Int32Array, second: Int32Array): number {
  const { cols, data } = points;
  const [from, to] = [centerOf(points, first), centerOf(points, second)];
  const line = to.map((value, col) => value - from[col]);
  const [near, far] = [first, second].map((rows) =>
    Float64Array.from(spaced(rows), (row) => {
      let place = 0;
      for (let col = 0; col < cols; col++) place += data[row * cols + col] * line[col];
      return place;
    }),
  );
  const spreadOf = (places: Float64Array): number => (places.length > 1 ? sdOf(places) : 0);
  const distance = meanOf(far) - meanOf(near);
  return distance > 0 ? (2 * distance) / (spreadOf(near) + spreadOf(far)) : 0;
}
