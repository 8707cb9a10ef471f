// What a path of penalised fits keeps from one penalty to the next. Only the *working* columns are descended in. The rest
// are watched through a bound on their slopes, which rises by no more than the scores have moved, so that most of them
// need not be read for several penalties: Fujiwara, Ida, Shiokawa and Iwamura (2016), "Fast lasso algorithm via
// selective coordinate descent".
import { addProduct } from "../../support/lanes";
import { Pointer } from "../../support/pointer";
import { Workspace } from "../../support/workspace";
import { Columns, sumOf } from "./columns";
import { Response } from "./loss";

/** Items are paths. The first is of all the rows, and path k + 1 leaves out fold k. */
@unmanaged
export class NetJob {
  x: Columns;
  response: Response;
  weights: Pointer<f64>;
  offset: Pointer<f64>;
  folds: Pointer<i32>;
  /** The penalty is `lambda * factor * (alpha * |b| + (1 - alpha) * b² / 2)`, where b is a coefficient times its unit. */
  lambda: f64;
  alpha: f64;
  factors: Pointer<f64>;
  /** Whether a column's unit is its standard deviation, and not 1. */
  standardize: bool;
  /** This step in lambda as a multiple of the last, by which the coefficients are carried on. */
  stride: f64;
  /** The intercept to start from. */
  intercept: f64;
  /** For each path: a pass has converged if no step of it gains this share of the null deviance. */
  tolerances: Pointer<f64>;
  mostPasses: i32;
  /** `stateBytes` for each path. */
  states: Pointer<u8>;
  stateBytes: i32;
  /** For each path, the entries that `NetResult` names. */
  results: Pointer<f64>;
  /** Of the first path: the columns whose coefficients are not 0, those coefficients, and every column's spread. */
  kept: Pointer<i32>;
  values: Pointer<f64>;
  scales: Pointer<f64>;
}

export const enum NetResult {
  Intercept,
  Deviance,
  NullDeviance,
  /** What the rows that are left out add to the deviance. */
  HeldOut,
  /** At the start, the least `lambda * alpha` at which no penalised coefficient moves. */
  Steepest,
  Converged,
  Kept,
  Count,
}

/** A path's state has this many vectors over the rows and over the columns, and this many numbers besides. */
export const PATH_HEADER = 32;
export const PATH_ROW_VECTORS = 3;
export const PATH_COLUMN_VECTORS = 7;

/** A column is constant if its variance is below this share of its mean square. */
const LEAST_VARIANCE = 1e-13;


@unmanaged
export class Path {
  weights: Pointer<f64>;
  /** The sum of those. */
  total: f64;
  intercept: f64;
  /** What the ridge is divided by: for a gaussian response its spread, so that its unit changes no fit. */
  ridgeUnit: f64;
  /** The deviance at the start, to which the tolerance is relative. */
  scale: f64;
  predictor: Pointer<f64>;
  /** The coefficients now, and at the penalty before. */
  coefficients: Pointer<f64>;
  earlier: Pointer<f64>;
  centers: Pointer<f64>;
  spreads: Pointer<f64>;
  /** No column's slope over its spread is larger, at the scores in `reference`. It is NaN for one that is working or constant. */
  bounds: Pointer<f64>;
  reference: Pointer<f64>;
  /** What a bound is held against, at a threshold of 1. */
  limits: Pointer<f64>;
  working: Pointer<i32>;
  count: i32;


  @inline
  static of(job: NetJob, index: i32): Path {
    return changetype<Path>(job.states.address + <usize>index * <usize>job.stateBytes + 16);
  }

  /** Lays out a path's state, with the intercept alone. */
  static start(job: NetJob, index: i32): Path {
    const x = job.x;
    const space = Workspace.at(changetype<Pointer<u8>>(changetype<usize>(Path.of(job, index)) - 16));
    const path = changetype<Path>(space.take<f64>(16));
    path.weights = space.take<f64>(x.length);
    path.predictor = space.take<f64>(x.length);
    path.reference = space.take<f64>(x.length);
    path.coefficients = space.take<f64>(x.count);
    path.earlier = space.take<f64>(x.count);
    path.centers = space.reserve<f64>(x.count);
    path.spreads = space.reserve<f64>(x.count);
    path.bounds = space.reserve<f64>(x.count + 1);
    path.bounds[x.count] = NaN;
    path.limits = space.reserve<f64>(x.count);
    path.working = space.reserve<i32>(x.count + 1);
    path.intercept = job.intercept;
    path.ridgeUnit = 1.0;
    for (let row = 0; row < x.length; row++) {
      if (job.folds[row] != index - 1) path.weights[row] = job.weights[row];
      path.predictor[row] = job.offset[row] + job.intercept;
    }
    path.total = sumOf(path.weights, x.length);
    for (let col = 0; col < x.count; col++) {
      const center = x.dot(col, path.weights) / path.total;
      const meanSquare = x.squares(col, path.weights) / path.total;
      const variance = meanSquare - center * center;
      const varies = variance > LEAST_VARIANCE * meanSquare;
      path.centers[col] = center;
      path.spreads[col] = varies ? sqrt(variance) : 0.0;
      path.limits[col] = (job.factors[col] * path.unitOf(job, col)) / path.spreads[col];
      path.bounds[col] = varies ? Infinity : NaN;
    }
    return path;
  }


  @inline
  unitOf(job: NetJob, col: i32): f64 {
    return job.standardize ? this.spreads[col] : 1.0;
  }

  enlist(col: i32): void {
    this.bounds[col] = NaN;
    this.working[this.count++] = col;
  }

  /** Lets go of the working columns whose coefficients have come to rest at 0. */
  dismiss(): void {
    let kept = 0;
    for (let k = 0; k < this.count; k++) {
      const col = this.working[k];
      if (this.coefficients[col] != 0.0 || this.earlier[col] != 0.0) this.working[kept++] = col;
      else this.bounds[col] = Infinity;
    }
    this.count = kept;
  }

  /** Sets to work each column whose slope is above `threshold` times its weight in the penalty. Returns whether any was. */
  admit(job: NetJob, scores: Pointer<f64>, threshold: f64): bool {
    const bounds = this.bounds;
    const before = this.count;
    // The suspects wait behind the working columns, which never overtake them.
    const suspects = this.working.from(before);
    const count = this.loosenBounds(job.x, scores, threshold, suspects);
    const sum = sumOf(scores, job.x.length);
    job.x.dotEach(suspects, count, scores, bounds);
    for (let k = 0; k < count; k++) {
      const col = suspects[k];
      bounds[col] = abs(bounds[col] - this.centers[col] * sum) / (this.total * this.spreads[col]);
      if (bounds[col] >= threshold * this.limits[col]) this.enlist(col);
    }
    return this.count > before;
  }

  /** Makes the bounds hold at these scores, and lists the columns whose bounds then reach the threshold. */
  private loosenBounds(x: Columns, scores: Pointer<f64>, threshold: f64, suspects: Pointer<i32>): i32 {
    const weights = this.weights;
    const reference = this.reference;
    // The scores are a multiple of the old ones and a rest, which moves no slope by more than its length.
    let along = 0.0;
    let squares = f64.MIN_NORMAL_VALUE;
    for (let row = 0; row < x.length; row++) {
      if (weights[row] == 0.0) continue;
      along += (scores[row] * reference[row]) / weights[row];
      squares += (reference[row] * reference[row]) / weights[row];
    }
    const multiple = max(along / squares, f64.EPSILON);
    let rest = 0.0;
    for (let row = 0; row < x.length; row++) {
      const gap = scores[row] - multiple * reference[row];
      if (weights[row] > 0.0) rest += (gap * gap) / weights[row];
    }
    const rise = sqrt(rest / this.total);
    reference.copyFrom(scores, x.length);

    const bounds = this.bounds;
    const limits = this.limits;
    const multiples = f64x2.splat(multiple);
    const rises = f64x2.splat(rise);
    const thresholds = f64x2.splat(threshold);
    let count = 0;
    for (let col = 0, end = x.count; col < end; col += 2) {
      const pair = addProduct<f64>(rises, multiples, bounds.vector(col));
      const reaches = i64x2.bitmask(f64x2.ge(pair, f64x2.mul(thresholds, limits.vector(col))));
      bounds.setVector(col, pair);
      // Without a branch, which would often be guessed wrong.
      suspects[count] = col;
      count += reaches & 1;
      suspects[count] = col + 1;
      count += reaches >> 1;
    }
    return count;
  }
}
