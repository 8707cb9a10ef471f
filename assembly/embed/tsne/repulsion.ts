// Barnes-Hut repulsion after van der Maaten (2014), "Accelerating t-SNE using tree-based algorithms", with one walk of
// the tree for each group of nearby points (Barnes 1990, "A modified tree code: don't laugh; it runs").
import { addProduct, sumLanesF32 } from "../../support/lanes";
import { Pointer } from "../../support/pointer";
import { Task } from "../../support/task";
import { dimsOf, ones, PointInPlane, PointInSpace, storePoint, sumEach } from "../layout";
import { GROUP, LEAF, nextNode, TreeJob } from "./tree";

/** Sources are summed whenever this many have been listed, so that the list stays in the first cache. */
const LIST = 496;

/** The list is four arrays of this length: x, y, z and mass. The last leaf may overhang `LIST`. */
const LIST_STRIDE = LIST + LEAF + 16;

/** A task's scratch, which holds the list and then a vector of force for each point of a group. */
export const LIST_BYTES = 4 * (LIST_STRIDE + GROUP) * sizeof<f32>();

/**
 * The Cauchy kernel is flat within a distance of about 1, so a node far smaller than that is as good as a point however
 * near it is. Added to squared distances, this keeps the dense clumps of the first iterations from costing n².
 */
const SOFTENING: f32 = 0.05;

/** Adds the forces of the listed sources to each point of a group, and returns their sum of `q`. */
function applyList<Point>(job: TreeJob, start: i32, end: i32, list: Pointer<f32>, length: i32): f64 {
  const dims = dimsOf<Point>();
  const tree = job.tree;
  const one = ones();
  const last = list.from(length);
  for (let axis = 0; axis < 4; axis++) last.setVector(axis * LIST_STRIDE, f32x4.splat(0.0));

  const forces = list.from(4 * LIST_STRIDE);
  let total = 0.0;
  for (let place = start; place < end; place++) {
    const x = tree.xs.splat(place);
    const y = tree.ys.splat(place);
    const z = tree.zs.splat(place);
    let sum = f32x4.splat(0.0);
    let forceX = sum;
    let forceY = sum;
    let forceZ = sum;
    let sources = list;
    do {
      const dx = f32x4.sub(x, sources.vector(0));
      const dy = f32x4.sub(y, v128.load(sources.address, 4 * LIST_STRIDE));
      const dz = dims == 3 ? f32x4.sub(z, v128.load(sources.address, 8 * LIST_STRIDE)) : z;
      let spread = addProduct<f32>(addProduct<f32>(one, dx, dx), dy, dy);
      if (dims == 3) spread = addProduct<f32>(spread, dz, dz);
      const kernel = f32x4.div(one, spread);
      const weighted = f32x4.mul(kernel, v128.load(sources.address, 12 * LIST_STRIDE));
      const push = f32x4.mul(weighted, kernel);
      sum = f32x4.add(sum, weighted);
      forceX = addProduct<f32>(forceX, push, dx);
      forceY = addProduct<f32>(forceY, push, dy);
      if (dims == 3) forceZ = addProduct<f32>(forceZ, push, dz);
      sources = sources.from(4);
    } while (sources.address < last.address);
    const at = (place - start) * 4;
    forces.setVector(at, f32x4.add(forces.vector(at), sumEach(forceX, forceY, forceZ)));
    total += <f64>sumLanesF32(sum);
  }
  return total;
}

function applySources(job: TreeJob, start: i32, end: i32, list: Pointer<f32>, length: i32): f64 {
  if (job.dims == 2) return applyList<PointInPlane>(job, start, end, list, length);
  return applyList<PointInSpace>(job, start, end, list, length);
}

/** Writes the repulsion on the sorted points from `start` to `end`, and returns their sum of `q`. */
function repelGroup(job: TreeJob, start: i32, end: i32, list: Pointer<f32>): f64 {
  const tree = job.tree;
  const xs = tree.xs;
  const ys = tree.ys;
  const zs = tree.zs;
  let low = f32x4.splat(Infinity);
  let high = f32x4.splat(-Infinity);
  for (let place = start; place < end; place++) {
    const point = f32x4(xs[place], ys[place], zs[place], 0.0);
    low = f32x4.pmin(low, point);
    high = f32x4.pmax(high, point);
  }
  // A node's fourth lane is its size, which this box makes count for nothing.
  high = f32x4.replace_lane(high, 3, Infinity);

  const forces = list.from(4 * LIST_STRIDE);
  forces.clear((end - start) * 4);
  const squaredTheta = job.theta * job.theta;
  const stop = tree.root.skip;
  // Each point meets itself once, with q = 1.
  let total = <f64>(start - end);
  let length = 0;
  for (let node = tree.root; node != stop;) {
    const center = v128.load(changetype<usize>(node));
    const gap = f32x4.sub(center, f32x4.pmin(f32x4.pmax(center, low), high));
    const source = list.from(length);
    if (node.squaredSize < squaredTheta * (sumLanesF32(f32x4.mul(gap, gap)) + SOFTENING)) {
      source[0] = node.x;
      source[LIST_STRIDE] = node.y;
      source[2 * LIST_STRIDE] = node.z;
      source[3 * LIST_STRIDE] = <f32>node.count;
      length++;
      node = node.skip;
    } else {
      if (node.count <= LEAF) {
        for (let at = 0; at < LEAF; at += 4) {
          source.setVector(at, xs.vector(node.start + at));
          source.setVector(at + LIST_STRIDE, ys.vector(node.start + at));
          source.setVector(at + 2 * LIST_STRIDE, zs.vector(node.start + at));
          source.setVector(at + 3 * LIST_STRIDE, ones());
        }
        length += node.count;
      }
      node = nextNode(node);
    }
    if (length >= LIST || node == stop) {
      total += applySources(job, start, end, list, length);
      length = 0;
    }
  }

  for (let place = start; place < end; place++) {
    storePoint(job.repulsion, tree.pointAt(place), job.dims, forces.vector((place - start) * 4));
  }
  return total;
}

/** Items are the sorted points; a task takes the groups that start among them. Scratch: 12 kB. */
export function tsneRepulsion(job: TreeJob, task: Task): void {
  const groupSizes = job.tree.groupSizes;
  let total = 0.0;
  for (let place = task.start; place < task.end; place++) {
    if (groupSizes[place] > 0) total += repelGroup(job, place, place + groupSizes[place], task.scratch.cast<f32>());
  }
  job.sums[task.index] = total;
}
