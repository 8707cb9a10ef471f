// Phipson and Smyth (2010), "Permutation p-values should never be zero".
import { type Diagnostic, fact, type Phrase, say, set, showNumber, warning, type Words } from "../../core/index.js";

/** Scores this close are equal: adding in another order must not break a tie. */
const TIE = 1e-9;

export const SIGNIFICANCE = 0.05;

/**
 * Whether a model predicts better than chance.
 *
 * It is `"chance"` where the score is no more than guessing gives, or the p-value is above 0.05. It is `"untested"`
 * where there were too few permutations to tell, and Q² is below 0.5, or the balanced accuracy or concordance is within
 * three standard errors of guessing. Their warnings have the codes `"no-better-than-chance"` and
 * `"untested-against-chance"`.
 */
export type Verdict = "better" | "chance" | "untested";

export interface ChanceJudgement {
  verdict: Verdict;
  /** The warning that goes with any verdict but `"better"`. */
  doubts: Diagnostic[];
}

/** The fewest permutations with which a p-value can reach `SIGNIFICANCE`. */
const FEWEST_PERMUTATIONS = 19;

/** With few samples, noise now and then reaches a Q² near this. */
export const CONVINCING_Q2 = 0.5;

/** The share of all orders, the true one among them, that score at least as well as it. */
export function permutationPValue(observed: number, permuted: Float64Array): number {
  return (permuted.filter((score) => score >= observed - TIE).length + 1) / (permuted.length + 1);
}

/** A cross-validated score, what guessing would give, and what is beyond luck where there is no permutation test. */
export interface Evidence {
  name: string;
  score: number;
  guessing: number;
  convincing: number;
}

export function noBetterThanChance(reason: Words): ChanceJudgement {
  const doubt = warning("no-better-than-chance", say`The model predicts no better than chance: ${reason}.`);
  return { verdict: "chance", doubts: [doubt] };
}

export function judgeAgainstChance(
  { name, score, guessing, convincing }: Evidence,
  permuted: Float64Array,
): ChanceJudgement {
  const rounded = (name: string, value: number): Phrase => fact(name, value, showNumber(value, 2));
  const found = say`its cross-validated ${name} is ${rounded("score", score)}`;
  if (score <= guessing + TIE) {
    return noBetterThanChance(say`${found}, and guessing gives ${rounded("guessing", guessing)}`);
  }
  const pValue = permutationPValue(score, permuted);
  if (pValue <= SIGNIFICANCE) return { verdict: "better", doubts: [] };
  // Too few permutations give a large p-value even where none of them does as well.
  const isBeaten = pValue > 1 / (permuted.length + 1);
  if (isBeaten) {
    return noBetterThanChance(say`${found}, and the permutation test gives p = ${rounded("pValue", pValue)}`);
  }
  if (score >= convincing) return { verdict: "better", doubts: [] };
  const problem = say`The model may predict no better than chance: ${found}.`;
  const remedy = say`${set("permutations", FEWEST_PERMUTATIONS)} or more to test it`;
  return { verdict: "untested", doubts: [warning("untested-against-chance", problem, remedy)] };
}
