import {
  countsOf,
  EigengeneError,
  isFactor,
  type Labels,
  type Matrix,
  readFactor,
  refuseOptions,
  requireSameLength,
} from "../../core/index.js";
import { crossTable } from "../numerics/cross-table.js";

/**
 * Counts each level of `a`, in one row, like R's `table`. With `b`, of the same length, it counts each pair of levels:
 * those of `a` are the rows. Missing values are left out. A third factor is an error.
 *
 * @example
 * table(["drug", "drug", "placebo"], [true, false, false])
 */
export function table(a: Labels, b?: Labels, ...more: never[]): Matrix {
  if (!isFactor(more[0])) refuseOptions("table", more);
  if (more.length > 0) {
    const message = "only one or two factors can be crossed, and there are no options.";
    throw new EigengeneError("invalid-argument", "table", `${message} Make a table for each level of a third.`);
  }
  const first = readFactor("table", "a", a);
  if (b !== undefined) {
    const second = readFactor("table", "b", b);
    requireSameLength("table", { a: first.codes, b: second.codes });
    return crossTable("table", first, second);
  }
  const data = Float64Array.from(countsOf(first.codes, first.levels.length));
  return { rows: 1, cols: data.length, data, colNames: [...first.levels] };
}
