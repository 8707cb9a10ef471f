// A parcel is plain data as a file of the store. It has the typed arrays, then the rest as V8 serialises it, and then the length of that.
// Counts that are in the store already are only referred to, and so are the arrays of an earlier parcel.
import { randomUUID } from "node:crypto";
import { deserialize, serialize } from "node:v8";
import { TRAVELLERS } from "../../../cells/index.js";
import { isRecord, TYPED_ARRAYS } from "../../../core/index.js";
import type { Shelved } from "../../../io/index.js";
import { type ByteRange, type CheckpointStore, StoredBytes, type StoreFile } from "./store.js";

type ArrayName = keyof typeof TYPED_ARRAYS;

/** What stands for something that V8 cannot or should not serialise. Plain data hold no `Map`, so it is wrapped in one. */
type Token = { bytes: ByteRange } | { array: ByteRange; type: ArrayName } | { traveller: string };

const TRAVELLER_NAMES = new Map<unknown, string>(Object.entries(TRAVELLERS).map(([name, work]) => [work, name]));

/** Whether another process knows this pass, or this work. */
export function canTravel(work: object): boolean {
  return TRAVELLER_NAMES.has(work);
}

/** A copy of plain data, with whatever `exchange` gives another value for. */
function exchanged(value: unknown, exchange: (part: object) => object | undefined): unknown {
  if (typeof value !== "object" || value === null) return value;
  const other = exchange(value);
  if (other) return other;
  if (Array.isArray(value)) return value.map((entry) => exchanged(entry, exchange));
  return Object.fromEntries(Object.entries(value).map(([name, part]) => [name, exchanged(part, exchange)]));
}

/** The parcels of one instance share their arrays, so none of them may be removed before the others. */
export class Parcels {
  private readonly store: CheckpointStore;
  private readonly tokens = new WeakMap<object, Token>();
  private readonly arrays = new Map<string, WeakRef<object>>();

  constructor(store: CheckpointStore) {
    this.store = store;
  }

  /** The file appears only once it is whole. One that `lasts` is on the disk by then. */
  write(name: string, value: unknown, lasts = false): void {
    const file = this.store.create(name, `${randomUUID()}.draft`);
    const rest = serialize(
      exchanged(value, (part) => {
        const token = this.tokens.get(part) ?? tokenFor(part, file);
        if (token) this.tokens.set(part, token);
        return token && new Map(Object.entries(token));
      }),
    );
    file.put(rest);
    file.put(new Uint8Array(Float64Array.of(rest.length).buffer));
    if (lasts) file.flush();
    file.close();
  }

  read(file: string): unknown {
    return this.store.guarded(() => {
      const end = (this.store.sizeOf(file) ?? 0) - Float64Array.BYTES_PER_ELEMENT;
      const [length] = new Float64Array(this.bufferAt({ file, position: end, length: Float64Array.BYTES_PER_ELEMENT }));
      const rest: unknown = deserialize(new Uint8Array(this.bufferAt({ file, position: end - length, length })));
      return exchanged(rest, (part) =>
        part instanceof Map ? this.revive(Object.fromEntries(part) as Token) : undefined,
      );
    });
  }

  private revive(token: Token): object {
    if ("traveller" in token) return TRAVELLERS[token.traveller];
    if ("bytes" in token) return new StoredBytes(this.store, token.bytes);
    const key = JSON.stringify(token);
    const array = this.arrays.get(key)?.deref() ?? new TYPED_ARRAYS[token.type](this.bufferAt(token.array));
    this.arrays.set(key, new WeakRef(array));
    this.tokens.set(array, token);
    return array;
  }

  private bufferAt(place: ByteRange): ArrayBuffer {
    const bytes = new Uint8Array(place.length);
    this.store.read(place, bytes);
    return bytes.buffer;
  }
}

function tokenFor(part: object, file: StoreFile): Token | undefined {
  const traveller = TRAVELLER_NAMES.get(part);
  if (traveller) return { traveller };
  if (part instanceof StoredBytes) return { bytes: part.place };
  if (ArrayBuffer.isView(part)) {
    const { place } = file.put(new Uint8Array(part.buffer, part.byteOffset, part.byteLength));
    return { array: place, type: part.constructor.name as ArrayName };
  }
  if (!isShelved(part)) return undefined;
  const bytes = new Uint8Array(part.length);
  part.readInto(bytes);
  return { bytes: file.put(bytes).place };
}

function isShelved(value: unknown): value is Shelved {
  return isRecord(value) && typeof value.readInto === "function";
}
