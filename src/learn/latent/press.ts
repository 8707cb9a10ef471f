// The cross-validation of PLS, for the true order of the responses and for shuffled ones, all by the same arithmetic.
// A trial is one such order, and PRESS is the sum of its squared errors of prediction.
import * as kernels from "#generated/kernels";
import { indicesBelow, type Matrix, pickRows, type Steps } from "../../core/index.js";
import { countGroups, rowsOf } from "../../describe/index.js";
import { allocateDense, type DenseView, type Scope, uploadDense } from "../../engine/index.js";
import { divideByUnit, dotOf, gemm, gramMatrix } from "../../linalg/index.js";
import { learnScaling, scaleInPlace } from "../common/scaling.js";
import { applyPreparation, learnPreparation } from "../preparation/preparation.js";
import type { Recipe } from "../preparation/recipe.js";
import { indicesOfLargest } from "../preparation/select.js";
import { trainingFirst } from "../validation/folds.js";
import type { Permuter } from "../validation/permute.js";

export interface PressProblem {
  /** Before the steps of the `recipe`, which each fold takes for itself. */
  x: Matrix;
  recipe?: Recipe;
  y: Matrix;
  scale: boolean | "pareto";
  ncomp: number;
  permutations: number;
}

export interface Press {
  /** The sums of squared errors of prediction: a row for each order, the true one first, and a column for each component. */
  sums: Matrix;
  /** The whole model's errors under the true order, shaped like `y`. */
  errors: Float64Array;
}

/** Trials go in batches of about this many responses: enough for GEMM's full speed, and few enough for the cache. */
const RESPONSES_PER_BATCH = 256;

/** The rounding error of a product with X Xᵀ, as a share of its trace. */
const GRAM_NOISE = 1e-14;

/** Sets `products` to `residuals` times X Xᵀ, where the residuals are those of the training samples. */
interface GramOperator {
  multiply: (residuals: DenseView, products: DenseView, component: number) => void;
  noise: number;
}

function batchSize({ y, permutations }: PressProblem): number {
  return Math.min(Math.ceil(RESPONSES_PER_BATCH / y.cols), permutations + 1);
}

/** Whether to form X Xᵀ once for each fold, which pays with few samples, rather than multiply by Xᵀ and X each time. */
function usesGram({ x, y, ncomp, permutations, recipe }: PressProblem): boolean {
  if (recipe?.select) return false;
  const vectors = (permutations + 1) * ncomp * y.cols;
  return x.rows * (x.cols / 2 + vectors) < 2 * x.cols * vectors;
}

export function pressBytes(problem: PressProblem): number {
  const { x, y, ncomp, permutations } = problem;
  const batch = batchSize(problem);
  const operator = usesGram(problem) ? x.rows ** 2 : batch * y.cols * x.cols;
  const numbers = x.data.length + y.data.length + operator + batch * x.rows * (2 * y.cols + ncomp);
  return 8 * numbers + (permutations + 2) * (4 * x.rows + 8 * ncomp);
}

function firstRows(x: Matrix, rows: number): Matrix {
  return { rows, cols: x.cols, data: x.data.subarray(0, rows * x.cols) };
}

function rowsInPlace({ rows, cols, data }: DenseView): Float64Array[] {
  return rowsOf({ rows, cols, data: data.view });
}

/**
 * Each order chooses columns of its own, and its model is the one in which all others weigh nothing. This gives the step
 * that sets those weights to 0. Before the first component the weights are covariances with the responses, and so choose.
 */
function selectorOf(fitted: Matrix, responses: number, count: number): GramOperator["multiply"] {
  const squares = new Float64Array(fitted.cols);
  fitted.data.forEach((value, at) => (squares[at % fitted.cols] += value ** 2));
  const scores = new Float64Array(fitted.cols);
  const chosen: number[][] = [];
  return (residuals, weights, component) => {
    const lines = rowsInPlace(weights);
    for (let trial = 0; trial * responses < lines.length; trial++) {
      const own = lines.slice(trial * responses, (trial + 1) * responses);
      if (component === 0) {
        scores.fill(0);
        own.forEach((covariances, response) => {
          const y = residuals.block(trial * responses + response, 0).data.part(0, residuals.cols).view;
          const spread = dotOf(y, y);
          for (let col = 0; col < scores.length; col++) {
            scores[col] += covariances[col] ** 2 / (spread * squares[col]) || 0;
          }
        });
        chosen[trial] = indicesOfLargest(scores, count);
      }
      for (const line of own) {
        const kept = chosen[trial].map((col) => line[col]);
        line.fill(0);
        chosen[trial].forEach((col, at) => (line[col] = kept[at]));
      }
    }
  };
}

/** Prepares and scales `given` as its first `training` rows say, and may overwrite it. */
function* operatorOf(scope: Scope, problem: PressProblem, given: Matrix, training: number): Steps<GramOperator> {
  const { caller } = scope;
  const { recipe, y } = problem;
  const x = recipe
    ? applyPreparation(caller, given, learnPreparation(caller, firstRows(given, training), recipe).preparation)
    : given;
  const scaled = scaleInPlace(x, learnScaling(caller, firstRows(x, training), problem.scale));
  const fitted = firstRows(scaled, training);
  divideByUnit(scaled.data);
  const all = uploadDense(scope, scaled);
  if (usesGram(problem)) {
    const gram = (yield* gramMatrix(scope, all.transposed)).block(0, 0, training);
    return {
      multiply: (residuals, products) => gemm(scope, residuals, gram, products),
      noise: GRAM_NOISE * dotOf(fitted.data, fitted.data),
    };
  }
  const space = allocateDense(scope, batchSize(problem) * y.cols, x.cols);
  const select = recipe?.select && recipe.select < x.cols ? selectorOf(fitted, y.cols, recipe.select) : undefined;
  const multiply: GramOperator["multiply"] = (residuals, products, component) => {
    const weights = space.block(0, 0, residuals.rows);
    gemm(scope, residuals, all.block(0, 0, training), weights);
    select?.(residuals, weights, component);
    gemm(scope, weights, all.transposed, products);
  };
  return { multiply, noise: 0 };
}

/** `folds` has each sample's. `permute` is called once for each permutation, in order. */
export function* crossValidatedPress(
  scope: Scope,
  problem: PressProblem,
  folds: Int32Array,
  permute: Permuter,
): Steps<Press> {
  const { x, y, ncomp } = problem;
  const foldCount = countGroups(folds);
  const [samples, responses, trials, batch] = [x.rows, y.cols, problem.permutations + 1, batchSize(problem)];
  const press = allocateDense(scope, trials, ncomp);
  const residuals = allocateDense(scope, batch * responses, samples);
  const products = allocateDense(scope, batch * responses, samples);
  const shared = {
    samples,
    responses,
    components: ncomp,
    y: scope.upload(Float64Array, y.data),
    residuals: residuals.data,
    products: products.data,
    scores: scope.allocate(Float64Array, batch * ncomp * samples),
  };

  const orders = scope.allocate(Int32Array, trials * samples);
  orders.view.set(indicesBelow(samples));
  for (let trial = 1; trial < trials; trial++) {
    permute(orders.part(trial * samples, (trial + 1) * samples).view);
    if (trial % batch === 0) yield { step: "permutations", done: trial, total: trials };
  }

  const errors = new Float64Array(y.data.length);
  function* addFold(temporary: Scope, fold: number): Steps<void> {
    const { rows, training } = trainingFirst(folds, fold);
    const { multiply, noise } = yield* operatorOf(temporary, problem, pickRows(x, rows), training);
    const ofFold = { ...shared, rows: temporary.upload(Int32Array, rows), training, noise };
    for (let first = 0; first < trials; first += batch) {
      const items = Math.min(batch, trials - first);
      const job = { ...ofFold, orders: orders.part(first * samples), press: press.data.part(first * ncomp) };
      const work = 4 * items * samples * (responses ** 2 + ncomp);
      const plan = { items, grain: 16, work, scratchBytes: 8 * responses * (responses + 2) };
      scope.parallel(kernels.startPlsFold, job, plan);
      for (let component = 0; component < ncomp; component++) {
        const vectors = items * responses;
        multiply(residuals.block(0, 0, vectors, training), products.block(0, 0, vectors), component);
        scope.parallel(kernels.addPlsComponent, { ...job, component }, plan);
      }
      if (first === 0) {
        rowsInPlace(residuals.block(0, 0, responses)).forEach((left, response) => {
          for (let place = training; place < samples; place++) errors[rows[place] * responses + response] = left[place];
        });
      }
      yield { step: "cross-validation", done: fold * trials + first + items, total: foldCount * trials };
    }
  }
  for (let fold = 0; fold < foldCount; fold++) yield* scope.nestedSteps((temporary) => addFold(temporary, fold));
  return { sums: press.download(), errors };
}
