// A fit may have been stored or edited, and kernels trust its sizes.
import { isList, isRecord, requireWhole } from "../../core/index.js";
import { type Design, widthOf } from "../design/design.js";
import type { ModelFrame } from "../design/frame.js";
import type { Model } from "../design/model.js";
import type { Values } from "../design/values.js";
import type { Fit } from "./contract.js";
import type { Triangle } from "./least-squares.js";

function isWholeVariable(values: Values, rows: number): boolean {
  if (values.kind === "factor") {
    const { codes, levels } = values;
    return hasLength(codes, rows) && areIndices(codes, levels.length);
  }
  const { kind, columns, suffixes } = values;
  return (
    kind === "numeric" && hasLength(columns, suffixes.length) && columns.every((column) => hasLength(column, rows))
  );
}

function areIndices(codes: Int32Array, count: number): boolean {
  for (let row = 0; row < codes.length; row++) {
    if (!(Number.isInteger(codes[row]) && codes[row] >= 0 && codes[row] < count)) return false;
  }
  return true;
}

function hasLength(list: unknown, length: number): boolean {
  return isList(list) && list.length === length;
}

function isWholeFrame({ rows, values, weights, offset }: ModelFrame): boolean {
  return (
    Object.values(values).every((variable) => isWholeVariable(variable, rows)) &&
    [weights, offset].every((column) => !column || hasLength(column, rows))
  );
}

function isWholeDesign(design: Design, { frame, recipe }: Fit["model"]): boolean {
  const isKnown = (label: string): boolean => label in frame.values && label in recipe.variables;
  if (!design.terms.every(({ variables }) => variables.length > 0 && variables.every(isKnown))) return false;
  const width = widthOf(design, frame);
  return (
    design.columnNames.length === width &&
    design.termOfColumn.length === width &&
    (!design.centers || hasLength(design.centers, width)) &&
    design.termOfColumn.every((term) => term === -1 || term in design.terms)
  );
}

function isWholeModel(model: Fit["model"], coefficients: Fit["coefficients"]): boolean {
  if (!isRecord(model?.frame?.values) || !isWholeFrame(model.frame)) return false;
  if (!(String(model.response) in model.frame.values)) return false;
  if ("curve" in model) return true;
  if (!Object.values(model.sources ?? {}).every((source) => isWholeVariable(source, model.frame.rows))) return false;
  if (!(model.baselines ?? []).every((label) => label in model.frame.values)) return false;
  const levels = new Set(coefficients.map(({ level }) => level)).size;
  return (
    [model, ...model.random].every(({ design }) => isWholeDesign(design, model)) &&
    coefficients.length === Math.max(levels, 1) * model.design.columnNames.length
  );
}

function isWholeTriangle(
  { kept, inverse, reduced = inverse, effects }: Fit["triangle"] & Partial<Triangle> & { effects?: Float64Array },
  count: number,
): boolean {
  return (
    [reduced.rows, inverse.rows, inverse.cols, (effects ?? kept).length].every((size) => size === kept.length) &&
    [reduced, inverse].every(({ data }) => isList(data)) &&
    kept.every((column) => Number.isInteger(column) && column >= 0 && column < count)
  );
}

/** For a result that keeps a model, and no coefficients. */
export function requireWholeModel(caller: string, model: Model): void {
  const designs = model.strata ? [model.design, model.strata] : [model.design];
  requireWhole(caller, isWholeFrame(model.frame) && designs.every((design) => isWholeDesign(design, model)));
}

/** Refuses a fit that has been through JSON, or whose sizes disagree. */
export function requireIntact(caller: string, fit: Fit & { fitted?: unknown }): void {
  const { model, coefficients, triangle, fitted } = fit;
  requireWhole(
    caller,
    isWholeModel(model, coefficients) &&
      isWholeTriangle(triangle, coefficients.length) &&
      (fit.freedom?.slopes ?? []).every(({ rows, cols }) => rows === triangle.kept.length && cols === rows) &&
      (!isList(fitted) || fitted.length === model.frame.rows),
  );
}
