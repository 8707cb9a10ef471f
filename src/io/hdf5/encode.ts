// The pieces of "HDF5 File Format Specification Version 3.0" that a file of plain groups and arrays needs.

export type ElementType = "boolean" | "int32" | "int64" | "float32" | "float64" | "string";

export const ELEMENT_BYTES = { boolean: 1, int32: 4, int64: 8, float32: 4, float64: 8, string: 16 };

export type Bytes = number[];

const UNDEFINED_ADDRESS: Bytes = new Array<number>(8).fill(0xff);

export const SUPERBLOCK_BYTES = 96;

/** A little-endian integer. */
function uint(size: number, value: number): Bytes {
  return Array.from({ length: size }, (_, byte) => Math.floor(value / 256 ** byte) % 256);
}

function utf8(text: string): Bytes {
  return [...new TextEncoder().encode(text)];
}

export function aligned(length: number): number {
  return 8 * Math.ceil(length / 8);
}

function padded(bytes: Bytes): Bytes {
  return [...bytes, ...uint(aligned(bytes.length) - bytes.length, 0)];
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
  attribute: 12,
};

function message(type: keyof typeof MESSAGE, content: Bytes): Bytes {
  return [...uint(2, MESSAGE[type]), ...uint(2, aligned(content.length)), ...uint(4, 0), ...padded(content)];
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

/** An array whose `size` bytes lie in one piece at `address`. */
export function arrayMessages(type: ElementType, shape: number[], address: number, size: number): Bytes[] {
  const noFillValue = [2, 2, 2, 0];
  const contiguous = [3, 1, ...(size > 0 ? uint(8, address) : UNDEFINED_ADDRESS), ...uint(8, size)];
  return [
    message("dataspace", dataspace(shape)),
    message("datatype", datatype(type)),
    message("fillValue", noFillValue),
    message("layout", contiguous),
  ];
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

const CLASS = { integer: 0, float: 1, enumeration: 8, variableLength: 9 };

function typeHeader(name: keyof typeof CLASS, flags: number, size: number): Bytes {
  const version = 1;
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
  const texts = strings.map((text) => encoder.encode(text));
  const used = texts.reduce((sum, { length }) => sum + HEAP_HEADER_BYTES + aligned(length), HEAP_HEADER_BYTES);
  const heap = new Uint8Array(Math.max(used + HEAP_HEADER_BYTES, SMALLEST_HEAP_BYTES));
  const elements = new Uint8Array(strings.length * ELEMENT_BYTES.string);
  const [heapView, elementView] = [new DataView(heap.buffer), new DataView(elements.buffer)];
  heap.set([...utf8("GCOL"), ...uint(4, 1), ...uint(8, heap.length)]);
  let at = HEAP_HEADER_BYTES;
  for (const [index, text] of texts.entries()) {
    heapView.setUint16(at, index + 1, true);
    heapView.setUint32(at + 8, text.length, true);
    heap.set(text, at + HEAP_HEADER_BYTES);
    at += HEAP_HEADER_BYTES + aligned(text.length);

    const element = index * ELEMENT_BYTES.string;
    elementView.setUint32(element, text.length, true);
    elementView.setBigUint64(element + 4, BigInt(address), true);
    elementView.setUint32(element + 12, index + 1, true);
  }
  // Object 0 is the free space.
  heapView.setUint32(at + 8, heap.length - at, true);
  return { heap, elements };
}
