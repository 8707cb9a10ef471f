// The XML files inside a workbook, and the links between them: ECMA-376, part 2.
import { downloaded, fact, say, showBytes } from "../../../../core/index.js";
import { collectBytes } from "../../../source/bytes.js";
import { listZip, readEntry } from "../../../zarr/zip.js";
import type { TableFile } from "../file.js";

/** About six million cells. A sheet is held whole. */
const LARGEST_XML_BYTES = 2 ** 28;

export type XmlAttributes = Partial<Record<string, string>>;

/** Hears of each element by its name without a prefix. */
export interface Visitor {
  open?(name: string, attributes: () => XmlAttributes): void;
  /** `text` is that of an element without children. */
  close?(name: string, text: string): void;
}

export interface Parts {
  has(path: string): boolean;
  walk(path: string, visitor: Visitor): Promise<void>;
}

export interface PartLink {
  id: string;
  /** The last word of its type, such as `styles`. */
  kind: string;
  path: string;
}

export async function openParts({ caller, content, refusal }: TableFile): Promise<Parts> {
  const requireRoom = (bytes: number): void => {
    if (bytes <= LARGEST_XML_BYTES) return;
    const limit = fact("limit", LARGEST_XML_BYTES, showBytes(LARGEST_XML_BYTES));
    throw refusal(say`is a workbook of over ${limit} unzipped.`, ["save it as CSV"], "limit-exceeded");
  };
  const bytes = new Uint8Array(await collectBytes(content, requireRoom));
  const zip = { size: bytes.length, read: async (at: number, length: number) => bytes.slice(at, at + length) };
  const entries = new Map([...(await listZip(zip))].map(([path, entry]) => [path.toLowerCase(), entry]));

  let unzipped = 0;

  async function walk(path: string, visitor: Visitor): Promise<void> {
    const entry = entries.get(path.toLowerCase());
    if (!entry) throw new Error(`it has no ${path}`);
    requireRoom((unzipped += entry.size));
    // The checksum comes at the end, and must be heard before any fault that the damage causes.
    const pieces: Uint8Array[] = [];
    for await (const piece of readEntry(caller, zip, entry)) pieces.push(piece);
    await visitXml(pieces, visitor);
  }
  return { has: (path) => entries.has(path.toLowerCase()), walk };
}

async function visitXml(pieces: Uint8Array[], { open, close }: Visitor): Promise<void> {
  const { Parser } = await downloaded("workbooks", import("saxen"));
  const parser = new Parser();
  let text = "";
  parser.on("openTag", (name, attributes, decode) => {
    text = "";
    open?.(withoutPrefix(name), () => {
      const found = attributes();
      for (const key in found) {
        if (key.includes(":") || found[key].includes("&")) found[withoutPrefix(key)] = decode(found[key]);
      }
      return found;
    });
  });
  parser.on("text", (more, decode) => (text += decode(more)));
  parser.on("cdata", (more) => (text += more));
  parser.on("closeTag", (name) => close?.(withoutPrefix(name), text));
  const decoder = new TextDecoder();
  for (const piece of pieces) parser.write(decoder.decode(piece, { stream: true }));
  parser.end();
}

function withoutPrefix(name: string): string {
  return name.slice(name.indexOf(":") + 1);
}

/** What a part links to. The archive itself is the part `""`. */
export async function linksOf(parts: Parts, path: string): Promise<PartLink[]> {
  const list = path.replace(/[^/]*$/, "_rels/$&.rels");
  const links: PartLink[] = [];
  if (!parts.has(list)) return links;
  await parts.walk(list, {
    open(name, attributes) {
      if (name !== "Relationship") return;
      const { Id = "", Type = "", Target = "" } = attributes();
      const { pathname } = new URL(Target, `file:///${path}`);
      links.push({ id: Id, kind: Type.slice(Type.lastIndexOf("/") + 1), path: decodeURI(pathname.slice(1)) });
    },
  });
  return links;
}
