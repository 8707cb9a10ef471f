// Counts from a Matrix Market file and its lists.
import { type AsyncSteps, countOf } from "../../core/index.js";
import { noAnnotations } from "../counts/annotations.js";
import { type PackedCounts, USUAL_ENTRY_BYTES } from "../counts/block.js";
import { Packer } from "../counts/packer.js";
import type { Request } from "../counts/request.js";
import { transposeEntries } from "../entries.js";
import { readMarket } from "../market/read.js";
import type { Reading } from "../source/content.js";
import { invalidFile, type SourceFile } from "../source/file.js";
import type { MatrixFiles } from "./layouts.js";
import { type ListedNames, readLists } from "./names.js";

interface PackingTarget {
  packer: Packer;
  described: Pick<PackedCounts, "cellNames" | "cellData" | "geneNames" | "geneIds" | "diagnostics">;
}

export async function* readMatrixFiles(
  reading: Reading,
  files: MatrixFiles,
  request: Request,
): AsyncSteps<PackedCounts> {
  const { caller } = reading;
  const lists = yield* readLists(reading, files);
  const hasCellsInRows = files.layout.cellsIn === "rows";

  let target: PackingTarget | undefined;
  let allEntries = 0;
  function read(matrix: SourceFile): AsyncSteps<PackingTarget> {
    return readMarket(reading, matrix, ({ rows, cols, entries }) => {
      const [cells, features] = hasCellsInRows ? [rows, cols] : [cols, rows];
      const names = lists(cells, features);
      requireMatch(caller, { ...files, matrix }, names, cells, features);
      const { geneOfFeature, ...genes } = names.chooseGenes(request);
      allEntries += entries;
      request.admit?.(cells, allEntries);
      request.shelf.expect(USUAL_ENTRY_BYTES * allEntries);
      target ??= {
        packer: new Packer(caller, cells, geneOfFeature, request.shelf),
        described: { cellNames: names.cellNames, cellData: names.cellData, ...genes },
      };
      const { packer } = target;
      return {
        result: target,
        sink: (scope, entries) => packer.add(scope, hasCellsInRows ? entries : transposeEntries(entries)),
      };
    });
  }

  const { packer, described } = yield* read(files.matrix);
  for (const addend of files.addends ?? []) yield* read(addend);
  return { ...noAnnotations(), ...described, blocks: yield* packer.finish() };
}

function requireMatch(caller: string, files: MatrixFiles, listed: ListedNames, cells: number, features: number): void {
  const barcodes = listed.cellNames.length;
  if (features === listed.features && cells === barcodes) return;
  const [ofCells, ofFeatures] = files.layout.cellsIn === "rows" ? ["row", "column"] : ["column", "row"];
  if (features === barcodes && cells === listed.features) {
    const problem = `has a ${ofFeatures} for each barcode, but must have a ${ofFeatures} for each feature.`;
    throw invalidFile(caller, files.matrix, problem, "transpose it");
  }
  const [list, found, expected] =
    features === listed.features
      ? [files.barcodes, countOf(barcodes, "barcode"), countOf(cells, ofCells)]
      : [files.features, countOf(listed.features, "feature"), countOf(features, ofFeatures)];
  const remedy = "The three files must be whole and from one run, the lists with a line for each name and no others.";
  throw invalidFile(caller, list, `lists ${found}, but ${files.matrix.name} has ${expected}. ${remedy}`);
}
