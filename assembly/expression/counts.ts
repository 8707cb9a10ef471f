// The negative binomial regression of one gene, with log link and variance μ + φμ², by Newton's method.
//
// A sample's curvature changes by a factor of at most e for each unit that its log mean moves. So the safe length of a
// step is known without a line search: Bach (2010), "Self-concordant analysis for logistic regression".
import { addMultiple, addRows, dot, dotRows } from "../blas/rows";
import { factorLower } from "../decompose/cholesky";
import { halfDeviance, Variance } from "../regress/irls/families";
import { expLanes, log1pLanes, logLanes } from "../support/elementary";
import { addProduct, sumLanesF64 } from "../support/lanes";
import { Pointer } from "../support/pointer";
import { Gene, GenesJob } from "./gene";


@unmanaged
export class CountsJob extends GenesJob {
  /** A natural log for each sample. */
  offsets: Pointer<f64>;
}

/** Log means are held within this of 0, where no product of a mean overflows. An absent sample sits at the bottom. */
const LOG_MEAN_LIMIT = 300.0;

/** Below this, a sample's curvature is too small to matter. */
const NEGLIGIBLE_LOG_MEAN = -40.0;

/** A mean that is on its way to 0 takes about 25 steps to get within the tolerance; other fits take about 4. */
const MOST_STEPS = 200;

/** This share of the information's trace is added to its diagonal, so that vanishing means cannot make it singular. */
const RIDGE = 1e-14;

/** The fall in deviance, as the last step foretells it, at which a fit has all the digits that matter. */
export const EXACT = 1e-10;


@unmanaged
export class CountGene extends Gene {
  dispersion: f64;
  /** The least fall in deviance that the last factor can pursue: nearer its ridge, steps shrink to a crawl. */
  resolution: f64;
  logMeans: Pointer<f64>;
  means: Pointer<f64>;
  weights: Pointer<f64>;
  /** A vector over the samples, for any method's passing use. */
  work: Pointer<f64>;
  /** The Cholesky factor of the information matrix, `rank` × `rank`. */
  factor: Pointer<f64>;

  prepareCounts(job: CountsJob): void {
    this.prepare(job);
    this.logMeans = this.take(this.length);
    this.means = this.take(this.length);
    this.weights = this.take(this.length);
    this.work = this.take(this.length);
    this.factor = this.take(job.basis.rows * job.basis.rows);
  }

  /** Starts from the least-squares fit to the logs of the counts. */
  start(job: CountsJob): void {
    const logMeans = this.logMeans;
    const work = this.work;
    for (let i = 0; i < this.length; i += 2) {
      const logCounts = logLanes(f64x2.add(this.values.vector(i), f64x2.splat(0.5)));
      logMeans.setVector(i, logCounts);
      work.setVector(i, f64x2.sub(logCounts, job.offsets.vector(i)));
    }
    this.removeFit(work);
    for (let i = 0; i < this.length; i++) logMeans[i] = this.present[i] > 0.0 ? logMeans[i] - work[i] : -LOG_MEAN_LIMIT;
    this.updateMeans();
  }

  /** Goes from the present means to the maximum of the likelihood, and says whether it got there. */
  maximize(tolerance: f64): bool {
    if (this.rank == 0) return true;
    for (let step = 0; step < MOST_STEPS; step++) {
      this.findScore();
      if (!this.factorInformation()) return false;
      const fall = this.solve();
      this.advance();
      if (fall < max(tolerance, this.resolution)) return true;
    }
    return false;
  }

  /** After an exact fit, a mean or a weight below this is taken to be on its way to 0. */
  get vanishing(): f64 {
    return 100.0 * max(EXACT, this.resolution);
  }

  /** Takes out the zero counts that an exact fit matches exactly. They say nothing of the dispersion. */
  dropVanished(job: CountsJob): void {
    const before = this.observed;
    const vanishing = this.vanishing;
    for (let i = 0; i < this.length; i++) {
      if (this.present[i] == 0.0 || this.values[i] > 0.0 || this.means[i] > vanishing) continue;
      this.present[i] = 0.0;
      this.logMeans[i] = -LOG_MEAN_LIMIT;
      this.observed--;
    }
    if (this.observed < before) this.restrictBasis(job);
  }

  /** Factors the expected information at the present means, and says whether it could. */
  factorExpectedInformation(): bool {
    const dispersion = f64x2.splat(this.dispersion);
    for (let i = 0; i < this.length; i += 2) {
      const mean = this.means.vector(i);
      this.weights.setVector(i, f64x2.div(mean, addProduct<f64>(f64x2.splat(1.0), dispersion, mean)));
    }
    return this.factorInformation();
  }

  /** Entry `k` of the factor's diagonal. */
  pivot(k: i32): f64 {
    return this.factor[k * this.rank + k];
  }

  deviance(): f64 {
    const size = 1.0 / this.dispersion;
    const variance = size == Infinity ? Variance.Poisson : Variance.NegativeBinomial;
    const sizes = f64x2.splat(size);
    const zero = f64x2.splat(0.0);
    const lowest = f64x2.splat(-LOG_MEAN_LIMIT);
    let sum = zero;
    for (let i = 0; i < this.length; i += 2) {
      const count = this.values.vector(i);
      const mean = this.means.vector(i);
      sum = f64x2.add(sum, halfDeviance(variance, count, mean, zero, f64x2.sub(count, mean), sizes));
      // What the mean's lower limit took from y log(y / μ).
      sum = addProduct<f64>(sum, count, f64x2.pmax(f64x2.sub(lowest, this.logMeans.vector(i)), zero));
    }
    return 2.0 * sumLanesF64(sum);
  }

  /** The log-likelihood of means that equal the counts, but for terms without the dispersion, which is positive. */
  saturatedLikelihood(): f64 {
    const dispersion = f64x2.splat(this.dispersion);
    let logSpreads = f64x2.splat(0.0);
    for (let i = 0; i < this.length; i += 2) {
      logSpreads = f64x2.add(logSpreads, log1pLanes(f64x2.mul(dispersion, this.values.vector(i))));
    }
    const size = 1.0 / this.dispersion;
    const atZero = stirlingError(size);
    let sum = -0.5 * sumLanesF64(logSpreads);
    for (let i = 0; i < this.length; i++) {
      if (this.values[i] > 0.0) sum += stirlingError(this.values[i] + size) - atZero;
    }
    return sum;
  }

  private updateMeans(): void {
    const logMeans = this.logMeans;
    const means = this.means;
    const length = this.length;
    const lowest = f64x2.splat(-LOG_MEAN_LIMIT);
    const highest = f64x2.splat(LOG_MEAN_LIMIT);
    for (let i = 0; i < length; i += 2) {
      means.setVector(i, expLanes(f64x2.pmin(f64x2.pmax(logMeans.vector(i), lowest), highest)));
    }
  }

  /** Puts the likelihood's gradient in `effects`, and each sample's curvature in `weights`. */
  private findScore(): void {
    const values = this.values;
    const means = this.means;
    const weights = this.weights;
    const slopes = this.work;
    const length = this.length;
    const one = f64x2.splat(1.0);
    const dispersion = f64x2.splat(this.dispersion);
    for (let i = 0; i < length; i += 2) {
      const count = values.vector(i);
      const mean = means.vector(i);
      const damping = f64x2.div(one, addProduct<f64>(one, dispersion, mean));
      const spreadRatio = f64x2.mul(addProduct<f64>(one, dispersion, count), damping);
      slopes.setVector(i, f64x2.mul(f64x2.sub(count, mean), damping));
      weights.setVector(i, f64x2.mul(f64x2.mul(mean, damping), spreadRatio));
    }
    dotRows(this.effects, this.basis, length, this.rank, slopes, length);
  }

  private factorInformation(): bool {
    const weights = this.weights;
    const weighted = this.work;
    const factor = this.factor;
    const length = this.length;
    const rank = this.rank;
    let trace = 0.0;
    for (let row = 0; row < rank; row++) {
      const source = this.basis.from(row * length);
      for (let i = 0; i < length; i += 2) weighted.setVector(i, f64x2.mul(source.vector(i), weights.vector(i)));
      dotRows(factor.from(row * rank), this.basis, length, row + 1, weighted, length);
      trace += factor[row * rank + row];
    }
    const ridge = RIDGE * trace;
    this.resolution = 100.0 * ridge;
    for (let row = 0; row < rank; row++) factor[row * rank + row] += ridge;
    return factorLower(factor, rank, rank) == rank;
  }

  /** Turns the gradient into Newton's step, and returns the fall in deviance that it foretells. */
  private solve(): f64 {
    const step = this.effects;
    const factor = this.factor;
    const rank = this.rank;
    let fall = 0.0;
    for (let row = 0; row < rank; row++) {
      step[row] = (step[row] - dot(factor.from(row * rank), step, row)) / this.pivot(row);
      fall += step[row] * step[row];
    }
    for (let row = rank - 1; row >= 0; row--) {
      step[row] /= this.pivot(row);
      for (let col = 0; col < row; col++) step[col] -= factor[row * rank + col] * step[row];
    }
    return fall;
  }

  /** Takes as much of the step as is sure to raise the likelihood. */
  private advance(): void {
    const logMeans = this.logMeans;
    const means = this.means;
    const moves = this.work;
    const length = this.length;
    moves.clear(length);
    addRows(moves, this.basis, length, this.rank, this.effects, length);

    // Curvature peaks at φμ = 1, so only a move towards there can be too long.
    const one = f64x2.splat(1.0);
    const dispersion = f64x2.splat(this.dispersion);
    const zero = f64x2.splat(0.0);
    const negligible = f64x2.splat(NEGLIGIBLE_LOG_MEAN);
    let towardsPeak = one;
    for (let i = 0; i < length; i += 2) {
      const move = moves.vector(i);
      const isBelow = f64x2.lt(f64x2.mul(dispersion, means.vector(i)), one);
      const rise = f64x2.add(move, f64x2.pmin(f64x2.sub(logMeans.vector(i), negligible), zero));
      towardsPeak = f64x2.pmax(towardsPeak, v128.bitselect(rise, f64x2.neg(move), isBelow));
    }
    const longest = max(f64x2.extract_lane(towardsPeak, 0), f64x2.extract_lane(towardsPeak, 1));
    const share = longest > 1.0 ? max(1.0, Math.log1p(longest)) / longest : 1.0;
    addMultiple(logMeans, share, moves, length);
    this.updateMeans();
  }
}

/** What log Γ(x) exceeds Stirling's formula by, to 1e-8: DLMF 5.11.1, reached by Γ(x + 1) = x Γ(x). */
function stirlingError(x: f64): f64 {
  if (x < 5.0) {
    const rising = ((x + 1.0) * (x + 2.0) * (x + 3.0) * (x + 4.0)) / (x * x * x * x);
    return stirlingError(x + 5.0) + (x + 4.5) * Math.log(1.0 + 5.0 / x) - 5.0 - Math.log(rising);
  }
  const inverse = 1.0 / x;
  const square = inverse * inverse;
  return inverse * (1.0 / 12.0 - square * (1.0 / 360.0 - square * (1.0 / 1260.0)));
}
