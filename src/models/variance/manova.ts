// The four statistics and their F approximations: Rencher (2002), "Methods of Multivariate Analysis", section 6.1.
import {
  diagnosed,
  type Diagnosed,
  EigengeneError,
  inCode,
  is,
  type Matrix,
  type ModelData,
  type Numbers,
  type ProgressListener,
  readOptions,
  type Rules,
  set,
  warning,
} from "../../core/index.js";
import { fCdf } from "../../distributions/index.js";
import { euclideanLength, matmul, svd, transpose } from "../../linalg/index.js";
import { designColumns } from "../design/design.js";
import { readModel, responseOf } from "../design/model.js";
import { ALIAS_TOLERANCE } from "../fit/aliasing.js";
import { countObservations } from "../fit/gaussian.js";
import { leastSquares, type LeastSquares } from "../fit/least-squares.js";
import { shiftResponse } from "../linear/lm.js";
import { effectsOfTerm } from "./table.js";

export type ManovaTest = "Pillai" | "Wilks" | "Hotelling-Lawley" | "Roy";

export interface ManovaOptions {
  /**
   * `"Pillai"`, the default, bears unequal covariances best. `"Roy"` has most power where the groups differ along one
   * line, but its p-value is only a lower bound. For a term of one degree of freedom all four agree.
   */
  test?: ManovaTest;
  /** A weight for each row of the data, inversely proportional to its variance. */
  weights?: Numbers;
  onProgress?: ProgressListener;
}

export interface ManovaRow {
  term: string;
  df: number;
  /** That of the `test`. */
  statistic: number;
  /** The statistic as an F on `numDf` and `denDf`. With too few rows it is `NaN`, with a warning. */
  approxF: number;
  numDf: number;
  denDf: number;
  pValue: number;
}

export interface ManovaResult extends Diagnosed {
  kind: "manova";
  formula: string;
  test: ManovaTest;
  table: ManovaRow[];
  dfResidual: number;
  n: number;
  omitted: number;
}

const MANOVA_OPTIONS = {
  test: is.oneOf("Pillai", "Wilks", "Hotelling-Lawley", "Roy").or("Pillai"),
  weights: is.data().optional(),
  onProgress: is.progress(),
} satisfies Rules<ManovaOptions>;

/** `roots` are the eigenvalues of E⁻¹H that may be positive, largest first. F is `ratio * denDf / numDf`. */
type Criterion = (
  roots: Float64Array,
  responses: number,
  df: number,
  dfResidual: number,
) => { statistic: number; ratio: number; numDf: number; denDf: number };

const CRITERIA: Record<ManovaTest, Criterion> = {
  Pillai(roots, responses, df, dfResidual) {
    const statistic = roots.reduce((sum, root) => sum + root / (1 + root), 0);
    const complement = roots.reduce((sum, root) => sum + 1 / (1 + root), 0);
    const denDf = roots.length * (dfResidual - responses + roots.length);
    return { statistic, ratio: statistic / complement, numDf: responses * df, denDf };
  },
  Wilks(roots, responses, df, dfResidual) {
    const logInverse = roots.reduce((sum, root) => sum + Math.log1p(root), 0);
    const numDf = responses * df;
    const power = numDf > 2 ? Math.sqrt((numDf ** 2 - 4) / (responses ** 2 + df ** 2 - 5)) : 1;
    const denDf = (dfResidual - (responses - df + 1) / 2) * power - (numDf - 2) / 2;
    return { statistic: Math.exp(-logInverse), ratio: Math.expm1(logInverse / power), numDf, denDf };
  },
  "Hotelling-Lawley"(roots, responses, df, dfResidual) {
    const statistic = roots.reduce((sum, root) => sum + root, 0);
    const denDf = roots.length * (dfResidual - responses - 1) + 2;
    return { statistic, ratio: statistic / roots.length, numDf: responses * df, denDf };
  },
  Roy([largest], responses, df, dfResidual) {
    const numDf = Math.max(responses, df);
    return { statistic: largest, ratio: largest, numDf, denDf: dfResidual - numDf + df };
  },
};

/** The inverse of the triangular root of E, the residuals' cross-products. */
function whitener({ effects, remainders }: LeastSquares, names: string[], dfResidual: number): Matrix {
  if (dfResidual < names.length) {
    const problem = `${names.length} responses need as many residual degrees of freedom, but there are ${dfResidual}`;
    throw new EigengeneError("degenerate-data", "manova", `${problem}. Use fewer responses or terms.`);
  }
  const { kept, inverse } = leastSquares("manova", remainders, [remainders[0]]);
  const dependent = remainders.findIndex((remainder, k) => {
    return !kept.includes(k) || euclideanLength(remainder) <= ALIAS_TOLERANCE * euclideanLength(effects[k]);
  });
  if (dependent < 0) return inverse;
  const message = `the response ${names[dependent]} is linearly dependent on the terms and the other responses.`;
  throw new EigengeneError("degenerate-data", "manova", `${message} Leave it out.`);
}

/**
 * A multivariate analysis of variance of `cbind(a, b) ~ group`, like R's `manova` with its `summary`. Terms are tested
 * in their order, on the rows that are complete in all responses. It throws if a response follows from the terms and
 * the other responses, or if there are more responses than residual degrees of freedom.
 *
 * @example
 * manova("cbind(a, b) ~ g", { a: [1, 3, 2, 6, 8, 5], b: [2, 1, 4, 3, 7, 6], g: ["x", "x", "x", "y", "y", "y"] }).table
 */
export function manova(formula: string, data: ModelData, options?: ManovaOptions): ManovaResult {
  const { test, weights, onProgress } = readOptions("manova", options, MANOVA_OPTIONS);
  const model = readModel("manova", formula, data, { weights });
  const { design, frame, diagnostics } = model;
  const response = responseOf(model);
  if (response.kind !== "numeric" || response.columns.length < 2) {
    const message = 'it needs two or more numeric responses, as in "cbind(a, b) ~ group".';
    throw new EigengeneError("invalid-argument", "manova", message, [inCode("for one, use aov")]);
  }
  const responses = response.columns.map((column) => shiftResponse(model, column).shifted);
  const columns = designColumns("manova", design, frame);
  const fit = leastSquares("manova", columns, responses, { weights: frame.weights, onProgress });
  const n = countObservations(frame);
  const dfResidual = n - fit.kept.length;
  const whiten = whitener(fit, response.suffixes, dfResidual);

  const table = design.terms.flatMap(({ label }, term) => {
    const effects = fit.effects.map((rotated) => effectsOfTerm(design, term, fit.kept, rotated));
    const df = effects[0].length;
    if (df === 0) return [];
    const roots = svd(matmul(transpose(effects), whiten)).d.map((value) => value ** 2);
    const { statistic, ratio, numDf, denDf } = CRITERIA[test](roots, responses.length, df, dfResidual);
    if (denDf <= 0) {
      const problem = `There are too few rows for the ${test} test of ${label}.`;
      diagnostics.push(warning("too-few-rows", problem, set("test", "Pillai")));
    }
    const approxF = denDf > 0 ? (ratio * denDf) / numDf : NaN;
    return [{ term: label, df, statistic, approxF, numDf, denDf, pValue: fCdf(approxF, numDf, denDf, false) }];
  });
  return { kind: "manova", formula, test, table, dfResidual, n, omitted: frame.omitted, ...diagnosed(diagnostics) };
}
