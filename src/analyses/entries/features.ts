// Which features tell classes apart on their own: a rank test of each, and the ROC curve of one.
import { DISCOVERY_RATE, is, type Labels, note, type Numbers, option, readFrame, say, set } from "../../core/index.js";
import { columnNamed } from "../../describe/index.js";
import type { FeatureTests } from "../../learn/index.js";
import { symbolColumn } from "../../models/index.js";
import { defineAnalysis, mistake, withLabels } from "../analysis.js";
import { CLASSES, GROUPS, POSITIVE, readClassesOf } from "../common/classes.js";
import { PREPARATION, SAMPLES_AS_DESCRIBED } from "../common/observations.js";
import { hasTakenLogCpm } from "../prepare/transform.js";
import { choice, openChoice, text } from "../question.js";
import type { Script } from "../script.js";
import { groupings, measurements } from "../survey.js";

type Named = FeatureTests & { symbol?: Labels };

export const FEATURES = defineAnalysis({
  name: "features",
  title: "Features",
  summary: "test each feature by ranks, with its fold change and AUC",
  description: "Wilcoxon's test of each feature between two classes, with its AUC, or Kruskal and Wallis's among more.",
  usage: SAMPLES_AS_DESCRIBED,
  example: "states.csv --class region --positive South --plot volcano.svg",
  questions: {
    class: CLASSES,
    positive: POSITIVE,
    groups: GROUPS,
    paired: openChoice(["yes", "no"], {
      label: "Paired",
      help: "whether to compare the classes within each subject",
      value: "yes|no",
      open: "if most subjects have both classes",
    }),
    columns: PREPARATION.columns,
    values: PREPARATION.values,
    normalize: PREPARATION.normalize,
    logCpm: PREPARATION.logCpm,
  },
  table: "each feature's test and annotations",
  shown: 20,
  figures: { volcano: "Volcano", best: "Best feature", histogram: "P-values" },
  async run(script, input, answers) {
    const { positive, normalize, logCpm } = answers;
    const steps = { values: answers.values, normalize, logCpm };
    const { x, name, groups } = await readClassesOf(script, input, answers, () => steps);
    const values = logCpm || hasTakenLogCpm(x) ? "logarithms" : answers.values;
    const paired = answers.paired && answers.paired === "yes";
    const result = await script.define("tests").testFeatures(x, x.classes, { positive, groups, paired, values });
    if (!normalize) noteCommonShift(script, result);
    noteFewSamples(script, result);
    const { feature, pValue, estimate } = result;
    const best = pValue.reduce((found, p, at) => (p < (pValue[found] ?? Infinity) ? at : found), -1);
    if (best < 0) throw mistake("no feature has values in more than one class.");
    const symbols = symbolColumn(x.colData, feature);
    const named = symbols === undefined ? undefined : { symbol: x.colData[symbols] };
    return {
      title: `${result.method} tests by ${name}`,
      result,
      table: withLabels(script, await script.define("findings").tidy(result), x.colData),
      rankBy: "pValue",
      figures: {
        volcano: estimate && (({ plot }, script) => plot(named ? script.merge<Named>("named", result, named) : result)),
        best: async ({ plotBox }, script) => {
          const chosen = await script.define("best").withColumns(x, [feature[best]]);
          return plotBox(chosen.data, x.classes, { valueLabel: feature[best] });
        },
        histogram: ({ plotHistogram }) => plotHistogram(pValue, { xLabel: "p-value", density: false }),
      },
    };
  },
});

/** Five against five give no p-value below 1 in 126, which few lists of features leave standing. */
const FEW_SAMPLES = 10;

function noteFewSamples(script: Script, { n, pAdj }: FeatureTests): void {
  if (pAdj.length < 2 || n.some((count) => count > FEW_SAMPLES) || pAdj.some((p) => p < DISCOVERY_RATE)) return;
  const problem = "Ranks can show little among so few samples, however large a change is.";
  script.note(
    note("few-for-ranks", problem, "test for differential expression instead, which pools the features' variances"),
  );
}

/** So many findings, nearly all of one sign, are more often a difference in dilution or loading than in biology. */
function noteCommonShift(script: Script, { auc, pAdj, levels, effect }: FeatureTests): void {
  const found = auc?.filter((_, at) => pAdj[at] < DISCOVERY_RATE) ?? new Float64Array();
  const up = found.filter((area) => area > 0.5).length;
  const most = Math.max(up, found.length - up);
  if (most < Math.max(10, pAdj.length / 2, 0.95 * found.length)) return;
  const problem = say`${most} of the ${pAdj.length} features are ${most === up ? "higher" : "lower"} in ${{ level: levels[1] }}, as they would be if the classes differed in dilution.`;
  const remedies = effect === "log2 fold change" ? [say`${set("normalize", "pqn")} to take that out`] : [];
  script.note(note("common-shift", problem, ...remedies));
}

export const ROC = defineAnalysis({
  name: "roc",
  title: "ROC",
  summary: "draw a marker's ROC curve, and find its best threshold",
  description: "How well one measurement tells cases from controls: the area under its curve, and its best threshold.",
  example: "infert.csv case spontaneous --plot roc.svg",
  questions: {
    class: text<string>({
      ...CLASSES,
      help: "the column of the cases and controls",
      operand: "required",
      rule: is.string(),
      menu: groupings,
      suggest: (table) => table.columns.find(({ levels }) => levels?.length === 2)?.name ?? table.usualGroups,
    }),
    marker: text<string>({
      label: "Marker",
      help: "the column of the measurement",
      value: "column",
      operand: "required",
      rule: is.string(),
      menu: measurements,
      suggest: (table, earlier) => measurements(table).find((name) => name !== earlier.class),
    }),
    positive: POSITIVE,
    criterion: choice(
      { youden: "Youden's index", closest: "Closest to the corner" },
      {
        label: "Best threshold",
        help: "how to choose the best threshold: youden, or closest to the top left corner",
        usual: "youden",
      },
    ),
  },
  table: "each threshold's sensitivity and specificity",
  figures: { roc: "ROC" },
  async run(script, input, { class: name, marker, positive, criterion }) {
    const data = await input.table();
    const frame = readFrame("runAnalysis", "data", data);
    for (const column of [name, marker]) columnNamed("runAnalysis", frame, column);
    if (!(data[marker] instanceof Float64Array)) {
      throw mistake(
        say`the column ${{ column: marker }} holds labels.`,
        say`give the ${option("class")} first, then a column of numbers`,
      );
    }
    const result = await script
      .define("curve")
      .roc(data[name] as Labels, data[marker] as Numbers, { positive, criterion });
    return {
      title: `ROC curve of ${marker} for ${name}`,
      result,
      table: await script.define("result").tidy(result),
      figures: { roc: ({ plotRoc }) => plotRoc(result) },
    };
  },
});
