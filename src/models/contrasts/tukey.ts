// Tukey's honest significant differences, with the allowance for unequal groups of Kramer (1956), "Extension of
// multiple range tests to group means with unequal numbers of replications".
import {
  diagnosed,
  type Diagnosed,
  type Diagnostic,
  EigengeneError,
  fact,
  is,
  option,
  type ProgressListener,
  readOptions,
  type Rules,
  runSteps,
  say,
  show,
  warning,
  zeros,
} from "../../core/index.js";
import { type ConfLevelOption, confLevelRule } from "../../inference/index.js";
import { columnsWhere, type DesignTerm } from "../design/design.js";
import { valuesOf } from "../design/frame.js";
import type { Fit, FitView } from "../fit/contract.js";
import { estimandsOf } from "../fit/estimand.js";
import { testTerm } from "../mixed/anova.js";
import type { AovStrata } from "../variance/strata.js";
import { marginalMeans } from "./average.js";
import { MOST_PAIRED, pairsOf, testFamily, type Testing, tooManyMeans, untestedWarnings } from "./family.js";
import { interactionWarnings, type LinearFit, nestingWarnings, withLinearFit } from "./fits.js";
import { type Axis, findAxis, labelOf, readGrid } from "./grid.js";

export interface TukeyOptions extends ConfLevelOption {
  /** The terms whose means are compared. By default, all that are made of factors. Each is a family of its own. */
  which?: string | string[];
  onProgress?: ProgressListener;
}

export interface TukeyComparison {
  term: string;
  /** `"b-a"` for the mean of b less that of a. */
  contrast: string;
  diff: number;
  lower: number;
  upper: number;
  /** The p-value that allows for all pairs of the term. So do `lower` and `upper`. */
  pAdj: number;
}

export interface TukeyResult extends Diagnosed {
  kind: "tukeyHSD";
  confLevel: number;
  comparisons: TukeyComparison[];
}

const TUKEY_OPTIONS = {
  confLevel: confLevelRule(),
  which: is.either(is.string(), is.arrayOf(is.string())).optional(),
  onProgress: is.progress(),
} satisfies Rules<TukeyOptions>;

function areFactors({ frame }: LinearFit["model"], labels: string[]): boolean {
  return labels.every((label) => valuesOf(frame, label).kind === "factor");
}

/** The terms that are made of factors alone, and are not wholly aliased. */
function factorTerms({ model, triangle }: LinearFit): DesignTerm[] {
  const { design } = model;
  const fitted = new Set(triangle.kept.map((column) => design.termOfColumn[column]));
  const terms = design.terms.filter(({ variables }, term) => fitted.has(term) && areFactors(model, variables));
  if (terms.length > 0) return terms;
  const message = "the fit has no factor to compare the levels of. Write factor(x) for groups that are numbers.";
  throw new EigengeneError("invalid-argument", "tukeyHSD", message);
}

function chooseTerms(terms: DesignTerm[], which?: string | string[]): DesignTerm[] {
  const labels = terms.map(({ label }) => label);
  const wanted = [which ?? labels].flat();
  const stray = wanted.find((label) => !labels.includes(label));
  if (stray === undefined) return terms.filter(({ label }) => wanted.includes(label));
  const problem = say`${option("which")} names ${show(stray)}, but the terms of factors are ${fact("terms", labels, labels.join(", "))}.`;
  throw new EigengeneError("invalid-option", "tukeyHSD", problem);
}

/** An interaction with a p-value below this is told of. */
const CLEAR_INTERACTION = 0.05;

/** Where the data show that the differences within `term` depend on other factors, by the terms that contain it. */
function averagingWarnings({ model, triangle }: LinearFit, view: FitView, term: DesignTerm): Diagnostic[] {
  const { design } = model;
  const wider = design.terms.filter(
    (other) => other !== term && term.variables.every((label) => other.variables.includes(label)),
  );
  const ofFactors = wider.filter(({ variables }) => areFactors(model, variables));
  const columns = columnsWhere(design, (other) => ofFactors.includes(design.terms[other]));
  const tested = columns.filter((column) => triangle.kept.includes(column));
  if (tested.length === 0) return [];
  const weights = zeros("tukeyHSD", tested.length, design.columnNames.length);
  tested.forEach((column, row) => (weights.data[row * weights.cols + column] = 1));
  const { pValue } = testTerm(term.label, estimandsOf(view, triangle, weights), view.freedom.df);
  if (!(pValue < CLEAR_INTERACTION)) return [];
  const problem = `The differences of ${term.label} depend on another factor, so they are averages that may hold at no level of that.`;
  return [warning("averaged-interaction", problem, `read the pairs of ${ofFactors[ofFactors.length - 1].label}`)];
}

function comparePairs(fit: LinearFit, view: FitView, options?: TukeyOptions): TukeyResult {
  const { confLevel, which, onProgress } = readOptions("tukeyHSD", options, TUKEY_OPTIONS);
  const grid = readGrid("tukeyHSD", fit.model, []);
  const testing: Testing = {
    caller: "tukeyHSD",
    df: view.freedom.df,
    adjust: "tukey",
    level: confLevel,
    known: new Map(),
  };
  const diagnostics: Diagnostic[] = [...fit.diagnostics];
  const comparisons = chooseTerms(factorTerms(fit), which).flatMap((compared) => {
    const { label: term, variables } = compared;
    const axes = variables.map((label) => findAxis(grid, label) as Axis);
    const { cells, estimands } = marginalMeans(grid, view, fit.triangle, axes);
    if (cells.length > MOST_PAIRED) throw tooManyMeans("tukeyHSD", term, say`name other terms in ${option("which")}`);
    const pairs = pairsOf(
      cells.map((cell) => labelOf(cell, axes)),
      "-",
    );
    const rows = runSteps(testFamily(term, estimands, pairs, testing), onProgress);
    const interactions = interactionWarnings(grid, axes, axes);
    // The cells of an interaction of factors have their own comparisons here, so only a clear one is told of.
    const isAveraged =
      interactions.some(({ code }) => code === "averaged-interaction") && rows.some(({ pAdj }) => pAdj >= 0);
    const slopes = interactions.filter(({ code }) => code === "covariate-interaction");
    diagnostics.push(
      ...slopes.map((own) => ({ ...own, remedies: [] })),
      ...(isAveraged ? averagingWarnings(fit, view, compared) : []),
      ...nestingWarnings(grid, axes, axes),
      ...untestedWarnings(rows),
    );
    return rows.map(({ contrast, estimate: diff, lower, upper, pAdj }) => ({
      term,
      contrast,
      diff,
      lower,
      upper,
      pAdj,
    }));
  });
  return { kind: "tukeyHSD", confLevel, comparisons, ...diagnosed(diagnostics) };
}

/**
 * Compares every pair of marginal means within each term of factors, on the scale of the link. In a balanced or one-way
 * design it is R's `TukeyHSD`. It takes the models that `emmeans` does, and throws if the fit has no factor. A pair
 * that the data do not determine is `NaN`, with a warning. It also warns of a factor whose pairs are averages over
 * a significant interaction.
 *
 * @example
 * tukeyHSD(aov("y ~ feed", { y: [3, 5, 4, 9, 7, 12], feed: ["a", "a", "b", "b", "c", "c"] })).comparisons
 */
export function tukeyHSD(fit: Fit | AovStrata, options?: TukeyOptions): TukeyResult {
  return withLinearFit("tukeyHSD", fit, (own, view) => comparePairs(own, view, options));
}
