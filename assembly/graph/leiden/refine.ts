// The second phase: within each community, vertices merge along edges into well-connected parts. Each takes the best
// part, which is the paper's random choice as its θ tends to 0; the order of the visits supplies the chance.
// Communities do not affect each other here, so threads share them out.
import { Pointer } from "../../support/pointer";
import { Task } from "../../support/task";
import { addToPair, expectedWeight, FETCHED_TOGETHER, fetchEdges, LevelJob, pairAt, weightTo } from "./job";
import { addLink, findLink, Links } from "./links";

/** As a boundary: the part is a single vertex. Such a one is well connected, or the first phase would have moved it. */
const ALONE = -Infinity;


@unmanaged
export class PartsJob extends LevelJob {
  /** The vertices, community by community. */
  queue: Pointer<i32>;
  /** Each vertex's part. Until the parts are numbered, that is its founder's place in the queue. */
  part: Pointer<i32>;
  /** Workspace of a number for each vertex, and one more. */
  bounds: Pointer<i32>;
}


@unmanaged
class RefineJob extends PartsJob {
  /** The strengths of each part. */
  partTotals: Pointer<f64>;
  /** The weight between each part and the rest of its community. */
  boundary: Pointer<f64>;
}

/** Sorts vertices by their labels, stably. Those of label `i` end up from `bounds[i]` up to `bounds[i + 1]`. */
export function groupByLabel(
  vertices: Pointer<i32>,
  count: i32,
  labels: Pointer<i32>,
  grouped: Pointer<i32>,
  bounds: Pointer<i32>,
): void {
  bounds.clear(count + 1);
  for (let vertex = 0; vertex < count; vertex++) bounds[labels[vertex]] += 1;
  for (let label = 0; label < count; label++) bounds[label + 1] += bounds[label];
  for (let place = count - 1; place >= 0; place--) {
    const label = labels[vertices[place]];
    bounds[label] -= 1;
    grouped[bounds[label]] = vertices[place];
  }
}

/** Fills the queue, and makes each vertex a part of its own. */
export function startRefining(job: RefineJob): void {
  const vertices = job.level.vertices;
  groupByLabel(job.order, vertices, job.level.community, job.queue, job.bounds);
  for (let place = 0; place < vertices; place++) {
    const vertex = job.queue[place];
    job.part[vertex] = place;
    job.partTotals.setVector(2 * place, pairAt(job.level.strengths, vertex));
    job.boundary[place] = ALONE;
  }
}


@inline
function isWellConnected(job: RefineJob, part: i32, communityTotal: v128): bool {
  const total = pairAt(job.partTotals, part);
  const boundary = job.boundary[part];
  return boundary == ALONE || boundary >= expectedWeight(total, f64x2.sub(communityTotal, total), job.penalty);
}

function joinBestPart(job: RefineJob, links: Links, place: i32): void {
  const level = job.level;
  const neighbors = level.neighbors;
  const weights = level.weights;
  const part = job.part;
  const partTotals = job.partTotals;
  const penalty = job.penalty;
  const vertex = job.queue[place];
  const own = level.community[vertex];
  const first = job.bounds[own];
  const size = job.bounds[own + 1] - first;

  const mask = links.open(level.degreeOf(vertex), level.vertices);
  const table = links.first;
  let listEnd = table;
  for (let at = level.starts[vertex], end = level.ends[vertex]; at < end; at++) {
    // An edge that leaves the community counts as a loop. Whatever another thread does to its far end, that stays outside.
    const other = part[neighbors[at]];
    listEnd = addLink(table, mask, listEnd, select<i32>(other, place, <u32>(other - first) < <u32>size), weights[at]);
  }

  findLink(table, mask, place).weight = 0.0;
  const strength = pairAt(partTotals, place);
  const communityTotal = pairAt(job.totals, own);
  let within = 0.0;
  let best = place;
  let bestGain = 0.0;
  let bestWeight = 0.0;
  for (let entry = table; entry != listEnd; entry = entry.after(1)) {
    const link = entry.listed;
    const other = link.label;
    const weight = link.take();
    within += weight;
    if (weight <= bestGain) continue;
    const gain = weight - expectedWeight(strength, pairAt(partTotals, other), penalty);
    if (gain < bestGain || !isWellConnected(job, other, communityTotal)) continue;
    best = other;
    bestGain = gain;
    bestWeight = weight;
  }
  if (best == place) return;

  if (job.boundary[best] == ALONE) job.boundary[best] = weightTo(level, job.queue[best], part, first, first + size);
  job.boundary[best] += within - 2.0 * bestWeight;
  addToPair(partTotals, best, strength);
  part[vertex] = best;
}

/** Items are places in the queue, and a task takes the communities that start at its own. Scratch: `Links`. */
export function refineCommunities(job: RefineJob, task: Task): void {
  const links = Links.at(task.scratch);
  const community = job.level.community;
  const queue = job.queue;
  const start = task.start == 0 ? 0 : job.bounds[community[queue[task.start - 1]] + 1];
  const end = job.bounds[community[queue[task.end - 1]] + 1];
  for (let place = start; place < end; place++) {
    if ((place - start) % FETCHED_TOGETHER == 0) {
      links.fetched = fetchEdges(job.level, queue.from(place), min(FETCHED_TOGETHER, end - place));
    }
    if (job.boundary[place] == ALONE) joinBestPart(job, links, place);
  }
}
