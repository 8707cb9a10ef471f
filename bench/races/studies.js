// Integration against R's harmony where RSCRIPT is set, and doublets against scanpy's Scrublet where PYTHON is.
// Usage: npm run bench -- studies[:PART], where a part is "integration" or "doublets".
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { openCells } from "../../build/lib/cells.js";
import { readTruth, syntheticCounts } from "../cells/counts.js";
import { knn } from "../library.js";
import { scratchFile, startR } from "../native/r.js";
import { measureNative } from "../native/run.js";
import { counted, printTitle, recordFigure, sized, useAllThreads } from "../race.js";
import { measureStep, recordStep, runParts } from "../steps.js";

const TARGET = { atLeast: 10 };
const SAMPLES = 10;

/** Mixing is measured among about so many of the cells. */
const MIXING = { cells: 10_000, neighbors: 15, target: { atLeast: 90 } };

/** The share of the cells' neighbours that have the cell's own label, and that which chance would give. */
function agreement({ indices }, labels) {
  const alike = indices.filter((other, link) => labels[other] === labels[Math.floor(link / MIXING.neighbors)]);
  const shares = [...new Set(labels)].map((label) => labels.filter((other) => other === label).length / labels.length);
  return { observed: alike.length / indices.length, chance: shares.reduce((sum, share) => sum + share ** 2, 0) };
}

/** Noise would mix the samples too, so the types must be seen to stay apart. */
function recordMixing(name, { rows, cols, data }, { sample, type }, target) {
  const stride = Math.ceil(rows / MIXING.cells);
  const chosen = [...sample.keys()].filter((row) => row % stride === 0);
  const points = chosen.map((row) => Array.from(data.subarray(row * cols, (row + 1) * cols)));
  const neighbors = knn(points, MIXING.neighbors);
  const [ofSamples, ofTypes] = [sample, type].map((labels) =>
    agreement(
      neighbors,
      chosen.map((row) => labels[row]),
    ),
  );
  recordFigure(`mixing of the samples ${name}`, (100 * (1 - ofSamples.observed)) / (1 - ofSamples.chance), target, "%");
  recordFigure(`neighbours of a cell's own type ${name}`, 100 * ofTypes.observed, undefined, "%");
}

async function harmonyInR(scores, sample) {
  const files = { resultFile: scratchFile("corrected"), versionFile: scratchFile("version") };
  const r = startR(process.env.RSCRIPT, { budget: 0.1, batch: 0.01 });
  try {
    const { absent, seconds } = await r.time(
      { scores: { rows: scores.rows, cols: scores.cols, data: scores.data }, batch: sample, ...files },
      `set.seed(1); writeLines(format(packageVersion("harmony")), versionFile)`,
      `harmony::RunHarmony(scores, data.frame(batch), "batch", verbose = FALSE)`,
      `writeBin(as.vector(t(result)), resultFile); 0`,
    );
    if (absent) return void console.log(`  R lacks the package ${absent}.`);
    const data = new Float64Array(Uint8Array.from(readFileSync(files.resultFile)).buffer);
    const name = `harmony ${readFileSync(files.versionFile, "utf8").trim()}`;
    return { name, seconds, scores: { rows: scores.rows, cols: scores.cols, data } };
  } finally {
    r.stop();
  }
}

/** The mean, over the true cases, of the share of true ones among the cases that score at least as high. */
function averagePrecision(scores, isTrue) {
  const ofTrue = scores.filter((_, row) => isTrue[row]);
  const countFrom = (values, least) => values.filter((value) => value >= least).length;
  return ofTrue.reduce((sum, score) => sum + countFrom(ofTrue, score) / countFrom(scores, score), 0) / ofTrue.length;
}

function recordPrecision(name, scores, partners) {
  const isDoublet = partners.map((partner) => partner !== "");
  recordFigure(`average precision of the doublet scores of ${name}`, averagePrecision(scores, isDoublet));
}

const PARTS = {
  async integration() {
    const cells = sized(100_000);
    const work = `integration of ${counted(cells)} cells in ${SAMPLES} samples`;
    printTitle(work);
    const folder = syntheticCounts(cells, `samples=${SAMPLES}`);
    await useAllThreads();
    const study = await openCells(join(folder, "samples.csv"));
    await study.filter({ doublets: false });
    const { scores } = await study.pca();
    const { sample, barcode } = await study.columns();
    const ours = await measureStep(() => study.integrate());
    await study.close();

    const names = Array.from(sample.codes, (code) => sample.levels[code]);
    const labels = { sample: names, type: readTruth(folder, barcode).type };
    const native = process.env.RSCRIPT ? await harmonyInR(scores, labels.sample) : undefined;
    recordStep(work, ours, native, TARGET);
    recordMixing("before integration", scores, labels);
    recordMixing("after eigengene", ours.result.scores, labels, MIXING.target);
    if (native) recordMixing("after harmony", native.scores, labels, MIXING.target);
  },

  async doublets() {
    const cells = sized(10_000);
    const work = `doublets of ${counted(cells)} cells`;
    printTitle(work);
    const folder = syntheticCounts(cells, "doublets");
    // This recipe filters as the job for Scrublet does, so that both score the same cells.
    const study = await openCells(folder, { recipe: "scanpy" });
    await study.filter();
    const ours = await measureStep(() => study.doublets());
    await study.close();

    const native = process.env.PYTHON ? { name: "Scrublet", ...measureNative("doublets", { folder }, 1) } : undefined;
    recordStep(work, ours, native, TARGET);
    recordPrecision("eigengene", ours.result.score, readTruth(folder, ours.result.cellNames).partner);
    if (!native) return;
    // The job gives the rows of the cells that it kept, and then their scores.
    const kept = native.result.length / 2;
    if (kept !== ours.result.score.length) throw new Error(`${work}: Scrublet has scored other cells`);
    const { partner } = readTruth(folder);
    const partners = Array.from(native.result.subarray(0, kept), (row) => partner[row]);
    recordPrecision("Scrublet", native.result.subarray(kept), partners);
  },
};

await runParts("studies", PARTS);
