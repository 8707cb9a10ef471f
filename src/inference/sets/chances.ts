// How often a random set of the same size scores as a gene set does: by shuffles, and beyond their reach by multilevel
// splitting. A "height" is a score without its sign. A "climb" is one run of splitting, for the sets of one size and
// sign, in which random sets (the "climbers") are bred towards greater heights. See assembly/enrichment/split.ts.
import * as kernels from "#generated/kernels";
import {
  CLIMB_BYTES,
  CLIMBERS,
  DEALER_HEADER_BYTES,
  HISTOGRAMS_LENGTH,
  HITS_HEADER_BYTES,
  HITS_PADDING,
} from "#generated/kernels";
import type { Steps } from "../../core/index.js";
import { sortPartly, sumOf } from "../../describe/index.js";
import { type Scope, type Span, withScopeSteps } from "../../engine/index.js";

const SHUFFLES = 20_000;
const SHUFFLES_PER_TASK = 100;

/** Fewer shuffles than this that reach a score tell its chance less well than splitting does. */
const FEWEST_REACHING = 20;

/** How many shuffles reach the base of a climb. */
const REACHING_BASE = 120;

/** No p-value is given as less. Each halving takes as long as the last, and nothing hangs on one so small. */
export const LEAST_P_VALUE = 1e-50;

/** The kernels' scores are float32, and a tie counts as reaching. */
const ROUNDING = 1e-6;

export interface Observed {
  size: number;
  score: number;
}

export interface Chances {
  /** Each score over the mean size of the random scores of its sign. */
  normalizedScore: Float64Array;
  /** Among the random scores of that sign, the share that are as far from 0. */
  pValue: Float64Array;
}

/** The sets of one size and sign, which have the same random scores. */
interface Side {
  signedSize: number;
  /** From the nearest to 0 outwards. */
  sets: number[];
}

/** Splitting only has to tell how much rarer the sets' scores are than a base, whose p-value the shuffles know. */
interface Climb extends Side {
  base: { height: number; pValue: number };
}

interface Ranking {
  weights: Span<Int32Array>;
  genes: number;
  seed: number;
}

/** `weights` are those of the ranked genes, each at least 1. */
export function chancesOf(caller: string, weights: Int32Array, observed: Observed[], seed: number): Steps<Chances> {
  return withScopeSteps(caller, function* (scope) {
    const ranking = { weights: scope.upload(Int32Array, weights), genes: weights.length, seed: seed >>> 0 };
    const sizes = [...new Set(observed.map(({ size }) => size))].sort((a, b) => a - b);
    const random = yield* sampleScores(scope, ranking, sizes);

    const targets = observed.map(({ score }) => Math.abs(score) - ROUNDING);
    const [normalizedScore, pValue] = [new Float64Array(observed.length), new Float64Array(observed.length)];
    const climbs: Climb[] = [];
    for (const { signedSize, sets } of sidesOf(observed)) {
      const row = sizes.indexOf(Math.abs(signedSize));
      const heights = heightsOf(random.view.subarray(row * SHUFFLES, (row + 1) * SHUFFLES), Math.sign(signedSize));
      // The set itself counts as one of the shuffles, so nothing is divided by 0.
      const share = (reaching: number): number => (reaching + 1) / (heights.length + 1);
      const total = sumOf(heights);
      const unreached: number[] = [];
      for (const set of sets) {
        const { score } = observed[set];
        const reaching = countFrom(heights, targets[set]);
        normalizedScore[set] = score / ((total + Math.abs(score)) / (heights.length + 1));
        pValue[set] = share(reaching);
        if (reaching < FEWEST_REACHING) unreached.push(set);
      }
      if (unreached.length === 0) continue;
      const height = Math.min(baseOf(heights), targets[unreached[0]]);
      climbs.push({ signedSize, sets: unreached, base: { height, pValue: share(countFrom(heights, height)) } });
    }

    for (const [set, p] of yield* climbScores(scope, ranking, climbs, targets)) {
      pValue[set] = Math.max(LEAST_P_VALUE, p);
    }
    return { normalizedScore, pValue };
  });
}

function sidesOf(observed: Observed[]): Side[] {
  const sides = new Map<number, Side>();
  const outwards = [...observed.keys()].sort((a, b) => Math.abs(observed[a].score) - Math.abs(observed[b].score));
  for (const set of outwards) {
    const signedSize = observed[set].score < 0 ? -observed[set].size : observed[set].size;
    if (!sides.has(signedSize)) sides.set(signedSize, { signedSize, sets: [] });
    sides.get(signedSize)?.sets.push(set);
  }
  return [...sides.values()];
}

/** The scores of one sign, without it. */
function heightsOf(scores: Float32Array, sign: number): Float64Array {
  const heights = new Float64Array(scores.length);
  let count = 0;
  for (let at = 0; at < scores.length; at++) {
    heights[count] = sign * scores[at];
    count += Number(heights[count] > 0);
  }
  return heights.subarray(0, count);
}

function countFrom(heights: Float64Array, least: number): number {
  let count = 0;
  for (let at = 0; at < heights.length; at++) count += Number(heights[at] >= least);
  return count;
}

/** It reorders the heights. */
function baseOf(heights: Float64Array): number {
  const place = heights.length - REACHING_BASE;
  if (place < 0) return 0;
  sortPartly(heights, [place]);
  return heights[place] - ROUNDING;
}

/** A row of random scores for each of the rising `sizes`. */
function* sampleScores(scope: Scope, ranking: Ranking, sizes: number[]): Steps<Span<Float32Array>> {
  const largest = sizes[sizes.length - 1];
  const scores = scope.reserve(Float32Array, sizes.length * SHUFFLES);
  const job = {
    ...ranking,
    sizes: scope.upload(Int32Array, sizes),
    sizeCount: sizes.length,
    shuffles: SHUFFLES,
    scores,
  };
  yield* scope.parallelSteps("shuffle", kernels.sampleScores, job, {
    items: SHUFFLES,
    grain: SHUFFLES_PER_TASK,
    work: SHUFFLES * sizes.reduce((work, size) => work + 4 * size, 200 * largest),
    scratchBytes: scratchBytes(ranking.genes, 2, largest),
  });
  return scores;
}

/** The p-value of each set of the climbs. */
function* climbScores(scope: Scope, ranking: Ranking, climbs: Climb[], targets: number[]): Steps<[number, number][]> {
  if (climbs.length === 0) return [];
  // The longest go first, so that no thread is left with one at the end.
  climbs.sort((a, b) => Math.abs(b.signedSize) - Math.abs(a.signedSize));
  const signedSizes = climbs.map(({ signedSize }) => signedSize);
  const heights = climbs.flatMap(({ base, sets }) => [base.height, ...sets.map((set) => targets[set])]);
  const starts = [0];
  for (const { sets } of climbs) starts.push(starts[starts.length - 1] + 1 + sets.length);
  const job = {
    ...ranking,
    signedSizes: scope.upload(Int32Array, signedSizes),
    starts: scope.upload(Int32Array, starts),
    targets: scope.upload(Float64Array, heights),
    leastChance: LEAST_P_VALUE / SHUFFLES,
    chances: scope.reserve(Float64Array, heights.length),
  };
  const largest = Math.abs(climbs[0].signedSize);
  yield* scope.parallelSteps("split", kernels.climbScores, job, {
    items: climbs.length,
    grain: 1,
    work: climbs.length * CLIMBERS * 1000 * (100 + largest),
    scratchBytes: CLIMB_BYTES + scratchBytes(ranking.genes, CLIMBERS + 1, largest),
  });
  return climbs.flatMap(({ base, sets }, climb) => {
    const [ofBase, ...ofSets] = job.chances.view.subarray(starts[climb], starts[climb + 1]);
    return sets.map((set, at): [number, number] => [set, (base.pValue * ofSets[at]) / ofBase]);
  });
}

/** For the kernels' `Dealer`, which shuffles the genes, and so many sets of this size. */
function scratchBytes(genes: number, sets: number, size: number): number {
  const dealer = DEALER_HEADER_BYTES + 20 * genes + 4 * HISTOGRAMS_LENGTH;
  return dealer + sets * (HITS_HEADER_BYTES + 8 * (size + HITS_PADDING));
}
