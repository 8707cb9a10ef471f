// Counts and their annotations as an AnnData file.
import type { Steps } from "../../core/index.js";
import type { PackedCounts } from "../counts/block.js";
import type { Group } from "../hdf5/write.js";
import type { Selection } from "./analysis.js";
import { countsMatrix } from "./counts.js";
import { embedding, encoding, frame, mapping, scalar } from "./elements.js";

export function* annDataTree(caller: string, source: PackedCounts, selection: Selection): Steps<Group> {
  const cellNames = selection.cells.map((cell) => source.cellNames[cell]);
  const geneNames = selection.genes.map((gene) => source.geneNames[gene]);
  const geneIds = selection.genes.map((gene) => source.geneIds[gene]);
  const ids = geneIds.some((id, gene) => id !== geneNames[gene]) && { gene_ids: geneIds };
  const embeddings = Object.entries(selection.embeddings);
  return {
    attributes: { ...encoding("anndata", "0.1.0"), "written-by": "eigengene" },
    children: {
      X: yield* countsMatrix(caller, source, selection),
      obs: frame(caller, cellNames, selection.cellData),
      var: frame(caller, geneNames, { ...ids, ...selection.geneData }),
      obsm: mapping(embeddings.map(([name, matrix]) => [name, embedding(caller, name, matrix, cellNames)])),
      ...Object.fromEntries(["layers", "obsp", "varm", "varp"].map((name) => [name, mapping([])])),
      uns: mapping(source.logBase === undefined ? [] : [["log1p", mapping([["base", scalar(source.logBase)]])]]),
    },
  };
}
