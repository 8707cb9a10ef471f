// A file that a release wrote must open, whole, in every later one. So its fixture is never made again.
import { expect, test } from "vitest";
import { openCells } from "../../src/cells/index.js";
import { factor, matrix } from "../../src/index.js";
import { readAnnotations, readCounts } from "../../src/io/index.js";
import { fixture } from "./tiny.js";

const each = (length, make) => Array.from({ length }, (_, index) => make(index));
const sum = (values) => values.reduce((total, value) => total + value, 0);

// What `writeH5ad` was given, with an analysis that made both maps.
const COUNTS = each(12, (cell) =>
  each(8, (gene) => ((cell * cell + 3 * gene + cell * gene) % 5) + (cell < 6 === gene < 4 ? 6 : 0)),
);
const GENE_IDS = each(8, (gene) => `ID${gene}`);
const STAGES = each(12, (cell) => ["late", "early"][cell % 2]);

const CELL_DATA = {
  donor: factor(each(12, (cell) => (cell === 3 ? null : ["Zoë", "細胞"][cell % 2]))),
  stage: factor(STAGES, { levels: ["late", "early"] }),
  note: factor(each(12, (cell) => `n${cell}`)),
  dose: Float64Array.from(each(12, (cell) => (cell === 2 ? NaN : cell / 4))),
  lane: Float64Array.from(each(12, (cell) => cell - 1)),
  kept: each(12, (cell) => cell % 3 === 0),
  checked: each(12, (cell) => (cell === 1 ? null : cell % 2 === 0)),
  total_counts: Float64Array.from(COUNTS, sum),
  n_genes_by_counts: Float64Array.from(COUNTS, (row) => row.filter(Boolean).length),
  pct_counts_mt: Float64Array.from(COUNTS, (row) => (100 * row[0]) / sum(row)),
  leiden: factor([..."130311202002"]),
};

test("the AnnData file of 0.1.0 opens with its counts, names and annotations", async () => {
  const { counts, cellNames, geneNames, geneIds, cellData, geneData } = await readCounts(
    fixture("eigengene-0.1.0.h5ad"),
  );
  const dense = each(counts.rows, () => each(counts.cols, () => 0));
  for (const [cell, row] of dense.entries()) {
    for (let at = counts.rowPointers[cell]; at < counts.rowPointers[cell + 1]; at++) {
      row[counts.colIndices[at]] = counts.values[at];
    }
  }
  expect(dense).toEqual(COUNTS);
  expect(cellNames).toEqual(each(12, (cell) => `cell${cell}`));
  expect([geneNames, geneIds]).toEqual([each(8, (gene) => (gene > 0 ? `G${gene}` : "MT-CO1")), GENE_IDS]);
  expect(cellData).toEqual(CELL_DATA);
  expect(geneData).toEqual({
    gene_ids: factor(GENE_IDS),
    chromosome: factor(each(8, (gene) => (gene > 0 ? "1" : "MT"))),
    length: Float64Array.from(each(8, (gene) => 100 * gene + 0.5)),
    coding: each(8, (gene) => gene < 5),
    highly_variable: each(8, () => true),
  });
});

test.each(Object.entries({ readCounts, readAnnotations }))("%s gives its components and maps", async (_, read) => {
  const { spatial, ...maps } = (await read(fixture("eigengene-0.1.0.h5ad"))).embeddings;
  expect(spatial).toEqual(matrix(each(12, (cell) => [cell, -cell / 2])));
  const outline = ({ rows, cols, data }) => [rows, cols, data[0], data.at(-1), sum(data.map(Math.abs))];
  expect(Object.fromEntries(Object.entries(maps).map(([name, map]) => [name, outline(map)]))).toEqual({
    X_pca: [12, 3, 4.927272271141663, -2.419358553343706, 100.76668981064711],
    X_tsne: [12, 2, 9.615652084350586, -4.108631134033203, 171.4049813747406],
    X_umap: [12, 2, -1.7515588998794556, 0.642932653427124, 88.52907994389534],
  });
});

test("the antibodies and prefixes that 0.1.0 stored among its genes stay there", async () => {
  const file = fixture("eigengene-0.1.0-antibodies.h5ad");
  const { geneNames, counts, notes } = await readCounts(file);
  expect([geneNames, sum(counts.values)]).toEqual([["hg_A", "hg_B", "CD3"], 21]);
  expect(notes).toEqual([expect.stringMatching(/1 feature of another type.*Set featureType to one of/)]);
  expect((await readCounts(file, { featureType: "Gene Expression" })).geneNames).toEqual(["hg_A", "hg_B"]);
});

// From scripts/make-study-fixture.js.
test("a study with a record of version 1 resumes, and its steps can be built on", async () => {
  await using study = await openCells(fixture("study-version-1.h5ad"));
  const { filter, pca, cluster, markers, ...others } = study.results();
  expect(Object.keys(others)).toEqual(["selectGenes", "neighbors", "tsne", "umap"]);
  expect([filter.unfiltered.cells, filter.geneNames.length, pca.scores.cols]).toEqual([42, 12, 3]);
  expect(markers.size).toEqual(cluster.size);
  expect(await study.columns()).toMatchObject({
    barcode: each(40, (row) => `cell${1 + (row % 20)}`),
    sample: factor(each(40, (row) => (row < 20 ? "a" : "b"))),
    condition: factor(each(40, (row) => (row < 20 ? "control" : "treated"))),
    cluster: { codes: cluster.cluster },
  });
  expect((await study.expression("G1"))[0]).toBeCloseTo(Math.log1p((100 * 14) / filter.qc.totalCounts[0]), 12);
  expect((await study.cluster({ resolution: 0.01 })).size).toEqual(Int32Array.of(20, 20));
});
