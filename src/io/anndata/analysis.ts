// What is written of a source: the cells and genes that were kept, with the results beside its own annotations.
import { EigengeneError, type Indices, indicesBelow, option, pickRows, say } from "../../core/index.js";
import { type Annotations, findText, noAnnotations, beside, pickAnnotations } from "../counts/annotations.js";
import { listNames } from "../counts/cell-names.js";
import type { StudyOptions } from "../study/load.js";
import type { CountSet } from "../study/set.js";
import type { Request, SELECTING_NAMES } from "../counts/request.js";

/** The part of the result of `analyzeCells` that `writeH5ad` needs. Pass the result itself. */
export interface AnalysisToWrite {
  kind: "cellAnalysis";
  cellNames: string[];
  geneNames: string[];
  unfiltered: { kept: Uint8Array };
  named: Annotations;
  options: Pick<Request, (typeof SELECTING_NAMES)[number] | "input"> & StudyOptions & { logBase?: number };
}

/** Which cells and genes to write, by their rising indices in the source, and what to say about them. */
export interface Selection extends Annotations {
  cells: Indices;
  genes: number[];
}

export function selectAll(source: CountSet): Selection {
  const { cellNames, geneNames, sharedGenes } = source;
  const genes = [...geneNames.keys()].filter((gene) => sharedGenes?.[gene] !== 0);
  return select(source, indicesBelow(cellNames.length), genes, noAnnotations());
}

export function selectAnalysed(caller: string, source: CountSet, analysis: AnalysisToWrite): Selection {
  const { unfiltered, named } = analysis;
  const keptGenes = new Set(analysis.geneNames);
  const cellNames = listNames(source.cellNames);
  const cells = [...cellNames.keys()].filter((cell) => unfiltered.kept[cell]);
  const genes = [...source.geneNames.keys()].filter((gene) => keptGenes.has(source.geneNames[gene]));
  // A file qualifies the names of barcodes that several samples have.
  const barcodes = findText(source.cellData, "barcode");
  const hasSameCells =
    unfiltered.kept.length === source.cellNames.length &&
    cells.every((cell, at) => [cellNames[cell], barcodes?.[cell]].includes(analysis.cellNames[at]));
  if (!hasSameCells || genes.length !== keptGenes.size) {
    const problem = say`the ${option("analysis")} has other cells or genes than the source.`;
    throw new EigengeneError("shape-mismatch", caller, problem, ["pass the source that it was made from"]);
  }
  return select(source, cells, genes, named);
}

/** The results have a row for each of the cells or genes. */
export function select(source: CountSet, cells: Indices, genes: number[], results: Annotations): Selection {
  const { cellData, geneData, embeddings } = results;
  const own = Object.entries(source.embeddings).map(([name, matrix]) => [name, pickRows(matrix, cells)] as const);
  return {
    cells,
    genes,
    cellData: beside(pickAnnotations(source.cellData, cells), cellData),
    geneData: beside(pickAnnotations(source.geneData, genes), geneData),
    embeddings: beside(Object.fromEntries(own), embeddings),
  };
}
