import { expect, test } from "vitest";
import { runSteps } from "../../src/core/index.js";
import { withScope } from "../../src/engine/index.js";
import { affinityGraph } from "../../src/explore/embed/graph.js";
import { reorderByRegion } from "../../src/explore/embed/order.js";
import { findNeighbors, uploadPoints } from "../../src/explore/neighbors/search.js";
import { blobs, matrixOf } from "../support/data.js";

test("a graph built in several batches has each edge once in either direction, however unevenly they arrive", () => {
  const [rows, k] = [2100, 2000];
  // All rows are alike and choose the first rows, so every weight is 1 / k and the last rows are chosen by none.
  const indices = new Int32Array(rows * k).map((_, at) => (at % k) + Number(at % k >= Math.floor(at / k)));
  withScope("test", (scope) => {
    const { points } = uploadPoints(
      scope,
      matrixOf(rows, 1, () => 1),
    );
    const neighbors = runSteps(findNeighbors(scope, points, k, { k, indices }));
    const steps = [];
    const graph = runSteps(affinityGraph(scope, neighbors, "tsne", 30), ({ step }) => steps.push(step));
    expect(steps.filter((step) => step === "graph")).toHaveLength(8);

    const [pointers, others, values] = [graph.rowPointers.view, graph.colIndices.view, graph.values.view];
    for (const row of [0, 1, 2, 3, k, k + 1, rows - 3, rows - 2, rows - 1]) {
      const found = new Array(rows).fill(0);
      for (let edge = pointers[row]; edge < pointers[row + 1]; edge++)
        found[others[edge]] ||= Math.round(k * values[edge]);
      const chooses = (from, to) => Number(to !== from && to < k + Number(from < k));
      expect(found).toEqual(found.map((_, other) => chooses(row, other) + chooses(other, row)));
    }
  });
});

test("points are renumbered cluster by cluster, and keep their places and their neighbours", () => {
  const [rows, cols, k] = [3000, 5, 3];
  withScope("test", (scope) => {
    const neighbors = runSteps(findNeighbors(scope, uploadPoints(scope, blobs(rows, cols, 2)).points, k));
    const [points, indices] = [neighbors.points.data.download(), neighbors.indices.download()];
    const order = runSteps(reorderByRegion(scope, neighbors));
    const inOrder = (values, width) =>
      values.map((_, at) => values[order[Math.floor(at / width)] * width + (at % width)]);

    expect(new Set(order).size).toBe(rows);
    expect(order.filter((row, at) => at > 0 && row % 2 !== order[at - 1] % 2)).toHaveLength(1);
    expect(neighbors.points.data.download()).toEqual(inOrder(points, cols));
    expect(neighbors.indices.download().map((point) => order[point])).toEqual(inOrder(indices, k));
  });
});
