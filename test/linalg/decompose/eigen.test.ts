import fc from "fast-check";
import { expect, test } from "vitest";
import { runSteps } from "../../../src/core/index.js";
import { uploadDense, withScope } from "../../../src/engine/index.js";
import { crossprod, eigen, solve, toRows, transpose } from "../../../src/index.js";
import { fixSigns, symmetricEigen } from "../../../src/linalg/index.js";
import {
  expectHonestMemoryEstimate,
  expectRefusal,
  expectSameOnAnyThreads,
  largestDifference,
} from "../../support/checks.js";
import { matrixOf, randomMatrix } from "../../support/data.js";
import {
  expectFalling,
  expectOrthonormal,
  expectProduct,
  FAMILIES,
  largestEntry,
  symmetrized,
  timesDiagonal,
} from "./matrices.js";

/** Either side of a panel of the reduction, a leaf, a block of reflectors, and the size at which threads help. */
const ORDERS = [1, 2, 3, 24, 25, 48, 49, 65, 66, 97, 199, 226];

function expectDecomposed(a) {
  const { values, vectors } = eigen(a);
  expectFalling(values);
  expectOrthonormal(vectors);
  expectProduct(timesDiagonal(vectors, values), transpose(vectors), a, largestEntry(values));
}

test.each(Object.keys(FAMILIES))("eigen rebuilds a %s matrix from orthonormal vectors", (family) => {
  for (const order of ORDERS) expectDecomposed(symmetrized(matrixOf(order, order, FAMILIES[family](order))));
});

test("eigen rebuilds small matrices of any family", () => {
  const cases = [fc.constantFrom(...Object.values(FAMILIES)), fc.integer({ min: 1, max: 20 }), fc.nat()];
  fc.assert(
    fc.property(...cases, (family, order, seed) => expectDecomposed(symmetrized(matrixOf(order, order, family(seed))))),
  );
});

test("the second difference has its known eigenvalues", () => {
  const order = 150;
  const { values } = eigen(matrixOf(order, order, (row, col) => [2, 1][Math.abs(row - col)] ?? 0));
  const exact = values.map((_, k) => 2 + 2 * Math.cos(((k + 1) * Math.PI) / (order + 1)));
  expect(largestDifference(values, exact)).toBeLessThan(1e-14);
});

test("a diagonal matrix keeps its entries exactly, and equal ones keep their order", () => {
  const { values, vectors } = eigen([
    [2, 0, 0],
    [0, -1e-50, 0],
    [0, 0, 2],
  ]);
  expect([...values]).toEqual([2, 2, -1e-50]);
  expect(toRows(vectors)).toEqual([
    [1, 0, 0],
    [0, 0, 1],
    [0, 1, 0],
  ]);
});

test("subnormal entries are scaled, and a value that overflows is an error", () => {
  expect([
    ...eigen([
      [2e-320, 1e-320],
      [1e-320, 2e-320],
    ]).values,
  ]).toEqual([3e-320, 1e-320]);
  expectRefusal(
    () =>
      eigen([
        [1e308, 1e308],
        [1e308, 1e308],
      ]),
    "non-finite",
    /too large.*nearer to 1/,
  );
});

test("the largest entry of a column becomes positive, the first if they differ only by rounding", () => {
  const leader = { rows: 2, cols: 3, data: Float64Array.of(1, -0.5, 0, -2, 0.5 + 1e-16, 3) };
  const follower = { rows: 1, cols: 3, data: Float64Array.of(1, 0, 3) };
  fixSigns(leader, follower);
  expect([...leader.data]).toEqual([-1, 0.5, 0, 2, -0.5 - 1e-16, 3]);
  expect([...follower.data]).toEqual([-1, 0, 3]);
});

test("the vectors' rows take the matrix's names", () => {
  expect(eigen({ a: [2, 1], b: [1, 2] }).vectors.rowNames).toEqual(["a", "b"]);
});

test("symmetricEigen reads only the lower triangle, in either layout, and can stop at the leading vectors", () => {
  const a = symmetrized(randomMatrix(70, 70));
  const whole = eigen(a);
  const lower = matrixOf(70, 70, (row, col) => (col > row ? NaN : a.data[row * 70 + col]));
  withScope("test", (scope) => {
    for (const view of [uploadDense(scope, lower), uploadDense(scope, transpose(lower)).transposed]) {
      const { values, vectors } = runSteps(symmetricEigen(scope, view, 3));
      const leading = vectors.download();
      fixSigns(leading);
      expect(values).toEqual(whole.values);
      const expected = matrixOf(70, 3, (row, col) => whole.vectors.data[row * 70 + col]);
      expect(largestDifference(leading.data, expected.data)).toBeLessThan(1e-14);
    }
  });
});

test("a computed inverse is symmetric enough", () => {
  const a = crossprod(randomMatrix(40, 40));
  expect(eigen(solve(a)).values[0] * eigen(a).values[39]).toBeCloseTo(1, 8);
});

test("a matrix that is not square, symmetric and finite is refused by name", () => {
  expectRefusal(() => eigen([[1, 2, 3]]), "shape-mismatch", /square.*1 × 3/);
  expectRefusal(
    () =>
      eigen([
        [1, 2],
        [3, 4],
      ]),
    "invalid-argument",
    /symmetric, but has 3 at row 1.*column 0.* and 2/,
  );
  expectRefusal(
    () =>
      eigen([
        [1e12, 0, 0],
        [0, 1, 2],
        [0, 3, 4],
      ]),
    "invalid-argument",
    /symmetric/,
  );
  expectRefusal(
    () =>
      eigen([
        [1, 0],
        [0, NaN],
      ]),
    "non-finite",
    /row 1.*column 1/,
  );
  expectRefusal(() => eigen([]), "degenerate-data", /empty/);
});

test("eigen gives the same bits on any number of threads, and knows its memory", async () => {
  const a = symmetrized(randomMatrix(330, 330));
  await expectSameOnAnyThreads(() => eigen(a));
  await expectHonestMemoryEstimate(() => eigen(a));
});
