// The cells of one sample and doublets simulated from them, as points in the cells' principal components.
import * as kernels from "#generated/kernels";
import { CELL_TABLE_LENGTH } from "#generated/kernels";
import { type AsyncSteps, type Matrix, pickNumbers, type Rng, type SparseMatrix } from "../../core/index.js";
import { medianOf, orderOf } from "../../describe/index.js";
import { allocateDense, type Scope, uploadDense, withScope } from "../../engine/index.js";
import { centeredScatter, leadingAxes } from "../components/components.js";
import { COVARIANCE, SCORES, triangleBefore } from "../components/passes.js";
import { expressionBlocks } from "../passes/expression.js";
import { MOMENTS, spreadsOf } from "../passes/moments.js";
import type { Pass, Passes } from "../passes/pass.js";
import { someRows } from "../some-rows.js";
import { type Cells, keepCellsAt } from "../view.js";

const GENES = 1000;
const COMPONENTS = 20;

/** What is left of a gene's variance when that of counting is taken out, over its squared mean, as in a usual cell type. */
const USUAL_DISPERSION = 0.1;

/** More cells than this hardly change the components. */
const CELLS_FOR_AXES = 4000;

export interface Space {
  /** A row for each cell of the view. */
  cells: Matrix;
  /** A row for each pair. */
  doublets: Matrix;
}

/** The counts of some genes, a batch of cells at a time. */
export const COUNTS: Pass<number[], SparseMatrix[]> = {
  name: "counts",
  *map(scope, shard, genes) {
    const batches: SparseMatrix[] = [];
    for (const { x, progress } of expressionBlocks(scope, shard, genes, "counts")) {
      const rowPointers = x.rowPointers.part(0, x.rows + 1).download();
      const [colIndices, values] = [x.colIndices.part(0, rowPointers[x.rows]), x.values.part(0, rowPointers[x.rows])];
      batches.push({ ...x, rowPointers, colIndices: colIndices.download(), values: values.download() });
      yield progress;
    }
    return batches;
  },
  merge: (a, b) => [...a, ...b],
};

/** The `parents` are rising rows of the view, and `pairs` has two places among them for each doublet. */
interface Simulation {
  parents: Int32Array;
  pairs: Int32Array;
}

/** `depths` are the cells' total counts. It gives nothing where the cells are too much alike to have components. */
export async function* placeDoublets(
  passes: Passes,
  sample: Cells,
  depths: Float64Array,
  { parents, pairs }: Simulation,
  rng: Rng,
): AsyncSteps<Space | undefined> {
  // A depth counts every gene. Scaling to more than the usual one would make a single count look like many.
  const view = { ...sample, keptGenes: sample.keptGenes.map(() => 1), targetSum: medianOf(depths) };
  const fitted = keepCellsAt(view, someRows(rng, view.cells, CELLS_FOR_AXES));
  const genes = yield* tellingGenes(passes, fitted);
  if (genes.length < COMPONENTS || view.targetSum === 0) return undefined;
  const { means, weights } = yield* doubletAxesOf(passes, fitted, genes);
  const { scores } = yield* passes.pass(SCORES, { genes, means, weights, cells: view.cells }, view);

  const batches = yield* passes.pass(COUNTS, genes, keepCellsAt(view, parents));
  const ofParents = pickNumbers(depths, parents);
  const scales = Float64Array.from(
    { length: pairs.length / 2 },
    (_, pair) => view.targetSum / Math.max(ofParents[pairs[2 * pair]] + ofParents[pairs[2 * pair + 1]], 1),
  );
  const doublets = withScope(passes.caller, (scope) => projectPairs(scope, batches, pairs, scales, { means, weights }));
  return { cells: { rows: view.cells, cols: COMPONENTS, data: scores }, doublets };
}

/** The genes that vary the most beyond what is usual for their mean. */
async function* tellingGenes(passes: Passes, view: Cells): AsyncSteps<number[]> {
  const moments = yield* passes.pass(MOMENTS, undefined, view);
  const { means, variances } = spreadsOf([{ cells: view.cells, moments }]);
  // A gene that only a cell or two have varies widely, and tells nothing of the others.
  const isCommon = (gene: number): boolean => moments[2 * gene] ** 2 > 2 * moments[2 * gene + 1];
  const excess = means.map((mean, gene) =>
    isCommon(gene) ? variances[gene] / (mean + USUAL_DISPERSION * mean ** 2) : 0,
  );
  return [...orderOf(excess).order.slice(-GENES).sort()].filter((gene) => excess[gene] > 0);
}

interface DoubletAxes {
  means: Matrix;
  weights: Matrix;
}

/** Each gene is divided by the root of its deviation, so that weak markers count, and noise does not take over. */
async function* doubletAxesOf(passes: Passes, view: Cells, genes: number[]): AsyncSteps<DoubletAxes> {
  const { sums, products } = yield* passes.pass(COVARIANCE, { genes, withProducts: true }, view);
  const means = sums.map((sum) => sum / view.cells);
  const scales = means.map((mean, gene) => (products[triangleBefore(gene + 1) - 1] / view.cells - mean ** 2) ** -0.25);
  for (let row = 0, at = 0; row < genes.length; row++) {
    for (let col = 0; col <= row; col++) products[at++] *= scales[row] * scales[col];
  }
  const center = { rows: 1, cols: genes.length, data: means.map((mean, gene) => mean * scales[gene]) };
  const { rotation } = yield* leadingAxes(passes.caller, COMPONENTS, (scope) =>
    centeredScatter(scope, products, center, view.cells),
  );
  const data = rotation.data.map((weight, at) => weight * scales[Math.floor(at / COMPONENTS)]);
  return { means: { ...center, data: means }, weights: { ...rotation, data } };
}

function projectPairs(
  scope: Scope,
  batches: SparseMatrix[],
  pairs: Int32Array,
  scales: Float64Array,
  { means, weights }: DoubletAxes,
): Matrix {
  const rows = batches.reduce((sum, batch) => sum + batch.rows, 0);
  const entries = batches.reduce((sum, { values }) => sum + values.length, 0);
  const counts = {
    rows,
    cols: weights.rows,
    rowPointers: scope.allocate(Int32Array, rows + 1),
    colIndices: scope.reserve(Int32Array, entries),
    // The kernel looks one beyond the end of a row.
    values: scope.allocate(Float64Array, entries + 1),
  };
  let [top, start] = [0, 0];
  for (const batch of batches) {
    counts.rowPointers.view.set(
      batch.rowPointers.map((pointer) => start + pointer),
      top,
    );
    counts.colIndices.view.set(batch.colIndices, start);
    counts.values.view.set(batch.values, start);
    [top, start] = [top + batch.rows, start + batch.values.length];
  }

  const origin = new Float64Array(COMPONENTS);
  for (const [at, weight] of weights.data.entries()) {
    origin[at % COMPONENTS] -= weight * means.data[Math.floor(at / COMPONENTS)];
  }
  const scores = allocateDense(scope, scales.length, COMPONENTS);
  for (let pair = 0; pair < scales.length; pair++) scores.data.view.set(origin, pair * COMPONENTS);
  const job = {
    counts,
    pairs: scope.upload(Int32Array, pairs),
    scales: scope.upload(Float64Array, scales),
    weights: uploadDense(scope, weights),
    scores,
  };
  const work = (2 * COMPONENTS * scales.length * entries) / rows;
  const scratchBytes = 8 * CELL_TABLE_LENGTH + 12 * (counts.cols + 2);
  scope.parallel(kernels.projectPairs, job, { items: scales.length, grain: 64, work, scratchBytes });
  return scores.download();
}
