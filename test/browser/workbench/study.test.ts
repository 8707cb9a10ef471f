import { readdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { median } from "eigengene";
import { openCells } from "eigengene/cells";
import { readCounts, readGeneSets, readTable, writeH5ad } from "eigengene/io";
import { expect, test } from "vitest";
import { writeFolder } from "../../support/counts.js";
import { click, downloadFrom, drop, isOnScreen, useWorkbench } from "./open.js";

const open = useWorkbench();

const STUDY = resolve("examples/study");
const MARKERS = join(STUDY, "markers.gmt");
const SAVE = "Save study (.h5ad)";

const tableFrom = async (page, name) => readTable(await downloadFrom(page, name));
const idle = (page) => page.locator(".running").first().waitFor({ state: "detached" });
const legend = (page) => page.getByRole("group", { name: "Legend" }).getByRole("button");
const groupNames = (page) => legend(page).locator("span").allTextContents();
const mapMenu = (page) => page.getByLabel("Map", { exact: true });
const mapNames = (page) => mapMenu(page).locator("option").allTextContents();
const eventually = (read) => expect.poll(read, { timeout: 30_000 });
const texts = ({ levels, codes }) => Array.from(codes, (code) => levels[code]);

function fileOf(name, bytes) {
  const path = join(writeFolder({}), name);
  writeFileSync(path, bytes);
  return path;
}

/** Answers every question in one way, and lists their kinds. */
function answerAll(page, answer) {
  const asked = [];
  page.removeAllListeners("dialog");
  page.on("dialog", (dialog) => {
    asked.push(dialog.type());
    void dialog[answer]();
  });
  return asked;
}

async function analyseStudy(page) {
  // The example is a panel of 600 genes, for which the usual 200 would be too many.
  expect(await page.getByLabel("Fewest genes in a cell").inputValue()).toBe("30");
  await page.getByLabel("Fewest genes in a cell").fill("20");
  await click(page, "Analyse");
  await page.locator("canvas").waitFor();
}

async function comparedGenes(page) {
  expect(await page.getByLabel("Adjust for donor").isChecked()).toBe(true);
  await click(page, "Compare genes");
  return tableFrom(page, "Genes (CSV)");
}

/** The example's blood cells with some matrices of their own. */
async function bloodWith(embeddings) {
  const counts = await readCounts("examples/pbmc700");
  const rows = Object.entries(embeddings).map(([name, row]) => [name, counts.cellNames.map((_, cell) => row(cell))]);
  const file = await writeH5ad({ ...counts, embeddings: Object.fromEntries(rows) });
  return fileOf("blood.h5ad", new Uint8Array(await file.arrayBuffer()));
}

test("a study goes from a drop to the library's genes, and through a saved file back", async () => {
  const { page, complaints } = await open("cells");
  await drop(page, STUDY);
  await eventually(() => page.getByRole("table", { name: "Samples" }).locator("tbody tr").count()).toBe(6);
  await page.getByLabel("Integrate by").selectOption("donor");
  await analyseStudy(page);
  await page.getByText("Kept 1,151 of 1,200 barcodes").waitFor();
  await drop(page, MARKERS);
  await eventually(() => groupNames(page)).toEqual(["A", "B", "C", "D"]);
  expect(await mapNames(page)).toEqual(expect.arrayContaining(["PCA, integrated", "PCA"]));

  await using study = await openCells(STUDY, { integrateBy: "donor" });
  await study.filter({ minGenes: 20 });
  const markers = await readGeneSets(MARKERS);
  await study.annotate("type", { markers });
  const { table } = await study.compare("~ donor + condition", { by: "type" });
  const genes = await comparedGenes(page);
  const rounded = (values) => Array.from(values, (value) => value.toFixed(6));
  expect([genes.group, genes.feature, rounded(genes.pAdj)]).toEqual([table.group, table.feature, rounded(table.pAdj)]);

  await click(page, "Compare shares");
  const shares = await study.composition("~ donor + condition", { by: "type" });
  expect(rounded((await tableFrom(page, "Shares (CSV)")).pAdj)).toEqual(rounded(shares.table.pAdj));
  expect(String(await downloadFrom(page, "Shares (PDF)"))).toMatch(/^%PDF/);

  await page.getByLabel("Genes to plot").fill(`${markers.A[0].toLowerCase()}, ${markers.B[0]} ${markers.C[0]}`);
  await click(page, "Draw");
  expect(String(await downloadFrom(page, "Dot plot (SVG)"))).toMatch(/3 marker genes in 4 groups/);

  const cells = await tableFrom(page, "Cells (CSV)");
  const saved = fileOf("saved.h5ad", await downloadFrom(page, SAVE));
  await using resumed = await openCells(saved);
  expect(resumed.results().integrate.batches).toHaveLength(3);
  const asked = answerAll(page, "dismiss");
  await click(page, "Open other data");
  await drop(page, saved);
  await page.getByRole("region", { name: "Verdicts" }).getByText("Used “Variable genes”").waitFor();
  await eventually(() => groupNames(page)).toEqual(["A", "B", "C", "D"]);
  expect(await mapMenu(page).inputValue()).toBe("t-SNE");
  expect(await tableFrom(page, "Cells (CSV)")).toEqual(cells);
  expect(await comparedGenes(page)).toEqual(genes);
  await page.getByLabel("Levels").selectOption({ label: "control against treated" });
  await click(page, "Compare genes");
  expect((await tableFrom(page, "Genes (CSV)")).estimate[0]).toBeCloseTo(-genes.estimate[0], 6);
  expect(asked).toEqual([]);

  await page.getByText("By hand, or from marker genes").click();
  expect(await page.getByLabel("Cluster 1", { exact: true }).inputValue()).toBe("B");
  await page.getByLabel("Cluster 1", { exact: true }).fill("<b>");
  answerAll(page, "accept");
  await click(page, "Apply the names");
  await legend(page).filter({ hasText: "<b>" }).click();
  expect(await page.getByRole("button", { name: "Genes (CSV)" }).count()).toBe(0);
  await click(page, "Sub-cluster");
  await page.getByRole("heading", { name: "saved.h5ad › type <b>" }).waitFor();
  const { barcode } = await tableFrom(page, "Cells (CSV)");
  expect(barcode).toEqual(cells.barcode.filter((_, cell) => cells.type[cell] === "B"));
  await click(page, "Back to all cells");
  expect(await groupNames(page)).toHaveLength(4);

  await page.getByLabel("Annotation").selectOption({ label: "Total counts" });
  await page.getByLabel("Cells above").fill(String(median(cells["Total counts"])));
  await click(page, "Select");
  await click(page, "Sub-cluster");
  await page.getByRole("heading", { name: "› cells with Total counts above" }).waitFor();
  await page.getByText("By hand, or from marker genes").click();
  await page.getByLabel("Cluster 0", { exact: true }).fill("deep");
  await click(page, "Apply the names");
  await click(page, "Copy the names to all cells");
  await page.getByText("Copied as “subtype”").waitFor();
  const part = await tableFrom(page, "Cells (CSV)");
  const deep = new Set(part.barcode.filter((_, cell) => part.Cluster[cell] === 0));
  await click(page, "Back to all cells");
  const whole = await tableFrom(page, "Cells (CSV)");
  expect(whole.subtype).toEqual(whole.type.map((type, cell) => (deep.has(whole.barcode[cell]) ? "deep" : type)));
  expect(complaints).toEqual([]);
});

test("an analysis is not left without a question until it is saved, and its exports wait for the map", async () => {
  const { page } = await open("cells");
  await click(page, "Try the example");
  await page.getByRole("button", { name: "Analyse" }).waitFor();
  // A click from outside could come after so small a map is done.
  await page.evaluate(() => {
    const observer = new MutationObserver(() => {
      const save = [...document.querySelectorAll("button")].find(({ textContent }) => textContent === "Cells (CSV)");
      if (save) observer.disconnect();
      save?.click();
    });
    observer.observe(document.body, { childList: true, subtree: true });
  });
  const cells = await tableFrom(page, "Analyse");
  expect(Object.keys(cells)).toContain("t-SNE 1");

  const asked = answerAll(page, "dismiss");
  await click(page, "Open other data");
  await drop(page, STUDY);
  await eventually(() => asked).toEqual(["confirm", "confirm"]);
  await page.evaluate(() => void setTimeout(() => location.reload()));
  await eventually(() => asked).toEqual(["confirm", "confirm", "beforeunload"]);
  await page.evaluate(() => void setTimeout(() => history.back()));
  await eventually(() => asked).toEqual(["confirm", "confirm", "beforeunload", "beforeunload"]);
  await drop(page, fileOf("notes.h5ad", "Not what it says"));
  await page.getByRole("alert").filter({ hasText: "notes.h5ad" }).waitFor();

  // The markers of a selection are not those of the study.
  await legend(page).nth(0).click();
  await legend(page)
    .nth(1)
    .click({ modifiers: ["Shift"] });
  await page.getByText("The selected cells against all others.").waitFor();
  const file = await downloadFrom(page, SAVE);
  await using saved = await openCells(file);
  expect(saved.results().markers.groups).toEqual(await groupNames(page));
  expect(texts((await readCounts(file)).cellData["Cell type"])).toEqual(cells["Cell type"]);
  await drop(page, ...readdirSync(STUDY).map((name) => join(STUDY, name)));
  await page.getByRole("heading", { name: "Cells", exact: true }).waitFor();
  await page.getByRole("heading", { name: "Quality by sample" }).waitFor();
  expect(asked).toHaveLength(4);
});

test("a file's own map outlives a cancelled analysis, and a reopened export shows the new one", async () => {
  const { page } = await open("cells");
  const own = { X_umap: (cell) => [cell % 20, cell / 20], antibodies: (cell) => [cell % 3, 1, 2], tags: () => [1, 0] };
  await drop(page, await bloodWith(own));
  await eventually(() => mapNames(page)).toEqual(["X_umap"]);
  await click(page, "Analyse afresh");
  await page.getByLabel("Fewest genes in a cell").fill("250");
  await page.getByRole("button", { name: "Analyse", exact: true }).evaluate((analyse) => {
    analyse.click();
    document.querySelector(".running button").click();
  });
  await click(page, "Back to the map");
  expect((await tableFrom(page, "Cells (CSV)")).barcode).toHaveLength(700);

  await click(page, "Analyse afresh");
  await click(page, "Analyse");
  await drop(page, fileOf("again.h5ad", await downloadFrom(page, SAVE)));
  await page.getByRole("heading", { name: "again.h5ad" }).waitFor();
  expect(await mapMenu(page).inputValue()).toBe("t-SNE");
  expect(await mapNames(page)).toContain("X_umap");
});

test("a file's own clusters are never taken for the new ones, though the library has the same names for both", async () => {
  const { page } = await open("cells");
  const counts = await readCounts("examples/pbmc700");
  const each = (make) => counts.cellNames.map((_, cell) => make(cell));
  const cellData = { leiden: each((cell) => (cell < 200 ? "0" : "1")), sample: each((cell) => `S${cell % 4}`) };
  const file = await writeH5ad({ ...counts, cellData });
  await drop(page, fileOf("clustered.h5ad", new Uint8Array(await file.arrayBuffer())));
  await page.getByLabel("Samples by").selectOption("none");
  await click(page, "Analyse");
  await drop(page, fileOf("again.h5ad", await downloadFrom(page, SAVE)));
  await page.getByRole("heading", { name: "again.h5ad" }).waitFor();
  const cells = await tableFrom(page, "Cells (CSV)");
  answerAll(page, "accept");
  for (const label of ["leiden", "Cluster"]) {
    await page.getByLabel("Annotation").selectOption({ label });
    await legend(page).first().click();
    await click(page, "Sub-cluster");
    await page.getByRole("heading", { name: `again.h5ad › ${label} 0` }).waitFor();
    const { barcode } = await tableFrom(page, "Cells (CSV)");
    expect(barcode).toEqual(cells.barcode.filter((_, cell) => cells[label][cell] === 0));
    await click(page, "Back to all cells");
  }
});

test("a saved study remembers what its values are", async () => {
  const { page } = await open("cells");
  const source = await readCounts("examples/pbmc700");
  const counts = { ...source.counts, values: Float64Array.from(source.counts.values, Math.log1p) };
  await using study = await openCells({ ...source, counts }, { input: "logNormalized" });
  await study.cluster();
  await drop(page, fileOf("logged.h5ad", new Uint8Array(await (await study.save()).arrayBuffer())));
  await page.locator(".markers td button").first().waitFor();
  expect(await page.getByRole("alert").count()).toBe(0);
});

test("on a phone nothing overflows, and progress, errors and a recoloured map are brought into view", async () => {
  const { page } = await open("cells");
  await page.setViewportSize({ width: 320, height: 568 });
  const overflow = () => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
  await drop(page, STUDY);
  await page.locator(".histograms svg").nth(5).waitFor();
  expect(await overflow()).toBe(0);
  await page.getByLabel("Integrate the samples").uncheck();
  await page.evaluate(() => {
    window.progressEnds = [];
    new MutationObserver(() => {
      const progress = document.querySelector(".screen > * > * > .task .running, .map-panel .running");
      if (progress) window.progressEnds.push(progress.getBoundingClientRect().bottom);
    }).observe(document.body, { childList: true, subtree: true });
  });
  await analyseStudy(page);
  await idle(page);
  const ends = await page.evaluate("progressEnds");
  expect(ends.length).toBeGreaterThan(1);
  expect(ends.filter((end) => end < 0 || end > 568)).toEqual([]);
  expect(await mapNames(page)).not.toContain("PCA, integrated");
  await page.locator(".markers td button").first().click();
  await eventually(() => isOnScreen(page.locator("canvas"))).toBe(true);

  await page.getByLabel("Genes to plot").fill("NOSUCH");
  await click(page, "Draw");
  expect(await isOnScreen(page.getByRole("alert"))).toBe(true);
  await comparedGenes(page);
  expect(await overflow()).toBe(0);
  expect(String(await downloadFrom(page, "Volcano (SVG)"))).toMatch(/^<svg [^>]*width="560"/);
});
