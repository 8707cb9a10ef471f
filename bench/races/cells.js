// The whole single-cell recipe, from a gzipped 10x folder to clusters, markers and a map. Each run is a fresh process, so that
// its time includes starting up and its peak memory is its own.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { syntheticCounts } from "../cells/counts.js";
import { adjustedRandIndex } from "../library.js";
import { counted, printRow, printTitle, raceNative, recordFigure, recordRace, sized, useAllThreads } from "../race.js";

const CELLS = sized(10_000);

/** The adjusted Rand index that the clusters must have with the true types. */
const LEAST_AGREEMENT = 0.8;

const bench = join(import.meta.dirname, "..");
const folder = syntheticCounts(CELLS);

function runScript(script, ...parameters) {
  const options = { encoding: "utf8", maxBuffer: Infinity, stdio: ["ignore", "pipe", "inherit"] };
  return execFileSync(process.execPath, [join(bench, script), ...parameters], options);
}

const lines = readFileSync(join(folder, "truth.tsv"), "utf8").split("\n");
const typeOf = new Map(lines.map((line) => line.split("\t", 2)));

function contest(name, script, threads, ...parameters) {
  const run = JSON.parse(runScript(`cells/${script}.js`, folder, String(threads), ...parameters));
  const agreement = adjustedRandIndex(
    run.cluster,
    run.cellNames.map((cell) => typeOf.get(cell)),
  );
  if (agreement < LEAST_AGREEMENT) throw new Error(`${name} misses the cell types (Rand index ${agreement})`);
  printRow(
    `${name}, threads: ${threads}`,
    `${run.total.toPrecision(3)} s, ${Math.round(run.megabytes)} MB, Rand index ${agreement.toFixed(2)}`,
  );
  for (const [step, seconds] of Object.entries(run.seconds)) printRow(`  ${step}`, `${seconds.toFixed(2)} s`);
  return run;
}

const allThreads = await useAllThreads();
const onOneAndAll = (name, script, ...parameters) =>
  [1, allThreads].map((threads) => contest(name, script, threads, ...parameters));

function timesOf(runs, secondsOf = ({ total }) => total) {
  const [seconds, onAllThreads] = runs.map(secondsOf);
  return { seconds, onAllThreads };
}

const mapped = `${counted(CELLS)} cells, file to markers and t-SNE`;
printTitle(mapped);
const ours = onOneAndAll("eigengene", "eigengene", "tsne");
const theirs = onOneAndAll("scran.js", "scran");
if (ours[0].cellNames.join() !== theirs[0].cellNames.join()) throw new Error("scran.js keeps other cells");
recordRace({ work: mapped, headline: true, ...timesOf(ours), peers: [{ name: "scran.js", ...timesOf(theirs) }] });
recordFigure(`peak memory of eigengene on ${counted(CELLS)} cells, all threads`, ours[1].megabytes, undefined, " MB");
recordFigure("the same of scran.js", theirs[1].megabytes, undefined, " MB");

const unmapped = `${counted(CELLS)} cells, file to markers`;
printTitle(unmapped);
const oursUnmapped = onOneAndAll("eigengene", "eigengene", "none");
const native = await raceNative(oursUnmapped[0].cluster, allThreads, {
  name: "scanpy",
  job: "cells",
  inputs: { folder },
  agree: (own, other) => adjustedRandIndex(own, other) >= LEAST_AGREEMENT,
});
recordRace({
  work: unmapped,
  headline: true,
  ...timesOf(oursUnmapped),
  // The map is scran.js's last step and nothing before it is for the map's sake, so one run serves both races.
  peers: [{ name: "scran.js", ...timesOf(theirs, ({ total, seconds }) => total - seconds.tsne) }],
  native: native?.times,
});
