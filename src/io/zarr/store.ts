// A Zarr hierarchy, of version 2 or 3, as a store. zarrita reads the metadata and decodes the chunks.
import type * as Zarr from "zarrita";
import { EigengeneError, fact, isRecord, say, show } from "../../core/index.js";
import { couldNotStart, sparingAddresses } from "../../engine/index.js";
import { lostChunk } from "../store/absent.js";
import {
  asPair,
  type Box,
  fromBigIntegers,
  invalidStore,
  type Store,
  type StoredArray,
  type StoredNode,
  type StoredValues,
} from "../store/store.js";
import { entriesIn, type Keys } from "./keys.js";
import { loadZarrita } from "./library.js";

type ZarrArray = Zarr.Array<Zarr.DataType>;
type ZarrChunk = Zarr.Chunk<Zarr.DataType>;
type ZarrNode = ZarrArray | Zarr.Group<Zarr.Readable>;

/** What is tried in a group that cannot be listed. */
const USUAL_NAMES: Record<string, string[] | undefined> = {
  layers: ["counts", "spliced", "unspliced"],
  obsm: ["X_pca", "X_tsne", "X_umap", "spatial"],
};

/** The names of booleans, numbers and text in version 2, and then in version 3. */
const USUAL_TYPE = /^([<>|](b1|[iu][1248]|f[48]|[SU]\d+|O)|bool|u?int\d+|float(32|64)|string)$/;

/** Enough to hide the latency of a server. */
const CHUNKS_AT_ONCE = 8;

export async function openZarr(caller: string, keys: Keys): Promise<Store> {
  const zarr = await loadZarrita();
  const { name } = keys;
  const absentChunks = new Map<string, Map<string, Box>>();
  /** The arrays that have a stored chunk with nothing but the fill value. Their writer leaves no chunk out. */
  const writtenInFull = new Set<string>();
  /** zarrita hides that a chunk is absent. But it passes a read's options on, so those that got bytes are noted. */
  const answered = new WeakSet<object>();
  /** The first stored chunk starts the decoder, which is WebAssembly. */
  let hasDecoded = false;

  async function readChunk(path: string, array: ZarrArray, place: number[]): Promise<ZarrChunk> {
    const options = {};
    const read = (): Promise<ZarrChunk> => array.getChunk(place, options);
    const chunk = await (hasDecoded ? read() : sparingAddresses(read));
    hasDecoded ||= answered.has(options);
    if (!answered.has(options)) {
      const start = place.map((index, axis) => index * array.chunks[axis]);
      const count = start.map((first, axis) => Math.min(array.chunks[axis], array.shape[axis] - first));
      absentChunks.set(path, (absentChunks.get(path) ?? new Map()).set(place.join(), { start, count }));
    } else if (hasOnly(chunk, array.fillValue)) writtenInFull.add(path);
    const [absent] = absentChunks.get(path)?.values() ?? [];
    if (absent && writtenInFull.has(path)) {
      throw lostChunk({ caller, name }, path, absent, "its empty chunks are stored");
    }
    return chunk;
  }

  async function explained<Result>(path: string, work: Promise<Result>): Promise<Result> {
    try {
      return await work;
    } catch (error) {
      if (error instanceof EigengeneError) throw error;
      if (error instanceof zarr.UnknownCodecError) {
        const problem = `has its ${path} compressed with ${show(error.codec)}, which cannot be decoded`;
        throw invalidStore({ caller, name }, problem, "save it with Blosc, Zstandard, gzip or no compression");
      }
      const { message } = (
        error instanceof zarr.CodecPipelineError && error.cause instanceof Error ? error.cause : error
      ) as Error;
      if (message.includes("WebAssembly.instantiate")) throw couldNotStart("The Zarr decoder", message);
      if ((error as Error).cause instanceof EvalError) {
        const problem = "the page's Content-Security-Policy keeps the decoder of this Zarr store from starting";
        throw new EigengeneError("engine-failure", caller, say`${problem}.${fact("file", name, "")}`, [
          "allow 'unsafe-eval'",
          "read an .h5ad file",
        ]);
      }
      throw invalidStore(
        { caller, name },
        `is truncated or damaged: ${path || "its root"} cannot be read (${message})`,
      );
    }
  }

  const isVersion3 = (await explained("", keys.get("zarr.json"))) !== undefined;
  const consolidated = keys.list ? undefined : await explained("", consolidatedPaths(keys));

  async function namesIn(path: string): Promise<string[]> {
    const folder = path && `${path}/`;
    const listed =
      (await keys.list?.(folder)) ?? (consolidated && entriesIn(folder, consolidated)) ?? USUAL_NAMES[path];
    const names: string[] = [];
    for (const child of listed?.toSorted() ?? []) if (await get(folder + child)) names.push(child);
    return names;
  }

  async function open(path: string): Promise<ZarrNode> {
    const location = zarr.root(nodeAsStore(keys, path, answered));
    if (isVersion3) return zarr.open.v3(location);
    // Left to find the kind itself, zarrita reports an array that it cannot read as missing.
    return zarr.open.v2(location, { kind: "array" }).catch((error: unknown) => {
      if (error instanceof zarr.NotFoundError) return zarr.open.v2(location, { kind: "group" });
      throw error;
    });
  }

  async function get(path: string): Promise<StoredNode | undefined> {
    let node: ZarrNode;
    try {
      node = await open(path);
    } catch (error) {
      if (error instanceof zarr.NotFoundError) return undefined;
      const isUnknownType = error instanceof zarr.InvalidMetadataError && (await hasOtherType(keys, path, isVersion3));
      if (isUnknownType) return { kind: "other", path, attribute: () => undefined };
      throw error;
    }
    const attribute = (key: string): unknown => node.attrs[key];
    if (node.kind === "group") return { kind: "group", path, attribute, names: () => explained(path, namesIn(path)) };
    const { shape, chunks } = node;
    const isShape = (lengths: number[], least: number): boolean =>
      lengths.length === shape.length && lengths.every((length) => Number.isSafeInteger(length) && length >= least);
    if (!isShape(shape, 0) || !isShape(chunks, shape.includes(0) ? 0 : 1)) throw new Error("its shape is not valid");
    const read: StoredArray["read"] = (start, count) =>
      explained(
        path,
        readBox(node, { start, count }, (place) => readChunk(path, node, place)),
      );
    return { kind: "array", path, attribute, type: arrayKind(node), shape, chunks, read };
  }

  return { caller, name, absentChunks, get: (path) => explained(path, get(path)) };
}

/** A node as a store of its own, since zarrita takes a path for a URL and so misreads names with `%`, `#` or `?`. */
function nodeAsStore(keys: Keys, path: string, answered: WeakSet<object>): Zarr.AsyncReadable {
  async function read(file: string, range?: Zarr.RangeQuery, options?: object): Promise<Uint8Array | undefined> {
    const key = path ? path + file : file.slice(1);
    // The names of columns and of chunks come from the store's own metadata.
    if (key.split(/[/\\]/).includes("..")) throw new Error("its path leads out of its folder");
    const bytes = await keys.get(key, range);
    if (bytes && options) answered.add(options);
    return bytes;
  }
  return { get: (file, options) => read(file, undefined, options), getRange: read };
}

async function readMetadata(keys: Keys, key: string): Promise<Record<string, unknown> | undefined> {
  const bytes = await keys.get(key);
  // Python writes NaN and Infinity into JSON. No number matters here.
  return bytes && JSON.parse(new TextDecoder().decode(bytes).replace(/:\s*(NaN|-?Infinity)\b/g, ": null"));
}

/** The paths that a store's consolidated metadata lists, if it has any. */
async function consolidatedPaths(keys: Keys): Promise<string[] | undefined> {
  const document = (await readMetadata(keys, "zarr.json")) ?? (await readMetadata(keys, ".zmetadata"));
  const { metadata } = Object(document?.consolidated_metadata ?? document) as { metadata?: unknown };
  return isRecord(metadata) ? Object.keys(metadata) : undefined;
}

/** Whether an array that zarrita refuses is sound, but holds something other than numbers or text, such as dates. */
async function hasOtherType(keys: Keys, path: string, isVersion3: boolean): Promise<boolean> {
  const metadata = await readMetadata(keys, (path && `${path}/`) + (isVersion3 ? "zarr.json" : ".zarray"));
  const type = metadata?.[isVersion3 ? "data_type" : "dtype"];
  return type !== undefined && !USUAL_TYPE.test(String(type));
}

function arrayKind(array: ZarrArray): StoredArray["type"] {
  if (array.dtype === "bool") return "boolean";
  return /^(u?int|float)/.test(array.dtype) ? "number" : "string";
}

/** A box of an array with one or two dimensions. Unlike zarrita's `get`, it refuses a chunk that is too short. */
async function readBox(
  array: ZarrArray,
  { start, count }: Box,
  readChunk: (place: number[]) => Promise<ZarrChunk>,
): Promise<StoredValues> {
  const [top, left] = asPair(start, 0);
  const [height, width] = asPair(count, 1);
  const [chunkRows, chunkCols] = asPair(array.chunks, 1);
  const type = arrayKind(array);
  if (count.includes(0)) return type === "string" ? [] : new Float64Array(0);
  let box: (string | number)[] | Float64Array =
    type === "string" ? new Array(height * width) : new Float64Array(height * width);

  async function place(chunkRow: number, chunkCol: number): Promise<void> {
    const chunk = await readChunk([chunkRow, chunkCol].slice(2 - start.length));
    const values = chunkValues(chunk.data, type);
    if (values.length !== chunkRows * chunkCols) throw new Error("a chunk has the wrong size");
    // Integers beyond 2^53 come as text, and turn the whole box into text.
    if (Array.isArray(values) && !Array.isArray(box)) box = Array.from(box);
    const [rowStride, colStride] = asPair(chunk.stride, 0);
    const [firstRow, firstCol] = [chunkRow * chunkRows, chunkCol * chunkCols];
    const [from, to] = [Math.max(left, firstCol), Math.min(left + width, firstCol + chunkCols)];
    const target = box;
    for (let row = Math.max(top, firstRow); row < Math.min(top + height, firstRow + chunkRows); row++) {
      const [targetStart, sourceStart] = [(row - top) * width - left, (row - firstRow) * rowStride];
      for (let col = from; col < to; col++) {
        target[targetStart + col] = values[sourceStart + (col - firstCol) * colStride];
      }
    }
  }

  const pending: Promise<void>[] = [];
  for (let row = Math.floor(top / chunkRows); row * chunkRows < top + height; row++) {
    for (let col = Math.floor(left / chunkCols); col * chunkCols < left + width; col++) {
      pending.push(place(row, col));
      if (pending.length === CHUNKS_AT_ONCE) await Promise.all(pending.splice(0));
    }
  }
  await Promise.all(pending);
  return Array.isArray(box) ? box.map(String) : box;
}

function hasOnly({ data }: ZarrChunk, value: unknown): boolean {
  for (const entry of data as Iterable<unknown>) if (entry !== value) return false;
  return true;
}

function chunkValues(data: ZarrChunk["data"], type: StoredArray["type"]): StoredValues {
  if (data instanceof BigInt64Array || data instanceof BigUint64Array) return fromBigIntegers(data);
  if (type === "number") return data as StoredValues;
  if (type === "boolean") return Uint8Array.from(data as Iterable<boolean>, Number);
  // The fill value of text is often 0 or null.
  return Array.from(data as Iterable<unknown>, (text) => (typeof text === "string" ? text : ""));
}
