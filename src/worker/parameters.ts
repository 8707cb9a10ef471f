// Takes out of a call's parameters what cannot be posted to a worker, and puts it back there.
import {
  asList,
  foreignColumns,
  isForeignColumn,
  isForeignTable,
  isRecord,
  type ProgressListener,
  type Supervision,
} from "../core/index.js";

/** A `URL` cannot be posted, and a `File` may arrive without its names. */
type PackedSource =
  | { packedSource: "url"; href: string }
  | { packedSource: "file"; blob: Blob; name: string; webkitRelativePath: string };

function needsPacking(value: unknown): value is URL | File {
  return typeof value === "object" && (value instanceof URL || value instanceof File);
}

function isPacked(value: unknown): value is PackedSource {
  return isRecord(value) && typeof value.packedSource === "string";
}

function isSampleEntry(value: unknown): value is { source: unknown } {
  return isRecord(value) && "sample" in value && "source" in value;
}

function withSources(entries: unknown[], change: (source: unknown) => unknown): unknown[] {
  return entries.map((entry) => (isSampleEntry(entry) ? { ...entry, source: change(entry.source) } : entry));
}

export function packSources(value: unknown): unknown {
  if (typeof FileList !== "undefined" && value instanceof FileList) return Array.from(value, packSources);
  if (Array.isArray(value) && isSampleEntry(value[0])) return withSources(value, packSources);
  if (Array.isArray(value)) return value.some(needsPacking) ? value.map(packSources) : value;
  if (!needsPacking(value)) return value;
  if (value instanceof URL) return { packedSource: "url", href: value.href } satisfies PackedSource;
  const { name, webkitRelativePath } = value;
  return { packedSource: "file", blob: value.slice(), name, webkitRelativePath } satisfies PackedSource;
}

/**
 * The tables and columns of other libraries would arrive without their methods, so they go as plain lists. They may be
 * an argument, an option, or one of a list or an object of columns.
 */
export function packTables(caller: string, value: unknown, depth = 2): unknown {
  if (isForeignColumn(value)) return postable(asList(value));
  if (isForeignTable(value)) {
    return new Map([...foreignColumns(caller, value)].map(([name, column]) => [name, postable(column)]));
  }
  if (depth === 0 || typeof value !== "object" || value === null) return value;
  const pack = (entry: unknown): unknown => packTables(caller, entry, depth - 1);
  if (Array.isArray(value)) return value.some(isForeign) ? value.map(pack) : value;
  if (Object.getPrototypeOf(value) !== Object.prototype) return value;
  const entries = Object.entries(value).map(([name, entry]) => [name, pack(entry)] as const);
  const hasChanged = entries.some(([name, entry]) => !Object.is(entry, (value as Record<string, unknown>)[name]));
  return hasChanged ? Object.fromEntries(entries) : value;
}

function isForeign(value: unknown): boolean {
  return isForeignColumn(value) || isForeignTable(value);
}

/** A nested value is of use to no function, but must not keep the other columns from being posted. */
function postable(column: unknown): unknown {
  return Array.isArray(column) ? column.map((value) => (typeof value === "object" && value ? {} : value)) : column;
}

export function unpackSources(value: unknown): unknown {
  if (Array.isArray(value) && isSampleEntry(value[0])) return withSources(value, unpackSources);
  if (Array.isArray(value)) return value.some(isPacked) ? value.map(unpackSources) : value;
  if (!isPacked(value)) return value;
  if (value.packedSource === "url") return new URL(value.href);
  const file = new File([value.blob], value.name);
  return Object.defineProperty(file, "webkitRelativePath", { value: value.webkitRelativePath });
}

/** Parts the signal and the listener from the last parameter. A data frame keeps a column that is called `signal`. */
export function takeSupervision(given: unknown[]): Supervision & { parameters: unknown[] } {
  const last = given.at(-1);
  if (!isRecord(last) || !("signal" in last || "onProgress" in last)) return { parameters: given };
  const signal = last.signal instanceof AbortSignal ? last.signal : undefined;
  const onProgress = typeof last.onProgress === "function" ? (last.onProgress as ProgressListener) : undefined;
  const options = { ...last };
  if (options.signal === signal) delete options.signal;
  if (options.onProgress === onProgress) delete options.onProgress;
  // A function that takes no options might mistake an empty object for data.
  const isNeeded = signal || onProgress || Object.keys(options).length > 0;
  return { signal, onProgress, parameters: [...given.slice(0, -1), ...(isNeeded ? [options] : [])] };
}
