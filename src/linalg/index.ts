export { copyDense } from "./blas/copy.js";
export { gemm, type GemmOptions } from "./blas/gemm.js";
export { addSparseCrossprod, multiplySparse, multiplySparseTransposed, transposeSparse } from "./blas/sparse.js";
export { gramMatrix, mirrorLower } from "./blas/symmetric.js";
export { dense, identity, matrix, type MatrixOptions, sparse, toRows } from "./convert.js";
export { crossprod, matmul, transpose } from "./products.js";
