// A study as a lab hands it over: ids with symbols beside them, numbered batches, and a gap in the sheet.
import { expect, it } from "vitest";
import { runAnalysis } from "../../src/analyses/index.js";
import * as main from "../../src/index.js";
import * as io from "../../src/io.js";
import * as plots from "../../src/plot/index.js";

const rng = main.createRng(5);
const IDS = Array.from({ length: 600 }, (_, gene) => `ENSG${String(gene).padStart(11, "0")}`);
const SYMBOLS = IDS.map((_, gene) => (gene === 1 ? null : `SYM${gene}`));
const SHEET = { id: [..."abcdefgh"], drug: [..."nnnnyyyy"], Batch: [1, 1, 2, 2, 1, 1, 2, 2] };

/** The drug raises the first 4 genes, and switches on the next 8. */
function meanOf(gene, drug) {
  if (gene < 4) return drug === "y" ? 8000 : 500;
  return gene < 12 ? (drug === "y" ? 60 : 0) : 2 ** (gene % 15);
}
const COUNTS = SHEET.drug.map((drug) => IDS.map((_, gene) => main.rpois(1, { lambda: meanOf(gene, drug), rng })[0]));

const asFile = async (table) => new File([await io.writeTable(table)], "table.csv");
const fileOf = (values = COUNTS, annotations: object = { "Gene name": SYMBOLS }) =>
  asFile({ id: IDS, ...annotations, ...Object.fromEntries(SHEET.id.map((id, at) => [id, values[at]])) });
const run = (name, source, answers = {}) => runAnalysis({ ...main, ...io }, name, source, answers);
const de = async (sheet: object = SHEET, formula = "drug", values = COUNTS) =>
  run("de", { file: await fileOf(values), samples: await asFile(sheet) }, { formula });
const test = async (annotations?) =>
  main.differentialExpression(
    await io.readMatrix(await fileOf(COUNTS, annotations), { transpose: true }),
    "~ drug",
    SHEET,
  );
const drawn = async (outcome, name) => String((await outcome.draw(plots, name)).figure);

it("carries the file's annotations to the table, so that sets of symbols can be tested", async () => {
  const genes = await test({ "Gene name": SYMBOLS, estimate: SYMBOLS });
  const table = main.tidy(genes);
  expect([table["Gene name"], table.estimate]).toEqual([SYMBOLS, [...genes.estimate]]);
  expect(io.prepareRanks(table, { up: ["SYM0", "SYM2"] }).discoveries).toContain("SYM0");
  expect(main.format(genes)).toMatch(/ENSG00000000002 +SYM2 /);
});

it("takes neither descriptions nor ids for symbols", async () => {
  const others = { gene_name: IDS.map(() => "a long description"), gene: IDS.toReversed() };
  expect((await test(others)).symbol).toBeUndefined();
  expect((await test({ ...others, hgnc_symbol: SYMBOLS })).symbol?.slice(0, 3)).toEqual(["SYM0", "", "SYM2"]);
});

it("shows symbols in the figures, and the id of a gene that has none", async () => {
  const outcome = await de();
  for (const name of ["volcano", "ma", "heatmap"]) expect(await drawn(outcome, name)).toMatch(/>SYM\d</);
  expect(await drawn(outcome, "heatmap")).toContain(IDS[1]);
});

it("names only a few of the genes that it warns of, and keeps all as facts", async () => {
  const { diagnostics, warnings } = await test();
  expect(diagnostics.find(({ code }) => code === "infinite-estimates")?.facts.features).toHaveLength(8);
  expect(warnings.join()).toContain("and 3 more");
});

it("names a sample that it leaves out for a gap in the sheet", async () => {
  const { diagnostics } = await de({ ...SHEET, Batch: SHEET.Batch.with(2, NaN) }, "Batch + drug");
  expect(diagnostics.find(({ code }) => code === "incomplete-samples")?.facts.samples).toEqual(["c"]);
});

it("colours a PCA by the sheet's batch, though the design lacks it", async () => {
  expect(await drawn(await de(), "batches")).toContain("Coloured by Batch");
  expect((await de({ id: SHEET.id, drug: SHEET.drug })).figures).not.toContain("batches");
});

it("draws no count of detected features where every sample has them all", async () => {
  const logarithms = COUNTS.map((counts) => counts.map((count) => Math.log2(count + 1.5)));
  expect((await de(SHEET, "drug", logarithms)).figures).not.toContain("libraries");
  expect((await de()).figures).toContain("libraries");
});

it("takes the columns of gene counts as the samples of a PCA, with no sheet to say so", async () => {
  const file = await fileOf();
  expect((await run("pca", { file })).result.scores.rowNames).toEqual(SHEET.id);
  expect((await run("pca", { file, transpose: false })).result.scores.rows).toBe(IDS.length);
});

it("says that ranks can show little among few samples, and gives their volcano the symbols", async () => {
  const outcome = await run("features", { file: await fileOf(), samples: await asFile(SHEET) }, { class: "drug" });
  expect(outcome.diagnostics.map(({ code }) => code)).toContain("few-for-ranks");
  expect((await outcome.draw(plots, "volcano")).code).toMatch(/symbol: .*"Gene name"/);
});
