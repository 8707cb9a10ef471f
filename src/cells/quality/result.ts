import type { Factor } from "../../core/index.js";
import type { Names } from "../../io/index.js";
import { sampleCodes } from "../samples.js";
import type { QualityMetrics } from "../steps/quality.js";
import { keptEntries, keptNames, type View } from "../view.js";
import { reasonFactor } from "./reasons.js";

export interface FilterResult<CellNames = string[]> {
  kind: "cellFilter";
  /**
   * The kept cells, in the order of the source. Barcodes of different samples may repeat: `sample` tells those apart.
   */
  cellNames: CellNames;
  /** The kept genes, in the order of the source. */
  geneNames: string[];
  /** The sample of each kept cell, where the source has samples. */
  sample?: Factor;
  /** The metrics of the kept cells. */
  qc: QualityMetrics;
  /** The genes that `percentMito` counts. */
  mitoGenes: string[];
  /** For each sample, the percentage of mitochondrial counts above which a cell may be damaged, or 100. */
  mitoLimits: Float64Array;
  unfiltered: Unfiltered;
}

/** The filter's result within a study, where the names are packed. */
export type Filtered = Omit<FilterResult<Names>, "kind">;

/** The data before filtering. The lists have an entry for each barcode. */
export interface Unfiltered {
  cells: number;
  genes: number;
  qc: QualityMetrics;
  /** 1 for each barcode that was kept. */
  kept: Uint8Array;
  /**
   * Why a barcode was left out: `few genes`, `many genes`, `few counts`, `many counts`, `not chosen`, `empty`,
   * `damaged` or `doublet`. It is missing for a kept one.
   */
  reason: Factor;
  sample?: Factor;
  /** From 0 to 1, where doublets were looked for. It is missing (NaN) for the barcodes that were not scored. */
  doubletScore?: Float64Array;
}

/** `qc` and the `codes` of the reasons are of all the barcodes. */
export function filterResult(
  view: View,
  { qc, mitoGenes, mitoLimits }: Pick<FilterResult, "qc" | "mitoGenes" | "mitoLimits">,
  codes: Int32Array,
): FilterResult<Names> {
  const { keptCells, keptGenes, samples } = view;
  return {
    kind: "cellFilter",
    cellNames: keptNames(view),
    geneNames: view.geneNames.filter((_, gene) => keptGenes[gene]),
    ...(samples && { sample: { ...samples, codes: sampleCodes(view) } }),
    qc: {
      totalCounts: keptEntries(qc.totalCounts, view),
      genesDetected: keptEntries(qc.genesDetected, view),
      percentMito: keptEntries(qc.percentMito, view),
    },
    mitoGenes,
    mitoLimits,
    unfiltered: {
      cells: keptCells.length,
      genes: keptGenes.length,
      qc,
      kept: keptCells,
      reason: reasonFactor(codes),
      ...(samples && { sample: samples }),
    },
  };
}
