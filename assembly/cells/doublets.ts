// Simulated doublets, as coordinates.
import { addProduct } from "../support/lanes";
import { Pointer } from "../support/pointer";
import { Task } from "../support/task";
import { DenseView, SparseView } from "../support/views";
import { scratchValues } from "./cell";
import { takeLogarithms } from "./passes";

/** Items are the pairs. A task's scratch is as in a pass over cells, for two more genes than `counts` has columns. */
@unmanaged
class PairsJob {
  counts: SparseView<f64>;
  /** The two rows of each pair, one after the other. */
  pairs: Pointer<i32>;
  /** What normalises the sum of each pair. */
  scales: Pointer<f64>;
  /** Genes × an even number of components. */
  weights: DenseView<f64>;
  /** Each pair's log-normalised expression times the weights is added to its row. */
  scores: DenseView<f64>;
}

/** Writes the sum of two rows, whose columns rise, and returns how many entries it has. */
function addRows(counts: SparseView<f64>, first: i32, second: i32, genes: Pointer<i32>, sums: Pointer<f64>): i32 {
  const columns = counts.colIndices;
  const values = counts.values;
  const firstEnd = counts.rowPointers[first + 1];
  const secondEnd = counts.rowPointers[second + 1];
  let i = counts.rowPointers[first];
  let j = counts.rowPointers[second];
  let length = 0;
  while (i < firstEnd || j < secondEnd) {
    const left = i < firstEnd ? columns[i] : i32.MAX_VALUE;
    const right = j < secondEnd ? columns[j] : i32.MAX_VALUE;
    genes[length] = min(left, right);
    // Which row is ahead is a coin toss, so this has no branch.
    sums[length++] = select(values[i], 0.0, left <= right) + select(values[j], 0.0, right <= left);
    i += <i32>(left <= right);
    j += <i32>(right <= left);
  }
  return length;
}

export function projectPairs(job: PairsJob, task: Task): void {
  const values = scratchValues(task);
  const genes = values.from(job.counts.cols + 2).cast<i32>();
  const components = job.weights.cols;
  for (let pair = task.start; pair < task.end; pair++) {
    const length = addRows(job.counts, job.pairs[2 * pair], job.pairs[2 * pair + 1], genes, values);
    takeLogarithms(task, length, job.scales[pair]);
    const scores = job.scores.row(pair);
    for (let entry = 0; entry < length; entry++) {
      const weights = job.weights.row(genes[entry]);
      const value = values.splat(entry);
      for (let at = 0; at < components; at += 2) {
        scores.setVector(at, addProduct<f64>(scores.vector(at), value, weights.vector(at)));
      }
    }
  }
}
