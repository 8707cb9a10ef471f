// Linear algebra and summaries of matrices. Nearly every job needs these, so keep them few.

export { multiplyDense, sumSlabs } from "../blas/multiply";
export { copyDense } from "../blas/copy";
export { mirrorLower } from "../blas/mirror";
export { substitute } from "../blas/substitute";
export { multiplyThin } from "../blas/thin";

export { multiplyPanels, placePanelSums, scatterProducts, splitSparse } from "../sparse/crossprod";
export { multiplySparse, scatterSparse } from "../sparse/multiply";
export { transposeSparse } from "../sparse/transpose";

export { choleskyBlock } from "../decompose/cholesky";
export { eliminatePanel, swapRows } from "../decompose/lu";
export { estimateCondition, largestColumnSum } from "../decompose/condition";
export { jacobiSvd } from "../decompose/jacobi";
export { bringIntoRange } from "../decompose/range";
export { applyChunks, factorChunks } from "../decompose/reflectors";
export { applyBlock, overlapReflectors, packReflectors } from "../decompose/block";
export { finishReflection, multiplyReflection, reducePanel, startReflection } from "../decompose/reduce";
export {
  collectValues,
  collectVectors,
  deflateBlock,
  divideProblem,
  findRoots,
  gatherVectors,
  mixRoots,
  refitWeights,
  solveLeaves,
} from "../decompose/conquer";

export { associatePairwise, centerColumns, finishProducts } from "../describe/association";
export { fillFromNeighbors } from "../describe/impute";
export { finishMeans, finishSquares } from "../describe/moments";
export { tallyDense, tallySparse } from "../describe/tally";
