// The F test of a repeated measure takes all differences between its levels to vary alike: sphericity. Mauchly (1940),
// "Significance test for sphericity of a normal n-variate distribution", with the expansion in Anderson (2003), "An
// Introduction to Multivariate Statistical Analysis", section 10.7; Greenhouse and Geisser (1959), "On methods in the
// analysis of profile data"; Huynh and Feldt (1976), as Lecoutre (1991) mends it for several groups.
import { type Diagnostic, indicesBelow, listSome, warning } from "../../core/index.js";
import { sumOf } from "../../describe/index.js";
import { chisqCdf, fCdf } from "../../distributions/index.js";
import { svd } from "../../linalg/index.js";
import { type Design, designColumns, layOutDesign } from "../design/design.js";
import { mapFields, type ModelFrame, valuesOf } from "../design/frame.js";
import { groupsOf, isSameWithinGroups } from "../design/groupings.js";
import type { Model } from "../design/model.js";
import { type Categorical, pickValues, type Values } from "../design/values.js";
import { leastSquares } from "../fit/least-squares.js";
import { rotate, type Stratum } from "./rotate.js";
import type { StratumRow } from "./strata.js";

/**
 * Whether all differences between the levels of a repeated measure vary alike, as its F test assumes. It is estimated
 * from the subjects that have every measure.
 */
export interface Sphericity {
  stratum: string;
  term: string;
  /** Mauchly's W. It is absent where there are too few subjects for as many levels. */
  statistic?: number;
  /** That of Mauchly's test. A small one speaks against sphericity. */
  pValue?: number;
  /** The cautious estimate of ε, by which both degrees of freedom are multiplied. It is 1 under sphericity. */
  greenhouseGeisser: number;
  /** The less cautious estimate of ε, at most 1. */
  huynhFeldt: number;
  /** The term's p-value under `greenhouseGeisser`. */
  pGreenhouseGeisser: number;
  /** The term's p-value under `huynhFeldt`. */
  pHuynhFeldt: number;
}

/** The subjects' errors in each stratum after the first, and their degrees of freedom between subjects. */
interface Errors {
  strata: Stratum[];
  df: number;
}

function variesWithin(subjects: Categorical, values: Values): boolean {
  const columns = values.kind === "factor" ? [values.codes] : values.columns;
  return columns.some((column) => !isSameWithinGroups(subjects, column));
}

function rowsOfFrame({ values }: ModelFrame, rows: Int32Array): ModelFrame {
  return { rows: rows.length, omitted: 0, values: mapFields(values, (own) => pickValues(own, rows)) };
}

/** From the subjects that have every combination of the `within` variables, each with its mean there. */
function errorsOf(
  model: Model,
  strata: Design,
  subjects: Categorical,
  within: string[],
  y: Float64Array,
): Errors | undefined {
  const { frame, design } = model;
  const cells = groupsOf(frame, within);
  const count = subjects.levels.length;
  // With most cells empty, these are no repeated measures.
  if (count * cells.levels.length > 4 * frame.rows) return undefined;
  const [totals, sizes] = [0, 1].map(() => cells.levels.map(() => new Float64Array(count)));
  const [ofSubject, ofCell] = [new Int32Array(count), new Int32Array(cells.levels.length)];
  subjects.codes.forEach((subject, row) => {
    const cell = cells.codes[row];
    totals[cell][subject] += y[row];
    sizes[cell][subject]++;
    [ofSubject[subject], ofCell[cell]] = [row, row];
  });
  const complete = indicesBelow(count).filter((subject) => sizes.every((own) => own[subject] > 0));
  if (complete.length < 3) return undefined;
  const means = totals.map((own, cell) =>
    Float64Array.from(complete, (subject) => own[subject] / sizes[cell][subject]),
  );

  const columnsOf = (terms: string[][], rows: Int32Array): [Design, Float64Array[]] => {
    const own = rowsOfFrame(frame, rows);
    const layout = layOutDesign("aov", { terms, intercept: true }, own, design.contrasts);
    return [layout, designColumns("aov", layout, own)];
  };
  const between = design.terms
    .map((term) => term.variables)
    .filter((term) => !term.some((label) => within.includes(label)));
  const [, groups] = columnsOf(
    between,
    complete.map((subject) => ofSubject[subject]),
  );
  const { kept, remainders } = leastSquares("aov", groups, means);
  const df = complete.length - kept.length;
  if (df < 2) return undefined;
  // These stand for the subjects' profiles of errors: they have the same sums of squares and products.
  const profiles = Array.from(remainders[0], (_, k) => Float64Array.from(remainders, (own) => own[k]));
  const inner = strata.terms.slice(1).map((term) => term.variables.filter((label) => within.includes(label)));
  return { strata: rotate(...columnsOf(inner, ofCell), profiles, {}).slice(1), df };
}

/** `shares` are the eigenvalues of the contrasts' covariance, over their mean. */
function mauchly(shares: Float64Array, df: number): Pick<Sphericity, "statistic" | "pValue"> {
  const size = shares.length;
  const logW = Math.min(sumOf(shares.map(Math.log)), 0);
  const effective = df - (2 * size ** 2 + size + 2) / (6 * size);
  const cubic = 2 * size ** 3 + 6 * size ** 2 + 3 * size + 2;
  const second = ((size + 2) * (size - 1) * (size - 2) * cubic) / (288 * (size * effective) ** 2);
  const [near, far] = [0, 4].map((more) => chisqCdf(-effective * logW, (size * (size + 1)) / 2 - 1 + more, false));
  return { statistic: Math.exp(logW), pValue: Math.min(near + second * (far - near), 1) };
}

function correctTerms(rows: StratumRow[], residualDf: number, { df: size, parts }: Stratum, df: number): Sphericity[] {
  const { d } = svd(parts);
  if (d[0] === 0) return [];
  const variances = d.map((value) => (value / d[0]) ** 2);
  const total = sumOf(variances);
  const greenhouseGeisser = Math.min(total ** 2 / (size * sumOf(variances.map((value) => value ** 2))), 1);
  const rank = size * greenhouseGeisser;
  const huynhFeldt = df > rank ? Math.min(((df + 1) * rank - 2) / (size * (df - rank)), 1) : 1;
  const test =
    df >= size &&
    mauchly(
      variances.map((value) => (size * value) / total),
      df,
    );
  return rows.map(({ stratum, term, df: own, statistic }) => {
    const [pGreenhouseGeisser, pHuynhFeldt] = [greenhouseGeisser, huynhFeldt].map((epsilon) =>
      fCdf(statistic, epsilon * own, epsilon * residualDf, false),
    );
    return { stratum, term, ...test, greenhouseGeisser, huynhFeldt, pGreenhouseGeisser, pHuynhFeldt };
  });
}

/** The corrections of the terms in `table` that are repeated measures of the outermost unit, and why any has none. */
export function measureSphericity(
  model: Model,
  strata: Design,
  y: Float64Array,
  table: StratumRow[],
): { sphericity: Sphericity[]; diagnostics: Diagnostic[] } {
  const { design, frame } = model;
  const [[subject, ...others] = [], ...later] = strata.terms.map((term) => term.variables);
  const subjects =
    subject && others.length === 0 && later.every((term) => term.includes(subject)) && valuesOf(frame, subject);
  if (!subjects || subjects.kind !== "factor") return { sphericity: [], diagnostics: [] };
  const labels = new Set([...design.terms, ...strata.terms].flatMap((term) => term.variables));
  const within = [...labels].filter((label) => variesWithin(subjects, valuesOf(frame, label)));
  const repeatedIn = (label: string): string[] =>
    within.filter((own) => design.terms.some((term) => term.label === label && term.variables.includes(own)));
  const contrastsOf = ({ term }: StratumRow): number =>
    repeatedIn(term).reduce((count, label) => {
      const values = valuesOf(frame, label);
      return count * (values.kind === "factor" ? values.levels.length - 1 : values.columns.length);
    }, 1);
  const inner = [...strata.terms.slice(1).map(({ label }) => label), "Within"].map((name) => {
    const rows = table.filter(({ stratum }) => stratum === name);
    return { tested: rows.filter((row) => row.pValue >= 0 && contrastsOf(row) > 1), residualDf: rows.at(-1)?.df ?? 0 };
  });
  if (inner.every(({ tested }) => tested.length === 0)) return { sphericity: [], diagnostics: [] };

  const errors = errorsOf(model, strata, subjects, within, y);
  const [pooled, unknown]: string[][] = [[], []];
  const sphericity = inner.flatMap(({ tested, residualDf }, at) => {
    const own = errors?.strata[at];
    // The correction is for a term that has its stratum's contrasts, all and only.
    const fitting = tested.filter((row) => contrastsOf(row) === own?.df);
    (own ? pooled : unknown).push(...tested.filter((row) => !fitting.includes(row)).map(({ term }) => term));
    return errors && own && fitting.length > 0 ? correctTerms(fitting, residualDf, own, errors.df) : [];
  });
  const diagnostics: Diagnostic[] = [];
  const untreated = (terms: string[]): string =>
    `The tests of ${listSome(terms)} assume sphericity, and are not corrected`;
  if (pooled.length > 0) {
    const remedy = `for repeated measures, write Error(${subject}/(${within.join(" * ")}))`;
    diagnostics.push(
      warning("sphericity-assumed", `${untreated(pooled)}, since their error is pooled with others.`, remedy),
    );
  }
  if (unknown.length > 0) {
    const problem = `${untreated(unknown)}, since too few levels of ${subject} have every measure.`;
    diagnostics.push(warning("sphericity-assumed", problem));
  }
  return { sphericity, diagnostics };
}
