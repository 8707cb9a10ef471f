// The parts of a file that its record depends on. They are alike before they are written and after they are read,
// whichever program has written them in between.
import { isFactor, type LabelList } from "../../../core/index.js";
import type { Annotations } from "../../counts/annotations.js";
import { eachName, inLists, type Names, type PackedNames } from "../../counts/cell-names.js";
import { bytesOf } from "../../source/bytes.js";
import { crc32 } from "../../source/crc32.js";

export interface FileParts extends Annotations {
  cellNames: Names;
  geneNames: string[];
  /** The checksum of the counts. */
  counts: number;
}

export type List = ArrayLike<unknown>;

export interface FilePart {
  values: List | PackedNames;
  levels?: string[];
}

const PIECE_LENGTH = 2 ** 15;

/** By their places in the file. */
export function partsOf({
  counts,
  cellNames,
  geneNames,
  cellData,
  geneData,
  embeddings,
}: FileParts): Map<string, FilePart> {
  const ofColumn = (column: LabelList): FilePart =>
    isFactor(column) ? { values: column.codes, levels: column.levels } : { values: column };
  const parts = new Map<string, FilePart>([
    ["obs_names", { values: cellNames }],
    ["var_names", { values: geneNames }],
    ["X", { values: [counts] }],
  ]);
  for (const [name, column] of Object.entries(cellData)) parts.set(`obs/${name}`, ofColumn(column));
  for (const [name, column] of Object.entries(geneData)) parts.set(`var/${name}`, ofColumn(column));
  for (const [name, { data }] of Object.entries(embeddings)) parts.set(`obsm/${name}`, { values: data });
  return parts;
}

export function checksumOf(caller: string, { values, levels = [] }: FilePart): number {
  let checksum = 0;
  for (const list of [values, levels]) {
    for (const piece of listPieces(list)) checksum = crc32(caller, bytesFor(piece), checksum);
  }
  return checksum;
}

type ListPiece = Float64Array | Int32Array | unknown[];

function* listPieces(list: FilePart["values"]): Generator<ListPiece> {
  if ("pages" in list) return yield* inLists(eachName(list), PIECE_LENGTH);
  for (let start = 0; start < list.length; start += PIECE_LENGTH) {
    yield (list as ListPiece).slice(start, start + PIECE_LENGTH);
  }
}

/** `piece` is a copy. */
function bytesFor(piece: ListPiece): Uint8Array {
  if (Array.isArray(piece)) return new TextEncoder().encode(JSON.stringify(piece));
  if (piece instanceof Float64Array) {
    // Not every NaN has the same bits.
    const halves = new Int32Array(piece.buffer);
    for (let at = 0; at < piece.length; at++) if (Number.isNaN(piece[at])) halves[2 * at] = halves[2 * at + 1] = -1;
  }
  return bytesOf(piece);
}
