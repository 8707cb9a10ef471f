import { cpSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { analyzeCells, openCells } from "../../src/cells/index.js";
import { differentialExpression, factor, format, lm, mean, tidy } from "../../src/index.js";
import { plotMarkers } from "../../src/plot/index.js";
import { createWorker } from "../../src/worker/index.js";
import { largestDifference } from "../support/checks.js";
import { randomCounts, tenxFiles, writeFolder } from "../support/counts.js";
import { temporaryFolder } from "../support/folders.js";
import { COMMAND, runNode } from "../support/processes.js";
import { GENES, markersOf, pairedSamples, RESPONSIVE, typedSample, TYPES } from "../support/typed-study.js";

const SAMPLES = pairedSamples();
const MARKERS = Object.fromEntries(TYPES.map((type) => [type, markersOf(type).slice(0, 3)]));
const PLAIN = { recipe: "scanpy" };
const ALL = { minGenes: 0, minCells: 0 };

const texts = (column) => (column.codes ? Array.from(column.codes, (code) => column.levels[code]) : column);
const codesOf = ({ diagnostics }) => diagnostics.map(({ code }) => code);
const discoveries = ({ table }) =>
  table.feature.flatMap((gene, row) => (table.pAdj[row] < 0.01 ? `${table.group[row]} ${gene}` : []));

async function open(source, options = {}, opener = openCells) {
  const study = await opener(source, { ...PLAIN, ...options });
  await study.filter(ALL);
  return study;
}

async function clustered(source) {
  const study = await open(source);
  await study.pca({ components: 5 });
  await study.cluster({ resolution: 0.1 });
  return study;
}

describe("review", () => {
  it("accounts for every barcode of each sample, describes the samples, and has the verdicts of an analysis", async () => {
    await using study = await openCells("examples/study");
    await study.filter({ minGenes: 90 });
    await study.cluster();
    const { table, design, diagnostics } = await study.review();
    const { kept, pastLimit, empty, damaged, doublets } = table;
    expect(kept.map((cells, row) => cells + pastLimit[row] + empty[row] + damaged[row] + doublets[row])).toEqual(
      table.sample.map((name) => texts(study.cellData.sample).filter((sample) => sample === name).length),
    );
    expect(texts(design.donor).map((donor, row) => `${donor}_${texts(design.condition)[row]}`)).toEqual(table.sample);
    const { verdicts } = await analyzeCells("examples/study", { minGenes: 90, embedding: "none", markerGenes: 0 });
    expect(diagnostics).toEqual(verdicts);

    await using resumed = await openCells(await study.save());
    expect((await resumed.review()).table).toEqual(table);
  });
});

describe("compare", () => {
  it("finds the genes that respond, in the type in which they do", async () => {
    await using study = await open(SAMPLES);
    const result = await study.compare("~ donor + condition", { by: "truth" });
    expect(discoveries(result)).toEqual(RESPONSIVE.map((gene) => `A ${gene}`));
    expect(result.comparison).toBe("condition: treated against control");
    expect(result.groups).toMatchObject({ group: TYPES, samples: [8, 8, 8], cells: [160, 160, 160] });
    const { group, pAdj } = result.table;
    const count = (passes) => TYPES.map((type) => pAdj.filter((p, row) => group[row] === type && passes(p)).length);
    expect(result.groups).toMatchObject({ tested: count(Number.isFinite), differing: count((p) => p < result.fdr) });
    expect(Object.keys(tidy(result)).slice(0, 3)).toEqual(["group", "feature", "estimate"]);
    expect(format(result)).toMatch(/^condition: treated against control\n/);
    expect(RESPONSIVE).toContain(format(result, { maxRows: 1 }).match(/^A +(\S+)/m)[1]);
  });

  it("equals differentialExpression of each sample's sums", async () => {
    await using study = await open(SAMPLES);
    const contrast = ["condition", "control", "treated"];
    const sums = SAMPLES.map(({ source }) =>
      Array.from({ length: GENES }, (_, gene) => source.counts.reduce((sum, row) => sum + row[gene], 0)),
    );
    const design = { condition: SAMPLES.map(({ condition }) => condition) };
    const { pValue, estimate } = differentialExpression(sums, "~ condition", design, { contrast });
    expect((await study.compare("~ condition", { contrast })).table).toMatchObject({ pValue, estimate });
  });

  it("leaves out samples with few cells, and says why a group is not tested", async () => {
    await using study = await open(pairedSamples((at) => [20, at === 0 ? 3 : 20, at < 4 ? 20 : 0]));
    const result = await study.compare("~ condition", { by: "truth" });
    expect(result.groups).toMatchObject({ group: ["A", "B"], samples: [8, 7], cells: [160, 140] });
    expect(result.warnings[0]).toMatch(/Did not test "C": 4 of 8 samples have at least 10 cells/);
    expect(codesOf(result)).toContain("few-cells");
    await expect(study.compare("~ condition", { minCells: 100 })).rejects.toThrow(/no group of cells can be tested/);
  });

  it.each([
    ["~ truth", SAMPLES, /"truth" varies within the sample "s0"/],
    ["~ day + condition", SAMPLES, /confounded.*Each "day" has only one "condition"/],
    ["~ condition", [SAMPLES[0], SAMPLES[4]], /no replicates/],
    ["~ 1", SAMPLES, /tests no difference/],
    ["~ truth", SAMPLES[0].source, /not known to be of several samples/],
  ])("refuses %s before any step, as composition does", async (formula, source, message) => {
    await using study = await openCells(source);
    await expect(study.compare(formula, { by: "cluster" })).rejects.toThrow(message);
    await expect(study.composition(formula)).rejects.toThrow(message);
    expect(study.results()).toEqual({});
  });

  it("refuses logarithms", async () => {
    await using study = await openCells(SAMPLES, { input: "logNormalized" });
    await expect(study.compare("~ condition")).rejects.toThrow(/raw counts/);
  });
});

describe("composition", () => {
  it("tests the samples' log odds, and finds the type that has grown", async () => {
    const sizesOf = (at) => [at < 4 ? 5 + at : 30 + at, 20 + (at % 3), 21 - (at % 2)];
    await using study = await open(pairedSamples(sizesOf));
    const { table, counts } = await study.composition("~ condition", { by: "truth" });
    const sizes = SAMPLES.map((_, at) => sizesOf(at));
    expect([...counts.data]).toEqual(sizes.flat());
    const shares = sizes.map(([a, b, c]) => a / (a + b + c));
    const prior = 0.5 / (3 * mean(sizes.flat()));
    const odds = shares.map((share) => Math.log2((share + prior) / (1 - share + prior)));
    const fit = tidy(lm("odds ~ condition", { odds, condition: SAMPLES.map(({ condition }) => condition) }));
    expect(table.estimate[0]).toBeCloseTo(fit.estimate[1], 10);
    expect(table.pValue[0] / fit.pValue[1]).toBeCloseTo(1, 8);
    expect(table.shareTested[0]).toBeCloseTo(mean(shares.slice(4)), 12);
    expect(table.pAdj[0]).toBeLessThan(0.001);
  });
});

describe("annotate", () => {
  const sample = typedSample(20, { sizes: [40, 40, 40] });
  const { truth } = sample.cellData;
  const without = (type) => truth.map((label) => (label === type ? "unknown" : label));

  it("names clusters by hand, and the labels outlast the steps and reach a subset", async () => {
    await using study = await clustered(sample);
    const { labels, warnings } = await study.annotate("type", { 0: "first", 1: "first" });
    expect(labels.levels).toEqual(["first", "unknown"]);
    expect(warnings[0]).toMatch(/No label was given for "2"/);
    await expect(study.annotate("type", { 7: "T" })).rejects.toThrow(/no cell has "7" for "cluster"/);
    await expect(study.annotate("cluster", { 0: "T" })).rejects.toThrow(/cannot have the name "cluster"/);
    await study.filter(ALL);
    expect((await study.columns()).type).toEqual(labels);
    await using subset = await study.subset({ type: "first" });
    expect(subset.cellNames).toHaveLength(80);
  });

  it("takes a label for each kept cell, and a subset takes those cells by their rows", async () => {
    await using study = await open(sample);
    await study.filter({ ...ALL, keep: truth.map((_, cell) => cell > 0) });
    const { labels } = await study.annotate("type", factor([null, ...truth.slice(2)]));
    expect(texts(labels)).toEqual(["unknown", ...truth.slice(2)]);
    await expect(study.annotate("type", factor(truth))).rejects.toMatchObject({ code: "shape-mismatch" });
    await using subset = await study.subset([0, 4]);
    expect(subset.cellNames).toEqual([study.cellNames[1], study.cellNames[5]]);
    for (const rows of [[], [1, 1], [2, 1], [truth.length - 1]]) {
      await expect(study.subset(rows)).rejects.toThrow(/rising numbers below/);
    }
  });

  it("leaves the cells that were not kept without a label, and discards markers of labels that it replaces", async () => {
    await using study = await open(sample);
    await study.filter({ ...ALL, keep: truth.map((_, cell) => cell > 0) });
    await study.annotate("type", { A: "a", B: "b", C: "c" }, { by: "truth" });
    await study.markers("type");
    expect(codesOf(await study.annotate("type", { A: "x", B: "b", C: "c" }, { by: "truth" }))).toEqual([
      "column-replaced",
    ]);
    expect(study.results().markers).toBeUndefined();
    await study.filter(ALL);
    expect(texts((await study.columns()).type).slice(0, 2)).toEqual([undefined, "x"]);
  });

  it("goes by markers, and a type that has none is unknown", async () => {
    await using study = await clustered(sample);
    expect(texts((await study.annotate("type", { markers: MARKERS })).labels)).toEqual(truth);
    const markers = { A: MARKERS.A, B: [...MARKERS.B, "absent"], alien: ["X1"] };
    const result = await study.annotate("type", { markers });
    expect(texts(result.labels)).toEqual(without("C"));
    expect(codesOf(result)).toEqual(["genes-missing", "sets-empty", "column-replaced", "cells-unknown"]);
  });

  it("goes by a reference from another batch, and a type that it lacks is unknown", async () => {
    const batch = typedSample(21, { spread: 4, depth: 0.5 });
    await using study = await clustered(sample);
    await using reference = await open(batch);
    await using partial = await reference.subset({ truth: ["A", "C"] });
    for (const [given, expected] of [
      [reference, truth],
      [batch, truth],
      [study, truth],
      [partial, without("B")],
    ]) {
      expect(texts((await study.annotate("type", { reference: given, column: "truth" })).labels)).toEqual(expected);
    }
    await expect(study.annotate("type", { reference })).rejects.toThrow(/the reference has no annotation "type"/);
    const alien = { ...batch, geneNames: batch.geneNames.map((name) => `x${name}`) };
    await expect(study.annotate("truth", { reference: alien })).rejects.toThrow(/only 0 genes in common/);
  });
});

describe("score and summarize", () => {
  it("score a set high in its own type, by the seed alone", async () => {
    await using study = await open(SAMPLES);
    const { table } = await study.score({ a: MARKERS.A, plain: ["G50", "G61", "G72", "G83"] });
    const { truth, a } = await study.columns();
    const meanIn = (scores, type) => mean(scores.filter((_, cell) => texts(truth)[cell] === type));
    expect(meanIn(table.a, "A") - meanIn(table.a, "B")).toBeGreaterThan(3);
    expect(Math.abs(mean(table.plain))).toBeLessThan(0.3);
    expect(a).toEqual(table.a);
    const alone = async (seed) => (await study.score({ a: MARKERS.A }, { seed, controls: 2 })).table.a;
    expect(await alone(1)).toEqual(await alone(1));
    expect(await alone(1)).not.toEqual(await alone(2));
  });

  it("summarize each gene's expression in each group, in the order asked", async () => {
    await using study = await open(SAMPLES);
    const summary = await study.summarize(["G12", "G0"], { by: "truth" });
    const { group, feature, meanExpression, shareExpressing } = summary.table;
    expect([group.join(""), feature.slice(0, 2)]).toEqual(["AABBCC", ["G12", "G0"]]);
    const truth = texts((await study.columns()).truth);
    for (const row of group.keys()) {
      const values = (await study.expression(feature[row])).filter((_, cell) => truth[cell] === group[row]);
      expect(meanExpression[row]).toBeCloseTo(mean(values), 12);
      expect(shareExpressing[row]).toBeCloseTo(mean(values.map(Math.sign)), 12);
    }
    expect(String(plotMarkers(summary))).toContain("G0 in A: ");
  });
});

describe("antibodies", () => {
  // The last three features of each are antibodies.
  const matrices = [1, 2].map((seed) => randomCounts(30, 23, { density: 3, seed }));
  const sources = matrices.map((counts) => {
    const files = tenxFiles(counts);
    const features = files["features.tsv"].replace(/G2(\d)\tGene Expression/g, "CD$1\tAntibody Capture");
    return writeFolder({ ...files, "features.tsv": features });
  });
  const [first, second] = matrices.map(({ data }) =>
    Array.from({ length: 30 }, (_, cell) => {
      const logs = data.slice(23 * cell + 20, 23 * cell + 23).map(Math.log1p);
      return logs[1] - mean(logs);
    }),
  );
  const ANTIBODY = { assay: "antibody" };
  const expectLevels = async (study, levels) =>
    expect(largestDifference(await study.expression("CD1", ANTIBODY), levels)).toBeLessThan(1e-12);

  it("are centred log ratios in the kept cells of one sample, of several, and of a subset", async () => {
    await using one = await open(sources[0]);
    await one.filter({ ...ALL, keep: first.map((_, cell) => cell >= 5) });
    await expectLevels(one, first.slice(5));
    await using both = await open(sources.map((source, at) => ({ sample: `s${at}`, source })));
    await using subset = await both.subset({ sample: "s1" });
    await subset.filter(ALL);
    await expectLevels(subset, second);
    await expectLevels(both, [...first, ...second]);
    const { table } = await both.summarize("cd1", { by: "sample", ...ANTIBODY });
    expect(largestDifference(table.meanExpression, [mean(first), mean(second)])).toBeLessThan(1e-12);
    await expect(both.expression("CD9", ANTIBODY)).rejects.toThrow(/There are "CD0", "CD1", "CD2"/);
  });

  it("are in a saved study, and in what is saved of its subset", async () => {
    await using study = await open(sources.map((source, at) => ({ sample: `s${at}`, source })));
    await using resumed = await openCells(await study.save());
    expect(resumed.embeddings).toEqual({});
    await expectLevels(resumed, [...first, ...second]);
    await using subset = await open(await resumed.save(), { where: { sample: "s1" } });
    await using again = await openCells(await subset.save());
    await expectLevels(again, second);
  });

  it("do not keep a study from being saved where a sample lacks them, or the source has gone", async () => {
    const source = writeFolder(tenxFiles(matrices[0]));
    await using mixed = await open([source, sources[1]].map((source, at) => ({ sample: `s${at}`, source })));
    expect(codesOf(mixed)).toContain("antibodies-in-some");
    cpSync(sources[0], source, { recursive: true });
    await using study = await open(source);
    rmSync(source, { recursive: true });
    await using resumed = await openCells(await study.save());
    expect(codesOf(resumed)).toContain("antibodies-lost");
  });

  it("are refused where there are none", async () => {
    await using study = await openCells(SAMPLES[0].source);
    await expect(study.expression("G1", ANTIBODY)).rejects.toThrow(/no counts of antibodies/);
  });
});

describe("a worker", () => {
  it("gives subsets handles of their own, and takes another data set as a reference", async () => {
    using worker = createWorker({ threads: 1 });
    const whole = await open(SAMPLES[0].source, {}, worker.openCells);
    const other = await open(SAMPLES[1].source, {}, worker.openCells);
    const [part, spare] = await Promise.all([whole.subset({ truth: ["A", "B"] }), whole.subset({ truth: "C" })]);
    await part.pca();
    expect([whole, part].map((study) => codesOf(study).includes("default-lowered"))).toEqual([false, true]);
    await spare.close();
    await expect(spare.columns()).rejects.toThrow(/has been closed/);
    expect((await whole.columns()).barcode).toHaveLength(60);
    await whole.close();

    // The second call must wait for the first, which waits for its reference.
    const [, { type }] = await Promise.all([
      other.annotate("type", { reference: part, column: "truth", by: "truth" }),
      other.columns(),
    ]);
    expect([...new Set(texts(type))]).toEqual(["A", "B", "unknown"]);
    await expect(other.annotate("type", { reference: whole })).rejects.toThrow(/has been closed/);
    await Promise.all([part.close(), other.close()]);
  });
});

describe("the commands", () => {
  const cwd = temporaryFolder();
  const eigengene = (line) => runNode([COMMAND, ...line.split(" ")], { cwd });

  it("label a study, compare its samples and show its genes", async () => {
    await using study = await open(SAMPLES);
    await study.save(join(cwd, "study.h5ad"));
    const lines = TYPES.map((type) => [`type${type}`, "", ...MARKERS[type]].join("\t"));
    writeFileSync(join(cwd, "types.gmt"), lines.join("\n"));

    const labelled = await eigengene(`annotate study.h5ad --markers types.gmt --by truth --out typed.h5ad`);
    expect(labelled.stdout).toMatch(/^A +160 +typeA +[\d.]+$/m);
    const [compared, shown, refused] = await Promise.all([
      eigengene(`compare typed.h5ad donor+condition --by type --contrast condition,control,treated`),
      eigengene(`genes typed.h5ad G0 G10 --by type --plot - --min-genes 0`),
      eigengene(`compare typed.h5ad type`),
    ]);
    expect(compared.stdout).toMatch(/^group,feature,estimate,stdError,statistic,pValue,pAdj,meanExpression,shrunken/);
    expect(compared.stdout).toMatch(/^typeA,G100,-[12]\./m);
    expect(shown.stdout).toMatch(/^<svg.*G10 in typeB: /s);
    expect(shown.stderr).not.toContain("Filtering");
    expect(refused.stderr).toMatch(/"type" varies within the sample "s0".*--by/);
  });
});
