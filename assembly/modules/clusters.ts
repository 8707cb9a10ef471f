// Distances, clusters and networks.

export { measurePairs, packRowPanels } from "../distance/pairs";

export { chooseMerge } from "../cluster/tree/choose";
export { plantForest } from "../cluster/tree/forest";
export { linkMerged } from "../cluster/tree/link";
export { followLeaders } from "../cluster/leader";
export { measureResiduals, roundRows, shareMeans } from "../cluster/kmeans/measure";
export { trySeeds } from "../cluster/kmeans/seeds";
export { moveAtOnce, moveInTurn, transferRow } from "../cluster/kmeans/move";
export { prepareCenters, proposeMoves } from "../cluster/kmeans/propose";

export { connectParts, numberParts } from "../graph/leiden/aggregate";
export { moveVertices, proposeCommunities, queuePending, startMoving } from "../graph/leiden/move";
export { refineCommunities, startRefining } from "../graph/leiden/refine";
export { addBetweenness } from "../graph/paths/betweenness";
export { closenessScores, pathLengths, tracePath } from "../graph/paths/lengths";
