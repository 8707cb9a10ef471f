// What a worker can be asked to do. A task is a parcel in the store, and so is its outcome.
import { randomUUID } from "node:crypto";
import {
  type Cells,
  cutShard,
  localExecutor,
  type Pass,
  passesOf,
  type SampleWork,
  type Shard,
  type Shuffle,
  type Stripe,
} from "../../../cells/index.js";
import { type AsyncSteps, type Diagnostic, type Steps } from "../../../core/index.js";
import { withScopeSteps } from "../../../engine/index.js";
import {
  type PackedCounts,
  type ReadCountsOptions,
  readOneSample,
  type SamplePlace,
  Shelf,
} from "../../../io/index.js";
import { COUNTS_ENDING } from "./checkpoints.js";
import type { CheckpointStore, StoreFile } from "./store.js";

export interface Worker {
  caller: string;
  store: CheckpointStore;
}

/** Each takes what all the tasks of its kind have in common, and then its own input. */
export const TASKS = {
  async *read({ caller, store }: Worker, options: ReadCountsOptions, place: SamplePlace): AsyncSteps<PackedCounts> {
    const file = store.create(randomUUID() + COUNTS_ENDING);
    const shelf = new Shelf(caller);
    shelf.divert(file);
    return yield* filling(file, readOneSample(caller, place, { ...options, shelf }));
  },

  map({ caller }: Worker, shared: { pass: Pass<unknown, unknown>; parameters: unknown }, shard: Shard): Steps<unknown> {
    return withScopeSteps(caller, (scope) => shared.pass.map(scope, shard, shared.parameters));
  },

  cut({ caller, store }: Worker, stripes: Stripe[], shard: Shard): AsyncSteps<Shard[]> {
    const file = store.create(`${randomUUID()}.pieces`);
    return filling(
      file,
      withScopeSteps(caller, (scope) => cutShard(scope, shard, stripes, file)),
    );
  },

  reduce(
    { caller }: Worker,
    { shuffle, parameters }: { shuffle: Shuffle<unknown, Stripe, unknown>; parameters: unknown },
    { pieces, stripe }: { pieces: Shard[]; stripe: Stripe },
  ): Steps<unknown> {
    return withScopeSteps(caller, (scope) => shuffle.reduce(scope, pieces, stripe, parameters));
  },

  sample(
    { caller }: Worker,
    work: SampleWork<unknown, unknown>,
    job: { view: Cells; input: unknown },
  ): AsyncSteps<unknown> {
    return work.run(passesOf(caller, localExecutor({})), job.view, job.input);
  },
};

/** A task that is tried twice writes two files, so the two cannot spoil each other's. */
async function* filling<Value>(file: StoreFile, work: Steps<Value> | AsyncSteps<Value>): AsyncSteps<Value> {
  try {
    const value = yield* work;
    file.flush();
    return value;
  } finally {
    file.close();
  }
}

export type TaskKind = keyof typeof TASKS;

export interface ClusterTask {
  caller: string;
  kind: TaskKind;
  /** The parcel of what it has in common with others. */
  shared: string;
  input: unknown;
}

/** Another try would end in the same error, so that is an outcome too. */
export type TaskOutcome = { value: unknown } | { error: Diagnostic };

export function outcomeName(task: string): string {
  return `${task}.done`;
}
