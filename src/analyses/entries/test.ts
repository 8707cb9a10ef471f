// The usual test for some columns.
import { fact, note, type Numbers, option, say, set } from "../../core/index.js";
import type { ColumnTestMethod } from "../../inference/index.js";
import { defineAnalysis } from "../analysis.js";
import { list, number, openChoice, text, tick } from "../question.js";
import { COLUMN_FIGURES, figuresOfColumns, figuresOfCounts } from "../common/column-figures.js";
import { applyBaselines, BASELINE } from "../common/design.js";
import { allColumns, groupings, measurements, type Overview } from "../survey.js";

const USAGE = `--method chooses another.

  numbers and 2 groups     t (Welch), wilcox, var, ks
  numbers and more groups  oneway (Welch), kruskal, dunn, bartlett, levene
  2 columns of numbers     pearson, spearman, kendall, t, wilcox, var, ks
    with --paired          t, wilcox
  more columns of numbers  as for more groups; with --paired, friedman
  1 column of numbers      t, wilcox, shapiro
  2 columns of labels      chisq, or fisher for small counts
    with --paired          mcnemar
  1 column of labels       binom for 2 labels, chisq

Numbers that name groups, such as treatments 1, 2 and 3, count as labels.`;

const METHODS: Record<ColumnTestMethod, string> = {
  t: "t-test",
  wilcox: "Wilcoxon",
  oneway: "One-way ANOVA",
  kruskal: "Kruskal-Wallis",
  dunn: "Dunn's pairs, after Kruskal-Wallis",
  friedman: "Friedman",
  pearson: "Pearson's correlation",
  spearman: "Spearman's correlation",
  kendall: "Kendall's correlation",
  chisq: "Chi-squared",
  fisher: "Fisher's exact",
  mcnemar: "McNemar",
  binom: "Binomial",
  var: "F test of variances",
  bartlett: "Bartlett",
  levene: "Levene",
  ks: "Kolmogorov-Smirnov",
  shapiro: "Shapiro-Wilk",
};

const CORRELATIONS = ["pearson", "spearman", "kendall"];
const OF_COUNTS = ["binom", "chisq", "fisher", "mcnemar"];

export const TEST = defineAnalysis({
  name: "test",
  title: "Test",
  summary: "compare groups, or test columns for an association",
  description: "Compares groups, or tests columns for an association. The columns decide which test is run.",
  usage: USAGE,
  example: "chickwts.csv weight feed --method kruskal --plot weights.svg",
  questions: {
    columns: list({
      label: "Column",
      help: "the columns to test",
      operand: "required",
      menu: allColumns,
      suggest: likelyColumns,
    }),
    by: text({
      label: "Groups",
      help: "a column of groups, even if it holds numbers",
      value: "column",
      menu: groupings,
    }),
    method: openChoice(METHODS, { label: "Test", help: "the test, from the list above", open: "the usual one" }),
    alternative: openChoice(
      { "two.sided": "Two-sided", less: "Less", greater: "Greater" },
      {
        label: "Alternative",
        help: "the alternative hypothesis: two.sided, less or greater",
        value: "side",
        open: "two.sided",
      },
    ),
    mu: number({ label: "Mean under the null", help: "the mean or difference under the null hypothesis", open: "0" }),
    confLevel: number({ label: "Confidence level", help: "the confidence level", open: "0.95" }),
    baseline: BASELINE,
    paired: tick({ label: "Paired", help: "each row is one subject, measured in each of the columns" }),
    varEqual: tick({
      label: "Equal variances",
      help: "assume equal variances: Student's t, or the classic one-way ANOVA",
    }),
  },
  table: "the test",
  figures: { ...COLUMN_FIGURES, scatter: "Scatter" },
  async run(script, input, { columns = [], baseline, ...options }) {
    const data = await applyBaselines(script, await input.table(), baseline);
    const result = await script.define("test").testColumns(data, columns, options);
    const { chosen, methods, values, by } = result;
    const others = methods.filter((method) => method !== chosen);
    if (options.method === undefined && others.length > 0) {
      const suiting = fact("others", others, others.join(", "));
      script.note(
        note(
          "chose-test",
          say`Chose ${option("method")} ${fact("method", chosen, chosen)}. These also suit: ${suiting}.`,
        ),
      );
    }
    if (chosen === "kruskal" && result.df !== 1) {
      script.note(note("pairs-on-offer", "This test does not say which groups differ.", set("method", "dunn")));
    }

    const [x, y] = values.map((name) => data[name] as Numbers);
    const [xLabel, yLabel] = values;
    const isOfTwo = ["t", "wilcox"].includes(chosen) && !options.mu;
    const ofColumns = OF_COUNTS.includes(chosen)
      ? figuresOfCounts(data, xLabel, by)
      : figuresOfColumns(data, values, by, isOfTwo ? result : undefined);
    return {
      title: `${result.method}: ${result.subject}`,
      result,
      table: await script.define("result").tidy(result),
      figures: CORRELATIONS.includes(chosen)
        ? { scatter: ({ plotScatter }) => plotScatter(x, y, { xLabel, yLabel, fit: chosen === "pearson" }) }
        : ofColumns,
    };
  },
});

/** A measurement, against the groups or else another. */
function likelyColumns(table: Overview): string[] {
  const [first = table.columns[0].name, second] = measurements(table);
  const against = [table.usualGroups, second].find((name) => name !== undefined && name !== first);
  return against === undefined ? [first] : [first, against];
}
