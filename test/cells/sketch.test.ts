import { afterEach, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { analyzeCells } from "../../src/cells/index.js";
import { drawEvenly, toChances } from "../../src/cells/sketch/draw.js";
import { STEP_LIST } from "../../src/cells/steps/index.js";
import { init } from "../../src/engine/index.js";
import { adjustedRandIndex, knn, sum } from "../../src/index.js";
import { labelOf, simulator, sourceOf } from "../support/cells.js";
import { codesOf, expectRejection, expectSameOnAnyThreads, largestDifference } from "../support/checks.js";
import { randomCounts } from "../support/counts.js";
import { uniforms } from "../support/data.js";

const QUICK = { minGenes: 50, variableGenes: 200, components: 10, doublets: false, maxIter: 300, epochs: 50 };

afterEach(() => init());

describe("a sketch of a study with batches and a rare type", () => {
  const { ofTypes, shift } = simulator();
  const samples = [
    [1500, 900, 300, 10],
    [900, 1500, 300, 10],
    [60, 60, 30],
  ].map((sizes, at) => ({ sample: `s${at}`, source: sourceOf(ofTypes(sizes, { batch: shift(0.3), depth: 500 })) }));
  let full, sketched;
  beforeAll(async () => {
    full = await analyzeCells(samples, { ...QUICK, embedding: "none" });
    sketched = await analyzeCells(samples, { ...QUICK, embedding: "both", sketchCells: 500 });
  });
  const shareSketched = (isChosen) => {
    const own = sketched.sketched.filter((_, cell) => isChosen(cell));
    return sum(own) / own.length;
  };

  it("is marked and told of, and favours the rare type and the small sample", () => {
    expect(sum(sketched.sketched)).toBe(500);
    expect(sketched.options.sketchCells).toBe(500);
    expect(codesOf(sketched)).toContain("sketched");
    expect(shareSketched((cell) => labelOf(sketched.cellNames[cell]) === "type 3")).toBeGreaterThan(0.5);
    expect(shareSketched((cell) => sketched.sample.codes[cell] === 2)).toBeGreaterThan(0.3);
    expect(full).not.toHaveProperty("sketched");
  });

  it("gives every cell the components and the cluster of the full run, and the same markers", () => {
    expect(sketched.cellNames).toEqual(full.cellNames);
    expect(sketched.pca).toEqual(full.pca);
    expect(sketched.clusters.size).toHaveLength(4);
    expect(adjustedRandIndex(sketched.clusters.cluster, full.clusters.cluster)).toBe(1);
    expect(sketched.markers).toEqual(full.markers);
    expect(Object.keys(sketched.named.embeddings)).toEqual(["X_pca", "X_pca_harmony", "X_tsne", "X_umap"]);
  });

  it("mixes the samples of the projected cells, and puts each among its type on both maps", () => {
    const shareAlike = (points, labels) =>
      sum(knn(points, 1).indices.map((other, cell) => Number(labels[other] === labels[cell]))) / points.rows;
    expect(shareAlike(sketched.pca.scores, sketched.sample.codes)).toBeGreaterThan(0.9);
    expect(shareAlike(sketched.integration.scores, sketched.sample.codes)).toBeLessThan(0.6);
    for (const { embedding } of [sketched.tsne, sketched.umap]) {
      expect(shareAlike(embedding, sketched.cellNames.map(labelOf))).toBeGreaterThan(0.999);
    }
  });
});

describe("a sketch", () => {
  const cells = simulator(2).ofTypes([500, 300, 100], { depth: 500 });
  const labels = cells.map(({ label }) => label);
  const options = { ...QUICK, recipe: "scanpy", embedding: "none", k: 3 };

  it("does not depend on the threads", async () => {
    await expectSameOnAnyThreads(async () => {
      const { clusters, tsne, sketched } = await analyzeCells(sourceOf(cells), { ...QUICK, sketchCells: 200 });
      return { clusters, tsne, sketched };
    });
  });

  it("has the scaled and regressed components of the full run", async () => {
    const adjusted = { ...options, scale: true, regressOut: ["total_counts"] };
    const { pca, clusters } = await analyzeCells(sourceOf(cells), { ...adjusted, sketchCells: 200 });
    expect(largestDifference(pca.scores.data, (await analyzeCells(sourceOf(cells), adjusted)).pca.scores.data)).toBe(0);
    expect(adjustedRandIndex(clusters.cluster, labels)).toBe(1);
  });

  it("is projected onto in the source's own embedding, where that is the basis", async () => {
    const thirds = cells.map((_, cell) => cell % 3);
    const embeddings = { X_own: thirds.map((third, cell) => [10 * third, cell / 900]) };
    const { clusters } = await analyzeCells(
      { ...sourceOf(cells), embeddings },
      { ...options, basis: "X_own", sketchCells: 200 },
    );
    expect(adjustedRandIndex(clusters.cluster, thirds)).toBe(1);
  });

  it("finds no clusters in noise, though it favours its outliers", async () => {
    const noise = sourceOf(simulator(3).ofTypes([3000], { depth: 500, size: 2 }));
    const { clusters } = await analyzeCells(noise, { ...QUICK, embedding: "none", sketchCells: 600 });
    expect(clusters.size).toHaveLength(1);
  });

  it("is not taken of fewer cells than it would have", async () => {
    expect(await analyzeCells(sourceOf(cells), { ...options, sketchCells: 900 })).not.toHaveProperty("sketched");
  });

  it.each([
    ["perplexity", 33],
    ["neighbors", 100],
    ["k", 100],
  ])("refuses a larger %s than it has cells for, before anything is read", async (name, most) => {
    const refused = analyzeCells("no such file", { sketchCells: 100, [name]: most + 1 });
    await expectRejection(refused, "invalid-option", new RegExp(`sketch of 100 cells. Set ${name} to ${most} or less`));
    const { options } = await analyzeCells(sourceOf(cells), { ...QUICK, sketchCells: 100, [name]: most });
    expect(options[name]).toBe(most);
  });

  it("is clustered in the coordinates of a step that it knows nothing of", async () => {
    const halve = {
      title: "Halving",
      embedding: "X_half",
      isOnDemand: true,
      options: {},
      needs: () => ["pca"],
      *run(context) {
        const { data, ...shape } = context.embedding("X_pca");
        yield { step: "halve", done: 1, total: 1 };
        return { result: {}, embeddings: { X_half: { ...shape, data: data.map((value) => value / 2) } } };
      },
    };
    const place = STEP_LIST.findIndex(([name]) => name === "neighbors");
    STEP_LIST.splice(place, 0, ["halve", halve]);
    onTestFinished(() => void STEP_LIST.splice(place, 1));
    const { clusters } = await analyzeCells(sourceOf(cells), { ...options, basis: "X_half", sketchCells: 200 });
    expect(adjustedRandIndex(clusters.cluster, labels)).toBe(1);
  });

  it("is taken unasked of more cells than the memory holds", async () => {
    await init({ maxMemory: 2 ** 25 });
    const few = { recipe: "scanpy", minGenes: 0, components: 5, maxIter: 1, k: 3 };
    const { sketched, tsne } = await analyzeCells(randomCounts(45_000, 30, { density: 1 }), few);
    expect(sum(sketched)).toBeGreaterThanOrEqual(20_000);
    expect(sum(sketched)).toBeLessThan(45_000);
    expect(tsne.embedding.rows).toBe(45_000);
  });
});

describe("the draw", () => {
  it("has the size that is asked for, whatever the weights, and each batch's share to within a cell", () => {
    const uniform = uniforms(1);
    for (const size of [1, 30, 150, 199]) {
      const chances = toChances(
        new Float64Array(200).map(() => uniform() ** -2),
        size,
      );
      const batches = [0, 1].map((parity) => new Int32Array(100).map((_, at) => 2 * at + parity));
      const rows = drawEvenly(chances, batches, 0.5);
      expect([new Set(rows).size, Math.max(...chances) <= 1]).toEqual([size, true]);
      expect(Math.abs(rows.filter((row) => row % 2).length - sum(chances.filter((_, row) => row % 2)))).toBeLessThan(1);
    }
  });
});
