// The first phase: single vertices move to the community that suits them best.
import { Pointer } from "../../support/pointer";
import { addLink, addToPair, expectedWeight, LevelJob, pairAt } from "./job";

/** A move must gain this share of the vertex's strength, so that rounding cannot send it back and forth. */
const LEAST_GAIN = 1e-9;


@unmanaged
class MoveJob extends LevelJob {
  /** The number of vertices in each community. */
  sizes: Pointer<i32>;
  /** A stack of the labels that no vertex has. Its height is in the first place. */
  unused: Pointer<i32>;
  /** Whether a vertex has yet to be visited since a neighbour last moved. */
  pending: Pointer<u8>;
}


@inline
function release(unused: Pointer<i32>, label: i32): void {
  unused[0] += 1;
  unused[unused[0]] = label;
}

export function startMoving(job: MoveJob): void {
  const vertices = job.level.edges.rows;
  job.totals.clear(2 * vertices);
  job.sizes.clear(vertices);
  for (let vertex = 0; vertex < vertices; vertex++) {
    const label = job.level.community[vertex];
    addToPair(job.totals, label, pairAt(job.level.strengths, vertex));
    job.sizes[label] += 1;
    job.pending[vertex] = 1;
  }
  job.unused[0] = 0;
  for (let label = 0; label < vertices; label++) {
    if (job.sizes[label] == 0) release(job.unused, label);
  }
}

/** The best community for a vertex that has been taken out of the totals. An empty one gains nothing. */
@inline
function chooseCommunity(job: MoveJob, vertex: i32, own: i32, strength: v128): i32 {
  const edges = job.level.edges;
  const neighbors = edges.colIndices;
  const weights = edges.values;
  const community = job.level.community;
  const totals = job.totals;
  const links = job.links;
  const linked = job.linked;
  const penalty = job.penalty;

  let count = 0;
  for (let at = edges.rowPointers[vertex], end = edges.rowPointers[vertex + 1]; at < end; at++) {
    const neighbor = neighbors[at];
    if (neighbor != vertex && weights[at] > 0) count = addLink(links, linked, count, community[neighbor], weights[at]);
  }

  const margin = LEAST_GAIN * (f64x2.extract_lane(strength, 0) + f64x2.extract_lane(strength, 1));
  let best = own;
  let bestGain = margin + links[own] - expectedWeight(strength, pairAt(totals, own), penalty);
  for (let i = 0; i < count; i++) {
    const label = linked[i];
    const gain = links[label] - expectedWeight(strength, pairAt(totals, label), penalty);
    links[label] = 0;
    if (gain > bestGain) {
      best = label;
      bestGain = gain;
    }
  }
  if (bestGain >= 0 || job.sizes[own] == 1) return best;
  job.unused[0] -= 1;
  return job.unused[job.unused[0] + 1];
}

/** Visits the pending vertices in a range of the order. Returns how many moved. */
export function moveVertices(job: MoveJob): i32 {
  const edges = job.level.edges;
  const neighbors = edges.colIndices;
  const community = job.level.community;
  const order = job.order;
  const pending = job.pending;

  let moved = 0;
  for (let place = job.start, last = job.end; place < last; place++) {
    const vertex = order[place];
    if (!pending[vertex]) continue;
    pending[vertex] = 0;

    const own = community[vertex];
    const strength = pairAt(job.level.strengths, vertex);
    addToPair(job.totals, own, f64x2.neg(strength));
    const best = chooseCommunity(job, vertex, own, strength);
    addToPair(job.totals, best, strength);
    if (best == own) continue;

    moved++;
    community[vertex] = best;
    job.sizes[best] += 1;
    job.sizes[own] -= 1;
    if (job.sizes[own] == 0) release(job.unused, own);
    for (let at = edges.rowPointers[vertex], end = edges.rowPointers[vertex + 1]; at < end; at++) {
      const neighbor = neighbors[at];
      pending[neighbor] |= <u8>(community[neighbor] != best);
    }
  }
  return moved;
}
