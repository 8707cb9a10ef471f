// Files as laboratories have them, from the command line to the answer. A naive reading of each gives a wrong one.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { onewayTest, prcomp, toRows, transpose, tTest } from "../../src/index.js";
import { readCounts, readTable } from "../../src/io/index.js";
import { runCommand } from "../support/command.js";
import { randomCounts } from "../support/counts.js";
import { normals, series, uniforms } from "../support/data.js";
import { temporaryFolder } from "../support/folders.js";
import { simulators } from "../support/measurements.js";

const cwd = temporaryFolder();
const csv = (rows) => rows.map((row) => `${row.join(",")}\n`).join("");
const sum = (values) => values.reduce((a, b) => a + b);
const near = (value) => expect.closeTo(value, 8);

/** Gives what the command prints, with these rows as its standard input. */
async function run(line, rows = []) {
  const { stdout, stderr, status } = await runCommand(line, { cwd, input: csv(rows) });
  expect(status, stderr).toBe(0);
  return stdout;
}

const json = async (line, rows) => JSON.parse(await run(`${line} --json`, rows));

const SAMPLES = ["c1", "c2", "c3", "c4", "t1", "t2", "t3", "t4"];
const SHEET = SAMPLES.map((id, at) => [id, 1 + (at % 4), at < 4 ? "control" : "treated"]);
writeFileSync(join(cwd, "samples.csv"), csv([["sample", "patient", "group"], ...SHEET]));

/** Samples × genes as a file has them, with a row for each gene. */
function byGene(x, change = (value) => value) {
  const rows = toRows(transpose(x)).map((row, gene) => [
    `G${gene}`,
    ...row.map((value, at) => change(value, at, gene)),
  ]);
  return [["gene", ...SAMPLES], ...rows];
}

/** Every tenth gene is changed fourfold, up and down in turn. */
const simulate = (genes = 200) => simulators(8, genes, 1);
const COUNTS = byGene(simulate().counts["deep counts"]());

/** They are large in the first and third sample of each group, which are poor libraries. */
const summaries = (...names) => names.map((name) => [name, ...SAMPLES.map((_, at) => (at % 2 ? 900 : 9e6) + at)]);
const STAR = summaries("N_unmapped", "N_multimapping", "N_noFeature", "N_ambiguous");

const testGenes = (rows, flags = "", formula = "~ group") =>
  json(`de - "${formula}" --samples samples.csv ${flags}`, rows);

function expectChangedGenes({ pAdj, estimate }) {
  const hits = [...pAdj.keys()].filter((gene) => pAdj[gene] !== null && pAdj[gene] < 0.05);
  const isRight = (gene) => gene % 10 === 0 && Math.sign(estimate[gene]) === (gene % 20 ? -1 : 1);
  expect(hits.filter(isRight)).toHaveLength(20);
  expect(hits.length).toBeLessThan(26);
}

describe("rows and columns that are not measurements", () => {
  test.each([
    ["STAR's", STAR, 1],
    ["htseq-count's", summaries("__no_feature", "__ambiguous", "__alignment_not_unique"), 1],
    ["the old htseq-count's", summaries("no_feature", "ambiguous", "alignment_not_unique"), COUNTS.length],
  ])("%s summaries do not cluster the poor libraries", async (_, rows, at) => {
    const { cluster } = await json("cluster - --transpose --log-cpm --k 2", COUNTS.toSpliced(at, 0, ...rows));
    expect(cluster).toEqual([0, 0, 0, 0, 1, 1, 1, 1]);
  });

  test("an aligner's summaries are not tested as genes", async () => {
    const { pValue } = await testGenes(COUNTS.toSpliced(1, 0, ...STAR));
    expect(pValue).toEqual((await testGenes(COUNTS)).pValue);
  });

  const uniform = uniforms(2);
  test.each([
    [["Length"], "--log-cpm", COUNTS, () => [300 + Math.floor(5000 * uniform())]],
    [
      ["row m/z", "row retention time"],
      "--log",
      byGene(simulate().intensities["peak areas to one decimal"]()),
      () => [100 + 800 * uniform(), 12 * uniform()],
    ],
  ])("the columns %j make no component", async (titles, flag, rows, describe) => {
    const annotated = rows.map((row, line) => row.toSpliced(1, 0, ...(line === 0 ? titles : describe())));
    const line = `pca - --transpose ${flag}`;
    expect((await json(line, annotated)).sdev).toEqual((await json(line, rows)).sdev);
  });

  test("the animals' numbers make no component", async () => {
    const values = series(12, () => series(3, () => 4 + uniform()));
    const rows = values.map((row, at) => [700 + ((at * 37) % 97), "xy"[at % 2], ...row]);
    const { sdev } = await json("pca -", [["mouse", "group", "A", "B", "C"], ...rows]);
    expect(sdev).toEqual(Array.from(prcomp(values).sdev, near));
  });

  const metabolites = (shift) => series(20, (at) => [`m${at}`, ...SAMPLES.map((_, k) => 1 + uniform() / 4 + shift(k))]);

  test("a row of numbered classes does not split noise by class", async () => {
    const noise = [["Sample", ...SAMPLES], ...metabolites(() => 0)];
    const line = "cluster - --transpose --k 2";
    const { cluster } = await json(line, noise.toSpliced(1, 0, ["Label", 1, 1, 1, 1, 2, 2, 2, 2]));
    expect(cluster).toEqual((await json(line, noise)).cluster);
    expect(cluster).not.toEqual([0, 0, 0, 0, 1, 1, 1, 1]);
  });

  test("a row of labels gives the classes to predict", async () => {
    const labels = SAMPLES.map((_, at) => (at < 4 ? "KO" : "WT"));
    const rows = [["Sample", ...SAMPLES], ["Label", ...labels], ...metabolites((at) => Number(at < 4))];
    expect(await json("classify - --class Label", rows)).toMatchObject({ observed: labels, accuracy: 1 });
  });
});

describe("a table of cells", () => {
  // Three types take turns. The last twelve cells are dying: half their counts are mitochondrial.
  const GENES = ["MT-CO1", ...series(299, (gene) => `G${gene}`)];
  const CELLS = toRows(randomCounts(120, 299, { density: 3 })).map((row, cell) => [cell < 108 ? 9 : sum(row), ...row]);
  const BARCODES = series(120, (cell) => `cell${cell}`);
  const flip = (rows) => rows[0].map((_, col) => rows.map((row) => row[col]));
  const table = (titles, describe) => [
    [...titles, ...GENES],
    ...CELLS.map((row, at) => [...describe(row, at), ...row]),
  ];

  test.each([
    ["STAR's summaries", flip(table(["gene", "N_unmapped"], (_, at) => [BARCODES[at], at % 2 ? 90 : 90_000]))],
    [
      "nUMI and nGene",
      table(["cell", "nUMI", "nGene"], (row, at) => [BARCODES[at], sum(row), row.filter(Boolean).length]),
    ],
    [
      "BD Rhapsody's comments and Cell_Index",
      [["####"], ["## Sample: S1"], ["####"], ...table(["Cell_Index"], (_, at) => [1000 + ((at * 7919) % 900_000)])],
    ],
  ])("with %s has only its genes, loses its dying cells and has its three types", async (_, rows) => {
    const path = join(cwd, "table.csv");
    writeFileSync(path, csv(rows));
    const { counts, geneNames } = await readCounts(path);
    expect([counts.rows, geneNames, sum(counts.values)]).toEqual([120, GENES, sum(CELLS.flat())]);

    await run("cells table.csv --out cells --max-percent-mito 30 --recipe scanpy --min-genes 50 --embedding none");
    const { cluster } = await readTable(join(cwd, "cells/cells.csv"));
    expect(new Set(cluster).size).toBe(3);
    expect([...cluster]).toEqual(series(108, (cell) => cluster[cell % 3]));
    expect(readFileSync(join(cwd, "cells/markers.csv"), "utf8")).not.toMatch(/N_unmapped|nUMI|Cell_Index/);
  });
});

describe("the scale of the values", () => {
  const loaded = (value, sample) => value * (sample < 4 ? 1 : 3);

  test.each([
    ["intensities", simulate().intensities.millimolar()],
    ["estimated counts", simulate().counts["deep counts"]()],
  ])("--log normalises %s of which one group has three times as much", async (_, x) => {
    const rows = byGene(x, (value, sample) => loaded(value, sample) * 1.013);
    expectChangedGenes(await testGenes(rows, "--log"));
  });

  test.each(["", "--log"])("depth alone changes no gene, with the flags %j", async (flags) => {
    const deep = toRows(simulators(16, 200, 1).counts["deep counts"]()).slice(0, 8);
    const { pAdj } = await testGenes(byGene(deep, loaded), flags);
    expect(Math.min(...pAdj)).toBeGreaterThan(0.05);
  });

  test.each([
    ["millimolar", ""],
    ["millimolar", "--log"],
    ["percentages", ""],
  ])("a few small amounts in %s change by their ratio, with the flags %j", async (unit, flags) => {
    const rows = byGene(simulate(30).intensities[unit]());
    const logs = rows[1].slice(1).map(Math.log2);
    const { estimate } = await testGenes(rows, flags);
    expect(estimate[0]).toEqual(near((sum(logs.slice(4)) - sum(logs.slice(0, 4))) / 4));
    expect(estimate[0]).toBeCloseTo(2, 0);
  });

  test("whole intensities with 0 for not detected are not tested as counts", async () => {
    const blank = (value, sample, gene) => ((sample + gene) % 29 === 0 ? 0 : Math.round(1e7 * value));
    const result = await testGenes(byGene(simulate().intensities.millimolar(), blank));
    expect(result).toMatchObject({ values: "intensities", method: "moderated" });
    expectChangedGenes(result);
  });
});

describe("the question", () => {
  test("a design without an intercept tests the difference between the groups", async () => {
    expectChangedGenes(await testGenes(COUNTS, "", "~ 0 + group"));
  });

  test("numbered patients are no slope, which would hide every change", async () => {
    const normal = normals(3);
    const levels = series(200, () => series(4, () => 2 ** (2 * normal())));
    const paired = (count, sample, gene) => Math.round(count * levels[gene][sample % 4]);
    const rows = byGene(simulate().counts["deep counts"](), paired);
    const { pValue, pAdj } = await testGenes(rows, "", "~ patient + group");
    expect(pValue).toEqual((await testGenes(rows, "", "~ factor(patient) + group")).pValue);
    expect(pAdj.filter((p, gene) => gene % 10 === 0 && p < 0.05).length).toBeGreaterThan(17);
  });

  test("the lanes of one library are summed, and are no replicates", async () => {
    const lanes = (name) => [1, 2].map((lane) => `${name}_L00${lane}`);
    const halves = (count) => [Math.floor(count / 2), Math.ceil(count / 2)];
    const rows = COUNTS.map(([name, ...fields], line) => [name, ...fields.flatMap(line === 0 ? lanes : halves)]);
    const sheet = SHEET.flatMap(([id, , group]) => lanes(id).map((name) => [name, group]));
    writeFileSync(join(cwd, "lanes.csv"), csv([["sample", "group"], ...sheet]));
    const { pValue } = await json("de - group --samples lanes.csv", rows);
    expect(pValue).toEqual((await testGenes(COUNTS)).pValue);
  });

  test("Tukey's difference in unbalanced blocks is that within the blocks", async () => {
    // B adds 2, and is mostly in the high block. The errors cancel within each cell.
    const cells = [
      ["b1", "A", [9.8, 10, 10.2]],
      ["b1", "B", [12]],
      ["b2", "A", [15]],
      ["b2", "B", [16.8, 17, 17.2]],
    ];
    const rows = cells.flatMap(([block, drug, values]) => values.map((y) => [block, drug, y]));
    const text = await run('anova - "y ~ block + drug" --tukey --out -', [["block", "drug", "y"], ...rows]);
    const table = await readTable(new Blob([text]));
    const row = table.contrast.indexOf("B-A");
    // The 97.5% point of t on 5 degrees of freedom, and an error of 0.16 / 5 over 1.5 pairs' worth of rows.
    const margin = 2.570581836 * Math.sqrt(0.032 / 1.5);
    const found = [table.diff[row], table.lower[row], table.upper[row]];
    expect(found).toEqual([2, 2 - margin, 2 + margin].map((value) => expect.closeTo(value, 5)));
  });

  test("a logistic fit has the odds of the cases, and says so", async () => {
    const rows = [1, 0, 0, 0, 0, 1, 1, 1, 0, 0].map((is, at) => [Number(at >= 5), is ? "case" : "control"]);
    const printed = await run('glm - "status ~ exposed" --family binomial', [["exposed", "status"], ...rows]);
    expect(printed).toContain("Modelled: case, against control");
    expect(printed).toMatch(/exposed +1\.79/);
  });

  test("values are not tested against the codes of their groups", async () => {
    const y = [4.1, 3.8, 4.5, 6.1, 6.4, 5.9, 5.1, 4.9, 5.6];
    const treatment = series(9, (at) => 1 + Math.floor(at / 3));
    const rows = [["y", "treatment", "dose"], ...y.map((value, at) => [value, treatment[at], at < 3 ? 0 : 10])];
    expect((await json("test - y treatment", rows)).pValue).toBe(onewayTest(y, treatment).pValue);
    expect((await json("test - y dose --method t", rows)).pValue).toBe(tTest(y.slice(0, 3), y.slice(3)).pValue);
    const paired = await runCommand("test - y dose --paired", { cwd, input: csv(rows) });
    expect(paired).toMatchObject({ status: 1, stderr: expect.stringMatching(/"dose" names groups/) });
  });
});
