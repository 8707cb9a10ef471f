// Harrell, Califf, Pryor, Lee and Rosati (1982), "Evaluating the yield of medical tests". The pairs are counted in a tree
// of partial sums: Fenwick (1994), "A new data structure for cumulative frequency tables".
import { ranksOf } from "../../describe/index.js";
import { type RiskSets, sweepBackwards } from "./risk-sets.js";

/**
 * Of the pairs in which one row is known to have outlived the other, the share in which it had the lower risk. A tie in
 * risk counts as half. `risks` and `weights` go by place. It is `NaN` where there is no such pair.
 */
export function concordanceOf(sets: RiskSets, risks: Float64Array, weights?: Float64Array): number {
  const { ranks } = ranksOf(risks, "min");
  const tree = new Float64Array(risks.length + 1);
  const atRank = new Float64Array(risks.length + 1);
  let [survivors, pairs, agreeing] = [0, 0, 0];

  const change = (place: number, sign: number): void => {
    const weight = sign * (weights?.[place] ?? 1);
    survivors += weight;
    atRank[ranks[place]] += weight;
    for (let node = ranks[place] | 0; node < tree.length; node += node & -node) tree[node] += weight;
  };
  sweepBackwards(sets, change, (moment) => {
    for (let place = sets.starts[moment]; place < sets.eventEnds[moment]; place++) {
      let lower = atRank[ranks[place]] / 2;
      for (let node = (ranks[place] - 1) | 0; node > 0; node -= node & -node) lower += tree[node];
      const weight = weights?.[place] ?? 1;
      agreeing += weight * lower;
      pairs += weight * survivors;
    }
  });
  return agreeing / pairs;
}
