// Studies beyond one heap: how well a sketch agrees with the full run, ten million cells, and the passes on Dask.
// Usage: npm run bench -- beyond[:PART,...], where a part is "sketch", "atlas" or "dask". The last needs Dask in PYTHON.
import { join } from "node:path";
import { syntheticCounts } from "../cells/counts.js";
import { adjustedRandIndex } from "../library.js";
import { counted, printRow, printTitle, recordFigure, sized } from "../race.js";
import { record } from "../record.js";
import { runCommand } from "../scale/command.js";
import { PYTHON, withCluster } from "../scale/dask.js";
import { rareCluster } from "../scale/structure.js";

const SEEDS = [1, 2, 3];

/** About 200 genes a cell, so the usual limit would leave out half of them. */
const SHALLOW = ["--min-genes", "50"];

const shallowStudy = (cells) =>
  join(syntheticCounts(sized(cells), "samples=50", "detected=0.01", "rare"), "samples.csv");

/** The steps that are mostly passes over the counts. */
const PASSES = /^(Reading|Filtering|Finding doublets|Selecting|Principal|Choosing|Projecting|Marker)/;

const secondsOf = (steps) => steps.reduce((sum, { seconds }) => sum + seconds, 0);

async function measureRun(title, source, flags) {
  printTitle(title);
  const run = await runCommand(source, { threads: 2, flags: [...SHALLOW, ...flags], withCells: false });
  for (const { title, seconds, bytes } of run.steps)
    printRow(title, `${seconds.toFixed(1)} s, ${(bytes / 1e6).toFixed(0)} MB`);
  return run;
}

const PARTS = {
  async sketch() {
    const cells = sized(200_000);
    const sources = {
      "one sample": syntheticCounts(cells, "gradient", "rare"),
      "8 samples": join(syntheticCounts(cells, "samples=8", "doublets", "rare"), "samples.csv"),
    };
    for (const [name, source] of Object.entries(sources)) {
      const run = async (...more) => {
        const flags = ["--embedding", "none", "--marker-genes", "0", ...more.map(String)];
        return (await runCommand(source, { threads: 2, flags })).cells;
      };
      const worst = { rand: 1, recall: 1, purity: 1 };
      for (const seed of SEEDS) {
        const [full, sketched] = [await run("--seed", seed), await run("--seed", seed, "--sketch-cells", cells / 10)];
        const found = { rand: adjustedRandIndex(full.cluster, sketched.cluster), ...rareCluster(sketched) };
        for (const figure of Object.keys(worst)) worst[figure] = Math.min(worst[figure], found[figure]);
      }
      recordFigure(`${name}: Rand index of the sketch's clusters with the full run's`, worst.rand, { atLeast: 0.95 });
      recordFigure(`${name}: share of the rare cells in one cluster`, 100 * worst.recall, undefined, "%");
      recordFigure(`${name}: their share of that cluster`, 100 * worst.purity, undefined, "%");
    }
  },

  async atlas() {
    const [few, many] = [1_000_000, 10_000_000].map(sized).map(counted);
    const million = await measureRun(`${few} cells`, shallowStudy(1_000_000), ["--h5ad"]);
    const atlas = await measureRun(`${many} cells`, shallowStudy(10_000_000), ["--h5ad"]);
    record({
      work: `${many} cells`,
      costs: atlas.steps.map(({ title, seconds, bytes, disk }) => ({ title, seconds, bytes, disk })),
    });
    recordFigure(`${many} cells: peak memory`, atlas.bytes / 1e9, { atMost: 3.5 }, " GB");
    recordFigure(`${many} cells: time`, atlas.seconds, undefined, " s");
    recordFigure(`${many} cells: times as long as ${few}`, atlas.seconds / million.seconds, { atMost: 11 });
  },

  async dask() {
    const source = shallowStudy(1_000_000);
    const flags = ["--sketch-cells", `${sized(100_000)}`];
    const alone = await measureRun("one process", source, flags);
    const shared = await withCluster((address) =>
      measureRun("two workers", source, [...flags, "--scheduler", address, "--python", PYTHON]),
    );
    const differing = Object.keys(alone.files).filter(
      (name) => name.endsWith(".csv") && alone.files[name] !== shared.files[name],
    );
    recordFigure("Dask: tables that differ from one process's", differing.length, { atMost: 0 });
    const [passesAlone, passesShared] = [alone, shared].map(({ steps }) =>
      secondsOf(steps.filter(({ title }) => PASSES.test(title))),
    );
    recordFigure("Dask: the passes take so many times as long", passesShared / passesAlone, { atMost: 1.3 });
    recordFigure("Dask: the whole run takes so many times as long", shared.seconds / alone.seconds);
  },
};

const parts = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
if (!parts.every((part) => Object.hasOwn(PARTS, part))) {
  console.error(`A part is one of ${Object.keys(PARTS).join(", ")}, as in beyond:sketch,dask.`);
  process.exit(2);
}
for (const part of parts) await PARTS[part]();
