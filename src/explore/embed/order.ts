import * as kernels from "#generated/kernels";
import type { Scope, Span } from "../../engine/index.js";

/** What a read from main memory costs, in arithmetic operations. */
const READ_WORK = 20;

/** A copy of `source`, which has `width` numbers in each row, with the rows that `order` lists. */
function gatherRows<T extends Float32Array | Int32Array>(
  scope: Scope,
  source: Span<T>,
  width: number,
  order: Int32Array,
): Span<T> {
  const target = scope.reserve(source.type, order.length * width);
  const rows = scope.upload(Int32Array, order);
  const job = {
    source: source.bytes,
    target: target.bytes,
    rowBytes: width * source.type.BYTES_PER_ELEMENT,
    order: rows,
  };
  scope.parallel(kernels.gatherRows, job, { items: order.length, grain: 1024, work: target.bytes.length });
  scope.free(rows);
  return target;
}

/**
 * Renumbers, in place, the points whose `k` edges each begin `indices` and `weights`. `order` has the old number of each.
 * If near points come together in it, a pass over the edges finds the other ends in the cache.
 */
export function renumberEdges(
  parent: Scope,
  { indices, weights }: { indices: Span<Int32Array>; weights: Span<Float32Array> },
  k: number,
  order: Int32Array,
): void {
  parent.nested((scope) => {
    const places = scope.reserve(Int32Array, order.length);
    const news = places.view;
    order.forEach((point, place) => (news[point] = place));
    const edges = order.length * k;
    scope.parallel(kernels.renumber, { indices, places }, { items: edges, grain: 2 ** 16, work: edges * READ_WORK });
    for (const span of [indices, weights]) {
      const gathered = gatherRows<Int32Array | Float32Array>(scope, span, k, order);
      span.view.set(gathered.view);
      scope.free(gathered);
    }
  });
}
