// Lines that are the sum, the mean or the number detected of the others, whatever they are called.
// A match counts by how unlikely it is by chance, in bits: in a table of 1s and 2s, some line is always a sum.
import { holdsFeatures } from "./named.js";
import { type Finding, placeOfLargest, type GridSide, totalOf } from "./sides.js";
import { BOTH } from "./vocabulary.js";

/** Chance passes this once in 4,096 tries. */
const LEAST_BITS = 12;

/** A sum may stand beside a mean and a number detected, which it does not include. */
const MOST_TOGETHER = 3;

/** Files keep about seven digits where they come from single precision. */
const PRECISION = 1e-6;

/** At one position, the totals of the lines that may have been summarised. */
interface Rest {
  count: number;
  sum: number;
  squares: number;
  detected: number;
  isWhole: boolean;
}

/** The bits that a value adds to the case for a summary, or nothing if it is not that summary. */
type Match = (value: number, rest: Rest) => number | undefined;

const matchSum: Match = (value, { sum, detected, isWhole }) => {
  // Each of the terms may have been rounded after the sum was taken.
  const tolerance = isWhole ? 0.5 : (lastPlace(value) * (1 + Math.sqrt(detected))) / 2;
  if (Math.abs(value - sum) > tolerance + PRECISION * Math.abs(sum)) return undefined;
  if (detected < 2 || value === 0) return 0;
  // Merely to be as large as many others together is unlikely.
  return bitsOf(Math.abs(value), tolerance, value) + Math.min(detected - 2, 6);
};

const matchMean: Match = (value, { count, sum, squares }) => {
  const mean = sum / count;
  const tolerance = lastPlace(value) / 2;
  if (!(Math.abs(value - mean) <= tolerance + PRECISION * Math.abs(mean))) return undefined;
  const deviation = Math.sqrt(Math.max(squares / count - mean ** 2, 0));
  // Skewed values crowd far more closely than their standard deviation says.
  return bitsOf(Math.min(deviation, Math.abs(mean) / 10), tolerance, value);
};

const matchDetected: Match = (value, { count, detected }) => {
  if (value !== detected) return undefined;
  return detected === 0 || detected === count ? 0 : Math.log2(detected);
};

const SUMMARIES = [
  { reason: "the sum of the others", match: matchSum },
  { reason: "the mean of the others", match: matchMean },
  { reason: "the number of the others that are not zero", match: matchDetected },
];

function bitsOf(range: number, tolerance: number, value: number): number {
  return Math.max(Math.log2(range / (2 * (tolerance + PRECISION * Math.abs(value)))), 0);
}

/** The unit of a number's last decimal. */
function lastPlace(value: number): number {
  for (let scale = 1; scale < 1e12; scale *= 10) if (Math.round(value * scale) / scale === value) return 1 / scale;
  return 1e-12;
}

/** That the line `at` is a summary of all the lines outside its group. */
interface Claim {
  at: number;
  group: number[];
  reason: string;
  match: Match;
}

/** The first summary that is found. Once it is set aside, another may show. */
export function findSummary(side: GridSide): Finding[] {
  const { count, across } = side;
  if (count < 3) return [];
  const candidates = likelySummaries(side);
  // Nearly always, the position with the largest values refutes every claim, and no line need be read.
  const trial = placeOfLargest(across.squares);
  const [atTrial] = across.lines([trial]);
  const claims = listClaims(side, candidates, trial, (at) => atTrial[at]);
  if (claims.length === 0) return [];

  const lines = new Map(side.lines(candidates).map((values, index) => [candidates[index], values]));
  const unnamed = side.where((at) => side.names[at] === "");
  const found = claims.find(({ at, group, match }) => {
    if (match === matchMean && isMidpoint(side, at)) return false;
    let bits = 0;
    for (let position = 0; position < across.count; position++) {
      const valueOf = (line: number): number => lines.get(line)?.[position] ?? NaN;
      const more = bitsFor(match, valueOf(at), restAt(side, group, position, valueOf));
      if (more === undefined) return false;
      bits += more;
    }
    const isAtEdge = at < group.length || at >= count - group.length;
    const tries = (isAtEdge ? 1 : count) * candidates.length ** (group.length - 1);
    // To lack the name that the others have is evidence too.
    const isOnlyUnnamed = unnamed.length <= MOST_TOGETHER && unnamed.length < count && unnamed.includes(at);
    // One of three variables is often made of the other two, as a final weight is of the first and the gain.
    if (count === 3 && !isOnlyUnnamed && !BOTH.test(side.names[at]) && !holdsFeatures(across)) return false;
    return bits >= Math.log2(tries) + (isOnlyUnnamed ? LEAST_BITS / 4 : LEAST_BITS);
  });
  return found ? [{ at: found.at, reason: found.reason }] : [];
}

/** Those that one position does not refute, the simplest first. `valueOf` gives a line's value there. */
function listClaims(side: GridSide, candidates: number[], position: number, valueOf: (at: number) => number): Claim[] {
  const claims: Claim[] = [];
  let groups: number[][] = [[]];
  for (let size = 1; size <= MOST_TOGETHER && side.count > 2 * size; size++) {
    groups = extended(groups, candidates);
    for (const group of groups) {
      const rest = restAt(side, group, position, valueOf);
      for (const at of group) {
        for (const { reason, match } of SUMMARIES) {
          if (bitsFor(match, valueOf(at), rest) !== undefined) claims.push({ at, group, reason, match });
        }
      }
    }
  }
  return claims;
}

/** The lines at the edges, the largest with those beside it, and those whose own totals are about what a summary's would be. */
function likelySummaries(side: GridSide): number[] {
  const { count, sums, detected, across } = side;
  const total = totalOf(sums);
  const largest = placeOfLargest(sums);
  const candidates = new Set([
    ...[0, 1, 2, count - 3, count - 2, count - 1],
    ...[-2, -1, 0, 1, 2].map((step) => largest + step),
    placeOfLargest(sums, largest),
    placeOfNearest(sums, total / count),
    placeOfNearest(sums, (total - sums[largest]) / (count - 1)),
    placeOfNearest(sums, totalOf(detected) - across.count),
  ]);
  return [...candidates].filter((at) => detected[at] > 0).sort((a, b) => a - b);
}

function placeOfNearest(values: Float64Array, target: number): number {
  let best = 0;
  for (let at = 1; at < values.length; at++) {
    if (Math.abs(values[at] - target) < Math.abs(values[best] - target)) best = at;
  }
  return best;
}

/** Each group with one more line, which comes after those that it has. */
function extended(groups: number[][], lines: number[]): number[][] {
  const larger: number[][] = [];
  for (const group of groups) {
    const last = group.at(-1) ?? -1;
    for (const line of lines) if (line > last) larger.push([...group, line]);
  }
  return larger;
}

/** The bits that a line's value adds to a claim, or nothing if it refutes it. */
function bitsFor(match: Match, value: number, rest: Rest): number | undefined {
  // A sum that has overflowed would be within its own tolerance of anything.
  return Number.isFinite(value) && Number.isFinite(rest.sum) ? match(value, rest) : 0;
}

function restAt({ across, count }: GridSide, group: number[], position: number, valueOf: (at: number) => number): Rest {
  const rest = {
    count: count - across.missing[position],
    sum: across.sums[position],
    squares: across.squares[position],
    detected: across.detected[position],
    isWhole: across.nonCounts[position] === 0,
  };
  for (const member of group) {
    const value = valueOf(member);
    if (!Number.isFinite(value)) continue;
    rest.count--;
    rest.sum -= value;
    rest.squares -= value * value;
    if (value !== 0) rest.detected--;
  }
  return rest;
}

/** The middle of an evenly spaced series is its mean too. */
function isMidpoint({ sums }: GridSide, at: number): boolean {
  return Math.abs(sums[at - 1] + sums[at + 1] - 2 * sums[at]) <= PRECISION * Math.abs(sums[at]);
}
