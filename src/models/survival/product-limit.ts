// Kaplan and Meier (1958), "Nonparametric estimation from incomplete observations".
import type { FollowUp } from "../design/follow-up.js";
import { type RiskSets, riskSetsOf, sweepBackwards } from "./risk-sets.js";

/** Each vector has an entry for each moment. */
export interface ProductLimit {
  atRisk: Float64Array;
  events: Float64Array;
  /** The share of the stratum that survives until just before the moment, and past it. */
  before: Float64Array;
  survival: Float64Array;
}

/** `weights` go by place. */
export function productLimit(sets: RiskSets, weights?: Float64Array): ProductLimit {
  const { times, strata, starts, eventEnds } = sets;
  const [atRisk, events, before, survival] = [0, 1, 2, 3].map(() => new Float64Array(times.length));
  let survivors = 0;
  const change = (place: number, sign: number): number => (survivors += sign * (weights?.[place] ?? 1));
  sweepBackwards(sets, change, (moment) => {
    for (let place = starts[moment]; place < eventEnds[moment]; place++) events[moment] += weights?.[place] ?? 1;
    atRisk[moment] = survivors + events[moment];
  });
  for (let moment = 0; moment < times.length; moment++) {
    before[moment] = moment > 0 && strata[moment] === strata[moment - 1] ? survival[moment - 1] : 1;
    survival[moment] = (before[moment] * (atRisk[moment] - events[moment])) / atRisk[moment];
  }
  return { atRisk, events, before, survival };
}

/** The moments of a stratum run from the first of these up to the second. */
export function momentsOfStratum({ strata }: RiskSets, stratum: number): [number, number] {
  const first = strata.indexOf(stratum);
  return first < 0 ? [0, 0] : [first, strata.lastIndexOf(stratum) + 1];
}

/** Each row's events less those that equal hazards would give it. A variable's product with these is its log-rank score. */
export function logRankScores(followUp: FollowUp): Float64Array {
  const sets = riskSetsOf(followUp);
  const { atRisk, events } = productLimit(sets);
  const scores = followUp.status.slice();
  const hazards = new Float64Array(events.length + 1);
  for (let moment = 0; moment < events.length; moment++) {
    hazards[moment + 1] = hazards[moment] + events[moment] / atRisk[moment];
    for (let place = sets.starts[moment]; place < sets.starts[moment + 1]; place++) {
      scores[sets.order[place]] -= hazards[moment + 1] - hazards[sets.firsts[place]];
    }
  }
  return scores;
}
