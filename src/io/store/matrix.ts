// The matrices of a store, dense or compressed, read a slice at a time.
import * as kernels from "#generated/kernels";
import { type AsyncSteps, type Matrix, zeros } from "../../core/index.js";
import { type Scope, type Span, withScopeAsync } from "../../engine/index.js";
import { type Entries, reserveEntries, transposeEntries } from "../entries.js";
import { absentChunks, lostChunk } from "./absent.js";
import {
  type Box,
  getVector,
  invalidStore,
  type StoredNumbers,
  readStoredVector,
  requireNumbers,
  type Store,
  type StoredArray,
} from "./store.js";

/** Some entries of a matrix, with checked indices. They last until the next batch is asked for. */
export interface EntryBatch {
  /** Rows are cells, and columns are features. */
  entries: Entries;
  /** The share of the matrix that has been read. */
  share: number;
}

export interface StoredMatrix {
  path: string;
  cells: number;
  features: number;
  isSparse: boolean;
  /** How many entries are stored, zeros included. */
  countEntries(): Promise<number>;
  /** It may leave out the features for which `geneOfFeature` has -1. */
  batches(geneOfFeature: Int32Array): AsyncIterable<EntryBatch>;
}

/** What the rows of a dense matrix are, or the runs of a compressed one. */
export type Major = "cells" | "features";

const BATCH_ENTRIES = 2 ** 20;
const TASK_ENTRIES = 2 ** 15;
const WORK_PER_ENTRY = 4;
const TILE_ENTRIES = 2 ** 21;

/** The most whole `unit`s that fit in `room`, and at least one. */
function wholeUnits(unit: number, room: number): number {
  return unit * Math.max(1, Math.floor(room / unit));
}

/** The numbers of a box, in the engine if the store can put them there. A box may be too large for that. */
type Loaded = Span<Float64Array> | StoredNumbers;

async function loadBox(scope: Scope, store: Store, array: StoredArray, box: Box): Promise<Loaded> {
  return array.load?.(scope, box) ?? requireNumbers(store, array.path, await array.read(box.start, box.count));
}

function uploadRange(scope: Scope, loaded: Loaded, start: number, end: number): Span<Float64Array> {
  return "view" in loaded ? loaded.part(start, end) : scope.upload(Float64Array, loaded.subarray(start, end));
}

function numbersIn(loaded: Loaded): StoredNumbers {
  return "view" in loaded ? loaded.view : loaded;
}

/** A matrix whose entries are listed run by run in `data`, `indices` and `indptr`. A run's indices may be in any order. */
export function compressedMatrix(
  store: Store,
  path: string,
  major: Major,
  cells: number,
  features: number,
): StoredMatrix {
  const [runs, width] = major === "cells" ? [cells, features] : [features, cells];
  async function* batches(scope: Scope): AsyncGenerator<EntryBatch, void, void> {
    const data = await getVector(store, `${path}/data`);
    const [total] = data.shape;
    const indices = await getVector(store, `${path}/indices`, total);
    const pointers = await readPointers(store, `${path}/indptr`, runs, total);
    requirePointerChunks(store, `${path}/indptr`, pointers, width);
    const shape = { pointers: scope.upload(Float64Array, pointers), runs, width };

    async function* slice(scope: Scope, start: number, count: number): AsyncGenerator<EntryBatch, void, void> {
      const box = { start: [start], count: [count] };
      const [values, listed] = [await loadBox(scope, store, data, box), await loadBox(scope, store, indices, box)];
      requireEntryChunks(store, data.path, indices.path, pointers);
      // A chunk may be far larger than a batch.
      for (let from = 0; from < count; from += BATCH_ENTRIES) {
        const to = Math.min(from + BATCH_ENTRIES, count);
        yield* withScopeAsync(store.caller, async function* (batch) {
          const places = expandRuns(batch, shape, start + from, uploadRange(batch, listed, from, to));
          if (!places) throw strayIndex(store, indices.path, numbersIn(listed), start, width);
          const entries = { ...places, values: uploadRange(batch, values, from, to) };
          yield { entries: major === "cells" ? entries : transposeEntries(entries), share: (start + to) / total };
        });
      }
    }
    const step = wholeUnits(Math.max(data.chunks?.[0] ?? 1, indices.chunks?.[0] ?? 1), BATCH_ENTRIES);
    for (let start = 0; start < total; start += step) {
      yield* withScopeAsync(store.caller, (scope) => slice(scope, start, Math.min(step, total - start)));
    }
  }
  const countEntries = async (): Promise<number> => (await getVector(store, `${path}/data`)).shape[0];
  return { path, cells, features, isSparse: true, countEntries, batches: () => withScopeAsync(store.caller, batches) };
}

/** The run and the index of each entry from `first` on, unless an index is out of range. */
function expandRuns(
  scope: Scope,
  shape: { pointers: Span<Float64Array>; runs: number; width: number },
  first: number,
  indices: Span<Float64Array>,
): Omit<Entries, "values"> | undefined {
  const count = indices.length;
  const [outer, inner] = [scope.reserve(Int32Array, count), scope.reserve(Int32Array, count)];
  const hasStray = scope.allocate(Uint8Array, 1);
  const plan = { items: count, grain: TASK_ENTRIES, work: WORK_PER_ENTRY * count };
  scope.parallel(kernels.expandRuns, { ...shape, first, indices, outer, inner, hasStray }, plan);
  return hasStray.view[0] ? undefined : { count, rows: outer, cols: inner };
}

async function readPointers(store: Store, path: string, runs: number, total: number): Promise<StoredNumbers> {
  const pointers = requireNumbers(store, path, await readStoredVector(store, path, runs + 1));
  const rises = pointers.every((pointer, at) => Number.isInteger(pointer) && (at === 0 || pointer >= pointers[at - 1]));
  if (rises && pointers[0] === 0 && pointers[runs] === total) return pointers;
  throw invalidStore(store, `has a ${path} that does not rise from 0 to ${total}, the number of entries`);
}

/** An absent chunk reads as zeros, which hands the entries of all its runs to the last. */
function requirePointerChunks(store: Store, path: string, pointers: StoredNumbers, width: number): void {
  for (const chunk of absentChunks(store, path)) {
    const isTooLong = pointers[chunk.start[0] + chunk.count[0]] > width;
    if (isTooLong) throw lostChunk(store, path, chunk, "its runs are not empty");
  }
}

/** A compressed matrix has no reason to list a whole chunk of zeros. Nor can an index of 0 follow another in a run. */
function requireEntryChunks(store: Store, data: string, indices: string, pointers: StoredNumbers): void {
  const [ofData] = absentChunks(store, data);
  if (ofData) throw lostChunk(store, data, ofData, "a sparse matrix lists no zeros after eliminate_zeros()");
  const chunks = absentChunks(store, indices);
  if (chunks.length === 0) return;
  const starts = new Set<number>(pointers);
  for (const chunk of chunks) {
    for (let entry = chunk.start[0]; entry < chunk.start[0] + chunk.count[0]; entry++) {
      if (!starts.has(entry)) throw lostChunk(store, indices, chunk, "its indices cannot all be 0");
    }
  }
}

function strayIndex(store: Store, path: string, indices: StoredNumbers, first: number, width: number): Error {
  const at = indices.findIndex((index) => index >= width || index >>> 0 !== index);
  const problem = `has the index ${indices[at]} at position ${first + at} of ${path}`;
  return invalidStore(store, `${problem}, where only 0 to ${width - 1} can be`);
}

interface Tile {
  start: number[];
  count: number[];
  values: Loaded;
  share: number;
}

/** Covers a dense matrix with boxes of whole chunks, in bands along the axis `along`. Each lasts until the next. */
async function* readTiles(store: Store, array: StoredArray, along: 0 | 1): AsyncGenerator<Tile, void, void> {
  const { shape, chunks } = array;
  const across = 1 - along;
  const ordered = (lengthwise: number, crosswise: number): number[] =>
    along === 0 ? [lengthwise, crosswise] : [crosswise, lengthwise];
  if (shape.includes(0)) return;
  const unit = chunks ?? [1, shape[1]];
  const width = Math.min(shape[across], wholeUnits(unit[across], TILE_ENTRIES / unit[along]));
  const height = wholeUnits(unit[along], TILE_ENTRIES / width);
  for (let top = 0; top < shape[along]; top += height) {
    const band = Math.min(height, shape[along] - top);
    for (let left = 0; left < shape[across]; left += width) {
      const right = Math.min(left + width, shape[across]);
      const [start, count] = [ordered(top, left), ordered(band, right - left)];
      const share = (top + (band * right) / shape[across]) / shape[along];
      yield* withScopeAsync(store.caller, async function* (scope) {
        yield { start, count, values: await loadBox(scope, store, array, { start, count }), share };
      });
    }
  }
}

/** The non-zero entries of an array with two dimensions. */
export function denseMatrix(store: Store, array: StoredArray, major: Major): StoredMatrix {
  const [cells, features] = major === "cells" ? array.shape : array.shape.toReversed();
  async function* batches(scope: Scope): AsyncGenerator<EntryBatch, void, void> {
    const room = Math.min(Math.max(TILE_ENTRIES, array.shape[1]), cells * features);
    const found = reserveEntries(scope, room);
    for await (const tile of readTiles(store, array, major === "cells" ? 0 : 1)) {
      const [[firstRow, firstCol], [rows, cols]] = [tile.start, tile.count];
      const height = Math.floor(room / cols);
      for (let top = 0; top < rows; top += height) {
        const count = scope.nested((temporary) => {
          const values = uploadRange(temporary, tile.values, top * cols, Math.min(top + height, rows) * cols);
          const job = { values, rows: values.length / cols, cols, firstRow: firstRow + top, firstCol, found };
          return temporary.call(kernels.gatherNonZeros, job);
        });
        const entries = { ...found, count };
        yield { entries: major === "cells" ? entries : transposeEntries(entries), share: tile.share };
      }
    }
  }
  return {
    path: array.path,
    cells,
    features,
    isSparse: false,
    countEntries: async () => cells * features,
    batches: () => withScopeAsync(store.caller, batches),
  };
}

/** An array of numbers with two dimensions, whole. */
export async function* readDense(store: Store, array: StoredArray): AsyncSteps<Matrix> {
  const matrix = zeros(store.caller, array.shape[0], array.shape[1]);
  for await (const tile of readTiles(store, array, 0)) {
    const [{ start, count }, values] = [tile, numbersIn(tile.values)];
    for (let row = 0; row < count[0]; row++) {
      matrix.data.set(values.subarray(row * count[1], (row + 1) * count[1]), (start[0] + row) * matrix.cols + start[1]);
    }
    yield { step: "annotate", done: start[0] + count[0], total: matrix.rows };
  }
  return matrix;
}
