import * as kernels from "#generated/kernels";
import {
  BATCH_HEADER_BYTES,
  NEIGHBOR_PANEL,
  QUERY_BYTES,
  ROUNDED_LENGTH,
  SPARE_CANDIDATES,
  TILE_ROWS,
} from "#generated/kernels";
import { indicesBelow, type Shape, type Steps } from "../../core/index.js";
import type { DenseView, Scope, Span } from "../../engine/index.js";

/** Rows of a matrix, packed for searching. assembly/neighbors/panels.ts explains the fields. */
export interface Panels {
  points: DenseView;
  origins: DenseView;
  originOfPanel: Span<Int32Array>;
  slack: number;
  slots: number;
  members: Span<Int32Array>;
  packed: Span<Int32Array>;
}

/** What a batch's queries may take up, so that they stay in the second cache. */
const BATCH_BYTES = 2 ** 19;

/** A length rounded up to whole panels. */
export function inPanels(slots: number): number {
  return Math.ceil(slots / NEIGHBOR_PANEL) * NEIGHBOR_PANEL;
}

/** The words of a packed point: two columns to each, its unit and its squared length. */
export function depthOf(cols: number): number {
  return Math.ceil(cols / 2) + 2;
}

export function panelsBytes({ rows, cols }: Shape): number {
  return 4 * inPanels(rows) * (depthOf(cols) + 1 + 1 / NEIGHBOR_PANEL);
}

/** How many queries go into a batch, at most `most`, and the scratch that the kernel needs for them. */
export function batchFor(cols: number, k: number, most: number): { size: number; bytes: number } {
  const candidates = 3 * k + SPARE_CANDIDATES;
  const queryBytes = QUERY_BYTES + 4 + 8 * candidates + 4 * depthOf(cols);
  const size = Math.min(TILE_ROWS * Math.ceil(BATCH_BYTES / queryBytes / TILE_ROWS), most);
  return { size, bytes: BATCH_HEADER_BYTES + 16 * candidates + size * queryBytes };
}

/** Rounding moves each entry of either point by up to half a unit, and the steps in float32 add a little. */
export function slackFor(cols: number): number {
  const moved = (0.5 * Math.sqrt(cols)) / ROUNDED_LENGTH;
  return moved * (2 + moved) + 2 ** -19;
}

/** Packs the given rows, in that order. Each panel is measured from the first of the origins, unless it is given another. */
export function packPoints(
  scope: Scope,
  points: DenseView,
  rows: Int32Array,
  origins: DenseView,
  originOfPanel: Int32Array = new Int32Array(inPanels(rows.length) / NEIGHBOR_PANEL),
): Panels {
  const panels = {
    points,
    origins,
    originOfPanel: scope.upload(Int32Array, originOfPanel),
    slack: slackFor(points.cols),
    slots: rows.length,
    members: scope.upload(Int32Array, rows),
    packed: scope.allocate(Int32Array, inPanels(rows.length) * depthOf(points.cols)),
  };
  scope.parallel(kernels.packPoints, panels, { items: rows.length, grain: 1024, work: rows.length * points.cols });
  return panels;
}

/** Which rows of `source` look for their `k` nearest rows of `targets`. Where the two are one, none finds itself. */
export interface Search {
  source: DenseView;
  rows: Int32Array;
  targets: DenseView;
  /** One row, in the middle of the points. */
  center: DenseView;
}

/** What a search writes: `k` neighbours for each query, nearest first, and their squared distances if those are wanted. */
export interface Found {
  k: number;
  indices: Span<Int32Array>;
  withSquares: boolean;
  squares: Span<Float64Array>;
}

export function reserveFound(scope: Scope, queries: number, k: number, withSquares = false): Found {
  const indices = scope.reserve(Int32Array, queries * k);
  return { k, indices, withSquares, squares: scope.reserve(Float64Array, withSquares ? queries * k : 0) };
}

/** Enough for a chunk of points to be used many times once it is in the cache. */
export const EXACT_BATCH = 64;

/** Of points at one distance, those with lower indices come first. */
export function searchExactly(scope: Scope, step: string, search: Search, found: Found): Steps<void> {
  const { source, rows, targets, center } = search;
  return scope.nestedSteps(function* (temporary) {
    const panels = packPoints(temporary, targets, indicesBelow(targets.rows), center);
    const job = {
      source,
      rows: temporary.upload(Int32Array, rows),
      panels,
      amongItself: source === targets,
      found,
    };
    const batch = batchFor(source.cols, found.k, EXACT_BATCH);
    const work = (rows.length * targets.rows * (source.cols + 16)) / 4;
    const plan = { items: rows.length, grain: batch.size, work, scratchBytes: batch.bytes };
    yield* temporary.parallelSteps(step, kernels.searchExactly, job, plan);
  });
}
