// The question that a formula asks of ordinary data.
import { describe, expect, test } from "vitest";
import {
  anova,
  aov,
  confint,
  factor,
  firth,
  format,
  glm,
  lm,
  lmer,
  multinom,
  onewayTest,
  predict,
  randomForest,
  revive,
  roc,
  serialize,
  tidy,
} from "../../src/index.js";
import { uniforms } from "../support/data.js";

const binomial = { family: "binomial" };
const codesOf = ({ diagnostics }) => diagnostics.map(({ severity, code }) => `${severity} ${code}`);
const times = (count, value) => Array(count).fill(value);

describe("a response of two levels", () => {
  // The odds of the event are 1 to 4 without exposure and 3 to 2 with it.
  const exposed = [...times(5, 0), ...times(5, 1)];
  const dataOf = (event, other) => ({
    exposed,
    status: [1, 0, 0, 0, 0, 1, 1, 1, 0, 0].map((is) => (is ? event : other)),
  });

  test.each([
    ["case", "control"],
    ["AD", "Healthy"],
    ["KO", "wild-type"],
    ["b", "a"],
  ])("models %s against %s, and says so", (modelled, reference) => {
    const data = dataOf(modelled, reference);
    for (const formula of ["status ~ exposed", "factor(status) ~ exposed"]) {
      const fit = revive(serialize(glm(formula, data, binomial)));
      expect(fit).toMatchObject({ modelled, reference });
      expect(tidy(fit, { exponentiate: true }).estimate[1]).toBeCloseTo(6, 7);
      expect(predict(fit, { exposed: [1] }, { type: "response" }).fit[0]).toBeCloseTo(0.6, 8);
      expect(format(fit)).toContain(`Modelled: ${modelled}, against ${reference}`);
    }
    const penalised = firth("status ~ exposed", data);
    expect(penalised.modelled).toBe(modelled);
    expect(tidy(penalised, { exponentiate: true }).estimate[1]).toBeCloseTo((3.5 / 2.5) * (4.5 / 1.5), 6);
    expect(multinom("status ~ exposed", data).levels).toEqual([reference, modelled]);
    expect(roc(data.status, exposed)).toMatchObject({ levels: [reference, modelled], cases: 4 });
  });

  test("follows the order that a factor gives", () => {
    const status = factor(dataOf("case", "control").status, { levels: ["case", "control"] });
    const fit = glm("status ~ exposed", { status, exposed }, binomial);
    expect(fit.modelled).toBe("control");
    expect(fit.coefficients[1].estimate).toBeCloseTo(-Math.log(6), 7);
    expect(roc(status, exposed).levels).toEqual(["case", "control"]);
  });
});

describe("numbers in a term", () => {
  const y = [3.1, 5.2, 4.4, 9.3, 7.5, 12.6, 2.7, 6.8, 8.9, 11, 10.1, 13.2];
  const codes = y.map((_, row) => 1 + (row % 4));
  const cage = [..."aaaabbbbcccc"];

  test("that name groups stay a slope, with one warning", () => {
    const data = { y, mouse: codes, cage };
    for (const fit of [lm, glm, aov].map((fit) => fit("y ~ mouse * cage", data))) {
      expect(codesOf(fit)).toEqual(["warning numbered-groups"]);
      expect(fit.warnings[0]).toContain("factor(mouse)");
    }
    expect(codesOf(lmer("y ~ mouse + (1 | cage)", data))).toContain("warning numbered-groups");
    for (const formula of ["y ~ factor(mouse)", "y ~ I(mouse)"]) expect(codesOf(lm(formula, data))).toEqual([]);
  });

  test("are a regression as the response of a forest, with a warning", () => {
    expect(codesOf(randomForest(y, codes, { trees: 50 }))).toContain("warning numbered-groups");
  });

  test("get a note if they are doses, and nothing if they are counts, ages or two groups", () => {
    expect(codesOf(lm("y ~ dose", { y, dose: codes }))).toEqual(["note numbered-groups"]);
    expect(codesOf(aov("y ~ dose", { y, dose: codes.map((code) => code / 2) }))).toEqual(["note numbered-groups"]);
    const age = [31, 45, 45, 52, 38, 60, 52, 47, 29, 33, 60, 41];
    const data = { y, age, relapses: [0, 0, 1, 0, 2, 0, 1, 0, 0, 3, 1, 0], sex: codes.map((code) => code % 2) };
    expect(codesOf(lm("y ~ age + relapses + sex", data))).toEqual([]);
  });

  test("that are text with a unit or a limit are refused as groups, but settings are not", () => {
    const percent = y.map((value) => `${value * 10}%`);
    const level = y.map((value) => (value < 4 ? "<LOD" : String(value)));
    expect(() => lm("y ~ percent", { y, percent })).toThrow(/"percent" holds text such as/);
    expect(() => lm("y ~ level", { y, level })).toThrow(/"<LOD"/);
    expect(codesOf(lm("y ~ x", { y, x: codes.map((code) => `${code} mg`) }))).toEqual([]);
  });
});

describe("labels", () => {
  const y = [1, 2, 3, 7, 8, 9];

  test.each(["wild\u00a0typé", "wild typé ", "wild  typé", "wild type\u0301", "\u200bwild typé"])(
    "%j is the level that it prints as",
    (odd) => {
      const g = ["mutant", "mutant", "mutant", "wild typé", odd, "wild typé"];
      expect(factor(g).levels).toEqual(["mutant", "wild typé"]);
      expect([...factor([odd], { levels: ["mutant", "wild typé"] }).codes]).toEqual([1]);
      expect(onewayTest(y, g, { varEqual: true }).statistic).toBeCloseTo(54, 10);
      const fit = lm("y ~ g", { y, g });
      expect(fit.coefficients[1].estimate).toBeCloseTo(6, 12);
      expect(predict(fit, { g: [odd] }).fit[0]).toBeCloseTo(8, 12);
      const mixed = lmer("y ~ (1 | g)", { y, g });
      expect(predict(mixed, { g: [odd] }).fit).toEqual(predict(mixed, { g: ["wild typé"] }).fit);
    },
  );

  test("that differ in case or in a hyphen stay apart, with a warning", () => {
    for (const twin of ["Wild type", "wild-type"]) {
      const g = ["ko", "ko", "wild type", "wild type", twin, twin];
      const fit = lm("y ~ g", { y, g });
      expect(fit.coefficients).toHaveLength(3);
      for (const result of [fit, onewayTest(y, g)]) expect(codesOf(result)).toEqual(["warning similar-labels"]);
    }
    expect(codesOf(lm("y ~ g", { y, g: ["CD4+", "CD4+", "CD4-", "CD4-", "CD4", "CD4"] }))).toEqual([]);
    expect(codesOf(lm("y ~ g", { y, g: ["I-II", "I-II", "III", "III", "IV", "IV"] }))).toEqual([]);
  });
});

describe("a predictor far from zero", () => {
  const uniform = uniforms(5);
  const second = Array.from({ length: 600 }, (_, row) => row);
  const data = {
    second,
    unix: second.map((time) => 1.7e9 + time),
    g: second.map((time) => "abc"[time % 3]),
    y: second.map((time) => time / 100 + (time % 3) + uniform()),
    kind: second.map((time) => (uniform() < 0.2 + time / 1000 ? "x" : "y")),
  };

  test.each([
    [lm, "y ~ TIME"],
    [lm, "y ~ 0 + TIME + g"],
    [aov, "y ~ TIME * g"],
    [lmer, "y ~ TIME + (1 | g)"],
    [multinom, "kind ~ TIME"],
    [firth, "kind ~ TIME"],
  ])("has the slopes that it has near zero, in model %#", (fit, formula) => {
    const [near, far] = ["second", "unix"].map((time) =>
      fit(formula.replace("TIME", time), data).coefficients.filter(({ term }) => term.includes(time)),
    );
    for (const [k, { estimate, stdError }] of near.entries()) {
      expect((far[k].estimate - estimate) / stdError).toBeCloseTo(0, 4);
      expect(far[k].stdError / stdError).toBeCloseTo(1, 5);
    }
  });

  test.each([1.7e9, 1.7e12])("has the tests that it has near zero, from %d", (start) => {
    const [id, arm] = [second.map((time) => `s${time % 20}`), second.map((time) => "ab"[time % 2])];
    const [near, far] = [0, start].map((origin) => {
      const rows = { ...data, id, arm, copy: arm, t: second.map((time) => origin + 60 * Math.floor(time / 20)) };
      return [
        aov("y ~ arm * t + Error(id/t)", rows),
        anova(lm("y ~ arm * t + g + copy", rows), { type: 2 }),
        anova(lmer("y ~ g * t + (1 | id)", rows), { type: 2 }),
      ].flatMap(({ table }) => table.filter(({ term }) => term !== "Residuals"));
    });
    expect(far.map(({ term }) => term)).toEqual(near.map(({ term }) => term));
    far.forEach(({ pValue }, row) => expect(pValue).toBeCloseTo(near[row].pValue, 3));
  });

  test("still makes its copies aliased, as a near copy is", () => {
    const copies = { hours: data.unix.map((time) => time / 3600), still: second.map(() => 1.7e9 + 0.1) };
    const { coefficients } = lm("y ~ unix + second + hours + still", { ...data, ...copies });
    expect(coefficients.map(({ estimate }) => Number.isNaN(estimate))).toEqual([false, false, true, true, true]);
    const near = second.map((time) => time + 1e-6 * uniform());
    expect(lm("y ~ second + near", { ...data, near }).coefficients[2].estimate).toBeNaN();
  });
});

describe("one huge value", () => {
  const x = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10];
  const y = [0, 0, 1, 0, 0, 1, 0, 1, 1, 1];
  const { estimate, stdError } = glm("y ~ x", { x, y }, binomial).coefficients[1];

  test.each([999999999, 1e12])("such as %d is fitted perfectly, and leaves the maximum where it was", (huge) => {
    const data = { x: [...x, huge], y: [...y, 1] };
    for (const fit of [glm("y ~ x", data, binomial), multinom("y ~ x", data)]) {
      expect(fit).toMatchObject({ separated: false, converged: true });
      expect(fit.coefficients[1].estimate).toBeCloseTo(estimate, 6);
      expect(fit.coefficients[1].stdError).toBeCloseTo(stdError, 6);
    }
  });

  test("that opposes the slope has limits by the profile", () => {
    const data = { x: [...x, 999999999], y: [...y, 0] };
    const fit = glm("y ~ x", data, binomial);
    const { lower, upper } = confint(fit)[1];
    // At the lower limit the huge value is fitted perfectly, and adds nothing to the deviance.
    for (const [limit, rows] of [
      [lower, { x, y }],
      [upper, data],
    ]) {
      const held = glm("y ~ offset(held)", { ...rows, held: rows.x.map((value) => limit * value) }, binomial);
      expect(held.deviance - fit.deviance).toBeCloseTo(3.841459, 3);
    }
  });

  test("hides no separation", () => {
    const data = { x: [...x, 999999999], y: [...y, 1], last: [...x.map((value) => Number(value > 8)), 0] };
    expect(glm("y ~ x + last", data, binomial).separated).toBe(true);
    expect(glm("I(x > 4) ~ x", data, binomial).separated).toBe(true);
  });
});
