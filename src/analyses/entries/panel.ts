// A few features that predict an outcome together, and how well they do so for samples that took no part in choosing them.
import { is, leaveOut, showNumber } from "../../core/index.js";
import type {
  CrossValidation,
  PreparationOptions,
  Survival,
  SurvivalValidation,
  TrainedModel,
} from "../../learn/index.js";
import { defineAnalysis, mistake } from "../analysis.js";
import { GROUPS } from "../common/classes.js";
import { likelyFollowUp, readOutcomeOf } from "../common/follow-up.js";
import { logCpmBeforeFolds, PREPARATION, SAMPLES_AS_DESCRIBED, SEED } from "../common/observations.js";
import {
  betterThanChance,
  doubtOf,
  FOLDS,
  LASSO_QUESTIONS,
  noteFolds,
  noteSteps,
  PERMUTATIONS,
} from "../common/validation.js";
import { countMissing } from "../prepare/gaps.js";
import { openChoice, text } from "../question.js";
import { measurements } from "../survey.js";

function scoreOf(validation: CrossValidation | SurvivalValidation): string {
  if ("concordance" in validation) return `concordance ${showNumber(validation.concordance)}`;
  return "q2" in validation
    ? `Q² ${showNumber(validation.q2)}`
    : `balanced accuracy ${showNumber(validation.balancedAccuracy)}`;
}

export const PANEL = defineAnalysis({
  name: "panel",
  title: "Panel",
  summary: "choose a few features that predict an outcome, and test them against chance",
  description:
    "The lasso chooses features that predict survival, a number or two classes. The whole choice is then made again without each fold of the samples, to see how well it predicts those.",
  usage: SAMPLES_AS_DESCRIBED,
  example: 'pbc.csv "Surv(years, died)" --log --values intensities --impute mean --plot held-out.svg',
  questions: {
    outcome: text<string>({
      label: "Outcome",
      help: 'a column of numbers or of two classes, or a survival time such as "Surv(months, died)"',
      operand: "required",
      rule: is.string(),
      suggest: (table) =>
        likelyFollowUp(table).response ??
        table.columns.find(({ levels }) => levels?.length === 2)?.name ??
        measurements(table)[0],
    }),
    family: openChoice(
      { gaussian: "Gaussian", poisson: "Poisson" },
      { label: "Family", help: "for numbers: gaussian, or poisson for counts", open: "by the outcome" },
    ),
    ...LASSO_QUESTIONS,
    groups: GROUPS,
    folds: FOLDS,
    permutations: { ...PERMUTATIONS, help: "how often to shuffle the outcomes, for a p-value against chance" },
    seed: SEED,
    columns: PREPARATION.columns,
    values: PREPARATION.values,
    normalize: PREPARATION.normalize,
    log: PREPARATION.log,
    logCpm: PREPARATION.logCpm,
    impute: PREPARATION.impute,
  },
  table: "the chosen features and their coefficients",
  tables: { predictions: { label: "Predictions", holds: "each sample's held-out prediction" } },
  figures: { validation: "Held out", path: "Path", permutation: "Permutations" },
  progress: "Validation",
  async run(script, input, answers) {
    const { outcome, family, alpha, rule, folds, permutations, seed, values, normalize, log } = answers;
    // Whatever learns from the samples is left to each fold.
    const { x, groups } = await readOutcomeOf(script, input, answers, {
      values,
      logCpm: logCpmBeforeFolds(answers),
    });
    if (!/~\s*1\s*$/.test(x.formula)) throw mistake("a panel takes an outcome alone, with nothing after a ~.");
    if (family && !(x.outcome instanceof Float64Array)) {
      throw mistake("the outcome is not a number.", leaveOut("family"));
    }
    script.note(...x.diagnostics);
    const steps: PreparationOptions = {
      values,
      normalize,
      log: log || undefined,
      impute: answers.impute ?? (countMissing(x) > 0 || undefined),
    };
    const method = { method: "lasso", family, alpha, rule } as const;
    // Which form of these calls applies is known only from the file.
    const y = x.outcome as Survival;
    const fit = (await script
      .define("fit")
      .trainModel({ ...method, groups, seed }, x, y, steps)) as TrainedModel<"lasso">;
    const test = { ...steps, groups, folds: folds as number, permutations, seed, onProgress: script.onProgress };
    const validation: CrossValidation | SurvivalValidation = await script
      .define("validation")
      .crossValidate(method, x, y, test);
    noteFolds(script, folds, validation);
    if (fit.preparation) noteSteps(script, x, fit.preparation, steps);

    const isGood = validation.verdict === "better";
    const reason = isGood ? betterThanChance([scoreOf(validation)], validation.pValue) : doubtOf([validation]);
    const predictions = await script.define("predictions").tidy(validation);
    return {
      title: `A panel for ${outcome}`,
      result: validation,
      extras: { fit },
      printed: [fit, validation, isGood && "The panel predicts better than chance."],
      table: await script.define("result").tidy(fit),
      tables: {
        predictions: {
          table: x.rowNames ? script.merge("named", { name: x.rowNames }, predictions as object) : predictions,
        },
      },
      verdict: reason && { isGood, reason },
      figures: {
        validation: ({ plot }) => plot(validation),
        path: ({ plot }) => plot(fit),
        permutation: validation.permuted && (({ plotPermutation }) => plotPermutation(validation)),
      },
    };
  },
});
