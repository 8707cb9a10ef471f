// The quality of each sample, as a table.
import { type Filtered, sampleQualities } from "../verdicts.js";
import { codeOf, type Reason } from "./reasons.js";

/** A row for each sample that has a kept cell. The medians are of those cells. */
export type SampleQualityTable = { sample: string[] } & Record<
  | "kept"
  | "pastLimit"
  | "empty"
  | "damaged"
  | "doublets"
  | "medianCounts"
  | "medianGenes"
  | "medianPercentMito"
  | "mitoLimit",
  number[]
>;

export function sampleQualityTable(filtered: Filtered): SampleQualityTable {
  const rows = sampleQualities(filtered);
  const names = filtered.sample?.levels ?? [""];
  const lostAs = (reason: Reason): number[] => rows.map(({ removed }) => removed[codeOf(reason)]);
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
