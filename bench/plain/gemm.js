// The library's product, packed and register-blocked in the same way, in typed-array JavaScript.
// Sizes are multiples of 4.

const PASS_DEPTH = 256;
const BLOCK_COLS = 128;

function pack(source, start, lineStride, depthStride, depth, panel, at) {
  for (let step = 0; step < depth; step++) {
    for (let line = 0; line < 4; line++) panel[at++] = source[start + line * lineStride + step * depthStride];
  }
}

/** Two rows of a 4 × 4 tile, whose 8 sums fit in registers. */
function addHalfTile(a, left, b, right, depth, c, at, stride) {
  let c00 = 0;
  let c01 = 0;
  let c02 = 0;
  let c03 = 0;
  let c10 = 0;
  let c11 = 0;
  let c12 = 0;
  let c13 = 0;
  for (const end = left + 4 * depth; left < end; left += 4, right += 4) {
    const a0 = a[left];
    const a1 = a[left + 1];
    c00 += a0 * b[right];
    c10 += a1 * b[right];
    c01 += a0 * b[right + 1];
    c11 += a1 * b[right + 1];
    c02 += a0 * b[right + 2];
    c12 += a1 * b[right + 2];
    c03 += a0 * b[right + 3];
    c13 += a1 * b[right + 3];
  }
  c[at] += c00;
  c[at + 1] += c01;
  c[at + 2] += c02;
  c[at + 3] += c03;
  c[at + stride] += c10;
  c[at + stride + 1] += c11;
  c[at + stride + 2] += c12;
  c[at + stride + 3] += c13;
}

export function plainMatmul(a, b) {
  const c = new Float64Array(a.rows * b.cols);
  const packedA = new Float64Array(4 * PASS_DEPTH);
  const packedB = new Float64Array(BLOCK_COLS * PASS_DEPTH);
  for (let left = 0; left < b.cols; left += BLOCK_COLS) {
    const width = Math.min(BLOCK_COLS, b.cols - left);
    for (let first = 0; first < a.cols; first += PASS_DEPTH) {
      const depth = Math.min(PASS_DEPTH, a.cols - first);
      for (let col = 0; col < width; col += 4) {
        pack(b.data, first * b.cols + left + col, 1, b.cols, depth, packedB, col * depth);
      }
      for (let row = 0; row < a.rows; row += 4) {
        pack(a.data, row * a.cols + first, a.cols, 1, depth, packedA, 0);
        for (let col = 0; col < width; col += 4) {
          addHalfTile(packedA, 0, packedB, col * depth, depth, c, row * b.cols + left + col, b.cols);
          addHalfTile(packedA, 2, packedB, col * depth, depth, c, (row + 2) * b.cols + left + col, b.cols);
        }
      }
    }
  }
  return c;
}
