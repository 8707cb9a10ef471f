import type { Verdict } from "../../learn/index.js";
import { showRounded } from "../axes.js";
import type { LegendEntry } from "../header.js";

/** What a result says of how well it predicts samples that it has not seen. */
export interface Judged {
  q2?: number | ArrayLike<number>;
  balancedAccuracy?: number;
  concordance?: number;
  oobError?: number;
  pValue?: number;
  permutation?: { pValue: number };
  verdict?: Verdict;
}

const DOUBTS: Partial<Record<Verdict, string>> = {
  chance: "The model predicts no better than chance",
  untested: "The model may predict no better than chance",
};

/** Notes for the legend. Noise makes as handsome a figure as a real effect, so each figure carries its verdict. */
export function verdictNotes(result: Judged): LegendEntry[] {
  const { q2, balancedAccuracy, concordance, oobError, permutation, pValue = permutation?.pValue, verdict } = result;
  const figures = {
    "Cross-validated Q²": typeof q2 === "object" ? q2[q2.length - 1] : q2,
    "Balanced accuracy": balancedAccuracy,
    "Cross-validated concordance": concordance,
    "Out-of-bag error": oobError,
    p: pValue,
  };
  const notes = Object.entries(figures).flatMap(([name, value]) =>
    value === undefined || Number.isNaN(value) ? [] : [{ label: `${name} = ${showRounded(value)}` }],
  );
  const doubt = verdict && DOUBTS[verdict];
  return doubt ? [...notes, { label: doubt, isWarning: true }] : notes;
}
