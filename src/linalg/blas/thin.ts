import * as kernels from "#generated/kernels";
import { TILE_COLS, TILE_ROWS } from "#generated/kernels";
import type { DenseView, Scope } from "../../engine/index.js";
import { gemm } from "./gemm.js";

/** The width of one tile of a product. */
export const THIN_COLS: number = TILE_COLS;

/** `c = a * b`. Where `b` is one tile wide, each entry of `a` is used once, and packing it would take half the time. */
export function multiplyThin(scope: Scope, a: DenseView, b: DenseView, c: DenseView): void {
  const contiguous = a.colStride === 1 && b.colStride === 1 && c.colStride === 1;
  if (!contiguous || b.cols !== THIN_COLS || b.rowStride !== THIN_COLS) return gemm(scope, a, b, c);
  const grain = TILE_ROWS * Math.ceil(2 ** 13 / a.cols);
  scope.parallel(kernels.multiplyThin, { a, b, c }, { items: a.rows, grain, work: 2 * a.rows * a.cols });
}
