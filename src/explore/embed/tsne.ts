import {
  is,
  type Matrix,
  type MatrixLike,
  type ProgressListener,
  readFiniteMatrix,
  readOptions,
  type Rules,
  runSteps,
  type Shape,
  type Steps,
} from "../../core/index.js";
import { bytesToUpload, type Scope, withScopeSteps } from "../../engine/index.js";
import { findNeighbors, type NeighborLists, searchBytes, tooFewRows, uploadPoints } from "../neighbors/search.js";
import { principalScores, principalScoresBytes } from "../reduce/scores.js";
import { affinityGraph, graphBytes } from "./graph.js";
import { downloadLayout, showingLayout, startBytes, startPositions, uploadLayout } from "./layout.js";
import { minimizeDivergence, descentBytes } from "./tsne-descent.js";
import { USUAL_THETA } from "./tsne-forces.js";

export interface TsneOptions {
  /** 2, the default, or 3, which keeps more structure and is slower. */
  dims?: number;
  /**
   * About how many neighbours each point attends to. By default 30. A lower one shows finer clusters, some of them by
   * chance. A higher one keeps more of the overall shape, and takes longer.
   */
  perplexity?: number;
  /**
   * How rough the repulsion may be, from 0, which is exact and takes quadratic time and memory, to 1. By default 0.5,
   * at which the forces are within about 3%. From 0.5 up, a map of 10,000 rows or more also joins each point only to its
   * nearest ⅔ × `perplexity` neighbours, and at least 20, instead of 3 × `perplexity`.
   */
  theta?: number;
  /**
   * How many iterations. By default 750, or 450 from 10,000 rows on. More let the clusters draw further apart. The
   * first third, and at most 250, exaggerate the attraction 12-fold.
   */
  maxIter?: number;
  /**
   * Data with more columns are first reduced to this many principal components. By default 50. More keep finer
   * structure with its noise, and slow the search for neighbours.
   */
  initialDims?: number;
  /**
   * Where the points start. By default `"pca"`, at their principal scores, which keeps the arrangement of the clusters.
   * From `"random"` that is a matter of chance.
   */
  init?: "pca" | "random";
  /** Decides the random start, or the slight noise that is added to one by PCA. By default 1. */
  seed?: number;
  onProgress?: ProgressListener;
}

export interface TsneResult {
  kind: "tsne";
  /** A row for each row of the data. */
  embedding: Matrix;
  /**
   * The Kullback-Leibler divergence of the map's similarities from the data's. It covers only the neighbours that `theta`
   * keeps.
   */
  klDivergence: number;
}

const TSNE_OPTIONS = {
  dims: is.integer({ min: 2, max: 3 }).or(2),
  perplexity: is.number({ min: 1 }).or(30),
  theta: is.number({ min: 0, max: 1 }).or(USUAL_THETA),
  maxIter: is.integer({ min: 0, max: 1_000_000 }).optional(),
  initialDims: is.integer({ min: 1 }).or(50),
  init: is.oneOf("pca", "random").or("pca"),
  seed: is.seed(),
  onProgress: is.progress(),
} satisfies Rules<TsneOptions>;

/** A Gaussian of a given perplexity has next to no weight beyond this many times as many neighbours. */
const NEIGHBORS_PER_PERPLEXITY = 3;

/** From here on time matters, and a map keeps its neighbours as well with fewer edges and iterations. */
const LARGE_ROWS = 10_000;

/** A large map keeps so many of each point's edges, and more for a perplexity over 30. With fewer, its quality falls. */
const LEAST_EDGES_KEPT = 20;
const EDGES_KEPT_PER_PERPLEXITY = 2 / 3;

/** The first layout is so small that every point feels every other alike. */
const START_SPREAD = 1e-4;

/**
 * Draws the rows of `x` as a map in two or three dimensions that keeps neighbours together, by t-SNE, like R's `Rtsne`.
 * Time and memory grow about in step with the rows.
 *
 * It needs finite values, and three times as many other rows as `perplexity`. Duplicate rows are fine.
 *
 * @example
 * const spiral = Array.from({ length: 100 }, (_, i) => [Math.cos(i / 5), Math.sin(i / 5), i / 20]);
 * tsne(spiral, { perplexity: 10 }).embedding
 */
export function tsne(x: MatrixLike, options?: TsneOptions): TsneResult {
  return runSteps(tsneSteps(x, options), options?.onProgress);
}

/** `known` neighbours of `x` spare the search, if they are enough and `x` needs no reducing. */
export function tsneSteps(x: MatrixLike, options?: TsneOptions, known?: NeighborLists): Steps<TsneResult> {
  const settings = readOptions("tsne", options, TSNE_OPTIONS);
  const matrix = readFiniteMatrix("tsne", "x", x);
  const { rows, cols } = matrix;
  const { perplexity, theta, initialDims, maxIter = rows < LARGE_ROWS ? 750 : 450 } = settings;
  const least = tsneLeastRows(perplexity) - 1;
  if (least >= rows) {
    throw tooFewRows("tsne", "perplexity", perplexity, least, rows, largestPerplexity(rows));
  }
  const k = tsneNeighbors(rows, perplexity, theta);
  // The nearest weights of a Gaussian, taken alone, have about this perplexity, in few dimensions or in many.
  const target = perplexity * Math.sqrt(Math.min(k / least, 1));
  const reduced = cols > initialDims;
  const mapped = { rows, cols: reduced ? Math.min(initialDims, rows) : cols };
  const reducingBytes = reduced ? bytesToUpload(matrix) + principalScoresBytes(rows, cols, mapped.cols) : 0;

  return withScopeSteps("tsne", function* (scope) {
    scope.require(Math.max(reducingBytes, tsneBytes(mapped, k, settings.dims)));
    const points = reduced ? yield* leadingComponents(scope, matrix, mapped.cols) : matrix;
    const start = yield* startPositions(scope, points, settings, START_SPREAD);
    const neighbors = yield* findNeighbors(scope, points, k, reduced ? undefined : known);
    const { order } = neighbors;
    const affinities = yield* affinityGraph(scope, neighbors, "tsne", target, order);
    const layout = uploadLayout(scope, start, order);
    const klDivergence = yield* showingLayout(
      minimizeDivergence(scope, affinities, layout, { theta, maxIter }),
      layout,
      "tsne",
      order,
    );
    return { kind: "tsne", embedding: downloadLayout(layout, "tsne", matrix, order), klDivergence };
  });
}

function leadingComponents(parent: Scope, x: Matrix, rank: number): Steps<Matrix> {
  return parent.nestedSteps(function* (scope) {
    return (yield* principalScores(scope, uploadPoints(scope, x).points, rank)).download();
  });
}

/** The memory that a map of points takes, with `k` neighbours of each. */
export function tsneBytes(points: Shape, k: number, dims = 2): number {
  const mappingBytes = graphBytes(points.rows, k) + descentBytes(points.rows, dims);
  return Math.max(startBytes(points), searchBytes(points, k), mappingBytes);
}

/** How many neighbours each of so many points is joined to. */
export function tsneNeighbors(rows: number, perplexity: number, theta = USUAL_THETA): number {
  if (theta === 0) return rows - 1;
  const all = tsneLeastRows(perplexity) - 1;
  if (rows < LARGE_ROWS || theta < USUAL_THETA) return all;
  return Math.min(Math.max(Math.ceil(EDGES_KEPT_PER_PERPLEXITY * perplexity), LEAST_EDGES_KEPT), all);
}

export function tsneLeastRows(perplexity: number): number {
  return Math.ceil(NEIGHBORS_PER_PERPLEXITY * perplexity) + 1;
}

/** The largest whole perplexity that so many rows allow. */
export function largestPerplexity(rows: number): number {
  return Math.floor((rows - 1) / NEIGHBORS_PER_PERPLEXITY);
}
