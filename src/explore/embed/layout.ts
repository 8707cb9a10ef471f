import { createRng, type Matrix, type Names, type Shape, type Steps, withNames } from "../../core/index.js";
import { DenseView, type Scope, type Span } from "../../engine/index.js";
import { principalScores, principalScoresBytes } from "../reduce/scores.js";

/** Positions in float32, with 2 to a point in two dimensions and 4 in three, padded with zeros to whole vectors. */
export type Layout = DenseView<Float32Array>;

export interface Start {
  dims: number;
  init: "pca" | "random";
  seed: number;
}

/** Noise added to a start by PCA, relative to its spread: it parts duplicates, and lifts data that lie in a line. */
const JITTER = 0.01;

/** The memory that finding a start for `x` takes, and so many arrays like its layout. */
export function layoutBytes({ rows, cols }: Shape, arrays: number): number {
  return principalScoresBytes(rows, cols, 3) + 16 * rows * arrays;
}

/** An array with a vector for each point of a layout. */
export function allocateLike(scope: Scope, { data }: Layout): Span<Float32Array> {
  return scope.allocate(Float32Array, data.length);
}

/** A first layout, whose first axis has the standard deviation `spread`. */
export function* startLayout(scope: Scope, points: DenseView, start: Start, spread: number): Steps<Layout> {
  const { dims, init, seed } = start;
  const { rows } = points;
  const stride = dims === 2 ? 2 : 4;
  const layout = new DenseView(scope.allocate(Float32Array, Math.ceil((rows * stride) / 4) * 4), rows, dims, stride);
  const scores = init === "pca" ? yield* leadingScores(scope, points, dims) : undefined;

  const rng = createRng(seed);
  const positions = layout.data.view;
  // Uniform noise of this width has unit variance.
  const noise = Math.sqrt(12) * (scores ? JITTER : 1);
  for (let row = 0; row < rows; row++) {
    for (let axis = 0; axis < dims; axis++) {
      const score = scores ? scores.data[row * dims + axis] : 0;
      positions[row * stride + axis] = spread * (score + noise * (rng.uniform() - 0.5));
    }
  }
  return layout;
}

/** The leading principal scores, scaled so that the first has unit variance; nothing if all points are one. */
function* leadingScores(scope: Scope, points: DenseView, dims: number): Steps<Matrix | undefined> {
  const scores = yield* scope.nestedSteps(function* (temporary) {
    return (yield* principalScores(temporary, points, dims)).download();
  });
  let squares = 0;
  for (let row = 0; row < scores.rows; row++) squares += scores.data[row * scores.cols] ** 2;
  const deviation = Math.sqrt(squares / scores.rows);
  return deviation > 0 ? { ...scores, data: scores.data.map((score) => score / deviation) } : undefined;
}

/** A layout as a result, with the rows' names and axes such as `tsne_1`. */
export function downloadLayout(layout: Layout, method: string, { rowNames }: Names): Matrix {
  const colNames = Array.from({ length: layout.cols }, (_, axis) => `${method}_${axis + 1}`);
  return withNames(layout.download(), { rowNames, colNames });
}
