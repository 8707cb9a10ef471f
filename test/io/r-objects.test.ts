// The files that scripts/make-r-fixtures.R writes.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { EigengeneError, runStepsAsync } from "../../src/core/index.js";
import { readAnnotations, readCounts, readTable } from "../../src/io/index.js";
import { Shelf } from "../../src/io/spill/shelf.js";
import { loadStudy } from "../../src/io/study/load.js";
import { sparse } from "../../src/linalg/index.js";
import { expectRejection } from "../support/checks.js";
import { temporaryFolder } from "../support/folders.js";
import { DOUBLED, fixture, ROWS, TINY, TYPE, UMAP } from "./tiny.js";

const stored = (name) => readFileSync(`test/io/fixtures/${name}`);
const { counts, cellNames, geneNames } = TINY;

const ANNOTATED = {
  cellNames,
  cellData: {
    type: TYPE,
    depth: Float64Array.of(0.5, NaN, 2, 3),
    passed: [true, null, false, true],
    note: ["w", null, "ÿ", "z"],
    rank: Float64Array.of(1, 2, 3, 4),
    id: ["1", "2", "3", "4"],
  },
  embeddings: { X_umap: { ...UMAP, colNames: ["umap_1", "umap_2"] } },
};

/** An .rds file of version 2 that goes on with these integers. */
function rdsOf(...words) {
  const bytes = Buffer.alloc(14 + 4 * words.length, "X\n\0\0\0\x02\0\0\0\0\0\0\0\0");
  words.forEach((word, at) => bytes.writeInt32BE(word, 14 + 4 * at));
  return bytes;
}

it.each(["seurat2.rda", "seurat3.rds", "seurat5.rds", "experiment.rds"])(
  "%s gives its counts, annotations and embeddings, whatever it is called",
  async (name) => {
    expect(await readCounts(stored(name))).toMatchObject({ counts, geneNames, layer: "counts", ...ANNOTATED });
    expect(await readAnnotations(stored(name))).toMatchObject(ANNOTATED);
  },
);

it("reads the annotations of genes, identities and runs of values", async () => {
  const { geneData } = await readCounts(stored("seurat3.rds"), { featureType: "all" });
  expect(geneData.kind).toEqual({ kind: "factor", levels: ["x", "y"], codes: Int32Array.of(0, 1, 0, 0, 1, -1, -1) });
  expect((await readCounts(stored("seurat2.rda"))).cellData.ident.codes).toEqual(Int32Array.of(0, 0, 1, 1));
  expect(await readCounts(stored("experiment.rds"))).toMatchObject({
    ...TINY,
    cellData: { batch: ["p", "p", "p", "q"] },
  });
});

it("layer picks another layer or assay", async () => {
  const file = stored("seurat3.rds");
  for (const layer of ["SCT", "SCT/counts"]) expect((await readCounts(file, { layer })).counts).toEqual(DOUBLED);
  expect((await readCounts(file, { layer: "data" })).counts.values[0]).toBeCloseTo(Math.LN2, 14);
  await expectRejection(readCounts(file, { layer: "scale.data" }), "invalid-option", /"counts", "data", "ADT\/counts"/);
});

it.each(["seurat3.rds", "experiment.rds"])(
  "the antibodies of %s are set aside until they are asked for",
  async (name) => {
    expect((await readCounts(stored(name))).notes).toEqual([expect.stringMatching(/2 features.*Antibody Capture/)]);
    const antibodies = {
      geneNames: ["CD3", "CD4"],
      counts: sparse([
        [1, 2],
        [3, 4],
        [5, 6],
        [7, 8],
      ]),
    };
    expect(await readCounts(stored(name), { featureType: "Antibody Capture" })).toMatchObject(antibodies);
    expect(await readCounts(stored(name), { layer: "ADT" })).toMatchObject(antibodies);
  },
);

it("says which of several objects it read, and sample picks another", async () => {
  const file = stored("seurat2.rda");
  expect((await readAnnotations(file)).notes[0]).toMatch(/Read the object "two", and not "other", "byGene\/rows"/);
  expect(await readCounts(file, { sample: "other" })).toMatchObject({ counts: DOUBLED, cellNames, notes: [] });
  expect((await readCounts(file, { sample: "byGene/rows" })).counts).toEqual(counts);
  await expectRejection(readCounts(file, { sample: "three" }), "invalid-option", /no sample "three"/);
});

it("does not take one of several objects of a kind for all, but takes the genes of Read10X's list", async () => {
  const { choices } = await expectRejection(readCounts(stored("large.rds")), "invalid-option", /2 samples/);
  expect(choices).toEqual({ sample: ["dense", "sparse"] });
  expect((await readCounts(stored("read10x.rds"))).geneNames).toEqual(["CD4", "LYZ"]);
});

it.each([
  ["large.rds", "dense"],
  ["large.rds", "sparse"],
  ["large-bzip2.rds", undefined],
])("streams a matrix of several pieces: %s %s", async (name, sample) => {
  const { rowPointers, colIndices, values } = (await readCounts(stored(name), { sample })).counts;
  let cell = 0;
  const isRight = values.every((value, at) => {
    while (rowPointers[cell + 1] <= at) cell++;
    return value === (cell + colIndices[at]) % 3;
  });
  expect([values.length, isRight]).toEqual([300_000, true]);
});

it("reads xz files at the same time, and after one that was stopped", async () => {
  const stop = new AbortController();
  const stopped = readCounts(stored("large.rds"), { signal: stop.signal, onProgress: () => stop.abort() });
  await expect(stopped).rejects.toThrow();
  for (const read of await Promise.all([1, 2, 3].map(() => readCounts(stored("seurat5.rds"))))) {
    expect(read.counts).toEqual(counts);
  }
});

describe("in a folder", () => {
  const [folder, mixed] = [temporaryFolder(), temporaryFolder()];

  it("R's files are samples, with or without a sheet", async () => {
    const load = () => runStepsAsync("test", loadStudy("test", folder, { shelf: new Shelf("test") }), {});
    writeFileSync(join(folder, "a.rds"), stored("seurat5.rds"));
    writeFileSync(join(folder, "b.RData"), stored("seurat2.rda"));
    writeFileSync(join(folder, ".RData"), stored("seurat2.rda"));
    expect((await load()).samples.levels).toEqual(["a", "b"]);
    expect((await readCounts(folder, { sample: "a" })).counts).toEqual(counts);
    writeFileSync(join(folder, "samples.csv"), "sample,path\nx,a.rds\ny,b.RData\n");
    expect((await load()).samples.levels).toEqual(["x", "y"]);
  });

  it("they are passed over, with a note, beside other counts", async () => {
    writeFileSync(join(mixed, "a.h5ad"), fixture("csc-lzf.h5ad"));
    writeFileSync(join(mixed, "markers.rds"), rdsOf(254));
    expect((await readCounts(mixed)).notes).toContainEqual(expect.stringMatching(/Did not look into.*markers.rds/));
  });
});

describe("refuses", () => {
  const [LIST, DOUBLES, STRINGS, STRING] = [19, 14, 16, 9];

  it.each([
    ["a file without cells", rdsOf(254), "invalid-file", /holds no Seurat object/],
    ["deep nesting", rdsOf(...Array(2000).fill([LIST, 1]).flat()), "limit-exceeded", /400 levels/],
    ["a length that the file lacks", rdsOf(DOUBLES, 2 ** 31 - 1), "invalid-file", /ends too soon/],
    ["a length that no file has", rdsOf(DOUBLES, -1, 2 ** 20, 0), "invalid-file", /claims the length/],
    ["too many names", rdsOf(STRINGS, 2 ** 30), "limit-exceeded", /names, annotations.*2 GiB/],
    ["too long a name", rdsOf(STRINGS, 1, STRING, 2 ** 30), "limit-exceeded", /a string.*16 MiB/],
    ["xz that is cut off", stored("large.rds").subarray(0, 5000), "invalid-file", /damaged xz file/],
    [
      "bzip2 that is cut off",
      new File([stored("seurat2.rda").subarray(0, 500)], "a.rda"),
      "invalid-file",
      /damaged bzip2/,
    ],
    ["text that is named as R's", new File(["a,b\n"], "a.rds"), "invalid-file", /does not start as R's/],
  ])("%s", (_, file, code, message) => expectRejection(readCounts(file), code, message));

  it("a missing count", async () => {
    const bytes = gunzipSync(stored("experiment.rds"));
    bytes.writeInt32BE(-(2 ** 31), bytes.indexOf(rdsOf(Math.max(...ROWS[2])).subarray(-4)));
    await expectRejection(readCounts(bytes), "invalid-file", /missing or infinite value in "counts"/);
  });

  it("to take an object for a table", () =>
    expectRejection(readTable(stored("seurat3.rds")), "invalid-file", /not a table/));
});

it.each([
  ["seurat3.rds", gunzipSync, 250],
  ["experiment.rds", gunzipSync, 400],
  ["seurat5.rds", Buffer.from, 30],
  ["seurat2.rda", Buffer.from, 30],
])("any damage to %s gives counts or an error of ours", async (name, unpack, usualRounds) => {
  const whole = unpack(stored(name));
  const words = [0, 1, -1, 255, 2 ** 16, 2 ** 26, 2 ** 31 - 1, -(2 ** 31), 238, 4, 0x213, 0x402, 0x1ff];
  let seed = 1;
  const below = (limit) => (seed = (seed * 48271) % (2 ** 31 - 1)) % limit;
  let refused = 0;
  for (let round = 0; round < usualRounds * Number(process.env.FUZZ ?? 1); round++) {
    const at = below(whole.length - 4);
    const bytes = Buffer.from(round % 5 === 0 ? whole.subarray(0, at) : whole);
    if (round % 5 > 2) bytes.writeInt32BE(words[below(words.length)], at);
    else bytes[at] = below(256);
    const before = process.memoryUsage().arrayBuffers;
    const outcome = await readCounts(new File([bytes], name), { featureType: "all" }).catch((error) => error);
    expect(process.memoryUsage().arrayBuffers - before).toBeLessThan(2 ** 26);
    if (outcome.kind === "counts") continue;
    refused++;
    expect(outcome).toBeInstanceOf(EigengeneError);
    // The engine's own words would mean that a check is missing.
    expect(outcome.message).not.toMatch(
      /Cannot read|is not a function|Invalid.*length|out of bounds|outside the bounds/,
    );
  }
  expect(refused).toBeGreaterThan(0);
});
