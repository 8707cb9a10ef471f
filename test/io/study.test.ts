import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { openCells } from "../../src/cells/index.js";
import { readCounts, writeH5ad } from "../../src/io/index.js";
import { pickRows } from "../../src/core/index.js";
import { toRows } from "../../src/linalg/index.js";
import { randomCounts, tenxFiles, writeFolder } from "../support/counts.js";

const COUNTS = [1, 2, 3].map((seed) => randomCounts(12, 30, { density: 2, seed }));
const ALL = { minGenes: 1, minCells: 0 };

const FILES = Object.fromEntries(
  ["a", "b", "c"].flatMap((sample, at) =>
    Object.entries(tenxFiles(COUNTS[at])).map(([name, text]) => [`${sample}/${name}`, text]),
  ),
);
const SHEET = "sample,path,donor,age\nx,a,d1,30\ny,b,d1,30\nz,c,d2,41\n";

const sheetIn = (text, files = FILES) => join(writeFolder({ ...files, "samples.csv": text }), "samples.csv");
const labels = ({ levels, codes }) => Array.from(codes, (code) => levels[code]);
const perSample = (column) => [column[0], column[12], column[24]];

async function described(source, options) {
  await using study = await openCells(source, options);
  await study.filter(ALL);
  const { barcode, sample, donor, age, total_counts: totals } = await study.columns();
  return { barcode, sample: labels(sample), donor: donor && labels(donor), age, totals };
}

describe("a study", () => {
  test("of a sheet has each sample's cells in turn, with their own barcodes and the sheet's columns", async () => {
    const { barcode, sample, donor, age, totals } = await described(sheetIn(SHEET));
    expect([barcode, sample, donor, age].map(perSample)).toEqual([
      ["C0-1", "C0-1", "C0-1"],
      ["x", "y", "z"],
      ["d1", "d1", "d2"],
      [30, 30, 41],
    ]);
    expect([...totals]).toEqual(COUNTS.flatMap(toRows).map((row) => row.reduce((sum, count) => sum + count)));
  });

  test("is the same from the sheet's folder, its files, a list, and a sheet as a spreadsheet saves it", async () => {
    const sheet = sheetIn(SHEET);
    const folder = join(sheet, "..");
    const files = ["samples.csv", ...Object.keys(FILES)].map(
      (name) => new File([readFileSync(join(folder, name))], `top/${name}`),
    );
    const list = [
      { sample: "x", source: join(folder, "a"), donor: "d1", age: 30 },
      { sample: "y", source: await readCounts(join(folder, "b")), donor: "d1", age: 30 },
      { sample: "z", source: join(folder, "c"), donor: "d2", age: 41 },
    ];
    const saved = sheetIn(
      "\ufeffOur study\r\nSample;Path;donor;age\r\nx;.\\a;d1;30,0\r\n\r\ny;b/;d1;30\r\nz;c;d2;41\r\n",
    );
    const expected = await described(sheet);
    for (const source of [folder, files, list, saved]) expect(await described(source)).toEqual(expected);
  });

  test("of a folder without a sheet names its samples by their folders, and one can be read alone", async () => {
    expect(perSample((await described(writeFolder(FILES))).sample)).toEqual(["a", "b", "c"]);
    expect((await described(sheetIn(SHEET), { sample: "y" })).sample).toEqual(Array(12).fill("y"));
  });

  test.each([
    ["is missing", sheetIn(SHEET.replace(",b,", ",nowhere,")), /sample "y".*nowhere does not exist/],
    [
      "is damaged",
      sheetIn(SHEET, { ...FILES, "c/matrix.mtx": FILES["c/matrix.mtx"].slice(0, 200) }),
      /sample "z".*matrix\.mtx/,
    ],
    ["is named twice", sheetIn(SHEET.replace("z,", "x,")), /sample "x" at lines 2 and 4/],
    ["has another's path", sheetIn(SHEET.replace(",c,", ",./a,")), /line 4, which is the source of line 2/],
    ["has no source", [{ sample: "x" }], /entry 0 of the list of samples lacks its source/],
  ])("is refused where a sample %s", async (_, source, message) => {
    await expect(openCells(source)).rejects.toThrow(message);
  });

  test("is not read without the sheet in its folder, where that has a fault", async () => {
    const folder = join(sheetIn(SHEET.replace("41", "over 40")), "..");
    await expect(openCells(folder)).rejects.toThrow(/samples.csv has "over 40" at line 4/);
  });

  test("is refused where a sample keeps no cell", async () => {
    const thin = { rows: 2, cols: 30, data: new Float64Array(60).fill(1, 0, 3) };
    await using study = await openCells([COUNTS[0], thin].map((source, at) => ({ sample: `s${at}`, source })));
    await expect(study.filter({ minGenes: 10 })).rejects.toThrow(/sample "s1", no cell has 10 genes/);
  });
});

describe("the genes of samples", () => {
  const sampleOf = (sample, geneIds, geneNames = geneIds) => ({
    sample,
    source: { counts: [geneIds.map((_, gene) => gene + 1)], geneIds, geneNames },
  });

  test("are matched by id, whatever their order and version, and the loss is told", async () => {
    await using study = await openCells([
      sampleOf("a", ["ENSG01.4", "ENSG02.1", "ENSG03.1"], ["A", "B", "C"]),
      sampleOf("b", ["ENSG02.2", "ENSG01.4"], ["B2", "A"]),
    ]);
    expect((await study.filter({ ...ALL, targetSum: 3 })).geneNames).toEqual(["A", "B"]);
    expect([...(await study.expression("A"))]).toEqual(
      [Math.log(2), Math.log(3)].map((value) => expect.closeTo(value)),
    );
    expect(study.warnings[0]).toMatch(/Kept the 2 genes that all samples list, and left out 1.*"b" lacks 1 gene/);
    await expect(study.expression("C")).rejects.toThrow(/some samples do not list the gene "C"/);
  });

  test("are matched by name where some have no ids, and refused where they share none", async () => {
    await using study = await openCells([sampleOf("a", ["ENSG01", "ENSG02"], ["A", "B"]), sampleOf("b", ["B", "A"])]);
    expect([study.geneNames, study.notes[0]]).toEqual([["A", "B"], expect.stringMatching(/matched by name/)]);
    const strangers = [sampleOf("a", ["A", "B"]), sampleOf("b", ["A", "B"]), sampleOf("mouse", ["x", "y"])];
    await expect(openCells(strangers)).rejects.toThrow(/only 0 genes in common. The sample "mouse"/);
  });
});

describe("one file", () => {
  const counts = randomCounts(1300, 30, { density: 2 });
  const cycle = (...names) => Array.from({ length: counts.rows }, (_, cell) => names[cell % names.length]);
  const source = { counts, cellData: { "orig.ident": cycle("p", "q"), lane: cycle(1, 2, 3), type: cycle(..."TTBMT") } };

  test.each([
    [{}, ["p", "q"]],
    [{ samplesBy: "lane" }, ["1", "2", "3"]],
    [{ samplesBy: "none" }, undefined],
    [{ recipe: "scanpy" }, undefined],
  ])("has its samples by %o", async (options, levels) => {
    await using study = await openCells(source, { ...options, doublets: false });
    expect((await study.filter(ALL)).sample?.levels).toEqual(levels);
  });

  test("gives a subset with the counts of those cells, which outlives the whole", async () => {
    const study = await openCells(source, { doublets: false, spillAfter: 0 });
    await study.filter(ALL);
    await using subset = await study.subset({ type: ["B", "M"], lane: 2 });
    await study.close();
    const rows = [...source.cellData.type.keys()].filter((cell) => cell % 3 === 1 && [2, 3].includes(cell % 5));
    await using direct = await openCells(pickRows(counts, rows), { recipe: "scanpy" });
    await direct.filter({ minGenes: 1 });
    expect(subset.cellNames).toEqual(rows.map(String));
    expect(await subset.expression("7")).toEqual(await direct.expression("7"));
    await expect(subset.subset({ type: "T" })).rejects.toThrow(/no cell has "T" for "type"/);
  });
});

test("a sheet's columns do not hide the cells' barcodes and clusters", async () => {
  await using study = await openCells(sheetIn("sample,path,barcode,cluster\nx,a,ACGT,north\ny,b,TTGA,south\n"));
  await study.filter(ALL);
  const { barcode, cluster, barcode_source: ofSample } = await study.columns();
  expect([barcode[0], cluster, labels(ofSample)[0]]).toEqual(["C0-1", undefined, "ACGT"]);
  expect(study.diagnostics.filter(({ code }) => code === "column-renamed")).toHaveLength(2);
});

test("a study is not written over one of its samples", async () => {
  const sheet = sheetIn("sample,path\nx,a\ny,b.h5ad\n");
  const path = join(sheet, "../b.h5ad");
  await writeH5ad(join(sheet, "../b"), { path });
  const before = readFileSync(path);
  await expect(writeH5ad(sheet, { path })).rejects.toThrow(/b\.h5ad/);
  expect(readFileSync(path)).toEqual(before);
});

test("a sheet's columns do not wipe out those of its files", async () => {
  const cellData = { sample: [..."hk".repeat(6)], donor: Array(12).fill("d1") };
  const entries = ["x", "y"].map((sample, at) => ({ sample, source: { counts: COUNTS[at], cellData }, donor: "d1" }));
  await using study = await openCells(entries);
  expect(Object.keys(study.cellData)).toEqual(["sample_source", "sample", "donor"]);
  expect(labels(study.cellData.sample_source)).toEqual([..."hk".repeat(12)]);
  expect(study.notes).toEqual([expect.stringContaining('"sample" differs')]);
});

test("a sample that is a copy of another, or is alone in not being normalised, is named", async () => {
  async function warningsOf(sources, options?) {
    await using study = await openCells(
      sources.map((source, at) => ({ sample: "xyz"[at], source })),
      options,
    );
    await study.filter({ ...ALL, mitoGenes: [] });
    return study.warnings;
  }
  const logged = { ...COUNTS[1], data: COUNTS[1].data.map(Math.log1p) };
  expect(await warningsOf(COUNTS, { input: "counts" })).toEqual([]);
  expect(await warningsOf([COUNTS[0], COUNTS[1], COUNTS[0]])).toEqual([expect.stringMatching(/"x", "z".*copies/)]);
  expect(await warningsOf([COUNTS[0], logged], { input: "counts" })).toEqual([expect.stringContaining('only in "x"')]);
});

test("a step is not taken against its own switch", async () => {
  await using study = await openCells(sheetIn(SHEET));
  await expect(study.integrate({ integrate: false })).rejects.toThrow(/integrate is false.*openCells/);
  await expect(study.doublets({ doublets: false })).rejects.toThrow(/doublets is false/);
});

test("a list of single cells is told to have no samples", async () => {
  const wells = toRows(COUNTS[0]).map((row, at) => ({ sample: `well${at}`, source: { counts: [Array.from(row)] } }));
  await using study = await openCells(wells);
  await study.filter(ALL);
  await expect(study.selectGenes()).rejects.toThrow(/samplesBy to "none"/);
  await using pooled = await openCells(wells, { samplesBy: "none" });
  await pooled.filter(ALL);
  expect(await pooled.selectGenes()).not.toHaveLength(0);
});
