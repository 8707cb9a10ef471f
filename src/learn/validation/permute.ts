// The orders of the responses that are as likely as the true one, if the samples say nothing of them.
import { type Rng, shuffle } from "../../core/index.js";
import { isConstant, membersOf } from "../../describe/index.js";
import type { Sampling } from "./folds.js";

/** Fills `order` with the sample whose response each sample is given. */
export type Permuter = (order: Int32Array) => void;

/** With fewer groups, swapping two sets of replicates in each gives too few orders for a small p-value. */
const FEWEST_TO_SWAP = 7;

/**
 * Folds of one size change places, and each is shuffled. A free shuffle would unbalance them, and so predict worse than
 * the true order even on noise. `members` holds the units of each fold, the larger folds first.
 */
function foldPermuter(rng: Rng, members: Int32Array[]): Permuter {
  const larger = members.filter(({ length }) => length === members[0].length);
  const smaller = members.slice(larger.length);
  // A typed array is slow to allocate, and there is a shuffle for each fold of each permutation.
  const [ofLarger, ofSmaller] = [larger, smaller].map(([first]) => new Int32Array(first?.length ?? 0));
  return (order) => {
    const sources = [...shuffle(rng, larger.slice()), ...shuffle(rng, smaller.slice())];
    members.forEach((units, fold) => {
      const shuffled = fold < larger.length ? ofLarger : ofSmaller;
      for (let i = 0; i < units.length; i++) shuffled[i] = sources[fold][i];
      shuffle(rng, shuffled);
      for (let i = 0; i < units.length; i++) order[units[i]] = shuffled[i];
    });
  };
}

/** A group's samples by their response, if each response has as many: a subject's replicates before and after. */
function replicateSets(rows: Int32Array, responses: Sampling["responses"]): number[][] | undefined {
  const byResponse = new Map<unknown, number[]>(Array.from(rows, (row) => [responses[row], []]));
  for (const row of rows) byResponse.get(responses[row])?.push(row);
  const sets = [...byResponse.values()];
  return sets.every(({ length }) => length === sets[0].length) ? sets : undefined;
}

/**
 * Makes random orders under which the `folds` are as stratified as before. Groups with one response exchange it as
 * wholes, and the responses of any other group are shuffled within it.
 */
export function permuterOf(rng: Rng, { responses, groups }: Sampling, folds: Int32Array): Permuter {
  if (!groups) return foldPermuter(rng, membersOf(folds));
  const all = membersOf(groups);
  const wholes = all.filter((rows) => isConstant(rows, responses));
  const permuteWholes = foldPermuter(rng, membersOf(Int32Array.from(wholes, (rows) => folds[rows[0]])));
  const mixed = all.filter((rows) => !isConstant(rows, responses));
  const parts = mixed.map((rows) => {
    const sets = mixed.length >= FEWEST_TO_SWAP ? replicateSets(rows, responses) : undefined;
    return sets ?? Array.from(rows, (row) => [row]);
  });

  const sources = new Int32Array(wholes.length);
  return (order) => {
    const give = (rows: Iterable<number>, source: number): void => {
      for (const row of rows) order[row] = source;
    };
    permuteWholes(sources);
    wholes.forEach((rows, at) => give(rows, wholes[sources[at]][0]));
    for (const sets of parts) shuffle(rng, sets.slice()).forEach(([source], at) => give(sets[at], source));
  };
}
