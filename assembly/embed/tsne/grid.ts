// Carries points to the nodes of a grid, and forces back, by cubic B-splines as in Essmann et al. (1995), "A smooth
// particle mesh Ewald method". Both ways use the same weights, so no point pushes itself.
import { addProduct } from "../../support/lanes";
import { Pointer } from "../../support/pointer";
import { Task } from "../../support/task";
import { loadPoint, storePoint, sumEach } from "../layout";
import { ForcesJob } from "./job";

/** The weights of four nodes in a row, as the coefficients of cubics in how far a point is past the second. */
const SPLINE = memory.data<f32>(
  [1.0 / 6.0, 4.0 / 6.0, 1.0 / 6.0, 0.0, -0.5, 0.0, 0.5, 0.0, 0.5, -1.0, 0.5, 0.0, -1.0 / 6.0, 0.5, -0.5, 1.0 / 6.0],
  16,
);

/** A square of nodes over a layout in two dimensions. Its arrays go row after row. */
@unmanaged
export class Grid {
  /** The nodes along a side: a power of two. */
  side: i32;
  spacing: f32;
  /** How many points each node stands for is the sum of so many squares, which threads can fill at once. */
  layers: i32;
  masses: Pointer<f32>;
  /** The repulsion at each node. */
  forcesX: Pointer<f32>;
  forcesY: Pointer<f32>;
}


@unmanaged
export class GridJob extends ForcesJob {
  grid: Grid;
}


@inline
function splineWeights(fraction: v128): v128 {
  const quadratic = addProduct<f32>(v128.load(SPLINE, 32), v128.load(SPLINE, 48), fraction);
  return addProduct<f32>(v128.load(SPLINE), addProduct<f32>(v128.load(SPLINE, 16), quadratic, fraction), fraction);
}

/** The first of the 4 × 4 nodes of a point, from its whole numbers of spacings. */
@inline
function firstNode(whole: v128, side: i32): i32 {
  const cell = i32x4.trunc_sat_f32x4_s(whole);
  return i32x4.extract_lane(cell, 1) * side + i32x4.extract_lane(cell, 0);
}


@inline
function addMass(nodes: Pointer<f32>, across: v128, share: v128): void {
  nodes.setVector(0, addProduct<f32>(nodes.vector(0), across, share));
}

/** Fills one layer, from its share of the points. */
export function spreadMasses(job: GridJob, layer: i32): void {
  const side = job.grid.side;
  const masses = job.grid.masses.from(layer * side * side);
  const share = (job.affinities.rows + job.grid.layers - 1) / job.grid.layers;
  const end = min((layer + 1) * share, job.affinities.rows);
  const layout = job.layout;
  const corner = job.bounds.vector(0);
  const scale = f32x4.splat(1.0 / job.grid.spacing);
  masses.clear(side * side);
  for (let point = layer * share; point < end; point++) {
    const place = f32x4.mul(f32x4.sub(loadPoint(layout, point, 2), corner), scale);
    const whole = f32x4.floor(place);
    const fraction = f32x4.sub(place, whole);
    const across = splineWeights(v128.shuffle<f32>(fraction, fraction, 0, 0, 0, 0));
    const down = splineWeights(v128.shuffle<f32>(fraction, fraction, 1, 1, 1, 1));
    const nodes = masses.from(firstNode(whole, side));
    addMass(nodes, across, v128.shuffle<f32>(down, down, 0, 0, 0, 0));
    addMass(nodes.from(side), across, v128.shuffle<f32>(down, down, 1, 1, 1, 1));
    addMass(nodes.from(2 * side), across, v128.shuffle<f32>(down, down, 2, 2, 2, 2));
    addMass(nodes.from(3 * side), across, v128.shuffle<f32>(down, down, 3, 3, 3, 3));
  }
}

/** The weighted sum of four rows of four nodes. */
@inline
function blendRows(nodes: Pointer<f32>, side: i32, down: v128): v128 {
  let sum = f32x4.mul(nodes.vector(0), v128.shuffle<f32>(down, down, 0, 0, 0, 0));
  sum = addProduct<f32>(sum, nodes.vector(side), v128.shuffle<f32>(down, down, 1, 1, 1, 1));
  sum = addProduct<f32>(sum, nodes.vector(2 * side), v128.shuffle<f32>(down, down, 2, 2, 2, 2));
  return addProduct<f32>(sum, nodes.vector(3 * side), v128.shuffle<f32>(down, down, 3, 3, 3, 3));
}

/** Writes the repulsion on each point, from that at the nodes around it. Items are points. */
export function tsneInterpolate(job: GridJob, task: Task): void {
  const grid = job.grid;
  const side = grid.side;
  const corner = job.bounds.vector(0);
  const scale = f32x4.splat(1.0 / grid.spacing);
  for (let point = task.start; point < task.end; point++) {
    const place = f32x4.mul(f32x4.sub(loadPoint(job.layout, point, 2), corner), scale);
    const whole = f32x4.floor(place);
    const fraction = f32x4.sub(place, whole);
    const across = splineWeights(v128.shuffle<f32>(fraction, fraction, 0, 0, 0, 0));
    const down = splineWeights(v128.shuffle<f32>(fraction, fraction, 1, 1, 1, 1));
    const node = firstNode(whole, side);
    const x = f32x4.mul(across, blendRows(grid.forcesX.from(node), side, down));
    const y = f32x4.mul(across, blendRows(grid.forcesY.from(node), side, down));
    storePoint(job.repulsion, point, 2, sumEach(x, y, y));
  }
}
