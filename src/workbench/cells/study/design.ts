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

/**
 * The column, such as the donor, whose every level has samples of more than one condition. A comparison that ignored
 * it would count the differences between its levels as noise. Of several, it is the one with most levels.
 */
export function pairingColumn({ design }: Pick<CellReview, "design">, condition: string): string | undefined {
  const conditions = factor(design[condition]);
  const samples = conditions.codes.length;
  const candidates = Object.keys(design).flatMap((name) => {
    const { codes } = factor(design[name]);
    const levels = [...new Set(codes)];
    const isPaired = (level: number): boolean =>
      new Set(conditions.codes.filter((_, at) => codes[at] === level)).size > 1;
    const leavesError = levels.length + new Set(conditions.codes).size <= samples;
    return levels.length > 1 && !levels.includes(-1) && leavesError && levels.every(isPaired) ? { name, levels } : [];
  });
  return candidates.sort((a, b) => b.levels.length - a.levels.length).at(0)?.name;
}
