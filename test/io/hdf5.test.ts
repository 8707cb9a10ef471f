import { closeSync, openSync, writeSync } from "node:fs";
import { join } from "node:path";
import { deflateSync } from "node:zlib";
import { describe, expect, it, vi } from "vitest";
import { analyzeCells, openCells } from "../../src/cells/index.js";
import { encoding, frame } from "../../src/io/anndata/elements.js";
import { hdf5File } from "../../src/io/hdf5/write.js";
import { readAnnotations, readCounts, Shelf } from "../../src/io/index.js";
import { dense, sparse, toRows } from "../../src/linalg/index.js";
import { expectRejection } from "../support/checks.js";
import { writeFolder } from "../support/counts.js";
import { serve } from "../support/server.js";
import { ANNOTATED, DOUBLED, fixture, ROWS, TINY, TYPE, UMAP } from "./tiny.js";

const read = (name, options?) => readCounts(fixture(name), options);
const numbered = (length) => Array.from({ length }, (_, index) => String(index));
const vector = (values) => ({ type: "float64", shape: [values.length], content: [Float64Array.from(values)] });
const bytesOf = (tree) => Buffer.concat([...hdf5File(tree).pieces]);

function annData(X, cells, genes, others = {}) {
  return {
    attributes: { "written-by": "a test" },
    children: { X, obs: frame("test", numbered(cells), {}), var: frame("test", numbered(genes), {}), ...others },
  };
}

/** Two cells and five genes. */
function csr(indptr, indices, data = indices.map((_, at) => at + 1), others = {}) {
  const attributes = { ...encoding("csr_matrix", "0.1.0"), shape: BigInt64Array.of(2n, 5n) };
  const children = { indptr: vector(indptr), indices: vector(indices), data: vector(data) };
  return annData({ attributes, children }, 2, 5, others);
}

function withCodes(codes) {
  const obs = frame("test", ["a", "b"], { type: TYPE });
  obs.children.type.children.codes = vector(codes);
  return obs;
}

describe("an .h5ad file", () => {
  it.each(["csr-gzip.h5ad", "csc-lzf.h5ad", "dense.h5ad"])(
    "%s gives counts, annotations and embeddings",
    async (name) => {
      const geneData = { gene_ids: TINY.geneIds };
      expect(await read(name)).toEqual({
        kind: "counts",
        notes: [],
        diagnostics: [],
        layer: "X",
        layers: ["X"],
        geneData,
        ...ANNOTATED,
      });
    },
  );

  it.each(["v0.6.h5ad", "v0.7.h5ad"])("%s keeps its categories, and the missing one", async (name) => {
    expect(await read(name)).toMatchObject({ ...TINY, cellData: { type: TYPE }, embeddings: { X_umap: UMAP } });
  });

  it("may be compressed with LZF", async () => {
    expect((await read("long-lzf.h5ad")).counts).toEqual(sparse(Array(200).fill(ROWS).flat()));
  });

  it("gives the first of X, the layer counts and raw that holds whole numbers", async () => {
    expect(await read("layers.h5ad")).toMatchObject({ ...TINY, layer: "counts" });
    expect(await read("raw.h5ad")).toMatchObject({ ...TINY, layer: "raw" });
    const neither = csr([0, 1, 1], [0], [0.5], {
      layers: { children: { counts: csr([0, 1, 1], [0], [-1]).children.X } },
    });
    expect(await readCounts(bytesOf(neither))).toMatchObject({ layer: "X", counts: { values: Float64Array.of(0.5) } });
  });

  it("gives the layer that is asked for, or lists those that it has", async () => {
    expect((await read("layers.h5ad", { layer: "spliced" })).counts).toEqual(DOUBLED);
    expect((await read("raw.h5ad", { layer: "X" })).geneNames).toEqual(["A", "B"]);
    await expectRejection(read("layers.h5ad", { layer: "raw" }), "invalid-option", /"X", "counts", "spliced"/);
    await expectRejection(readCounts("examples/pbmc700", { layer: "raw" }), "invalid-option", /only one matrix/);
  });

  it("has its other layers offered when the one that was read is refused", async () => {
    const opening = openCells(fixture("layers.h5ad"), { layer: "X" });
    await expectRejection(opening, "invalid-argument", /set layer to one of "counts", "spliced".* than "X"/);
  });

  it("has the layer that was analysed recorded", async () => {
    const { options } = await analyzeCells(fixture("raw.h5ad"), { minGenes: 1, minCells: 1 });
    expect(options.layer).toBe("raw");
  });

  it("gives X, and not the counts beside it, when the values are said to be logarithms", async () => {
    const cells = await openCells(fixture("layers.h5ad"), { input: "logNormalized" });
    await cells.filter({ minGenes: 1, minCells: 1 });
    expect((await cells.expression("B"))[1]).toBeCloseTo(Math.log(5), 6);
    expect([cells.cellData, cells.embeddings]).toEqual([ANNOTATED.cellData, ANNOTATED.embeddings]);
    await cells.close();
  });

  it("gives only gene expression, by symbol where the index holds Ensembl ids", async () => {
    const columns = { feature_name: TINY.geneNames, feature_types: [...Array(4).fill("Gene Expression"), "Peaks"] };
    const file = bytesOf(csr([0, 2, 2], [3, 4], [7, 8], { var: frame("test", TINY.geneIds, columns) }));
    const { counts, geneNames, geneIds } = await readCounts(file);
    expect([[...counts.values], geneNames, geneIds]).toEqual([
      [7],
      TINY.geneNames.slice(0, 4),
      TINY.geneIds.slice(0, 4),
    ]);
  });

  it("may list whole chunks of zeros in a sparse matrix", async () => {
    const { counts } = await read("listed-zeros.h5ad");
    expect([counts.rows, counts.cols, ...counts.values]).toEqual([64, 64, 7]);
  });

  it("may have nullable strings as its index", async () => {
    const obs = frame("test", ["a", "b"], {});
    const children = {
      values: obs.children._index,
      mask: { type: "boolean", shape: [2], content: [new Uint8Array(2)] },
    };
    obs.children._index = { attributes: encoding("nullable-string-array", "0.1.0"), children };
    expect((await readCounts(bytesOf(csr([0, 0, 0], [], [], { obs })))).cellNames).toEqual(["a", "b"]);
  });

  it("may have unsorted and repeated indices", async () => {
    const { counts } = await readCounts(bytesOf(csr([0, 3, 5], [4, 0, 2, 1, 1])));
    expect(counts).toEqual(
      sparse([
        [2, 0, 3, 0, 1],
        [0, 9, 0, 0, 0],
      ]),
    );
  });

  it.each([
    [csr([0, 1, 2], [0, 5]), /index 5 at position 1 of X\/indices, where only 0 to 4/],
    [csr([0, 1, 2], [0, -1]), /index -1/],
    [csr([0, 1, 2], [0, 1.5]), /index 1.5/],
    [csr([0, 3, 2], [0, 1]), /X\/indptr that does not rise from 0 to 2/],
    [csr([0, 1, 3], [0, 1]), /does not rise/],
    [csr([1, 1, 2], [0, 1]), /does not rise/],
    [csr([0, 2], [0, 1]), /2 entries in X\/indptr, but should have 3/],
    [csr([0, 1, 2], [0, 1], [1]), /2 entries in X\/indices, but should have 1/],
    [csr([0, 0, 0], [], [], { obs: frame("test", ["a"], {}) }), /names 1 cell and 5 genes, but its X has 2 and 5/],
    [csr([0, 0, 0], [], [], { obs: withCodes([0, 2]) }), /code 2/],
    [annData(vector([1]), 1, 1), /not a dense, CSR or CSC matrix/],
    [{ children: { obs: frame("test", ["a"], {}) } }, /holds no matrix/],
    [{ children: { weather: vector([1]) } }, /not AnnData, loom or a 10x matrix: it holds "weather"/],
  ])("is refused where it is malformed: %#", async (tree, message) => {
    await expectRejection(readCounts(bytesOf(tree)), "invalid-file", message);
  });

  it.each([
    ["zstd", /layers\/zstd compressed with HDF5 filter 32015/],
    ["damaged", /damaged: layers\/damaged cannot be read/],
    ["damagedLzf", /damaged: layers\/damagedLzf cannot be read/],
    ["shortLzf", /damaged: layers\/shortLzf cannot be read/],
    ["virtual", /only a link/],
  ])("with a %s layer is an error, never garbage", async (layer, message) => {
    await expectRejection(read("unreadable.h5ad", { layer }), "invalid-file", message);
  });

  it("is refused in silence wherever it is cut off, and the next one is read", async () => {
    const printed = vi.spyOn(console, "error");
    const whole = fixture("csr-gzip.h5ad");
    for (let length = 8; length < whole.length; length += 499) {
      await expectRejection(readCounts(whole.subarray(0, length)), "invalid-file", /truncated/);
    }
    expect(await readCounts(whole)).toMatchObject(TINY);
    expect(printed).not.toHaveBeenCalled();
  });

  it("is refused where a stretch of zeros lies among its strings", async () => {
    const bytes = Buffer.from(fixture("csr-gzip.h5ad"));
    const heap = bytes.indexOf("GCOL");
    await expectRejection(readCounts(bytes.fill(0, heap + 100, heap + 400)), "invalid-file", /damaged/);
  });
});

describe("readAnnotations", () => {
  it("gives what readCounts gives of the cells", async () => {
    const { cellNames, cellData, embeddings } = ANNOTATED;
    const expected = { kind: "cellAnnotations", cellNames, cellData, embeddings, notes: [], diagnostics: [] };
    expect(await readAnnotations(fixture("csr-gzip.h5ad"))).toEqual(expected);
  });

  it("reads no matrix, so a broken one does not stop it", async () => {
    expect((await readAnnotations(bytesOf(csr([0, 1, 2], [0, 99])))).cellNames).toEqual(["0", "1"]);
  });

  it("refuses a 10x folder", async () => {
    await expect(readAnnotations("examples/pbmc700")).rejects.toMatchObject({ code: "invalid-file" });
  });
});

describe("an error's choices", () => {
  const choicesOf = (values, others?) =>
    openCells(bytesOf(csr([0, 1, 2], [0, 1], values, others))).catch((error) => error.choices);

  it("are the inputs that could have the value, and the other layers", async () => {
    const layers = { children: { before: csr([0, 1, 2], [0, 1]).children.X } };
    expect(await choicesOf([1, 0.5])).toEqual({ input: ["logNormalized", "counts"] });
    expect(await choicesOf([1, 99.5])).toEqual({ input: ["counts"] });
    expect(await choicesOf([1, -1], { layers })).toEqual({ layer: ["before"] });
    expect(await choicesOf([0.5, -1])).toBeUndefined();
  });
});

describe("a compressed array", () => {
  it("is read through a tree of three levels, by the library and by the kernels", async () => {
    const count = 64 * 64 + 3;
    const shelf = new Shelf("test");
    // One element is the same when shuffled.
    const chunks = numbered(count).map((_, row) => shelf.put(deflateSync(Float64Array.of(row + 1))));
    const array = { type: "float64", chunkRows: 1, chunks };
    const file = annData({ ...array, shape: [count, 1] }, count, 1);
    file.children.obs = frame("test", numbered(count), { row: new Float64Array(count) });
    file.children.obs.children.row = { ...array, shape: [count] };
    const { counts, cellData } = await readCounts(bytesOf(file));
    const expected = Float64Array.from(chunks, (_, row) => row + 1);
    expect([counts.values, cellData.row]).toEqual([expected, expected]);
  });
});

describe("a large file", () => {
  const HOLE = new Float32Array(2 ** 24);

  function* zerosThen(count, last) {
    for (; count > 0; count -= HOLE.length) yield HOLE.subarray(0, count);
    yield Float32Array.of(last);
  }

  /** The zeros are left as holes, which take no room on disk. */
  function writeSparsely(tree) {
    const path = join(writeFolder({}), "large.h5ad");
    const descriptor = openSync(path, "w");
    let position = 0;
    for (const piece of hdf5File(tree).pieces) {
      if (piece.buffer !== HOLE.buffer) writeSync(descriptor, piece, 0, piece.length, position);
      position += piece.length;
    }
    closeSync(descriptor);
    return path;
  }

  it("is read where its data lies past 4 GiB", async () => {
    const padding = { type: "float32", shape: [5 * 2 ** 28], content: zerosThen(5 * 2 ** 28 - 1, 0) };
    const { counts } = await readCounts(writeSparsely({ children: { padding, ...csr([0, 1, 2], [4, 0]).children } }));
    expect(toRows(dense(counts))).toEqual([
      [0, 0, 0, 0, 1],
      [2, 0, 0, 0, 0],
    ]);
  });

  it("has a dense matrix read to its last slot, slice after slice", async () => {
    const [cells, genes] = [3001, 2000];
    const X = { type: "float32", shape: [cells, genes], content: zerosThen(cells * genes - 1, 42) };
    const { counts } = await readCounts(writeSparsely(annData(X, cells, genes)));
    expect([counts.rowPointers.indexOf(1), ...counts.colIndices, ...counts.values]).toEqual([cells, genes - 1, 42]);
  });
});

describe("a 10x HDF5 file", () => {
  it.each(["tenx-v2.h5", "tenx-v3.h5"])("%s gives the genes of the genome that is chosen", async (name) => {
    await expectRejection(read(name), "invalid-option", /2 genomes. Set genome to one of "hg19", "mm10"/);
    expect(await read(name, { genome: "hg19" })).toMatchObject(TINY);
  });

  it("keeps the genomes apart, and leaves antibodies out", async () => {
    expect((await read("tenx-v2.h5", { genome: "mm10" })).counts).toEqual(DOUBLED);
    const { geneNames, counts } = await read("tenx-v3.h5", { genome: "mm10" });
    expect([geneNames, [...counts.values]]).toEqual([["Xkr4"], [7, 8]]);
  });
});

describe("a loom file", () => {
  it("gives its matrix transposed, its layers and its attributes", async () => {
    const described = { cellData: { Batch: Float64Array.of(1, 1, 2, 2) }, embeddings: { X_umap: UMAP } };
    expect(await read("tiny.loom")).toMatchObject({ ...TINY, ...described });
    expect((await read("tiny.loom", { layer: "spliced" })).counts).toEqual(DOUBLED);
  });
});

describe("a source", () => {
  const bytes = fixture("dense.h5ad");

  it("is known by its content, whatever it is called and gzipped or not", async () => {
    const origin = await serve((_, response) => response.end(bytes));
    const paths = [join(writeFolder({ data: bytes }), "data"), "test/io/fixtures/dense.h5ad.gz"];
    for (const source of [...paths, new Blob([bytes]), [new File([bytes], "a.h5ad")], `${origin}/files/123`]) {
      expect(await readCounts(source)).toMatchObject(TINY);
    }
    await expectRejection(readCounts(new File(["a,b\n"], "a.h5")), "invalid-file", /neither an HDF5 nor a zip file/);
    await expectRejection(readCounts(new Blob([])), "invalid-file", /is empty/);
  });

  it("may be a folder with a file for each sample", async () => {
    const folder = writeFolder({ "GSM1.h5ad": bytes, "GSM2.loom": fixture("tiny.loom"), "notes.txt": "" });
    await expectRejection(readCounts(folder), "invalid-option", /2 samples. Set sample to one of "GSM1", "GSM2"/);
    expect((await readCounts(folder, { sample: "GSM2" })).cellData).toHaveProperty("Batch");
  });

  it("can be read by two calls at once, and be given up", async () => {
    const both = await Promise.all([readCounts(bytes), read("csc-lzf.h5ad")]);
    expect(both).toMatchObject([TINY, TINY]);
    const controller = new AbortController();
    const options = { signal: controller.signal, onProgress: () => controller.abort() };
    await expectRejection(readCounts(bytes, options), "aborted", /signal/);
  });
});
