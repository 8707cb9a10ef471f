// Wold's SIMCA, with the distance and its distribution from Pomerantsev (2008), "Acceptance areas for multivariate
// classification derived by projection methods".
import {
  diagnosed,
  type Diagnosed,
  type Diagnostic,
  EigengeneError,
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
  type Variables,
  warning,
} from "../../core/index.js";
import { meanOf, rowsOf, varianceOf } from "../../describe/index.js";
import { chisqCdf } from "../../distributions/index.js";
import { addMultiple, dotOf, requireNoOverflow, svd, transpose, unitOf } from "../../linalg/index.js";
import { type ClassPrediction, classPrediction, fromLogWeights } from "../common/prediction.js";
import { matrixBy } from "../common/rows.js";
import { applyScaling, learnScaling, scaleRule, type Scaling } from "../common/scaling.js";
import { readClassification, variablesOf } from "../common/training.js";

export interface SimcaOptions {
  /**
   * How many principal components describe each class. By default 2, where there is room for them. More follow a class
   * more closely, and need more samples.
   */
  ncomp?: number;
  /**
   * What each column is divided by. By default, `true`, its standard deviation, so that all count alike. `"pareto"`
   * takes the root of that. With `false` the columns that vary most lead.
   */
  scale?: boolean | "pareto";
}

/** The principal components of one class, in scaled variables. */
export interface SimcaClass {
  size: number;
  center: Float64Array;
  /** A unit vector for each component, and the standard deviation along it. */
  axes: Float64Array[];
  sdev: Float64Array;
  /** The mean squared distance of a new member from the components, and the degrees of freedom of that square. */
  residual: number;
  df: number;
}

export interface SimcaModel extends Scaling, Diagnosed {
  kind: "simca";
  variables: Variables;
  levels: string[];
  /** For each level, its class's principal components. */
  models: SimcaClass[];
}

const SIMCA_OPTIONS = {
  ncomp: is.integer({ min: 0 }).optional(),
  scale: scaleRule(),
} satisfies Rules<SimcaOptions>;

/** A singular value below this share of the first is rounding error. */
const TOLERANCE = 1e-10;

/** The squared Mahalanobis distance along the components of a class, and the squared distance from them. */
function distancesOf(row: Float64Array, model: Pick<SimcaClass, "center" | "axes" | "sdev">): [number, number] {
  const left = row.map((value, col) => value - model.center[col]);
  let along = 0;
  model.axes.forEach((axis, component) => {
    const score = dotOf(left, axis);
    addMultiple(left, -score, axis);
    along += (score / model.sdev[component]) ** 2;
  });
  return [along, dotOf(left, left)];
}

function describeClass(members: Matrix, ncomp: number): SimcaClass {
  const size = members.rows;
  const scaling = learnScaling("simca", members, false);
  const { d, v } = svd(applyScaling(members, scaling));
  // One dimension at least is left for the residuals.
  const count = Math.min(ncomp, d.slice(1, size - 1).filter((value) => value > TOLERANCE * d[0]).length);
  const axes = rowsOf(transpose(v))
    .slice(0, count)
    .map((axis) => axis.slice());
  const model = { center: scaling.center, axes, sdev: d.slice(0, count).map((value) => value / Math.sqrt(size - 1)) };

  // A member has pulled the components towards itself, by its leverage. A new one will lie further off.
  const squares = Float64Array.from(rowsOf(members), (row) => {
    const [along, across] = distancesOf(row, model);
    return across / Math.max(1 - 1 / size - along / Math.max(size - 1, 1), 1 / size) ** 2;
  });
  const residual = meanOf(squares);
  const df = 2 / varianceOf(squares.map((square) => square / residual));
  return { size, ...model, residual, df: Math.min(Math.max(df || 1, 1), members.cols - count) };
}

/**
 * Soft independent modelling of class analogy: principal components for each class. `x` is samples × variables, and
 * finite. It warns of a class that has no room for `ncomp` components, or does not vary.
 *
 * `predict` also gives `pValues`: for each class, the chance that a member lies as far out as the new sample, which may
 * thus fit several classes or none. They are approximate, and too large where variables far outnumber samples.
 * `classes` names the largest, which favours a widely spread class, and `probabilities` are the p-values brought to a
 * sum of 1.
 *
 * @example
 * simca([[1, 2], [2, 1], [2, 3], [6, 5], [7, 7], [8, 6]], ["a", "a", "a", "b", "b", "b"], { ncomp: 1 })
 */
export function simca(x: MatrixLike, classes: Labels, options?: SimcaOptions): SimcaModel {
  const { ncomp, scale } = readOptions("simca", options, SIMCA_OPTIONS);
  const { x: samples, levels, codes } = readClassification("simca", x, classes);
  const scaling = learnScaling("simca", samples, scale);
  if (scale !== true) {
    const unit = unitOf(applyScaling(samples, scaling).data);
    scaling.scale = scaling.scale.map((divisor) => divisor * unit);
  }
  const scaled = applyScaling(samples, scaling);
  const models = rowsByCode(codes, levels.length).map((rows) => describeClass(pickRows(scaled, rows), ncomp ?? 2));

  const spreads = Float64Array.from(models, ({ residual }) => residual).filter(Boolean);
  if (spreads.length === 0) {
    const problem = say`${option("x")} is constant within the classes.`;
    throw new EigengeneError("degenerate-data", "simca", problem, ["give it more samples"]);
  }
  const doubts: Diagnostic[] = [];
  const cramped = levels.filter((_, code) => models[code].axes.length < (ncomp ?? 0));
  if (cramped.length > 0) {
    const problem = say`Some classes have room for fewer components than ${option("ncomp")}: ${{ classes: cramped }}.`;
    doubts.push(warning("fewer-components", problem));
  }
  const constant = levels.filter((_, code) => models[code].residual === 0);
  if (constant.length > 0) {
    const problem = say`Some classes do not vary, and take the spread of the others: ${{ classes: constant }}.`;
    doubts.push(warning("constant-class", problem));
  }
  for (const model of models) model.residual ||= meanOf(spreads);
  return { kind: "simca", variables: variablesOf(samples), levels, ...scaling, models, ...diagnosed(doubts) };
}

/** `pValues` has, for each sample and class, the chance that a member of the class lies as far from it. */
export function predictSimca(model: SimcaModel, x: MatrixLike | Numbers): ClassPrediction & { pValues: Matrix } {
  requireWhole("predict", model.center instanceof Float64Array && model.models.length === model.levels.length);
  const { levels, models } = model;
  const scaled = applyScaling(readNewRows(x, model.variables), model);
  const rows = rowsOf(scaled);
  const logs = matrixBy(rows.length, levels.length, (row, code) => {
    const { axes, residual, df } = models[code];
    const [along, across] = distancesOf(rows[row], models[code]);
    return chisqCdf(along + (df * across) / residual, axes.length + df, false, true);
  }).data;
  requireNoOverflow("predict", logs);
  const data = logs.map(Math.exp);
  const prediction = classPrediction(scaled, levels, fromLogWeights(logs, levels.length));
  return { ...prediction, pValues: { ...prediction.probabilities, data } };
}
