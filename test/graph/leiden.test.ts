import { expect, test } from "vitest";
import { analyzeCells } from "../../src/cells/index.js";
import { runSteps } from "../../src/core/index.js";
import { withScope } from "../../src/engine/index.js";
import { affinityGraph } from "../../src/explore/embed/graph.js";
import { findNeighbors } from "../../src/explore/neighbors/search.js";
import { leidenSteps } from "../../src/graph/index.js";
import { adjustedRandIndex, components, edgeList, graph, leiden, modularity } from "../../src/index.js";
import { expectHonestMemoryEstimate, expectRefusal, expectSameOnAnyThreads } from "../support/checks.js";
import { blobs, uniforms } from "../support/data.js";
import { EVERY_TYPE, lettered, tangle } from "./graphs.js";

const TWO_TRIANGLES = "ab bc ca de ef fd cd";

test.each(EVERY_TYPE)("every community is connected, and the largest comes first: %o", (type) => {
  for (let seed = 1; seed <= 15; seed++) {
    const g = tangle(400, 150 * seed, { ...type, seed });
    const resolution = [0.3, 1, 4][seed % 3];
    const { cluster, size, modularity: reported } = leiden(g, { seed, resolution });
    const { from, to } = edgeList(g);
    const within = from.map((tail, i) => ({ from: tail, to: to[i] })).filter((e) => cluster[e.from] === cluster[e.to]);
    expect(
      components(graph(within, { vertices: g.names }))
        .sizes.toSorted()
        .reverse(),
    ).toEqual(size);
    expect(reported).toBeCloseTo(modularity(g, cluster, { resolution }), 12);
  }
});

test.each(EVERY_TYPE)("no merger of two communities would raise the modularity: %o", (type) => {
  const g = tangle(150, 400, type);
  const found = leiden(g);
  for (let a = 0; a < found.size.length; a++) {
    for (let b = 0; b < a; b++) {
      const merged = found.cluster.map((label) => (label === a ? b : label));
      expect(modularity(g, merged)).toBeLessThan(found.modularity + 1e-9);
    }
  }
});

test("a long chain is cut into pieces of nearly the best modularity", () => {
  const from = Int32Array.from({ length: 10_000 }, (_, i) => i);
  // The best is 1 - 2 / sqrt(edges).
  expect(leiden(graph({ from, to: from.map((i) => i + 1) })).modularity).toBeGreaterThan(0.9795);
});

test("the padded neighbour graph of UMAP is divided into its blobs", () => {
  const { cluster } = withScope("test", (scope) => {
    const neighbors = runSteps(findNeighbors(scope, blobs(600, 10, 6), 14));
    const adjacency = runSteps(affinityGraph(scope, neighbors, "umap", Math.log2(15)));
    return runSteps(leidenSteps(scope, adjacency, { resolution: 1, seed: 1 }));
  });
  const truth = cluster.map((_, row) => row % 6);
  expect(adjustedRandIndex(cluster, truth)).toBe(1);
});

test("on a real neighbour graph the modularity is within 1% of igraph's", async () => {
  // The median over 20 seeds of igraph 1.0's community_leiden, run to convergence on the graph that scanpy's
  // pp.neighbors makes of the same components.
  const igraph = 0.77737;
  const { clusters } = await analyzeCells("examples/pbmc700", { embedding: "none", markerGenes: 0 });
  expect(Math.abs(clusters.modularity / igraph - 1)).toBeLessThan(0.01);
});

test("a graph that is large enough to move in rounds gives its planted groups, on any number of threads", async () => {
  const [vertices, groups, uniform] = [6000, 12, uniforms(1)];
  const from = Int32Array.from({ length: 2 ** 19 }, (_, edge) => edge % vertices);
  const to = from.map((tail) => {
    const head = Math.floor(uniform() * vertices);
    return uniform() < 0.3 ? head : head - (head % groups) + (tail % groups);
  });
  const g = graph({ from, to });
  let found;
  await expectSameOnAnyThreads(() => (found = leiden(g)));
  expect(found.cluster).toEqual(from.slice(0, vertices).map((vertex) => vertex % groups));
});

test("a seed repeats its result, and another seed gives another", () => {
  const g = tangle(300, 900);
  expect(leiden(g, { seed: 4 })).toEqual(leiden(g, { seed: 4 }));
  expect(leiden(g, { seed: 4 }).cluster).not.toEqual(leiden(g, { seed: 5 }).cluster);
});

test.each([1e-300, 1e300])("the unit of the weights changes nothing: %d", (unit) => {
  const g = lettered(TWO_TRIANGLES, { weight: Array(7).fill(unit) });
  expect(leiden(g)).toEqual(leiden(lettered(TWO_TRIANGLES)));
  expect(modularity(g, [..."xxxyyy"])).toBeCloseTo(5 / 14, 14);
});

test("at resolution 0 the communities are the components, which an edge of weight 0 does not join", () => {
  const g = lettered(TWO_TRIANGLES, { weight: [1, 1, 1, 1, 1, 1, 0], vertices: [..."zabcdef"] });
  expect([...leiden(g, { resolution: 0 }).cluster]).toEqual([2, 0, 0, 0, 1, 1, 1]);
});

test("without edges each vertex is alone, and the modularity is said to be undefined", () => {
  const g = graph([], { vertices: ["a", "b"] });
  expect(leiden(g)).toMatchObject({ cluster: Int32Array.of(0, 1), warnings: [expect.stringMatching(/undefined/)] });
  expectRefusal(() => modularity(g, [0, 1]), "degenerate-data", /no edge/);
});

test("negative weights and unfit memberships are refused", () => {
  expectRefusal(() => leiden(lettered("ab", { weight: [-1] })), "invalid-argument", /weight -1/);
  expectRefusal(() => modularity(lettered("ab"), [0]), "shape-mismatch", /membership has 1/);
  expectRefusal(() => modularity(lettered("ab"), [0, null]), "non-finite", /membership\[1\]/);
});

test("the memory that a refusal asks for is enough", async () => {
  const g = tangle(20_000, 10_000);
  await expectHonestMemoryEstimate(() => leiden(g));
});
