import { expect, it } from "vitest";
import { analyzeCells } from "../../src/cells/index.js";
import { readCounts, writeH5ad } from "../../src/io/index.js";
import { matrix, toRows } from "../../src/linalg/index.js";
import { expectRejection, largestDifference } from "../support/checks.js";
import { randomCounts } from "../support/counts.js";

const COUNTS = toRows(randomCounts(90, 120));
const QUICK = { minGenes: 0, minCells: 0, variableGenes: 40, components: 4, embedding: "none", input: "logNormalized" };

function logged(base, blur = () => 1) {
  const rows = COUNTS.map((row) => {
    const total = row.reduce((sum, count) => sum + count);
    return row.map((count, gene) => Math.log1p((300 * count * blur(gene)) / total) / Math.log(base));
  });
  return matrix(rows);
}

async function expectAsNatural(source, options, blur) {
  const natural = await analyzeCells(logged(Math.E, blur), QUICK);
  const other = await analyzeCells(source, { ...QUICK, ...options });
  expect(other.variableGenes).toEqual(natural.variableGenes);
  expect(largestDifference(other.pca.scores.data, natural.pca.scores.data)).toBeLessThan(1e-4);
  expect(largestDifference(other.markers.table.log2FoldChange, natural.markers.table.log2FoldChange)).toBeLessThan(
    1e-4,
  );
  expect(natural.diagnostics.map(({ code }) => code)).not.toContain("log-base");
  return other;
}

/** Values that no longer show their counts, as after a correction for ambient RNA. */
const blur = (gene) => 1 + gene / 50;

it.each([2, 10])("logarithms to the base %d are told by their values, and give what natural ones do", async (base) => {
  const { diagnostics } = await expectAsNatural(logged(base));
  expect(diagnostics.find(({ code }) => code === "log-base").facts).toEqual({ logBase: base });
});

it("a base that is given, or that a file states, holds where the values cannot tell, and is written again", async () => {
  const counts = logged(2, blur);
  const analysis = await expectAsNatural(counts, { logBase: 2 }, blur);
  const file = await writeH5ad(counts, { analysis });
  expect((await readCounts(await writeH5ad(file))).logBase).toBe(2);
  await expectAsNatural(file, {}, blur);
  await expectAsNatural(await readCounts(file), {}, blur);
});

it("a base is refused for counts", () =>
  expectRejection(analyzeCells(matrix(COUNTS), { logBase: 2 }), "invalid-option", /logBase is for logarithms/));

it("a sample of counts is refused among logarithms, and told of among estimated counts", async () => {
  const sources = { raw: matrix(COUNTS), normalised: logged(Math.E) };
  const samples = Object.entries(sources).map(([sample, source]) => ({ sample, source }));
  await expectRejection(
    analyzeCells(samples, QUICK),
    "invalid-argument",
    /whole numbers in "raw", so those are counts/,
  );
  const { diagnostics } = await analyzeCells(samples, { ...QUICK, input: "counts" });
  expect(diagnostics.map(({ code }) => code)).toContain("values-mixed");
});
