import { expect, test } from "vitest";
import {
  aov,
  contrast,
  emmeans,
  firth,
  format,
  glm,
  lm,
  lmer,
  mean,
  multinom,
  predict,
  revive,
  serialize,
  tidy,
  tTest,
  tukeyHSD,
} from "../../../src/index.js";
import { codesOf, expectRefusal } from "../../support/checks.js";
import { column } from "../data.js";
import { expectClose, repeated, study } from "./data.js";

const DRUGS = ["high", "low", "vehicle"];
const estimatesOf = ({ means, comparisons }) => column(means ?? comparisons, "estimate");

test.each([
  "y ~ drug * sex + log(x)",
  "y ~ 0 + sex + drug * poly(x, 2)",
  "y ~ drug * factor(dose) + dose:sex + offset(sqrt(x))",
  'y ~ drug + I((sex == "m") * x) + scale(x)',
])("the means of %s are those of predictions over the whole grid, under either coding", (formula) => {
  const x = mean(column(study, "x"));
  const gridOf = (drug) => ["f", "m"].flatMap((sex) => [1, 5, 20].map((dose) => ({ drug, sex, dose, x })));
  const expected = DRUGS.map((drug) => mean(predict(lm(formula, study), gridOf(drug)).fit));
  for (const contrasts of ["treatment", "sum"]) {
    expectClose(estimatesOf(emmeans(lm(formula, study, { contrasts }), "drug")), expected);
  }
});

test("a grid of 2⁴⁰ cells is never built", () => {
  const names = Array.from({ length: 40 }, (_, k) => `f${k}`);
  const columns = names.map((name, k) => [name, study.map((_, row) => Math.sin((row + 1) ** 2 * (k + 1)) > 0)]);
  const fit = lm("y ~ .", { y: column(study, "y"), ...Object.fromEntries(columns) });
  expect(estimatesOf(contrast(emmeans(fit, "f0")))[0]).toBeCloseTo(fit.coefficients[1].estimate, 9);
});

test("at sets covariates, and one of several values may be named", () => {
  const fit = lm("y ~ drug * log(x)", study);
  const { means } = emmeans(fit, "drug", { by: "x", at: { x: [1, 3] } });
  const expected = predict(fit, { drug: [...DRUGS, ...DRUGS], x: [1, 1, 1, 3, 3, 3] });
  expectClose(column(means, "estimate"), expected.fit);
  expectClose(column(means, "stdError"), expected.se);
  expect(codesOf(emmeans(fit, "drug"))).toEqual(["covariate-interaction"]);
  expectRefusal(() => emmeans(fit, "x"), "invalid-argument", /slope.*factor\(x\)/);
  expectRefusal(() => emmeans(fit, "drug", { at: { z: 1 } }), "invalid-option", /"z".*"x"/);
  expectRefusal(() => emmeans(fit, "drug", { at: { x: 0 } }), "non-finite", /log\(x\)/);
});

test("an average over a factor that interacts says so, and offers by", () => {
  const fit = lm("y ~ drug * sex", study);
  expect(emmeans(fit, "drug").diagnostics[0].remedies[0]).toMatchObject({ option: "by", value: "sex" });
  expect(emmeans(fit, "drug", { by: "sex" }).warnings).toEqual([]);
  expect(column(emmeans(fit, "drug:sex").means, "label").slice(2, 4)).toEqual(["vehicle:f", "high:m"]);
});

test("what an empty cell leaves undetermined is NaN and is named, and the rest stands", () => {
  const gapped = study.filter(({ drug, sex }) => drug !== "high" || sex !== "f");
  const means = emmeans(lm("y ~ drug * sex + factor(dose)", gapped), "drug");
  expect(estimatesOf(means).map(Number.isNaN)).toEqual([true, false, false]);
  expect(means.warnings.at(-1)).toMatch(/do not determine 1 mean.*high/);
  const [, , pair] = contrast(means).comparisons;
  expect(pair.pAdj).toBe(pair.pValue);

  const doses = emmeans(lm("y ~ drug * sex + factor(dose)", gapped), "dose");
  expect(estimatesOf(doses)).toEqual([NaN, NaN, NaN]);
  expect(estimatesOf(contrast(doses)).every(Number.isFinite)).toBe(true);
  expect(codesOf(contrast(doses))).not.toContain("inestimable");
});

test("a factor that is confounded with another has no differences", () => {
  const fit = lm(
    "y ~ drug + batch",
    study.map((row) => ({ ...row, batch: `of ${row.drug}` })),
  );
  expect(column(tukeyHSD(fit).comparisons, "diff")).toEqual([NaN, NaN, NaN]);
  expect(codesOf(tukeyHSD(fit))).toContain("inestimable");
});

test.each(["drug + animal", "animal + drug", "drug / animal"])(
  "in %s each drug is averaged over its own animals",
  (terms) => {
    const meanOf = (animal) =>
      mean(
        column(
          study.filter((row) => row.animal === animal),
          "y",
        ),
      );
    const animalsOf = (drug) => [
      ...new Set(
        column(
          study.filter((row) => row.drug === drug),
          "animal",
        ),
      ),
    ];
    const means = emmeans(lm(`y ~ ${terms}`, study), "drug");
    expectClose(
      estimatesOf(means),
      DRUGS.map((drug) => mean(animalsOf(drug).map(meanOf))),
    );
    expect(codesOf(means)).toContain("nested-factor");
    expect(emmeans(lm(`y ~ ${terms}`, study), "animal").means[0].estimate).toBeCloseTo(meanOf("a0"), 9);
  },
);

test("a logged response gives geometric means and their ratios, in any base", () => {
  const geometric = DRUGS.map((drug) =>
    Math.exp(mean(study.filter((row) => row.drug === drug).map(({ y }) => Math.log(y)))),
  );
  for (const response of ["log(y)", "log2(y)", "log(y, 3)"]) {
    const means = emmeans(lm(`${response} ~ drug`, study), "drug", { type: "response" });
    expectClose(estimatesOf(means), geometric);
    const { measure, comparisons } = contrast(means, "control");
    expect([measure, comparisons[0].contrast]).toEqual(["ratio", "high/vehicle"]);
    expect(comparisons[0].estimate).toBeCloseTo(geometric[0] / geometric[2], 9);
    expect(contrast(means, { sum: [1, 1, 0] }).measure).toBe("difference");
  }
});

test("a logit gives odds ratios, and an estimated dispersion its degrees of freedom", () => {
  for (const fit of [glm("y > 5 ~ sex + x", study, { family: "binomial" }), firth("y > 5 ~ sex + x", study)]) {
    const { measure, comparisons } = contrast(emmeans(fit, "sex", { type: "response" }));
    expect(measure).toBe("odds ratio");
    expect(comparisons[0]).toMatchObject({
      estimate: expect.closeTo(Math.exp(fit.coefficients[1].estimate), 9),
      df: Infinity,
    });
  }
  const quasi = glm("count ~ sex + x", study, { family: "quasipoisson" });
  expect(contrast(emmeans(quasi, "sex")).comparisons[0].pAdj).toBeCloseTo(quasi.coefficients[1].pValue, 12);
});

test("a mixed model's contrasts have Satterthwaite's degrees of freedom, also once it is saved, with them or without", () => {
  const fit = lmer("y ~ drug + sex + (1 | animal)", study);
  const compare = (own) => contrast(revive(serialize(emmeans(own, "drug"))), "control", { control: "high" });
  expectClose(column(compare(fit).comparisons, "df"), column(fit.coefficients.slice(1, 3), "df"));
  expect(compare(revive(serialize(fit)))).toEqual(compare(fit));
  expect(compare({ ...fit, freedom: undefined })).toEqual(compare(fit));
});

test("with Error(), each comparison has the error of its stratum, or with a gap that of the mixed model", () => {
  const fit = aov("y ~ group * time + Error(subject)", repeated);
  expect(contrast(emmeans(fit, "group")).comparisons[0].pAdj).toBeCloseTo(fit.table[0].pValue, 10);
  expect(contrast(emmeans(fit, "time")).comparisons[0].df).toBeCloseTo(18, 9);
  const gapped = repeated.slice(1);
  expect(tukeyHSD(aov("y ~ time + Error(subject)", gapped)).comparisons).toEqual(
    tukeyHSD(lmer("y ~ time + (1 | subject)", gapped)).comparisons,
  );
});

test("weights go by position or by label, and one that is 0 by the model's form is not tested", () => {
  const means = emmeans(lm("y ~ drug + sex", study), "drug");
  const { comparisons } = contrast(means, { a: [0.5, 0.5, -1], b: { vehicle: -1, high: 0.5, low: 0.5 } });
  expect(comparisons[1].statistic).toBeCloseTo(comparisons[0].statistic, 12);
  expectRefusal(() => contrast(means, { a: [1, -1] }), "invalid-argument", /2 numbers, for 3 means/);
  expectRefusal(() => contrast(means, { a: { hihg: 1 } }), "invalid-argument", /"hihg"/);
  expectRefusal(() => contrast(means, "control", { control: "none" }), "invalid-option", /"vehicle"/);
  const interplay = contrast(emmeans(lm("y ~ drug + sex", study), ["drug", "sex"]), { ab: [1, -1, 0, -1, 1, 0] });
  expect([interplay.comparisons[0].estimate, codesOf(interplay)]).toEqual([0, ["no-variance"]]);
});

test("tukeyHSD does not hang on the order of the terms, and a large mean costs it no digits", () => {
  const differences = (formula) => column(tukeyHSD(aov(formula, study), { which: "drug" }).comparisons, "diff");
  expectClose(differences("y ~ drug + x + sex"), differences("y ~ sex + x + drug"));
  const [a, b] = [
    [1, 2, 4],
    [3, 7, 6],
  ];
  const [{ diff, pAdj }] = tukeyHSD(
    aov("y ~ g", { y: [...a, ...b].map((y) => y + 1e14), g: [..."aaabbb"] }),
  ).comparisons;
  expectClose([diff, pAdj], [3, tTest(a, b, { varEqual: true }).pValue]);
});

test("a fit of several classes has no means", () => {
  expectRefusal(() => emmeans(multinom("drug ~ sex", study), "sex"), "invalid-argument", /several classes/);
});

test("means and comparisons say what they are", () => {
  const means = emmeans(lm("log(y) ~ drug + sex + x", study), "drug", { type: "response" });
  expect(format(means)).toMatch(
    /^Marginal means of y by drug\nAveraged equally over the levels of sex\nAt x = 2\.\d+\n/,
  );
  expect(format(contrast(means, "control"))).toMatch(/^Ratios of y by drug, against vehicle\n.*Dunnett.*low\/vehicle/s);
  expect(tidy(means).label).toEqual(DRUGS);
});

const crossed = (interaction) =>
  Array.from({ length: 24 }, (_, row) => {
    const [drug, sex] = [row % 2, (row >> 1) % 2];
    return { y: drug + interaction * drug * sex + Math.sin(row * row), drug: "ab"[drug], sex: "fm"[sex] };
  });

test("Tukey's pairs of one factor are warned of under a clear interaction, and only then", () => {
  const warningsOf = (interaction, options) => tukeyHSD(aov("y ~ drug * sex", crossed(interaction)), options).warnings;
  expect(warningsOf(5)).toEqual([expect.stringMatching(/of drug .* drug:sex/), expect.stringMatching(/of sex /)]);
  expect(warningsOf(5, { which: "drug:sex" })).toEqual([]);
  expect(warningsOf(0)).toEqual([]);
});

test("means and comparisons are printed under their factors' names, and claim no adjustment that was not made", () => {
  const means = emmeans(lm("y ~ drug * sex", crossed(5)), "drug", { by: "sex" });
  expect(format(means)).toMatch(/^drug +sex +estimate/m);
  expect(format(contrast(means))).toMatch(/not adjusted: each sex[^]*^contrast +sex +estimate/m);
});
