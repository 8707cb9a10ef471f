// From a file's matrix to what `differentialExpression` takes.
import {
  countOf,
  type Diagnostic,
  EigengeneError,
  fact,
  is,
  leaveOut,
  note,
  noted,
  option,
  readOptions,
  type Rules,
  say,
  set,
  type Words,
} from "../../core/index.js";
import { colSums, judgeValues, VALUE_KINDS } from "../../describe/index.js";
import type { AnnotatedMatrix } from "../../io/index.js";
import { chooseScale, EXPRESSION_METHODS, type ExpressionMethod, type ExpressionValues } from "../../models/index.js";
import {
  ADD_SAMPLES,
  type Annotated,
  describeSide,
  flip,
  holdsCounts,
  keepColumns,
  type Prepared,
  readAnnotated,
  showEntry,
  swapping,
} from "./annotated.js";

export interface ExpressionOptions {
  /** Takes the rows as the samples. By default they are the genes, as in most files. */
  transpose?: boolean;
  /**
   * Leaves out the genes whose values add up to less. By default all stay, since `differentialExpression` itself sets
   * aside those too weak to test.
   */
  minCount?: number;
  /**
   * Has logarithms tested, by the method `"moderated"`: log counts per million of whole counts, and log2 of anything else.
   * By default `false`, which leaves the scale to `values`.
   */
  log?: boolean;
  /** What the matrix holds, as for `differentialExpression`. By default the data decide. */
  values?: ExpressionValues;
  /** The method of `differentialExpression`. By default the one that suits the values. */
  method?: ExpressionMethod;
}

/** Pass its `method` and `values` on to `differentialExpression`, which takes any logarithms that are needed. */
export interface PreparedExpression extends Prepared {
  method: ExpressionMethod;
  /** Absent where the method `"lm"` takes them as they are. */
  values?: ExpressionValues;
}

const OPTIONS = {
  transpose: is.boolean().or(false),
  minCount: is.number().optional(),
  log: is.boolean().or(false),
  values: is.oneOf(...VALUE_KINDS).optional(),
  method: is.oneOf(...EXPRESSION_METHODS).optional(),
} satisfies Rules<ExpressionOptions>;

const CALLER = "prepareExpression";

/**
 * Turns genes × samples into the samples × genes of `differentialExpression`, with the method that suits the values.
 * The samples' descriptions are the result's `rowData`, and it throws if there are none. Missing values stay.
 *
 * @example
 * const counts = await readMatrix(new Blob(["gene,a,b\nACTB,9,8\nLYZ,0,6"]));
 * prepareExpression(withSamples(counts, { id: ["a", "b"], drug: ["no", "yes"] })).method;
 */
export function prepareExpression(x: AnnotatedMatrix | Annotated, options?: ExpressionOptions): PreparedExpression {
  const { transpose, minCount, log, values, method } = readOptions(CALLER, options, OPTIONS);
  if (log && method === "negativeBinomial") {
    throw refusal(
      "the negative binomial method is for counts, not their logarithms.",
      leaveOut("log"),
      set("method", "moderated"),
    );
  }
  if (log && values === "logarithms") {
    throw refusal("the values are logarithms already.", leaveOut("log"), leaveOut("values"));
  }
  const asGiven = readAnnotated(CALLER, x);
  const all = transpose ? asGiven : flip(asGiven);
  const side = describeSide(all.rows, transpose ? "row" : "column", all.rowNames);
  if (Object.keys(all.rowData).length === 0) {
    const describesColumns = transpose && Object.keys(all.colData).length > 0;
    const remedies = describesColumns ? [swapping(transpose)] : [ADD_SAMPLES, swapping(transpose)];
    throw refusal(`the samples would be the file's ${side}, but nothing describes them.`, ...remedies);
  }
  const notes = [note("orientation", `The samples are the file's ${side}.`)];
  const kept = minCount === undefined ? all : withoutFaint(all, minCount, notes);
  const given = log ? { values: values ?? amountsIn(kept), method: method ?? "moderated" } : { values, method };
  return { ...kept, ...chooseScale(CALLER, kept, given, notes), ...noted(notes) };
}

/** Whole counts keep their zeros and their filter. Any other amounts are intensities. */
function amountsIn(x: Annotated): ExpressionValues {
  const negative = x.data.findIndex((value) => value < 0);
  if (negative < 0) return holdsCounts(x) && judgeValues(x).kind === "counts" ? "counts" : "intensities";
  const problem = `${showEntry(x, negative)}, so it may hold logarithms already.`;
  throw new EigengeneError("invalid-argument", CALLER, problem, [leaveOut("log")]);
}

function refusal(problem: Words, ...remedies: Words[]): EigengeneError {
  return new EigengeneError("invalid-option", CALLER, problem, remedies);
}

function withoutFaint(x: Annotated, least: number, notes: Diagnostic[]): Annotated {
  const totals = colSums(x, { naRm: true });
  const kept = [...totals.keys()].filter((gene) => totals[gene] >= least);
  if (kept.length === 0) throw refusal(`no gene's values add up to ${least}.`, say`lower ${option("minCount")}`);
  const genes = fact("kept", kept.length, countOf(kept.length, "gene"));
  notes.push(note("kept-genes", say`${option("minCount")} keeps ${genes} of ${x.cols.toLocaleString("en-US")}.`));
  return keepColumns(x, kept);
}
