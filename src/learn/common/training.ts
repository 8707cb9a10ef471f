// What the models learn from: a row of `x` for each sample, and its class or its numeric response.
import {
  asList,
  countOf,
  countsOf,
  type Diagnostic,
  EigengeneError,
  type Factor,
  findNonFinite,
  inCode,
  isList,
  isMissing,
  looksLikeCodes,
  type Matrix,
  option,
  readFactor,
  readFiniteMatrix,
  readVector,
  say,
  type Shape,
  type Variables,
  warning,
  type Words,
} from "../../core/index.js";
import { type FollowUp, logRankScores } from "../../models/index.js";
import { matrixBy } from "./rows.js";

export type SampleShape = Pick<Shape, "rows"> & Partial<Shape>;

export const MOST_CLASSES = 200;

/** `x` may share the caller's arrays: do not write to it. */
export interface Classification {
  x: Matrix;
  /** At least two, and each has a sample. */
  levels: string[];
  codes: Int32Array;
}

/** `x` and `y` may share the caller's arrays: do not write to them. */
export interface Regression {
  x: Matrix;
  y: Float64Array;
}

/** A regression where `y` is numbers, else a classification. Tell them apart by `"levels" in training`. */
export function readTraining(caller: string, x: unknown, y: unknown): Classification | Regression {
  const samples = readFiniteMatrix(caller, "x", x);
  return { x: samples, ...readResponse(caller, y, samples) };
}

/** Classes that are numbered make a regression on their numbers. */
export function numberedClasses(training: Classification | Regression): Diagnostic[] {
  if ("levels" in training || looksLikeCodes("y", training.y) !== "yes") return [];
  const problem = say`This is a regression on the numbers in ${option("y")}, which look like the names of classes.`;
  return [warning("numbered-groups", problem, inCode("to classify, pass factor(y)"))];
}

export type Response = Factor | { y: Float64Array };

/** What a method may be validated on. */
export type AnyResponse = Response | { followUp: FollowUp; doubts?: Diagnostic[] };

/** The numbers as one column, a column for each class that is 1 for its samples, or for survival the log-rank scores. */
export function responseColumns(response: Pick<Factor, "levels" | "codes"> | Exclude<AnyResponse, Factor>): Matrix {
  if ("followUp" in response) return responseColumns({ y: logRankScores(response.followUp) });
  if ("y" in response) return { rows: response.y.length, cols: 1, data: response.y };
  const { levels, codes } = response;
  return { ...matrixBy(codes.length, levels.length, (row, col) => Number(codes[row] === col)), colNames: levels };
}

/** A number or a class for each row of `x`. */
export function readResponse(caller: string, given: unknown, x: SampleShape): Response {
  const y = asList(given);
  const isNumeric = isList(y) && Array.from(y).every((value) => typeof value === "number" || isMissing(value));
  if (!isNumeric) return readClasses(caller, y, "y", x);
  const values = readVector(caller, "y", y);
  requireOnePerSample(caller, x, "y", values.length);
  const stray = findNonFinite(values);
  if (stray >= 0) throw unusable(caller, say`${option("y")}[${{ index: stray }}]`, values[stray]);
  return { y: values };
}

/** `most` is for the methods whose work grows with the square of the number of classes. */
export function readClassification(caller: string, x: unknown, classes: unknown, most = Infinity): Classification {
  const samples = readFiniteMatrix(caller, "x", x);
  const { levels, codes } = readClasses(caller, classes, "classes", samples);
  if (levels.length <= most) return { x: samples, levels, codes };
  const problem = say`there are ${{ classes: levels.length }} classes, and the limit is ${{ limit: most }}.`;
  throw new EigengeneError("limit-exceeded", caller, problem, ["merge some of them"]);
}

/** A class for each row of `x`. Numbers are taken as labels too. A level that no sample has is left out. */
export function readClasses(caller: string, classes: unknown, name: string, x: SampleShape): Factor {
  const all = readCategories(caller, name, classes);
  requireOnePerSample(caller, x, name, all.codes.length);
  const index = all.codes.indexOf(-1);
  if (index >= 0) throw unusable(caller, say`${option(name)}[${{ index }}]`, NaN);

  const sizes = countsOf(all.codes, all.levels.length);
  const levels: string[] = [];
  const renumbered = sizes.map((size, code) => (size > 0 ? levels.push(all.levels[code]) - 1 : -1));
  if (levels.length < 2) {
    const problem = say`every sample is in the class ${{ level: levels[0] }}.`;
    throw new EigengeneError("degenerate-data", caller, problem, ["give it samples of at least two classes"]);
  }
  return { kind: "factor", levels, codes: all.codes.map((code) => renumbered[code]) };
}

/** As `readFactor`, but fractions are refused: they are measurements, and each would be a level of its own. */
export function readCategories(caller: string, name: string, given: unknown): Factor {
  const values = asList(given);
  if (isList(values) && Array.from(values).some((value) => typeof value === "number" && value % 1)) {
    const problem = say`${option(name)} has fractions, but must be categorical.`;
    throw new EigengeneError("invalid-argument", caller, problem, ["cut it into ranges", inCode("use factor()")]);
  }
  return readFactor(caller, name, values);
}

export function requireOnePerSample(caller: string, samples: SampleShape, name: string, count: number): void {
  if (samples.rows === count) return;
  const x = option("x");
  const problem = say`${x} has ${countOf(samples.rows, "row")}, but ${option(name)} is for ${countOf(count, "sample")}.`;
  const remedy = samples.cols === count ? say`transpose ${x}: samples are rows` : say`give ${x} a row for each sample`;
  throw new EigengeneError("shape-mismatch", caller, problem, [remedy]);
}

/** What a model keeps as `variables`, for `readNewRows`. */
export function variablesOf({ cols, colNames }: Shape): Variables {
  return colNames ? { count: cols, names: [...colNames] } : { count: cols };
}

export function unusable(caller: string, place: Words, value: number): EigengeneError {
  const found = Number.isNaN(value) ? "missing" : `${value}, which is not finite`;
  return new EigengeneError("non-finite", caller, say`${place} is ${found}.`, ["fill it in or drop the sample"]);
}
