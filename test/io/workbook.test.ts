import { unzipSync, zipSync } from "fflate";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { readSheetNames, readTable } from "../../src/io.js";
import { expectRejection } from "../support/checks.js";
import { workbook } from "./workbook.js";

const plain = (table) => Object.fromEntries(Object.entries(table).map(([name, column]) => [name, [...column]]));
const read = async (file, options) => plain(await readTable(file, options));
const cell = (attributes, value) => ({ attributes, xml: `<v>${value}</v>` });
const column = (cells, extras) => workbook({ Data: [["n", "x"], ...cells.map((each, at) => [at, each])] }, extras);

describe("a workbook", () => {
  it("gives a hidden sheet only when asked", async () => {
    const file = workbook({ Old: [["y"], [9]], New: [["y"], [1]] }, { hidden: ["Old"] });
    expect([await read(file), await read(file, { sheet: 0 })]).toEqual([{ y: [1] }, { y: [9] }]);
    expect(await readSheetNames(file)).toEqual(["Old", "New"]);
  });

  it("keeps a date in ISO 8601 as it is, in any time zone", async () => {
    vi.stubEnv("TZ", "Asia/Tokyo");
    onTestFinished(() => vi.unstubAllEnvs());
    const dates = ["2024-02-29T00:30:00", "2024-03-01T00:00:00.000Z", "09:30:00"].map((date) => cell('t="d"', date));
    expect((await read(column(dates))).x).toEqual(["2024-02-29T00:30:00", "2024-03-01", "09:30:00"]);
  });

  it.each([
    [21, 9.5 / 24, "09:30:00"],
    [20, 0, "00:00:00"],
    [46, 1.25, "30:00:00"],
    ["[mm]:ss", -1 / 48, "-00:30:00"],
    ["mm:ss.00", 61.25 / 86_400, "00:01:01.250"],
    ["h:mm", 45351.5, "2024-02-29T12:00:00"],
    ["[$-407]d. mmmm yyyy", 45351, "2024-02-29"],
    [14, 1, "1900-01-01"],
    ["0.0 &quot;days&quot;", 1.5, 1.5],
    ["[Red]General\\h", 1.5, 1.5],
    ["0.00E+00", 1.5, 1.5],
  ])("reads the format %s of %d as %s", async (format, value, expected) => {
    expect((await read(column([cell('s="2"', value)], { formats: [format] }))).x).toEqual([expected]);
  });

  it("counts days from 1904 if it says so", async () => {
    expect((await read(column([cell('s="1"', 43889)], { date1904: true }))).x).toEqual(["2024-02-29"]);
  });

  it("joins the runs of a string, without its pronunciation", async () => {
    const strings = ["<r><t>R&amp;</t></r><r><t>D</t></r>", "<t>群</t><rPh><t>グン</t></rPh>", "<t>a_x000D_\nb</t>"];
    const cells = strings.map((_, at) => cell('t="s"', at));
    expect((await read(column(cells, { strings }))).x).toEqual(["R&D", "群", "a\nb"]);
  });

  it("fills a merged label down, but not a merged title", async () => {
    const rows = [["g", "y"], [], ["a", 1], [null, 2], ["b", 3], [null, 4], [null, 5]];
    const file = workbook({ Data: rows }, { merges: ["A1:A2", "B1:B2", "A3:A4", "A5:A6"] });
    expect(await read(file)).toEqual({ g: ["a", "a", "b", "b", null], y: [1, 2, 3, 4, 5] });
  });

  it("reads typed decimal commas beside stored numbers", async () => {
    expect((await read(column(["1,5", 21.5, 1.234, 0.5]))).x).toEqual([1.5, 21.5, 1.234, 0.5]);
    await expectRejection(read(column(["1,5", "1.234"])), "invalid-file", /"1.234" at line 3/);
    expect((await read(column(["1.234", 1.234]), { thousands: "." })).x).toEqual([1234, 1.234]);
  });

  it("names a cell with a broken formula, unless it is listed as missing or is outside the table", async () => {
    const file = column([1, cell('t="e"', "#DIV/0!"), cell('t="e"', "#REF!")]);
    await expectRejection(read(file), "invalid-file", /"#REF!" in cell B4 of the sheet "Data"/);
    expect((await read(file, { missing: "#REF!" })).x).toEqual([1, NaN, NaN]);
    expect((await read(file, { maxRows: 2 })).x).toEqual([1, NaN]);
  });

  it("names a formula that was never calculated", async () => {
    await expectRejection(read(column([1, { xml: "<f>B2*2</f><v/>" }])), "invalid-file", /saved value in cell B3/);
    const saved = [{ xml: "<f>1+1</f><v>2</v>" }, { attributes: 't="str"', xml: '<f>""</f><v></v>' }];
    expect((await read(column(saved))).x).toEqual([2, NaN]);
  });

  it("has its header under a title that spans the table", async () => {
    const rows = [
      ["Chicks", null, "Anna"],
      ["animal", "feed", "weight"],
      ["A1", "soy", 179],
      ["A2", "rye", 160],
    ];
    expect(await read(workbook({ Data: rows }))).toEqual({
      animal: ["A1", "A2"],
      feed: ["soy", "rye"],
      weight: [179, 160],
    });
  });

  it.each([[[["Chick weights", "March 2024"]]], [[["Experiment:", "Chicks"], ["Operator:", "Anna"], []]]])(
    "has its header under the titles %j, though they are as wide",
    async (titles) => {
      const rows = [...titles, ["weight", "feed"], [179, "soy"], [160, "rye"]];
      expect(await read(workbook({ Data: rows }))).toEqual({ weight: [179, 160], feed: ["soy", "rye"] });
    },
  );

  it("is refused if one bit has changed", async () => {
    const file = Buffer.from(zipSync(unzipSync(column([1234])), { level: 0 }));
    file[file.indexOf("1234")] ^= 2;
    await expectRejection(read(file), "invalid-file", /checksum/);
  });
});
