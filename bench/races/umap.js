import { UMAP } from "umap-js";
import { analyzeCells } from "../../build/lib/cells.js";
import { uniforms } from "../../test/support/data.js";
import { linksTorn, neighborsKept } from "../../test/support/neighbors.js";
import { points, withScran } from "../embed/contest.js";
import { kmeans, knn, toRows, umap } from "../library.js";
import { counted, printTitle, race, recordFigure } from "../race.js";

const [epochs, minDist] = [200, 0.5];
const rows = toRows(points);
const asMap = (data) => ({ rows: data.length / 2, cols: 2, data });

// Within a type the synthetic cells are noise, whose neighbours no flat map keeps. There is only the types to get right.
const { cluster } = kmeans(points, 5);
function purityOf(data) {
  const { indices } = knn(asMap(data), 1);
  return indices.filter((nearest, cell) => cluster[nearest] === cluster[cell]).length / indices.length;
}

await withScran((scranMap) =>
  race({
    title: `UMAP of ${counted(points.rows)} × ${points.cols}, ${epochs} epochs`,
    headline: true,
    ours: () => umap(points, { epochs, minDist }).embedding.data,
    peers: {
      "scran.js": (numberOfThreads) => scranMap("runUmap", { epochs, minDist, numberOfThreads }),
      "umap-js": () => new UMAP({ nEpochs: epochs, minDist, random: uniforms(1) }).fit(rows).flat(),
    },
    threaded: ["scran.js"],
    agree: (ours, theirs) => purityOf(ours) >= 0.99 * purityOf(theirs),
    native: { name: "scanpy", job: "umap", inputs: { x: points, epochs, min_dist: minDist } },
  }),
);

const source = process.env.CELLS ?? "examples/pbmc700";
const analysis = await analyzeCells(source, { recipe: "scanpy", markerGenes: 0, embedding: "umap" });
const links = knn(analysis.pca.scores, 10);
const judge = (map) => ({ torn: 100 * linksTorn(links, map), kept: neighborsKept(links, knn(map, 10)) });
const own = judge(analysis.umap.embedding);

const work = `UMAP of ${counted(analysis.pca.scores.rows)} real cells`;
printTitle(`${work}: ${source}`);
// On the example's few cells scanpy too tears 0.35%.
recordFigure(`${work}: links torn`, own.torn, { atMost: process.env.CELLS ? 0.25 : 0.5 }, "%");
recordFigure(`${work}: neighbours kept`, own.kept);
if (process.env.PYTHON) {
  const { measureNative } = await import("../native/run.js");
  const inputs = { x: analysis.pca.scores, epochs: 500, min_dist: minDist };
  const scanpy = judge(asMap(measureNative("umap", inputs, 1).result));
  recordFigure(`${work}: that as a share of scanpy's`, (100 * own.kept) / scanpy.kept, { atLeast: 93 }, "%");
  recordFigure(`${work}: links torn by scanpy`, scanpy.torn, undefined, "%");
}
