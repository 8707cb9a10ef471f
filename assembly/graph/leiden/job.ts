// Traag, Waltman and van Eck (2019), "From Louvain to Leiden: guaranteeing well-connected communities", with the
// modularity of Leicht and Newman (2008), of which the undirected one is a special case.
import { sumLanesF64 } from "../../support/lanes";
import { Pointer } from "../../support/pointer";

/** The graph, or one whose vertices stand for connected sets of its vertices. */
@unmanaged
export class Level {
  vertices: i32;
  /** Where each vertex's edges start and end. There may be gaps, so that threads can write the rows at once. */
  starts: Pointer<i32>;
  ends: Pointer<i32>;
  neighbors: Pointer<i32>;
  /** Symmetric: the weight between two vertices, whichever way it points. Loops and zeros count for nothing. */
  weights: Pointer<f32>;
  /** A pair for each vertex: the weight that leaves it and the weight that enters it. */
  strengths: Pointer<f64>;
  /** Each vertex's label, which is below the number of vertices. */
  community: Pointer<i32>;


  @inline
  degreeOf(vertex: i32): i32 {
    return this.ends[vertex] - this.starts[vertex];
  }
}

/** What the three phases share. */
@unmanaged
export class LevelJob {
  level: Level;
  /** The resolution over the total weight. */
  penalty: f64;
  /** The vertices, in random order. */
  order: Pointer<i32>;
  /** The strengths of each community. */
  totals: Pointer<f64>;
}


@inline
export function pairAt(pairs: Pointer<f64>, index: i32): v128 {
  return pairs.vector(2 * index);
}


@inline
export function addToPair(pairs: Pointer<f64>, index: i32, pair: v128): void {
  pairs.setVector(2 * index, f64x2.add(pairAt(pairs, index), pair));
}

/** The weight that has to join two sets of these strengths for their union to be as good as they are apart. */
@inline
export function expectedWeight(first: v128, second: v128, penalty: f64): f64 {
  return penalty * sumLanesF64(f64x2.mul(first, f64x2.shuffle(second, second, 1, 0)));
}

/** The weight, or else zero. A branch here could not be predicted. */
@inline
export function weightIf(condition: bool, weights: Pointer<f32>, at: i32): f32 {
  return reinterpret<f32>(weights.cast<i32>()[at] & -(<i32>condition));
}

/** The weight from a vertex to the others whose labels are from `first` up to `end`. */
@inline
export function weightTo(level: Level, vertex: i32, labels: Pointer<i32>, first: i32, end: i32): f64 {
  const neighbors = level.neighbors;
  const weights = level.weights;
  let sum = 0.0;
  for (let at = level.starts[vertex], last = level.ends[vertex]; at < last; at++) {
    const neighbor = neighbors[at];
    const isAmong = <u32>(labels[neighbor] - first) < <u32>(end - first);
    sum += <f64>weightIf(<bool>((<i32>isAmong) & (<i32>(neighbor != vertex))), weights, at);
  }
  return sum;
}

/** How many vertices' edges are fetched at once. */
export const FETCHED_TOGETHER = 64;

/**
 * Brings the edges of some vertices into the cache, since WebAssembly has no instruction for that. Here the misses
 * overlap, where the real work would wait for each in turn. The result is only to be stored, so that the loads stay.
 */
export function fetchEdges(level: Level, vertices: Pointer<i32>, count: i32): i32 {
  const neighbors = level.neighbors;
  const weights = level.weights.cast<i32>();
  const strengths = level.strengths;
  let fetched = 0;
  for (let i = 0; i < count; i++) {
    const start = level.starts[vertices[i]];
    const end = level.ends[vertices[i]];
    if (start == end) continue;
    const middle = (start + end) >>> 1;
    fetched ^= neighbors[start] ^ neighbors[middle] ^ neighbors[end - 1];
    fetched ^= weights[start] ^ weights[middle] ^ weights[end - 1] ^ strengths.from(2 * vertices[i]).cast<i32>()[0];
  }
  return fetched;
}
