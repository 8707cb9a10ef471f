// Counts from a dense table, with a row for each gene or for each cell.
import { type AsyncSteps, choose, fact, leaveOut, say, showPosition } from "../../core/index.js";
import { withScope } from "../../engine/index.js";
import { annotationsOfGenes, findText } from "../counts/annotations.js";
import type { PackedCounts } from "../counts/block.js";
import { selectGenes } from "../counts/genes.js";
import { chooseOne, indexNames } from "../counts/names.js";
import { Packer } from "../counts/packer.js";
import type { Request } from "../counts/request.js";
import { reserveEntries, transposeEntries } from "../entries.js";
import type { TableFile } from "./input/file.js";
import { type MatrixLayout, parseMatrix } from "./matrix.js";
import { GENE } from "./measurements/vocabulary.js";
import { limitOf, offering } from "../source/file.js";

const CELL = /[ACGT]{12}|^(cell|barcode)/i;

const SYMBOL_COLUMNS = ["gene_name", "gene_symbol", "genename", "symbol", "name", "gene"];

const BATCH_ENTRIES = 2 ** 17;

/** 4 GiB, at 16 bytes each. */
const MOST_ENTRIES = 2 ** 28;

export async function* readCountTable(file: TableFile, request: Request): AsyncSteps<PackedCounts> {
  const { caller, refusal } = file;
  if (file.format === "market") {
    throw refusal("has no names.", ["call it matrix.mtx, and put features.tsv and barcodes.tsv beside it"]);
  }
  if ((request.layer ?? "X") !== "X") {
    throw refusal("is a table, so it has one matrix.", [leaveOut("layer")], "invalid-option");
  }
  chooseOne(caller, "sample", request.sample, [""]);

  const nonzeros = new Nonzeros(file);
  const { keep, setAside } = request;
  const offered = offering(
    refusal,
    ["keep", "setAside"],
    "read it with readMatrix, whose result analyzeCells takes, and",
  );
  const layout = yield* parseMatrix({ ...file, refusal: offered }, { keep, setAside }, nonzeros);
  const { rowNames = indexNames(layout.rows), colNames = indexNames(layout.measurements.length) } = layout;
  const { rowOf, rowData, colData, diagnostics } = layout;
  const cellsAreRows = (request.cellsIn ?? guessCells(file, layout)) === "rows";
  const [cellNames, ids] = cellsAreRows ? [rowNames, colNames] : [colNames, rowNames];
  const [cellData, featureData] = cellsAreRows ? [rowData, colData] : [colData, rowData];
  const names = findText(featureData, ...SYMBOL_COLUMNS) ?? ids;
  const { geneOfFeature, ...genes } = selectGenes(caller, { ids, names }, request);
  const geneData = annotationsOfGenes(featureData, geneOfFeature);
  request.admit?.(cellNames.length, nonzeros.count);

  const columnOfPlace = new Int32Array(nonzeros.width).fill(-1);
  for (const [col, { values }] of layout.measurements.entries()) {
    // A column that is not among the rows of numbers starts with a missing value.
    if (typeof values !== "number") throw missingCount(file, layout, 0, col);
    columnOfPlace[values] = col;
  }

  const packer = new Packer(caller, cellNames.length, geneOfFeature, request.shelf);
  const total = nonzeros.batches.length;
  for (let done = 1; done <= total; done++) {
    const [batch] = nonzeros.batches.splice(0, 1);
    withScope(caller, (scope) => {
      const entries = reserveEntries(scope, batch.count);
      const [rows, cols, values] = [entries.rows.view, entries.cols.view, entries.values.view];
      entries.count = 0;
      for (let at = 0; at < batch.count; at++) {
        const row = rowOf[batch.rows[at]];
        const col = columnOfPlace[batch.places[at]];
        if (row < 0 || col < 0) continue;
        if (!Number.isFinite(batch.values[at])) throw missingCount(file, layout, row, col);
        rows[entries.count] = row;
        cols[entries.count] = col;
        values[entries.count++] = batch.values[at];
      }
      packer.add(scope, cellsAreRows ? entries : transposeEntries(entries));
    });
    yield { step: "read", done, total };
  }
  const blocks = yield* packer.finish();
  return { cellNames, ...genes, cellData, geneData, embeddings: {}, diagnostics, blocks };
}

/** Both ways are common, and the wrong one would give plausible nonsense, so the names must tell. */
function guessCells(
  { refusal }: TableFile,
  { rowNames = [], colNames = [], corner = "" }: MatrixLayout,
): "rows" | "columns" {
  const looksLikeCells = (names: string[]): number =>
    Number(2 * names.filter((name) => CELL.test(name)).length > names.length) -
    Number(names.some((name) => GENE.test(name)));
  const evidence = looksLikeCells(rowNames) - looksLikeCells(colNames) + looksLikeCells([corner]);
  if (evidence !== 0) return evidence > 0 ? "rows" : "columns";
  const problem = "has names that do not tell its cells from its genes.";
  throw refusal(problem, [choose("cellsIn", ["rows", "columns"])], "invalid-option");
}

function missingCount(
  { refusal }: TableFile,
  { measurements, rowNames }: MatrixLayout,
  row: number,
  col: number,
): Error {
  const place = say`${fact("row", rowNames?.[row] ?? row, showPosition("row", row, rowNames))}, column ${{ column: measurements[col].name }}`;
  return refusal(
    say`has a missing or infinite count at ${place}.`,
    ["fill it in, with 0 if nothing was counted"],
    "non-finite",
  );
}

interface NonzeroBatch {
  count: number;
  rows: Int32Array;
  places: Int32Array;
  values: Float64Array;
}

/** Keeps what is not zero in the rows of numbers. It cannot be packed before the last row, which may be a gene's. */
class Nonzeros {
  readonly batches: NonzeroBatch[] = [];
  count = 0;
  width = 0;
  private row = 0;
  private readonly file: TableFile;

  constructor(file: TableFile) {
    this.file = file;
  }

  readonly take = (numbers: Float64Array, width: number): void => {
    this.width = width;
    for (let start = 0; start < numbers.length; start += width, this.row++) {
      for (let place = 0; place < width; place++) {
        if (numbers[start + place] !== 0) this.add(place, numbers[start + place]);
      }
    }
    if (this.count <= MOST_ENTRIES) return;
    const problem = say`has more than ${limitOf(MOST_ENTRIES, "count")} that are not zero.`;
    throw this.file.refusal(problem, ["convert it to .h5ad or a 10x folder"], "limit-exceeded");
  };

  /** Calls `visit` with each row, its zeros put back. */
  forEach(visit: (row: number, numbers: Float64Array, start: number) => void): void {
    const numbers = new Float64Array(this.width);
    let row = 0;
    const finishRowsBefore = (next: number): void => {
      for (; row < next; row++) {
        visit(row, numbers, 0);
        numbers.fill(0);
      }
    };
    for (const { count, rows, places, values } of this.batches) {
      for (let at = 0; at < count; at++) {
        if (rows[at] > row) finishRowsBefore(rows[at]);
        numbers[places[at]] = values[at];
      }
    }
    finishRowsBefore(this.row);
  }

  private add(place: number, value: number): void {
    if (this.count++ % BATCH_ENTRIES === 0) {
      const [rows, places] = [new Int32Array(BATCH_ENTRIES), new Int32Array(BATCH_ENTRIES)];
      this.batches.push({ count: 0, rows, places, values: new Float64Array(BATCH_ENTRIES) });
    }
    const batch = this.batches[this.batches.length - 1];
    batch.rows[batch.count] = this.row;
    batch.places[batch.count] = place;
    batch.values[batch.count++] = value;
  }
}
