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
  /**
   * Factors in each of whose levels the means are given, and later compared, apart. Use it for a factor that interacts
   * with `factors`. By default the other factors are averaged over.
   */
  by?: string | string[];
  /** The confidence level of each interval. By default 0.95, or the `confLevel` of dose-response curves. */
  level?: number;
  /**
   * `"link"`, the default, is the scale on which the model is linear. `"response"` undoes the link or, without one, a
   * logarithm or root of the response: `log2(y)`, `log(y + 1)`, `sqrt(y)`. It is the default for EC50s.
   */
  type?: "link" | "response";
  /**
   * Values for covariates, such as `{ age: 60 }`. One that is given several may be named in `factors` or `by`. By
   * default each is at its mean over the rows of the fit, before any function of it. So is the column of an offset: for
   * the rates of `offset(log(days))`, set `{ days: 1 }`.
   */
  at?: Record<string, number | number[]>;
}

export interface MarginalMean {
  /** The level, or those of several factors joined by ":". */
  label: string;
  /** The level of `by`, where that was given. */
  by?: string;
  estimate: number;
  stdError: number;
  /**
   * The fit's residual degrees of freedom, or `Infinity` where its dispersion is known. A mixed model and `aov` with
   * `Error()` give each mean its own.
   */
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
  /**
   * What `contrast` works from.
   *
   * @internal
   */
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
 * factors weigh equally, whatever their numbers of rows, and a nested factor is averaged within each level that holds
 * it. Covariates are at their means.
 *
 * A mean that the data do not determine, as with an empty cell, is `NaN`, and a warning names it. It also warns where
 * it averages over a factor that interacts with `factors`.
 *
 * @param fit A result of `lm`, `aov`, `glm`, `glmNb`, `firth`, `lmer`, `glmer` or `coxph`. One of `doseResponse` gives
 *   the EC50s, for `contrast` to compare. For an unbalanced `aov` with `Error()`, the means are those of `lmer` with
 *   the strata as random terms.
 * @param factors A name or several. `"dose"` also names `factor(dose)`.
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
