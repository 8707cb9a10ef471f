// The first half of a shuffle.
import * as kernels from "#generated/kernels";
import { CUT_GROWTH } from "#generated/kernels";
import type { Steps } from "../../core/index.js";
import type { Scope } from "../../engine/index.js";
import type { Shelf } from "../../io/index.js";
import { largestBatch, visitBlocks } from "./blocks.js";
import type { Shard, Stripe } from "./pass.js";

/**
 * Cuts a shard into a piece for each stripe, which has a block for each batch of the shard.
 * The pieces wait on the `shelf`.
 */
export function* cutShard(scope: Scope, shard: Shard, stripes: Stripe[], shelf: Pick<Shelf, "put">): Steps<Shard[]> {
  const pieces = stripes.map((): Shard => ({ ...shard, geneOfColumn: undefined, blocks: [] }));
  const largest = largestBatch(shard);
  const room = CUT_GROWTH * largest.bytes;
  const endGenes = stripes.map(({ endGene }) => endGene);
  const shared = {
    stripes: stripes.length,
    endGenes: scope.upload(Int32Array, endGenes),
    waiting: scope.reserve(Uint8Array, room),
    bounds: scope.reserve(Int32Array, largest.cells * (stripes.length + 1)),
    code: scope.reserve(Uint8Array, room),
    starts: scope.reserve(Int32Array, (largest.cells + 1) * stripes.length),
  };
  for (const { job, plan, progress } of visitBlocks(scope, shard)) {
    const { cells } = job;
    scope.parallel(kernels.cutCells, { ...job, ...shared }, plan);
    scope.parallel(kernels.joinStripes, { ...job, ...shared }, { items: stripes.length, grain: 1, work: plan.work });
    const rows = job.rows.download();
    for (const [stripe, { blocks }] of pieces.entries()) {
      const starts = shared.starts.view.subarray(stripe * (cells + 1)).subarray(0, cells + 1);
      const code = shelf.put(shared.code.view.subarray(starts[0], starts[cells]));
      const own = starts.map((start) => start - starts[0]);
      blocks.push({ starts: shelf.put(new Uint8Array(own.buffer)), code, rows });
    }
    yield progress;
  }
  return pieces;
}
