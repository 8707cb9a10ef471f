// Gradient descent with momentum, and a gain for each coordinate (Jacobs 1988, "Increased rates of convergence through
// learning rate adaptation").
import { Pointer } from "../../support/pointer";
import { strideOf } from "../layout";

const MOMENTUM: f32 = 0.8;
const GAIN_RISE: f32 = 0.2;
const GAIN_DECAY: f32 = 0.8;
const LEAST_GAIN: f32 = 0.01;

/** The most that a coordinate moves at once. Without it, a high learning rate throws stray points far out. */
const LONGEST_STEP: f32 = 5.0;

/** The arrays are laid out like `layout`, and padded with zeros to whole vectors. */
@unmanaged
class DescentJob {
  count: i32;
  dims: i32;
  layout: Pointer<f32>;
  attraction: Pointer<f32>;
  repulsion: Pointer<f32>;
  /** What turns each force into a step: its normalisation times the learning rate. */
  attractionRate: f32;
  repulsionRate: f32;
  velocity: Pointer<f32>;
  gains: Pointer<f32>;
  /** The share of the learning rate that each point gets. */
  damping: Pointer<f32>;
}

/** Moves the layout's mean to the origin, where float32 is finest. */
function center(layout: Pointer<f32>, count: i32, stride: i32, sum: v128): void {
  if (stride == 2) sum = f32x4.add(sum, v128.shuffle<f64>(sum, sum, 1, 0));
  const mean = f32x4.div(sum, f32x4.splat(<f32>count));
  for (let at = 0; at < count * stride; at += 4) layout.setVector(at, f32x4.sub(layout.vector(at), mean));
  layout.from(count * stride).clear((count * stride) % 4);
}

export function tsneDescent(job: DescentJob): void {
  const layout = job.layout;
  const velocities = job.velocity;
  const gains = job.gains;
  const damping = job.damping;
  const attractionRate = f32x4.splat(job.attractionRate);
  const repulsionRate = f32x4.splat(job.repulsionRate);
  const momentum = f32x4.splat(MOMENTUM);
  const longest = f32x4.splat(LONGEST_STEP);
  const length = job.count * strideOf(job.dims);
  let sum = f32x4.splat(0.0);
  for (let at = 0; at < length; at += 4) {
    const push = f32x4.mul(job.repulsion.vector(at), repulsionRate);
    const downhill = f32x4.sub(push, f32x4.mul(job.attraction.vector(at), attractionRate));
    let velocity = velocities.vector(at);

    const turned = i32x4.shr_s(v128.xor(downhill, velocity), 31);
    const lowered = f32x4.pmax(f32x4.mul(gains.vector(at), f32x4.splat(GAIN_DECAY)), f32x4.splat(LEAST_GAIN));
    const gain = v128.bitselect(lowered, f32x4.add(gains.vector(at), f32x4.splat(GAIN_RISE)), turned);
    gains.setVector(at, gain);

    velocity = f32x4.add(f32x4.mul(velocity, momentum), f32x4.mul(downhill, f32x4.mul(gain, damping.vector(at))));
    velocity = f32x4.pmax(f32x4.pmin(velocity, longest), f32x4.neg(longest));
    velocities.setVector(at, velocity);
    layout.setVector(at, f32x4.add(layout.vector(at), velocity));
    sum = f32x4.add(sum, layout.vector(at));
  }
  center(layout, job.count, strideOf(job.dims), sum);
}
