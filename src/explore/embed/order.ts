import * as kernels from "#generated/kernels";
import { countsOf, createRng, type Shape, type Steps } from "../../core/index.js";
import { type DenseView, type Scope, type Span } from "../../engine/index.js";
import { asTour } from "../neighbors/lists.js";
import type { Neighbors } from "../neighbors/search.js";

/** What a read from main memory costs, in arithmetic operations. */
const READ_WORK = 20;

/** The memory that the points of `x`, their neighbours and `reorderByRegion` take. */
export function reorderBytes({ rows, cols }: Shape, k: number): number {
  return rows * (8 * cols + 4 * k + Math.max(8 * cols, 4 * k) + 12);
}

/**
 * Renumbers points and their neighbours, in place, by the landmark that each is nearest to, and returns the old number
 * of each. A pass over the edges then finds the other ends in the cache, even where a whole layout is too large for it.
 */
export function* reorderByRegion(scope: Scope, { points, k, indices }: Neighbors): Steps<Int32Array> {
  const { rows, cols } = points;
  return yield* scope.nestedSteps(function* (temporary) {
    const count = Math.ceil(Math.sqrt(rows) / 8);
    const landmarks = temporary.upload(Int32Array, tourOfLandmarks(points, count));
    const regions = temporary.allocate(Int32Array, rows);
    const search = { items: rows, grain: 256, work: rows * count * (cols + 16) };
    yield* temporary.parallelSteps("regions", kernels.nearestLandmarks, { points, landmarks, count, regions }, search);

    const places = temporary.upload(Int32Array, placesByRegion(regions.view, count));
    const order = temporary.allocate(Int32Array, rows);
    const olds = order.view;
    places.view.forEach((place, point) => (olds[place] = point));

    temporary.parallel(
      kernels.renumber,
      { indices, places },
      { items: rows * k, grain: 2 ** 16, work: rows * k * READ_WORK },
    );
    for (const [done, span] of [points.data, indices].entries()) {
      yield { step: "order", done, total: 2 };
      permuteRows(temporary, span.bytes, order);
    }
    yield { step: "order", done: 2, total: 2 };
    return order.download();
  });
}

/** `count` of the points, in an order in which the regions of a cluster come together. */
function tourOfLandmarks(points: DenseView, count: number): Int32Array {
  // Evenly spaced rows would miss most clusters of data whose rows take turns among them.
  const rng = createRng(1);
  const landmarks = Int32Array.from({ length: count }, () => Math.floor(rng.uniform() * points.rows));
  return asTour(points, landmarks);
}

/** Where a stable sort by region puts each point. */
function placesByRegion(regions: Int32Array, count: number): Int32Array {
  const sizes = countsOf(regions, count);
  const next = new Int32Array(count);
  for (let region = 1; region < count; region++) next[region] = next[region - 1] + sizes[region - 1];
  return regions.map((region) => next[region]++);
}

function permuteRows(scope: Scope, target: Span<Uint8Array>, order: Span<Int32Array>): void {
  const source = scope.upload(Uint8Array, target.view);
  const plan = { items: order.length, grain: 1024, work: target.length };
  scope.parallel(kernels.gatherRows, { source, target, rowBytes: target.length / order.length, order }, plan);
  scope.free(source);
}
