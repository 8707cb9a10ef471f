import { Pointer } from "../support/pointer";
import { Task } from "../support/task";
import { DenseView } from "../support/views";
import { addMultiple } from "./rows";
import { multiplyTile, packColumns, packPanel, TILE_COLS, TILE_ROWS } from "./tile";

/**
 * `c = alpha * a * b`, or `c += …`. An item is one block of `c` over one slab of the depth; slab `s` goes to the
 * matrix `s * slabStride` elements past `c`. The rows of `c` are contiguous, and the depth is at least 1.
 * Scratch: `passDepth * (blockCols + 4) + 32` elements.
 */
@unmanaged
class ProductJob {
  a: DenseView<f64>;
  b: DenseView<f64>;
  c: DenseView<f64>;
  alpha: f64;
  accumulate: bool;
  /** Skips the tiles that lie wholly above the diagonal. */
  lowerOnly: bool;
  /** Multiples of 8, so that only the last block has partial tiles. */
  blockRows: i32;
  blockCols: i32;
  /** How much of the depth is packed at a time. */
  passDepth: i32;
  slabDepth: i32;
  slabStride: i32;
}

/** Writes or adds the part of a spare tile that lies inside the matrix. */
function mergeEdge(tile: Pointer<f64>, c: Pointer<f64>, rowStride: i32, rows: i32, cols: i32, accumulate: bool): void {
  for (let row = 0; row < rows; row++) {
    for (let col = 0; col < cols; col++) {
      const value = tile[row * TILE_COLS + col];
      const target = c.from(row * rowStride + col);
      target[0] = accumulate ? value + target[0] : value;
    }
  }
}

/** One pass over the block at (`top`, `left`): a panel of `a` stays in the first cache while those of `b` go by. */
function multiplyPass(job: ProductJob, top: i32, left: i32, first: i32, depth: i32, scratch: Pointer<f64>): void {
  const a = job.a;
  const c = job.c;
  const bottom = min(top + job.blockRows, c.rows);
  const right = min(left + job.blockCols, job.lowerOnly ? bottom : c.cols);
  const slabOffset = (first / job.slabDepth) * job.slabStride;
  const accumulate = job.accumulate || first % job.slabDepth != 0;
  const alpha = job.alpha;
  const rowStride = c.rowStride;

  const spareTile = scratch;
  const packedA = spareTile.from(TILE_ROWS * TILE_COLS);
  const packedB = packedA.from(TILE_ROWS * depth);
  packColumns(packedB, depth, job.b, first, depth, left, right);

  for (let row = top; row < bottom; row += TILE_ROWS) {
    packPanel(packedA, a.at(row, first), bottom - row, a.rowStride, depth, a.colStride);
    const end = job.lowerOnly ? min(right, row + TILE_ROWS) : right;
    const wholeEnd = row + TILE_ROWS <= bottom ? c.cols - TILE_COLS : -1;
    const target = c.row(row).from(slabOffset);
    for (let col = left; col < end; col += TILE_COLS) {
      const panel = packedB.from((col - left) * depth);
      if (col <= wholeEnd) {
        multiplyTile(packedA, panel, depth, target.from(col), rowStride, alpha, accumulate);
      } else {
        multiplyTile(packedA, panel, depth, spareTile, TILE_COLS, alpha, false);
        const rows = min(TILE_ROWS, bottom - row);
        mergeEdge(spareTile, target.from(col), rowStride, rows, min(TILE_COLS, c.cols - col), accumulate);
      }
    }
  }
}

export function multiplyDense(job: ProductJob, task: Task): void {
  const blocksAcross = (job.c.cols + job.blockCols - 1) / job.blockCols;
  const blocks = blocksAcross * ((job.c.rows + job.blockRows - 1) / job.blockRows);
  for (let item = task.start; item < task.end; item++) {
    const top = ((item % blocks) / blocksAcross) * job.blockRows;
    const left = (item % blocksAcross) * job.blockCols;
    if (job.lowerOnly && left >= top + job.blockRows) continue;

    const slabStart = (item / blocks) * job.slabDepth;
    const slabEnd = min(slabStart + job.slabDepth, job.a.cols);
    for (let first = slabStart; first < slabEnd; first += job.passDepth) {
      multiplyPass(job, top, left, first, min(job.passDepth, slabEnd - first), task.scratch.cast<f64>());
    }
  }
}

/** Writes or adds to `c` the sum of `count` matrices of its shape, which lie one after another in `slabs`. */
@unmanaged
class SlabsJob {
  slabs: Pointer<f64>;
  count: i32;
  c: DenseView<f64>;
  accumulate: bool;
}

export function sumSlabs(job: SlabsJob): void {
  const rows = job.c.rows;
  const cols = job.c.cols;
  for (let row = 0; row < rows; row++) {
    const target = job.c.row(row);
    if (!job.accumulate) target.clear(cols);
    for (let slab = 0; slab < job.count; slab++) {
      addMultiple(target, 1.0, job.slabs.from((slab * rows + row) * cols), cols);
    }
  }
}
