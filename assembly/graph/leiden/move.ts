// The first phase: single vertices move to the community that suits them best. A large level goes in rounds. All threads
// propose the moves of a round, and one makes them in order, choosing again where an earlier move has changed the facts.
// So every move is a gain, whatever the number of threads.
import { sumLanesF64 } from "../../support/lanes";
import { Pointer } from "../../support/pointer";
import { indexBelow, nextState, scramble } from "../../support/random";
import { Task } from "../../support/task";
import { addToPair, expectedWeight, fetchEdges, LevelJob, pairAt, weightIf, weightTo } from "./job";
import { addLink, findLink, Links } from "./links";

/** A move must gain this share of the vertex's strength, so that rounding cannot send it back and forth. */
const LEAST_GAIN = 1e-9;

/** Vertices are shuffled in blocks whose edges stay in the cache. */
const SHUFFLED_TOGETHER = 2048;

/** Since a vertex was last looked at: a neighbour has moved; one has moved to another community than the vertex's. */
const DISTURBED: u8 = 1;
const PENDING: u8 = 2;

/** As a choice: a community that has no vertex yet. */
const EMPTY = -1;


@unmanaged
class MoveJob extends LevelJob {
  seed: u32;
  /** The number of vertices in each community. */
  sizes: Pointer<i32>;
  /** A stack of the labels that no vertex has. Its height is in the first place. */
  unused: Pointer<i32>;
  states: Pointer<u8>;
  /** The vertices of a sweep. Those from `start` up to `end` are the round. */
  queue: Pointer<i32>;
  start: i32;
  end: i32;
  /** For each vertex of the round, the proposed community and its `advantage`. */
  targets: Pointer<i32>;
  advantages: Pointer<f64>;
  /** The `Links` of the thread that makes the moves. */
  scratch: Pointer<u8>;
}


@inline
function release(unused: Pointer<i32>, label: i32): void {
  unused[0] += 1;
  unused[unused[0]] = label;
}

/** Sums up the communities, draws the order and makes every vertex pending. */
export function startMoving(job: MoveJob): void {
  const level = job.level;
  const vertices = level.vertices;
  const order = job.order;
  job.totals.clear(2 * vertices);
  job.sizes.clear(vertices);
  let random = scramble(job.seed);
  for (let vertex = 0; vertex < vertices; vertex++) {
    const label = level.community[vertex];
    addToPair(job.totals, label, pairAt(level.strengths, vertex));
    job.sizes[label] += 1;
    job.states[vertex] = PENDING;
    random = nextState(random);
    const place = vertex - indexBelow(random, (vertex & (SHUFFLED_TOGETHER - 1)) + 1);
    order[vertex] = order[place];
    order[place] = vertex;
  }
  job.unused[0] = 0;
  for (let label = 0; label < vertices; label++) {
    if (job.sizes[label] == 0) release(job.unused, label);
  }
}

/** Puts the pending vertices in the queue, and returns how many they are. */
export function queuePending(job: MoveJob): i32 {
  const order = job.order;
  const queue = job.queue;
  const states = job.states;
  let count = 0;
  for (let place = 0, end = job.level.vertices; place < end; place++) {
    queue[count] = order[place];
    count += <i32>(states[order[place]] >= PENDING);
  }
  return count;
}

/** What a vertex's weight to another community, less the expected, must exceed, if it has none to its own. */
@inline
function gainToBeat(job: MoveJob, own: i32, strength: v128): f64 {
  const others = f64x2.sub(pairAt(job.totals, own), strength);
  return LEAST_GAIN * sumLanesF64(strength) - expectedWeight(strength, others, job.penalty);
}

/** The best community for a vertex. An empty one gains nothing. */
function chooseCommunity(job: MoveJob, links: Links, vertex: i32): i32 {
  const level = job.level;
  const neighbors = level.neighbors;
  const weights = level.weights;
  const community = level.community;
  const totals = job.totals;
  const penalty = job.penalty;
  const own = community[vertex];
  const strength = pairAt(level.strengths, vertex);

  const mask = links.open(level.degreeOf(vertex), level.vertices);
  const table = links.first;
  let listEnd = table;
  for (let at = level.starts[vertex], end = level.ends[vertex]; at < end; at++) {
    listEnd = addLink(table, mask, listEnd, community[neighbors[at]], weightIf(neighbors[at] != vertex, weights, at));
  }
  const within = findLink(table, mask, own).weight;
  let bestGain = within + gainToBeat(job, own, strength);
  let best = own;
  for (let entry = table; entry != listEnd; entry = entry.after(1)) {
    const link = entry.listed;
    const label = link.label;
    const weight = link.take();
    if (weight <= bestGain) continue;
    const gain = weight - expectedWeight(strength, pairAt(totals, label), penalty);
    if (gain <= bestGain || label == own) continue;
    best = label;
    bestGain = gain;
    links.advantage = weight - within;
  }
  return bestGain >= 0 || job.sizes[own] == 1 ? best : EMPTY;
}

/** Whether a vertex gains more from its community than it has weight outside it. Most do, and this is quick to see. */
@inline
function isInterior(job: MoveJob, vertex: i32): bool {
  const level = job.level;
  const own = level.community[vertex];
  if (job.sizes[own] == 1) return false;
  const strength = pairAt(level.strengths, vertex);
  const within = weightTo(level, vertex, level.community, own, own + 1);
  return within + gainToBeat(job, own, strength) >= sumLanesF64(strength) - within;
}

/** Items are the vertices of the round. Scratch: `Links`. */
export function proposeCommunities(job: MoveJob, task: Task): void {
  const links = Links.at(task.scratch);
  links.fetched = fetchEdges(job.level, job.queue.from(job.start + task.start), task.end - task.start);
  for (let item = task.start; item < task.end; item++) {
    const vertex = job.queue[job.start + item];
    job.states[vertex] = 0;
    job.targets[item] = isInterior(job, vertex) ? job.level.community[vertex] : chooseCommunity(job, links, vertex);
    job.advantages[item] = links.advantage;
  }
}

/** Whether a proposal is a gain now that the totals have changed. */
@inline
function isStillGain(job: MoveJob, vertex: i32, target: i32, advantage: f64): bool {
  if (job.states[vertex] != 0 || target == EMPTY) return false;
  const strength = pairAt(job.level.strengths, vertex);
  const gain = advantage - expectedWeight(strength, pairAt(job.totals, target), job.penalty);
  return gain > gainToBeat(job, job.level.community[vertex], strength);
}

function moveVertex(job: MoveJob, vertex: i32, target: i32): void {
  const level = job.level;
  const neighbors = level.neighbors;
  const community = level.community;
  const states = job.states;
  const own = community[vertex];
  const strength = pairAt(level.strengths, vertex);
  if (target == EMPTY) {
    target = job.unused[job.unused[0]];
    job.unused[0] -= 1;
  }
  community[vertex] = target;
  addToPair(job.totals, own, f64x2.neg(strength));
  addToPair(job.totals, target, strength);
  job.sizes[target] += 1;
  job.sizes[own] -= 1;
  if (job.sizes[own] == 0) release(job.unused, own);
  for (let at = level.starts[vertex], end = level.ends[vertex]; at < end; at++) {
    const neighbor = neighbors[at];
    states[neighbor] |= DISTURBED | (PENDING * <u8>(community[neighbor] != target));
  }
}

/** Makes the moves of a round. Where none were proposed, its vertices are all still pending. */
export function moveVertices(job: MoveJob): void {
  const links = Links.at(job.scratch);
  for (let item = 0, end = job.end - job.start; item < end; item++) {
    const vertex = job.queue[job.start + item];
    const own = job.level.community[vertex];
    const isProposed = job.states[vertex] < PENDING;
    if (isProposed && job.targets[item] == own) continue;
    const stands = isProposed && isStillGain(job, vertex, job.targets[item], job.advantages[item]);
    const target = stands ? job.targets[item] : chooseCommunity(job, links, vertex);
    job.states[vertex] = 0;
    if (target != own) moveVertex(job, vertex, target);
  }
}
