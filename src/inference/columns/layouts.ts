// The ways in which columns can hold a comparison, and the tests that suit each.
import { countOf, EigengeneError, type Factor, isFactor, show } from "../../core/index.js";
import { presentValues, table, type Variable } from "../../describe/index.js";
import { corTest } from "../association/cor-test.js";
import { splitByLabel } from "../common/groups.js";
import type { TestResult } from "../common/result.js";
import { binomTest } from "../counts/binom-test.js";
import { chisqTest } from "../counts/chisq-test.js";
import { bartlettTest } from "../means/bartlett-test.js";
import { leveneTest } from "../means/levene-test.js";
import { onewayTest } from "../means/oneway-test.js";
import { tTest } from "../means/t-test.js";
import { varTest } from "../means/var-test.js";
import { dunnTest } from "../multiple/dunn-test.js";
import { friedmanTest } from "../ranks/friedman-test.js";
import { kruskalTest } from "../ranks/kruskal-test.js";
import { wilcoxTest } from "../ranks/wilcox-test.js";
import { ksTest } from "../shape/ks-test.js";
import { shapiroTest } from "../shape/shapiro-test.js";
import { crossedLayout } from "./crossed.js";
import { CALLER, type ColumnLayout } from "./layout.js";

export const CORRELATIONS = ["pearson", "spearman", "kendall"] as const;

export function columnLayout(names: string[], variables: Variable[], paired: boolean): ColumnLayout {
  const shown = names.map(show);
  const [first, second] = variables;
  if (variables.length === 1) {
    if (paired) throw unpairable();
    return isFactor(first) ? frequencies(shown[0], first) : oneSample(shown[0], first);
  }
  if (variables.every((column): column is Float64Array => !isFactor(column))) {
    return sideBySide(names, variables, paired);
  }
  if (variables.length > 2) {
    const problem = `three or more columns must all hold numbers, but ${shown[variables.findIndex(isFactor)]} does not: it names groups`;
    throw new EigengeneError("invalid-argument", CALLER, `${problem}. For several factors, fit a model.`);
  }
  if (isFactor(first) && isFactor(second)) return { ...crossedLayout(shown, first, second, paired), groups: 1 };
  if (paired) throw unpairable(shown[variables.findIndex(isFactor)]);
  if (isFactor(first)) return { ...grouped(shown.toReversed(), second as Float64Array, first), groups: 0 };
  return { ...grouped(shown, first, second as Factor), groups: 1 };
}

function unpairable(groups?: string): EigengeneError {
  const cause = groups ? `${groups} names groups, and does not say which rows belong together: ` : "";
  const message = `${cause}pairs need a row each. Put their two values side by side, and name both columns.`;
  return new EigengeneError("invalid-argument", CALLER, message);
}

function oneSample(name: string, x: Float64Array): ColumnLayout {
  return {
    subject: name,
    tests: {
      t: (options) => tTest(x, options),
      wilcox: (options) => wilcoxTest(x, options),
      shapiro: () => shapiroTest(x),
    },
  };
}

function frequencies(name: string, labels: Factor): ColumnLayout {
  const counts = table(labels).data;
  const omitted = labels.codes.filter((code) => code < 0).length;
  const chisq = (): TestResult => ({ ...chisqTest(counts), omitted });
  if (counts.length !== 2) return { subject: `the counts of ${name}, against equal shares`, tests: { chisq } };
  const binom = (options: object): TestResult => ({
    ...binomTest(counts[1], counts[0] + counts[1], options),
    omitted,
  });
  return { subject: `the share of ${show(labels.levels[1])} in ${name}`, tests: { binom, chisq } };
}

function twoSamples(x: Float64Array, y: Float64Array, paired: boolean): ColumnLayout["tests"] {
  return {
    t: (options) => tTest(x, y, { ...options, paired }),
    wilcox: (options) => wilcoxTest(x, y, { ...options, paired }),
    ...(!paired && { var: (options) => varTest(x, y, options), ks: (options) => ksTest(x, y, options) }),
  };
}

function severalSamples(x: ArrayLike<number>, groups: Factor): ColumnLayout["tests"] {
  return {
    oneway: (options) => onewayTest(x, groups, options),
    kruskal: () => kruskalTest(x, groups),
    dunn: (options) => dunnTest(x, groups, options),
    bartlett: () => bartlettTest(x, groups),
    levene: () => leveneTest(x, groups),
  };
}

function grouped([name, groupName]: string[], x: Float64Array, labels: Factor): ColumnLayout {
  const groups = splitByLabel(CALLER, x, labels, true).filter(({ values }) => presentValues(values).length > 0);
  const tests = severalSamples(x, labels);
  if (groups.length !== 2) {
    return { subject: `${name} in the ${countOf(groups.length, "group")} of ${groupName}`, tests };
  }

  const [first, second] = groups;
  const ungrouped = x.length - first.values.length - second.values.length;
  const counted = Object.entries(twoSamples(first.values, second.values, false)).map(([method, test]) => {
    const withUngrouped = (options: object): TestResult => {
      const result = test(options);
      return { ...result, omitted: result.omitted + ungrouped };
    };
    return [method, withUngrouped];
  });
  return {
    subject: `${name} by ${groupName}: x is ${show(first.level)} and y is ${show(second.level)}`,
    tests: { ...Object.fromEntries(counted), ...tests },
  };
}

function sideBySide(names: string[], columns: Float64Array[], paired: boolean): ColumnLayout {
  const [x, y] = columns;
  if (columns.length === 2) {
    const correlations = CORRELATIONS.map((method) => {
      return [method, (options: object) => corTest(x, y, { ...options, method })];
    });
    const tests = { ...(!paired && Object.fromEntries(correlations)), ...twoSamples(x, y, paired) };
    return { subject: `x is ${show(names[0])} and y is ${show(names[1])}`, tests };
  }
  const subject = `the columns ${names.map(show).join(", ")}`;
  if (paired) {
    const blocks = Array.from(x, (_, row) => columns.map((column) => column[row]));
    return { subject, tests: { friedman: () => friedmanTest(blocks) } };
  }
  const values = columns.flatMap((column) => [...column]);
  const codes = Int32Array.from(values, (_, at) => Math.floor(at / x.length));
  return { subject, tests: severalSamples(values, { kind: "factor", levels: names, codes }) };
}
