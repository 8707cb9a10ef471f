// Bins for drawing: as narrow as the figure allows, on a linear or a logarithmic axis.

import { roundStep } from "../axes.js";

export interface Bin {
  from: number;
  to: number;
  all: number;
  /** How many of the bin's values pass the filter. */
  kept: number;
}

/** In bins. It keeps 0.3 on the edge 3 × 0.1, which is a little above it. */
const SLACK = 1e-9;

/** Counts values in even bins that cover `[low, high]`. `all` values decide them: up to 2√n, for a shape that is not noise. */
export function binsForDrawing(
  values: Float64Array,
  [low, high]: [number, number],
  { atMost, log, all = values }: { atMost: number; log: boolean; all?: Float64Array },
  isKept: (value: number) => boolean,
): Bin[] {
  const toAxis = log ? Math.log : (value: number): number => value;
  const fromAxis = log ? Math.exp : toAxis;
  const wanted = Math.ceil(Math.min(atMost, 2 * Math.sqrt(all.length)));
  let start = toAxis(low);
  let step = (toAxis(high) - start) / wanted || Math.abs(start) / 10 || 1;
  if (!log) {
    // Measurements are rounded, and bins that held two of their values and three by turns would look like a comb.
    const isWhole = all.every(Number.isInteger);
    step = isWhole ? Math.max(1, roundStep(step)) : roundStep(step);
    start = isWhole && step === 1 ? Math.floor(low) - 0.5 : Math.floor(low / step + SLACK) * step;
  }
  const binOf = (value: number): number => Math.max(0, Math.floor((toAxis(value) - start) / step + SLACK));

  const bins = Array.from({ length: binOf(high) + 1 }, (_, index) => {
    return { from: fromAxis(start + index * step), to: fromAxis(start + (index + 1) * step), all: 0, kept: 0 };
  });
  for (let at = 0; at < values.length; at++) {
    const bin = bins[binOf(values[at])];
    bin.all++;
    if (isKept(values[at])) bin.kept++;
  }
  return bins;
}
