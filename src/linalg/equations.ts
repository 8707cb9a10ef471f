import {
  EigengeneError,
  inCode,
  isVector,
  type Matrix,
  type MatrixLike,
  type Numbers,
  option,
  readFiniteMatrix,
  refuseOptions,
  say,
  withNames,
} from "../core/index.js";
import { allocateDense, bytesToUpload, uploadDense, withScope } from "../engine/index.js";
import { copyDense } from "./blas/copy.js";
import { requireNoOverflow } from "./decompose/overflow.js";
import { factorCholesky } from "./solve/cholesky.js";
import { determinant, estimateCondition, factorLu, invertLu, luBytes, oneNorm, solveLu } from "./solve/lu.js";

/** Past this condition number, a solution may have no right digit. */
const WORST_CONDITION = 1 / Number.EPSILON;

/**
 * Solves `a x = b` for a square `a`, or inverts `a` where there is no `b`, like R's `solve`. A vector `b` gives a
 * vector. It uses LU decomposition with partial pivoting. As in R, a matrix whose condition number in the 1-norm is
 * estimated at over 2⁵² is an error, since no digit of the solution could be trusted.
 *
 * @example
 * solve([[2, 1], [1, 3]], [3, 5])
 */
export function solve(a: MatrixLike, b: Numbers): Float64Array;
export function solve(a: MatrixLike, b?: MatrixLike): Matrix;
export function solve(a: unknown, b?: unknown, ...extra: []): Matrix | Float64Array {
  refuseOptions("solve", extra);
  const system = readSquare("solve", a);
  const sides = b === undefined ? undefined : readFiniteMatrix("solve", "b", b);
  if (sides && sides.rows !== system.rows) {
    const problem = say`${option("a")} is ${system.rows} × ${system.cols} and ${option("b")} is ${sides.rows} × ${sides.cols}.`;
    const remedies = [say`give ${option("b")} one row for each row of ${option("a")}`];
    throw new EigengeneError("shape-mismatch", "solve", problem, remedies);
  }

  const solution = withScope("solve", (scope) => {
    scope.require(bytesToUpload(system) + luBytes(system.rows) + bytesToUpload(sides ?? system));
    const given = uploadDense(scope, system);
    const norm = oneNorm(scope, given);
    const lu = factorLu(scope, given);
    if (!sides) {
      const { inverse, norm: inverseNorm } = invertLu(scope, lu);
      // The two norms give the condition number itself, unless the inverse has overflowed.
      if (!(norm * inverseNorm <= WORST_CONDITION)) requireRegular(estimateCondition(scope, lu, norm));
      return inverse;
    }
    requireRegular(estimateCondition(scope, lu, norm));
    const unknowns = uploadDense(scope, sides);
    solveLu(scope, lu, unknowns);
    return unknowns.download();
  });
  requireNoOverflow("solve", solution.data);
  if (isVector(b)) return solution.data;
  return withNames(solution, {
    rowNames: system.colNames,
    colNames: sides ? sides.colNames : system.rowNames,
  });
}

/**
 * The determinant of a square matrix, like R's `det`. It overflows or underflows only where the result itself does.
 *
 * @example
 * det([[1, 2], [3, 4]])
 */
export function det(a: MatrixLike, ...extra: []): number {
  refuseOptions("det", extra);
  const square = readSquare("det", a);
  return withScope("det", (scope) => {
    scope.require(bytesToUpload(square) + luBytes(square.rows));
    return determinant(factorLu(scope, uploadDense(scope, square)));
  });
}

/**
 * The upper triangular `r` with `rᵀ r = a`, like R's `chol`. Only the upper triangle of `a` is used. A matrix that is
 * not positive definite is an error, which says from which leading block on.
 *
 * @example
 * chol([[4, 2], [2, 5]])
 */
export function chol(a: MatrixLike, ...extra: []): Matrix {
  refuseOptions("chol", extra);
  const square = readSquare("chol", a);
  const size = square.rows;
  const upper = withScope("chol", (scope) => {
    scope.require(2 * bytesToUpload(square));
    const given = uploadDense(scope, square);
    const lower = allocateDense(scope, size, size);
    copyDense(scope, given.transposed, lower);
    const factored = factorCholesky(scope, lower);
    if (factored < size) {
      const problem = say`${option("a")} is not positive definite, from its leading ${{ order: factored + 1 }} × ${factored + 1} block on.`;
      const remedies = [inCode("look at eigen(a).values"), "add to its diagonal"];
      throw new EigengeneError("degenerate-data", "chol", problem, remedies);
    }
    copyDense(scope, lower.transposed, given);
    return given.download();
  });
  for (let row = 1; row < size; row++) upper.data.fill(0, row * size, row * size + row);
  return withNames(upper, square);
}

function readSquare(caller: string, a: unknown): Matrix {
  const square = readFiniteMatrix(caller, "a", a);
  if (square.rows === square.cols) return square;
  throw new EigengeneError(
    "shape-mismatch",
    caller,
    say`${option("a")} must be square, but is ${square.rows} × ${square.cols}.`,
  );
}

function requireRegular(condition: number): void {
  if (condition <= WORST_CONDITION) return;
  const degree = condition < Infinity ? ` within rounding (its condition number is ${condition.toPrecision(2)})` : "";
  const problem = say`${option("a")} is singular${degree}.`;
  const remedies = ["remove the rows and columns that depend on others", "rescale those in very different units"];
  throw new EigengeneError("degenerate-data", "solve", problem, remedies);
}
