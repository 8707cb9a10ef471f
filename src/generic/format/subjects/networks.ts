import type { Components, Graph, LeidenResult, ShortestPath } from "../../../graph/index.js";
import type { Printer, Text } from "../printer.js";

/** A row of the table names no more neighbours than this. */
const NEIGHBORS_SHOWN = 6;

export function formatGraph({ directed, weighted, names, adjacency }: Graph, print: Printer): Text[] {
  const { rowPointers, colIndices, values } = adjacency;
  const neighborsOf = (vertex: number): string => {
    const start = rowPointers[vertex];
    const count = rowPointers[vertex + 1] - start;
    const shown = Array.from(colIndices.subarray(start, start + Math.min(count, NEIGHBORS_SHOWN)), (neighbor, i) =>
      weighted ? `${names[neighbor]} (${print.number(values[start + i])})` : names[neighbor],
    );
    return shown.join(", ") + (count > shown.length ? ` and ${count - shown.length} more` : "");
  };
  const listed = names.slice(0, print.style.maxRows);
  const type = `${directed ? "Directed" : "Undirected"}${weighted ? ", weighted" : ""} graph`;
  const edges = print.count(colIndices.length / (directed ? 1 : 2), "edge");
  return [
    `${type}: ${countVertices(names.length, print)}, ${edges}`,
    names.length > 0 &&
      print.table(
        [
          ["Vertex", listed],
          [directed ? "Points to" : "Neighbours", listed.map((_, vertex) => neighborsOf(vertex))],
        ],
        names.length,
      ),
  ];
}

export function formatShortestPath({ path, length }: ShortestPath, print: Printer): Text[] {
  return [path.length === 0 ? "No path" : `Shortest path, of length ${print.number(length)}: ${print.list(path)}`];
}

export function formatComponents({ membership, sizes }: Components, print: Printer): Text[] {
  const title = `${countVertices(membership.length, print)} in ${print.count(sizes.length, "component")}`;
  return [title, print.sizes("Component", sizes)];
}

export function formatLeiden({ cluster, size, modularity, resolution }: LeidenResult, print: Printer): Text[] {
  return [
    `Leiden: ${countVertices(cluster.length, print)} in ${print.count(size.length, "cluster")}`,
    print.sizes("Cluster", size),
    print.equations({ modularity, resolution }),
  ];
}

function countVertices(count: number, print: Printer): string {
  return print.count(count, "vertex", "vertices");
}
