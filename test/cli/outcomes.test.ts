// Runs the commands that set features against an outcome.
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { coxScreen, logCpm, tidy, transpose } from "../../src/index.js";
import { writeTable } from "../../src/io/index.js";
import { cohort } from "../models/survival/cohorts.js";
import { runCommand } from "../support/command.js";
import { matrixOf, normals, series, uniforms } from "../support/data.js";
import { temporaryFolder } from "../support/folders.js";

const cwd = temporaryFolder();
const eigengene = (line) => runCommand(line, { cwd });

async function json(line) {
  const { stdout, stderr, status } = await eigengene(`${line} --json`);
  expect(status, stderr).toBe(0);
  return { ...JSON.parse(stdout), notes: stderr };
}

const ROWS = 60;
const [normal, uniform] = [normals(7), uniforms(8)];
const { time, status, g } = cohort(ROWS);
const id = series(ROWS, (row) => `s${row}`);
const ill = series(ROWS, (row) => (row % 2 ? "ill" : "healthy"));
const noise = { ...matrixOf(ROWS, 8, normal), colNames: [..."abcdefhi"] };
const counts = {
  ...matrixOf(ROWS, 600, (row) => Math.round((1 + (row % 5)) * (20 + 200 * uniform()))),
  rowNames: id,
  colNames: series(600, (gene) => `g${gene}`),
};

beforeAll(async () => {
  const save = (name, table) => writeTable(table, { path: join(cwd, name) });
  const marker = ill.map((label) => normal() + (label === "ill" ? 3 : 0));
  await save("patients.csv", { id, time, status, g, gap: time.map((own, row) => (row === 3 ? null : own)) });
  await save("noise.csv", { id, ill, ...tidy(noise) });
  await save("marked.csv", { id, ill, marker, ...tidy(noise) });
  await save("counts.csv", transpose(counts));
  await save("quiet.csv", { time, status: time.map(() => 0), g });
  await save("negative.csv", { time: [3, -1, 5], status: [1, 0, 1] });
  await save("codes.csv", { time: [3, 4, 5], status: [0, 1, 3] });
});

describe("survival", () => {
  test("draws curves that cannot be tested, and says why", async () => {
    const { curves, notes } = await json('survival quiet.csv "Surv(time, status) ~ g"');
    expect(curves).toHaveLength(3);
    expect(notes).toContain("There is no log-rank test");
  });

  test.each([
    ["negative.csv", /negative|below 0/],
    ["codes.csv", /status.*3/s],
  ])("refuses %s", async (file, message) => {
    const result = await eigengene(`survival ${file} "Surv(time, status) ~ 1"`);
    expect(result).toMatchObject({ status: 1, stdout: "", stderr: expect.stringMatching(message) });
  });
});

describe("screen", () => {
  test("turns a matrix by its sample sheet, and takes out the depth of raw counts", async () => {
    const { pValue, notes } = await json('screen counts.csv "Surv(time, status) ~ g" --samples patients.csv');
    const expected = coxScreen(logCpm(counts), "Surv(time, status) ~ g", { time, status, g }).pValue;
    expect(pValue).toEqual(Array.from(expected, (value) => expect.closeTo(value, 10)));
    expect(notes).toContain("log2 counts per million");
  });

  test("leaves out a sample without an outcome, and says so", async () => {
    const { notes } = await json('screen counts.csv "Surv(gap, status)" --samples patients.csv');
    expect(notes).toContain("Left out 1 sample");
  });
});

describe("the lasso", () => {
  test("gives a marker of the second class a positive weight", async () => {
    const { stdout } = await eigengene("panel marked.csv ill --out -");
    expect(stdout).toMatch(/^term,estimate,standardized\r?\n(\(Intercept\).*\r?\n)?marker,\d/);
  });

  test.each(["panel noise.csv ill", "classify noise.csv --class ill --method lasso"])("%s is chance", async (line) => {
    const { stdout } = await eigengene(`${line} --rule min`);
    expect(stdout).toContain("no better than chance");
    expect(stdout).not.toContain("predicts better");
  });

  test("takes no covariates", async () => {
    const { stderr } = await eigengene('panel counts.csv "Surv(time, status) ~ g" --samples patients.csv');
    expect(stderr).toContain("an outcome alone");
  });
});
