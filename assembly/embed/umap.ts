// The layout of McInnes, Healy and Melville (2018), "UMAP: uniform manifold approximation and projection for dimension
// reduction". Each point moves by itself against a snapshot of the others, so threads cannot change the result.
import { sumLanesF32 } from "../support/lanes";
import { Pointer } from "../support/pointer";
import { indexBelow, nextState, scramble } from "../support/random";
import { Task } from "../support/task";
import { SparseView } from "../support/views";
import { dimsOf, loadPoint, PointInPlane, PointInSpace, storePoint } from "./layout";

const NEGATIVE_SAMPLES = 5;

/** The most that one sample moves a coordinate, before the learning rate. */
const CLIP: f32 = 4.0;

/** Keeps the repulsion of two points in one place finite. */
const SOFTENING = 0.001;

// A power for each sample would be most of the time, so forces are looked up by the leading bits of the squared
// distance: 64 bins in each of the 48 octaves from 2⁻²⁸ on. A bin is within 1% of the curve, far below the sampling noise.
export const BINS = 48 * 64;
const BIN_SHIFT = 17;
const FIRST_BIN = (127 - 28) * 64;

/** For the similarity `1 / (1 + a d²ᵇ)`, writes what an offset is multiplied by: 3,072 pulls, then 3,072 pushes. */
@unmanaged
class TableJob {
  a: f32;
  b: f32;
  forces: Pointer<f32>;
}

export function umapForces(job: TableJob): void {
  const b = <f64>job.b;
  for (let bin = 0; bin < BINS; bin++) {
    const squared = <f64>reinterpret<f32>(((FIRST_BIN + bin) << BIN_SHIFT) + (1 << (BIN_SHIFT - 1)));
    const power = <f64>job.a * Math.exp(b * Math.log(squared));
    job.forces[bin] = <f32>((-2.0 * b * power) / (squared * (1.0 + power)));
    job.forces[BINS + bin] = <f32>((2.0 * b) / ((SOFTENING + squared) * (1.0 + power)));
  }
}

/** Items are points. Scratch: 4 bytes for each edge of the longest row. */
@unmanaged
class EpochJob {
  dims: i32;
  /** An edge is sampled in the share of the epochs that its weight gives. */
  graph: SparseView<f32>;
  forces: Pointer<f32>;
  before: Pointer<f32>;
  after: Pointer<f32>;
  epoch: i32;
  rate: f32;
  seed: u32;
}


@inline
function force(table: Pointer<f32>, offset: v128, clip: v128): v128 {
  const bin = (reinterpret<i32>(sumLanesF32(f32x4.mul(offset, offset))) >> BIN_SHIFT) - FIRST_BIN;
  const step = f32x4.mul(offset, table.splat(max(0, min(bin, BINS - 1))));
  return f32x4.pmax(f32x4.pmin(step, clip), f32x4.neg(clip));
}

/** Lists the other ends of a point's edges that are due in this epoch, and returns how many there are. */
function listDueEdges(job: EpochJob, point: i32, due: Pointer<i32>): i32 {
  const graph = job.graph;
  const epoch = <f32>job.epoch;
  let count = 0;
  for (let edge = graph.rowPointers[point]; edge < graph.rowPointers[point + 1]; edge++) {
    const weight = graph.values[edge];
    due[count] = graph.colIndices[edge];
    count += <i32>(floor(weight * (epoch + 1.0)) > floor(weight * epoch));
  }
  return count;
}

function movePoint<Point>(job: EpochJob, point: i32, due: Pointer<i32>): void {
  const dims = dimsOf<Point>();
  const before = job.before;
  const pulls = job.forces;
  const pushes = pulls.from(BINS);
  const points = <u64>job.graph.rows;
  const rate = f32x4.splat(job.rate);
  const clip = f32x4.splat(CLIP);
  let random = scramble(scramble(((<u64>job.seed) << 32) | (<u64>job.epoch)) + <u64>point);
  let own = loadPoint(before, point, dims);

  for (let left = listDueEdges(job, point, due); left > 0; left--) {
    // The edges come in a new order in each epoch. The last pulls count most, so in any fixed order the same edges
    // always lose, and groups that only those edges join drift apart.
    random = nextState(random);
    const drawn = indexBelow(random, <u64>left);
    const neighbor = loadPoint(before, due[drawn], dims);
    due[drawn] = due[left - 1];

    // An edge pulls twice, once for each of its directions.
    own = f32x4.add(own, f32x4.mul(rate, force(pulls, f32x4.sub(own, neighbor), clip)));
    let step = force(pulls, f32x4.sub(own, neighbor), clip);
    for (let sample = 0; sample < NEGATIVE_SAMPLES; sample++) {
      random = nextState(random);
      const other = indexBelow(random, points);
      if (other != point) step = f32x4.add(step, force(pushes, f32x4.sub(own, loadPoint(before, other, dims)), clip));
    }
    own = f32x4.add(own, f32x4.mul(rate, step));
  }
  storePoint(job.after, point, dims, own);
}

export function umapEpoch(job: EpochJob, task: Task): void {
  for (let point = task.start; point < task.end; point++) {
    if (job.dims == 2) movePoint<PointInPlane>(job, point, task.scratch.cast<i32>());
    else movePoint<PointInSpace>(job, point, task.scratch.cast<i32>());
  }
}
