import { describe, expect, test } from "vitest";
import { bartlettTest, cohensD, onewayTest, pt, shapiroTest, tTest, varTest } from "../../src/index.js";
import { expectRefusal } from "../support/checks.js";
import { expectClose, normalSample } from "./support.js";

const x = normalSample(7, 1);
const y = normalSample(12, 2, 1);
const groups = [...x.map(() => "x"), ...y.map(() => "y")];

describe("tTest", () => {
  test("takes its options in second or third place", () => {
    expect(tTest(x, { mu: 1 })).toEqual(tTest(x, null, { mu: 1 }));
    expect(tTest(x, { mu: 1 }).nullValue).toBe(1);
  });

  test("has an interval that ends where the p-value reaches the level", () => {
    for (const mu of tTest(x, y, { confLevel: 0.9 }).confInt) expectClose(tTest(x, y, { mu }).pValue, 0.1);
  });

  test("refuses what it cannot test, and says where", () => {
    expectRefusal(() => tTest([1, Infinity, 3]), "non-finite", /x\[1\] is Infinity/);
    expectRefusal(() => tTest([1e308, 1.5e308], [-1e308, -1.7e308]), "non-finite", /overflow/);
    expectRefusal(() => tTest(x, [NaN, null, 2]), "degenerate-data", /y has 1 non-missing value/);
    expectRefusal(() => tTest([0.3, 0.1 + 0.2, 0.3]), "degenerate-data", /constant/);
    expectRefusal(() => tTest(x, { paired: true }), "invalid-argument", /y must be an array/);
    expectRefusal(() => tTest(["1", "2"]), "invalid-argument", /x\[0\]/);
  });
});

test.each([1e-200, 1e200])("no test depends on the unit, even at %s", (unit) => {
  const pValues = (a, b) =>
    [tTest(a, b), varTest(a, b), onewayTest([...a, ...b], groups), bartlettTest([...a, ...b], groups)].map(
      (result) => result.pValue,
    );
  expectClose(pValues(...[x, y].map((sample) => sample.map((value) => value * unit))), pValues(x, y));
});

test.each([false, true])("onewayTest of two groups is the t-test, with varEqual %s", (varEqual) => {
  expectClose(onewayTest([...x, ...y], groups, { varEqual }).pValue, tTest(x, y, { varEqual }).pValue);
});

test("varTest keeps the digits of a tiny upper tail", () => {
  const wide = x.map((value) => value * 1e20);
  const { pValue } = varTest(wide, y, { alternative: "greater" });
  expect(pValue).toBeGreaterThan(0);
  expectClose(pValue, varTest(y, wide, { alternative: "less" }).pValue);
});

test("a constant group is named", () => {
  const labels = ["a", "a", "b", "b"];
  expectRefusal(() => onewayTest([1, 1, 2, 3], labels), "degenerate-data", /group "a" is constant/);
  expect(bartlettTest([1, 1, 2, 3], labels).warnings[0]).toMatch(/"a" is constant/);
});

test("the limits of Cohen's d leave the observed t in each tail of the noncentral t", () => {
  const { statistic, df } = tTest(x, y, { varEqual: true });
  const { confInt } = cohensD(x, y, { confLevel: 0.9 });
  const tails = confInt.map((d) => pt(statistic, { df, ncp: d / Math.sqrt(1 / 7 + 1 / 12) }));
  expectClose(tails, [0.95, 0.05]);
});

test("values whose differences overflow are refused", () => {
  const huge = [1.7e308, -1.7e308, 1e308, 1.5e308, -1e308, 1.2e308];
  expectRefusal(() => onewayTest(huge, [..."aaabbb"]), "non-finite", /larger units/);
  expectRefusal(() => shapiroTest(huge), "non-finite", /larger units/);
});

test("the first infinite value is the one named", () => {
  expectRefusal(() => tTest([1, Infinity, -Infinity]), "non-finite", /x\[1\]/);
});

test("varTest says that a constant sample is why its p-value is 0", () => {
  expect(varTest(x, [2, 2, 2]).warnings).toEqual([expect.stringMatching(/y is constant/)]);
});
