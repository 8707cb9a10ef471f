import {
  EigengeneError,
  is,
  type Numbers,
  option,
  readOptions,
  readVector,
  type Rules,
  say,
} from "../../core/index.js";
import { finiteValues } from "../numerics/missing.js";
import { sdOf } from "../numerics/moments.js";
import { iqrOf, medianOf } from "../numerics/quantiles.js";
import { countBelow } from "../numerics/ranks.js";

export interface HistogramOptions {
  /**
   * The edges of the bins, which must cover the data; or about how many bins, to get round edges; or a rule for that
   * number. `"Sturges"` (the default) goes by the count alone, and gives few bins for a large sample. `"Scott"` goes by
   * the standard deviation, and `"FD"` by the quartiles, which outliers do not move.
   */
  breaks?: ArrayLike<number> | number | BinRule;
  /** Whether a bin holds its right edge (the default) or its left. The outermost edges are always held. */
  right?: boolean;
}

type BinRule = "Sturges" | "Scott" | "FD";

export interface Histogram {
  kind: "histogram";
  /** The edges, one more than there are bins. */
  breaks: Float64Array;
  counts: Float64Array;
  /** The heights at which the bars have a total area of 1. */
  density: Float64Array;
  right: boolean;
  /** How many values were missing or infinite. */
  omitted: number;
}

const MOST_BINS = 1e6;

/** A value this near an edge, in bin widths, is on it: 0.1 + 0.2 belongs with 0.3. */
const EDGE_TOLERANCE = 1e-7;

/** A range this narrow, for the size of its values, is rounding error. */
const NARROWEST_RANGE = 1e-13;

/** The power of ten of the narrowest bin. One over a narrower width, which is its density, would overflow. */
const LEAST_EXPONENT = -308;

/** Round widths, each with the widest rough width that it stands for. They lean to the larger, as R's do. */
const ROUND_WIDTHS = [
  [1, 1.4],
  [2, 2.8],
  [5, 7],
  [10, Infinity],
];

const HISTOGRAM_OPTIONS = {
  breaks: is
    .either(
      is.either(is.arrayOf(is.number()), is.integer({ min: 1, max: MOST_BINS })),
      is.oneOf("Sturges", "Scott", "FD"),
    )
    .or("Sturges"),
  right: is.boolean().or(true),
} satisfies Rules<HistogramOptions>;

/**
 * Counts values in bins, like R's `hist`. Missing and infinite values are left out, and it is an error if none remains.
 *
 * @example
 * histogram([1.2, 3.4, 2.2, 8.9, 4.1], { breaks: [0, 2, 5, 10] }).counts
 */
export function histogram(x: Numbers, options?: HistogramOptions): Histogram {
  const { breaks: wanted, right } = readOptions("histogram", options, HISTOGRAM_OPTIONS);
  const values = readVector("histogram", "x", x);
  const finite = finiteValues(values);
  const n = finite.length;
  if (n === 0) {
    throw new EigengeneError("degenerate-data", "histogram", say`${option("x")} has no finite value.`, [
      "give it at least one",
    ]);
  }

  const [min, max] = rangeOf(finite);
  const breaks = Array.isArray(wanted)
    ? Float64Array.from(wanted).sort()
    : roundBreaks(min, max, typeof wanted === "number" ? wanted : binCount(finite, max - min, wanted));
  const widths = breaks.subarray(1).map((edge, bin) => edge - breaks[bin]);
  if (widths.length === 0 || !widths.every((width) => width > 0 && width < Infinity)) {
    const problem = say`${option("breaks")} must be two or more different edges, a finite distance apart.`;
    throw new EigengeneError("invalid-option", "histogram", problem);
  }

  const slack = EDGE_TOLERANCE * Math.min(medianOf(widths), max - min || Infinity);
  if (min < breaks[0] - slack || max > breaks[widths.length] + slack) {
    const problem = say`${option("breaks")} run from ${breaks[0]} to ${breaks[widths.length]}, but ${option("x")} from ${{ min }} to ${{ max }}.`;
    throw new EigengeneError("invalid-option", "histogram", problem, ["widen them to cover its range"]);
  }
  const counts = countInBins(
    finite,
    breaks.map((edge) => (right ? edge + slack : edge - slack)),
    right,
  );
  const density = counts.map((count, bin) => count / n / widths[bin]);
  return { kind: "histogram", breaks, counts, density, right, omitted: values.length - n };
}

function rangeOf(values: Float64Array): [min: number, max: number] {
  let min = Infinity;
  let max = -Infinity;
  for (let i = 0; i < values.length; i++) {
    if (values[i] < min) min = values[i];
    if (values[i] > max) max = values[i];
  }
  return [min, max];
}

/** A value's bin is first looked for where even edges would put it. The outermost bins take what lies beyond them. */
function countInBins(values: Float64Array, edges: Float64Array, right: boolean): Float64Array {
  const last = edges.length - 2;
  const counts = new Float64Array(last + 1);
  const first = edges[0];
  const perUnit = (last + 1) / (edges[last + 1] - first);
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    const even = ((value - first) * perUnit) | 0;
    if (even >= 0 && even <= last && value > edges[even] && value < edges[even + 1]) counts[even]++;
    else counts[Math.min(Math.max(countBelow(edges, value, !right) - 1, 0), last)]++;
  }
  return counts;
}

/** By the rules of Sturges (1926), Scott (1979), or Freedman and Diaconis (1981). */
function binCount(values: Float64Array, range: number, rule: BinRule): number {
  const n = values.length;
  if (rule === "Sturges") return Math.ceil(Math.log2(n) + 1);
  const spread = (rule === "FD" && 2 * iqrOf(values)) || 3.5 * sdOf(values);
  return spread > 0 ? Math.min(Math.ceil((range / spread) * Math.cbrt(n)) || 1, MOST_BINS) : 1;
}

/** Multiples of 1, 2 or 5 times a power of ten that cover a range in about `bins` steps. */
function roundBreaks(lowest: number, highest: number, bins: number): Float64Array {
  const size = Math.max(Math.abs(lowest), Math.abs(highest));
  // Without a range to go by, the one bin is nearly as wide as a small value, and a tenth as wide as a large one.
  const isPoint = highest - lowest <= NARROWEST_RANGE * size;
  const rough = isPoint
    ? 0.75 * Math.min(size || 1, 9 + size / 10)
    : Math.min(Math.max(2 * ((highest / 2 - lowest / 2) / bins), Number.EPSILON * 4 * size), Number.MAX_VALUE);
  const exponent = Math.max(Math.floor(Math.log10(rough)), LEAST_EXPONENT);
  const [multiple] = ROUND_WIDTHS.filter(([, widest]) => rough / Number(`1e${exponent}`) <= widest)[0];
  // Parsed from decimal text, an edge is the float nearest to the round number.
  const edge = (index: number): number => Number(`${index * multiple}e${exponent}`);

  const width = edge(1);
  const slack = (EDGE_TOLERANCE / 1000) * Math.min(width, highest - lowest);
  let first = Math.round(lowest / width);
  let last = Math.round(highest / width);
  if (edge(first) > lowest + slack) first--;
  if (edge(last) < highest - slack) last++;
  if (first === last && first < 0) last++;
  else if (first === last) first--;
  return Float64Array.from({ length: last - first + 1 }, (_, i) => edge(first + i));
}
