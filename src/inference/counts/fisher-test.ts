// Fisher (1935), with the conditional estimate and interval of Cornfield (1956), "A statistical problem arising from
// retrospective studies".
import {
  countOf,
  diagnosed,
  type Diagnostic,
  EigengeneError,
  fact,
  is,
  type Matrix,
  type MatrixLike,
  option,
  readOptions,
  type Rules,
  say,
  warning,
} from "../../core/index.js";
import { findRootFrom } from "../../distributions/index.js";
import { type AlternativeOption, alternativeRule, type ConfLevelOption, confLevelRule } from "../common/options.js";
import { type Alternative, type Interval, testResult, type TestResult } from "../common/result.js";
import { intervalOf, pValueOf, tailArea } from "../common/sides.js";
import { probabilityOfRarerTables } from "../exact/network.js";
import {
  type CellDistribution,
  cellDistribution,
  cellTails,
  expectedShift,
  type Fourfold,
  probabilityWhere,
} from "../exact/odds.js";
import {
  simulatedPValue,
  simulationNote,
  type SimulationOptions,
  simulationRules,
  tablesWithMargins,
} from "./simulate.js";
import {
  marginsOf,
  readContingency,
  refuseTwoFactors,
  sumOfLogFactorials,
  TIE_TOLERANCE,
  wrongShape,
} from "./tables.js";

/** `or`, `alternative` and the interval are for 2 × 2 tables, and the simulation is for larger ones. */
export interface FisherTestOptions extends AlternativeOption, ConfLevelOption, SimulationOptions {
  /** The odds ratio under the null hypothesis. By default 1. */
  or?: number;
  /** Whether to compute the interval, which is most of the work. By default true. */
  confInt?: boolean;
}

const FISHER_TEST_OPTIONS = {
  or: is.number({ above: 0 }).or(1),
  alternative: alternativeRule(),
  confInt: is.boolean().or(true),
  confLevel: confLevelRule(),
  ...simulationRules(),
} satisfies Rules<FisherTestOptions>;

const METHOD = "Fisher's Exact Test for Count Data";

/** The largest total of a table. The interval of one so large takes a second or two. */
const LARGEST_TOTAL = 2 ** 31 - 1;

/** A count this near a whole number is that number, as 0.1 · 30 is 3. */
const COUNT_SLACK = 1e-6;

/** The error allowed in the logarithm of an odds ratio. */
const LOG_ODDS_TOLERANCE = 1e-14;

/**
 * Tests a table's rows and columns for independence exactly, like R's `fisher.test`. For a 2 × 2 table it also gives
 * the conditional estimate of the odds ratio, with an exact interval. A larger one is refused if it would take more
 * than a few seconds: pass `simulatePValue` then. A count that is missing, negative or not whole is an error.
 *
 * @example
 * fisherTest([[3, 1], [1, 3]], { alternative: "greater" }).pValue
 */
export function fisherTest(table: MatrixLike, options?: FisherTestOptions): TestResult {
  refuseTwoFactors("fisherTest", options);
  const settings = readOptions("fisherTest", options, FISHER_TEST_OPTIONS);
  const { or, alternative, confInt, confLevel } = settings;
  const counts = readWholeCounts(table);

  if (counts.rows === 2 && counts.cols === 2) {
    return testResult({
      method: METHOD,
      pValue: fourfoldPValue(cellDistribution(counts.data, or), alternative),
      ...(confInt && { confInt: oddsInterval(counts.data, alternative, confLevel), confLevel }),
      estimate: conditionalOdds(counts.data),
      nullValue: or,
      alternative,
      labels: { parameter: "odds ratio", estimate: ["odds ratio"] },
    });
  }

  const warnings: Diagnostic[] = [];
  if (or !== 1 || alternative !== "two.sided") {
    const problem = say`${option("or")} and ${option("alternative")} are for 2 × 2 tables. This is the two-sided test of independence.`;
    warnings.push(warning("option-ignored", problem));
  }
  const margins = marginsOf(counts);
  const { simulatePValue, B } = settings;
  return testResult({
    method: simulatePValue ? `${METHOD} ${simulationNote(B)}` : METHOD,
    pValue: simulatePValue
      ? simulatedPValue("fisherTest", counts.data, sumOfLogFactorials, tablesWithMargins(margins), settings)
      : probabilityOfRarerTables(counts.data, margins),
    alternative: "two.sided",
    ...diagnosed(warnings),
  });
}

function readWholeCounts(table: unknown): Matrix {
  const given = readContingency("fisherTest", table);
  if (given.rows < 2 || given.cols < 2) throw wrongShape("fisherTest", given, "at least 2 × 2");
  const data = given.data.map(Math.round);
  // Shares or percentages, once rounded, would pass for a sample of another size.
  const fraction = given.data.find((count, at) => Math.abs(count - data[at]) > COUNT_SLACK);
  if (fraction !== undefined) {
    const problem = say`${option("table")} has ${fraction}, but the exact test needs whole counts.`;
    throw new EigengeneError("invalid-argument", "fisherTest", problem, ["give counts, not shares", "round estimates"]);
  }
  if (data.reduce((a, b) => a + b) > LARGEST_TOTAL) {
    const problem = say`the table holds more than ${fact("limit", LARGEST_TOTAL, countOf(LARGEST_TOTAL, "observation"))}.`;
    throw new EigengeneError("limit-exceeded", "fisherTest", problem, ["use the chi-squared test"]);
  }
  return { ...given, data };
}

function fourfoldPValue(distribution: CellDistribution, alternative: Alternative): number {
  if (alternative !== "two.sided") return pValueOf(cellTails(distribution), alternative);
  const threshold = (distribution.masses[distribution.observed] ?? 0) * (1 + TIE_TOLERANCE);
  return probabilityWhere(distribution, (_, mass) => mass <= threshold);
}

/** The odds ratio at which the observed table is the expected one, which is the conditional maximum likelihood. */
function conditionalOdds(table: Fourfold): number {
  if (isLeast(table)) return 0;
  return isGreatest(table) ? Infinity : solveForOdds(table, expectedShift);
}

function oddsInterval(table: Fourfold, alternative: Alternative, confLevel: number): Interval {
  const area = tailArea(alternative, confLevel);
  return intervalOf(
    alternative,
    () => (isLeast(table) ? 0 : solveForOdds(table, (cell) => cellTails(cell).upper - area)),
    () => (isGreatest(table) ? Infinity : solveForOdds(table, (cell) => area - cellTails(cell).lower)),
    [0, Infinity],
  );
}

/** The root of a function that grows with the odds ratio, looked for from Woolf's estimate in standard errors. */
function solveForOdds(table: Fourfold, excess: (distribution: CellDistribution) => number): number {
  const [a, b, c, d] = Array.from(table, (count) => count + 0.5);
  const stdError = Math.sqrt(1 / a + 1 / b + 1 / c + 1 / d);
  const excessAt = (logOdds: number): number => excess(cellDistribution(table, Math.exp(logOdds)));
  return Math.exp(findRootFrom(excessAt, Math.log((a * d) / (b * c)), stdError, LOG_ODDS_TOLERANCE));
}

/** Whether the first cell is as small as the margins allow. */
function isLeast(table: Fourfold): boolean {
  return table[0] === 0 || table[3] === 0;
}

function isGreatest(table: Fourfold): boolean {
  return table[1] === 0 || table[2] === 0;
}
