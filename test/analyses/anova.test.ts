import { expect, test } from "vitest";
import { runAnalysis } from "../../src/analyses.js";
import * as statistics from "../../src/index.js";
import * as io from "../../src/io.js";
import * as plots from "../../src/plot/index.js";
import { repeated, study } from "../models/contrasts/data.js";
import { readFigure } from "../plot/geometry.js";

const { anova, contrast, emmeans, lm, lmer, tidy } = statistics;

async function run(formula, answers = {}, rows = study) {
  const file = new File([await io.writeTable(rows)], "study.csv");
  return runAnalysis({ ...statistics, ...io }, "anova", { file }, { formula, ...answers });
}

const codesOf = ({ diagnostics }) => diagnostics.map(({ code }) => code);

test("an unbalanced table does not hang on the order of the terms, and says what it tests", async () => {
  const [first, second] = await Promise.all([run("y ~ drug * sex"), run("y ~ sex * drug")]);
  expect(first.table).toEqual(tidy(anova(lm("y ~ drug * sex", study), { type: 3 })));
  expect(second.table.pValue[1]).toBeCloseTo(first.table.pValue[0], 12);
  expect(codesOf(first)).toContain("type-of-tests");
  expect((await run("y ~ drug * x")).result.type).toBe(2);
  expect(codesOf(await run("y ~ drug + animal"))).toContain("confounded-term");
});

test("a control is found in its factor, and compared within another, under a random term", async () => {
  const formula = "y ~ drug * sex + (1 | animal)";
  const { table, tables, figures } = await run(formula, { control: "Vehicle", by: ["sex"] });
  const means = emmeans(lmer(formula, study), "drug", { by: "sex" });
  expect(table).toEqual(tidy(contrast(means, "control")));
  expect(tables.means.table).toEqual(tidy(means));
  expect(figures.slice(0, 2)).toEqual(["comparisons", "points"]);
  await expect(run(formula, { control: "saline" })).rejects.toThrow(/"drug=vehicle"/);
  await expect(run(formula, { by: ["animal"] })).rejects.toThrow(/no fixed factor/);
});

test("numbered groups are groups, unless the formula asks for a slope", async () => {
  const grouped = await run("y ~ dose + x", { control: "1" });
  expect(grouped.table.contrast).toEqual(["5-1", "20-1"]);
  expect(codesOf(grouped)).toContain("numbers-as-groups");
  expect((await run("y ~ I(dose)")).table.df[0]).toBe(1);
});

test("a model with no error left still gives its table", async () => {
  const outcome = await run("y ~ drug", {}, study.slice(0, 3));
  expect([outcome.table.df, codesOf(outcome)]).toEqual([[2, 0], expect.arrayContaining(["no-means"])]);
});

test("the few values of a dose are groups, whatever is compared, unless that leaves no error", async () => {
  const grouped = await run("y ~ dose + drug");
  expect([grouped.table.df[0], codesOf(grouped)]).toEqual([2, expect.arrayContaining(["numbers-as-groups"])]);
  expect(new Set((await run("y ~ dose + drug", { tukey: true })).table.term)).toEqual(new Set(["dose", "drug"]));
  expect((await run("y ~ dose + (1 | animal)")).table.numDf[0]).toBe(2);
  const single = Array.from({ length: 8 }, (_, row) => ({
    y: Math.sin(row),
    dose: 2 ** (row % 4),
    drug: "ab"[row >> 2],
  }));
  const sloped = await run("y ~ dose * drug", {}, single);
  expect([sloped.table.df[0], codesOf(sloped)]).toEqual([1, expect.arrayContaining(["numbered-groups"])]);
});

test("stars make the points the usual figure", async () => {
  expect((await run("y ~ drug", { tukey: true, stars: true })).figures.slice(0, 2)).toEqual(["points", "tukey"]);
});

test("a formula that leaves out subjects with several rows is warned of", async () => {
  expect(codesOf(await run("y ~ drug * sex"))).toContain("ignored-subjects");
  for (const formula of ["y ~ drug + (1 | animal)", "y ~ drug + Error(animal)", "y ~ sex + animal"]) {
    expect(codesOf(await run(formula))).not.toContain("ignored-subjects");
  }
  expect(codesOf(await run("y ~ drug", {}, study.slice(0, 12)))).not.toContain("ignored-subjects");
});

test("the figure of points takes stars, and gives no interval from several values of one subject", async () => {
  const drawn = async (formula, answers) =>
    readFigure((await (await run(formula, answers, repeated)).draw(plots, "points")).figure);
  for (const formula of ["y ~ group * time + (1 | subject)", "y ~ group * time + Error(subject)"]) {
    expect((await drawn(formula, { compare: ["group"] })).legend).toContain("Mean ± SD");
    const apart = await drawn(formula, { by: ["time"], stars: true });
    expect(apart.legend).toContain("Mean with 95% interval");
    expect(apart.texts(".significance text")).toEqual(["ns", "ns", "ns", "ns"]);
  }
});

test("the result has the fit's fields, whatever the type of its table", async () => {
  const { result } = await run("y ~ drug * sex");
  expect(result).toMatchObject({ type: 3, rSquared: lm("y ~ drug * sex", study).rSquared });
});

test("the curve of a logistic fit has the names of its classes", async () => {
  const file = new File([await io.writeTable(study)], "study.csv");
  const answers = { formula: "sex ~ x", family: "binomial" };
  const { result, extras } = await runAnalysis({ ...statistics, ...io }, "glm", { file }, answers);
  expect(extras.roc.levels).toEqual([result.reference, result.modelled]);
});

test("the figure of points joins the groups that were compared, also where two factors have the same levels", async () => {
  const rows = Array.from({ length: 24 }, (_, row) => {
    const [drug, knockout] = [row % 2, (row >> 1) % 2];
    return { y: 5 + 4 * drug + Math.sin(row), drug: ["no", "yes"][drug], knockout: ["no", "yes"][knockout] };
  });
  const marksOf = async (formula, answers) => {
    const { figure } = await (await run(formula, answers, rows)).draw(plots, "points");
    return readFigure(figure)
      .texts(".significance text")
      .map((text) => text === "p < 0.0001");
  };
  expect(await marksOf("y ~ drug * knockout", { by: ["knockout"] })).toEqual([true, true]);
  expect(await marksOf("log(y) ~ drug * knockout", { by: ["drug"] })).toEqual([false, false]);
  expect(await marksOf("y ~ knockout + drug", { tukey: true })).toEqual([true]);
  // The two shortest brackets are within a level of drug.
  expect(await marksOf("y ~ drug * knockout", { tukey: true })).toEqual([false, false, true, true, true, true]);
  expect((await run("sqrt(y) ~ drug", {}, rows)).figures).not.toContain("points");
});

test("a control is compared within each level of a factor that interacts, unless an average is asked for", async () => {
  const compared = (formula, options) => tidy(contrast(emmeans(lm(formula, study), "drug", options), "control"));
  const within = await run("y ~ drug * sex", { control: "vehicle" });
  expect(within.table).toEqual(compared("y ~ drug * sex", { by: "sex" }));
  expect(codesOf(within)).not.toContain("averaged-interaction");
  const averaged = await run("y ~ drug * sex", { control: "vehicle", compare: ["drug"] });
  expect(averaged.table).toEqual(compared("y ~ drug * sex"));
  expect((await run("y ~ drug + sex", { control: "vehicle" })).table).toEqual(compared("y ~ drug + sex"));
});

test("the usual figure shows the values, with the control first or in the order that is given", async () => {
  const doses = ["high", "low", "vehicle"];
  const rows = Array.from({ length: 12 }, (_, row) => ({ y: (row % 3) + Math.sin(row), dose: doses[row % 3] }));
  const orderOf = async (answers) => {
    const { figure, code } = await (await run("y ~ dose", answers, rows)).draw(plots);
    expect(code).toContain("plotMeans");
    return doses.toSorted((a, b) => figure.indexOf(`>${a}<`) - figure.indexOf(`>${b}<`));
  };
  expect(await orderOf({})).toEqual(["vehicle", "high", "low"]);
  expect(await orderOf({ baseline: ["dose=vehicle", "low", "high"] })).toEqual(["vehicle", "low", "high"]);
});
