import { factor, type Labels } from "eigengene";
import type { CellReview } from "eigengene/cells";

/** The levels of each column in which the samples differ, other than their names. */
export function varyingColumns({ design }: CellReview): Map<string, string[]> {
  const all = Object.entries(design).map(([name, column]) => [name, levelsOf(column)] as const);
  return new Map(all.filter(([, levels]) => levels.length > 1));
}

/** Those that a sample has. A subset may lack some of the whole study's. */
function levelsOf(column: Labels): string[] {
  const { levels, codes } = factor(column);
  return levels.filter((_, code) => codes.includes(code));
}
