// From a formula and its data to what a Cox model is fitted to.
import { EigengeneError, findNonFinite, option, requireWhole, say } from "../../core/index.js";
import { meanOf } from "../../describe/index.js";
import { type Contrasts, designColumns } from "../design/design.js";
import type { FollowUp } from "../design/follow-up.js";
import { type ModelFrame, valuesOf } from "../design/frame.js";
import { groupsOf } from "../design/groupings.js";
import { type Model, readModel } from "../design/model.js";
import { numbersOf, type Numeric } from "../design/values.js";
import type { Cohort } from "./likelihood.js";
import { riskSetsOf, withoutRounding } from "./risk-sets.js";

/** The columns of the variable `Surv(…)`. */
export function followUpOf(caller: string, frame: ModelFrame, response = ""): FollowUp {
  const [status, time, start] = (numbersOf(valuesOf(frame, response)) ?? []).toReversed();
  const isWhole =
    time &&
    [time, start ?? time].every((own) => findNonFinite(own) < 0) &&
    status.every((own) => own === 0 || own === 1);
  requireWhole(caller, isWhole && !start?.some((own, row) => own >= time[row]));
  return withoutRounding({ start, time, status });
}

export function timeNameOf(frame: ModelFrame, response = ""): string {
  return (valuesOf(frame, response) as Numeric).suffixes.at(-2) ?? "time";
}

export function requireEvents(caller: string, status: Float64Array): void {
  if (status.includes(1)) return;
  const remedy = "check that the status is 1 for an event";
  throw new EigengeneError("degenerate-data", caller, "every row is censored, so there is no hazard to compare.", [
    remedy,
  ]);
}

/** Weights of any other kind would need a variance that does not trust them. */
function requireWholeWeights(caller: string, { weights, keptRows }: ModelFrame): void {
  const row = weights?.findIndex((weight) => !Number.isInteger(weight) || weight === 0) ?? -1;
  if (row < 0) return;
  const problem = say`${option("weights")}[${{ row: keptRows?.[row] ?? row }}] is ${weights?.[row] ?? NaN}, but a weight is how many subjects its row stands for.`;
  throw new EigengeneError("invalid-option", caller, problem, ["give whole numbers from 1, or NaN to omit a row"]);
}

/** The baseline is the subject at the reference level of each factor, and at the mean of each covariate. */
function centerOf(column: Float64Array, weights?: Float64Array): number {
  if (column.every((value) => value === 0 || Math.abs(value) === 1)) return 0;
  return weights ? meanOf(column.map((value, row) => value * weights[row])) / meanOf(weights) : meanOf(column);
}

/** The same model, with its design's intercept given up for a baseline hazard. */
export function withBaseline(caller: string, model: Model): Model {
  const { design, frame } = model;
  const plain = {
    ...design,
    intercept: false,
    columnNames: design.columnNames.slice(1),
    termOfColumn: design.termOfColumn.slice(1),
  };
  const centers = designColumns(caller, plain, frame).map((column) => centerOf(column, frame.weights));
  return { ...model, design: { ...plain, centers } };
}

export function readCoxModel(
  caller: string,
  formula: unknown,
  data: unknown,
  settings?: { weights?: unknown; contrasts?: Contrasts },
): Model {
  const model = readModel(caller, formula, data, { ...settings, special: "survival" });
  requireWholeWeights(caller, model.frame);
  return withBaseline(caller, model);
}

export function cohortOf(caller: string, { frame, response, design, baselines }: Model): Cohort {
  const followUp = followUpOf(caller, frame, response);
  requireEvents(caller, followUp.status);
  return {
    sets: riskSetsOf(followUp, baselines && groupsOf(frame, baselines).codes),
    status: followUp.status,
    // The likelihood centres them in its own way.
    columns: designColumns(caller, { ...design, centers: undefined }, frame),
    weights: frame.weights,
    offset: frame.offset,
  };
}
