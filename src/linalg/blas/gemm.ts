import * as kernels from "#generated/kernels";
import { TILE_ROWS } from "#generated/kernels";
import { allocateDense, type DenseView, type Scope } from "../../engine/index.js";

export interface GemmOptions {
  /** What the product is multiplied by. By default, 1. */
  alpha?: number;
  /** Adds the product to `c`, instead of replacing it. */
  accumulate?: boolean;
  /** For a symmetric product: computes the lower triangle, and leaves what is above it unspecified. */
  lowerOnly?: boolean;
}

/** The depth packed at a time: a panel of each factor, 8 kB each, then shares the first cache with a row of tiles. */
const PASS_DEPTH = 256;

/** The widest block: its packed part of the right factor is 256 kB, which stays in the second cache. */
const BLOCK_COLS = 128;

/** The tallest block. Packing the right factor is spread over this many rows. */
const BLOCK_ROWS = 256;

/** Fewer tasks than this leave threads idle, so a product with fewer blocks is cut along its depth too. */
const ENOUGH_TASKS = 16;

/** A slab is a part of the depth that has a product of its own. A thinner one is not worth the summing afterwards. */
const LEAST_SLAB_DEPTH = 2 * PASS_DEPTH;

/** The size of equal parts of `length`, each at most `most` and a whole number of tiles. */
function evenPart(length: number, most: number): number {
  return Math.ceil(length / Math.ceil(length / most) / 8) * 8;
}

/** `c = alpha * a * b`. `c` has contiguous rows or columns, and overlaps neither factor. */
export function gemm(scope: Scope, a: DenseView, b: DenseView, c: DenseView, options: GemmOptions = {}): void {
  const { alpha = 1, accumulate = false, lowerOnly = false } = options;
  const { rows, cols } = c;
  const depth = a.cols;
  if (rows === 0 || cols === 0) return;
  if (c.colStride !== 1 && cols > 1) {
    return gemm(scope, b.transposed, a.transposed, c.transposed, { alpha, accumulate });
  }

  const blockCols = evenPart(cols, BLOCK_COLS);
  const blocksAcross = Math.ceil(cols / blockCols);
  const balancedRows = Math.max((rows * blocksAcross) / ENOUGH_TASKS, BLOCK_ROWS / 4);
  const blockRows = evenPart(rows, Math.min(balancedRows, BLOCK_ROWS));
  const blocks = blocksAcross * Math.ceil(rows / blockRows);
  const slabsWanted = Math.min(Math.floor(ENOUGH_TASKS / blocks), Math.floor(depth / LEAST_SLAB_DEPTH));
  const slabDepth = Math.ceil(depth / Math.max(slabsWanted, 1));
  const slabs = depth === 0 ? 0 : Math.ceil(depth / slabDepth);
  const passDepth = evenPart(slabDepth, PASS_DEPTH);

  const multiplyInto = (target: DenseView, adding: boolean): void => {
    const job = {
      a,
      b,
      c: target,
      alpha,
      accumulate: adding,
      lowerOnly,
      blockRows,
      blockCols,
      passDepth,
      slabDepth,
      slabStride: rows * cols,
    };
    scope.parallel(kernels.multiplyDense, job, {
      items: blocks * slabs,
      grain: 1,
      work: (rows * cols * depth) / 2,
      scratchBytes: (passDepth * (blockCols + TILE_ROWS) + 32) * 8,
    });
  };
  if (slabs === 1) return multiplyInto(c, accumulate);

  scope.nested((temporary) => {
    const partial = allocateDense(temporary, slabs * rows, cols);
    if (slabs > 0) multiplyInto(partial.block(0, 0, rows, cols), false);
    scope.call(kernels.sumSlabs, { slabs: partial.data, count: slabs, c, accumulate });
  });
}
