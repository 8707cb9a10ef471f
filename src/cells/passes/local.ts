// Runs passes in this process: one shard after another, each on all the threads.
import type { AsyncSteps } from "../../core/index.js";
import { withScopeSteps } from "../../engine/index.js";
import { Shelf, type SpillOptions, USUAL_SPILL_BYTES } from "../../io/index.js";
import { asAsyncPart, asPart } from "../progress.js";
import { codeBytes } from "./blocks.js";
import { cutShard } from "./cut.js";
import { type Executor, type Passes, passesOf, type SampleJob, type SampleWork, type Shard, shardsOf } from "./pass.js";

export function localExecutor({ spillAfter = USUAL_SPILL_BYTES, spillFolder }: SpillOptions): Executor {
  const executor: Executor = {
    async *run(caller, view, pass, parameters) {
      return yield* withScopeSteps(caller, function* (scope) {
        let merged: ReturnType<typeof pass.merge> | undefined;
        for (const shard of shardsOf(view)) {
          const mapping = scope.nestedSteps((temporary) => pass.map(temporary, shard, parameters));
          const value = yield* asPart(mapping, pass.name, shard.top, shard.cells, view.cells);
          merged = merged === undefined ? value : pass.merge(merged, value);
        }
        return merged as ReturnType<typeof pass.merge>;
      });
    },

    async *shuffle(caller, view, shuffle, stripes, parameters) {
      // The pieces are as large as the counts. They need a temporary file only where the counts do, and then all go there.
      const bytes = codeBytes(shardsOf(view).flatMap(({ blocks }) => blocks));
      const shelf = await Shelf.open(caller, { spillAfter: bytes <= spillAfter ? Infinity : 0, spillFolder });
      try {
        return yield* withScopeSteps(caller, function* (scope) {
          const cuts: Shard[][] = [];
          for (const shard of shardsOf(view)) {
            const cutting = scope.nestedSteps((temporary) => cutShard(temporary, shard, stripes, shelf));
            cuts.push(yield* asPart(cutting, "cut", shard.top, shard.cells, view.cells));
          }
          const values = [];
          for (const [index, stripe] of stripes.entries()) {
            const pieces = cuts.map((cut) => cut[index]);
            const reducing = scope.nestedSteps((temporary) => shuffle.reduce(temporary, pieces, stripe, parameters));
            values.push(yield* asPart(reducing, shuffle.name, index, 1, stripes.length));
          }
          return values;
        });
      } finally {
        await shelf.close();
      }
    },

    each: (caller, work, jobs) => inTurn(passesOf(caller, executor), work, jobs),
  };
  return executor;
}

export async function* inTurn<Input, Value>(
  passes: Passes,
  work: SampleWork<Input, Value>,
  jobs: SampleJob<Input, Value>[],
): AsyncSteps<void> {
  const total = jobs.reduce((sum, { cells }) => sum + cells, 0);
  let start = 0;
  for (const { cells, prepare, take } of jobs) {
    const { view, input } = prepare();
    take(yield* asAsyncPart(work.run(passes, view, input), work.name, start, cells, total));
    start += cells;
  }
}
