import {
  type Column,
  countsOf,
  diagnosed,
  type Diagnosed,
  type Diagnostic,
  EigengeneError,
  findNonFinite,
  is,
  type Labels,
  type Matrix,
  type MatrixLike,
  option,
  pickNumbers,
  readFactor,
  readOptions,
  readVector,
  requireEntries,
  requireWhole,
  rowsByCode,
  type Rules,
  say,
  showPosition,
  type Variables,
  warning,
  zeros,
} from "../../core/index.js";
import { crossTable, meanOf, sdOf } from "../../describe/index.js";
import { classPrediction, type ClassPrediction, fromLogWeights } from "../common/prediction.js";
import { readClasses, variablesOf } from "../common/training.js";
import { hasNumbers, matchLevels, readMixedColumns, readNewColumns, toShares } from "./columns.js";

export interface NaiveBayesOptions {
  /**
   * What is added to each count of a categorical column. By default 0. More pulls the shares together, so that a rare
   * level decides less.
   */
  laplace?: number;
  /**
   * What stands in for a probability or a standard deviation of 0. By default 0.001. The smaller, the more one such
   * column can rule a class out.
   */
  threshold?: number;
}

/** A numeric column's mean and standard deviation in each class. */
interface Normals {
  mean: number[];
  sd: number[];
}

export interface NaiveBayesModel {
  kind: "naiveBayes";
  levels: string[];
  variables: Variables;
  /** How many were learnt from. */
  samples: number;
  /** Each class's share of the samples. */
  prior: Float64Array;
  /**
   * One for each column. A numeric one has the `mean` and `sd` in each class. A categorical one has the share of each
   * level (in columns) within each class (in rows).
   */
  tables: (Normals | Matrix)[];
  threshold: number;
}

const NAIVE_BAYES_OPTIONS = {
  laplace: is.number({ min: 0, max: 1e100 }).or(0),
  threshold: is.number({ above: 0 }).or(0.001),
} satisfies Rules<NaiveBayesOptions>;

/** A value further from a mean than this many standard deviations counts as that far, so that its square is finite. */
const FARTHEST = 1e150;

/**
 * A classifier that takes the columns as independent within a class, like `naiveBayes` in R's e1071 package. `x` is
 * samples × variables. A column of numbers is normal within each class, and any other is categorical.
 *
 * Missing values are passed over, in fitting and in predicting, and so is a new level, with a warning. An infinite
 * value is refused.
 *
 * @example
 * const fit = naiveBayes({ age: [31, 35, 62, 70], smokes: ["no", "no", "yes", "no"] }, ["well", "well", "ill", "ill"]);
 * predict(fit, [{ age: 58, smokes: "yes" }]).classes
 */
export function naiveBayes(
  x: MatrixLike | readonly Labels[],
  classes: Labels,
  options?: NaiveBayesOptions,
): NaiveBayesModel {
  const { laplace, threshold } = readOptions("naiveBayes", options, NAIVE_BAYES_OPTIONS);
  const samples = readMixedColumns("naiveBayes", x);
  requireEntries("naiveBayes", "x", samples);
  const groups = readClasses("naiveBayes", classes, "classes", samples);
  const { levels, codes } = groups;
  const members = rowsByCode(codes, levels.length);
  const tables = samples.columns.map((column, col) => {
    const name = showPosition("column", col, samples.colNames);
    if (hasNumbers(column)) return fitNormals(readNumbers("naiveBayes", name, column), members);
    const counts = crossTable("naiveBayes", groups, readFactor("naiveBayes", name, column));
    return { ...counts, data: toShares(counts.data, counts.cols, laplace) };
  });
  const prior = Float64Array.from(countsOf(codes, levels.length), (size) => size / samples.rows);
  return {
    kind: "naiveBayes",
    levels,
    variables: variablesOf(samples),
    samples: samples.rows,
    prior,
    tables,
    threshold,
  };
}

/** A class with too few values for its own mean or standard deviation gets that of all classes together. */
function fitNormals(values: Float64Array, members: Int32Array[]): Normals {
  const present = (own: Float64Array): Float64Array =>
    findNonFinite(own) < 0 ? own : own.filter((value) => !Number.isNaN(value));
  const samples = members.map((rows) => present(pickNumbers(values, rows)));
  const orAll = (own: Float64Array, least: number): Float64Array => (own.length < least ? present(values) : own);
  return { mean: samples.map((own) => meanOf(orAll(own, 1))), sd: samples.map((own) => sdOf(orAll(own, 2)) || 0) };
}

function readNumbers(caller: string, name: string, column: Column): Float64Array {
  const values = readVector(caller, name, column);
  const row = findNonFinite(values) < 0 ? -1 : values.findIndex((value) => Math.abs(value) === Infinity);
  if (row < 0) return values;
  const problem = say`${option("x")} has ${values[row]} at ${showPosition("row", row)}, ${name}.`;
  throw new EigengeneError("non-finite", caller, problem, ["make it finite or missing"]);
}

export function predictNaiveBayes(
  { levels, variables, prior, tables, threshold }: NaiveBayesModel,
  x: MatrixLike | Labels | readonly Labels[],
): ClassPrediction & Diagnosed {
  requireWhole("predict", Array.isArray(tables));
  const given = readNewColumns(x, variables);
  const logs = zeros("predict", given.rows, levels.length).data.map((_, at) => Math.log(prior[at % levels.length]));
  const terms = new Float64Array(levels.length);
  /** Only the differences between classes are added, so that a term that is huge in all of them swamps no other. */
  const add = (row: number, termOf: (code: number) => number): void => {
    let largest = -Infinity;
    for (let code = 0; code < terms.length; code++) largest = Math.max(largest, (terms[code] = termOf(code)));
    for (let code = 0; code < terms.length; code++) logs[row * terms.length + code] += terms[code] - largest;
  };

  const doubts: Diagnostic[] = [];
  for (const [col, table] of tables.entries()) {
    const name = showPosition("column", col, variables.names);
    if ("mean" in table) {
      const sds = table.sd.map((sd) => sd || threshold);
      const logSds = sds.map(Math.log);
      readNumbers("predict", name, given.columns[col]).forEach((value, row) => {
        if (Number.isNaN(value)) return;
        add(row, (code) => -logSds[code] - Math.min(Math.abs(value - table.mean[code]) / sds[code], FARTHEST) ** 2 / 2);
      });
      continue;
    }
    const { codes, strangers } = matchLevels("predict", name, given.columns[col], table.colNames ?? []);
    codes.forEach(
      (level, row) => level < 0 || add(row, (code) => Math.log(table.data[code * table.cols + level] || threshold)),
    );
    if (strangers.length > 0) {
      doubts.push(
        warning(
          "new-levels",
          say`In ${name}, levels that are new to the model count as missing: ${{ levels: strangers }}.`,
        ),
      );
    }
  }
  return { ...classPrediction(given, levels, fromLogWeights(logs, levels.length)), ...diagnosed(doubts) };
}
