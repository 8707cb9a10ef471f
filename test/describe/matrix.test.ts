import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  colMeans,
  colSums,
  colVars,
  cor,
  cov,
  mean,
  normalize,
  rowMeans,
  rowSums,
  rowVars,
  scale,
  sparse,
  sum,
  toRows,
  transpose,
  variance,
} from "../../src/index.js";
import {
  expectHonestMemoryEstimate,
  expectRefusal,
  expectSameOnAnyThreads,
  largestDifference,
} from "../support/checks.js";
import { matrixOf, randomMatrix, uniforms } from "../support/data.js";

/** Counts with many zeros. The second column has a large offset instead. */
function counts(rows, cols, missing = 0) {
  const uniform = uniforms(rows + cols);
  return matrixOf(rows, cols, (_, col) => {
    if (uniform() < missing) return NaN;
    return (col === 1 ? 1e12 : 0) + (uniform() < (col % 4) / 4 + 0.1 ? Math.ceil(9 * uniform()) : 0);
  });
}

function expectClose(actual, expected, tolerance = 1e-12) {
  expect(actual.length).toBe(expected.length);
  const differs = (value, i) =>
    !Object.is(value, expected[i]) &&
    !(Math.abs(value - expected[i]) <= tolerance * Math.max(1, Math.abs(expected[i])));
  expect(Array.from(actual).filter(differs)).toEqual([]);
}

describe("row and column statistics", () => {
  test.each([
    [1, 1],
    [3, 7],
    [129, 5],
    [2, 2500],
    [2500, 3],
    [65, 257],
  ])("of %i × %i are those of each line as a vector", (rows, cols) => {
    const x = counts(rows, cols, 0.01);
    const lines = [toRows(x), toRows(transpose(x))];
    const statistics = [
      [sum, rowSums, colSums],
      [mean, rowMeans, colMeans],
      [variance, rowVars, colVars],
    ];
    for (const [ofVector, ...ofLines] of statistics) {
      for (const naRm of [false, true]) {
        for (const axis of [0, 1]) {
          const expected = lines[axis].map((line) => ofVector(line, { naRm }));
          for (const form of [x, sparse(x)]) expectClose(ofLines[axis](form, { naRm }), expected);
        }
      }
    }
  });

  test("equal values have that mean and no variance, whatever their size", () => {
    fc.assert(
      fc.property(fc.double({ noNaN: true, noDefaultInfinity: true }), fc.integer({ min: 2, max: 900 }), (value, n) => {
        const x = matrixOf(n, 1, () => value);
        return colMeans(x)[0] === value && colVars(x)[0] === 0;
      }),
    );
  });

  test("sums neither lose small values nor overflow on their way", () => {
    const x = [
      [1e16, 1, -1e16],
      [1e308, 1e308, -1e308],
      [1e308, 1e308, -Infinity],
    ];
    const wide = x.map((row) => [...row, ...Array(500).fill(0)]);
    for (const form of [x, wide, sparse(x)]) expect([...rowSums(form)]).toEqual([1, 1e308, -Infinity]);
  });

  test("a line without values has the sum 0 and no mean or variance", () => {
    const x = { rows: 0, cols: 1, data: new Float64Array(0) };
    for (const form of [x, sparse(x)]) {
      expect([colSums, colMeans, colVars, rowSums].map((statistic) => [...statistic(form)])).toEqual([
        [0],
        [NaN],
        [NaN],
        [],
      ]);
    }
  });
});

describe("correlation", () => {
  const pairs = (x, y, measure) => toRows(transpose(x)).flatMap((a) => toRows(transpose(y)).map((b) => measure(a, b)));

  test.each(["pearson", "spearman", "kendall"])(
    "%s of matrices, dense or sparse, is that of each pair of columns",
    (method) => {
      for (const [missing, use] of [
        [0, "everything"],
        [0.02, "everything"],
        [0.3, "pairwise.complete.obs"],
      ]) {
        const [x, y] = [counts(31, 9, missing), counts(31, 3, missing)];
        for (const measure of [cor, cov]) {
          const expected = pairs(x, y, (a, b) => measure(a, b, { method, use }));
          for (const form of [x, sparse(x)]) expectClose(measure(form, y, { method, use }).data, expected);
        }
        const own = pairs(x, x, (a, b) => cov(a, b, { method, use }));
        for (const form of [x, sparse(x)]) expectClose(cov(form, { method, use }).data, own);
      }
    },
  );

  test("Kendall's score is the count over all pairs", () => {
    const value = fc.integer({ min: 0, max: 6 });
    fc.assert(
      fc.property(fc.array(fc.tuple(value, value), { minLength: 2, maxLength: 40 }), (points) => {
        const signs = points.flatMap(([a, b]) => points.map(([c, d]) => Math.sign((a - c) * (b - d))));
        return cov(...toRows(transpose(points)), { method: "kendall" }) === sum(signs);
      }),
    );
  });

  test("the size of a column changes nothing, and the matrix is exactly symmetric", () => {
    const x = randomMatrix(20, 3);
    const resized = { ...x, data: x.data.map((value, at) => value * [1e-200, 1, 1e200][at % 3]) };
    for (const form of [resized, sparse(resized)]) {
      expect(largestDifference(cor(form).data, cor(x).data)).toBeLessThan(1e-14);
      expect(cor(form)).toEqual(transpose(cor(form)));
    }
  });

  test("an infinite value spoils only the pairs that it is in", () => {
    const x = { a: [Infinity, 1, 2, 3], b: [NaN, 6, 4, 2], c: [1, 2, 3, 4] };
    expect(toRows(cor(x, { use: "pairwise.complete.obs" }))[0]).toEqual([NaN, -1, NaN]);
    expect(toRows(cov(sparse({ a: [Infinity, 0, 0], b: [0, 0, -1] })))[0]).toEqual([NaN, NaN]);
  });

  test("a constant column gives NaN, with a warning that names it", () => {
    const found = cor({ a: [1, 2, 4], b: [0.1, 0.1, 0.1] });
    expect([...found.data]).toEqual([1, NaN, NaN, 1]);
    expect(found.warnings).toEqual(['In x, column "b" is constant, so its correlations are NaN.']);
  });

  test("a data frame in the place of the options is data, even with a column named method", () => {
    expect(cor([1, 2, 3], { method: [2, 4, 6] }).colNames).toEqual(["method"]);
    expectRefusal(() => cor([[1], [2]], { metod: "kendall" }), "invalid-option", /Did you mean "method"/);
  });

  test("what cannot be correlated is refused", () => {
    expectRefusal(() => cor([1, 2]), "invalid-argument", /Give y/);
    expectRefusal(() => cor([1, NaN], [1, 2], { use: "all.obs" }), "non-finite", /row 1/);
    expectRefusal(() => cor([1, NaN], [NaN, 2], { use: "complete.obs" }), "degenerate-data", /every row/);
  });
});

describe("scale and normalize", () => {
  test("the centres and scales of a result repeat it", () => {
    const x = randomMatrix(6, 3);
    const scaled = scale(x, { scale: "pareto" });
    expect(scale(x, { center: scaled.center, scale: scaled.scale })).toEqual(scaled);
    expectRefusal(() => scale(x, { center: [1] }), "shape-mismatch", /center has 1 value, but x has 3 columns/);
  });

  test("a constant column is named in a warning", () => {
    expect(scale({ a: [1, 2], b: [3, 3] }).warnings).toEqual([
      'In x, column "b" is constant, so its scaled values are NaN.',
    ]);
  });

  test("a missing value spoils only its own sample, or with naRm only itself", () => {
    const x = [
      [1, 2, 3],
      [30, NaN, 10],
    ];
    expect(toRows(normalize(x, { method: "quantile" }))).toEqual([
      [1, 2, 3],
      [NaN, NaN, NaN],
    ]);
    expect(toRows(normalize(x, { method: "quantile", naRm: true }))).toEqual([
      [5.5, 11, 16.5],
      [16.5, NaN, 5.5],
    ]);
    expect(toRows(normalize(x, { naRm: true }))[1]).toEqual([0.75, NaN, 0.25]);
  });

  test("a sample that cannot be divided is named", () => {
    expectRefusal(
      () =>
        normalize(
          [
            [1, 2, 3],
            [0, 0, 7],
          ],
          { method: "median" },
        ),
      "degenerate-data",
      /median of row 1 .* is 0/,
    );
  });
});

describe("on the engine", () => {
  const x = randomMatrix(6000, 40);
  const zeros = sparse({ ...x, data: x.data.map((value, at) => (value > (at % 2 ? 0.5 : -1) ? value : 0)) });
  const gaps = { ...x, data: x.data.map((value) => (value > 2 ? NaN : value)) };
  const jobs = {
    colVars: () => colVars(x),
    "sparse colVars": () => colVars(zeros),
    rowVars: () => rowVars(x),
    cor: () => cor(x),
    "sparse cor": () => cor(zeros),
    "pairwise cor": () => cor(gaps, { use: "pairwise.complete.obs" }),
  };

  test("threads change no bit", () => expectSameOnAnyThreads(() => Object.values(jobs).map((job) => job())));

  test.each(Object.keys(jobs))("%s states the memory that it needs", (name) => expectHonestMemoryEstimate(jobs[name]));
});

test("cor and scale name the column whose infinite value makes them NaN", () => {
  const x = { dose: [1, 2, 3], logCount: [2, -Infinity, 4] };
  const named = [expect.stringMatching(/"logCount" has an infinite value/)];
  for (const result of [cor(x), cor(sparse(x)), scale(x)]) expect(result.warnings).toEqual(named);
  expect(cor(x, { method: "spearman" }).warnings).toBeUndefined();
});
