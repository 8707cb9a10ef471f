import { expect, test } from "vitest";
import { runSteps } from "../../src/core/index.js";
import { withScope } from "../../src/engine/index.js";
import { affinityGraph } from "../../src/explore/embed/graph.js";
import { findNeighbors } from "../../src/explore/neighbors/search.js";
import { blobs, matrixOf } from "../support/data.js";

test("a graph built in several batches has each edge once in either direction, however unevenly they arrive", () => {
  const [rows, k] = [2100, 2000];
  // All rows are alike and choose the first rows, so every weight is 1 / k and the last rows are chosen by none.
  const indices = new Int32Array(rows * k).map((_, at) => (at % k) + Number(at % k >= Math.floor(at / k)));
  withScope("test", (scope) => {
    const known = { k, indices, shares: new Float32Array(rows * k) };
    const neighbors = runSteps(
      findNeighbors(
        scope,
        matrixOf(rows, 1, () => 1),
        k,
        known,
      ),
    );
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

test("a large graph is numbered cluster by cluster, and keeps its edges", () => {
  const [x, k] = [blobs(10_000, 5, 2), 3];
  withScope("test", (scope) => {
    const search = () => runSteps(findNeighbors(scope, x, k));
    const neighbors = search();
    const order = neighbors.order!;
    expect(new Set(order).size).toBe(x.rows);
    expect(order.filter((row, at) => at > 0 && row % 2 !== order[at - 1] % 2)).toHaveLength(1);

    const renumbered = runSteps(affinityGraph(scope, neighbors, "tsne", 2, order));
    const plain = runSteps(affinityGraph(scope, search(), "tsne", 2));
    const edgesOf = ({ rowPointers, colIndices, values }, row, name = (point) => point) => {
      const others = [...colIndices.view.subarray(rowPointers.view[row], rowPointers.view[row + 1])];
      return others.map((other, at) => [name(other), values.view[rowPointers.view[row] + at]].join()).sort();
    };
    for (let row = 0; row < x.rows; row += 97) {
      expect(edgesOf(renumbered, row, (point) => order[point])).toEqual(edgesOf(plain, order[row]));
    }
  });
});
