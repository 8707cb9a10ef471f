// Platt (1999), "Probabilistic outputs for support vector machines", with a curve that is ½ on the boundary; and the
// coupling of Price, Knerr, Personnaz and Dreyfus (1995), "Pairwise neural network classifiers with probabilistic outputs".
import type { Steps } from "../../core/index.js";
import { findPositiveRoot } from "../../distributions/index.js";
import { decisionsOf, type MachineProblem, solveMachine } from "./solve.js";

const FOLDS = 5;

/** One slope is known well enough from this many rows, so large classes skip the later folds. */
const ENOUGH_HELD_OUT = 1000;

/** A machine that is of no use gets this slope, so that its probabilities are all but ½ and still take its side. */
export const LEAST_SLOPE = 1e-6;

/** The log odds for each unit of decision value, fitted on rows that were left out of the machine that judges them. */
export function* calibrate(problem: MachineProblem, positive: Int32Array, negative: Int32Array): Steps<number> {
  const heldOut: { margin: number; target: number }[] = [];
  for (let fold = 0; fold < FOLDS && heldOut.length < ENOUGH_HELD_OUT; fold++) {
    const isHeld = (_: number, i: number, rows: Int32Array): boolean => i % FOLDS === fold && rows.length > 1;
    const kept = (rows: Int32Array): Int32Array => rows.filter((row, i) => !isHeld(row, i, rows));
    const { support, intercept } = yield* solveMachine(problem, kept(positive), kept(negative));
    const [ofPositive, ofNegative] = [positive.filter(isHeld), negative.filter(isHeld)];
    const decisions = yield* decisionsOf(problem, support, new Int32Array([...ofPositive, ...ofNegative]));
    for (const [at, decision] of decisions.entries()) {
      const [{ length }, sign] = at < ofPositive.length ? [positive, 1] : [negative, -1];
      heldOut.push({ margin: sign * (decision + intercept), target: (length + 1) / (length + 2) });
    }
  }
  const lossSlope = (slope: number): number =>
    heldOut.reduce((sum, { margin, target }) => sum + margin * (1 / (1 + Math.exp(-slope * margin)) - target), 0);
  return Math.max(findPositiveRoot(lossSlope, 1), LEAST_SLOPE);
}

/** Makes the winner of the vote the likeliest class, by the least change: it shares evenly with those above it. */
export function favour(weights: Float64Array, winner: number): void {
  const rivals = [...weights.keys()].filter((code) => code !== winner).sort((a, b) => weights[b] - weights[a]);
  let level = weights[winner];
  let pooled = 0;
  for (; weights[rivals[pooled]] >= level; pooled++) level += (weights[rivals[pooled]] - level) / (pooled + 2);
  for (const rival of rivals.slice(0, pooled)) weights[rival] = level * (1 - 1e-9);
  weights[winner] = level;
}
