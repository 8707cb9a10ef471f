import { labels, pathEdges, uniform } from "../growth/inputs.js";
import * as e from "../library.js";

const LINEAR = [20, 50_000];
const QUADRATIC = [20, 800];

/** A path through all the vertices, and three times as many other edges. */
function network(n) {
  const [path, others] = [pathEdges(n - 1), e.edgeList(e.sampleGnm(n, 3 * n))];
  const ends = (side) => [...path[side], ...others[side].map((vertex) => `v${vertex}`)];
  const { from, to } = e.edgeList(e.graph({ from: ends("from"), to: ends("to") }));
  return { edges: { from, to } };
}

function weighted(n) {
  const { edges } = network(n);
  return { edges: { ...edges, weight: uniform(edges.from.length) } };
}

const GRAPH = {
  prepare: ({ edges }) => ({ g: e.graph(edges) }),
  setup: "g <- igraph::graph_from_data_frame(edges, FALSE)",
};
const DIRECTED = {
  prepare: ({ edges }) => ({ g: e.graph(edges, { directed: true }) }),
  setup: "g <- igraph::graph_from_data_frame(edges)",
};
const EDGES = { key: (g) => e.edgeList(g).from.length, rKey: "igraph::ecount(result)" };

// igraph remembers whether a graph is connected or acyclic, so it is made to forget.
// prettier-ignore
export const CASES = [
  ["graph", LINEAR, network, ({ edges }) => e.graph(edges), "igraph::graph_from_data_frame(edges, FALSE)", EDGES],
  ["sampleGnm", LINEAR, (n) => ({ n }), ({ n }) => e.sampleGnm(n, 4 * n), "igraph::sample_gnm(n, 4 * n)", EDGES],
  ["edgeList", LINEAR, network, ({ g }) => e.edgeList(g).from.length, "nrow(igraph::as_data_frame(g))", GRAPH],
  ["degree", LINEAR, network, ({ g }) => e.degree(g), "igraph::degree(g)", GRAPH],
  ["components", LINEAR, network, ({ g }) => e.components(g).sizes, "igraph::components(igraph::invalidate_cache(g))$csize", GRAPH],
  ["isAcyclic", LINEAR, network, ({ g }) => Number(e.isAcyclic(g)), "igraph::is_dag(igraph::invalidate_cache(g))", DIRECTED],
  ["shortestPath", LINEAR, weighted, ({ g }) => e.shortestPath(g, "v0", "v9").path.length, "length(igraph::shortest_paths(g, 'v0', 'v9')$vpath[[1]])", GRAPH],
  ...["distances", "closeness", "betweenness"].flatMap((name) => [
    [name, QUADRATIC, network, ({ g }) => e[name](g), `igraph::${name}(g)`, GRAPH],
    [`${name}/weighted`, QUADRATIC, weighted, ({ g }) => e[name](g), `igraph::${name}(g)`, GRAPH],
  ]),
  ["modularity", LINEAR, (n) => ({ ...network(n), group: labels(n, 5) }), ({ g, group }) => Math.abs(e.modularity(g, group)), "igraph::modularity(g, factor(group))", { ...GRAPH, tolerance: 1 }],
  ["leiden", [50, 10_000], network, ({ g }) => e.leiden(g).modularity, "igraph::cluster_leiden(g, 'modularity')$quality", { ...GRAPH, tolerance: 0.15 }],
];

export const UNRACED = { "R has no such function": ["correlationNetwork"] };
