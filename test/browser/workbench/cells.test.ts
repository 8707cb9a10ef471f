import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { analyzeCells } from "eigengene/cells";
import { readCounts, readTable, writeH5ad } from "eigengene/io";
import { describe, expect, test } from "vitest";
import { randomCounts, tenxFiles, writeFolder } from "../../support/counts.js";
import { matrixOf } from "../../support/data.js";
import { ISOLATION } from "../harness.js";
import { click, downloadFrom, drop, useWorkbench } from "./open.js";

const tableFrom = async (page, name) => readTable(await downloadFrom(page, name));
const idle = (page) => page.locator(".running").first().waitFor({ state: "detached" });
const legend = (page) => page.getByRole("group", { name: "Legend" }).getByRole("button");
const annotate = (page, label) => page.getByLabel("Annotation").selectOption({ label });
const picture = (page) => page.locator("canvas").evaluate((canvas) => canvas.toDataURL());
const eventually = (read) => expect.poll(read, { timeout: 60_000 });
const expectTopMarker = (page, gene) =>
  eventually(() => page.locator(".markers td button").first().textContent()).toBe(gene);

describe("counts", () => {
  const open = useWorkbench(ISOLATION);

  test("a dropped folder of blood cells goes through the filters and a live map to exported markers", async () => {
    const { page, complaints } = await open("cells");
    const requests = [];
    page.on("request", (request) => requests.push(request.url()));
    await drop(page, join(process.cwd(), "examples/pbmc700"));
    await page.getByLabel("Fewest genes in a cell").fill("220");
    await page.locator("svg", { hasText: "at least 220" }).waitFor();

    const { counts, cellNames } = await readCounts("examples/pbmc700");
    const kept = cellNames.filter((_, cell) => counts.rowPointers[cell + 1] - counts.rowPointers[cell] >= 220);
    expect(await page.locator(".verdict").textContent()).toBe(`${kept.length} of 700 cells pass`);

    await page.evaluate(() => {
      const { putImageData } = CanvasRenderingContext2D.prototype;
      window.liveFrames = 0;
      CanvasRenderingContext2D.prototype.putImageData = function (...parameters) {
        if (document.querySelector(".map-panel progress")?.value > 0) window.liveFrames++;
        putImageData.apply(this, parameters);
      };
    });
    await click(page, "Analyse");
    await page.locator("canvas").waitFor();
    await idle(page);
    expect(await page.evaluate("liveFrames")).toBeGreaterThan(0);

    const markers = await tableFrom(page, "Markers (CSV)");
    const ofBCells = markers.group[markers.gene.indexOf("CD79A")];
    expect(markers.gene.filter((_, row) => markers.group[row] === ofBCells).slice(0, 10)).toContain("MS4A1");
    const cells = await tableFrom(page, "Cells (CSV)");
    const clusters = await legend(page).count();
    expect(new Set(cells.Cluster).size).toBe(clusters);
    const expected = await analyzeCells("examples/pbmc700", { minGenes: 220 });
    const { reason } = expected.unfiltered;
    const isDoublet = (name) => reason.levels[reason.codes[cellNames.indexOf(name)]] === "doublet";
    expect(cells.barcode).toEqual(kept.filter((name) => !isDoublet(name)));
    expect([...cells.Cluster]).toEqual([...expected.clusters.cluster]);
    expect(markers.auc).toEqual(expected.markers.table.auc);

    await page.getByLabel("Cluster resolution").fill("3");
    await click(page, "Apply");
    await eventually(() => legend(page).count()).toBeGreaterThan(clusters);
    const { cellData, embeddings } = await readCounts(await downloadFrom(page, "Save study (.h5ad)"));
    expect(cellData.leiden.levels).toHaveLength(await legend(page).count());
    expect(embeddings.X_tsne.data.filter((_, at) => at % 2 === 0)).toEqual(cells["t-SNE 1"]);
    expect(String(await downloadFrom(page, "Map (SVG)"))).toMatch(/^<svg.*t-SNE 1/s);

    await page.getByLabel("Cluster resolution").fill("");
    await click(page, "Apply");
    await page.getByText(`${clusters} clusters that the counts support.`).waitFor();

    expect(requests.filter((url) => new URL(url).origin !== new URL(page.url()).origin)).toEqual([]);
    expect(complaints).toEqual([]);
  });

  test("the example has its cell types, outlives a cancelled map, and stays while another view is shown", async () => {
    const { page } = await open("cells");
    await click(page, "Try the example");
    await page.getByRole("button", { name: "Analyse" }).waitFor();
    // A click from outside could come after so small a map is done.
    await page.evaluate(() => {
      new MutationObserver(() => document.querySelector(".map-panel .running button")?.click()).observe(document.body, {
        childList: true,
        subtree: true,
      });
    });
    await click(page, "Analyse");
    await eventually(() => page.getByLabel("Map", { exact: true }).inputValue()).toBe("PCA");
    await page.getByRole("link", { name: "Tables" }).press("Enter");
    await page.locator("canvas").waitFor({ state: "hidden" });
    await page.getByRole("link", { name: "Cells" }).press("Enter");
    await annotate(page, "Cell type");
    await legend(page).filter({ hasText: "CD19+ B" }).click();
    await expectTopMarker(page, "CD79A");
  });

  test("a map that is left and chosen again at once is still the one that is shown", async () => {
    const { page } = await open("cells");
    await click(page, "Try the example");
    await click(page, "Analyse");
    const menu = page.getByLabel("Map", { exact: true });
    await menu.evaluate((select) => {
      for (const name of ["UMAP", "PCA", "UMAP"]) {
        select.value = name;
        select.dispatchEvent(new Event("change"));
      }
    });
    await idle(page);
    expect(await menu.inputValue()).toBe("UMAP");
    expect(Object.keys(await tableFrom(page, "Cells (CSV)"))).toContain("UMAP 1");
  });

  test("a bad file gives a message in place, and a folder of several genomes a question", async () => {
    const { page, complaints } = await open("cells");
    const [human, mouse] = [tenxFiles(randomCounts(30, 20)), tenxFiles(randomCounts(40, 20))];
    await drop(page, writeFolder({ ...human, "matrix.mtx": `${human["matrix.mtx"]}1 1 one\n` }));
    expect(await page.getByRole("alert").textContent()).toMatch(/matrix\.mtx.*line \d+|line \d+.*matrix\.mtx/i);
    await drop(page, join(writeFolder({ "notes.h5ad": "Not what it says" }), "notes.h5ad"));
    await page.getByRole("alert").filter({ hasText: "notes.h5ad is neither an HDF5" }).waitFor();

    const inFolder = (folder, files) => Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text]);
    await drop(page, writeFolder(Object.fromEntries([...inFolder("hg19", human), ...inFolder("mm10", mouse)])));
    await click(page, "mm10");
    await page.getByLabel("Fewest genes in a cell").fill("200");
    expect(await page.locator(".verdict").textContent()).toBe("0 of 40 cells pass. Loosen the filters");
    expect(await page.getByRole("button", { name: "Analyse" }).isDisabled()).toBe(true);
    expect(complaints).toEqual([]);
  });

  test("a folder of several samples opens as one study", async () => {
    const { page, complaints } = await open("cells");
    const filesOf = (sample, seed) =>
      Object.entries(tenxFiles(randomCounts(40, 300, { density: 4, seed }))).map(([name, text]) => [
        `${sample}/${name}`,
        text,
      ]);
    await drop(page, writeFolder(Object.fromEntries([...filesOf("ill", 1), ...filesOf("copy", 1)])));
    await page.locator(".warning", { hasText: "Check their files" }).waitFor();
    await drop(page, writeFolder(Object.fromEntries([...filesOf("ill", 1), ...filesOf("well", 2)])));
    await page.locator(".warning", { hasText: "Check their files" }).waitFor({ state: "detached" });
    await page.getByLabel("Fewest genes in a cell").fill("1");
    expect(await page.locator(".verdict").textContent()).toBe("80 of 80 cells pass");
    await click(page, "Analyse");
    await annotate(page, "sample");
    expect(await legend(page).allTextContents()).toEqual([
      expect.stringMatching(/^ill/),
      expect.stringMatching(/^well/),
    ]);
    expect(complaints).toEqual([]);
  });

  test("the buttons choose a folder and a 10x HDF5 file", async () => {
    const { page } = await open("cells");
    async function choose(label, path) {
      const [chooser] = await Promise.all([page.waitForEvent("filechooser"), click(page, label)]);
      await chooser.setFiles(path);
    }
    const size = page.locator(".heading .hint");
    await choose("Choose a folder", "examples/pbmc700");
    expect(await size.textContent()).toBe("700 cells × 765 genes");
    await click(page, "Open other data");
    await choose("Choose files", "test/io/fixtures/tenx-v3.h5.gz");
    await click(page, "hg19");
    expect(await size.textContent()).toBe("4 cells × 5 genes");
  });
});

describe("a finished analysis", () => {
  const open = useWorkbench();
  const CELLS = 400;
  const MARKUP = `<img src=x onerror="document.title='run'">`;
  const each = (make) => Array.from({ length: CELLS }, (_, cell) => make(cell));

  /** Cells on a grid of 20 × 20. UP is in the even ones, DOWN in the odd ones, and FIRST in the first hundred. */
  async function openFile(page, { value = (count) => count, ...overrides } = {}) {
    const counts = (cell) => [cell % 2 ? 0 : 5, cell % 2 ? 5 : 0, cell < 100 ? 9 : 0, 20 + (cell % 7)];
    const file = await writeH5ad({
      counts: matrixOf(CELLS, 4, (cell, gene) => value(counts(cell)[gene])),
      cellNames: each((cell) => `C${cell}`),
      geneNames: ["UP", "DOWN", "FIRST", "ACTB"],
      geneIds: ["ENSG01", "ENSG02", "ENSG03", "ENSG04"],
      cellData: {
        cell_type: each((cell) => (cell % 2 ? "odd" : "even")),
        phase: each((cell) => (cell < 100 ? "early" : "late")),
        clone: each((cell) => `clone ${cell % 80}`),
        treatment: each((cell) => (cell < 200 ? "none" : "drug")),
      },
      embeddings: { X_pca: each((cell) => [cell, 0, 1]), X_umap: each((cell) => [cell % 20, Math.floor(cell / 20)]) },
      ...overrides,
    });
    const path = join(writeFolder({}), "finished.h5ad");
    writeFileSync(path, new Uint8Array(await file.arrayBuffer()));
    await drop(page, path);
    await page.locator("canvas").waitFor();
  }

  test("opens on its own map and labels, even with nothing but scaled values", async () => {
    const { page } = await open("cells");
    await openFile(page, { value: (count) => count - 2.5 });
    expect(await page.getByLabel("Map", { exact: true }).inputValue()).toBe("X_umap");
    expect(await page.locator(".map-labels span").allTextContents()).toEqual(["even", "odd"]);
    expect(await page.getByRole("alert").textContent()).toContain("scaled");
    expect([...(await tableFrom(page, "Cells (CSV)"))["X_umap 1"]]).toEqual(each((cell) => cell % 20));

    await click(page, "Open other data");
    await openFile(page, { value: Math.log1p });
    await click(page, "Log-normalised already");
    await expectTopMarker(page, "UP");
  });

  test("markers follow the group and the annotation, and a column of 80 levels is whole", async () => {
    const { page, complaints } = await open("cells");
    await openFile(page);
    await expectTopMarker(page, "UP");
    await page.getByLabel("cell_type, against the rest").selectOption("odd");
    await expectTopMarker(page, "DOWN");
    await annotate(page, "treatment");
    await page.getByText("describes samples and not cells").waitFor();
    await annotate(page, "phase");
    await expectTopMarker(page, "FIRST");

    await annotate(page, "clone");
    expect(await legend(page).count()).toBe(80);
    await legend(page).first().press("ArrowDown");
    await page.keyboard.press("Enter");
    await expectTopMarker(page, "DOWN");
    expect((await tableFrom(page, "Barcodes (CSV)")).barcode).toEqual(["C1", "C81", "C161", "C241", "C321"]);
    expect(new Set((await tableFrom(page, "Markers (CSV)")).group).size).toBe(1);
    await click(page, "Clear");
    expect(new Set((await tableFrom(page, "Markers (CSV)")).group).size).toBe(80);
    expect(complaints).toEqual([]);
  });

  test("a warning about markers stays with its own groups", async () => {
    const { page } = await open("cells");
    const cellData = {
      cell_type: each((cell) => (cell < 100 ? "apart" : cell % 2 ? "odd" : "even")),
      parity: each((cell) => (cell % 2 ? "odd" : "even")),
      sample: each((cell) => `S${Math.floor(cell / 100)}`),
    };
    await openFile(page, { cellData });
    const warning = page.getByRole("region", { name: "Markers" }).getByText("may only mark");
    await warning.waitFor();
    await annotate(page, "parity");
    await expectTopMarker(page, "UP");
    expect(await warning.count()).toBe(0);
    await annotate(page, "cell_type");
    await warning.waitFor();
  });

  test("two exports that are asked for at once are both saved", async () => {
    const { page } = await open("cells");
    await openFile(page);
    await expectTopMarker(page, "UP");
    const saved = [];
    page.on("download", (download) => saved.push(download.suggestedFilename()));
    await page.getByRole("button", { name: /\(CSV\)/ }).evaluateAll((all) => all.forEach((each) => each.click()));
    await eventually(() => saved.toSorted()).toEqual(["finished-cells.csv", "finished-markers.csv"]);
  });

  test("a group that has no other to be compared with has the markers of a selection", async () => {
    const { page } = await open("cells");
    await openFile(page, { cellData: { cell_type: each((cell) => (cell < 100 ? "known" : null)) } });
    await legend(page).click();
    await expectTopMarker(page, "FIRST");
  });

  test("a lasso and a threshold give exactly their cells, and genes are found by symbol", async () => {
    const { page } = await open("cells");
    await openFile(page);
    const whole = await picture(page);
    await page.locator("canvas").press("-");
    await eventually(() => picture(page)).not.toBe(whole);

    // The grid fills 92% of the frame, and has been zoomed out by one step.
    const { x, y, width, height } = await page.locator("canvas").boundingBox();
    const spacing = (0.92 * Math.min(width, height)) / 19 / 1.4;
    const moveTo = ([col, row]) =>
      page.mouse.move(x + width / 2 + (col - 9.5) * spacing, y + height / 2 - (row - 9.5) * spacing);
    const [first, ...others] = [
      [2.5, 2.5],
      [5.5, 2.5],
      [5.5, 3.5],
      [3.5, 3.5],
      [3.5, 5.5],
      [2.5, 5.5],
    ];
    await click(page, "Lasso");
    await moveTo(first);
    await page.mouse.down();
    for (const corner of others) await moveTo(corner);
    await page.mouse.up();
    expect((await tableFrom(page, "Barcodes (CSV)")).barcode).toEqual(["C63", "C64", "C65", "C83", "C103"]);
    await expectTopMarker(page, "FIRST");

    const search = page.getByLabel("Gene", { exact: true });
    await search.pressSequentially("fi");
    expect(await page.locator("datalist option").evaluateAll((all) => all.map(({ value }) => value))).toEqual([
      "FIRST",
    ]);
    await search.pressSequentially("rst\n");
    await page.getByLabel("Cells above").press("Enter");
    expect((await tableFrom(page, "Barcodes (CSV)")).barcode).toEqual(each((cell) => `C${cell}`).slice(0, 100));
  });

  test("names from a file stay text, on the page and in what is saved", async () => {
    const { page, complaints } = await open("cells");
    await openFile(page, {
      cellNames: each((cell) => `=1+${cell}${MARKUP}`),
      geneNames: [MARKUP, "constructor", "__proto__", "ACTB"],
      cellData: { [MARKUP]: each((cell) => (cell % 2 ? "__proto__" : MARKUP)), barcode: each(() => "same") },
    });
    await legend(page).filter({ hasText: "<img" }).click();
    await expectTopMarker(page, MARKUP);
    await click(page, MARKUP);
    await page.locator(".ramp").waitFor();
    expect(await page.locator("main img").count()).toBe(0);
    expect(String(await downloadFrom(page, "Map (SVG)"))).not.toContain("<img ");
    expect(String(await downloadFrom(page, "Cells (CSV)"))).toMatch(/^barcode,.*barcode \(file\).*\r?\n"'=1\+0/);
    expect(complaints).toEqual([]);
  });
});
