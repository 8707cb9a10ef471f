// F tests of a mixed model's fixed terms. Their denominator's degrees of freedom are those of Fai and Cornelius (1996),
// "Approximate F-tests of multiple degree of freedom hypotheses in generalized least squares analyses of unbalanced
// split-plot experiments": the hypothesis is turned into independent t tests, each with Satterthwaite's.
import { diagnosed, type Diagnosed, is, type Matrix, readOptions, type Rules, zeros } from "../../core/index.js";
import { columnOf, meanOf } from "../../describe/index.js";
import { fCdf } from "../../distributions/index.js";
import { svd } from "../../linalg/index.js";
import { columnsWhere, designColumns, withContrasts } from "../design/design.js";
import { readFit } from "../fit/contract.js";
import { combine, type Estimand, estimandsOf, estimateOf } from "../fit/estimand.js";
import { leastSquares } from "../fit/least-squares.js";
import { type AnovaType, precedes, requireFullRank, typeRule, usualType } from "../variance/types.js";
import type { GlmerFit } from "./glmer.js";
import { type LmerFit, withFreedom } from "./lmer.js";

/** For `anova` of `lmer` and `glmer`. */
export interface AnovaLmerOptions {
  /**
   * By default 3, as in lmerTest, but 2 where a slope is in an interaction or a cell is empty. Type 3 would depend on the
   * slope's origin there, or not be defined.
   */
  type?: AnovaType;
  /** A single fit has only the F test. */
  test?: "F";
}

export interface MixedAnovaRow {
  term: string;
  numDf: number;
  /** Satterthwaite's for `lmer`. For `glmer`, those that the groups leave, or `Infinity` for a term within them. */
  denDf: number;
  /** Wald's F. */
  statistic: number;
  pValue: number;
}

/** What `anova` gives for one mixed model. */
export interface MixedAnova extends Diagnosed {
  kind: "anovaLmer";
  /** What is tested and how, as lines of text. */
  description: string[];
  type: number;
  response: string;
  table: MixedAnovaRow[];
  omitted: number;
}

const ANOVA_OPTIONS = { type: typeRule().optional(), test: is.oneOf("F").optional() } satisfies Rules<AnovaLmerOptions>;

/**
 * For each term, the combinations of the coefficients that it sets to 0: its own coefficients, where the predictor is
 * regressed on its columns and those of the terms that precede it. Type 3 has the latter under sum contrasts.
 */
function hypothesesOf({ model: { design, frame } }: LmerFit | GlmerFit, type: number): Matrix[] {
  const columns = designColumns("anova", design, frame);
  const summed = type === 3 ? designColumns("anova", withContrasts("anova", design, frame, "sum"), frame) : [];
  // One factorisation makes every column short.
  const { reduced, effects } = leastSquares("anova", columns, type === 3 ? summed : [columns[0]]);
  const short = columns.map((_, col) => columnOf(reduced, col));
  return design.terms.map((_, term) => {
    const before = columnsWhere(design, (other) => other !== term && precedes(type, design, other, term));
    const own = columnsWhere(design, (other) => other === term);
    const regressors = [...before.map((col) => (type === 3 ? effects : short)[col]), ...own.map((col) => short[col])];
    const order = [...before, ...own];
    const settings =
      reduced.rows === reduced.cols ? { tolerance: 0 } : { originalOf: (col: number) => columns[order[col]] };
    const fit = leastSquares("anova", regressors, short, settings);
    const tested = [...fit.kept.keys()].filter((k) => fit.kept[k] >= before.length);
    // Any basis gives one F, but its degrees of freedom vary a little. As in lmerTest, a term that is tested before
    // others has each of its columns tested before the next.
    const isSequential =
      type === 1 || design.terms.some((_, other) => other !== term && !precedes(type, design, other, term));
    const rowOf = (k: number): number[] =>
      isSequential
        ? fit.effects.map((all) => all[k] / fit.reduced.data[k * regressors.length + fit.kept[k]])
        : fit.coefficients.map((all) => all[fit.kept[k]]);
    const weights = zeros("anova", tested.length, columns.length);
    tested.forEach((k, row) => weights.data.set(rowOf(k), row * weights.cols));
    return weights;
  });
}

/**
 * The denominator's degrees of freedom for which F has the expected value of the mean of some squared t statistics. With
 * 2 or fewer a square has no expected value, and then the answer is 2, unless all have the same.
 */
function pooledDf(dfs: number[]): number {
  const least = Math.min(...dfs);
  if (least <= 2) return Math.max(...dfs) - least < 1e-6 ? least : 2;
  return 2 + dfs.length / dfs.reduce((sum, df) => sum + 1 / (df - 2), 0);
}

/** Wald's F test that all the estimands are 0. */
export function testTerm(term: string, estimands: Estimand[], df: number): MixedAnovaRow {
  const { u } = svd(estimands.map(({ root }) => root));
  const independent = estimands.map((_, k) => estimateOf(combine(estimands, columnOf(u, k)), df));
  const statistic = meanOf(Float64Array.from(independent, ({ estimate, stdError }) => (estimate / stdError) ** 2));
  const [numDf, denDf] = [estimands.length, pooledDf(independent.map((own) => own.df))];
  return { term, numDf, denDf, statistic, pValue: fCdf(statistic, numDf, denDf, false) };
}

export function anovaMixed(given: LmerFit | GlmerFit, options?: AnovaLmerOptions): MixedAnova {
  const fit = given.kind === "lmer" ? withFreedom("anova", given) : given;
  const view = readFit("anova", fit);
  const { type = usualType(fit) } = readOptions("anova", options, ANOVA_OPTIONS);
  const { model, triangle, omitted, diagnostics } = fit;
  const { design, response = "" } = model;
  if (type === 3) requireFullRank(triangle);
  const hypotheses = design.terms.length > 0 && triangle.kept.length > 0 ? hypothesesOf(fit, type) : [];
  const table = hypotheses.flatMap((weights, term) =>
    weights.rows > 0 ? testTerm(design.terms[term].label, estimandsOf(view, triangle, weights), view.freedom.df) : [],
  );
  const method = fit.kind === "lmer" ? "Satterthwaite's" : "between-within";
  const description = [`Analysis of variance of ${response} (type ${type} tests, with ${method} degrees of freedom)`];
  return { kind: "anovaLmer", description, type, response, table, omitted, ...diagnosed([...diagnostics]) };
}
