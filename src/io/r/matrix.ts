// The kinds of matrix that R keeps counts in. Rows are features, and columns are cells.
import { rowNamesOf } from "./frame.js";
import { classesOf, isNumbers, NOTHING, keptNumbers, type RNumbers, type RValue, slot, stringsOf } from "./values.js";

export interface RMatrix {
  rows: number;
  cols: number;
  /** Column after column, if it is dense. A data frame has a vector for each. */
  values: RNumbers[];
  /** For a sparse matrix: each entry's row and column, or for one of the two where each run of entries starts. */
  sparse?: { i?: RNumbers; j?: RNumbers; p?: RNumbers };
}

/** Those of the package Matrix that are neither symmetric nor triangular. */
const GENERAL_CLASS = /^[dil]g([CRTe])Matrix$/;

const INDEX_SLOTS = { C: ["i", "p"], R: ["j", "p"], T: ["i", "j"] };

/** A `DelayedMatrix` may be only a wrapper. */
function unwrapped(value: RValue): RValue {
  return classesOf(value).includes("DelayedMatrix") ? slot(value, "seed") : value;
}

/** Nothing, unless it is a matrix of numbers that the file itself holds. */
export function matrixOf(given: RValue): RMatrix | undefined {
  const value = unwrapped(given);
  if (value.type === "list") {
    const rows = rowNamesOf(value)?.length;
    const values = value.items
      .filter(isNumbers)
      .filter((one) => one.length === rows && slot(one, "levels") === NOTHING);
    return rows && values.length === value.items.length ? { rows, cols: values.length, values } : undefined;
  }
  const form = GENERAL_CLASS.exec(classesOf(value)[0] ?? "")?.[1] as "C" | "R" | "T" | "e" | undefined;
  const values = form ? slot(value, "x") : value;
  const shape = keptNumbers(slot(value, form ? "Dim" : "dim"));
  if (!isNumbers(values) || !(shape instanceof Int32Array) || shape.length !== 2) return undefined;
  const [rows, cols] = shape;
  const misfit = (): Error => new Error(`the parts of a ${rows} × ${cols} matrix do not fit each other`);
  if (rows < 0 || cols < 0) throw misfit();
  if (!form || form === "e") {
    if (values.length !== rows * cols) throw misfit();
    return { rows, cols, values: [values] };
  }
  const indices = INDEX_SLOTS[form].map((name) => {
    const vector = slot(value, name);
    const length = name === "p" ? (form === "C" ? cols : rows) + 1 : values.length;
    if (vector.type !== "integer" || vector.length !== length) throw misfit();
    return [name, vector] as const;
  });
  return { rows, cols, values: [values], sparse: Object.fromEntries(indices) };
}

/** The names of the rows and of the columns, where it has them. */
export function dimensionNames(given: RValue): (string[] | undefined)[] {
  const value = unwrapped(given);
  if (value.type === "list") return [rowNamesOf(value), stringsOf(slot(value, "names"))];
  const names = [slot(value, "Dimnames"), slot(value, "dimnames")].find((list) => list.type === "list");
  return names?.items.map(stringsOf) ?? [];
}

export function countEntries({ values }: RMatrix): number {
  return values.reduce((sum, { length }) => sum + length, 0);
}
