// Time to an event: curves and their test, Cox's model, and that model for each feature of a matrix.
import { EigengeneError, is, note, say, set } from "../../core/index.js";
import type { Columns } from "../../io/index.js";
import type { LogRankTest } from "../../models/index.js";
import { defineAnalysis, mistake, withLabels } from "../analysis.js";
import { GROUPS } from "../common/classes.js";
import { applyBaselines, BASELINE } from "../common/design.js";
import { ANY_FOLLOW_UP, likelyFollowUp, readOutcomeOf, SURVIVAL, TIES } from "../common/follow-up.js";
import { DATA_QUESTIONS, formula, readData } from "../common/formula.js";
import { PREPARATION, SAMPLES_AS_DESCRIBED } from "../common/observations.js";
import type { PreparedOutcome } from "../prepare/outcome.js";
import { choice, NONE, text } from "../question.js";
import type { Script } from "../script.js";
import type { Overview } from "../survey.js";

function likelyModel(table: Overview): string {
  const { response = ANY_FOLLOW_UP, groups = "1" } = likelyFollowUp(table);
  return `${response} ~ ${groups}`;
}

/** Curves are worth having where no test of them can be made. */
async function logRank(script: Script, formula: string, data: Columns): Promise<LogRankTest | undefined> {
  try {
    await script.aside.survdiff(formula, data);
  } catch (error) {
    if (!(error instanceof EigengeneError && error.code === "degenerate-data")) throw error;
    script.note(note("no-test", say`There is no log-rank test: ${error.diagnostic.problem}`));
    return undefined;
  }
  return await script.define("test").survdiff(formula, data);
}

const FORMULA = { ...formula(likelyModel), help: 'the model in quotes, such as "Surv(months, died) ~ arm"' };

export const CURVES = defineAnalysis({
  name: "survival",
  title: "Survival",
  summary: "draw Kaplan-Meier curves, and compare them by the log-rank test",
  description: `A Kaplan-Meier curve for each group, with its median and the log-rank test. ${SURVIVAL}`,
  example: 'pbc.csv "Surv(years, died) ~ stage" --plot curves.svg',
  questions: {
    formula: FORMULA,
    confType: choice(["log", "log-log", "plain"], {
      label: "Intervals",
      help: "the scale of the confidence intervals: log, log-log or plain",
      usual: "log",
    }),
    baseline: BASELINE,
  },
  table: "each curve at the times of its events",
  figures: { curves: "Curves" },
  async run(script, input, { formula, confType, baseline }) {
    const data = await applyBaselines(script, await input.table(), baseline);
    const result = await script.define("curves").survfit(formula, data, { confType });
    const test = result.curves.length > 1 ? await logRank(script, formula, data) : undefined;
    return {
      title: `Survival: ${formula}`,
      result,
      extras: { test },
      table: await script.define("result").tidy(result),
      figures: { curves: ({ plotSurvival }) => plotSurvival(result, { test }) },
    };
  },
});

export const COX = defineAnalysis({
  name: "cox",
  title: "Cox model",
  summary: "fit Cox's model, and test that its hazards are proportional",
  description: `Hazard ratios by Cox's model, with a test of each term and of proportional hazards. ${SURVIVAL}`,
  example: 'pbc.csv "Surv(years, died) ~ stage + age" --plot forest.svg',
  questions: { formula: FORMULA, ties: TIES, ...DATA_QUESTIONS },
  table: "the coefficients and their hazard ratios",
  figures: { forest: "Forest", proportionality: "Over time" },
  async run(script, input, answers) {
    const { formula, ties } = answers;
    const { data, weights } = await readData(script, input, answers);
    const result = await script.define("fit").coxph(formula, data, { ties, weights });
    // A term of several columns has no test among the coefficients, and a separated one none that holds.
    const needsTests = result.separated || result.coefficients.length > result.model.design.terms.length;
    const terms = needsTests ? await script.define("terms").anova(result, { type: 2 }) : undefined;
    const proportionality =
      result.df > 0 && result.converged ? await script.define("overTime").coxZph(result) : undefined;
    return {
      title: `Cox model: ${formula}`,
      result,
      extras: { terms, proportionality },
      table: await script.define("result").tidy(result),
      figures: {
        forest: result.df > 0 && (({ plotForest }) => plotForest(result)),
        proportionality: proportionality && (({ plot }) => plot(proportionality)),
      },
    };
  },
});

/** A patient's follow-up would count once for each sample, which makes the p-values too small. */
function requireOneSampleEach({ groups, rowNames, rows, diagnostics }: PreparedOutcome, named?: string): void {
  const subjects = groups?.levels.length ?? (rowNames ? new Set(rowNames).size : rows);
  if (subjects === rows) return;
  const column = named ?? diagnostics.find(({ code }) => code === "grouped-by-column")?.facts.column;
  const sign = column === undefined ? say`their names` : say`the column ${{ column }}`;
  const problem = say`by ${sign}, some samples share a subject, whose follow-up would count more than once.`;
  throw mistake(problem, "keep one sample of each", say`${set("groups", NONE)} if all are independent`);
}

export const SCREEN = defineAnalysis({
  name: "screen",
  title: "Screen",
  summary: "test each feature against survival",
  description: `A Cox model for each feature, beside any covariates. ${SURVIVAL}`,
  usage: SAMPLES_AS_DESCRIBED,
  example: 'pbc.csv "Surv(years, died) ~ stage" --plot volcano.svg',
  questions: {
    outcome: text<string>({
      label: "Outcome",
      help: 'the time and status, with any covariates: "Surv(months, died)" or "Surv(months, died) ~ age"',
      operand: "required",
      rule: is.string(),
      suggest: (table) => likelyFollowUp(table).response ?? ANY_FOLLOW_UP,
    }),
    ties: TIES,
    groups: {
      ...GROUPS,
      help: `the column of the subjects, each of which must have one sample; or ${NONE} if all samples are independent`,
      open: "guessed from labels and names",
    },
    columns: PREPARATION.columns,
    values: PREPARATION.values,
    normalize: PREPARATION.normalize,
    log: PREPARATION.log,
    logCpm: PREPARATION.logCpm,
  },
  table: "each feature's test and annotations",
  figures: { volcano: "Volcano", histogram: "P-values" },
  progress: "Features",
  async run(script, input, answers) {
    const { ties, values, normalize, log, logCpm } = answers;
    const { x, groups } = await readOutcomeOf(script, input, answers, { values, normalize, log, logCpm });
    if (groups !== false) requireOneSampleEach(x, answers.groups);
    script.note(...x.diagnostics);
    const mayBeCounts = logCpm === undefined && !normalize && (values ?? "counts") === "counts";
    const result = await script.define("tests").coxScreen(x, x.formula, x.rowData, {
      ties,
      logCpm: mayBeCounts ? undefined : false,
      onProgress: script.onProgress,
    });
    return {
      title: `Features against ${x.formula.replace(/\s*~\s*1$/, "")}`,
      result,
      table: withLabels(script, await script.define("findings").tidy(result), x.colData),
      rankBy: "pValue",
      figures: {
        volcano: ({ plot }) => plot(result),
        histogram: ({ plotHistogram }) => plotHistogram(result.pValue, { xLabel: "p-value", density: false }),
      },
    };
  },
});
