import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { binomTest, chisqTest, dbinom, fisherTest, mcnemarTest, oddsRatio, phyper, propTest } from "../../src/index.js";
import { expectRefusal } from "../support/checks.js";
import { expectClose, total, upTo } from "./support.js";

const factorial = (n) => upTo(n).reduce((product, k) => product * k, 1);
const factorials = (counts) => counts.reduce((product, count) => product * factorial(count), 1);

/** Every row of the given sum that fits under the column sums. */
function rowsWithin(sum, [room, ...rest]) {
  if (rest.length === 0) return sum <= room ? [[sum]] : [];
  return [0, ...upTo(Math.min(sum, room))].flatMap((count) =>
    rowsWithin(sum - count, rest).map((row) => [count, ...row]),
  );
}

function tablesWith([rowSum, ...rowSums], colSums) {
  if (rowSums.length === 0) return [colSums];
  return rowsWithin(rowSum, colSums).flatMap((row) =>
    tablesWith(
      rowSums,
      colSums.map((sum, i) => sum - row[i]),
    ).map((cells) => [...row, ...cells]),
  );
}

function fisherByListing(rows) {
  const rowSums = rows.map(total);
  const colSums = rows[0].map((_, col) => total(rows.map((row) => row[col])));
  const weights = tablesWith(rowSums, colSums).map(factorials);
  const rarer = weights.filter((weight) => weight >= factorials(rows.flat()));
  return total(rarer.map((weight) => 1 / weight)) / total(weights.map((weight) => 1 / weight));
}

const SMALL = [
  [4, 0, 6],
  [2, 7, 1],
];

describe("fisherTest", () => {
  test("sums the tables that are no more probable, whatever the shape and with empty rows", () => {
    const tables = fc
      .constantFrom([2, 2], [2, 3], [3, 3], [4, 2], [2, 6], [3, 4])
      .chain(([rows, cols]) =>
        fc.array(fc.array(fc.nat(2), { minLength: cols, maxLength: cols }), { minLength: rows, maxLength: rows }),
      );
    fc.assert(fc.property(tables, (rows) => expectClose(fisherTest(rows).pValue, fisherByListing(rows))));
  });

  test.each([
    [4, [4, 5, 4, 0, 5, 3, 2, 1, 6, 6, 3, 5, 5, 3, 5, 2, 6, 5, 16, 4], 0.0195026656030136],
    [3, [2, 4, 3, 4, 5, 3, 10, 7, 3, 10, 3, 4, 4, 2, 2, 4, 5, 2, 3, 5, 5], 0.254024250807458],
  ])("has R's p-value for 90 observations in %i rows, too many to list", (rows, data, pValue) => {
    expectClose(fisherTest({ rows, cols: data.length / rows, data }).pValue, pValue, 1e-9);
  });

  test("keeps the digits of a p-value near 1e-300", () => {
    const { pValue } = fisherTest(
      [
        [499, 1],
        [0, 500],
      ],
      { alternative: "greater" },
    );
    expect(pValue).toBeLessThan(1e-290);
    expectClose(pValue, phyper(498, { m: 499, n: 501, k: 500, lowerTail: false }));
  });

  test("refuses a table that is too large, and then simulates it", () => {
    const large = [
      [1e6, 1e6, 1e6],
      [1e6, 1e6, 1.003e6],
    ];
    expectRefusal(() => fisherTest(large), "limit-exceeded", /simulatePValue/);
    expectClose(fisherTest(large, { simulatePValue: true }).pValue, chisqTest(large).pValue, 0.15);
  });

  test("refuses shares, and takes counts that are whole but for rounding", () => {
    const shares = { a: [0.1, 0.7], b: [0.9, 0.3] };
    expectRefusal(() => fisherTest(shares), "invalid-argument", /0.1, but .* whole counts/);
    const counts = fisherTest({ a: [0.1 * 3 * 10, 21], b: [27, 9] });
    expect(counts).toEqual(fisherTest({ a: [3, 21], b: [27, 9] }));
  });

  test("warns of options that a larger table has no use for", () => {
    expect(fisherTest(SMALL, { alternative: "less" }).warnings).toEqual([expect.stringMatching(/2 × 2/)]);
  });
});

describe("chisqTest", () => {
  test("has R's standardised residuals, under the table's names", () => {
    const { stdres } = chisqTest({ a: [12, 7], b: [5, 14], c: [9, 3] });
    expectClose(stdres.data.subarray(0, 3), [1.23634855389737, -2.84593440708452, 1.82931869355536]);
    expect(stdres.colNames).toEqual(["a", "b", "c"]);
  });

  test("has R's standardised residuals for given shares", () => {
    expectClose(
      chisqTest([12, 3, 5], { p: [0.5, 0.25, 0.25] }).stdres.subarray(0, 2),
      [0.894427190999916, -1.03279555898864],
    );
  });

  test("simulates a p-value that repeats, is near the exact one and is never 0", () => {
    const simulate = (counts, options) => chisqTest(counts, { simulatePValue: true, ...options }).pValue;
    expect(simulate(SMALL)).toBe(simulate(SMALL));
    expectClose(simulate([3, 9], { B: 20_000 }), binomTest(3, 12).pValue, 0.05);
    expect(
      simulate(
        [
          [90, 0],
          [0, 90],
        ],
        { B: 99 },
      ),
    ).toBe(0.01);
    expectRefusal(() => simulate(SMALL, { B: 1e9 }), "limit-exceeded", /Set B to \d+ or less/);
  });

  test("names an empty column", () => {
    expectRefusal(() => chisqTest({ a: [1, 2], b: [0, 0] }), "degenerate-data", /column "b"/);
  });
});

test("binomTest sums the counts that are no more probable", () => {
  const inputs = [fc.nat(30), fc.integer({ min: 1, max: 30 }), fc.constantFrom(0, 0.01, 0.25, 0.5, 0.7, 1)];
  fc.assert(
    fc.property(...inputs, (successes, failures, p) => {
      const masses = [...dbinom([0, ...upTo(successes + failures)], { size: successes + failures, prob: p })];
      const expected = total(masses.filter((mass) => mass <= masses[successes] * (1 + 1e-7)));
      expectClose(binomTest(successes, successes + failures, { p }).pValue, expected);
    }),
  );
});

test("propTest compares groups with given probabilities, and omits an incomplete one", () => {
  const result = propTest([15, 25, null], [50, 50, 9], { p: [0.4, 0.45, 0.5] });
  expectClose(
    [result.statistic, result.df, result.pValue, result.omitted],
    [2.01073232323232, 2, 0.365910627844548, 1],
  );
  expectRefusal(() => propTest([0, 0], [5, 6]), "degenerate-data", /Fisher's exact test/);
  expectRefusal(() => propTest([1, 7], [5, 6]), "invalid-argument", /7 successes in 6/);
});

test("mcnemarTest counts only the pairs of categories that disagree", () => {
  const result = mcnemarTest([
    [1, 2, 0],
    [3, 2, 1],
    [0, 4, 4],
  ]);
  expectClose([result.statistic, result.df, result.warnings.length], [2, 2, 1]);
  expectRefusal(
    () =>
      mcnemarTest([
        [1, 0],
        [0, 2],
      ]),
    "degenerate-data",
    /disagree/,
  );
  expectRefusal(() => mcnemarTest(SMALL), "shape-mismatch", /square/);
});

test("oddsRatio adds a half to every cell where one is zero", () => {
  const { estimate, warnings } = oddsRatio([
    [4, 0],
    [2, 7],
  ]);
  expectClose(estimate, (4.5 * 7.5) / (0.5 * 2.5));
  expect(warnings).toHaveLength(1);
});

test("oddsRatio has the Wald interval of R's logistic regression", () => {
  const { confInt } = oddsRatio({ yes: [23, 5], no: [7, 15] }, { confLevel: 0.9 });
  expectClose(confInt, [3.25802301376048, 29.82276825416726], 1e-7);
});

test.each([chisqTest, fisherTest, mcnemarTest])("two factors in place of a table are told how to make one", (run) => {
  expectRefusal(() => run(["a", "b"], ["x", "y"]), "invalid-argument", /table\(a, b\)/);
});

test("oddsRatio refuses a table with an empty row or column", () => {
  expectRefusal(() => oddsRatio({ yes: [0, 5], no: [0, 15] }), "degenerate-data", /row 0.* has no counts/);
  expectRefusal(() => oddsRatio({ yes: [3, 5], no: [0, 0] }), "degenerate-data", /"no".* has no counts/);
});

test("chisqTest scales with tiny counts, and refuses those that are lost beside the others", () => {
  const statisticAt = (unit) =>
    chisqTest({ a: [unit, 5 * unit], b: [7 * unit, 2 * unit] }, { correct: false }).statistic;
  expectClose(statisticAt(1e-300) / 1e-300, statisticAt(1));
  expectRefusal(() => chisqTest({ a: [1e-300, 0], b: [0, 1] }), "degenerate-data", /lost in rounding/);
});
