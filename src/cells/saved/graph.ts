// The neighbours as a file holds them: for this library as lists, and for scanpy as two sparse matrices.
import type { Steps } from "../../core/index.js";
import { withScopeSteps } from "../../engine/index.js";
import { copyNearest, fuzzyGraph, graphBytes, type KnnResult, knnSteps } from "../../explore/index.js";
import type { CellPairs } from "../../io/index.js";
import type { NeighborGraph } from "../step.js";
import type { StepRecord } from "../study.js";

interface SavedNeighbors {
  record: StepRecord;
  graph: NeighborGraph;
  obsp: Record<"connectivities" | "distances", CellPairs>;
}

/** The step's record gets the distances, which a whole analysis does not measure, and loses the neighbours that only t-SNE uses. */
export function* savedNeighbors(caller: string, record: StepRecord): Steps<SavedNeighbors> {
  const graph = trimmed(record.named.graphs?.neighbors as NeighborGraph);
  const known = record.result as Partial<KnnResult>;
  const result = known.distances ? (known as KnnResult) : yield* knnSteps(graph.points, graph.k, graph.lists);
  const distances = {
    rowPointers: Int32Array.from({ length: graph.points.rows + 1 }, (_, row) => row * graph.k),
    colIndices: result.indices,
    values: new Float32Array(result.distances),
  };
  return {
    record: { ...record, result, named: { ...record.named, graphs: { ...record.named.graphs, neighbors: graph } } },
    graph,
    obsp: { connectivities: yield* connectivities(caller, graph), distances },
  };
}

function trimmed(graph: NeighborGraph): NeighborGraph {
  const { k, points, lists } = graph;
  const [indices, shares] = [new Int32Array(points.rows * k), new Float32Array(points.rows * k)];
  copyNearest(lists.indices, lists.k, k, indices);
  copyNearest(lists.shares, lists.k, k, shares);
  return { ...graph, lists: { ...lists, k, indices, shares } };
}

/** The weights that Leiden and UMAP work on. */
function connectivities(caller: string, { points, k, lists }: NeighborGraph): Steps<CellPairs> {
  return withScopeSteps(caller, function* (scope) {
    scope.require(graphBytes(points.rows, k));
    const { rowPointers, colIndices, values } = yield* fuzzyGraph(scope, points, k, lists);
    return sortedEdges({ rowPointers: rowPointers.view, colIndices: colIndices.view, values: values.view });
  });
}

/** The graph is its own transpose, and transposing it sorts each row. Edges without weight, which pad the rows, are left out. */
function sortedEdges({ rowPointers, colIndices, values }: CellPairs): CellPairs {
  const rows = rowPointers.length - 1;
  const starts = new Int32Array(rows + 1);
  for (let at = 0; at < rowPointers[rows]; at++) if (values[at] > 0) starts[colIndices[at] + 1]++;
  for (let row = 0; row < rows; row++) starts[row + 1] += starts[row];
  const sorted = {
    rowPointers: starts,
    colIndices: new Int32Array(starts[rows]),
    values: new Float32Array(starts[rows]),
  };
  const next = starts.slice();
  for (let row = 0; row < rows; row++) {
    for (let at = rowPointers[row]; at < rowPointers[row + 1]; at++) {
      if (!(values[at] > 0)) continue;
      const place = next[colIndices[at]]++;
      sorted.colIndices[place] = row;
      sorted.values[place] = values[at];
    }
  }
  return sorted;
}
