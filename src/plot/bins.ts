// Bins for drawing: as narrow as the figure allows, on a linear or a logarithmic axis.

export interface Bin {
  from: number;
  to: number;
  all: number;
  /** How many of the bin's values pass the filter. */
  kept: number;
}

/** Counts values in even bins that cover `[low, high]`. There are about 2√n of them, for a shape that is not noise. */
export function countInBins(
  values: Float64Array,
  [low, high]: [number, number],
  { atMost, log }: { atMost: number; log: boolean },
  isKept: (value: number) => boolean,
): Bin[] {
  const toAxis = log ? Math.log : (value: number): number => value;
  const fromAxis = log ? Math.exp : toAxis;
  const wanted = Math.ceil(Math.min(atMost, 2 * Math.sqrt(values.length)));
  const start = toAxis(low);
  const span = toAxis(high) - start;
  let step = span / wanted || Math.abs(start) / 10 || 1;
  // Bins that held two whole numbers and three by turns would look like a comb.
  if (!log && values.every(Number.isInteger)) step = Math.ceil(step);

  const bins = Array.from({ length: Math.floor(span / step) + 1 }, (_, index) => {
    return { from: fromAxis(start + index * step), to: fromAxis(start + (index + 1) * step), all: 0, kept: 0 };
  });
  for (const value of values) {
    const bin = bins[Math.floor((toAxis(value) - start) / step)];
    bin.all++;
    if (isKept(value)) bin.kept++;
  }
  return bins;
}
