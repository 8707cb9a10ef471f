// The second phase: within each community, vertices merge along edges into well-connected parts. Each takes the best
// part, which is the paper's random choice as its θ tends to 0; the order of the visits supplies the chance.
import { Pointer } from "../../support/pointer";
import { addLink, addToPair, expectedWeight, LevelJob, pairAt } from "./job";


@unmanaged
export class PartsJob extends LevelJob {
  /** Each vertex's part. Until the parts are numbered, that is the vertex which founded it. */
  part: Pointer<i32>;
  /** Chains the members of a part, from its founder to -1. */
  nextMember: Pointer<i32>;
}


@unmanaged
class RefineJob extends PartsJob {
  /** The strengths of each part. */
  partTotals: Pointer<f64>;
  /** The weight between each part and the rest of its community. */
  boundary: Pointer<f64>;
}

/** Makes each vertex of a range a part of its own. */
export function startRefining(job: RefineJob): void {
  const edges = job.level.edges;
  const neighbors = edges.colIndices;
  const weights = edges.values;
  const community = job.level.community;
  for (let vertex = job.start; vertex < job.end; vertex++) {
    const own = community[vertex];
    let boundary = 0.0;
    for (let at = edges.rowPointers[vertex], end = edges.rowPointers[vertex + 1]; at < end; at++) {
      const neighbor = neighbors[at];
      if (neighbor != vertex && community[neighbor] == own) boundary += <f64>weights[at];
    }
    job.part[vertex] = vertex;
    job.nextMember[vertex] = -1;
    job.boundary[vertex] = boundary;
    job.partTotals.setVector(2 * vertex, pairAt(job.level.strengths, vertex));
  }
}


@inline
function isWellConnected(job: RefineJob, part: i32, communityTotal: v128): bool {
  const total = pairAt(job.partTotals, part);
  return job.boundary[part] >= expectedWeight(total, f64x2.sub(communityTotal, total), job.penalty);
}

/** Lets each vertex in a range of the order join a part, if it is still alone. */
export function refineVertices(job: RefineJob): void {
  const edges = job.level.edges;
  const neighbors = edges.colIndices;
  const weights = edges.values;
  const community = job.level.community;
  const part = job.part;
  const nextMember = job.nextMember;
  const links = job.links;
  const linked = job.linked;

  for (let place = job.start; place < job.end; place++) {
    const vertex = job.order[place];
    const own = community[vertex];
    const communityTotal = pairAt(job.totals, own);
    if (nextMember[vertex] >= 0 || !isWellConnected(job, vertex, communityTotal)) continue;

    let count = 0;
    for (let at = edges.rowPointers[vertex], end = edges.rowPointers[vertex + 1]; at < end; at++) {
      const neighbor = neighbors[at];
      if (neighbor == vertex || community[neighbor] != own || weights[at] == 0) continue;
      count = addLink(links, linked, count, part[neighbor], weights[at]);
    }

    const strength = pairAt(job.level.strengths, vertex);
    let best = vertex;
    let bestGain = 0.0;
    let bestLink = 0.0;
    for (let i = 0; i < count; i++) {
      const candidate = linked[i];
      const gain = links[candidate] - expectedWeight(strength, pairAt(job.partTotals, candidate), job.penalty);
      if (gain >= bestGain && isWellConnected(job, candidate, communityTotal)) {
        best = candidate;
        bestGain = gain;
        bestLink = links[candidate];
      }
      links[candidate] = 0;
    }
    if (best == vertex) continue;

    part[vertex] = best;
    nextMember[vertex] = nextMember[best];
    nextMember[best] = vertex;
    addToPair(job.partTotals, best, strength);
    job.boundary[best] += job.boundary[vertex] - 2.0 * bestLink;
  }
}
