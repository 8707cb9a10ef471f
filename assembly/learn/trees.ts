// Decision trees as three parallel arrays of nodes, and their predictions.
import { Pointer } from "../support/pointer";
import { Task } from "../support/task";
import { DenseView } from "../support/views";

/** The nodes of trees, one tree after another. Each tree starts with its root. */
@unmanaged
export class Nodes {
  /** The column that a node splits on, or -1 at a leaf. */
  variable: Pointer<i32>;
  /** The largest value that goes left; at a leaf, the prediction. */
  value: Pointer<f64>;
  /** The left child, counted from the root. The right one follows it. */
  left: Pointer<i32>;

  /** What the tree that starts at node `root` predicts for a row. */
  @inline
  predict(root: i32, row: Pointer<f64>): f64 {
    const variable = this.variable.from(root);
    const value = this.value.from(root);
    const left = this.left.from(root);
    let node = 0;
    while (variable[node] >= 0) node = left[node] + <i32>(row[variable[node]] > value[node]);
    return value[node];
  }

  /** The node after this one for a row. After a leaf comes the same leaf. */
  @inline
  next(root: i32, node: i32, row: Pointer<f64>): i32 {
    const variable = this.variable[node];
    const child = root + this.left[node] + <i32>(row[max(variable, 0)] > this.value[node]);
    return select<i32>(node, child, variable < 0);
  }
}


@unmanaged
class PollJob {
  x: DenseView<f64>;
  nodes: Nodes;
  roots: Pointer<i32>;
  trees: i32;
  /** Zeros, to which go the votes for each class; with one column, the mean prediction. */
  tally: DenseView<f64>;
}


@inline
function vote(job: PollJob, row: i32, leaf: i32): void {
  const prediction = job.nodes.value[leaf];
  if (job.tally.cols == 1) job.tally.data[row] += prediction / job.trees;
  else job.tally.row(row)[<i32>prediction] += 1.0;
}

/** Takes up to four rows down a tree together, since each step of one row must wait for its last. */
function pollFour(job: PollJob, root: i32, first: i32, last: i32): void {
  const nodes = job.nodes;
  const rowA = job.x.row(first);
  const rowB = job.x.row(min(first + 1, last));
  const rowC = job.x.row(min(first + 2, last));
  const rowD = job.x.row(last);
  let a = root;
  let b = root;
  let c = root;
  let d = root;
  // Only where all four are negative is the sign bit left.
  while ((nodes.variable[a] & nodes.variable[b] & nodes.variable[c] & nodes.variable[d]) >= 0) {
    a = nodes.next(root, a, rowA);
    b = nodes.next(root, b, rowB);
    c = nodes.next(root, c, rowC);
    d = nodes.next(root, d, rowD);
  }
  vote(job, first, a);
  if (first + 1 <= last) vote(job, first + 1, b);
  if (first + 2 <= last) vote(job, first + 2, c);
  if (first + 3 <= last) vote(job, first + 3, d);
}

/** Each tree sees all the rows of a task in turn, while it is in the cache. */
export function pollTrees(job: PollJob, task: Task): void {
  for (let tree = 0; tree < job.trees; tree++) {
    for (let row = task.start; row < task.end; row += 4) {
      pollFour(job, job.roots[tree], row, min(row + 3, task.end - 1));
    }
  }
}
