// A classifier gives every cell one of its types. This finds the groups of cells that are none of them.
// Each data set's genes are judged against its own other groups, so what a batch does to all cells alike does not count.
import { medianOf, sumOf } from "../../describe/index.js";

/** How many of a group's strongest markers are looked at. */
const MARKERS = 30;

/** A marker has at least this many times the rate of the typical other group, once `FLOOR` is added to both. */
const LEAST_RATIO = 3;

/** In counts of 10,000. Below it, a rate is mostly noise and loose RNA. */
const FLOOR = 0.5;

/** Markers count as agreeing until there is this much evidence, in units of log ratio: one or two weak ones decide nothing. */
const BENEFIT_OF_DOUBT = 3;

/**
 * From 0 to 1 for each group: whether the types that its cells were given have its markers, and whether it has theirs. The
 * rates are over the same genes, and `votes` is groups × types.
 */
export function fitsOf(groups: Float64Array[], types: Float64Array[], votes: Int32Array[]): number[] {
  return groups.map((seen, group) => {
    const cells = sumOf(Float64Array.from(votes[group]));
    const expected = seen.map(
      (_, gene) => types.reduce((sum, rates, type) => sum + rates[gene] * votes[group][type], 0) / cells,
    );
    const main = votes[group].indexOf(Math.max(...votes[group]));
    const [otherGroups, otherTypes] = [groups.toSpliced(group, 1), types.toSpliced(main, 1)];
    return Math.min(agreement(seen, otherGroups, expected), agreement(expected, otherTypes, seen));
  });
}

/** How far `counterpart` has the genes that mark `own` off from the `others` of its data set. */
function agreement(own: Float64Array, others: Float64Array[], counterpart: Float64Array): number {
  if (others.length === 0) return 1;
  const markers: { gene: number; strength: number }[] = [];
  for (const [gene, rate] of own.entries()) {
    if (rate + FLOOR < LEAST_RATIO * FLOOR) continue;
    const ratio = (rate + FLOOR) / (medianOf(Float64Array.from(others, (rates) => rates[gene])) + FLOOR);
    if (ratio >= LEAST_RATIO) markers.push({ gene, strength: Math.log(ratio) });
  }
  let [agreed, all] = [BENEFIT_OF_DOUBT, BENEFIT_OF_DOUBT];
  for (const { gene, strength } of markers.sort((a, b) => b.strength - a.strength).slice(0, MARKERS)) {
    // On the scale of logarithms, the part of the marker's rise that the counterpart lacks.
    const lack = Math.log((own[gene] + FLOOR) / (counterpart[gene] + FLOOR));
    agreed += strength - Math.max(0, Math.min(strength, lack));
    all += strength;
  }
  return agreed / all;
}
