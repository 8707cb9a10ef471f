// One gene's expression in about two bytes for each cell that has it, before compression. A record is:
//   its length, the number of those cells and the highest value, as uint32, uint32 and float32;
//   a byte for each of those cells, which is its value in 255ths of the highest;
//   for each, how many cells were skipped since the last, seven bits to a byte, the lowest first.

const HEADER_BYTES = 12;
const LEVELS = 255;

/** Set in each byte of a gap but its last. */
const MORE = 0x80;

/** A gap of up to 2³¹ cells takes five bytes. */
const MOST_GAP_BYTES = 5;

/** `rows` rise. No value becomes 0, so the cells that are grey are exactly those without the gene. */
export function encodeGene(rows: Int32Array, expression: Float32Array): Uint8Array {
  const count = rows.length;
  const record = new Uint8Array(HEADER_BYTES + (1 + MOST_GAP_BYTES) * count);
  let highest = 0;
  for (let entry = 0; entry < count; entry++) if (expression[entry] > highest) highest = expression[entry];
  let end = HEADER_BYTES + count;
  for (let entry = 0, next = 0; entry < count; next = rows[entry++] + 1) {
    const value = expression[entry];
    record[HEADER_BYTES + entry] = value > 0 ? Math.max(1, Math.round((LEVELS * value) / highest)) : 0;
    let gap = rows[entry] - next;
    for (; gap >= MORE; gap >>>= 7) record[end++] = MORE | gap;
    record[end++] = gap;
  }
  const header = new DataView(record.buffer);
  header.setUint32(0, end, true);
  header.setUint32(4, count, true);
  header.setFloat32(8, highest, true);
  return record.subarray(0, end);
}

/** The value in every cell, from the record at this place among those of a pack. */
export function decodeGene(pack: ArrayBuffer, place: number, cells: number): Float64Array {
  const [header, bytes] = [new DataView(pack), new Uint8Array(pack)];
  let start = 0;
  for (let skipped = 0; skipped < place; skipped++) start += header.getUint32(start, true);
  const count = header.getUint32(start + 4, true);
  const unit = header.getFloat32(start + 8, true) / LEVELS;
  const values = new Float64Array(cells);
  let at = start + HEADER_BYTES + count;
  for (let entry = 0, row = 0; entry < count; entry++, row++) {
    let shift = 0;
    for (; bytes[at] >= MORE; shift += 7) row += (bytes[at++] - MORE) << shift;
    row += bytes[at++] << shift;
    values[row] = unit * bytes[start + HEADER_BYTES + entry];
  }
  return values;
}
