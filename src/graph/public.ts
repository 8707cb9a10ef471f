export type { Graph } from "./adjacency.js";
export {
  leiden,
  type LeidenOptions,
  type LeidenResult,
  modularity,
  type ModularityOptions,
} from "./communities/leiden.js";
export { correlationNetwork, type CorrelationNetworkOptions } from "./correlation.js";
export { edgeList, type EdgeList, graph, type GraphOptions } from "./graph.js";
export { betweenness, type CentralityOptions, closeness } from "./paths/centrality.js";
export type { PathOptions } from "./paths/search.js";
export { distances, shortestPath, type ShortestPath } from "./paths/shortest.js";
export { sampleGnm, type SampleGnmOptions } from "./random.js";
export { components, type Components, degree, type DegreeOptions, isAcyclic } from "./structure.js";
