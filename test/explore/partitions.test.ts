import { expect, test } from "vitest";
import {
  adjustedRandIndex,
  chooseK,
  diana,
  dist,
  distMatrix,
  kmeans,
  leaderCluster,
  pam,
  silhouette,
  som,
  toRows,
} from "../../src/index.js";
import { expectRefusal, expectSameOnAnyThreads } from "../support/checks.js";
import { blobs, matrixOf, randomMatrix } from "../support/data.js";

test.each([1, 2, 5, 30])("no swap improves on pam's %i medoids", (k) => {
  const d = dist(randomMatrix(30, 3, k));
  const square = toRows(distMatrix(d));
  const cost = (medoids) =>
    square.reduce((sum, row) => sum + Math.min(...medoids.map((medoid) => row[medoid])), 0) / 30;
  const fit = pam(d, k);
  const medoids = [...fit.medoids];
  const swapped = medoids.flatMap((_, place) => square.map((_, row) => cost(medoids.with(place, row))));
  expect(fit.objective).toBeCloseTo(cost(medoids), 13);
  expect(Math.min(...swapped)).toBeCloseTo(fit.objective, 13);
});

test("pam gives each medoid a cluster even among identical rows", () => {
  const { cluster, medoids } = pam(
    matrixOf(6, 2, () => 1),
    3,
  );
  expect(Array.from(medoids, (row) => cluster[row])).toEqual([0, 1, 2]);
  expectRefusal(() => pam([[1], [2]], 3), "invalid-argument", /k must be .*at most 2/);
});

test("silhouettes take labels of any kind, and refuse what has none", () => {
  const d = dist([[0], [2], [10]]);
  expect([...silhouette(["b", "b", "a"], d).widths]).toEqual([0.8, 0.75, 0]);
  expectRefusal(() => silhouette([1, 1, 1], d), "degenerate-data", /one cluster/);
  expectRefusal(() => silhouette([0, 1], d), "shape-mismatch", /labels has 2 and d has 3/);
  expectRefusal(() => silhouette([0, null, 1], d), "non-finite", /labels\[1\] is missing/);
});

test("the adjusted Rand index is 1 for equal groupings that leave chance no room", () => {
  const own = Array.from({ length: 50_000 }, (_, row) => row);
  expect(adjustedRandIndex(own, own.toReversed())).toBe(1);
  expect(adjustedRandIndex([1, 1, 1], ["a", "a", "a"])).toBe(1);
  expect(adjustedRandIndex([1, 1, 1], [1, 2, 3])).toBe(0);
});

test("chooseK reports what kmeans and silhouette give", () => {
  const x = blobs(90, 4, 4);
  const choice = chooseK(x, { max: 5 });
  const fit = kmeans(x, 3);
  expect(choice).toMatchObject({ k: [1, 2, 3, 4, 5], best: 4 });
  expect(choice.wss[2]).toBe(fit.totWithinss);
  expect(choice.silhouette[2]).toBe(silhouette(fit.cluster, dist(x)).mean);
});

test("chooseK works on more rows than dist can", () => {
  expect(chooseK(blobs(40_000, 12, 3), { max: 4, nstart: 1, sampleSize: 300 }).best).toBe(3);
});

test("chooseK tries no more clusters than there are distinct rows", () => {
  expect(chooseK([[1], [1], [5], [6]]).k).toEqual([1, 2, 3]);
  expectRefusal(() => chooseK([[1], [1], [5]], { max: 3 }), "degenerate-data", /max = 3/);
  expectRefusal(() => chooseK([[1], [1]]), "degenerate-data", /all rows/);
});

test("leaders gather duplicates at a threshold of 0, over many rows", () => {
  const fit = leaderCluster(
    matrixOf(700, 2, (row) => 0.1 * (row % 7)),
    { threshold: 0 },
  );
  expect([...fit.size]).toEqual(new Array(7).fill(100));
  expectRefusal(() => leaderCluster([[1]], {}), "invalid-option", /threshold must be a number/);
});

test.each([1, 2, 3])("a map of one line puts a line of points in order, from seed %i", (seed) => {
  const { data } = som(
    matrixOf(200, 1, (row) => row),
    { grid: [1, 10], seed },
  ).codes;
  expect(data[0] < data[9] ? data : data.toReversed()).toEqual(data.toSorted());
});

test("a map keeps neighbours on a plane close on its grid", () => {
  const { cluster } = som(
    matrixOf(600, 2, (row, col) => (col ? row % 30 : Math.floor(row / 30))),
    { grid: [4, 6] },
  );
  const apart = (a, b) => Math.max(Math.abs((a % 6) - (b % 6)), Math.abs(Math.floor(a / 6) - Math.floor(b / 6)));
  expect(Math.max(...cluster.slice(30).map((unit, row) => apart(unit, cluster[row])))).toBe(1);
});

test("a map with more units than rows stays finite", () => {
  const map = som(
    [
      [1, 2],
      [3, 5],
    ],
    { grid: [20, 20] },
  );
  expect(map.codes.data.every(Number.isFinite)).toBe(true);
  expect(map.quantizationError).toBeLessThan(1e-9);
  expectRefusal(() => som([[1]], { grid: [3] }), "invalid-option", /two numbers/);
});

test("the number of threads changes no bit of a map", async () => {
  const x = randomMatrix(3000, 9);
  await expectSameOnAnyThreads(() => som(x, { epochs: 10 }));
});

test("distances whose sums would overflow give the results of smaller ones", () => {
  const d = dist(randomMatrix(40, 2));
  const huge = { ...d, values: d.values.map((value) => value * 2 ** 1020) };
  const { cluster, objective } = pam(d, 3);
  expect(pam(huge, 3)).toMatchObject({ cluster, objective: objective * 2 ** 1020 });
  expect(silhouette(cluster, huge)).toEqual(silhouette(cluster, d));
  expect(diana(huge)).toEqual({ ...diana(d), height: diana(d).height.map((value) => value * 2 ** 1020) });
});

test("leaderCluster refuses a value so large that it hides all other distances", () => {
  const run = () => leaderCluster([[1e308], [0], [0.001], [0.002]], { threshold: 0.0001 });
  expectRefusal(run, "degenerate-data", /1e\+308 at row 0/);
});

test("kmeans and chooseK say so where their sums of squares overflow", () => {
  const x = [1, 2, 3, 21, 22, 23].map((value) => [value * 1e200]);
  expect(kmeans(x, 2).warnings).toEqual([expect.stringMatching(/too large/)]);
  const { best, warnings } = chooseK(x, { max: 3 });
  expect([best, warnings]).toEqual([2, [expect.stringMatching(/too large/)]]);
});

test("pam refuses a wrong k before it measures any distance", () => {
  const reports = [];
  const onProgress = (report) => reports.push(report);
  expectRefusal(() => pam(randomMatrix(300, 2), 301, { onProgress }), "invalid-argument", /k must be/);
  expect(reports).toEqual([]);
});
