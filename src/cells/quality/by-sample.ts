// The quality of each sample.
import { countsOf, type Factor, pickNumbers, rowsByCode } from "../../core/index.js";
import { medianOf } from "../../describe/index.js";
import { reasonCode, KEPT, type Reason, REASONS } from "./reasons.js";
import type { Filtered } from "./result.js";

/** The medians of a sample's kept cells, and the percentage of its cells that were damaged or doublets. */
export interface SampleQuality {
  sample: string;
  cells: number;
  counts: number;
  genes: number;
  percentMito: number;
  percentLost: number;
  /** How many of its barcodes were left out, by the code of the reason. */
  removed: Int32Array;
}

/** Of every sample that has a kept cell, or of all the cells as one without a name. */
export function sampleQualities({ sample, qc, unfiltered }: Filtered): SampleQuality[] {
  const names = sample?.levels ?? [""];
  const rowsOf = (samples: Factor | undefined, cells: number): Int32Array[] =>
    rowsByCode(samples?.codes ?? new Int32Array(cells), names.length);
  const barcodes = rowsOf(unfiltered.sample, unfiltered.cells);
  return rowsOf(sample, qc.totalCounts.length).flatMap((rows, code) => {
    if (rows.length === 0) return [];
    const reasons = barcodes[code].map((row) => unfiltered.reason.codes[row]).filter((reason) => reason !== KEPT);
    const removed = countsOf(reasons, REASONS.length);
    const lost = removed[reasonCode("damaged")] + removed[reasonCode("doublet")];
    const [counts, genes, percentMito] = [qc.totalCounts, qc.genesDetected, qc.percentMito].map((metric) =>
      medianOf(pickNumbers(metric, rows)),
    );
    return {
      sample: names[code],
      cells: rows.length,
      counts,
      genes,
      percentMito,
      percentLost: (100 * lost) / (lost + rows.length),
      removed,
    };
  });
}

/**
 * A row for each sample that has a kept cell: how many of its barcodes were kept or left out, and the medians of the
 * kept.
 */
export type SampleQualityTable = {
  sample: string[];
  kept: number[];
  /** How many barcodes were left out by a given limit, such as `minGenes`. */
  pastLimit: number[];
  empty: number[];
  damaged: number[];
  doublets: number[];
  medianCounts: number[];
  medianGenes: number[];
  medianPercentMito: number[];
  /** The percentage of mitochondrial counts above which a cell may be damaged, or 100. */
  mitoLimit: number[];
};

export function sampleQualityTable(filtered: Filtered): SampleQualityTable {
  const rows = sampleQualities(filtered);
  const names = filtered.sample?.levels ?? [""];
  const lostAs = (reason: Reason): number[] => rows.map(({ removed }) => removed[reasonCode(reason)]);
  const [empty, damaged, doublets] = [lostAs("empty"), lostAs("damaged"), lostAs("doublet")];
  const lost = rows.map(({ removed }) => removed.reduce((sum, count) => sum + count, 0));
  return {
    sample: rows.map(({ sample }) => sample),
    kept: rows.map(({ cells }) => cells),
    pastLimit: lost.map((count, row) => count - empty[row] - damaged[row] - doublets[row]),
    empty,
    damaged,
    doublets,
    medianCounts: rows.map(({ counts }) => counts),
    medianGenes: rows.map(({ genes }) => genes),
    medianPercentMito: rows.map(({ percentMito }) => percentMito),
    mitoLimit: rows.map(({ sample }) => filtered.mitoLimits[names.indexOf(sample)]),
  };
}
