// Reads the results whose columns are components: of PCA, PLS and discriminant analysis.
import {
  countOf,
  EigengeneError,
  inCode,
  isRecord,
  type Matrix,
  type MatrixLike,
  option,
  readFiniteMatrix,
  say,
  show,
} from "../../core/index.js";
import type { Judged } from "../classifiers/verdict.js";

export interface WithScores extends Judged {
  /** Observations × components. */
  scores: MatrixLike;
  /** The share of the variance in each component or, as `r2X`, in the first 1, 2, … */
  varianceExplained?: ArrayLike<number | null | undefined>;
  r2X?: ArrayLike<number | null | undefined>;
  /** The groups that a classifier was fitted to. */
  levels?: string[];
  classes?: string[];
}

/** Variables × components, under the name that PCA, PLS or discriminant analysis has for them. */
export type WithLoadings = { rotation: MatrixLike } | { loadings: MatrixLike } | { scaling: MatrixLike };

export function readScores(caller: string, result: unknown): Matrix {
  return readField(caller, result, ["scores"]);
}

export function readLoadings(caller: string, result: unknown): Matrix {
  // Loadings come first, since the `rotation` of factor analysis is the name of a method.
  return readField(caller, result, ["loadings", "rotation", "scaling"]);
}

function readField(caller: string, result: unknown, fields: string[]): Matrix {
  const field = fields.find((name) => isRecord(result) && result[name] !== undefined);
  if (field && isRecord(result)) return readFiniteMatrix(caller, field, result[field]);
  const problem = say`the first argument must be a result with ${fields.join(" or ")}${inCode(", such as prcomp's")}, but got ${show(result)}.`;
  throw new EigengeneError("invalid-argument", caller, problem);
}

/** The names of columns that are no words. */
const IN_WORDS: Record<string, string> = {
  comp: "Component",
  predictive: "Predictive component",
  orthogonal: "Orthogonal component",
  Factor: "Factor",
};

/** "PC1 (62.0%)", or as much of it as is known. */
export function componentName(result: object, { colNames }: Matrix, component: number): string {
  const column = colNames?.[component] ?? `comp${component + 1}`;
  const [, stem = "", number] = /^(comp|predictive|orthogonal|Factor)(\d*)$/.exec(column) ?? [];
  const name = stem ? `${IN_WORDS[stem]} ${number}`.trim() : column;
  const { varianceExplained, r2X } = result as WithScores;
  const share = r2X ? Number(r2X[component]) - Number(r2X[component - 1] ?? 0) : varianceExplained?.[component];
  return typeof share === "number" ? `${name} (${(100 * share).toFixed(1)}%)` : name;
}

export function variableName({ rowNames }: Pick<Matrix, "rowNames">, variable: number): string {
  return rowNames?.[variable] ?? `Variable ${variable}`;
}

export function chooseComponents(caller: string, { cols }: Matrix, components: number[]): number[] {
  if (components.length === 2 && components.every((component) => component < cols)) return components;
  const problem = say`${option("components")} must be two numbers below ${cols}, as the result has ${countOf(cols, "component")}, but got [${components.join()}]. They count from 0.`;
  throw new EigengeneError("invalid-option", caller, problem);
}
