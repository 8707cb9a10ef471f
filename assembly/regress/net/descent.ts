// Coordinate descent on the penalised deviance: Friedman, Hastie and Tibshirani (2010), "Regularization paths for
// generalized linear models via coordinate descent". Every pass starts from the true scores and must lower the true
// objective. A few passes share their curvatures, and their trend is then extrapolated: Bertrand and Massias (2021),
// "Anderson acceleration of coordinate descent".
import { addMultiple, addRows, scale, weightedDot } from "../../blas/rows";
import { factorLower, solveLowerVector, solveUpperVector } from "../../decompose/cholesky";
import { Pointer } from "../../support/pointer";
import { Task } from "../../support/task";
import { Workspace } from "../../support/workspace";
import { sumOf } from "./columns";
import { Loss } from "./loss";
import { NetJob, NetResult, Path } from "./path";

/** The passes between two extrapolations. */
const DEPTH = 5;

/** A task's scratch has a `Loss`, this many vectors over the rows and over the columns, and this many numbers for all else. */
export const DESCENT_HEADER = 192;
export const DESCENT_ROW_VECTORS = 3;
export const DESCENT_COLUMN_VECTORS = 2 * DEPTH + 6;

/** A column starts work this far short of its penalty, which spares most second rounds. */
const EAGERNESS = 0.98;

/** The rounding error of the objective, as a share of it. */
const ROUNDING = 1e-14;

const MOST_HALVINGS = 50;

/** Steps that are all but parallel are told apart by this share of their size. */
const RIDGE = 1e-12;

/** The vectors over the columns here go by their places among the working ones. */
@unmanaged
class Descent {
  job: NetJob;
  path: Path;
  loss: Loss;
  /** The penalty, times the path's total weight. */
  lasso: f64;
  ridge: f64;
  deviance: f64;
  objective: f64;
  passes: i32;
  /** The rows' curvatures when they were last taken, and under them each column's mean and sum of squares about it. */
  weights: Pointer<f64>;
  totalWeight: f64;
  means: Pointer<f64>;
  curvatures: Pointer<f64>;
  /** What the proposal adds to the predictor: by its columns, and by its intercept. */
  change: Pointer<f64>;
  shift: f64;
  trial: Pointer<f64>;
  /** The coefficients before the last few passes and after them, `stride` apart, and their differences. */
  history: Pointer<f64>;
  steps: Pointer<f64>;
  stride: i32;
  proposal: Pointer<f64>;
  products: Pointer<f64>;

  static at(scratch: Pointer<u8>, job: NetJob, path: Path, lambda: f64): Descent {
    const space = Workspace.at(scratch);
    const descent = changetype<Descent>(space.take<f64>(32));
    const length = job.x.length;
    const room = job.x.count + 1;
    descent.job = job;
    descent.path = path;
    descent.loss = Loss.take(space, job.response, length);
    descent.lasso = lambda * job.alpha * path.total;
    descent.ridge = (lambda * (1.0 - job.alpha) * path.total) / path.ridgeUnit;
    descent.weights = space.reserve<f64>(length);
    descent.change = space.reserve<f64>(length);
    descent.trial = space.reserve<f64>(length);
    descent.means = space.reserve<f64>(room);
    descent.curvatures = space.reserve<f64>(room);
    descent.proposal = space.reserve<f64>(room);
    descent.history = space.reserve<f64>((DEPTH + 1) * room);
    descent.steps = space.reserve<f64>(DEPTH * room);
    descent.products = space.reserve<f64>(DEPTH * (DEPTH + 1));
    descent.evaluate();
    return descent;
  }

  /** Returns whether it converged. */
  solve(tolerance: f64): bool {
    while (this.passes < this.job.mostPasses) {
      this.takeCurvatures();
      this.record(this.history);
      let passes = 0;
      let length = 1.0;
      for (; passes < DEPTH && length == 1.0; passes++) {
        const gain = this.pass();
        length = this.moveDownhill();
        if (gain <= tolerance * this.path.scale) return true;
        if (length == 0.0) return gain <= sqrt(ROUNDING) * this.path.scale;
        this.record(this.history.from((passes + 1) * this.stride));
      }
      if (length == 1.0) this.extrapolate();
    }
    return false;
  }

  /** Tries the point to which the last step in lambda leads on. */
  anticipate(): void {
    const path = this.path;
    for (let k = 0; k < path.count; k++) {
      const col = path.working[k];
      this.means[k] = path.centers[col];
      this.proposal[k] = path.coefficients[col] + this.job.stride * (path.coefficients[col] - path.earlier[col]);
      path.earlier[col] = path.coefficients[col];
    }
    this.leap();
  }

  private evaluate(): void {
    this.record(this.proposal);
    this.deviance = this.loss.deviance(this.path.predictor, this.path.weights);
    this.objective = this.deviance / 2.0 + this.penaltyOfProposal();
  }

  private record(target: Pointer<f64>): void {
    const path = this.path;
    for (let k = 0; k < path.count; k++) target[k] = path.coefficients[path.working[k]];
    target[path.count] = 0.0;
  }

  private penaltyOfProposal(): f64 {
    let penalty = 0.0;
    for (let k = 0; k < this.path.count; k++) {
      const col = this.path.working[k];
      const size = abs(this.proposal[k]) * this.path.unitOf(this.job, col);
      penalty += this.job.factors[col] * size * (this.lasso + (this.ridge * size) / 2.0);
    }
    return penalty;
  }

  private takeCurvatures(): void {
    const x = this.job.x;
    const path = this.path;
    this.stride = (path.count + 1) & ~1;
    this.weights.copyFrom(this.loss.curvatures, x.length);
    this.totalWeight = sumOf(this.weights, x.length) + f64.MIN_NORMAL_VALUE;
    for (let k = 0; k < path.count; k++) {
      const col = path.working[k];
      if (this.job.response.isGaussian) {
        this.means[k] = path.centers[col];
        this.curvatures[k] = path.total * path.spreads[col] * path.spreads[col];
        continue;
      }
      const sum = x.dot(col, this.weights);
      const squares = x.squares(col, this.weights);
      this.means[k] = sum / this.totalWeight;
      this.curvatures[k] = max(squares - sum * this.means[k], ROUNDING * squares) + f64.MIN_NORMAL_VALUE;
    }
    this.curvatures[path.count] = 0.0;
  }

  /** Proposes the minimum of the quadratic model in each column in turn. Returns the most that one of them gained. */
  private pass(): f64 {
    const job = this.job;
    const x = job.x;
    const path = this.path;
    const scores = this.loss.scores;
    this.passes++;
    this.change.clear(x.length);
    // The intercept is always at its best, so a column's slope is that of the column about its mean.
    let sum = sumOf(scores, x.length);
    let largest = (sum * sum) / this.totalWeight;
    for (let k = 0; k < path.count; k++) {
      const col = path.working[k];
      const unit = path.unitOf(job, col);
      const curvature = this.curvatures[k];
      const pull =
        x.slope(col, scores, this.weights, this.change) - this.means[k] * sum + curvature * path.coefficients[col];
      const excess = abs(pull) - this.lasso * job.factors[col] * unit;
      const next =
        excess > 0.0 ? copysign(excess, pull) / (curvature + this.ridge * job.factors[col] * unit * unit) : 0.0;
      const step = next - path.coefficients[col];
      this.proposal[k] = next;
      if (step == 0.0) continue;
      x.addTo(this.change, step, col);
      sum -= step * this.means[k] * this.totalWeight;
      if (curvature * step * step > largest) largest = curvature * step * step;
    }
    this.shift = sum / this.totalWeight;
    return largest;
  }

  /** Moves to the proposal if it is no worse. Either way the loss is left there. */
  private tryProposal(): bool {
    const path = this.path;
    const length = this.job.x.length;
    const shifts = f64x2.splat(this.shift);
    for (let row = 0; row < length; row += 2) {
      this.trial.setVector(row, f64x2.add(path.predictor.vector(row), f64x2.add(this.change.vector(row), shifts)));
    }
    const deviance = this.loss.deviance(this.trial, path.weights);
    const objective = deviance / 2.0 + this.penaltyOfProposal();
    if (!(objective <= this.objective + ROUNDING * abs(this.objective))) return false;
    this.deviance = deviance;
    this.objective = objective;
    path.intercept += this.shift;
    path.predictor.copyFrom(this.trial, length);
    for (let k = 0; k < path.count; k++) path.coefficients[path.working[k]] = this.proposal[k];
    return true;
  }

  /** Takes as much of a pass's step as lowers the objective, and returns that share. */
  private moveDownhill(): f64 {
    const path = this.path;
    for (let halvings = 0, length = 1.0; halvings < MOST_HALVINGS; halvings++, length /= 2.0) {
      if (this.tryProposal()) return length;
      this.shift /= 2.0;
      scale(this.change, 0.5, this.job.x.length);
      for (let k = 0; k < path.count; k++) {
        this.proposal[k] = (this.proposal[k] + path.coefficients[path.working[k]]) / 2.0;
      }
    }
    this.evaluate();
    return 0.0;
  }

  /** Tries a proposal that is a guess. It takes no coefficient of a lasso through 0 or away from it. */
  private leap(): void {
    const path = this.path;
    this.change.clear(this.job.x.length);
    this.shift = 0.0;
    for (let k = 0; k < path.count; k++) {
      const col = path.working[k];
      if (this.lasso > 0.0 && !(this.proposal[k] * path.coefficients[col] > 0.0)) this.proposal[k] = 0.0;
      const step = this.proposal[k] - path.coefficients[col];
      if (step != 0.0) this.job.x.addTo(this.change, step, col);
      this.shift -= step * this.means[k];
    }
    if (!this.tryProposal()) this.evaluate();
  }

  /** Tries the blend of the last points whose steps most nearly cancel. */
  private extrapolate(): void {
    const stride = this.stride;
    const steps = this.steps;
    const products = this.products;
    const shares = products.from(DEPTH * DEPTH);
    steps.copyFrom(this.history.from(stride), DEPTH * stride);
    addMultiple(steps, -1.0, this.history, DEPTH * stride);
    for (let row = 0; row < DEPTH; row++) {
      for (let col = 0; col <= row; col++) {
        products[row * DEPTH + col] = weightedDot(
          steps.from(row * stride),
          steps.from(col * stride),
          this.curvatures,
          stride,
        );
      }
      products[row * DEPTH + row] *= 1.0 + RIDGE;
      shares[row] = 1.0;
    }
    if (factorLower(products, DEPTH, DEPTH) < DEPTH) return;
    solveLowerVector(products, DEPTH, shares);
    solveUpperVector(products, DEPTH, shares);
    let total = 0.0;
    for (let k = 0; k < DEPTH; k++) total += shares[k];
    scale(shares, 1.0 / total, DEPTH);
    this.proposal.clear(stride);
    addRows(this.proposal, this.history.from(stride), stride, DEPTH, shares, stride);
    this.leap();
  }
}

function report(descent: Descent, index: i32, converged: bool): void {
  const job = descent.job;
  const path = descent.path;
  const loss = descent.loss;
  const results = job.results.from(index * NetResult.Count);
  const deviance = descent.deviance - loss.saturated(path.weights);
  results[NetResult.Deviance] = deviance;
  results[NetResult.Converged] = converged ? 1.0 : 0.0;
  if (index > 0) {
    results[NetResult.HeldOut] = loss.deviance(path.predictor, job.weights) - loss.saturated(job.weights) - deviance;
    return;
  }
  let kept = 0;
  let mean = 0.0;
  for (let k = 0; k < path.count; k++) {
    const col = path.working[k];
    if (path.coefficients[col] == 0.0) continue;
    mean += path.centers[col] * path.coefficients[col];
    job.kept[kept] = col;
    job.values[kept++] = path.coefficients[col];
  }
  results[NetResult.Kept] = kept;
  results[NetResult.Intercept] = job.response.isCox ? -mean : path.intercept;
}

/** Fits the intercept, and then the columns that have no penalty. */
export function startNet(job: NetJob, task: Task): void {
  const path = Path.start(job, task.index);
  const descent = Descent.at(task.scratch, job, path, 0.0);
  const results = job.results.from(task.index * NetResult.Count);
  const saturated = descent.loss.saturated(path.weights);
  path.scale = descent.deviance - saturated;
  descent.solve(ROUNDING);
  results[NetResult.NullDeviance] = descent.deviance - saturated;
  if (job.response.isGaussian && descent.deviance > 0.0) {
    path.ridgeUnit = sqrt(descent.deviance / path.total);
  }
  for (let col = 0; col < job.x.count; col++) if (job.factors[col] == 0.0 && path.spreads[col] > 0.0) path.enlist(col);
  const converged = descent.solve(job.tolerances[0]);

  // No slope is this steep, so each is only measured.
  path.admit(job, descent.loss.scores, f64.MAX_VALUE);
  let steepest = 0.0;
  for (let col = 0; col < job.x.count; col++) {
    const slope = path.bounds[col] / path.limits[col];
    if (slope > steepest) steepest = slope;
  }
  results[NetResult.Steepest] = steepest;
  if (task.index == 0) job.scales.copyFrom(path.spreads, job.x.count);
  report(descent, task.index, converged);
}

/** Takes each path on to the job's lambda. */
export function advanceNet(job: NetJob, task: Task): void {
  const path = Path.of(job, task.index);
  const threshold = job.lambda * job.alpha;
  path.dismiss();
  const descent = Descent.at(task.scratch, job, path, job.lambda);
  descent.anticipate();
  path.admit(job, descent.loss.scores, EAGERNESS * threshold);
  let converged = descent.solve(job.tolerances[task.index]);
  while (converged && path.admit(job, descent.loss.scores, threshold)) {
    converged = descent.solve(job.tolerances[task.index]);
  }
  report(descent, task.index, converged);
}
