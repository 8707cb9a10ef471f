// Runs the real `eigengene cells` in a process of its own, and reads what it wrote.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { builtFile } from "../release.js";
import { withSerialShares } from "./serial.js";

const BUILD = join(import.meta.dirname, "..", "..", "build");
const WATCHER = new URL("watch-memory.js", import.meta.url).href;

/** The columns of a table without quotes, by name. */
function readColumns(path, separator) {
  const [header, ...lines] = readFileSync(path, "utf8").split("\n").slice(0, -1);
  const rows = lines.map((line) => line.split(separator));
  return Object.fromEntries(header.split(separator).map((name, column) => [name, rows.map((row) => row[column])]));
}

/** cells.csv, with the columns of any truth.tsv for the same cells, and with their components if there is a gradient. */
function readCells(out, folder) {
  const cells = readColumns(join(out, "cells.csv"), ",");
  if (!existsSync(join(folder, "truth.tsv"))) return cells;
  const truth = readColumns(join(folder, "truth.tsv"), "\t");
  const rowOf = new Map(truth.barcode.map((barcode, row) => [barcode, row]));
  const rows = cells.barcode.map((barcode) => rowOf.get(barcode));
  for (const [name, column] of Object.entries(truth)) cells[name] = rows.map((row) => column[row]);
  if (truth.position) {
    const lines = readFileSync(join(out, "pca.csv"), "utf8").split("\n").slice(1, -1);
    cells.components = lines.map((line) => line.split(",").slice(1).map(Number));
  }
  return cells;
}

/** The seconds and peak bytes of the run and of each of its `steps`, and its longest silence. */
async function follow(lines) {
  const run = { seconds: 0, bytes: 0, longestGap: 0, steps: [] };
  let step = { began: 0, bytes: 0 };
  for await (const text of lines) {
    if (!text.startsWith("{")) throw new Error(`eigengene cells printed: ${text}`);
    const { line, bytes, seconds, microseconds } = JSON.parse(text);
    const [title, state] = line.split(/ {2,}/);
    run.longestGap = Math.max(run.longestGap, seconds - run.seconds);
    Object.assign(run, { seconds, bytes: Math.max(run.bytes, bytes) });
    step.bytes = Math.max(step.bytes, bytes);
    if (!state?.startsWith("done in")) continue;
    run.steps.push({ title, seconds: seconds - step.began, bytes: step.bytes, ended: microseconds });
    step = { began: seconds, bytes: 0 };
  }
  return run;
}

/** Runs the command of a built `checkout`, by default this one. With `profile`, each step gets its `serial` share. */
export async function runCommand(source, { checkout, threads, profile }) {
  const scratch = mkdtempSync(join(BUILD, "scale-"));
  const [out, profilePath] = [join(scratch, "out"), join(scratch, "profile")];
  const profiling = ["--cpu-prof", "--cpu-prof-interval=5000", `--cpu-prof-dir=${scratch}`, "--cpu-prof-name=profile"];
  const node = ["--import", WATCHER, ...(profile ? profiling : [])];
  const command = [builtFile("cli/main.js", checkout), "cells", source, "--out", out, "--threads", `${threads}`];
  const child = spawn(process.execPath, [...node, ...command], { stdio: ["ignore", "ignore", "pipe"] });
  try {
    const [run, [status]] = await Promise.all([follow(createInterface(child.stderr)), once(child, "close")]);
    if (status !== 0) throw new Error(`eigengene cells ended with status ${status}`);
    const steps = profile ? withSerialShares(run.steps, JSON.parse(readFileSync(profilePath, "utf8"))) : run.steps;
    return { ...run, steps, reportBytes: statSync(join(out, "report.html")).size, cells: readCells(out, source) };
  } finally {
    child.kill();
    rmSync(scratch, { recursive: true, force: true });
  }
}
