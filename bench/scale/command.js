// Runs the real `eigengene cells` in a process of its own, and reads what it wrote.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { readColumns, readTruth } from "../cells/counts.js";
import { builtFile } from "../release.js";
import { withSerialShares } from "./serial.js";

const BUILD = join(import.meta.dirname, "..", "..", "build");
const WATCHER = new URL("watch-memory.js", import.meta.url).href;

/** cells.csv, with the columns of any truth.tsv for the same cells, and with their components if there is a gradient. */
function readCells(out, source) {
  const folder = source.endsWith(".csv") ? dirname(source) : source;
  const cells = readColumns(join(out, "cells.csv"), ",");
  if (!existsSync(join(folder, "truth.tsv"))) return cells;
  Object.assign(cells, readTruth(folder, cells.barcode));
  if (cells.position) {
    const lines = readFileSync(join(out, "pca.csv"), "utf8").split("\n").slice(1, -1);
    cells.components = lines.map((line) => line.split(",").slice(1).map(Number));
  }
  return cells;
}

/** The seconds and peak bytes of the run and of each of its `steps`, and its longest silence. */
async function follow(lines) {
  const run = { seconds: 0, bytes: 0, longestGap: 0, steps: [] };
  let step = { began: 0, bytes: 0, disk: 0 };
  for await (const text of lines) {
    if (!text.startsWith("{")) throw new Error(`eigengene cells printed: ${text}`);
    const { line, bytes, disk, seconds, microseconds } = JSON.parse(text);
    const [title, state] = line.split(/ {2,}/);
    run.longestGap = Math.max(run.longestGap, seconds - run.seconds);
    Object.assign(run, { seconds, bytes: Math.max(run.bytes, bytes) });
    step.bytes = Math.max(step.bytes, bytes);
    step.disk = Math.max(step.disk, disk);
    if (!state?.startsWith("done in")) continue;
    run.steps.push({ title, seconds: seconds - step.began, bytes: step.bytes, disk: step.disk, ended: microseconds });
    step = { began: seconds, bytes: 0, disk: 0 };
  }
  return run;
}

/** Runs the command of a built `checkout`, by default this one. With `profile`, each step gets its `serial` share. */
export async function runCommand(source, { checkout, threads, profile, flags = [], withCells = true }) {
  const scratch = mkdtempSync(join(BUILD, "scale-"));
  const [out, profilePath] = [join(scratch, "out"), join(scratch, "profile")];
  const profiling = ["--cpu-prof", "--cpu-prof-interval=5000", `--cpu-prof-dir=${scratch}`, "--cpu-prof-name=profile"];
  const node = ["--import", WATCHER, ...(profile ? profiling : [])];
  const command = [builtFile("cli/main.js", checkout), "cells", source, "--out", out, "--threads", `${threads}`];
  const child = spawn(process.execPath, [...node, ...command, ...flags], { stdio: ["ignore", "ignore", "pipe"] });
  try {
    const [run, [status]] = await Promise.all([follow(createInterface(child.stderr)), once(child, "close")]);
    if (status !== 0) throw new Error(`eigengene cells ended with status ${status}`);
    const steps = profile ? withSerialShares(run.steps, JSON.parse(readFileSync(profilePath, "utf8"))) : run.steps;
    const { files } = JSON.parse(readFileSync(join(out, "run.json"), "utf8"));
    const reportBytes = statSync(join(out, "report.html")).size;
    return { ...run, steps, files, reportBytes, cells: withCells ? readCells(out, source) : undefined };
  } finally {
    child.kill();
    rmSync(scratch, { recursive: true, force: true });
  }
}
