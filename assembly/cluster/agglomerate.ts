// Agglomerative clustering by the updates of Lance and Williams (1967). Merges are made closest first, from a list of
// each cluster's nearest later one that is refreshed lazily, as in Müllner (2011), "Modern hierarchical, agglomerative
// clustering algorithms". That order decides ties and rounding as R does. It takes quadratic time on all but contrived
// distances, and on those the rest is left to a nearest-neighbour chain, which always does.
import { rowOffset } from "../distance/triangle";
import { Pointer } from "../support/pointer";
import { Task } from "../support/task";

/** In the order of `LINKAGES` in src/explore/cluster/tree/hclust.ts. Those from `CENTROID` on can merge below an earlier merge. */
const SINGLE = 0;
const COMPLETE = 1;
const AVERAGE = 2;
const MCQUITTY = 3;
const WARD = 4;
const WARD_SQUARED = 5;
const CENTROID = 6;

/** In place of a nearest cluster that has been merged away. */
const STALE = -1;

/** Searches for each row after which the list counts as failing. Real data need two to five. */
const PATIENCE = 32;

const LOOKAHEAD = 64;


@unmanaged
class Tally {
  merges: i32;
  searches: i32;
  chainLength: i32;
  /** How many of the merges were made closest first. The others must be sorted. */
  orderedMerges: i32;
  /** Written only so that the reads of `fetchAhead` are not optimised away. */
  fetched: i32;
}

/** A cluster goes by its first row. */
@unmanaged
class ForestJob {
  size: i32;
  linkage: i32;
  /** The triangle. The distance from a living cluster to a dead one is infinite. */
  distances: Pointer<f64>;
  /** The living clusters, in order. */
  living: Pointer<i32>;
  members: Pointer<f64>;
  /** Each cluster's nearest later one and the distance to it; if `STALE`, at most that distance. */
  nearest: Pointer<i32>;
  gaps: Pointer<f64>;
  /** Whether a cluster before the nearest has since become just as near. */
  tied: Pointer<u8>;
  chain: Pointer<i32>;
  /** Whether a cluster is on the chain behind its tip. */
  chained: Pointer<u8>;
  /** The two clusters and the height of each merge. */
  pairs: Pointer<i32>;
  heights: Pointer<f64>;
  /** A `Tally`. */
  tally: Pointer<i32>;
  /** How many merges a call makes. */
  batch: i32;
}

/** The index of the first least value from `start` up to `end`, a range that is not empty. */
function firstLeast(values: Pointer<f64>, start: i32, end: i32): i32 {
  let least = Infinity;
  let found = start;
  for (let block = start; block < end; block += 8) {
    if (block + 8 <= end) {
      const front = f64x2.pmin(values.vector(block), values.vector(block + 2));
      const back = f64x2.pmin(values.vector(block + 4), values.vector(block + 6));
      if (!v128.any_true(f64x2.lt(f64x2.pmin(front, back), f64x2.splat(least)))) continue;
    }
    for (let at = block; at < min(block + 8, end); at++) {
      if (values[at] >= least) continue;
      least = values[at];
      found = at;
    }
  }
  return found;
}

/** Indexed by any later cluster. */
@inline
function distancesFrom(job: ForestJob, cluster: i32): Pointer<f64> {
  return job.distances.from(rowOffset(job.size, cluster));
}


@inline
function between(job: ForestJob, a: i32, b: i32): f64 {
  return distancesFrom(job, min(a, b))[max(a, b)];
}

function findNearest(job: ForestJob, cluster: i32): void {
  const distances = distancesFrom(job, cluster);
  const nearest = firstLeast(distances, cluster + 1, job.size);
  job.nearest[cluster] = nearest;
  job.gaps[cluster] = distances[nearest];
  job.tied[cluster] = 0;
}

/** Makes each row a cluster. Items are rows. */
export function plantForest(job: ForestJob, task: Task): void {
  for (let row = task.start; row < task.end; row++) {
    const distances = distancesFrom(job, row);
    if (job.linkage == WARD_SQUARED) {
      for (let other = row + 1; other < job.size; other++) distances[other] *= distances[other];
    }
    job.living[row] = row;
    job.members[row] = 1.0;
    if (row + 1 < job.size) findNearest(job, row);
    else job.gaps[row] = Infinity;
  }
}

/** The distance from a cluster of `size` rows to the union of two others, which are `height` apart. */
@inline
function link(linkage: i32, toA: f64, toB: f64, height: f64, sizeA: f64, sizeB: f64, size: f64): f64 {
  switch (linkage) {
    case SINGLE:
      return min(toA, toB);
    case COMPLETE:
      return max(toA, toB);
    case AVERAGE:
      return (sizeA * toA + sizeB * toB) / (sizeA + sizeB);
    case MCQUITTY:
      return (toA + toB) / 2.0;
    case WARD:
    case WARD_SQUARED:
      return ((sizeA + size) * toA + (sizeB + size) * toB - size * height) / (sizeA + sizeB + size);
    case CENTROID:
      return (sizeA * toA + sizeB * toB - (sizeA * sizeB * height) / (sizeA + sizeB)) / (sizeA + sizeB);
    default:
      return (toA + toB - height / 2.0) / 2.0;
  }
}

/**
 * Reads the distances from some living clusters to `a` and `b`, so that they are in the cache. Each is on a page of
 * its own, and only in a loop this short does the processor wait for many at once. WebAssembly has no prefetch.
 */
function fetchAhead(job: ForestJob, start: i32, count: i32, a: i32, b: i32): void {
  const size = job.size;
  const living = job.living;
  const distances = job.distances.cast<i64>();
  let bits: i64 = 0;
  for (let at = start, end = min(start + LOOKAHEAD, count); at < end; at++) {
    const other = living[at];
    if (other >= b) break;
    const from = distances.from(rowOffset(size, other));
    bits |= from[other < a ? a : b] | from[b];
  }
  changetype<Tally>(job.tally).fetched = <i32>bits;
}

/** Merges cluster `b` into the earlier cluster `a`. */
function merge(job: ForestJob, tally: Tally, a: i32, b: i32): void {
  const size = job.size;
  const linkage = job.linkage;
  const distances = job.distances;
  const living = job.living;
  const members = job.members;
  const nearest = job.nearest;
  const gaps = job.gaps;
  const fromA = distancesFrom(job, a);
  const fromB = distancesFrom(job, b);
  const height = fromA[b];
  const sizeA = members[a];
  const sizeB = members[b];
  const count = size - tally.merges;

  let at = 0;
  for (; living[at] < a; at++) {
    if (at % LOOKAHEAD == 0) fetchAhead(job, at, count, a, b);
    const other = living[at];
    const from = distances.from(rowOffset(size, other));
    const linked = link(linkage, from[a], from[b], height, sizeA, sizeB, members[other]);
    from[a] = linked;
    from[b] = Infinity;
    const lostNearest = nearest[other] == a || nearest[other] == b;
    if (linked < gaps[other] || (lostNearest && linked == gaps[other] && !job.tied[other])) {
      nearest[other] = a;
      gaps[other] = linked;
    } else if (lostNearest) nearest[other] = STALE;
    else if (linked == gaps[other] && a < nearest[other]) job.tied[other] = 1;
  }
  for (at++; living[at] < b; at++) {
    if (at % LOOKAHEAD == 0) fetchAhead(job, at, count, a, b);
    const other = living[at];
    const from = distances.from(rowOffset(size, other));
    fromA[other] = link(linkage, fromA[other], from[b], height, sizeA, sizeB, members[other]);
    from[b] = Infinity;
    if (nearest[other] == b) nearest[other] = STALE;
  }
  for (at++; at < count; at++) {
    const other = living[at];
    fromA[other] = link(linkage, fromA[other], fromB[other], height, sizeA, sizeB, members[other]);
    living[at - 1] = other;
  }

  fromA[b] = Infinity;
  gaps[b] = Infinity;
  members[a] = sizeA + sizeB;
  job.pairs[2 * tally.merges] = a;
  job.pairs[2 * tally.merges + 1] = b;
  job.heights[tally.merges++] = height;
}

function mergeClosest(job: ForestJob, tally: Tally): void {
  let cluster = firstLeast(job.gaps, 0, job.size);
  for (; job.nearest[cluster] == STALE; tally.searches++) {
    findNearest(job, cluster);
    cluster = firstLeast(job.gaps, 0, job.size);
  }
  merge(job, tally, cluster, job.nearest[cluster]);
  findNearest(job, cluster);
  tally.orderedMerges++;
  if (job.linkage != SINGLE) return;

  // Single linkage makes new ties as it merges, so which of them R takes depends on searching at once.
  for (let at = 0; at < job.size - tally.merges; at++) {
    if (job.nearest[job.living[at]] != STALE) continue;
    findNearest(job, job.living[at]);
    tally.searches++;
  }
}

/** Follows nearest neighbours until two are each other's, and merges those. */
function mergeMutual(job: ForestJob, tally: Tally): void {
  const chain = job.chain;
  if (tally.chainLength == 0) chain[tally.chainLength++] = job.living[0];
  // Each link is shorter than the last and leads off the chain, so the chain ends.
  while (true) {
    const tip = chain[tally.chainLength - 1];
    const previous = tally.chainLength > 1 ? chain[tally.chainLength - 2] : -1;
    let next = previous;
    let least = previous < 0 ? Infinity : between(job, tip, previous);
    for (let at = 0; at < job.size - tally.merges; at++) {
      const other = job.living[at];
      if (other == tip || job.chained[other] || between(job, tip, other) >= least) continue;
      least = between(job, tip, other);
      next = other;
    }
    if (next == previous) {
      tally.chainLength -= 2;
      job.chained[previous] = 0;
      if (tally.chainLength > 0) job.chained[chain[tally.chainLength - 1]] = 0;
      merge(job, tally, min(tip, next), max(tip, next));
      return;
    }
    job.chained[tip] = 1;
    chain[tally.chainLength++] = next;
  }
}

/** Makes a batch of merges, and returns how many have been made closest first so far. */
export function mergeClusters(job: ForestJob): i32 {
  const tally = changetype<Tally>(job.tally);
  const end = min(tally.merges + job.batch, job.size - 1);
  while (tally.merges < end) {
    if (job.linkage >= CENTROID || tally.searches <= PATIENCE * job.size) mergeClosest(job, tally);
    else mergeMutual(job, tally);
  }
  return tally.orderedMerges;
}
