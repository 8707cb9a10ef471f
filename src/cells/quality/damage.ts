// A cell whose membrane has broken loses its cytoplasm and keeps its mitochondria. So it has both a high share of
// mitochondrial counts and few genes, as in Hippen et al. (2021), "miQC: an adaptive probabilistic framework for quality
// control of single-cell RNA-sequencing data". A high share alone may be that of muscle, and few genes alone of a platelet.
import { pickNumbers } from "../../core/index.js";
import { medianOf, quantilesOf } from "../../describe/index.js";
import { normalQuantile } from "../../distributions/index.js";
import type { QualityMetrics } from "../steps/quality.js";

/** A cell is damaged if it is above the first and below the second. */
interface DamageLimits {
  percentMito: number;
  genesDetected: number;
}

/** How many standard deviations above the median the limit lies, on a logarithmic scale. */
const DEVIATIONS = 3;

/** Nuclei have next to no mitochondrial counts, and three deviations above that is still no damage. */
const LOWEST_LIMIT = 5;

/** In percentage points. Where the shares vary widely, much of the sample is damaged, and the spread tells nothing. */
const WIDEST_MARGIN = 25;

/** The limits for a sample, fitted to the half of its cells that has the more genes, which damage has touched least. */
export function fitDamageLimits({ percentMito, genesDetected }: QualityMetrics, rows: Int32Array): DamageLimits {
  const typicalGenes = medianOf(pickNumbers(genesDetected, rows));
  const sound = rows.filter((row) => genesDetected[row] >= typicalGenes);
  // Adding 1 keeps shares near 0 from spreading the logarithms.
  const [middle, upper] = quantilesOf(pickNumbers(percentMito, sound).map(Math.log1p), [0.5, 0.75]);
  const limit = Math.expm1(middle + (DEVIATIONS * (upper - middle)) / normalQuantile(0.75));
  const typical = Math.expm1(middle);
  return {
    percentMito: Math.max(LOWEST_LIMIT, 1.5 * typical, Math.min(limit, typical + WIDEST_MARGIN)),
    genesDetected: typicalGenes,
  };
}

/** With so high a share, even a cell of many genes is mostly mitochondria. */
const TIMES_LIMIT = 3;

export function isDamaged({ percentMito, genesDetected }: QualityMetrics, row: number, limits: DamageLimits): boolean {
  const limit = genesDetected[row] < limits.genesDetected ? limits.percentMito : TIMES_LIMIT * limits.percentMito;
  return percentMito[row] > limit;
}
