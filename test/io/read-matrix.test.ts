import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { readMatrix } from "../../src/io/index.js";
import { toRows } from "../../src/linalg/index.js";
import { expectRejection, expectSameOnAnyThreads } from "../support/checks.js";
import { marketText, writeFolder } from "../support/counts.js";

const read = (text, options?) => readMatrix(new Blob([text]), options);
const file = (kind, ...lines) => [`%%MatrixMarket matrix ${kind}`, ...lines].join("\n");
const real = (...lines) => file("coordinate real general", ...lines);

/** A few chunks of text. */
const LONG_ENTRIES = Array.from({ length: 250_000 }, (_, i) => [(i % 500) + 1, Math.floor(i / 500) + 1, i % 977]);
const LONG = marketText(500, 500, LONG_ENTRIES);

describe("readMatrix", () => {
  it.each([
    ["coordinate integer general", ["2 3 2", "1 3 5", "2 1 -7"], "0 0 5; -7 0 0"],
    ["coordinate pattern general", ["2 2 2", "1 2", "2 2"], "0 1; 0 1"],
    ["coordinate real symmetric", ["2 2 2", "1 1 3", "2 1 .5"], "3 0.5; 0.5 0"],
    ["coordinate real skew-symmetric", ["2 2 1", "2 1 4"], "0 -4; 4 0"],
    ["array real general", ["2 3", "1", "2", "3", "4", "5", "6"], "1 3 5; 2 4 6"],
    ["array real symmetric", ["3 3", "1", "2", "3", "4", "5", "6"], "1 2 3; 2 4 5; 3 5 6"],
    ["array integer skew-symmetric", ["3 3", "1", "2", "3"], "0 -1 -2; 1 0 -3; 2 3 0"],
    ["coordinate real general", ["1 2 0"], "0 0"],
  ])("reads %s %j", async (kind, lines, expected) => {
    const rows = toRows(await read(file(kind, ...lines)));
    expect(rows.map((row) => row.join(" ")).join("; ")).toBe(expected);
  });

  it("adds up repeated entries, and transposes on request", async () => {
    expect(toRows(await read(real("1 2 2", "1 2 3", "1 2 4"), { transpose: true }))).toEqual([[0], [7]]);
  });

  it("takes a byte order mark, CRLF, tabs, blank lines, comments, any letter case and R's 1e+00 indices", async () => {
    const lines = ["\ufeff%%MatrixMarket  MATRIX Coordinate Real General", "% é", "", " 2\t2  3 ", "", "1\t1\t+1."];
    const text = [...lines, "% among the entries", "   2e+00  1 2.5D1  ", "", "2 2 -1E-2", "", ""].join("\r\n");
    expect([...(await read(text)).data]).toEqual([1, 0, 25, -0.01]);
  });

  it("rounds every number as JavaScript does", async () => {
    const spell = (value, digits) => [String(value), value.toExponential(digits), value.toFixed(digits)];
    const doubles = fc.oneof(fc.double({ noNaN: true }), fc.double({ min: 1e-3, max: 1e9, noNaN: true }), fc.integer());
    const drawn = fc.sample(fc.tuple(doubles, fc.nat(25)), 3000).flatMap(([value, digits]) => spell(value, digits));
    const edges = ["9007199254740993", "9007199254740992.5", "1e22", "1e23", "1e-400", "0e99999999999", "00012.50"];
    const words = [...drawn, ...edges, "99999999", "100000000", `1${"0".repeat(400)}e-400`, "90071992547409930e-1"];
    const entries = words.map((word, i) => [i + 1, 1, word]);
    const { data } = await read(marketText(words.length, 1, entries));
    expect([...data]).toEqual(words.map((word) => Number(word) + 0));
  });

  it("reads missing and infinite values", async () => {
    const { data } = await read(file("array real general", "4 1", "nan", "NA", "-inf", "Infinity"));
    expect([...data]).toEqual([NaN, NaN, -Infinity, Infinity]);
  });

  it("reads a long file with gaps alike on any number of threads", async () => {
    const text = LONG.replaceAll(" 976\n", " 976\n\n% gap\n");
    await expectSameOnAnyThreads(() => read(text));
    const { data } = await read(text, { transpose: true });
    expect(data.every((value, i) => value === i % 977)).toBe(true);
  });

  it("takes a path, a file URL, a File, bytes, and gzip in several members", async () => {
    const text = real("1 1 1", "1 1 8");
    const members = Buffer.concat([gzipSync(text.slice(0, 20)), gzipSync(text.slice(20))]);
    const path = join(writeFolder({ "a.mtx": text }), "a.mtx");
    const buffer = new TextEncoder().encode(text).buffer;
    for (const source of [path, pathToFileURL(path), [new File([text], "a.mtx")], buffer, members]) {
      expect((await readMatrix(source)).data[0]).toBe(8);
    }
  });

  it.each([
    ["", /is empty/],
    [file("coordinate complex general", "1 1 0"), /line 1: the field is "complex"/],
    [file("coordinate real symmetric", "1 2 0"), /line 2: a symmetric matrix must be square/],
    [file("coordinate real symmetric", "2 2 2", "2 1 5", "1 2 5"), /entries on both sides of the diagonal/],
    [file("coordinate real", "1 1 0"), /line 1: the symmetry is missing/],
    [real("1 1 0").replace("\n", "\r"), /end in CR alone/],
    [real("% no more"), /ends before the size/],
    [real("2 2"), /line 2: expected the size/],
    [real("2 2 1", "3 1 1"), /line 3: the row is "3", but the header allows whole numbers from 1 to 2/],
    [real("2 2 1", "", "1 0 1"), /line 4: the column is "0"/],
    [real("2 2 1", "1.5 1 1"), /line 3: the row is "1.5"/],
    [real("2 2 1", "4294967297 1 1"), /line 3: the row/],
    [real("2 2 1", "1 1"), /line 3: expected an entry \(row, column, value\)/],
    [real("2 2 1", "1 1 1 1"), /line 3: expected an entry/],
    ...["1,5", "1e", "-", ".", "1.2.3", "0x10"].map((word) => [real("2 2 1", `1 1 ${word}`), /line 3: the value/]),
    [real("2 2 2", "1 1 1"), /truncated: it ends at line 3, after 1 of its 2 entries/],
    [real("2 2 1", "1 1 1", "2 2 1"), /more than the 1 entry that line 2 declares/],
  ])("refuses %j", (text, message) => expectRejection(read(text), "invalid-file", message));

  it("names the line of a fault far into a file", async () => {
    const text = LONG.replace("\n500 400 ", "\n501 400 ");
    await expectRejection(read(text), "invalid-file", /line 200003: the row is "501"/);
  });

  it("refuses gzip that is cut short or fails its checksum, an endless line and a huge size", async () => {
    const bytes = gzipSync(real("1 1 1", "1 1 8"));
    await expectRejection(readMatrix(bytes.subarray(0, -9)), "invalid-file", /truncated or damaged gzip/);
    bytes[bytes.length - 6] ^= 1;
    await expectRejection(readMatrix(bytes), "invalid-file", /truncated or damaged gzip/);
    await expectRejection(read(real("1".repeat(2 ** 21))), "invalid-file", /a line of more than 1 MiB/);
    await expectRejection(read(real("1000000 1000000 0")), "out-of-memory", /1000000 × 1000000/);
  });

  it("refuses what is not a file", async () => {
    await expectRejection(readMatrix(join(writeFolder({}), "a.mtx")), "file-access", /a.mtx does not exist/);
    await expectRejection(readMatrix(writeFolder({})), "file-access", /cannot be read/);
    await expectRejection(readMatrix(7), "invalid-argument", /a source must be a path/);
    await expectRejection(readMatrix([]), "invalid-argument", /one file/);
  });
});
