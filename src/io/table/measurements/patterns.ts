// Lines that are told by how their numbers differ from those of all the others.
import { indicesBelow } from "../../../core/index.js";
import { holdsFeatures, isSkewed, MANY_LINES } from "./named.js";
import { type Finding, placeOfLargest, type GridSide, totalOf } from "./sides.js";
import { ABUNDANT, BODY, GENE, PHRASE, QUANTITY, SHORT_WORD, STEPPED, SYMBOL, WORDS_TITLE } from "./vocabulary.js";

/** In fewer positions, a measurement may count upwards by chance. Among thousands of genes it takes more. */
const LEAST_COUNTED = { column: 5, row: 8, shuffled: 12 };

/** More lines of a kind than this are what the table is made of. */
const MOST_ODD = 3;

export function countsUp(values: Float64Array): boolean {
  return values.length >= LEAST_COUNTED.column && values.every((value, at) => value === values[0] + at);
}

/** A line that numbers its positions, also after they were sorted or some were left out. */
export function findCounters(side: GridSide): Finding[] {
  const length = side.across.count;
  if (side.count < 3 || length < LEAST_COUNTED[side.count > MANY_LINES ? "row" : side.noun]) return [];
  const totals = [(length * (length - 1)) / 2, (length * (length + 1)) / 2];
  const areVariables = side.count < MANY_LINES && !holdsFeatures(side.across);
  const places = side.where((at) => {
    if (areVariables && STEPPED.test(side.names[at])) return false;
    const isFilled = side.nonCounts[at] === 0 && side.missing[at] === 0 && side.detected[at] >= length - 1;
    return isFilled && (totals.includes(side.sums[at]) || (at === 0 && side.noun === "column"));
  });
  const lines = side.lines(places);
  const counters = places.filter((at, index) => {
    const values = lines[index];
    if (countsUp(values)) return true;
    if (length < LEAST_COUNTED.shuffled || new Set(values).size < length) return false;
    const rises = values.every((value, position) => position === 0 || value > values[position - 1]);
    return totals.includes(side.sums[at]) || (rises && length >= MANY_LINES && values[length - 1] < 3 * length);
  });
  // Where most lines do so, they are ranks.
  if (counters.length > MOST_ODD || 2 * counters.length >= side.count) return [];
  return counters.map((at) => ({ at, reason: `the numbers of the ${side.across.noun}s`, kind: "name" }));
}

/** A design has fewer groups than this. */
const CODE_LIMIT = 10;

/** A line of a few small whole numbers that all repeat, where the others are measured on another scale. */
export function findCodes(side: GridSide): Finding[] {
  const { count, nonCounts, across } = side;
  if (count < MANY_LINES / 2 || across.count < 4) return [];
  // Before lines that are hardly ever whole, the first needs no more evidence.
  const suspects = areFew(side, (at) => 2 * nonCounts[at] < across.count) ? [0] : findSmallWords(side);
  const places = suspects.filter((at) => nonCounts[at] === 0);
  const lines = side.lines(places);
  return places.filter((_, index) => areCodes(lines[index])).map((at) => ({ at, reason: "labels", kind: "label" }));
}

/**
 * Small lines at the edges of large counts, with a word for a name where the others have ids or capitals. A rare gene
 * is as small but named like its fellows. A transgene comes last, and is told only by there being other rare genes.
 */
function findSmallWords(side: GridSide): number[] {
  const { count, names, sums, squares, across } = side;
  if (totalOf(sums) < 2 * CODE_LIMIT * count * across.count) return [];
  const isSmall = (at: number): boolean => squares[at] < across.count * CODE_LIMIT ** 2;
  const first = [...indicesBelow(MOST_ODD)];
  const edges = areFew(side, isSmall) ? [...first, ...first.map((at) => count - MOST_ODD + at)] : first;
  const isWord = (name: string): boolean => /[a-z]/.test(name) && !/\d/.test(name) && !ABUNDANT.test(name);
  const words = edges.filter((at) => isSmall(at) && isWord(names[at]));
  if (words.length === 0) return [];
  const inLowerCase = names.filter((name, at) => /[a-z]/.test(name) && !words.includes(at));
  const stems = new Set(inLowerCase.map((name) => name.replace(/\d+/g, "")));
  return stems.size <= Math.max(2, count / 100) ? words : [];
}

function areFew({ count }: GridSide, test: (at: number) => boolean): boolean {
  let room = Math.max(MOST_ODD, count / 100);
  for (let at = 0; at < count && room >= 0; at++) if (test(at)) room--;
  return room >= 0;
}

function areCodes(values: Float64Array): boolean {
  const codes = [...new Set(values)];
  return (
    codes.length > 1 && codes.every((code) => code < CODE_LIMIT && values.indexOf(code) !== values.lastIndexOf(code))
  );
}

/** No gene is this many times all the others together, unless it is one of those that are known for it. */
const DWARFING = 50;

/**
 * Among genes, a line with a word for its name that outweighs every gene, or is not counts where they are. Size alone
 * tells little, since haemoglobin is most of what blood has.
 */
export function findOutsized(side: GridSide): Finding[] {
  const { names, sums, nonCounts, across } = side;
  if (side.count < MANY_LINES) return [];
  const fractional = side.where((at) => nonCounts[at] > 0);
  const areCounts = fractional.length <= MOST_ODD;
  const areGenes = holdsFeatures(side);
  if (!areCounts && !areGenes) return [];
  const isReal = (at: number): boolean => ABUNDANT.test(names[at]) || (!areGenes && BODY.test(names[at]));
  const isWord = (at: number): boolean => (!SYMBOL.test(names[at]) || PHRASE.test(names[at])) && !isReal(at);

  const largest = placeOfLargest(sums);
  const ratio = sums[largest] / (totalOf(sums) - sums[largest]);
  if (areCounts && ratio > DWARFING && ratio < Infinity && !isReal(largest) && !GENE.test(names[largest])) {
    return [
      { at: largest, reason: `is ${Math.round(ratio)} times as large as all the others together`, kind: "doubt" },
    ];
  }
  if (![largest, ...(areCounts ? fractional : [])].some(isWord)) return [];
  if (side.noun === "row" && WORDS_TITLE.test(side.grid.corner ?? "")) return [];
  const words = new Set(side.where(isWord));
  if (words.size > Math.max(side.count / 10, 5)) return [];
  const ceiling = sums.reduce((most, sum, at) => (words.has(at) ? most : Math.max(most, sum)), 0);
  return [...words].flatMap((at): Finding[] => {
    if (areCounts && 2 * nonCounts[at] > across.count) return [{ at, reason: "not counts, as all the others are" }];
    if (sums[at] <= 2 * ceiling || ceiling === 0) return [];
    const mayBeSymbol = SHORT_WORD.test(names[at]) && !PHRASE.test(names[at]);
    if (mayBeSymbol && 2 * sums[at] < totalOf(sums)) return [];
    const reason = `is ${Math.round(sums[at] / ceiling)} times as large as any that is named like a gene`;
    return [{ at, reason, kind: "doubt" }];
  });
}

/** In a table with no names for its rows, a first column that looks like serial numbers and would swamp the rest. */
export function findSerials(side: GridSide): Finding[] {
  const { names, sums, nonCounts, across } = side;
  if (side.noun === "row" || side.count < 3 || across.count < LEAST_COUNTED.row || QUANTITY.test(names[0])) return [];
  const isApart = (at: number): boolean => nonCounts[at] > 0 && 20 * Math.abs(sums[at]) < sums[0];
  if (nonCounts[0] > 0 || side.where(isApart).length < side.count - 1) return [];
  if (side.grid.labels && new Set(across.names).size === across.count) return [];
  const [values] = side.lines([0]);
  const digits = String(values[0]).length;
  if (new Set(values).size < values.length || values.some((value) => String(value).length !== digits)) return [];
  const reason = `has a different ${digits}-digit number in each row, as identifiers do, and dwarfs the others`;
  return [{ at: 0, reason, kind: "doubt" }];
}

/** This many features are enough for a correlation, and beyond this many samples they are cells, which agree little. */
const COMPARED = { features: 500, samples: 200 };

/** Samples agree on which genes are abundant. A line that has a value for every gene but does not agree is no sample. */
export function findStrangers(side: GridSide): Finding[] {
  const { across } = side;
  if (side.count < 4 || side.count > COMPARED.samples || across.count < 2 * MANY_LINES) return [];
  // A blank or a failed library disagrees too, but it is numbered like its fellows or has zeros.
  const stems = side.names.map((name) => name.replace(/\d+/g, ""));
  const isAlone = (at: number): boolean =>
    stems.indexOf(stems[at]) === stems.lastIndexOf(stems[at]) && !/blank|control|pool|qc/i.test(stems[at]);
  const suspects = side.where((at) => side.detected[at] === across.count && isAlone(at));
  const skewedCounts = side.where((at) => side.nonCounts[at] === 0 && isSkewed(side, at)).length;
  const areSamples = across.count > 10 * side.count && skewedCounts >= side.count - suspects.length && skewedCounts > 3;
  if (suspects.length === 0 || !(areSamples || holdsFeatures(across))) return [];

  const stride = Math.ceil(across.count / COMPARED.features);
  const features = across
    .lines(across.where((at) => at % stride === 0 && across.missing[at] === 0))
    .map((values) => values.map(Math.asinh));
  const typical = features.map((values) => values.toSorted()[side.count >> 1]);
  // Where most genes are about as abundant, samples agree only on what a treatment changed.
  const levels = typical.toSorted((a, b) => a - b);
  const quartile = (quarters: number): number => levels[Math.floor((quarters * levels.length) / 4)];
  if (!(quartile(3) - quartile(1) > 1)) return [];
  const agreement = side.names.map((_, at) =>
    correlation(
      typical,
      features.map((values) => values[at]),
    ),
  );
  const strangers = suspects.filter((at) => agreement[at] < 0.5);
  const agreeing = side.where((at) => agreement[at] > 0.8).length;
  if (strangers.length > MOST_ODD || agreeing < Math.max(3 * strangers.length, side.count - strangers.length)) {
    return [];
  }
  const reason = `does not rise and fall with the others from ${across.noun} to ${across.noun}, as a sample would`;
  return strangers.map((at) => ({ at, reason, kind: "doubt" }));
}

/** NaN where either is constant. The library's `cor` would refuse that, and load the engine. */
function correlation(x: number[], y: number[]): number {
  const [xMean, yMean] = [x, y].map((values) => values.reduce((a, b) => a + b, 0) / values.length);
  let [product, xSquares, ySquares] = [0, 0, 0];
  for (const at of x.keys()) {
    product += (x[at] - xMean) * (y[at] - yMean);
    xSquares += (x[at] - xMean) ** 2;
    ySquares += (y[at] - yMean) ** 2;
  }
  return product / Math.sqrt(xSquares * ySquares);
}
