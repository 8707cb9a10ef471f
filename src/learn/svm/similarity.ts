import * as kernels from "#generated/kernels";
import { ShapeCode } from "#generated/kernels";
import { indicesBelow, type Matrix, type SparseMatrix, type Steps } from "../../core/index.js";
import { allocateDense, bytesToUpload, uploadDense, uploadSparse, withScopeSteps } from "../../engine/index.js";
import { matmul, requireNoOverflow } from "../../linalg/index.js";

const SHAPES = {
  linear: ShapeCode.Linear,
  polynomial: ShapeCode.Polynomial,
  radial: ShapeCode.Radial,
  sigmoid: ShapeCode.Sigmoid,
};

export const KERNELS = Object.keys(SHAPES) as (keyof typeof SHAPES)[];

/** A machine's kernel function. */
export interface Similarity {
  kernel: (typeof KERNELS)[number];
  gamma: number;
  degree: number;
  coef0: number;
}

/** The kernel function as the engine takes it. */
export function encode({ kernel, gamma, degree, coef0 }: Similarity): Omit<Similarity, "kernel"> & { shape: number } {
  return { shape: SHAPES[kernel], gamma, degree, coef0 };
}

/** Under the linear kernel, each machine's support vectors add up to a single one. */
function summed(vectors: Matrix, coefficients: SparseMatrix): [Matrix, SparseMatrix] {
  const { rows } = coefficients;
  const rowPointers = indicesBelow(rows + 1);
  const values = new Float64Array(rows).fill(1);
  return [
    matmul(coefficients, vectors),
    { rows, cols: rows, rowPointers, colIndices: rowPointers.slice(0, -1), values },
  ];
}

/** For each row of `x`, the sums of its similarities to `vectors` under each row of `coefficients`. */
export function decisionSums(
  caller: string,
  similarity: Similarity,
  x: Matrix,
  vectors: Matrix,
  coefficients: SparseMatrix,
): Steps<Matrix> {
  if (similarity.kernel === "linear" && coefficients.rows < vectors.rows) {
    [vectors, coefficients] = summed(vectors, coefficients);
  }
  return withScopeSteps(caller, function* (scope) {
    scope.require(
      bytesToUpload(x) + bytesToUpload(vectors) + bytesToUpload(coefficients) + 8 * x.rows * coefficients.rows,
    );
    const job = {
      similarity: encode(similarity),
      x: uploadDense(scope, x),
      supportVectors: uploadDense(scope, vectors),
      coefficients: uploadSparse(scope, coefficients),
      decisions: allocateDense(scope, x.rows, coefficients.rows),
    };
    const work = x.rows * (vectors.rows * (x.cols + 20) + coefficients.values.length);
    const plan = { items: x.rows, grain: 16, work, scratchBytes: 8 * (vectors.rows + 1) };
    yield* scope.parallelSteps("svm", kernels.decideRows, job, plan);
    const decisions = job.decisions.download();
    requireNoOverflow(caller, decisions.data);
    return decisions;
  });
}
