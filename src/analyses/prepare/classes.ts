// From a file's matrix to the samples and the classes that a classifier learns from.
import {
  countOf,
  type Diagnostic,
  EigengeneError,
  fact,
  factor,
  type Factor,
  is,
  type Labels,
  leaveOut,
  looksLikeCodes,
  note,
  noted,
  readArgument,
  readOptions,
  type Rules,
  say,
} from "../../core/index.js";
import { columnOf, namedPositive, POSITIVE_OPTION, positiveLevel } from "../../describe/index.js";
import { type AnnotatedMatrix, countsUp, IDENTIFIER } from "../../io/index.js";
import { ADD_SAMPLES, type Annotated, keepColumns, keepRows, type Prepared, readAnnotated } from "./annotated.js";
import { OBSERVATION_OPTIONS, type ObservationOptions, prepareObservations, setAside } from "./observations.js";
import { findSubjects, namesSubjects } from "./subjects.js";

type Shared = "values" | "normalize" | "log" | "logCpm" | "topRows" | "topColumns" | "transpose" | "complete";

export interface ClassOptions extends Pick<ObservationOptions, Shared> {
  /**
   * How gaps are filled. By default `true`, as for `prepareObservations`. With `false` they stay, for `crossValidate`
   * to fill within each fold, so that held-out samples lend nothing to the others.
   */
  impute?: ObservationOptions["impute"];
  /** The class of the cases, which becomes the last level. By default, of two classes, the one not named like a control. */
  positive?: string;
  /**
   * The column that says which samples come from one subject, or `false` if all are independent. By default a column
   * with repeated labels is taken if its heading says so, as "patient" or "mouse ID" does, or if it splits the classes
   * into at least 6 sets of at most 6 samples.
   */
  groups?: string | false;
}

export interface PreparedClasses extends Prepared {
  /** Each sample's class. */
  classes: Factor;
  /** Each sample's subject, for the option `groups` of `crossValidate`, `plsda` or `testFeatures`. */
  groups?: Factor;
}

const CALLER = "prepareClasses";

export const GROUPS_OPTION = {
  groups: is
    .either(
      is.string(),
      is.satisfying("false", (value) => value === false),
    )
    .optional(),
};

/**
 * Turns what `readMatrix` gave into samples × variables, for a classifier of the column `name`. The samples are the rows
 * or the columns, whichever that column describes, and numbers in it are labels. A sample without a class is left out.
 * So is an identifier: a column whose name ends in the word "ID", or that counts the rows. The options' steps learn from
 * all the samples. Throws if there is one class, or nearly as many classes as samples.
 *
 * @example
 * const file = await readMatrix(new Blob(["ill,glucose,lactate\n0,4.8,1.1\n0,5.1,NA\n1,7.9,1.2\n1,8.4,2.1"]));
 * const x = prepareClasses(file, "ill");
 * plsda(x, x.classes);
 */
export function prepareClasses(x: AnnotatedMatrix | Annotated, name: string, options?: ClassOptions): PreparedClasses {
  const { values, normalize, log, logCpm, topRows, topColumns, transpose, complete, impute } = OBSERVATION_OPTIONS;
  const {
    positive,
    groups: wanted,
    ...choices
  } = readOptions(CALLER, options, {
    ...{ values, normalize, log, logCpm, topRows, topColumns, transpose, complete },
    impute: impute.or(true),
    ...POSITIVE_OPTION,
    ...GROUPS_OPTION,
  } satisfies Rules<ClassOptions>);
  const by = readArgument(CALLER, "name", name, is.string());
  const given = readAnnotated(CALLER, x);
  const isTransposed = hasSamplesInColumns(given, by, choices.transpose);
  const notes: Diagnostic[] = [];
  const measurements = isTransposed
    ? given
    : setAside(withoutIdentifiers(setAside(given, wanted || undefined), by), by);
  const classified = withClass(measurements, by, isTransposed, notes);
  const samples = prepareObservations(classified, { ...choices, by, transpose: isTransposed });

  const classes = casesLast(samples.rowData[by], positive);
  if (classes.levels.length < 2 || classes.levels.length > 0.75 * samples.rows) {
    const found = `${countOf(classes.levels.length, "value")} in ${countOf(samples.rows, "sample")}`;
    const remedy = "choose a column that sorts the samples into a few classes";
    throw new EigengeneError("degenerate-data", CALLER, say`${{ column: by }} has ${found}.`, [remedy]);
  }
  const groups = wanted === false ? undefined : findSubjects(CALLER, samples.rowData, { by, classes, wanted }, notes);
  return { ...samples, classes, ...(groups && { groups }), ...noted([...notes, ...samples.diagnostics]) };
}

function withClass(x: Annotated, by: string, isTransposed: boolean, notes: Diagnostic[]): Annotated {
  const { codes } = factor((isTransposed ? x.colData : x.rowData)[by]);
  const known = [...codes.keys()].filter((sample) => codes[sample] >= 0);
  const unknown = codes.length - known.length;
  if (unknown === 0) return x;
  if (known.length === 0) throw new EigengeneError("degenerate-data", CALLER, say`${{ column: by }} is empty.`);
  notes.push(note("left-out", say`Left out ${fact("count", unknown, countOf(unknown, "sample"))} with no class.`));
  return (isTransposed ? keepColumns : keepRows)(x, known);
}

function casesLast(labels: Labels, positive?: string): Factor {
  const { levels } = factor(labels);
  const cases = positive === undefined ? positiveLevel(levels, labels) : namedPositive(CALLER, levels, positive);
  if (cases === undefined) return factor(labels);
  return factor(labels, { levels: [...levels.toSpliced(cases, 1), levels[cases]] });
}

export function hasSamplesInColumns(
  x: AnnotatedMatrix | Annotated,
  by: string,
  transpose = false,
  caller = CALLER,
): boolean {
  const { rowData = {}, colData = {}, colNames = [] } = x;
  const ofRows = Object.hasOwn(rowData, by) || colNames.includes(by);
  const ofColumns = Object.hasOwn(colData, by);
  if (ofColumns && (transpose || !ofRows)) return true;
  if (ofRows && !transpose) return false;
  if (ofRows) {
    const problem = say`${{ column: by }} describes the file's rows.`;
    throw new EigengeneError("invalid-argument", caller, problem, [leaveOut("transpose")]);
  }
  const labels = [...Object.keys(rowData), ...Object.keys(colData)];
  const others = labels.length > 0 ? say` The columns of labels are ${{ labels }}.` : "";
  const problem = say`there is no column ${{ column: by }}.${others}`;
  throw new EigengeneError("invalid-argument", caller, problem, labels.length > 0 ? [] : [ADD_SAMPLES]);
}

/** Files are often sorted by class, and a sample's number then predicts it perfectly, even under cross-validation. */
export function withoutIdentifiers(x: Annotated, by: string): Annotated {
  const { colNames } = x;
  if (!colNames) return x;
  const isIdentifier = colNames.map((name, col) => {
    if (name === by) return false;
    const values = columnOf(x, col);
    return IDENTIFIER.test(name) || countsUp(values) || (namesSubjects(name) && looksLikeCodes(name, values) === "yes");
  });
  if (!isIdentifier.includes(true)) return x;
  const identifiers = colNames.flatMap((name, col) => (isIdentifier[col] ? [[name, columnOf(x, col)] as const] : []));
  const measurements = [...colNames.keys()].filter((col) => !isIdentifier[col]);
  return { ...keepColumns(x, measurements), rowData: { ...x.rowData, ...Object.fromEntries(identifiers) } };
}
