// A published study, on a host that serves whole files from a sub-path, with no header but their type.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { writeH5ad } from "eigengene/io";
import { afterAll, beforeAll, expect, test } from "vitest";
import { temporaryFolder } from "../../support/folders.js";
import { runNode } from "../../support/processes.js";
import { launchChromium, readSite, serve, visit } from "../harness.js";

const MARKUP = `</script><img src=x onerror="document.title='run'">`;
const each = (make) => Array.from({ length: 400 }, (_, cell) => make(cell));

let browser, server;
beforeAll(async () => {
  const cwd = temporaryFolder();
  const file = await writeH5ad({
    counts: each((cell) => [cell < 100 ? 9 : 0, cell % 2, 20]),
    cellNames: each((cell) => `C${cell}`),
    geneNames: ["FIRST", MARKUP, "ACTB"],
    geneIds: ["ENSG01", "ENSG02", "ENSG03"],
    cellData: {
      [MARKUP]: each((cell) => (cell % 2 ? "__proto__" : MARKUP)),
      type: each((cell) => (cell < 3 ? "rare" : "usual")),
    },
    embeddings: { X_tsne: each((cell) => [cell, 0]), X_umap: each((cell) => [cell % 20, Math.floor(cell / 20)]) },
  });
  const [study, site] = [join(cwd, "study.h5ad"), join(cwd, "site")];
  writeFileSync(study, new Uint8Array(await file.arrayBuffer()));
  const { status, stderr } = await runNode(
    ["build/node/cli/main.js", "publish", study, "--out", site, "--title", MARKUP],
    {},
  );
  expect(status, stderr).toBe(0);
  [browser, server] = await Promise.all([launchChromium(), serve(readSite(site, "/lab/atlas/"))]);
});
afterAll(async () => {
  await browser.close();
  server.close();
});

const open = (hash = "") => visit(browser, `${server.url}lab/atlas/${hash}`);
const legend = (page) => page.getByRole("group", { name: "Legend" });
const fetched = (page) => page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
const picture = (page) => page.locator("canvas").evaluate((canvas) => canvas.toDataURL());

async function search(page, gene) {
  await page.getByLabel("Gene").fill(gene);
  await page.getByRole("button", { name: "Show" }).click();
}

test("the map shows before any count is fetched, and a gene costs one request", async () => {
  const { page, complaints } = await open();
  await page.locator(".map-labels").getByText("usual").waitFor();
  await page.locator("datalist option").first().waitFor({ state: "attached" });
  const before = await fetched(page);
  expect(before.filter((url) => /pack-|cells\.bin/.test(url))).toEqual([]);

  await search(page, "ensg01");
  await legend(page).getByText("FIRST").waitFor();
  expect(await legend(page).textContent()).toMatch(/Zero300$/);
  expect((await fetched(page)).slice(before.length)).toEqual([expect.stringMatching(/pack-0\.bin$/)]);
  expect(page.url()).toMatch(/#gene=FIRST$/);

  const umap = await picture(page);
  await page.locator("#layout").selectOption("t-SNE");
  await expect.poll(() => picture(page), { timeout: 30_000 }).not.toBe(umap);
  await page.getByLabel("Annotation").selectOption("type");
  await legend(page).getByRole("button", { name: "rare" }).click();
  const saving = page.waitForEvent("download");
  await page.getByRole("button", { name: "Save the names of 3 cells" }).click();
  expect(readFileSync(await (await saving).path(), "utf8")).toBe("C0\nC1\nC2\n");
  expect(complaints).toEqual([]);
});

test("names stay text, also from the address, and a phone is wide enough", async () => {
  const { page, complaints } = await open(`#${new URLSearchParams({ gene: MARKUP })}`);
  await page.setViewportSize({ width: 320, height: 640 });
  await legend(page).getByText("Zero").waitFor();
  expect((await fetched(page)).filter((url) => url.endsWith("genes.bin"))).toHaveLength(1);
  await page.getByLabel("Annotation").selectOption({ index: 1 });
  await legend(page).getByRole("button", { name: "__proto__" }).waitFor();
  expect([await page.title(), await page.locator("img").count()]).toEqual([MARKUP, 0]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
  expect(complaints).toEqual([]);
});

test("an unknown gene and a damaged file are explained, and the next try works", async () => {
  const { page } = await open();
  await search(page, "FIRTS");
  await page.getByText('no gene "FIRTS". Did you mean "FIRST"?').waitFor();
  await page.route("**/pack-0.bin", (route) => route.fulfill({ body: "<!doctype html>" }), { times: 1 });
  await search(page, "FIRST");
  await page.getByText("pack-0.bin is damaged").waitFor();
  await search(page, "FIRST");
  await legend(page).getByText("FIRST").waitFor();
  expect(await page.getByRole("status").textContent()).toBe("");
});

test("a menu whose choice could not be fetched goes back to what is shown", async () => {
  const { page } = await open();
  await page.route(/(map|column)-1\.bin/, (route) => route.abort());
  for (const [menu, shown] of [
    ["#layout", "UMAP"],
    ["#annotation", "type"],
  ]) {
    await page.locator(menu).selectOption({ index: 1 });
    await expect.poll(() => page.locator(menu).inputValue(), { timeout: 30_000 }).toBe(shown);
    expect(await page.getByRole("status").textContent()).toContain("could not be fetched");
  }
});

test("a gene that arrives late leaves the name that is being typed", async () => {
  const { page } = await open();
  await page.route("**/pack-0.bin", async (route) => {
    await page.getByLabel("Gene").fill("ACT");
    await route.continue();
  });
  await search(page, "first");
  await legend(page).getByText("FIRST").waitFor();
  expect(await page.getByLabel("Gene").inputValue()).toBe("ACT");
});
