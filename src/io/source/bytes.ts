// Small helpers for the binary formats.

/** The bytes of a typed array, sharing its memory. */
export function bytesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array<ArrayBuffer> {
  return new Uint8Array(buffer as ArrayBuffer, byteOffset, byteLength);
}

/** A little-endian integer of 64 bits, which is exact below 2⁵³. */
export function uint64(view: DataView, at: number): number {
  return view.getUint32(at, true) + 2 ** 32 * view.getUint32(at + 4, true);
}

/** A whole file in one buffer. `requireRoom` hears how many bytes have come so far, and may refuse them by throwing. */
export async function collectBytes(
  content: AsyncIterable<Uint8Array>,
  requireRoom: (bytes: number) => void,
): Promise<ArrayBuffer> {
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  for await (const bytes of content) {
    size += bytes.length;
    requireRoom(size);
    chunks.push(new Uint8Array(bytes));
  }
  return new Blob(chunks).arrayBuffer();
}
