import {
  countOf,
  EigengeneError,
  is,
  leaveOut,
  type Matrix,
  type MatrixLike,
  type Numbers,
  option,
  readFiniteMatrix,
  readOptions,
  readVector,
  type Rules,
  runSteps,
  say,
  showPosition,
  withNames,
} from "../../core/index.js";
import { requireNoOverflow } from "../../linalg/index.js";
import { meanOf } from "../numerics/moments.js";
import { marginOf } from "./margins.js";
import { tmmOffsets } from "./tmm.js";

export interface LogCpmOptions {
  /**
   * How the libraries are sized. By default `"none"`: by their totals, as in edgeR's `cpm`. `"TMM"` takes the trimmed
   * mean of the genes' ratios, which keeps a few large genes that change from shifting all the others.
   */
  normalize?: "none" | "TMM";
  /** The natural log of each sample's library size, where that is known. It cannot go with `normalize`. */
  offset?: Numbers;
}

const OPTIONS = {
  normalize: is.oneOf("none", "TMM").or("none"),
  offset: is.data().optional(),
} satisfies Rules<LogCpmOptions>;

/** Added to the counts of a library of average size, so that 0 has a logarithm and small counts vary less. */
const PRIOR_COUNT = 2;

/** An offset past this is a library size whose log was not taken. */
const LARGEST_OFFSET = 50;

/**
 * Raw counts, with a row for each sample, as log2 counts per million with a prior count of 2, like edgeR's
 * `cpm(log = TRUE)`. A missing or negative count, or a sample with none, is an error.
 *
 * @example
 * logCpm({ DUSP1: [610, 4820], GAPDH: [9100, 9500], XIST: [0, 3] }, { normalize: "TMM" })
 */
export function logCpm(counts: MatrixLike, options?: LogCpmOptions): Matrix {
  const caller = "logCpm";
  const { normalize, offset } = readOptions(caller, options, OPTIONS);
  const matrix = readFiniteMatrix(caller, "counts", counts);
  if (offset !== undefined && normalize !== "none") {
    const problem = say`${option("offset")} gives the library sizes already.`;
    throw new EigengeneError("invalid-option", caller, problem, [leaveOut("normalize"), leaveOut("offset")]);
  }
  const refuse = (row: number, fault: string): EigengeneError => {
    const problem = `${showPosition("sample", row, matrix.rowNames)} has ${fault}`;
    return new EigengeneError("invalid-argument", caller, `${problem}. Give raw counts, and no empty sample.`);
  };
  const { cols, data } = matrix;
  for (let at = 0; at < data.length; at++) {
    if (data[at] < 0) throw refuse(Math.floor(at / cols), `the count ${data[at]}`);
  }
  let sizes =
    offset === undefined
      ? marginOf(caller, matrix, "row", "sum", false)
      : readLogSizes(caller, offset, matrix).map(Math.exp);
  if (sizes.includes(0)) throw refuse(sizes.indexOf(0), "no counts");
  if (normalize === "TMM") sizes = runSteps(tmmOffsets(matrix)).map(Math.exp);
  const logs = logCpmOf(matrix, sizes);
  requireNoOverflow(caller, logs.data);
  return logs;
}

/** The same, unchecked, in libraries of the given sizes. */
export function logCpmOf(counts: Matrix, sizes: Float64Array): Matrix {
  const { rows, cols, data: values } = counts;
  const prior = PRIOR_COUNT / meanOf(sizes);
  const perMillion = 1e6 / (1 + 2 * prior);
  const data = new Float64Array(rows * cols);
  for (let row = 0, at = 0; row < rows; row++) {
    for (let col = 0; col < cols; col++, at++) {
      data[at] = Math.LOG2E * Math.log(perMillion * (values[at] / sizes[row] + prior));
    }
  }
  return withNames({ rows, cols, data }, counts);
}

/** A copy of the option `offset`, which has an entry for each row. Only those of the `used` rows must be sound. */
export function readLogSizes(caller: string, given: unknown, counts: Matrix, used?: Int32Array): Float64Array {
  const offset = readVector(caller, "offset", given).slice();
  if (offset.length !== counts.rows) {
    const problem = say`${option("offset")} has ${countOf(offset.length, "value")} for ${countOf(counts.rows, "sample")}.`;
    throw new EigengeneError("shape-mismatch", caller, problem, ["give one for each"]);
  }
  const stray = [...(used ?? offset.keys())].find((row) => !(Math.abs(offset[row]) <= LARGEST_OFFSET));
  if (stray === undefined) return offset;
  const sample = showPosition("sample", stray, counts.rowNames);
  const problem = `the offset of ${sample} is ${offset[stray]}, but must be within ±${LARGEST_OFFSET}`;
  throw new EigengeneError("invalid-option", caller, `${problem}. Give the natural log of each library size.`);
}
