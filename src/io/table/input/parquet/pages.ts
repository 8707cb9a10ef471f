// Checks the pages of a Parquet file before they are decoded. hyparquet believes their headers, so that a damaged one
// can keep it in a loop for ever, and it ignores their checksums. Fields have the numbers of the format's parquet.thrift.
import type { ColumnMetaData } from "hyparquet";
import { downloaded } from "../../../../core/index.js";
import { crc32 } from "../../../source/crc32.js";

type Struct = Partial<Record<`field_${number}`, unknown>>;

function isWithin(value: unknown, most: number): value is number {
  return typeof value === "number" && value >= 0 && value <= most;
}

/** Gives a function that throws if the pages of one column, in a group of `rows` rows, are not sound. */
export async function pageChecker(
  caller: string,
  file: ArrayBuffer,
): Promise<(chunk: ColumnMetaData, rows: number) => void> {
  const { deserializeTCompactProtocol } = await downloaded("Parquet", import("hyparquet/src/thrift.js"));
  return (chunk, rows) => {
    const start = Number(chunk.dictionary_page_offset || chunk.data_page_offset);
    const view = new DataView(file, start, Number(chunk.total_compressed_size));
    const reader = { view, offset: 0 };
    const column = JSON.stringify(chunk.path_in_schema[0]);
    for (let left = rows; left > 0;) {
      const header: Struct = deserializeTCompactProtocol(reader);
      const { field_2: inflated, field_3: size, field_4: checksum } = header;
      const [first, dictionary, second] = [header.field_5, header.field_7, header.field_8] as (Struct | undefined)[];
      const values = (dictionary ?? first ?? second)?.field_1;
      const isSound =
        isWithin(size, view.byteLength - reader.offset) &&
        isWithin(inflated, Number(chunk.total_uncompressed_size)) &&
        isWithin(values, dictionary ? 8 * inflated : left) &&
        // The second version of a page also counts its nulls, and the bytes of its two kinds of level.
        (!second ||
          (isWithin(second.field_2, values) && isWithin(second.field_5, size) && isWithin(second.field_6, size)));
      if (!isSound) throw new Error(`a page of the column ${column} has a wrong header`);
      if (
        typeof checksum === "number" &&
        crc32(caller, new Uint8Array(file, start + reader.offset, size)) !== checksum >>> 0
      ) {
        throw new Error(`a page of the column ${column} has a wrong checksum`);
      }
      reader.offset += size;
      if (!dictionary) left -= values;
    }
  };
}
