import { expect, test } from "vitest";
import { anova, aov, confint, format, lm, lmer, predict, revive, serialize, tidy, vcov } from "../../../src/index.js";
import { expectRefusal } from "../../support/checks.js";
import { column } from "../data.js";
import { expectClose, repeated, study } from "./data.js";

test("in a balanced design a mixed model's F tests are those of the strata", () => {
  const { table } = anova(lmer("y ~ group * time + (1 | subject)", repeated));
  const strata = aov("y ~ group * time + Error(subject)", repeated).table.filter(({ term }) => term !== "Residuals");
  expectClose(column(table, "statistic"), column(strata, "statistic"), 4);
  expectClose(column(table, "denDf"), [6, 18, 18], 3);
});

test("a mixed model's type 3 tests hang on neither order nor coding, and need every cell", () => {
  const statistics = (terms, options?) =>
    column(anova(lmer(`y ~ ${terms} + (1 | animal)`, study, options)).table, "statistic");
  const [sex, drug, both] = statistics("sex * drug", { contrasts: "sum" });
  expectClose(statistics("drug * sex"), [drug, sex, both], 5);
  const gapped = lmer(
    "y ~ drug * sex + (1 | animal)",
    study.filter((row) => row.drug !== "high" || row.sex !== "f"),
  );
  expectRefusal(() => anova(gapped, { type: 3 }), "degenerate-data", /type to 2/);
  expect(column(anova(gapped).table, "numDf")).toEqual([2, 1, 1]);
});

test("a mixed model's usual tests do not hang on the origin of a slope that interacts", () => {
  const statistics = (origin) => {
    const rows = repeated.map((row, at) => ({ ...row, day: origin + (at % 4) }));
    return column(anova(lmer("y ~ group * day + (1 | subject)", rows)).table, "statistic");
  };
  expectClose(statistics(100), statistics(0), 5);
});

test("repeated measures are corrected for sphericity as by car, in any order of the rows", () => {
  for (const [rows, strata] of [
    [repeated, "subject"],
    [repeated.toSorted((a, b) => a.y - b.y), "subject/time"],
  ]) {
    const fit = aov(`y ~ group * time + Error(${strata})`, rows);
    const { statistic, greenhouseGeisser, huynhFeldt, pGreenhouseGeisser } = fit.sphericity[1];
    expectClose(
      [statistic, greenhouseGeisser, huynhFeldt, pGreenhouseGeisser],
      [0.01585443, 0.4631708, 0.5586241, 0.08970359],
      7,
    );
    expect(tidy(fit).pCorrected).toEqual([
      fit.table[0].pValue,
      NaN,
      ...column(fit.sphericity, "pGreenhouseGeisser"),
      NaN,
    ]);
    expect(format(fit)).toMatch(/uncorrected +Pr\(>F\).*Greenhouse-Geisser/s);
  }
});

test("two levels need no correction, and a pooled error says that it has none", () => {
  const two = repeated.filter(({ time }) => time < "t2");
  expect(aov("y ~ time + Error(subject)", two).sphericity).toBeUndefined();
  const twice = ["left", "right"].flatMap((side) =>
    repeated.map((row, at) => ({ ...row, side, y: row.y + Math.cos(at * side.length) })),
  );
  expect(aov("y ~ time * side + Error(subject)", twice).warnings).toEqual([
    expect.stringContaining("Error(subject/(time * side))"),
  ]);
  expect(column(aov("y ~ time * side + Error(subject/(time * side))", twice).sphericity, "term")).toEqual([
    "time",
    "time:side",
  ]);
});

test("several responses are each fitted as alone, and survive saving", () => {
  const options = { weights: column(study, "dose") };
  const fit = revive(serialize(lm("cbind(y, n = log(count)) ~ drug + x", study, options)));
  const alone = lm("log(count) ~ drug + x", study, options);
  for (const field of ["estimate", "pValue"]) expectClose(tidy(fit)[field].slice(4), tidy(alone)[field]);
  expect(confint(fit)[5]).toMatchObject({ response: "n", lower: expect.closeTo(confint(alone)[1].lower, 9) });
  const [both, one] = [fit, alone].map((own) => tidy(predict(own, study.slice(0, 2), { interval: "confidence" })));
  expectClose(
    both.upper.filter((_, row) => both.response[row] === "n"),
    one.upper,
  );
  expectClose(column(anova(fit.fits.n).table, "sumSq"), column(anova(alone).table, "sumSq"));
  expect(format(fit)).toMatch(/^Response y\n.*\nResponse n\n/s);
  expectRefusal(() => vcov(fit), "invalid-argument", /fit\.fits\["y"\]/);
});
