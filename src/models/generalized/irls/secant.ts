// Nocedal (1980), "Updating quasi-Newton matrices with limited storage", with the scoring matrix as the first guess.
import type { Matrix } from "../../../core/index.js";
import { addMultiple, dotOf } from "../../../linalg/index.js";
import { times, transposeTimes } from "../../fit/matrices.js";
import type { ScoringObjective } from "./descend.js";

/** A step that was taken, and how much the score fell over it. */
interface Secant {
  move: Float64Array;
  fall: Float64Array;
  curvature: number;
}

/** Older steps tell of the curvature somewhere else. */
const MOST_SECANTS = 8;

/** A step that promises less leaves the value as it is, to all the digits that a profile has. */
const NEGLIGIBLE = 1e-11;

function correctedStep(score: Float64Array, inverse: Matrix, secants: Secant[]): Float64Array {
  const rest = score.slice();
  const shares = secants.map(({ move, fall, curvature }) => {
    const share = dotOf(move, rest) / curvature;
    addMultiple(rest, -share, fall);
    return share;
  });
  const step = times(inverse, transposeTimes(inverse, rest));
  for (const [k, { move, fall, curvature }] of [...secants.entries()].reverse()) {
    addMultiple(step, shares[k] - dotOf(fall, step) / curvature, move);
  }
  return step;
}

/**
 * The same objective for one descent, in which only the lowest value matters. Where the scoring matrix is far from the
 * true curvature, scoring crawls; these steps learn the difference as they go.
 */
export function withSecants(objective: ScoringObjective, start: Float64Array): ScoringObjective {
  let point = start;
  let last: { place: Float64Array; score: Float64Array } | undefined;
  let secants: Secant[] = [];
  return {
    evaluate: (coefficients, free) => objective.evaluate((point = coefficients), free),
    *step(free) {
      const solution = yield* objective.step(free);
      const { kept, reduced, inverse } = solution.triangle;
      if (kept.length < free.length) return solution;
      const place = new Float64Array(free.map((column) => point[column]));
      const score = transposeTimes(reduced, times(reduced, solution.estimates));
      if (last) {
        const [move, fall] = [place.slice(), last.score];
        addMultiple(move, -1, last.place);
        addMultiple(fall, -1, score);
        const curvature = dotOf(move, fall);
        secants = curvature > 0 ? [{ move, fall, curvature }, ...secants].slice(0, MOST_SECANTS) : [];
      }
      last = { place, score };
      const estimates = correctedStep(score, inverse, secants);
      const explained = dotOf(estimates, score);
      return { ...solution, estimates, explained: explained < NEGLIGIBLE ? 0 : explained };
    },
  };
}
