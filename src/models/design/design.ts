// From terms to columns, by the coding rule of Chambers and Hastie (1992), "Statistical Models in S", section 2.4.
import { countOf, EigengeneError, fact, is, type Rule, say, showBytes } from "../../core/index.js";
import { type ModelFrame, valuesOf } from "./frame.js";
import type { Values } from "./values.js";

/** `"treatment"` compares each level with the first; `"sum"` compares each but the last with the mean of all. */
export type Contrasts = "treatment" | "sum";

export interface DesignTerm {
  /** R's name for it, such as `"dose:sex"`. */
  label: string;
  /** The labels of its variables. */
  variables: string[];
  /** For each variable, whether it has a column for every level, in place of contrasts. */
  everyLevel: boolean[];
}

/** The columns of a design matrix, as plain data. `designColumns` fills them in from a frame. */
export interface Design {
  intercept: boolean;
  terms: DesignTerm[];
  contrasts: Contrasts;
  columnNames: string[];
  /** For each column, the index of its term, or -1 for the intercept. It never falls. */
  termOfColumn: number[];
  /** What is subtracted from each column, where a baseline hazard stands in for the intercept. */
  centers?: number[];
}

const MOST_COLUMNS = 10_000;

/** A matrix of this size, with its copy in the engine, is all that the engine can address. */
const MOST_BYTES = 2 ** 31;

export function contrastsRule(): Rule<Contrasts> {
  return is.oneOf("treatment", "sum").or("treatment");
}

/** A factor gets contrasts where the rest of its term is within an earlier term, or is the intercept. */
function codeTerms(terms: string[][], intercept: boolean, frame: ModelFrame): DesignTerm[] {
  const earlier = new Set([""]);
  let needsBaseline = !intercept;
  return terms.map((variables, index) => {
    const everyLevel = variables.map((variable) => {
      if (valuesOf(frame, variable).kind !== "factor") return false;
      if (needsBaseline) {
        needsBaseline = false;
        return true;
      }
      const rest = variables.filter((other) => other !== variable);
      if (earlier.has(rest.join(":"))) return false;
      return !terms.slice(0, index).some((term) => rest.every((other) => term.includes(other)));
    });
    earlier.add(variables.join(":"));
    return { label: variables.join(":"), variables, everyLevel };
  });
}

function suffixesOf(values: Values, everyLevel: boolean, contrasts: Contrasts): string[] {
  if (values.kind === "numeric") return values.suffixes;
  if (everyLevel) return values.levels;
  return values.levels.slice(1).map((level, k) => (contrasts === "sum" ? String(k + 1) : level));
}

/** Every combination of one entry from each list, with the first list varying fastest. */
export function combinations<T>(lists: T[][], combine: (a: T, b: T) => T): T[] {
  return lists.reduce((combined, list) => list.flatMap((b) => combined.map((a) => combine(a, b))));
}

/** Lays out terms, given as the labels of their variables, by the levels that the frame's factors have. */
export function layOutDesign(
  caller: string,
  { terms, intercept }: { terms: string[][]; intercept: boolean },
  frame: ModelFrame,
  contrasts: Contrasts,
): Design {
  const design: Design = {
    intercept,
    terms: codeTerms(terms, intercept, frame),
    contrasts,
    columnNames: intercept ? ["(Intercept)"] : [],
    termOfColumn: intercept ? [-1] : [],
  };
  for (const [index, { label, variables, everyLevel }] of design.terms.entries()) {
    const parts = variables.map((variable, k) => {
      const values = valuesOf(frame, variable);
      if (values.kind === "factor" && values.levels.length < 2) {
        const problem = say`${fact("variable", variable, variable)} has the one level ${{ level: values.levels[0] }}, so it has no effect to estimate.`;
        throw new EigengeneError("degenerate-data", caller, problem, ["leave it out of the formula"]);
      }
      return suffixesOf(values, everyLevel[k], contrasts).map((suffix) => variable + suffix);
    });
    const count = parts.reduce((product, names) => product * names.length, 1);
    if (design.columnNames.length + count > MOST_COLUMNS) {
      const problem = `${label} takes the design past ${countOf(MOST_COLUMNS, "column")}, with its ${count}`;
      throw new EigengeneError("limit-exceeded", caller, `${problem}. If it holds identifiers, leave it out.`);
    }
    for (const name of combinations(parts, (a, b) => `${a}:${b}`)) {
      design.columnNames.push(name);
      design.termOfColumn.push(index);
    }
  }
  return design;
}

/** The same terms under other contrasts. */
export function withContrasts(caller: string, design: Design, frame: ModelFrame, contrasts: Contrasts): Design {
  const terms = design.terms.map((term) => term.variables);
  return layOutDesign(caller, { terms, intercept: design.intercept }, frame, contrasts);
}

/** How many columns `designColumns` gives. */
export function widthOf({ intercept, terms, contrasts }: Design, frame: ModelFrame): number {
  const widths = terms.map(({ variables, everyLevel }) =>
    variables.reduce(
      (count, label, k) => count * suffixesOf(valuesOf(frame, label), everyLevel[k], contrasts).length,
      1,
    ),
  );
  return widths.reduce((sum, width) => sum + width, Number(intercept));
}

function codedColumns(values: Values, everyLevel: boolean, contrasts: Contrasts): Float64Array[] {
  if (values.kind === "numeric") return values.columns;
  const { levels, codes } = values;
  const columns = levels.slice(everyLevel ? 0 : 1).map(() => new Float64Array(codes.length));
  const skipped = everyLevel || contrasts === "sum" ? 0 : 1;
  for (let row = 0; row < codes.length; row++) {
    const own = codes[row] - skipped;
    if (own === columns.length) for (const column of columns) column[row] = -1;
    else if (own >= 0) columns[own][row] = 1;
  }
  return columns;
}

function product(a: Float64Array, b: Float64Array): Float64Array {
  const result = new Float64Array(a.length);
  // Adding 0 turns -0 into 0.
  for (let row = 0; row < a.length; row++) result[row] = a[row] * b[row] + 0;
  return result;
}

function shifted(column: Float64Array, center: number): Float64Array {
  const result = new Float64Array(column.length);
  for (let row = 0; row < column.length; row++) result[row] = column[row] - center;
  return result;
}

/** The design matrix, column by column. A plain numeric variable's is the frame's own array: do not write to it. */
export function designColumns(caller: string, design: Design, frame: ModelFrame): Float64Array[] {
  const { intercept, terms, contrasts, columnNames, centers } = design;
  const bytes = 8 * frame.rows * columnNames.length;
  if (bytes > MOST_BYTES) {
    const problem = `a design of ${frame.rows} × ${columnNames.length} needs ${showBytes(bytes)}, over the limit of 2 GiB`;
    throw new EigengeneError("out-of-memory", caller, `${problem}. Use fewer rows, or factors with fewer levels.`);
  }
  const columns = terms.flatMap(({ variables, everyLevel }) => {
    const parts = variables.map((variable, k) => codedColumns(valuesOf(frame, variable), everyLevel[k], contrasts));
    return combinations(parts, product);
  });
  if (centers) return columns.map((column, k) => shifted(column, centers[k]));
  return intercept ? [new Float64Array(frame.rows).fill(1), ...columns] : columns;
}

/** The indices of the columns whose terms pass a test. The intercept's term is -1. */
export function columnsWhere({ termOfColumn }: Design, test: (term: number) => boolean): number[] {
  return termOfColumn.flatMap((term, column) => (test(term) ? [column] : []));
}

/** Whether term `outer` has all the variables of term `inner`, as `a:b` has those of `a`, and of `a:b`. */
export function termContains({ terms }: Design, outer: number, inner: number): boolean {
  if (inner < 0 || outer < 0) return inner < 0;
  return terms[inner].variables.every((variable) => terms[outer].variables.includes(variable));
}
