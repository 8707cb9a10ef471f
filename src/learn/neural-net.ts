// A network with one layer of logistic units and weight decay: Ripley (1996), "Pattern Recognition and Neural
// Networks", chapter 5.
import {
  countOf,
  createRng,
  diagnosed,
  type Diagnosed,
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
  type Steps,
  type Variables,
  warning,
} from "../core/index.js";
import { allocateDense, DenseView, type Scope, withScope, withScopeSteps } from "../engine/index.js";
import { gemm, minimize, type Objective, requireNoOverflow } from "../linalg/index.js";
import {
  classPrediction,
  type ClassPrediction,
  fromLogWeights,
  regressionPrediction,
  type RegressionPrediction,
} from "./common/prediction.js";
import { applyScaling, learnScaling, type Scaling } from "./common/scaling.js";
import { type Classification, numberedClasses, readTraining, type Regression, variablesOf } from "./common/training.js";

export interface NeuralNetOptions {
  /** The number of hidden units. By default 5. More fit more intricate shapes, and need more samples. */
  hidden?: number;
  /**
   * What the sum of the squared weights is multiplied by, to be added to the loss. By default 0.1. More gives a
   * smoother model. With less it learns noise, and converges slowly.
   */
  decay?: number;
  /** The most iterations. By default 1,000. Fewer may stop before the minimum. */
  maxIter?: number;
  /** Decides the first weights, and so which minimum is found. By default 1. */
  seed?: number;
  onProgress?: ProgressListener;
}

export interface NeuralNetModel extends Diagnosed {
  kind: "neuralNet";
  /** Absent in a regression. */
  levels?: string[];
  variables: Variables;
  /** How the columns were standardised. */
  scaling: Scaling;
  /** Only in a regression, whose response is standardised too. */
  responseScaling?: Scaling;
  /** How many were learnt from. */
  samples: number;
  hidden: number;
  decay: number;
  /**
   * As nnet's `wts`, on the standardised scales: for each hidden unit and then each output, the bias and a weight for
   * each input.
   */
  weights: Float64Array;
  /** The cross-entropy or sum of squares on the training data, with the penalty. */
  value: number;
  iterations: number;
  converged: boolean;
}

const NEURAL_NET_OPTIONS = {
  hidden: is.integer({ min: 1, max: 1000 }).or(5),
  decay: is.number({ min: 0, max: 1e100 }).or(0.1),
  maxIter: is.integer({ min: 1 }).or(1000),
  seed: is.seed(),
  onProgress: is.progress(),
} satisfies Rules<NeuralNetOptions>;

/** The fit ends when a step would take less than this off the mean loss of a sample. */
const TOLERANCE = 1e-8;

function countWeights(inputs: number, hidden: number, outputs: number): number {
  return hidden * (inputs + 1) + outputs * (hidden + 1);
}

/** The network and some rows in the engine's memory. */
class Perceptron {
  readonly weights: DenseView;
  /** The rows and the hidden units' values, each after a column of ones for the biases. */
  readonly inputs: DenseView;
  readonly units: DenseView;
  readonly outputs: DenseView;
  private readonly scope: Scope;

  constructor(scope: Scope, { rows, cols, data }: Matrix, hidden: number, outputs: number) {
    const weights = countWeights(cols, hidden, outputs);
    scope.require(8 * (rows * (cols + 2 * hidden + outputs + 3) + 2 * weights));
    this.scope = scope;
    this.weights = allocateDense(scope, 1, weights);
    this.inputs = allocateDense(scope, rows, cols + 1);
    this.units = allocateDense(scope, rows, hidden + 1);
    this.outputs = allocateDense(scope, rows, outputs);
    const inputs = this.inputs.data.view.fill(1);
    for (let row = 0; row < rows; row++) inputs.set(data.subarray(row * cols, (row + 1) * cols), row * (cols + 1) + 1);
  }

  /** Numbers in the order of the weights, as the matrices of the two layers. */
  layersOf({ data }: DenseView): [DenseView, DenseView] {
    const first = new DenseView(data, this.units.cols - 1, this.inputs.cols);
    return [first, new DenseView(data.part(first.rows * first.cols), this.outputs.cols, this.units.cols)];
  }

  /** The outputs before any softmax, in place. */
  forward(weights: Float64Array): Float64Array {
    this.weights.data.view.set(weights);
    const [first, second] = this.layersOf(this.weights);
    gemm(this.scope, this.inputs, first.transposed, this.units.block(0, 1));
    const units = this.units.data.view;
    for (let at = 0; at < units.length; at++) units[at] = 1 / (1 + Math.exp(-units[at]));
    for (let at = 0; at < units.length; at += this.units.cols) units[at] = 1;
    gemm(this.scope, this.units, second.transposed, this.outputs);
    return this.outputs.data.view;
  }

  /** The penalised loss for these responses or codes of classes, with its gradient by back-propagation. */
  objective(y: ArrayLike<number>, decay: number): Objective {
    const { scope, inputs, units, outputs } = this;
    const slopes = allocateDense(scope, 1, this.weights.cols);
    const blame = allocateDense(scope, units.rows, units.cols);
    const [firstSlopes, secondSlopes] = this.layersOf(slopes);
    return (weights, gradient) => {
      const sums = this.forward(weights);
      let value = outputs.cols === 1 ? squaredError(sums, y) : crossEntropy(sums, y, outputs.cols);
      gemm(scope, outputs.transposed, units, secondSlopes);
      gemm(scope, outputs, this.layersOf(this.weights)[1], blame);
      const [shares, values] = [blame.data.view, units.data.view];
      for (let at = 0; at < shares.length; at++) shares[at] *= values[at] * (1 - values[at]);
      gemm(scope, blame.block(0, 1).transposed, inputs, firstSlopes);
      gradient.set(slopes.data.view);
      for (let i = 0; i < weights.length; i++) {
        value += decay * weights[i] ** 2;
        gradient[i] += 2 * decay * weights[i];
      }
      return value;
    };
  }
}

/** Returns the loss, and replaces the outputs by its slopes. */
function squaredError(outputs: Float64Array, y: ArrayLike<number>): number {
  let loss = 0;
  for (let row = 0; row < y.length; row++) {
    loss += (outputs[row] - y[row]) ** 2;
    outputs[row] = 2 * (outputs[row] - y[row]);
  }
  return loss;
}

/** As `squaredError`, for the softmax of the outputs. */
function crossEntropy(outputs: Float64Array, codes: ArrayLike<number>, classes: number): number {
  let loss = 0;
  for (let row = 0, start = 0; row < codes.length; row++, start += classes) {
    const end = start + classes;
    // Measured from the true class, an output overflows only where the loss is too large to be of interest.
    const own = outputs[start + codes[row]];
    let total = 0;
    for (let at = start; at < end; at++) total += outputs[at] = Math.exp(outputs[at] - own);
    for (let at = start; at < end; at++) outputs[at] /= total;
    outputs[start + codes[row]] -= 1;
    loss += Math.log(total);
  }
  return loss;
}

/**
 * A neural network with one layer of logistic units, like R's `nnet` on standardised data: a regression where `y` is
 * numbers, else a classifier with a softmax. `x` is samples × variables, and finite.
 *
 * It warns if `maxIter` was too few, and if the numbers in `y` look like classes.
 *
 * @example
 * predict(neuralNet([[0, 0], [0, 1], [1, 0], [1, 1]], ["off", "on", "on", "off"], { decay: 0.001 }), [[1, 0]])
 */
export function neuralNet(x: MatrixLike, y: Labels, options?: NeuralNetOptions): NeuralNetModel {
  return runSteps(neuralNetSteps(x, y, options), options?.onProgress);
}

function* neuralNetSteps(x: MatrixLike, y: Labels, options?: NeuralNetOptions): Steps<NeuralNetModel> {
  const { hidden, decay, maxIter, seed } = readOptions("neuralNet", options, NEURAL_NET_OPTIONS);
  const training = readTraining("neuralNet", x, y);
  const { rows, cols } = training.x;
  const scaling = learnScaling("neuralNet", training.x);
  const { levels, responseScaling, targets } = targetsOf(training);
  const { point, value, iterations, converged } = yield* withScopeSteps("neuralNet", (scope) => {
    const network = new Perceptron(scope, applyScaling(training.x, scaling), hidden, levels?.length ?? 1);
    // Each unit starts with a sum of about unit size, where the logistic function is neither straight nor flat.
    const rng = createRng(seed);
    const start = new Float64Array(network.weights.cols).map(
      (_, at) => (2 * rng.uniform() - 1) / Math.sqrt(at < hidden * (cols + 1) ? cols : hidden),
    );
    const settings = { step: "neuralNet", tolerance: TOLERANCE * rows, maxIterations: maxIter };
    return minimize(network.objective(targets, decay), start, settings);
  });
  const problem = `The weights were still changing after ${countOf(iterations, "iteration")}.`;
  const remedies = [say`raise ${option("decay")}`, say`raise ${option("maxIter")}`];
  return {
    kind: "neuralNet",
    levels,
    variables: variablesOf(training.x),
    scaling,
    responseScaling,
    samples: rows,
    hidden,
    decay,
    weights: point,
    value,
    iterations,
    converged,
    ...diagnosed([
      ...numberedClasses(training),
      ...(converged ? [] : [warning("not-converged", problem, ...remedies)]),
    ]),
  };
}

function targetsOf(
  training: Classification | Regression,
): Pick<NeuralNetModel, "levels" | "responseScaling"> & { targets: ArrayLike<number> } {
  if ("levels" in training) return { levels: training.levels, targets: training.codes };
  const response = { rows: training.y.length, cols: 1, data: training.y };
  const responseScaling = learnScaling("neuralNet", response);
  return { responseScaling, targets: applyScaling(response, responseScaling).data };
}

export function predictNeuralNet(
  model: NeuralNetModel,
  x: MatrixLike | Numbers,
): ClassPrediction | RegressionPrediction {
  const { levels = [], responseScaling, hidden, weights } = model;
  const rows = applyScaling(readNewRows(x, model.variables), model.scaling);
  const count = levels.length || 1;
  requireWhole("predict", weights.length === countWeights(rows.cols, hidden, count));
  const outputs = withScope("predict", (scope) => new Perceptron(scope, rows, hidden, count).forward(weights).slice());
  requireNoOverflow("predict", outputs);
  if (!responseScaling) return classPrediction(rows, levels, fromLogWeights(outputs, levels.length));
  return regressionPrediction(outputs.map((output) => responseScaling.center[0] + responseScaling.scale[0] * output));
}
