// The reference grid of Searle, Speed and Milliken (1980), "Population marginal means in the linear model": every
// combination of the factors' levels, with each covariate at its mean. It is only described here, and never built whole.
import { countOf, EigengeneError, inCode, option, say, show } from "../../core/index.js";
import { meanOf, presentValues } from "../../describe/index.js";
import { valuesOf } from "../design/frame.js";
import { isSameWithinGroups } from "../design/groupings.js";
import type { Model } from "../design/model.js";
import { factorOf, numeric, pickValues, type Values } from "../design/values.js";
import { type Expression, namesReadBy, spell } from "../formula/expression.js";

/** A factor or a covariate of the grid. */
export interface Axis {
  /** The column's name, also for `factor(column)`. Any other computed factor goes by its label. */
  name: string;
  /** As the formula has it. */
  label: string;
  levels: string[];
  /** A factor's level in each row of the frame. */
  codes?: Int32Array;
  /** What the column holds at each level, for the variables that are computed from it. */
  settings?: Values;
}

export interface Grid {
  caller: string;
  model: Model;
  axes: Axis[];
}

/** A level of each of some axes. */
export interface Cell {
  levels: Map<Axis, number>;
  /** Its part in an average over the axes that are not held. */
  weight: number;
}

/** The values of covariates, by their columns' names. */
export type CovariateValues = Record<string, number | number[]>;

/** The column that a variable is, as it stands or as `factor(column)`. */
function plainColumn(expression: Expression): Extract<Expression, { type: "name" }> | undefined {
  const isFactorCall = expression.type === "call" && expression.name.endsWith("factor");
  const inner = isFactorCall ? expression.args[0].value : expression;
  return inner.type === "name" ? inner : undefined;
}

function sourceOf({ frame, sources = {} }: Model, label: string): Values | undefined {
  return [frame.values, sources].find((columns) => Object.hasOwn(columns, label))?.[label];
}

function factorAxis(name: string, label: string, values: Values, source?: Values): Axis {
  const { levels, codes } = factorOf(values);
  const examples = new Int32Array(levels.length);
  codes.forEach((code, row) => (examples[code] = row));
  return { name, label, levels, codes, settings: source && pickValues(source, examples) };
}

function covariateAxis(name: string, label: string, values: number[]): Axis {
  return { name, label, levels: values.map(String), settings: numeric(Float64Array.from(values)) };
}

export type FactorOfFit = Pick<Axis, "name" | "label" | "levels">;

/** The factors of the fixed terms. */
export function factorsOf({ design, frame, recipe }: Model): FactorOfFit[] {
  return [...new Set(design.terms.flatMap((term) => term.variables))].flatMap((label) => {
    const values = valuesOf(frame, label);
    if (values.kind === "numeric") return [];
    return { name: plainColumn(recipe.variables[label])?.name ?? label, label, levels: values.levels };
  });
}

/** `wanted` are the names of the axes that get means. A covariate of two values is taken at both if it is among them. */
export function readGrid(caller: string, model: Model, wanted: string[], at: CovariateValues = {}): Grid {
  const { design, frame, recipe } = model;
  const axes = factorsOf(model).map(({ name, label }) => {
    const column = plainColumn(recipe.variables[label]);
    return factorAxis(name, label, valuesOf(frame, label), column && sourceOf(model, spell(column)));
  });
  const numbers = design.terms
    .flatMap((term) => term.variables)
    .filter((label) => valuesOf(frame, label).kind === "numeric");
  const computed = [...new Set(numbers.map((label) => recipe.variables[label])), ...recipe.offsets];
  for (const column of computed.flatMap(namesReadBy)) {
    const [name, label] = [column.name, spell(column)];
    const source = sourceOf(model, label);
    if (axes.some((axis) => axis.name === name && axis.settings) || (!source && name === "pi")) continue;
    if (!source) {
      const problem = say`the fit does not hold the column ${{ column: name }}, whose mean is needed.`;
      throw new EigengeneError("invalid-argument", caller, problem, ["fit the model again"]);
    }
    if (source.kind === "factor") axes.push(factorAxis(name, label, source, source));
    else if (Object.hasOwn(at, name)) axes.push(covariateAxis(name, label, [...new Set([at[name]].flat())]));
    else {
      const present = presentValues(source.columns[0]);
      const distinct = wanted.includes(name) || wanted.includes(label) ? [...new Set(present.toSorted())] : [];
      axes.push(covariateAxis(name, label, distinct.length === 2 ? distinct : [meanOf(present)]));
    }
  }
  const covariates = axes.filter(({ codes }) => !codes).map(({ name }) => name);
  const stray = Object.keys(at).find((name) => !covariates.includes(name));
  if (stray === undefined) return { caller, model, axes };
  const known = covariates.length > 0 ? say`Its covariates are ${{ covariates }}.` : "It has none.";
  const problem = say`${option("at")} names ${show(stray)}, which is no covariate of the fit. ${known}`;
  throw new EigengeneError("invalid-option", caller, problem);
}

export function findAxis({ axes }: Grid, name: string): Axis | undefined {
  return axes.find((axis) => axis.label === name) ?? axes.find((axis) => axis.name === name);
}

/** The axes that a variable of the formula, or an offset, changes along. */
export function axesOf({ axes }: Grid, expression: Expression): Axis[] {
  const own = axes.find(({ label, codes }) => codes && label === spell(expression));
  if (own) return [own];
  return namesReadBy(expression).flatMap(({ name }) => axes.find((axis) => axis.name === name && axis.settings) ?? []);
}

/** Whether each level of `inner` occurs with only one of `outer`, as each animal has one treatment. */
export function liesWithin({ codes, levels }: Axis, outer: Axis): boolean {
  if (!codes || !outer.codes || levels.length <= outer.levels.length) return false;
  return isSameWithinGroups({ codes, levels }, outer.codes);
}

/** Whether the formula has `inner` only together with `outer`, as in `outer/inner`. */
function isWrittenWithin({ model }: Grid, inner: Axis, outer: Axis): boolean {
  const [inners, outers] = [inner, outer].map(({ label, codes }) =>
    model.design.terms.filter(({ variables }) => codes && variables.includes(label)),
  );
  return inners.length > 0 && outers.length > inners.length && inners.every((term) => outers.includes(term));
}

/** For each axis, those that it is nested in. Those come before it. One that is `held` is nested only by the data. */
export function findNesting(grid: Grid, held: Axis[]): Map<Axis, Axis[]> {
  const nesting = new Map<Axis, Axis[]>();
  const begun = new Set<Axis>();
  const place = (axis: Axis): void => {
    if (begun.has(axis)) return;
    begun.add(axis);
    const parents = grid.axes.filter(
      (other) => liesWithin(axis, other) || (!held.includes(axis) && isWrittenWithin(grid, axis, other)),
    );
    parents.forEach(place);
    const placed = parents.filter((parent) => nesting.has(parent));
    nesting.set(axis, [...new Set(placed.flatMap((parent) => [parent, ...(nesting.get(parent) ?? [])]))]);
  };
  grid.axes.forEach(place);
  return nesting;
}

/** A cell's levels of some axes, as a key. */
export function keyOf({ levels }: Cell, axes: Axis[]): string {
  return axes.map((axis) => levels.get(axis)).join();
}

export function labelOf({ levels }: Cell, axes: Axis[]): string {
  return axes.map((axis) => axis.levels[levels.get(axis) ?? 0]).join(":");
}

/** By the key of its parents' levels, the levels of a nested axis that the data have. */
function levelsWithin({ codes = new Int32Array(0) }: Axis, parents: Axis[]): Map<string, Set<number>> {
  const found = new Map<string, Set<number>>();
  if (parents.length === 0) return found;
  codes.forEach((code, row) => {
    const key = parents.map((parent) => parent.codes?.[row]).join();
    found.set(key, (found.get(key) ?? new Set<number>()).add(code));
  });
  return found;
}

/** The combinations of some axes and those that they are nested in. A nested axis has only the levels that occur. */
export function cellsOf(caller: string, nesting: Map<Axis, Axis[]>, axes: Axis[], held: Axis[], most: number): Cell[] {
  const needed = new Set(axes.flatMap((axis) => [axis, ...(nesting.get(axis) ?? [])]));
  let cells: Cell[] = [{ levels: new Map(), weight: 1 }];
  for (const [axis, parents] of nesting) {
    if (!needed.has(axis)) continue;
    const occurring = levelsWithin(axis, parents);
    // An average over an empty cell keeps its weight there, so that it is found to be undetermined.
    const otherwise = held.includes(axis) && parents.length > 0 ? [] : [...axis.levels.keys()];
    const extended: Cell[] = [];
    for (const cell of cells) {
      const own = [...(occurring.get(keyOf(cell, parents)) ?? otherwise)];
      const weight = held.includes(axis) ? cell.weight : cell.weight / own.length;
      if (extended.length + own.length > most) {
        const problem = `${axes.map(({ name }) => name).join(":")} has over ${countOf(most, "mean")}.`;
        throw new EigengeneError("limit-exceeded", caller, problem, [inCode("name fewer factors"), "merge levels"]);
      }
      for (const level of own) extended.push({ levels: new Map(cell.levels).set(axis, level), weight });
    }
    cells = extended;
  }
  return cells;
}
