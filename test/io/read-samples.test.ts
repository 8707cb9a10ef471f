import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { findSampleSheets, readSamples } from "../../src/io/index.js";
import { temporaryFolder } from "../support/folders.js";
import { serve } from "../support/server.js";

const lines = (...rows) => rows.map((row) => `${[row].flat().join("\t")}\n`).join("");
const asFiles = (texts) => Object.entries(texts).map(([name, text]) => new File([text], name));

/** Reads files under a sheet that names them a, b, c and so on. */
function read(texts, options) {
  const names = texts.map((_, at) => "abcdef"[at]);
  const sheet = `sample,path\n${names.map((name) => `${name},${name}.txt`).join("\n")}`;
  const files = Object.fromEntries(texts.map((text, at) => [`${names[at]}.txt`, text]));
  return readSamples(asFiles({ ...files, "sheet.csv": sheet }), options);
}

const htseq = (one, two) => lines(["ACTB", one], ["LYZ", two], ["__no_feature", 70], ["__ambiguous", 5]);
const star = (...columns) =>
  lines(["N_unmapped", 9, 9, 9], ["N_noFeature", 1, 2, 3], ["g1", ...columns], ["g2", 4, 2, 2]);
const salmon = (...rows) =>
  lines(
    "Name\tLength\tEffectiveLength\tTPM\tNumReads",
    ...rows.map(([id, length, reads]) => [id, length + 99, length, 1, reads]),
  );

describe("formats", () => {
  test.each([
    ["HTSeq", htseq],
    ["HTSeq", (one, two) => lines(["ACTB", one], ["LYZ", two], ["no_feature", 70], ["ambiguous", 5])],
    ["HTSeq", (one, two) => `\tlibrary${one}.bam\n${htseq(one, two)}`],
    ["HTSeq", (one, two) => `feature,count\r\nACTB,${one}\r\nLYZ,${two}`],
    ["HTSeq", (one, two) => gzipSync(lines(["ACTB", "actin", one], ["LYZ", "lysozyme", two], ["__no_feature", "", 7]))],
    ["HTSeq", (one, two) => lines(["ACTB", one], ["LYZ", two], ["Total", one + two])],
    ["STAR", (one, two) => lines(["N_unmapped", 9, 9, 9], ["ACTB", one, 4, 4], ["LYZ", two, 1, 1])],
    [
      "featureCounts",
      (one, two) =>
        lines(
          "# Program:featureCounts",
          `Geneid\tChr\tStart\tEnd\tStrand\tLength\t${one}.bam`,
          ["ACTB", "7;7", "1;90", "50;200", "-;-", 160, one],
          ["LYZ", 12, 5, 80, "+", 75, two],
        ),
    ],
    ["salmon", (one, two) => salmon(["ACTB", 100, one], ["LYZ", 100, two])],
    [
      "kallisto",
      (one, two) =>
        lines("target_id\tlength\teff_length\test_counts\ttpm", ["ACTB", 9, 2, one, 7], ["LYZ", 9, 2, two, 7]),
    ],
    [
      "RSEM",
      (one, two) =>
        lines(
          "gene_id\ttranscript_id(s)\tlength\teffective_length\texpected_count\tTPM\tFPKM",
          ["ACTB", "t1,t2", 9, 2, `${one}.00`, 7, 7],
          ["LYZ", "t3", 9, 2, `${two}.00`, 7, 7],
        ),
    ],
  ])("%s's counts are read without the summaries (%#)", async (format, write) => {
    const x = await read([write(9, 0), write(8, 6)]);
    expect(x).toMatchObject({ format, values: "counts", rowNames: ["ACTB", "LYZ"], colNames: ["a", "b"] });
    expect([...x.data]).toEqual([9, 8, 0, 6]);
  });

  test("genes are matched by id, even where those are numbers", async () => {
    const x = await read([lines([60, 1], [4069, 2]), lines([4069, 30], [60, 40]), lines([60, 5], [4069, 6])]);
    expect([x.rowNames, ...x.data]).toEqual([["60", "4069"], 1, 40, 5, 2, 30, 6]);
  });

  test("files that are laid out alike give the numbers that they would alone", async () => {
    const numbers = ["86.384", "0.1", "1e-08", "1234567.123456789012", "007", "5.", "3.000"];
    const text = salmon(...numbers.map((reads, at) => [`é${at}`, 100, reads]));
    const { data } = await read([text, text], { threePrime: true });
    expect([...data]).toEqual(numbers.flatMap((reads) => [Number(reads), Number(reads)]));
    const lost = text.replace("\t100\t", "\tnan\t");
    await expect(read([text, lost])).rejects.toThrow('for "é0" at line 2, which is no length');
  });

  test("a quantifier's estimates may have been saved with decimal commas", async () => {
    const text = salmon(["ACTB", 100, "86,5"], ["LYZ", 100, "2,25"]);
    expect([...(await read([text, text], { threePrime: true })).data]).toEqual([86.5, 86.5, 2.25, 2.25]);
  });

  test("fractions that no known program wrote are not called counts", async () => {
    expect((await read([lines(["ACTB", 1.5], ["LYZ", 2]), lines(["ACTB", 1], ["LYZ", 2.25])])).values).toBeUndefined();
  });

  test.each([
    ["forward", [star(100, 97, 3), star(90, 88, 2)], [97, 88], []],
    ["reverse", [star(100, 3, 97), star(90, 2, 88)], [97, 88], []],
    ["unstranded", [star(100, 52, 48), star(90, 41, 49)], [100, 90], []],
    ["unstranded", [star(100, 97, 3), star(90, 2, 88)], [100, 90], [expect.stringContaining("differ in strand")]],
  ])("STAR's %s counts are taken where the reads call for them (%#)", async (strand, texts, counts, warnings) => {
    const x = await read(texts);
    expect([x.strand, [...x.data.slice(0, 2)], x.warnings]).toEqual([strand, counts, warnings]);
  });

  test("a strand that is given is taken, with a warning if the reads disagree", async () => {
    const x = await read([star(100, 97, 3), star(90, 88, 2)], { strand: "reverse" });
    expect([x.data[0], x.diagnostics[1].code]).toEqual([3, "wrong-strand"]);
  });
});

describe("transcripts", () => {
  // The first gene has as many molecules in both samples, but switches to an isoform three times as long.
  const switching = (short, long, other) => [
    salmon([short, 100, 100], [long, 300, 0], [other, 200, 400]),
    salmon([short, 100, 0], [long, 300, 300], [other, 200, 400]),
  ];
  const tx2gene = new Blob(["TXNAME,GENEID\nt1,A\nt2,A\nt3,B\n"]);

  test("a change of length is no change of expression, and each library keeps its size", async () => {
    const { rowNames, data } = await read(switching("t1", "t2", "t3"), { tx2gene });
    expect(rowNames).toEqual(["A", "B"]);
    [500 / 3, 700 / 3, 1000 / 3, 1400 / 3].forEach((count, at) => expect(data[at]).toBeCloseTo(count, 10));
  });

  test("tags of the 3' end are only summed", async () => {
    const { data } = await read(switching("t1", "t2", "t3"), { tx2gene, threePrime: true });
    expect([...data]).toEqual([100, 300, 400, 400]);
  });

  const ids = ["ENST000001.2", "ENST000002.11", "ENST000003.1"];
  test.each([
    ["no header", ids, "ENST000001.2\tA\tx\nENST000002.11\tA\tx\nENST000003.1\tB\ty"],
    ["no versions", ids, "tx,gene\nENST000001,A\nENST000002,A\nENST000003,B"],
    ["other versions", ids, "tx,gene\nENST000001.1,A\nENST000002.10,A\nENST000003.2,B"],
    ["the only versions", ["t1", "t2", "t3"], "tx,gene\nt1.1,A\nt2.1,A\nt3.4,B"],
    ["genes first", ["t1", "t2", "t3"], "Gene stable ID,Transcript stable ID\nA,t1\nA,t2\nB,t3"],
    ["R's row numbers", ["t1", "t2", "t3"], '"","tx","id"\n"1","t1","A"\n"2","t2","A"\n"3","t3","B"'],
    ["a part of GENCODE's ids", ids.map((id) => `${id}|ENSG9|-|x|`), "ENST000001,A\nENST000002,A\nENST000003,B"],
  ])("a table with %s is matched", async (_, transcripts, table) => {
    const x = await read(switching(...transcripts), { tx2gene: new Blob([table]), threePrime: true });
    expect([x.rowNames, ...x.data]).toEqual([["A", "B"], 100, 300, 400, 400]);
  });

  test("GENCODE's ids need no table, and other transcripts stay as they are with a warning", async () => {
    const named = await read(switching("ENST1.1|ENSG1.1|x|", "ENST2.1|ENSG1.1|y|", "ENST3.1|ENSG2.4|z|"));
    expect([named.rowNames, named.warnings]).toEqual([["ENSG1.1", "ENSG2.4"], []]);
    expect((await read(switching("t1", "t2", "t3"))).warnings).toEqual([expect.stringContaining("tx2gene")]);
  });

  test("transcripts without a gene are reported, and are an error if they are most", async () => {
    const x = await read(switching("t1", "t2", "t9"), { tx2gene });
    expect([x.rowNames, x.warnings]).toEqual([["A"], [expect.stringMatching(/1 transcript .* 66\.7% .* "t9"/)]]);
    await expect(read(switching("t1", "t8", "t9"), { tx2gene })).rejects.toThrow("lacks 2 of the samples' 3");
  });
});

describe("mistakes", () => {
  test.each([
    [lines(["ACTB", 1]), 'b.txt lacks 1 id that "a" has, such as "LYZ"'],
    [`CD4\t3\n${htseq(1, 2)}`, 'b.txt has 1 id that "a" lacks, such as "CD4"'],
    [`LYZ\t3\n${htseq(1, 2)}`, 'b.txt has "LYZ" a second time at line 3'],
    [star(9, 4, 5), 'b.txt is from STAR, but the file of "a" is from HTSeq'],
    [htseq(1, -2), 'b.txt has -2 for "LYZ" at line 2'],
    [htseq(1, ""), "at line 2"],
    [htseq(0, 0), "b.txt has no count above 0"],
    ["", "b.txt is empty"],
    ["gene,x,y\nACTB,1,2\nLYZ,3,4", "b.txt has 2 columns of numbers"],
    [gzipSync(htseq(1, 2)).subarray(0, -6), "b.txt is a truncated or damaged gzip file"],
  ])("a faulty file is named with its sample (%#)", async (text, problem) => {
    const { message } = await read([htseq(3, 4), text]).catch((error) => error);
    expect(message).toContain('for the sample "b"');
    expect(message).toContain(problem);
  });

  test("an option that the format has no use for is refused", async () => {
    await expect(read([htseq(1, 2)], { strand: "forward" })).rejects.toThrow("strand is for STAR's files");
    await expect(read([htseq(1, 2)], { tx2gene: "t.csv" })).rejects.toThrow("HTSeq counts genes");
  });
});

describe("the sheet", () => {
  const folder = temporaryFolder();
  const quants = {
    "study/salmon/007/quant.sf": salmon(["ACTB", 100, 9], ["LYZ", 100, 1]),
    "study/salmon/008/quant.sf.gz": gzipSync(salmon(["ACTB", 100, 8], ["LYZ", 100, 6])),
  };
  const sheet = "Sample;PATH;dose\n007;../salmon/007;0,5\n008;..\\salmon\\008\\quant.sf.gz;2\n";
  const all = { ...quants, "study/design/sheet.csv": sheet };
  function save(name, text) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
    return join(folder, name);
  }
  for (const [name, text] of Object.entries(all)) save(name, text);
  const expected = {
    data: Float64Array.of(9, 8, 1, 6),
    colNames: ["007", "008"],
    colData: { Sample: ["007", "008"], dose: Float64Array.of(0.5, 2) },
  };

  test("paths are relative to it, on disk, on a server and among dropped files", async () => {
    const origin = await serve((request, response) => {
      const text = all[request.url.slice(1)];
      response.writeHead(text ? 200 : 404).end(text);
    });
    const sources = [join(folder, "study/design/sheet.csv"), `${origin}/study/design/sheet.csv`, asFiles(all)];
    for (const source of sources) expect(await readSamples(source)).toMatchObject(expected);
  });

  test("one that is handed over as a file reads nothing but the files that came with it", async () => {
    const text = `sample,path\na,${join(folder, "study/salmon/007/quant.sf")}`;
    await expect(readSamples(new Blob([text]))).rejects.toThrow("is not among the files that came with the sheet");
  });

  test("a dropped file in another folder is not taken for its namesake", async () => {
    const files = asFiles({ "s.csv": "sample,path\na,a/quant.sf", "b/quant.sf": quants["study/salmon/007/quant.sf"] });
    await expect(readSamples(files)).rejects.toThrow("a/quant.sf is not among the files");
  });

  test("a missing file, and one file under two names, are errors", async () => {
    symlinkSync(join(folder, "study/salmon/007"), join(folder, "link"));
    const withSecond = (path) => readSamples(save("two.csv", `sample,path\na,study/salmon/007\nb,${path}`));
    await expect(withSecond("link")).rejects.toThrow(/"b", .* is also the file of "a"/);
    await expect(withSecond("gone.sf")).rejects.toThrow(/"b", .*gone.sf does not exist/);
    await expect(withSecond("study")).rejects.toThrow(/"b", the folder .* has none of "quant.sf"/);
    await expect(withSecond("")).rejects.toThrow('has no path for the sample "b" at line 3');
  });

  const withSheet = (text) => asFiles({ "s.csv": text, "x/a1.txt": htseq(1, 2), "x/a2.txt": htseq(30, 40) });

  test("without names, the samples are called as their files are", async () => {
    expect((await readSamples(withSheet("group,path\nwt,x/a1.txt\nwt,x/a2.txt"))).colNames).toEqual(["a1", "a2"]);
  });

  test("runs of one sample are summed, unless the sheet says that they differ", async () => {
    const x = await readSamples(withSheet("sample,lane,group,path\na,1,wt,x/a1.txt\na,2,wt,x/a2.txt"));
    expect([x.colData, ...x.data]).toEqual([{ sample: ["a"], group: ["wt"] }, 31, 42]);
    const differing = withSheet("sample,group,path\na,wt,x/a1.txt\na,ko,x/a2.txt");
    await expect(readSamples(differing)).rejects.toThrow('at lines 2 and 3, which differ in "group"');
  });

  test.each([
    "id,path,area\na,img/a.png,3\nb,img/b.png,4",
    "id,path,area,width\na,counts/a.png,3,1\nb,counts/b.png,4,2",
    "id,path,time\na,long,3\nb,short,4",
    "id,path\na,3.5\nb,4.5",
  ])("%j is no sheet", async (text) => {
    expect(await findSampleSheets(save("plain.csv", text))).toEqual([]);
  });

  test("a fault in it is named, and does not hide it among its files", async () => {
    const files = withSheet("sample,path,dose\na,x/a1.txt,0.5\nb,x/a2.txt,about 2");
    await expect(readSamples(files)).rejects.toThrow('s.csv has "about 2" at line 3');
  });

  test("a sheet whose files are absent is still a sheet", async () => {
    const sheet = save("moved.csv", "sample,path,replicate\na,gone/a.txt,1\nb,gone/b.txt,2");
    expect(await findSampleSheets(sheet)).toEqual([sheet]);
  });

  test("measurements with a column of paths are no sheet", async () => {
    const images = save("images.csv", "path,area,width\ncell1.png,4,2\ncell2.png,9,3");
    const ages = save("ages.csv", "path,age,weight\nstudy/salmon/007,4,2\nstudy/salmon/008,9,3");
    expect([await findSampleSheets(images), await findSampleSheets(ages)]).toEqual([[], [ages]]);
  });
});
