export * from "./public.js";

// For other folders.
export { countDistinctRows } from "./cluster/kmeans/distinct.js";
export { kmeansSteps } from "./cluster/kmeans/kmeans.js";

export { predictPrcomp } from "./reduce/pca-predict.js";
export { LINKAGES } from "./cluster/tree/hclust.js";
export { layOut, readTree } from "./cluster/tree/tree.js";
export { DISTANCE_METHODS } from "./distance/dist.js";
export { largestPerplexity, tsneBytes, tsneLeastRows, tsneNeighbors, tsneSteps } from "./embed/tsne.js";
export { umapSteps } from "./embed/umap.js";
export { nearestAmongSteps } from "./neighbors/among.js";
export { type Catalog, catalogSteps, lookUpSteps } from "./neighbors/catalog.js";
export { squaredDistance } from "./neighbors/lists.js";
export { knnSteps } from "./neighbors/knn.js";
export { graphBytes, fuzzyGraph } from "./embed/graph.js";
export { copyNearest, type NeighborLists, neighborListsSteps, searchBytes } from "./neighbors/search.js";
