// Brings the models that have a formula into cross-validation.
import {
  EigengeneError,
  type Factor,
  inCode,
  isMatrix,
  type Labels,
  type Matrix,
  type ModelData,
  pickEntries,
  readFactor,
  readModelData,
} from "../../core/index.js";
import { columnNamed, columnOf } from "../../describe/index.js";
import {
  designColumns,
  glm,
  type GlmFit,
  glmNb,
  type GlmNbOptions,
  type GlmOptions,
  type LmFit,
  type Model,
  predictFit,
  readModel,
  readOutcomes,
  requireIntact,
  responseOf,
} from "../../models/index.js";
import { classesByChance, regressionPrediction } from "../common/prediction.js";
import { numbered, matrixBy, withColumnNames } from "../common/rows.js";
import { requireOnePerSample } from "../common/training.js";

const CALLER = "crossValidate";

/** The class that a binomial model counts as 0 and the one that it counts as 1, where it has just those two. */
function outcomeLevels(model: Model): string[] | undefined {
  const response = responseOf(model);
  if (response.kind !== "factor" || response.levels.length !== 2) return undefined;
  const isFirstAnEvent = readOutcomes(CALLER, model, "binomial").y[0] === 1;
  return isFirstAnEvent === (response.codes[0] === 1) ? response.levels : response.levels.toReversed();
}

/** A fit's means at new rows, or its classes if its response is two labels. */
export function predictByFit(fit: GlmFit, x: Matrix): object {
  const { fit: means } = predictFit(fit, isMatrix(x) ? withColumnNames(x) : x, { type: "response" });
  const levels = outcomeLevels(fit.model);
  return levels ? classesByChance(x, levels, means) : regressionPrediction(means);
}

/** A model of a formula, as a method that learns from the columns of its design. */
export interface Refit {
  train: (x: Matrix, y: Float64Array | string[]) => (x: Matrix) => object;
  /** The columns of the design, followed by the offset and the weights. */
  x: Matrix;
  y: Factor | Float64Array;
  /** For the rows that were fitted. */
  groups?: Labels | false;
}

type FamilyAndLink = Partial<Pick<GlmFit, "family" | "link">>;

function refitOf(model: Model, { family = "gaussian", link }: FamilyAndLink, groups: unknown): Refit {
  const { rows, omitted, keptRows } = model.frame;
  const { y, weights, offset = new Float64Array(rows), isBinary } = readOutcomes(CALLER, model, family);
  const columns = [...designColumns(CALLER, model.design, model.frame), offset, weights];
  const names = [...numbered("x", columns.length - 2), "shift", "weight"];
  const formula = `y ~ ${["0", ...names.slice(0, -2), "offset(shift)"].join(" + ")}`;
  const response = responseOf(model);
  if (response.kind === "factor" && response.levels.length !== 2) {
    const remedy = "merge its levels into two, or validate a classifier";
    throw new EigengeneError("invalid-argument", CALLER, "the response is labels, but not of two classes.", [remedy]);
  }
  const levels = isBinary ? (outcomeLevels(model) ?? ["0", "1"]) : undefined;

  const train: Refit["train"] = (x, known) => {
    const outcomes = Float64Array.from<string | number>(known, (value) => Number(levels ? value === levels[1] : value));
    const data = { y: outcomes, ...Object.fromEntries(names.map((name, col) => [name, columnOf(x, col)])) };
    const options = { link, weights: columnOf(x, x.cols - 1) };
    const fit =
      family === "negative.binomial"
        ? glmNb(formula, data, options as GlmNbOptions)
        : glm(formula, data, { family, ...options });
    return (others) => {
      const { fit: means } = predictFit(fit, others, { type: "response" });
      return levels ? classesByChance(others, levels, means) : regressionPrediction(means);
    };
  };

  const labels = groups === undefined || groups === false ? groups : readFactor(CALLER, "groups", groups);
  const coversOmitted = labels && keptRows && labels.codes.length !== rows;
  if (coversOmitted) requireOnePerSample(CALLER, { rows: rows + omitted }, "groups", labels.codes.length);
  return {
    train,
    x: { ...matrixBy(rows, columns.length, (row, col) => columns[col][row]), colNames: names },
    y: levels ? { kind: "factor", levels, codes: Int32Array.from(y) } : y,
    groups: coversOmitted ? (pickEntries(labels, keptRows) as Factor) : labels,
  };
}

export function refitOfFit(fit: GlmFit | LmFit, groups: unknown): Refit {
  if (!["glm", "lm", "aov"].includes(fit.kind)) {
    const remedy = inCode("pass a fit of lm or glm, or the name of a method with x and y");
    throw new EigengeneError("invalid-argument", CALLER, "this kind of result cannot be fitted again.", [remedy]);
  }
  requireIntact(CALLER, fit);
  return refitOf(fit.model, fit.kind === "glm" ? fit : {}, groups);
}

/** `groups` may be the name of a column. Without a family, a response of two classes is binomial. */
export function refitOfFormula(formula: string, data: unknown, options: GlmOptions, groups: unknown): Refit {
  const table = readModelData(CALLER, "data", data);
  const isColumn = typeof groups === "string";
  const labels = isColumn ? columnNamed(CALLER, table, groups) : groups;
  // The groups are no predictor, unless the formula says so itself.
  const columns = [...table.columns].filter(([name]) => name !== groups || formula.includes(name));
  const rest = Object.fromEntries(columns) as ModelData;
  const response = responseOf(readModel(CALLER, formula, rest));
  const isBinomial =
    response.kind === "factor" || response.columns.length > 1 || response.columns[0].every((y) => y === 0 || y === 1);
  const family = options.family ?? (isBinomial ? "binomial" : "gaussian");
  return refitOfFit(glm(formula, rest, { ...options, family }), labels);
}
