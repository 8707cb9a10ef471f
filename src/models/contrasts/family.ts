// A family of comparisons between means, tested together.
import {
  countOf,
  type Diagnostic,
  EigengeneError,
  listSome,
  set,
  type Steps,
  warning,
  type Words,
} from "../../core/index.js";
import { largestCorrelatedT, largestPairwiseT, type LargestT, tCdf } from "../../distributions/index.js";
import { pAdjust, type PAdjustMethod } from "../../inference/index.js";
import { dotOf, euclideanLength } from "../../linalg/index.js";
import { criticalValue } from "../fit/coefficients.js";
import { combine, type Estimand, estimateOf } from "../fit/estimand.js";
import { inestimableWarnings } from "./fits.js";
import type { BoundedEstimate } from "./scale.js";

/** `"dunnett"` and `"mvt"` are the same: the multivariate t distribution, with the comparisons' own correlations. */
export type Adjustment = "tukey" | "dunnett" | "mvt" | "sidak" | PAdjustMethod;

/** The indices of some means, and the weight of each. */
export interface Weighting {
  contrast: string;
  means: number[];
  weights: number[];
}

export interface Tested extends BoundedEstimate {
  contrast: string;
  statistic: number;
  pValue: number;
  pAdj: number;
}

export interface Testing {
  caller: string;
  /** That of the fit's `Freedom`. */
  df: number;
  adjust: Adjustment;
  level: number;
  /** The distributions met so far. Families often share one. */
  known: Map<string, LargestT>;
}

/** What a |t| of some degrees of freedom is referred to. */
interface Reference {
  critical: number;
  tail?: (t: number) => number;
}

/** The pairs grow with the square of this. */
export const MOST_PAIRED = 200;

/** The lattice's work grows with the square of this, and more. */
const MOST_CORRELATED = 200;

/** More tests than this with the same degrees of freedom pay for a table of their distribution. */
const FEW_TESTS = 300;

const TESTS_PER_STEP = 500;

/** Each mean less each one before it. `sign` stands between their labels. */
export function pairsOf(labels: string[], sign: string): Weighting[] {
  return labels.flatMap((_, first) =>
    labels.slice(first + 1).map((_, k) => difference(labels, first + 1 + k, first, sign)),
  );
}

export function difference(labels: string[], own: number, other: number, sign: string): Weighting {
  return { contrast: labels[own] + sign + labels[other], means: [own, other], weights: [1, -1] };
}

export function tooManyMeans(caller: string, name: string, ...remedies: Words[]): EigengeneError {
  const problem = `${name} has over ${MOST_PAIRED} means to compare.`;
  return new EigengeneError("limit-exceeded", caller, problem, [...remedies, "merge levels"]);
}

function estimandOf(means: Estimand[], weighting: Weighting): Estimand {
  return combine(
    weighting.means.map((index) => means[index]),
    weighting.weights,
  );
}

/** The distribution of the family's largest |t|, for the adjustments that go by it. */
function largestOf(means: Estimand[], family: Weighting[], { caller, adjust, known }: Testing): LargestT | undefined {
  const recall = (key: string, make: () => LargestT): LargestT => {
    const distribution = known.get(key) ?? make();
    known.set(key, distribution);
    return distribution;
  };
  if (family.length < 2) return undefined;
  if (adjust === "tukey") {
    const count = new Set(family.flatMap((weighting) => weighting.means)).size;
    return recall(String(count), () => largestPairwiseT(count));
  }
  if (adjust !== "dunnett" && adjust !== "mvt") return undefined;
  if (family.length > MOST_CORRELATED) {
    const problem = `the multivariate t takes up to ${MOST_CORRELATED} comparisons, but there are ${family.length}.`;
    throw new EigengeneError("limit-exceeded", caller, problem, [set("adjust", "holm")]);
  }
  const directions = family.map((weighting) => {
    const { root } = estimandOf(means, weighting);
    const length = euclideanLength(root);
    return root.map((entry) => entry / length);
  });
  const correlations = directions.map((own) => Float64Array.from(directions, (other) => dotOf(own, other)));
  const key = correlations.map((row) => row.map((entry) => Math.round(entry * 1e10))).join();
  return recall(key, () => largestCorrelatedT(correlations));
}

/** The confidence level of each interval. The stepwise methods have none of their own, and take Bonferroni's. */
function levelOfEach({ adjust, level }: Testing, count: number): number {
  if (adjust === "none") return level;
  return adjust === "sidak" ? level ** (1 / count) : 1 - (1 - level) / count;
}

function adjustByCount(pValues: number[], adjust: Adjustment): ArrayLike<number> {
  if (adjust === "sidak") return pValues.map((p) => -Math.expm1(pValues.length * Math.log1p(-p)));
  return adjust === "tukey" || adjust === "dunnett" || adjust === "mvt"
    ? pValues
    : pAdjust(pValues, { method: adjust });
}

/** A comparison that the data do not determine, or that has no error, is not tested and does not count. */
export function* testFamily(step: string, means: Estimand[], family: Weighting[], testing: Testing): Steps<Tested[]> {
  const rows = family.map((weighting): Tested => {
    const { estimate, stdError, df } = estimateOf(estimandOf(means, weighting), testing.df);
    const statistic = stdError > 0 ? estimate / stdError : NaN;
    const pValue = stdError > 0 ? 2 * tCdf(-Math.abs(statistic), df) : NaN;
    const { contrast } = weighting;
    return { contrast, estimate, stdError, df, statistic, pValue, pAdj: NaN, lower: estimate, upper: estimate };
  });
  const tested = rows.filter(({ stdError }) => stdError > 0);
  const largest = largestOf(
    means,
    family.filter((_, k) => rows[k].stdError > 0),
    testing,
  );
  const adjusted = adjustByCount(
    tested.map(({ pValue }) => pValue),
    testing.adjust,
  );
  const dfs = new Set(tested.map(({ df }) => df));
  const often = tested.length > FEW_TESTS * dfs.size;
  const referenceOf = (df: number): Reference => ({
    critical: largest?.critical(1 - testing.level, df) ?? criticalValue(levelOfEach(testing, tested.length), df),
    tail: largest?.tailOf(df, often),
  });
  const references = new Map<number, Reference>();
  for (const [k, row] of tested.entries()) {
    const { statistic, df, stdError, pValue } = row;
    const { critical, tail } = references.get(df) ?? referenceOf(df);
    references.set(df, { critical, tail });
    row.pAdj = tail ? Math.max(tail(Math.abs(statistic)), pValue) : adjusted[k];
    row.lower -= critical * stdError;
    row.upper += critical * stdError;
    const done = k + 1;
    if (done % TESTS_PER_STEP === 0 || done === tested.length) yield { step, done, total: tested.length };
  }
  return rows;
}

/** Explains each `NaN` among some comparisons. */
export function untestedWarnings(rows: (Tested & { by?: string })[]): Diagnostic[] {
  const namesWhere = (test: (stdError: number) => boolean): string[] =>
    rows
      .filter((row) => test(row.stdError))
      .map(({ contrast, by }) => (by === undefined ? contrast : `${contrast} in ${by}`));
  const exact = namesWhere((stdError) => stdError === 0);
  const problem = `The model leaves no error in ${countOf(exact.length, "comparison")}, so there is no test: ${listSome(exact)}.`;
  return [
    ...inestimableWarnings("comparison", namesWhere(Number.isNaN)),
    ...(exact.length > 0 ? [warning("no-variance", problem)] : []),
  ];
}
