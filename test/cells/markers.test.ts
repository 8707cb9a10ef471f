import { describe, expect, it } from "vitest";
import { analyzeCells, openCells } from "../../src/cells/index.js";
import { factor, format, init, mean, pAdjust, pnorm, wilcoxTest } from "../../src/index.js";
import { toRows } from "../../src/linalg/index.js";
import { expectRejection, expectSameOnAnyThreads, largestDifference } from "../support/checks.js";
import { randomCounts } from "../support/counts.js";
import { matrixOf } from "../support/data.js";

const OPEN = { minGenes: 0, minCells: 0 };
const ALL = { markerGenes: 1e6 };

const listOf = (length, entry) => Array.from({ length }, (_, index) => entry(index));
const best = ({ groups, table }) => groups.map((group) => table.gene[table.group.indexOf(group)]);

/** Checks every row of the table against the rank-sum test on the genes' dense values. */
async function expectPlainTests(cells, labels) {
  const { table, groups, meanExpression, shareExpressing } = await cells.markers(labels, ALL);
  const { geneNames } = cells.results().filter;
  expect(table.gene).toHaveLength(groups.length * geneNames.length);
  const actual = [];
  const expected = [];
  for (const gene of geneNames) {
    const values = [...(await cells.expression(gene))].map(Math.fround);
    for (const [index, group] of groups.entries()) {
      const own = values.filter((_, cell) => labels[cell] === group);
      const rest = values.filter((_, cell) => labels[cell] !== group && labels[cell] !== null);
      const varies = new Set([...own, ...rest]).size > 1;
      const test = varies && wilcoxTest(own, rest, { exact: false, correct: false });
      const auc = test ? test.statistic / (own.length * rest.length) : 0.5;
      const share = (side) => mean(side.map((value) => Number(value > 0)));
      const level = (side) => Math.log2(Math.expm1(mean(side)) + 1e-9);
      expected.push(Math.log(test ? test.pValue : 1), Math.sign(auc - 0.5), auc, level(own) - level(rest));
      expected.push(share(own), share(rest), share(own), mean(own));

      const row = table.gene.indexOf(gene, index * geneNames.length);
      const at = index * meanExpression.cols + meanExpression.colNames.indexOf(gene);
      actual.push(Math.log(table.pValue[row]), Math.sign(table.score[row]), table.auc[row], table.log2FoldChange[row]);
      actual.push(table.share[row], table.shareRest[row], shareExpressing.data[at], meanExpression.data[at]);
    }
  }
  expect(largestDifference(actual, expected)).toBeLessThan(1e-6);
  for (const group of groups) {
    const of = (column) => table[column].filter((_, row) => table.group[row] === group);
    const adjusted = pAdjust(of("pValue"), { method: "BH" }).map(Math.log10);
    expect(largestDifference(of("log10PAdj"), adjusted)).toBeLessThan(1e-9);
    expect(largestDifference(of("pAdj").map(Math.log10), adjusted)).toBeLessThan(1e-9);
  }
}

describe("markers", () => {
  it("are the rank-sum tests of the kept genes in the kept and labelled cells, over several blocks and stripes", async () => {
    await using cells = await openCells(randomCounts(600, 300, { density: 2 }));
    const { cellNames, geneNames, qc } = await cells.filter({ minGenes: 170, minCells: 100, targetSum: 500 });
    expect(cellNames.length < 600 && geneNames.length < 300).toBe(true);
    expect(mean(qc.genesDetected)).toBeGreaterThan(160);
    await expectPlainTests(
      cells,
      cellNames.map((cell) => (cell % 11 === 0 ? null : "abb"[cell % 3])),
    );
  });

  it.each(["counts", "logNormalized"])("take %s that are tied, constant, absent, wide or far apart", async (input) => {
    const wide = input === "counts" ? [300, 2 ** 40 + 1] : [0.1, 1e-60];
    const columns = {
      0: () => 1,
      1: (cell) => cell % 4,
      400: (cell) => wide[cell % 3] ?? 0,
      899: (cell) => +(cell === 5),
    };
    await using cells = await openCells(
      matrixOf(12, 900, (cell, gene) => columns[gene]?.(cell) ?? 0),
      { input },
    );
    await cells.filter({ minGenes: 0, minCells: 1 });
    await expectPlainTests(
      cells,
      listOf(12, (cell) => (cell === 5 ? "alone" : "xy"[cell % 2])),
    );
  });

  it("tell apart values that differ in their last bits, within a wide range", async () => {
    const near = (cell) => 1 + ((cell * 37) % 101) * 2 ** -23;
    const counts = listOf(400, (cell) => [cell < 2 ? [1e-20, 9][cell] : near(cell), cell % 9 ? 3 * near(cell) : 0.01]);
    await using cells = await openCells({ counts }, { input: "logNormalized" });
    await cells.filter(OPEN);
    await expectPlainTests(
      cells,
      listOf(400, (cell) => "abc"[cell % 3]),
    );
  });

  it("are ranked once, so that a longer list starts with a shorter one", async () => {
    await using cells = await openCells("examples/pbmc700");
    const listsOf = async (markerGenes) => {
      const { groups, table } = await cells.markers(undefined, { markerGenes });
      return groups.map((group) => table.gene.filter((_, row) => table.group[row] === group));
    };
    const whole = await listsOf(1e6);
    for (const count of [1, 10, 100]) expect(await listsOf(count)).toEqual(whole.map((list) => list.slice(0, count)));
    const leaders = await listsOf(10);
    expect(leaders.filter((list) => list.includes("CD79A") && list.includes("MS4A1"))).toHaveLength(1);
    expect(leaders.some((list) => list.includes("GNLY") && list.includes("NKG7"))).toBe(true);
  });

  it("put a specific gene before one that all cells have, and before one that hardly any has", async () => {
    const isOwn = (cell) => cell < 40;
    const genes = {
      lowered: (cell) => (isOwn(cell) ? 0 : 1),
      stray: (cell) => (cell === 0 ? 3 : 0),
      ribosomal: (cell) => (isOwn(cell) ? 5.4 : 5) + (cell % 7) / 20,
      specific: (cell) => ((isOwn(cell) ? cell % 3 === 0 : cell % 25 === 0) ? 2 : 0),
    };
    const counts = listOf(400, (cell) => Object.values(genes).map((value) => value(cell)));
    await using cells = await openCells({ counts, geneNames: Object.keys(genes) }, { input: "logNormalized" });
    await cells.filter(OPEN);
    const { table } = await cells.markers(listOf(400, (cell) => (isOwn(cell) ? "a" : "b")));
    expect(table.gene.slice(0, 4)).toEqual(["specific", "ribosomal", "stray", "lowered"]);
  });

  it("follow the user's labels: a list for the kept or for all cells, a factor, or an annotation", async () => {
    const rows = listOf(41, (cell) =>
      cell === 0 ? [0, 0, 0, 0] : [cell % 2, 1 - (cell % 2), +(cell > 20), +(cell <= 20)],
    );
    const cellData = {
      parity: listOf(41, (cell) => (cell % 2 ? "odd" : "even")),
      late: listOf(41, (cell) => cell > 20),
    };
    const source = { counts: rows, geneNames: ["ODD", "EVEN", "LATE", "EARLY"], cellData };
    await using cells = await openCells(source);
    await cells.filter({ minGenes: 1 });
    const byParity = await cells.markers("parity");
    expect([byParity.groups, best(byParity)]).toEqual([
      ["even", "odd"],
      ["EVEN", "ODD"],
    ]);
    expect(await cells.markers(cellData.parity.slice(1))).toEqual(byParity);
    expect(best(await cells.markers(factor(cellData.parity, { levels: ["odd", "unused", "even"] })))).toEqual([
      "ODD",
      "EVEN",
    ]);
    expect(Object.keys(cells.results())).toEqual(["filter", "doublets", "markers"]);

    const { markers } = await analyzeCells(source, { minGenes: 1, groupBy: "late", embedding: "none" });
    expect(best(markers)).toEqual(["EARLY", "LATE"]);
    expect(markers).toEqual(await cells.markers(cellData.late));
    await expectRejection(cells.markers("Parity"), "invalid-argument", /no annotation "Parity". Did you mean "parity"/);
    await expectRejection(cells.markers([1, 2]), "shape-mismatch", /length 2.*40 kept cells.*41 cells of the source/);
    await expectRejection(cells.markers(Array(40).fill("a")), "degenerate-data", /in 1 group/);
  });

  it("keep the logarithm of an adjusted p-value that is too small for a number", async () => {
    await using cells = await openCells({ counts: listOf(2000, (cell) => [cell % 2, 1 - (cell % 2)]) });
    await cells.filter(OPEN);
    const markers = await cells.markers(listOf(2000, (cell) => cell % 2));
    expect(markers.table.score[0]).toBeCloseTo(Math.sqrt(1999), 10);
    expect(markers.table.log10PAdj[0]).toBeCloseTo((Math.LN2 + pnorm(-Math.sqrt(1999), { log: true })) / Math.LN10, 8);
    expect(format(markers)).toMatch(/< 1e-300/);
    await expectRejection(cells.markers(listOf(2000, String)), "limit-exceeded", /2,000 groups.*2 to 1,000/);
  });

  it("are left out, with a warning, where there is one cluster, and without one where none are asked for", async () => {
    const counts = toRows(randomCounts(40, 50));
    const { markers, warnings } = await analyzeCells({ counts }, { ...OPEN, k: 1, embedding: "none" });
    expect([markers, warnings.at(-1)]).toEqual([undefined, expect.stringMatching(/no markers.*1 cluster/)]);
    const unasked = await analyzeCells({ counts }, { ...OPEN, markerGenes: 0, embedding: "none" });
    expect([unasked.markers, unasked.warnings.join()]).toEqual([undefined, expect.not.stringMatching(/markers/)]);
  });

  it("are the same on any number of threads", async () => {
    await using cells = await openCells(randomCounts(700, 300, { density: 1 }));
    await cells.filter(OPEN);
    await expectSameOnAnyThreads(() => cells.markers(listOf(700, (cell) => cell % 5)));
  });

  it("say how much memory they need", async () => {
    await using cells = await openCells(randomCounts(200, 1000));
    await cells.filter(OPEN);
    const labels = listOf(200, (cell) => cell % 50);
    await init({ maxMemory: 2 ** 20 });
    const { message } = await cells.markers(labels).catch((error) => error);
    await init({ maxMemory: 2 ** 20 * Number(/^markers: this needs about ([\d.]+) MiB/.exec(message)![1]) });
    expect((await cells.markers(labels)).groups).toHaveLength(50);
    await init();
  });
});
