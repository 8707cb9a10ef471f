import { measureFour } from "./distances.js";

/** Lloyd steps on typed arrays. The number of centres is a multiple of 4. */
export function plainLloyd({ rows, cols, data }, start, steps) {
  const k = start.rows;
  const cluster = new Int32Array(rows);
  const squares = new Float64Array(k);
  let centers = start.data;
  for (let step = 0; step < steps; step++) {
    const sums = new Float64Array(k * cols);
    const sizes = new Int32Array(k);
    for (let row = 0; row < rows; row++) {
      for (let at = 0; at < k; at += 4) measureFour(data, row * cols, centers, at * cols, cols, squares, at);
      let nearest = 0;
      for (let at = 1; at < k; at++) if (squares[at] < squares[nearest]) nearest = at;
      cluster[row] = nearest;
      sizes[nearest]++;
      for (let col = 0; col < cols; col++) sums[nearest * cols + col] += data[row * cols + col];
    }
    centers = sums.map((sum, at) => sum / sizes[Math.floor(at / cols)]);
  }
  return cluster;
}
