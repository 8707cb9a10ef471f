// The kernels of divide and conquer. Small blocks are solved whole, and the host takes larger merges step by step.
import { addRows } from "../blas/rows";
import { Pointer } from "../support/pointer";
import { Task } from "../support/task";
import { DenseView } from "../support/views";
import { deflate } from "./deflate";
import { Problem, sortByValue } from "./problem";
import { powerOfTwoBelow } from "./range";
import { findRoot, mixRoot, refitWeight } from "./secular";

/** `a` has the diagonal of the matrix to solve, and the other entries just below it. */
@unmanaged
class DivideJob {
  problem: Problem;
  a: DenseView<f64>;
}

/** Cuts the matrix into blocks of one index, scaled to a norm near 1. Returns what the values must be multiplied by. */
export function divideProblem(job: DivideJob): f64 {
  const problem = job.problem;
  const a = job.a;
  const diagonal = problem.diagonal;
  const offDiagonal = problem.offDiagonal;
  let largest = 0.0;
  for (let i = 0; i < a.rows; i++) {
    diagonal[i] = a.at(i, i)[0];
    offDiagonal[i] = i + 1 < a.rows ? a.at(i + 1, i)[0] : 0.0;
    largest = max(largest, max(abs(diagonal[i]), abs(offDiagonal[i])));
  }
  const unit = powerOfTwoBelow(largest);
  for (let i = 0; i < problem.size; i++) {
    diagonal[i] /= unit;
    offDiagonal[i] /= unit;
    problem.rowOf(problem.right, i, i)[0] = 1;
    if (problem.withLeft) problem.rowOf(problem.left, i, i)[0] = 1;
    if (problem.bidiagonal) continue;
    problem.values[i] = diagonal[i] - abs(offDiagonal[i]) - (i > 0 ? abs(offDiagonal[i - 1]) : 0.0);
  }
  return unit;
}

/** Copies the vector of a pole to its slot. */
function gather(problem: Problem, vectors: Pointer<f64>, start: i32, end: i32, pole: i32): void {
  const slot = problem.rowOf(problem.gathered, start + problem.slots[pole], start);
  slot.copyFrom(problem.rowOf(vectors, problem.order[pole], start), end - start);
}

/** Frees a row for the vector of a root. The poles' vectors have been gathered. */
function vacate(problem: Problem, vectors: Pointer<f64>, start: i32, end: i32, row: i32): void {
  if (problem.reaches[row] >= 0) return;
  problem.rowOf(vectors, problem.moves[row], start).copyFrom(problem.rowOf(vectors, row, start), end - start);
}

function solveBlock(problem: Problem, start: i32, end: i32): void {
  if (end - start < 2) return;
  solveBlock(problem, start, (start + end) >> 1);
  solveBlock(problem, (start + end) >> 1, end);
  const count = deflate(problem, start, end);
  const last = start + count;
  for (let root = start; root < last; root++) findRoot(problem, start, root);
  for (let pole = start; pole < last; pole++) refitWeight(problem, start, pole);

  const gathered = problem.rowOf(problem.gathered, start, start);
  const sides = problem.withLeft ? 2 : 1;
  for (let side = 0; side < sides; side++) {
    const vectors = side == 0 ? problem.right : problem.left;
    for (let pole = start; pole < last; pole++) gather(problem, vectors, start, end, pole);
    for (let root = start; root < last; root++) {
      vacate(problem, vectors, start, end, root);
      mixRoot(problem, start, root, side == 1);
      const vector = problem.rowOf(vectors, root, start);
      vector.clear(end - start);
      addRows(vector, gathered, problem.size, count, problem.rowOf(problem.mixture, root, start), end - start);
    }
  }
}

/** Items are the blocks that halving the matrix `levels` times gives. */
@unmanaged
class LeavesJob {
  problem: Problem;
  levels: i32;
}

export function solveLeaves(job: LeavesJob, task: Task): void {
  for (let leaf = task.start; leaf < task.end; leaf++) {
    let start = 0;
    let end = job.problem.size;
    for (let level = 0; level < job.levels; level++) {
      if ((leaf >> level) & 1) start = (start + end) >> 1;
      else end = (start + end) >> 1;
    }
    solveBlock(job.problem, start, end);
  }
}

/** The merge of the two halves of a block. Items are its poles or its roots, of which it has equally many. */
@unmanaged
class MergeJob {
  problem: Problem;
  start: i32;
  end: i32;
}

export function deflateBlock(job: MergeJob): i32 {
  return deflate(job.problem, job.start, job.end);
}

export function findRoots(job: MergeJob, task: Task): void {
  for (let root = task.start; root < task.end; root++) findRoot(job.problem, job.start, job.start + root);
}

export function refitWeights(job: MergeJob, task: Task): void {
  for (let pole = task.start; pole < task.end; pole++) refitWeight(job.problem, job.start, job.start + pole);
}


@unmanaged
class MixJob extends MergeJob {
  left: bool;
}

export function gatherVectors(job: MixJob, task: Task): void {
  const vectors = job.left ? job.problem.left : job.problem.right;
  for (let pole = task.start; pole < task.end; pole++) {
    gather(job.problem, vectors, job.start, job.end, job.start + pole);
  }
}

/** Leaves the host one step: to multiply `mixture` by `gathered`, into the first rows of the block. */
export function mixRoots(job: MixJob, task: Task): void {
  const vectors = job.left ? job.problem.left : job.problem.right;
  for (let root = job.start + task.start; root < job.start + task.end; root++) {
    vacate(job.problem, vectors, job.start, job.end, root);
    mixRoot(job.problem, job.start, root, job.left);
  }
}


@unmanaged
class ValuesJob {
  problem: Problem;
  /** What `divideProblem` returned. */
  unit: f64;
  values: Pointer<f64>;
}

function valueCount(problem: Problem): i32 {
  return problem.bidiagonal ? problem.size - 1 : problem.size;
}

/** Puts the values in order, and copies them out, largest first. */
export function collectValues(job: ValuesJob): void {
  const problem = job.problem;
  const count = valueCount(problem);
  // Reversed, so that equal values come out in the order of their rows.
  for (let i = 0; i < count; i++) problem.order[i] = count - 1 - i;
  sortByValue(problem.order, count, problem.values);
  for (let i = 0; i < count; i++) job.values[i] = job.unit * problem.values[problem.order[count - 1 - i]];
}

/** `target` has at least the rows of a vector. Items are its columns. */
@unmanaged
class VectorsJob {
  problem: Problem;
  vectors: Pointer<f64>;
  target: DenseView<f64>;
}

/** Vectors copied together, which fill a cache line of each row of the target. */
const COLLECTED_TOGETHER = 8;

/** Copies out the vectors of the leading values, once those are in order. */
export function collectVectors(job: VectorsJob, task: Task): void {
  const count = valueCount(job.problem);
  const order = job.problem.order;
  const size = job.problem.size;
  const vectors = job.vectors;
  const colStride = job.target.colStride;
  for (let first = task.start; first < task.end; first += COLLECTED_TOGETHER) {
    const end = min(first + COLLECTED_TOGETHER, task.end);
    for (let row = 0; row < count; row++) {
      const entries = job.target.row(row);
      for (let col = first; col < end; col++) entries[col * colStride] = vectors[order[count - 1 - col] * size + row];
    }
  }
}
