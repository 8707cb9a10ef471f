import fc from "fast-check";
import { expect, test } from "vitest";
import { uploadSparse, withScope } from "../../src/engine/index.js";
import { crossprod, dense, matmul, matrix, sparse, transpose } from "../../src/index.js";
import { mirrorLower, SparseCrossprod } from "../../src/linalg/index.js";
import {
  expectHonestMemoryEstimate,
  expectRefusal,
  expectSameOnAnyThreads,
  largestDifference,
} from "../support/checks.js";
import { matrixOf, randomMatrix, randomSparse } from "../support/data.js";

function slowProduct(a, b) {
  return matrixOf(a.rows, b.cols, (row, col) => {
    let sum = 0;
    for (let k = 0; k < a.cols; k++) sum += a.data[row * a.cols + k] * b.data[k * b.cols + col];
    return sum;
  });
}

function slowTranspose(a) {
  return matrixOf(a.cols, a.rows, (row, col) => a.data[col * a.cols + row]);
}

function expectClose(actual, expected) {
  expect([actual.rows, actual.cols]).toEqual([expected.rows, expected.cols]);
  expect(largestDifference(actual.data, expected.data)).toBeLessThan(1e-11);
}

test("dense and sparse products are those of the definition, for every shape", () => {
  const size = (max) => fc.integer({ min: 0, max });
  const density = fc.constantFrom(0.01, 0.2, 1);
  const property = fc.property(size(70), size(35), size(37), density, (rows, cols, width, share) => {
    const x = randomSparse(rows, cols, share, rows + cols);
    const full = dense(x);
    const [right, left] = [randomMatrix(cols, width), randomMatrix(rows, width)];
    for (const a of [x, full]) {
      expect(dense(transpose(a))).toEqual(slowTranspose(full));
      expectClose(matmul(a, right), slowProduct(full, right));
      expectClose(crossprod(a, left), slowProduct(slowTranspose(full), left));
      expectClose(crossprod(a), slowProduct(slowTranspose(full), full));
    }
  });
  fc.assert(property);
});

test("a cross-product accumulated over blocks of rows has the bits of the whole", () => {
  const x = randomSparse(20_000, 60, 0.5);
  const accumulated = withScope("test", (scope) => {
    const whole = uploadSparse(scope, x);
    // With no rows to go by, no column is made dense.
    const sum = new SparseCrossprod(scope, { ...whole, rows: 0 })
      .add({ ...whole, rows: 777 })
      .add({ ...whole, rows: x.rows - 777, rowPointers: whole.rowPointers.part(777) })
      .lower();
    mirrorLower(scope, sum);
    return sum.download();
  });
  expect(accumulated).toEqual(crossprod(x));
  expect(largestDifference(accumulated.data, crossprod(dense(x)).data)).toBeLessThan(1e-8);
});

test.each([1, 15, 16, 17, 32, 45])(
  "a cross-product with %i full columns among rare ones is that of the definition",
  (full) => {
    const { data } = randomMatrix(300, 45);
    const isStored = (row, col) => (col * 7) % 45 < full || (row + col) % 29 === 0;
    const x = matrixOf(300, 45, (row, col) => (isStored(row, col) ? data[row * 45 + col] : 0));
    expectClose(crossprod(sparse(x)), slowProduct(slowTranspose(x), x));
  },
);

test("an infinity in a sparse cross-product meets no absent entry", () => {
  const x = sparse([
    [Infinity, 0],
    [0, 2],
  ]);
  expect([...crossprod(x).data]).toEqual([Infinity, 0, 0, 4]);
});

test("sparse products have the same bits on any number of threads", async () => {
  const x = randomSparse(3001, 203, 0.2);
  await expectSameOnAnyThreads(() => [
    matmul(x, randomMatrix(203, 9)),
    crossprod(x, randomMatrix(3001, 9)),
    crossprod(x),
  ]);
});

test("names follow the rows and columns that they belong to", () => {
  const a = matrix({ p: [1], q: [2] }, { rowNames: ["r"] });
  expect(matmul(sparse(a), { z: [1, 1] })).toMatchObject({ rowNames: ["r"], colNames: ["z"] });
  expect(crossprod(a)).toMatchObject({ rowNames: ["p", "q"], colNames: ["p", "q"] });
  expect(transpose(sparse(a))).toMatchObject({ rowNames: ["p", "q"], colNames: ["r"] });
});

test("a vector on the left is a row, or a column where only that fits", () => {
  expect([...matmul([1, 2], [3, 4])]).toEqual([11]);
  expect(matmul([1, 2], [[3, 4]])).toEqual({ rows: 2, cols: 2, data: Float64Array.of(3, 4, 6, 8) });
});

test("factors that do not fit are refused with both shapes", () => {
  const a = randomMatrix(3, 2);
  expectRefusal(() => matmul(a, a), "shape-mismatch", /a is 3 × 2, so b needs 2 rows, but it is 3 × 2/);
});

test("a product that does not fit in memory is refused with the size that is enough", async () => {
  const a = randomMatrix(900, 300);
  await expectHonestMemoryEstimate(() => matmul(a, transpose(randomMatrix(9, 300))));
});

test("the memory that a refusal states is enough for the partial sums of a sparse cross-product", async () => {
  const a = sparse(randomMatrix(64, 3000));
  await expectHonestMemoryEstimate(() => crossprod(a, randomMatrix(64, 40)));
});
