// The singular value decomposition by bidiagonalisation. A tall matrix is made triangular first, after Chan (1982),
// "An improved algorithm for computing the singular value decomposition".
import * as kernels from "#generated/kernels";
import type { Steps } from "../../core/index.js";
import { allocateDense, type DenseView, type Scope } from "../../engine/index.js";
import { conquer, conquerBytes } from "./conquer.js";
import { applyQ, factorQr, qrBytes, upperFactor } from "./householder.js";
import { restoreScale } from "./overflow.js";
import { bidiagonalize, bringIntoRange, reductionBytes } from "./reduce.js";
import { applyReflectors, panelBytes } from "./reflectors.js";

export interface ThinSvdOptions {
  /** How many columns `u` and `v` get. By default, one for each singular value. */
  rank?: number;
  /** Leaves `u` without columns, which spares a tall matrix most of the time and half of the memory. */
  skipU?: boolean;
}

/** `a = u diag(d) vᵀ`. The signs of the columns are arbitrary. */
export interface ThinSvd {
  /** All the singular values, whatever the `rank`, largest first. */
  d: Float64Array;
  u: DenseView;
  v: DenseView;
}

/** Whether a QR decomposition saves more than it costs. For a small matrix, the calls cost more than the arithmetic. */
function isWorthQr(rows: number, cols: number): boolean {
  return rows >= 1.5 * cols && rows * cols * cols > 20_000;
}

/** Whether Jacobi's method, with more arithmetic but a single call, is quicker. */
function isTiny({ rows, cols }: DenseView): boolean {
  return rows * cols * cols <= 1000;
}

/** The memory that `thinSvd` takes, besides the matrix. */
export function thinSvdBytes(rows: number, cols: number, options: ThinSvdOptions = {}): number {
  const long = Math.max(rows, cols);
  const short = Math.min(rows, cols);
  const { rank = short, skipU = false } = options;
  const results = 8 * rank * (skipU ? cols : rows + cols);
  const appliedCols = skipU && rows >= cols ? 0 : rank;
  const first = isWorthQr(long, short) ? qrBytes(long, short, appliedCols) : 0;
  const reducedRows = first > 0 ? short : long;
  return results + first + reductionBytes(reducedRows) + conquerBytes(short, true) + panelBytes(reducedRows, short);
}

function decomposeTiny(scope: Scope, a: DenseView, u: DenseView, v: DenseView): Float64Array {
  const space = scope.reserve(Float64Array, (a.rows + a.cols + 2) * (a.cols + 1));
  const unit = scope.call(kernels.jacobiSvd, { a, u, v, space });
  const d = space.part(0, a.cols).download();
  scope.free(space);
  return restoreScale(scope.caller, d, unit);
}

/** Fills `u` and `v`, which are zero, for a matrix with no more columns than rows, and returns its singular values. */
function* decomposeTall(scope: Scope, a: DenseView, u: DenseView, v: DenseView): Steps<Float64Array> {
  const { rows, cols } = a;
  if (isWorthQr(rows, cols)) {
    const factors = yield* factorQr(scope, a);
    const d = yield* decomposeTall(scope, upperFactor(scope, factors), u.block(0, 0, cols), v);
    if (u.cols > 0) yield* applyQ(scope, factors, u);
    return d;
  }
  const [down, across] = yield* bidiagonalize(scope, a);
  const targets = { right: v, left: u.cols > 0 ? u : undefined };
  const d = yield* conquer(scope, a.block(0, 0, cols).transposed, "bidiagonal", targets);
  if (u.cols > 0) yield* applyReflectors(scope, down, u);
  if (v.cols > 0) yield* applyReflectors(scope, across, v.block(1, 0));
  return d;
}

/**
 * The thin singular value decomposition of a finite matrix with at least one entry and with contiguous rows or columns.
 * Overwrites `a`. `scope` owns the vectors.
 */
export function* thinSvd(scope: Scope, a: DenseView, options: ThinSvdOptions = {}): Steps<ThinSvd> {
  const { rank = Math.min(a.rows, a.cols), skipU = false } = options;
  const u = allocateDense(scope, a.rows, skipU ? 0 : rank);
  const v = allocateDense(scope, a.cols, rank);
  const [tall, left, right] = a.rows >= a.cols ? [a, u, v] : [a.transposed, v, u];
  if (isTiny(tall)) return { d: decomposeTiny(scope, tall, left, right), u, v };

  const unit = bringIntoRange(scope, a);
  const d = yield* scope.nestedSteps((temporary) => decomposeTall(temporary, tall, left, right));
  return { d: restoreScale(scope.caller, d, unit), u, v };
}
