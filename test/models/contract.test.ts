import { expect, test } from "vitest";
import { runSteps } from "../../src/core/index.js";
import { withScope } from "../../src/engine/index.js";
import { aov, confint, firth, format, glm, lm, lmer, predict, prcomp, tidy, tukeyHSD, vcov } from "../../src/index.js";
import { readFit } from "../../src/models/fit/contract.js";
import { PenalizedLeastSquares } from "../../src/models/mixed/penalized.js";
import { standardProblem } from "../../src/models/mixed/problem.js";
import { randomTermsOf } from "../../src/models/mixed/terms.js";
import { plot } from "../../src/plot/index.js";
import { expectRefusal } from "../support/checks.js";

const data = {
  y: [3, 5, 4, 9, 7, 12, 2, 6, 8],
  ill: [0, 1, 0, 1, 0, 1, 0, 0, 1],
  x: [1, 2, 3, 4, 5, 6, 1, 2, 3],
  g: [..."aaabbbccc"],
};

test.each([
  [lm("y ~ x", data), 7, "identity"],
  [glm("y ~ x", data, { family: "quasipoisson" }), Infinity, "log"],
  [firth("ill ~ x", data), Infinity, "logit"],
  [lmer("y ~ x + (1 | g)", data), Infinity, "identity"],
])("fit %# gives its design, coefficients, covariance, degrees of freedom and link", (fit, df, link) => {
  const view = readFit("test", fit);
  expect(view).toMatchObject({ names: ["(Intercept)", "x"], df, link });
  expect(Math.sqrt(view.covariance().data[3])).toBeCloseTo(fit.coefficients[1].stdError, 12);
  const { columns, predictor } = view.designAt({ x: [7] });
  expect(columns).toEqual([Float64Array.of(1), Float64Array.of(7)]);
  expect(predictor[0]).toBeCloseTo(view.estimates[0] + 7 * view.estimates[1], 12);
});

test("a fit of a kind that no table lists has predict, confint, vcov, tidy, format and plot", () => {
  const known = glm("y ~ x", data, { family: "poisson" });
  const { coefficients, n, omitted, link, model, triangle, warnings, diagnostics } = known;
  const fit = { kind: "novel", coefficients, n, omitted, link, model, triangle, warnings, diagnostics };
  const options = { type: "response", interval: "confidence" };
  expect(predict(fit, { x: [7] }, options)).toEqual(predict(known, { x: [7] }, options));
  expect(confint(fit)).toEqual(confint(known, { method: "wald" }));
  expect(vcov(fit)).toEqual(vcov(known));
  expect(tidy(fit)).toEqual(tidy(known));
  expect(format(fit)).toMatch(/^novel: y ~ x[^]*z value[^]*9 observations/);
  expect(plot(fit)).toContain("(Intercept)");
});

test.each([
  ...["logit", "probit", "cloglog", "cauchit"].map((link) => ["ill", "binomial", link]),
  ...["log", "sqrt", "inverse"].map((link) => ["y", "Gamma", link]),
  ["y", "inverse.gaussian", "1/mu^2"],
])("an incomplete row of %s under %s and %s has no prediction, and no warning", (response, family, link) => {
  const fit = glm(`${response} ~ x`, data, { family, link });
  const result = predict(fit, { x: [2, null] }, { type: "response", interval: "confidence" });
  for (const field of ["fit", "se", "lower", "upper"])
    expect(Array.from(result[field], Number.isNaN)).toEqual([false, true]);
  expect(result.warnings).toEqual([]);
});

test("confint gives the profile limits that firth found, and profiles again at another level", () => {
  const fit = firth("ill ~ x", data);
  expect(fit.coefficients).toMatchObject(confint(fit));
  const narrow = firth("ill ~ x", data, { confLevel: 0.8 });
  expect(narrow.coefficients).toMatchObject(confint(narrow));
  expect(confint(fit, { level: 0.8 })).toEqual(confint(narrow));
});

test("predict refuses an option where it takes none", () => {
  expectRefusal(() => predict(prcomp({ x: data.x, y: data.y }), [[1, 2]], { level: 0.9 }), "invalid-option", /level/);
});

test("an edited result is refused by the field that it lost, and any other failure is passed on", () => {
  const fit = aov("y ~ g", data);
  const edited = { ...fit, model: { ...fit.model, design: undefined } };
  const { diagnostic } = expectRefusal(() => predict(edited), "invalid-argument", /not whole/);
  expect(diagnostic.facts).toEqual({ field: "aov.model.design" });
  const fault = new TypeError("of the caller's own");
  const onProgress = () => {
    throw fault;
  };
  expect(() => tukeyHSD(fit, { onProgress })).toThrow(fault);
});

test("penalised least squares, reweighted, solves as it would afresh", () => {
  const { model } = lmer("y ~ x + (1 | g)", data);
  const problem = runSteps(standardProblem("test", model, randomTermsOf("test", model), false));
  const solveAfter = (...weightings) =>
    withScope("test", (scope) => {
      const solver = new PenalizedLeastSquares(scope, problem);
      return weightings.map((weights) => {
        solver.reweight(problem.response, weights);
        return solver.solve({ rows: 1, cols: 1, data: Float64Array.of(1) });
      });
    });
  const doubled = problem.response.map(() => 2);
  const [, reweighted] = solveAfter(undefined, doubled);
  expect(reweighted).toEqual(solveAfter(doubled)[0]);
  // Each group adds the log of one more than its total weight.
  const totals = [...new Set(data.g)].map((group) => 2 * data.g.filter((own) => own === group).length);
  expect(reweighted.logDeterminant).toBeCloseTo(
    totals.reduce((sum, total) => sum + Math.log1p(total), 0),
    12,
  );
});
