// The files of a zip archive, read where they lie: PKWARE's APPNOTE.TXT, section 4.3, with its Zip64 extensions.
// fflate needs the whole archive in memory or in order, and zarrita's zip store has an import that makes bundlers warn.
import type { Slices } from "../source/slices.js";

const SIGNATURES = { entry: 0x02014b50, end: 0x06054b50, locator64: 0x07064b50 };
const BYTES = { localHeader: 30, entry: 46, end: 22, locator64: 20, end64: 56, longestComment: 0xffff };
const METHODS = { stored: 0, deflated: 8 };
const ZIP64_FIELD = 1;
const IN_ZIP64_FIELD = 0xffffffff;
const ENCRYPTED = 1;

export interface ZipEntry {
  flags: number;
  method: number;
  size: number;
  packedSize: number;
  headerOffset: number;
}

async function readView(zip: Slices, position: number, length: number): Promise<DataView<ArrayBuffer>> {
  if (position + length > zip.size) throw new Error("it points past its end");
  return new DataView((await zip.read(position, length)).buffer);
}

function uint64(view: DataView, at: number): number {
  return Number(view.getBigUint64(at, true));
}

async function readDirectory(zip: Slices): Promise<DataView<ArrayBuffer>> {
  const length = Math.min(zip.size, BYTES.locator64 + BYTES.end + BYTES.longestComment);
  const tail = await readView(zip, zip.size - length, length);
  let end = length - BYTES.end;
  while (end >= 0 && tail.getUint32(end, true) !== SIGNATURES.end) end--;
  if (end < 0) throw new Error("it has no directory");

  const locator = end - BYTES.locator64;
  if (locator < 0 || tail.getUint32(locator, true) !== SIGNATURES.locator64) {
    return readView(zip, tail.getUint32(end + 16, true), tail.getUint32(end + 12, true));
  }
  const end64 = await readView(zip, uint64(tail, locator + 8), BYTES.end64);
  return readView(zip, uint64(end64, 48), uint64(end64, 40));
}

/** The entries by name. Of several with one name the last counts, since that is how Zarr overwrites a file. */
export async function listZip(zip: Slices): Promise<Map<string, ZipEntry>> {
  const view = await readDirectory(zip);
  const decoder = new TextDecoder();
  const entries = new Map<string, ZipEntry>();
  for (let at = 0; at < view.byteLength && view.getUint32(at, true) === SIGNATURES.entry;) {
    const [flags, method, nameLength, fieldsLength, commentLength] = [8, 10, 28, 30, 32].map((offset) =>
      view.getUint16(at + offset, true),
    );
    const fields = at + BYTES.entry + nameLength;
    let field = fields;
    while (field < fields + fieldsLength && view.getUint16(field, true) !== ZIP64_FIELD) {
      field += 4 + view.getUint16(field + 2, true);
    }
    // The Zip64 field has, in this order, those of the three numbers that did not fit.
    let widened = 0;
    const [size, packedSize, headerOffset] = [24, 20, 42].map((offset) => {
      const value = view.getUint32(at + offset, true);
      return value === IN_ZIP64_FIELD ? uint64(view, field + 4 + 8 * widened++) : value;
    });
    const name = decoder.decode(new Uint8Array(view.buffer, at + BYTES.entry, nameLength));
    entries.set(name.replaceAll("\\", "/"), { flags, method, size, packedSize, headerOffset });
    at = fields + fieldsLength + commentLength;
  }
  return entries;
}

export function canOpen({ flags, method }: ZipEntry): boolean {
  return !(flags & ENCRYPTED) && (method === METHODS.stored || method === METHODS.deflated);
}

/** An entry as a file of its own. One that is deflated has to be inflated whole. */
export async function openEntry(zip: Slices, { method, size, packedSize, headerOffset }: ZipEntry): Promise<Slices> {
  const header = await readView(zip, headerOffset, BYTES.localHeader);
  const start = headerOffset + BYTES.localHeader + header.getUint16(26, true) + header.getUint16(28, true);
  if (method === METHODS.stored) {
    return { size, read: (position, length) => zip.read(start + position, Math.min(length, size - position)) };
  }
  const { inflateSync } = await import("fflate");
  const bytes = inflateSync(await zip.read(start, packedSize));
  return { size: bytes.length, read: async (position, length) => bytes.slice(position, position + length) };
}
