import { expect, test } from "vitest";
import { eigen, format, qr, svd } from "../../../src/index.js";

test("an eigendecomposition prints its values, and its vectors by name", () => {
  const text = format(eigen({ a: [2, 1], b: [1, 2] }), { digits: 3 });
  expect(text).toMatch(/symmetric 2 × 2 matrix\n\nEigenvalues:\n3 +1\n/);
  expect(text).toMatch(/\nb +0\.707 +-0\.707$/);
});

test("a QR decomposition prints both factors", () => {
  expect(format(qr([[3], [4]]))).toMatch(/of a 2 × 1 matrix\n\nQ:.*0\.6.*0\.8\n\nR:.* 5$/s);
});

test("a singular value decomposition prints the values and both sets of vectors", () => {
  expect(format(svd([[3, 4]]))).toMatch(/of a 1 × 2 matrix.*\(d\):\n5\n.*\(u\):.* 1\n.*\(v\):.*0\.6.*0\.8$/s);
});
