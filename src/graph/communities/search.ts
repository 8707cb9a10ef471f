// Traag, Waltman and van Eck (2019), "From Louvain to Leiden: guaranteeing well-connected communities".
import * as kernels from "#generated/kernels";
import type { SerialJobs, SerialKernel } from "#generated/kernels";
import { createRng, indicesBelow, numberBySize, type Rng, shuffle, type Steps } from "../../core/index.js";
import type { Scope, Span, SparseView } from "../../engine/index.js";
import { type Arrows, modularityOf, type Strengths, strengthsOf } from "./quality.js";

export interface Communities {
  /** Numbered from the largest down; those of one size, by first appearance. */
  cluster: Int32Array;
  /** At the resolution that was asked for. NaN where the graph has no weight. */
  modularity: number;
}

/** The graph, or one whose vertices stand for connected sets of its vertices. */
interface Level {
  edges: SparseView<Float32Array>;
  strengths: Span<Float64Array>;
  community: Span<Int32Array>;
}

/** One job serves every kernel, and their classes say what each buffer holds. */
type Job = SerialJobs["moveVertices"] & SerialJobs["refineVertices"] & SerialJobs["connectParts"];
type Workspace = Omit<Job, "level" | "coarse" | "start" | "end">;

/** The search ends with the first iteration that adds less than this to the modularity. */
const LEAST_IMPROVEMENT = 1e-4;
const MOST_ITERATIONS = 10;

/** Vertices that still move after so many sweeps are left to the coarser levels, which move them in bulk. */
const MOST_SWEEPS = 50;

/** Some tens of milliseconds of work, where the graph is too large for the cache. */
const ENTRIES_BETWEEN_YIELDS = 2 ** 21;

/** Vertices are shuffled in blocks whose edges stay in the cache. */
const SHUFFLED_TOGETHER = 2048;

/** The memory that `leidenSteps` takes, beside an adjacency of so many entries. */
export function leidenBytes(vertices: number, entries: number): number {
  return 16 * entries + 145 * vertices + 2 ** 12;
}

/**
 * The communities of a symmetric adjacency, whose weights are not negative. Its rows may be in any order and hold zeros.
 * For a directed graph, `adjacency` is the sum of the arrows and their reverses, and `arrows` is the graph itself.
 */
export function leidenSteps(
  scope: Scope,
  adjacency: SparseView<Float32Array>,
  { resolution, seed }: { resolution: number; seed: number },
  arrows?: Arrows,
): Steps<Communities> {
  const { rows, rowPointers, colIndices, values } = adjacency;
  const currentArrows = (): Arrows =>
    arrows ?? { rowPointers: rowPointers.view.subarray(0, rows + 1), colIndices: colIndices.view, values: values.view };

  return scope.nestedSteps(function* (temporary) {
    temporary.require(leidenBytes(rows, entriesOf(adjacency)));
    const strengths = strengthsOf(currentArrows());
    // A symmetric adjacency that is its own arrows holds each pair's weight once, not summed over both ways.
    const search = new Search(temporary, adjacency, strengths, resolution / (arrows ? 1 : 2), createRng(seed));

    let cluster = indicesBelow(rows);
    let modularity = modularityOf(currentArrows(), strengths, cluster, resolution);
    for (let iteration = 0; iteration < MOST_ITERATIONS && strengths.total > 0; iteration++) {
      const proposal = yield* search.iterate(cluster, iteration);
      const reached = modularityOf(currentArrows(), strengths, proposal, resolution);
      const improvement = reached - modularity;
      if (improvement > 0) [cluster, modularity] = [proposal, reached];
      if (improvement < LEAST_IMPROVEMENT) break;
    }
    yield { step: "leiden", done: MOST_ITERATIONS, total: MOST_ITERATIONS };
    return { cluster: numberBySize(cluster), modularity };
  });
}

function entriesOf({ rows, rowPointers }: SparseView<Float32Array>): number {
  return rowPointers.view[rows];
}

function drawOrder(rng: Rng, order: Int32Array): void {
  for (let vertex = 0; vertex < order.length; vertex++) order[vertex] = vertex;
  for (let start = 0; start < order.length; start += SHUFFLED_TOGETHER) {
    shuffle(rng, order.subarray(start, start + SHUFFLED_TOGETHER));
  }
}

function allocateWorkspace(scope: Scope, vertices: number, penalty: number): Workspace {
  return {
    penalty,
    order: scope.reserve(Int32Array, vertices),
    totals: scope.reserve(Float64Array, 2 * vertices),
    links: scope.allocate(Float64Array, vertices),
    linked: scope.reserve(Int32Array, vertices + 1),
    sizes: scope.reserve(Int32Array, vertices),
    unused: scope.reserve(Int32Array, vertices + 1),
    pending: scope.reserve(Uint8Array, vertices),
    part: scope.reserve(Int32Array, vertices),
    nextMember: scope.reserve(Int32Array, vertices),
    partTotals: scope.reserve(Float64Array, 2 * vertices),
    boundary: scope.reserve(Float64Array, vertices),
    founders: scope.reserve(Int32Array, vertices),
  };
}

/** Room for any level that is coarser than `edges`. */
function allocateLevel(scope: Scope, edges: SparseView<Float32Array>): Level {
  const { rows } = edges;
  const rowPointers = scope.reserve(Int32Array, rows + 1);
  const colIndices = scope.reserve(Int32Array, entriesOf(edges));
  const values = scope.reserve(Float32Array, entriesOf(edges));
  return {
    edges: { rows, cols: rows, rowPointers, colIndices, values },
    strengths: scope.reserve(Float64Array, 2 * rows),
    community: scope.reserve(Int32Array, rows),
  };
}

class Search {
  private readonly scope: Scope;
  private readonly rng: Rng;
  private readonly finest: Level;
  /** Each level is built from the one before, so two buffers take turns. */
  private readonly buffers: Level[];
  private readonly shared: Workspace;
  private iteration = 0;

  constructor(scope: Scope, edges: SparseView<Float32Array>, strengths: Strengths, resolution: number, rng: Rng) {
    this.scope = scope;
    this.rng = rng;
    const community = scope.reserve(Int32Array, edges.rows);
    this.finest = { edges, strengths: scope.upload(Float64Array, strengths.pairs), community };
    this.buffers = [allocateLevel(scope, edges), allocateLevel(scope, edges)];
    this.shared = allocateWorkspace(scope, edges.rows, resolution / strengths.total);
  }

  /** Improves on a partition. What it returns are the vertices of the coarsest level, and so each is connected. */
  *iterate(start: Int32Array, iteration: number): Steps<Int32Array> {
    this.iteration = iteration;
    this.finest.community.view.set(start);
    const labels = indicesBelow(start.length);
    // Each level has fewer vertices than the one before, or it is the last.
    for (let level = this.finest, depth = 0; ; depth++) {
      const { rows } = level.edges;
      const job = { ...this.shared, level, coarse: this.buffers[depth % 2], start: 0, end: rows };
      drawOrder(this.rng, job.order.view.subarray(0, rows));

      this.scope.call(kernels.startMoving, job);
      for (let sweep = 0; sweep < MOST_SWEEPS; sweep++) {
        if ((yield* this.run(kernels.moveVertices, job)) === 0) break;
      }
      yield* this.run(kernels.startRefining, job);
      yield* this.run(kernels.refineVertices, job);

      const parts = this.scope.call(kernels.numberParts, job);
      if (parts === rows) return labels;
      yield* this.run(kernels.connectParts, { ...job, end: parts });
      level = { ...job.coarse, edges: { ...job.coarse.edges, rows: parts, cols: parts } };
      const part = job.part.view;
      for (let vertex = 0; vertex < labels.length; vertex++) labels[vertex] = part[labels[vertex]];
    }
  }

  /** Runs a kernel over the items up to `job.end`, with pauses, and adds up the moves that it reports, if any. */
  private *run(kernel: SerialKernel<Job>, job: Job & { level: Level }): Steps<number> {
    const batch = Math.ceil(job.end / Math.ceil((entriesOf(job.level.edges) + job.end) / ENTRIES_BETWEEN_YIELDS));
    let moves = 0;
    for (let start = 0; start < job.end; start += batch) {
      moves += this.scope.call(kernel, { ...job, start, end: Math.min(start + batch, job.end) }) || 0;
      yield { step: "leiden", done: this.iteration, total: MOST_ITERATIONS };
    }
    return moves;
  }
}
