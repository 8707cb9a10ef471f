// What HDF5 and Zarr have in common: a tree of groups and arrays, each with attributes.
import { type EigengeneError, say, type Words } from "../../core/index.js";
import type { Scope, Span } from "../../engine/index.js";
import { COPY_AGAIN, refusalOf } from "../source/file.js";

export type StoredNumbers =
  Int8Array | Uint8Array | Int16Array | Uint16Array | Int32Array | Uint32Array | Float32Array | Float64Array;

/** Booleans come as 0 and 1. Integers of 64 bits come as float64, or as their digits if that would round one. */
export type StoredValues = StoredNumbers | string[];

interface Stored {
  /** From the root, which is `""`, with no slash in front. */
  path: string;
  attribute(name: string): unknown;
}

export interface StoredArray extends Stored {
  kind: "array";
  type: "number" | "boolean" | "string";
  shape: number[];
  /** The shape of the pieces that are compressed together. A read that cuts one still decodes all of it. */
  chunks?: number[];
  /** The values in a box, row after row. */
  read(start: number[], count: number[]): Promise<StoredValues>;
  /** The same, straight into the engine, where the store has a quicker way to do that for this box. */
  load?(scope: Scope, box: Box): Span<Float64Array> | undefined;
}

export interface StoredGroup extends Stored {
  kind: "group";
  names(): Promise<string[]>;
}

/** An array whose elements are neither numbers nor text. */
export interface StoredOther extends Stored {
  kind: "other";
}

export type StoredNode = StoredArray | StoredGroup | StoredOther;

export interface Box {
  start: number[];
  count: number[];
}

/** A row and a column. */
export type Pair = [number, number];

/** An array of one dimension is a single row, and one of none a single value. `filler` stands for each axis that it lacks. */
export function asPair(numbers: readonly number[], filler: number): Pair {
  return [numbers.at(-2) ?? filler, numbers.at(-1) ?? filler];
}

export interface Store {
  caller: string;
  /** What messages call the file or folder. */
  name: string;
  get(path: string): Promise<StoredNode | undefined>;
  /** The chunks that a read has found absent, by the path of their array and then by their place in it. */
  absentChunks?: Map<string, Map<string, Box>>;
  /** Whether this library's own writer laid the file out. */
  isOwn?: boolean;
  close?(): void;
}

/** What it takes to tell of a fault in a store, or in a file that is read like one. */
export type Origin = Pick<Store, "caller" | "name" | "absentChunks">;

/** Far more than there are barcodes in a raw 10x matrix. */
const LONGEST_VECTOR = 2 ** 26;

/** A fault in a store. `problem` follows its name, without a full stop. */
export function invalidStore(
  { caller, name }: Pick<Store, "caller" | "name">,
  problem: Words,
  ...remedies: Words[]
): EigengeneError {
  return refusalOf(caller, name)(say`${problem}.`, remedies.length > 0 ? remedies : [COPY_AGAIN, "export it anew"]);
}

export async function namesIn(store: Store, path: string): Promise<string[]> {
  const node = await store.get(path);
  return node?.kind === "group" ? node.names() : [];
}

/** The array at a path, which must have one dimension, and `length` entries if that is given. */
export async function getVector(store: Store, path: string, length?: number): Promise<StoredArray> {
  const node = await store.get(path);
  if (!node) throw invalidStore(store, `has no ${path}`);
  if (node.kind !== "array" || node.shape.length !== 1) {
    throw invalidStore(store, `has a ${path} that is not a list of text, integers, float32 or float64`);
  }
  if (length === undefined || node.shape[0] === length) return node;
  throw invalidStore(store, `has ${node.shape[0]} entries in ${path}, but should have ${length}`);
}

export function readWhole(store: Store, { path, shape, read }: StoredArray): Promise<StoredValues> {
  requireLength(store, path, shape[0] ?? 1);
  return read(
    shape.map(() => 0),
    shape,
  );
}

export function requireLength(store: Store, path: string, length: number): void {
  if (length <= LONGEST_VECTOR) return;
  const problem = say`has ${length} entries in ${path}, over the limit of ${{ limit: LONGEST_VECTOR }}.`;
  throw refusalOf(store.caller, store.name)(problem, ["split it"], "limit-exceeded");
}

export async function readStoredVector(store: Store, path: string, length?: number): Promise<StoredValues> {
  return readWhole(store, await getVector(store, path, length));
}

export async function readStrings(store: Store, path: string, length?: number): Promise<string[]> {
  return Array.from<string | number, string>(await readStoredVector(store, path, length), String);
}

export function requireNumbers(store: Store, path: string, values: StoredValues): StoredNumbers {
  if (!Array.isArray(values)) return values;
  throw invalidStore(store, `has text or numbers beyond 2^53 in ${path}`);
}

/** Integers of 64 bits as `StoredValues`. Going by their halves is many times faster than going through BigInt. */
export function fromBigIntegers(integers: BigInt64Array | BigUint64Array): StoredValues {
  const Halves = integers instanceof BigInt64Array ? Int32Array : Uint32Array;
  const halves = new Halves(integers.buffer as ArrayBuffer, integers.byteOffset, 2 * integers.length);
  const numbers = new Float64Array(integers.length);
  for (let at = 0; at < numbers.length; at++) {
    numbers[at] = (halves[2 * at] >>> 0) + halves[2 * at + 1] * 2 ** 32;
    if (Math.abs(numbers[at]) > Number.MAX_SAFE_INTEGER) return Array.from(integers, String);
  }
  return numbers;
}
