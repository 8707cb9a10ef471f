// From the group that format.ts describes to plain data, if the rest of the file is still as it was written.
import {
  type AsyncSteps,
  type Diagnostic,
  indicesBelow,
  isRecord,
  note,
  say,
  TYPED_ARRAYS,
  warning,
} from "../../../core/index.js";
import type { PackedCounts } from "../../counts/block.js";
import { namesIn, type StoredNumbers, readWhole, type Store } from "../../store/store.js";
import { setOf } from "../../study/set.js";
import { measureCounts } from "../counts.js";
import { DEEPEST, RECORD_PATH, RECORD_VERSION, refuseRecord, type StoredRecord, UnsoundRecord } from "./format.js";
import { checksumOf, type List, partsOf } from "./parts.js";

/** V8's longest string has 2²⁹ characters, and the neighbours of all the cells that the engine holds are fewer. */
const LONGEST_ARRAY = 2 ** 29 - 32;
const SLICE_LENGTH = 2 ** 21;

/** The counts with their record, or else with a word on why it is of no use. */
export async function* addRecord(store: Store, counts: PackedCounts): AsyncSteps<PackedCounts> {
  let found: StoredRecord | Diagnostic;
  try {
    found = yield* readRecord(store, counts);
  } catch (error) {
    found = refuseRecord(error);
  }
  return "data" in found
    ? { ...counts, record: found }
    : { ...counts, diagnostics: [...(counts.diagnostics ?? []), found] };
}

async function* readRecord(store: Store, counts: PackedCounts): AsyncSteps<StoredRecord | Diagnostic> {
  const { caller } = store;
  const version = await readVersion(store);
  if (version > RECORD_VERSION) {
    const problem = say`The file's record of steps has version ${{ version }}, and this release reads up to ${RECORD_VERSION}, so it was read as any AnnData file is.`;
    return warning("record-too-new", problem, "upgrade eigengene to resume from it");
  }
  const { checksums, data } = parseRecordText(yield* readArray(store, "text"));
  const all = { cells: indicesBelow(counts.cellNames.length), genes: [...counts.geneNames.keys()] };
  const { checksum } = yield* measureCounts(caller, setOf(counts), all);
  const parts = partsOf({ ...counts, counts: checksum });
  const lists = new Map<string, List>();
  // A part that has been added since does no harm.
  for (const place of new Set(["obs_names", "var_names", "X", ...Object.keys(checksums)])) {
    const part = parts.get(place);
    if (!part || checksumOf(caller, part) !== checksums[place]) {
      const problem = say`What was read of ${{ part: place }} is not what was saved with the file's record of steps, so it was read as any AnnData file is.`;
      return note("record-outdated", problem);
    }
    lists.set(place, part.values as List);
    yield { step: "annotate", done: lists.size, total: parts.size };
  }
  for (const name of await namesIn(store, `${RECORD_PATH}/arrays`)) {
    lists.set(`arrays/${name}`, yield* readArray(store, `arrays/${name}`));
  }
  const addedTo = <Value>(group: string, entries: Record<string, Value>): Record<string, Value> =>
    Object.fromEntries(Object.entries(entries).filter(([name]) => !lists.has(`${group}/${name}`)));
  const added = {
    cellData: addedTo("obs", counts.cellData),
    geneData: addedTo("var", counts.geneData),
    embeddings: addedTo("obsm", counts.embeddings),
  };
  return { data: decodeRecord(data, lists), added };
}

async function readVersion(store: Store): Promise<number> {
  const node = await store.get(`${RECORD_PATH}/version`);
  const [version] =
    node?.kind === "array" && node.shape.every((length) => length === 1) ? await readWhole(store, node) : [];
  if (typeof version === "number" && Number.isInteger(version) && version >= 1) return version;
  throw new UnsoundRecord("version");
}

/** In slices, since the HDF5 library holds what it reads. */
async function* readArray(store: Store, name: string): AsyncSteps<StoredNumbers> {
  const node = await store.get(`${RECORD_PATH}/${name}`);
  if (node?.kind !== "array" || node.shape.length !== 1 || node.shape[0] > LONGEST_ARRAY) throw new UnsoundRecord(name);
  const [total] = node.shape;
  let whole: StoredNumbers | undefined;
  for (let start = 0; start < total; start += SLICE_LENGTH) {
    const slice = await node.read([start], [Math.min(SLICE_LENGTH, total - start)]);
    if (Array.isArray(slice)) throw new UnsoundRecord(name);
    whole ??= new (slice.constructor as new (length: number) => StoredNumbers)(total);
    whole.set(slice, start);
    yield { step: "annotate", done: start + slice.length, total };
  }
  return whole ?? new Uint8Array(0);
}

function parseRecordText(text: StoredNumbers): { checksums: Record<string, unknown>; data: unknown } {
  try {
    const { checksums, data } = Object(JSON.parse(new TextDecoder().decode(new Uint8Array(text)))) as Record<
      string,
      unknown
    >;
    if (isRecord(checksums)) return { checksums, data };
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
  }
  throw new UnsoundRecord("text");
}

function decodeRecord(data: unknown, lists: Map<string, List>): unknown {
  // Each list is made once, so a short text cannot ask for much memory.
  const made = new Map<string, List>();
  function listOf(type: string, place: string): List {
    const list = lists.get(place) as ArrayLike<number> | undefined;
    if (list && type === "Array") return Array.from(list);
    if (!list || !Object.hasOwn(TYPED_ARRAYS, type)) throw new UnsoundRecord(place);
    const Type = TYPED_ARRAYS[type as keyof typeof TYPED_ARRAYS];
    return list instanceof Type ? list : new Type(list);
  }
  function decodeTagged({ $: type, value, at }: Record<string, unknown>): unknown {
    if (type === "undefined") return undefined;
    if (type === "number" && typeof value === "string") return Number(value);
    if (typeof type !== "string" || typeof at !== "string") throw new UnsoundRecord("text");
    const key = `${type} ${at}`;
    if (!made.has(key)) made.set(key, listOf(type, at));
    return made.get(key);
  }
  function decodeAt(value: unknown, depth: number): unknown {
    if (depth > DEEPEST) throw new UnsoundRecord("text");
    if (Array.isArray(value)) return value.map((entry) => decodeAt(entry, depth + 1));
    if (!isRecord(value)) return value;
    if (Object.hasOwn(value, "$")) return decodeTagged(value);
    const fields = Object.entries(value);
    return Object.fromEntries(fields.map(([name, part]) => [name.replace(/^\$/, ""), decodeAt(part, depth + 1)]));
  }
  return decodeAt(data, 0);
}
