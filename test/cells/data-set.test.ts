import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { analyzeCells, openCells } from "../../src/cells/index.js";
import { median } from "../../src/describe/index.js";
import { knn } from "../../src/explore/index.js";
import { format } from "../../src/generic/index.js";
import { readCounts, writeH5ad } from "../../src/io/index.js";
import { toRows } from "../../src/linalg/index.js";
import { expectRejection, largestDifference } from "../support/checks.js";
import { randomCounts } from "../support/counts.js";
import { blobs, randomMatrix } from "../support/data.js";
import { temporaryFolder } from "../support/folders.js";

const COUNTS = randomCounts(60, 300, { density: 4 });
const folder = temporaryFolder();
const standing = (cells) => Object.keys(cells.results());

describe("openCells", () => {
  it("runs the steps that a step needs, and agrees with analyzeCells", async () => {
    await using cells = await openCells(COUNTS);
    const expected = await analyzeCells(COUNTS, { embedding: "both" });
    expect(await cells.cluster()).toEqual(expected.clusters);
    expect(await cells.markers()).toEqual(expected.markers);
    expect(await cells.tsne()).toEqual(expected.tsne);
    expect(await cells.umap()).toEqual(expected.umap);
    expect(cells.warnings).toEqual(expected.warnings);
    expect(cells.results().pca).toEqual(expected.pca);
    expect(await cells.neighbors()).toEqual(knn(expected.pca.scores, 14));
  });

  it("gives results that format can print", async () => {
    await using cells = await openCells(COUNTS);
    expect(format(await cells.filter())).toMatch(/^Kept \d+ cells of 60, and \d+ genes of 300\n\ncell +counts/);
    expect(format(await cells.pca({ components: 2 }))).toMatch(/^2 principal components.*\nPC2 /s);
    expect(format(await cells.cluster({ k: 3 }))).toMatch(/^3 clusters by k-means\n\ncluster +cells/);
    const lines = format(await cells.markers(), { maxRows: 7 }).split("\n");
    expect(
      lines
        .slice(3)
        .map((line) => line[0])
        .join(""),
    ).toBe("001122…");
  });

  it("discards only what follows from a step that is redone", async () => {
    await using cells = await openCells(COUNTS);
    await Promise.all([cells.neighbors(), cells.cluster(), cells.tsne()]);
    await cells.cluster({ k: 2 });
    expect(standing(cells)).toEqual(["filter", "doublets", "selectGenes", "pca", "neighbors", "cluster", "tsne"]);
    await Promise.all([cells.markers(), cells.umap(), cells.neighbors({ neighbors: 5 })]);
    expect(standing(cells)).toEqual([
      "filter",
      "doublets",
      "selectGenes",
      "pca",
      "neighbors",
      "cluster",
      "markers",
      "tsne",
    ]);
    await cells.cluster();
    expect(standing(cells)).not.toContain("markers");
    await cells.neighbors();
    expect(standing(cells)).not.toContain("cluster");
    await cells.pca({ components: 4 });
    expect(standing(cells)).toEqual(["filter", "doublets", "selectGenes", "pca"]);
    await cells.filter({ minGenes: 210 });
    expect(standing(cells)).toEqual(["filter", "doublets"]);
  });

  it("keeps its results when a step fails or is stopped, or the caller changes its copy", async () => {
    await using cells = await openCells(COUNTS);
    (await cells.pca()).scores.data.fill(NaN);
    await cells.cluster();
    const before = cells.results();
    await expectRejection(cells.filter({ minGenes: 900 }), "degenerate-data", /^filter: no cell/);
    await expectRejection(cells.pca({ signal: AbortSignal.abort() }), "aborted", /^pca: stopped/);
    await expectRejection(cells.pca({ k: 2 }), "invalid-option", /no option "k"/);
    expect(cells.results()).toEqual(before);
  });

  it("gives a gene's expression in the kept cells, by name or id", async () => {
    const counts = randomCounts(1100, 40);
    const names = (prefix) => Array.from({ length: 40 }, (_, gene) => prefix + gene);
    await using cells = await openCells({ counts, geneNames: names("G"), geneIds: names("ENSG") });
    const { cellNames, qc } = await cells.filter({ minGenes: 8, minCells: 0 });
    const rows = toRows(counts);
    const expected = cellNames.map((cell, at) => Math.log1p((1e4 * rows[cell][11]) / qc.totalCounts[at]));
    expect(cellNames.length).toBeLessThan(1100);
    expect(largestDifference(await cells.expression("G11"), expected)).toBeLessThan(1e-14);
    expect(await cells.expression("ENSG11")).toEqual(await cells.expression("G11"));
    await expectRejection(cells.expression("g11"), "invalid-argument", /Did you mean "G11"/);
  });

  it("keeps every cell of a source's own map, until it is filtered", async () => {
    const counts = randomCounts(90, 300, { density: 1.2 });
    const source = { counts, embeddings: { X_umap: randomMatrix(90, 2) } };
    await using cells = await openCells(source);
    expect(await cells.expression("7")).toHaveLength(90);
    const { size } = await cells.markers(cells.cellNames.map((cell) => cell % 2));
    expect([...size]).toEqual([45, 45]);
    expect(await cells.expression("7")).toHaveLength(90);

    const minGenes = median(toRows(counts).map((row) => row.filter(Boolean).length));
    const { cellNames } = await cells.filter({ minGenes: Math.ceil(minGenes) });
    expect(cellNames.length).toBeLessThan(90);
    expect(await cells.expression("7")).toHaveLength(cellNames.length);
    expect(standing(cells)).toEqual(["filter", "doublets"]);
  });

  it("refuses a list of no markers, and labels for too few cells", async () => {
    await using cells = await openCells(COUNTS);
    await cells.filter({ minGenes: 0 });
    await expectRejection(cells.markers(undefined, { markerGenes: 0 }), "invalid-option", /at least 1, but got 0/);
    await expectRejection(cells.markers([0, 1]), "shape-mismatch", /Give a label for each of the 60 kept cells\.$/);
  });

  it("is not taken past the filter by an analysis whose settings do not fit it", async () => {
    const steps = new Set();
    const analyze = (options) => analyzeCells(COUNTS, { ...options, onProgress: ({ step }) => steps.add(step) });
    await expectRejection(analyze({ groupBy: "type" }), "invalid-argument", /no annotation "type".* Leave out groupBy/);
    await expectRejection(analyze({ basis: "pca" }), "invalid-argument", /no embedding "pca".* Leave out basis/);
    await expectRejection(analyze({ perplexity: 50 }), "degenerate-data", /perplexity is 50/);
    expect([...steps]).toEqual(["read", "filter", "doublets"]);
  });

  it("clusters and maps any embedding by its name, and discards only what was made from that", async () => {
    const own = blobs(60, 3, 2);
    await using cells = await openCells({ counts: COUNTS, embeddings: { X_scvi: own } });
    await cells.filter({ minGenes: 0 });
    expect(await cells.neighbors({ basis: "X_scvi" })).toEqual(knn(own, 14));
    const { cluster } = await cells.cluster({ resolution: 0.1 });
    expect([...cluster]).toEqual([...cluster].map((_, cell) => cluster[cell % 2]));
    await Promise.all([cells.tsne(), cells.pca({ components: 3 })]);
    expect(standing(cells)).toEqual(["filter", "doublets", "selectGenes", "pca", "neighbors", "cluster"]);
    await expectRejection(
      cells.tsne({ basis: "X_scv" }),
      "invalid-argument",
      /no embedding "X_scv". Did you mean "X_scvi"/,
    );
    await expectRejection(cells.tsne({ basis: "X_tsne" }), "invalid-argument", /no embedding "X_tsne"/);
  });

  it("is written as the analysis with the same results is", async () => {
    await using cells = await openCells(COUNTS);
    await Promise.all([cells.cluster(), cells.tsne(), cells.umap()]);
    const analysis = await analyzeCells(COUNTS, { embedding: "both" });
    const [ofCells, ofAnalysis] = [await writeH5ad(cells), await writeH5ad(COUNTS, { analysis })];
    const [{ counts, ...found }, { counts: wanted, ...expected }] = [
      await readCounts(ofCells),
      await readCounts(ofAnalysis),
    ];
    expect(found).toEqual(expected);
    expect(Buffer.from(counts.values.buffer).equals(Buffer.from(wanted.values.buffer))).toBe(true);
  });

  it("may not be written over the file that it was read from", async () => {
    const path = join(folder, "cells.h5ad");
    await writeH5ad(COUNTS, { path });
    await using cells = await openCells(path);
    await expectRejection(writeH5ad(cells, { path }), "file-access", /overwrite the input/);
  });

  it("stops its work when it is closed, and refuses more", async () => {
    const cells = await openCells(COUNTS);
    const running = cells.tsne({ onProgress: ({ step }) => step === "pca" && cells.close() });
    await expectRejection(running, "aborted", /has been closed/);
    await cells.close();
    await expectRejection(cells.filter(), "aborted", /has been closed/);
    expect(standing(cells)).toEqual([]);
  });
});
