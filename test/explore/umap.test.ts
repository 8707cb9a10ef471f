import { describe, expect, test } from "vitest";
import { analyzeCells } from "../../src/cells/index.js";
import { runSteps } from "../../src/core/index.js";
import { fitSimilarity } from "../../src/explore/embed/umap-curve.js";
import { neighborListsSteps, umapSteps } from "../../src/explore/index.js";
import { knn, umap } from "../../src/index.js";
import { expectHonestMemoryEstimate, expectRefusal, expectSameOnAnyThreads } from "../support/checks.js";
import { blobs, matrixOf, randomMatrix } from "../support/data.js";
import { linksTorn, neighborsKept } from "../support/neighbors.js";

test("the similarity curve has umap-learn's parameters", () => {
  expect(fitSimilarity(0.1)).toEqual({ a: expect.closeTo(1.57694, 4), b: expect.closeTo(0.89506, 4) });
  expect(fitSimilarity(0.5)).toEqual({ a: expect.closeTo(0.58303, 4), b: expect.closeTo(1.33417, 4) });
});

describe.each([2, 3])("in %i dimensions", (dims) => {
  test.each(["pca", "random"])("clusters stay apart from a %s start", (init) => {
    const { indices } = knn(umap(blobs(600, 20, 6), { dims, init }).embedding, 1);
    expect(indices.every((neighbor, row) => neighbor % 6 === row % 6)).toBe(true);
  });

  test("threads do not change the map", () =>
    expectSameOnAnyThreads(() => umap(blobs(1003, 51, 5), { dims, epochs: 21 })));

  test.each([
    ["identical rows", matrixOf(100, 4, () => 3)],
    ["one column", randomMatrix(50, 1)],
    ["one far outlier", matrixOf(50, 3, (row, col) => (row === 0 ? 1e12 : Math.sin(row * (col + 1))))],
    ["as many rows as neighbours", randomMatrix(15, 3)],
  ])("%s give a finite map", (_, data) => {
    expect(umap(data, { dims }).embedding.data.every(Number.isFinite)).toBe(true);
  });
});

test("the map of a curved sheet keeps its neighbours", () => {
  const flat = randomMatrix(1500, 2).data;
  const sheet = matrixOf(1500, 6, (row, col) => Math.sin(0.3 * flat[2 * row + (col % 2)] + col));
  expect(neighborsKept(knn(sheet, 10), knn(umap(sheet).embedding, 10))).toBeGreaterThan(0.65);
});

test("a map of real cells tears few links between neighbours", async () => {
  const { scores } = (await analyzeCells("examples/pbmc700", { recipe: "scanpy", embedding: "none", markerGenes: 0 }))
    .pca;
  const links = knn(scores, 10);
  const torn = [1, 2, 3].map((seed) => linksTorn(links, umap(scores, { minDist: 0.5, seed }).embedding));
  // scanpy tears 0.35% of these, and a fixed order of each point's edges over 1%.
  expect(Math.max(...torn)).toBeLessThan(0.005);
});

test("a larger minDist spaces the points out", () => {
  const spacing = (minDist) => knn(umap(blobs(300, 10, 3), { minDist }).embedding, 1).distances.toSorted()[150];
  expect(spacing(0.8)).toBeGreaterThan(2 * spacing(0.05));
});

test("a seed gives the same bytes each time, and another seed others", () => {
  const run = (seed) => umap(blobs(100, 4, 2), { seed }).embedding.data;
  expect(run(5)).toEqual(run(5));
  expect(run(5)).not.toEqual(run(6));
});

test("the neighbours that t-SNE needs serve as well, and spare the search", () => {
  const x = blobs(200, 8, 3);
  const steps = new Set();
  const known = runSteps(neighborListsSteps("test", x, 90));
  expect(runSteps(umapSteps(x, {}, known), ({ step }) => steps.add(step))).toEqual(umap(x));
  expect(steps).not.toContain("neighbors");
});

test("more neighbours than rows are refused with the most that would do", () => {
  const message = "neighbors = 15 needs at least 15 rows, but x has 12. Set neighbors to 12 or less";
  expectRefusal(() => umap(randomMatrix(12, 3)), "degenerate-data", message);
});

test.each([10, 400])("a map of %i columns that cannot fit says what it needs", (cols) =>
  expectHonestMemoryEstimate(() => umap(blobs(4000, cols, 5), { epochs: 1 })),
);
