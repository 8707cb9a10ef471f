// Counts and their annotations as an AnnData file.
import type { Matrix, Steps } from "../../core/index.js";
import { areDistinct, eachName, listNames, type Names, packNames, pickNames } from "../counts/cell-names.js";
import { makeUnique } from "../counts/names.js";
import type { Hdf5Group, Hdf5Node } from "../hdf5/write.js";
import type { CountSet } from "../study/set.js";
import type { Selection } from "./analysis.js";
import { countsMatrix, measureCounts } from "./counts.js";
import {
  array,
  asStored,
  embedding,
  encoding,
  frame,
  mapping,
  streamedArray,
  type StreamedMatrix,
} from "./elements.js";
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
  /** More embeddings, of a study so large that its names do not become strings either. */
  streamed?: Record<string, StreamedMatrix>;
}

export function* annDataTree(caller: string, source: CountSet, selection: Contents): Steps<Hdf5Group> {
  const { obsp = {}, varm = {}, uns, record, streamed } = selection;
  const picked = pickNames(source.cellNames, selection.cells);
  const barcodes = streamed ? picked : listNames(picked);
  const cellNames = distinctCellNames(barcodes, source, selection);
  const keepsBarcodes = cellNames !== barcodes && !streamed;
  const geneNames = selection.genes.map((gene) => source.geneNames[gene]);
  const geneIds = selection.genes.map((gene) => source.geneIds[gene]);
  const ids = geneIds.some((id, gene) => id !== geneNames[gene]) && { gene_ids: geneIds };
  const stored = asStored(caller, {
    cellData: { ...(keepsBarcodes && { barcode: listNames(barcodes) }), ...selection.cellData },
    geneData: { ...ids, ...selection.geneData },
    embeddings: selection.embeddings,
  });
  const measures = yield* measureCounts(caller, source, selection);
  const described = { ...stored, cellNames, geneNames, counts: measures.checksum };
  const notes = unstructured({ ...uns, ...(source.logBase !== undefined && { log1p: { base: source.logBase } }) });
  if (record) notes.children[RECORD_NAME] = recordGroup(caller, record, described);
  return {
    attributes: { ...encoding("anndata", "0.1.0"), "written-by": "eigengene" },
    children: {
      X: countsMatrix(caller, source, selection, measures),
      obs: frame(caller, cellNames, stored.cellData),
      var: frame(caller, geneNames, stored.geneData),
      obsm: mappingOf<Matrix | StreamedMatrix>({ ...stored.embeddings, ...streamed }, (matrix, name) =>
        "pieces" in matrix ? streamedArray(matrix) : embedding(caller, name, matrix, cellNames),
      ),
      obsp: mappingOf(obsp, pairsMatrix),
      varm: mappingOf(varm, ({ rows, cols, data }) => array("float64", data, [rows, cols])),
      layers: mapping([]),
      varp: mapping([]),
      uns: notes,
    },
  };
}

/** Samples draw their barcodes from one list, and AnnData wants each cell's name to be its own. */
function distinctCellNames(barcodes: Names, { samples }: CountSet, { cells, record, streamed }: Contents): Names {
  if ((!samples && !record) || areDistinct(barcodes)) return barcodes;
  function* qualify(): Generator<string> {
    let row = 0;
    for (const name of eachName(barcodes)) {
      yield samples ? `${name}_${samples.levels[samples.codes[cells[row++]]]}` : name;
    }
  }
  const qualified = streamed ? packNames(qualify()) : [...qualify()];
  return areDistinct(qualified) ? qualified : makeUnique(listNames(qualified));
}

function mappingOf<Value>(values: Record<string, Value>, element: (value: Value, name: string) => Hdf5Node): Hdf5Group {
  return mapping(Object.entries(values).map(([name, value]) => [name, element(value, name)]));
}
