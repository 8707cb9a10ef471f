// The cross-product of a sparse matrix. assembly/sparse/crossprod.ts describes the method.
import * as kernels from "#generated/kernels";
import { PANEL_COLS } from "#generated/kernels";
import type { Shape } from "../../core/index.js";
import { allocateDense, type DenseView, type Scope, type SparseView } from "../../engine/index.js";
import { entryCount, transposeSparse } from "./sparse.js";

/** A column is made dense if it has entries in this share of the rows. */
const LEAST_DENSE_SHARE = 0.08;
const MOST_DENSE_COLS = 1024;

/** Rows are read many times, so they are taken as many at a time as stay in the cache: by their entries, or in a panel. */
const ENTRIES_AT_A_TIME = 2 ** 19;
const PANEL_ROWS = 2 ** 11;

/** The most memory that a cross-product takes for its dense columns. */
export function sparseCrossprodBytes({ rows, cols }: Shape): number {
  return 8 * (Math.min(cols, MOST_DENSE_COLS) + PANEL_COLS) * (cols + Math.min(rows, PANEL_ROWS));
}

/** The fullest first. None if a value is not finite, since its product with a zero would then count. */
function denseColumns({ rows, cols, rowPointers, colIndices, values }: SparseView): number[] {
  const [pointers, indices, entries] = [rowPointers.view, colIndices.view, values.view];
  const counts = new Int32Array(cols);
  for (let at = pointers[0]; at < pointers[rows]; at++) {
    if (!Number.isFinite(entries[at])) return [];
    counts[indices[at]]++;
  }
  const full = [...counts.keys()].filter((col) => counts[col] > LEAST_DENSE_SHARE * rows);
  return full.sort((a, b) => counts[b] - counts[a]).slice(0, MOST_DENSE_COLS);
}

/**
 * Sums `xᵀ * x` over blocks of rows, within each of which the columns rise. Rows are added in order, so the bits of the sum
 * do not depend on how a matrix is cut into blocks.
 */
export class SparseCrossprod {
  private readonly scope: Scope;
  private readonly panelCount: number;
  private readonly sums: kernels.JobOf<typeof kernels.placePanelSums> & { sum: DenseView };

  /** `sample` shows which columns are full. If its values are finite, so must those of all the blocks be. */
  constructor(scope: Scope, sample: SparseView) {
    const { cols } = sample;
    const dense = denseColumns(sample);
    const slots = new Int32Array(cols).fill(dense.length);
    for (const [slot, col] of dense.entries()) slots[col] = slot;
    this.scope = scope;
    this.panelCount = Math.ceil(dense.length / PANEL_COLS);
    this.sums = {
      sum: allocateDense(scope, cols, cols),
      denseCount: dense.length,
      denseCols: scope.upload(Int32Array, dense),
      slots: scope.upload(Int32Array, slots),
      panelSums: scope.allocate(Float64Array, this.panelCount * cols * PANEL_COLS),
    };
  }

  add(x: SparseView): this {
    const parts = Math.max(entryCount(x) / ENTRIES_AT_A_TIME, this.panelCount > 0 ? x.rows / PANEL_ROWS : 1);
    const rowsAtATime = Math.ceil(x.rows / Math.ceil(parts));
    for (let top = 0; top < x.rows; top += rowsAtATime) {
      const part = { ...x, rows: Math.min(rowsAtATime, x.rows - top), rowPointers: x.rowPointers.part(top) };
      this.scope.nested((temporary) => this.addPart(temporary, part));
    }
    return this;
  }

  /** The sum so far, in the lower triangle. */
  lower(): DenseView {
    const { sum, denseCount } = this.sums;
    const plan = { items: sum.cols, grain: 64, work: 4 * sum.cols * denseCount };
    this.scope.parallel(kernels.placePanelSums, this.sums, plan);
    return sum;
  }

  private addPart(scope: Scope, x: SparseView): void {
    const { rows, cols } = x;
    const { denseCount } = this.sums;
    const entries = entryCount(x);
    const job = {
      ...this.sums,
      x,
      transposed: transposeSparse(scope, x),
      panels: scope.reserve(Float64Array, Math.ceil((denseCount + 1) / PANEL_COLS) * rows * PANEL_COLS),
      restCols: scope.reserve(Int32Array, entries),
      restValues: scope.reserve(Float64Array, entries),
      restBounds: scope.reserve(Int32Array, 2 * rows),
    };
    scope.parallel(kernels.splitSparse, job, { items: rows, grain: 32, work: 10 * entries });
    const panelPlan = { items: this.panelCount * cols, grain: Math.ceil(cols / 8) || 1, work: entries * denseCount };
    scope.parallel(kernels.multiplyPanels, job, panelPlan);
    scope.parallel(kernels.scatterProducts, job, { items: cols, grain: 16, work: entries ** 2 / rows });
  }
}
