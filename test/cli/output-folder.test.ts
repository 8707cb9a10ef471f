import { mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { constants } from "node:os";
import { join } from "node:path";
import { beforeEach, expect, test, vi } from "vitest";
import { checkWritable, writeFiles } from "../../src/cli/output-folder.js";
import { expectRefusal } from "../support/checks.js";
import { temporaryFolder } from "../support/folders.js";

vi.mock("node:fs", async (original) => {
  const fs = await original();
  return { ...fs, renameSync: vi.fn(fs.renameSync) };
});

const parent = temporaryFolder();
let folder;

beforeEach(() => {
  vi.mocked(renameSync).mockReset();
  folder = mkdtempSync(join(parent, "out-"));
  for (const name of ["a", "c"]) writeFileSync(join(folder, name), "earlier");
});

function expectUntouched() {
  expect(readdirSync(folder).sort()).toEqual(["a", "c"]);
  for (const name of ["a", "c"]) expect(readFileSync(join(folder, name), "utf8")).toBe("earlier");
}

test("the check leaves nothing behind, not even the folder", () => {
  checkWritable(join(folder, "new/nested"), ["a"]);
  expectUntouched();
});

test("the check refuses an empty name, a file, and a folder in a result's place", () => {
  expectRefusal(() => checkWritable("", ["a"]), "file-access", /--out is empty/);
  expectRefusal(() => checkWritable(join(folder, "a"), ["a"]), "file-access", /is a file/);
  mkdirSync(join(folder, "b"));
  expectRefusal(() => checkWritable(folder, ["a", "b"]), "file-access", /its b is a folder/);
});

test.each([".", "new/nested"])("an interrupt amid the last file leaves %s as it was", async (inside) => {
  const controller = new AbortController();
  function* interrupted() {
    yield "half";
    controller.abort();
    yield "the rest";
  }
  await expect(writeFiles(join(folder, inside), { a: ["new"], c: interrupted() }, controller.signal)).rejects.toThrow();
  expectUntouched();
});

test("a file that cannot be replaced brings back those that were", async () => {
  const rename = vi.mocked(renameSync).getMockImplementation()!;
  vi.mocked(renameSync).mockImplementation((from, to) => {
    if (from === join(folder, "c")) throw Object.assign(new Error(), { errno: -constants.errno.EBUSY });
    rename(from, to);
  });
  await expect(writeFiles(folder, { a: ["new"], b: ["new"], c: ["new"] })).rejects.toThrow(/busy or locked/);
  expectUntouched();
});
