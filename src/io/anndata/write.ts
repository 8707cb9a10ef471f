// Counts and their annotations as an AnnData file.
import type { Matrix, Steps } from "../../core/index.js";
import { makeUnique } from "../counts/names.js";
import type { Group, Node } from "../hdf5/write.js";
import type { CountSet } from "../study/set.js";
import type { Selection } from "./analysis.js";
import { countsMatrix, measureCounts } from "./counts.js";
import { array, asStored, embedding, encoding, frame, mapping } from "./elements.js";
import { RECORD_NAME } from "./record/format.js";
import { recordGroup } from "./record/write.js";
import { type CellPairs, pairsMatrix, type Unstructured, unstructured } from "./unstructured.js";

/** What a file holds besides the counts. */
export interface Contents extends Selection {
  obsp?: Record<string, CellPairs>;
  varm?: Record<string, Matrix>;
  uns?: Record<string, Unstructured>;
  /** Plain data, which a reader gives back for as long as the rest of the file is as it was written. */
  record?: object;
}

export function* annDataTree(caller: string, source: CountSet, selection: Contents): Steps<Group> {
  const barcodes = selection.cells.map((cell) => source.cellNames[cell]);
  const cellNames = namesOf(barcodes, source, selection);
  const isQualified = cellNames !== barcodes;
  const geneNames = selection.genes.map((gene) => source.geneNames[gene]);
  const geneIds = selection.genes.map((gene) => source.geneIds[gene]);
  const ids = geneIds.some((id, gene) => id !== geneNames[gene]) && { gene_ids: geneIds };
  const stored = asStored(caller, {
    cellData: { ...(isQualified && { barcode: barcodes }), ...selection.cellData },
    geneData: { ...ids, ...selection.geneData },
    embeddings: selection.embeddings,
  });
  const measures = yield* measureCounts(caller, source, selection);
  const { obsp = {}, varm = {}, uns, record } = selection;
  const described = { ...stored, cellNames, geneNames, counts: measures.checksum };
  const notes = unstructured({ ...uns, ...(source.logBase !== undefined && { log1p: { base: source.logBase } }) });
  if (record) notes.children[RECORD_NAME] = recordGroup(caller, record, described);
  return {
    attributes: { ...encoding("anndata", "0.1.0"), "written-by": "eigengene" },
    children: {
      X: countsMatrix(caller, source, selection, measures),
      obs: frame(caller, cellNames, stored.cellData),
      var: frame(caller, geneNames, stored.geneData),
      obsm: mappingOf(stored.embeddings, (matrix, name) => embedding(caller, name, matrix, cellNames)),
      obsp: mappingOf(obsp, pairsMatrix),
      varm: mappingOf(varm, ({ rows, cols, data }) => array("float64", data, [rows, cols])),
      layers: mapping([]),
      varp: mapping([]),
      uns: notes,
    },
  };
}

/** Samples draw their barcodes from one list, and AnnData wants each cell's name to be its own. */
function namesOf(barcodes: string[], { samples }: CountSet, { cells, record }: Contents): string[] {
  if ((!samples && !record) || new Set(barcodes).size === barcodes.length) return barcodes;
  return makeUnique(
    samples ? cells.map((cell, row) => `${barcodes[row]}_${samples.levels[samples.codes[cell]]}`) : barcodes,
  );
}

function mappingOf<Value>(values: Record<string, Value>, element: (value: Value, name: string) => Node): Group {
  return mapping(Object.entries(values).map(([name, value]) => [name, element(value, name)]));
}
