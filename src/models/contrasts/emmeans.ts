// Estimated marginal means: what a fit predicts for each level of some factors, averaged over the other factors.
import {
  diagnosed,
  type Diagnosed,
  didYouMean,
  EigengeneError,
  is,
  isRecord,
  isResult,
  option,
  readArgument,
  readOptions,
  referenceLevel,
  relyingOn,
  type Rules,
  say,
  set,
  show,
} from "../../core/index.js";
import { confLevelRule } from "../../inference/index.js";
import type { Fit, FitView } from "../fit/contract.js";
import { outsideLinkWarning } from "../fit/prediction.js";
import { potenciesOf } from "../nonlinear/dose-methods.js";
import type { DoseResponse } from "../nonlinear/dose-response.js";
import type { AovStrata } from "../variance/strata.js";
import { marginalMeans } from "./average.js";
import { inestimableWarnings, interactionWarnings, type LinearFit, nestingWarnings, withLinearFit } from "./fits.js";
import {
  type Axis,
  type Cell,
  findAxis,
  type Grid,
  labelOf,
  liesWithin,
  readGrid,
  type CovariateValues,
} from "./grid.js";
import { type Basis, meansOf, scaleOf } from "./scale.js";

export interface EmmeansOptions {
  /** Factors in each of whose levels the means are given, and later compared, apart. */
  by?: string | string[];
  /** That of `lower` and `upper`. By default 0.95. */
  level?: number;
  /** `"response"` undoes the link, or a logarithm or root of the response. By default `"link"`. */
  type?: "link" | "response";
  /** Values for covariates in place of their means. One that has several may be named like a factor. */
  at?: Record<string, number | number[]>;
}

export interface MarginalMean {
  /** The level, or those of several factors joined by ":". */
  label: string;
  /** Likewise, where `by` was given. */
  by?: string;
  estimate: number;
  stdError: number;
  /** `Infinity` where the dispersion is known. */
  df: number;
  lower: number;
  upper: number;
}

export interface MarginalMeans extends Diagnosed {
  kind: "emmeans";
  /** What the means are of, and then what they are averaged over and held at, as lines of text. */
  description: string[];
  factors: string[];
  by: string[];
  level: number;
  type: "link" | "response";
  /** The first factor varies fastest, and `by` slowest. */
  means: MarginalMean[];
  /** What `contrast` works from. */
  basis: Basis;
}

const NAMES = is.either(is.string(), is.arrayOf(is.string()));

function isSettings(value: unknown): value is CovariateValues {
  const isSetting = (own: unknown[]): boolean => own.length > 0 && own.every(Number.isFinite);
  return isRecord(value) && Object.values(value).every((setting) => isSetting([setting].flat()));
}

const EMMEANS_OPTIONS = {
  by: NAMES.or([]),
  level: confLevelRule(),
  type: is.oneOf("link", "response").or("link"),
  at: is.satisfying("an object with a number, or an array of them, for each covariate", isSettings).optional(),
} satisfies Rules<EmmeansOptions>;

/** `"a:b"` and `"a * b"` name two factors, unless a column is called so. */
function splitNames({ model }: LinearFit, names: string | string[]): string[] {
  const isWhole = (name: string): boolean => name in model.frame.values || model.formula.includes(`\`${name}\``);
  return [names].flat().flatMap((name) => (isWhole(name) ? name : name.split(/\s*[:*]\s*/)));
}

function readAxis(grid: Grid, argument: string, name: string, at: CovariateValues = {}): Axis {
  const axis = findAxis(grid, name);
  if (axis && (axis.levels.length > 1 || Object.hasOwn(at, axis.name))) return axis;
  if (axis) {
    const problem = say`${option(argument)} names ${show(name)}, which is fitted as a slope.`;
    const remedies = [`write factor(${axis.label}) in the formula if it is groups`, say`${set("at")} to values of it`];
    throw new EigengeneError("invalid-argument", "emmeans", problem, remedies);
  }
  const factors = grid.axes.filter(({ codes }) => codes).map((own) => own.name);
  const known = factors.length > 0 ? say` Its factors are ${{ factors }}.` : " It has none.";
  const problem = say`${option(argument)} names ${show(name)}, which is no fixed factor of the fit.${didYouMean(name, factors)}${known}`;
  throw new EigengeneError("invalid-argument", "emmeans", problem);
}

/** What the means are averaged over, and what they are held at. */
function describeRest({ axes }: Grid, held: Axis[]): string[] {
  const rest = axes.filter((axis) => !held.some((own) => own === axis || liesWithin(own, axis)));
  const averaged = rest.filter(({ levels }) => levels.length > 1).map(({ name }) => name);
  const fixed = rest.filter(({ levels }) => levels.length === 1);
  const values = fixed.map(({ name, levels }) => `${name} = ${Number(Number(levels[0]).toPrecision(5))}`);
  return [
    ...(averaged.length > 0 ? [`Averaged equally over the levels of ${averaged.join(", ")}`] : []),
    ...(values.length > 0 ? [`At ${values.join(", ")}`] : []),
  ];
}

/** The cell in which each factor has its reference level, if there is one, or else the first. */
function usualControl(cells: Cell[], factors: Axis[]): Cell {
  const references = factors.map(({ levels }) => referenceLevel(levels) ?? 0);
  return cells.find(({ levels }) => factors.every((axis, k) => levels.get(axis) === references[k])) ?? cells[0];
}

function estimateMeans(fit: LinearFit, view: FitView, names: string | string[], options: unknown): MarginalMeans {
  const { by: byNames, level, type, at } = readOptions("emmeans", options, EMMEANS_OPTIONS);
  const wanted = [splitNames(fit, readArgument("emmeans", "factors", names, NAMES)), splitNames(fit, byNames)];
  const grid = readGrid("emmeans", fit.model, wanted.flat(), at);
  const factors = wanted[0].map((name) => readAxis(grid, "factors", name, at));
  const by = wanted[1].map((name) => readAxis(grid, "by", name, at));
  const held = [...factors, ...by];
  if (factors.length === 0 || new Set(held).size < held.length) {
    const problem = say`${option("factors")} must name at least one factor, and none twice or in ${option("by")} too.`;
    throw new EigengeneError("invalid-argument", "emmeans", problem);
  }

  const { cells, estimands } = marginalMeans(grid, view, fit.triangle, held);
  const { df } = view.freedom;
  const scale = scaleOf(fit.model, view.link);
  const basis = { estimands, df, scale, control: labelOf(usualControl(cells, factors), factors) };
  const means = meansOf(basis, level, type).map((mean, k): MarginalMean => {
    return { label: labelOf(cells[k], factors), ...(by.length > 0 && { by: labelOf(cells[k], by) }), ...mean };
  });

  const undetermined = cells.filter((_, k) => Number.isNaN(means[k].df)).map((cell) => labelOf(cell, held));
  const diagnostics = [
    ...fit.diagnostics,
    ...interactionWarnings(grid, factors, held),
    ...nestingWarnings(grid, factors, held),
    ...inestimableWarnings("mean", undetermined),
  ];
  if (means.filter(({ estimate }) => Number.isNaN(estimate)).length > undetermined.length) {
    diagnostics.push(outsideLinkWarning(scale.link, set("type", "link")));
  }
  const [factorNames, groupNames] = [factors, by].map((axes) => axes.map(({ name }) => name));
  const within = by.length > 0 ? ` within ${groupNames.join(":")}` : "";
  return {
    kind: "emmeans",
    description: [
      `Marginal means of ${scale.names[type]} by ${factorNames.join(":")}${within}`,
      ...describeRest(grid, held),
      ...(type === "response" && scale.link !== "identity"
        ? [`Taken on the ${scale.link} scale, and transformed back`]
        : []),
    ],
    factors: factorNames,
    by: groupNames,
    level,
    type,
    means,
    ...diagnosed(diagnostics),
    basis,
  };
}

/**
 * The mean that a fit predicts for each level of one factor or several, like R's `emmeans`. The levels of the other
 * factors weigh equally, and covariates are at their means. A mean that the data do not determine, as with an empty
 * cell, is `NaN`, and a warning names it. Of dose-response curves it gives the EC50s, so that `contrast` compares those.
 *
 * @example
 * emmeans(lm("y ~ feed + age", { y: [3, 5, 4, 9, 7, 12], feed: [..."aabbcc"], age: [1, 3, 2, 5, 2, 4] }), "feed").means
 */
export function emmeans(
  fit: Fit | AovStrata | DoseResponse,
  factors: string | string[],
  options?: EmmeansOptions,
): MarginalMeans {
  if (isResult(fit) && fit.kind === "doseResponse") {
    return relyingOn("emmeans", fit, () => potenciesOf(fit as DoseResponse, factors, options));
  }
  return withLinearFit("emmeans", fit, (own, view) => estimateMeans(own, view, factors, options));
}
