import { fCdf } from "../../distributions/index.js";
import { euclideanLength } from "../../linalg/index.js";
import type { Design } from "../design/design.js";

/** A row of an analysis of variance. That of `"Residuals"` has `NaN` for its statistic and p-value. */
export interface AnovaRow {
  term: string;
  df: number;
  sumSq: number;
  meanSq: number;
  statistic: number;
  pValue: number;
}

/** A source of variation: its degrees of freedom, and the root of its sum of squares. */
export interface Variation {
  term: string;
  df: number;
  length: number;
}

export function variationOf(term: string, effects: Float64Array): Variation {
  return { term, df: effects.length, length: euclideanLength(effects) };
}

/** The effects of one term, which lie together. `kept` gives the design's column for each effect. */
export function effectsOfTerm(
  { termOfColumn }: Design,
  term: number,
  kept: number[],
  effects: Float64Array,
): Float64Array {
  const belongs = (column: number): boolean => termOfColumn[column] === term;
  return effects.subarray(Math.max(kept.findIndex(belongs), 0), kept.findLastIndex(belongs) + 1);
}

/** What each term explains after those before it. */
export function sequentialVariation(design: Design, kept: number[], effects: Float64Array): Variation[] {
  return design.terms.map(({ label }, term) => variationOf(label, effectsOfTerm(design, term, kept, effects)));
}

/** The F test of a source against the residuals. */
export function fTestOf({ df, length }: Variation, residuals: Variation): { statistic: number; pValue: number } {
  const statistic = residuals.df > 0 ? ((length / residuals.length) ** 2 * residuals.df) / df : NaN;
  return { statistic, pValue: fCdf(statistic, df, residuals.df, false) };
}

/** The rows of the terms that are not wholly aliased, and then that of the residuals. */
export function anovaRows(terms: Variation[], residuals: Variation): AnovaRow[] {
  const row = ({ term, df, length }: Variation): Omit<AnovaRow, "statistic" | "pValue"> => {
    return { term, df, sumSq: length ** 2, meanSq: length ** 2 / df };
  };
  return [
    ...terms.filter(({ df }) => df > 0).map((term) => ({ ...row(term), ...fTestOf(term, residuals) })),
    { ...row(residuals), statistic: NaN, pValue: NaN },
  ];
}
