export { copyDense } from "./blas/copy.js";
export { gemm, type GemmOptions } from "./blas/gemm.js";
