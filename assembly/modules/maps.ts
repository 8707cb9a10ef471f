// Nearest neighbours, t-SNE and UMAP.

export { packPoints } from "../neighbors/panels";
export { searchExactly } from "../neighbors/exact";
export { roundLists } from "../neighbors/lists";
export { searchLists } from "../neighbors/approximate";
export { neighborSquares } from "../neighbors/graph";

export { tsneWeights, umapWeights } from "../embed/weights";
export { countIncoming, mergeEdges, scatterIncoming, spreadRows } from "../embed/symmetrize";
export { gatherRows, renumber } from "../embed/order";
export { tsneBounds } from "../embed/tsne/job";
export { tsneInterpolate } from "../embed/tsne/grid";
export {
  tsneConvolveColumns,
  tsneForceRows,
  tsneMassRows,
  tsneSpectrumColumns,
  tsneSpectrumRows,
} from "../embed/tsne/convolution";
export { tsneAttractAndBuild, tsneAttractAndSpread, tsneDivergence } from "../embed/tsne/attraction";
export { tsneRepulsion } from "../embed/tsne/repulsion";
export { tsneDescent } from "../embed/tsne/descent";
export { umapEpoch, umapForces } from "../embed/umap";
