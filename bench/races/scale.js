// The `eigengene cells` command on ever more cells, and with RELEASE set, that of version 0.1.0 beside it.
// Usage: npm run bench -- scale[:PART,...], where a part is a number of cells, "study", "structure", "serial" or
// "sources". The last runs on the paths in SOURCES, which are parted as those in PATH are. "study" and "structure" take
// the default recipe, and the others that of 0.1.0.
import { basename, delimiter, join } from "node:path";
import { readTruth, syntheticCounts } from "../cells/counts.js";
import { adjustedRandIndex } from "../library.js";
import { counted, printFigure, printRow, printTitle, recordFigure, sized } from "../race.js";
import { record } from "../record.js";
import { RELEASE } from "../release.js";
import { runCommand } from "../scale/command.js";
import { gradientOrder, rareCluster } from "../scale/structure.js";
import { meets } from "../targets.js";

const TARGETS = {
  20_000: { megabytes: { atMost: 400 } },
  200_000: { megabytes: { atMost: 800 }, times: { atLeast: 2 } },
  1_000_000: { megabytes: { atMost: 2000 }, times: { atLeast: 3 } },
};

const USUAL_CELLS = sized(200_000);
const SAMPLES = 8;

/** The only recipe of 0.1.0, which therefore has no such flag. */
const RELEASED_RECIPE = ["--recipe", "scanpy"];

/** The percentage of the rare cells that one cluster must hold, and that they must be of it. */
const OWN_CLUSTER = { atLeast: 90 };

/** Beside the default, which is 1. */
const OTHER_SEEDS = [2, 3, 4, 5];

/** Prints a run of the command, and gives its cells and what is recorded of it. */
async function measureRun(title, source, options) {
  printTitle(title);
  const { seconds, bytes, steps, longestGap, reportBytes, cells } = await runCommand(source, options);
  for (const step of [...steps, { title: "in all", seconds, bytes }]) {
    const serial = step.serial === undefined ? "" : `, ${(100 * step.serial).toFixed(0)}% serial`;
    printRow(step.title, `${step.seconds.toFixed(1).padStart(6)} s, ${(step.bytes / 1e6).toFixed(0)} MB${serial}`);
  }
  printFigure("longest gap in the progress", longestGap, { atMost: 5 }, " s");
  printFigure("size of the report", reportBytes / 1e6, { atMost: 5 }, " MB");
  const rand = cells.type && adjustedRandIndex(cells.cluster, cells.type);
  if (rand) printFigure("adjusted Rand index with the types", rand);
  const kept = steps.map(({ title, seconds, serial }) => ({ title, seconds, serial }));
  return { cells, figures: { seconds, megabytes: bytes / 1e6, rand, steps: kept } };
}

const releasedRuns = new Map();

/** The figures of 0.1.0 on a source. Parts that have the same rival share one run of it. */
async function measureRelease(source, threads) {
  const title = `${basename(source)} with --threads ${threads}, by 0.1.0`;
  const key = `${threads} ${source}`;
  if (!releasedRuns.has(key)) {
    releasedRuns.set(key, (await measureRun(title, source, { threads, checkout: RELEASE })).figures);
  }
  return releasedRuns.get(key);
}

/**
 * Races both versions on a source, and gives our cells. `withSteps` puts the run in the table of steps. `releasedSource`
 * stands in for a source that 0.1.0 cannot read.
 */
async function raceOn(work, source, options = {}) {
  const { threads = 2, flags = RELEASED_RECIPE, releasedSource = source, profile, targets = {}, withSteps } = options;
  const before = RELEASE && (await measureRelease(releasedSource, threads));
  const { cells, figures } = await measureRun(work, source, { threads, flags, profile });
  printFigure("peak resident memory", figures.megabytes, targets.megabytes, " MB");
  if (before) printFigure("times faster than 0.1.0", before.seconds / figures.seconds, targets.times);
  record({ work, ...figures, released: before, targets, withSteps });
  return cells;
}

function raceSize(cells) {
  const targets = TARGETS[cells];
  return raceOn(`${counted(sized(cells))} cells`, syntheticCounts(sized(cells)), {
    targets,
    withSteps: Boolean(targets?.times),
  });
}

/** The percentage of the planted barcodes that `isChosen` picks which the analysis has left out. */
function percentRemoved(planted, kept, isChosen) {
  const count = (truth) => truth.barcode.filter((_, row) => isChosen(truth, row)).length;
  return 100 * (1 - count(kept) / count(planted));
}

function hasOwnCluster(cells) {
  const { recall, purity } = rareCluster(cells);
  printRow("rare cells in one cluster; of it", `${(100 * recall).toFixed(1)}%; ${(100 * purity).toFixed(1)}%`);
  return meets(100 * Math.min(recall, purity), OWN_CLUSTER);
}

const PARTS = {
  async study() {
    const folder = syntheticCounts(USUAL_CELLS, `samples=${SAMPLES}`, "doublets");
    const work = `${counted(USUAL_CELLS)} cells in ${SAMPLES} samples, default recipe`;
    const cells = await raceOn(work, join(folder, "samples.csv"), {
      flags: [],
      releasedSource: RELEASE && syntheticCounts(USUAL_CELLS),
      targets: { times: { atLeast: 1 } },
    });
    const planted = readTruth(folder);
    const kinds = {
      "planted doublets": ({ partner }, row) => partner[row] !== "",
      "doublets of two types": ({ partner, type }, row) => partner[row] !== "" && partner[row] !== type[row],
      "healthy single cells": ({ partner, damaged }, row) => partner[row] === "" && damaged[row] === "0",
    };
    for (const [kind, isChosen] of Object.entries(kinds)) {
      recordFigure(`study: ${kind} that are left out`, percentRemoved(planted, cells, isChosen), undefined, "%");
    }
  },
  async structure() {
    const work = `${counted(USUAL_CELLS)} cells with a gradient and a rare type`;
    const source = syntheticCounts(USUAL_CELLS, "gradient", "rare");
    const cells = await raceOn(work, source, { flags: [] });
    const { onMap, inComponents, ordered } = gradientOrder(cells);
    recordFigure("gradient: correlation with the neighbours in the components", inComponents);
    recordFigure("gradient: the same on the map", onMap);
    recordFigure("gradient: stretches that lie in order on the map", 100 * ordered, { atLeast: 90 }, "%");
    const { recall, purity } = rareCluster(cells);
    recordFigure("rare cells: share of them in one cluster", 100 * recall, OWN_CLUSTER, "%");
    recordFigure("rare cells: their share of that cluster", 100 * purity, OWN_CLUSTER, "%");

    let found = Number(hasOwnCluster(cells));
    for (const seed of OTHER_SEEDS) {
      const flags = ["--seed", `${seed}`, "--embedding", "none", "--marker-genes", "0"];
      found += Number(hasOwnCluster((await runCommand(source, { threads: 2, flags })).cells));
    }
    const seeds = OTHER_SEEDS.length + 1;
    recordFigure(`rare cells: seeds of ${seeds} that give them their own cluster`, found, { atLeast: seeds });
  },
  serial() {
    const options = { threads: 1, profile: true, withSteps: true };
    return raceOn(`${counted(USUAL_CELLS)} cells on one thread`, syntheticCounts(USUAL_CELLS), options);
  },
  async sources() {
    for (const path of process.env.SOURCES?.split(delimiter) ?? []) await raceOn(`\`${basename(path)}\``, path);
  },
};

const parts = process.argv.length > 2 ? process.argv.slice(2) : [...Object.keys(TARGETS), ...Object.keys(PARTS)];
if (!parts.every((part) => Object.hasOwn(PARTS, part) || /^[1-9]\d*$/.test(part))) {
  console.error(
    `A part is a number of cells or one of ${Object.keys(PARTS).join(", ")}, as in scale:200000,structure.`,
  );
  process.exit(2);
}
for (const part of parts) await (PARTS[part] ? PARTS[part]() : raceSize(Number(part)));
