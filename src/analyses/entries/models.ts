// A formula, fitted to a table: linear and generalized models.
import { choose, leaveOut, note, option, say } from "../../core/index.js";
import type { Columns } from "../../io/index.js";
import {
  type GlmerFit,
  type GlmFit,
  type GlmNbOptions,
  type GlmOptions,
  type Link,
  readModel,
  responseOf,
  type RocResult,
} from "../../models/index.js";
import { defineAnalysis, mistake, type Report } from "../analysis.js";
import {
  DATA_QUESTIONS,
  figuresOfFit,
  FIT_FIGURES,
  formula,
  FORMULAS,
  ignoredSubjects,
  likelyFormula,
  RANDOM_TERM,
  readData,
} from "../common/formula.js";
import { number, openChoice, text, tick } from "../question.js";
import type { Script } from "../script.js";

export const LM = defineAnalysis({
  name: "lm",
  title: "Regression",
  summary: "fit a linear model",
  description: `Fits a linear model, like R's lm, or with a random term such as (1 | subject) a mixed one, like lmer. ${FORMULAS}`,
  example: 'states.csv "Murder ~ Assault" --plot fit.svg',
  questions: { formula: formula((table) => likelyFormula(table, "slope")), ...DATA_QUESTIONS },
  table: "the coefficients",
  figures: FIT_FIGURES,
  async run(script, input, answers) {
    const { formula } = answers;
    const { data, weights } = await readData(script, input, answers);
    script.note(...ignoredSubjects(formula, data));
    const isMixed = RANDOM_TERM.test(formula);
    const result = await script.define("fit")[isMixed ? "lmer" : "lm"](formula, data, { weights });
    return {
      title: `${isMixed ? "Linear mixed model" : "Linear regression"}: ${formula}`,
      result,
      table: await script.define("result").tidy(result),
      figures: "fits" in result ? { fit: ({ plot }) => plot(result) } : figuresOfFit(result),
    };
  },
});

const FAMILIES = {
  binomial: "Logistic",
  poisson: "Poisson",
  negativeBinomial: "Negative binomial",
  quasibinomial: "Quasi-binomial",
  quasipoisson: "Quasi-Poisson",
  Gamma: "Gamma",
  "inverse.gaussian": "Inverse Gaussian",
  gaussian: "Gaussian",
};

const OF_CLASSES: unknown[] = ["binomial", "quasibinomial"];

export const GLM = defineAnalysis({
  name: "glm",
  title: "GLM",
  summary: "fit a logistic, Poisson or other generalized linear model",
  description:
    "Fits a generalized linear model, like R's glm, or with a random term such as (1 | animal) a mixed one, like glmer. A response of two classes also gets its ROC curve.",
  example: 'infert.csv "case ~ spontaneous + induced" --plot roc.svg',
  questions: {
    family: openChoice(FAMILIES, {
      label: "Family",
      help: Object.keys(FAMILIES).join(", "),
      open: "binomial for two classes, else gaussian",
    }),
    formula: formula((table, { family }) => {
      const twoClasses = table.columns.find(({ levels }) => levels?.length === 2);
      return likelyFormula(table, "slope", OF_CLASSES.includes(family) ? twoClasses?.name : undefined);
    }),
    link: text<Link | undefined>({
      label: "Link",
      help: "the link function, such as logit, probit, log or identity",
      open: "the family's own",
    }),
    exponentiate: tick({
      label: "Ratios in the table",
      help: "make --out write odds ratios or rate ratios, the exponentials of the estimates",
    }),
    maxIter: number({ label: "Most iterations", help: "how many iterations to take at most", open: "200" }),
    ...DATA_QUESTIONS,
  },
  table: "the coefficients",
  figures: { roc: "ROC", ...FIT_FIGURES, forest: "Forest" },
  async run(script, input, answers) {
    const { formula, link, maxIter, exponentiate } = answers;
    const { data, weights } = await readData(script, input, answers);
    script.note(...ignoredSubjects(formula, data));
    const family = answers.family ?? usualFamily(script, formula, data);
    if (RANDOM_TERM.test(formula)) return await runMixed(script, { ...answers, family, data, weights });
    const options = { weights, link, maxIter };
    const result: GlmFit =
      family === "negativeBinomial"
        ? await script.define("fit").glmNb(formula, data, options as GlmNbOptions)
        : await script.define("fit").glm(formula, data, { family, ...options });
    const isOfClasses = OF_CLASSES.includes(family);
    noteCases(script, result);
    const subject = result.modelled === undefined ? "" : ` of ${result.modelled} against ${result.reference}`;
    const curve = isOfClasses && !weights ? await rocOfFit(script, result) : undefined;
    return {
      title: `${FAMILIES[family]} regression${subject}: ${formula}`,
      result,
      extras: { roc: curve },
      table: await script.define("result").tidy(result, { exponentiate: exponentiate || undefined }),
      figures: {
        roc: curve && (({ plotRoc }) => plotRoc(curve)),
        ...figuresOfFit(result),
        forest: hasRatios(result) && (({ plotForest }) => plotForest(result)),
      },
    };
  },
});

/** Whole numbers may be counts or measurements, so only two classes tell their family. */
function usualFamily(script: Script, formula: string, data: Columns): "binomial" | "gaussian" {
  if (hasTwoClasses(formula, data)) {
    script.note(note("usual-family", "The response has two classes, so the family is binomial."));
    return "binomial";
  }
  const remedy = say`for counts, ${choose("family", ["negativeBinomial", "poisson"])}`;
  script.note(note("usual-family", "The family is gaussian, as in lm.", remedy));
  return "gaussian";
}

/** Whether the response is two labels, 0 and 1, a condition, or the successes and failures of `cbind`. */
function hasTwoClasses(formula: string, data: Columns): boolean {
  const [, left] = /^((?:`[^`]*`|[^`~])+)~/.exec(formula) ?? [];
  if (!left?.trim()) return false;
  const response = responseOf(readModel("glm", `${left} ~ 1`, data));
  if (response.kind !== "numeric") return response.levels.length === 2;
  return response.columns.length === 2 || response.columns[0].every((value) => value === 0 || value === 1);
}

function hasRatios({ link, coefficients }: GlmFit | GlmerFit): boolean {
  return (link === "logit" || link === "log") && coefficients.some(({ term }) => term !== "(Intercept)");
}

interface MixedAnswers extends Pick<GlmOptions, "link" | "maxIter" | "weights"> {
  formula: string;
  data: Columns;
  family: keyof typeof FAMILIES;
  exponentiate?: boolean;
}

async function runMixed(script: Script, answers: MixedAnswers): Promise<Report<"forest">> {
  const { formula, data, family, weights, exponentiate } = answers;
  if (family !== "binomial" && family !== "poisson") {
    throw mistake(
      "a model with a random term is binomial or Poisson; (1 | row) lets its counts vary more.",
      choose("family", ["binomial", "poisson"]),
    );
  }
  const stray = (["link", "maxIter"] as const).find((name) => answers[name] !== undefined);
  if (stray) throw mistake(say`${option(stray)} does not apply to a model with a random term.`, leaveOut(stray));
  const result = await script.define("fit").glmer(formula, data, { family, weights });
  noteCases(script, result);
  return {
    title: `${FAMILIES[family]} mixed model: ${formula}`,
    result,
    table: await script.define("result").tidy(result, { exponentiate: exponentiate || undefined }),
    figures: { forest: hasRatios(result) && (({ plotForest }) => plotForest(result)) },
  };
}

function noteCases(script: Script, { modelled, reference }: GlmFit | GlmerFit): void {
  if (modelled === undefined) return;
  const problem = say`The model gives the chance of ${{ modelled }} against ${{ reference }}; ${option("baseline")} sets the latter.`;
  script.note(note("cases-and-controls", problem));
}

/** Where each row is one case or one control. */
async function rocOfFit(script: Script, fit: GlmFit): Promise<RocResult | undefined> {
  // The response of the rows that were fitted. For 0 and 1 the roundings of y − p and of the sum cancel exactly.
  const errors = await script.define("errors").residuals(fit, { type: "response" });
  const outcomes = (await script.define("outcomes").add(fit.fitted, errors)) as Float64Array;
  const distinct = new Set(outcomes);
  if (distinct.size !== 2 || !distinct.has(0) || !distinct.has(1)) return undefined;
  script.note(note("flattering-curve", "The ROC curve is of the rows that were fitted, so it flatters the model."));
  const { reference, modelled } = fit;
  const curve = await script.define("curve").roc(outcomes, fit.fitted, { direction: "<" });
  return reference && modelled ? script.merge("labelledCurve", curve, { levels: [reference, modelled] }) : curve;
}
