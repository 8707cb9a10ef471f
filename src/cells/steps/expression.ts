// Normalised expression is never stored: each pass works it out from the counts, a block at a time.
import type { Progress, Steps } from "../../core/index.js";
import { type Scope, type SparseView, withScopeSteps } from "../../engine/index.js";
import { BLOCK_CELLS } from "../../io/index.js";
import type { Filtered } from "./filter.js";
import { partFor, visitBlocks } from "./pass.js";

export interface ExpressionBlock {
  /** Kept cells × chosen genes. The next block overwrites it. */
  x: SparseView;
  /** The index of its first row among all the kept cells. */
  top: number;
  progress: Progress;
}

/** `log1p` of the normalised counts of some genes, whose indices rise. */
export class Expression {
  private readonly scope: Scope;
  private readonly filtered: Filtered;
  private readonly shared;

  constructor(scope: Scope, filtered: Filtered, genes: readonly number[]) {
    const columnOfGene = new Int32Array(filtered.keptGenes.length).fill(-1);
    for (const [column, gene] of genes.entries()) columnOfGene[gene] = column;
    // No entry takes less than two bytes of code.
    const room = filtered.data.blocks.reduce((most, { code }) => Math.max(most, code.length >> 1), 0);
    this.scope = scope;
    this.filtered = filtered;
    this.shared = {
      keptCells: scope.upload(Uint8Array, filtered.keptCells),
      keptGenes: scope.upload(Float64Array, filtered.keptGenes),
      targetSum: filtered.targetSum,
      columnOfGene: scope.upload(Int32Array, columnOfGene),
      lengths: scope.allocate(Int32Array, BLOCK_CELLS),
      target: {
        cols: genes.length,
        rowPointers: scope.allocate(Int32Array, BLOCK_CELLS + 1),
        colIndices: scope.reserve(Int32Array, room),
        values: scope.reserve(Float64Array, room),
      },
    };
  }

  *blocks(step: string): Generator<ExpressionBlock> {
    const { scope, shared } = this;
    let top = 0;
    for (const { block, job, plan, progress } of visitBlocks(scope, this.filtered.data, step)) {
      const target = { ...shared.target, rows: block.cells };
      const fields = { ...job, ...shared, keptCells: partFor(block, shared.keptCells), target };
      scope.parallel("expressCells", fields, plan);
      const rows = scope.call("joinExpression", fields);
      if (rows > 0) yield { x: { ...target, rows }, top, progress };
      top += rows;
    }
  }
}

/** One gene's expression in each kept cell. */
export function expressionOfGene(caller: string, filtered: Filtered, gene: number): Steps<Float64Array> {
  return withScopeSteps(caller, function* (scope) {
    const expression = new Float64Array(filtered.cells);
    for (const { x, top, progress } of new Expression(scope, filtered, [gene]).blocks("expression")) {
      const [pointers, values] = [x.rowPointers.view, x.values.view];
      for (let row = 0; row < x.rows; row++) {
        if (pointers[row + 1] > pointers[row]) expression[top + row] = values[pointers[row]];
      }
      yield progress;
    }
    return expression;
  });
}
