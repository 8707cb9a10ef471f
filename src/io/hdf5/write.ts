// Writes an HDF5 file from start to end, so that it can be streamed anywhere. h5wasm can neither do that nor write the
// booleans that AnnData needs.
import { eachName, inLists, type Names } from "../counts/cell-names.js";
import { bytesOf } from "../source/bytes.js";
import { Shelf, type Shelved } from "../spill/shelf.js";
import { chunkIndex } from "./chunk-index.js";
import {
  wholeWords,
  type ArrayForm,
  chunkedMessages,
  arrayMessages,
  attributeMessage,
  type Bytes,
  ELEMENT_BYTES,
  type ElementType,
  groupMessages,
  objectHeader,
  stringHeap,
  superblock,
  SUPERBLOCK_BYTES,
} from "./encode.js";

/** An attribute may have up to 4,000 strings. */
export type Hdf5Attributes = Record<string, string | boolean | string[] | BigInt64Array>;

export interface Hdf5Group {
  attributes?: Hdf5Attributes;
  children: Record<string, Hdf5Node>;
}

export interface NumberNode extends ArrayForm {
  attributes?: Hdf5Attributes;
  type: Exclude<ElementType, "string">;
  /** The elements row after row, in typed arrays of the right type. They are asked for only as they are written. */
  content: Iterable<ArrayBufferView>;
}

export interface StringNode {
  attributes?: Hdf5Attributes;
  strings: Names;
  /** By default, that of a list. */
  shape?: number[];
  fields?: string[];
}

/** What `compressTree` makes of a `NumberNode`. */
export interface ChunkedNode extends ArrayForm {
  attributes?: Hdf5Attributes;
  chunkRows: number;
  chunks: Shelved[];
}

export type Hdf5Node = Hdf5Group | NumberNode | StringNode | ChunkedNode;

/** A reader loads a whole collection to get at one string. */
const STRINGS_PER_HEAP = 2 ** 12;

/** Gives everything its address, children before their parents. */
class FileLayout {
  readonly parts: Iterable<ArrayBufferView>[] = [];
  end = SUPERBLOCK_BYTES;
  /** The strings of all attributes share their collections, of which even the smallest has 4 KiB. */
  private readonly attributeElements: Uint8Array;
  private attributeBytes = 0;

  private readonly shelf: Shelf;

  constructor(root: Hdf5Group, shelf: Shelf) {
    this.shelf = shelf;
    const pieces = [...this.addStrings(attributeStrings(root))];
    this.attributeElements = Uint8Array.from(pieces.flatMap((piece) => [...piece]));
  }

  /** Returns the address of the node's header. */
  add(node: Hdf5Node): number {
    const attributes = Object.entries(node.attributes ?? {}).map(([name, value]) => this.attribute(name, value));
    const header = Uint8Array.from(objectHeader([...this.describe(node), ...attributes]));
    return this.append([header], header.length);
  }

  private describe(node: Hdf5Node): Bytes[] {
    if ("children" in node) {
      return groupMessages(Object.entries(node.children).map(([name, child]) => [name, this.add(child)]));
    }
    if ("chunks" in node) {
      const sizes = node.chunks.map(({ length }) => length);
      const total = sizes.reduce((sum, size) => sum + size, 0);
      const first = this.append(contentOf(node.chunks), total);
      const { bytes, root } = chunkIndex({ first, sizes, rows: node.chunkRows, rank: node.shape.length }, this.end);
      this.append([bytes], bytes.length);
      return chunkedMessages(node, root, node.chunkRows);
    }
    const { content, ...form } =
      "strings" in node
        ? { shape: [node.strings.length], ...node, type: "string" as const, content: this.addStrings(node.strings) }
        : node;
    const elementBytes = ELEMENT_BYTES[form.type] * (form.fields?.length ?? 1);
    const size = form.shape.reduce((product, length) => product * length, elementBytes);
    return arrayMessages(form, this.append(content, size), size);
  }

  private attribute(name: string, value: Hdf5Attributes[string]): Bytes {
    if (typeof value === "boolean") return attributeMessage(name, "boolean", [], Uint8Array.of(Number(value)));
    if (value instanceof BigInt64Array) return attributeMessage(name, "int64", [value.length], bytesOf(value));
    const start = this.attributeBytes;
    this.attributeBytes += [value].flat().length * ELEMENT_BYTES.string;
    const elements = this.attributeElements.subarray(start, this.attributeBytes);
    return attributeMessage(name, "string", Array.isArray(value) ? [value.length] : [], elements);
  }

  /** Gives the elements that refer to them. */
  private addStrings(strings: Names): Iterable<Uint8Array> {
    const pieces: Shelved[] = [];
    for (const some of inLists(eachName(strings), STRINGS_PER_HEAP)) {
      const { heap, elements } = stringHeap(some, this.end);
      this.append(contentOf([this.shelf.put(heap)]), heap.length);
      pieces.push(this.shelf.put(elements));
    }
    return contentOf(pieces);
  }

  private append(content: Iterable<ArrayBufferView>, size: number): number {
    const address = this.end;
    this.parts.push(content, [new Uint8Array(wholeWords(size) - size)]);
    this.end += wholeWords(size);
    return address;
  }
}

/** In the order in which `add` comes to them. */
function attributeStrings(node: Hdf5Node): string[] {
  const own = Object.values(node.attributes ?? {}).flat();
  const below = "children" in node ? Object.values(node.children).flatMap(attributeStrings) : [];
  return [...own.filter((value) => typeof value === "string"), ...below];
}

function* contentOf(chunks: Shelved[]): Generator<Uint8Array> {
  for (const chunk of chunks) {
    const bytes = new Uint8Array(chunk.length);
    chunk.readInto(bytes);
    yield bytes;
  }
}

export interface Hdf5File {
  size: number;
  pieces: Iterable<Uint8Array<ArrayBuffer>>;
}

/** Names must have no slash. The strings wait on the `shelf`. */
export function hdf5File(root: Hdf5Group, shelf = new Shelf("hdf5File")): Hdf5File {
  const layout = new FileLayout(root, shelf);
  const address = layout.add(root);
  function* pieces(): Generator<Uint8Array<ArrayBuffer>> {
    yield Uint8Array.from(superblock(address, layout.end));
    for (const part of layout.parts) {
      for (const piece of part) if (piece.byteLength > 0) yield bytesOf(piece);
    }
  }
  return { size: layout.end, pieces: pieces() };
}
