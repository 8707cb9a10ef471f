import { expect, test } from "vitest";
import { uploadDense, withScope } from "../../src/engine/index.js";
import {
  add,
  chol,
  crossprod,
  det,
  identity,
  matmul,
  matrix,
  multiply,
  norm,
  solve,
  subtract,
  transpose,
} from "../../src/index.js";
import { factorCholesky, solveCholesky } from "../../src/linalg/index.js";
import { estimateCondition, factorLu } from "../../src/linalg/solve/lu.js";
import { expectHonestMemoryEstimate, expectRefusal, expectSameOnAnyThreads } from "../support/checks.js";
import { matrixOf, randomMatrix } from "../support/data.js";

/** Both sides of the LU panel, the Cholesky block, plain substitution and the product's blocks. */
const SIZES = [1, 2, 8, 9, 17, 32, 33, 64, 65, 129, 270];

const WEIGHTS = {
  plain: () => 1,
  "graded rows": (row, _, size) => 10 ** ((-9 * row) / size),
  "graded columns": (_, col, size) => 10 ** ((-9 * col) / size),
  huge: () => 1e140,
  tiny: () => 1e-140,
};

function weighted(rows, size, weight) {
  return multiply(
    randomMatrix(rows, size, size),
    matrixOf(rows, size, (row, col) => weight(row, col, rows)),
  );
}

function residual(a, x, b) {
  return norm(subtract(matmul(a, x), b)) / (norm(a) * norm(x)) / (a.rows * Number.EPSILON);
}

test.each(Object.entries(WEIGHTS))("solutions and factors of %s matrices leave only rounding", (_, weight) => {
  for (const size of SIZES) {
    const a = weighted(size, size, weight);
    const b = randomMatrix(size, 11);
    expect(residual(a, solve(a, b), b)).toBeLessThan(2);
    const column = randomMatrix(size, 1);
    expect(residual(a, solve(a, column), column)).toBeLessThan(2);
    expect(residual(a, solve(a), identity(size))).toBeLessThan(2);

    const positive = crossprod(weighted(2 * size, size, weight));
    const r = chol(positive);
    expect(residual(transpose(r), r, positive)).toBeLessThan(2);
    expect(r.data.every((value, at) => at % size >= Math.floor(at / size) || value === 0)).toBe(true);
  }
});

test("a Cholesky factor solves the system that it came from", () => {
  const [a, b] = [crossprod(randomMatrix(200, 90)), randomMatrix(90, 3)];
  const x = withScope("test", (scope) => {
    const [lower, sides] = [uploadDense(scope, a), uploadDense(scope, b)];
    expect(factorCholesky(scope, lower)).toBe(90);
    solveCholesky(scope, lower, sides);
    return sides.download();
  });
  expect(residual(a, x, b)).toBeLessThan(1);
});

test("the condition estimate is a close lower bound", () => {
  const oneNorm = (a) => Math.max(...crossprod({ ...a, data: a.data.map(Math.abs) }, Array(a.rows).fill(1)));
  for (const size of SIZES) {
    const a = weighted(size, size, WEIGHTS["graded columns"]);
    const estimate = withScope("test", (scope) =>
      estimateCondition(scope, factorLu(scope, uploadDense(scope, a)), oneNorm(a)),
    );
    const ratio = estimate / (oneNorm(a) * oneNorm(solve(a)));
    expect(ratio).toBeGreaterThan(0.3);
    expect(ratio).toBeLessThan(1.001);
  }
});

test("a rank-deficient matrix is refused at every size", () => {
  for (const size of SIZES.slice(1)) {
    const a = matmul(randomMatrix(size, size - 1), randomMatrix(size - 1, size, 2));
    expectRefusal(() => solve(a), "degenerate-data", /singular/);
  }
  expectRefusal(() => solve([[0]]), "degenerate-data", /singular\./);
});

test("a system at either end of float64's range is solved, or says that its solution is too large", () => {
  for (const unit of [1e307, 1e-307]) {
    const a = multiply({ x: [2, 1], y: [1, 3] }, unit);
    expect(norm(subtract(solve(a, [3 * unit, 4 * unit]), 1))).toBeLessThan(1e-14);
  }
  expectRefusal(() => solve([[1e-300]], [1e300]), "non-finite", /too large/);
  expectRefusal(() => solve({ x: [1e308, 1e308], y: [-1e308, 1e308] }), "non-finite", /too large/);
});

test("determinants multiply, and a singular matrix has 0", () => {
  for (const size of SIZES.slice(0, -2)) {
    const [a, b] = [randomMatrix(size, size, 1), randomMatrix(size, size, 2)];
    expect(det(matmul(a, b)) / (det(a) * det(b))).toBeCloseTo(1, 9);
  }
  expect(det(matrixOf(20, 20, (row, col) => row * col))).toBe(0);
});

test("a matrix that is not positive definite is refused with the block at which it fails", () => {
  const a = identity(70);
  a.data[49 * 71] = -1;
  expectRefusal(() => chol(a), "degenerate-data", /leading 50 × 50 block/);
});

test("chol reads only the upper triangle, as R's does", () => {
  expect([...chol({ a: [4, 0], b: [2, 5] }).data]).toEqual([2, 1, 0, 2]);
});

test("an inverse swaps the names of rows and columns", () => {
  const a = matrix({ a: [1, 0], b: [0, 1] }, { rowNames: ["x", "y"] });
  expect(solve(a)).toMatchObject({ rowNames: ["a", "b"], colNames: ["x", "y"] });
});

test("solutions and factors have the same bits on any number of threads", async () => {
  const a = add(crossprod(randomMatrix(301, 301)), identity(301));
  await expectSameOnAnyThreads(() => [solve(a), chol(a)]);
});

test("a system that does not fit in memory is refused with the size that is enough", async () => {
  const a = randomMatrix(500, 500);
  await expectHonestMemoryEstimate(() => solve(a));
});
