// Counts and their annotations as an AnnData file.
import type { Steps } from "../../core/index.js";
import type { CountSet } from "../study/set.js";
import type { Group } from "../hdf5/write.js";
import type { Selection } from "./analysis.js";
import { countsMatrix } from "./counts.js";
import { embedding, encoding, frame, mapping, scalar } from "./elements.js";

export function* annDataTree(caller: string, source: CountSet, selection: Selection): Steps<Group> {
  const barcodes = selection.cells.map((cell) => source.cellNames[cell]);
  const { samples } = source;
  // Samples draw their barcodes from one list, and AnnData wants each cell's name to be its own.
  const isQualified = samples && new Set(barcodes).size < barcodes.length;
  const cellNames = isQualified
    ? selection.cells.map((cell, row) => `${barcodes[row]}_${samples.levels[samples.codes[cell]]}`)
    : barcodes;
  const geneNames = selection.genes.map((gene) => source.geneNames[gene]);
  const geneIds = selection.genes.map((gene) => source.geneIds[gene]);
  const ids = geneIds.some((id, gene) => id !== geneNames[gene]) && { gene_ids: geneIds };
  const embeddings = Object.entries(selection.embeddings);
  return {
    attributes: { ...encoding("anndata", "0.1.0"), "written-by": "eigengene" },
    children: {
      X: yield* countsMatrix(caller, source, selection),
      obs: frame(caller, cellNames, { ...(isQualified && { barcode: barcodes }), ...selection.cellData }),
      var: frame(caller, geneNames, { ...ids, ...selection.geneData }),
      obsm: mapping(embeddings.map(([name, matrix]) => [name, embedding(caller, name, matrix, cellNames)])),
      ...Object.fromEntries(["layers", "obsp", "varm", "varp"].map((name) => [name, mapping([])])),
      uns: mapping(source.logBase === undefined ? [] : [["log1p", mapping([["base", scalar(source.logBase)]])]]),
    },
  };
}
