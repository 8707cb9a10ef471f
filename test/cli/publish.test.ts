// What `eigengene publish` writes, and what it leaves alone. test/browser/map drives the page.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { inflateSync } from "node:zlib";
import { beforeAll, expect, test } from "vitest";
import { openCells } from "../../src/cells.js";
import { writeH5ad } from "../../src/io.js";
import { decodeGene, encodeGene } from "../../src/site/genes.js";
import { decodePoints, encodePoints } from "../../src/site/points.js";
import { runCommand } from "../support/command.js";
import { randomCounts, tenxFiles, writeFolder } from "../support/counts.js";

const cwd = writeFolder({ ...tenxFiles(randomCounts(60, 40, { density: 2 })) });
const at = (...names) => join(cwd, ...names);
const run = (line) => runCommand(line, { cwd });
const manifestOf = (site) => JSON.parse(readFileSync(at(site, "eigengene-site.json"), "utf8"));
const bytesOf = (site, name) => new Uint8Array(inflateSync(readFileSync(at(site, manifestOf(site).data, name)))).buffer;

/** Enough for two shards of cells, and for several stripes and packs of genes. */
const [CELLS, GENES] = [34_000, 60];

async function writeStudy(name, cells, value = (count) => count) {
  const each = (make) => Array.from({ length: cells }, (_, cell) => make(cell));
  const countOf = (cell, gene) => (gene === 7 ? 0 : (cell * cell + cell * gene + gene) % (2 + (gene % 9)));
  const study = {
    counts: each((cell) => Array.from({ length: GENES }, (_, gene) => value(countOf(cell, gene)))),
    cellData: {
      depth: each((cell) => cell / 3),
      id: each((cell) => `id${cell}`),
      cell_type: each((cell) => "AB"[cell % 2]),
    },
    embeddings: {
      X_pca: each((cell) => [cell, 1, 2, 3]),
      hashtags: each((cell) => [cell, 3]),
      X_umap: each((cell) => [cell, cell % 7]),
    },
  };
  await writeH5ad(study, { path: at(name) });
}

beforeAll(() =>
  Promise.all([
    writeStudy("large.h5ad", CELLS),
    writeStudy("small.h5ad", 50),
    writeStudy("logged.h5ad", 50, Math.log1p),
  ]),
);

test.each([
  ["large", "--spill-after 100KB", {}],
  ["logged", "--input logNormalized", { input: "logNormalized" }],
])("every gene of the %s study is its expression, to a 255th of the highest", async (name, flags, options) => {
  const { status, stderr } = await run(`publish ${name}.h5ad --out ${name} ${flags}`);
  expect(status, stderr).toBe(0);
  const { names, packStarts } = JSON.parse(new TextDecoder().decode(bytesOf(name, "genes.bin")));
  await using study = await openCells(at(`${name}.h5ad`), options);
  expect(names).toEqual(study.geneNames);
  for (const [gene, geneName] of names.entries()) {
    const pack = packStarts.findLastIndex((start) => start <= gene);
    const published = decodeGene(bytesOf(name, `pack-${pack}.bin`), gene - packStarts[pack], manifestOf(name).cells);
    const expected = await study.expression(geneName);
    const step = expected.reduce((a, b) => Math.max(a, b)) / 255;
    const isOff = (value, cell) => !(Math.abs(value - published[cell]) <= step) || value > 0 !== published[cell] > 0;
    expect(expected.findIndex(isOff), geneName).toBe(-1);
  }
});

test("gaps of any length and the least of values survive", () => {
  const rows = Int32Array.of(0, 1, 129, 258, 20_000, 2_500_000);
  const values = decodeGene(encodeGene(rows, Float32Array.of(1e-9, 1, 2, 3, 4, 5)).slice().buffer, 0, 2_500_001);
  expect([...values.filter((value) => value > 0)]).toEqual(Array.from(rows, (row) => values[row]));
});

test("a map keeps its proportions, and the cells that it leaves out", () => {
  const { data } = decodePoints(encodePoints({ rows: 3, cols: 2, data: Float64Array.of(-4, 1, NaN, 9, 4, 5) }).buffer);
  expect([...data]).toEqual([0, 0, NaN, NaN, 65_534, 32_767]);
});

test("it opens on the types, leaves out ids, components and counts, and publishes only the columns that are named", async () => {
  const { stderr } = await run("publish large.h5ad --out all");
  expect(stderr).toContain('Left out "id"');
  const columns = [{ name: "cell_type", levels: ["A", "B"] }, { name: "depth" }];
  expect(manifestOf("all")).toMatchObject({ title: "large", cells: CELLS, genes: GENES, maps: ["UMAP"], columns });
  await run("publish small.h5ad --out some --columns depth");
  expect(manifestOf("some").columns).toEqual([{ name: "depth" }]);
});

test("counts without a map get clusters and a UMAP, under the name of their folder", async () => {
  const flags = `--out ${writeFolder({})} --min-genes 1 --components 3 --no-doublets`;
  const { stdout, stderr } = await run(`publish . ${flags}`);
  expect(stdout, stderr).toContain(`Title: "${basename(cwd)}". Maps: "UMAP".\nAnnotations: "cluster"`);
});

test("publishing again replaces the old data, and keeps what was added to the folder", async () => {
  await run("publish small.h5ad --out again");
  const first = manifestOf("again").data;
  writeFileSync(at("again", "CNAME"), "mine");
  expect((await run("publish small.h5ad --out again")).status).toBe(0);
  expect(readdirSync(at("again", first))).toContain("pack-0.bin");

  await run("publish small.h5ad --out again --columns depth");
  const second = manifestOf("again").data;
  expect(existsSync(at("again", first))).toBe(false);
  writeFileSync(at("again", second, "notes.txt"), "mine");
  await run("publish small.h5ad --out again");
  expect(readdirSync(at("again", second))).toEqual(["notes.txt"]);
  expect(readFileSync(at("again", "CNAME"), "utf8")).toBe("mine");
});

test("it refuses a folder of others' files, an edited page and a file, and changes none", async () => {
  mkdirSync(at("theirs"));
  await run("publish small.h5ad --out edited");
  const reasons = { theirs: "no site that this command wrote", edited: "was changed after" };
  for (const [folder, reason] of Object.entries(reasons)) {
    writeFileSync(at(folder, "index.html"), "mine");
    const before = readdirSync(at(folder), { recursive: true });
    expect(await run(`publish small.h5ad --out ${folder}`)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(reason),
    });
    expect(readdirSync(at(folder), { recursive: true })).toEqual(before);
    expect(readFileSync(at(folder, "index.html"), "utf8")).toBe("mine");
  }
  expect((await run("publish small.h5ad --out small.h5ad")).stderr).toContain("cannot be written");
});

test("a mistake leaves no folder", async () => {
  expect((await run("publish small.h5ad --out never --columns dept")).stderr).toContain('Did you mean "depth"');
  expect(existsSync(at("never"))).toBe(false);
});
