// Each step against scanpy's answers, which test/conformance/generate/scanpy_pbmc700.py writes.
import { readFileSync } from "node:fs";
import { afterAll, describe, expect, it } from "vitest";
import { analyzeCells, openCells } from "../../src/cells/index.js";
import { runSteps } from "../../src/core/index.js";
import { withScope } from "../../src/engine/index.js";
import { fuzzyGraph } from "../../src/explore/index.js";
import { dot, toRows, transpose } from "../../src/index.js";
import { readTable } from "../../src/io.js";
import { largestDifference } from "../support/checks.js";

const SOURCE = "examples/pbmc700";
const scanpy = JSON.parse(readFileSync("test/conformance/cases/scanpy.json", "utf8"));
const { minGenes, minCells, maxPercentMito, targetSum, variableGenes, components, neighbors } = scanpy.options;

const analysis = await analyzeCells(SOURCE, { recipe: "scanpy", ...scanpy.options, embedding: "none", markerGenes: 0 });

const cells = await openCells(SOURCE, { recipe: "scanpy" });
afterAll(() => cells.close());
await cells.filter({ minGenes, minCells, maxPercentMito, targetSum });
await cells.selectGenes({ variableGenes });
const { scores } = await cells.pca({ components });
const nearest = await cells.neighbors({ neighbors });

/** The stored numbers have seven digits. */
function expectClose(actual, expected, tolerance = 1e-6) {
  const ratios = expected.map((value, at) => (value === 0 ? 1 + actual[at] : actual[at] / value));
  expect(actual).toHaveLength(expected.length);
  expect(Math.max(...ratios.map((ratio) => Math.abs(ratio - 1)))).toBeLessThan(tolerance);
}

describe("as scanpy does, the recipe", () => {
  it("measures every cell", () => {
    const { totalCounts, genesDetected, percentMito } = analysis.unfiltered.qc;
    expect([...totalCounts]).toEqual(scanpy.quality.totalCounts);
    expect([...genesDetected]).toEqual(scanpy.quality.genesDetected);
    expectClose(percentMito, scanpy.quality.percentMito);
  });

  it("filters cells and genes", () => {
    const { kept } = analysis.unfiltered;
    expect([...kept.keys()].filter((cell) => !kept[cell])).toEqual(scanpy.droppedCells);
    expect(cells.geneNames.filter((gene) => !analysis.geneNames.includes(gene))).toEqual(scanpy.droppedGenes);
  });

  it("selects the variable genes", () => {
    expect(analysis.variableGenes).toEqual(scanpy.variableGenes);
  });

  it("finds the components, up to their signs", () => {
    expectClose(analysis.pca.variance, scanpy.variance);
    expectClose(analysis.pca.varianceExplained, scanpy.varianceExplained);
    const loadings = toRows(transpose(analysis.pca.rotation));
    for (const [component, expected] of scanpy.loadings.entries()) {
      const sign = Math.sign(dot(loadings[component], expected));
      const aligned = loadings[component].map((loading) => sign * loading);
      expect(largestDifference(aligned, expected)).toBeLessThan(1e-6);
    }
  });

  it("finds each cell's neighbours, nearest first", () => {
    const { k, indices, distances } = nearest;
    const found = scanpy.neighbors.map(({ cell }) => [...indices.subarray(cell * k, (cell + 1) * k)]);
    expect(found).toEqual(scanpy.neighbors.map((row) => row.nearest));
    expectClose(
      scanpy.neighbors.map(({ cell }) => distances[(cell + 1) * k - 1]),
      scanpy.neighbors.map((row) => row.farthest),
    );
  });

  it("weighs the graph that is clustered", () => {
    const rows = withScope("test", (scope) => {
      const graph = runSteps(fuzzyGraph(scope, scores, nearest.k));
      const [starts, weights] = [graph.rowPointers.download(), graph.values.download()];
      return Array.from({ length: scores.rows }, (_, cell) => [...weights.subarray(starts[cell], starts[cell + 1])]);
    });
    expect(rows.flat().filter((weight) => weight > 0)).toHaveLength(scanpy.edges);
    const totals = rows.map((row) => row.reduce((total, weight) => total + weight, 0));
    // Both search for each cell's bandwidth, and stop a little short of it.
    expectClose(totals, scanpy.weightOfCell, 1e-4);
  });

  it("gives the statistics of markers, for the given cell types", async () => {
    const types = await readTable(`${SOURCE}/cell_types.tsv`);
    const { table } = await cells.markers(types.cell_type, { markerGenes: 1e6 });
    const rowOf = new Map(table.gene.map((gene, row) => [`${table.group[row]} ${gene}`, row]));
    const { group, gene, ...statistics } = scanpy.markers;
    const rows = gene.map((name, at) => rowOf.get(`${group[at]} ${name}`));
    for (const [name, expected] of Object.entries(statistics)) {
      const actual = rows.map((row) => table[name][row]);
      expectClose(actual, expected);
    }
  });
});
