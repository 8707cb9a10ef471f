// The selected counts as AnnData's sparse matrix.
import * as kernels from "#generated/kernels";
import { Picked } from "#generated/kernels";
import type { Steps } from "../../core/index.js";
import { type Plan, type Scope, type Span, withScope } from "../../engine/index.js";
import { type BlockView, type CountBlock, uploadBlock } from "../counts/block.js";
import type { Hdf5Group } from "../hdf5/write.js";
import { crc32InEngine } from "../source/crc32.js";
import type { CountSet } from "../study/set.js";
import type { Selection } from "./analysis.js";
import { encoding } from "./elements.js";

const TASK_CELLS = 16;
const WORK_PER_ENTRY = 6;

/** The selected cells of one block. */
interface PickedBlock {
  block: CountBlock;
  /** Their places in the block, and the first one's row in the matrix. */
  cells: number[];
  firstRow: number;
  /** Each gene's column in the matrix, or -1. */
  columns: Int32Array;
  /** Whether those are out of order, and an even number above all genes and columns. */
  reordered: boolean;
  width: number;
}

type Picking = Pick<Selection, "cells" | "genes">;
type CountSource = Pick<CountSet, "parts" | "geneNames">;

function* pickedBlocks({ parts, geneNames }: CountSource, { cells, genes }: Picking): Generator<PickedBlock> {
  const columnOfGene = new Int32Array(geneNames.length).fill(-1);
  for (const [column, gene] of genes.entries()) columnOfGene[gene] = column;
  const width = 2 * Math.ceil(geneNames.length / 2);
  let row = 0;
  for (const { blocks, firstCell, geneOfColumn } of parts) {
    const columns = geneOfColumn?.map((gene) => columnOfGene[gene]) ?? columnOfGene;
    const reordered = geneOfColumn?.some((gene, column) => gene < geneOfColumn[column - 1]) ?? false;
    for (const block of blocks) {
      const part: PickedBlock = { block, cells: [], firstRow: row, columns, reordered, width };
      const start = firstCell + block.firstCell;
      while (cells[row] < start + block.cells) part.cells.push(cells[row++] - start);
      if (part.cells.length > 0) yield part;
    }
  }
}

interface PickJob {
  block: BlockView;
  cells: Span<Int32Array>;
  genes: number;
  columns: Span<Int32Array>;
}

function uploadPart(scope: Scope, { block, cells, columns, width }: PickedBlock): PickJob {
  return {
    block: uploadBlock(scope, block),
    cells: scope.upload(Int32Array, cells),
    genes: width,
    columns: scope.upload(Int32Array, columns),
  };
}

function pickingPlan({ block, cells, width }: PickedBlock): Plan {
  const scratchBytes = 2 * width * (Float64Array.BYTES_PER_ELEMENT + Int32Array.BYTES_PER_ELEMENT);
  return { items: cells.length, grain: TASK_CELLS, work: WORK_PER_ENTRY * block.entries, scratchBytes };
}

export interface Measures {
  /** Where each row starts, and where the last ends. */
  pointers: Float64Array;
  /** Whether float32 would round a value. */
  isRounded: boolean;
  /** Of the matrix as it is written, however its blocks hold it. */
  checksum: number;
}

function measureBlock(scope: Scope, part: PickedBlock, measures: Measures): void {
  const { pointers } = measures;
  const [lengths, isRounded] = [scope.reserve(Int32Array, part.cells.length), scope.allocate(Uint8Array, 1)];
  const checksums = scope.reserve(Uint32Array, part.cells.length);
  scope.parallel(kernels.countPicked, { ...uploadPart(scope, part), lengths, isRounded, checksums }, pickingPlan(part));
  lengths.view.forEach((length, at) => (pointers[part.firstRow + at + 1] = pointers[part.firstRow + at] + length));
  measures.isRounded ||= isRounded.view[0] === 1;
  measures.checksum = crc32InEngine(scope, checksums.bytes, measures.checksum);
}

export function* measureCounts(caller: string, source: CountSource, selection: Picking): Steps<Measures> {
  const rows = selection.cells.length;
  const measures = { pointers: new Float64Array(rows + 1), isRounded: false, checksum: 0 };
  for (const part of pickedBlocks(source, selection)) {
    withScope(caller, (scope) => measureBlock(scope, part, measures));
    yield { step: "measure", done: part.firstRow + part.cells.length, total: rows };
  }
  return measures;
}

const ARRAYS = { indices: Int32Array, float32: Float32Array, float64: Float64Array };
type Elements = Int32Array | Float32Array | Float64Array;

function copy(scope: Scope, part: PickedBlock, pointers: Float64Array, name: keyof typeof ARRAYS): Elements {
  const bounds = pointers.subarray(part.firstRow, part.firstRow + part.cells.length + 1);
  const starts = bounds.map((pointer) => pointer - bounds[0]);
  const elements = scope.reserve<Elements>(ARRAYS[name], starts[part.cells.length]);
  const output = { picked: Picked[name], target: elements.bytes, starts: scope.upload(Int32Array, starts) };
  scope.parallel(
    kernels.copyPicked,
    { ...uploadPart(scope, part), ...output, reordered: part.reordered },
    pickingPlan(part),
  );
  return elements.download();
}

/** The blocks are read once for each long array, so the matrix is never held whole. */
export function countsMatrix(caller: string, source: CountSource, selection: Picking, measures: Measures): Hdf5Group {
  const [rows, cols] = [selection.cells.length, selection.genes.length];
  const { pointers } = measures;
  const valueType = measures.isRounded ? "float64" : "float32";
  function* elementsOf(name: keyof typeof ARRAYS): Generator<Elements> {
    for (const part of pickedBlocks(source, selection)) {
      yield withScope(caller, (scope) => copy(scope, part, pointers, name));
    }
  }

  const shape = [pointers[rows]];
  // SciPy wants both index arrays of one type.
  const type = pointers[rows] < 2 ** 31 ? "int32" : "int64";
  function* asIndices(pieces: Iterable<Elements>): Generator<ArrayBufferView> {
    for (const piece of pieces) {
      if (type === "int64") yield BigInt64Array.from<number>(piece, BigInt);
      else yield piece instanceof Int32Array ? piece : new Int32Array(piece);
    }
  }
  return {
    attributes: { ...encoding("csr_matrix", "0.1.0"), shape: BigInt64Array.from([rows, cols], BigInt) },
    children: {
      data: { type: valueType, shape, content: elementsOf(valueType) },
      indices: { type, shape, content: asIndices(elementsOf("indices")) },
      indptr: { type, shape: [rows + 1], content: asIndices([pointers]) },
    },
  };
}
