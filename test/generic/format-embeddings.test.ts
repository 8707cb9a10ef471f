import { expect, test } from "vitest";
import { format, knn, matrix } from "../../src/index.js";

const embedding = matrix(
  [
    [1.5, -2],
    [0.25, 3],
  ],
  { rowNames: ["a", "b"], colNames: ["x", "y"] },
);

test("neighbours are printed a row for each point", () => {
  expect(format(knn([[0], [1], [3.5]], 2))).toMatchInlineSnapshot(`
    "Nearest neighbours: 2 for each of 3 rows

    Indices:
         [0]  [1]
    [0]    1    2
    [1]    0    2
    [2]    1    0

    Distances:
         [0]  [1]
    [0]  1.0  3.5
    [1]  1.0  2.5
    [2]  2.5  3.5"
  `);
});

test("a map is printed under its size", () => {
  expect(format({ kind: "tsne", embedding, klDivergence: 0.12345678 })).toMatchInlineSnapshot(`
    "t-SNE map of 2 rows, Kullback-Leibler divergence 0.12346

          x   y
    a  1.50  -2
    b  0.25   3"
  `);
  expect(format({ kind: "umap", embedding })).toMatchInlineSnapshot(`
    "UMAP of 2 rows

          x   y
    a  1.50  -2
    b  0.25   3"
  `);
});
