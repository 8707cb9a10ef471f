import { expect, it } from "vitest";
import { runAnalysis } from "../../src/analyses/index.js";
import * as main from "../../src/index.js";
import * as io from "../../src/io.js";
import { expectRefusal } from "../support/checks.js";

const SYMBOLS = Array.from({ length: 60 }, (_, gene) => `G${gene}`);
const SETS = { up: SYMBOLS.slice(0, 6), down: SYMBOLS.slice(-6), tiny: ["G9"] };
const GMT = new File(
  [
    Object.entries(SETS)
      .map(([name, genes]) => [name, "", ...genes].join("\t"))
      .join("\n"),
  ],
  "s.gmt",
);
const Z = SYMBOLS.map((_, gene) => (29.5 - gene) / 8);

async function run(columns, answers) {
  const table = { id: SYMBOLS.map((_, gene) => `ENSG${gene}`), symbol: SYMBOLS, ...columns };
  const file = new File([await io.writeTable(table)], "genes.csv");
  return runAnalysis({ ...main, ...io }, "enrich", { file }, { geneSets: GMT, ...answers });
}

it("ranks alike by a signed statistic and by p-values with the sign of the change", () => {
  const pValue = Z.map((z) => 2 * main.pnorm(-Math.abs(z)));
  const edgeR = { gene: SYMBOLS, logFC: Z.map(Math.sign), F: Z.map((z) => z * z), PValue: pValue };
  const ours = { gene: SYMBOLS, estimate: Z, statistic: edgeR.F, pValue };
  const deseq = { gene: SYMBOLS, log2FoldChange: Z.map(Math.sign), stat: Z, pvalue: pValue };
  for (const table of [edgeR, ours, deseq, { gene: SYMBOLS, anything: Z }]) {
    expect([...io.prepareRanks(table, SETS).ranks.score]).toEqual(Z.map((z) => expect.closeTo(z, 9)));
  }
  expectRefusal(
    () => io.prepareRanks({ gene: SYMBOLS, a: Z, b: Z }, SETS),
    "invalid-option",
    /score to one of "a", "b"/,
  );
});

it("leaves out the genes that were too weak to test, and takes a gene's rows together", () => {
  const table = { gene: ["G1", "G2", "G1", "G3"], t: [4, 9, 2, -1], padj: [0.01, NaN, 0.2, 0.5] };
  expect(io.prepareRanks(table, SETS)).toMatchObject({
    ranks: { gene: ["G1", "G3"], score: Float64Array.of(3, -1) },
    discoveries: ["G1"],
  });
});

it("tests the sets along the ranking, by the column that names the genes as they do", async () => {
  const { table, diagnostics, code } = await run({ t: Z, FDR: Z.map((z) => (z > 3 ? 0.01 : 0.5)) });
  expect([table.set, table.score]).toEqual([
    ["up", "down"],
    [expect.closeTo(1), expect.closeTo(-1)],
  ]);
  expect(diagnostics.map(({ facts }) => facts)).toMatchObject([{ column: "symbol" }, {}, { omitted: 1 }]);
  expect(code).toContain('await readGeneSets("s.gmt")');
});

it("finds no set where no gene differs, unless the ranking is asked for", async () => {
  const columns = { t: Z, FDR: Z.map(() => 0.5) };
  expect((await run(columns)).table.pAdj).toEqual([1, 1]);
  expect((await run(columns, { setTest: "ranking" })).table.pAdj[0]).toBeLessThan(1e-4);
});

it("counts the tested genes that have no name, and speaks of a ranking only where it is used", async () => {
  const columns = { symbol: SYMBOLS.with(20, null).with(21, null), t: Z, FDR: Z.map((z) => (z > 3 ? 0.01 : 0.5)) };
  expect(io.prepareRanks(columns, SETS).notes[0]).toMatch(/58 tested genes by "symbol", which is empty for 2 others/);
  const codes = async (setTest) => (await run(columns, { setTest })).diagnostics.map(({ code }) => code);
  expect(await codes("ranking")).toContain("ranked-genes");
  expect(await codes("overlap")).not.toContain("ranked-genes");
});

it("takes no column of lengths for Entrez ids", () => {
  const table = { gene: ["ENSG1", "ENSG2"], Length: [7157, 672], t: [2, -1] };
  expectRefusal(() => io.prepareRanks(table, { s: [7157, 672] }), "degenerate-data", /no column names the genes/);
  expect(io.prepareRanks({ ...table, ENTREZID: [7157, 672] }, { s: [7157] }).universe).toEqual(["7157", "672"]);
});

it("follows differential expression, by a comparison or by a whole term", async () => {
  const rng = main.createRng(3);
  const group = [..."aaabbbccc"];
  const counts = group.map((level, sample) => [
    `s${sample}`,
    SYMBOLS.map((_, gene) => main.rpois(1, { lambda: level === "c" && gene < 6 ? 800 : 200, rng })[0]),
  ]);
  const asFile = async (name, table) => new File([await io.writeTable(table)], name);
  const source = {
    file: await asFile("counts.csv", { gene: SYMBOLS, ...Object.fromEntries(counts) }),
    samples: await asFile("samples.csv", { id: counts.map(([name]) => name), group }),
  };
  const de = (answers) =>
    runAnalysis({ ...main, ...io }, "de", source, { formula: "group", geneSets: GMT, ...answers });
  const [ranked, whole] = [(await de()).tables.sets.table, (await de({ term: "group" })).tables.sets.table];
  expect([ranked.score[0], ranked.pAdj[0] < 1e-5]).toEqual([expect.closeTo(1), true]);
  expect([whole.overlap[0], whole.pAdj[0] < 1e-5]).toEqual([6, true]);
});

it("tests the overlap where the tests have no direction", async () => {
  const { table } = await run({
    statistic: Z.map(Math.abs),
    pValue: Z.map(() => 0.1),
    pAdj: Z.map((z) => (z > 3 ? 0.01 : 0.5)),
  });
  expect([table.overlap, table.pAdj[0] < 1e-6]).toEqual([[6, 0], true]);
});
