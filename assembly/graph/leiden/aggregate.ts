// The third phase: each part becomes a vertex of a coarser level, and starts there in the community that it lay in.
import { Pointer } from "../../support/pointer";
import { addLink, Level, pairAt } from "./job";
import { PartsJob } from "./refine";


@unmanaged
class AggregateJob extends PartsJob {
  coarse: Level;
  /** The first member of each part. */
  founders: Pointer<i32>;
}

/** Numbers the parts from 0, fills in all of the coarse level but its edges, and returns the number of parts. */
export function numberParts(job: AggregateJob): i32 {
  const vertices = job.level.edges.rows;
  // A community takes the number of its first part.
  const renamed = job.linked;
  for (let label = 0; label < vertices; label++) renamed[label] = -1;

  let parts = 0;
  for (let vertex = 0; vertex < vertices; vertex++) {
    // A member that is already numbered cannot pass for a founder, since its number is below its index.
    if (job.part[vertex] != vertex) continue;
    let strength = f64x2.splat(0);
    for (let member = vertex; member >= 0; member = job.nextMember[member]) {
      job.part[member] = parts;
      strength = f64x2.add(strength, pairAt(job.level.strengths, member));
    }
    const label = job.level.community[vertex];
    if (renamed[label] < 0) renamed[label] = parts;
    job.coarse.community[parts] = renamed[label];
    job.coarse.strengths.setVector(2 * parts, strength);
    job.founders[parts++] = vertex;
  }
  job.coarse.edges.rowPointers[0] = 0;
  return parts;
}

/** Writes the edges of a range of parts, after those of the parts before. */
export function connectParts(job: AggregateJob): void {
  const edges = job.level.edges;
  const neighbors = edges.colIndices;
  const weights = edges.values;
  const coarse = job.coarse.edges;
  const part = job.part;
  const links = job.links;
  const linked = job.linked;

  for (let own = job.start; own < job.end; own++) {
    let count = 0;
    for (let member = job.founders[own]; member >= 0; member = job.nextMember[member]) {
      for (let at = edges.rowPointers[member], end = edges.rowPointers[member + 1]; at < end; at++) {
        if (weights[at] > 0) count = addLink(links, linked, count, part[neighbors[at]], weights[at]);
      }
    }
    let filled = coarse.rowPointers[own];
    for (let i = 0; i < count; i++) {
      const other = linked[i];
      if (other != own) {
        coarse.colIndices[filled] = other;
        coarse.values[filled++] = <f32>links[other];
      }
      links[other] = 0;
    }
    coarse.rowPointers[own + 1] = filled;
  }
}
