import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";

/** An empty folder that is removed after the tests of the file, or of the `describe`, that asks for it. */
export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), "eigengene-"));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
