import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { workbook } from "../../io/workbook.js";
import { temporaryFolder } from "../../support/folders.js";
import { ISOLATION } from "../harness.js";
import { decodePng } from "../../plot/png.js";
import { click, downloadFrom, drop, isOnScreen, useWorkbench } from "./open.js";

const open = useWorkbench(ISOLATION);
const folder = temporaryFolder();
const CHICKS = resolve("examples/data/chickwts.csv");

function saved(name, content) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

test("a CSV goes from a drop to Tukey's plot, its table and its code", async () => {
  const { page, complaints } = await open("tables");
  // What is saved has its full size and whole labels on a phone too.
  await page.setViewportSize({ width: 320, height: 568 });
  await drop(page, CHICKS);
  await page.getByRole("row", { name: /feed Labels 0 casein, horsebean/ }).waitFor();
  await click(page, "ANOVA");
  await page.getByLabel("Compare the groups in pairs (Tukey)").check();
  await page.getByLabel("Formula").press("Enter");

  await page.locator(".figure").getByText("horsebean-casein").waitFor();
  await page.getByText("F(5, 65) = 15.4").waitFor();
  expect(String(await downloadFrom(page, "Figure (SVG)"))).toMatch(/^<svg .*sunflower-horsebean/s);
  expect(String(await downloadFrom(page, "Figure (PDF)"))).toMatch(/^%PDF.*Arimo-Regular/s);
  const png = decodePng(`data:image/png;base64,${(await downloadFrom(page, "Figure (PNG)")).toString("base64")}`);
  const across = Array.from({ length: png.width }, (_, x) => png.at(x, Math.round(png.height / 2)));
  expect([png.width, across[0], new Set(across).size > 2]).toEqual([2000, "#ffffffff", true]);
  // R gives -163.383333 and 3.070197e-08.
  expect(String(await downloadFrom(page, "Download CSV"))).toMatch(/horsebean-casein,-163\.38333.*,3\.070\d*e-8/);
  await click(page, "Code");
  expect(await page.locator("code").textContent()).toMatch(/aov\("weight ~ feed", data\).*plotTukey\(tukey\)/s);
  expect(complaints).toEqual([]);
});

test("markup in a file's name, columns and values stays text", async () => {
  const { page, complaints } = await open("tables");
  const markup = "<img src=x onerror=console.log(1)>";
  const text = readFileSync(CHICKS, "utf8").replace("weight,feed", `${markup},__proto__`).replaceAll("casein", "<img>");
  await drop(page, saved(`${markup}.csv`, text));
  await click(page, "Run");
  await page.locator(".figure").getByText("<img>").first().waitFor();
  for (const part of ["Summary", "Code"]) {
    await click(page, part);
    expect(await page.locator("pre").textContent()).toContain(markup);
    expect(await page.locator("main img").count()).toBe(0);
  }
  expect(complaints).toEqual([]);
});

test("a bad file gets a message in place, and a stray word is mended there", async () => {
  const { page, complaints } = await open("tables");
  await drop(page, saved("paper.pdf", "%PDF-1.7\n"));
  expect(await page.getByRole("alert").textContent()).toMatch(/^paper.pdf is a PDF, which cannot be read/);

  await click(page, "Open another");
  await drop(page, saved("stray.csv", "a,b\n1,2\n3,lost\n4,5\n6,7\n"));
  expect(await page.getByRole("alert").textContent()).toMatch(/"lost" at line 3.*read "b" as labels/);
  await click(page, 'Read "b" as labels');
  await page.getByRole("row", { name: "b Labels" }).waitFor();
  await click(page, "Undo");
  await click(page, 'List "lost" in “Missing values”');
  await page.getByRole("row", { name: "b Numbers 1 2 to 7" }).waitFor();
  await click(page, "Use as labels: a");
  await page.getByRole("row", { name: "a Labels" }).waitFor();
  expect(complaints).toEqual([]);
});

test("a remedy for the sample sheet applies to the sheet, and an analysis's runs it again", async () => {
  const { page, complaints } = await open("tables");
  await drop(page, saved("either.csv", "gene,a,b,c,d\ng1,1.1,1.9,0.8,1.5\n"));
  await page.getByText("1 row × 5 columns").waitFor();
  await drop(page, saved("sheet.csv", "id,drug,note\na,no,x\nb,no,y\nc,yes\nd,yes,z\n"));
  await click(page, "Tick “Fill short rows”");
  await page.getByText("4 rows ×").waitFor();
  const ticks = await page.locator("input[name=fill]").evaluateAll((boxes) => boxes.map(({ checked }) => checked));
  expect(ticks).toEqual([true, false]);

  await click(page, "Expression");
  // The error stands below a form that is longer than the screen.
  await page.getByLabel("Design").press("Enter");
  await page.getByRole("alert").waitFor();
  expect(await isOnScreen(page.getByRole("alert"))).toBe(true);
  await click(page, "Set “Values” to “Logarithms”");
  await page.getByRole("heading", { name: "Differential expression by drug: yes against no" }).waitFor();

  // Remedies are undone in turn, each on its own tab and file.
  await click(page, "PCA");
  await click(page, "Undo");
  await page.getByRole("button", { name: "Set “Values” to “Logarithms”" }).waitFor();
  await click(page, "Undo");
  await page.getByRole("button", { name: "Tick “Fill short rows”" }).waitFor();
  expect(await page.getByRole("button", { name: "Undo" }).count()).toBe(0);
  expect(complaints).toEqual([]);
});

test("a cancelled reading can be taken up again", async () => {
  const { page } = await open("tables");
  await page.locator(".drop-zone").waitFor();
  // A click from outside could come after so small a file is read.
  await page.evaluate(() => {
    const observer = new MutationObserver(() => {
      const cancel = document.querySelector(".reading .running button");
      if (!cancel) return;
      observer.disconnect();
      cancel.click();
    });
    observer.observe(document.body, { childList: true, subtree: true });
  });
  await drop(page, CHICKS);
  await click(page, "Read the file");
  await page.getByText("71 rows × 2 columns").waitFor();
});

test("a workbook's sheet is chosen by name", async () => {
  const { page } = await open("tables");
  const sheets = {
    First: [
      ["a", "b"],
      [1, 2],
    ],
    Second: [["dose"], [3], [4], [5]],
  };
  await drop(page, saved("book.xlsx", workbook(sheets)));
  await page.getByText("1 row × 2 columns").waitFor();
  await page.getByLabel("Sheet", { exact: true }).selectOption("Second");
  await page.getByText("3 rows × 1 column").waitFor();
});

test("a workbook can be its own sample sheet", async () => {
  const { page } = await open("tables");
  const rows = (...lines) => lines.map((line) => line.split(" ").map((cell) => Number(cell) || cell));
  const sheets = {
    counts: rows("gene a b c", "g1 5 9 2", "g2 7 1 8"),
    design: rows("id drug", "a no", "b no", "c yes"),
  };
  const book = saved("study.xlsx", workbook(sheets));
  await drop(page, book);
  await page.getByText("2 rows × 4 columns").waitFor();
  await drop(page, book);
  await page.getByRole("row", { name: "drug Labels 0 no, yes" }).waitFor();
  expect(await page.getByRole("combobox", { name: "Sheet of the samples" }).inputValue()).toBe("design");
});

test("the race can be cancelled, and run again to answers that agree", async () => {
  const { page, complaints } = await open("race");
  await click(page, "Start the race");
  await click(page, "Cancel");
  await expect.poll(() => page.workers().length, { timeout: 20_000 }).toBe(0);
  await click(page, "Start the race");
  await page.getByText("Finished").waitFor({ timeout: 100_000 });
  expect(await page.locator(".lane", { hasText: /eigengene, 1 thread.* ms.*×/ }).count()).toBe(3);
  expect(complaints).toEqual([]);
});
