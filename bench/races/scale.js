// The `eigengene cells` command on ever more cells, and with RELEASE set, that of version 0.1.0 beside it.
// Usage: npm run bench -- scale[:PART,...], where a part is a number of cells, "structure", "serial" or "sources". The
// last runs on the paths in SOURCES, which are parted as those in PATH are.
import { basename, delimiter } from "node:path";
import { syntheticCounts } from "../cells/counts.js";
import { adjustedRandIndex } from "../library.js";
import { counted, printFigure, printRow, printTitle, recordFigure, sized } from "../race.js";
import { record } from "../record.js";
import { RELEASE } from "../release.js";
import { runCommand } from "../scale/command.js";
import { gradientOrder, rareCluster } from "../scale/structure.js";

const TARGETS = {
  20_000: { megabytes: { atMost: 400 } },
  200_000: { megabytes: { atMost: 800 }, times: { atLeast: 2 } },
  1_000_000: { megabytes: { atMost: 2000 }, times: { atLeast: 3 } },
};

const USUAL_CELLS = sized(200_000);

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

/** Races both versions on a source, and gives our cells. `withSteps` puts the run in the table of steps. */
async function raceOn(work, source, { threads = 2, profile, targets = {}, withSteps } = {}) {
  const before = RELEASE && (await measureRun(`${work}, by 0.1.0`, source, { threads, checkout: RELEASE }));
  const { cells, figures } = await measureRun(work, source, { threads, profile });
  printFigure("peak resident memory", figures.megabytes, targets.megabytes, " MB");
  if (before) printFigure("times faster than 0.1.0", before.figures.seconds / figures.seconds, targets.times);
  record({ work, ...figures, released: before?.figures, targets, withSteps });
  return cells;
}

function raceSize(cells) {
  const targets = TARGETS[cells];
  return raceOn(`${counted(sized(cells))} cells`, syntheticCounts(sized(cells)), {
    targets,
    withSteps: Boolean(targets?.times),
  });
}

const PARTS = {
  async structure() {
    const work = `${counted(USUAL_CELLS)} cells with a gradient and a rare type`;
    const cells = await raceOn(work, syntheticCounts(USUAL_CELLS, "gradient", "rare"));
    const { onMap, inComponents, ordered } = gradientOrder(cells);
    recordFigure("gradient: correlation with the neighbours in the components", inComponents);
    recordFigure("gradient: the same on the map", onMap);
    recordFigure("gradient: stretches that lie in order on the map", 100 * ordered, { atLeast: 90 }, "%");
    const { recall, purity } = rareCluster(cells);
    recordFigure("rare cells: share of them in one cluster", 100 * recall, { atLeast: 90 }, "%");
    recordFigure("rare cells: their share of that cluster", 100 * purity, { atLeast: 90 }, "%");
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
