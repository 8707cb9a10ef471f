/** Squared distances from one row to four others at once, which shares the row's loads and hides the additions' latency. */
function measureFour(data, start, others, first, cols, out, at) {
  let a = 0;
  let b = 0;
  let c = 0;
  let d = 0;
  for (let col = 0; col < cols; col++) {
    const value = data[start + col];
    const toA = value - others[first + col];
    const toB = value - others[first + cols + col];
    const toC = value - others[first + 2 * cols + col];
    const toD = value - others[first + 3 * cols + col];
    a += toA * toA;
    b += toB * toB;
    c += toC * toC;
    d += toD * toD;
  }
  out[at] = a;
  out[at + 1] = b;
  out[at + 2] = c;
  out[at + 3] = d;
}

/** Euclidean distances in R's order. */
export function plainDistances({ rows, cols, data }) {
  const values = new Float64Array((rows * (rows - 1)) / 2);
  const squares = new Float64Array(rows + 3);
  const padded = new Float64Array((rows + 3) * cols);
  padded.set(data);
  for (let row = 0, at = 0; row < rows; row++) {
    for (let other = row + 1; other < rows; other += 4)
      measureFour(padded, row * cols, padded, other * cols, cols, squares, other);
    for (let other = row + 1; other < rows; other++) values[at++] = Math.sqrt(squares[other]);
  }
  return values;
}
