// What the analyses that cross-validate a model share.
import {
  countOf,
  type Diagnosed,
  type Diagnostic,
  is,
  type Matrix,
  note,
  option,
  say,
  showNumber,
} from "../../core/index.js";
import { usualImputing } from "../../describe/index.js";
import type { Preparation, PreparationOptions } from "../../learn/index.js";
import { countMissing, filledNote } from "../prepare/gaps.js";
import { number, openChoice, text } from "../question.js";
import type { Script } from "../script.js";

export const FOLDS = text({
  label: "Folds",
  help: "how many folds to cross-validate in, or loo to leave out one sample at a time",
  value: "n|loo",
  open: "7, or loo for up to 20 samples",
  rule: is.data().optional(),
  parse: (text) => Number(text) || text,
});

export const PERMUTATIONS = number({
  label: "Permutations",
  help: "how often to shuffle the classes, for a p-value against chance",
  open: "0",
});

export const LASSO_QUESTIONS = {
  alpha: number({
    label: "Share of lasso",
    help: "1 for the lasso, or less for an elastic net, which keeps correlated features together",
    open: "1",
  }),
  rule: openChoice(
    { "1se": "Fewest features", min: "Least error" },
    {
      label: "Penalty",
      help: "1se for the fewest features that predict about as well as the best set, or min for that set",
      value: "1se|min",
      open: "1se",
    },
  ),
};

export const UNTESTED = "untested-against-chance";

/** The warning of the first result that may predict no better than chance. */
export function doubtOf(results: Diagnosed[]): Diagnostic | undefined {
  return results
    .flatMap(({ diagnostics }) => diagnostics)
    .find(({ code }) => code === "no-better-than-chance" || code === UNTESTED);
}

export function noteFolds(script: Script, wanted: unknown, validation: { folds: Int32Array }): void {
  const folds = new Set(validation.folds).size;
  if (typeof wanted !== "number" || wanted <= folds) return;
  const problem = say`${option("folds")} is ${wanted}, but there are only ${{ folds }} samples or groups, so each is left out in turn.`;
  script.note(note("fewer-folds", problem));
}

export function noteSteps(script: Script, x: Matrix, learnt: Preparation, { impute }: PreparationOptions): void {
  const isUndetected = (value: number): boolean => value === 0 && learnt.log === "intensities";
  const gaps = countMissing(x) + x.data.filter(isUndetected).length;
  if (gaps > 0) script.note(filledNote(x, typeof impute === "string" ? impute : usualImputing(learnt.log), gaps));
  const isChosen = learnt.kept.length < x.cols;
  if (isChosen) {
    const features = learnt.kept.map((col) => x.colNames?.[col] ?? `V${col + 1}`);
    const problem = say`The final model has ${features.length} of the ${countOf(x.cols, "feature")}: ${{ features }}.`;
    script.note(note("chose-features", problem));
  }
  if (gaps > 0 || isChosen || learnt.normalize) {
    script.note(note("learnt-in-folds", "Each fold learnt how to prepare the values from its training samples alone."));
  }
}

/** The verdict on a model that has passed, with its cross-validated figures. */
export function betterThanChance(figures: (string | false)[], pValue?: number): Diagnostic {
  const all = [...figures, pValue !== undefined && `permutation p = ${showNumber(pValue)}`].filter(Boolean);
  return note("better-than-chance", `The model predicts better than chance: cross-validated ${all.join(", ")}.`);
}
