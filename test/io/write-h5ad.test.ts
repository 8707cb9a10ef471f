import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { analyzeCells } from "../../src/cells/index.js";
import { factor } from "../../src/core/index.js";
import { readCounts, writeH5ad } from "../../src/io/index.js";
import { sparse, toRows } from "../../src/linalg/index.js";
import { expectRejection, expectSameOnAnyThreads } from "../support/checks.js";
import { randomCounts, writeFolder } from "../support/counts.js";
import { matrixOf } from "../support/data.js";
import { ANNOTATED, fixture, TINY } from "./tiny.js";

const roundTrip = async (source, options?) => readCounts(await writeH5ad(source, options));

describe("writeH5ad", () => {
  it("keeps counts, names, annotations and embeddings, and makes text categorical", async () => {
    const { cellData } = ANNOTATED;
    const expected = { ...ANNOTATED, cellData: { ...cellData, note: factor(cellData.note), id: factor(cellData.id) } };
    expect(await roundTrip(fixture("csc-lzf.h5ad"))).toMatchObject(expected);
    expect(await roundTrip(ANNOTATED)).toMatchObject(expected);
  });

  it("keeps the order and the type of categories, unless they have been renamed", async () => {
    const of = (...levels) => ({ kind: "factor", levels, codes: Int32Array.of(1, -1, 0) });
    const kept = {
      stage: { ...of("low", "high"), ordered: true },
      day: { ...of("10", "2"), ordered: true, levelType: "number" },
      dose: { ...of("0.5", "1"), levelType: "number" },
      treated: { ...of("false", "true"), levelType: "boolean" },
      text: of("1", "2"),
    };
    const cellData = { ...kept, renamed: { ...of("1", "many"), levelType: "number" } };
    const written = await roundTrip({ counts: [[1], [2], [3]], cellData });
    expect(written.cellData).toEqual({ ...kept, renamed: of("1", "many") });
  });

  it("refuses to choose among counts that are already in memory", async () => {
    for (const name of ["layer", "sample", "genome"]) {
      await expectRejection(writeH5ad({ counts: [[1]] }, { [name]: "raw" }), "invalid-option", `Leave out ${name}`);
    }
    const raw = await readCounts(fixture("raw.h5ad"));
    expect((await roundTrip(raw, { layer: "raw" })).counts).toEqual(raw.counts);
  });

  it("keeps many cells, long and empty names, and values that float32 would round", async () => {
    const counts = sparse(matrixOf(9000, 70, (cell, gene) => (cell % 11 === 0 ? 0 : cell + gene)));
    counts.values[0] = 2 ** 24 + 1;
    const cellNames = Array.from({ length: counts.rows }, (_, cell) => "🧬".repeat(cell === 7 ? 5000 : cell % 3));
    const written = await roundTrip({ counts, cellNames });
    expect(written.cellNames).toEqual(cellNames);
    for (const part of ["rowPointers", "colIndices", "values"]) {
      expect(Buffer.from(written.counts[part].buffer).equals(Buffer.from(counts[part].buffer)), part).toBe(true);
    }
  });

  it("writes the same bytes on any number of threads", async () => {
    const counts = sparse(matrixOf(1100, 90, (cell, gene) => (cell * gene) % 300));
    await expectSameOnAnyThreads(async () => (await writeH5ad({ counts })).arrayBuffer());
  });

  it("writes a matrix of zeros, and renames columns that HDF5 cannot name", async () => {
    const { counts, cellData } = await roundTrip({
      counts: [[0]],
      cellData: { "a/b": [1], a_b: [2], _index: [3], "": [4] },
    });
    expect([counts, Object.keys(cellData)]).toEqual([sparse([[0]]), ["a_b", "a_b-1", "_index-1", "_"]]);
  });

  it("writes an analysis under scanpy's names, for the kept cells and genes, beside the source's annotations", async () => {
    const counts = randomCounts(60, 40);
    const numbers = Array.from({ length: 60 }, (_, cell) => cell);
    const source = { counts, cellData: { kmeans: numbers }, embeddings: { X_pca: matrixOf(60, 1, (cell) => cell) } };
    const options = { minGenes: 8, minCells: 5, variableGenes: 10, components: 3, k: 3, perplexity: 3 };
    const analysis = await analyzeCells(source, options);
    const kept = numbers.filter((cell) => analysis.unfiltered.kept[cell]);
    expect(kept.length < 60 && analysis.geneNames.length < 40).toBe(true);

    const written = await roundTrip(source, { analysis });
    const rows = toRows(counts);
    expect(written.counts).toEqual(sparse(kept.map((cell) => analysis.geneNames.map((gene) => rows[cell][gene]))));
    expect(written.geneNames.filter((_, gene) => written.geneData.highly_variable[gene])).toEqual(
      analysis.variableGenes,
    );
    expect(written).toMatchObject({
      cellNames: analysis.cellNames,
      cellData: {
        kmeans_source: Float64Array.from(kept),
        kmeans: { levels: ["0", "1", "2"], codes: analysis.clusters.cluster },
        total_counts: analysis.qc.totalCounts,
      },
      embeddings: {
        X_pca_source: { data: Float64Array.from(kept) },
        X_pca: { data: analysis.pca.scores.data },
        X_tsne: { data: analysis.tsne.embedding.data },
      },
    });
    await expectRejection(writeH5ad(TINY, { analysis }), "shape-mismatch", /other cells or genes/);
  });

  it("writes to a path all or nothing", async () => {
    const folder = writeFolder({});
    const path = join(folder, "a.h5ad");
    await writeH5ad(TINY, { path });
    const controller = new AbortController();
    const onProgress = ({ step }) => step === "write" && controller.abort();
    await expectRejection(
      writeH5ad({ counts: [[1]] }, { path, onProgress, signal: controller.signal }),
      "aborted",
      /signal/,
    );
    await expectRejection(writeH5ad(TINY, { path: join(folder, "no/a.h5ad") }), "file-access", /cannot be written/);
    expect(readdirSync(folder)).toEqual(["a.h5ad"]);
    expect(await readCounts(path)).toMatchObject(TINY);
  });

  it("refuses annotations of another length", async () => {
    await expectRejection(writeH5ad({ ...TINY, cellData: { a: [1] } }), "shape-mismatch", /cellData has 1 row/);
  });
});
