// eigengene/map in a page that has no style sheet and allows none, and in the example that Vite builds.
import { cpSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { build as buildWithVite } from "vite";
import { afterAll, beforeAll, expect, test } from "vitest";
import { markdownExamples } from "../../support/examples.js";
import { temporaryFolder } from "../../support/folders.js";
import { launchChromium, readSite, serve, visit } from "../harness.js";

const [{ code }] = markdownExamples(["docs/reference/map.md"]);
const SITE = {
  ...readSite("build/browser", "/library/"),
  "/index.html":
    '<!doctype html><link rel="icon" href="data:,"><script type="module" src="page.js"></script><div></div>',
  "/page.js": `import { createCellMap } from "/library/map.js"; import { showCells } from "/manual.js";
    Object.assign(window, { createCellMap, showCells });`,
  "/manual.js": code.replace("eigengene/map", "/library/map.js"),
};

let browser, server, app;
beforeAll(async () => {
  const root = temporaryFolder();
  cpSync("examples/map-app", root, { recursive: true });
  mkdirSync(join(root, "node_modules"), { recursive: true });
  symlinkSync(process.cwd(), join(root, "node_modules/eigengene"));
  await buildWithVite({ root, base: "./", logLevel: "warn" });
  const policy = { "Content-Security-Policy": "default-src 'self'; img-src data:" };
  [browser, server, app] = await Promise.all([
    launchChromium(),
    serve(SITE, policy),
    serve(readSite(join(root, "dist"), "/app/")),
  ]);
});
afterAll(async () => {
  await browser.close();
  app.close();
  server.close();
});

const eventually = (read) => expect.poll(read, { timeout: 30_000 });
const picture = (page) => page.locator("canvas").evaluate((canvas) => canvas.toDataURL());
const selections = (page) => page.evaluate(() => window.heard.map(({ cells, groups }) => groups ?? [...cells]));

/** A map of cells on a square grid, in two groups. `at` gives the place on the screen of a column and a row. */
async function openGrid(side = 10) {
  const { page, complaints } = await visit(browser, server.url);
  await page.evaluate((side) => {
    const rows = side * side;
    const data = new Float64Array(2 * rows).map((_, at) => (at % 2 ? Math.floor(at / 2 / side) : (at / 2) % side));
    const groups = Array.from({ length: rows }, (_, cell) => (cell % 2 ? "<b>odd</b>" : "even"));
    window.create = () =>
      window.createCellMap(document.querySelector("div"), { embedding: { rows, cols: 2, data }, groups });
    document.querySelector("div").style.height = "600px";
    window.map = window.create();
    window.heard = [];
    window.map.on("select", (selection) => window.heard.push(selection));
    window.map.on("hover", (cell) => (window.hovered = cell));
  }, side);
  await page.locator(".map-labels span:visible").first().waitFor();
  const { x, y, width, height } = await page.locator("canvas").boundingBox();
  const [spacing, middle] = [(0.92 * Math.min(width, height)) / (side - 1), (side - 1) / 2];
  const at = (col, row) => ({
    x: x + width / 2 + (col - middle) * spacing,
    y: y + height / 2 - (row - middle) * spacing,
  });
  return { page, complaints, at };
}

/** A finger's stroke through some places. */
async function touch(page, places) {
  const session = await page.context().newCDPSession(page);
  for (const [step, place] of places.entries()) {
    await session.send("Input.dispatchTouchEvent", { type: step ? "touchMove" : "touchStart", touchPoints: [place] });
  }
  await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}

const around = (at, from, to) => [at(from, from), at(to, from), at(to, to), at(from, to)];

test("it names the cell that is pointed at, and its legend selects groups", async () => {
  const { page, complaints, at } = await openGrid();
  await page.mouse.move(at(3, 2).x, at(3, 2).y);
  expect(await page.locator(".readout").textContent()).toBe("<b>odd</b>");
  expect(await page.evaluate(() => window.hovered)).toBe(23);
  await page.getByRole("button", { name: "even" }).click();
  await page.getByRole("button", { name: "odd" }).click({ modifiers: ["Shift"] });
  await page.getByRole("button", { name: "Deselect" }).click();
  await page.evaluate(() => window.map.select(["even"]));
  await page.evaluate(() => window.map.update({ colors: new Map([["even", "#123456"]]) }));
  expect(await selections(page)).toEqual([["even"], ["even", "<b>odd</b>"], []]);
  expect(await page.getByRole("button", { pressed: true }).textContent()).toBe("even50");
  expect(await page.locator("b").count()).toBe(0);
  expect(complaints).toEqual([]);
});

test("a finger's lasso selects its cells, and a swipe, a tap or an empty outline leaves them selected", async () => {
  const { page, at } = await openGrid();
  await page.getByRole("button", { name: "Lasso" }).click();
  await touch(page, around(at, 0.5, 2.5));
  await touch(page, [at(4.7, 1), at(5.5, 4), at(4.7, 8)]);
  await touch(page, [at(5, 5)]);
  await touch(page, around(at, 6.2, 6.8));
  expect(await selections(page)).toEqual([[11, 12, 21, 22]]);
  expect(await page.evaluate(() => [...window.map.selection.cells])).toEqual([11, 12, 21, 22]);
});

test("it zooms and pans, and Fit brings back the first view", async () => {
  const { page, at } = await openGrid();
  const first = await picture(page);
  for (const move of [() => page.mouse.wheel(0, -300), () => touch(page, [at(2, 2), at(4, 4)])]) {
    await page.mouse.move(at(2, 2).x, at(2, 2).y);
    await move();
    await eventually(() => picture(page)).not.toBe(first);
    await page.getByRole("button", { name: "Fit" }).click();
    await eventually(() => picture(page)).toBe(first);
  }
});

test("a cell that expresses a gene is seen, and pointed at, above the zeros at its place", async () => {
  const { page } = await openGrid();
  await page.evaluate(() => {
    const values = Array.from({ length: 100 }, (_, cell) => (cell === 40 ? 2 : 0));
    window.map.update({ embedding: values.map(() => [0, 0]), values });
  });
  const middle = (canvas) => [...canvas.getContext("2d").getImageData(canvas.width / 2, canvas.height / 2, 1, 1).data];
  await eventually(() => page.locator("canvas").evaluate(middle)).toEqual([0xfd, 0xe7, 0x25, 255]);
  await page.locator("canvas").hover();
  expect(await page.evaluate(() => window.hovered)).toBe(40);
});

test("on a phone no name is cut, on the map or in the legend, and the arrows move through that", async () => {
  const { page } = await openGrid(2);
  await page.setViewportSize({ width: 320, height: 640 });
  const groups = ["MMMMMM", "WWWWWW", "CD4+/CD45RA+/CD25- Naive T", "CD4+/CD45RO+ Memory"];
  await page.evaluate(
    (groups) => window.map.update({ embedding: { x: [0, 1, 0, 1], y: [9, 6, 3, 0] }, groups }),
    groups,
  );
  await eventually(() => page.locator(".map-labels span:visible").count()).toBe(4);
  const isOutside = (label) => {
    const [own, frame] = [label, label.parentElement].map((element) => element.getBoundingClientRect());
    return own.top < frame.top - 1 || own.left < frame.left - 1 || own.right > frame.right + 1;
  };
  for (const label of await page.locator(".map-labels span").all()) expect(await label.evaluate(isOutside)).toBe(false);
  const cut = (names) => names.filter((name) => name.scrollWidth > name.clientWidth).length;
  expect(await page.locator(".key, .entry span").evaluateAll(cut)).toBe(0);
  await page.getByRole("button", { name: "Naive" }).press("ArrowRight");
  await page.keyboard.press("Enter");
  expect(await selections(page)).toEqual([[groups[3]]]);
});

test("destroy leaves no element, listener, observer or frame", async () => {
  const { page, complaints } = await openGrid();
  const left = await page.evaluate(() => {
    window.map.destroy();
    const [signals, waiting] = [[], new Set()];
    const spy = (owner, name, note) => {
      const original = owner[name];
      owner[name] = function (...parameters) {
        const result = original.apply(this, parameters);
        note(this, parameters, result);
        return result;
      };
    };
    spy(EventTarget.prototype, "addEventListener", (target, [, , options]) => {
      signals.push(target instanceof AbortSignal ? target : options?.signal);
    });
    spy(ResizeObserver.prototype, "observe", (observer) => waiting.add(observer));
    spy(ResizeObserver.prototype, "disconnect", (observer) => waiting.delete(observer));
    spy(window, "requestAnimationFrame", (_, __, request) => waiting.add(request));
    spy(window, "cancelAnimationFrame", (_, [request]) => waiting.delete(request));
    const map = window.create();
    map.on("select", () => {});
    map.zoomBy(2);
    const count = () => [
      signals.filter((signal) => !signal?.aborted).length,
      waiting.size,
      document.querySelectorAll("div *").length,
    ];
    const before = count();
    map.destroy();
    map.destroy();
    return { before, after: count() };
  });
  expect(Math.min(...left.before)).toBeGreaterThan(0);
  expect(left.after).toEqual([0, 0, 0]);
  await expect(page.evaluate(() => window.map.fit())).rejects.toThrow("the map has been destroyed");
  expect(complaints).toEqual([]);
});

test("a million cells are drawn and selected", async () => {
  const { page, complaints } = await openGrid(1000);
  const first = await picture(page);
  await page.getByRole("button", { name: "even" }).click();
  await eventually(() => picture(page)).not.toBe(first);
  expect(await page.evaluate(() => window.heard[0].cells.length)).toBe(500_000);
  expect(complaints).toEqual([]);
});

test("the manual's example shows a map in an element that has no height", async () => {
  const { page, complaints } = await visit(browser, server.url);
  await page.evaluate(() => void window.showCells(document.querySelector("div")));
  await page.locator(".map-labels").getByText("NK").waitFor();
  expect((await page.locator("canvas").boundingBox()).height).toBeGreaterThan(200);
  expect(complaints).toEqual([]);
});

test("the example app selects a type and colours by a gene, and fits a phone", async () => {
  const { page, complaints } = await visit(browser, `${app.url}app/`);
  await page.setViewportSize({ width: 320, height: 640 });
  await page.getByRole("button", { name: "NK cells" }).click();
  expect(await page.getByRole("status").textContent()).toBe("Selected cells: 500");
  await page.getByLabel("Colour by").selectOption("LYZ");
  expect(await page.getByRole("group", { name: "Legend" }).textContent()).toMatch(/^LYZ.*Zero/);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
  expect(complaints).toEqual([]);
});
