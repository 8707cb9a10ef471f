export * from "./public.js";

// For other folders.
export { copyDense } from "./blas/copy.js";
export { gemm } from "./blas/gemm.js";
export { SparseCrossprod, sparseCrossprodBytes } from "./blas/crossprod.js";
export { multiplySparse, multiplySparseTransposed, transposeSparse } from "./blas/sparse.js";
export { gramMatrix, mirrorLower, sparseGramMatrix } from "./blas/symmetric.js";
export { readAsDense } from "./convert.js";
export {
  addMultiple,
  divideByUnit,
  dotOf,
  euclideanLength,
  largestMagnitude,
  powerOfTwoNear,
  scaleColumns,
  unitOf,
} from "./vectors.js";
export { factorCholesky, solveCholesky } from "./solve/cholesky.js";
export { solveLower, solveUpper } from "./solve/triangular.js";

export { symmetricEigen, symmetricEigenBytes } from "./decompose/eigen.js";
export { applyQ, factorQr, qrBytes, thinQ, upperFactor } from "./decompose/householder.js";
export { fixSigns } from "./decompose/signs.js";
export {
  leadingEigen,
  leadingEigenBytes,
  type StreamedOperator,
  symmetricOperator,
  type SymmetricOperator,
} from "./leading/lanczos.js";
export { truncatedSvd, truncatedSvdBytes } from "./leading/truncated-svd.js";
export { centeredOperator, sparseOperator } from "./leading/operator.js";
export { requireNoOverflow } from "./decompose/overflow.js";
export { minimize, type Objective } from "./optimize/minimize.js";
