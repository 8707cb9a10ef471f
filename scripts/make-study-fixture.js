// Saves a small study for test/io/released-h5ad.test.ts. Run it after a build, once for each version of the record:
// node scripts/make-study-fixture.js test/io/fixtures/study-version-1.h5ad.gz
import { writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { openCells } from "eigengene/cells";

const each = (length, make) => Array.from({ length }, (_, index) => make(index));

/** The first cell of each sample has no counts, and no cell has the last gene. */
function count(sample, cell, gene) {
  if (cell === 0 || gene === 12) return 0;
  return ((cell * cell + 3 * gene + cell * gene + sample * cell) % 7) + (cell % 2 === gene % 2 ? 9 : 0);
}

const samples = ["control", "treated"].map((condition, sample) => ({
  sample: "ab"[sample],
  condition,
  source: {
    counts: each(21, (cell) => each(13, (gene) => count(sample, cell, gene))),
    cellNames: each(21, (cell) => `cell${cell}`),
    geneNames: each(13, (gene) => (gene > 0 ? `G${gene}` : "MT-CO1")),
  },
}));

const study = await openCells(samples, { recipe: "scanpy" });
await study.filter({ minGenes: 1, targetSum: 100 });
await study.pca({ components: 3 });
await study.neighbors({ neighbors: 5 });
await study.markers(undefined, { markerGenes: 2 });
await study.umap({ epochs: 10 });
await study.tsne({ perplexity: 3, maxIter: 10 });
writeFileSync(process.argv[2], gzipSync(await (await study.save()).arrayBuffer(), { level: 9 }));
await study.close();
