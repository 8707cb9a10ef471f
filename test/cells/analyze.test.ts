import { describe, expect, it } from "vitest";
import { analyzeCells } from "../../src/cells/index.js";
import { currentHeap } from "../../src/engine/engine.js";
import { init } from "../../src/engine/index.js";
import { adjustedRandIndex, prcomp, tsne, umap } from "../../src/explore/index.js";
import { format } from "../../src/generic/index.js";
import { readCounts } from "../../src/io/index.js";
import { matrix, toRows } from "../../src/linalg/index.js";
import { expectRejection, expectSameOnAnyThreads, largestDifference } from "../support/checks.js";
import { randomCounts, tenxFiles, writeFolder } from "../support/counts.js";
import { matrixOf } from "../support/data.js";

const COUNTS = randomCounts(1100, 150);
const QUICK = { minGenes: 20, variableGenes: 60, components: 5, embedding: "none" };
const STEPS = ["read", "filter", "doublets", "selectGenes", "pca", "neighbors", "cluster", "markers", "tsne", "umap"];
const OPEN = { minGenes: 0, minCells: 0 };

const sum = (values) => values.reduce((total, value) => total + value, 0);
const withoutTimes = (result) => ({ ...result, seconds: {} });

/** The log-normalised values of the cells and genes that a result kept, the slow way. */
function logNormalize(counts, { cellNames, geneNames, options: { targetSum } }, columns = geneNames) {
  const rows = toRows(counts);
  return cellNames.map((cell) => {
    const total = sum(geneNames.map((gene) => rows[cell][gene]));
    return columns.map((gene) => Math.log1p((targetSum * rows[cell][gene]) / total));
  });
}

function expectSameComponents(counts, result) {
  const expected = prcomp(logNormalize(counts, result, result.variableGenes), { rank: result.options.components });
  expect(largestDifference(result.pca.variance.map(Math.sqrt), expected.sdev)).toBeLessThan(1e-9);
  expect(largestDifference(result.pca.varianceExplained, expected.varianceExplained)).toBeLessThan(1e-10);
  expect(largestDifference(result.pca.rotation.data, expected.rotation.data)).toBeLessThan(1e-7);
  expect(largestDifference(result.pca.scores.data, expected.scores.data)).toBeLessThan(1e-6);
}

describe("analyzeCells", () => {
  it("measures every cell, then filters cells, then genes", async () => {
    const rows = [
      [5, 0, 1, 0, 2],
      [0, 0, 0, 0, 0],
      [1, 1, 0, 0, 8],
      [300, 0, 99, 1, 0],
      [0, 0, 0, 9, 0],
      [1, 0, 9, 0, 0],
    ];
    const source = { counts: rows, cellNames: [..."abcdef"], geneNames: ["A", "B", "C", "D", "mt-Co1"] };
    const result = await analyzeCells(source, { minGenes: 2, minCells: 2, maxPercentMito: 25 });
    expect(result).toMatchObject({ cellNames: ["a", "d", "f"], geneNames: ["A", "C"], mitoGenes: ["mt-Co1"] });
    expect([...result.qc.totalCounts]).toEqual([8, 400, 10]);
    expect([...result.qc.genesDetected]).toEqual([3, 3, 2]);
    expect([...result.unfiltered.qc.percentMito]).toEqual([25, 0, 80, 0, 0, 0]);
    expect(result.unfiltered).toMatchObject({ cells: 6, genes: 5, kept: Uint8Array.of(1, 0, 0, 1, 0, 1) });
    const chosen = await analyzeCells(source, { minGenes: 2, mitoGenes: ["C"] });
    expect([...chosen.qc.percentMito]).toEqual([12.5, 0, 24.75, 90]);
  });

  it("gives the components of the dense log-normalised matrix, and finds the types", async () => {
    const result = await analyzeCells(COUNTS, { ...QUICK, minGenes: 30, minCells: 40, targetSum: 300 });
    expect(result.cellNames.length).toBeLessThan(COUNTS.rows);
    expect(result.geneNames.length).toBeLessThan(COUNTS.cols);
    expectSameComponents(COUNTS, result);

    const { cellNames, clusters } = await analyzeCells(COUNTS, { ...QUICK, variableGenes: undefined, k: 3 });
    const types = cellNames.map((cell) => cell % 3);
    expect(adjustedRandIndex(clusters.cluster, types)).toBeGreaterThan(0.95);
    expect([...clusters.size]).toEqual([0, 1, 2].map((label) => clusters.cluster.filter((c) => c === label).length));
    expect(clusters.size).toEqual(clusters.size.toSorted().reverse());
  });

  it("gives the same components where the genes are too many for their covariance, and over 65,536", async () => {
    const narrow = randomCounts(24, 7000, { density: 1 });
    const counts = matrixOf(24, 70_000, (cell, gene) =>
      gene % 10 === 9 ? narrow.data[cell * 7000 + (gene - 9) / 10] : 0,
    );
    counts.data[69_999] = 2 ** 33;
    expectSameComponents(counts, await analyzeCells(counts, { ...QUICK, variableGenes: 6100, components: 3 }));
  });

  it("gives one result for a folder and for the counts read from it, also when both run at once", async () => {
    const folder = writeFolder(tenxFiles(COUNTS));
    const results = await Promise.all([analyzeCells(folder, QUICK), analyzeCells(await readCounts(folder), QUICK)]);
    expect(withoutTimes(results[0])).toEqual(withoutTimes(results[1]));
    expect(structuredClone(results[0])).toEqual(results[0]);
  });

  it("finds the kinds of blood cell by Leiden and names their markers, and a higher resolution finds more", async () => {
    const options = { recipe: "scanpy", embedding: "none" };
    const result = await analyzeCells("examples/pbmc700", options);
    const text = format(result);
    expect(text).toMatch(
      /^Single-cell analysis\nKept 693 cells of 700.*\n50 principal.*\n\d+ clusters by Leiden, modularity 0\.\d+\n/,
    );
    for (const gene of ["CD79A", "FCGR3A", "NKG7", "CST3"]) expect(text).toContain(gene);
    expect(result.markers!.size).toEqual(result.clusters.size);
    expect(result.markers!.table.gene).toHaveLength(100 * result.clusters.size.length);
    const finer = await analyzeCells("examples/pbmc700", { ...options, resolution: 3 });
    expect(finer.clusters.size.length).toBeGreaterThan(result.clusters.size.length);
  });

  it("draws from one search the maps that tsne and umap draw from their own", async () => {
    const options = { ...QUICK, neighbors: 8, perplexity: 10, maxIter: 30, epochs: 30 };
    const counts = randomCounts(100, 150);
    const result = await analyzeCells(counts, { ...options, embedding: "both" });
    expect(result.tsne).toEqual(tsne(result.pca.scores, { perplexity: 10, maxIter: 30 }));
    expect(result.umap).toEqual(umap(result.pca.scores, { neighbors: 8, minDist: 0.5, epochs: 30 }));
    const alone = await analyzeCells(counts, { ...options, embedding: "umap" });
    expect([alone.tsne, alone.umap]).toEqual([undefined, result.umap]);
  });

  it("gives the same bits on any number of threads", () => {
    return expectSameOnAnyThreads(async () => withoutTimes(await analyzeCells(COUNTS, QUICK)));
  });

  it("uses log-normalised values as they are, but only when told that they are", async () => {
    const everyCell = { ...QUICK, ...OPEN, doublets: false };
    const expected = await analyzeCells(COUNTS, everyCell);
    const logged = matrix(logNormalize(COUNTS, expected));
    const result = await analyzeCells(logged, { ...everyCell, input: "logNormalized" });
    expect(result.variableGenes).toEqual(expected.variableGenes);
    expect(largestDifference(result.pca.scores.data, expected.pca.scores.data)).toBeLessThan(1e-7);
    await expectRejection(analyzeCells(logged), "invalid-argument", /cell "0" has [\d.]+ for gene "\d+".*Set input/);
    const halves = { ...COUNTS, data: COUNTS.data.map((count) => count / 2) };
    expect((await analyzeCells(halves, { ...everyCell, input: "counts" })).pca).toEqual(expected.pca);
  });

  it("fits its defaults to small data and says so, and its options repeat the run", async () => {
    const counts = randomCounts(8, 400, { density: 3 });
    const result = await analyzeCells(counts);
    expect(result.options).toMatchObject({
      components: 7,
      neighbors: 8,
      clusters: "leiden",
      resolution: 1,
      perplexity: 2,
      embedding: "tsne",
    });
    expect(result.warnings.join()).toMatch(
      /variableGenes \d+ instead of 2000.*components 7.*neighbors 8.*perplexity 2/,
    );
    expect(result.tsne!.embedding.data.filter(Number.isFinite)).toHaveLength(16);
    expect((await analyzeCells(counts, result.options)).tsne).toEqual(result.tsne);

    const tiny = await analyzeCells(randomCounts(3, 400, { density: 3 }), OPEN);
    expect(tiny.tsne).toBeUndefined();
    expect(tiny.warnings.at(-1)).toMatch(/no map/);
  });

  it("takes repeated cells, and cells without counts", async () => {
    const counts = matrixOf(40, 150, (cell, gene) => (cell % 4 === 0 ? 0 : COUNTS.data[(cell % 4) * 150 + gene]));
    const { pca, clusters, tsne } = await analyzeCells(counts, { ...OPEN, clusters: "kmeans" });
    const byLeiden = async (refine) => (await analyzeCells(counts, { ...OPEN, neighbors: 10, refine })).clusters;
    expect((await byLeiden(false)).cluster).toEqual(clusters.cluster);
    // No count supports a cluster of cells that have none.
    const { cluster, size } = await byLeiden(true);
    expect([...size]).toEqual([20, 10, 10]);
    expect(new Set(cluster.subarray(1, 4)).size).toBe(3);
    expect([...clusters.size]).toEqual([10, 10, 10, 10]);
    expect([...pca.scores.data, ...pca.variance.map(Math.sqrt), ...tsne!.embedding.data].every(Number.isFinite)).toBe(
      true,
    );
  });

  it.each([
    [{ minGenes: 900 }, /no cell has 900 genes detected; the most is \d+. Set minGenes to \d+/],
    [{ minCells: 99 }, /no gene is detected in 99 of the 30 kept cells. Set minCells to \d+ or less/],
    [
      { mitoGenes: Array.from({ length: 150 }, (_, gene) => `${gene}`), maxPercentMito: 5 },
      /Set maxPercentMito to 100/,
    ],
    [{ variableGenes: 2000 }, /variableGenes is 2000, but .* Set \w+ to \d+ or less/],
    [{ components: 30 }, /components is 30, but the data has only 30 kept cells. Set \w+ to 29 or less/],
    [{ k: 31 }, /k is 31, but .* Set \w+ to 30 or less/],
    [{ neighbors: 31 }, /neighbors is 31, but .* Set \w+ to 30 or less/],
    [{ perplexity: 30 }, /perplexity is 30, but .* Set \w+ to 9 or less/],
  ])("refuses an option that the data cannot meet, with one that would work (%#)", (options, message) => {
    return expectRejection(
      analyzeCells(randomCounts(30, 150), { minGenes: 1, ...options }),
      "degenerate-data",
      message,
    );
  });

  it.each([
    [[[0, 0]], {}, "degenerate-data", /every count is zero/],
    [[[1, 2]], OPEN, "degenerate-data", /0 genes that vary in its 1 kept cell/],
    [Array(7).fill([1, 2, 4]), OPEN, "degenerate-data", /0 genes that vary in its 7 kept cells/],
    [[[1, -2]], {}, "invalid-argument", /cell "0" has -2 for gene "1"/],
    [[[1, 1e300]], {}, "invalid-argument", /too large for a count/],
    [[[1, 900]], { input: "logNormalized" }, "invalid-argument", /too large for a logarithm/],
    [{ rows: 1, cols: 1, rowPointers: [0, 1], colIndices: [0], values: [NaN] }, {}, "non-finite", /has NaN/],
    [{ rows: 0, cols: 3, rowPointers: [0], colIndices: [], values: [] }, {}, "degenerate-data", /empty/],
    [[[1, 2]], { maxPercentMito: 5 }, "invalid-option", /none is known by its name or id/],
    [[[1, 2]], { mitoGenes: ["ND1"] }, "invalid-argument", /no gene has the name or id "ND1"/],
    [[[1, 2]], { clusters: "leiden", k: 3 }, "invalid-option", /Leiden finds the number of clusters itself/],
    [[[1, 2]], { k: 3, resolution: 2 }, "invalid-option", /k-means has no use for it/],
    [[[1, 2]], { ...OPEN, groupBy: "type" }, "invalid-argument", /no annotation "type". It has none/],
    [[[1, 2]], { component: 2 }, "invalid-option", /Did you mean "components"/],
  ])("refuses %j with %j", (counts, options, code, message) => {
    return expectRejection(analyzeCells({ counts }, options), code, message);
  });

  it("reports each step rising from nothing to all", async () => {
    const shares = new Map();
    const onProgress = ({ step, done, total }) => shares.set(step, [...(shares.get(step) ?? []), done / total]);
    const { seconds } = await analyzeCells(randomCounts(100, 150), { ...QUICK, embedding: "both", onProgress });
    expect([...shares.keys()]).toEqual(STEPS);
    expect(Object.keys(seconds)).toEqual([...shares.keys()]);
    for (const list of shares.values()) {
      expect(list).toEqual(list.toSorted((a, b) => a - b));
      expect([list[0], list.at(-1)]).toEqual([0, 1]);
    }
  });

  it.each(STEPS)("stops in %s, and holds no memory", async (last) => {
    const controller = new AbortController();
    let eventsAfter = 0;
    const onProgress = ({ step, done }) => {
      if (controller.signal.aborted) eventsAfter++;
      if (step === last && done > 0) controller.abort();
    };
    const options = { ...QUICK, embedding: "both", onProgress, signal: controller.signal };
    await expectRejection(analyzeCells(writeFolder(tenxFiles(randomCounts(100, 150))), options), "aborted", /stopped/);
    expect([eventsAfter, currentHeap().openScopes]).toEqual([0, 0]);
  });

  it("says how much memory it needs, and works again afterwards", async () => {
    const counts = randomCounts(20, 2500, { density: 1 });
    await init({ maxMemory: 2 ** 24 });
    await expectRejection(analyzeCells(counts), "out-of-memory", /analyzeCells: this needs about \d+ MiB/);
    expect((await analyzeCells(counts, QUICK)).cellNames).toHaveLength(20);
    await init();
  });
});
