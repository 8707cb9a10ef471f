// What the analyses choose when they are told nothing.
import { describe, expect, test } from "vitest";
import { runAnalysis } from "../../src/analyses/index.js";
import * as core from "../../src/index.js";
import * as io from "../../src/io.js";
import { matrixOf, normals, series } from "../support/data.js";

const normal = normals(3);
const fileOf = async (table) => new File([await io.writeTable(table)], "data.csv");
const codesOf = ({ diagnostics }) => diagnostics.map(({ code }) => code);

async function run(name, table, answers = {}, source = {}) {
  return runAnalysis({ ...core, ...io }, name, { file: await fileOf(table), ...source }, answers);
}

describe("raw counts of genes", () => {
  const sample = series(12, (row) => `s${row}`);
  const group = series(12, (row) => (row < 6 ? "control" : "treated"));
  const rng = core.createRng(2);
  // The groups differ only in depth.
  const counts = {
    ...matrixOf(12, 600, (row, gene) => core.rpois(1, { lambda: (row < 6 ? 1 : 3) * 1.016 ** gene, rng })[0]),
    rowNames: sample,
    colNames: series(600, (gene) => `g${gene}`),
  };
  const byGene = core.transpose(counts);
  const described = async () => ({ samples: await fileOf({ sample, group }) });

  test("give the components of the described samples, in log counts per million", async () => {
    const { result, table } = await run("pca", byGene, {}, await described());
    expect(result.sdev).toEqual(core.prcomp(core.logCpm(counts), { rank: 10 }).sdev);
    expect(table.name).toEqual(sample);
  });

  test("stay as they lie and as they are, if that is asked for", async () => {
    const source = { ...(await described()), transpose: false };
    const outcome = await run("pca", byGene, { logCpm: false, unscaled: true }, source);
    expect(outcome.result.sdev).toEqual(core.prcomp(byGene, { rank: 10 }).sdev);
    expect(codesOf(outcome)).toEqual(["orientation"]);
  });

  test.each([undefined, true])("are sized by sample where the genes are the columns, with logCpm %s", (logCpm) => {
    expect(io.prepareObservations(counts, { logCpm }).data).toEqual(core.logCpm(counts).data);
  });

  test("do not make depth a finding", async () => {
    const source = await described();
    const { result } = await run("features", byGene, { class: "group" }, source);
    expect(result.pAdj.filter((p) => p < 0.05)).toHaveLength(0);
    const { verdict } = await run("classify", byGene, { class: "group", permutations: 99 }, source);
    expect(verdict.isGood).toBe(false);
  });

  test("keep their scale under a distance for counts", async () => {
    const outcome = await run("cluster", byGene, { distance: "canberra" }, { transpose: true });
    expect(codesOf(outcome)).not.toContain("took-log-cpm");
  });

  test("are not mistaken in a long table of whole measurements", () => {
    const people = {
      ...matrixOf(600, 3, (row, col) => [row % 4, 20 + (row % 60), 150 + (row % 90)][col]),
      rowNames: series(600, (row) => `p${row}`),
    };
    expect(io.prepareObservations(people).data).toEqual(people.data);
  });

  test("are not mistaken in the weekly counts of many animals, which have classes", () => {
    const animals = { ...byGene, rowData: { arm: series(600, (row) => (row % 2 ? "drenched" : "control")) } };
    expect(io.prepareClasses(animals, "arm").data).toEqual(animals.data);
    expect(io.prepareObservations(animals, { by: "arm" }).data).toEqual(animals.data);
  });

  test("are not mistaken in the pixels of images", () => {
    const images = { ...counts, data: counts.data.map((count) => Math.min(count, 255)) };
    expect(io.prepareObservations(images).data).toEqual(images.data);
  });

  test("are a model's columns where the sheet describes the file's", async () => {
    const { table } = await run("lm", byGene, { formula: "g599 ~ group" }, await described());
    expect(table.term).toEqual(["(Intercept)", "grouptreated"]);
  });
});

describe("components", () => {
  const measured = (levels, spreads) =>
    core.tidy(matrixOf(40, levels.length, (_, col) => levels[col] + spreads[col] * normal()));

  test("are of z-scores where one variable's unit would decide them", async () => {
    const blood = measured([2000, 4, 50, 10], [300, 0.4, 10, 1]);
    expect((await run("pca", blood)).result.sdev).toEqual(core.prcomp(blood, { scale: true }).sdev);
    expect((await run("pca", blood, { unscaled: true })).result.sdev).toEqual(core.prcomp(blood).sdev);
    expect(codesOf(await run("tsne", blood, { maxIter: 10 }))).toContain("scaled-variables");
  });

  test.each([0, 50])("keep a wide spread among variables that all lie about %d", async (level) => {
    const alike = measured([level, level, level, level], [10, 1, 1, 1]);
    expect((await run("pca", alike)).result.sdev).toEqual(core.prcomp(alike).sdev);
  });
});

describe("glm", () => {
  const x = series(30, normal);
  const ill = x.map((value) => Number(value + normal() > 0));
  const data = { x, ill, status: ill.map((is) => (is ? "case" : "control")), well: ill.map((is) => 1 - is) };

  test.each(["ill", "status", "ill > 0", "cbind(ill, well)"])("fits %s by logistic regression", async (response) => {
    const { result } = await run("glm", data, { formula: `${response} ~ x` });
    expect(result.deviance).toBeCloseTo(core.glm("ill ~ x", data, { family: "binomial" }).deviance, 10);
  });

  test("fits a measurement by least squares", async () => {
    expect((await run("glm", data, { formula: "x ~ ill" })).result.family).toBe("gaussian");
  });
});

describe("dose", () => {
  const plate = series(48, (row) => {
    const [dose, isWeak] = [3 ** (row % 8), row >= 24];
    const y = 100 / (1 + dose / (isWeak ? 200 : 10)) + normal();
    return { y, dose, drug: isWeak ? "weak" : "strong", replicate: `r${(row >> 3) % 3}`, well: `w${row}` };
  });
  const formula = "y ~ dose";

  test("gives each drug its curve, unless one is asked for", async () => {
    expect((await run("dose", plate, { formula })).table.label).toEqual(["strong", "weak"]);
    expect((await run("dose", plate, { formula, by: "none" })).result.curves).toHaveLength(1);
  });

  test.each([
    ["compound_id", ["CPD-1", "CPD-2"]],
    ["drug", [1, 2]],
  ])("knows the drugs in a column %s of %j", async (name, codes) => {
    const coded = plate.map(({ drug, ...row }) => ({ ...row, [name]: codes[Number(drug === "weak")] }));
    expect((await run("dose", coded, { formula })).table.label).toEqual(codes.map(String));
  });

  test("takes a drug's name and its code for one choice", async () => {
    const coded = plate.map((row) => ({ ...row, drug_id: row.drug === "weak" ? "A" : "B" }));
    expect((await run("dose", coded, { formula })).table.label).toEqual(["strong", "weak"]);
  });

  test("asks which of two columns tells the curves apart", async () => {
    const lines = plate.map(({ replicate, ...row }) => ({ ...row, line: replicate }));
    await expect(run("dose", lines, { formula })).rejects.toThrow(/"drug".*"line".*Set by/);
  });
});

test("screen refuses to count a patient's follow-up twice", async () => {
  const biopsies = series(24, (row) => {
    const patient = row >> 1;
    return { patient: `p${patient}`, months: 3 + 2 * patient, died: patient % 3 ? 1 : 0, a: normal(), b: normal() };
  });
  const outcome = "Surv(months, died)";
  await expect(run("screen", biopsies, { outcome })).rejects.toThrow(/by their names, some samples share a subject/);
  const named = biopsies.map((row, at) => ({ biopsy: `b${at}`, ...row }));
  await expect(run("screen", named, { outcome })).rejects.toThrow(/by the column "patient", some samples share/);
  expect((await run("screen", biopsies, { outcome, groups: "none" })).table.feature).toEqual(["a", "b"]);
});
