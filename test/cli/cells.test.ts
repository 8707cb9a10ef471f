// Runs the built command as a user does.
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { parseHTML } from "linkedom";
import { fromCSV } from "arquero";
import { beforeAll, describe, expect, test } from "vitest";
import { analyzeCells, cellSteps } from "../../src/cells/index.js";
import { flagName } from "../../src/cli/flags.js";
import { readCounts } from "../../src/io/index.js";
import { largestDifference } from "../support/checks.js";
import { temporaryFolder } from "../support/folders.js";
import { COMMAND, runNode } from "../support/processes.js";

const { version } = JSON.parse(readFileSync("package.json", "utf8"));
const EXAMPLE = resolve("examples/pbmc700");
const RESULTS = ["cells.csv", "markers.csv", "pca.csv", "qc.csv", "report.html", "run.json"];
const QUICK = ["--embedding", "none", "--components", "3"];

const cwd = temporaryFolder();
const read = (...path) => readFileSync(join(cwd, ...path), "utf8");
const list = (folder) => readdirSync(join(cwd, folder)).sort();
const readCsv = (...path) => fromCSV(read(...path), { autoType: false }).objects();

const eigengene = (parameters, onLog) => runNode([COMMAND, ...parameters], { cwd, onLog });

/** A copy of the example, with the text of some of its files changed. */
function editedExample(name, edits) {
  cpSync(EXAMPLE, join(cwd, name), { recursive: true });
  for (const [file, edit] of Object.entries(edits)) {
    const path = join(cwd, name, `${file}.gz`);
    writeFileSync(path, gzipSync(edit(gunzipSync(readFileSync(path)).toString())));
  }
  return name;
}

/** A folder with earlier results and a file of the user's, and a check that they are still all that it holds. */
function earlierResults(folder) {
  const names = [...RESULTS, "notes.txt"].sort();
  mkdirSync(join(cwd, folder));
  for (const name of names) writeFileSync(join(cwd, folder, name), "earlier");
  return () =>
    expect(list(folder).map((name) => [name, read(folder, name)])).toEqual(names.map((name) => [name, "earlier"]));
}

describe("a run", () => {
  const options = { minGenes: 230, maxPercentMito: 5, mitoGenes: ["CD52", "MT-ND3"], components: 12, k: 7, seed: -3 };
  const flags = "--min-genes 230 --max-percent-mito 5 --mito-genes CD52,MT-ND3 --components 12 --k 7 --seed -3";
  let run, expected;
  beforeAll(async () => {
    earlierResults("run");
    run = await eigengene(["cells", EXAMPLE, "--out", "run", "--threads", "3", ...flags.split(" ")]);
    expected = await analyzeCells(EXAMPLE, options);
  });

  test("says where the report is, and logs its steps in plain lines", () => {
    expect(run.status).toBe(0);
    expect(run.stdout).toContain(join("run", "report.html"));
    expect(run.stderr).toMatch(/^Reading counts +done in [\d.]+ s\n.*t-SNE.*Writing results/s);
    expect(run.stderr.replaceAll("\n", "")).not.toMatch(/\p{Cc}/u);
  });

  test("replaces earlier results and touches nothing else", () => {
    expect(list("run")).toEqual([...RESULTS, "notes.txt"].sort());
    expect(read("run", "notes.txt")).toBe("earlier");
  });

  test("writes the library's numbers", () => {
    const { cellNames, qc, clusters, tsne, pca } = expected;
    const numbers = [];
    for (const cell of cellNames.keys()) {
      numbers.push(qc.totalCounts[cell], qc.genesDetected[cell], qc.percentMito[cell]);
      numbers.push(clusters.cluster[cell], ...tsne.embedding.data.subarray(2 * cell, 2 * cell + 2));
    }
    expect(read("run", "cells.csv")).toMatch(
      /^barcode,total_counts,genes_detected,percent_mito,cluster,tsne_1,tsne_2\n/,
    );
    expect(read("run", "pca.csv")).toMatch(/^barcode,PC1,PC2,.*,PC12\n/);
    for (const [name, values] of [
      ["cells.csv", numbers],
      ["pca.csv", pca.scores.data],
    ]) {
      const rows = readCsv("run", name);
      expect(rows.map((row) => row.barcode)).toEqual(cellNames);
      expect(
        largestDifference(
          rows.flatMap((row) => Object.values(row).slice(1).map(Number)),
          values,
        ),
      ).toBeLessThan(1e-6);
    }
  });

  test("writes the markers with small p-values intact, and reports the best", () => {
    const { table } = expected.markers;
    const rows = readCsv("run", "markers.csv");
    expect(read("run", "markers.csv")).toMatch(/^cluster,gene,score,log2_fold_change,p_value,p_adj,/);
    expect(rows.map(({ cluster, gene }) => [cluster, gene])).toEqual(
      table.gene.map((gene, row) => [table.group[row], gene]),
    );
    expect(
      largestDifference(
        rows.map((row) => Math.log10(row.p_adj)),
        table.log10PAdj,
      ),
    ).toBeLessThan(1e-5);
    const { document } = parseHTML(read("run", "report.html"));
    expect(document.querySelector(".stacked tbody b em").textContent).toBe(table.gene[0]);
    expect(document.querySelector(".stacked svg").textContent).toContain(table.gene[0]);
  });

  test("records what it did", () => {
    expect(JSON.parse(read("run", "run.json"))).toMatchObject({
      cells: expected.cellNames.length,
      genes: expected.geneNames.length,
      variableGenes: expected.variableGenes,
      pcaVariance: [...expected.pca.variance],
      seconds: { read: expect.any(Number), tsne: expect.any(Number) },
      threads: 3,
      options,
      version,
    });
  });

  test("reports each cluster on the map and in the table, and the cut-offs", () => {
    const { document } = parseHTML(read("run", "report.html"));
    const texts = (selector) => [...document.querySelectorAll(selector)].map((element) => element.textContent);
    expect(texts(".group-labels text").sort()).toEqual(["0", "1", "2", "3", "4", "5", "6"]);
    expect(texts(".wide-first tbody th + td").map(Number)).toEqual([...expected.clusters.size]);
    expect(texts("text")).toEqual(expect.arrayContaining(["at least 230", "at most 5"]));
  });
});

test("--embedding both writes and draws both maps, of Leiden's clusters", async () => {
  await eigengene([
    "cells",
    EXAMPLE,
    ..."--out both --embedding both --max-iter 20 --epochs 20 --marker-genes 0 --target-sum 5000".split(" "),
  ]);
  expect(read("both", "cells.csv")).toMatch(/^barcode,.*,cluster,tsne_1,tsne_2,umap_1,umap_2\n/);
  expect(read("both", "report.html")).toMatch(/Leiden found \d+ clusters.*t-SNE map of.*UMAP map of/s);
  expect(read("both", "report.html")).toContain("scaled to 5,000 counts");
  expect(readCsv("both", "markers.csv")).toEqual([]);
});

test("names from files stay text, in the tables and in the report", async () => {
  const names = ["=1+1", "@SUM(A1)", 'a,"b"', "-2"];
  const source = editedExample("<i>&", {
    "barcodes.tsv": (text) => [...names, ...text.split("\n").slice(names.length)].join("\n"),
    "features.tsv": (text) => text.replace(/^(.*?)\t(.*?)\t/gm, "$1\t<i>$2</i>\t"),
  });
  expect((await eigengene(["cells", source, "--out", "new/nested", "--min-genes", "0", ...QUICK])).status).toBe(0);
  for (const table of ["cells.csv", "pca.csv"]) {
    const barcodes = readCsv("new/nested", table).map((row) => row.barcode);
    expect(barcodes.slice(0, 4)).toEqual(["'=1+1", "'@SUM(A1)", 'a,"b"', "'-2"]);
  }
  const { document } = parseHTML(read("new/nested", "report.html"));
  expect(document.querySelector("h1").textContent).toBe("<i>&");
  expect(document.querySelector("main").textContent).toMatch(/<i>\w+<\/i>/);
  expect(document.querySelector("i")).toBeNull();
});

describe("a mistake ends in one line and leaves earlier results:", () => {
  let expectUntouched;
  beforeAll(() => {
    expectUntouched = earlierResults("kept");
    editedExample("truncated", { "matrix.mtx": (text) => text.slice(0, text.length / 2) });
    editedExample("mismatched", { "barcodes.tsv": (text) => `extra\n${text}` });
  });

  test.each([
    ["a missing source", ["nowhere"], /nowhere/],
    ["a truncated matrix", ["truncated"], /matrix\.mtx\.gz/],
    ["files that do not match", ["mismatched"], /701/],
    ["filters that leave nothing", [EXAMPLE, "--min-genes", "5000"], /--min-genes/],
    ["a misspelt flag", [EXAMPLE, "--min-gene", "5"], /Did you mean --min-genes/],
    ["a word for a number", [EXAMPLE, "--k", "many"], /--k.*'many'/],
    ["a value out of range", [EXAMPLE, "--threads", "0"], /^eigengene: --threads must be/],
    ["an unknown method", [EXAMPLE, "--embedding", "pca"], /^eigengene: --embedding must be one of/],
    ["a number of clusters for Leiden", [EXAMPLE, "--clusters", "leiden", "--k", "5"], /--k is 5.*Set --resolution/],
    ["a missing annotation", [EXAMPLE, "--group-by", "type"], /no annotation "type"/],
    ["more clusters than cells", [EXAMPLE, "--k", "5000", ...QUICK], /--k/],
  ])("%s", async (_, parameters, message) => {
    const { status, stdout, stderr } = await eigengene(["cells", ...parameters, "--out", "kept"]);
    const lines = stderr.split("\n").filter((line) => line !== "" && !/ done in /.test(line));
    expect(lines).toEqual([expect.stringMatching(message)]);
    expect(lines[0]).not.toMatch(/analyzeCells|minGenes/);
    expect([status, stdout]).toEqual([1, ""]);
    expectUntouched();
  });
});

test("an --out that cannot be written is found before the source is opened", async () => {
  writeFileSync(join(cwd, "file"), "");
  const { status, stderr } = await eigengene(["cells", "nowhere", "--out", "file/results"]);
  expect([status, stderr]).toEqual([
    1,
    expect.stringMatching(/^eigengene: "file\/results\/cells.csv" cannot be written.*--out\.\n$/),
  ]);
});

test("Ctrl-C ends the process by that signal and leaves earlier results", async () => {
  const expectUntouched = earlierResults("interrupted");
  const interrupt = (text, child) => child.killed || child.kill("SIGINT");
  const { signal, stderr } = await eigengene(["cells", EXAMPLE, "--out", "interrupted"], interrupt);
  expect(signal).toBe("SIGINT");
  expect(stderr).toMatch(/stopped\. Nothing was written\.\n$/);
  expectUntouched();
});

test("--version gives the package's, and --help an example and a flag for every option", async () => {
  expect((await eigengene(["--version"])).stdout).toBe(`${version}\n`);
  const { stdout } = await eigengene(["cells", "--help"]);
  expect(stdout).toMatch(/Example:\n +eigengene cells/);
  const flags = cellSteps().flatMap(({ options }) => options.map(({ name }) => flagName(name)));
  const documented = readFileSync("docs/reference/cells-command.md", "utf8")
    .split("## Questions")[0]
    .match(/--[a-z][a-z\d-]*/g);
  expect(stdout.match(/--[a-z][a-z\d-]*/g)).toEqual(expect.arrayContaining([...flags, ...documented]));
});

test("spilled counts give the same files, which do not name the folder, and leave nothing in it", async () => {
  mkdirSync(join(cwd, "roomy-disk"));
  const spilling = ["--spill-after", "0.1M", "--spill-folder", "roomy-disk"];
  await eigengene(["cells", EXAMPLE, "-o", "held", "--h5ad", ...QUICK]);
  await eigengene(["cells", EXAMPLE, "-o", "spilled", "--h5ad", ...QUICK, ...spilling]);
  for (const name of ["cells.csv", "pca.csv", "markers.csv", "cells.h5ad"]) {
    expect(read("spilled", name) === read("held", name), name).toBe(true);
  }
  expect(read("spilled/report.html") + read("spilled/run.json")).not.toContain("roomy-disk");
  expect(list("roomy-disk")).toEqual([]);
});

describe("--h5ad", () => {
  test("writes a file that the command reads again to the same components", async () => {
    expect((await eigengene(["cells", EXAMPLE, "-o", "anndata", "--h5ad", ...QUICK])).status).toBe(0);
    expect(list("anndata")).toEqual([...RESULTS, "cells.h5ad"].sort());
    const { cellNames } = await readCounts(join(cwd, "anndata/cells.h5ad"));
    expect(cellNames).toEqual(readCsv("anndata", "cells.csv").map(({ barcode }) => barcode));

    expect((await eigengene(["cells", "anndata/cells.h5ad", "-o", "again", "--h5ad", ...QUICK])).status).toBe(0);
    const { embeddings } = await readCounts(join(cwd, "again/cells.h5ad"));
    expect(embeddings.X_pca).toEqual(embeddings.X_pca_source);

    const some = ["cells", "anndata/cells.h5ad", "--where", "cluster=0", "-o", "some", ...QUICK];
    expect((await eigengene(some)).status).toBe(0);
    const wanted = readCsv("anndata", "cells.csv").filter(({ cluster }) => String(cluster) === "0");
    expect(readCsv("some", "cells.csv").map(({ barcode }) => barcode)).toEqual(wanted.map(({ barcode }) => barcode));
  });
});
