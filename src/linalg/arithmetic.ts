// One pass over the data each, which is less than copying it to the engine would take.
import {
  EigengeneError,
  isVector,
  type Matrix,
  type MatrixLike,
  type Numbers,
  option,
  readDenseOrSparse,
  readFiniteMatrix,
  readMatrixLike,
  readVector,
  refuseOptions,
  requireSameLength,
  say,
  type SparseMatrix,
  storedValues,
  withNames,
} from "../core/index.js";
import { dotOf, euclideanLength, unitOf } from "./vectors.js";

/**
 * The inner product of two vectors of one length, like R's `sum(a * b)`.
 *
 * @example
 * dot([4, 6], [5, 2])
 */
export function dot(a: Numbers, b: Numbers, ...extra: []): number {
  refuseOptions("dot", extra);
  const [left, right] = [readVector("dot", "a", a), readVector("dot", "b", b)];
  requireSameLength("dot", { a: left, b: right });
  return dotOf(left, right);
}

/**
 * The Euclidean length of a vector, or the Frobenius norm of a matrix, like R's `norm(a, "F")`. It is right even where
 * the squares would overflow.
 *
 * @example
 * norm([3, 4])
 */
export function norm(a: Numbers | MatrixLike | SparseMatrix, ...extra: []): number {
  refuseOptions("norm", extra);
  return euclideanLength(storedValues(readDenseOrSparse("norm", "a", a)));
}

/**
 * The angle between two vectors of one length, in radians, with all its digits near 0 and π. A vector of zeros is an
 * error.
 *
 * @example
 * angle([1, 0], [1, 1])
 */
export function angle(a: Numbers, b: Numbers, ...extra: []): number {
  refuseOptions("angle", extra);
  const [left, right] = [readDirection("a", a), readDirection("b", b)];
  requireSameLength("angle", { a: left, b: right });
  // The diagonals of the rhombus give every digit, where the arc cosine loses half of them near 0 and π.
  const across = euclideanLength(left.map((value, i) => value - right[i]));
  const along = euclideanLength(left.map((value, i) => value + right[i]));
  return 2 * Math.atan2(across, along);
}

/**
 * Adds element by element. `b` has the shape of `a`, or is a number.
 *
 * @example
 * add([4, 6], [5, 2])
 */
export function add(a: Numbers, b: Numbers | number): Float64Array;
export function add(a: MatrixLike, b: MatrixLike | number): Matrix;
export function add(a: unknown, b: unknown, ...extra: []): Matrix | Float64Array {
  refuseOptions("add", extra);
  return elementByElement("add", a, b);
}

/**
 * Subtracts element by element. `b` has the shape of `a`, or is a number.
 *
 * @example
 * subtract([4, 6], 1)
 */
export function subtract(a: Numbers, b: Numbers | number): Float64Array;
export function subtract(a: MatrixLike, b: MatrixLike | number): Matrix;
export function subtract(a: unknown, b: unknown, ...extra: []): Matrix | Float64Array {
  refuseOptions("subtract", extra);
  return elementByElement("subtract", a, b);
}

/**
 * Multiplies element by element. `b` has the shape of `a`, or is a number. The matrix product is `matmul`.
 *
 * @example
 * multiply([[1, 2], [3, 4]], 10)
 */
export function multiply(a: Numbers, b: Numbers | number): Float64Array;
export function multiply(a: MatrixLike, b: MatrixLike | number): Matrix;
export function multiply(a: unknown, b: unknown, ...extra: []): Matrix | Float64Array {
  refuseOptions("multiply", extra);
  return elementByElement("multiply", a, b);
}

function readDirection(name: string, given: unknown): Float64Array {
  const { data } = readFiniteMatrix("angle", name, readVector("angle", name, given));
  const unit = unitOf(data);
  const scaled = data.map((value) => value / unit);
  const length = euclideanLength(scaled);
  if (length > 0) return scaled.map((value) => value / length);
  throw new EigengeneError("degenerate-data", "angle", say`${option(name)} is all zeros, so it has no direction.`);
}

type Operation = "add" | "subtract" | "multiply";

function elementByElement(caller: Operation, a: unknown, b: unknown): Matrix | Float64Array {
  const left = readMatrixLike(caller, "a", a);
  const { rows, cols } = left;
  const data = new Float64Array(left.data.length);
  const right = typeof b === "number" ? { rows, cols, data: data.fill(b) } : readMatrixLike(caller, "b", b);
  if (right.rows !== rows || right.cols !== cols) {
    const problem = say`${option("a")} is ${rows} × ${cols} and ${option("b")} is ${right.rows} × ${right.cols}.`;
    const remedies = ["give them one shape", say`make ${option("b")} a number`];
    throw new EigengeneError("shape-mismatch", caller, problem, remedies);
  }
  combine(caller, left.data, right.data, data);
  return isVector(a) ? data : withNames<Matrix>({ rows, cols, data }, left);
}

/** Each operation has its own loop, since a call for each element would take several times as long. */
function combine(operation: Operation, left: Float64Array, right: Float64Array, result: Float64Array): void {
  if (operation === "add") for (let i = 0; i < result.length; i++) result[i] = left[i] + right[i];
  else if (operation === "subtract") for (let i = 0; i < result.length; i++) result[i] = left[i] - right[i];
  else for (let i = 0; i < result.length; i++) result[i] = left[i] * right[i];
}
