import { describe, expect, it } from "vitest";
import { openCells } from "../../src/cells/index.js";
import { SHARD_CELLS } from "../../src/cells/passes/pass.js";
import { prcomp } from "../../src/explore/index.js";
import { toRows } from "../../src/linalg/index.js";
import { expectRejection, largestDifference } from "../support/checks.js";
import { randomCounts } from "../support/counts.js";
import { matrixOf } from "../support/data.js";

const sum = (values) => values.reduce((total, value) => total + value, 0);
const dot = (a, b) => sum(a.map((value, at) => value * b[at]));

function without(values, axis) {
  const slope = dot(values, axis) / dot(axis, axis);
  return values.map((value, at) => value - slope * axis[at]);
}

/** Runs `body` on cells that are all kept, and all of whose genes are variable. */
async function withCells(cells, genes, body) {
  const counts = randomCounts(cells, genes, { density: genes > 1000 ? 2 : 1 });
  const cellData = {
    batch: Array.from({ length: cells }, (_, cell) => "abc"[Math.floor((3 * cell) / cells)]),
    // One far cell makes the fit so large that even its zeros are clipped.
    age: Float64Array.from({ length: cells }, (_, cell) => (cell === 5 ? 40 : cell % 3)),
    same: new Float64Array(cells).fill(7),
    gaps: Float64Array.from({ length: cells }, (_, cell) => (cell < 2 ? NaN : cell)),
    id: Array.from({ length: cells }, (_, cell) => `cell ${cell}`),
  };
  const data = await openCells({ counts, cellData }, { recipe: "scanpy" });
  try {
    await data.filter({ minGenes: 0, minCells: 1, mitoGenes: ["0", "1"] });
    await body(data, counts, cellData);
  } finally {
    await data.close();
  }
}

/** The obvious way, with every value held. */
function denseComponents({ rows, cols, data }, genes, covariates, { scale, scaleMax = 10, components }) {
  const totals = Float64Array.from({ length: rows }, (_, cell) => sum(data.subarray(cell * cols, (cell + 1) * cols)));
  const axes = [];
  for (const column of [new Float64Array(rows).fill(1), ...covariates(totals)]) axes.push(axes.reduce(without, column));
  const columns = genes.map((gene) => {
    const logs = totals.map((total, cell) => Math.log1p((1e4 * data[cell * cols + Number(gene)]) / (total || 1)));
    const residuals = axes.reduce(without, logs);
    const deviation = Math.sqrt(dot(residuals, residuals) / (rows - 1));
    return scale ? residuals.map((value) => Math.max(-scaleMax, Math.min(value / deviation, scaleMax))) : residuals;
  });
  return prcomp(
    matrixOf(rows, genes.length, (cell, gene) => columns[gene][cell]),
    { rank: components },
  );
}

const ALL = ["total_counts", "genes_detected", "batch", "age"];

it.each([
  [300, 40, { scale: true }],
  [300, 40, { scale: true, scaleMax: 0.8 }],
  [300, 40, { regressOut: ALL }],
  [300, 40, { scale: true, scaleMax: 2, regressOut: ALL }],
  // Several shards, and then too many genes for their scatter matrix.
  [SHARD_CELLS + 600, 8, { scale: true, scaleMax: 2, regressOut: ALL }],
  [16, 7000, { scale: true, scaleMax: 1.5, regressOut: ALL }],
])("%i cells × %i genes with %j have the components of the dense matrix", (cells, genes, given) =>
  withCells(cells, genes, async (data, counts, { batch, age }) => {
    await data.selectGenes({ variableGenes: Math.min(genes, 6100) });
    const options = { ...given, components: 3 };
    const { scores, rotation, variance, varianceExplained } = await data.pca(options);
    const indicators = ["b", "c"].map((level) => Float64Array.from(batch, (own) => Number(own === level)));
    const detected = Float64Array.from(toRows(counts), (row) => row.filter(Boolean).length);
    const covariates = (totals) => (given.regressOut ? [totals, detected, ...indicators, age] : []);
    const expected = denseComponents(counts, rotation.rowNames, covariates, options);
    expect(largestDifference(scores.data.map(Math.abs), expected.scores.data.map(Math.abs))).toBeLessThan(1e-6);
    expect(largestDifference(variance.map(Math.sqrt), expected.sdev.slice(0, 3))).toBeLessThan(1e-8);
    expect(largestDifference(varianceExplained, expected.varianceExplained.slice(0, 3))).toBeLessThan(1e-8);
  }),
);

describe("regressOut", () => {
  it("takes the headings of cells.csv too", () =>
    withCells(60, 20, async (data) => {
      const expected = await data.pca({ regressOut: ["pct_counts_mt", "n_genes_by_counts"] });
      expect(await data.pca({ regressOut: ["percent_mito", "genes_detected"] })).toEqual(expected);
    }));

  it("warns of a column that changes nothing", () =>
    withCells(60, 20, async (data) => {
      const plain = await data.pca({ components: 3 });
      const { variance } = await data.pca({ components: 3, regressOut: ["same"] });
      expect(largestDifference(variance, plain.variance)).toBeLessThan(1e-10);
      expect(data.warnings).toContainEqual(expect.stringMatching(/"same" changes nothing/));
    }));

  it.each([
    [60, { regressOut: ["gaps"] }, "non-finite", /"gaps".*no value for 2 kept cells/],
    [60, { regressOut: ["id"] }, "degenerate-data", /"id" leaves nothing/],
    [200, { regressOut: ["id"] }, "limit-exceeded", /limit of 100/],
    [60, { regressOut: ["bach"] }, "invalid-argument", /no annotation "bach"/],
    [60, { scaleMax: 5 }, "invalid-option", /scale to true/],
  ])("of %i cells refuses %j", (cells, options, code, message) =>
    withCells(cells, 20, (data) => expectRejection(data.pca(options), code, message)),
  );
});
