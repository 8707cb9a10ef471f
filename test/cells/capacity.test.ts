import { afterEach, describe, expect, it, vi } from "vitest";
import { requireRoomFor, sketchSize } from "../../src/cells/capacity.js";
import { analyzeCells } from "../../src/cells/index.js";
import { init } from "../../src/engine/index.js";
import { expectRejection } from "../support/checks.js";
import { listEntries, randomCounts, tenxFiles, writeFolder } from "../support/counts.js";

const LISTED = 30_000;
const QUICK = { minGenes: 5, variableGenes: 20, components: 5, maxIter: 5 };

/** A folder that lists many cells, of which only the first 300 have counts. */
const sparseFiles = () => tenxFiles({ rows: LISTED, cols: 60 }, listEntries(randomCounts(300, 60)));

afterEach(() => {
  vi.restoreAllMocks();
  return init();
});

describe("the limit on cells", () => {
  it("takes a million cells whole and ten million on a sketch, and refuses a billion", () => {
    expect([1e6, 1e7].map((cells) => sketchSize(cells, {}))).toEqual([undefined, 250_000]);
    requireRoomFor("test", 1e8, {});
    expect(() => requireRoomFor("test", 1e9, {})).toThrow(/1,000,000,000 cells, over the limit of 130,000,000/);
  });

  it("says how large a sketch would fit", () => {
    expect(() => requireRoomFor("test", 1e8, { sketchCells: 1e7 })).toThrow(
      /10,000,000 cells need about .* the limit is 4 GiB\. 3,\d00,000 cells would fit\. Set sketchCells to 3\d00000/,
    );
  });

  it("refuses from the header, before it reads any count", async () => {
    await init({ threads: 1, maxMemory: 2 ** 24 });
    const header = `%%MatrixMarket matrix coordinate integer general\n60 ${LISTED} ${20 * LISTED}\nnot an entry\n`;
    const folder = writeFolder({ ...sparseFiles(), "matrix.mtx": header });
    await expectRejection(analyzeCells(folder, QUICK), "out-of-memory", /30,000 cells need .* would fit/);
  });

  it("counts only the kept cells of a matrix that is mostly empty droplets", async () => {
    await init({ threads: 1, maxMemory: 2 ** 24 });
    const { cellNames } = await analyzeCells(writeFolder(sparseFiles()), QUICK);
    expect(cellNames.length).toBeGreaterThan(250);
  });

  it("analyses as many cells as it says would fit", async () => {
    await init({ threads: 1, maxMemory: 2 ** 23 });
    const { message } = await analyzeCells(randomCounts(8000, 60), QUICK).catch((error) => error);
    expect(message).toMatch(/set embedding to "none" to fit [\d,]+/);
    const cells = Number(/([\d,]+) cells would fit/.exec(message)![1].replace(",", ""));
    const { tsne, unfiltered } = await analyzeCells(randomCounts(cells, 60), { ...QUICK, minGenes: 0 });
    const doublets = unfiltered.doubletScore!.filter((_, cell) => !unfiltered.kept[cell]);
    expect(doublets.every(Number.isFinite)).toBe(true);
    expect(tsne!.embedding.rows).toBe(cells - doublets.length);
  });
});

describe("a machine with too little memory", () => {
  it("refuses before the components, and takes the sketch that it names, or all cells if told to", async () => {
    vi.spyOn(process, "constrainedMemory").mockReturnValue(2 ** 21);
    const [counts, steps] = [randomCounts(3000, 60), new Set()];
    const options = { ...QUICK, doublets: false, onProgress: ({ step }) => steps.add(step) };
    const { code, diagnostic, message } = await analyzeCells(counts, options).catch((error) => error);
    expect([code, [...steps]]).toEqual(["out-of-memory", ["read", "filter"]]);
    expect(message).toMatch(/cells need over .* this machine gives 2 MiB\. Set sketchCells to \d+ to cluster/);
    const [some, all] = diagnostic.remedies.map(({ value }) => value);
    expect(await analyzeCells(counts, { ...options, sketchCells: some })).toHaveProperty("sketched");
    expect(await analyzeCells(counts, { ...options, sketchCells: all })).not.toHaveProperty("sketched");
  });
});
