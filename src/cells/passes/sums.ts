import * as kernels from "#generated/kernels";
import { type AsyncSteps, countsOf } from "../../core/index.js";
import { allocateDense } from "../../engine/index.js";
import type { Cells } from "../view.js";
import { dealt, visitBlocks } from "./blocks.js";
import { columnsOfGenes } from "./expression.js";
import { addTo, ofShard, type Pass, type Passes, type SampleWork } from "./pass.js";

export interface CellGrouping {
  /** For each of the view's cells: a number below `groups`, or -1. */
  groupOfCell: Int32Array;
  groups: number;
  genes: readonly number[];
  withSquares?: boolean;
}

/** A cell's depth is the sum of its kept genes. */
interface GroupSums {
  /** Groups × genes: the sum of the counts. */
  sums: Float64Array;
  /** Likewise, of each count's square over its cell's depth. It is empty unless it was asked for. */
  squares: Float64Array;
  /** For each group, the sum of its cells' depths, and that of their squares. */
  depths: Float64Array;
  squaredDepths: Float64Array;
}

/** Each shard has a value for all the groups, so sum many samples one view at a time. */
export const GROUP_SUMS: Pass<CellGrouping, GroupSums> = {
  name: "sums",
  *map(scope, shard, { groupOfCell, groups, genes, withSquares }) {
    const shared = {
      groupOfCell: scope.upload(Int32Array, ofShard(groupOfCell, shard)),
      columnOfGene: scope.upload(Int32Array, columnsOfGenes(shard, genes)),
      sums: allocateDense(scope, groups, genes.length),
      squares: allocateDense(scope, groups, withSquares ? genes.length : 0),
      depths: scope.allocate(Float64Array, groups),
      squaredDepths: scope.allocate(Float64Array, groups),
    };
    for (const { job, plan, progress } of visitBlocks(scope, shard)) {
      scope.parallel(kernels.sumGroups, { ...job, ...shared }, dealt(plan));
      yield progress;
    }
    return {
      sums: shared.sums.data.download(),
      squares: shared.squares.data.download(),
      depths: shared.depths.download(),
      squaredDepths: shared.squaredDepths.download(),
    };
  },
  merge: (a, b) => ({
    sums: addTo(a.sums, b.sums),
    squares: addTo(a.squares, b.squares),
    depths: addTo(a.depths, b.depths),
    squaredDepths: addTo(a.squaredDepths, b.squaredDepths),
  }),
};

/** Every cell must have a group. `size` is how many each group has. */
export const SAMPLE_SUMS: SampleWork<CellGrouping, GroupSums & { size: Int32Array }> = {
  name: "tally",
  async *run(passes, view, grouping) {
    const sums = yield* passes.pass(GROUP_SUMS, grouping, view);
    return { ...sums, size: countsOf(grouping.groupOfCell, grouping.groups) };
  },
};

/** The sum of each gene's counts over all the cells of a view. */
export async function* totalsOfGenes(passes: Passes, view: Cells, genes: number[]): AsyncSteps<Float64Array> {
  const asOneGroup = { groupOfCell: new Int32Array(view.cells), groups: 1, genes };
  return (yield* passes.pass(GROUP_SUMS, asOneGroup, view)).sums;
}
