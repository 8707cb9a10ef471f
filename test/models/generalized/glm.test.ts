import { describe, expect, test } from "vitest";
import {
  anova,
  confint,
  factor,
  glm,
  glmNb,
  influence,
  lm,
  pcauchy,
  plogis,
  pnorm,
  predict,
  residuals,
  vcov,
} from "../../../src/index.js";
import { expectHonestMemoryEstimate, expectRefusal, expectSameOnAnyThreads } from "../../support/checks.js";
import { expectDigits, field, plots, separated, trial } from "./data.js";

const binomial = { family: "binomial" };
const poisson = { family: "poisson" };

describe("glm", () => {
  test.each([
    [9, 1],
    [127, 2],
    [129, 3],
    [1025, 4],
    [2500, 37],
  ])("solves the score equations of %i rows and %i predictors", (rows, cols) => {
    const { y, ...predictors } = trial(rows, cols, 3);
    const { fitted, converged } = glm("y ~ .", { y, ...predictors }, binomial);
    expect(converged).toBe(true);
    for (const column of Object.values(predictors)) {
      expect(y.reduce((sum, outcome, row) => sum + (outcome - fitted[row]) * column[row], 0)).toBeCloseTo(0, 6);
    }
  });

  test.each([
    ["logit", plogis],
    ["probit", pnorm],
    ["cauchit", pcauchy],
    ["cloglog", (eta) => -Math.expm1(-Math.exp(eta))],
    ["log", Math.exp],
  ])("inverts the %s link to the last digits, far into the tail", (link, inverse) => {
    const fit = glm("on ~ 0 + offset(eta)", { on: [0, 1], eta: [-1, -1] }, { ...binomial, link });
    const eta = Array.from({ length: 301 }, (_, i) => i / 8 - 30);
    expectDigits(
      predict(fit, { eta }, { type: "response" }).fit,
      eta.map((value) => inverse(value)),
      12,
    );
  });

  test("is lm under the gaussian family, with weights, an offset and an aliased column", () => {
    const [formula, weights] = ["count ~ x + I(2 * x) + a + offset(on)", plots.x.map((x) => x % 4)];
    const [general, linear] = [glm(formula, plots, { weights }), lm(formula, plots, { weights })];
    const tolerant = (values) => Array.from(values, (value) => (Number.isNaN(value) ? NaN : expect.closeTo(value, 9)));
    expect(field(general.coefficients, "pValue")).toEqual(tolerant(field(linear.coefficients, "pValue")));
    expect([...vcov(general).data]).toEqual(tolerant(vcov(linear).data));
    expect([...influence(general).studentized]).toEqual(tolerant(influence(linear).studentized));
    expect(general.aic).toBeCloseTo(linear.aic, 9);
    expect(predict(general, plots).warnings).toEqual([]);
    expect(general.warnings).toEqual(linear.warnings);
  });

  test.each([
    [1e9, 1],
    [0, 1e200],
    [0, 1e-200],
  ])("finds the same slope for a predictor shifted by %d and scaled by %d", (shift, scale) => {
    const plain = glm("on ~ x", plots, binomial).coefficients[1];
    const moved = glm("on ~ x", { ...plots, x: plots.x.map((x) => x * scale + shift) }, binomial);
    expect(moved.converged).toBe(true);
    expectDigits(
      [moved.coefficients[1].estimate * scale, moved.coefficients[1].pValue],
      [plain.estimate, plain.pValue],
      5,
    );
  });

  test("recovers from a start that is far off", () => {
    const far = glm("on ~ x", plots, { ...binomial, start: [50, -100] });
    expectDigits(field(far.coefficients, "estimate"), field(glm("on ~ x", plots, binomial).coefficients, "estimate"));
  });

  test.each([
    ["Gamma", "inverse", 1e180],
    ["inverse.gaussian", "identity", 1e20],
    ["gaussian", "inverse", 1000],
  ] as const)("begins a %s fit again where the deviance is flat under the %s link", (family, link, far) => {
    const data = { x: [1, 2, 3, 4, 5, 6, 7, 8], y: [2.1, 3.9, 3.2, 7.8, 6, 9, 14, 12] };
    expect(glm("y ~ x", data, { family, link, start: [far, far] })).toEqual(glm("y ~ x", data, { family, link }));
  });

  test("finds a separation from a start that is already far along it", () => {
    const data = { x: [1, 2, 3, 4, 5, 6, 7, 8], y: [0, 0, 0, 0, 1, 1, 1, 1] };
    expect(glm("y ~ x", data, { ...binomial, start: [-4500, 1000] })).toMatchObject({ separated: true });
  });

  test("says when it runs out of iterations", () => {
    const fit = glm("count ~ x", plots, { ...poisson, maxIter: 2 });
    expect(fit).toMatchObject({
      converged: false,
      iterations: 2,
      warnings: [expect.stringMatching(/not converge in 2/)],
    });
  });

  test("has converged if it runs out of iterations while only the last digits move", () => {
    const slow = { family: "Gamma", link: "identity" };
    const { iterations } = glm("count ~ x", plots, slow);
    expect(glm("count ~ x", plots, { ...slow, maxIter: iterations - 1 })).toMatchObject({
      converged: true,
      warnings: [],
    });
  });

  test("has no profile before it converges", () => {
    expectRefusal(() => confint(glm("count ~ x", plots, { ...poisson, maxIter: 2 })), "no-convergence", /wald/);
  });

  test.each([
    ["gaussian", "identity", (x) => x],
    ["Gamma", "log", Math.exp],
  ] as const)("says that a %s fit is perfect but for rounding", (family, link, mean) => {
    const data = { x: plots.x, y: plots.x.map((x) => mean(0.1 + x / 3)) };
    expect(glm("y ~ x", data, { family, link }).warnings).toEqual([expect.stringMatching(/perfect/)]);
  });

  test("gives no p-value over 1 to an effect that is 0 but for rounding", () => {
    for (const slope of [1e-150, 1e-17]) {
      const data = { x: [-1, -1, 1, 1], y: [1, 1, 1, 1] };
      const fit = glm("y ~ 0 + x", data, { ...poisson, start: [slope] });
      expect(fit.coefficients[0].pValue).toBe(1);
    }
  });

  test("gives the same bits on any number of threads", async () => {
    const data = trial(9000, 5);
    await expectSameOnAnyThreads(() => glm("y ~ .", data, binomial));
  });

  test("states the memory that it needs", async () => {
    const data = trial(30_000, 4);
    await expectHonestMemoryEstimate(() => glm("y ~ .", data, binomial));
  });

  test.each([
    ["count ~ x", { ...binomial }, "invalid-argument", /has 2 in row 0.*cbind/],
    ["cbind(on, -x) ~ a", binomial, "invalid-argument", /cannot be negative/],
    ["cbind(0 * x, 0 * x) ~ a", binomial, "degenerate-data", /no row has a success/],
    ["on ~ x", { family: "Gamma" }, "invalid-argument", /positive values/],
    ["a ~ x", poisson, "invalid-argument", /is a factor or text/],
    ["I(count * 1e200) ~ x", {}, "non-finite", /Rescale/],
    ["count ~ x", { ...poisson, link: "logit" }, "invalid-option", /no link "logit".*"log"/],
    ["count ~ x", { ...poisson, start: [1] }, "shape-mismatch", /1 value for 2 coefficients/],
    ["count ~ x", { ...poisson, link: "identity", start: [-1, 0] }, "invalid-option", /outside the range/],
  ])("refuses %s under %j", (formula, options, code, message) => {
    expectRefusal(() => glm(formula, plots, options), code, message);
  });
});

describe("a likelihood without a maximum", () => {
  test.each(["logit", "probit", "cloglog", "cauchit"])("is flagged as separation under the %s link", (link) => {
    for (const family of ["binomial", "quasibinomial"]) {
      for (const x of [separated.x, [1, 2, 3, 5, 5, 7, 8, 11]]) {
        const fit = glm("y ~ x", { ...separated, x }, { family, link });
        expect(fit).toMatchObject({
          separated: true,
          converged: false,
          warnings: [expect.stringMatching(/Separation.*firth/)],
        });
      }
    }
  });

  test("names the group whose counts are all zero, and keeps the other's estimate", () => {
    const g = factor([..."AAABBB"], { levels: ["B", "A"] });
    const fit = glm("y ~ g", { g, y: [0, 0, 0, 3, 5, 4] }, poisson);
    expect(fit.warnings).toEqual([expect.stringMatching(/means tend to 0.*: gA\./)]);
    expect(fit.coefficients[0].estimate).toBeCloseTo(Math.log(4), 9);
    expect(fit.iterations).toBeLessThan(40);
  });

  test("has a profile interval with one infinite limit", () => {
    const { lower, upper } = confint(glm("y ~ x", separated, binomial))[1];
    expect(upper).toBe(Infinity);
    expect(glm(`y ~ offset(${lower} * x)`, separated, binomial).deviance).toBeCloseTo(3.841459, 5);
  });

  test("is not seen in a saturated Poisson fit", () => {
    const fit = glm("y ~ g", { g: [..."abc"], y: [4, 9, 15] }, poisson);
    expect(fit).toMatchObject({ converged: true, separated: false, warnings: [], deviance: expect.closeTo(0, 12) });
  });

  test("is not seen in a finite fit with one extreme probability", () => {
    const fit = glm("on ~ x", { x: [...plots.x, 1e5], on: [...plots.on, 1] }, binomial);
    expect(fit).toMatchObject({ converged: true, warnings: [] });
    expect(fit.fitted.at(-1)).toBe(1);
  });

  test("differs from an optimum at the edge of the range", () => {
    const fit = glm("y ~ x", separated, { ...binomial, link: "log" });
    expect(fit).toMatchObject({ separated: false, warnings: [expect.stringMatching(/edge of their range/)] });
  });

  test.each([
    ["poisson", "identity"],
    ["poisson", "sqrt"],
    ["binomial", "identity"],
    ["binomial", "log"],
  ])("does not keep a %s fit under the %s link from the optimum at the edge", (family, link) => {
    const x = Array.from({ length: 40 }, (_, i) => i / 39);
    const y = x.map((value, i) =>
      family === "poisson" ? Math.floor(8 * value ** 4 * (i % 3)) : +(i + 5 * (i % 3) > 24),
    );
    const fit = glm("y ~ x", { x, y }, { family, link });
    expect(fit).toMatchObject({ converged: true, warnings: [expect.stringMatching(/edge of their range/)] });
    if (family !== "poisson" || link !== "identity") return;
    // The line goes through the origin, and its means then add up to the counts.
    expect(fit.coefficients[1].estimate).toBeCloseTo(y.reduce((a, b) => a + b) / 20, 6);
  });
});

describe("the functions that act on a fit", () => {
  test("anova of type 3 is car's under sum contrasts", () => {
    const { table } = anova(glm("count ~ a * b", plots, poisson), { type: 3 });
    expectDigits(field(table, "deviance"), [31.963496066, 21.596656742, 15.252923987]);
  });

  test("anova of type 2 uses car's F where the dispersion is estimated", () => {
    const { table } = anova(glm("count ~ a + x", plots, { family: "Gamma", link: "log" }), { type: 2 });
    expectDigits(field(table, "statistic"), [2.98890486, 4.3745471691], 6);
  });

  test("anova takes R's chi-squared test under an estimated dispersion, but no F under a fixed one", () => {
    const data = {
      y: [3, 5, 4, 9, 7, 12, 2, 8, 6, 11, 10, 15],
      x: [1, 2, 3, 4, 5, 6, 1.5, 2.5, 3.5, 4.5, 5.5, 7],
      g: plots.a,
    };
    const [smaller, larger] = ["y ~ x", "y ~ x + g"].map((formula) => glm(formula, data, { family: "quasipoisson" }));
    expectDigits(field(anova(larger, { test: "Chisq" }).table, "pValue"), [4.79082251519e-8, 0.67984139852], 6);
    expectDigits([anova(smaller, larger, { test: "LRT" }).pValue], [0.67984139852], 6);
    expectRefusal(() => anova(glm("y ~ x", data, poisson), { test: "F" }), "invalid-option", /is fixed/);
  });

  test("anova refuses fits of different families", () => {
    expectRefusal(() => anova(glm("count ~ 1", plots), glm("count ~ x", plots, poisson)), "invalid-argument", /family/);
  });

  test("a profile limit raises the deviance by the chi-squared quantile", () => {
    const fit = glm("count ~ x + b", plots, poisson);
    const { lower, upper } = confint(fit)[1];
    const rises = [lower, upper].map(
      (limit) => glm(`count ~ b + offset(${limit} * x)`, plots, poisson).deviance - fit.deviance,
    );
    expectDigits(rises, [3.841458821, 3.841458821]);
  });

  test("an interval under a falling link keeps its order, and an incomplete row its place", () => {
    const fit = structuredClone(glm("count ~ x", plots, { family: "Gamma" }));
    const {
      fit: means,
      lower,
      upper,
    } = predict(fit, { x: [null, 5, 12] }, { type: "response", interval: "confidence" });
    expect([means[0], lower[0], upper[0]]).toEqual([NaN, NaN, NaN]);
    expect(lower[1] < means[1] && means[1] < upper[1]).toBe(true);
    expect(upper[2]).toBe(Infinity);
  });

  test("the deviance residuals' squares add up to the deviance", () => {
    const fit = glm("count ~ x", plots, { family: "inverse.gaussian", link: "log" });
    expect(residuals(fit).reduce((sum, residual) => sum + residual ** 2, 0)).toBeCloseTo(fit.deviance, 12);
  });
});

describe("glmNb", () => {
  test("gives MASS's theta, its error and the likelihood ratio of two fits", () => {
    const fit = glmNb("count ~ x", plots);
    const { statistic } = anova(glmNb("count ~ 1", plots), fit);
    expectDigits([fit.theta, fit.thetaStdError, statistic], [1.63713228568, 0.72867490935, 4.32466567388], 4);
  });

  test("is the Poisson fit for counts that vary too little", () => {
    const data = { x: plots.x, y: [5, 6, 5, 6, 6, 7, 6, 7, 7, 8, 7, 8] };
    const fit = glmNb("y ~ x", data);
    expect(fit).toMatchObject({ theta: Infinity, converged: true, warnings: [expect.stringMatching(/Poisson/)] });
    expect(fit.logLik).toBeCloseTo(glm("y ~ x", data, poisson).logLik, 10);
  });

  test("converges on huge counts, to the deviance that they tend to", () => {
    const [first, ...others] = [1e9, 1e10, 1e11, 1e12].map((scale) => {
      return glmNb("count ~ x", { ...plots, count: plots.count.map((count) => count * scale) });
    });
    for (const fit of [first, ...others]) expect(fit.warnings).toEqual([]);
    expectDigits(field(others, "deviance"), [first.deviance, first.deviance, first.deviance]);
  });

  test("flags counts that are all zero", () => {
    expect(glmNb("y ~ 1", { y: [0, 0, 0] }).separated).toBe(true);
  });
});

test.each([1e200, 1e-200])("glmNb refuses counts near %d", (unit) => {
  const count = [2, 19, 7, 0, 41].map((value) => value * unit);
  expectRefusal(() => glmNb("count ~ 1", { count }), "non-finite", /beyond floating point/);
});

test("counts that vary more than their family allows are warned of", () => {
  const data = { dead: [0, 19, 2, 20, 1, 18, 20, 3], even: [9, 11, 10, 12, 8, 10, 11, 9], group: [..."aaaabbbb"] };
  const codesOf = (formula, family) => glm(formula, data, { family }).diagnostics.map(({ code }) => code);
  expect(codesOf("dead ~ group", "poisson")).toEqual(["overdispersion"]);
  expect(codesOf("cbind(dead, 20 - dead) ~ group", "binomial")).toEqual(["overdispersion"]);
  expect(codesOf("dead ~ group", "quasipoisson")).toEqual([]);
  expect(codesOf("even ~ group", "poisson")).toEqual([]);
});
