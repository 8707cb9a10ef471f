import { describe, expect, test } from "vitest";
import { createRng, ksTest, pnorm, rnorm, shapiroTest } from "../../src/index.js";
import { expectRefusal } from "../support/checks.js";
import { expectClose, normalSample, shareWhere, splits, upTo } from "./support.js";

describe("ksTest", () => {
  const sample = [0.61, 0.29, 0.06, 0.59, -1.73, -0.74, 0.51, -0.56, 0.39, 1.64];

  test.each([
    ["two.sided", 0.621347792689984],
    ["less", 0.319727449551797],
    ["greater", 0.502474778472772],
  ])("against a distribution function has R's exact %s p-value", (alternative, pValue) => {
    expectClose(ksTest(sample, pnorm, { alternative }).pValue, pValue);
  });

  test.each([1, 2, 3, 40, 3000])("of %i values finds the largest of all their gaps, on either side", (n) => {
    const x = [...rnorm(n, { rng: createRng(n) }).sort()];
    const less = Math.max(...x.map((value, i) => pnorm(value) - i / n));
    const greater = Math.max(...x.map((value, i) => (i + 1) / n - pnorm(value)));
    for (const [alternative, gap] of Object.entries({ less, greater, "two.sided": Math.max(less, greater) })) {
      expectClose(ksTest(x, pnorm, { alternative }).statistic, gap);
    }
  });

  test.each(["two.sided", "less", "greater"])(
    "with ties has the %s tail that listing every split gives",
    (alternative) => {
      const results = splits([1, 1, 2, 3, 3, 3, 4, 5])
        .filter(([x]) => x.length === 3)
        .map(([x, y]) => ksTest(x, y, { alternative }));
      for (const { statistic, pValue } of results) {
        expectClose(
          pValue,
          shareWhere(results, (other) => other.statistic >= statistic),
        );
      }
    },
  );

  test("keeps the digits of tiny p-values", () => {
    // Past a distance of 1 − 1 / n, every value must lie within the rest of the range.
    expectClose(ksTest(upTo(20), (q) => q * 1e-12).pValue, 2 * 2e-11 ** 20, 1e-3);
    const apart = [upTo(500), upTo(500).map((value) => -value)];
    expectClose(ksTest(...apart).pValue, 2 * Math.exp(-500));
    expectClose(
      ksTest(...apart, { exact: true }).pValue,
      upTo(500).reduce((p, k) => (p * k) / (500 + k), 2),
    );
  });

  test("refuses a function that is not a distribution function", () => {
    expectRefusal(() => ksTest(sample, (q) => q), "invalid-argument", /y\(-1.73\)/);
    expectRefusal(() => ksTest(sample, (q) => pnorm(-q)), "invalid-argument", /rises/);
  });
});

describe("shapiroTest", () => {
  test("does not depend on the unit or the origin", () => {
    const x = normalSample(40, 1);
    expectClose(shapiroTest(x.map((value) => (value + 100) * 1e250)).pValue, shapiroTest(x).pValue);
  });

  test("refuses more values than its approximation holds for", () => {
    expectRefusal(() => shapiroTest(upTo(5001)), "limit-exceeded", /5,000/);
  });
});

test("ksTest shows how to pass a distribution that is given by its name", () => {
  expectRefusal(() => ksTest([1, 2], "pnorm"), "invalid-argument", /\(q\) => pnorm/);
});

test("ksTest is exact for large samples of scores, whose ties make the asymptotic p-value several times too large", () => {
  const scores = (...counts) => counts.flatMap((count, score) => new Array(count).fill(score));
  const [x, y] = [scores(30, 40, 40, 25, 15), scores(20, 28, 40, 37, 25)];
  const result = ksTest(x, y);
  expectClose(result.pValue, 0.0224359710698, 1e-9);
  expect(result.warnings).toEqual([]);
  expect(ksTest(x, y, { exact: false }).pValue).toBeGreaterThan(3 * result.pValue);
});
