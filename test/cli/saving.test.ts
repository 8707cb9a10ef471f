// Runs the built command in a shell, with its redirections, pipes and limits.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, test } from "vitest";
import { createRng, matrix, rpois } from "../../src/index.js";
import { writeTable } from "../../src/io/index.js";
import { temporaryFolder } from "../support/folders.js";
import { COMMAND } from "../support/processes.js";

const RESULTS = ["cells.csv", "markers.csv", "pca.csv", "qc.csv", "report.html", "run.json"];
const CELLS = "cells --cells-in rows --min-genes 1 --components 3 --neighbors 5 --embedding none --threads 1";

const rng = createRng(1);
const names = (prefix, length) => Array.from({ length }, (_, index) => `${prefix}${index}`);
const rows = Array.from({ length: 40 }, () => [...rpois(30, { lambda: 3, rng })]);
const COUNTS = await writeTable(matrix(rows, { rowNames: names("cell", 40), colNames: names("gene", 30) }));

const parent = temporaryFolder();
let cwd;
const read = (name) => fs.readFileSync(join(cwd, name), "utf8");
const write = (name, text) => fs.writeFileSync(join(cwd, name), text);
const list = (folder) => fs.readdirSync(join(cwd, folder)).sort();

function shell(line) {
  const define = `eigengene() { "${process.execPath}" "${COMMAND}" "$@"; }; set -o pipefail`;
  return spawnSync("bash", ["-c", `${define}; ${line}`], { cwd, encoding: "utf8" });
}

/** One line, so no step has begun. */
function expectRefusal(line, message) {
  const { status, stderr } = shell(line);
  expect([status, stderr.trim().split("\n")]).toEqual([1, [expect.stringMatching(message)]]);
}

function expectSuccess(line) {
  const { status, stdout, stderr } = shell(line);
  expect(status, stderr).toBe(0);
  return stdout;
}

beforeEach(() => {
  cwd = fs.mkdtempSync(join(parent, "run-"));
  write("counts.csv", COUNTS);
});

test.each([
  `ln counts.csv cells.csv; eigengene ${CELLS} cells.csv --out .`,
  `mkdir out; ln -s ../counts.csv out/pca.csv; eigengene ${CELLS} "file://$PWD/counts.csv" --out out`,
  "eigengene pca - --out counts.csv < counts.csv",
  "eigengene pca other.csv --samples counts.csv --out counts.csv",
  "eigengene pca counts.csv --out - >> counts.csv",
])("an input is not overwritten by %s", (line) => {
  expectRefusal(line, /would overwrite the input/);
  expect(read("counts.csv")).toBe(COUNTS);
});

test.each([
  ["eigengene pca counts.csv --out a.csv > a.csv", /same file as "a.csv"/],
  ["ln -s a.csv a.svg; eigengene pca counts.csv --out a.csv --plot a.svg", /same file as "a.csv"/],
  ["eigengene pca counts.csv --out - --plot /dev/stdout", /--out takes standard output/],
])("two outputs are not one file: %s", expectRefusal);

describe("every write is checked:", () => {
  test("standard output that is cut short", () => {
    const { status, stderr } = shell("ulimit -f 1; eigengene pca counts.csv --out - > scores.csv");
    expect([status, stderr]).toEqual([1, expect.stringContaining("cannot write to standard output")]);
  });

  test("standard output on a full disk", () => {
    const { status, stderr } = shell("eigengene pca counts.csv --out - > /dev/full");
    expect([status, stderr]).toEqual([1, expect.stringContaining("cannot write to standard output")]);
  });

  test("a figure that is cut short leaves the table as it was too", () => {
    write("small.csv", "a,b\n1,2\n2,1\n4,4\n");
    write("scores.csv", "earlier");
    expectRefusal("ulimit -f 1; eigengene pca small.csv --out scores.csv --plot a.svg", /a\.svg.*file too large/);
    expect([read("scores.csv"), list(".")]).toEqual(["earlier", ["counts.csv", "scores.csv", "small.csv"]]);
  });

  test.each(["2>&1 | head -1", "2>/dev/full"])("but %s does not cost the results", (redirection) => {
    expectSuccess(`eigengene ${CELLS} counts.csv --out out ${redirection}`);
    expect(list("out")).toEqual(RESULTS);
  });
});

test("/dev/stdout is standard output, even where that is a file to add to", () => {
  write("log", "earlier\n");
  expectSuccess("eigengene pca counts.csv --out /dev/stdout >> log");
  expect(read("log")).toBe(`earlier\n${expectSuccess("eigengene pca counts.csv --out -")}`);
});

test("a second run removes the last one's cells.h5ad, unless it is the input, changed or not listed", () => {
  const again = `eigengene ${CELLS} counts.csv --out out`;
  expectSuccess(`${again} --h5ad; cp out/cells.h5ad out/run.json .`);
  expectRefusal("eigengene cells out/cells.h5ad --out out --h5ad", /would overwrite the input/);
  expectRefusal("eigengene cells out --out out --h5ad", /would overwrite the input/);
  expectRefusal("eigengene cells out/cells.h5ad --out out", /not removed since it is the input/);
  expectRefusal(`echo >> out/cells.h5ad; ${again}`, /changed after the last run/);
  write("out/run.json", JSON.stringify({ ...JSON.parse(read("run.json")), files: undefined }));
  expectRefusal(`cp cells.h5ad out; ${again}`, /no run.json there lists it/);

  expectSuccess(`cp run.json out; ${again}`);
  expect(list("out")).toEqual(RESULTS);
});

test("control and bidirectional characters are spelt out wherever a name is shown", () => {
  const [odd, spelt] = ["\u001b\u009b\u202e", "\\u001b\\u009b\\u202e"];
  write(`${odd}.csv`, COUNTS.replaceAll("gene", `g${odd}`));
  const json = expectSuccess(`eigengene pca ${odd}.csv --json --plot a.svg --plot-type biplot`);
  const printed = expectSuccess(`eigengene describe ${odd}.csv`);
  const message = shell(`eigengene describe ${odd}.tsv`).stderr;
  const summary = expectSuccess(`eigengene ${CELLS} ${odd}.csv --out ${odd}`);
  for (const text of [
    json,
    printed,
    message,
    summary,
    ...["a.svg", `${odd}/report.html`, `${odd}/run.json`].map(read),
  ]) {
    expect(text.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\p{Bidi_Control}]/u);
    expect(text).toContain(spelt);
  }
  expect(JSON.parse(json).rotation.rowNames[0]).toBe(`g${odd}0`);
});
