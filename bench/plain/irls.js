// A step of logistic IRLS in tuned typed-array JavaScript: the kernel's blocks, columns and register tiles.

const BLOCK_ROWS = 128;

/** Adds the products of four columns of the panel with two others to a tile of the triangle. */
function addTile(panel, row, col, count, sums, width) {
  const [four, two] = [row * BLOCK_ROWS, col * BLOCK_ROWS];
  let a0 = 0;
  let a1 = 0;
  let b0 = 0;
  let b1 = 0;
  let c0 = 0;
  let c1 = 0;
  let d0 = 0;
  let d1 = 0;
  for (let i = 0; i < count; i++) {
    const first = panel[two + i];
    const second = panel[two + BLOCK_ROWS + i];
    const a = panel[four + i];
    const b = panel[four + BLOCK_ROWS + i];
    const c = panel[four + 2 * BLOCK_ROWS + i];
    const d = panel[four + 3 * BLOCK_ROWS + i];
    a0 += a * first;
    a1 += a * second;
    b0 += b * first;
    b1 += b * second;
    c0 += c * first;
    c1 += c * second;
    d0 += d * first;
    d1 += d * second;
  }
  const at = row * width + col;
  sums[at] += a0;
  sums[at + 1] += a1;
  sums[at + width] += b0;
  sums[at + width + 1] += b1;
  sums[at + 2 * width] += c0;
  sums[at + 2 * width + 1] += c1;
  sums[at + 3 * width] += d0;
  sums[at + 3 * width + 1] += d1;
}

/** Fills the panel with a block's weighted columns and residuals, and returns the block's deviance. */
function weighBlock(columns, y, coefficients, top, count, panel, roots) {
  roots.fill(0);
  for (let k = 0; k < columns.length; k++) {
    const column = columns[k];
    const coefficient = coefficients[k];
    for (let i = 0; i < count; i++) roots[i] += coefficient * column[top + i];
  }
  let deviance = 0;
  for (let i = 0; i < count; i++) {
    const mean = 1 / (1 + Math.exp(-roots[i]));
    const outcome = y[top + i];
    roots[i] = Math.sqrt(mean * (1 - mean));
    panel[columns.length * BLOCK_ROWS + i] = (outcome - mean) / roots[i];
    deviance -= 2 * Math.log(1 - Math.abs(outcome - mean));
  }
  for (let k = 0; k < columns.length; k++) {
    const column = columns[k];
    for (let i = 0; i < count; i++) panel[k * BLOCK_ROWS + i] = column[top + i] * roots[i];
  }
  return deviance;
}

/** The deviance, and the lower triangle of the information with the score in the row after it. */
export function plainIrlsStep(columns, y, coefficients) {
  const width = 2 * Math.ceil((columns.length + 1) / 2);
  const panel = new Float64Array((width + 2) * BLOCK_ROWS);
  const roots = new Float64Array(BLOCK_ROWS);
  const sums = new Float64Array((width + 2) * width);
  let deviance = 0;
  for (let top = 0; top < y.length; top += BLOCK_ROWS) {
    const count = Math.min(BLOCK_ROWS, y.length - top);
    deviance += weighBlock(columns, y, coefficients, top, count, panel, roots);
    for (let col = 0; col < columns.length; col += 2) {
      for (let row = col; row < width; row += 4) addTile(panel, row, col, count, sums, width);
    }
  }
  return { deviance, sums };
}
