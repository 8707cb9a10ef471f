// What to say where the filters leave nothing.
import { countOf, countsOf, EigengeneError, leaveOut, say, set, type Words } from "../../core/index.js";
import type { QualityMetrics } from "../steps/quality.js";
import { reasonCode, type Reason, REASONS } from "./reasons.js";
import type { CellLimits } from "./screen.js";

const OPTION_OF: Partial<Record<Reason, Words>> = {
  "many genes": leaveOut("maxGenes"),
  "few counts": leaveOut("minCounts"),
  "many counts": leaveOut("maxCounts"),
  empty: set("dropEmpty", false),
};

/** Names the limit at fault in these rows, and where it can, one that would keep half of the cells that it judges. */
export function noCellsLeft(
  caller: string,
  { genesDetected, percentMito }: QualityMetrics,
  { codes, rows }: { codes: Int32Array; rows: Int32Array },
  { minGenes, maxPercentMito }: CellLimits,
): EigengeneError {
  const refusal = (problem: Words, remedy: Words): EigengeneError =>
    new EigengeneError("degenerate-data", caller, problem, [remedy]);
  const damaged = rows.filter((row) => codes[row] === reasonCode("damaged"));
  if (damaged.length > 0) {
    const percents = Float64Array.from(damaged, (row) => percentMito[row]).sort();
    const problem = say`every cell with ${countOf(minGenes, "gene")} or more is over ${{ maxPercentMito }}% mitochondrial.`;
    return refusal(
      problem,
      say`${set("maxPercentMito", Math.ceil(percents[percents.length >> 1]))} to keep half of them`,
    );
  }
  const counts = countsOf(
    rows.map((row) => codes[row]),
    REASONS.length,
  );
  const last = counts.findLastIndex((count) => count > 0);
  if (last !== reasonCode("few genes")) {
    const problem = say`no cell is left. The last ${countOf(counts[last], "cell")} went for the reason ${{ reason: REASONS[last] }}.`;
    return refusal(problem, OPTION_OF[REASONS[last]] ?? "keep some");
  }
  const detected = rows
    .map((row) => genesDetected[row])
    .filter((genes) => genes > 0)
    .sort();
  if (detected.length === 0) return refusal("every count is zero.", "check the source");
  const problem = say`no cell has ${countOf(minGenes, "gene")} detected; the most is ${{ most: detected.at(-1) }}.`;
  return refusal(
    problem,
    say`${set("minGenes", detected[(detected.length - 1) >> 1])} to keep half of the cells with counts`,
  );
}
