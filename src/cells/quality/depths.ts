// What the depths of a sample's barcodes, their total counts, say of where its cells begin.
import { sortedOf } from "../../describe/index.js";

/** Zheng et al. (2017): cells lie within a factor of ten of the 30th deepest barcode. */
const DEEP_RANK = 30;
const RANGE_OF_CELLS = 10;

/** A barcode of more than a third of that depth is a cell, whatever the others are like. */
const RANGE_OF_SURE_CELLS = 3;

const BINS_PER_DOUBLING = 4;

/** A valley has less than this share of the barcodes that the peak below it has. */
const VALLEY_SHARE = 0.25;

interface Border {
  /** Barcodes of this depth or more are cells. Those below may be. */
  depth: number;
  /** Whether those below are a population of their own, and not the tail of the cells. */
  isInValley: boolean;
}

/** `depths` are above 0. */
export function borderOfCells(depths: Float64Array): Border {
  const sorted = sortedOf(depths);
  const deep = sorted[sorted.length - Math.min(DEEP_RANK, Math.ceil(sorted.length / 100))];
  const binOf = (depth: number): number => Math.max(0, Math.floor(BINS_PER_DOUBLING * Math.log2(depth)));
  const counts = new Float64Array(binOf(sorted[sorted.length - 1]) + 3);
  for (const depth of sorted) counts[binOf(depth)]++;
  const density = counts.map((count, bin) => (counts[bin - 1] ?? 0) + 2 * count + (counts[bin + 1] ?? 0));

  // Where the droplets are rich in loose RNA, they reach past the usual border, and it moves on to their foot.
  const first = binOf(deep / RANGE_OF_CELLS);
  let bin = first;
  while (bin < binOf(deep / RANGE_OF_SURE_CELLS) && density[bin + 1] < density[bin]) bin++;
  let [peak, isInValley] = [0, false];
  for (const height of density.subarray(0, bin + 1)) {
    isInValley = height < VALLEY_SHARE * peak || (isInValley && height <= peak);
    peak = Math.max(peak, height);
  }
  return { depth: bin === first ? deep / RANGE_OF_CELLS : 2 ** ((bin + 0.5) / BINS_PER_DOUBLING), isInValley };
}
