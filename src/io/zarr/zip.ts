// The files of a zip archive, read where they lie: PKWARE's APPNOTE.TXT, section 4.3, with its Zip64 extensions.
// fflate needs the whole archive in memory or in order, and zarrita's zip store has an import that makes bundlers warn.
import { uint64 } from "../source/bytes.js";
import { crc32 } from "../source/crc32.js";
import type { Slices } from "../source/slices.js";
import { joinBytes } from "../source/text.js";

const SIGNATURES = { entry: 0x02014b50, end: 0x06054b50, locator64: 0x07064b50 };
const BYTES = { localHeader: 30, entry: 46, end: 22, locator64: 20, end64: 56, longestComment: 0xffff };
const METHODS = { stored: 0, deflated: 8 };
const ZIP64_FIELD = 1;
const IN_ZIP64_FIELD = 0xffffffff;
const ENCRYPTED = 1;

/** What is read at a time. Deflated bytes may grow a thousandfold. */
const STEP_BYTES = { stored: 2 ** 22, deflated: 2 ** 17 };

export interface ZipEntry {
  flags: number;
  method: number;
  checksum: number;
  size: number;
  packedSize: number;
  headerOffset: number;
}

/** A large entry is opened many times, and should be checked only once. */
const verified = new WeakSet<ZipEntry>();

async function readView(zip: Slices, position: number, length: number): Promise<DataView<ArrayBuffer>> {
  if (position + length > zip.size) throw new Error("it points past its end");
  return new DataView((await zip.read(position, length)).buffer);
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
    const checksum = view.getUint32(at + 16, true);
    entries.set(name.replaceAll("\\", "/"), { flags, method, checksum, size, packedSize, headerOffset });
    at = fields + fieldsLength + commentLength;
  }
  return entries;
}

export const CANNOT_OPEN = "is encrypted, or zipped by a method other than deflate";

export function canOpen({ flags, method }: ZipEntry): boolean {
  return !(flags & ENCRYPTED) && (method === METHODS.stored || method === METHODS.deflated);
}

/** Where an entry's bytes start in the archive. */
async function contentStart(zip: Slices, { headerOffset }: ZipEntry): Promise<number> {
  const header = await readView(zip, headerOffset, BYTES.localHeader);
  return headerOffset + BYTES.localHeader + header.getUint16(26, true) + header.getUint16(28, true);
}

/** An entry's content, in pieces. It throws after the last of them if the checksum is wrong. */
export async function* readEntry(caller: string, zip: Slices, entry: ZipEntry): AsyncGenerator<Uint8Array> {
  const start = await contentStart(zip, entry);
  const pieces: Uint8Array[] = [];
  const { Inflate } = await import("fflate");
  const inflater = entry.method === METHODS.deflated ? new Inflate((piece) => pieces.push(piece)) : undefined;
  const step = inflater ? STEP_BYTES.deflated : STEP_BYTES.stored;
  let [checksum, size] = [0, 0];
  for (let at = 0; at < entry.packedSize; at += step) {
    const bytes = new Uint8Array((await readView(zip, start + at, Math.min(step, entry.packedSize - at))).buffer);
    if (inflater) inflater.push(bytes, at + step >= entry.packedSize);
    else pieces.push(bytes);
    for (const piece of pieces.splice(0)) {
      size += piece.length;
      if (size > entry.size) throw new Error("it is longer than the archive says");
      checksum = crc32(caller, piece, checksum);
      yield piece;
    }
  }
  if (checksum !== entry.checksum || size !== entry.size) throw new Error("its checksum is wrong");
}

/** An entry as a file of its own, with its checksum verified. It is held whole, unless it is large and not deflated. */
export async function openEntry(caller: string, zip: Slices, entry: ZipEntry): Promise<Slices> {
  const { method, size } = entry;
  const staysInPlace = method === METHODS.stored && size > STEP_BYTES.stored;
  const pieces: Uint8Array[] = [];
  if (!staysInPlace || !verified.has(entry)) {
    for await (const piece of readEntry(caller, zip, entry)) if (!staysInPlace) pieces.push(piece);
    verified.add(entry);
  }
  if (staysInPlace) {
    const start = await contentStart(zip, entry);
    return { size, read: (position, length) => zip.read(start + position, Math.min(length, size - position)) };
  }
  const bytes = joinBytes(pieces.splice(0));
  return { size, read: async (position, length) => bytes.slice(position, position + length) };
}
