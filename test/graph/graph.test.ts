import { describe, expect, test } from "vitest";
import {
  betweenness,
  closeness,
  components,
  cor,
  correlationNetwork,
  degree,
  dense,
  distances,
  edgeList,
  factor,
  graph,
  isAcyclic,
  leiden,
  sampleGnm,
  shortestPath,
} from "../../src/index.js";
import { expectRefusal } from "../support/checks.js";
import { randomMatrix } from "../support/data.js";
import { EVERY_TYPE, lettered, tangle } from "./graphs.js";

describe("graph", () => {
  test("a number and its text name one vertex, and any text is a name", () => {
    const g = graph({ from: Int32Array.of(10, 2, 7), to: ["2", "__proto__", ""] });
    expect(g.names).toEqual(["10", "2", "7", "__proto__", ""]);
    expect(shortestPath(g, 10, "__proto__").path).toEqual(["10", "2", "__proto__"]);
  });

  test("factors give their labels, in order of appearance", () => {
    expect(graph({ from: factor(["z", "a"]), to: factor(["m", "z"]) }).names).toEqual(["z", "a", "m"]);
  });

  test("headings are found in any letter case, and other columns are passed over", () => {
    const typed = graph([{ From: "a", TO: "b", Weight: 3, note: "x" }]);
    expect(typed).toEqual(lettered("ab", { weight: [3] }));
  });

  test.each(EVERY_TYPE)("edgeList gives back the edges, loops and repeats included: %o", (type) => {
    const g = tangle(6, 40, type);
    const edges = edgeList(g);
    expect(edges.from).toHaveLength(40);
    expect(dense(graph(edges, { directed: g.directed, vertices: g.names }).adjacency)).toEqual(dense(g.adjacency));
  });

  test("a graph without vertices has empty measures", () => {
    const g = graph([]);
    const vectors = [
      degree(g),
      closeness(g),
      betweenness(g),
      distances(g).data,
      components(g).sizes,
      leiden(g).cluster,
    ];
    expect(vectors.map(({ length }) => length)).toEqual([0, 0, 0, 0, 0, 0]);
    expect(isAcyclic(g)).toBe(true);
  });

  test("bad edges are refused by their place", () => {
    expectRefusal(() => graph({ source: ["a"], target: ["b"] }), "invalid-argument", /no column "from", only "source"/);
    expectRefusal(() => graph({ from: ["a", null], to: ["b", "c"] }), "invalid-argument", /edges.from\[1\] is null/);
    expectRefusal(() => graph({ from: [1], to: [NaN] }), "invalid-argument", /edges.to\[0\] is NaN/);
    expectRefusal(() => lettered("ab bc", { weight: [1, null] }), "non-finite", /weight\[1\] is missing/);
    expectRefusal(() => lettered("ab", { weight: [Infinity] }), "non-finite", /weight\[0\] is infinite/);
    expectRefusal(() => lettered("ab", { weight: ["2"] }), "invalid-argument", /weight\[0\] is "2"/);
    expectRefusal(() => lettered("ab", { vertices: ["a", "b", "a"] }), "invalid-option", /"a" twice/);
    expectRefusal(() => lettered("ab", { vertices: "ab" }), "invalid-argument", /vertices must be an array/);
  });

  test("what is not a graph, or no longer a sound one, never reaches a kernel", () => {
    expectRefusal(() => degree({ from: ["a"], to: ["b"] }), "invalid-argument", /Make one with graph/);
    const g = lettered("ab bc");
    expectRefusal(() => closeness({ ...g, names: ["a"] }), "shape-mismatch", /g.names/);
    g.adjacency.colIndices[0] = 99;
    expectRefusal(() => betweenness(g), "invalid-argument", /colIndices\[0\]/);
  });
});

describe("sampleGnm", () => {
  test.each([
    [8, 28, false],
    [9, 36, false],
    [8, 56, true],
    [200_000, 500, false],
  ])("%i vertices get %i edges, none a loop or a repeat", (n, m, directed) => {
    const { from, to } = edgeList(sampleGnm(n, m, { directed }));
    expect(new Set(from.map((tail, i) => `${tail} ${to[i]}`)).size).toBe(m);
    expect(from.filter((tail, i) => tail === to[i])).toEqual([]);
  });

  test("each of the 15 graphs with 4 vertices and 2 edges is as likely", () => {
    const counts = new Map();
    for (let seed = 0; seed < 1500; seed++) {
      const key = String(dense(sampleGnm(4, 2, { seed }).adjacency).data);
      counts.set(key, (counts.get(key) ?? 0) + 1);
    }
    expect(counts.size).toBe(15);
    const chiSquared = [...counts.values()].reduce((sum, count) => sum + (count - 100) ** 2 / 100, 0);
    expect(chiSquared).toBeLessThan(36);
  });
});

describe("correlationNetwork", () => {
  test("it has the edges of the whole correlation matrix, across its blocks", () => {
    const x = randomMatrix(6, 1100);
    const expected = cor(x).data.map((r, at) => Number(at % 1101 !== 0 && Math.abs(r) >= 0.95));
    const { data } = dense(correlationNetwork(x, { threshold: 0.95 }).adjacency);
    expect(data.findIndex((entry, at) => entry !== expected[at])).toBe(-1);
  });

  test("a correlation that equals the threshold makes an edge", () => {
    const x = { a: [1, 2, 3, 4, 5], b: [2, 1, 4, 3, 5], c: [0.1, 0.2, 0.3, 0.4, 0.5] };
    expect([...degree(correlationNetwork(x, { threshold: 0.8, method: "spearman" }))]).toEqual([2, 2, 2]);
    expect([...degree(correlationNetwork(x, { threshold: 1 }))]).toEqual([1, 0, 1]);
  });

  test("a constant column is isolated, with a warning", () => {
    const g = correlationNetwork({ a: [1, 2, 3], flat: [4, 4, 4], b: [3, 2, 1] }, { threshold: 0 });
    expect([...degree(g)]).toEqual([1, 0, 1]);
    expect(g.warnings).toEqual([expect.stringMatching(/2 pairs.*"flat"/)]);
  });

  test("a missing value is refused, unless pairs are to be taken as they are complete", () => {
    const x = { a: [1, 2, 3, 4], b: [2, null, 6, 8] };
    expectRefusal(() => correlationNetwork(x), "non-finite", /"b"/);
    expect(edgeList(correlationNetwork(x, { use: "pairwise.complete.obs" }))).toEqual({ from: ["a"], to: ["b"] });
  });
});
