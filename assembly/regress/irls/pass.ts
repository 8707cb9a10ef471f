// One pass of iteratively reweighted least squares. A block of rows goes from its predictor to its share of the normal
// equations while it is in the cache, so the design is read from memory once.
import { addProduct, sumLanesF64 } from "../../support/lanes";
import { Pointer } from "../../support/pointer";
import { Task } from "../../support/task";
import { halfDeviance, spreadOf, Variance } from "./families";
import { invert, Means } from "./links";
import { addBlockProducts, BLOCK_ROWS, ProductsJob, startProducts } from "./products";

/** After the panel, a task's scratch has three more columns of a block, for the inverse link. */
@unmanaged
class IrlsJob extends ProductsJob {
  link: i32;
  variance: i32;
  theta: f64;
  response: Pointer<f64>;
  /** A row of weight 0 adds nothing, whatever its mean. */
  weights: Pointer<f64>;
  offset: Pointer<f64>;
  /** One for each column of the design, chosen or not. */
  coefficients: Pointer<f64>;
  cols: i32;
  /** Takes the predictor as it stands, and regresses the whole working response in place of its residual. */
  fromPredictor: bool;
  predictor: Pointer<f64>;
  means: Pointer<f64>;
  /** Each row's share of the deviance. */
  deviances: Pointer<f64>;
  /** For each task, the sum of those. It is not finite if a mean is out of range. */
  totals: Pointer<f64>;
}

/** Eight rows at a time stay in registers while the columns go by. */
function predictBlock(job: IrlsJob, top: i32, count: i32): void {
  const coefficients = job.coefficients;
  const rows = job.rows;
  const cols = job.cols;
  for (let row = top; row < top + count; row += 8) {
    const offset = job.offset.from(row);
    let a = offset.vector(0);
    let b = offset.vector(2);
    let c = offset.vector(4);
    let d = offset.vector(6);
    let entries = job.design.from(row).address;
    for (let col = 0; col < cols; col++) {
      const coefficient = coefficients.splat(col);
      a = addProduct<f64>(a, coefficient, v128.load(entries));
      b = addProduct<f64>(b, coefficient, v128.load(entries, 16));
      c = addProduct<f64>(c, coefficient, v128.load(entries, 32));
      d = addProduct<f64>(d, coefficient, v128.load(entries, 48));
      entries += (<usize>rows) << 3;
    }
    const predictor = job.predictor.from(row);
    predictor.setVector(0, a);
    predictor.setVector(2, b);
    predictor.setVector(4, c);
    predictor.setVector(6, d);
  }
}

/** y − mean. A probability near 1 has lost the digits that its complement keeps. */
@inline
function gapOf(variance: Variance, y: v128, mean: v128, complement: v128): v128 {
  const gap = f64x2.sub(y, mean);
  if (variance != Variance.Bernoulli && variance != Variance.Binomial) return gap;
  return v128.bitselect(complement, gap, f64x2.eq(y, f64x2.splat(1.0)));
}

/** Sets the roots and residuals of a block. Returns whether every mean is in range. */
function weighBlock(job: IrlsJob, top: i32, count: i32, block: Means): bool {
  const variance = job.variance;
  const theta = f64x2.splat(job.theta);
  const response = job.response.from(top);
  const weights = job.weights.from(top);
  const roots = job.roots.from(top);
  const residuals = job.residuals.from(top);
  const zero = f64x2.splat(0.0);
  let strays = zero;
  for (let row = 0; row < count; row += 2) {
    const mean = block.means.vector(row);
    const complement = block.complements.vector(row);
    const spread = spreadOf(variance, mean, complement, theta);
    const counts = f64x2.gt(weights.vector(row), zero);
    const scale = f64x2.div(f64x2.sqrt(weights.vector(row)), spread);
    const gap = gapOf(variance, response.vector(row), mean, complement);
    roots.setVector(row, v128.and(counts, f64x2.mul(scale, block.slopes.vector(row))));
    residuals.setVector(row, v128.and(counts, f64x2.mul(scale, gap)));
    strays = v128.or(strays, v128.andnot(counts, f64x2.gt(spread, zero)));
  }
  return !v128.any_true(strays);
}

function blockDeviance(job: IrlsJob, top: i32, count: i32, block: Means): f64 {
  const variance = job.variance;
  const theta = f64x2.splat(job.theta);
  const response = job.response.from(top);
  const weights = job.weights.from(top);
  const deviances = job.deviances.from(top);
  const zero = f64x2.splat(0.0);
  let total = zero;
  for (let row = 0; row < count; row += 2) {
    const y = response.vector(row);
    const mean = block.means.vector(row);
    const complement = block.complements.vector(row);
    const half = halfDeviance(variance, y, mean, complement, gapOf(variance, y, mean, complement), theta);
    const weight = weights.vector(row);
    const deviance = v128.and(f64x2.gt(weight, zero), f64x2.mul(f64x2.add(weight, weight), f64x2.pmax(half, zero)));
    deviances.setVector(row, deviance);
    total = f64x2.add(total, deviance);
  }
  return sumLanesF64(total);
}

/** Tasks take a multiple of 8 rows. */
export function irlsPass(job: IrlsJob, task: Task): void {
  const sums = startProducts(job, task);
  const panel = task.scratch.cast<f64>();
  const spare = panel.from((job.width + 2) * BLOCK_ROWS);
  const block = changetype<Means>(spare.from(BLOCK_ROWS * 2));
  block.complements = spare;
  block.slopes = spare.from(BLOCK_ROWS);

  let total = 0.0;
  for (let top = task.start; top < task.end; top += BLOCK_ROWS) {
    const count = min(BLOCK_ROWS, task.end - top);
    if (!job.fromPredictor) predictBlock(job, top, count);
    block.means = job.means.from(top);
    invert(job.link, job.predictor.from(top), count, block);
    total += weighBlock(job, top, count, block) ? blockDeviance(job, top, count, block) : Infinity;
    if (job.fromPredictor) {
      for (let row = top; row < top + count; row++) {
        job.residuals[row] += job.roots[row] * (job.predictor[row] - job.offset[row]);
      }
    }
    addBlockProducts(job, top, count, panel, sums);
  }
  job.totals[task.index] = total;
}
