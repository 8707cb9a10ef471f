// What pls, plsda and oplsda share.
import {
  countOf,
  createRng,
  diagnosed,
  type Diagnosed,
  EigengeneError,
  fact,
  type Matrix,
  option,
  say,
  type Settings,
  type Steps,
  type Variables,
  warning,
  withNames,
} from "../../core/index.js";
import { columnOf, membersOf, rowsOf } from "../../describe/index.js";
import { type Scope, withScopeSteps } from "../../engine/index.js";
import { divideByUnit, dotOf, fixSigns, matmul, requireNoOverflow } from "../../linalg/index.js";
import { numbered, matrixBy } from "../common/rows.js";
import { applyScaling, learnScaling, type Scaling } from "../common/scaling.js";
import { variablesOf } from "../common/training.js";
import { type Preparation, selectFor } from "../preparation/preparation.js";
import type { Recipe } from "../preparation/recipe.js";
import {
  CONVINCING_Q2,
  judgeAgainstChance,
  type ChanceJudgement,
  permutationPValue,
  type Verdict,
} from "../validation/chance.js";
import { assignFolds, type FOLD_OPTIONS } from "../validation/folds.js";
import { readReplicates } from "../validation/groups.js";
import { permuterOf } from "../validation/permute.js";
import { type Component, componentsBytes, extractComponents, importanceOf } from "./nipals.js";
import { crossValidatedPress, pressBytes, type PressProblem } from "./press.js";

/** What the models of `pls`, `plsda` and `oplsda` share. */
export interface LatentModel<Coefficients = Matrix> extends Scaling, Diagnosed {
  variables: Variables;
  /** Samples × components. */
  scores: Matrix;
  /** Variables × components. */
  loadings: Matrix;
  /** Variables × components. Each column has unit length. */
  weights: Matrix;
  /** Variables × responses, on the scale of `x` as given. The fit is `yCenter + (x − center) × coefficients`. */
  coefficients: Coefficients;
  /** The mean of each response. */
  yCenter: Float64Array;
  /** The share of the variance of `x` that 1, 2, … components explain. */
  r2X: Float64Array;
  /** The share of the variance of `y` that 1, 2, … components explain. */
  r2Y: Float64Array;
  /**
   * The share of the variance of `y` that 1, 2, … components predict for samples that were left out. At 0 or below, the
   * mean predicts as well.
   */
  q2: Float64Array;
  /** Each variable's importance in projection. The mean of the squares is 1. */
  vip: Float64Array;
  /** Each sample's fold. */
  folds: Int32Array;
  /** Each sample's group, from 0, where some were kept together. */
  groups?: Int32Array;
  /**
   * Samples × responses: the fit of each sample by the model of the other folds, which `roc` takes. Fits of classes are
   * moved by the difference between their shares in those folds and in all, so that they compare across folds.
   */
  heldOut?: Matrix;
  /** What the steps before the model have learnt, where options asked for any. */
  preparation?: Preparation;
  /** With `permutations`: the whole model's Q² under each, and the share that do as well as the true responses. */
  permutation?: { pValue: number; q2: Float64Array };
  verdict: Verdict;
}

export interface LatentSamples {
  /** After any steps that do not look at the responses. */
  x: Matrix;
  steps?: { given: Matrix; recipe: Recipe; preparation: Preparation };
}

export interface LatentProblem extends LatentSamples, Settings<typeof FOLD_OPTIONS> {
  y: Matrix;
  /** The classes, where `y` holds their indicators. */
  codes?: Int32Array;
  scale: boolean | "pareto";
  ncomp: number;
  /** Whether to gather what predicts `y` in the first component. */
  orthogonalize?: boolean;
  /** Without validation there is no Q², and the model serves only to predict. */
  isValidated: boolean;
}

type Validation = Pick<LatentModel, "q2" | "folds" | "groups" | "permutation"> &
  ChanceJudgement & { errors?: Float64Array };

/** The sum of squares of the responses in an order, about their means. They are centred in the true order. */
function totalSquares({ rows, cols, data }: Matrix, order: Int32Array): number {
  let total = 0;
  for (let col = 0; col < cols; col++) {
    let sum = 0;
    for (const row of order) {
      sum += data[row * cols + col];
      total += data[row * cols + col] ** 2;
    }
    total -= sum ** 2 / rows;
  }
  return total;
}

/**
 * A fold's model predicts about the shares that the classes have outside it, where those that it holds are rarer. Pooled,
 * such fits would rank noise backwards. This moves their `errors` to the shares among all samples, by which `y` is centred.
 */
function evenOutShares(errors: Float64Array, { rows, cols, data }: Matrix, folds: Int32Array): void {
  for (const members of membersOf(folds)) {
    for (let col = 0; col < cols; col++) {
      const shortfall = members.reduce((sum, row) => sum + data[row * cols + col], 0) / (rows - members.length);
      for (const row of members) errors[row * cols + col] -= shortfall;
    }
  }
}

function* validate(scope: Scope, problem: LatentProblem): Steps<Validation> {
  const { x, steps, codes, seed, permutations } = problem;
  if (!problem.isValidated) return { q2: new Float64Array(), folds: new Int32Array(), verdict: "untested", doubts: [] };
  // Of two classes, one indicator says all that the other does.
  const isPair = codes && problem.y.cols === 2;
  const y = isPair ? { rows: x.rows, cols: 1, data: columnOf(problem.y, 0) } : problem.y;
  const job: PressProblem = { ...problem, x: steps?.given ?? x, recipe: steps?.recipe, y };
  scope.require(Math.max(pressBytes(job), componentsBytes(x, problem.y)));

  const { groups, diagnostics } = readReplicates(scope.caller, problem.groups, x, codes);
  const layout = { responses: codes ?? (y.cols === 1 ? y.data : rowsOf(y).map(String)), codes, groups };
  const rng = createRng(seed);
  const folds = assignFolds(rng, layout, problem.folds);

  // Groups of different sizes that exchange their responses change the total.
  const totals = [dotOf(y.data, y.data)];
  const permute = permuterOf(rng, layout, folds);
  const { sums, errors } = yield* crossValidatedPress(scope, job, folds, (order) => {
    permute(order);
    totals.push(groups ? totalSquares(y, order) : totals[0]);
  });
  if (codes) evenOutShares(errors, y, folds);
  const { cols, data } = sums;
  const all = data.map((press, at) => 1 - press / totals[Math.floor(at / cols)]);
  const [score, permuted] = [all[cols - 1], all.filter((_, at) => at >= cols && at % cols === cols - 1)];
  const pValue = permutations > 0 ? permutationPValue(score, permuted) : undefined;
  const { verdict, doubts } = judgeAgainstChance(
    { name: "Q²", score, guessing: 0, convincing: CONVINCING_Q2 },
    permuted,
  );
  return {
    q2: all.slice(0, cols),
    folds,
    ...(groups && { groups }),
    ...(pValue && { permutation: { pValue, q2: permuted } }),
    verdict,
    doubts: [...diagnostics, ...doubts],
    errors: isPair ? matrixBy(x.rows, 2, (row, col) => (col ? -errors[row] : errors[row])).data : errors,
  };
}

/**
 * The same model as Trygg and Wold's (2002) orthogonal projections to latent structures. With one response, the later
 * weights of PLS are the orthogonal ones; once their components are taken out, the first weight does all the predicting.
 */
function* orthogonalized(scope: Scope, x: Matrix, y: Matrix, [first, ...later]: Component[]): Steps<Component[]> {
  const weights = [...later, first].map(({ weight }) => weight);
  const components = yield* extractComponents(scope, x, y, weights.length, weights);
  return [...components.slice(-1), ...components.slice(0, -1)];
}

function cumulative(components: Component[], share: "r2X" | "r2Y"): Float64Array {
  let sum = 0;
  return Float64Array.from(components, (component) => (sum += component[share]));
}

/** Fits and cross-validates a model. `ncomp` has been checked against the shape of `x`. */
export function* fitLatent(caller: string, problem: LatentProblem): Steps<LatentModel> {
  const { ncomp, orthogonalize, steps } = problem;
  const chosen = steps && selectFor(caller, { x: problem.x, ...steps }, problem.y, steps.recipe.select);
  const samples = chosen?.x ?? problem.x;
  const scaling = learnScaling(caller, samples, problem.scale);
  const yScaling = learnScaling(caller, problem.y, false);
  const [x, y] = [applyScaling(samples, scaling), applyScaling(problem.y, yScaling)];
  const [xUnit, yUnit] = [divideByUnit(x.data), divideByUnit(y.data)];

  const { doubts, errors, ...validation } = yield* withScopeSteps(caller, (scope) =>
    validate(scope, { ...problem, y }),
  );
  const plain = yield* withScopeSteps(caller, (scope) => extractComponents(scope, x, y, ncomp));
  const count = plain.length;
  if (count === 0) {
    const problem = say`no column of ${option("x")} varies with the response.`;
    throw new EigengeneError("degenerate-data", caller, problem, ["check that neither is constant"]);
  }
  if (count < ncomp) {
    const found = fact("components", count, countOf(count, "component"));
    doubts.push(warning("fewer-components", say`The model has ${found}, not ${ncomp}: more would explain nothing.`));
  }
  const components = orthogonalize
    ? yield* withScopeSteps(caller, (scope) => orthogonalized(scope, x, y, plain))
    : plain;

  const colNames = orthogonalize ? ["predictive", ...numbered("orthogonal", count - 1)] : numbered("comp", count);
  const columns = (field: "score" | "loading" | "weight" | "projection", rowNames?: string[], unit = 1): Matrix => {
    const table = matrixBy(components[0][field].length, count, (row, col) => components[col][field][row] * unit);
    return withNames(table, { rowNames, colNames });
  };
  const scores = columns("score", x.rowNames, xUnit);
  const [loadings, weights] = [columns("loading", x.colNames), columns("weight", x.colNames)];
  fixSigns(weights, scores, loadings);

  const yLoadings = components.map(({ yLoading }) => yLoading);
  const slopes = matmul(columns("projection", x.colNames, yUnit / xUnit), yLoadings);
  const data = slopes.data.map((slope, at) => slope / scaling.scale[Math.floor(at / y.cols)]);
  requireNoOverflow(caller, data);
  const fits = errors?.map((error, at) => problem.y.data[at] - error * yUnit);
  const names = { rowNames: x.rowNames, colNames: y.colNames };
  return {
    variables: variablesOf(x),
    ...scaling,
    scores,
    loadings,
    weights,
    coefficients: withNames({ ...slopes, data }, { colNames: y.colNames }),
    yCenter: yScaling.center,
    r2X: cumulative(components, "r2X"),
    r2Y: cumulative(plain, "r2Y"),
    vip: importanceOf(components),
    ...validation,
    q2: validation.q2.slice(0, count),
    ...(fits && { heldOut: withNames({ rows: y.rows, cols: y.cols, data: fits }, names) }),
    ...(chosen && { preparation: chosen.preparation }),
    ...diagnosed([...(steps?.recipe.notes ?? []), ...doubts]),
  };
}
