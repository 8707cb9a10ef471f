import * as kernels from "#generated/kernels";
import { GROWER_BYTES } from "#generated/kernels";
import { type Matrix, type Steps, zeros } from "../../core/index.js";
import { columnOf, orderOf } from "../../describe/index.js";
import { allocateDense, engineInfo, type Scope, type Span, uploadDense, withScopeSteps } from "../../engine/index.js";

/**
 * A tree's nodes, the root first. A row goes to `left[node]` if its column `variable[node]` is at most `value[node]`.
 */
export interface DecisionTree {
  /** The column that a node splits on, or -1 at a leaf. */
  variable: Int32Array;
  /** The largest value that goes left; at a leaf, the prediction or the index of its level. */
  value: Float64Array;
  /** The left child. The right one follows it. */
  left: Int32Array;
}

export interface Growth {
  x: Matrix;
  /** The responses, or the codes of the classes. */
  y: Float64Array;
  /** The rows of each group, which a tree sees all or none of. */
  members: number[][];
  /** The number of classes, or 1 for a regression. */
  outputs: number;
  trees: number;
  mtry: number;
  nodeSize: number;
  seed: number;
}

interface Grown {
  trees: DecisionTree[];
  importance: Float64Array;
  /** Over the trees that were grown without a row: the votes for each class or the sum of predictions, and how many. */
  tally: Matrix;
  judges: Int32Array;
}

/** Trees are grown a few at a time, since each needs room for the largest that it could become. */
const TREES_PER_THREAD = 4;

export function reserveNodes(
  scope: Scope,
  count: number,
): { [Field in keyof DecisionTree]: Span<DecisionTree[Field]> } {
  return {
    variable: scope.reserve(Int32Array, count),
    value: scope.reserve(Float64Array, count),
    left: scope.reserve(Int32Array, count),
  };
}

export function growForest(growth: Growth): Steps<Grown> {
  const { x, y, members, outputs, trees: total, mtry } = growth;
  const { rows, cols } = x;
  const starts = [0];
  members.forEach(({ length }, group) => starts.push(starts[group] + length));
  return withScopeSteps("randomForest", function* (scope) {
    const { threads } = engineInfo();
    const batch = Math.min(TREES_PER_THREAD * threads, total);
    const scratchBytes = GROWER_BYTES + 16 + 37 * rows + 16 * outputs + 4 * cols;
    scope.require(rows * (24 * cols + 56 * batch + 16) + threads * scratchBytes);
    const job = {
      ...growth,
      x: uploadDense(scope, x),
      y: scope.upload(Float64Array, y),
      groupCount: members.length,
      starts: scope.upload(Int32Array, starts),
      members: scope.upload(Int32Array, members.flat()),
      sorted: scope.reserve(Float64Array, rows * cols),
      order: scope.reserve(Int32Array, rows * cols),
      places: scope.reserve(Int32Array, rows * cols),
      nodes: reserveNodes(scope, 2 * rows * batch),
      gains: scope.reserve(Float64Array, 2 * rows * batch),
      nodeCounts: scope.reserve(Int32Array, batch),
      outOfBag: allocateDense(scope, batch, rows),
    };
    for (let col = 0; col < cols; col++) {
      const { sorted, order } = orderOf(columnOf(x, col));
      job.sorted.view.set(sorted, col * rows);
      job.order.view.set(order, col * rows);
      const places = job.places.part(col * rows).view;
      for (let place = 0; place < rows; place++) places[order[place]] = place;
      yield { step: "sort", done: col + 1, total: cols };
    }

    const tally = zeros("randomForest", rows, outputs);
    const grown: Grown = { trees: [], importance: new Float64Array(cols), tally, judges: new Int32Array(rows) };
    for (let firstTree = 0; firstTree < total; firstTree += batch) {
      const items = Math.min(batch, total - firstTree);
      const plan = { items, grain: 1, work: 40 * items * mtry * rows * Math.log2(rows), scratchBytes };
      for (const { step, done } of scope.parallelSteps("trees", kernels.growTree, { ...job, firstTree }, plan)) {
        yield { step, done: firstTree + done, total };
      }
      for (let slot = 0; slot < items; slot++) {
        const start = 2 * rows * slot;
        const end = start + job.nodeCounts.view[slot];
        const tree = {
          variable: job.nodes.variable.part(start, end).download(),
          value: job.nodes.value.part(start, end).download(),
          left: job.nodes.left.part(start, end).download(),
        };
        addTree(grown, tree, job.gains.part(start).view, job.outOfBag.data.part(slot * rows).view);
      }
    }
    return grown;
  });
}

function addTree(grown: Grown, tree: DecisionTree, gains: Float64Array, outOfBag: Float64Array): void {
  const { importance, tally, judges } = grown;
  const { variable } = tree;
  grown.trees.push(tree);
  for (let node = 0; node < variable.length; node++) {
    if (variable[node] >= 0) importance[variable[node]] += gains[node];
  }
  for (let row = 0; row < judges.length; row++) {
    if (Number.isNaN(outOfBag[row])) continue;
    judges[row]++;
    if (tally.cols === 1) tally.data[row] += outOfBag[row];
    else tally.data[row * tally.cols + outOfBag[row]]++;
  }
}
