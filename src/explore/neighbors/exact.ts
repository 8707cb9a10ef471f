import * as kernels from "#generated/kernels";
import {
  BATCH_HEADER_BYTES,
  NEIGHBOR_PANEL,
  type ParallelJobs,
  QUERY_BYTES,
  ROUNDED_LENGTH,
  SPARE_CANDIDATES,
  TILE_ROWS,
} from "#generated/kernels";
import { indicesBelow, type Shape, type Steps } from "../../core/index.js";
import type { DenseView, Scope, Span } from "../../engine/index.js";

/** Enough for a chunk of points to be used many times once it is in the cache, but not more than the second cache holds. */
const EXACT_BATCH = 64;
const EXACT_BATCH_BYTES = 2 ** 19;

/** A length rounded up to whole panels, the packed runs of points that assembly/neighbors/panels.ts explains. */
export function inPanels(slots: number): number {
  return Math.ceil(slots / NEIGHBOR_PANEL) * NEIGHBOR_PANEL;
}

/** The words of a packed point: two columns to each, its unit and its squared length, in whole vectors. */
export function depthOf(cols: number): number {
  return 4 * Math.ceil((cols + 4) / 8);
}

export function panelsBytes({ rows, cols }: Shape): number {
  return 4 * inPanels(rows) * (depthOf(cols) + 1);
}

/** How many queries go into a batch, at most `most` or what fits in `mostBytes`, and the scratch that they need. */
export function batchFor(
  cols: number,
  k: number,
  most = EXACT_BATCH,
  mostBytes = EXACT_BATCH_BYTES,
): { size: number; bytes: number } {
  const candidates = 3 * k + SPARE_CANDIDATES;
  const queryBytes = QUERY_BYTES + 8 * candidates + 4 * depthOf(cols);
  const size = Math.min(TILE_ROWS * Math.ceil(mostBytes / queryBytes / TILE_ROWS), most);
  return { size, bytes: BATCH_HEADER_BYTES + 16 * candidates + size * queryBytes };
}

/** Rounding moves each entry of either point by up to half a unit, and the steps in float32 add a little. */
export function slackFor(cols: number): number {
  const moved = (0.5 * Math.sqrt(cols)) / ROUNDED_LENGTH;
  return moved * (2 + moved) + 2 ** -19;
}

type Panels = ParallelJobs["packPoints"] & Record<"members" | "packed", Span<Int32Array>>;

/** Some rows, which rise, as their differences from the one row of `center`. They are packed unless that has been done. */
export function panelsOf(
  scope: Scope,
  { targets: points, center }: Pick<ExactSearch, "targets" | "center">,
  members: Int32Array,
  packed?: Int32Array,
): Panels {
  const [rows, cols] = [members.length, points.cols];
  const panels = {
    points,
    origin: center.data,
    slack: slackFor(cols),
    slots: rows,
    members: scope.upload(Int32Array, members),
    packed: packed ? scope.upload(Int32Array, packed) : scope.allocate(Int32Array, inPanels(rows) * depthOf(cols)),
  };
  if (!packed) scope.parallel(kernels.packPoints, panels, { items: rows, grain: 1024, work: rows * cols });
  return panels;
}

/** Which rows of `source` look for their `k` nearest rows of `targets`. Where the two are one, none finds itself. */
export interface ExactSearch {
  source: DenseView;
  rows: Int32Array;
  targets: DenseView;
  /** Those of the `targets` that may be found. By default, all. */
  panels?: Panels;
  /** One row, in the middle of the points. */
  center: DenseView;
}

/** What a search writes: `k` neighbours for each query, nearest first, with their `squares` or else their `shares`. */
export interface Found {
  k: number;
  indices: Span<Int32Array>;
  withSquares: boolean;
  /** The squared distances. */
  squares: Span<Float64Array>;
  /** Those in a unit near the farthest one's, so that float32 holds them on any scale. Weights depend on no more. */
  shares: Span<Float32Array>;
}

export function reserveFound(scope: Scope, queries: number, k: number, withSquares = false): Found {
  const indices = scope.reserve(Int32Array, queries * k);
  const squares = scope.reserve(Float64Array, withSquares ? queries * k : 0);
  return { k, indices, withSquares, squares, shares: scope.reserve(Float32Array, withSquares ? 0 : queries * k) };
}

/** Of points at one distance, those with lower indices come first. */
export function searchExactly(scope: Scope, step: string, search: ExactSearch, found: Found): Steps<void> {
  const { source, rows, targets } = search;
  return scope.nestedSteps(function* (temporary) {
    const panels = search.panels ?? panelsOf(temporary, search, indicesBelow(targets.rows));
    const job = {
      source,
      rows: temporary.upload(Int32Array, rows),
      panels,
      amongItself: source === targets,
      found,
    };
    const batch = batchFor(source.cols, found.k);
    const work = (rows.length * panels.slots * (source.cols + 16)) / 4;
    const plan = { items: rows.length, grain: batch.size, work, scratchBytes: batch.bytes };
    yield* temporary.parallelSteps(step, kernels.searchExactly, job, plan);
  });
}
