// Normalised expression is never stored: each pass works it out from the counts, a block at a time.
import * as kernels from "#generated/kernels";
import type { Progress } from "../../core/index.js";
import type { Scope, SparseView } from "../../engine/index.js";
import { largestBatch, visitBlocks } from "./blocks.js";
import type { Pass, Shard } from "./pass.js";

export interface ExpressionBlock {
  /** Kept cells × chosen genes. The next block overwrites it. */
  x: SparseView;
  /** The shard's row of its first cell. */
  top: number;
  progress: Progress;
}

/** Each gene's place among some, or -1. */
export function columnsOfGenes({ keptGenes }: Shard, genes: ArrayLike<number>): Int32Array {
  const columnOfGene = new Int32Array(keptGenes.length).fill(-1);
  for (let column = 0; column < genes.length; column++) columnOfGene[genes[column]] = column;
  return columnOfGene;
}

/** `log1p` of the normalised counts of some genes, whose numbers rise, or else those counts as they are. */
export function* expressionBlocks(
  scope: Scope,
  shard: Shard,
  genes: ArrayLike<number>,
  values: "logarithms" | "counts" = "logarithms",
): Generator<ExpressionBlock> {
  const { bytes, cells } = largestBatch(shard);
  // No entry takes less than two bytes of code.
  const room = bytes >> 1;
  const shared = {
    columnOfGene: scope.upload(Int32Array, columnsOfGenes(shard, genes)),
    raw: values === "counts",
    places: scope.reserve(Int32Array, cells),
    lengths: scope.allocate(Int32Array, cells),
  };
  const matrix = {
    cols: genes.length,
    rowPointers: scope.allocate(Int32Array, cells + 1),
    colIndices: scope.reserve(Int32Array, room),
    values: scope.reserve(Float64Array, room),
  };

  let top = 0;
  for (const { job, plan, progress } of visitBlocks(scope, shard)) {
    const fields = { ...job, ...shared, target: { ...matrix, rows: job.cells } };
    scope.parallel(kernels.expressCells, fields, plan);
    const rows = scope.call(kernels.joinExpression, fields);
    yield { x: { ...matrix, rows }, top, progress };
    top += rows;
  }
}

/** One gene's expression in each cell. */
export const GENE_EXPRESSION: Pass<number, Float64Array[]> = {
  name: "expression",
  *map(scope, shard, gene) {
    const expression = new Float64Array(shard.cells);
    for (const { x, top, progress } of expressionBlocks(scope, shard, [gene])) {
      const [pointers, values] = [x.rowPointers.view, x.values.view];
      for (let row = 0; row < x.rows; row++) {
        if (pointers[row + 1] > pointers[row]) expression[top + row] = values[pointers[row]];
      }
      yield progress;
    }
    return [expression];
  },
  merge: (a, b) => [...a, ...b],
};
