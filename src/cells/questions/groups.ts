// The groups of cells that a question is asked of.
import { countOf, countsOf, EigengeneError, type Factor, readFactor, rowsByCode, say } from "../../core/index.js";
import { withUsedLevels } from "../../io/index.js";
import { MOST_GROUPS } from "../markers/groups.js";
import type { Context } from "../step.js";

/** The kept cells' labels in a column. Every level has a cell, and a cell without a label has the code -1. */
export function groupsBy(context: Context, column: string): Factor {
  const { caller } = context;
  const groups = withUsedLevels(readFactor(caller, column, context.column(column)));
  const count = groups.levels.length;
  if (count > 0 && count <= MOST_GROUPS) return groups;
  const problem = say`by ${{ column }} the kept cells are in ${countOf(count, "group")}, and there must be from 1 to ${countOf(MOST_GROUPS, "group")}.`;
  throw new EigengeneError(count === 0 ? "degenerate-data" : "limit-exceeded", caller, problem, [
    "name an annotation such as the cell type",
  ]);
}

/** All the kept cells as one group. */
export function oneGroup(context: Context): Factor {
  return { kind: "factor", levels: ["all"], codes: new Int32Array(context.view().cells) };
}

/** How many cells each group has. */
export function sizesOf({ levels, codes }: Pick<Factor, "levels" | "codes">, rows?: Int32Array): Int32Array {
  const own = rows?.map((row) => codes[row]) ?? codes;
  return countsOf(
    own.filter((code) => code >= 0),
    levels.length,
  );
}

/** The rows of each of so many groups. A row whose code is -1 is in none. */
export function rowsOfGroups(codes: Int32Array, groups: number): Int32Array[] {
  const shifted = codes.map((code) => code + 1);
  return rowsByCode(shifted, groups + 1).slice(1);
}
