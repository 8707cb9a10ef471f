// Seeded inputs, for the tests and the benchmark.

/** A source of numbers strictly between 0 and 1: a Weyl sequence through an integer hash. */
export function uniforms(seed) {
  let state = Math.imul(seed, 0x2c1b3c6d);
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return (((bits ^ (bits >>> 15)) >>> 0) + 0.5) / 2 ** 32;
  };
}

/** A source of standard normal numbers. */
export function normals(seed) {
  const uniform = uniforms(seed);
  return () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
}

export function matrixOf(rows, cols, entry) {
  const data = Float64Array.from({ length: rows * cols }, (_, at) => entry(Math.floor(at / cols), at % cols));
  return { rows, cols, data };
}

export function randomMatrix(rows, cols, seed = 1) {
  return matrixOf(rows, cols, normals(seed));
}

/** Round clusters of unit variance. Row `i` belongs to cluster `i % clusters`. */
export function blobs(rows, cols, clusters, { spread = 6, seed = 1 } = {}) {
  const normal = normals(seed);
  const centers = matrixOf(clusters, cols, () => spread * normal());
  return matrixOf(rows, cols, (row, col) => centers.data[(row % clusters) * cols + col] + normal());
}

/** A matrix compressed by rows, in which about `density` of the entries are there, all of them positive. */
export function randomSparse(rows, cols, density, seed = 1) {
  const uniform = uniforms(seed);
  const gap = () => 1 + Math.floor(Math.log(uniform()) / Math.log1p(-density));
  const rowPointers = new Int32Array(rows + 1);
  const columns = [];
  for (let row = 0; row < rows; row++) {
    for (let col = gap() - 1; col < cols; col += gap()) columns.push(col);
    rowPointers[row + 1] = columns.length;
  }
  const values = Float64Array.from(columns, () => -Math.log(uniform()));
  return { rows, cols, rowPointers, colIndices: Int32Array.from(columns), values };
}

export const series = (length, entry) => Array.from({ length }, (_, index) => entry(index));
