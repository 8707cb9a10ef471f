// Finds the cheapest centre of eight rows at once, from float32 dot products. Those can cancel, so each cost is
// lowered by the most that rounding could have added: the answer comes as bounds, which the caller checks.
import { multiplyTile, TILE_ROWS } from "../../blas/tile";
import { addProduct } from "../../support/lanes";
import { Pointer } from "../../support/pointer";
import { Partition } from "./partition";

/** The width of a float32 tile. */
export const BATCH = 8;

/** Above any cost within the data, which the host has scaled, and below a cost that overflowed. */
const LARGEST_COST: f32 = 1e30;

/** The layout of a thread's scratch: `BATCH` words for each of the fields, each column and each padded centre. */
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

  /** The squared distances from the origin, times the `discount`. */
  @inline
  get norms(): Pointer<f32> {
    return this.field<f32>(1);
  }


  @inline
  get cheapest(): Pointer<i32> {
    return this.field<i32>(2);
  }


  @inline
  get leastCosts(): Pointer<f32> {
    return this.field<f32>(3);
  }


  @inline
  get secondCosts(): Pointer<f32> {
    return this.field<f32>(4);
  }

  /** The rows less the origin, column by column. Their products with the centres follow. */
  @inline
  get panel(): Pointer<f32> {
    return this.field<f32>(5);
  }
}

/** One less the most error in a squared distance, as a share of the squared lengths of the row and the centre. */
@inline
export function discount(cols: i32): f32 {
  return <f32>1.0 - <f32>(cols + 16) * f32.EPSILON;
}


@inline
function narrow(row: Pointer<f64>, col: i32, origin: v128): v128 {
  return f32x4.demote_f64x2_zero(f64x2.sub(row.vector(col), origin));
}

/** Packs the four rows of a batch that start at `first`. */
function packRows(partition: Partition, batch: Batch, first: i32): void {
  const x = partition.x;
  const cols = x.cols;
  const origin = partition.origin;
  const a = x.row(batch.rows[first]);
  const b = x.row(batch.rows[first + 1]);
  const c = x.row(batch.rows[first + 2]);
  const d = x.row(batch.rows[first + 3]);
  let panel = batch.panel.from(first);
  let norms = i32x4.splat(0);
  let col = 0;
  for (; col + 2 <= cols; col += 2) {
    const shift = origin.vector(col);
    const front = v128.shuffle<f32>(narrow(a, col, shift), narrow(b, col, shift), 0, 4, 1, 5);
    const back = v128.shuffle<f32>(narrow(c, col, shift), narrow(d, col, shift), 0, 4, 1, 5);
    const even = v128.shuffle<f64>(front, back, 0, 2);
    const odd = v128.shuffle<f64>(front, back, 1, 3);
    panel.setVector(0, even);
    panel.setVector(BATCH, odd);
    panel = panel.from(2 * BATCH);
    norms = f32x4.add(norms, addProduct<f32>(f32x4.mul(even, even), odd, odd));
  }
  if (col < cols) {
    const shift = origin[col];
    const last = f32x4(<f32>(a[col] - shift), <f32>(b[col] - shift), <f32>(c[col] - shift), <f32>(d[col] - shift));
    panel.setVector(0, last);
    norms = addProduct<f32>(norms, last, last);
  }
  batch.norms.setVector(first, f32x4.mul(norms, f32x4.splat(discount(cols))));
}

function selectCheapest(partition: Partition, batch: Batch, products: Pointer<f32>, first: i32): void {
  const count = partition.centers.rows;
  const centerNorms = partition.centerNorms;
  const weights = partition.centerWeights;
  const norms = batch.norms.vector(first);
  let least = f32x4.splat(LARGEST_COST);
  let second = least;
  let cheapest = i32x4.splat(0);
  for (let center = 0; center < count; center++) {
    const lengths = f32x4.add(norms, centerNorms.splat(center));
    const squared = f32x4.add(lengths, products.vector(center * BATCH + first));
    const cost = f32x4.mul(squared, weights.splat(center));
    cheapest = v128.bitselect(i32x4.splat(center), cheapest, f32x4.lt(cost, least));
    // A cost that is NaN makes the second equal to the least, and so leaves the row in doubt.
    second = f32x4.pmin(second, f32x4.pmax(least, cost));
    least = f32x4.pmin(least, cost);
  }
  batch.cheapest.setVector(first, cheapest);
  batch.leastCosts.setVector(first, least);
  batch.secondCosts.setVector(first, second);
}

/** Fills in a batch from its `rows`, all of which must be rows of the data. */
export function screen(partition: Partition, batch: Batch): void {
  const cols = partition.x.cols;
  const products = batch.panel.from(cols * BATCH);
  packRows(partition, batch, 0);
  packRows(partition, batch, 4);
  for (let center = 0; center < partition.centers.rows; center += TILE_ROWS) {
    const panel = partition.panels.from(center * cols);
    multiplyTile<f32>(panel, batch.panel, cols, products.from(center * BATCH), BATCH, -2.0, false);
  }
  selectCheapest(partition, batch, products, 0);
  selectCheapest(partition, batch, products, 4);
}
