// The third phase: each part becomes a vertex of a coarser level, and starts there in the community that it lay in.
// Parts are numbered community by community, so that most neighbours are near each other in memory.
import { Pointer } from "../../support/pointer";
import { Task } from "../../support/task";
import { fetchEdges, Level, pairAt } from "./job";
import { addLink, Links } from "./links";
import { groupByLabel, PartsJob } from "./refine";


@unmanaged
class AggregateJob extends PartsJob {
  coarse: Level;
  /** Receives the edges of all vertices, and the most of any part. */
  extent: Pointer<i32>;
}

/** Numbers the parts from 0, and returns how many there are. Then `order` has their members, between the `bounds`. */
export function numberParts(job: AggregateJob): i32 {
  const level = job.level;
  const coarse = job.coarse;
  const vertices = level.vertices;
  const queue = job.queue;
  const part = job.part;
  const numbers = job.bounds;

  let parts = 0;
  for (let place = 0, label = -1, first = 0; place < vertices; place++) {
    const vertex = queue[place];
    // A community takes the number of its first part.
    if (level.community[vertex] != label) first = parts;
    label = level.community[vertex];
    coarse.community[parts] = first;
    coarse.ends[parts] = 0;
    numbers[place] = parts;
    parts += <i32>(part[vertex] == place);
  }
  for (let vertex = 0; vertex < vertices; vertex++) {
    part[vertex] = numbers[part[vertex]];
    coarse.ends[part[vertex]] += level.degreeOf(vertex);
  }
  groupByLabel(queue, vertices, part, job.order, job.bounds);

  // A part has room for all the edges of its members.
  let edges = 0;
  let widest = 0;
  for (let own = 0; own < parts; own++) {
    coarse.starts[own] = edges;
    edges += coarse.ends[own];
    widest = max(widest, coarse.ends[own]);
  }
  job.extent[0] = edges;
  job.extent[1] = widest;
  return parts;
}

/** Writes a part's strengths, and its edges from `filled` on. Returns where they end. */
function connectPart(job: AggregateJob, links: Links, own: i32, filled: i32): i32 {
  const level = job.level;
  const neighbors = level.neighbors;
  const weights = level.weights;
  const coarse = job.coarse;
  const part = job.part;

  const mask = links.open(coarse.ends[own], coarse.vertices);
  const table = links.first;
  let listEnd = table;
  let strength = f64x2.splat(0);
  for (let place = job.bounds[own], last = job.bounds[own + 1]; place < last; place++) {
    const member = job.order[place];
    strength = f64x2.add(strength, pairAt(level.strengths, member));
    for (let at = level.starts[member], end = level.ends[member]; at < end; at++) {
      listEnd = addLink(table, mask, listEnd, part[neighbors[at]], weights[at]);
    }
  }

  const coarseNeighbors = coarse.neighbors;
  const coarseWeights = coarse.weights;
  coarse.strengths.setVector(2 * own, strength);
  coarse.starts[own] = filled;
  for (let entry = table; entry != listEnd; entry = entry.after(1)) {
    const link = entry.listed;
    const other = link.label;
    const weight = link.take();
    coarseNeighbors[filled] = other;
    coarseWeights[filled] = <f32>weight;
    filled += (<i32>(other != own)) & (<i32>(weight > 0));
  }
  coarse.ends[own] = filled;
  return filled;
}

/** Items are parts. Scratch: `Links`. */
export function connectParts(job: AggregateJob, task: Task): void {
  const links = Links.at(task.scratch);
  const first = job.bounds[task.start];
  links.fetched = fetchEdges(job.level, job.order.from(first), job.bounds[task.end] - first);
  let filled = job.coarse.starts[task.start];
  for (let own = task.start; own < task.end; own++) filled = connectPart(job, links, own, filled);
}
