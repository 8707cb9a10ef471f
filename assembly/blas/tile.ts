// The register-blocked core of every dense product, after Goto and van de Geijn (2008),
// "Anatomy of high-performance matrix multiplication".
import { addProduct, lanes } from "../support/lanes";
import { Pointer } from "../support/pointer";
import { DenseView } from "../support/views";

/** Rows of a tile. With two vectors a row this makes 8 accumulators; a ninth spills and halves the speed. */
export const TILE_ROWS = 4;

const VECTOR_BYTES = 16;


@inline
export function tileCols<T>(): i32 {
  return 2 * lanes<T>();
}

/** Columns of a tile of float64. */
export const TILE_COLS = tileCols<f64>();

/**
 * Packs `count` lines (rows of a left factor, columns of a right one) into a panel `width` wide, so that the entries
 * that one step of a tile needs lie side by side. Lines past `count` become zeros.
 */
@inline
export function packPanel<T>(
  panel: Pointer<T>,
  width: i32,
  source: Pointer<T>,
  count: i32,
  lineStride: i32,
  depth: i32,
  depthStride: i32,
): void {
  if (count >= width && lineStride == 1) {
    for (let step = 0; step < depth; step++) {
      const from = source.from(step * depthStride);
      const to = panel.from(step * width);
      to.setVector(0, from.vector(0));
      if (width > lanes<T>()) to.setVector(lanes<T>(), from.vector(lanes<T>()));
    }
  } else if (count >= width) {
    for (let line = 0; line < width; line += 4) {
      interleaveFour<T>(panel.from(line), width, source.from(line * lineStride), lineStride, depth, depthStride);
    }
  } else {
    for (let step = 0; step < depth; step++) {
      for (let line = 0; line < width; line++) {
        panel[step * width + line] = line < count ? source[line * lineStride + step * depthStride] : <T>0;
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
      packPanel<f64>(panel, TILE_COLS, x.at(top + row, col), x.cols - col, x.colStride, depth, x.rowStride);
    }
  }
}

function interleaveFour<T>(
  panel: Pointer<T>,
  width: i32,
  source: Pointer<T>,
  lineStride: i32,
  depth: i32,
  depthStride: i32,
): void {
  for (let step = 0; step < depth; step++) {
    panel[0] = source[0];
    panel[1] = source[lineStride];
    panel[2] = source[lineStride * 2];
    panel[3] = source[lineStride * 3];
    panel = panel.from(width);
    source = source.from(depthStride);
  }
}


@inline
function updateRow<T>(row: Pointer<T>, left: v128, right: v128, alpha: v128, accumulate: bool): void {
  left = v128.mul<T>(left, alpha);
  right = v128.mul<T>(right, alpha);
  if (accumulate) {
    left = v128.add<T>(left, row.vector(0));
    right = v128.add<T>(right, row.vector(lanes<T>()));
  }
  row.setVector(0, left);
  row.setVector(lanes<T>(), right);
}

/** Writes, or with `accumulate` adds, `alpha` times the product of two packed panels to the tile at `c`. */
export function multiplyTile<T>(
  a: Pointer<T>,
  b: Pointer<T>,
  depth: i32,
  c: Pointer<T>,
  rowStride: i32,
  alpha: T,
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
  // The optimiser does not fold offsets into these loads by itself, and each one it misses costs an instruction.
  do {
    let left = b.vector(0);
    let right = v128.load(b.address, VECTOR_BYTES);
    let factor = a.splat(0);
    left0 = addProduct<T>(left0, factor, left);
    right0 = addProduct<T>(right0, factor, right);
    factor = v128.load_splat<T>(a.address, 1 * sizeof<T>());
    left1 = addProduct<T>(left1, factor, left);
    right1 = addProduct<T>(right1, factor, right);
    factor = v128.load_splat<T>(a.address, 2 * sizeof<T>());
    left2 = addProduct<T>(left2, factor, left);
    right2 = addProduct<T>(right2, factor, right);
    factor = v128.load_splat<T>(a.address, 3 * sizeof<T>());
    left3 = addProduct<T>(left3, factor, left);
    right3 = addProduct<T>(right3, factor, right);
    a = a.from(TILE_ROWS);
    b = b.from(tileCols<T>());
    // Two steps a turn are a tenth faster on Node 20. Without an exit between them, V8 would load for both, and spill.
    if (a == end) break;
    left = b.vector(0);
    right = v128.load(b.address, VECTOR_BYTES);
    factor = a.splat(0);
    left0 = addProduct<T>(left0, factor, left);
    right0 = addProduct<T>(right0, factor, right);
    factor = v128.load_splat<T>(a.address, 1 * sizeof<T>());
    left1 = addProduct<T>(left1, factor, left);
    right1 = addProduct<T>(right1, factor, right);
    factor = v128.load_splat<T>(a.address, 2 * sizeof<T>());
    left2 = addProduct<T>(left2, factor, left);
    right2 = addProduct<T>(right2, factor, right);
    factor = v128.load_splat<T>(a.address, 3 * sizeof<T>());
    left3 = addProduct<T>(left3, factor, left);
    right3 = addProduct<T>(right3, factor, right);
    a = a.from(TILE_ROWS);
    b = b.from(tileCols<T>());
  } while (a != end);

  const scale = v128.splat<T>(alpha);
  updateRow<T>(c, left0, right0, scale, accumulate);
  updateRow<T>(c.from(rowStride), left1, right1, scale, accumulate);
  updateRow<T>(c.from(rowStride * 2), left2, right2, scale, accumulate);
  updateRow<T>(c.from(rowStride * 3), left3, right3, scale, accumulate);
}
