// A pass reads every kept cell once. It is a `map` of each shard to a plain value and a `merge` of those values. The
// shards follow from the view alone and are merged in their order, so no bit depends on who maps which, or when.
import type { AsyncSteps, Matrix, Steps } from "../../core/index.js";
import type { Scope } from "../../engine/index.js";
import type { Part, Shelved } from "../../io/index.js";
import type { Cells } from "../view.js";

/** Consecutive blocks of one sample, and all else that it takes to read them. */
export interface Shard
  extends Pick<Cells, "keptGenes" | "logged" | "logBase" | "targetSum">, Pick<Part, "geneOfColumn"> {
  /** The view's row of its first cell, and how many of the view's cells it has. */
  top: number;
  cells: number;
  blocks: ShardBlock[];
}

export interface ShardBlock {
  /** As in a `CountBlock`. Those of a piece wait on the shelf, since every cell has a start in every stripe. */
  starts: Int32Array | Shelved;
  code: Shelved;
  /** For each of the block's cells, its row in the shard, or -1 if it is not kept. */
  rows: Int32Array;
}

/** Define one at the top level of a file, so that it can depend on nothing but its shard and its parameters. */
export interface Pass<Parameters, Value> {
  /** The `step` of its progress. */
  name: string;
  /** Its progress is that of this shard alone. */
  map(scope: Scope, shard: Shard, parameters: Parameters): Steps<Value>;
  /** Joins the value of some shards with that of the next. It may reuse either. */
  merge(earlier: Value, later: Value): Value;
}

/** Consecutive genes: from the first up to, but without, the end. */
export interface Stripe {
  firstGene: number;
  endGene: number;
}

/** Work that needs a gene's values from all cells at once. Each shard is first cut into a piece for each stripe. */
export interface Shuffle<Parameters, Part extends Stripe, Value> {
  name: string;
  /** `pieces` are all the shards, in order, with only the genes of the stripe. */
  reduce(scope: Scope, pieces: Shard[], stripe: Part, parameters: Parameters): Steps<Value>;
}

/** The ways to read counts. */
export interface Passes {
  caller: string;
  pass<Parameters, Value>(pass: Pass<Parameters, Value>, parameters: Parameters, view: Cells): AsyncSteps<Value>;
  shuffle<Parameters, Part extends Stripe, Value>(
    shuffle: Shuffle<Parameters, Part, Value>,
    stripes: Part[],
    parameters: Parameters,
    view: Cells,
  ): AsyncSteps<Value[]>;
}

/** All that is to be done on one sample, however many passes that takes. Like a pass, it depends on nothing else. */
export interface SampleWork<Input, Value> {
  /** The `step` of its progress. */
  name: string;
  run(passes: Passes, view: Cells, input: Input): AsyncSteps<Value>;
}

/** Its input is made only when it is wanted, and its value is taken at once, so that few are in memory together. */
export interface SampleJob<Input, Value> {
  cells: number;
  prepare(): { view: Cells; input: Input };
  take(value: Value): void;
}

/** Decides where and when shards are mapped. */
export interface Executor {
  /** The view has at least one cell. */
  run<Parameters, Value>(
    caller: string,
    view: Cells,
    pass: Pass<Parameters, Value>,
    parameters: Parameters,
  ): AsyncSteps<Value>;

  /** Gives a value for each stripe. Together the stripes hold all the genes, in order. */
  shuffle<Parameters, Part extends Stripe, Value>(
    caller: string,
    view: Cells,
    shuffle: Shuffle<Parameters, Part, Value>,
    stripes: Part[],
    parameters: Parameters,
  ): AsyncSteps<Value[]>;

  /** The values are taken in the order of the jobs. */
  each<Input, Value>(caller: string, work: SampleWork<Input, Value>, jobs: SampleJob<Input, Value>[]): AsyncSteps<void>;
}

export function passesOf(caller: string, executor: Executor): Passes {
  return {
    caller,
    pass: (pass, parameters, view) => executor.run(caller, view, pass, parameters),
    shuffle: (shuffle, stripes, parameters, view) => executor.shuffle(caller, view, shuffle, stripes, parameters),
  };
}

/**
 * How many kept cells fill a shard. The largest value, the products of all pairs of 2,000 genes, then takes a few percent
 * of the time to hand over. Changing it moves the last digits of results.
 */
export const SHARD_CELLS = 2 ** 15;

/** Blocks without a kept cell are in no shard, so millions of empty droplets cost nothing once they are left out. */
export function shardsOf(view: Cells): Shard[] {
  const { keptCells, keptGenes, logged, logBase, targetSum } = view;
  const shards: Shard[] = [];
  let top = 0;
  for (const { blocks, firstCell, geneOfColumn } of view.parts) {
    let shard: Shard | undefined;
    for (const block of blocks) {
      const kept = keptCells.subarray(firstCell + block.firstCell, firstCell + block.firstCell + block.cells);
      if (!kept.includes(1)) continue;
      if (!shard || shard.cells >= SHARD_CELLS) {
        shard = { top, cells: 0, blocks: [], keptGenes, logged, targetSum, geneOfColumn, logBase };
        shards.push(shard);
      }
      const rows = new Int32Array(block.cells);
      for (let cell = 0; cell < block.cells; cell++) rows[cell] = kept[cell] ? shard.cells++ : -1;
      shard.blocks.push({ starts: block.starts, code: block.code, rows });
      top = shard.top + shard.cells;
    }
  }
  return shards;
}

/** The part of a list over a view's cells that belongs to a shard. */
export function ofShard<List extends Float64Array | Int32Array>(list: List, { top, cells }: Shard): List {
  return list.subarray(top, top + cells) as List;
}

/** The rows of a matrix over a view's cells that belong to a shard. It copies nothing. */
export function rowsOfShard({ cols, data }: Matrix, { top, cells }: Shard): Matrix {
  return { rows: cells, cols, data: data.subarray(top * cols, (top + cells) * cols) };
}

/** The merge of sums. */
export function addTo(sums: Float64Array, more: Float64Array | Int32Array): Float64Array {
  for (let at = 0; at < sums.length; at++) sums[at] += more[at];
  return sums;
}

/** The parts end to end. A pass lists its shards' arrays and joins them once, where joining at each merge would be quadratic. */
export function joined<List extends Float64Array | Int32Array>(
  type: new (length: number) => List,
  parts: List[],
): List {
  if (parts.length === 1) return parts[0];
  const whole = new type(parts.reduce((length, part) => length + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}
