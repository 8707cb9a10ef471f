// A Cox model for each feature, beside the same covariates, by Newton's method with step-halving. The host's
// `descend` does the same for one model, but cannot run within a task, and so not on the threads.
import { addMultiple, addRows, dot, scale, weightedDot } from "../../blas/rows";
import { factorLower, solveLowerVector, solveUpperVector } from "../../decompose/cholesky";
import { Pointer } from "../../support/pointer";
import { Task } from "../../support/task";
import { DenseView } from "../../support/views";
import { Workspace } from "../../support/workspace";
import { RiskSets, Sweep } from "./sweep";

/** Items are features. */
@unmanaged
class ScreenJob {
  sets: RiskSets;
  /** Samples × features, with NaN for a missing value. */
  values: DenseView<f64>;
  /** The sample in each place that is ever at risk. */
  samples: Pointer<i32>;
  /** Centred columns of `sets.length` entries, their coefficients without any feature, and their ranges. */
  covariates: Pointer<f64>;
  count: i32;
  start: Pointer<f64>;
  ranges: Pointer<f64>;
  /** For each feature. An estimate may be infinite, and all three are NaN where there is no test. */
  estimates: Pointer<f64>;
  stdErrors: Pointer<f64>;
  statistics: Pointer<f64>;
}

/** The promised fall at which the next step is the last that shows in the estimates. */
const SETTLED = 1e-10;

/**
 * A step changes no log hazard ratio by more than this, or than doubles it. From 0, Newton's step for a rare and lethal
 * mark is about as long as the cohort is large, and would land where its slope is lost in rounding.
 */
export const LONGEST_MOVE = 8.0;

/** A step to infinity takes about one iteration for each e-fold of its promise. */
const MOST_ITERATIONS = 100;
const MOST_HALVINGS = 40;

/** At a finite optimum the last step changes no log hazard ratio by nearly this much. */
const LEAST_DRIFT = 0.1;

/** A feature that keeps less than this share of its information beside the covariates is one of them, or constant. */
const LEAST_OWN_SHARE = 1e-10;

/** This share of its size is added to the diagonal, for a covariate that the samples at hand say nothing of. */
const RIDGE = 1e-14;

/** A task's scratch has this many numbers besides its vectors. */
export const SCREEN_HEADER = 32;

/** A model whose last column is the feature. Fits that leave it out have a `size` of one less. */
@unmanaged
class Model {
  sweep: Sweep;
  columns: Pointer<f64>;
  means: Pointer<f64>;
  /** Each event's weight. */
  events: Pointer<f64>;
  coefficients: Pointer<f64>;
  step: Pointer<f64>;
  /** How far each column's values lie apart, at most. */
  ranges: Pointer<f64>;
  /** The lower Cholesky factor of the information. */
  factor: Pointer<f64>;
  /** The square of the factor's last entry, as a share of the column's sum of squares. */
  ownShare: f64;

  /** Returns the fall in the deviance that the step promises, or NaN. */
  findStep(size: i32): f64 {
    const sweep = this.sweep;
    const length = sweep.sets.length;
    const factor = this.factor;
    const step = this.step;
    sweep.expect();
    let squares = 0.0;
    for (let row = 0; row < size; row++) {
      const x = this.columns.from(row * length);
      const mean = this.means.from(row * length);
      sweep.average(x, mean);
      step[row] = dot(x, this.events, length) - dot(x, sweep.expected, length);
      for (let col = 0; col <= row; col++) {
        squares = weightedDot(x, this.columns.from(col * length), sweep.expected, length);
        factor[row * size + col] = squares - weightedDot(mean, this.means.from(col * length), sweep.shares, length);
      }
      factor[row * size + row] += RIDGE * squares + f64.MIN_NORMAL_VALUE;
    }
    if (factorLower(factor, size, size) < size) return NaN;
    this.ownShare = squares > 0.0 ? (factor[size * size - 1] * factor[size * size - 1]) / squares : 0.0;

    solveLowerVector(factor, size, step);
    const promise = dot(step, step, size);
    solveUpperVector(factor, size, step);
    let excess = 1.0;
    for (let k = 0; k < size; k++) {
      excess = max(excess, abs(step[k]) / max(LONGEST_MOVE / this.ranges[k], abs(this.coefficients[k])));
    }
    scale(step, 1.0 / excess, size);
    return promise;
  }

  evaluate(size: i32): f64 {
    const length = this.sweep.sets.length;
    this.sweep.predictor.clear(length);
    addRows(this.sweep.predictor, this.columns, length, size, this.coefficients, length);
    return this.sweep.deviance();
  }

  /** Minimises from a point whose step has been found. Returns the deviance, or NaN, and leaves the last step as it is. */
  descend(size: i32, deviance: f64, promise: f64): f64 {
    for (let iteration = 0; iteration < MOST_ITERATIONS && !isNaN(promise); iteration++) {
      addMultiple(this.coefficients, 1.0, this.step, size);
      if (promise < SETTLED) return deviance - promise;
      let reached = this.evaluate(size);
      for (let halvings = 1; !(reached <= deviance + SETTLED); halvings++) {
        if (halvings == MOST_HALVINGS) return promise < sqrt(SETTLED) ? deviance : NaN;
        addMultiple(this.coefficients, -1.0 / <f64>((<i64>1) << halvings), this.step, size);
        reached = this.evaluate(size);
      }
      deviance = reached;
      promise = this.findStep(size);
    }
    return NaN;
  }
}

function takeModel(job: ScreenJob, scratch: Pointer<u8>): Model {
  const space = Workspace.at(scratch);
  const model = changetype<Model>(space.take<f64>(8));
  const length = job.sets.length;
  const size = job.count + 1;
  model.sweep = Sweep.take(space, job.sets);
  model.columns = space.take<f64>(size * length);
  model.means = space.take<f64>(size * length);
  model.events = space.take<f64>(length);
  model.coefficients = space.take<f64>(size);
  model.step = space.take<f64>(size);
  model.factor = space.take<f64>(size * size);
  model.ranges = space.take<f64>(size);
  model.columns.copyFrom(job.covariates, job.count * length);
  model.ranges.copyFrom(job.ranges, job.count);
  return model;
}

/** Makes a feature the last column, centred and scaled, and leaves out the samples that lack it. Returns its spread. */
function readFeature(job: ScreenJob, model: Model, feature: i32): f64 {
  const sets = job.sets;
  const atRisk = sets.starts[sets.moments];
  const x = model.columns.from(job.count * sets.length);
  const weights = model.sweep.weights;
  let present = 0.0;
  let mean = 0.0;
  for (let place = 0; place < atRisk; place++) {
    const value = job.values.at(job.samples[place], feature)[0];
    weights[place] = isNaN(value) ? 0.0 : 1.0;
    x[place] = isNaN(value) ? 0.0 : value;
    present += weights[place];
    mean += x[place];
  }
  mean /= present;
  for (let place = 0; place < atRisk; place++) x[place] -= weights[place] * mean;
  const spread = sqrt(dot(x, x, atRisk) / present);
  scale(x, 1.0 / spread, atRisk);
  let low = 0.0;
  let high = 0.0;
  for (let place = 0; place < atRisk; place++) {
    if (x[place] < low) low = x[place];
    if (x[place] > high) high = x[place];
  }
  model.ranges[job.count] = high - low;
  for (let moment = 0; moment < sets.moments; moment++) {
    for (let place = sets.starts[moment]; place < sets.eventEnds[moment]; place++) model.events[place] = weights[place];
  }
  return spread;
}

export function coxScreen(job: ScreenJob, task: Task): void {
  const model = takeModel(job, task.scratch);
  const count = job.count;
  const atRisk = job.sets.starts[job.sets.moments];
  for (let feature = task.start; feature < task.end; feature++) {
    job.estimates[feature] = job.stdErrors[feature] = job.statistics[feature] = NaN;
    const spread = readFeature(job, model, feature);
    if (!(spread > 0.0 && spread < Infinity)) continue;
    model.coefficients.copyFrom(job.start, count);
    model.coefficients[count] = 0.0;
    let without = model.evaluate(count);
    // The two models must be of the same samples.
    if (count > 0 && dot(model.sweep.weights, model.sweep.weights, atRisk) < <f64>atRisk) {
      if (isNaN(model.descend(count, without, model.findStep(count)))) continue;
      without = model.evaluate(count);
    }
    const promise = model.findStep(count + 1);
    if (!(model.ownShare > LEAST_OWN_SHARE)) continue;
    const deviance = model.descend(count + 1, without, promise);
    if (isNaN(deviance)) continue;

    const isInfinite = abs(model.step[count]) * model.ranges[count] > LEAST_DRIFT;
    job.estimates[feature] = isInfinite ? model.coefficients[count] * Infinity : model.coefficients[count] / spread;
    job.stdErrors[feature] = isInfinite ? Infinity : 1.0 / (model.factor[count * (count + 2)] * spread);
    job.statistics[feature] = max(without - deviance, 0.0);
  }
}
