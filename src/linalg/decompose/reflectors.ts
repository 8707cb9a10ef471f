// Products of Householder reflectors, in the compact form of Schreiber and Van Loan (1989),
// "A storage-efficient WY representation for products of Householder transformations".
import * as kernels from "#generated/kernels";
import { REFLECTOR_STRIP } from "#generated/kernels";
import { runSteps, type Steps } from "../../core/index.js";
import { allocateDense, type DenseView, type Plan, reserveDense, type Scope, type Span } from "../../engine/index.js";
import { copyDense } from "../blas/copy.js";
import { gemm } from "../blas/gemm.js";

/** An orthogonal matrix as a product of reflectors. Each lies below the diagonal in its column of `a`. */
export interface Reflectors {
  a: DenseView;
  tau: Span<Float64Array>;
}

/** Reflectors applied as one block. It is the depth of a matrix product; no more than this go faster one by one. */
const PANEL = 64;

/** One thread factors a panel. A tall one is cut into narrow ones, which leaves most of its work to products. */
const NARROW_PANEL = 16;
const LEAST_SPLIT_ROWS = 500;

/** The plan of a kernel that takes `a` in chunks of rows and reflects `cols` columns of each. */
export function chunkPlan(a: DenseView, chunkRows: number, cols: number): Plan {
  const items = Math.floor(a.rows / chunkRows);
  const lastHeight = a.rows - (items - 1) * chunkRows;
  const work = a.rows * Math.min(a.cols, a.rows) * cols;
  return { items, grain: 1, work, scratchBytes: 8 * (REFLECTOR_STRIP + (a.cols + REFLECTOR_STRIP) * lastHeight) };
}

/** The memory that factoring or applying a panel of this height to so many columns takes. */
export function panelBytes(rows: number, cols: number): number {
  return 8 * ((PANEL + 4) * rows + 2 * PANEL * (cols + PANEL));
}

/** The reflectors from `first` on, up to a panel of them, without the rows above. */
function panelAt({ a, tau }: Reflectors, first: number, width = PANEL): Reflectors {
  const count = Math.min(width, a.cols - first, a.rows - first);
  return { a: a.block(first, first, a.rows - first, count), tau: tau.part(first) };
}

function applyPanel(scope: Scope, { a, tau }: Reflectors, c: DenseView, transposed: boolean): void {
  const count = a.cols;
  scope.nested((temporary) => {
    const reserve = (rows: number, cols: number): DenseView => reserveDense(temporary, rows, cols);
    const v = reserve(a.rows, count);
    copyDense(temporary, a, v);
    const entries = v.data.view;
    for (let k = 0; k < count; k++) {
      entries.fill(0, k * count + k, (k + 1) * count);
      entries[k * count + k] = 1;
    }

    const gram = reserve(count, count);
    const triangle = allocateDense(temporary, count, count);
    gemm(temporary, v.transposed, v, gram, { lowerOnly: true });
    temporary.call(kernels.blockFactor, { gram: gram.data, tau, count, triangle: triangle.data });

    const products = reserve(count, c.cols);
    const factors = reserve(count, c.cols);
    gemm(temporary, v.transposed, c, products);
    gemm(temporary, transposed ? triangle.transposed : triangle, products, factors);
    gemm(temporary, v, factors, c, { alpha: -1, accumulate: true });
  });
}

/** Multiplies `c` by the product of the reflectors, in place. */
export function* applyReflectors(scope: Scope, reflectors: Reflectors, c: DenseView): Steps<void> {
  const { a, tau } = reflectors;
  const count = Math.min(a.rows, a.cols);
  if (count === 0) return;
  if (count <= PANEL) {
    scope.parallel(kernels.applyChunks, { a, tau, chunkRows: a.rows, c }, chunkPlan(a, a.rows, c.cols));
    return;
  }
  const panels = Math.ceil(count / PANEL);
  for (let done = 0; done < panels; done++) {
    const first = PANEL * (panels - 1 - done);
    applyPanel(scope, panelAt(reflectors, first), c.block(first, 0), false);
    yield { step: "reflections", done: done + 1, total: panels };
  }
}

/** Overwrites `a` with the R of its QR decomposition, and with the reflectors of Q below that. */
export function* findReflectors(scope: Scope, reflectors: Reflectors, width = PANEL): Steps<void> {
  const { a } = reflectors;
  const count = Math.min(a.rows, a.cols);
  for (let first = 0; first < count; first += width) {
    const panel = panelAt(reflectors, first, width);
    const { rows, cols } = panel.a;
    if (cols > NARROW_PANEL && rows >= LEAST_SPLIT_ROWS) runSteps(findReflectors(scope, panel, NARROW_PANEL));
    else scope.parallel(kernels.factorChunks, { ...panel, chunkRows: rows }, chunkPlan(panel.a, rows, cols));
    if (first + cols === a.cols) return;
    applyPanel(scope, panel, a.block(first, first + cols), true);
    yield { step: "qr", done: first + cols, total: count };
  }
}
