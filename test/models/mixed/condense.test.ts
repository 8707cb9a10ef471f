import { expect, test } from "vitest";
import { condenseRows } from "../../../src/models/mixed/condense.js";
import { largestDifference } from "../../support/checks.js";
import { normals, uniforms } from "../../support/data.js";

test.each([
  [5, 1, 1, 1],
  [40, 3, 2, 4],
  [40, 30, 3, 2],
  [12, 2, 2, 15],
])("%i rows in %i × 2 groups keep the products of %i random and %i other columns", (rows, levels, width, fixed) => {
  const [normal, uniform] = [normals(rows), uniforms(levels)];
  const draw = (next) => Float64Array.from({ length: rows }, next);
  const terms = [levels, 2].map((count) => ({
    levels: Array.from({ length: count }, String),
    codes: Int32Array.from(draw(() => count * uniform())),
  }));
  // Whole numbers bring zeros, and groups in which one column is a multiple of another.
  const random = Array.from({ length: width }, () => draw(() => Math.round(normal())));
  const others = Array.from({ length: fixed }, () => draw(normal));
  const weights = draw(uniform);

  /** Those of the whole design, in which each group of each term has columns of its own. */
  function productsOf(effects, rest, originOf, weightOf) {
    const spread = terms.flatMap(({ levels, codes }) =>
      levels.flatMap((_, code) => effects.map((own) => own.map((x, row) => (codes[originOf(row)] === code ? x : 0)))),
    );
    const all = [...spread, ...rest];
    return all.flatMap((a) => all.map((b) => a.reduce((sum, x, row) => sum + weightOf(row) * x * b[row], 0)));
  }
  const condensed = condenseRows("test", terms, random, others, weights);
  const found = productsOf(
    condensed.effects,
    condensed.others,
    (row) => condensed.origins[row],
    () => 1,
  );
  const expected = productsOf(
    random,
    others,
    (row) => row,
    (row) => weights[row],
  );
  expect(largestDifference(found, expected)).toBeLessThan(1e-12);
  expect(condensed.origins.length).toBeLessThanOrEqual(Math.min(rows, 2 * levels * width + fixed));
});
