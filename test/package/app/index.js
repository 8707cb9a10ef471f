// One app that uses every entry point. The tests write files.js, and run it in Node and by each way to a browser.
import { engineInfo, format, init, kmeans, prcomp, tTest } from "eigengene";
import { analyzeCells } from "eigengene/cells";
import { readCounts, readTable } from "eigengene/io";
import { createCellMap } from "eigengene/map";
import { plotScree } from "eigengene/plot";
import { createWorker } from "eigengene/worker";
import { BASE64 } from "./files.js";
import settings from "./settings.js";

const QUICK = { minGenes: 20, variableGenes: 60, components: 5, embedding: "none" };

const file = (name) => new File([Uint8Array.from(atob(BASE64[name]), (letter) => letter.charCodeAt(0))], name);

/** Large enough to be shared out, and made by arithmetic alone, in which JavaScript engines cannot differ. */
const x = { rows: 3000, cols: 40, data: Float64Array.from({ length: 120_000 }, (_, at) => (at * at) % 1009) };

/** The same calls for the library and for a worker. */
async function work(library) {
  const counts = async (name, options) => [...(await library.readCounts(file(name), options)).counts.values];
  const cells = await library.analyzeCells(["matrix.mtx.gz", "features.tsv.gz", "barcodes.tsv.gz"].map(file), QUICK);
  return {
    test: await library.format(await library.tTest([4.1, 5.2, 6.3], [3.9, 4.0, 4.4])),
    sdev: [...(await library.prcomp(x)).sdev],
    sizes: [...(await library.kmeans(x, 4, { nstart: 1 })).size],
    clusters: [...cells.clusters.cluster],
    hdf5: await counts("tenx-v3.h5", { genome: "hg19" }),
    // The first is compressed by Blosc, and the second by Zstandard.
    zarr: settings.readsZarr && [await counts("v2.zarr.zip"), await counts("v3.zarr.zip")],
    sheet: [...(await library.readTable(file("book.xlsx"))).dose],
    parquet: (await library.readTable(file("types.parquet"))).label,
  };
}

async function run() {
  await init(settings.engine);
  const direct = await work({ analyzeCells, format, kmeans, prcomp, readCounts, readTable, tTest });
  const figure = plotScree(prcomp(x));
  globalThis.document?.body.append(figure);
  if (globalThis.document) createCellMap(document.body, { embedding: x, groups: kmeans(x, 2, { nstart: 1 }).cluster });

  const worker = createWorker(settings.worker);
  const inWorker = await work(worker);
  const threads = [engineInfo().threads, (await worker.engineInfo()).threads];
  worker.terminate();
  return { threads, figure: figure.tagName ?? typeof figure, direct, inWorker };
}

globalThis.outcome = run();
