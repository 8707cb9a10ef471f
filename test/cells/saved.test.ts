import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { SESSIONS } from "../../src/cells/methods/session.js";
import { analyzeCells, contentsOf, openCells } from "../../src/cells/index.js";
import { createRng } from "../../src/index.js";
import { annDataTree } from "../../src/io/anndata/write.js";
import { array } from "../../src/io/anndata/elements.js";
import { unstructured } from "../../src/io/anndata/unstructured.js";
import { readSparse, runSteps, runStepsAsync } from "../../src/core/index.js";
import { openOneSample } from "../../src/io/open-source.js";
import { readStoredVector, readWhole } from "../../src/io/store/store.js";
import { dense, toRows } from "../../src/linalg/index.js";
import { hdf5File } from "../../src/io/hdf5/write.js";
import { readCounts, writeH5ad } from "../../src/io/index.js";
import { expectRejection } from "../support/checks.js";
import { writeFolder } from "../support/counts.js";

const each = (length, make) => Array.from({ length }, (_, index) => make(index));
const bytesOf = async (file) => Buffer.from(await (await file).arrayBuffer());
const codesOf = ({ diagnostics }) => diagnostics.map(({ code }) => code);

/** Three types of cell, and a few shallow barcodes. All samples have the same barcodes. */
function sampleOf(sample, seed, isReversed) {
  const rng = createRng(seed);
  const genes = each(60, (place) => (isReversed ? 59 - place : place));
  const mean = (cell, gene) => (cell % 20 === 7 ? 0.2 : gene === 30 ? 0 : gene % 3 === cell % 3 ? 12 : 3);
  const source = {
    counts: each(90, (cell) => genes.map((gene) => Math.floor(2 * rng.uniform() * mean(cell, gene)))),
    cellNames: each(90, (cell) => `cell${cell}`),
    geneNames: genes.map((gene) => (gene === 0 ? "MT-CO1" : `G${gene}`)),
    cellData: { type: each(90, (cell) => "TBM"[cell % 3]), leiden: each(90, (cell) => cell % 2) },
  };
  return { sample, source, condition: isReversed ? "treated" : "control" };
}

const SAMPLES = [sampleOf("a", 1, false), sampleOf("b", 2, true)];

let study, file;
beforeAll(async () => {
  study = await openCells(SAMPLES, { recipe: "scanpy" });
  await study.filter({ minGenes: 10, targetSum: 500 });
  await study.selectGenes({ variableGenes: 40 });
  await study.pca({ components: 5 });
  await study.markers(undefined, { markerGenes: 5 });
  file = await study.save();
});
afterAll(() => study.close());

/** The study's file, with a change to what is written, to the tree of the file or to the record's JSON. */
async function changed({ contents: change = undefined, tree: rearrange = undefined, text = (json) => json }) {
  const { study: inner } = SESSIONS.get(study).runner;
  const contents = await contentsOf("test", inner, {});
  contents.record = structuredClone(contents.record);
  change?.(contents.record);
  const tree = runSteps(annDataTree("test", inner.source, contents));
  const record = tree.children.uns.children.eigengene.children;
  record.text = array("uint8", Buffer.from(text(Buffer.from(record.text.content[0]).toString())));
  rearrange?.(tree.children);
  return new Blob([...hdf5File(tree).pieces]);
}

describe("a saved study", () => {
  it("resumes with its results, columns and expression, and takes no step for that", async () => {
    const steps = new Set();
    const onProgress = ({ step }) => steps.add(step);
    await using resumed = await openCells(file, { onProgress });
    expect(resumed.results()).toEqual(study.results());
    expect(await resumed.columns({ onProgress })).toEqual(await study.columns());
    expect(await resumed.expression("G5")).toEqual(await study.expression("G5"));
    expect([[...steps], resumed.diagnostics]).toEqual([["read"], study.diagnostics]);
    expect([resumed.cellNames.length, resumed.geneNames.length]).toEqual([170, 59]);
    expect(resumed.embeddings.X_pca).toEqual(study.results().pca.scores);
  });

  it("takes later steps as it would have before", async () => {
    await using resumed = await openCells(file);
    await using original = await study.subset({ sample: ["a", "b"] });
    await original.selectGenes({ variableGenes: 40 });
    await original.pca({ components: 5 });
    await using again = await openCells(await original.save());
    expect(await again.cluster({ resolution: 3 })).toEqual(await original.cluster({ resolution: 3 }));
    expect(await again.tsne({ maxIter: 20 })).toEqual(await original.tsne({ maxIter: 20 }));
    expect((await resumed.cluster({ resolution: 3 })).cluster).toEqual(original.results().cluster.cluster);
    expect(Object.keys(resumed.results())).not.toContain("markers");
    await using withGraph = await openCells(await original.save());
    expect(await withGraph.umap({ epochs: 20 })).toEqual(await original.umap({ epochs: 20 }));
    expect((await withGraph.markers("type")).table.gene).toEqual((await original.markers("type")).table.gene);
  });

  it("is saved again as the same bytes, by either name", async () => {
    await using resumed = await openCells(file);
    expect((await bytesOf(resumed.save())).equals(await bytesOf(file))).toBe(true);
    expect((await bytesOf(resumed.writeH5ad())).equals(await bytesOf(file))).toBe(true);
  });

  it("keeps all its cells when it is filtered again, and its results if that fails", async () => {
    await using resumed = await openCells(file);
    await expectRejection(resumed.filter({ minGenes: 1000 }), "degenerate-data", /minGenes/);
    expect(resumed.results()).toEqual(study.results());
    const { cellNames, unfiltered } = await resumed.filter();
    expect([cellNames, unfiltered.cells]).toEqual([study.results().filter.cellNames, 170]);
    expect(Object.keys(resumed.results())).toEqual(["filter"]);
    expect(await resumed.expression("G5")).toEqual(await study.expression("G5"));
  });

  it("has its clusters labelled straight away, and keeps the labels", async () => {
    await using resumed = await openCells(file);
    const { labels } = await resumed.annotate("kind", { 0: "first" });
    await using again = await openCells(await resumed.save());
    expect([again.results(), (await again.columns()).kind]).toEqual([study.results(), labels]);
    expect(Object.keys(again.cellData).filter((name) => name.startsWith("leiden"))).toEqual([
      "leiden_source",
      "leiden",
    ]);
  });

  it("gives with where what subset gives", async () => {
    const where = { type: ["T", "B"], cluster: [0, 1, 2] };
    await using fromFile = await openCells(file, { where });
    await using subset = await study.subset(where);
    expect(await fromFile.columns()).toEqual(await subset.columns());
    expect(Object.keys(await fromFile.columns())).toContain("parent_cluster");
    expect(await fromFile.cluster()).toEqual(await subset.cluster());
  });

  it("is analysed afresh with its samples and its recipe, and no second screening", async () => {
    const analysis = await analyzeCells(file, { embedding: "none", groupBy: "condition" });
    const { cellNames, sample, options } = analysis;
    expect((await readCounts(await writeH5ad(file, { analysis }))).cellNames).toHaveLength(170);
    expect({ cellNames, sample }).toMatchObject({
      cellNames: study.results().filter.cellNames,
      sample: { levels: ["a", "b"] },
    });
    expect(options).toMatchObject({ recipe: "scanpy", minGenes: 0, dropEmpty: false, targetSum: 500 });
    await using plain = await openCells(file, { resume: false });
    expect([plain.results(), plain.cellData.leiden]).toEqual([{}, (await study.columns()).leiden]);
  });

  it("resumes whatever steps the default recipe has taken", async () => {
    await using original = await openCells(SAMPLES);
    await original.filter({ minGenes: 10 });
    await original.markers("type");
    await original.cluster();
    await using resumed = await openCells(await original.save());
    expect([resumed.results(), await resumed.columns()]).toEqual([original.results(), await original.columns()]);
    expect((await resumed.filter()).cellNames).toEqual(original.results().filter.cellNames);
  });

  it("has its counts, its graph, its loadings and its markers where scanpy looks for them", async () => {
    const { store } = await runStepsAsync("test", openOneSample({ caller: "test" }, file, {}));
    const { pca, neighbors, markers } = study.results();
    const matrixAt = async (path, cols) => {
      const [rowPointers, colIndices, values] = await Promise.all(
        ["indptr", "indices", "data"].map((name) => readStoredVector(store, `${path}/${name}`)),
      );
      // It refuses a row whose indices do not rise.
      return toRows(
        dense(
          readSparse("test", path, { rows: 170, cols, rowPointers, colIndices, values: Float64Array.from(values) }),
        ),
      );
    };
    expect([...(await matrixAt("X", 59))[169]]).toEqual(SAMPLES[1].source.counts[89].toReversed().toSpliced(30, 1));
    const weights = await matrixAt("obsp/connectivities", 170);
    expect(weights.every((row, cell) => row[cell] === 0 && row[neighbors.indices[cell * neighbors.k]] > 0.999)).toBe(
      true,
    );
    expect(await readStoredVector(store, "obsp/distances/data")).toEqual(new Float32Array(neighbors.distances));
    expect(await readStoredVector(store, "uns/pca/variance")).toEqual(pca.variance);
    expect((await readWhole(store, await store.get("varm/PCs"))).filter(Boolean)).toEqual(pca.rotation.data);
    expect(await readStoredVector(store, "uns/rank_genes_groups/names/1")).toEqual(markers.table.gene.slice(5, 10));
    expect(await readStoredVector(store, "uns/rank_genes_groups/scores/1")).toEqual(markers.table.score.slice(5, 10));
    store.close();
  });

  it("gives repeated barcodes names of their own, and gets them back", async () => {
    await using twins = await openCells({ counts: [[1], [2]], cellNames: ["x", "x"] });
    const saved = await twins.save();
    await using resumed = await openCells(saved);
    expect([(await readCounts(saved)).cellNames, resumed.cellNames]).toEqual([
      ["x", "x-1"],
      ["x", "x"],
    ]);
  });

  it("knows that its values are logarithms", async () => {
    const counts = SAMPLES[0].source.counts.map((row) => row.map((count) => Math.log2(1 + count)));
    await using logged = await openCells({ counts }, { input: "logNormalized", logBase: 2 });
    await logged.filter({ minGenes: 10, dropEmpty: false });
    await using resumed = await openCells(await logged.save());
    expect([resumed.results(), resumed.notes]).toEqual([logged.results(), logged.notes]);
    expect(await resumed.expression("5")).toEqual(await logged.expression("5"));
  });

  it("goes to a path, reports its progress and can be stopped", async () => {
    const path = join(writeFolder({}), "study.h5ad");
    const steps = new Set();
    await study.save(path, { onProgress: ({ step }) => steps.add(step) });
    expect([...steps]).toEqual(["graph", "measure", "compress", "write"]);
    for (const last of steps) {
      for (const place of [path, undefined]) {
        const controller = new AbortController();
        const options = { signal: controller.signal, onProgress: ({ step }) => step === last && controller.abort() };
        await expectRejection(study.save(place, options), "aborted", /signal/);
      }
    }
    expect((await readCounts(path)).cellNames[0]).toBe("cell0_a");
  });
});

describe("a record", () => {
  async function expectSetAside(source, code) {
    await using opened = await openCells(await source);
    expect([opened.results(), codesOf(opened)]).toEqual([{}, expect.arrayContaining([code])]);
    expect(opened.cellNames).toHaveLength(170);
  }
  const firstPiece = (node) => (node.content = [...node.content])[0];

  it.each<[string, (file) => unknown]>([
    ["a count", ({ X }) => firstPiece(X.children.data)[3]++],
    ["a cell's name", ({ obs }) => obs.children._index.strings.reverse()],
    ["a gene's name", (file) => (file.var.children._index.strings[2] = "other")],
    ["a label", ({ obs }) => (obs.children.type.children.categories.strings = ["x", "y", "z"])],
    ["an embedding", ({ obsm }) => delete obsm.children.X_pca],
  ])("is set aside where %s has changed", (_, tree) => expectSetAside(changed({ tree }), "record-outdated"));

  it("stands where something has only been added", async () => {
    const tree = ({ obsm }) => (obsm.children.X_new = array("float64", new Float64Array(340), [170, 2]));
    await using resumed = await openCells(await changed({ tree }));
    expect([resumed.results(), Object.keys(resumed.embeddings)]).toEqual([study.results(), ["X_new", "X_pca"]]);
  });

  it("of a later version is set aside", () => {
    const tree = ({ uns }) => Object.assign(uns.children.eigengene.children, unstructured({ version: 2n }).children);
    return expectSetAside(changed({ tree }), "record-too-new");
  });

  const stepOf = ({ steps }, name) => steps.find(({ step }) => step === name);
  const graphOf = (record) => stepOf(record, "neighbors").named.graphs.neighbors;

  it.each<[string, (record) => unknown]>([
    ["a neighbour beyond the cells", (record) => (graphOf(record).lists.indices[5] = 170)],
    ["a neighbour twice", (record) => graphOf(record).lists.indices.copyWithin(0, 1, 2)],
    ["too few neighbours", (record) => graphOf(record).k++],
    ["an order that is none", (record) => (graphOf(record).lists.order = new Int32Array(170))],
    ["a distance that is none", (record) => (graphOf(record).lists.shares[0] = NaN)],
    ["the farthest neighbours first", (record) => graphOf(record).lists.shares.reverse()],
    ["a matrix of another size", (record) => stepOf(record, "pca").result.scores.cols++],
    ["a cluster beyond its levels", (record) => (stepOf(record, "cluster").result.cluster[0] = 99)],
    ["a gene that the file lacks", (record) => stepOf(record, "selectGenes").result.push("none")],
    ["a cell without a sample", (record) => (record.source.samples.codes[0] = -1)],
    ["a choice that is none", (record) => (record.choices.minGenes = 5)],
    ["a short column", (record) => (record.source.cellData.type = ["T"])],
    ["an unknown step", (record) => (record.steps[1].step = "constructor")],
    ["a warning without words", (record) => record.source.diagnostics.push({ severity: "warning" })],
  ])("is refused with %s", (_, contents) => expectSetAside(changed({ contents }), "record-damaged"));

  it.each<[string, (json) => string]>([
    ["is cut short", (json) => json.slice(0, -9)],
    ["names an absent array", (json) => json.replace('"arrays/0"', '"arrays/999"')],
    ["names an unknown type", (json) => json.replace('"Int32Array"', '"Function"')],
    [
      "is nested without end",
      (json) => json.replace('"recipe":', `"deep":${"[".repeat(500)}${"]".repeat(500)},"recipe":`),
    ],
  ])("is refused where its text %s", (_, text) => expectSetAside(changed({ text }), "record-damaged"));
});
