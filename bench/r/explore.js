import { clouds, labels, shuffledLabels } from "../growth/inputs.js";
import * as e from "../library.js";

const PAIRED = [20, 1500];

const points = (n) => ({ x: clouds(n, 10, 4) });
const wide = (n) => ({ x: clouds(30, n, 4) });

const DISTANCES = { prepare: ({ x }) => ({ d: e.dist(x) }), setup: "d <- dist(x)" };
const SQUARE = { prepare: ({ x }) => ({ m: e.distMatrix(e.dist(x)) }), setup: "m <- as.matrix(dist(x))" };
const TREE = {
  prepare: ({ x }) => ({ tree: e.hclust(e.dist(x), { method: "complete" }) }),
  setup: "tree <- hclust(dist(x))",
};

// prettier-ignore
export const CASES = [
  ["prcomp", [20, 50_000], points, ({ x }) => e.prcomp(x, { scale: true }).sdev, "prcomp(x, scale. = TRUE)$sdev"],
  ["prcomp/columns", [40, 10_000], wide, ({ x }) => e.prcomp(x).sdev, "prcomp(x)$sdev"],
  ["prcomp/square", [10, 300], (n) => ({ x: clouds(2 * n, n, 4) }), ({ x }) => e.prcomp(x).sdev, "prcomp(x)$sdev"],
  ...["euclidean", "manhattan", "maximum", "canberra"].map((method) => [`dist/${method}`, PAIRED, points, ({ x }) => e.dist(x, { method }).values, `dist(x, '${method}')`]),
  ["dist/columns", [40, 10_000], wide, ({ x }) => e.dist(x).values, "dist(x)"],
  ["asDist", PAIRED, points, ({ m }) => e.asDist(m).values, "as.dist(m)", SQUARE],
  ["distMatrix", PAIRED, points, ({ d }) => e.distMatrix(d), "as.matrix(d)", DISTANCES],
  ["cmdscale", [20, 500], points, ({ d }) => e.cmdscale(d).points, "cmdscale(d)", DISTANCES],
  ...["single", "complete", "average", "ward.D2", "centroid"].map((method) => [`hclust/${method}`, PAIRED, points, ({ d }) => e.hclust(d, { method }).height, `hclust(d, '${method}')$height`, DISTANCES]),
  ["diana", [20, 600], points, ({ d }) => e.diana(d).height, "cluster::diana(d)$height", DISTANCES],
  ["cutree", PAIRED, points, ({ tree }) => e.cutree(tree, { k: 5 }), "cutree(tree, 5)", { ...TREE, rKey: "sum(result - 1)" }],
  ["cophenetic", PAIRED, points, ({ tree }) => e.cophenetic(tree).values, "cophenetic(tree)", TREE],
  ["pam", PAIRED, points, ({ x }) => e.pam(x, 4).objective, "cluster::pam(x, 4)$objective[2]"],
  ["pam/k", [2, 20], (k) => ({ ...points(500), k }), ({ d, k }) => e.pam(d, k).objective, "cluster::pam(d, k)$objective[2]", DISTANCES],
  ["kmeans", [20, 10_000], points, ({ x }) => e.kmeans(x, 4).totWithinss, "kmeans(x, 4, 100, nstart = 10)$tot.withinss", { tolerance: 0.05 }],
  ["silhouette", PAIRED, (n) => ({ ...points(n), g: labels(n, 4) }), ({ g, d }) => e.silhouette(g, d).widths, "cluster::silhouette(g, d)[, 3]", { ...DISTANCES, setup: "d <- dist(x); g <- as.integer(factor(g))" }],
  ["adjustedRandIndex", [20, 200_000], (n) => ({ a: labels(n, 6), b: shuffledLabels(n, 6) }), ({ a, b }) => Math.abs(e.adjustedRandIndex(a, b)), "e1071::classAgreement(table(a, b))$crand"],
  ["knn", [20, 5000], points, ({ x }) => e.knn(x, 10, { exact: true }).distances, "FNN::get.knn(x, 10)$nn.dist"],
  ["som", [40, 2000], points, ({ x }) => e.som(x, { grid: [4, 4] }).quantizationError, "mean(sqrt(kohonen::som(x, kohonen::somgrid(4, 4))$distances))", { tolerance: 0.15 }],
];

export const UNRACED = {
  "R has no such function": ["chooseK", "leaderCluster", "pcaObservations", "pcaVariables"],
  "it has a race of its own, against openTSNE or scanpy": ["tsne", "umap"],
};
