// `eigengene cells` on a study that it sketches: its files, and its checkpoints.
import {
  appendFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, expect, test } from "vitest";
import { analyzeCells, openCells } from "../../src/cells.js";
import { CheckpointFolder } from "../../src/cli/cells/large/checkpoints.js";
import { readAnnotations, readTable } from "../../src/io.js";
import { largestDifference } from "../support/checks.js";
import { runCommand } from "../support/command.js";
import { COMMAND, runNode } from "../support/processes.js";
import { QUICK, resultsIn, writeStudy } from "../support/written-study.js";

const cwd = writeStudy();
const FLAGS = ["cells", "samples.csv", ...QUICK, "--sketch-cells", "400", "--h5ad"];
const run = (out, more = "") => runCommand(`${FLAGS.join(" ")} --out ${out} ${more}`, { cwd });
const checkpointsOf = (out) => join(cwd, out, "eigengene-checkpoints");

const isClaim = (name) => name.startsWith(".eigengene-");

/** Has the command send itself a signal as it says that a step is done. */
function runUntil(title, signal, out) {
  const hook = join(cwd, `${out}.mjs`);
  const ending = `if (line.startsWith(${JSON.stringify(title)}) && line.includes("done")) process.kill(process.pid, "${signal}")`;
  writeFileSync(hook, `const say = console.error; console.error = (line) => { say(line); ${ending}; };`);
  return runNode(["--import", pathToFileURL(hook).href, COMMAND, ...FLAGS, "--out", out], { cwd });
}

/** A copy of what the killed run has left. */
function leftOver(out) {
  cpSync(join(cwd, "killed"), join(cwd, out), { recursive: true });
  return out;
}

let whole;
beforeAll(async () => {
  const [, killed] = await Promise.all([run("whole"), runUntil("Clustering", "SIGKILL", "killed")]);
  expect(killed.signal).toBe("SIGKILL");
  whole = resultsIn(join(cwd, "whole"));
});

test("the files have every cell as the library gives it, mark the sketch and say so", async () => {
  const options = { minGenes: 50, variableGenes: 150, components: 8, maxIter: 30, sketchCells: 400 };
  const analysis = await analyzeCells(join(cwd, "samples.csv"), options);
  const table = (name) => readTable(join(cwd, "whole", name));
  const cells = await table("cells.csv");
  expect(cells.barcode).toEqual(analysis.cellNames);
  expect(Array.from(cells.sketched, Number)).toEqual([...analysis.sketched]);
  expect([...cells.cluster]).toEqual([...analysis.clusters.cluster]);
  for (const [name, { scores }] of Object.entries({
    "pca.csv": analysis.pca,
    "integrated.csv": analysis.integration,
  })) {
    const last = scores.data.filter((_, at) => at % 8 === 7);
    expect(largestDifference((await table(name)).PC8, last)).toBeLessThan(1e-6);
  }
  expect(readFileSync(join(cwd, "whole/report.html"), "utf8")).toContain("in a sketch of 400 cells");
  expect(whole.names).not.toContain("eigengene-checkpoints");

  const saved = await readAnnotations(join(cwd, "whole/cells.h5ad"));
  expect(saved.cellNames).toEqual(cells.barcode.map((barcode, row) => `${barcode}_${cells.sample[row]}`));
  expect(saved.embeddings.X_pca_harmony.data).toEqual(analysis.integration.scores.data.map(Math.fround));
});

test("the saved study has its clusters, its markers and its samples, and takes questions", async () => {
  await using cells = await openCells(join(cwd, "whole/cells.h5ad"));
  expect(Object.keys(cells.results())).toEqual(["cluster", "markers"]);
  expect(cells.warnings).toEqual([]);
  expect(cells.notes.join()).toContain("a sketch of 400 cells");
  expect(Object.keys(await cells.columns())).toEqual(expect.arrayContaining(["cluster", "condition", "sketched"]));
  expect(await cells.markers()).toEqual(cells.results().markers);
  expect((await runCommand("genes whole/cells.h5ad G12", { cwd })).status).toBe(0);
});

test("an analysis of the saved study has no trace of the earlier sketch", async () => {
  const { stderr } = await runCommand(`cells whole/cells.h5ad ${QUICK.join(" ")} --h5ad --out again`, { cwd });
  expect(stderr).not.toContain("sketch");
  expect((await readAnnotations(join(cwd, "again/cells.h5ad"))).cellData).not.toHaveProperty("sketched");
});

test("an error that would come again leaves no checkpoints", async () => {
  const { status, stderr } = await run("refused", "--min-counts 1e9");
  expect([status, stderr.includes("resume"), existsSync(checkpointsOf("refused"))]).toEqual([1, false, false]);
});

test("a user's own files among the checkpoints stay", async () => {
  const out = leftOver("mixed");
  mkdirSync(join(checkpointsOf(out), "mine"));
  expect((await run(out)).status).toBe(0);
  expect(readdirSync(checkpointsOf(out))).toEqual(["mine", "run.sha256"]);
});

test("a killed run goes on from its last step, with any threads, to the same bits", async () => {
  const out = leftOver("resumed");
  expect(readdirSync(checkpointsOf(out))).toContain("cluster.step");
  const { stderr } = await run(out, "--threads 1");
  expect(stderr).toContain("Resuming from the checkpoints in resumed/eigengene-checkpoints");
  expect(resultsIn(join(cwd, out))).toEqual(whole);
});

test("Ctrl-C before the cluster is reached keeps the checkpoints, whatever the script for Python prints", async () => {
  const out = leftOver("unreached");
  writeFileSync(join(cwd, "python"), "#!/bin/sh\necho Loading modules\nkill -INT $PPID\nexec sleep 60\n", {
    mode: 0o755,
  });
  const flags = ["--out", out, "--scheduler", "tcp://127.0.0.1:1", "--python", "./python"];
  const { signal, stderr } = await runNode([COMMAND, ...FLAGS, ...flags], { cwd });
  expect([signal, stderr]).toEqual(["SIGINT", expect.stringContaining("The same command will resume")]);
  expect(readdirSync(checkpointsOf(out))).toContain("cluster.step");
});

test("a run that is told to end says that it can go on, and does", async () => {
  const { signal, stderr } = await runUntil("Filtering", "SIGTERM", "ended");
  expect([signal, stderr]).toEqual(["SIGTERM", expect.stringContaining("The same command will resume")]);
  expect((await run("ended")).stderr).toContain("Resuming");
  expect(resultsIn(join(cwd, "ended"))).toEqual(whole);
});

test("other options discard the checkpoints, but a mistake in them does not", async () => {
  const out = leftOver("other");
  expect((await run(out, "--resolution -1")).status).toBe(1);
  expect(readdirSync(checkpointsOf(out))).toEqual(
    readdirSync(checkpointsOf("killed")).filter((name) => !isClaim(name)),
  );
  expect((await run(out, "--seed 2")).stderr).not.toContain("Resuming");
  expect(resultsIn(join(cwd, out)).files).not.toEqual(whole.files);
  expect(existsSync(checkpointsOf(out))).toBe(false);
});

test("damaged checkpoints are refused, with the way out", async () => {
  const out = leftOver("damaged");
  truncateSync(join(checkpointsOf(out), "filter.step"), 100);
  expect((await run(out)).stderr).toMatch(/checkpoints in .* cannot be used.*Delete that folder/);
});

test("a folder of that name with other files is left alone", async () => {
  mkdirSync(checkpointsOf("own"), { recursive: true });
  writeFileSync(join(checkpointsOf("own"), "notes.txt"), "mine");
  expect((await run("own")).stderr).toContain("holds other files");
  expect(readdirSync(checkpointsOf("own"))).toEqual(["notes.txt"]);
});

test("a folder that a run is using is refused to others, and one that started earlier leaves its checkpoints", async () => {
  const [earlier, alsoLarge, live] = ["a", "b", "c"].map((key) => new CheckpointFolder(join(cwd, "busy"), key));
  live.begin();
  const names = readdirSync(checkpointsOf("busy"));
  expect(await run("busy")).toMatchObject({ status: 1, stderr: expect.stringContaining("in use by another run") });
  expect(() => alsoLarge.begin()).toThrow(/in use by another run/);
  earlier.remove();
  expect(readdirSync(checkpointsOf("busy"))).toEqual(names);
  live.close();
  expect(existsSync(checkpointsOf("busy"))).toBe(false);
});

test("a run on another machine holds the folder until it has been silent for two minutes", async () => {
  const claim = join(checkpointsOf(leftOver("elsewhere")), ".eigengene-00000000-1-1-abcdef");
  mkdirSync(claim);
  expect((await run("elsewhere")).stderr).toContain("in use by another run");
  utimesSync(claim, new Date(), new Date(Date.now() - 121_000));
  expect(await run("elsewhere")).toMatchObject({ status: 0, stderr: expect.stringContaining("Resuming") });
});

// It is the last, since it changes the study.
test("a change in any file of a sample discards the checkpoints", async () => {
  const out = leftOver("changed");
  appendFileSync(join(cwd, "counts/a b/matrix.mtx"), "\n");
  expect(await run(out)).toMatchObject({ status: 0, stderr: expect.not.stringContaining("Resuming") });
});
