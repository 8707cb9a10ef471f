import fs, { existsSync, readdirSync, readlinkSync, statSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, it, vi } from "vitest";
import { analyzeCells, openCells } from "../../src/cells/index.js";
import { runStepsAsync } from "../../src/core/index.js";
import { loadCounts, readCounts, Shelf, withShelf, writeH5ad } from "../../src/io/index.js";
import { expectRefusal, expectRejection } from "../support/checks.js";
import { listEntries, randomCounts, tenxFiles, writeFolder } from "../support/counts.js";
import { uniforms } from "../support/data.js";
import { temporaryFolder } from "../support/folders.js";

const COUNTS = randomCounts(1300, 300);
const QUICK = { minGenes: 20, variableGenes: 60, components: 5, maxIter: 5 };
const spillFolder = temporaryFolder();
const SPILLING = { spillAfter: 0, spillFolder };

const uniform = uniforms(1);
const ORDERS = {
  cell: listEntries(COUNTS),
  gene: listEntries(COUNTS).sort((a, b) => a[0] - b[0]),
  nothing: listEntries(COUNTS)
    .map((entry) => [uniform(), entry])
    .sort((a, b) => a[0] - b[0])
    .map(([, entry]) => entry),
};
const FOLDER = writeFolder(tenxFiles(COUNTS));

const analyze = async (source, options) => ({ ...(await analyzeCells(source, { ...QUICK, ...options })), seconds: {} });

/** Only Linux lists the files that have lost their names. */
const LISTS_OPEN_FILES = existsSync("/proc/self/fd");
const openSpillFiles = () =>
  readdirSync("/proc/self/fd")
    .map((descriptor) => join("/proc/self/fd", descriptor))
    .filter((link) => existsSync(link) && readlinkSync(link).startsWith(spillFolder));

afterEach(() => vi.restoreAllMocks());

describe("spilling", () => {
  it.each(Object.keys(ORDERS))("changes no result for a file in the order of %s", async (order) => {
    const folder = writeFolder(tenxFiles(COUNTS, ORDERS[order]));
    const writes = vi.spyOn(fs, "writeSync");
    const expected = await analyze(FOLDER, {});
    expect(writes).not.toHaveBeenCalled();
    for (const spillAfter of [0, 100_000]) {
      writes.mockClear();
      expect(await analyze(folder, { spillAfter })).toEqual(expected);
      expect(writes).toHaveBeenCalled();
    }
  });

  it("changes nothing for counts in memory, for an AnnData file, or in writing one", async () => {
    const counts = await readCounts(FOLDER);
    const expected = await analyze(counts, {});
    expect(await analyze(counts, SPILLING)).toEqual(expected);
    const file = await writeH5ad(counts, SPILLING);
    expect((await readCounts(file)).counts).toEqual(counts.counts);
    expect(await analyze(file, SPILLING)).toEqual({ ...expected, options: { ...expected.options, layer: "X" } });
  });

  it("shelves a file in the order of its genes while it is read, not only at its end", async () => {
    const folder = writeFolder(tenxFiles(COUNTS, ORDERS.gene));
    const writes = vi.spyOn(fs, "writeSync");
    let writesWhileReading = 0;
    const onProgress = ({ step }) => step === "read" && (writesWhileReading = writes.mock.calls.length);
    await withShelf("test", SPILLING, (shelf) =>
      runStepsAsync("test", loadCounts("test", folder, { shelf }), { onProgress }),
    );
    expect(writesWhileReading).toBeGreaterThanOrEqual(3);
  });

  it("addresses a file past 4 GiB", async () => {
    const shelf = await Shelf.open("test", SPILLING);
    shelf.fileBytes = 2 ** 32 + 5;
    const target = new Uint8Array(4);
    shelf.put(Uint8Array.of(1, 2, 3)).readInto(target);
    await shelf.close();
    expect([...target]).toEqual([1, 2, 3, 0]);
  });

  it("refuses any use of a closed shelf, and opens no new file for it", async () => {
    const shelf = await Shelf.open("test", { spillAfter: 3, spillFolder });
    const bytes = Uint8Array.of(1, 2, 3);
    const [held, spilled] = [shelf.put(bytes), shelf.put(bytes)];
    await shelf.close();
    const opens = vi.spyOn(fs, "openSync");
    for (const use of [() => held.readInto(bytes), () => spilled.readInto(bytes), () => shelf.put(bytes)]) {
      expectRefusal(use, "aborted", /released/);
    }
    expect(opens).not.toHaveBeenCalled();
  });

  it.runIf(LISTS_OPEN_FILES)("uses a private file without a name, until the data set is closed", async () => {
    const cells = await openCells(FOLDER, SPILLING);
    expect(readdirSync(spillFolder)).toEqual([]);
    expect(openSpillFiles().map((file) => statSync(file).mode & 0o777)).toEqual([0o600]);
    await cells.close();
    await cells.close();
    expect(openSpillFiles()).toEqual([]);
  });

  it.runIf(LISTS_OPEN_FILES)("leaves no file open after success, failure or an abort", async () => {
    await analyze(FOLDER, SPILLING);
    await expectRejection(analyze(FOLDER, { ...SPILLING, minGenes: 1000 }), "degenerate-data", /no cell/);
    await expectRejection(openCells({ counts: [[-1]] }, SPILLING), "invalid-argument", /negative/);
    const controller = new AbortController();
    const onProgress = ({ step }) => step === "pca" && controller.abort();
    await expectRejection(analyze(FOLDER, { ...SPILLING, onProgress, signal: controller.signal }), "aborted", /signal/);
    expect(openSpillFiles()).toEqual([]);
  });

  it("finishes a write that is cut short, and says so when the disk is full", async () => {
    const expected = await analyze(FOLDER, {});
    const { writeSync } = fs;
    const writes = vi.spyOn(fs, "writeSync");
    writes.mockImplementation((file, bytes, start, length, at) =>
      writeSync(file, bytes, start, Math.min(length, 999), at),
    );
    expect(await analyze(FOLDER, SPILLING)).toEqual(expected);
    writes.mockImplementation(() => {
      throw Object.assign(new Error("no space left on device"), { code: "ENOSPC" });
    });
    await expectRejection(analyze(FOLDER, SPILLING), "file-access", /eigengene-.*no space left.*set spillFolder/);
  });

  it("refuses a missing folder at the start, and a negative budget", async () => {
    await expectRejection(analyze(FOLDER, { spillFolder: join(spillFolder, "no") }), "file-access", /does not exist/);
    await expectRejection(
      analyze(FOLDER, { spillAfter: -1 }),
      "invalid-option",
      /spillAfter must be a number of bytes/,
    );
  });
});
