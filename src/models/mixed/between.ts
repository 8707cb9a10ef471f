// An effect that differs only between groups, such as the diet of a mouse, is known no better than the groups' variance
// is. So it is tested on as many degrees of freedom as the groups leave, and any other by z: the between-within method
// of Schluchter and Elashoff (1990), "Small-sample adjustments to tests with unbalanced repeated measures assuming
// several covariance structures".
import type { Matrix } from "../../core/index.js";
import { columnOf } from "../../describe/index.js";
import { euclideanLength, matmul, multiply, svd, transpose } from "../../linalg/index.js";
import { designColumns } from "../design/design.js";
import type { ModelFrame } from "../design/frame.js";
import { type Groups, isSameWithinGroups } from "../design/groupings.js";
import type { Freedom } from "../fit/contract.js";
import { bindColumns, times } from "../fit/matrices.js";
import { orthonormalized } from "../fit/triangle.js";
import type { RandomTerm } from "./terms.js";

/** A combination of the columns lies between the groups if less than this share of its length varies within them. */
const WITHIN = 1e-6;

/** The combinations of the columns of `x` that are a multiple of `effect` in each group. They are orthonormal. */
function combinationsBetween(x: Matrix, effect: Float64Array, { codes, levels }: Groups): Float64Array[] {
  const { cols, data } = x;
  const [squares, products] = [new Float64Array(levels.length), new Float64Array(levels.length * cols)];
  codes.forEach((code, row) => {
    squares[code] += effect[row] ** 2;
    for (let col = 0; col < cols; col++) products[code * cols + col] += effect[row] * data[row * cols + col];
  });
  const within = data.slice();
  codes.forEach((code, row) => {
    const share = effect[row] && effect[row] / squares[code];
    for (let col = 0; col < cols; col++) within[row * cols + col] -= share * products[code * cols + col];
  });
  const { d, v } = svd({ ...x, data: within });
  const combinations = Array.from(d, (_, k) => columnOf(v, k));
  return combinations.filter((own, k) => d[k] < WITHIN * euclideanLength(times(x, own)));
}

/** `columns` are the fixed ones that are not aliased, and `inverse` is the root of their coefficients' covariance. */
export function freedomBetween(
  caller: string,
  terms: RandomTerm[],
  frame: ModelFrame,
  { columns, inverse }: { columns: Float64Array[]; inverse: Matrix },
): Freedom {
  const slopes: Matrix[] = [];
  if (columns.length === 0) return { df: Infinity, slopes };
  // The coefficients of these columns are independent, so a subspace of them holds a share of any estimate's variance.
  const whitened = matmul(bindColumns(caller, columns, frame.rows), inverse);
  const outer: { codes: Int32Array; df: number }[] = [];
  let claimed: Float64Array[] = [];
  // An effect belongs to the grouping with the fewest levels that it lies between.
  for (const [name, groups] of new Map(terms.toReversed().map((term) => [term.name, term]))) {
    const effects = terms.flatMap((term) => (term.name === name ? designColumns(caller, term.design, frame) : []));
    const between = effects.map((effect) => combinationsBetween(whitened, effect, groups));
    const spent = outer.reduce((sum, { codes, df }) => (isSameWithinGroups(groups, codes) ? sum + df : sum), 0);
    const df = Math.max(groups.levels.length - Math.max(...between.map(({ length }) => length)) - spent, 1);
    outer.push({ codes: groups.codes, df });

    const earlier = claimed.length;
    claimed = orthonormalized(caller, [...claimed, ...between.flat()], columns.length);
    if (claimed.length === earlier) continue;
    const basis = bindColumns(caller, claimed.slice(earlier), columns.length);
    slopes.push(multiply(matmul(basis, transpose(basis)), 1 / Math.sqrt(df)));
  }
  return { df: Infinity, slopes };
}
