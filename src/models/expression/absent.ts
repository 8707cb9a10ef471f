// A feature that one group has and another lacks throughout has no fold change, and may be the study's best finding.
// Its p-value is the chance of all those gaps, at the rate at which each sample misses other features of its intensity.
import { orderOf, rowsOf } from "../../describe/index.js";
import { normalQuantile } from "../../distributions/index.js";
import { type Experiment, warnOf } from "./experiment.js";
import type { Tests } from "./genes.js";
import { Trend } from "./trend.js";
import { genesWhere } from "./which.js";

/** An absence is a second way to a false discovery, beside the ordinary test. Its p-value is multiplied by this. */
const CAUTION = 5;

/** Gives those features their tests, in place. */
export function testAbsences(experiment: Experiment, tests: Tests): void {
  const { values, groups = [], tested } = experiment;
  const { estimate, stdError, statistic, pValue, meanExpression } = tests;
  const rows = rowsOf(values);
  const lacks = (group: Int32Array, gene: number): boolean => group.every((row) => Number.isNaN(rows[row][gene]));
  const isOneSided = (gene: number): boolean =>
    Number.isFinite(meanExpression[gene]) &&
    groups.some((group) => lacks(group, gene)) &&
    !groups.every((group) => lacks(group, gene));
  const genes = genesWhere(values.cols, isOneSided);
  if (genes.length === 0) return;

  const levels = meanExpression.map((mean) => (Number.isFinite(mean) ? mean : -Infinity));
  const trend = new Trend(orderOf(levels).order, (gene) => levels[gene] > -Infinity);
  // A feature's own gap is among those that are counted, so its rates are never 0.
  const gaps = rows.map((row) => row.map((value) => Number(Number.isNaN(value))));
  const rates = gaps.map((own) => trend.smooth(own, 1, ([share]) => share));
  for (const gene of genes) {
    const chanceOf = (group: Int32Array): number => group.reduce((product, row) => product * rates[row][gene], 1);
    const least = Math.min(...groups.filter((group) => lacks(group, gene)).map(chanceOf));
    // Any of the groups might have been the one. In a whole term, the others may have a test of their own.
    pValue[gene] = Math.min(CAUTION * groups.length * least, Number.isNaN(pValue[gene]) ? 1 : pValue[gene]);
    const direction = Number(lacks(groups[0], gene)) - Number(lacks(groups[groups.length - 1], gene));
    const z = -normalQuantile(Math.max(pValue[gene] / 2, Number.MIN_VALUE));
    statistic[gene] = tested > 1 ? z ** 2 : direction * z;
    if (direction !== 0 || Number.isNaN(estimate[gene])) {
      estimate[gene] = direction && direction * Infinity;
      stdError[gene] = Infinity;
    }
  }
  warnOf(experiment, "absent-in-group", "with no value in a whole group got the p-value of that absence", isOneSided);
}
