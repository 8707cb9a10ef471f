// Runs passes on the workers of a cluster. Outcomes are taken in the order of their tasks, so no bit depends on who did which.
import { randomUUID } from "node:crypto";
import {
  asAsyncPart,
  type Executor,
  inTurn,
  localExecutor,
  passesOf,
  type Shard,
  shardsOf,
  type Workplace,
} from "../../../cells/index.js";
import { type AsyncSteps, errorFrom } from "../../../core/index.js";
import { type PackedCounts, SELECTING_NAMES } from "../../../io/index.js";
import type { Dask } from "./dask.js";
import { canTravel, Parcels } from "./parcels.js";
import type { CheckpointStore, StoredBytes } from "./store.js";
import { outcomeName, type ClusterTask, type TaskKind, type TaskOutcome } from "./tasks.js";

interface Job<Value> {
  /** Its share of the progress. */
  size: number;
  input(): unknown;
  take(value: Value): void;
}

export function onCluster(dask: Dask, store: CheckpointStore): Pick<Workplace, "executor" | "readElsewhere"> {
  function written(value: unknown): string {
    const name = `${randomUUID()}.task`;
    new Parcels(store).write(name, value);
    return name;
  }

  /** Submits a task at once, and gives the wait for its value. */
  function submit<Value>(task: ClusterTask, ...leftovers: string[]): AsyncSteps<Value> {
    const name = written(task);
    const id = dask.submit({ directory: process.cwd(), folder: store.folder, task: name });
    async function* finish(): AsyncSteps<Value> {
      yield* dask.finish(id);
      const outcome = new Parcels(store).read(outcomeName(name)) as TaskOutcome;
      for (const file of [name, outcomeName(name), ...leftovers]) store.remove(file);
      if ("error" in outcome) throw errorFrom(outcome.error);
      return outcome.value as Value;
    }
    return finish();
  }

  async function* runAll<Value>(
    { caller, kind, step }: { caller: string; kind: TaskKind; step: string },
    common: unknown,
    jobs: Job<Value>[],
  ): AsyncSteps<void> {
    const shared = written(common);
    const total = jobs.reduce((sum, { size }) => sum + size, 0);
    const waits: AsyncSteps<Value>[] = [];
    for (const { input } of jobs) {
      waits.push(submit({ caller, kind, shared, input: input() }));
      yield { step, done: 0, total };
    }
    let done = 0;
    for (const [at, { size, take }] of jobs.entries()) {
      take(yield* asAsyncPart(waits[at], step, done, size, total));
      yield { step, done: (done += size), total };
    }
    store.remove(shared);
  }

  function shardJobs<Value>(shards: Shard[], take: (value: Value) => void): Job<Value>[] {
    return shards.map((shard) => ({ size: shard.cells, input: () => shard, take }));
  }

  const here = localExecutor({});
  const executor: Executor = {
    async *run(caller, view, pass, parameters) {
      if (!canTravel(pass)) return yield* here.run(caller, view, pass, parameters);
      type Value = ReturnType<typeof pass.merge>;
      let merged: Value | undefined;
      const merge = (value: Value): void => void (merged = merged === undefined ? value : pass.merge(merged, value));
      yield* runAll({ caller, kind: "map", step: pass.name }, { pass, parameters }, shardJobs(shardsOf(view), merge));
      return merged as Value;
    },

    async *shuffle<Value>(...[caller, view, shuffle, stripes, parameters]: Parameters<Executor["shuffle"]>) {
      const cuts: Shard[][] = [];
      const cutting = shardJobs<Shard[]>(shardsOf(view), (pieces) => cuts.push(pieces));
      yield* runAll({ caller, kind: "cut", step: "cut" }, stripes, cutting);
      const values: Value[] = [];
      const reducing = stripes.map((stripe, at) => ({
        size: 1,
        input: () => ({ pieces: cuts.map((pieces) => pieces[at]), stripe }),
        take: (value: Value) => values.push(value),
      }));
      yield* runAll({ caller, kind: "reduce", step: shuffle.name }, { shuffle, parameters }, reducing);
      for (const [piece] of cuts) store.remove((piece.blocks[0].code as StoredBytes).place.file);
      return values;
    },

    each(caller, work, jobs) {
      // The passes of a lone sample can still be shared out.
      if (jobs.length === 1 || !canTravel(work)) return inTurn(passesOf(caller, executor), work, jobs);
      const tasks = jobs.map(({ cells, prepare, take }) => ({ size: cells, input: prepare, take }));
      return runAll({ caller, kind: "sample", step: work.name }, work, tasks);
    },
  };

  return {
    executor,
    readElsewhere(caller, place, request) {
      const shared = written(
        Object.fromEntries([...SELECTING_NAMES, "input" as const].map((name) => [name, request[name]])),
      );
      return submit<PackedCounts>({ caller, kind: "read", shared, input: place }, shared);
    },
  };
}
