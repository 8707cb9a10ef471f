// From a file's matrix to observations × variables. Each step that is not asked for says so.
import {
  type Diagnostic,
  EigengeneError,
  fact,
  is,
  leaveOut,
  type Matrix,
  note,
  noted,
  option,
  readOptions,
  type Rules,
  say,
  type Settings,
  type Words,
} from "../../core/index.js";
import {
  AMOUNT_OPTIONS,
  colMeans,
  columnOf,
  colVars,
  type DilutionMethod,
  type ImputeMethod,
  mostVariableColumns,
  rowMeans,
  rowVars,
  scale,
  usualImputing,
  type ValueKind,
  variance,
} from "../../describe/index.js";
import { transpose } from "../../linalg/index.js";
import type { AnnotatedMatrix } from "../../io/index.js";
import {
  type Annotated,
  describeSide,
  flip,
  keepColumns,
  keepRows,
  type Prepared,
  readAnnotated,
  swapping,
} from "./annotated.js";
import { withoutGaps } from "./gaps.js";
import { transform } from "./transform.js";

/** The steps apply in this order, and are off unless they give a default. Those before `transpose` speak of the matrix as it is given. */
export interface ObservationOptions {
  /** A column of known groups. If it holds numbers, it moves to `rowData`, so that it is not taken for a measurement. */
  by?: string;
  /**
   * What the matrix holds. By default the data decide. Values that are logarithms already are refused by `normalize`,
   * `log` and `"halfMinimum"`.
   */
  values?: ValueKind;
  /**
   * Divides each sample by its size against the median sample, as measured by probabilistic quotients, sums or medians.
   * Quotients are the least swayed by a few large variables. The samples are the observations, unless those are many
   * rows that differ in level as genes do. A note names them.
   */
  normalize?: DilutionMethod;
  /** Takes log2 of intensities, whose zeros are then missing, or log2(value + 1) of counts, so that large values do not dominate. */
  log?: boolean;
  /**
   * Turns each sample's raw counts into log2 counts per million, so that library sizes and a few large genes do not hide
   * the rest. The samples are the columns, unless those are evidently genes. It cannot go with `log` or `normalize`.
   * Without those, it is the default for evident counts of 500 named genes or more.
   */
  logCpm?: boolean;
  /** Keeps this many of the most variable rows, or below 1 that share of them. Fewer are quicker and less noisy, but lose weak patterns. */
  topRows?: number;
  /** Keeps this many of the most variable columns, or below 1 that share of them. */
  topColumns?: number;
  /** Takes the columns as the observations, as the samples of a genes × samples file are. */
  transpose?: boolean;
  /** Leaves out the observations that have a missing value. With many variables, few may remain. */
  complete?: boolean;
  /** Leaves out the constant variables, for a method that scales them itself. */
  dropConstant?: boolean;
  /** Turns each variable into z-scores, so that all weigh alike whatever their units. Constant ones are left out. */
  scale?: boolean;
  /** Turns each observation into z-scores, to compare genes by their pattern and not their level. It cannot go with `scale`. */
  profiles?: boolean;
  /**
   * Takes z-scores where differences of level would hide the rest, as in most heat maps: `profiles` if the observations
   * are named and differ mostly in level, as genes do, or else `scale` if the variables' levels differ much.
   */
  autoScale?: boolean;
  /**
   * Fills gaps by that method of `impute`: before any z-scores, unless it is by means. `true` is `"mean"`. After `log`
   * of intensities, both `true` and the default are `"halfMinimum"`, and only `false` leaves the gaps.
   */
  impute?: boolean | ImputeMethod;
}

export interface Observations extends Prepared {
  /** Whether the values were turned into z-scores. */
  isScaled: boolean;
}

const SWITCH = is.boolean().or(false);
const TOP = is.either(is.integer({ min: 1 }), is.number({ above: 0, below: 1 })).optional();

export const OBSERVATION_OPTIONS = {
  by: is.string().optional(),
  ...AMOUNT_OPTIONS,
  logCpm: is.boolean().optional(),
  topRows: TOP,
  topColumns: TOP,
  transpose: SWITCH,
  complete: SWITCH,
  dropConstant: SWITCH,
  scale: SWITCH,
  profiles: SWITCH,
  autoScale: SWITCH,
} satisfies Rules<ObservationOptions>;

type Choices = Settings<typeof OBSERVATION_OPTIONS>;

const CALLER = "prepareObservations";

/**
 * Turns what `readMatrix` gave into observations × variables, for components, clusters or a map. An observation or
 * variable with no value at all is left out. Other gaps stay, unless an option fills them. Throws if a value is
 * infinite, or if fewer than two observations remain.
 *
 * @example
 * const file = await readMatrix(new Blob(["gene,a,b,c\nACTB,9,8,2\nLYZ,0,NA,6"]));
 * prepareObservations(file, { transpose: true, impute: true }).notes;
 */
export function prepareObservations(x: AnnotatedMatrix | Annotated, options?: ObservationOptions): Observations {
  const choices = readOptions(CALLER, options, OBSERVATION_OPTIONS);
  requireOneScale(CALLER, choices);
  if (choices.scale && choices.profiles) {
    throw conflict(
      "the variables and the observations cannot both be z-scores.",
      leaveOut("scale"),
      leaveOut("profiles"),
    );
  }
  const notes: Diagnostic[] = [];
  const { x: values, log } = transform(CALLER, setAside(readAnnotated(CALLER, x), choices.by), choices, notes);
  let kept = values;
  for (const step of [keepTop, orient, dropEmpty]) kept = step(kept, choices, notes);
  const { impute = log === "intensities" } = choices;
  const method = impute === true ? usualImputing(log) : impute;
  if (method && method !== "mean") kept = withoutGaps(CALLER, kept, { method, isLog2: log !== undefined }, notes);
  const isOpen = choices.autoScale && !choices.scale && !choices.profiles;
  const scaling = { ...choices, ...(isOpen && chooseScaling(kept, notes)) };
  kept = standardize(kept, scaling, notes);
  const isScaled = scaling.scale || scaling.profiles;
  // A mean would shrink its variable's spread, and so comes after the z-scores.
  if (method === "mean") kept = withoutGaps(CALLER, kept, { method }, notes);
  return { ...kept, isScaled, ...noted(notes) };
}

export function requireOneScale(caller: string, { logCpm, log, normalize }: ObservationOptions): void {
  if (!logCpm || (!log && !normalize)) return;
  const problem = say`${option("logCpm")} ${log ? "takes logarithms" : "normalises"} already.`;
  throw new EigengeneError("invalid-option", caller, problem, [leaveOut(log ? "log" : "normalize")]);
}

function conflict(problem: Words, ...remedies: Words[]): EigengeneError {
  return new EigengeneError("invalid-option", CALLER, problem, remedies);
}

/** A column of numbers that `by` names is no measurement. */
export function setAside(x: Annotated, by?: string): Annotated {
  const at = by === undefined ? -1 : (x.colNames?.indexOf(by) ?? -1);
  if (at < 0) return x;
  const others = [...new Array(x.cols).keys()].filter((col) => col !== at);
  return { ...keepColumns(x, others), rowData: { ...x.rowData, [by as string]: columnOf(x, at) } };
}

function keepTop(x: Annotated, { topRows, topColumns }: Choices): Annotated {
  const fewer = topRows === undefined ? x : keepRows(x, mostVariableColumns(CALLER, "topRows", flip(x), topRows));
  if (topColumns === undefined) return fewer;
  return keepColumns(fewer, mostVariableColumns(CALLER, "topColumns", fewer, topColumns));
}

function orient(x: Annotated, choices: Choices, notes: Diagnostic[]): Annotated {
  const sides = [describeSide(x.rows, "row", x.rowNames), describeSide(x.cols, "column", x.colNames)];
  const [observations, variables] = choices.transpose ? sides.toReversed() : sides;
  // Known groups settle the matter.
  const swap = choices.by === undefined ? [say`${swapping(choices.transpose)} to swap them`] : [];
  notes.push(
    note("orientation", `The observations are the file's ${observations} and the variables its ${variables}.`, ...swap),
  );
  const labels = Object.keys(x.rowData);
  if (labels.length > 0) notes.push(note("taken-as-labels", say`Taken as labels, not measurements: ${{ labels }}.`));
  return choices.transpose ? flip(x) : x;
}

function dropEmpty(x: Annotated, choices: Choices, notes: Diagnostic[]): Annotated {
  const { complete } = choices;
  const measured = keepVariables(x, colMeans(x, { naRm: true }).map(isNumber), "with no values", notes);
  const scores = rowMeans(measured, { naRm: !complete }).map(isNumber);
  const kept = keepObservations(measured, scores, complete ? "with a missing value" : "with no values", notes);
  if (kept.rows > 1) return kept;
  const remedy = say`${swapping(choices.transpose)} if the file lies the other way round`;
  throw new EigengeneError("degenerate-data", CALLER, "there is only one observation.", [remedy]);
}

function isNumber(value: number): number {
  return Number(!Number.isNaN(value));
}

/** Fewer values leave next to no pattern once their mean and spread are gone. */
const SHORTEST_PROFILE = 4;

/** Genes have names. Points without any, such as simulated ones, may well differ in level alone. */
function chooseScaling(x: Matrix, notes: Diagnostic[]): Pick<ObservationOptions, "scale" | "profiles"> {
  const naRm = { naRm: true };
  if (x.rows < 3 || x.cols < 2) return {};
  const shareOf = (means: Float64Array): number => variance(means, naRm) / variance(x.data, naRm);
  const [ofRows, ofColumns] = [shareOf(rowMeans(x, naRm)), shareOf(colMeans(x, naRm))];
  if (x.rowNames && x.cols >= SHORTEST_PROFILE && ofRows > Math.max(0.5, ofColumns)) {
    notes.push(
      note(
        "scaled-observations",
        "The observations differ mostly in their overall level, so each was turned into z-scores.",
      ),
    );
    return { profiles: true };
  }
  if (!(ofColumns > 0.25)) return {};
  notes.push(
    note("scaled-variables", "The variables differ much in their overall level, so each was turned into z-scores."),
  );
  return { scale: true };
}

function standardize(x: Annotated, choices: Choices, notes: Diagnostic[]): Annotated {
  if (choices.profiles) {
    const varied = keepObservations(x, rowVars(x, { naRm: true }), "with no pattern, being constant", notes);
    return { ...varied, data: transpose(scale(transpose(varied))).data };
  }
  if (!choices.scale && !choices.dropConstant) return x;
  const varied = keepVariables(x, colVars(x, { naRm: true }), "that cannot be scaled, being constant", notes);
  return choices.scale ? { ...varied, data: scale(varied).data } : varied;
}

/** The indices whose score is positive, with a note on the others. */
function passing(
  scores: Float64Array,
  noun: string,
  names: string[] | undefined,
  fault: string,
  notes: Diagnostic[],
): number[] {
  const kept = [...scores.keys()].filter((at) => scores[at] > 0);
  if (kept.length === 0) throw new EigengeneError("degenerate-data", CALLER, `there are only ${noun}s ${fault}.`);
  const lost = names?.filter((_, at) => !(scores[at] > 0));
  if (kept.length < scores.length) {
    const count = scores.length - kept.length;
    notes.push(note("left-out", say`Left out ${fact("count", count, describeSide(count, noun, lost))} ${fault}.`));
  }
  return kept;
}

function keepVariables(x: Annotated, scores: Float64Array, fault: string, notes: Diagnostic[]): Annotated {
  const kept = passing(scores, "variable", x.colNames, fault, notes);
  return kept.length === x.cols ? x : keepColumns(x, kept);
}

function keepObservations(x: Annotated, scores: Float64Array, fault: string, notes: Diagnostic[]): Annotated {
  const kept = passing(scores, "observation", x.rowNames, fault, notes);
  return kept.length === x.rows ? x : keepRows(x, kept);
}
