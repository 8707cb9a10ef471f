// The same recipe in scran.js, with its own methods and their defaults, but as many iterations of t-SNE as ours.
// It has no filter on genes, and needs none.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import * as scran from "scran.js";
import { report } from "./report.js";

const NEIGHBORS = 15;
const TSNE_ITERATIONS = 750;

const path = (name) => join(process.argv[2], name);
const readLines = (name) =>
  gunzipSync(readFileSync(path(name)))
    .toString()
    .trimEnd()
    .split("\n");

const seconds = {};
function step(name, run) {
  const start = performance.now();
  const result = run();
  seconds[name] = (performance.now() - start) / 1000;
  return result;
}

await scran.initialize({ numberOfThreads: Number(process.argv[3]), localFile: true });
const counts = step("read", () => scran.initializeSparseMatrixFromMatrixMarket(path("matrix.mtx.gz")));
const { kept, normalized } = step("filter", () => {
  const mito = Uint8Array.from(readLines("features.tsv.gz"), (line) => line.includes("\tMT-"));
  const kept = Uint8Array.from(scran.perCellRnaQcMetrics(counts, [mito]).detected(), (genes) => genes >= 200);
  return { kept, normalized: scran.normalizeCounts(scran.filterCells(counts, kept)) };
});
const features = step("selectGenes", () => scran.chooseHvgs(scran.modelGeneVariances(normalized), { number: 2000 }));
const pca = step("pca", () => scran.runPca(normalized, { features, numberOfPCs: 50 }));
const index = step("index", () => scran.buildNeighborSearchIndex(pca));
const neighbors = step("neighbors", () => scran.findNearestNeighbors(index, NEIGHBORS));
const cluster = step("cluster", () =>
  scran.clusterGraph(scran.buildSnnGraph(neighbors, { neighbors: NEIGHBORS })).membership(),
);
step("markers", () => scran.scoreMarkers(normalized, cluster));
step("tsne", () => scran.runTsne(index, { maxIterations: TSNE_ITERATIONS }));

report(
  readLines("barcodes.tsv.gz").filter((_, cell) => kept[cell]),
  cluster,
  seconds,
);
await scran.terminate();
