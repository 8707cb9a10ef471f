// Ripley (1996), "Pattern Recognition and Neural Networks", section 3.1: the variables are made spherical within the
// classes, and the principal axes of the class means are then the discriminants.
import {
  countsOf,
  diagnosed,
  type Diagnosed,
  EigengeneError,
  inCode,
  is,
  type Labels,
  type Matrix,
  type MatrixLike,
  type Numbers,
  option,
  pickRows,
  readNewRows,
  readOptions,
  requireWhole,
  rowsByCode,
  type Rules,
  say,
  showPosition,
  type Variables,
  warning,
  withNames,
} from "../../core/index.js";
import { columnOf, measureColumns, rowsOf, sumOf } from "../../describe/index.js";
import { dotOf, fixSigns, matmul, matrix, scaleColumns, svd, transpose } from "../../linalg/index.js";
import { type ClassPrediction, classPrediction, fromLogWeights } from "../common/prediction.js";
import { numbered, matrixBy } from "../common/rows.js";
import { measuredFrom } from "../common/scaling.js";
import { type Classification, readClassification, variablesOf } from "../common/training.js";

export interface LdaOptions {
  /**
   * The probability of each class, in level order, with a sum of 1. By default, its share of the samples. Equal ones
   * let a rare class be predicted more often.
   */
  prior?: ArrayLike<number>;
}

export interface LdaModel extends Diagnosed {
  kind: "lda";
  variables: Variables;
  levels: string[];
  /** The class of each sample. */
  classes: string[];
  prior: Float64Array;
  /** Classes × variables. */
  means: Matrix;
  /** Variables × discriminants. Each discriminant has variance 1 within the classes. */
  scaling: Matrix;
  /** For each discriminant, the standard deviation between the classes over that within them. */
  svd: Float64Array;
  /** Samples × discriminants. */
  scores: Matrix;
}

const LDA_OPTIONS = { prior: is.arrayOf(is.number({ above: 0 })).optional() } satisfies Rules<LdaOptions>;

/** A direction with a smaller standard deviation than this, relatively, is left out. */
const TOLERANCE = 1e-4;

function readPrior({ levels, codes }: Classification, given?: number[]): Float64Array {
  const prior = Float64Array.from(given ?? countsOf(codes, levels.length));
  const total = sumOf(prior);
  if (!given || (given.length === levels.length && Math.abs(total - 1) < TOLERANCE)) return prior.map((p) => p / total);
  throw new EigengeneError(
    "invalid-option",
    "lda",
    say`${option("prior")} must be ${levels.length} probabilities that sum to 1.`,
  );
}

/** Variables × directions: what makes the covariance within the classes the identity. */
function spheringOf({ x, codes }: Classification, means: Matrix): Matrix {
  const { rows, cols } = x;
  const within = pickRows(means, codes);
  for (let at = 0; at < x.data.length; at++) within.data[at] = x.data[at] - within.data[at];
  const { sds } = measureColumns("lda", within);
  const differs = (col: number): boolean => new Set(columnOf(means, col)).size > 1;
  const telling = sds.findIndex((sd, col) => sd === 0 && differs(col));
  if (telling >= 0 || !sds.some(Boolean)) {
    const problem = `${showPosition("column", Math.max(telling, 0), x.colNames)} is constant within the classes.`;
    throw new EigengeneError("degenerate-data", "lda", problem, ["leave it out", inCode("use plsda")]);
  }
  const factors = sds.map((sd) => sd && 1 / (sd * Math.sqrt(rows - 1)));
  const { d, v } = svd(scaleColumns(within, factors));
  const rank = d.filter((value) => value > TOLERANCE).length;
  const root = Math.sqrt(rows - means.rows);
  return matrixBy(cols, rank, (row, col) => (root * factors[row] * v.data[row * v.cols + col]) / d[col]);
}

/** The rows of `x`, measured from the mean of the classes, along the columns of `axes`. */
function alongAxes(x: Matrix, { prior, means }: Pick<LdaModel, "prior" | "means">, axes: Matrix): Matrix {
  return matmul(measuredFrom(matmul(prior, means).data, x), axes);
}

/**
 * Linear discriminant analysis, like `lda` in R's MASS package. `x` is samples × variables, and finite. `predict` also
 * gives the `scores` of new samples.
 *
 * It warns of variables that are collinear or constant, and refuses one that is constant within the classes but differs
 * between them.
 *
 * @example
 * lda([[1, 2], [2, 1], [2, 3], [6, 5], [7, 7], [8, 6]], ["a", "a", "a", "b", "b", "b"]).scaling
 */
export function lda(x: MatrixLike, classes: Labels, options?: LdaOptions): LdaModel {
  const settings = readOptions("lda", options, LDA_OPTIONS);
  const training = readClassification("lda", x, classes);
  const { x: samples, levels, codes } = training;
  const prior = readPrior(training, settings.prior);
  const centers = rowsByCode(codes, levels.length).map((rows) => measureColumns("lda", pickRows(samples, rows)).means);
  const means = matrix(centers, { rowNames: levels, colNames: samples.colNames });

  const sphering = spheringOf(training, means);
  const between = alongAxes(means, { prior, means }, sphering);
  const weights = prior.map((p) => Math.sqrt((samples.rows * p) / (levels.length - 1)));
  const { d, v } = svd({
    ...between,
    data: between.data.map((value, at) => value * weights[Math.floor(at / between.cols)]),
  });
  const count = d.filter((value, axis) => value >= TOLERANCE * d[0] && axis < levels.length - 1).length;
  const axes = matrixBy(v.rows, count, (row, col) => v.data[row * v.cols + col]);
  const scaling = withNames(matmul(sphering, axes), { rowNames: samples.colNames, colNames: numbered("LD", count) });
  fixSigns(scaling);

  const collinear = say`The variables are collinear or constant: their rank is ${{ rank: sphering.cols }}, not ${samples.cols}.`;
  return {
    kind: "lda",
    variables: variablesOf(samples),
    levels,
    classes: Array.from(codes, (code) => levels[code]),
    prior,
    means,
    scaling,
    svd: d.slice(0, count),
    scores: alongAxes(samples, { prior, means }, scaling),
    ...diagnosed(sphering.cols < samples.cols ? [warning("collinear", collinear)] : []),
  };
}

export function predictLda(model: LdaModel, x: MatrixLike | Numbers): ClassPrediction & { scores: Matrix } {
  requireWhole("predict", model.prior instanceof Float64Array);
  const { levels, prior, means, scaling } = model;
  const scores = alongAxes(readNewRows(x, model.variables), model, scaling);
  const centers = alongAxes(means, model, scaling);
  const offsets = rowsOf(centers).map((center, code) => Math.log(prior[code]) - dotOf(center, center) / 2);
  const logs = matmul(scores, transpose(centers));
  for (let at = 0; at < logs.data.length; at++) logs.data[at] += offsets[at % levels.length];
  return { ...classPrediction(scores, levels, fromLogWeights(logs.data, levels.length)), scores };
}
