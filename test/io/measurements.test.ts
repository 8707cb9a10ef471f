import { describe, expect, it } from "vitest";
import { dense } from "../../src/index.js";
import { prepareClasses, readCounts, readMatrix, readTable } from "../../src/io.js";
import { expectRejection } from "../support/checks.js";

let state = 1;
const uniform = () => (state = (state * 48271) % 2147483647) / 2147483647;
const times = (length, make) => Array.from({ length }, (_, at) => make(at));
const sum = (values) => values.reduce((a, b) => a + b);
const round = (value, digits) => Number(value.toFixed(digits));

const file = (rows) => new Blob([rows.map((row) => row.join(",")).join("\n")]);
const flip = (rows) => rows[0].map((_, col) => rows.map((row) => row[col]));
const read = (rows, options) => readMatrix(file(rows), options);

const SAMPLES = ["c1", "c2", "c3", "t1", "t2", "t3"];
const GENES = times(60, (gene) => {
  const level = Math.exp(7 * uniform());
  return [`ENSG${1000 + gene}`, ...SAMPLES.map(() => Math.floor(level * (0.4 + uniform())))];
});
const COUNTS = Float64Array.from(GENES.flatMap((row) => row.slice(1)));
const bySample = (summarise) => flip(GENES).slice(1).map(summarise);
const large = (size) => SAMPLES.map(() => Math.floor(size * (1 + uniform())));
const withRows = (rows, at = 0) => [["gene", ...SAMPLES], ...GENES.toSpliced(at, 0, ...rows)];
const withColumn = (name, make, at = 1) =>
  withRows([]).map((row, line) => row.toSpliced(at, 0, line === 0 ? name : make(row.slice(1), line)));

const ANIMALS = times(12, () => times(4, () => round(4 + 3 * uniform(), 2)));
const animals = (name, make) => [[name, "A", "B", "C", "D"], ...ANIMALS.map((row, at) => [make(at), ...row])];

describe("rows and columns that are not measurements", () => {
  const named = (...names) => names.map((name) => [name, ...large(5000)]);
  const sums = ["x", ...bySample(sum)];
  const means = ["y", ...bySample((values) => round(sum(values) / 60, 1))];
  const detected = ["z", ...bySample((values) => values.filter(Boolean).length)];
  describe.each([
    ["STAR's summary", named("N_unmapped", "N_multimapping", "N_noFeature", "N_ambiguous")],
    ["htseq-count's", named("__no_feature", "__ambiguous", "__too_low_aQual", "__alignment_not_unique")],
    ["the old htseq-count's", named("no_feature", "ambiguous", "not_aligned")],
    ["featureCounts'", named("Assigned", "Unassigned_NoFeatures")],
    ["statistics of cells", named("nCount_RNA", "n_genes_by_counts", "percent.mt")],
    ["a total by its name", named("Total")],
    ["a sum under any name", [sums]],
    ["a rounded mean", [means]],
    ["a sum, a mean and a number detected", [sums, means, detected]],
  ])("%s", (_, extra) => {
    const names = extra.map(([name]) => name);
    const annotations = Object.fromEntries(extra.map(([name, ...values]) => [name, Float64Array.from(values)]));

    it.each([0, 31, 60])("is set aside at place %i, either way round, by both readers", async (at) => {
      const rows = withRows(extra, at);
      for (const x of [await read(rows), await read(flip(rows), { transpose: true })]) {
        expect(x.data).toEqual(COUNTS);
        expect(x.colData).toEqual(annotations);
        for (const name of names) expect(x.notes.join()).toContain(`"${name}"`);
      }
      for (const [cellsIn, lying] of Object.entries({ columns: rows, rows: flip(rows) })) {
        const { counts, cellData, notes } = await readCounts(file(lying), { cellsIn });
        expect(dense(counts).data).toEqual((await read(withRows([]), { transpose: true })).data);
        expect([cellData, notes.length > 0]).toEqual([annotations, true]);
      }
    });

    it("stays if keep lists it", async () => {
      expect((await read(withRows(extra), { keep: names })).rows).toBe(60 + names.length);
    });
  });

  it.each([
    ["Length", () => 300 + Math.floor(5000 * uniform())],
    ["gene_length_bp", () => 300 + Math.floor(5000 * uniform())],
    ["row m/z", () => round(100 + 800 * uniform(), 4)],
    ["RT [min]", () => round(12 * uniform(), 2)],
    ["k", (_, line) => line],
    ["sorted", (_, line) => (line * 7) % 60],
    ["all", sum],
    ["baseMean", (values) => round(sum(values) / 6, 2)],
  ])("sets aside the column %s", async (name, make) => {
    for (const at of [1, 4, 7]) {
      const { data, rowData } = await read(withColumn(name, make, at));
      expect([data, Object.keys(rowData)]).toEqual([COUNTS, [name]]);
    }
  });

  it("sets aside both margins, and a row of sums that has no name", async () => {
    const rows = withColumn("all", sum, 7);
    const { data, colData } = await read([...rows, ["", ...flip(rows.slice(1)).slice(1).map(sum)]]);
    expect([data, Object.keys(colData)]).toEqual([COUNTS, ["row 61"]]);
  });

  it.each(["mouse", "Animal no", "Cell_Index"])("names the rows by the numbers under %s", async (name) => {
    const { rowNames, colNames } = await read(animals(name, (at) => 700 + ((at * 37) % 97)));
    expect([rowNames.slice(0, 2), colNames.join("")]).toEqual([["700", "737"], "ABCD"]);
  });

  it("sets aside the numbers of animals that were measured unequally often", async () => {
    expect((await read(animals("rat", (at) => 700 + Math.floor(Math.sqrt(at))))).colNames).toEqual([..."ABCD"]);
  });

  it("takes the genes' Length for no cell", async () => {
    const text = "Geneid,Length,A1,A2,A3\nACTB,1800,3,3,3\nGAPDH,1300,6,2,6\nLYZ,1500,0,9,1\n";
    expect(await readCounts(new Blob([text]))).toMatchObject({
      cellNames: ["A1", "A2", "A3"],
      geneData: { Length: Float64Array.of(1800, 1300, 1500) },
    });
  });

  it("takes a field of view as labels of the cells", async () => {
    const { geneNames, cellData } = await readCounts(new Blob(["fov,cell_ID,CD4,LYZ\n1,1,3,0\n1,2,0,4\n20,1,2,2\n"]));
    expect([geneNames, cellData.fov]).toEqual([
      ["CD4", "LYZ"],
      ["1", "1", "20"],
    ]);
  });

  it.each([
    ["Label", ["KO", "KO", "KO", "WT", "WT", "WT"]],
    ["Label", [1, 1, 1, 2, 2, 2]],
    ["diet", ["fat", "lean", "fat", "lean", "fat", "lean"]],
    ["diet", [0, 1, 0, 1, 0, 1]],
  ])("takes the row %s of %j as the samples' classes", async (name, labels) => {
    const metabolites = times(12, (at) => [`m${at}`, ...SAMPLES.map(() => round(1 + uniform(), 3))]);
    const x = await read([["Sample", ...SAMPLES], [name, ...labels], ...metabolites]);
    expect([x.rows, x.colData]).toEqual([12, { [name]: labels.map(String) }]);
    const reversed = [["Sample", ...SAMPLES], [name, ...labels], ...metabolites].map((row) => row.toReversed());
    expect((await read(reversed)).colData).toEqual({ [name]: labels.map(String).toReversed() });
    expect(prepareClasses(x, name)).toMatchObject({ rows: 6, cols: 12, rowNames: SAMPLES });
  });

  it.each([
    ["leftover", withRows([["leftover", ...large(50_000)]], 9), /row "leftover" that is \d+ times as large/],
    ["Other", withRows([["Other", ...large(9000)]], 60), /named like a gene/],
    ["Q7", withRows([["Q7", ...large(1e7)]]), /as all the others together/],
    ["Laenge", withColumn("Laenge", () => 300 + Math.floor(5000 * uniform())), /does not rise and fall/],
    ["Ohrmarke", animals("Ohrmarke", (at) => 700 + ((at * 37) % 97)), /different 3-digit number/],
  ])("stops at %s, which may be either, until an option says", async (name, rows, message) => {
    await expectRejection(read(rows), "invalid-file", message);
    const [kept, without] = [await read(rows, { keep: [name] }), await read(rows, { setAside: [name] })];
    expect(kept.rows + kept.cols).toBe(without.rows + without.cols + 1);
    expect({ ...without.rowData, ...without.colData }).toHaveProperty(name);
  });

  it("refuses a name that the table does not have, and one in both options", async () => {
    await expectRejection(read(withRows([]), { setAside: ["t11"] }), "invalid-option", /Did you mean "t1"/);
    await expectRejection(read(withRows([]), { setAside: ["t1"], keep: ["t1"] }), "invalid-option", /both/);
    await expectRejection(readCounts("examples/pbmc700", { keep: ["a"] }), "invalid-option", /only a table/);
  });
});

describe("measurements that stand out", () => {
  it.each(["HBB", "Hbb-bs", "Alb", "MALAT1", "18S rRNA", "albumin", "ENSG9"])(
    "keeps %s, though it is most of all",
    async (name) => {
      for (const rows of [withRows([[name, ...large(1e6)]]), flip(withRows([[name, ...large(1e6)]]))]) {
        const { data, notes } = await read(rows);
        expect([data.length, notes]).toEqual([366, undefined]);
      }
    },
  );

  it.each(["body mass", "Length", "RT", "Total", "weight_g"])("keeps an animal's %s", async (name) => {
    const { cols, notes } = await read(animals(name, (at) => 700 + ((at * 37) % 97)));
    expect([cols, notes]).toEqual([5, undefined]);
  });

  it("keeps the genes GC and MAX, the middle of an even series, ranks, and an aligner's own report", async () => {
    const tables = [
      flip(
        withRows(
          [
            ["GC", ...large(9)],
            ["MAX", ...large(9)],
          ],
          60,
        ),
      ),
      [["a", "b", "c"], ...times(9, (at) => [10.25 * at, 300.5 + 20 * at, 1000.125 * at])],
      [["a", "b", "c"], ...times(13, (at) => [at, (at * 5) % 13, (at * 7) % 13])],
      [
        ["Status", "a"],
        ["Assigned", 900],
        ["Unassigned_Unmapped", 40],
      ],
      [["patient", "control"], ...times(6, (at) => [140 + at ** 2, 120 - at ** 2])],
    ];
    for (const rows of tables) expect((await read(rows)).notes).toBeUndefined();
  });

  const decimals = (count) => times(count, () => round(1 + 8 * uniform(), 2));
  it.each([
    ["a time course", animals("day", (at) => at + 1)],
    ["a series of doses", animals("dose (mg)", (at) => at)],
    ["a sum of two variables", [["before", "gain", "after"], ...ANIMALS.map(([a, b]) => [a, b, round(a + b, 2)])]],
    ["an abundant gene with a symbol of letters", withRows([["ninaE", ...large(3000)]])],
    ["an abundant metabolite", withRows([["Hippuric acid", ...large(9000)]]).with(0, ["metabolite", ...SAMPLES])],
    ["what a survey saw", [["fish", "bird", "pH"], ...times(9, (at) => [30 - (at ** 2 % 7), at % 4, ...decimals(1)])]],
    [
      "the properties of compounds",
      [["compound", "mass", "logP", "pKa"], ...times(9, (at) => [`c${at}`, ...decimals(3)])],
    ],
  ])("keeps %s", async (_, rows) => {
    expect((await read(rows)).notes).toBeUndefined();
  });

  it("finds nothing in small tables of random counts", async () => {
    for (let trial = 0; trial < 200; trial++) {
      const [rows, cols, most] = [3 + (trial % 9), 3 + (trial % 4), 2 + (trial % 25)];
      const body = times(rows, (row) => [`r${row}`, ...times(cols, () => Math.floor(most * uniform() ** 2))]);
      expect((await read([["name", ...times(cols, (col) => `s${col}`)], ...body])).notes).toBeUndefined();
    }
  });
});

describe("readTable", () => {
  const ROWS = [["feed", "weight"], ...times(8, (at) => [at < 4 ? "soy" : "casein", round(20 + 9 * uniform(), 1)])];
  const total = round(sum(ROWS.slice(1).map(([, weight]) => weight)), 1);

  it.each([
    [["", total], /summary, the sum of the others, at line 10/],
    [["all", total], /summary, the sum of the others, at line 10/],
    [["", round(total / 8, 2)], /summary, the mean of the others, at line 10/],
    [["Exported", 2024], /footer, "Exported 2024", at line 10/],
    [["Stand", 2024], /footer, "Stand 2024", at line 10/],
    [["Page", 1], /footer, "Page 1", at line 10/],
  ])("stops at a last row %j until maxRows says", async (last, message) => {
    await expectRejection(readTable(file([...ROWS, last])), "invalid-file", message);
    expect((await readTable(file([...ROWS, last]), { maxRows: 8 })).weight).toHaveLength(8);
    expect((await readTable(file([...ROWS, last]), { maxRows: 9 })).weight).toHaveLength(9);
  });

  it("gives labels that print alike as one, and leaves the others as they are", async () => {
    const labels = ["wild\u00a0type", "wild type", "\u200bwild type", "ne\u0301", "n\u00e9", "a\u00a0b"];
    const { group } = await readTable(file([["group", "y"], ...labels.map((label, at) => [label, at ** 2])]));
    expect(group).toEqual(["wild type", "wild type", "wild type", "n\u00e9", "n\u00e9", "a\u00a0b"]);
  });

  it("stops at a row of sums above the others", () =>
    expectRejection(readTable(file(ROWS.toSpliced(1, 0, ["all", total]))), "invalid-file", /line 2 that is the sum/));

  it("keeps a column that counts the rows, and a last row that lacks values", async () => {
    expect((await readTable(file(animals("time", (at) => at + 1)))).time).toHaveLength(12);
    expect((await readTable(new Blob(["name,a,b\nx,1,2\ny,4,9\nz,3,\n"]))).a).toHaveLength(3);
  });
});

describe("a row of zeros and ones among counts", () => {
  const codes = [0, 0, 0, 1, 1, 1];
  it.each([
    ["Diet", 0],
    ["high fat", 1],
    ["infected", 0],
  ])("is labels if it is called %s", async (name, at) => {
    const rows = withRows([[name, ...codes]], at);
    expect(await read(rows)).toMatchObject({
      data: COUNTS,
      colData: { [name]: codes.map(String) },
      notes: [expect.stringContaining(name)],
    });
    expect((await read(flip(rows))).colNames).not.toContain(name);
  });

  it.each(["ENSG9", "SRY", "tdTomato"])("stays if it is the gene %s", async (name) => {
    expect((await read(withRows([[name, ...codes]]))).rowNames).toContain(name);
  });

  it("stays if it is named like the genes around it", async () => {
    const symbols = ["Actb", "Cd4", "Il6", "Sox2", "Fos"];
    const genes = GENES.map(([, ...counts], at) => [symbols[at % 5] + at, ...counts]);
    expect((await read([["gene", ...SAMPLES], ["Sry", ...codes], ...genes])).rowNames).toContain("Sry");
  });
});
