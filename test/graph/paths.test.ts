import { expect, test } from "vitest";
import { betweenness, closeness, distances, edgeList, graph, shortestPath, toRows } from "../../src/index.js";
import {
  expectHonestMemoryEstimate,
  expectRefusal,
  expectSameOnAnyThreads,
  largestDifference,
} from "../support/checks.js";
import { EVERY_TYPE, lettered, tangle } from "./graphs.js";

/** The lengths and the numbers of all shortest paths, by Floyd and Warshall's method. */
function allPaths(g) {
  const lengths = g.names.map(() => g.names.map(() => Infinity));
  const counts = g.names.map(() => g.names.map(() => 0));
  const offer = (i, j, length, count) => {
    if (i === j || length > lengths[i][j]) return;
    counts[i][j] = count + (length === lengths[i][j] ? counts[i][j] : 0);
    lengths[i][j] = length;
  };
  const { from, to, weight } = edgeList(g);
  from.forEach((tail, edge) => {
    offer(tail, to[edge], weight?.[edge] ?? 1, 1);
    if (!g.directed) offer(to[edge], tail, weight?.[edge] ?? 1, 1);
  });
  for (const k of g.names) {
    for (const i of g.names) {
      for (const j of g.names) offer(i, j, lengths[i][k] + lengths[k][j], counts[i][k] * counts[k][j]);
    }
  }
  for (const i of g.names) lengths[i][i] = 0;
  return { lengths, counts };
}

test.each(EVERY_TYPE)("paths and centralities follow their definitions: %o", (type) => {
  for (let seed = 1; seed <= 12; seed++) {
    const g = tangle(2 * seed, seed * (1 + (seed % 5)), { ...type, seed });
    const { lengths, counts } = allPaths(g);
    expect(toRows(distances(g))).toEqual(lengths);

    const sums = lengths.map((row) => row.filter(Number.isFinite).reduce((a, b) => a + b));
    expect([...closeness(g)]).toEqual(sums.map((sum) => 1 / (sum || NaN)));

    const share = (i, k, j) =>
      counts[i][j] && lengths[i][k] + lengths[k][j] === lengths[i][j]
        ? (counts[i][k] * counts[k][j]) / counts[i][j]
        : 0;
    const through = (k) => g.names.flatMap((i) => g.names.map((j) => share(i, k, j))).reduce((a, b) => a + b);
    const expected = g.names.map((k) => through(k) / (g.directed ? 1 : 2));
    expect(largestDifference(betweenness(g), expected)).toBeLessThan(1e-11);

    for (const end of g.names) {
      const { path, length } = shortestPath(g, 0, end);
      expect(length).toBe(lengths[0][end]);
      expect([path[0], path.at(-1)]).toEqual(length < Infinity ? ["0", end] : [undefined, undefined]);
      if (path.length > 0) expect(path.reduce((sum, at, i) => sum + lengths[path[i - 1] ?? 0][at], 0)).toBe(length);
    }
  }
});

test("closeness on a disconnected graph counts only what a vertex reaches", () => {
  const g = lettered("ab bc ca de", { vertices: [..."abcdef"] });
  expect([...closeness(g)]).toEqual([0.5, 0.5, 0.5, 1, 1, NaN]);
  expect([...closeness(g, { normalized: true })]).toEqual([1, 1, 1, 1, 1, NaN]);
});

test.each([1, 1e-200, 1e200])("paths that tie but for rounding share their betweenness, in units of %d", (unit) => {
  const weight = [0.1, 0.2, 0.15, 0.15].map((length) => length * unit);
  expect([...betweenness(lettered("AB BD AC CD", { weight, vertices: [..."ABCD"] }))]).toEqual([1, 0.5, 0.5, 0]);
});

test("betweenness is right where the number of paths overflows", () => {
  // From the first vertex, 4 ^ 600 paths run along a chain of fourfold edges, and one along a plain chain beside it.
  const links = 600;
  const name = (side, step) => (step === 0 ? "first" : step === links ? "last" : `${side}${step}`);
  const chain = (side) => Array.from({ length: links }, (_, i) => ({ from: name(side, i), to: name(side, i + 1) }));
  const wide = Array(4).fill(chain("wide")).flat();
  for (const edges of [wide.concat(chain("thin")), chain("thin").concat(wide)]) {
    const g = graph(edges, { directed: true });
    const scores = betweenness(g);
    expect(scores[g.names.indexOf("wide300")]).toBe(300 * 300);
    expect(scores[g.names.indexOf("thin300")]).toBe(300 * 300 - 1);
  }
});

test("with two vertices, normalized betweenness is 0", () => {
  expect([...betweenness(lettered("ab"), { normalized: true })]).toEqual([0, 0]);
});

test("a path may be 100,000 edges long", () => {
  const from = Int32Array.from({ length: 100_000 }, (_, i) => i);
  const { path, length } = shortestPath(graph({ from, to: from.map((i) => i + 1) }), 100_000, 0);
  expect([path.length, path[1], length]).toEqual([100_001, "99999", 100_000]);
});

test("distances are exactly symmetric in an undirected graph", () => {
  const rows = toRows(distances(lettered("ab bc cd", { weight: [0.1, 0.2, 0.3] })));
  expect(rows[0][3]).toBe(rows[3][0]);
});

test("a weight of zero is a length, but leaves the centralities undefined", () => {
  const g = lettered("ab bc cc ca", { weight: [0, 0, 0, 1] });
  expect(shortestPath(g, "a", "c")).toMatchObject({ path: ["a", "b", "c"], length: 0 });
  for (const measure of [closeness, betweenness]) {
    expectRefusal(() => measure(g), "invalid-argument", /must be positive, but the edge from "a" to "b" has weight 0/);
  }
});

test("negative weights, and weights whose sums overflow, are refused", () => {
  expectRefusal(() => shortestPath(lettered("ab", { weight: [-1] }), "a", "b"), "invalid-argument", /weight -1/);
  expectRefusal(() => distances(lettered("ab bc", { weight: [1e308, 1e308] })), "non-finite", /overflow/);
});

test("a misspelt vertex is answered with the nearest name", () => {
  const g = graph({ from: ["TP53"], to: ["MDM2"] });
  expectRefusal(() => shortestPath(g, "TP53", "mdm2"), "invalid-argument", /to is "mdm2".*Did you mean "MDM2"/);
});

test("threads change no bit", async () => {
  const graphs = [tangle(900, 3000), tangle(500, 2000, { directed: true, weighted: true })];
  await expectSameOnAnyThreads(() => graphs.map((g) => [betweenness(g), closeness(g), distances(g)]));
});

test("betweenness over several rounds of tasks reports rising progress and counts every source once", () => {
  const from = Int32Array.from({ length: 2999 }, (_, i) => i);
  const done = [];
  const scores = betweenness(graph({ from, to: from.map((i) => i + 1) }), { onProgress: (at) => done.push(at.done) });
  expect([...scores]).toEqual(Array.from(scores, (_, i) => i * (2999 - i)));
  expect(done.length).toBeGreaterThan(1);
  expect(done).toEqual(done.toSorted((a, b) => a - b));
  expect(done.at(-1)).toBe(3000);
});

test("the memory that a refusal asks for is enough", async () => {
  const scattered = tangle(60_000, 10_000);
  await expectHonestMemoryEstimate(() => betweenness(scattered));
  await expectHonestMemoryEstimate(() => closeness(scattered));
  await expectHonestMemoryEstimate(() => shortestPath(scattered, 0, 1));
  await expectHonestMemoryEstimate(() => distances(tangle(800, 300)));
});
