// A classifier, and how well it predicts samples that it has not seen.
import { diagnosed, type Diagnostic, is, say, set, showNumber } from "../../core/index.js";
import type {
  CLASSIFIERS,
  ClassValidation,
  CvGlmnetFit,
  LdaModel,
  PlsdaModel,
  Preparation,
  PreparationOptions,
  RandomForestModel,
} from "../../learn/index.js";
import type { RocResult } from "../../models/index.js";
import { defineAnalysis, mistake, type Report } from "../analysis.js";
import { CLASSES, GROUPS, POSITIVE, readClassesOf } from "../common/classes.js";
import { logCpmBeforeFolds, PREPARATION, SAMPLES_AS_DESCRIBED, SEED } from "../common/observations.js";
import {
  betterThanChance,
  doubtOf,
  FOLDS,
  LASSO_QUESTIONS,
  noteFolds,
  noteSteps,
  PERMUTATIONS,
  UNTESTED,
} from "../common/validation.js";
import { countMissing } from "../prepare/gaps.js";
import { type Answers, choice, number, text, tick } from "../question.js";
import type { Script } from "../script.js";

type Classifier = (PlsdaModel | LdaModel | RandomForestModel | CvGlmnetFit | { kind: "other" }) & {
  preparation?: Preparation;
};

const METHODS: Record<keyof typeof CLASSIFIERS | "glm", string> = {
  plsda: "PLS-DA",
  oplsda: "OPLS-DA",
  lda: "Linear discriminants",
  simca: "SIMCA",
  naiveBayes: "Naive Bayes",
  svm: "Support vector machine",
  randomForest: "Random forest",
  neuralNet: "Neural network",
  glm: "Logistic regression",
  lasso: "Lasso",
};

/** The details of a question that only some methods take. */
function ofMethods(
  method: string[],
  label: string,
  help: string,
): { label: string; help: string; needs: { method: string[] } } {
  return { label, help: `${method.join(", ")}: ${help}`, needs: { method } };
}

/** Each goes to the method as the option of its name. */
const MODEL_QUESTIONS = {
  ncomp: number({ ...ofMethods(["plsda", "simca"], "Components", "how many components"), open: "2" }),
  orthogonal: number({
    ...ofMethods(["oplsda"], "Orthogonal ones", "how many components besides the predictive one"),
    open: "1",
  }),
  scale: text({
    ...ofMethods(["plsda", "oplsda", "simca", "svm"], "Scaling", "how to scale the variables"),
    value: "true|false|pareto",
    open: "true",
    rule: is.data().optional(),
    parse: (text) => (/^(true|false)$/i.test(text) ? /^t/i.test(text) : text),
    menu: () => [
      ["true", "Unit variance"],
      ["pareto", "Pareto"],
      ["false", "None"],
    ],
  }),
  kernel: text({
    ...ofMethods(["svm"], "Kernel", "radial, linear, polynomial or sigmoid"),
    open: "radial",
    menu: () => ["radial", "linear", "polynomial", "sigmoid"],
  }),
  cost: number({
    ...ofMethods(["svm"], "Cost", "the price of a sample on the wrong side; more fits the samples more closely"),
    open: "1",
  }),
  gamma: number({
    ...ofMethods(["svm"], "Gamma", "the kernel's factor; more bends the boundary more"),
    open: "1 / variables",
  }),
  trees: number({ ...ofMethods(["randomForest"], "Trees", "how many trees"), open: "500" }),
  mtry: number({
    ...ofMethods(["randomForest"], "Variables a split", "how many variables to try at each split"),
    open: "the root of their number",
  }),
  hidden: number({ ...ofMethods(["neuralNet"], "Hidden units", "how many hidden units"), open: "5" }),
  decay: number({
    ...ofMethods(["neuralNet"], "Decay", "the penalty on the weights; more gives a smoother model"),
    open: "0.1",
  }),
  alpha: { ...LASSO_QUESTIONS.alpha, ...ofMethods(["lasso"], LASSO_QUESTIONS.alpha.label, LASSO_QUESTIONS.alpha.help) },
  rule: { ...LASSO_QUESTIONS.rule, ...ofMethods(["lasso"], LASSO_QUESTIONS.rule.label, LASSO_QUESTIONS.rule.help) },
};

/** PLS fits many permutations at once. Any other method is fitted again for each fold of each, so by default has none. */
const PLS_PERMUTATIONS = 999;

const FIGURES = {
  scores: "Scores",
  vip: "Importance",
  importance: "Importance",
  path: "Path",
  permutation: "Permutations",
  confusion: "Confusion",
  roc: "ROC",
};

export const CLASSIFY = defineAnalysis({
  name: "classify",
  title: "Classify",
  summary: "fit a classifier, and test it against chance",
  description: "Fits a classifier, and tries it on samples that it has not seen.",
  usage: SAMPLES_AS_DESCRIBED,
  example: "states.csv --class region --plot scores.svg",
  questions: {
    class: CLASSES,
    positive: POSITIVE,
    groups: GROUPS,
    method: choice(METHODS, { label: "Method", help: Object.keys(METHODS).join(", "), usual: "plsda" }),
    ...MODEL_QUESTIONS,
    permutations: { ...PERMUTATIONS, open: `${PLS_PERMUTATIONS} for PLS, else 0` },
    seed: SEED,
    folds: FOLDS,
    ...PREPARATION,
    select: number({
      label: "Best features",
      help: "use only the n features that differ most between the classes",
      open: "all",
    }),
    importance: tick({
      label: "Table of the importances",
      help: "make --out write each variable's VIP, importance or coefficient",
      needs: { method: ["plsda", "oplsda", "randomForest", "lasso"] },
    }),
  },
  table: "each sample's cross-validated prediction",
  shown: 20,
  figures: FIGURES,
  progress: "Validation",
  async run(script, input, answers) {
    const { method, positive, values, normalize, log, topRows, topColumns, complete, select, folds, seed } = answers;
    const logCpm = logCpmBeforeFolds(answers);
    const { x, name, groups, inColumns } = await readClassesOf(script, input, answers, (inColumns) => {
      return { logCpm, complete, ...(inColumns ? { topColumns } : { topRows }) };
    });
    const classes = x.classes.levels.length;
    if (["oplsda", "glm", "lasso"].includes(method) && classes > 2) {
      throw mistake(
        say`${METHODS[method]} compares two classes, but ${{ column: name }} has ${{ classes }}.`,
        set("method", "plsda"),
      );
    }

    // These learn from the samples, and so are left to each fold.
    const steps: PreparationOptions = {
      values,
      normalize,
      log: log || undefined,
      mostVariable: inColumns ? topRows : topColumns,
      impute: answers.impute ?? (countMissing(x) > 0 || undefined),
      select,
    };
    const options: Answers = Object.fromEntries(
      Object.entries(answers).filter(([question, answer]) => question in MODEL_QUESTIONS && answer !== undefined),
    );
    if (["randomForest", "neuralNet", "lasso"].includes(method)) options.seed = seed;
    const isPls = method === "plsda" || method === "oplsda";
    const { permutations = isPls ? PLS_PERMUTATIONS : undefined } = answers;
    const test: Answers = { ...steps, groups, folds, seed, permutations, onProgress: script.onProgress };
    const named = { method, ...options };
    const fit = Reflect.get(script.define("model"), method) as (...parameters: unknown[]) => Promise<Classifier>;
    const isPlain = method !== "glm" && method !== "lasso" && Object.values(steps).every((step) => step === undefined);
    // PLS and a forest test themselves, and the lasso chooses its penalty, so they must know of the groups.
    const own = isPls ? test : (method === "randomForest" || method === "lasso") && groups !== undefined && { groups };
    const model =
      isPls || isPlain
        ? await fit(x, x.classes, { ...options, ...own })
        : ((await script.define("model").trainModel({ ...named, ...own }, x, x.classes, steps)) as Classifier);
    const validation = (await script
      .define("validation")
      .crossValidate(named, x, x.classes, isPls ? { ...test, permutations: undefined } : test)) as ClassValidation;
    noteFolds(script, folds, validation);
    if (model.preparation) noteSteps(script, x, model.preparation, steps);
    const hasCurve = classes === 2 || positive !== undefined;
    const curve = hasCurve ? await script.define("curve").roc(validation, { positive }) : undefined;
    const findings = await reportModel(script, { model, validation, curve }, answers);
    return { title: `${METHODS[method]} of ${name}`, ...findings };
  },
});

async function reportModel(
  script: Script,
  { model: fitted, validation, curve }: { model: Classifier; validation: ClassValidation; curve?: RocResult },
  { importance: wantsImportance }: { importance?: boolean },
): Promise<Omit<Report<keyof typeof FIGURES>, "title">> {
  // A forest of chosen features has no test of its own, so its figure carries that of the folds.
  const isUntested = fitted.kind === "randomForest" && fitted.verdict === "untested";
  const model = isUntested ? script.merge("judged", fitted, { verdict: validation.verdict, ...diagnosed() }) : fitted;
  const latent = "vip" in model && model;
  const ranked = latent || (model.kind === "randomForest" && model);
  // PLS has a test of its own, which settles what an accuracy without permutations leaves in doubt.
  const others = validation.diagnostics.filter(({ code }) => code !== UNTESTED);
  const result =
    latent && validation.verdict === "untested"
      ? script.merge("settled", validation, { verdict: latent.verdict, ...diagnosed(others) })
      : validation;
  const judged = ranked && !isUntested ? [ranked, result] : [result];
  const isGood = judged.every(({ verdict }) => verdict === "better");
  const doubt = doubtOf(judged);
  const reason = isGood ? evidenceFor(result, latent) : doubt;
  const sparse = model.kind === "cvGlmnet" && model;
  const tested = latent ? latent.permutation && latent : result.permuted && result;
  return {
    result,
    extras: { fit: model, roc: curve },
    printed: [ranked, sparse, result, curve, isGood && "The model predicts better than chance."],
    table: await script.define("result").tidy((wantsImportance && (ranked || sparse)) || result),
    verdict: reason && { isGood, reason },
    figures: {
      scores: (latent || model.kind === "lda") && (({ plotScores }) => plotScores(model)),
      vip: latent && (({ plotImportance }) => plotImportance(latent)),
      importance: ranked && (({ plotImportance }) => plotImportance(ranked)),
      path: sparse && (({ plot }) => plot(sparse)),
      permutation: tested && (({ plotPermutation }) => plotPermutation(tested)),
      confusion: ({ plotConfusion }) => plotConfusion(result),
      roc: curve && (({ plotRoc }) => plotRoc(curve)),
    },
  };
}

function evidenceFor(validation: ClassValidation, latent: PlsdaModel | false): Diagnostic {
  const figures = [
    `balanced accuracy ${showNumber(validation.balancedAccuracy)}`,
    latent && `Q² ${showNumber(latent.q2[latent.q2.length - 1])}`,
  ];
  return betterThanChance(figures, latent ? latent.permutation?.pValue : validation.pValue);
}
