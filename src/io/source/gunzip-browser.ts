// A browser's own `DecompressionStream` refuses a file of several members, such as bgzip writes. fflate reads those,
// but checks no checksum, so that is done here: RFC 1952, "GZIP file format specification".

/** What is inflated between two chances to stop. */
const SLICE_BYTES = 2 ** 17;

/** A member's trailer is looked up once the next header has been read, and a header's extra field has up to 64 KiB. */
const LOOK_BACK_BYTES = 2 ** 17;

const TRAILER_BYTES = 8;
const CRC_POLYNOMIAL = 0xedb88320;

function crcTable(): Int32Array {
  return Int32Array.from({ length: 256 }, (_, crc) => {
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (-(crc & 1) & CRC_POLYNOMIAL);
    return crc;
  });
}

function extendCrc(table: Int32Array, previous: number, bytes: Uint8Array): number {
  let crc = ~previous;
  for (let at = 0; at < bytes.length; at++) crc = table[(crc ^ bytes[at]) & 0xff] ^ (crc >>> 8);
  return ~crc;
}

export async function* gunzipInBrowser(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const { Gunzip } = await import("fflate");
  const table = crcTable();
  const inflated: Uint8Array[] = [];
  let crc = 0;
  /** The last bytes that were read, which end at `position` in the file. */
  let recent = new Uint8Array(0);
  let position = 0;

  const endMember = (end: number): void => {
    const trailer = recent.length - (position - end) - TRAILER_BYTES;
    if (trailer < 0 || new DataView(recent.buffer).getInt32(trailer, true) !== crc) throw new Error("wrong checksum");
    crc = 0;
  };
  const inflater = new Gunzip((bytes) => {
    crc = extendCrc(table, crc, bytes);
    inflated.push(bytes);
  });
  inflater.onmember = endMember;

  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length; at += SLICE_BYTES) {
      const slice = chunk.subarray(at, at + SLICE_BYTES);
      const before = recent.subarray(-LOOK_BACK_BYTES);
      recent = new Uint8Array(before.length + slice.length);
      recent.set(before);
      recent.set(slice, before.length);
      position += slice.length;
      inflater.push(slice);
      yield* inflated.splice(0);
    }
  }
  inflater.push(new Uint8Array(0), true);
  endMember(position);
  yield* inflated;
}
