import { expect, test } from "vitest";
import { components, format, graph, leiden, sampleGnm, shortestPath } from "../../../src/index.js";

const arrows = graph({ from: ["a", "a", "x"], to: ["b", "c", "y"], weight: [1, 2.5, 3] }, { directed: true });

test("a graph is printed as the neighbours of its vertices", () => {
  expect(format(arrows)).toMatchInlineSnapshot(`
    "Directed, weighted graph: 5 vertices, 3 edges

    Vertex  Points to
    a       b (1), c (2.5)
    x       y (3)
    b
    c
    y"
  `);
  expect(format(sampleGnm(9, 36), { maxRows: 2 })).toMatchInlineSnapshot(`
    "Undirected graph: 9 vertices, 36 edges

    Vertex  Neighbours
    0       1, 8, 2, 7, 3, 6 and 2 more
    1       0, 2, 3, 8, 4, 7 and 2 more
    … and 7 more rows"
  `);
  expect(format(graph([]))).toMatchInlineSnapshot(`"Undirected graph: 0 vertices, 0 edges"`);
});

test("a path is printed with its length", () => {
  expect(format(shortestPath(arrows, "a", "c"))).toMatchInlineSnapshot(`"Shortest path, of length 2.5: a, c"`);
  expect(format(shortestPath(arrows, "c", "a"))).toMatchInlineSnapshot(`"No path"`);
});

test("components and communities are printed by their sizes", () => {
  expect(format(components(arrows))).toMatchInlineSnapshot(`
    "5 vertices in 2 components

    Component  Size
            0     3
            1     2"
  `);
  expect(format(leiden(arrows))).toMatchInlineSnapshot(`
    "Leiden: 5 vertices in 2 clusters

    Cluster  Size
          0     3
          1     2

    modularity = 0.49704, resolution = 1"
  `);
});
