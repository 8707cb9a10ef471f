import { expect, test } from "vitest";
import { cophenetic, cutree, diana, dist, distMatrix, hclust, toRows } from "../../src/index.js";
import {
  expectHonestMemoryEstimate,
  expectRefusal,
  expectSameOnAnyThreads,
  largestDifference,
} from "../support/checks.js";
import { matrixOf, randomMatrix } from "../support/data.js";

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const BY_DEFINITION = { single: (all) => Math.min(...all), complete: (all) => Math.max(...all), average: mean };

/** Merges the closest pair, measuring every pair of clusters afresh. */
function plainTree(d, link) {
  const square = toRows(distMatrix(d));
  let clusters = square.map((_, row) => ({ node: row, rows: [row] }));
  const tree = { merge: [], height: [] };
  while (clusters.length > 1) {
    const pairs = clusters.flatMap((a, at) =>
      clusters
        .slice(at + 1)
        .map((b) => ({ a, b, height: link(a.rows.flatMap((i) => b.rows.map((j) => square[i][j]))) })),
    );
    const { a, b, height } = pairs.reduce((best, pair) => (pair.height < best.height ? pair : best));
    clusters = clusters.filter((cluster) => cluster !== a && cluster !== b);
    clusters.push({ node: d.size + tree.merge.length, rows: [...a.rows, ...b.rows] });
    tree.merge.push([a.node, b.node]);
    tree.height.push(height);
  }
  return tree;
}

test.each(Object.keys(BY_DEFINITION))("%s linkage follows its definition", (method) => {
  for (const rows of [2, 3, 9, 40]) {
    const d = dist(randomMatrix(rows, 3, rows));
    const tree = hclust(d, { method });
    const expected = plainTree(d, BY_DEFINITION[method]);
    expect(tree.merge).toEqual(expected.merge);
    expect(largestDifference(tree.height, expected.height)).toBeLessThan(1e-14);
  }
});

test.each([
  ["single", [4, 9, 12, 8, 7, 1, 11, 6, 0, 10, 3, 13, 2, 5]],
  ["complete", [7, 12, 4, 9, 2, 5, 6, 1, 11, 8, 0, 10, 3, 13]],
  ["average", [4, 9, 7, 12, 2, 5, 0, 10, 3, 13, 8, 6, 1, 11]],
  ["mcquitty", [6, 1, 11, 8, 0, 10, 3, 13, 2, 5, 4, 9, 7, 12]],
  ["ward.D", [6, 1, 11, 0, 10, 8, 3, 13, 2, 5, 4, 9, 7, 12]],
  ["ward.D2", [6, 1, 11, 0, 10, 8, 3, 13, 2, 5, 4, 9, 7, 12]],
  ["centroid", [2, 5, 0, 10, 3, 13, 8, 6, 1, 11, 4, 9, 7, 12]],
  ["median", [6, 1, 11, 8, 0, 10, 3, 13, 2, 5, 4, 9, 7, 12]],
])("%s linkage has R's order among many ties", (method, order) => {
  const x = matrixOf(14, 2, (row, col) =>
    col === 0 ? ((row + 1) * 7) % 5 : (((row + 1) * 5) % 3) + (row >= 7 ? 1 : 0),
  );
  expect([...hclust(dist(x, { method: "manhattan" }), { method }).order]).toEqual(order);
});

test.each(["complete", "mcquitty", "ward.D2"])(
  "%s linkage is right where each merge takes every row's nearest",
  (method) => {
    // Rows pair off from the last backwards, and all are nearest to the last one left. Reversed, nothing goes stale.
    const size = 400;
    const noise = randomMatrix(size, size).data;
    const distance = (i, j) =>
      (i >> 1 === j >> 1 ? size - j - 0.5 : (size - j) * (j % 2 ? 1 : 9) + 0.01 * noise[i * size + j]) + 1;
    const triangle = (entry) => ({
      size,
      values: Array.from({ length: size }, (_, i) =>
        Array.from({ length: size - i - 1 }, (_, at) => entry(i, i + 1 + at)),
      ).flat(),
    });
    const tree = hclust(triangle(distance), { method });
    const reversed = hclust(
      triangle((i, j) => distance(size - 1 - j, size - 1 - i)),
      { method },
    );
    const square = (result) => distMatrix(cophenetic(result)).data;
    expect(largestDifference(tree.height, reversed.height)).toBeLessThan(1e-9);
    expect(largestDifference(square(tree), square(reversed).reverse())).toBeLessThan(1e-9);
  },
);

test.each([2 ** -700, 2 ** 700])("Ward's heights follow distances in units of %d", (unit) => {
  const d = dist(randomMatrix(20, 2));
  const { height } = hclust({ ...d, values: d.values.map((value) => value * unit) }, { method: "ward.D2" });
  expect(height.map((value) => value / unit)).toEqual(hclust(d, { method: "ward.D2" }).height);
});

test("identical rows make a flat tree", () => {
  const d = dist(matrixOf(300, 2, () => 1));
  expect(hclust(d, { method: "single" }).height).toEqual(new Float64Array(299));
  expect(diana(d)).toMatchObject({ height: new Float64Array(299), coefficient: 0 });
});

test("diana measures identical rows once, and leaves them in their order", () => {
  const done = [];
  const tree = diana(dist([[5], [0], [5], [0], [5], [0], [5]]), { onProgress: (progress) => done.push(progress.done) });
  expect(done).toEqual([1, 4, 6]);
  expect([...tree.order]).toEqual([0, 2, 4, 6, 1, 3, 5]);
  expect([...tree.height]).toEqual([0, 0, 0, 0, 0, 5]);
});

test("Ward's linkage refuses a distance so large that the squares of the others vanish", () => {
  const d = dist([[1e308], [0], [3], [4]]);
  expectRefusal(() => hclust(d, { method: "ward.D2" }), "degenerate-data", /beside 1e\+308 .* such as 3/);
  expect([...hclust(d).height]).toEqual([1, 4, 1e308]);
});

test("a cut keeps together just the rows that have met by its height", () => {
  const d = dist(randomMatrix(30, 2));
  for (const tree of [hclust(d), diana(d)]) {
    const h = tree.height[22];
    const labels = cutree(tree, { h });
    const together = Array.from(labels).flatMap((label, row) =>
      Array.from(labels.slice(row + 1), (other) => other === label),
    );
    expect(Array.from(cophenetic(tree).values, (height) => height <= h)).toEqual(together);
    expect(cutree(JSON.parse(JSON.stringify({ ...tree, height: [...tree.height] })), { k: 7 })).toEqual(labels);
  }
});

test("bad input is refused with the remedy", () => {
  const inverted = hclust({ size: 3, values: [1, 1, 1] }, { method: "centroid" });
  expectRefusal(() => cutree(inverted, { h: 0.9 }), "degenerate-data", /Cut by k/);
  expectRefusal(() => cutree(inverted, {}), "invalid-option", /either k or h/);
  expectRefusal(() => cutree(inverted, { k: 2, h: 1 }), "invalid-option", /either k or h/);
  expectRefusal(
    () =>
      cophenetic({
        ...inverted,
        merge: [
          [0, 1],
          [1, 2],
        ],
      }),
    "invalid-argument",
    /merge\[1\]/,
  );
  expectRefusal(() => cophenetic(dist([[1], [2]])), "invalid-argument", /result of hclust/);
  expectRefusal(() => hclust(dist([[1]])), "degenerate-data", /1 row.*2 or more/);
});

test("the number of threads changes no bit", async () => {
  const d = dist(randomMatrix(1003, 5));
  await expectSameOnAnyThreads(() => hclust(d, { method: "average" }));
});

test("the memory that a refusal states is enough", async () => {
  const d = dist(randomMatrix(1200, 2));
  await expectHonestMemoryEstimate(() => hclust(d));
});

test.each(["ward.D", "ward.D2"])("%s refuses heights that overflow", (method) => {
  const d = dist([[0], [0], [0], [1.5e308], [1.5e308], [1.5e308]]);
  expectRefusal(() => hclust(d, { method }), "non-finite", /too large/);
});
