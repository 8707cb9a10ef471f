// Points as 16-bit integers, each with a unit of its own. A product of those takes half the time of one in float32, and
// is exact, so it is the same on every processor.
//
// A point's unit is what its integers are multiples of. A slot is its place in a packed array, where it takes `depth` words of
// 32 bits. A panel is several points with their words interleaved, and a tile the products of four queries with one panel.
import { squaredDistance } from "../distance/squared";
import { addProduct } from "../support/lanes";
import { Pointer } from "../support/pointer";
import { Task } from "../support/task";
import { DenseView } from "../support/views";

/** Points in a packed panel: the width of a tile. */
export const PANEL = 8;

/** The length of every point, in its own unit. Neither an entry nor a product of two points overflows. */
export const LENGTH: f64 = 32000.0;

/** Adding it leaves a number's nearest whole one in the last bits of the sum. */
const ROUNDER: f64 = 6755399441055744.0;

/** Two columns share a word. */
@inline
export function pairsOf(cols: i32): i32 {
  return (cols + 1) >> 1;
}

/** Rows of a matrix, each rounded as its difference from an origin. Rounding errors grow with the way from that. */
@unmanaged
export class Rounded {
  /** Contiguous rows, with no entry larger than 2. */
  points: DenseView<f64>;
  /** Rounding changes a squared distance by at most this share of the two points' squared lengths. */
  slack: f64;
  /** The row in each slot. */
  members: Pointer<i32>;
  /** For each slot, the `depth` words that begin with what `round` writes. */
  packed: Pointer<i32>;


  @inline
  get pairs(): i32 {
    return pairsOf(this.points.cols);
  }

  /** Whole vectors. */
  @inline
  get depth(): i32 {
    return (this.pairs + 5) & -4;
  }

  round(point: Pointer<f64>, origin: Pointer<f64>, norm: f64, target: Pointer<i32>, stride: i32): void {
    roundPoint(point, origin, this.points.cols, norm, this.slack, target, stride);
  }
}

/**
 * Writes a point, less an origin, to every `stride`-th word: its pairs of entries, and then as float32 its unit and its squared
 * length less the slack. `norm` is that squared length.
 */
export function roundPoint(
  point: Pointer<f64>,
  origin: Pointer<f64>,
  cols: i32,
  norm: f64,
  slack: f64,
  target: Pointer<i32>,
  stride: i32,
): void {
  const unit = sqrt(norm) / LENGTH;
  const scale = unit > 0.0 ? 1.0 / unit : 0.0;
  const scales = f64x2.splat(scale);
  const rounder = f64x2.splat(ROUNDER);
  let word = target;
  let col = 0;
  for (; col + 2 <= cols; col += 2) {
    const whole = addProduct<f64>(rounder, f64x2.sub(point.vector(col), origin.vector(col)), scales);
    word[0] = i32x4.extract_lane(v128.shuffle<i16>(whole, whole, 0, 4, 0, 4, 0, 4, 0, 4), 0);
    word = word.from(stride);
  }
  if (col < cols) word[0] = (<i32>nearest((point[col] - origin[col]) * scale)) & 0xffff;
  const sizes = target.from(pairsOf(cols) * stride).cast<f32>();
  sizes[0] = <f32>unit;
  sizes[stride] = <f32>(norm * (1.0 - slack));
}

/** In the layout that tiles are multiplied from: a whole number of panels, each with its slots' words interleaved. */
@unmanaged
export class Panels extends Rounded {
  origin: Pointer<f64>;
  slots: i32;
}

/** Items are slots. */
export function packPoints(job: Panels, task: Task): void {
  for (let slot = task.start; slot < task.end; slot++) {
    const target = job.packed.from((slot & -PANEL) * job.depth + (slot % PANEL));
    const point = job.points.row(job.members[slot]);
    job.round(point, job.origin, squaredDistance(point, job.origin, job.points.cols), target, PANEL);
  }
}
