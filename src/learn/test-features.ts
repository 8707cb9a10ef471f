// Which features differ between classes, one at a time and by their ranks.
import {
  countOf,
  countsOf,
  diagnosed,
  type Diagnosed,
  type Diagnostic,
  EigengeneError,
  fact,
  is,
  type Labels,
  type Matrix,
  type MatrixLike,
  note,
  option,
  readMatrixLike,
  readOptions,
  requireEntries,
  requireNoInfinity,
  type Rules,
  say,
  set,
  type Settings,
  warning,
} from "../core/index.js";
import {
  columnOf,
  controlsBeside,
  isConstant,
  judgeValues,
  membersOf,
  namedPositive,
  POSITIVE_OPTION,
  positiveLevel,
  presentValues,
  rowsOf,
  VALUE_KINDS,
  type ValueKind,
} from "../describe/index.js";
import { qnorm } from "../distributions/index.js";
import {
  confLevelRule,
  kruskalOf,
  pAdjust,
  pAdjustMethodRule,
  type PAdjustMethod,
  separationOf,
  signedRank,
  WILCOXON_OPTIONS,
  wilcoxonTester,
  type WilcoxonOptions,
} from "../inference/index.js";
import { withColumnNames } from "./common/rows.js";
import { readClasses } from "./common/training.js";
import { type GroupOptions, readReplicates } from "./validation/groups.js";

export interface TestFeaturesOptions extends Omit<WilcoxonOptions, "paired">, GroupOptions {
  /**
   * The class of the cases, which is set against all others. By default, of two, the one that is not the reference;
   * more are compared all together.
   */
  positive?: string;
  /**
   * Whether each of the `groups` is compared with itself, by the signed rank test. By default it is where most of them
   * have both classes. That takes out what varies between subjects, but leaves out those with one class, with a
   * warning.
   */
  paired?: boolean;
  /** What `x` holds, which decides what `estimate` is, and no p-value. By default the data decide. */
  values?: ValueKind;
  /** As in `pAdjust`. By default `"BH"`; `"holm"` is stricter, and finds far fewer among many features. */
  pAdjustMethod?: PAdjustMethod;
  /** The level of the areas' intervals. By default 0.95. A higher one gives wider intervals. */
  confLevel?: number;
}

/** Each vector has an entry for each feature. A statistic is `NaN` where a class has no value of the feature. */
export interface FeatureTests extends Diagnosed {
  kind: "featureTests";
  method: "Wilcoxon rank sum" | "Wilcoxon signed rank" | "Kruskal-Wallis";
  /** Of two classes, the controls come first. */
  levels: string[];
  feature: string[];
  /** The samples that have a value, or the pairs that have both. Replicates count once. */
  n: Int32Array;
  /** Wilcoxon's W, or V for pairs, or Kruskal and Wallis's chi-squared. */
  statistic: Float64Array;
  pValue: Float64Array;
  pAdj: Float64Array;
  /**
   * For two classes: log2 of the cases' geometric mean over the controls', with zeros at half the least value. Of
   * logarithms it is the difference of the means, in their own base.
   */
  estimate?: Float64Array;
  /** Which of the two `estimate` is. */
  effect?: "log2 fold change" | "difference of means";
  /**
   * For two classes: the chance that a case is above a control, so below 0.5 where cases are lower. Pairs are ignored.
   */
  auc?: Float64Array;
  /**
   * The lower limit of DeLong's interval for `auc`, which is too narrow for an area near 0 or 1. Where the classes are
   * wholly apart it would have no width, as in `roc` and pROC, so there it is an exact and much wider interval.
   */
  lower?: Float64Array;
  /** The upper limit of the interval for `auc`. */
  upper?: Float64Array;
}

const CALLER = "testFeatures";

const OPTIONS = {
  ...POSITIVE_OPTION,
  groups: is.data().optional(),
  ...WILCOXON_OPTIONS,
  paired: is.boolean().optional(),
  values: is.oneOf(...VALUE_KINDS).optional(),
  pAdjustMethod: pAdjustMethodRule().or("BH"),
  confLevel: confLevelRule(),
} satisfies Rules<TestFeaturesOptions>;

type Choices = Settings<typeof OPTIONS>;

/** Rows that are independent, but for those that are paired. */
interface Units {
  x: Matrix;
  codes: Int32Array;
  /** The rows of a control and of a case. */
  pairs?: [number, number][];
}

type Findings = Omit<FeatureTests, "kind" | "levels" | "feature" | "pAdj" | keyof Diagnosed>;

/**
 * Tests each column of a samples × features matrix by its ranks. Two classes get `wilcoxTest` of the cases against the
 * controls, with a fold change and an area under the ROC curve; more get `kruskalTest`. A missing value leaves its
 * sample out of that feature alone, a zero is ranked below all that was detected, and an infinite value is an error.
 *
 * @param classes A label for each row.
 *
 * @example
 * const x = { glucose: [4.8, 5.1, 5.3, 7.9, 8.4, 8.8], lactate: [1.1, 2.3, null, 1.2, 2.1, 1.4] };
 * testFeatures(x, ["control", "control", "control", "diabetic", "diabetic", "diabetic"]).auc;
 */
export function testFeatures(x: MatrixLike, classes: Labels, options?: TestFeaturesOptions): FeatureTests {
  const choices = readOptions(CALLER, options, OPTIONS);
  const samples = readMatrixLike(CALLER, "x", x);
  requireEntries(CALLER, "x", samples);
  requireNoInfinity(CALLER, samples);
  const all = readClasses(CALLER, classes, "classes", samples);
  const positive =
    choices.positive === undefined
      ? positiveLevel(all.levels, classes)
      : namedPositive(CALLER, all.levels, choices.positive);
  const isTwo = positive !== undefined;
  const levels = isTwo ? [controlsBeside(all.levels, positive), all.levels[positive]] : [...all.levels];
  if (!isTwo && (choices.paired || choices.alternative !== "two.sided")) {
    const problem = say`${option(choices.paired ? "paired" : "alternative")} is for two classes.`;
    throw new EigengeneError("invalid-option", CALLER, problem, [say`${set("positive")} to one of them`]);
  }

  const { groups, diagnostics } = readReplicates(CALLER, choices.groups, samples, all.codes);
  const codes = isTwo ? all.codes.map((code) => Number(code === positive)) : all.codes;
  const paired = isTwo && choices.paired;
  const units = unitsOf({ x: samples, codes }, groups, paired, diagnostics);
  const findings = isTwo ? compareTwo(units, choices) : compareMany(units, levels.length);
  return {
    kind: "featureTests",
    levels,
    feature: [...withColumnNames(samples).colNames],
    ...findings,
    pAdj: pAdjust(findings.pValue, { method: choices.pAdjustMethod }),
    ...diagnosed([...diagnostics, ...gapsIn(findings)]),
  };
}

/** The samples of one group and class are replicates, and their mean is one unit. */
function unitsOf(
  { x, codes }: Units,
  groups: Int32Array | undefined,
  paired: boolean | undefined,
  notes: Diagnostic[],
): Units {
  const members = groups ? membersOf(groups) : [];
  const mixed = members.filter((rows) => !isConstant(rows, codes)).length;
  if (paired && mixed === 0) {
    const problem = say`${option("paired")} needs groups that have both classes.`;
    throw new EigengeneError("invalid-option", CALLER, problem, [say`${set("groups")} to each sample's subject`]);
  }
  if (!groups) return { x, codes };

  const replicates = members.flatMap((rows) => {
    const present = [...new Set(rows.map((row) => codes[row]))].sort((a, b) => a - b);
    return present.map((code) => rows.filter((row) => codes[row] === code));
  });
  const means = { rows: replicates.length, cols: x.cols, data: new Float64Array(replicates.length * x.cols) };
  rowsOf(means).forEach((line, unit) => {
    for (let col = 0; col < x.cols; col++) {
      let [sum, count] = [0, 0];
      for (const row of replicates[unit]) {
        const value = x.data[row * x.cols + col];
        if (Number.isNaN(value)) continue;
        sum += value;
        count++;
      }
      line[col] = sum / count;
    }
  });
  if (means.rows < x.rows) {
    notes.push(note("averaged-replicates", `Replicates were averaged: ${x.rows} samples make ${means.rows}.`));
  }
  const units = { x: means, codes: Int32Array.from(replicates, ([row]) => codes[row]) };
  if (!(paired ?? 2 * mixed > members.length)) return units;

  const groupOf = replicates.map(([row]) => groups[row]);
  const pairs = groupOf.flatMap((group, unit): [number, number][] =>
    group === groupOf[unit + 1] ? [[unit, unit + 1]] : [],
  );
  const alone = members.length - mixed;
  if (alone > 0) {
    const problem = say`Left out of the tests ${fact("count", alone, countOf(alone, "group"))} with only one class.`;
    notes.push(warning("unpaired-groups", problem, say`${set("paired", false)} to use all`));
  }
  return { ...units, pairs };
}

function blank({ cols }: Matrix): Float64Array {
  return new Float64Array(cols).fill(NaN);
}

/** A zero counts as half of the least that was detected, so a feature that one class lacks has a finite fold change. */
function logarithmsAboveFloor(amounts: Float64Array): Float64Array {
  const least = amounts.reduce((low, amount) => (amount > 0 && amount < low ? amount : low), Number.MAX_VALUE);
  return amounts.map((amount) => Math.log2(Math.max(amount / least, 1 / 2)));
}

function differenceOfMeans(values: Float64Array, codes: Int32Array): number {
  const [sums, sizes] = [new Float64Array(2), new Int32Array(2)];
  for (let row = 0; row < values.length; row++) {
    if (Number.isNaN(values[row])) continue;
    sums[codes[row]] += values[row];
    sizes[codes[row]]++;
  }
  return sums[1] / sizes[1] - sums[0] / sizes[0];
}

/**
 * Classes that are wholly apart have no variance by DeLong's method. But they hold as many independent pairs as the smaller
 * has members, and under an area A all of those are in order with the chance A to that power.
 */
function reachWhenApart(values: Float64Array, codes: Int32Array, tail: number): number {
  const sizes = countsOf(
    codes.filter((_, row) => !Number.isNaN(values[row])),
    2,
  );
  return 1 - tail ** (1 / Math.min(...sizes));
}

function compareTwo({ x, codes, pairs }: Units, choices: Choices): Findings {
  const isLinear = (choices.values ?? judgeValues(x).kind) !== "logarithms" && !x.data.some((value) => value < 0);
  const [statistic, pValue, estimate, auc, lower, upper] = Array.from({ length: 6 }, () => blank(x));
  const n = new Int32Array(x.cols);
  const test = wilcoxonTester(CALLER, choices);
  const tail = (1 - choices.confLevel) / 2;
  const critical = -qnorm(tail);
  for (let col = 0; col < x.cols; col++) {
    const values = columnOf(x, col);
    const differences =
      pairs && presentValues(Float64Array.from(pairs, ([before, after]) => values[after] - values[before]));
    n[col] = differences?.length ?? presentValues(values).length;
    const separation = separationOf(values, codes);
    if (!separation || n[col] === 0) continue;

    const ranked = differences ? signedRank(differences) : separation.ranked;
    statistic[col] = ranked.statistic;
    pValue[col] = test(ranked);
    estimate[col] = differenceOfMeans(isLinear ? logarithmsAboveFloor(values) : values, codes);
    const isApart = separation.variance === 0 && separation.auc !== 0.5;
    const reach = isApart ? reachWhenApart(values, codes, tail) : critical * Math.sqrt(separation.variance);
    auc[col] = separation.auc;
    lower[col] = Math.max(separation.auc - reach, 0);
    upper[col] = Math.min(separation.auc + reach, 1);
  }
  const method = pairs ? "Wilcoxon signed rank" : "Wilcoxon rank sum";
  const effect = isLinear ? "log2 fold change" : "difference of means";
  return { method, n, statistic, pValue, estimate, effect, auc, lower, upper };
}

function compareMany({ x, codes }: Units, classes: number): Findings {
  const [statistic, pValue, n] = [blank(x), blank(x), new Int32Array(x.cols)];
  for (let col = 0; col < x.cols; col++) {
    const values = columnOf(x, col);
    n[col] = presentValues(values).length;
    const found = kruskalOf(values, codes, classes);
    if (found) [statistic[col], pValue[col]] = [found.statistic, found.pValue];
  }
  return { method: "Kruskal-Wallis", n, statistic, pValue };
}

function gapsIn({ pValue, auc, lower }: Findings): Diagnostic[] {
  const warnings: Diagnostic[] = [];
  const untested = pValue.filter(Number.isNaN).length;
  if (untested > 0) {
    const features = fact("count", untested, countOf(untested, "feature"));
    warnings.push(warning("features-untested", say`There is no test of ${features}, for want of values in a class.`));
  }
  if (auc?.some((area, col) => area >= 0 && Number.isNaN(lower?.[col]))) {
    warnings.push(warning("no-interval", "Where a class has a single value, the area has no interval."));
  }

  return warnings;
}
