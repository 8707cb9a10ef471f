import {
  createRng,
  type Matrix,
  type Names,
  pickRows,
  randomIndices,
  type Shape,
  type Steps,
  withNames,
} from "../../core/index.js";
import { DenseView, type Scope, type Span, uploadDense } from "../../engine/index.js";
import { divideByUnit, truncatedSvd, truncatedSvdBytes, unitOf } from "../../linalg/index.js";
import { centerColumns, inPlace } from "../reduce/scores.js";

/** Positions in float32, with 2 to a point in two dimensions and 4 in three, padded with zeros to whole vectors. */
export type Positions = DenseView<Float32Array>;

export interface StartSettings {
  dims: number;
  init: "pca" | "random";
  seed: number;
}

/** Noise added to a start by PCA, relative to its spread: it parts duplicates, and lifts data that lie in a line. */
const JITTER = 0.01;

/** The axes of a start are those of a sample of this many rows. More would hardly turn them. */
const ROWS_FOR_AXES = 10_000;

/** Copies of a moving layout come at most this often, and take at most this share of the time. */
const MILLISECONDS_BETWEEN_COPIES = 40;
const COPYING_SHARE = 0.02;

/** The memory that finding a start for `x` takes. */
export function startBytes({ rows, cols }: Shape): number {
  const sampled = Math.min(rows, ROWS_FOR_AXES);
  return 8 * sampled * cols + truncatedSvdBytes(sampled, cols, Math.min(3, sampled, cols));
}

/** The memory that so many arrays like a layout take. */
export function layoutBytes(rows: number, arrays: number): number {
  return 16 * rows * arrays;
}

/** An array with a vector for each point of a layout. */
export function allocateLike(scope: Scope, { data }: Positions): Span<Float32Array> {
  return scope.allocate(Float32Array, data.length);
}

/** First positions, whose first axis has the standard deviation `spread`. */
export function* startPositions(scope: Scope, x: Matrix, start: StartSettings, spread: number): Steps<Matrix> {
  const { dims, init, seed } = start;
  const { rows } = x;
  yield { step: "start", done: 0, total: 1 };
  const scores = init === "pca" ? yield* leadingScores(scope, x, dims) : undefined;
  const rng = createRng(seed);
  // Uniform noise of this width has unit variance.
  const noise = Math.sqrt(12) * (scores ? JITTER : 1);
  yield { step: "start", done: 1, total: 1 };
  const centers = scores?.data ?? new Float64Array(rows * dims);
  return { rows, cols: dims, data: centers.map((center) => spread * (center + noise * (rng.uniform() - 0.5))) };
}

/** `order` gives the row of `positions` for each point of the layout. By default they are in the same order. */
export function uploadLayout(scope: Scope, positions: Matrix, order?: Int32Array): Positions {
  const { rows, cols: dims, data } = positions;
  const stride = dims === 2 ? 2 : 4;
  const layout = new DenseView(scope.allocate(Float32Array, Math.ceil((rows * stride) / 4) * 4), rows, dims, stride);
  const target = layout.data.view;
  for (let point = 0; point < rows; point++) {
    const row = order ? order[point] : point;
    for (let axis = 0; axis < dims; axis++) target[point * stride + axis] = data[row * dims + axis];
  }
  return layout;
}

/** The leading principal scores, scaled so that the first has unit variance; nothing if all points are one. */
function* leadingScores(scope: Scope, x: Matrix, dims: number): Steps<Matrix | undefined> {
  const { rows, cols, data } = x;
  const unit = unitOf(data);
  const axes = yield* scope.nestedSteps(function* (temporary) {
    const chosen = rows > ROWS_FOR_AXES ? pickRows(x, randomIndices(createRng(), rows, ROWS_FOR_AXES)) : x;
    const sample = uploadDense(temporary, chosen);
    divideByUnit(sample.data.view);
    centerColumns(inPlace(sample));
    return (yield* truncatedSvd(temporary, sample, Math.min(dims, rows, cols), { skipU: true })).v.download();
  });
  // Copying all of `x` to the engine would take longer than this product.
  const scores = { rows, cols: dims, data: new Float64Array(rows * dims) };
  for (let row = 0; row < rows; row++) {
    for (let axis = 0; axis < axes.cols; axis++) {
      let score = 0;
      for (let col = 0; col < cols; col++) score += (data[row * cols + col] / unit) * axes.data[col * axes.cols + axis];
      scores.data[row * dims + axis] = score;
    }
  }
  centerColumns(scores);
  let squares = 0;
  for (let row = 0; row < scores.rows; row++) squares += scores.data[row * scores.cols] ** 2;
  const deviation = Math.sqrt(squares / scores.rows);
  return deviation > 0 ? { ...scores, data: scores.data.map((score) => score / deviation) } : undefined;
}

/** A layout as a result, with the rows' names and axes such as `tsne_1`. `order` is the one that it was uploaded in. */
export function downloadLayout(layout: Positions, method: string, { rowNames }: Names, order?: Int32Array): Matrix {
  const { rows, cols: dims, rowStride } = layout;
  const source = layout.data.view;
  const data = new Float64Array(rows * dims);
  for (let point = 0; point < rows; point++) {
    const row = order ? order[point] : point;
    for (let axis = 0; axis < dims; axis++) data[row * dims + axis] = source[point * rowStride + axis];
  }
  const colNames = Array.from({ length: dims }, (_, axis) => `${method}_${axis + 1}`);
  return withNames({ rows, cols: dims, data }, { rowNames, colNames });
}

/** The steps that move a layout, with a copy of it in some of the reports that are named after the method. */
export function* showingLayout<Result>(
  steps: Steps<Result>,
  layout: Positions,
  method: string,
  order?: Int32Array,
): Steps<Result> {
  let due = 0;
  try {
    let next = steps.next();
    for (; !next.done; next = steps.next()) {
      const start = performance.now();
      if (next.value.step === method && start >= due) {
        next.value.embedding = downloadLayout(layout, method, {}, order);
        due = start + Math.max(MILLISECONDS_BETWEEN_COPIES, (performance.now() - start) / COPYING_SHARE);
      }
      yield next.value;
    }
    return next.value;
  } finally {
    steps.return(undefined as Result);
  }
}
