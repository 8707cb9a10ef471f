import { gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import { expect, it } from "vitest";
import { readCounts, readTable } from "../../src/io/index.js";
import { expectRejection } from "../support/checks.js";

const bytesOf = (text) => Buffer.from(text, "latin1");
const zipOf = (files) =>
  zipSync(Object.fromEntries(files.map(([name, text = ""]) => [name, bytesOf(text)])), { level: 0 });

it.each([
  [".rds", "A\n3\n262913\n197888\n"],
  [".RData", "RDA3\nA\n3\n"],
  ["encrypted Parquet", "PARE\x15\x04"],
  ["Arrow", "ARROW1\0\0"],
  ["BAM", "BAM\x01\0\0"],
  ["FASTQ", "@read 1\nACGTN\n+\nFFFFF\n"],
  ["xz", "\xfd7zXZ\0\0"],
  ["bzip2", "BZh91AY&SY"],
  ["Zstandard", "\x28\xb5\x2f\xfd"],
  ["7z", "7z\xbc\xaf\x27\x1c"],
  ["image", "\x89PNG\r\n\x1a\n"],
  ["SQLite", "SQLite format 3\0"],
  [".xls", "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"],
  ["PDF", "%PDF-1.7"],
  ["MATLAB", `${"MATLAB 7.3 MAT-file".padEnd(512)}\x89HDF\r\n\x1a\n`],
  [".ods", zipOf([["mimetype", "application/vnd.oasis.opendocument.spreadsheet"]])],
  ["Word", zipOf([["[Content_Types].xml"], ["word/document.xml"]])],
])("a file that is %s is refused as that, whatever it is called and gzipped or not", async (kind, content) => {
  const message = new RegExp(`is [^.]*${kind}.*cannot be read.*CSV, TSV, .xlsx and Parquet.*h5ad`);
  for (const bytes of [bytesOf(content), gzipSync(bytesOf(content))]) {
    for (const name of ["data", "data.csv", "data.h5"]) {
      await expectRejection(readTable(new File([bytes], name)), "invalid-file", message);
      await expectRejection(readCounts(new File([bytes], name)), "invalid-file", message);
    }
  }
});

it("a table may start as another kind of file does", async () => {
  for (const name of ["X", "A", "PAR1", "BAM", "BMI", "BZh9", "@id", "MATLAB"]) {
    expect(await readTable(new Blob([`${name}\n2\n3\n`]))).toEqual({ [name]: Float64Array.of(2, 3) });
  }
});
