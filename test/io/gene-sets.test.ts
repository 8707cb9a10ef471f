import { gzipSync } from "node:zlib";
import { expect, it } from "vitest";
import { readGeneSets } from "../../src/io/index.js";
import { expectRejection } from "../support/checks.js";

const CLEAN = 'Early, fast\tAbout 5" of it\tFOS\tJUN\tEGR1\n__proto__\t\tFOS\tLYZ\nβ cell\tna\tINS\n';
const SETS = [
  ["Early, fast", ["FOS", "JUN", "EGR1"]],
  ["__proto__", ["FOS", "LYZ"]],
  ["β cell", ["INS"]],
];

const read = (content) => readGeneSets(new File([content], "sets.gmt"));

it.each(
  Object.entries({
    clean: CLEAN,
    gzipped: gzipSync(CLEAN),
    "UTF-16": Buffer.from(`\ufeff${CLEAN.replaceAll("\n", "\r\n")}`, "utf16le"),
    "a title, comments and empty lines": `My sets\n\n# from\ta\tpaper\n${CLEAN.replaceAll("\n", "\n\t\t\n")}`,
    "padding, repeats and no last line end": CLEAN.replace("EGR1", " EGR1 \tFOS\t\t").trim(),
    "a set twice": `${CLEAN}β cell\tagain\tINS\n`,
    commas: '"Early, fast",x,FOS,JUN,EGR1\n__proto__,,FOS,LYZ,\nβ cell,na,INS,,\n',
    semicolons: "Early, fast;x;FOS;JUN;EGR1\n__proto__;;FOS;LYZ;\nβ cell;na;INS;;\n",
    weights: CLEAN.replace(/\t([A-Z\d]{3,})/g, "\t$1,1.0"),
  }),
)("a GMT file is read alike: %s", async (_, content) => expect(Object.entries(await read(content))).toEqual(SETS));

it("keeps the first gene of sets that have no descriptions", async () => {
  expect(await read("a\tFOS\tJUN\nb\tJUN\tLYZ\tFOS\n")).toEqual({ a: ["FOS", "JUN"], b: ["JUN", "LYZ", "FOS"] });
  expect(await read("T\tCD3D\tCD3E\nB\tCd19\tMs4a1\n")).toEqual({ T: ["CD3D", "CD3E"], B: ["Cd19", "Ms4a1"] });
  for (const description of ["NA", "WP4400", "R-HSA-164843", "Stress", "EMT"]) {
    expect(await read(`EMT\t${description}\tFOS\tJUN\n`)).toEqual({ EMT: ["FOS", "JUN"] });
  }
});

it.each([
  ["", /sets.gmt .*(empty|holds no gene set)/],
  ["set\tgene\na\tFOS\na\tJUN\n", /holds no gene set. Give each set a line/],
  ["a\tx\tFOS\n\nb\tx\tJUN\na\tx\tLYZ\n", /two sets called "a", at lines 1 and 4/],
  ["a\tx\tFOS\n\tx\tJUN\n", /no name at line 2/],
])("refuses %j", (content, message) => expectRejection(read(content), "invalid-file", message));

it("shortens the names that hold a source and an id, and no other with a percent sign", async () => {
  const names = ["Apoptosis%WikiPathways_20201010%WP254%Homo sapiens", "MITOSIS%GOBP%GO:0007067", "top 5% or last 5%"];
  const sets = await read(names.map((name) => `${name}\tna\tFOS\n`).join(""));
  expect(Object.keys(sets)).toEqual(["Apoptosis (WP254)", "MITOSIS (GO:0007067)", names[2]]);
});
