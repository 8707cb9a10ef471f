import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { pAdjust, pairwiseTTest, pairwiseWilcoxTest } from "../../src/index.js";
import { expectRefusal } from "../support/checks.js";
import { expectClose, splits, upTo } from "./support.js";

describe("pAdjust", () => {
  test("leaves a missing p-value out, and in its place", () => {
    expectClose(pAdjust([0.01, NaN, 0.04], { method: "BH" }), [0.02, NaN, 0.04]);
  });

  test("by Hommel's method is the largest Simes p-value of any set that holds the hypothesis", () => {
    const simes = (set) => Math.min(...set.toSorted((a, b) => a - b).map((p, i) => (p * set.length) / (i + 1)));
    const pValues = fc.array(
      fc.nat(40).map((k) => (k / 40) ** 2),
      { maxLength: 7 },
    );
    fc.assert(
      fc.property(pValues, (p) => {
        const expected = p.map((own, i) => Math.max(...splits(p.toSpliced(i, 1)).map(([set]) => simes([own, ...set]))));
        expectClose(pAdjust(p, { method: "hommel" }), expected);
      }),
    );
  });

  test("counts tests that are not given", () => {
    expectClose(pAdjust([0.01, 0.02, 0.03], { method: "hommel", n: 5 }), [0.05, 0.06, 0.09]);
    expectClose(pAdjust([1e-7, 1e-6], { method: "BY", n: 20_000 }), [0.0209614564344587, 0.1048072821722933]);
    expectRefusal(() => pAdjust([0.1, 0.2], { n: 1 }), "invalid-option", /at least the 2/);
  });

  test("refuses a value that is not a probability", () => {
    expectRefusal(() => pAdjust([0.1, 5]), "invalid-argument", /p\[1\] is 5/);
  });
});

describe("pairwise tests", () => {
  const values = [1.1, 2.3, 3.2, 4.8, 5.1, 2.5, 2.9, 4.9, 5.2, 7.1, 4.4, 6.1, 5.8, 9.3, 8];
  const groups = [..."aaaaabbbbbccccc"];

  test("pair the values of the groups in order", () => {
    const { pValues } = pairwiseTTest(values, groups, { paired: true, alternative: "greater" });
    expectClose(pValues.data, [0.017112292206898, NaN, 0.000793966572083641, 0.017112292206898]);
    const ranked = pairwiseWilcoxTest(values, groups, { paired: true, pAdjustMethod: "none" });
    expectClose(ranked.pValues.data, [0.0625, NaN, 0.0625, 0.0625]);
  });

  test("name the groups at fault", () => {
    const paired = () => pairwiseTTest(values.slice(1), groups.slice(1), { paired: true });
    expectRefusal(paired, "shape-mismatch", /group "a" has 4/);
    const constant = () => pairwiseTTest([1, 1, 2, 2, 3, 4], [..."aabbcc"], { poolSd: false });
    expectRefusal(constant, "degenerate-data", /group "b" as x and group "a" as y/);
  });

  test("refuse measurements given as the groups", () => {
    expectRefusal(() => pairwiseWilcoxTest(upTo(1001), upTo(1001)), "limit-exceeded", /labels/);
  });
});

test.each([false, true])("the pairwise tests warn of labels that may be one group, with paired: %s", (paired) => {
  const x = [1.1, 2.5, 4.2, 5.9, 7.3, 6.4, 9.8, 12.6, 10.7];
  const groups = ["KO", "KO", "KO", "ko", "ko", "ko", "WT", "WT", "WT"];
  for (const compare of [pairwiseTTest, pairwiseWilcoxTest]) {
    expect(compare(x, groups, { paired }).diagnostics.map(({ code }) => code)).toContain("similar-labels");
  }
});
