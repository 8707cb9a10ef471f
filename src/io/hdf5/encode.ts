// The pieces of "HDF5 File Format Specification Version 3.0" that a file of plain groups and arrays needs.

export type ElementType = "boolean" | "uint8" | "int32" | "int64" | "float32" | "float64" | "string";

export const ELEMENT_BYTES = { boolean: 1, uint8: 1, int32: 4, int64: 8, float32: 4, float64: 8, string: 16 };

export type Bytes = number[];

export const UNDEFINED_ADDRESS: Bytes = new Array<number>(8).fill(0xff);

export const SUPERBLOCK_BYTES = 96;

/** A little-endian integer. */
export function uint(size: number, value: number): Bytes {
  return Array.from({ length: size }, (_, byte) => Math.floor(value / 256 ** byte) % 256);
}

export function utf8(text: string): Bytes {
  return [...new TextEncoder().encode(text)];
}

export function wholeWords(length: number): number {
  return 8 * Math.ceil(length / 8);
}

function padded(bytes: Bytes): Bytes {
  return [...bytes, ...uint(wholeWords(bytes.length) - bytes.length, 0)];
}

/** Section II.A, in version 0, which has no checksum. */
export function superblock(root: number, end: number): Bytes {
  const signature = [0x89, ...utf8("HDF\r\n\x1a\n")];
  const versionsAndSizes = [0, 0, 0, 0, 0, 8, 8, 0];
  const treeOrdersAndFlags = [...uint(2, 4), ...uint(2, 16), ...uint(4, 0)];
  const addresses = [...uint(8, 0), ...UNDEFINED_ADDRESS, ...uint(8, end), ...UNDEFINED_ADDRESS];
  const rootEntry = [...uint(8, 0), ...uint(8, root), ...uint(24, 0)];
  return [...signature, ...versionsAndSizes, ...treeOrdersAndFlags, ...addresses, ...rootEntry];
}

/** Section IV.A.1.a. */
export function objectHeader(messages: Bytes[]): Bytes {
  const body = messages.flat();
  const [version, references] = [1, 1];
  return [version, 0, ...uint(2, messages.length), ...uint(4, references), ...uint(8, body.length), ...body];
}

const MESSAGE = {
  dataspace: 1,
  linkInfo: 2,
  datatype: 3,
  fillValue: 5,
  link: 6,
  layout: 8,
  groupInfo: 10,
  filters: 11,
  attribute: 12,
};

function message(type: keyof typeof MESSAGE, content: Bytes): Bytes {
  return [...uint(2, MESSAGE[type]), ...uint(2, wholeWords(content.length)), ...uint(4, 0), ...padded(content)];
}

/** A group that lists its links in its own header, and so needs neither a heap nor a tree. */
export function groupMessages(links: [name: string, address: number][]): Bytes[] {
  const link = ([name, address]: [string, number]): Bytes => {
    const [version, hasCharacterSetAndTwoByteLength, unicode] = [1, 0x11, 1];
    const text = utf8(name);
    return message("link", [
      version,
      hasCharacterSetAndTwoByteLength,
      unicode,
      ...uint(2, text.length),
      ...text,
      ...uint(8, address),
    ]);
  };
  return [
    message("linkInfo", [0, 0, ...UNDEFINED_ADDRESS, ...UNDEFINED_ADDRESS]),
    message("groupInfo", [0, 0]),
    ...links.map(link),
  ];
}

export interface ArrayForm {
  type: ElementType;
  shape: number[];
  /** Makes each element a record, with a value of the `type` under each of these names. */
  fields?: string[];
}

function formMessages({ type, shape, fields }: ArrayForm): Bytes[] {
  const noFillValue = [2, 2, 2, 0];
  return [
    message("dataspace", dataspace(shape)),
    message("datatype", fields ? compoundType(type, fields) : datatype(type)),
    message("fillValue", noFillValue),
  ];
}

/** An array whose `size` bytes lie in one piece at `address`. */
export function arrayMessages(form: ArrayForm, address: number, size: number): Bytes[] {
  const contiguous = [3, 1, ...(size > 0 ? uint(8, address) : UNDEFINED_ADDRESS), ...uint(8, size)];
  return [...formMessages(form), message("layout", contiguous)];
}

export const FILTER = { deflate: 1, shuffle: 2 };

/** An array in shuffled and deflated chunks of so many whole `rows`, whose index is at `address`. */
export function chunkedMessages(form: ArrayForm, address: number, rows: number): Bytes[] {
  const elementBytes = ELEMENT_BYTES[form.type];
  const lengths = [rows, ...form.shape.slice(1), elementBytes];
  const chunked = [3, 2, lengths.length, ...uint(8, address), ...lengths.flatMap((length) => uint(4, length))];
  // Section IV.A.2.l. Each has no name, is optional, and has one parameter, which is padded.
  const filter = (id: number, parameter: number): Bytes => [id, 0, 0, 0, 1, 0, 1, 0, ...uint(8, parameter)];
  const quickestLevel = 1;
  const filters = [
    1,
    2,
    ...uint(6, 0),
    ...filter(FILTER.shuffle, elementBytes),
    ...filter(FILTER.deflate, quickestLevel),
  ];
  return [...formMessages(form), message("filters", filters), message("layout", chunked)];
}

export function attributeMessage(name: string, type: ElementType, shape: number[], content: Uint8Array): Bytes {
  const parts = [utf8(`${name}\0`), datatype(type), dataspace(shape)];
  return message("attribute", [
    1,
    0,
    ...parts.flatMap(({ length }) => uint(2, length)),
    ...parts.flatMap(padded),
    ...content,
  ]);
}

function dataspace(shape: number[]): Bytes {
  return [1, shape.length, ...uint(6, 0), ...shape.flatMap((length) => uint(8, length))];
}

/** Section IV.A.2.d. */
function datatype(type: ElementType): Bytes {
  const size = ELEMENT_BYTES[type];
  switch (type) {
    case "uint8":
      return integerType(size, false);
    case "int32":
    case "int64":
      return integerType(size, true);
    case "float32":
      return floatType(size, 23);
    case "float64":
      return floatType(size, 52);
    case "boolean": {
      // h5py's convention: an enumeration of two members.
      const names = [utf8("FALSE\0"), utf8("TRUE\0")].flatMap(padded);
      return [...typeHeader("enumeration", 2, size), ...integerType(size, true), ...names, 0, 1];
    }
    case "string": {
      const utf8String = 0x101;
      return [...typeHeader("variableLength", utf8String, size), ...integerType(1, false)];
    }
  }
}

/** Records with an element for each of the `fields`. */
function compoundType(type: ElementType, fields: string[]): Bytes {
  const size = fields.length * ELEMENT_BYTES[type];
  // In version 3 an offset has no more bytes than the size needs, and nothing is padded.
  const offsetBytes = Math.floor(Math.log2(size) / 8) + 1;
  const members = fields.flatMap((name, at) => [
    ...utf8(`${name}\0`),
    ...uint(offsetBytes, at * ELEMENT_BYTES[type]),
    ...datatype(type),
  ]);
  return [...typeHeader("compound", fields.length, size, 3), ...members];
}

/** The length of a message has two bytes. */
const LONGEST_MESSAGE = 2 ** 16 - 8;

/** Whether records can have fields of these names. */
export function canBeFields(names: string[]): boolean {
  const isUsable = (name: string): boolean => name !== "" && !name.includes("\0");
  const types: ElementType[] = ["string", "float64"];
  return names.every(isUsable) && types.every((type) => compoundType(type, names).length <= LONGEST_MESSAGE);
}

const CLASS = { integer: 0, float: 1, compound: 6, enumeration: 8, variableLength: 9 };

function typeHeader(name: keyof typeof CLASS, flags: number, size: number, version = 1): Bytes {
  return [(version << 4) | CLASS[name], ...uint(3, flags), ...uint(4, size)];
}

function integerType(size: number, signed: boolean): Bytes {
  return [...typeHeader("integer", signed ? 0x08 : 0, size), ...uint(2, 0), ...uint(2, 8 * size)];
}

function floatType(size: number, mantissaBits: number): Bytes {
  const signBit = 8 * size - 1;
  const exponentBits = signBit - mantissaBits;
  const impliedLeadingOne = 0x20;
  const fields = [mantissaBits, exponentBits, 0, mantissaBits, ...uint(4, 2 ** (exponentBits - 1) - 1)];
  return [
    ...typeHeader("float", (signBit << 8) | impliedLeadingOne, size),
    ...uint(2, 0),
    ...uint(2, 8 * size),
    ...fields,
  ];
}

export const HEAP_HEADER_BYTES = 16;
const SMALLEST_HEAP_BYTES = 4096;

/** Section III.E: a collection of the global heap that is to lie at `address`, and the elements that point into it. */
export function stringHeap(strings: string[], address: number): { heap: Uint8Array; elements: Uint8Array } {
  const encoder = new TextEncoder();
  // No unit of a string takes more than three bytes.
  const room = strings.reduce((sum, { length }) => sum + HEAP_HEADER_BYTES + wholeWords(3 * length), 0);
  const heap = new Uint8Array(room + 2 * HEAP_HEADER_BYTES + SMALLEST_HEAP_BYTES);
  const elements = new Uint8Array(strings.length * ELEMENT_BYTES.string);
  const [heapView, elementView] = [new DataView(heap.buffer), new DataView(elements.buffer)];
  const place = BigInt(address);
  let at = HEAP_HEADER_BYTES;
  for (const [index, text] of strings.entries()) {
    const { written } = encoder.encodeInto(text, heap.subarray(at + HEAP_HEADER_BYTES));
    heapView.setUint16(at, index + 1, true);
    heapView.setUint32(at + 8, written, true);
    at += HEAP_HEADER_BYTES + wholeWords(written);

    const element = index * ELEMENT_BYTES.string;
    elementView.setUint32(element, written, true);
    elementView.setBigUint64(element + 4, place, true);
    elementView.setUint32(element + 12, index + 1, true);
  }
  const size = Math.max(at + HEAP_HEADER_BYTES, SMALLEST_HEAP_BYTES);
  heap.set([...utf8("GCOL"), ...uint(4, 1), ...uint(8, size)]);
  // Object 0 is the free space.
  heapView.setUint32(at + 8, size - at, true);
  return { heap: heap.subarray(0, size), elements };
}
