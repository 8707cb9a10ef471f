// Whether a partial likelihood rises for ever along a step: Bryson and Johnson (1981), "The incidence of monotone
// likelihood in the Cox model". It does if the step moves each event at least as far as all who are at risk with it.
import { countBelow } from "../../describe/index.js";
import type { Drift } from "../generalized/irls/separation.js";
import type { RiskSets } from "./risk-sets.js";

/** A step drifts if it takes some event this far ahead of a row at risk, and lets none fall behind by this share of that. */
const LEAST_DRIFT = 1e-3;

/** One that lets none fall behind by this share goes on for ever. Between the two, a row has a huge value. */
const MOST_BACKSLIDING = 1e-8;

/** The most by which a row moves further than an event at which it is at risk. `moves` go by place. */
function largestLead({ starts, eventEnds, firsts }: RiskSets, moves: Float64Array): number {
  // The moments whose least move is below that of all later ones so far, with those moves.
  const [moments, leasts] = [new Float64Array(eventEnds.length), new Float64Array(eventEnds.length)];
  let [size, lead] = [0, 0];
  moments.fill(Infinity);
  for (let moment = 0; moment < eventEnds.length; moment++) {
    let least = Infinity;
    for (let place = starts[moment]; place < eventEnds[moment]; place++) least = Math.min(least, moves[place]);
    while (size > 0 && leasts[size - 1] >= least) moments[--size] = Infinity;
    moments[size] = moment;
    leasts[size++] = least;
    for (let place = starts[moment]; place < starts[moment + 1]; place++) {
      lead = Math.max(lead, moves[place] - leasts[countBelow(moments, firsts[place])]);
    }
  }
  return lead;
}

export function driftOfHazards(sets: RiskSets, moves: Float64Array): Drift {
  const outward = largestLead(
    sets,
    moves.map((move) => -move),
  );
  const backsliding = largestLead(sets, moves);
  if (!(outward > LEAST_DRIFT) || backsliding >= LEAST_DRIFT * outward) return "none";
  return backsliding < MOST_BACKSLIDING * outward ? "unbounded" : "bounded";
}
