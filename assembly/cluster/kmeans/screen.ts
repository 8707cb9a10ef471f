// The screen finds the cheapest centre of eight rows at once, from the products of 16-bit integers that
// assembly/neighbors/panels.ts explains. Each cost is lowered by the slack, which is the most that rounding could have
// added: the answer comes as bounds, which the caller checks.
import { TILE_ROWS } from "../../blas/tile";
import { pairsOf, PANEL } from "../../neighbors/panels";
import { scoreTile } from "../../neighbors/tile";
import { storeTransposed } from "../../support/lanes";
import { Pointer } from "../../support/pointer";
import { Partition, RoundedRows } from "./partition";

export const BATCH = PANEL;

/** Above any cost within the data, which the host has scaled, and below a cost that overflowed. */
const LARGEST_COST: f32 = 1e30;

/** More than a float32 cost can lose to underflow. */
export const UNDERFLOW = 1e-32;

/** The least that a squared distance can be, from a row's score and the centre's norm. It is NaN where nothing is known. */
@inline
export function leastSquaredDistance(score: f32, norm: f32): f64 {
  const sum = score + norm;
  return <f64>(sum > LARGEST_COST ? LARGEST_COST : sum) - UNDERFLOW;
}

/**
 * The layout of a thread's scratch: `BATCH` words for each of the fields, for each word of a rounded row and three to
 * spare, and for each padded centre.
 */
@unmanaged
export class Batch {

  @inline
  private field<T>(index: i32): Pointer<T> {
    return changetype<Pointer<T>>(this).from(index * BATCH);
  }


  @inline
  get rows(): Pointer<i32> {
    return this.field<i32>(0);
  }


  @inline
  get cheapest(): Pointer<i32> {
    return this.field<i32>(1);
  }


  @inline
  get leastCosts(): Pointer<f32> {
    return this.field<f32>(2);
  }


  @inline
  get secondCosts(): Pointer<f32> {
    return this.field<f32>(3);
  }

  /** The rounded rows, word by word. */
  @inline
  get panel(): Pointer<i32> {
    return this.field<i32>(4);
  }

  /** The rows' squared distances from the origin, less the slack. They follow their entries and units. */
  @inline
  norms(partition: Partition): Pointer<f32> {
    return this.field<f32>(5 + pairsOf(partition.x.cols));
  }

  /** For each centre in turn: the least that each row's squared distance can be, less the centre's own norm. */
  @inline
  scores(points: RoundedRows): Pointer<f32> {
    return this.field<f32>(4 + points.depth);
  }
}

/** Transposes the four rows of a batch that start at `first`, four words at a time. */
@inline
export function packRows(points: RoundedRows, batch: Batch, first: i32): void {
  const depth = points.depth;
  const a = points.rounded.from(batch.rows[first] * depth);
  const b = points.rounded.from(batch.rows[first + 1] * depth);
  const c = points.rounded.from(batch.rows[first + 2] * depth);
  const d = points.rounded.from(batch.rows[first + 3] * depth);
  const panel = batch.panel.from(first);
  for (let word = 0; word < depth; word += 4) {
    storeTransposed<i32>(
      a.vector(word),
      b.vector(word),
      c.vector(word),
      d.vector(word),
      panel.from(word * BATCH),
      BATCH,
    );
  }
}


@inline
function selectCheapest(partition: Partition, batch: Batch, first: i32): void {
  const count = partition.centers.rows;
  const centerNorms = partition.centerNorms;
  const weights = partition.centerWeights;
  const scores = batch.scores(partition).from(first);
  const one = i32x4.splat(1);
  let least = f32x4.splat(LARGEST_COST);
  let second = least;
  let cheapest = i32x4.splat(0);
  let label = cheapest;
  for (let center = 0; center < count; center++) {
    const cost = f32x4.mul(f32x4.add(scores.vector(center * BATCH), centerNorms.splat(center)), weights.splat(center));
    cheapest = i32x4.max_s(cheapest, v128.and(label, f32x4.lt(cost, least)));
    // A cost that is NaN makes the second equal to the least, and so leaves the row in doubt.
    second = f32x4.pmin(second, f32x4.pmax(least, cost));
    least = f32x4.pmin(least, cost);
    label = i32x4.add(label, one);
  }
  batch.cheapest.setVector(first, cheapest);
  batch.leastCosts.setVector(first, least);
  batch.secondCosts.setVector(first, second);
}

/** Fills in a batch from its `rows`, all of which must be rows of the data. */
export function screen(partition: Partition, batch: Batch): void {
  const depth = partition.depth;
  const scores = batch.scores(partition);
  packRows(partition, batch, 0);
  packRows(partition, batch, 4);
  for (let center = 0; center < partition.centers.rows; center += TILE_ROWS) {
    scoreTile(
      partition.panels.from(center * depth),
      batch.panel,
      pairsOf(partition.x.cols),
      scores.from(center * BATCH),
      BATCH,
    );
  }
  selectCheapest(partition, batch, 0);
  selectCheapest(partition, batch, 4);
}
