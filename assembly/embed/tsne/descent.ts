// Gradient descent with momentum, and a gain for each coordinate (Jacobs 1988, "Increased rates of convergence through
// learning rate adaptation").
import { Pointer } from "../../support/pointer";
import { Task } from "../../support/task";
import { loadPoint, storePoint } from "../layout";
import { BoundsJob, tsneBounds } from "./job";

const GAIN_RISE: f32 = 0.2;
const GAIN_DECAY: f32 = 0.8;
const LEAST_GAIN: f32 = 0.01;

/** The most that a coordinate moves at once. Without it, a high learning rate throws stray points far out. */
const LONGEST_STEP: f32 = 5.0;

/** Items are points. */
@unmanaged
class DescentJob extends BoundsJob {
  /** What turns each force into a step: its normalisation times the learning rate. */
  attractionRate: f32;
  repulsionRate: f32;
  momentum: f32;
  /** Both laid out like `layout`. */
  velocities: Pointer<f32>;
  gains: Pointer<f32>;
  /** The share of the learning rate that each point gets. */
  damping: Pointer<f32>;
}

/** Moves each point downhill, and by as much as keeps the mean near the origin, where float32 is finest. */
export function tsneDescent(job: DescentJob, task: Task): void {
  const dims = job.dims;
  const attractionRate = f32x4.splat(job.attractionRate);
  const repulsionRate = f32x4.splat(job.repulsionRate);
  const momentum = f32x4.splat(job.momentum);
  const longest = f32x4.splat(LONGEST_STEP);
  const mean = job.bounds.vector(8);
  for (let point = task.start; point < task.end; point++) {
    const push = f32x4.mul(loadPoint(job.repulsion, point, dims), repulsionRate);
    const downhill = f32x4.sub(push, f32x4.mul(loadPoint(job.attraction, point, dims), attractionRate));
    let velocity = loadPoint(job.velocities, point, dims);

    let gain = loadPoint(job.gains, point, dims);
    const turned = i32x4.shr_s(v128.xor(downhill, velocity), 31);
    const lowered = f32x4.pmax(f32x4.mul(gain, f32x4.splat(GAIN_DECAY)), f32x4.splat(LEAST_GAIN));
    gain = v128.bitselect(lowered, f32x4.add(gain, f32x4.splat(GAIN_RISE)), turned);
    storePoint(job.gains, point, dims, gain);

    velocity = f32x4.add(f32x4.mul(velocity, momentum), f32x4.mul(downhill, f32x4.mul(gain, job.damping.splat(point))));
    velocity = f32x4.pmax(f32x4.pmin(velocity, longest), f32x4.neg(longest));
    storePoint(job.velocities, point, dims, velocity);
    storePoint(job.layout, point, dims, f32x4.add(f32x4.sub(loadPoint(job.layout, point, dims), mean), velocity));
  }
  tsneBounds(job, task);
}
