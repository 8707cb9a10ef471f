import { describe, expect, test } from "vitest";
import {
  anova,
  confint,
  contrast,
  createRng,
  emmeans,
  format,
  glm,
  glmer,
  predict,
  residuals,
  revive,
  rpois,
  serialize,
} from "../../../src/index.js";
import { codesOf, expectRefusal, expectSameOnAnyThreads, largestDifference } from "../../support/checks.js";
import { normals, series, uniforms } from "../../support/data.js";

const [POISSON, BINOMIAL] = [{ family: "poisson" }, { family: "binomial" }];

function herd(animals, each, { level = 1, noise = 0, seed = 1 } = {}) {
  const [normal, uniform, rng] = [normals(seed), uniforms(seed), createRng(seed)];
  const effects = series(animals, () => 0.7 * normal());
  const animal = series(animals * each, (row) => row % animals);
  const [x, row] = [animal.map(() => normal()), animal.map((_, at) => at)];
  const predictor = animal.map((own, at) => effects[own] + 0.4 * x[at] + noise * normal());
  return {
    animal,
    row,
    x,
    arm: animal.map((own) => ["control", "treated"][own % 2]),
    count: predictor.map((own) => rpois(1, { lambda: Math.exp(level + own), rng })[0]),
    state: predictor.map((own) => (uniform() < 1 / (1 + Math.exp(-own)) ? "diseased" : "healthy")),
  };
}

const data = herd(16, 8);
const fit = glmer("count ~ x + arm + (1 | animal)", data, POISSON);

test("the fit is the maximum of Laplace's approximation, worked out animal by animal", () => {
  const logFactorial = (count) => series(count, (k) => Math.log(k + 1)).reduce((a, b) => a + b, 0);
  const logLik = ([intercept, slope, treated, sd]) =>
    series(16, (animal) => {
      const rows = data.row.filter((row) => data.animal[row] === animal);
      const total = (term) => rows.reduce((sum, row) => sum + term(row), 0);
      const log = (row, u) => intercept + slope * data.x[row] + treated * (animal % 2) + sd * u;
      const curvature = (u) => 1 + sd ** 2 * total((row) => Math.exp(log(row, u)));
      let u = 0;
      for (let step = 0; step < 60; step++)
        u += (sd * total((row) => data.count[row] - Math.exp(log(row, u))) - u) / curvature(u);
      const own = total((row) => data.count[row] * log(row, u) - Math.exp(log(row, u)) - logFactorial(data.count[row]));
      return own - u ** 2 / 2 - Math.log(curvature(u)) / 2;
    }).reduce((a, b) => a + b);
  const point = [...fit.coefficients.map(({ estimate }) => estimate), fit.randomEffects[0].sd];
  expect(fit).toMatchObject({ logLik: expect.closeTo(logLik(point), 7), converged: true, warnings: [] });
  for (const [k, value] of point.entries()) {
    expect((logLik(point.with(k, value + 1e-5)) - logLik(point.with(k, value - 1e-5))) / 2e-5).toBeCloseTo(0, 3);
  }
});

test("it is the same in any unit and origin, with an aliased column, and on any threads", async () => {
  const moved = glmer("count ~ I(1e6 * x + 1e8) + arm + I(2 * x) + (1 | animal)", data, POISSON);
  expect(moved.logLik).toBeCloseTo(fit.logLik, 7);
  expect(moved.coefficients[1].statistic).toBeCloseTo(fit.coefficients[1].statistic, 3);
  expect(codesOf(moved)).toEqual(["aliased"]);
  const large = herd(1000, 10);
  await expectSameOnAnyThreads(() => glmer("state ~ x + (x | animal)", large, BINOMIAL).coefficients);
});

test("where the groups do not differ it is singular, and the same as glm", () => {
  const alike = {
    count: series(24, (row) => [1, 4, 2, 7][row % 4]),
    x: series(24, (row) => row % 2),
    g: series(24, (row) => row >> 2),
  };
  const own = glmer("count ~ x + (1 | g)", alike, POISSON);
  const plain = glm("count ~ x", alike, POISSON);
  expect(own).toMatchObject({ singular: true, logLik: expect.closeTo(plain.logLik, 7) });
  expect(own.coefficients[1].stdError).toBeCloseTo(plain.coefficients[1].stdError, 4);
});

test("with huge counts an animal's level is as good as known, and the error of their mean is that of a sample", () => {
  const huge = herd(16, 4, { level: 20 });
  const { coefficients, randomEffects } = glmer("count ~ x + (1 | animal)", huge, POISSON);
  expect(coefficients[0].stdError / (randomEffects[0].sd / 4)).toBeCloseTo(1, 1);
});

describe("an effect between groups is tested on the degrees of freedom that they leave", () => {
  const dfsOf = (formula, rows = data) => glmer(formula, rows, POISSON).coefficients.map(({ df }) => Math.round(df));

  test("and one within them by z, unless its slope varies too", () => {
    expect(dfsOf("count ~ x + arm + (1 | animal)").slice(1)).toEqual([Infinity, 14]);
    for (const random of ["(x | animal)", "(x || animal)", "(x | animal) + (1 | row)"]) {
      expect(dfsOf(`count ~ x * arm + ${random}`)).toEqual([14, 14, 14, 14]);
    }
  });

  test("under any coding", () => {
    const own = glmer("count ~ 0 + arm + x + (1 | animal)", data, POISSON);
    expect(contrast(emmeans(own, "arm")).comparisons[0].pValue).toBeCloseTo(fit.coefficients[2].pValue, 4);
  });

  test("less those of the blocks that hold the groups", () => {
    const blocked = { ...data, litter: data.animal.map((own) => own >> 2) };
    expect(dfsOf("count ~ arm + (1 | litter) + (1 | animal)", blocked)[1]).toBe(11);
  });

  test("so that three animals a group give few false findings", () => {
    const pValues = series(150, (seed) => {
      const few = herd(6, 3, { level: 2, seed: seed + 1 });
      return glmer("count ~ x + arm + (1 | animal)", few, POISSON).coefficients[2].pValue;
    });
    expect(pValues.filter((p) => p < 0.05).length).toBeLessThan(18);
  });
});

describe("after the fit", () => {
  test("predictions have the random effects unless asked not to, also once revived", () => {
    for (const rows of [data, undefined]) {
      expect(largestDifference(predict(fit, rows, { type: "response" }).fit, fit.fitted)).toBeLessThan(1e-9);
    }
    const stranger = { x: [0], arm: ["control"], animal: [99] };
    expectRefusal(() => predict(fit, stranger), "invalid-argument", /allowNewLevels/);
    expect(predict(revive(serialize(fit)), stranger, { allowNewLevels: true }).fit[0]).toBe(
      fit.coefficients[0].estimate,
    );
    expect(predict(fit, stranger, { randomEffects: false }).se[0]).toBeCloseTo(fit.coefficients[0].stdError, 12);
    expect(residuals(fit, { type: "response" })[5]).toBeCloseTo(data.count[5] - fit.fitted[5], 12);
  });

  test("means, limits and tests agree with the coefficients", () => {
    const { estimate, pValue } = fit.coefficients[2];
    const [ratio] = contrast(emmeans(fit, "arm", { type: "response" })).comparisons;
    expect(ratio).toMatchObject({ estimate: expect.closeTo(Math.exp(estimate), 10), df: expect.closeTo(14, 0) });
    expect(Math.exp(confint(fit)[2].lower)).toBeCloseTo(ratio.lower, 6);
    expect(anova(fit).table[1]).toMatchObject({
      term: "arm",
      denDf: expect.closeTo(14, 0),
      pValue: expect.closeTo(pValue, 9),
    });
  });

  test("nested fits are compared, and no others", () => {
    const smaller = glmer("count ~ x + (1 | animal)", data, POISSON);
    expect(anova(fit, smaller)).toMatchObject({
      df: 1,
      statistic: expect.closeTo(2 * (fit.logLik - smaller.logLik), 10),
    });
    const plain = glm("count ~ x", data, POISSON);
    expectRefusal(() => anova(plain, fit), "invalid-argument", /no random term/);
    expectRefusal(() => anova(fit, plain), "invalid-argument", /its kind/);
  });

  test("its summary names the class that is modelled", () => {
    expect(format(glmer("state ~ x + (1 | animal)", data, BINOMIAL))).toMatch(
      /Modelled: diseased, against healthy.*animal +\(Intercept\).*t value/s,
    );
  });
});

describe("it does not give a small p-value in silence", () => {
  test("for counts that vary too much, which an effect for each row mends", () => {
    const noisy = herd(16, 8, { noise: 0.7, level: 2 });
    expect(codesOf(glmer("count ~ x + (1 | animal)", noisy, POISSON))).toEqual(["overdispersion"]);
    expect(codesOf(glmer("count ~ x + (1 | animal) + (1 | row)", noisy, POISSON))).toEqual([]);
  });

  test("for an arm of zeros", () => {
    const zeros = glmer("count * (arm == 'control') ~ x + arm + (1 | animal)", data, POISSON);
    expect([zeros.separated, zeros.diagnostics[0].facts.terms]).toEqual([true, ["armtreated"]]);
  });

  test("for an outcome that belongs to the animal, or nearly", () => {
    const ill = data.animal.map((animal) => Number(animal % 3 === 0));
    expectRefusal(
      () => glmer("ill ~ arm + (1 | animal)", { ...data, ill }, BINOMIAL),
      "degenerate-data",
      /no replicates/,
    );
    expect(codesOf(glmer("ill ~ arm + (1 | animal)", { ...data, ill: ill.with(0, 0) }, BINOMIAL))).toContain(
      "huge-variance",
    );
  });
});

test.each([
  ["count ~ x", POISSON, "invalid-argument", /no random term.*glm/],
  ["count / 3 ~ x + (1 | animal)", POISSON, "invalid-argument", /whole counts/],
  ["state ~ x + (1 | row)", BINOMIAL, "degenerate-data", /128 levels for 128/],
  ["count ~ x + (1 | animal)", {}, "invalid-option", /family/],
])("%s with %j is refused", (formula, options, code, message) => {
  expectRefusal(() => glmer(formula, data, options), code, message);
});
