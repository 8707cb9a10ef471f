// A mixed model in standard form. Under the weights, the fixed columns are orthonormal, the response is what least
// squares leaves of it, and each random term's columns are orthogonal with mean square 1. The likelihood is the same but
// for a constant, so the search is alike whatever the variables' units and origins. The rows are condensed, and
// have taken up their weights.
import { EigengeneError, type Matrix, type Steps } from "../../core/index.js";
import { sumOf } from "../../describe/index.js";
import { euclideanLength, matmul } from "../../linalg/index.js";
import { designColumns } from "../design/design.js";
import type { ModelFrame } from "../design/frame.js";
import { type Model, numericResponse } from "../design/model.js";
import { weighted } from "../fit/gaussian.js";
import { leastSquares, type LeastSquares } from "../fit/least-squares.js";
import { bindColumns } from "../fit/matrices.js";
import { inBasis, linearPredictor, logDeterminantOf } from "../fit/triangle.js";
import { condenseRows } from "./condense.js";
import { orderColumns } from "./ordering.js";
import type { MixedDesign, RandomDesign } from "./penalized.js";
import type { RandomTerm } from "./terms.js";

export interface StandardTerm extends RandomTerm {
  /** Its columns times this matrix are its standard columns. */
  basis: Matrix;
  /** The first of its columns in `effects`. */
  firstColumn: number;
  /** The first of its random effects among all, which come term by term and then group by group. */
  firstEffect: number;
}

export interface MixedProblem extends MixedDesign {
  caller: string;
  reml: boolean;
  /** The rows of the data, before they were condensed. */
  observations: number;
  /** What the penalised sum of squares is divided by for the residual variance. */
  dfResidual: number;
  /** The least-squares fit without the random terms. */
  ordinary: LeastSquares;
  /** The unit of the standard response. */
  unit: number;
  /** What the deviance is above that of the standard form. */
  devianceShift: number;
  response: Float64Array;
  terms: StandardTerm[];
}

/** Residuals below this share of the response are its rounding errors. */
const EXACT_FIT = 1e-14;

/** The terms, and the standard columns of them all. */
export function standardizeTerms(
  caller: string,
  terms: RandomTerm[],
  frame: ModelFrame,
): [StandardTerm[], Float64Array[]] {
  const effects: Float64Array[] = [];
  let effectCount = 0;
  const standard = terms.map((term) => {
    const columns = designColumns(caller, term.design, frame);
    const { kept, inverse } = leastSquares(caller, columns, [new Float64Array(frame.rows)], { weights: frame.weights });
    const aliased = term.design.columnNames.find((_, col) => !kept.includes(col));
    if (aliased !== undefined) {
      const problem = `the random effect ${aliased} of ${term.name} is zero, or follows from the effects before it`;
      throw new EigengeneError("degenerate-data", caller, `${problem}. Leave it out of the random term.`);
    }
    const basis = { ...inverse, data: inverse.data.map((entry) => entry * Math.sqrt(frame.rows)) };
    const placed = { ...term, basis, firstColumn: effects.length, firstEffect: effectCount };
    effects.push(...inBasis(columns, basis, frame.rows));
    effectCount += columns.length * term.levels.length;
    return placed;
  });
  return [standard, effects];
}

/** The random design of some rows. `origins` has for each a row of the data that is in the same groups. */
export function* placeEffects(
  caller: string,
  terms: StandardTerm[],
  columns: Float64Array[],
  origins: Int32Array,
): Steps<RandomDesign> {
  const effects = bindColumns(caller, columns, origins.length);
  const indices = new Int32Array(effects.data.length);
  for (const { codes, basis, firstColumn, firstEffect } of terms) {
    for (let row = 0; row < origins.length; row++) {
      for (let k = 0; k < basis.cols; k++) {
        indices[row * effects.cols + firstColumn + k] = firstEffect + codes[origins[row]] * basis.cols + k;
      }
    }
  }
  const count = terms.reduce((sum, { levels, basis }) => sum + levels.length * basis.cols, 0);
  const elimination = yield* orderColumns(caller, indices, effects.cols, count);
  return { effects, effectPlaces: indices.map((effect) => elimination.places[effect]), elimination };
}

export function* standardProblem(
  caller: string,
  model: Model,
  random: RandomTerm[],
  reml: boolean,
): Steps<MixedProblem> {
  const { frame } = model;
  const { rows, offset, weights } = frame;
  const observed = numericResponse(caller, model);
  const response = offset ? observed.map((y, row) => y - offset[row]) : observed;
  const columns = designColumns(caller, model.design, frame);
  const ordinary = leastSquares(caller, columns, [response], { weights });
  const { kept, inverse, coefficients, remainders } = ordinary;
  if (euclideanLength(remainders[0]) <= EXACT_FIT * Math.sqrt(rows) * euclideanLength(weighted(response, weights))) {
    const problem = `the fixed effects fit ${model.response} exactly, so there is no variance to share out`;
    throw new EigengeneError("degenerate-data", caller, `${problem}. Check that it varies, or use fewer terms.`);
  }
  const unit = euclideanLength(remainders[0]) / Math.sqrt(rows);
  const residuals = linearPredictor(columns, coefficients[0], { rows }).map((fit, row) => (response[row] - fit) / unit);
  const independent = kept.map((col) => columns[col]);

  const [terms, standardEffects] = standardizeTerms(caller, random, frame);
  const { origins, others, ...condensed } = condenseRows(
    caller,
    terms,
    standardEffects,
    [residuals, ...independent],
    weights,
  );
  const fixed = bindColumns(caller, others.slice(1), origins.length);
  const dfResidual = reml ? rows - kept.length : rows;
  const logWeights = weights ? sumOf(weights.map(Math.log)) : 0;
  return {
    caller,
    reml,
    observations: rows,
    dfResidual,
    ordinary,
    unit,
    devianceShift: 2 * dfResidual * Math.log(unit) - logWeights + (reml ? logDeterminantOf(ordinary) : 0),
    fixed: fixed.cols > 0 ? matmul(fixed, inverse) : fixed,
    response: others[0],
    terms,
    ...(yield* placeEffects(caller, terms, condensed.effects, origins)),
  };
}
