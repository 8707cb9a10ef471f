// Shortest paths from one source: breadth first, or by Dijkstra (1959), "A note on two problems in connexion with graphs".
import { Heap } from "../../support/heap";
import { Pointer } from "../../support/pointer";
import { SparseView } from "../../support/views";

const UNREACHED = i32.MAX_VALUE;

/** Room for a `Search` at the start of the scratch. */
export const HEADER_BYTES = 64;


@unmanaged
export class PathsJob {
  graph: SparseView<f64>;
  /** If not, every edge has length 1. */
  weighted: bool;
}

/** The state of a search, which lives in a thread's scratch. Its heap holds minus the distances, to give the nearest. */
@unmanaged
export class Search extends Heap {
  /** Infinity where there is no path. */
  lengths: Pointer<f64>;
  /** The first `reached` are the vertices that have a path, nearest first. */
  order: Pointer<i32>;
  reached: i32;
  /** Rises along every shortest path: the number of edges or, with weights, the place in `order`. */
  ranks: Pointer<i32>;
  /** The first `arcs` are the edges that lie on a shortest path, with their tails in the sequence of `order`. */
  tails: Pointer<i32>;
  heads: Pointer<i32>;
  arcs: i32;

  /** Takes `HEADER_BYTES`, 16 bytes for each vertex, 12 for each entry, and 16 more. */
  static inScratch(scratch: Pointer<u8>, graph: SparseView<f64>): Search {
    const vertices = graph.rows;
    const capacity = graph.rowPointers[vertices] + 1;
    const search = changetype<Search>(scratch);
    search.lengths = scratch.from(HEADER_BYTES).cast<f64>();
    search.distances = search.lengths.from(vertices);
    search.indices = search.distances.from(capacity).cast<i32>();
    search.ranks = search.indices.from(capacity);
    search.order = search.ranks.from(vertices);
    // The heap is empty by the time that arcs are listed.
    search.tails = search.distances.cast<i32>();
    search.heads = search.indices;
    search.size = 0;
    search.reached = 0;
    for (let vertex = 0; vertex < vertices; vertex++) search.forget(vertex);
    return search;
  }

  /** Finds the `lengths` and the `order`, in a time that depends only on what the source reaches. */
  measure(job: PathsJob, source: i32): void {
    this.explore(job, source, job.graph.rows);
  }

  /** As `measure`, and lists the arcs too. A path may be longer than the shortest by the share `slack`, and count. */
  trace(job: PathsJob, source: i32, slack: f64): void {
    this.explore(job, source, UNREACHED);
    if (job.weighted) this.listArcs(job.graph, slack);
  }

  /** Stops once `enough` vertices are reached. In a dense graph all of them are, long before all edges are seen. */
  private explore(job: PathsJob, source: i32, enough: i32): void {
    for (let place = 0; place < this.reached; place++) this.forget(this.order[place]);
    if (job.weighted) this.followWeights(job.graph, source, enough);
    else this.followEdges(job.graph, source, enough);
  }


  @inline
  private forget(vertex: i32): void {
    this.lengths[vertex] = Infinity;
    this.ranks[vertex] = UNREACHED;
  }

  private followEdges(graph: SparseView<f64>, source: i32, enough: i32): void {
    const neighbors = graph.colIndices;
    const order = this.order;
    const ranks = this.ranks;
    const tails = this.tails;
    const heads = this.heads;
    order[0] = source;
    ranks[source] = 0;

    let reached = 1;
    let arcs = 0;
    for (let place = 0; place < reached; place++) {
      const vertex = order[place];
      const next = ranks[vertex] + 1;
      this.lengths[vertex] = <f64>ranks[vertex];
      if (reached == enough) continue;
      for (let at = graph.rowPointers[vertex], end = graph.rowPointers[vertex + 1]; at < end; at++) {
        // Each list is written to regardless and grows only if it should, since a branch here is a coin toss.
        const neighbor = neighbors[at];
        const rank = ranks[neighbor];
        ranks[neighbor] = min(rank, next);
        order[reached] = neighbor;
        reached += <i32>(rank == UNREACHED);
        tails[arcs] = vertex;
        heads[arcs] = neighbor;
        arcs += <i32>(rank >= next);
      }
    }
    this.reached = reached;
    this.arcs = arcs;
  }

  private followWeights(graph: SparseView<f64>, source: i32, enough: i32): void {
    const neighbors = graph.colIndices;
    const weights = graph.values;
    const lengths = this.lengths;
    lengths[source] = 0;
    this.push(0, source);

    let reached = 0;
    while (this.size > 0 && reached < enough) {
      const vertex = this.pop();
      // A vertex is pushed again for each shorter path, and only its first return counts.
      if (this.ranks[vertex] != UNREACHED) continue;
      this.ranks[vertex] = reached;
      this.order[reached++] = vertex;
      const soFar = lengths[vertex];
      for (let at = graph.rowPointers[vertex], end = graph.rowPointers[vertex + 1]; at < end; at++) {
        const length = soFar + weights[at];
        if (length >= lengths[neighbors[at]]) continue;
        lengths[neighbors[at]] = length;
        this.push(-length, neighbors[at]);
      }
    }
    this.size = 0;
    this.reached = reached;
  }

  /** Ties are judged against the final lengths, so they do not depend on which path was found first. */
  private listArcs(graph: SparseView<f64>, slack: f64): void {
    const neighbors = graph.colIndices;
    const weights = graph.values;
    const lengths = this.lengths;
    let arcs = 0;
    for (let place = 0; place < this.reached; place++) {
      const vertex = this.order[place];
      const soFar = lengths[vertex];
      for (let at = graph.rowPointers[vertex], end = graph.rowPointers[vertex + 1]; at < end; at++) {
        const neighbor = neighbors[at];
        if (soFar + weights[at] > lengths[neighbor] * (1.0 + slack) || this.ranks[neighbor] <= place) continue;
        this.tails[arcs] = vertex;
        this.heads[arcs++] = neighbor;
      }
    }
    this.arcs = arcs;
  }
}
