// The approximate neighbour search against the exact one. Set COUNTS to a source to use cells of your own.
import { analyzeCells } from "../../build/lib/cells.js";
import { neighborsKept } from "../../test/support/neighbors.js";
import { syntheticCounts } from "../cells/counts.js";
import { knn } from "../library.js";
import { race, recordFigure } from "../race.js";

const source = process.env.COUNTS ?? syntheticCounts(20_000);
const { scores } = (await analyzeCells(source, { recipe: "scanpy", k: 2, embedding: "none", markerGenes: 0 })).pca;

for (const k of [14, 90]) {
  await race({
    title: `knn ${scores.rows} × ${scores.cols}, ${k} neighbours`,
    ours: () => knn(scores, k),
    peers: { "exact: true": () => knn(scores, k, { exact: true }) },
    target: 1,
    agree(found, exact) {
      const recall = neighborsKept(exact, found);
      recordFigure(`recall of the approximate search for ${k} neighbours`, 100 * recall, { atLeast: 95 }, "%");
      return recall >= 0.95;
    },
  });
}
