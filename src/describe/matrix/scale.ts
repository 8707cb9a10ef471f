import {
  countOf,
  diagnosed,
  type Diagnosed,
  EigengeneError,
  is,
  type Matrix,
  type MatrixLike,
  type Numbers,
  option,
  readOptions,
  type Rules,
  say,
  type SparseMatrix,
  withNames,
  zeros,
} from "../../core/index.js";
import { uploadDense, withScope } from "../../engine/index.js";
import { requireNoOverflow } from "../../linalg/index.js";
import { readAsDense } from "../../linalg/index.js";
import { constantWarnings, infiniteWarnings } from "./lines.js";
import { lineMoments, momentsBytes } from "./moments.js";

export interface ScaleOptions {
  /**
   * Whether to subtract each column's mean (the default), or else a number to subtract from each, such as an earlier
   * result's `center`.
   */
  center?: boolean | ArrayLike<number>;
  /**
   * What each column is then divided by.
   *
   * - `true` (the default): its root mean square, which about the mean is its standard deviation. All columns then
   *   weigh alike, the noisy ones too.
   * - `"pareto"`: the root of its standard deviation, which leaves large variables some of their weight.
   * - `"range"`: its largest value less its smallest, which one outlier can set.
   * - `false` for nothing, or a number for each column, such as an earlier result's `scale`.
   */
  scale?: boolean | "pareto" | "range" | ArrayLike<number>;
}

/** It has warnings only where a column is constant or has an infinite value, so that it became `NaN`. */
export interface ScaledMatrix extends Matrix, Partial<Diagnosed> {
  /** What was subtracted from each column. Give it and `scale` as options to treat new rows alike. */
  center: Float64Array;
  /** What each column was divided by. */
  scale: Float64Array;
}

const SCALE_OPTIONS = {
  center: is.either(is.boolean(), is.arrayOf(is.number())).or(true),
  scale: is.either(is.either(is.boolean(), is.oneOf("pareto", "range")), is.arrayOf(is.number({ above: 0 }))).or(true),
} satisfies Rules<ScaleOptions>;

/**
 * Centres and scales each column, like R's `scale`. A vector is one column. Missing values stay missing, and take no
 * part. A column that is constant or has an infinite value becomes `NaN`, with a warning.
 *
 * @example
 * scale([[1, 10], [2, 30], [6, 20]], { scale: "pareto" })
 */
export function scale(x: MatrixLike | SparseMatrix | Numbers, options?: ScaleOptions): ScaledMatrix {
  const settings = readOptions("scale", options, SCALE_OPTIONS);
  const source = readAsDense("scale", "x", x);
  const { rows, cols, data } = source;
  for (const [name, given] of Object.entries(settings)) {
    if (!Array.isArray(given) || given.length === cols) continue;
    const problem = say`${option(name)} has ${countOf(given.length, "value")}, but ${option("x")} has ${countOf(cols, "column")}.`;
    throw new EigengeneError("shape-mismatch", "scale", problem, ["give one for each column"]);
  }

  const columns = measureColumns("scale", source);
  const center = Float64Array.from(Array.isArray(settings.center) ? settings.center : columns.means);
  if (settings.center === false) center.fill(0);
  const divisors = divisorsOf(source, settings.scale, columns, center);
  const result = withNames<ScaledMatrix>({ ...zeros("scale", rows, cols), center, scale: divisors }, source);
  for (let row = 0, at = 0; row < rows; row++) {
    for (let col = 0; col < cols; col++, at++) result.data[at] = (data[at] - center[col]) / (divisors[col] || NaN);
  }
  const warnings = constantWarnings("x", source, divisors, "scaled values");
  if (![...center, ...divisors].every(Number.isFinite)) {
    const infinite = infiniteWarnings("x", source, "scaled values");
    warnings.push(...infinite);
    if (infinite.length === 0 && divisors.includes(Infinity)) requireNoOverflow("scale", divisors);
  }
  return warnings.length > 0 ? { ...result, ...diagnosed(warnings) } : result;
}

interface Columns {
  counts: Int32Array;
  means: Float64Array;
  /** 0 for a single value. */
  sds: Float64Array;
}

export function measureColumns(caller: string, x: Matrix): Columns {
  return withScope(caller, (scope) => {
    scope.require(momentsBytes(x, "column"));
    const moments = lineMoments(scope, uploadDense(scope, x), "column", 2);
    const counts = moments.counts.download();
    const scales = moments.origins.scales.view;
    const means = moments.origins.centers.view.map((center, col) => center / scales[col]);
    const sds = moments.squares.view.map((sum, col) => Math.sqrt(sum / Math.max(counts[col] - 1, 1)) / scales[col]);
    return { counts, means, sds };
  });
}

function divisorsOf(
  x: Matrix,
  method: boolean | "pareto" | "range" | number[],
  { counts, means, sds }: Columns,
  center: Float64Array,
): Float64Array {
  if (Array.isArray(method)) return Float64Array.from(method);
  if (method === false) return new Float64Array(x.cols).fill(1);
  if (method === "pareto") return sds.map(Math.sqrt);
  if (method === "range") return columnRanges(x);
  return sds.map((sd, col) =>
    Math.hypot(sd, (means[col] - center[col]) * Math.sqrt(counts[col] / Math.max(counts[col] - 1, 1))),
  );
}

function columnRanges({ rows, cols, data }: Matrix): Float64Array {
  const lowest = new Float64Array(cols).fill(Infinity);
  const highest = new Float64Array(cols).fill(-Infinity);
  for (let row = 0, at = 0; row < rows; row++) {
    for (let col = 0; col < cols; col++, at++) {
      if (data[at] < lowest[col]) lowest[col] = data[at];
      if (data[at] > highest[col]) highest[col] = data[at];
    }
  }
  return highest.map((high, col) => high - lowest[col]);
}
