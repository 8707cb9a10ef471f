import { describe, expect, test } from "vitest";
import { runSteps } from "../../src/core/index.js";
import { neighborListsSteps, tsneSteps } from "../../src/explore/index.js";
import { init, knn, toRows, tsne } from "../../src/index.js";
import { expectHonestMemoryEstimate, expectRefusal, expectSameOnAnyThreads } from "../support/checks.js";
import { blobs, matrixOf, randomMatrix } from "../support/data.js";
import { neighborsKept } from "../support/neighbors.js";

const sum = (values) => values.reduce((total, value) => total + value, 0);
const squaredDistances = (rows) => rows.map((a) => rows.map((b) => sum(a.map((value, col) => (value - b[col]) ** 2))));

/** A row's probabilities over its `k` nearest, by bisection on the Gaussian's width. */
function conditional(squares, self, perplexity, k) {
  const reach = squares.toSorted((a, b) => a - b)[k];
  let [low, high, probabilities] = [-20, 20, []];
  while (high - low > 1e-10) {
    const middle = (low + high) / 2;
    const weights = squares.map((squared, j) =>
      j === self || squared > reach ? 0 : Math.exp(-squared * Math.exp(middle)),
    );
    const total = sum(weights);
    probabilities = weights.map((weight) => weight / total);
    if (-sum(probabilities.map((p) => (p > 0 ? p * Math.log(p) : 0))) > Math.log(perplexity)) low = middle;
    else high = middle;
  }
  return probabilities;
}

/** The divergence and the gradient of a map, straight from their definitions. */
function slowObjective(x, embedding, perplexity, k) {
  const given = squaredDistances(toRows(x)).map((squares, i) => conditional(squares, i, perplexity, k));
  const p = given.map((row, i) => row.map((value, j) => (value + given[j][i]) / (2 * x.rows)));
  const points = toRows(embedding);
  const kernel = squaredDistances(points).map((row, i) => row.map((squared, j) => (i === j ? 0 : 1 / (1 + squared))));
  const total = sum(kernel.map(sum));
  const force = (i, axis, weight) =>
    sum(points.map((other, j) => weight(j) * kernel[i][j] * (points[i][axis] - other[axis])));
  return {
    divergence: sum(
      p.map((row, i) => sum(row.map((value, j) => (value > 0 ? value * Math.log((value * total) / kernel[i][j]) : 0)))),
    ),
    attraction: points.flatMap((point, i) => point.map((_, axis) => force(i, axis, (j) => p[i][j]))),
    gradient: points.flatMap((point, i) =>
      point.map((_, axis) => force(i, axis, (j) => p[i][j] - kernel[i][j] / total)),
    ),
  };
}

describe.each([2, 3])("in %i dimensions", (dims) => {
  const x = blobs(203, 5, 4, { spread: 1.5 });

  test("theta 0 ends where the exact gradient vanishes, and reports the exact divergence", () => {
    const { embedding, klDivergence } = tsne(x, { dims, theta: 0, perplexity: 10, maxIter: 2000 });
    const { divergence, attraction, gradient } = slowObjective(x, embedding, 10, x.rows - 1);
    expect(klDivergence).toBeCloseTo(divergence, 4);
    expect(Math.hypot(...gradient) / Math.hypot(...attraction)).toBeLessThan(0.01);
  });

  test("Barnes-Hut comes close to both", () => {
    const { embedding, klDivergence } = tsne(x, { dims, perplexity: 10 });
    const { divergence, attraction, gradient } = slowObjective(x, embedding, 10, 30);
    expect(Math.abs(klDivergence - divergence)).toBeLessThan(0.01);
    expect(Math.hypot(...gradient) / Math.hypot(...attraction)).toBeLessThan(0.05);
  });

  test("threads do not change the map", () =>
    expectSameOnAnyThreads(() => tsne(blobs(1103, 51, 5), { dims, maxIter: 30 })));

  test.each([
    ["50 identical rows among 200", matrixOf(200, 4, (row, col) => (row < 50 ? 1 : Math.sin(row * (col + 1))))],
    ["rows that are all identical", matrixOf(700, 4, () => 3)],
    ["one column", randomMatrix(101, 1)],
    ["one far outlier", matrixOf(101, 3, (row, col) => (row === 0 ? 1e12 : Math.sin(row * (col + 1))))],
    ["values near 1e300", matrixOf(101, 3, (row, col) => 1e300 * Math.sin(row * (col + 1)))],
    ["more columns than rows", randomMatrix(95, 120)],
  ])("%s give a finite map", (_, data) => {
    const { embedding, klDivergence } = tsne(data, { dims });
    expect(embedding.data.every(Number.isFinite)).toBe(true);
    expect(klDivergence).toBeGreaterThan(-0.01);
  });
});

test.each(["pca", "random"])("from a %s start, the map of a curved sheet keeps its neighbours", (start) => {
  const flat = randomMatrix(1500, 2).data;
  const sheet = matrixOf(1500, 6, (row, col) => Math.sin(0.3 * flat[2 * row + (col % 2)] + col));
  expect(neighborsKept(knn(sheet, 10), knn(tsne(sheet, { init: start }).embedding, 10))).toBeGreaterThan(0.75);
});

test("a large group of duplicates stays together, its first rows included", () => {
  const x = blobs(600, 5, 4);
  x.data.fill(0, 0, 300 * 5);
  const group = toRows(tsne(x, { perplexity: 5 }).embedding).slice(0, 300);
  const [lastX, lastY] = group[299];
  expect(Math.max(...group.map(([x, y]) => Math.hypot(x - lastX, y - lastY)))).toBeLessThan(3);
});

test("a seed gives the same bytes each time, and another seed others", () => {
  const run = (seed) => tsne(blobs(100, 4, 2), { seed, maxIter: 50 }).embedding.data;
  expect(run(5)).toEqual(run(5));
  expect(run(5)).not.toEqual(run(6));
});

test("neighbours from an earlier search give the same map", () => {
  const x = blobs(200, 8, 3);
  expect(runSteps(tsneSteps(x, { maxIter: 50 }, runSteps(neighborListsSteps("test", x, 120))))).toEqual(
    tsne(x, { maxIter: 50 }),
  );
});

test("a progress listener may call the library", () => {
  const x = blobs(100, 4, 2);
  expect(tsne(x, { maxIter: 20, onProgress: () => knn(x, 3) })).toEqual(tsne(x, { maxIter: 20 }));
});

test("the smallest data that a perplexity allows are mapped, under their names", () => {
  const { embedding } = tsne({ ...randomMatrix(4, 2), rowNames: ["a", "b", "c", "d"] }, { perplexity: 1 });
  expect(embedding).toMatchObject({ rowNames: ["a", "b", "c", "d"], colNames: ["tsne_1", "tsne_2"] });
  expect(embedding.data.every(Number.isFinite)).toBe(true);
});

test("too large a perplexity is refused with the rows seen and the largest that would do", () => {
  const message = "perplexity = 30 needs at least 91 rows, but x has 20. Set perplexity to 6 or less, or transpose x";
  expectRefusal(() => tsne(randomMatrix(20, 500)), "degenerate-data", message);
});

test.each([10, 400])("a map of %i columns that cannot fit says what it needs", (cols) =>
  expectHonestMemoryEstimate(() => tsne(blobs(3000, cols, 5), { maxIter: 1 })),
);

test("memory grows linearly with the rows", async () => {
  const refusalFor = (rows) => expectRefusal(() => tsne(randomMatrix(rows, 10)), "out-of-memory", /needs/).message;
  await init({ maxMemory: 2 ** 20, threads: 1 });
  const [small, large] = [25_000, 50_000].map((rows) => Number(/about (\d+) MiB/.exec(refusalFor(rows))![1]));
  await init({ maxMemory: large * 2 ** 20 });
  expect(large).toBeLessThanOrEqual(2 * small);
  expect(tsne(randomMatrix(50_000, 10), { maxIter: 1 }).embedding.rows).toBe(50_000);
  await init();
});

test("a large map, with fewer ties, keeps as many neighbours as one with all of them", () => {
  const x = blobs(10_000, 8, 5);
  const near = knn(x, 10);
  const keptBy = (options) => neighborsKept(near, knn(tsne(x, options).embedding, 10));
  expect(keptBy({})).toBeGreaterThan(0.97 * keptBy({ theta: 0.499 }));
});
