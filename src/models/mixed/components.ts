// The effects of a fit as its result has them. The random ones are taken back from the standard form to the variables' own units.
import { type Diagnostic, fact, type Matrix, say, warning } from "../../core/index.js";
import { rowsOf } from "../../describe/index.js";
import { dotOf, euclideanLength, matmul, multiply, transpose } from "../../linalg/index.js";
import { type Coefficient, coefficientRow } from "../fit/coefficients.js";
import type { Freedom } from "../fit/contract.js";
import { degreesOfFreedom } from "../fit/estimand.js";
import { spreadOverColumns, type Triangle } from "../fit/least-squares.js";
import { standardErrors } from "../fit/triangle.js";
import type { MixedProblem, StandardTerm } from "./problem.js";
import type { Curvature } from "./satterthwaite.js";
import type { Candidate } from "./search.js";

export interface MixedCoefficient extends Coefficient {
  /** The degrees of freedom of its t test. `Infinity` makes that a z test. */
  df: number;
}

/** How much one effect varies between the levels of a grouping. */
export interface VarianceComponent {
  group: string;
  term: string;
  sd: number;
}

/** One random term of a fit. */
export interface RandomBlock {
  /** The grouping's name. A second term of the same grouping is `"g.1"`. */
  group: string;
  /** The grouping's name, without such a number. */
  grouping: string;
  /** Effects × effects. An effect that does not vary has `NaN` with the others. */
  correlation: Matrix;
  /** Levels × effects: the conditional modes, like R's `ranef`. */
  modes: Matrix;
  /** Whether a variance is zero, or one effect follows from the others. */
  singular: boolean;
}

export function describeFixed(
  names: string[],
  estimates: Float64Array,
  { triangle, sigma, freedom }: { triangle: Triangle; sigma: number; freedom: Freedom },
): MixedCoefficient[] {
  const errors = standardErrors(triangle, sigma);
  const dfs = spreadOverColumns(triangle.kept, names.length, degreesOfFreedom(triangle.inverse, freedom));
  return names.map((name, col) => ({ ...coefficientRow(name, estimates[col], errors[col], dfs[col]), df: dfs[col] }));
}

function blockOf(factor: Matrix, { firstColumn, basis }: StandardTerm): Matrix {
  const rows = rowsOf(factor).slice(firstColumn, firstColumn + basis.cols);
  return {
    ...basis,
    data: Float64Array.from(rows.flatMap((row) => [...row.subarray(firstColumn, firstColumn + basis.cols)])),
  };
}

function correlationOf(root: Matrix, names: string[]): Matrix {
  const directions = rowsOf(root).map((row) => multiply(row, 1 / euclideanLength(row)));
  const entries = directions.flatMap((a) =>
    directions.map((b) => (a === b ? 1 : Math.max(-1, Math.min(dotOf(a, b), 1)))),
  );
  return { ...root, data: Float64Array.from(entries), rowNames: [...names], colNames: [...names] };
}

/** `spherical` has the modes of the standard form, by their places in the elimination. */
export function describeRandom(
  { terms, unit, elimination }: Pick<MixedProblem, "terms" | "unit" | "elimination">,
  { factor, sigma }: Pick<Candidate, "factor" | "sigma">,
  spherical: Float64Array,
): { randomEffects: VarianceComponent[]; random: RandomBlock[] } {
  const randomEffects: VarianceComponent[] = [];
  const random = terms.map((term, index) => {
    const { name, levels, basis, firstEffect } = term;
    const earlier = terms.slice(0, index).filter((other) => other.name === name).length;
    const group = earlier > 0 ? `${name}.${earlier}` : name;
    const names = term.design.columnNames;
    const block = blockOf(factor, term);
    const root = matmul(basis, block);
    rowsOf(root).forEach((row, k) =>
      randomEffects.push({ group, term: names[k], sd: unit * sigma * euclideanLength(row) }),
    );

    const places = elimination.places.subarray(firstEffect, firstEffect + levels.length * names.length);
    const own = {
      rows: levels.length,
      cols: names.length,
      data: Float64Array.from(places, (at) => unit * spherical[at]),
    };
    return {
      group,
      grouping: name,
      correlation: correlationOf(root, names),
      modes: {
        ...matmul(own, transpose(root)),
        rowNames: levels.map((level) => level.join(":")),
        colNames: [...names],
      },
      singular: rowsOf(block).some((row, k) => row[k] === 0),
    };
  });
  return { randomEffects, random };
}

export function covarianceWarnings(
  random: RandomBlock[],
  { converged, flat }: Omit<Curvature, "freedom">,
): Diagnostic[] {
  const singular = random.filter((block) => block.singular).map((block) => block.group);
  const warnings = singular.map((group) => {
    const problem = say`a variance of ${fact("group", group, group)} is estimated as 0, or its effects as perfectly correlated`;
    return warning("singular-fit", say`Singular fit: ${problem}.`);
  });
  const remedy = "use fewer random effects";
  if (!converged) {
    warnings.push(warning("not-converged", "The search did not converge, so the estimates are unreliable.", remedy));
  } else if (flat) {
    warnings.push(
      warning("flat-likelihood", "The data do not determine every variance: other values fit as well.", remedy),
    );
  }
  return warnings;
}
