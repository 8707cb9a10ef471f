// The register-blocked core of every dense product, after Goto and van de Geijn (2008),
// "Anatomy of high-performance matrix multiplication".
import { addProduct } from "../support/lanes";
import { Pointer } from "../support/pointer";
import { DenseView } from "../support/views";

/** Rows of a tile. With two vectors a row this makes 8 accumulators; a ninth spills and halves the speed. */
export const TILE_ROWS = 4;

/** Columns of a tile: two vectors. Both factors therefore have panels of one width. */
export const TILE_COLS = TILE_ROWS;

/**
 * Packs `count` lines (rows of a left factor, columns of a right one) into a panel as wide as a tile, so that the entries
 * that one step of a tile needs lie side by side. Lines past `count` become zeros.
 */
@inline
export function packPanel(
  panel: Pointer<f64>,
  source: Pointer<f64>,
  count: i32,
  lineStride: i32,
  depth: i32,
  depthStride: i32,
): void {
  if (count >= TILE_COLS && lineStride == 1) {
    for (let step = 0; step < depth; step++) {
      const from = source.from(step * depthStride);
      const to = panel.from(step * TILE_COLS);
      to.setVector(0, from.vector(0));
      to.setVector(2, from.vector(2));
    }
  } else if (count >= TILE_COLS) {
    interleaveFour(panel, source, lineStride, depth, depthStride);
  } else {
    for (let step = 0; step < depth; step++) {
      for (let line = 0; line < TILE_COLS; line++) {
        panel[step * TILE_COLS + line] = line < count ? source[line * lineStride + step * depthStride] : 0.0;
      }
    }
  }
}

/** Contiguous rows are packed a few at a time, so that memory is read along them and not across. */
const ROWS_PACKED_TOGETHER = 8;

/** Packs `rows` rows from `top` on, of the columns from `left` up to `right`, into panels that are `height` deep. */
export function packColumns(
  panels: Pointer<f64>,
  height: i32,
  x: DenseView<f64>,
  top: i32,
  rows: i32,
  left: i32,
  right: i32,
): void {
  const together = x.colStride == 1 ? ROWS_PACKED_TOGETHER : rows;
  for (let row = 0; row < rows; row += together) {
    const depth = min(together, rows - row);
    for (let col = left; col < right; col += TILE_COLS) {
      const panel = panels.from((col - left) * height + row * TILE_COLS);
      packPanel(panel, x.at(top + row, col), x.cols - col, x.colStride, depth, x.rowStride);
    }
  }
}


@inline
function transposePairs(target: Pointer<f64>, upper: v128, lower: v128): void {
  target.setVector(0, v128.shuffle<f64>(upper, lower, 0, 2));
  target.setVector(TILE_COLS, v128.shuffle<f64>(upper, lower, 1, 3));
}

function interleaveFour(
  panel: Pointer<f64>,
  source: Pointer<f64>,
  lineStride: i32,
  depth: i32,
  depthStride: i32,
): void {
  let step = 0;
  // Contiguous lines go two steps at a time, as blocks of 2 × 2 that are transposed in registers.
  for (; depthStride == 1 && step + 2 <= depth; step += 2) {
    transposePairs(panel, source.vector(0), source.vector(lineStride));
    transposePairs(panel.from(2), source.vector(lineStride * 2), source.vector(lineStride * 3));
    panel = panel.from(TILE_COLS * 2);
    source = source.from(2);
  }
  for (; step < depth; step++) {
    panel[0] = source[0];
    panel[1] = source[lineStride];
    panel[2] = source[lineStride * 2];
    panel[3] = source[lineStride * 3];
    panel = panel.from(TILE_COLS);
    source = source.from(depthStride);
  }
}


@inline
function updateRow(row: Pointer<f64>, left: v128, right: v128, alpha: v128, accumulate: bool): void {
  left = f64x2.mul(left, alpha);
  right = f64x2.mul(right, alpha);
  if (accumulate) {
    left = f64x2.add(left, row.vector(0));
    right = f64x2.add(right, row.vector(2));
  }
  row.setVector(0, left);
  row.setVector(2, right);
}

/** Writes, or with `accumulate` adds, `alpha` times the product of two packed panels to the tile at `c`. */
export function multiplyTile(
  a: Pointer<f64>,
  b: Pointer<f64>,
  depth: i32,
  c: Pointer<f64>,
  rowStride: i32,
  alpha: f64,
  accumulate: bool,
): void {
  let left0 = i32x4.splat(0);
  let left1 = left0;
  let left2 = left0;
  let left3 = left0;
  let right0 = left0;
  let right1 = left0;
  let right2 = left0;
  let right3 = left0;

  const end = a.from(depth * TILE_ROWS);
  do {
    let left = b.vector(0);
    let right = b.vector(2);
    let factor = a.splat(0);
    left0 = addProduct<f64>(left0, factor, left);
    right0 = addProduct<f64>(right0, factor, right);
    factor = a.splat(1);
    left1 = addProduct<f64>(left1, factor, left);
    right1 = addProduct<f64>(right1, factor, right);
    factor = a.splat(2);
    left2 = addProduct<f64>(left2, factor, left);
    right2 = addProduct<f64>(right2, factor, right);
    factor = a.splat(3);
    left3 = addProduct<f64>(left3, factor, left);
    right3 = addProduct<f64>(right3, factor, right);
    a = a.from(TILE_ROWS);
    b = b.from(TILE_COLS);
    // Two steps a turn are a tenth faster on Node 20. Without an exit between them, V8 would load for both, and spill.
    if (a == end) break;
    left = b.vector(0);
    right = b.vector(2);
    factor = a.splat(0);
    left0 = addProduct<f64>(left0, factor, left);
    right0 = addProduct<f64>(right0, factor, right);
    factor = a.splat(1);
    left1 = addProduct<f64>(left1, factor, left);
    right1 = addProduct<f64>(right1, factor, right);
    factor = a.splat(2);
    left2 = addProduct<f64>(left2, factor, left);
    right2 = addProduct<f64>(right2, factor, right);
    factor = a.splat(3);
    left3 = addProduct<f64>(left3, factor, left);
    right3 = addProduct<f64>(right3, factor, right);
    a = a.from(TILE_ROWS);
    b = b.from(TILE_COLS);
  } while (a != end);

  const scale = f64x2.splat(alpha);
  updateRow(c, left0, right0, scale, accumulate);
  updateRow(c.from(rowStride), left1, right1, scale, accumulate);
  updateRow(c.from(rowStride * 2), left2, right2, scale, accumulate);
  updateRow(c.from(rowStride * 3), left3, right3, scale, accumulate);
}
