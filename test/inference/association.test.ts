import { expect, test } from "vitest";
import { corTest } from "../../src/index.js";
import { expectRefusal } from "../support/checks.js";
import { expectClose, orderings, shareWhere, upTo } from "./support.js";

test.each(["spearman", "kendall"])("the exact %s test has the tails that listing every ordering gives", (method) => {
  const results = orderings(upTo(5)).map((y) => corTest(upTo(5), y, { method, alternative: "greater" }));
  for (const { estimate, pValue } of results) {
    expectClose(
      pValue,
      shareWhere(results, (other) => other.estimate >= estimate - 1e-12),
    );
  }
});

test.each([
  ["kendall", 0.0153818864646566],
  ["spearman", 0.00293623794764951],
])("the %s test with ties has R's continuity correction", (method, pValue) => {
  const result = corTest([1, 2, 2, 4, 5, 7, 7, 9], [3, 1, 4, 4, 8, 6, 9, 9], { method, continuity: true });
  expectClose(result.pValue, pValue);
  expect(result.warnings).toEqual([expect.stringMatching(/ties/)]);
});

test.each([
  ["kendall", 160],
  ["spearman", 12],
  ["spearman", 30],
])("a perfect %s correlation of %i pairs has the chance of one ordering, not 0", (method, n) => {
  const { pValue } = corTest(upTo(n), upTo(n), { method, exact: true, alternative: "greater" });
  expectClose(
    pValue,
    upTo(n).reduce((chance, k) => chance / k, 1),
  );
});

test("a constant variable, and an exact test past its limit, are refused", () => {
  expectRefusal(() => corTest([1, 2, 3], [4, 4, 4]), "degenerate-data", /y is constant/);
  expectRefusal(() => corTest(upTo(1001), upTo(1001), { method: "kendall", exact: true }), "limit-exceeded", /1,000/);
});

test.each([1, -1])("where Spearman's series gives 0, a small sample's rankings are counted, with sign %i", (sign) => {
  // S is at most 4 for the ranking itself, 9 swaps of neighbours and 28 pairs of such swaps.
  const y = [2, 1, 4, 3, 5, 6, 7, 8, 9, 10].map((rank) => sign * rank);
  const { pValue, warnings } = corTest(upTo(10), y, { method: "spearman" });
  expectClose(pValue, (2 * (1 + 9 + 28)) / 3_628_800);
  expect(warnings).toEqual([]);
});
