// Rewrites a design so that the tested sums of its coefficients are the coefficients of its last columns.
import { EigengeneError, say, show, warning } from "../../core/index.js";
import { designColumns } from "../design/design.js";
import { leastSquares } from "../fit/least-squares.js";
import type { Hypothesis } from "./hypothesis.js";
import type { Study } from "./study.js";

export interface Arrangement {
  /** Independent columns that span the design, with the tested ones last. */
  columns: Float64Array[];
  /** How many are tested. */
  tested: number;
  /** The name of the last. */
  coefficient: string;
  /** Whether the test is of a mean against 0, and not of a difference. */
  testsLevel: boolean;
}

/** A difference that keeps less than this share of its parts is what rounding left of 0. */
const CANCELLED = 1e-12;

export function arrangeDesign({ caller, model, diagnostics }: Study, hypothesis: Hypothesis): Arrangement {
  const { design, weights, coefficient } = hypothesis;
  let all = designColumns(caller, design, model.frame);
  // Several weights are always of different columns, so each can be dealt with by itself.
  const pivots = weights.map((weight) => {
    const pivot = weight.reduce((best, value, column) => (Math.abs(value) > Math.abs(weight[best]) ? column : best), 0);
    // With γ = Σ wₖβₖ in place of the pivot's β, its column becomes x / w, and each other loses wₖ times that.
    const tested = all[pivot].map((value) => value / weight[pivot]);
    all = all.map((column, k) =>
      k === pivot ? tested : weight[k] === 0 ? column : withoutMultiple(column, weight[k], tested),
    );
    return pivot;
  });

  const order = [...all.keys()].filter((column) => !pivots.includes(column)).concat(pivots);
  const ordered = order.map((column) => all[column]);
  const { rows } = model.frame;
  const { kept, effects } = leastSquares(caller, ordered, [new Float64Array(rows).fill(1)]);
  const tested = kept.filter((k) => pivots.includes(order[k])).length;
  if (tested === 0) {
    const problem = `${show(coefficient)} cannot be estimated, because it is confounded with the rest of the design`;
    throw new EigengeneError("degenerate-data", caller, `${problem}. Leave out the terms that determine it.`);
  }
  const aliased = order.filter((_, k) => !kept.includes(k)).map((column) => design.columnNames[column]);
  if (aliased.length > 0) {
    diagnostics.push(warning("aliased", say`Left out, because other columns determine them: ${{ terms: aliased }}.`));
  }
  const last = weights.length > 1 ? design.columnNames[order[kept[kept.length - 1]]] : coefficient;
  // A difference does not change when every sample gains the same.
  const testsLevel = effects[0].slice(kept.length - tested, kept.length).some((effect) => effect ** 2 > 1e-6 * rows);
  return { columns: kept.map((k) => ordered[k]), tested, coefficient: last, testsLevel };
}

function withoutMultiple(column: Float64Array, factor: number, other: Float64Array): Float64Array {
  return column.map((value, row) => {
    const difference = value - factor * other[row];
    return Math.abs(difference) < CANCELLED * Math.abs(value) ? 0 : difference;
  });
}
