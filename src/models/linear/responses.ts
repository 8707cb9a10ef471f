// A linear model of several responses: one fit for each, from one factorisation of the design.
import {
  diagnosed,
  type Diagnosed,
  EigengeneError,
  inCode,
  isResult,
  type Matrix,
  type ModelData,
  say,
  show,
} from "../../core/index.js";
import type { Model } from "../design/model.js";
import { numeric } from "../design/values.js";
import type { Coefficient, CoefficientInterval } from "../fit/coefficients.js";
import { confintFit } from "../fit/intervals.js";
import { bindColumns } from "../fit/matrices.js";
import type { ConfintOptions } from "../fit/options.js";
import { predictFit, type PredictLmOptions } from "../fit/prediction.js";
import { spell } from "../formula/expression.js";
import type { LmFit } from "./lm.js";

/** What `lm` gives for `cbind(a, b) ~ x`. A row that lacks any response is omitted for all. */
export interface MlmFit extends Diagnosed {
  kind: "mlm";
  formula: string;
  /** Those of each response in turn. */
  coefficients: ({ response: string } & Coefficient)[];
  /** By the responses' names. Each is what `lm` gives for one: pass it to `anova`, `vcov`, `emmeans` and the rest. */
  fits: Record<string, LmFit>;
  n: number;
  omitted: number;
}

/** What `predict` gives for an `MlmFit`: a row for each row of the data, and a column for each response. */
export interface MlmPrediction extends Diagnosed {
  kind: "mlmPrediction";
  fit: Matrix;
  se: Matrix;
  /** The lower limits, where an `interval` was asked for. */
  lower?: Matrix;
  /** The upper limits, where an `interval` was asked for. */
  upper?: Matrix;
}

/** By name, a model of each response in `cbind()`. There are none where the formula has one response. */
export function splitResponses(model: Model): Map<string, Model> {
  const { response = "", frame, recipe } = model;
  const { [response]: values, ...predictors } = frame.values;
  const call = recipe.variables[response];
  const models = new Map<string, Model>();
  if (call.type !== "call" || call.name !== "cbind" || values.kind !== "numeric" || call.args.length < 2) return models;
  for (const [k, { name: given, value }] of call.args.entries()) {
    const label = spell(value);
    const name = given ?? (value.type === "name" ? value.name : label);
    if (models.has(name)) {
      throw new EigengeneError("invalid-argument", "lm", say`cbind() has ${{ response: name }} twice.`, [
        "name it once",
      ]);
    }
    models.set(name, {
      ...model,
      response: label,
      frame: { ...frame, values: { [label]: numeric(values.columns[k]), ...predictors } },
      recipe: { ...recipe, variables: { ...recipe.variables, [label]: value } },
    });
  }
  return models;
}

/** The diagnostics of some results, each once. */
function pooledDiagnostics(results: Diagnosed[]): Diagnosed {
  const all = results.flatMap(({ diagnostics }) => diagnostics);
  return diagnosed([...new Map(all.map((own) => [JSON.stringify(own), own])).values()]);
}

export function joinResponses(names: string[], fits: LmFit[]): MlmFit {
  const [{ model, n, omitted }] = fits;
  return {
    kind: "mlm",
    formula: model.formula,
    coefficients: fits.flatMap((fit, k) => fit.coefficients.map((row) => ({ response: names[k], ...row }))),
    fits: Object.fromEntries(fits.map((fit, k) => [names[k], fit])),
    n,
    omitted,
    ...pooledDiagnostics(fits),
  };
}

export function predictMlm({ fits }: MlmFit, data?: ModelData, options?: PredictLmOptions): MlmPrediction {
  const predictions = Object.values(fits).map((fit) => predictFit(fit, data, options));
  const side = (field: "fit" | "se" | "lower" | "upper"): Matrix => {
    const columns = predictions.map((own) => own[field] as Float64Array);
    return { ...bindColumns("predict", columns, columns[0].length), colNames: Object.keys(fits) };
  };
  const limits = predictions[0].lower && { lower: side("lower"), upper: side("upper") };
  return { kind: "mlmPrediction", fit: side("fit"), se: side("se"), ...limits, ...pooledDiagnostics(predictions) };
}

export function confintMlm({ fits }: MlmFit, options?: ConfintOptions): ({ response: string } & CoefficientInterval)[] {
  return Object.entries(fits).flatMap(([response, fit]) =>
    confintFit(fit, options, () => undefined).map((limits) => ({ response, ...limits })),
  );
}

/** Says why a function that takes a result of `lm` does not take this one. */
export function refuseResponses(caller: string, fit: unknown): void {
  if (!isResult(fit) || fit.kind !== "mlm") return;
  const [first] = Object.keys(fit.fits ?? {});
  const remedies = [inCode(`pass one of its fits, such as fit.fits[${show(first)}]`), "fit one response"];
  throw new EigengeneError("invalid-argument", caller, "the fit has several responses.", remedies);
}
