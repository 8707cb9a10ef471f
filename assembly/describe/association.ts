// The steps around the matrix product that gives covariances and correlations.
import { Pointer } from "../support/pointer";
import { Task } from "../support/task";
import { DenseView } from "../support/views";
import { Origins } from "./tally";

/** Replaces each value by its deviation from its column's origin. Items are rows, which are contiguous. */
@unmanaged
class CenterJob {
  x: DenseView<f64>;
  origins: Origins;
}

export function centerColumns(job: CenterJob, task: Task): void {
  const cols = job.x.cols;
  const scales = job.origins.scales;
  const centers = job.origins.centers;
  for (let row = task.start; row < task.end; row++) {
    const values = job.x.row(row);
    for (let col = 0; col < cols; col++) values[col] = values[col] * scales[col] - centers[col];
  }
}

/** What is known of the columns that went into a product, after they were scaled and shifted. */
@unmanaged
class Columns {
  scales: Pointer<f64>;
  /** What is left of each one's sum, or NaN where it has a missing or infinite value. */
  residuals: Pointer<f64>;
  /** The sums of squared deviations from their means. */
  squares: Pointer<f64>;
}


@inline
function correlation(product: f64, leftSquares: f64, rightSquares: f64): f64 {
  const norms = sqrt(leftSquares * rightSquares);
  return norms > 0 ? max(-1.0, min(product / norms, 1.0)) : NaN;
}


@inline
function covariance(product: f64, count: f64, leftScale: f64, rightScale: f64): f64 {
  return count > 1 ? product / (count - 1) / leftScale / rightScale : NaN;
}

/** Turns the products of columns into covariances or correlations, in place. Items are rows. */
@unmanaged
class ProductsJob {
  products: DenseView<f64>;
  left: Columns;
  right: Columns;
  count: f64;
  correlate: bool;
}

export function finishProducts(job: ProductsJob, task: Task): void {
  const cols = job.products.cols;
  const count = job.count;
  const share = 1.0 / count;
  const correlate = job.correlate;
  const scales = job.right.scales;
  const residuals = job.right.residuals;
  const squares = job.right.squares;
  for (let row = task.start; row < task.end; row++) {
    const products = job.products.row(row);
    const scale = job.left.scales[row];
    const residual = job.left.residuals[row];
    const ownSquares = job.left.squares[row];
    for (let col = 0; col < cols; col++) {
      const product = products[col] - residual * residuals[col] * share;
      products[col] = correlate
        ? correlation(product, ownSquares, squares[col])
        : covariance(product, count, scale, scales[col]);
    }
  }
}

/** Each pair of variables over the observations that both have. Variables are contiguous rows; items are `left`'s. */
@unmanaged
class PairwiseJob {
  left: DenseView<f64>;
  right: DenseView<f64>;
  leftScales: Pointer<f64>;
  rightScales: Pointer<f64>;
  result: DenseView<f64>;
  lowerOnly: bool;
  correlate: bool;
}

/** The scratch holds two variables. */
export function associatePairwise(job: PairwiseJob, task: Task): void {
  for (let row = task.start; row < task.end; row++) {
    const end = job.lowerOnly ? row + 1 : job.right.rows;
    for (let col = 0; col < end; col++) {
      job.result.row(row)[col] = associatePair(job, row, col, task.scratch.cast<f64>());
    }
  }
}

function associatePair(job: PairwiseJob, row: i32, col: i32, pairs: Pointer<f64>): f64 {
  const x = job.left.row(row);
  const y = job.right.row(col);
  const scales = f64x2(job.leftScales[row], job.rightScales[col]);
  let count = 0;
  for (let i = 0, length = job.left.cols; i < length; i++) {
    const pair = f64x2.mul(f64x2(x[i], y[i]), scales);
    pairs.setVector(2 * count, pair);
    count += <i32>i64x2.all_true(f64x2.eq(pair, pair));
  }

  // Measured from the first pair, a variable that is constant over these pairs is exactly zero.
  const first = pairs.vector(0);
  let sums = f64x2.splat(0);
  for (let i = 0; i < count; i++) sums = f64x2.add(sums, f64x2.sub(pairs.vector(2 * i), first));
  const means = f64x2.div(sums, f64x2.splat(count));

  let squares = f64x2.splat(0);
  let product = 0.0;
  for (let i = 0; i < count; i++) {
    const deviations = f64x2.sub(f64x2.sub(pairs.vector(2 * i), first), means);
    squares = f64x2.add(squares, f64x2.mul(deviations, deviations));
    product += f64x2.extract_lane(deviations, 0) * f64x2.extract_lane(deviations, 1);
  }
  return job.correlate
    ? correlation(product, f64x2.extract_lane(squares, 0), f64x2.extract_lane(squares, 1))
    : covariance(product, count, job.leftScales[row], job.rightScales[col]);
}
