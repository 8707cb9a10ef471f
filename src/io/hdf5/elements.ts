// From the bytes that the HDF5 library gives, which are little-endian, to values.
import type { Metadata } from "h5wasm";
import { fromBigIntegers, type StoredNumbers, type StoredArray, type StoredValues } from "../store/store.js";
import type { Library } from "./library.js";

/** Classes of datatypes, as the format numbers them. */
const CLASS = { integer: 0, float: 1, string: 3, enumeration: 8 };
const SPACE_PADDED = 2;

/** Every runtime can make a string of this length. */
const LONGEST_TEXT = 2 ** 28 - 16;

const ARRAYS: Record<
  string,
  (new (buffer: ArrayBuffer) => StoredNumbers | BigInt64Array | BigUint64Array) | undefined
> = {
  int1: Int8Array,
  int2: Int16Array,
  int4: Int32Array,
  int8: BigInt64Array,
  uint1: Uint8Array,
  uint2: Uint16Array,
  uint4: Uint32Array,
  uint8: BigUint64Array,
  float4: Float32Array,
  float8: Float64Array,
};

/** A key of `ARRAYS`, if the elements are such numbers. */
export function numberName({ type, signed, size }: Metadata): string {
  if (type === CLASS.float) return `float${size}`;
  return type === CLASS.integer || type === CLASS.enumeration ? `${signed ? "int" : "uint"}${size}` : "";
}

function typedArrayOf(element: Metadata): (typeof ARRAYS)[string] {
  return ARRAYS[numberName(element)];
}

/** What the elements are, if they can be read. */
export function elementKind(element: Metadata): StoredArray["type"] | undefined {
  if (element.type === CLASS.string) return "string";
  if (!typedArrayOf(element)) return undefined;
  // h5py's convention, since HDF5 has no booleans.
  return element.enum_type?.members.TRUE === 1 ? "boolean" : "number";
}

/** Text is taken as UTF-8 even where it is marked as ASCII, since that is how h5py and R store bytes. */
export function decodeElements(library: Library, bytes: Uint8Array<ArrayBuffer>, element: Metadata): StoredValues {
  const Numbers = typedArrayOf(element);
  if (Numbers) {
    const numbers = new Numbers(bytes.buffer);
    return numbers instanceof BigInt64Array || numbers instanceof BigUint64Array ? fromBigIntegers(numbers) : numbers;
  }
  if (element.vlen) return Array.from(new Uint32Array(bytes.buffer), (address) => library.UTF8ToString(address));
  const decoder = new TextDecoder();
  // A decoder is slow to call. Where it gives a character for each byte, as for barcodes, one call serves all.
  const whole = bytes.length <= LONGEST_TEXT ? decoder.decode(bytes) : "";
  return Array.from({ length: bytes.length / element.size }, (_, at) => {
    const [start, end] = [at * element.size, (at + 1) * element.size];
    const field = whole.length === bytes.length ? whole.slice(start, end) : decoder.decode(bytes.subarray(start, end));
    const text = field.includes("\0") ? field.slice(0, field.indexOf("\0")) : field;
    return element.strpad === SPACE_PADDED ? text.trimEnd() : text;
  });
}

/** The `size` bytes at `offset` in each record. */
export function recordField(
  records: Uint8Array,
  recordSize: number,
  offset: number,
  size: number,
): Uint8Array<ArrayBuffer> {
  const count = records.length / recordSize;
  const field = new Uint8Array(count * size);
  for (let at = 0; at < count; at++) {
    field.set(records.subarray(at * recordSize + offset, at * recordSize + offset + size), at * size);
  }
  return field;
}
