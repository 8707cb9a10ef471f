import { describe, expect, test } from "vitest";
import { roc, rocTest } from "../../../src/index.js";
import { expectRefusal } from "../../support/checks.js";
import { expectDigits, plots, trial } from "./data.js";

describe("roc", () => {
  test("has the exact area of more pairs than 32 bits can count", () => {
    const half = 100_000;
    const scores = Float64Array.from({ length: 2 * half }, (_, i) => (i * 7919) % (2 * half));
    expect(
      roc(
        scores.map((score) => score % 2),
        scores,
      ).auc,
    ).toBe((half + 1) / (2 * half));
  });

  test("has an area of a half where all scores are tied", () => {
    expect(
      roc(
        plots.on,
        plots.on.map(() => 3),
      ).auc,
    ).toBe(0.5);
  });

  test.each(["<", ">"])("counts what each threshold calls a case, in the direction %s", (direction) => {
    const { y, x0 } = trial(60, 1);
    const scores = [1, 1 + Number.EPSILON, ...x0.slice(2).map((x) => Math.round(2 * x))];
    const { thresholds, sensitivities, specificities, cases, controls } = roc(y, scores, { direction });
    thresholds.forEach((threshold, k) => {
      const called = y.filter((_, row) => (direction === "<" ? scores[row] >= threshold : scores[row] <= threshold));
      expect(sensitivities[k]).toBe(called.filter((outcome) => outcome === 1).length / cases);
      expect(specificities[k]).toBeCloseTo(1 - called.filter((outcome) => outcome === 0).length / controls, 14);
    });
  });

  test("finds that cases have the lower values also where the medians tie", () => {
    const sick = [0, 0, 0, 0, 0, 1, 1, 1, 1, 1];
    expect(roc(sick, [0, 0, 0, 4, 7, 0, 0, 0, 0, 0])).toMatchObject({ direction: ">", auc: 0.7 });
    expect(roc(sick, [0, 0, 0, 0, 0, 0, 0, 0, 4, 7])).toMatchObject({ direction: "<", auc: 0.7 });
  });

  test("explains why one case gives no interval", () => {
    expect(roc([0, 0, 1], [1, 3, 2])).toMatchObject({
      confInt: [NaN, NaN],
      warnings: [expect.stringMatching(/single/)],
    });
  });

  test.each([
    [plots.a, plots.x, "invalid-argument", /two levels.*have 3/],
    [[0, 0, 1], [1, 2, null], "degenerate-data", /have 1/],
    [[0, 1], [1, Infinity], "non-finite", /predictor\[1\]/],
    [[0, 1], [1], "shape-mismatch", /lengths/],
  ])("refuses the response %j with the predictor %j", (response, predictor, code, message) => {
    expectRefusal(() => roc(response, predictor), code, message);
  });
});

describe("rocTest", () => {
  test("is pROC's unpaired test for curves of different responses", () => {
    const { statistic, df, pValue } = rocTest(roc(plots.on, plots.x, { direction: "<" }), roc(plots.b, plots.count));
    expectDigits([statistic, df, pValue], [-0.69171771659, 21.00611045627, 0.49668956316]);
  });

  test("pairs the rows that both curves have", () => {
    const gapped = rocTest(roc(plots.on, plots.x), roc(plots.on, [null, ...plots.count.slice(1)]));
    const [on, x, count] = [plots.on, plots.x, plots.count].map((column) => column.slice(1));
    expect(gapped).toEqual({ ...rocTest(roc(on, x, { direction: "<" }), roc(on, count)), omitted: 1 });
  });

  test("finds no difference between a curve and itself", () => {
    const curve = roc(plots.on, plots.count);
    expect(rocTest(curve, curve).pValue).toBe(1);
  });

  test("refuses what is no curve, and a pairing of different responses", () => {
    const curve = roc(plots.on, plots.count);
    expectRefusal(() => rocTest(curve, plots.x), "invalid-argument", /b must be a result of roc/);
    expectRefusal(() => rocTest(curve, roc(plots.b, plots.x), { paired: true }), "shape-mismatch", /same response/);
  });
});
