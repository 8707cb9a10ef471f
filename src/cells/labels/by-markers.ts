// A group of cells takes the name of the set whose markers it has most fully. Groups are judged and not single cells, since
// a cell lacks most of its type's markers by chance.
import type { AsyncSteps, Factor } from "../../core/index.js";
import { meanOf } from "../../describe/index.js";
import { sizesOf } from "../questions/groups.js";
import type { FoundSet } from "../questions/sets.js";
import { type Levels, levelsOfGenes } from "../questions/summary.js";
import type { Context } from "../step.js";
import { LEAST_FIT, type GroupLabel, withUnknowns } from "./labelling.js";

/** As shares of the highest mean in any group: up to the first a gene is off, as loose RNA is, and from the second it is on. */
const [OFF, ON] = [0.1, 0.5];

/** The share of cells that must show a gene: one that only some groups have, and one that all have alike. */
const [SHARE_IF_SPECIFIC, SHARE_IF_EVERYWHERE] = [0.1, 0.5];

/** A marker that the data do not list may have another name there, or have been dropped because no cell had it. */
const WEIGHT_OF_MISSING = 0.5;

/** The mean of a smaller group is too noisy to be the measure of the others. */
const FEWEST_CELLS = 10;

export async function* labelByMarkers(context: Context, groups: Factor, sets: FoundSet[]): AsyncSteps<GroupLabel[]> {
  const genes = [...new Set(sets.flatMap((set) => set.genes))];
  const levels = yield* levelsOfGenes(context, genes, groups);
  const sizes = sizesOf(groups);
  const marks = new Map(genes.map((gene, col) => [gene, marksOf(levels, col, sizes)]));

  const likeliest = groups.levels.map((_, group) => {
    const candidates = sets.map(({ name, genes, missing }) => {
      const own = genes.map((gene) => (marks.get(gene) as Mark[])[group]);
      const listed = genes.length / (genes.length + WEIGHT_OF_MISSING * missing);
      const fit = listed * meanOf(Float64Array.from(own, ({ presence }) => presence));
      return { name, fit, merit: fit + meanOf(Float64Array.from(own, ({ distinction }) => distinction)) };
    });
    const fits = ({ fit }: { fit: number }): number => Number(fit > LEAST_FIT);
    const [best, next] = candidates.sort((a, b) => fits(b) - fits(a) || b.merit - a.merit);
    return { label: best.name, fit: best.fit, alternative: next && fits(next) ? next.name : undefined };
  });
  return withUnknowns(likeliest);
}

/** What one gene says of one group. Both are from 0 to 1. */
interface Mark {
  /** Whether the group has the gene. */
  presence: number;
  /** How far it has more of it than the other groups do, which decides among the sets that fit. */
  distinction: number;
}

function marksOf({ means, shares }: Levels, col: number, sizes: Int32Array): Mark[] {
  const cols = means.length / sizes.length;
  const own = Array.from(sizes, (_, group) => means[group * cols + col]);
  const steady = own.filter((_, group) => sizes[group] >= FEWEST_CELLS);
  return own.map((mean, group) => {
    if (mean === 0) return { presence: 0, distinction: 0 };
    const [lowest, highest] = [Math.min(mean, ...steady), Math.max(mean, ...steady)];
    const needed = SHARE_IF_SPECIFIC + ((SHARE_IF_EVERYWHERE - SHARE_IF_SPECIFIC) * lowest) / highest;
    const seen = Math.min(1, shares[group * cols + col] / needed);
    const level = Math.max(0, Math.min(1, (mean / highest - OFF) / (ON - OFF)));
    return { presence: seen * level, distinction: (seen * (mean - lowest)) / highest };
  });
}
