import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { temporaryFolder } from "../support/folders.js";
import { COMMAND, runNode } from "../support/processes.js";

const cwd = temporaryFolder();
const copy = (...parameters) => runNode([COMMAND, "copy", ...parameters], { cwd });

test.each([
  ["workbench", ["index.html", "main.js", "THIRD-PARTY-NOTICES.txt", "examples/chickwts.csv", "packed/hdf5.js"]],
  ["worker", ["worker.js", "worker-thread.js", "h5wasm.js", "LICENSE.txt"]],
])("the %s is written to a new folder", async (part, files) => {
  expect(await copy(part, join("public", part))).toMatchObject({ status: 0, stderr: "" });
  const written = readdirSync(join(cwd, "public", part), { recursive: true });
  expect(written).toEqual(expect.arrayContaining(files.map((path) => join(path))));
});

test("the workbench has our licence, and those of what its libraries hold within them", async () => {
  await copy("workbench", "licensed");
  const notices = readFileSync(join(cwd, "licensed/THIRD-PARTY-NOTICES.txt"), "utf8");
  for (const holder of ["The eigengene authors", "The HDF Group", "Blosc Development", "isoformat"]) {
    expect(notices).toContain(holder);
  }
});

test("a folder that holds files is refused, and keeps them", async () => {
  mkdirSync(join(cwd, "site"));
  writeFileSync(join(cwd, "site/index.html"), "mine");
  expect(await copy("workbench", "site")).toMatchObject({ status: 1, stderr: expect.stringContaining("holds files") });
  expect(readFileSync(join(cwd, "site/index.html"), "utf8")).toBe("mine");
});

test("a file in place of the folder is named", async () => {
  writeFileSync(join(cwd, "notes.txt"), "");
  expect((await copy("worker", "notes.txt")).stderr).toMatch(/notes.txt cannot be written \(ENOTDIR\)/);
});
