import { describe, expect, it } from "vitest";
import { selectGenes } from "../../src/io/counts/genes.js";
import { hdf5File } from "../../src/io/hdf5/write.js";
import { readCounts, writeH5ad } from "../../src/io/index.js";
import { matrix, sparse } from "../../src/linalg/index.js";
import { expectRejection } from "../support/checks.js";
import { tenxFiles, writeFolder } from "../support/counts.js";
import { fixture, TINY } from "./tiny.js";

const GENE = "Gene Expression";

const readFeatures = (rows, options?) => {
  const features = rows.map((row) => `${row.join("\t")}\n`).join("");
  return readCounts(writeFolder({ ...tenxFiles(matrix([[1, 2, 3]])), "features.tsv": features }), options);
};
const readAnnData = async (fields, options?) => readCounts(await writeH5ad({ ...TINY, ...fields }), options);

describe("the types of features", () => {
  it.each([
    ["feature_type", [GENE, GENE, GENE, "Antibody Capture", "CRISPR Guide Capture"]],
    ["feature_types", ["GEX", "GEX", "GEX", "ADT", "ADT"]],
    ["feature_type", ["NA", "NA", "NA", "Antibody Capture", "Antibody Capture"]],
  ])("in AnnData's %s set others aside, and count them", async (column, types) => {
    const { geneNames, notes } = await readAnnData({ geneData: { [column]: types } });
    expect(geneNames).toEqual(["A", "B", "A-1"]);
    expect(notes).toEqual([expect.stringMatching(/^Set aside 2 features of another type: "A/)]);
  });

  it("are chosen by featureType", async () => {
    const rows = [
      ["hg_ENSG1", "hg_A", GENE],
      ["CD3_Total", "CD3_Total", "Antibody Capture"],
      ["hg_ENSG2", "hg_B", GENE],
    ];
    expect((await readFeatures(rows)).notes[0]).toMatch(/Set featureType to one of "Antibody Capture", "all"/);
    expect(await readFeatures(rows, { featureType: "All" })).toMatchObject({
      geneNames: ["A", "CD3_Total", "B"],
      notes: [],
    });
    expect((await readFeatures(rows, { featureType: "antibody capture" })).counts).toEqual(sparse([[2]]));
    await expectRejection(readFeatures(rows, { featureType: "Peaks" }), "invalid-option", /"Antibody Capture"/);
    const guides = ["a", "b", "c"].map((name) => [name, name, "CRISPR Guide Capture"]);
    expect((await readFeatures(guides, { featureType: "all" })).geneNames).toEqual(["a", "b", "c"]);
  });

  it("may be biotypes, as in CELLxGENE, which are all genes", async () => {
    const feature_type = ["protein_coding", "lncRNA", "miRNA", "protein_coding", "IG_C_gene"];
    expect(await readAnnData({ geneData: { feature_type } })).toMatchObject({ ...TINY, notes: [] });
  });

  it("may be unknown, as CellBender leaves them", async () => {
    const { counts } = await readFeatures(["A", "B", "C"].map((name) => [name, name, "NA"]));
    expect(counts).toEqual(sparse([[1, 2, 3]]));
    const unknown = { ids: ["a", "b"], names: ["A", "B"], types: ["NA", "NA"], genomes: ["NA", "hg19"] };
    expect(selectGenes("readCounts", unknown).geneNames).toEqual(["A", "B"]);
  });

  it("of a 10x HDF5 file are counted too", async () => {
    const { notes } = await readCounts(fixture("tenx-v3.h5"), { genome: "mm10" });
    expect(notes.join(" ")).toMatch(/another type: "Antibody Capture"\. .* Set aside .* of another genome/);
  });
});

describe("genomes", () => {
  it.each([
    ["GRCh38", "GRCh38_", "ENSG", "virus", "virus__"],
    ["GRCh38", "GRCh38_____", "ENSG", "SARS_CoV_2", "SARS_CoV_2_"],
    ["dm6", "dm6__", "FBgn", "wMel", "wMel_"],
  ])("are told by their prefixes: %s as %s", async (host, hostPrefix, id, guest, guestPrefix) => {
    const rows = [
      [`${hostPrefix}${id}1`, `${hostPrefix}MT-CO1`, GENE],
      [`${hostPrefix}${id}2`, `${hostPrefix}Y_RNA`, GENE],
      [`${guestPrefix}S`, `${guestPrefix}S`, GENE],
    ];
    await expectRejection(readFeatures(rows), "invalid-option", /2 genomes/);
    expect(await readFeatures(rows, { genome: host })).toMatchObject({
      geneNames: ["MT-CO1", "Y_RNA"],
      geneIds: [`${id}1`, `${id}2`],
      notes: [`Set aside 1 gene of another genome: "${guest}".`],
    });
    expect((await readFeatures(rows, { genome: guest })).geneNames).toEqual(["S"]);
  });

  it("are told apart in a 10x HDF5 file, whose names then lack their prefixes", async () => {
    const strings = (...strings) => ({ strings });
    const numbers = (...values) => ({ type: "int32", shape: [values.length], content: [Int32Array.from(values)] });
    const features = {
      id: strings("GRCh38_ENSG1", "GRCh38_ENSG2", "virus__S"),
      name: strings("GRCh38_MT-CO1", "GRCh38_ACTB", "virus__S"),
      genome: strings("GRCh38", "GRCh38", "virus"),
    };
    const entries = { data: numbers(4, 5, 6), indices: numbers(0, 1, 2), indptr: numbers(0, 3), shape: numbers(3, 1) };
    const children = { ...entries, barcodes: strings("AAAC-1"), features: { children: features } };
    const file = new Blob([...hdf5File({ children: { matrix: { children } } }).pieces]);
    expect(await readCounts(file, { genome: "GRCh38" })).toMatchObject({
      geneNames: ["MT-CO1", "ACTB"],
      counts: sparse([[4, 5]]),
    });
  });

  it("that a file states are taken off the names, at either end", () => {
    const genomes = ["hg38", "virus"];
    for (const names of [
      ["hg38__MT-CO1", "virus_S"],
      ["MT-CO1_hg38", "S_virus"],
    ]) {
      expect(selectGenes("readCounts", { ids: names, names, genomes }, { genome: "hg38" }).geneNames).toEqual([
        "MT-CO1",
      ]);
    }
  });

  it("are not seen in the underscores of ordinary names", async () => {
    for (const names of [
      ["gene_1", "gene_2", "spike_1"],
      ["A_ENSG1", "B_ENSG2", "C_ENSG3"],
    ]) {
      expect((await readFeatures(names.map((name) => [name]))).geneNames).toEqual(names);
    }
  });

  it("stay together in an AnnData file of a host and its virus, until one is asked for", async () => {
    const geneIds = ["hg_ENSG1", "hg_ENSG2", "hg_ENSG3", "hg_ENSG4", "v__S"];
    const geneNames = ["hg_A", "hg_B", "hg_C", "hg_D", "v__S"];
    expect((await readAnnData({ geneIds, geneNames })).geneNames).toEqual(geneNames);
    expect((await readAnnData({ geneIds, geneNames }, { genome: "hg" })).geneNames).toEqual(["A", "B", "C", "D"]);
  });
});
