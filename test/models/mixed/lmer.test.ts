// Figures are those of lmerTest, with its optimiser run to convergence.
import { describe, expect, test } from "vitest";
import { anova, confint, lm, lmer, mean, predict, residuals, variance, vcov } from "../../../src/index.js";
import { expectHonestMemoryEstimate, expectRefusal, expectSameOnAnyThreads } from "../../support/checks.js";
import { normals, uniforms } from "../../support/data.js";
import { column } from "../data.js";
import { trial } from "./data.js";

function expectClose(actual, expected, tolerance = 1e-5) {
  expect(actual.length).toBe(expected.length);
  expected.forEach((value, i) => expect(Math.abs(actual[i] / value - 1), `entry ${i}`).toBeLessThan(tolerance));
}

const changed = (change) => trial.map((row, i) => ({ ...row, ...change(row, i) }));

function crossedData(rows, groups, others) {
  const [normal, uniform] = [normals(1), uniforms(2)];
  const draw = (length, entry) => Float64Array.from({ length }, (_, i) => entry(i));
  const [g, h] = [groups, others].map((count) => draw(rows, () => Math.floor(uniform() * count)));
  const [u, v] = [groups, others].map((count) => draw(count, normal));
  return { g, h, y: draw(rows, (i) => 2 * u[g[i]] + v[h[i]] + normal()) };
}

const fit = lmer("y ~ x + (x | g) + (1 | h)", trial);

test("many fixed levels beside few groups give the variances of the analysis of variance", () => {
  const [levels, blocks] = [30, 4];
  const normal = normals(3);
  const data = Array.from({ length: levels * blocks }, (_, row) => ({
    variety: `v${row % levels}`,
    block: `b${Math.floor(row / levels)}`,
    y: normal() + (row % levels) + Math.floor(row / levels),
  }));
  const [, between, within] = anova(lm("y ~ variety + block", data)).table.map(({ meanSq }) => meanSq);
  const { sigma, randomEffects } = lmer("y ~ variety + (1 | block)", data);
  expectClose([sigma ** 2, randomEffects[0].sd ** 2], [within, (between - within) / levels]);
});

describe("the fit", () => {
  test("has R's estimates, correlations and modes for unbalanced, crossed slopes", () => {
    expectClose(column(fit.coefficients, "estimate"), [19.883507329, 2.282515365]);
    expectClose(column(fit.coefficients, "df"), [4.389616743, 6.976668981]);
    expectClose([...column(fit.randomEffects, "sd"), fit.sigma], [5.2312455, 0.58004779, 8.0878683, 2.5476947]);
    expectClose([fit.logLik, fit.aic, fit.bic], [-166.7666258, 347.5332516, 362.1936635], 1e-9);
    expectClose(fit.random[0].correlation.data, [1, 0.3805719181, 0.3805719181, 1]);
    expectClose(fit.random[0].modes.data.subarray(0, 4), [2.514407349, 0.2950497775, -1.119315465, -0.3164737236]);
    expect(fit).toMatchObject({ singular: false, converged: true, warnings: [] });
  });

  test("takes uncorrelated effects, weights and an offset, by maximum likelihood", () => {
    const weighted = lmer("y ~ x + offset(w) + (x || g)", trial, { weights: column(trial, "w"), reml: false });
    expect(column(weighted.randomEffects, "group")).toEqual(["g", "g.1"]);
    expectClose(column(weighted.randomEffects, "sd"), [4.5631677711, 0.7021047875]);
    expectClose(column(weighted.coefficients, "df"), [10.24373616, 10.97142361]);
    expectClose([weighted.logLik], [-217.7365685], 1e-9);
    expectClose(residuals(weighted).subarray(0, 3), [-5.175096283, -6.367444194, -8.908719867]);
    expectClose(residuals(weighted, { type: "pearson" }).subarray(0, 3), [-5.175096283, -9.004925937, -15.43035544]);
  });

  test("names nested groups from the inside out, and orders terms as R does", () => {
    const nested = lmer("y ~ (1 | h/w)", trial);
    expect(column(nested.random, "group")).toEqual(["w:h", "h"]);
    expect(nested.random[0].modes.rowNames!.slice(0, 2)).toEqual(["1:p", "1:q"]);
    expect(column(lmer("y ~ (1 | h) + (x || g)", trial).randomEffects, "term")).toEqual([
      "x",
      "(Intercept)",
      "(Intercept)",
    ]);
  });

  test("keeps apart groups whose levels join to the same text", () => {
    const data = changed(({ h }) => ({ a: h < "r" ? "1:2" : "1", b: h < "r" ? "3" : "2:3" }));
    expect(lmer("y ~ (1 | a:b)", data).random[0].modes.rows).toBe(2);
  });

  test.each([1, 1e2, 1e4])(
    "is the analysis of variance of balanced groups %d times as spread as the noise",
    (spread) => {
      const normal = normals(3);
      const groups = Array.from({ length: 9 }, () => 2 * spread * normal()).map((u) =>
        [0, 0, 0, 0].map(() => u + normal()),
      );
      const within = mean(groups.map((group) => variance(group)));
      const between = variance(groups.map((group) => mean(group))) - within / 4;
      const oneWay = lmer("y ~ (1 | g)", { y: groups.flat(), g: groups.flatMap((group, k) => group.map(() => k)) });
      expectClose(
        [oneWay.randomEffects[0].sd ** 2, oneWay.sigma ** 2, oneWay.coefficients[0].df],
        [between, within, 8],
      );
    },
  );

  test("does not depend on the units or origins of the variables", () => {
    const moved = lmer(
      "y ~ x + (x | g) + (1 | h)",
      changed(({ x, y }) => ({ x: 1e9 + 3600 * x, y: 1e-120 * (y + 1e6) })),
    );
    expectClose([moved.sigma * 1e120, moved.randomEffects[1].sd * 3600e120], [fit.sigma, fit.randomEffects[1].sd]);
    expectClose([moved.coefficients[1].pValue], [fit.coefficients[1].pValue]);
  });

  test("is least squares, flagged as singular, where the groups do not differ", () => {
    const data = { y: [1, 5, 2, 4, 0, 6, 3, 3.5], g: [1, 1, 2, 2, 3, 3, 4, 4] };
    const singular = lmer("y ~ (1 | g)", data);
    expect(singular).toMatchObject({ singular: true, converged: true, randomEffects: [{ sd: 0 }] });
    expect(singular.warnings).toEqual([expect.stringMatching(/^Singular fit: a variance of g/)]);
    expectClose([singular.coefficients[0].pValue], [lm("y ~ 1", data).coefficients[0].pValue]);
  });

  test("warns where the data cannot tell two variances apart", () => {
    expect(lmer("y ~ g + (1 | g)", trial).warnings).toEqual([expect.stringMatching(/do not determine every variance/)]);
  });

  test("gives an aliased fixed effect NaN, and needs no fixed effect at all", () => {
    const aliased = lmer("y ~ x + I(2 * x) + (x | g) + (1 | h)", trial);
    expect(aliased.coefficients[2]).toMatchObject({ estimate: NaN, df: NaN });
    expectClose([aliased.logLik], [fit.logLik], 1e-10);
    const bare = lmer("y ~ 0 + (1 | g)", trial);
    expect(bare).toMatchObject({ coefficients: [], converged: true });
    expect(residuals(bare)).toEqual(bare.residuals);
  });

  test("recovers the variances of thousands of crossed groups, with the same bits on any number of threads", async () => {
    const data = crossedData(12_000, 3000, 150);
    await expectSameOnAnyThreads(() => {
      const large = lmer("y ~ (1 | g) + (1 | h)", data);
      expectClose([...column(large.randomEffects, "sd"), large.sigma], [2, 1, 1], 0.15);
      return large.fitted;
    });
  });

  test("states the memory that it needs", async () => {
    const data = crossedData(15_000, 1500, 200);
    await expectHonestMemoryEstimate(() => lmer("y ~ (1 | g) + (1 | h)", data));
  });
});

describe("refusals", () => {
  const data = changed(({ x, g }, i) => ({ id: i, pair: i % 30, same: "a", line: 2 * x + 1, flat: g.charCodeAt(0) }));

  test.each([
    ["y ~ (1 | id)", /60 levels for 60 observations/],
    ["y ~ (x | pair)", /30 levels of 2 random effects each/],
    ["y ~ (1 | same)", /the one level "a"/],
    ["y ~ (0 | g)", /no effect/],
    ["y ~ (x + line | g)", /random effect line of g/],
    ["line ~ x + (1 | g)", /fixed effects fit line exactly/],
    ["flat ~ (1 | g)", /random effects fit the response exactly/],
  ])("%s says what the data lack", (formula, message) => {
    expectRefusal(() => lmer(formula, data), "degenerate-data", message);
  });

  test("too many effects and a weight of 0 are named", () => {
    expectRefusal(() => lmer("y ~ (factor(id) | g)", data), "limit-exceeded", /60 columns/);
    expectRefusal(
      () => lmer("y ~ (1 | g)", data, { weights: column(data, "id") }),
      "invalid-option",
      /weights\[0\] is 0/,
    );
  });
});

describe("methods", () => {
  const fresh = { x: [2, 20, 3, 1], g: ["b", "a", "zz", null], h: ["q", "s", "p", "p"] };

  test("predict adds the modes of known groups, and refuses a new one unless it is allowed", () => {
    const predicted = predict(structuredClone(fit), fresh, { allowNewLevels: true }).fit;
    expectClose(predicted.subarray(0, 3), [16.77740668, 84.27429809, 19.87097904]);
    expect(predicted[3]).toBeNaN();
    expectClose(predict(fit, trial).fit, predict(fit).fit, 1e-12);
    expectRefusal(() => predict(fit, fresh), "invalid-argument", /g has the level "zz"/);
  });

  test("predict needs no groups for the population's mean", () => {
    const predicted = predict(fit, { x: [2, 20] }, { randomEffects: false });
    expectClose([...predicted.fit, ...predicted.se!], [24.44853806, 65.53381462, 4.554238152, 6.717256413]);
  });

  test("vcov and Wald's intervals are R's", () => {
    expectClose(vcov(fit).data, [20.18423907091, 0.08540920311, 0.08540920311, 0.05380231632]);
    expectClose(column(confint(fit, { level: 0.9, method: "wald" }), "lower"), [12.493694348, 1.900986198]);
  });

  test("an interval reaches 0 at the level of its coefficient's p-value", () => {
    const [{ estimate, pValue }] = fit.coefficients;
    expect(confint(fit, { level: 1 - pValue })[0].lower / estimate).toBeCloseTo(0, 6);
  });

  test("anova refits two models by maximum likelihood, and warns if they are not nested", () => {
    const result = anova(fit, lmer("y ~ x + (1 | g) + (1 | h)", trial));
    expectClose([result.statistic, result.pValue], [12.81014, 0.0016532], 1e-4);
    expect(result).toMatchObject({ df: 2, warnings: [] });
    expect(anova(lmer("y ~ x + (1 | w)", trial), fit).warnings).toEqual([expect.stringMatching(/lacks a random term/)]);
  });
});
