import { describe, expect, it } from "vitest";
import { readTable } from "../../src/io.js";
import { asUtf8 } from "../../src/io/source/text.js";
import { expectRejection } from "../support/checks.js";

const plain = (table) => Object.fromEntries(Object.entries(table).map(([name, column]) => [name, [...column]]));
const read = async (text, options) => plain(await readTable(new Blob([text]), options));
const bytes = (text) => Buffer.from(text, "latin1");
const numbers = (count) => "a,1\n".repeat(count);

describe("a table's encoding", () => {
  it.each([
    "é",
    "µ",
    "5 µM",
    "°C",
    "Größe",
    "à jeun",
    "naïve",
    "Þór",
    "à",
    "è",
    "å",
    "³",
    "þýðing",
    "hääyö",
    "ação",
    "«\xa0été\xa0»",
    "±5×½",
    "m³/kg",
    "blóðþéttni",
    "æøå",
    "ÅÄÖ",
    "5\xa0±\xa0µg",
    "Pregunta¿cuál?",
    "cost£k",
  ])("is found from one %s", async (word) => {
    for (const encoding of ["latin1", "utf8"]) {
      expect((await read(Buffer.from(`g,y\n${word},1\nb,2\n`, encoding))).g).toEqual([word, "b"]);
    }
  });

  it("has the signs of Windows-1252 that Latin-1 lacks", async () => {
    expect((await read(bytes("g,y\n\x80 \x93x\x94 \x96,1\n"))).g).toEqual(["€ “x” –"]);
  });

  it.each([
    ["\x93MA\xc7\xc3\x94", "“MAÇÃ”"],
    ["12\xa0\x80\xa0\x96\xa015", "12\xa0€\xa0–\xa015"],
    ["\x985", "˜5"],
  ])("is Windows-1252 for %j", async (field, text) => {
    expect((await read(bytes(`g,y\n${field},1\n`))).g).toEqual([text]);
  });

  it("is Windows-1252 in spite of one odd word among many", async () => {
    const words = [..."abcdefghijkl"].map((letter) => `${letter}é`).concat("àéî");
    expect((await read(bytes(`g\n${words.join("\n")}\n`))).g).toEqual(words);
  });

  it.each(["latin1", "utf8"])("is found where %s shows itself late, across two pieces", async (encoding) => {
    const { g } = await read(Buffer.from(`g,y\n${numbers(2 ** 15 - 2)}café,2\n`, encoding));
    expect(g.at(-1)).toBe("café");
  });

  it("is found from bytes that come one by one", async () => {
    async function* trickle() {
      for (const byte of Buffer.from("café,µ\n")) yield Uint8Array.of(byte);
    }
    const pieces = [];
    for await (const piece of asUtf8(trickle(), Error)) pieces.push(piece);
    expect(Buffer.concat(pieces).toString()).toBe("café,µ\n");
  });

  it.each([
    ["", "control"],
    ["\ufeff", "контроль"],
    ["\ufeff", "対照群のマウスは通常の飼料を自由に摂取した".repeat(5)],
  ])("may be UTF-16 that starts with %j and has %s", async (mark, word) => {
    const file = Buffer.from(`${mark}g\ty\r\n${word}\t1\r\n${word}\t2\r\n`, "utf16le");
    expect(await read(file)).toEqual({ g: [word, word], y: [1, 2] });
    expect(await read(file.swap16())).toEqual({ g: [word, word], y: [1, 2] });
  });

  it("is UTF-16 by its byte order mark, though it is short and mostly digits", async () => {
    const rows = [11, 36, 40, 33, 37, 40, 40, 2.51].map((y, row) => `${y}|"id${row}"`);
    const file = Buffer.from(`\ufeff"ca0"|"cb1"\r\n${rows.join("\r\n")}`, "utf16le");
    expect((await read(file)).ca0).toEqual([11, 36, 40, 33, 37, 40, 40, 2.51]);
    expect((await read(file.swap16())).cb1.at(-1)).toBe("id7");
  });

  it("is not UTF-16 for one stray zero", () =>
    expectRejection(read(`id,group,y\nm1,con\0trol,1.5\n${numbers(20)}`), "invalid-file", /not text/));

  it.each([
    ["shift_jis", "\x91\xce\x8f\xc6\x8c\x51\x82\xcc\x83\x7d\x83\x45\x83\x58", "対照群のマウス"],
    ["gbk", "\xb6\xd4\xd5\xd5\xd7\xe9", "对照组"],
    ["euc-kr", "\xb4\xeb\xc1\xb6\xb1\xba", "대조군"],
    ["windows-1251", "\xea\xee\xed\xf2\xf0\xee\xeb\xfc", "контроль"],
    ["windows-1253", "\xe8\xe5\xf1\xe1\xf0\xe5\xdf\xe1", "θεραπεία"],
  ])("must be named if it is %s", async (encoding, field, label) => {
    const file = bytes(`group,y\n${`${field},1.5\n`.repeat(20)}`);
    await expectRejection(read(file), "invalid-file", /seems to be in .*encoding/);
    expect((await read(file, { encoding })).group[0]).toBe(label);
  });

  it.each([
    ["windows-1250", "m\xec\xf8en\xed", "měření"],
    ["macintosh", "dur\x8ee", "durée"],
  ])("is %s where that is named", async (encoding, title, name) => {
    expect(Object.keys(await read(bytes(`id,${title}\n${numbers(100)}`), { encoding }))).toEqual(["id", name]);
  });

  it.each([`${"caf\xc3\xa9,1\n".repeat(50)}x\xff,2\n`, `caf\xc3\xa9,1\n${numbers(50_000)}x\xff,2\n`])(
    "must be named if one byte spoils its UTF-8 (%#)",
    (rows) => expectRejection(read(bytes(`g,y\n${rows}`)), "invalid-file", /encoding/),
  );
});

describe("a title of several fields", () => {
  const TITLES = [
    "Chick weights, experiment 3\n",
    "Experiment:,Chicks\nOperator:,Anna\n\n",
    "Experiment,Chicks\nOperator,Anna\n\n",
    "Run:,3\nDate:,2024-03-01\n",
    "Survey,March 2024\n",
    "Chick weights,,,,Anna\n",
    "Our study\nOf hens, cocks, and chicks\n",
  ];

  it.each(TITLES)("is passed over above numbers: %j", async (title) => {
    expect(await read(`${title}feed,weight\nsoy,179\nrye,160\noat,136\n`)).toEqual({
      feed: ["soy", "rye", "oat"],
      weight: [179, 160, 136],
    });
  });

  it.each(TITLES)("is passed over above words: %j", async (title) => {
    expect(await read(`${title}smoker,ill\nno,well\nyes,well\nno,sick\nyes,sick\n`)).toEqual({
      smoker: ["no", "yes", "no", "yes"],
      ill: ["well", "well", "sick", "sick"],
    });
  });

  it("is asked about where only the categories below give it away", async () => {
    const text = `Survey,smokers\nsmoker,ill\n${"no,well\nyes,sick\n".repeat(8)}`;
    await expectRejection(read(text), "invalid-file", /header at line 2.*skip to 1.*to 0/);
    expect(Object.keys(await read(text, { skip: 1 }))).toEqual(["smoker", "ill"]);
    expect(Object.keys(await read(text, { skip: 0 }))).toEqual(["Survey", "smokers"]);
  });

  it.each(["weight, height\ng,cm\n1,2\n3,4", "a,b\nx,1\n\nc,d\ny,2\nz,3"])("is not seen in %j", (text) =>
    expectRejection(read(text), "invalid-file", /line [24]/),
  );

  it("is not seen above a row whose text takes several lines", async () => {
    const text = 'id,note,arm\nm1,"bit\nits mate",sham\nm2,fine,diet\nm3,well,drug\nm4,thin,drug\n';
    expect((await read(text)).id).toEqual(["m1", "m2", "m3", "m4"]);
  });

  it("is not seen in a group of rows above an empty line", async () => {
    const text = "id,arm\nm1,sham\nm2,sham\n\nm3,diet\nm4,drug\nm5,drug\n";
    expect((await read(text)).id).toEqual(["m1", "m2", "m3", "m4", "m5"]);
  });

  it.each(["name, group\nAnn,a\nBo,b\nCy,a\nDi,b", "name,group\n\nAnn,c\nBo,b\nCy,a\nDi,d"])(
    "is not the header of %j",
    async (text) => expect(Object.keys(await read(text))).toEqual(["name", "group"]),
  );
});

describe("what R's write.table writes", () => {
  it.each([
    ["gene\ta\n1\tACTB\t4\n2\tCD4\t5", { row: ["1", "2"], gene: ["ACTB", "CD4"], a: [4, 5] }],
    ["id y\n3 m1 4\n7 m2 5", { row: ["3", "7"], id: ["m1", "m2"], y: [4, 5] }],
    ['"sample","y"\n"1",11,4\n"2",12,5', { row: ["1", "2"], sample: [11, 12], y: [4, 5] }],
    ["gene\ty\nE1\tACTB\t4\nE2\tCD4\t5", { row: ["E1", "E2"], gene: ["ACTB", "CD4"], y: [4, 5] }],
    [
      "arm\tcage\nm1\tsham\tA\nm2\tdrug\tB\nm3\tdrug\tC",
      { row: ["m1", "m2", "m3"], arm: ["sham", "drug", "drug"], cage: ["A", "B", "C"] },
    ],
    ['"a"\t"n"\n"5\\" disc"\t1\n"6\\""\t2', { a: ['5" disc', '6"'], n: [1, 2] }],
    ['"a" "n"\n"a \\"b\\" c" 1\n"x \\"y\\"" 2', { a: ['a "b" c', 'x "y"'], n: [1, 2] }],
    ['"a","n"\n"\\"x\\", y",1\n"z",2', { a: ['"x", y', "z"], n: [1, 2] }],
  ])("is read from %j", async (text, expected) => expect(await read(text)).toEqual(expected));

  it("is not seen in a backslash that RFC 4180 can read", async () => {
    expect(await read('a,b\n"C:\\data\\","x"\n"a\\""b","y"')).toEqual({ a: ["C:\\data\\", 'a\\"b'], b: ["x", "y"] });
  });

  it.each(["id,x\n1,1,5\n2,2,5", "gene\ta\tb\nACTB\t1\t2\t3\nCD4\t4\t5\t6", "name age\nAnn Lee 30\nBo Ek 40"])(
    "is not seen in the field too many of %j",
    (text) => expectRejection(read(text), "invalid-file", /fields at line 2/),
  );
});

describe.each([10, 140_000])("the first mark after %i whole numbers", (count) => {
  const table = (delimiter, last, above = "1") =>
    `g,y\n${`a,${above}\n`.repeat(count)}b,`.replaceAll(",", delimiter) + last;

  it.each([
    [";", "1.234", "1"],
    [";", "1.000", ""],
    ["\t", "1.200\nc\t35", "1"],
  ])("is refused between %j if it may group thousands", (delimiter, last, above) =>
    expectRejection(read(table(delimiter, last, above)), "invalid-file", new RegExp(`line ${count + 2},.*thousands`)),
  );

  it.each(["1,5", "1.5"])("is the decimal mark in %s", async (last) => {
    expect((await read(table(";", last))).y.at(-1)).toBe(1.5);
  });
});

describe("text as people paste and save it", () => {
  it.each(["```", "```csv"])("may lie between the fences %s and ```", async (fence) => {
    for (const text of ["g,y\na,1\nb,2", "g y\na 1\nb 2", "y\n1\n2"]) {
      expect(await read(Buffer.from(`${fence}\n${text}\n\`\`\`\n`))).toEqual(await read(Buffer.from(text)));
    }
  });

  it.each(["l’été", "Müller’s", "1–2 años", "café – b", "O’Brien,José", "Zoë,3–4", "d’Aragó", "5–6 µg"])(
    "is Windows-1252 with only the signs of %s",
    async (words) => {
      const saved = bytes(`g\ty\n${words}\t1\n`.replace("’", "\x92").replace("–", "\x96"));
      expect((await read(saved)).g).toEqual([words]);
    },
  );
});

it("takes no row for the sum of others whose sum overflows", async () => {
  const y = [12.5, 3.25, 1.7e308, 4.75, 1.7e308, 6.5, 7.25, 9.5, 1.5, 2.25];
  expect((await read(`id,y\n${y.map((value, row) => `m${row},${value}`).join("\n")}`)).y).toEqual(y);
});
