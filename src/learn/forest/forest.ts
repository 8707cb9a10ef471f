// Breiman (2001), "Random forests".
import * as kernels from "#generated/kernels";
import {
  countOf,
  countsOf,
  diagnosed,
  type Diagnosed,
  EigengeneError,
  is,
  type Labels,
  type Matrix,
  type MatrixLike,
  type Numbers,
  option,
  type ProgressListener,
  readNewRows,
  readOptions,
  requireWhole,
  type Rules,
  runSteps,
  say,
  set,
  type Steps,
  type Variables,
  warning,
} from "../../core/index.js";
import { crossTable, meanOf, membersOf, rowsOf, sdOf, sumOf } from "../../describe/index.js";
import { tCdf } from "../../distributions/index.js";
import { allocateDense, uploadDense, withScope } from "../../engine/index.js";
import { divideByUnit } from "../../linalg/index.js";
import {
  classPrediction,
  type ClassPrediction,
  indexOfLargest,
  regressionPrediction,
  type RegressionPrediction,
} from "../common/prediction.js";
import { numberedClasses, readTraining, variablesOf } from "../common/training.js";
import { type ChanceJudgement, noBetterThanChance, SIGNIFICANCE, type Verdict } from "../validation/chance.js";
import { type GroupOptions, readReplicates } from "../validation/groups.js";
import { type DecisionTree, growForest, reserveNodes } from "./grow.js";

export interface RandomForestOptions extends GroupOptions {
  /** How many trees, R's `ntree`. By default 500. More take longer, and give steadier votes and importances. */
  trees?: number;
  /**
   * How many columns are tried at each split. By default the root of their number, or a third in a regression. More
   * find a few good variables among many, and make the trees more alike. Where all that were drawn are constant, more
   * are.
   */
  mtry?: number;
  /**
   * A node with no more samples than this is not split. By default 1, or 5 in a regression. A larger one gives smaller,
   * smoother trees.
   */
  nodeSize?: number;
  /** Decides the samples and columns that each tree draws. By default 1. */
  seed?: number;
  onProgress?: ProgressListener;
}

export interface RandomForestModel extends Diagnosed {
  kind: "randomForest";
  /** Absent in a regression. */
  levels?: string[];
  variables: Variables;
  /** How many were learnt from. */
  samples: number;
  mtry: number;
  trees: DecisionTree[];
  /** The share misclassified, or the mean squared error, by the trees that were grown without each sample's group. */
  oobError: number;
  /** The same error for always guessing the commonest class, or the mean. */
  chanceError: number;
  /**
   * From a one-sided paired t-test of squared errors against guessing: for classes, those of the shares of the votes.
   * It is approximate, as the samples share trees.
   */
  pValue: number;
  /** Out of bag: the true classes in rows, and the predicted ones in columns. */
  confusion?: Matrix;
  /**
   * What the splits on each column take off Gini's impurity or the sum of squares, in an average tree: R's
   * `MeanDecreaseGini` or `IncNodePurity`. It favours columns with many distinct values.
   */
  importance: Float64Array;
  verdict: Verdict;
}

const FOREST_OPTIONS = {
  trees: is.integer({ min: 1, max: 100_000 }).or(500),
  mtry: is.integer({ min: 1 }).optional(),
  nodeSize: is.integer({ min: 1, below: 2 ** 31 }).optional(),
  groups: is.data().optional(),
  seed: is.seed(),
  onProgress: is.progress(),
} satisfies Rules<RandomForestOptions>;

/**
 * A random forest, like R's `randomForest`: a regression where `y` is numbers, else a classifier. `x` is samples ×
 * variables, and finite. The probabilities that it predicts are shares of the votes, and a tie goes to the first level.
 *
 * Each tree draws whole `groups`. It warns if the forest predicts no better than chance, if a sample was in every tree,
 * and if the numbers in `y` look like classes.
 *
 * @example
 * randomForest([[1, 5], [2, 3], [3, 4], [7, 4], [8, 5], [9, 3]], ["a", "a", "a", "b", "b", "b"]).importance
 */
export function randomForest(x: MatrixLike, y: Labels, options?: RandomForestOptions): RandomForestModel {
  return runSteps(randomForestSteps(x, y, options), options?.onProgress);
}

function* randomForestSteps(x: MatrixLike, y: Labels, options?: RandomForestOptions): Steps<RandomForestModel> {
  const settings = readOptions("randomForest", options, FOREST_OPTIONS);
  const training = readTraining("randomForest", x, y);
  const { rows, cols } = training.x;
  const classes = "levels" in training ? training : undefined;
  const { mtry = Math.floor(classes ? Math.sqrt(cols) : cols / 3) || 1, nodeSize = classes ? 1 : 5 } = settings;
  if (mtry > cols) {
    const problem = say`${option("mtry")} is ${{ mtry }}, but ${option("x")} has ${countOf(cols, "column")}.`;
    throw new EigengeneError("invalid-option", "randomForest", problem, [say`${set("mtry", cols)} or less`]);
  }
  const truth = Float64Array.from("y" in training ? training.y : training.codes);
  const unit = classes ? 1 : divideByUnit(truth);
  const { groups, diagnostics } = readReplicates("randomForest", settings.groups, training.x, classes?.codes);
  const members = groups ? membersOf(groups).map((own) => [...own]) : Array.from(truth, (_, row) => [row]);
  const outputs = classes?.levels.length ?? 1;
  const growth = { ...settings, x: training.x, y: truth, members, outputs, mtry, nodeSize };
  const { trees, importance, tally, judges } = yield* growForest(growth);
  for (const { variable, value } of classes ? [] : trees) {
    for (let node = 0; node < value.length; node++) value[node] *= variable[node] < 0 ? unit : 1;
  }

  const judged = [...judges.keys()].filter((row) => judges[row] > 0);
  // A forecast is the share of each class, or the one response.
  const forecasts = rowsOf(tally).map((line, row) => line.map((sum) => sum / judges[row]));
  const guess = Float64Array.from(classes ? countsOf(classes.codes, tally.cols) : [sumOf(truth)], (sum) => sum / rows);
  const squaredError = (forecast: Float64Array, y: number): number =>
    sumOf(forecast.map((value, code) => (value - (classes ? Number(code === y) : y)) ** 2));
  const loss = (forecast: Float64Array, y: number): number =>
    classes ? Number(indexOfLargest(forecast) !== y) : squaredError(forecast, y) * unit * unit;
  const overJudged = (term: (row: number) => number): Float64Array => Float64Array.from(judged, term);
  // The test is of the shares, since a rare class seldom wins the vote however well the trees tell it apart.
  const excessOf = (row: number): number => squaredError(forecasts[row], truth[row]) - squaredError(guess, truth[row]);
  const excess = Float64Array.from(
    members.filter(([row]) => judges[row] > 0),
    (own) => own.reduce((sum, row) => sum + excessOf(row), 0) / own.length,
  );
  const t = (meanOf(excess) / sdOf(excess)) * Math.sqrt(excess.length);
  const pValue = Number.isNaN(t) ? 1 : tCdf(t, excess.length - 1);
  const { verdict, doubts }: ChanceJudgement =
    pValue > SIGNIFICANCE ? noBetterThanChance("its importances are not evidence") : { verdict: "better", doubts: [] };
  if (judged.length < rows) {
    const unjudged = countOf(rows - judged.length, "sample");
    const problem = `The out-of-bag error leaves out ${unjudged} that every tree has seen.`;
    doubts.push(warning("never-out-of-bag", problem, say`raise ${option("trees")}`));
  }
  const codes = judges.map((count, row) => (count > 0 ? indexOfLargest(forecasts[row]) : -1));
  return {
    kind: "randomForest",
    levels: classes?.levels,
    variables: variablesOf(training.x),
    samples: rows,
    mtry,
    trees,
    oobError: meanOf(overJudged((row) => loss(forecasts[row], truth[row]))),
    chanceError: meanOf(overJudged((row) => loss(guess, truth[row]))),
    pValue,
    confusion:
      classes && crossTable("randomForest", { ...classes, kind: "factor" }, { ...classes, kind: "factor", codes }),
    importance: importance.map((gain) => (gain / trees.length) * unit * unit),
    verdict,
    ...diagnosed([...numberedClasses(training), ...diagnostics, ...doubts]),
  };
}

/** Whether every path leads down to a leaf, through columns and to a class that exist. The kernel checks none of it. */
function isWalkable({ variable, value, left }: DecisionTree, columns: number, outputs: number): boolean {
  const isBelow = (index: number, limit: number): boolean => index >= 0 && index < limit;
  const isSound = (column: number, node: number): boolean =>
    column === -1
      ? outputs === 1 || isBelow(value[node], outputs)
      : isBelow(column, columns) && isBelow(left[node] - node - 1, value.length - node - 2);
  return value.length > 0 && [variable, left].every(({ length }) => length === value.length) && variable.every(isSound);
}

export function predictRandomForest(
  { levels, variables, trees }: RandomForestModel,
  x: MatrixLike | Numbers,
): ClassPrediction | RegressionPrediction {
  const rows = readNewRows(x, variables);
  const outputs = levels?.length ?? 1;
  requireWhole("predict", trees.length > 0 && trees.every((tree) => isWalkable(tree, rows.cols, outputs)));
  const roots = [0];
  trees.forEach(({ value }, tree) => roots.push(roots[tree] + value.length));
  const { data } = withScope("predict", (scope) => {
    scope.require(16 * roots[trees.length] + 8 * rows.rows * (rows.cols + outputs));
    const nodes = reserveNodes(scope, roots[trees.length]);
    for (const field of ["variable", "value", "left"] as const) {
      const { view } = nodes[field];
      trees.forEach((tree, at) => view.set(tree[field], roots[at]));
    }
    const tally = allocateDense(scope, rows.rows, outputs);
    const job = {
      x: uploadDense(scope, rows),
      nodes,
      roots: scope.upload(Int32Array, roots),
      trees: trees.length,
      tally,
    };
    scope.parallel(kernels.pollTrees, job, { items: rows.rows, grain: 512, work: 200 * rows.rows * trees.length });
    return tally.download();
  });
  return levels ? classPrediction(rows, levels, data) : regressionPrediction(data);
}
