import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { constants } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { readCounts, Saver, writeH5ad, writeTable } from "../../src/io/index.js";
import { expectRejection } from "../support/checks.js";
import { temporaryFolder } from "../support/folders.js";

const parent = temporaryFolder();
let folder;
const at = (name) => `${folder}/${name}`;
const read = (name) => fs.readFileSync(at(name), "utf8");
const list = () => fs.readdirSync(folder).sort();
const modeOf = (path) => fs.statSync(path).mode & 0o777;
const outputs = (...names) => names.map((name) => ({ place: at(name), option: "path" }));

async function save(files, options = {}, signal = undefined, stale = []) {
  const saver = await Saver.prepare("test", outputs(...Object.keys(files)), options);
  await saver.save(Object.values(files), signal, stale);
}

beforeEach(() => {
  folder = fs.realpathSync(fs.mkdtempSync(join(parent, "out-")));
  for (const name of ["a", "c"]) fs.writeFileSync(at(name), "earlier");
});
afterEach(() => vi.restoreAllMocks());

function expectUntouched() {
  expect(list().map((name) => [name, read(name)])).toEqual([
    ["a", "earlier"],
    ["c", "earlier"],
  ]);
}

describe("a set of files is replaced together or not at all:", () => {
  test("the check leaves nothing behind, not even the folder", async () => {
    await Saver.prepare("test", outputs("a", "new/nested/a"), { createFolders: true });
    expectUntouched();
  });

  test.each(["", "new/nested/"])("an interrupt amid the last file leaves %j as it was", async (inside) => {
    const controller = new AbortController();
    function* interrupted() {
      yield "half";
      controller.abort();
      yield "the rest";
    }
    const files = { [`${inside}a`]: ["new"], [`${inside}c`]: interrupted() };
    await expectRejection(save(files, { createFolders: true }, controller.signal), "aborted", /signal/);
    expectUntouched();
  });

  test("a file that cannot be replaced brings back those that were replaced, overwritten or removed", async () => {
    for (const name of ["linked", "stale"]) fs.writeFileSync(at(name), "earlier");
    fs.linkSync(at("linked"), at("twin"));
    const rename = fs.renameSync;
    vi.spyOn(fs, "renameSync").mockImplementation((from, to) => {
      if (to === at("last")) throw Object.assign(new Error(), { errno: -constants.errno.EBUSY });
      rename(from, to);
    });
    const files = { a: ["new"], b: ["new"], linked: ["new and longer"], last: ["new"] };
    await expectRejection(save(files, {}, undefined, [at("stale")]), "file-access", /last.*busy or locked/);
    expect(list().map((name) => `${name} ${read(name)}`)).toEqual(
      ["a", "c", "linked", "stale", "twin"].map((name) => `${name} earlier`),
    );
  });
});

describe("a replaced file keeps", () => {
  test("its mode, and nobody else can read its temporary copy", async () => {
    fs.chmodSync(at("a"), 0o600);
    fs.chmodSync(at("c"), 0o666);
    const modes = [];
    function* watched() {
      yield "new";
      const staging = at(list()[0]);
      modes.push(modeOf(staging), ...fs.readdirSync(staging).map((name) => modeOf(join(staging, name))));
    }
    await save({ a: watched(), c: ["new"] });
    expect(modes).toEqual([0o700, 0o600]);
    expect([modeOf(at("a")), modeOf(at("c")), read("a"), list()]).toEqual([0o600, 0o666, "new", ["a", "c"]]);
  });

  test.runIf(process.getuid?.() === 0)("its owner", async () => {
    fs.chownSync(at("a"), 1234, 5678);
    await save({ a: ["new"] });
    expect(fs.statSync(at("a"))).toMatchObject({ uid: 1234, gid: 5678, size: 3 });
  });

  test("its symbolic, dangling and hard links", async () => {
    fs.symlinkSync("a", at("link"));
    fs.symlinkSync("absent", at("dangling"));
    fs.linkSync(at("c"), at("hard"));
    await save({ link: ["1"], dangling: ["2"], hard: ["3"] });
    expect(["a", "absent", "c"].map(read)).toEqual(["1", "2", "3"]);
    expect(["link", "dangling"].map((name) => fs.readlinkSync(at(name)))).toEqual(["a", "absent"]);
  });
});

test("a pipe and an open descriptor are written to, not replaced", async () => {
  execFileSync("mkfifo", [at("pipe")]);
  const data = { x: Array.from({ length: 50_000 }, (_, row) => row) };
  const [, text] = await Promise.all([
    writeTable(data, { path: at("pipe") }),
    fs.promises.readFile(at("pipe"), "utf8"),
  ]);
  expect([text === (await writeTable(data)), fs.statSync(at("pipe")).isFIFO()]).toEqual([true, true]);
  await expectRejection(save({ pipe: ["unread"] }, {}, AbortSignal.timeout(20)), "aborted", /signal/);

  const descriptor = fs.openSync(at("a"), "a");
  await writeTable({ x: [1] }, { path: `/dev/fd/${descriptor}` });
  fs.closeSync(descriptor);
  expect(read("a")).toBe("earlierx\n1\n");
});

test.each([
  ["a read-only file", ["a"], /read-only/, () => fs.chmodSync(at("a"), 0o444)],
  ["a folder", ["b"], /is a folder/, () => fs.mkdirSync(at("b"))],
  ["a file in place of a folder", ["a/b"], /not a directory/, () => {}],
  ["a circle of links", ["b"], /circle/, () => fs.symlinkSync("b", at("b"))],
  ["two names of one file", ["a", "b"], /same file as/, () => fs.linkSync(at("a"), at("b"))],
  ["two names of one future file", ["new", "b"], /same file as/, () => fs.symlinkSync("new", at("b"))],
])("%s is refused", async (_, names, message, arrange) => {
  arrange();
  await expectRejection(Saver.prepare("test", outputs(...names)), "file-access", message);
});

describe("an input is never written", () => {
  const refuses = (source, path) => expectRejection(writeH5ad(source, { path }), "file-access", /overwrite the input/);

  test("under any of its names", async () => {
    fs.symlinkSync("a", at("link"));
    fs.linkSync(at("a"), at("hard"));
    fs.mkdirSync(at("deep/er"), { recursive: true });
    fs.symlinkSync("deep/er", at("jump"));
    const url = pathToFileURL(at("a"));
    for (const name of ["a", "link", "hard", "./a", "absent/../a", "jump/../../a"]) await refuses(at("a"), at(name));
    for (const source of [url, url.href, at("link"), [at("c"), at("a")], folder]) await refuses(source, at("a"));
    await refuses(at("a"), url.href);
    expect(read("a")).toBe("earlier");
  });

  test("nor a part of a Zarr store", async () => {
    fs.mkdirSync(at("store/layers/counts/data/c"), { recursive: true });
    for (const name of ["zarr.json", "layers/counts/data/c/0"]) fs.writeFileSync(at(`store/${name}`), "{}");
    for (const source of ["store", "store/zarr.json"]) await refuses(at(source), at("store/layers/counts/data/c/0"));
  });

  test("nor a part of a 10x folder, though a result may lie in it", async () => {
    fs.cpSync("examples/pbmc700", at("tenx"), { recursive: true });
    for (const source of ["tenx", "tenx/matrix.mtx.gz"]) await refuses(at(source), at("tenx/barcodes.tsv.gz"));
    fs.writeFileSync(at("tenx/all.h5ad"), "earlier");
    const chosen = writeH5ad(at("tenx"), { sample: "all", path: at("tenx/all.h5ad") });
    await expectRejection(chosen, "file-access", /overwrite the input/);
    await writeH5ad(at("tenx"), { path: at("tenx/all.h5ad") });
    expect((await readCounts(at("tenx/all.h5ad"))).cellNames).toHaveLength(700);
  });
});

test("the next write removes what a killed process left, but not what a live or a distant one is using", async () => {
  const script = `import { writeH5ad } from ${JSON.stringify(pathToFileURL(resolve("build/lib/io.js")))};
    const hang = () => (console.log(), Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 60_000));
    await writeH5ad({ counts: [[1]] }, { path: "a", onProgress: ({ step }) => step === "write" && hang() });`;
  const child = spawn(process.execPath, ["--input-type=module", "-e", script], { cwd: folder });
  const ended = once(child, "close");
  try {
    await Promise.race([once(child.stdout, "data"), ended]);
    await save({ b: ["new"] });
    expect(list()).toEqual([expect.stringMatching(/^\.eigengene-/), "a", "b", "c"]);
  } finally {
    child.kill("SIGKILL");
  }
  await ended;

  const [recent, old, users] = [
    ".eigengene-00000000-1-1-recent",
    ".eigengene-00000000-1-1-oldone",
    ".eigengene-backup",
  ];
  for (const name of [recent, old, users]) fs.mkdirSync(at(name));
  const partial = `a.${crypto.randomUUID()}.partial`;
  fs.writeFileSync(at(partial), "half");
  const foreign = `d.${crypto.randomUUID()}.partial`;
  fs.mkdirSync(at(foreign));
  for (const name of [old, users, partial, foreign]) fs.utimesSync(at(name), 0, 0);
  await save({ b: ["new"] });
  expect([list(), read("a")]).toEqual([[recent, users, "a", "b", "c", foreign], "earlier"]);
});
