import { expect, it } from "vitest";
import { openCells } from "../../src/cells/index.js";
import { expectRejection } from "../support/checks.js";

const OPEN = { minGenes: 0, minCells: 0 };

it.each([
  ["MT-CO1", "ACTB"],
  ["mt-Nd4l", "Mt1"],
  ["mt:CoI", "mtSSB"],
  ["MT.ND1", "MTOR"],
  ["GRCh38_MT-CYB", "GRCh38_MT2A"],
  ["ENSG00000198804", "ENSG00000198805"],
  ["ENSG00000210196.2", "ENSG00000064351.1"],
  ["ENSMUSG00000064336", "ENSMUSG00000064373"],
  ["ENSMUSG00000065947.4", "ENSMUSG00000198804"],
])("takes %s for a mitochondrial gene, and not %s", async (...geneNames) => {
  await using cells = await openCells({ counts: [[1, 3]], geneNames });
  const { mitoGenes, qc } = await cells.filter(OPEN);
  expect([mitoGenes, qc.percentMito[0]]).toEqual([[geneNames[0]], 25]);
});

it("knows a gene by its id where its name does not tell", async () => {
  await using cells = await openCells({
    counts: [[1, 3]],
    geneNames: ["ACTB", "COX1"],
    geneIds: ["ENSG00000075624", "ENSG00000198804"],
  });
  expect((await cells.filter(OPEN)).mitoGenes).toEqual(["COX1"]);
});

it("gives a missing share, and says why, where no gene is mitochondrial", async () => {
  await using cells = await openCells({ counts: [[1, 3]], geneNames: ["ACTB", "CD4"] });
  const { qc, unfiltered } = await cells.filter(OPEN);
  expect([...qc.percentMito, ...unfiltered.qc.percentMito]).toEqual([NaN, NaN]);
  expect(cells.warnings).toEqual([expect.stringMatching(/share of the counts is missing/)]);
  await expectRejection(cells.filter({ maxPercentMito: 5 }), "invalid-option", /needs mitochondrial genes/);
});

it("knows the genes by their bare names, as NCBI has them, only where most of those are there", async () => {
  const bare = ["ND1", "ND2", "ND4L", "COX1", "COX2", "ATP6", "CYTB"];
  for (const [geneNames, known] of [
    [[...bare, "COX4I1", "ATP6V1A"], bare],
    [["COX1", "COX2", "ACTB"], []],
  ]) {
    await using cells = await openCells({ counts: [geneNames.map(() => 1)], geneNames });
    expect((await cells.filter(OPEN)).mitoGenes).toEqual(known);
  }
});
