import { Neighbors } from "../neighbors/graph";
import { Pointer } from "../support/pointer";
import { SparseView } from "../support/views";

/** Rows are filled up to a multiple of this with weightless edges to the point itself, for loops of whole vectors. */
const ROW_MULTIPLE = 4;

/** Joins each point's weights for its neighbours with theirs for it, into an undirected graph. */
@unmanaged
class SymmetrizeJob {
  neighbors: Neighbors;
  weights: Pointer<f32>;
  /** Two weights of an edge give `a + b − a b`, the chance that either holds. Otherwise they give `a + b`. */
  fuzzyUnion: bool;
  /** Comes in as zeros, with room for `2 * k + 3` entries a point. */
  graph: SparseView<f32>;
  /** An integer for each point, as workspace. */
  slots: Pointer<i32>;
}

/** Gives each row room for its own edges, its padding and then the edges that point to it, and writes the last. */
function scatterIncoming(job: SymmetrizeJob): void {
  const neighbors = job.neighbors;
  const graph = job.graph;
  const k = neighbors.k;
  const ends = graph.rowPointers.from(1);
  for (let point = 0; point < graph.rows; point++) {
    const others = neighbors.of(point);
    for (let rank = 0; rank < k; rank++) ends[others[rank]] += 1;
  }
  for (let point = 0, used = 0; point < graph.rows; point++) {
    const incoming = ends[point];
    ends[point] = used + k + ROW_MULTIPLE - 1;
    used = ends[point] + incoming;
  }
  for (let point = 0; point < graph.rows; point++) {
    const others = neighbors.of(point);
    for (let rank = 0; rank < k; rank++) {
      const at = ends[others[rank]];
      ends[others[rank]] = at + 1;
      graph.colIndices[at] = point;
      graph.values[at] = job.weights[point * k + rank];
    }
  }
}

export function symmetrize(job: SymmetrizeJob): void {
  scatterIncoming(job);
  const k = job.neighbors.k;
  const rowPointers = job.graph.rowPointers;
  const colIndices = job.graph.colIndices;
  const values = job.graph.values;
  const slots = job.slots;
  for (let point = 0; point < job.graph.rows; point++) slots[point] = -1;

  // Merged rows are no longer than their room, so writing never overtakes reading.
  let read = 0;
  let written = 0;
  for (let point = 0; point < job.graph.rows; point++) {
    const start = written;
    const others = job.neighbors.of(point);
    for (let rank = 0; rank < k; rank++, written++) {
      slots[others[rank]] = written;
      colIndices[written] = others[rank];
      values[written] = job.weights[point * k + rank];
    }
    for (read += k + ROW_MULTIPLE - 1; read < rowPointers[point + 1]; read++) {
      const slot = slots[colIndices[read]];
      if (slot >= start) {
        values[slot] += job.fuzzyUnion ? values[read] * (1.0 - values[slot]) : values[read];
      } else {
        colIndices[written] = colIndices[read];
        values[written++] = values[read];
      }
    }
    for (; written % ROW_MULTIPLE != 0; written++) {
      colIndices[written] = point;
      values[written] = 0.0;
    }
    rowPointers[point + 1] = written;
  }
}
