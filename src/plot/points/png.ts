// The least of PNG (ISO/IEC 15948) that holds an RGBA image. Node has no canvas to do it.
import { gzipSync, strFromU8, strToU8, zlibSync } from "fflate";

/** Rows from the top, four bytes a pixel. Colours are not multiplied by their alpha. */
export interface Bitmap {
  width: number;
  height: number;
  pixels: Uint8ClampedArray;
}

const SIGNATURE = "\x89PNG\r\n\x1a\n";

/** 8 bits a sample, colour with alpha, and the standard compression, filtering and order of rows. */
const RGBA_FORMAT = "\x08\x06\0\0\0";

const INCHES_PER_METRE = 1000 / 25.4;

export function pngDataUrl(bitmap: Bitmap): string {
  return `data:image/png;base64,${btoa(pngText(bitmap))}`;
}

/** A file that records its resolution, and so prints at the intended size. */
export function pngFile(bitmap: Bitmap, dpi: number): Uint8Array<ArrayBuffer> {
  const perMetre = bigEndian(Math.round(dpi * INCHES_PER_METRE));
  const resolution = chunk("pHYs", `${perMetre}${perMetre}\x01`);
  return Uint8Array.from(strToU8(pngText(bitmap, resolution), true));
}

function pngText({ width, height, pixels }: Bitmap, furtherChunks = ""): string {
  // Each row starts with its filter type. 0 is none, which suits flat colours.
  const rowBytes = 4 * width;
  const rows = new Uint8Array(height * (1 + rowBytes));
  for (let y = 0; y < height; y++) rows.set(pixels.subarray(y * rowBytes, (y + 1) * rowBytes), y * (1 + rowBytes) + 1);

  const header = chunk("IHDR", bigEndian(width) + bigEndian(height) + RGBA_FORMAT);
  const image = chunk("IDAT", strFromU8(zlibSync(rows, { level: 4 }), true));
  return SIGNATURE + header + furtherChunks + image + chunk("IEND", "");
}

/** Bytes are held as text, a character each, which is what `btoa` takes. */
function chunk(type: string, data: string): string {
  return bigEndian(data.length) + type + data + bigEndian(crc32(type + data));
}

function bigEndian(value: number): string {
  return String.fromCharCode(value >>> 24, (value >>> 16) & 255, (value >>> 8) & 255, value & 255);
}

/** PNG's checksum is gzip's, which fflate offers only as the last field but one of a gzip file. */
function crc32(bytes: string): number {
  const stored = gzipSync(strToU8(bytes, true), { level: 0 });
  return new DataView(stored.buffer, stored.byteOffset).getUint32(stored.length - 8, true);
}
