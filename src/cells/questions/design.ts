// A formula about the samples of a study, which are its replicates.
import {
  countOf,
  EigengeneError,
  errorFrom,
  option,
  type Phrase,
  readFactor,
  say,
  set,
  warning,
} from "../../core/index.js";
import { type Columns, isConstantWithin, pickAnnotations } from "../../io/index.js";
import { namesReadBy, parseFormula, type Question, type QuestionOptions, readQuestion } from "../../models/index.js";
import type { Context } from "../step.js";
import { type KeptSample, sampleCodes, samplesIn } from "../samples.js";

export interface SampleDesign {
  formula: string;
  options: QuestionOptions;
  /** Those that have a kept cell. */
  samples: KeptSample[];
  /** The formula's columns, with a row for each of those samples. */
  table: Columns;
  question: Question;
}

/** Reads no count. It refuses a study without samples or replicates, a column of cells, and a confounded design. */
export function readSampleDesign(context: Context, formula: string, options: QuestionOptions = {}): SampleDesign {
  const table = columnsOfSamples(context, formula);
  const question = askOf(context.caller, formula, table, options);
  const samples = samplesIn(context.view());
  if (question.samples < samples.length) {
    const columns = Object.entries(table).map(([name, column]) => readFactor(context.caller, name, column));
    const lacking = samples.filter((_, row) => columns.some(({ codes }) => codes[row] < 0)).map(({ name }) => name);
    const problem = say`Left out ${{ samples: lacking }}, for a missing value in the formula's columns.`;
    question.diagnostics.push(warning("samples-omitted", problem));
  }
  return { formula, options, samples, table, question };
}

/** The columns that a formula names, with a row for each sample that has a kept cell. */
export function columnsOfSamples(context: Context, formula: string): Columns {
  const { caller } = context;
  const names = new Set(namesReadBy(parseFormula(caller, formula).right).map(({ name }) => name));
  const view = context.view();
  const samples = samplesIn(view);
  if (samples.length < 2) {
    const problem = `the cells are ${view.samples ? "all of one sample" : "not known to be of several samples"}. Cells of one sample are no replicates, so there is nothing to test against.`;
    throw new EigengeneError("degenerate-data", caller, problem, [
      "open a sheet of several samples",
      say`${set("samplesBy")} to the annotation that tells them apart`,
    ]);
  }
  const codes = sampleCodes(view);
  const columns = Array.from(names, (column) => {
    const values = context.column(column);
    if (isConstantWithin(values, { codes })) return [column, values] as const;
    const labels = readFactor(caller, column, values).codes;
    const mixed = samples.find(({ rows }) => rows.some((row) => labels[row] !== labels[rows[0]]));
    const problem = say`${{ column }} varies within the sample ${{ sample: mixed?.name }}, but the formula is about whole samples.`;
    throw new EigengeneError("invalid-argument", caller, problem, [
      say`take it out of the formula and give it as ${option("by")}`,
      say`${set("samplesBy")} to an annotation that parts the samples by it too`,
    ]);
  });
  const firstCells = samples.map(({ rows }) => rows[0]);
  return pickAnnotations(Object.fromEntries(columns), firstCells);
}

/** The question that some samples answer. It throws if they cannot. */
export function askOf(caller: string, formula: string, table: Columns, options: QuestionOptions): Question {
  const noDifference = (): EigengeneError =>
    new EigengeneError("invalid-argument", caller, "the formula tests no difference between samples.", [
      'end it with what is compared, as in "~ donor + condition"',
    ]);
  if (Object.keys(table).length === 0) throw noDifference();
  let question: Question;
  try {
    question = readQuestion(caller, formula, table, options);
  } catch (error) {
    if (!(error instanceof EigengeneError) || error.code !== "degenerate-data") throw error;
    throw errorFrom({ ...error.diagnostic, problem: say`${error.diagnostic.problem}${nesting(caller, table)}` });
  }
  const { samples, coefficients, comparison, groups, testsLevel, diagnostics } = question;
  if (testsLevel) throw noDifference();
  if (samples <= coefficients) {
    const problem = `there are no replicates: ${countOf(samples, "sample")} and ${countOf(coefficients, "coefficient")} leave nothing to tell how much samples vary.`;
    throw new EigengeneError("degenerate-data", caller, problem, ["add samples", "use fewer terms"]);
  }
  if (groups?.some((rows) => rows.length === 1)) {
    const problem = say`One side of ${{ comparison }} has a single sample, so whatever is peculiar to that counts as a difference.`;
    diagnostics.push(warning("single-sample", problem));
  }
  return question;
}

/** A sentence about a column whose labels tell those of another, if there is one. The last is the likeliest to be tested. */
function nesting(caller: string, table: Columns): Phrase {
  const names = Object.keys(table).filter((name) => readFactor(caller, name, table[name]).levels.length > 1);
  for (const determined of names.toReversed()) {
    const tells = (name: string): boolean => isConstantWithin(table[determined], readFactor(caller, name, table[name]));
    const determining = names.find((name) => name !== determined && tells(name));
    if (determining) return say` Each ${{ determining }} has only one ${{ determined }}.`;
  }
  return [];
}
