import { expect, test } from "vitest";
import {
  chooseK,
  cmdscale,
  diana,
  dist,
  format,
  hclust,
  kmeans,
  leaderCluster,
  matrix,
  pam,
  silhouette,
  som,
} from "../../../src/index.js";

const x = matrix(
  [
    [0, 0],
    [3, 4],
    [20, 0],
    [20, 1],
  ],
  { rowNames: ["a", "b", "c", "d"], colNames: ["u", "v"] },
);

test("distances and trees are printed by the rows' names", () => {
  const d = dist(x);
  expect(
    [d, hclust(d), diana(d), cmdscale(dist([[0], [2], [7]]), { k: 1 })]
      .map((result) => format(result).split("\nEigenvalues")[0])
      .join("\n\n"),
  ).toMatchInlineSnapshot(`
    "Distances among 4 rows

            a       b  c
    a
    b   5.000
    c  20.000  17.464
    d  20.025  17.263  1

    Hierarchical clustering of 4 rows, complete linkage

    Node  Height  Joins   With
       6  20.025  node 4  node 5
       5   5.000  a       b
       4   1.000  c       d

    Divisive clustering of 4 rows, coefficient = 0.85019

    Node  Height  Joins   With
       6  20.025  node 4  node 5
       5   5.000  a       b
       4   1.000  c       d

    Classical scaling of 3 rows in 1 dimension

         [0]
    [0]   -3
    [1]   -1
    [2]    4
    "
  `);
});

test("partitions are printed by cluster", () => {
  const results = [
    kmeans(x, 2),
    pam(x, 2),
    leaderCluster(x, { threshold: 6 }),
    som(x, { grid: [1, 2] }),
    silhouette([0, 0, 1, 1], dist(x)),
    chooseK(x),
  ];
  expect(results.map((result) => format(result)).join("\n\n")).toMatchInlineSnapshot(`
    "K-means: 4 rows in 2 clusters

    Cluster  Size  Sum of squares
          0     2            12.5
          1     2             0.5

    Centres
            u    v
    [0]   1.5  2.0
    [1]  20.0  0.5

    Between clusters: 96.364% of the total sum of squares

    Partitioning around medoids: 4 rows in 2 clusters

    Cluster  Size  Medoid
          0     2       1
          1     2       3

    Mean distance to the medoid: 1.5

    Leader clustering: 4 rows in 2 clusters

    Cluster  Size
          0     2
          1     2

    Centres
            u    v
    [0]   1.5  2.0
    [1]  20.0  0.5

    Self-organising map: 4 rows on a 1 × 2 grid

    Rows in each unit
         [0]  [1]
    [0]    2    2

    Mean distance to the code: 1.7575

    Silhouette widths of 4 rows, mean = 0.83879

    0.75016  0.71204  0.94662  0.94636

    The mean silhouette is largest for k = 2

    k  Sum of squares  Mean silhouette
    1           357.5          0.00000
    2            13.0          0.83879
    3             0.5          0.47120
    4             0.0          0.00000"
  `);
});
