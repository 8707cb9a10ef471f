// From a source or from counts in memory to blocks of cells.
import {
  type AsyncSteps,
  countOf,
  EigengeneError,
  inCode,
  is,
  isRecord,
  isSparse,
  type LabelList,
  leaveOut,
  type Matrix,
  type MatrixLike,
  option,
  readArgument,
  readFiniteMatrix,
  readFrame,
  readMatrixLike,
  readSparse,
  say,
  type SparseMatrix,
  type Steps,
} from "../core/index.js";
import { sparse } from "../linalg/index.js";
import type { Annotations, Columns } from "./counts/annotations.js";
import type { PackedCounts } from "./counts/block.js";
import { indexNames, makeUnique } from "./counts/names.js";
import { packSparse } from "./counts/packer.js";
import { type Request, SELECTING_NAMES } from "./counts/request.js";
import { readPackedCounts } from "./read-source.js";
import type { Source } from "./source/locate.js";

/** Cells × genes counts in memory, such as `readCounts` gives. Names default to the matrix's, or to indices. */
export interface CellCounts extends Partial<Annotations> {
  counts: SparseMatrix | MatrixLike;
  cellNames?: string[];
  geneNames?: string[];
  geneIds?: string[];
  /** Where the values are logarithms: their base. */
  logBase?: number;
}

export type CellSource = Source | CellCounts | SparseMatrix | Matrix;

export async function* loadCounts(caller: string, source: unknown, request: Request): AsyncSteps<PackedCounts> {
  if (!isInMemory(source)) return yield* readPackedCounts(caller, source, request);
  const counts: Record<string, unknown> = "rows" in source ? { counts: source } : source;
  refuseChoices(caller, request, counts.layer ?? "X");
  return yield* packCounts(caller, counts, request);
}

export function isInMemory(source: unknown): source is Record<string, unknown> {
  return isRecord(source) && ("rows" in source || "counts" in source);
}

/** Counts in memory are one matrix, so nothing is left to choose. They may be called by the layer that they are. */
function refuseChoices(caller: string, request: Request, ownLayer: unknown): void {
  for (const name of SELECTING_NAMES) {
    if (request[name] === undefined || (name === "layer" && request.layer === ownLayer)) continue;
    const remedies = [leaveOut(name), say`give ${option(name)} to ${inCode("readCounts")}`];
    throw new EigengeneError("invalid-option", caller, "the counts are already in memory.", remedies);
  }
}

function* packCounts(caller: string, given: Record<string, unknown>, request: Request): Steps<PackedCounts> {
  const x = isSparse(given.counts)
    ? readSparse(caller, "counts", given.counts)
    : sparse(readFiniteMatrix(caller, "counts", given.counts));
  request.admit?.(x.rows, x.values.length);
  const readNames = (name: string, length: number, fallback?: string[]): string[] => {
    const names = readArgument(caller, name, given[name] ?? fallback, is.arrayOf(is.string()).optional());
    if (!names || names.length === length) return names ?? indexNames(length);
    const problem = `counts is ${x.rows} cells × ${x.cols} genes, but ${name} has length ${names.length}`;
    throw new EigengeneError("shape-mismatch", caller, `${problem}. Cells must be the rows.`);
  };
  const cellNames = readNames("cellNames", x.rows, x.rowNames);
  const geneNames = makeUnique(readNames("geneNames", x.cols, x.colNames));
  const geneIds = readNames("geneIds", x.cols, geneNames);
  const annotations = {
    cellData: copyAnnotations(caller, "cellData", given.cellData, x.rows),
    geneData: copyAnnotations(caller, "geneData", given.geneData, x.cols),
    embeddings: request.withEmbeddings ? copyEmbeddings(caller, given.embeddings, x.rows) : {},
  };
  const logBase = readArgument(caller, "logBase", given.logBase, is.number({ above: 1 }).optional());
  return {
    cellNames,
    geneNames,
    geneIds,
    ...annotations,
    ...(logBase && { logBase }),
    blocks: yield* packSparse(caller, x, request.shelf),
  };
}

function copyAnnotations(caller: string, name: string, given: unknown, length: number): Columns {
  const { rows, columns } = readFrame(caller, name, given ?? {});
  if (columns.size > 0) requireRowCount(caller, name, rows, length);
  return structuredClone(Object.fromEntries(columns as Map<string, LabelList>));
}

function copyEmbeddings(caller: string, given: unknown, cells: number): Annotations["embeddings"] {
  const named = readArgument(caller, "embeddings", given ?? {}, is.satisfying("an object of matrices", isRecord));
  const embeddings = Object.entries(named).map(([name, value]): [string, Matrix] => {
    const matrix = readMatrixLike(caller, `embeddings.${name}`, value);
    requireRowCount(caller, `embeddings.${name}`, matrix.rows, cells);
    return [name, { ...matrix, data: matrix.data.slice() }];
  });
  return Object.fromEntries(embeddings);
}

function requireRowCount(caller: string, name: string, rows: number, expected: number): void {
  if (rows === expected) return;
  const problem = `${name} has ${countOf(rows, "row")}, but counts has ${expected} to go with them`;
  throw new EigengeneError("shape-mismatch", caller, `${problem}. Subset both alike, or leave it out.`);
}
