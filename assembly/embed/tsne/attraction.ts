import { addProduct, sumLanesF32 } from "../../support/lanes";
import { Task } from "../../support/task";
import { dimsOf, loadPoint, ones, PointInPlane, PointInSpace, storePoint, sumEach } from "../layout";
import { GridJob, spreadMasses } from "./grid";
import { ForcesJob } from "./job";
import { buildTree, TreeJob } from "./tree";

/** The attraction on one point, four neighbours at a time. */
function attractPoint<Point>(job: ForcesJob, point: i32): void {
  const dims = dimsOf<Point>();
  const layout = job.layout;
  const own = loadPoint(layout, point, dims);
  const x = v128.shuffle<f32>(own, own, 0, 0, 0, 0);
  const y = v128.shuffle<f32>(own, own, 1, 1, 1, 1);
  const z = v128.shuffle<f32>(own, own, 2, 2, 2, 2);
  const one = ones();
  let forceX = f32x4.splat(0.0);
  let forceY = forceX;
  let forceZ = forceX;

  const start = job.affinities.rowPointers[point];
  const end = job.affinities.colIndices.from(job.affinities.rowPointers[point + 1]);
  let others = job.affinities.colIndices.from(start);
  let weights = job.affinities.values.from(start);
  do {
    const a = loadPoint(layout, others[0], dims);
    const b = loadPoint(layout, others[1], dims);
    const c = loadPoint(layout, others[2], dims);
    const d = loadPoint(layout, others[3], dims);
    const ab = v128.shuffle<f32>(a, b, 0, 4, 1, 5);
    const cd = v128.shuffle<f32>(c, d, 0, 4, 1, 5);
    const dx = f32x4.sub(x, v128.shuffle<f64>(ab, cd, 0, 2));
    const dy = f32x4.sub(y, v128.shuffle<f64>(ab, cd, 1, 3));
    const dz = f32x4.sub(z, thirdCoordinates(a, b, c, d));
    let spread = addProduct<f32>(addProduct<f32>(one, dx, dx), dy, dy);
    if (dims == 3) spread = addProduct<f32>(spread, dz, dz);
    const pull = f32x4.div(weights.vector(0), spread);
    forceX = addProduct<f32>(forceX, pull, dx);
    forceY = addProduct<f32>(forceY, pull, dy);
    if (dims == 3) forceZ = addProduct<f32>(forceZ, pull, dz);
    others = others.from(4);
    weights = weights.from(4);
  } while (others != end);
  storePoint(job.attraction, point, dims, sumEach(forceX, forceY, forceZ));
}


@inline
function thirdCoordinates(a: v128, b: v128, c: v128, d: v128): v128 {
  return v128.shuffle<f64>(v128.shuffle<f32>(a, b, 2, 6, 3, 7), v128.shuffle<f32>(c, d, 2, 6, 3, 7), 0, 2);
}

function attract(job: ForcesJob, task: Task): void {
  for (let point = task.start; point < task.end; point++) {
    if (job.dims == 2) attractPoint<PointInPlane>(job, point);
    else attractPoint<PointInSpace>(job, point);
  }
}

/** Items are points. The first task also builds the tree: that work is serial, and this way no thread waits for it. */
export function tsneAttractAndBuild(job: TreeJob, task: Task): void {
  if (task.index == 0) buildTree(job);
  attract(job, task);
}

/** Items are points. The first tasks also fill a layer of the grid each. */
export function tsneAttractAndSpread(job: GridJob, task: Task): void {
  if (task.index < job.grid.layers) spreadMasses(job, task.index);
  attract(job, task);
}

/** Sums `p log(p / q)` over the edges, with `p` and `q` as they are stored: not normalised. Items are points. */
export function tsneDivergence(job: ForcesJob, task: Task): void {
  const affinities = job.affinities;
  const layout = job.layout;
  let sum = 0.0;
  for (let point = task.start; point < task.end; point++) {
    const own = loadPoint(layout, point, job.dims);
    for (let edge = affinities.rowPointers[point]; edge < affinities.rowPointers[point + 1]; edge++) {
      const weight = <f64>affinities.values[edge];
      const offset = f32x4.sub(own, loadPoint(layout, affinities.colIndices[edge], job.dims));
      if (weight > 0.0) sum += weight * Math.log(weight * (1.0 + <f64>sumLanesF32(f32x4.mul(offset, offset))));
    }
  }
  job.sums[task.index] = sum;
}
