// Usage: npm run bench [-- [--chromium] [--trial] NAME[:PART,...]...].
// Each race in races/ gets a process of its own, so that none warms or burdens another.
// The rows that it records go to results/, and from there into the docs; --docs does only that last step.
// With --trial the races are small and brief, and all that they write goes to build/trial/.
// All of them run, and the exit code is 1 if any has failed or missed a target.
import { fork, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { MISSED } from "./record.js";
import { writePages } from "./report/pages.js";
import { describeMachine, MACHINE, writeResults } from "./results.js";

const folder = import.meta.dirname;

/** These take gigabytes of disk and many minutes, so they run only by name. */
const LONG_RACES = ["beyond", "cells-worker", "scale"];

/** These need nothing of Node's, so they can run in a page too. */
const KERNEL_RACES = ["matmul", "svd", "eigen", "dist", "hclust", "kmeans", "glm", "genes"];

const flag = { type: "boolean" };
const options = { chromium: flag, trial: flag, docs: flag };
const { values, positionals } = parseArgs({ options, allowPositionals: true });
if (values.docs) {
  writePages();
  process.exit();
}

const trialDocs = values.trial ? join(folder, "../build/trial") : undefined;
const trialResults = trialDocs && join(trialDocs, "results");
if (trialDocs) {
  process.env.BENCH_TRIAL = "1";
  for (const name of ["images", "guides"]) mkdirSync(join(trialDocs, name), { recursive: true });
}

const races = values.chromium ? KERNEL_RACES : readdirSync(join(folder, "races")).map((file) => basename(file, ".js"));
const asked = positionals.length > 0 ? positionals : races.filter((name) => !LONG_RACES.includes(name));
const chosen = asked.map((race) => race.split(/[:,]/));

const unknown = chosen.find(([name]) => !races.includes(name))?.[0];
if (unknown) {
  console.error(`There is no race "${unknown}". The races are ${races.join(", ")}.`);
  process.exit(2);
}
if (!existsSync(join(folder, "node_modules"))) {
  spawnSync("npm ci --ignore-scripts", { cwd: folder, shell: true, stdio: "inherit" });
}

console.log(describeMachine(MACHINE));
const misses = [];
for (const [name, ...parts] of chosen) {
  const race = values.chromium
    ? fork(join(folder, "chromium.js"), [name])
    : fork(join(folder, "races", `${name}.js`), parts);
  const messages = [];
  race.on("message", (message) => messages.push(message));
  const [status, signal] = await once(race, "close");
  const rows = messages.flatMap(({ row }) => row ?? []);
  const missed = messages.flatMap(({ miss }) => miss ?? []);
  misses.push(...missed.map((miss) => `${name}: ${miss}`));
  if (status !== (missed.length > 0 ? MISSED : 0)) {
    misses.push(`${name}: failed with ${signal ?? `exit code ${status}`}, so nothing is recorded`);
  } else if (rows.length > 0) {
    writeResults(values.chromium ? `${name}-chromium` : name, rows, { isPart: parts.length > 0, folder: trialResults });
    writePages(trialResults, trialDocs);
  }
}

if (misses.length > 0) {
  console.error(`\nMissed or failed:\n${misses.map((miss) => `  ${miss}`).join("\n")}`);
  process.exitCode = 1;
}
