// A file that was copied into another sample's place passes for a perfect replicate, and each of its cells has a twin.
import { type Diagnostic, pickNumbers, say, warning } from "../../core/index.js";
import { sumOf } from "../../describe/index.js";
import type { QualityMetrics } from "../steps/quality.js";
import { samplesIn } from "../samples.js";
import type { View } from "../view.js";

/** The sums of fewer barcodes may agree by chance. */
const LEAST_BARCODES = 10;

/** A warning for each set of samples that have the same counts. `qc` is of all the cells of the view. */
export function checkCopies(view: View, { totalCounts, genesDetected }: QualityMetrics): Diagnostic[] {
  const bySums = new Map<string, string[]>();
  for (const { name, rows } of samplesIn(view)) {
    if (rows.length < LEAST_BARCODES) continue;
    const depths = pickNumbers(totalCounts, rows);
    const sums = [depths, depths.map((depth) => depth ** 2), pickNumbers(genesDetected, rows)].map(sumOf);
    const key = [rows.length, ...sums].join();
    bySums.set(key, [...(bySums.get(key) ?? []), name]);
  }
  return [...bySums.values()]
    .filter((samples) => samples.length > 1)
    .map((samples) => {
      const problem = say`The samples ${{ samples }} have the very same numbers of barcodes, counts and detected genes, so they seem to be copies and no replicates.`;
      return warning("samples-copied", problem, "check their files");
    });
}
