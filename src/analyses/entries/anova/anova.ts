// The analysis of variance of a table, with the means of its groups and their comparisons.
import { is } from "../../../core/index.js";
import { bareColumns } from "../../../models/index.js";
import { defineAnalysis } from "../../analysis.js";
import {
  DATA_QUESTIONS,
  figuresOfFit,
  FIT_FIGURES,
  formula,
  ignoredSubjects,
  likelyFormula,
  RANDOM_TERM,
  readData,
} from "../../common/formula.js";
import { number, tick } from "../../question.js";
import { compareMeans, COMPARISONS } from "./groups.js";
import { withGroups } from "./numbers.js";
import { pointsFigure } from "./points.js";
import { type AnalysedFit, testsInBrief, testTerms } from "./terms.js";

const NO_MEANS = { label: [], estimate: [], stdError: [], df: [], lower: [], upper: [] };

export const ANOVA = defineAnalysis({
  name: "anova",
  title: "ANOVA",
  summary: "analyse variance, and compare the groups in pairs or with a control",
  description:
    "The analysis of variance, with the groups' marginal means. For repeated measures, add (1 | subject) or Error(subject) to the formula.",
  usage: "For the values with significance brackets, add --tukey or --control, and --plot-type points.",
  example: 'chickwts.csv "weight ~ feed" --control casein --plot comparisons.svg',
  questions: {
    formula: formula((table) => likelyFormula(table, "groups")),
    ...COMPARISONS,
    confLevel: number({
      label: "Confidence level",
      help: "the confidence level of the means and the comparisons",
      open: "0.95",
      rule: is.number({ above: 0, below: 1 }).optional(),
    }),
    type: number({
      label: "Type of sums of squares",
      help: "the type of the sums of squares: each term is tested after those before it (1), after all that do not contain it (2), or after all others (3)",
      open: "3, or 2 with an empty cell or a slope that interacts",
    }),
    stars: tick({
      label: "Stars on the brackets",
      help: "draw the points, with stars on their brackets in place of p-values",
    }),
    ...DATA_QUESTIONS,
  },
  table: "the comparisons, or else the tests of the terms",
  tables: {
    terms: { label: "Terms", holds: "the test of each term" },
    means: { label: "Means", holds: "the marginal means" },
  },
  figures: {
    tukey: "Tukey",
    comparisons: "Comparisons",
    points: "Points",
    fit: FIT_FIGURES.fit,
    means: "Means",
    residuals: FIT_FIGURES.residuals,
    qq: FIT_FIGURES.qq,
  },
  async run(script, input, answers) {
    const { formula, type } = answers;
    const { data, weights } = await readData(script, input, answers);
    script.note(...ignoredSubjects(formula, data));
    const method = RANDOM_TERM.test(formula) ? "lmer" : "aov";
    const grouped = await withGroups(script, data, bareColumns(method, formula, Object.keys(data)), answers);
    const fit = (await script.define("fit")[method](formula, grouped, { weights })) as AnalysedFit;
    const terms = await testTerms(script, fit, type);
    const { means, tukey, comparisons, control } = await compareMeans(script, fit, answers);
    const meansTable = means ? await script.define("meansTable").tidy(means) : NO_MEANS;
    const compared = comparisons ?? tukey;
    const table = await script.define("result").tidy(compared ?? terms);
    const termsTable = compared ? await script.define("termsTable").tidy(terms) : table;
    return {
      title: `Analysis of variance: ${formula}`,
      result: { ...fit, ...terms },
      extras: { means, tukey, comparisons },
      printed: [terms, means, tukey, comparisons],
      facts: testsInBrief(terms),
      table,
      tables: { terms: { table: termsTable }, means: { table: meansTable } },
      askedFigure: answers.stars ? "points" : undefined,
      figures: {
        tukey: tukey && (({ plotTukey }) => plotTukey(tukey)),
        comparisons: comparisons && (({ plot }) => plot(comparisons)),
        means: means && (({ plot }) => plot(means)),
        points: pointsFigure(fit, grouped, { means, tukey, comparisons, control }, answers.stars),
        ...(fit.kind !== "aovStrata" && figuresOfFit(fit)),
        // The usual plot of a mixed model is that of its residuals.
        ...(fit.kind === "lmer" && { fit: false }),
      },
    };
  },
});
