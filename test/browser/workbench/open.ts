// The built workbench in Chromium, served from a sub-path as a static host would.
import { readFileSync } from "node:fs";
import { afterAll, beforeAll } from "vitest";
import { workbenchFiles } from "../../../src/cli/package-files.js";
import { copiedSite, launchChromium, serve, visit } from "../harness.js";

/** Call it once in a test file. It gives a function that opens a view until the test ends: see `visit`. */
export function useWorkbench(headers = {}) {
  let browser, server;
  beforeAll(async () => {
    [browser, server] = await Promise.all([launchChromium(), serve(copiedSite(workbenchFiles(), "/tools/"), headers)]);
  });
  afterAll(async () => {
    await browser.close();
    server.close();
  });
  return (view) => visit(browser, `${server.url}tools/#${view}`);
}

/** Drags files or folders from the disk onto the drop zone that is showing, or onto the open cells. */
export async function drop(page, ...files) {
  const zone = page.locator(".drop-zone:visible, .cells .heading:visible");
  await zone.scrollIntoViewIfNeeded();
  const { x, y } = await zone.boundingBox();
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await session.send("Input.dispatchDragEvent", { type, x: x + 20, y: y + 20, data });
  }
}

export const click = (page, name) => page.getByRole("button", { name, exact: true }).click();

export function isOnScreen(locator) {
  return locator.evaluate((part) => {
    const { top, bottom } = part.getBoundingClientRect();
    return top >= -1 && bottom <= innerHeight + 1;
  });
}

/** Clicks a button, and gives the bytes of the file that it saves. */
export async function downloadFrom(page, name) {
  const saving = page.waitForEvent("download");
  await click(page, name);
  return readFileSync(await (await saving).path());
}
