// Runs the real `eigengene cells` in a process of its own, and reads what it wrote.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";

const BUILD = join(import.meta.dirname, "..", "..", "build");
const WATCHER = new URL("watch-memory.js", import.meta.url).href;

/** The columns of a table without quotes, by name. */
function readColumns(path, separator) {
  const [header, ...lines] = readFileSync(path, "utf8").split("\n").slice(0, -1);
  const rows = lines.map((line) => line.split(separator));
  return Object.fromEntries(header.split(separator).map((name, column) => [name, rows.map((row) => row[column])]));
}

/** cells.csv, with the columns of truth.tsv for the same cells, and with their components if there is a gradient. */
function readCells(out, folder) {
  const cells = readColumns(join(out, "cells.csv"), ",");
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

/** Calls `onStep(title, seconds, bytes)` as each step ends. */
async function follow(lines, onStep) {
  const run = { seconds: 0, bytes: 0, longestGap: 0 };
  let stepBytes = 0;
  for await (const text of lines) {
    if (!text.startsWith("{")) throw new Error(`eigengene cells printed: ${text}`);
    const { line, bytes, seconds } = JSON.parse(text);
    const [title, state] = line.split(/ {2,}/);
    if (state === undefined) console.log(`  ${line}`);
    if (seconds - run.seconds > run.longestGap) Object.assign(run, { longestGap: seconds - run.seconds, gapIn: title });
    Object.assign(run, { seconds, bytes: Math.max(run.bytes, bytes) });
    stepBytes = Math.max(stepBytes, bytes);
    if (!state?.startsWith("done in")) continue;
    onStep(title, parseFloat(state.slice("done in".length)), stepBytes);
    stepBytes = 0;
  }
  return run;
}

export async function runCommand(folder, onStep) {
  const out = mkdtempSync(join(BUILD, "scale-"));
  const command = [join(BUILD, "node", "cli", "main.js"), "cells", folder, "--out", out, "--threads", "2"];
  const child = spawn(process.execPath, ["--import", WATCHER, ...command], { stdio: ["ignore", "ignore", "pipe"] });
  try {
    const [run, [status]] = await Promise.all([follow(createInterface(child.stderr), onStep), once(child, "close")]);
    if (status !== 0) throw new Error(`eigengene cells ended with status ${status}`);
    return { ...run, reportBytes: statSync(join(out, "report.html")).size, cells: readCells(out, folder) };
  } finally {
    child.kill();
    rmSync(out, { recursive: true, force: true });
  }
}
