// Two columns of labels, as a table of counts.
import {
  countOf,
  diagnosed,
  EigengeneError,
  fact,
  factor,
  type Factor,
  type Matrix,
  note,
  say,
} from "../../core/index.js";
import { table } from "../../describe/index.js";
import type { TestResult } from "../common/result.js";
import { chisqTest } from "../counts/chisq-test.js";
import { fisherTest } from "../counts/fisher-test.js";
import { mcnemarTest } from "../counts/mcnemar-test.js";
import { LEAST_EXPECTED } from "../counts/pearson.js";
import { MOST_DRAWS } from "../counts/simulate.js";
import { CALLER, type ColumnLayout } from "./layout.js";

const MOST_CELLS = 1e6;

/** The random tables behind a simulated p-value, which is never below one in their number. */
const USUAL_TABLES = 10_000;
const FEWEST_TABLES = 200;

/** Labels that hardly ever repeat are names, once there are more of them than this. */
const FEW_LABELS = 5;

export function crossedLayout(names: string[], first: Factor, second: Factor, paired: boolean): ColumnLayout {
  const complete = [...first.codes.keys()].filter((row) => first.codes[row] >= 0 && second.codes[row] >= 0);
  const omitted = first.codes.length - complete.length;
  // A level that no complete row has would be an empty margin. Pairs need the same levels on both sides.
  const sides = [first, second].map(({ levels, codes }, side) => {
    const labels = complete.map((row) => levels[codes[row]]);
    const used = new Set(labels);
    refuseIdentifiers(names[side], used.size, labels.length);
    return factor(labels, {
      levels: paired ? [...new Set([...first.levels, ...second.levels])] : levels.filter((level) => used.has(level)),
    });
  });
  const [rows, cols] = sides.map(({ levels }) => levels.length);
  if (rows * cols > MOST_CELLS) {
    const limit = fact("limit", MOST_CELLS, countOf(MOST_CELLS, "cell"));
    const problem = say`${names[0]} by ${names[1]} makes a table of ${{ rows }} × ${{ cols }}, past the limit of ${limit}.`;
    throw new EigengeneError("limit-exceeded", CALLER, problem, ["merge some of their labels"]);
  }

  const counts = table(sides[0], sides[1]);
  const subject = `the counts of ${names[0]} by ${names[1]}`;
  if (paired) return { subject, tests: { mcnemar: () => ({ ...mcnemarTest(counts), omitted }) } };
  const chisq = (): TestResult => ({ ...chisqTest(counts), omitted });
  const tables = Math.min(USUAL_TABLES, Math.floor(MOST_DRAWS / (rows * cols)));
  if (tables < FEWEST_TABLES) return { subject, tests: { chisq } };
  const fisher = (options: object): TestResult => ({ ...exactOrSimulated(counts, options, tables), omitted });
  // Where chi-squared is a poor guide, Fisher's test takes its place.
  const isThin = (chisqTest(counts).expected as Matrix).data.some((count) => count < LEAST_EXPECTED);
  return { subject, tests: isThin ? { fisher, chisq } : { chisq, fisher } };
}

function refuseIdentifiers(name: string, labels: number, rows: number): void {
  if (labels <= FEW_LABELS || labels < 0.9 * rows) return;
  const problem = `${name} has ${countOf(labels, "label")} in ${countOf(rows, "row")}, so it names the rows and makes no groups to count.`;
  throw new EigengeneError("degenerate-data", CALLER, problem, ["test a column whose labels repeat"]);
}

function exactOrSimulated(counts: Matrix, options: object, B: number): TestResult {
  try {
    return fisherTest(counts, options);
  } catch (error) {
    if (!(error instanceof EigengeneError) || error.code !== "limit-exceeded") throw error;
  }
  const result = fisherTest(counts, { ...options, simulatePValue: true, B });
  const problem = `The table is too large for the exact test, so the p-value is from ${countOf(B, "random table")}, with a fixed seed, and cannot be below about 1 in that many.`;
  return { ...result, ...diagnosed([...result.diagnostics, note("simulated", problem)]) };
}
