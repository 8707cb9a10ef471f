// What the races of t-SNE and UMAP share: their input, the judging of a map, and scran.js.
import * as scran from "scran.js";
import { analyzeCells } from "../../build/lib/cells.js";
import { neighborsKept } from "../../test/support/neighbors.js";
import { syntheticCounts } from "../cells/counts.js";
import { knn } from "../library.js";
import { recordFigure, sized, useAllThreads } from "../race.js";

const NEIGHBORS = 10;

const analysis = await analyzeCells(syntheticCounts(sized(10_000)), { recipe: "scanpy", k: 2, embedding: "none" });

/** The 50 principal components of the synthetic cells that pass the filters. */
export const points = analysis.pca.scores;

const trueNeighbors = knn(points, NEIGHBORS);

/** The share of each cell's nearest neighbours that are still its nearest in a map, given as x, y, x, y… */
export function qualityOf(data) {
  return neighborsKept(trueNeighbors, knn({ rows: points.rows, cols: 2, data }, NEIGHBORS));
}

/** Maps cannot be compared point by point, so our t-SNE agrees with a peer's if it keeps neighbours about as well. */
export function atLeastAsGood(ours, theirs, peer) {
  const [own, other] = [ours, theirs].map(qualityOf);
  recordFigure(`t-SNE of synthetic cells: neighbours kept by ${peer}`, other);
  return own >= 0.93 * other;
}

/** Runs `body` with a function that maps the points by one of scran.js's methods, its neighbour search included. */
export async function withScran(body) {
  await scran.initialize({ numberOfThreads: await useAllThreads(), localFile: true });
  try {
    return await body((method, options) => {
      const index = scran.buildNeighborSearchIndex(points.data, {
        numberOfDims: points.cols,
        numberOfCells: points.rows,
      });
      const { x, y } = scran[method](index, options);
      index.free();
      return Array.from(x).flatMap((value, cell) => [value, y[cell]]);
    });
  } finally {
    await scran.terminate();
  }
}
