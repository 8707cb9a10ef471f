// The commands that ask about a saved study.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { writeH5ad } from "../../src/io.js";
import { runCommand } from "../support/command.js";
import { randomCounts, tenxFiles, writeFolder } from "../support/counts.js";

const cwd = writeFolder({
  ...Object.fromEntries(
    ["a", "b", "c", "d"].flatMap((sample, at) =>
      Object.entries(tenxFiles(randomCounts(24, 30, { density: 2, seed: at + 1 }))).map(([name, text]) => [
        `${sample}/${name}`,
        text,
      ]),
    ),
  ),
  "samples.csv": "sample,path,donor\na,a,d1\nb,b,d1\nc,c,d2\nd,d,d2\n",
  "labels.csv": "cluster,label\n0,T\n",
});
const run = (line) => runCommand(line, { cwd });

const QUICK = "--min-genes 1 --components 3 --embedding none --marker-genes 0";
const ANNOTATE = "annotate saved/cells.h5ad --labels labels.csv";

let first, plain;
beforeAll(async () => {
  first = await run(`cells samples.csv --out saved --h5ad --no-integrate --no-doublets --k 5 ${QUICK}`);
  plain = await run(ANNOTATE);
});

test.each(["--no-integrate", "--no-doublets", "--seed 1", "--no-scale --flavor dispersion", "--samples-by sample"])(
  "%s, which is how the study was made, leaves its clusters",
  async (flags) => {
    const { status, stdout, stderr } = await run(`${ANNOTATE} ${flags}`);
    expect([status, stdout, stderr]).toEqual([0, plain.stdout, expect.not.stringContaining("Clustering")]);
  },
);

test("a flag that costs the saved clusters is named", async () => {
  const { stdout, stderr } = await run(`${ANNOTATE} --k 2`);
  expect(stdout.trim().split("\n")).toHaveLength(3);
  expect(stderr).toContain("warning: The study was saved with another --k");
});

test("the warnings of the run that saved a study are not repeated", async () => {
  const fresh = await run("genes samples.csv G1 --by donor --min-genes 1");
  expect([first, fresh, plain].map(({ stderr }) => stderr.includes("mitochondrial"))).toEqual([true, true, false]);
  expect(plain.stderr).toContain("No label was given");
});

test.each([
  ["saved/cells.h5ad --where cluster=0 --where cluster=1", /^barcode,sample,donor,parent_cluster,total_counts/],
  ["samples.csv --samples-by donor", /^barcode,sample,sample_source,total_counts.*\nC0-1,d1,a,/],
  ["samples.csv --samples-by none", /^barcode,sample,.*\nC0-1,a,/],
])("cells.csv of %s says where each cell comes from", async (source, start) => {
  expect((await run(`cells ${source} --out origins --k 2 ${QUICK}`)).status).toBe(0);
  expect(readFileSync(join(cwd, "origins/cells.csv"), "utf8")).toMatch(start);
});

test.each([
  ["violin", /Distribution of G1; Distribution of G2/],
  ["map", /class="[^"]*facet/],
])("genes draws a %s of each gene, split by an annotation", async (type, mark) => {
  const { stdout, stderr } = await run(
    `genes saved/cells.h5ad G1 G2 --plot - --plot-type ${type} --split donor --plot-width 183mm`,
  );
  expect(stdout).toContain(' width="183mm"');
  expect(stdout, stderr).toMatch(mark);
  expect(stdout).toContain(">d1<");
});

test("the violins of genes are of the clusters in its table, although the source has others of that name", async () => {
  const counts = randomCounts(24, 30, { density: 2 });
  await writeH5ad({ counts, cellData: { cluster: Array(24).fill("former") } }, { path: join(cwd, "own.h5ad") });
  await run(`cells own.h5ad --out own --h5ad --no-doublets --k 2 ${QUICK}`);
  const { stdout, stderr } = await run("genes own/cells.h5ad 1 --plot - --plot-type violin");
  expect(stdout, stderr).toContain("<svg");
  expect(stdout + stderr).not.toContain("former");
});

test.each(["genes part.h5ad 1 --by half --plot part.svg --plot-type map --split half", "publish part.h5ad --out part"])(
  "%s shows the cells that have coordinates, and says how many have none",
  async (line) => {
    const each = (make) => Array.from({ length: 24 }, (_, cell) => make(cell));
    const embeddings = { X_umap: each((cell) => [cell < 3 ? NaN : cell, cell % 5]) };
    const study = { counts: randomCounts(24, 30), cellData: { half: each((cell) => "ab"[cell % 2]) }, embeddings };
    await writeH5ad(study, { path: join(cwd, "part.h5ad") });
    const { status, stderr } = await run(line);
    expect([status, stderr]).toEqual([0, expect.stringContaining('The map "UMAP" leaves out 3 cells')]);
  },
);

test("genes draws its dot plot as a PDF", async () => {
  await run("genes saved/cells.h5ad G1 --plot dots.pdf");
  expect(readFileSync(join(cwd, "dots.pdf"), "latin1")).toMatch(/^%PDF/);
});

test("compare draws a volcano plot of each group that it tests", async () => {
  const each = (make) => Array.from({ length: 96 }, (_, cell) => make(cell));
  const cellData = {
    sample: each((cell) => `s${cell % 4}`),
    donor: each((cell) => `d${1 + (cell % 2)}`),
    type: each((cell) => (cell < 48 ? "B" : "T")),
  };
  await writeH5ad({ counts: randomCounts(96, 30, { density: 2 }), cellData }, { path: join(cwd, "two.h5ad") });
  const line = "compare two.h5ad donor --by type --no-doublets --out genes.csv";
  const { stdout, stderr } = await run(`${line} --plot - --plot-width 183mm`);
  expect(stdout.match(/>log₂ fold change</g), stderr).toHaveLength(2);
  expect(stdout).toMatch(/^<svg[^>]* width="183mm".*>B<.*>T</s);
  expect(stdout).toContain(">donor: d2 against d1<");
  expect(stderr).toMatch(/^group +samples/m);
});
