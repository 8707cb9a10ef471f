// Runs the commands on tables. The numbers are R's.
import { cpSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { beforeAll, describe, expect, test } from "vitest";
import { listAnalyses } from "../../src/analyses/index.js";
import { addTableCommand } from "../../src/cli/tables/command.js";
import { toJson } from "../../src/cli/tables/json.js";
import { createRng, differentialExpression, matrix, prcomp, rnbinom, toRows, transpose } from "../../src/index.js";
import { readTable, writeTable } from "../../src/io/index.js";
import { runCommand } from "../support/command.js";
import { temporaryFolder } from "../support/folders.js";
import { COMMAND, runNode } from "../support/processes.js";

const cwd = temporaryFolder();
const read = (name) => readFileSync(join(cwd, name), "utf8");
const eigengene = (line, options) => runCommand(line, { cwd, ...options });
const near = (value) => expect.closeTo(value, 5);

async function json(line, options) {
  const { stdout, stderr, status } = await eigengene(`${line} --json`, options);
  expect(status, stderr).toBe(0);
  return { ...JSON.parse(stdout), notes: stderr };
}

const samples = { id: [..."abcdef"], patient: [..."pqrpqr"], drug: ["no", "no", "no", "yes", "yes", "yes"] };
const rng = createRng(1);
const counts = matrix(
  Array.from({ length: 60 }, (_, gene) =>
    [1, gene < 5 ? 8 : 1].flatMap((fold) => [...rnbinom(3, { size: 20, mu: 200 * fold, rng })]),
  ),
  { rowNames: Array.from({ length: 60 }, (_, gene) => `g${gene}`), colNames: samples.id },
);

const SERIES = `!Series_title\t"Made up"
!Sample_geo_accession\t"GSM1"\t"GSM2"\t"GSM3"\t"GSM4"
!Sample_characteristics_ch1\t"disease state: ill"\t"disease state: well"\t"disease state: ill"\t"disease state: well"
!series_matrix_table_begin
"ID_REF"\t"GSM1"\t"GSM2"\t"GSM3"\t"GSM4"
"1_at"\t9.5\t6.1\t9.9\t6.5
"2_at"\t4.2\tnull\t4.0\t4.5
"3_at"\t7.1\t7.6\t7.4\t7.0
!series_matrix_table_end
`;

beforeAll(async () => {
  cpSync("examples/data", cwd, { recursive: true });
  await writeTable(counts, { path: join(cwd, "counts.csv") });
  const backwards = Object.entries(samples).map(([name, column]) => [name, column.toReversed()]);
  await writeTable(Object.fromEntries(backwards), { path: join(cwd, "samples.csv") });
  writeFileSync(join(cwd, "series.txt"), SERIES);
  symlinkSync("chickwts.csv", join(cwd, "link.csv"));
});

const EXAMPLE_OUTPUT = {
  describe: /weight +casein +12 +0 +216 .* 323.58/,
  test: /Kruskal-Wallis.*p-value = 5.113e-7/s,
  lm: /Assault +0.041909 .* 2.596e-12/,
  glm: /Residual deviance: 279.61.*Area under the curve: 0.72855/s,
  anova: /5.936e-10.*Dunnett.*horsebean-casein .* 1.029e-8/s,
  pca: /PC1 +1.57488/,
  cluster: /\[0\] +8 +Alabama.*\[1\] +11 .*\[2\] +21 .*Clusters by region/s,
  tsne: /t-SNE map of 50 rows/,
  classify: /PLS-DA: 50 samples.*999 permutations.*Balanced accuracy.*predicts better than chance/s,
  survival: /III +120 +43 +9.385.*Chisq = 52.561/s,
  cox: /stageIV +1.556882 +0.2765142.*not proportional/s,
  screen: /pAdj\nbilirubin .* 5.261e-18/,
  panel: /bilirubin.*predicts better than chance/s,
  dose: /B +30 +2.518.*B\/A +8.39/s,
  de: /negative binomial.*drug: yes against no.*Adjusted(\ng[0-4] [^\n]*){5}/s,
};

test.each(listAnalyses().filter(({ name }) => name in EXAMPLE_OUTPUT))(
  "the example in the help of $name works",
  async (definition) => {
    const program = new Command();
    let help = "";
    addTableCommand(program.configureOutput({ writeOut: (text) => (help += text) }), definition);
    program.commands[0].outputHelp();
    const [, example, figure] = /Example:\n {2}eigengene (.* --plot (\S+))/.exec(help);
    const { stdout, stderr, status } = await eigengene(example);
    expect(status, stderr).toBe(0);
    expect(stdout).toMatch(EXAMPLE_OUTPUT[definition.name]);
    expect(read(figure)).toMatch(/^<svg /);
  },
);

describe("reading and writing", () => {
  test("a table goes from standard input to standard output, with nothing else on it", async () => {
    const input = read("chickwts.csv").replaceAll(",", ";");
    const { stdout } = await runNode([COMMAND, ..."lm - weight~feed --baseline feed=soybean --out -".split(" ")], {
      cwd,
      input,
    });
    const { term, estimate } = await readTable(new Blob([stdout]));
    expect([term[1], ...estimate.slice(0, 2)]).toEqual(["feedcasein", near(246.428571), near(77.154762)]);
  });

  test("labels that differ only in their case are pointed out", async () => {
    const { notes } = await json("describe -", { input: "type,y\nKO,1\nWT,2\nko,3\n" });
    expect(notes).toMatch(/"type", "KO".* "ko" count as different groups/);
  });

  test("JSON has plain arrays, null for NaN, words for infinities, and none of a fit's workings", () => {
    const fit = { kind: "lm", values: Float64Array.of(1, NaN, -Infinity), model: { formula: "y ~ x" }, triangle: {} };
    expect(JSON.parse(toJson(fit))).toEqual({ formula: "y ~ x", kind: "lm", values: [1, null, "-Infinity"] });
  });

  test("a reader that stops listening is no fault", async () => {
    const run = await runNode([COMMAND, "describe", "states.csv"], { cwd, onStart: (child) => child.stdout.destroy() });
    expect(run).toMatchObject({ status: 0, stderr: "" });
  });

  test("a figure that cannot be drawn leaves no table behind", async () => {
    const before = readdirSync(cwd);
    const run = await eigengene("anova chickwts.csv weight~feed --out a.csv --plot a.svg --plot-type tukey");
    expect(run.stderr).toMatch(/--plot-type tukey does not suit/);
    expect(readdirSync(cwd)).toEqual(before);
  });
});

describe("matrices", () => {
  test("de matches the sample sheet by name, and tests counts as counts", async () => {
    const { pValue } = differentialExpression(transpose(counts), "~ drug", samples, { method: "negativeBinomial" });
    const result = await json("de counts.csv drug --samples samples.csv");
    expect(result).toMatchObject({ pValue: [...pValue], notes: expect.stringContaining("taken for counts") });
  });

  test("de keeps the genes' symbols, and takes numbered patients as groups", async () => {
    writeFileSync(join(cwd, "numbered.csv"), "id,patient,drug\na,1,no\nb,2,no\nc,3,no\nd,1,yes\ne,2,yes\nf,3,yes\n");
    const input = "id,symbol,a,b,c,d,e,f\nE1,SEPT2,1.5,2,1,4,5,4.2\nE2,LYZ,3,2,3.5,2,3,2.9\n";
    const { stdout, stderr } = await eigengene("de - patient+drug --samples numbered.csv --out -", { input });
    expect(await readTable(new Blob([stdout]))).toMatchObject({ feature: ["E1", "E2"], symbol: ["SEPT2", "LYZ"] });
    expect(stderr).toMatch(/patient are taken as 3 groups/);
  });

  test("de takes a GEO matrix's own characteristics", async () => {
    const result = await json('de series.txt "disease state" --baseline "disease state=well"');
    expect(result).toMatchObject({ method: "moderated", estimate: [near(3.4), near(-0.4), near(-0.05)] });
  });

  test("pca says which way it read the file, and what it did about a gap", async () => {
    const { sdev, scores, notes } = await json("pca series.txt --transpose");
    const filled = { a: [9.5, 6.1, 9.9, 6.5], b: [4.2, 12.7 / 3, 4, 4.5], c: [7.1, 7.6, 7.4, 7] };
    expect(sdev).toEqual([...prcomp(filled).sdev].map(near));
    expect(scores.rowNames).toEqual(["GSM1", "GSM2", "GSM3", "GSM4"]);
    expect(notes).toMatch(/observations are the file's 4 columns \("GSM1".*Filled 1 missing value/s);
  });

  test("labels stay with their rows when others are left out", async () => {
    const input = "name,kind,a,b\nflat,x,1,1\nup,y,1,9\ngap,x,,5\ndown,z,9,1\nrise,y,2,8\n";
    const { stdout } = await eigengene("cluster - --top-rows 3 --method kmeans --k 2 --by kind --out -", { input });
    const { name, kind, cluster } = await readTable(new Blob([stdout]));
    expect({ name, kind, cluster: [...cluster] }).toEqual({
      name: ["up", "down", "rise"],
      kind: [..."yzy"],
      cluster: [0, 1, 0],
    });
  });

  test("genes cluster by their pattern, unless they are to stay unscaled", async () => {
    const input = "gene,a,b,c,d\nlowUp,1,1,2,3\nlowDown,3,2,1,1\nhighUp,11,11,12,13\nhighDown,13,12,11,11\n";
    const { cluster, notes } = await json("cluster - --k 2", { input });
    expect(cluster).toEqual([0, 1, 0, 1]);
    expect(notes).toMatch(/z-scores.*--unscaled/s);
    expect((await json("cluster - --k 2 --unscaled", { input })).cluster).toEqual([0, 0, 1, 1]);
  });

  test("an aligner's rows are set aside and said to be, unless a flag keeps them", async () => {
    const input = "gene,a,b,c,d\nN_unmapped,900,10,900,10\nACTB,1,2,31,32\nLYZ,22,21,2,1\n";
    const line = "cluster - --transpose --unscaled --k 2";
    const { cluster, notes } = await json(line, { input });
    expect(cluster).toEqual([0, 0, 1, 1]);
    expect(notes).toMatch(/Set aside the row "N_unmapped".*--keep/);
    expect((await json(`${line} --keep N_unmapped`, { input })).cluster).toEqual([0, 1, 0, 1]);
    expect((await eigengene("de - group", { input })).stderr).toMatch(/Give --samples/);
  });

  test("a tree takes the most variable rows of a whole genome, and says so", async () => {
    const input = `gene,a,b\n${Array.from({ length: 10_001 }, (_, gene) => `g${gene},${gene},0\n`).join("")}`;
    const { labels, notes } = await json("cluster -", { input });
    expect([labels.length, labels[0]]).toEqual([2000, "g8001"]);
    expect(notes).toMatch(/Kept the 2,000 most variable of 10,001 rows; --top-rows/);
  });

  test("a GEO matrix with a gap becomes a heat map that shows its samples' groups", async () => {
    await eigengene("cluster series.txt --plot series.svg");
    expect(read("series.svg")).toMatch(/Heat map of 3 rows and 4 columns.*disease state/s);
  });
});

const unnormalised = `gene,${samples.id}\n${toRows(counts)
  .map((row, gene) => `g${gene},${row.map((count, sample) => Math.log2(count) + (sample < 3 ? 0 : 1))}\n`)
  .join("")}`;

test.each(
  [
    ["test chickwts.csv wieght feed", /no column "wieght". Did you mean "weight"/],
    ["lm chickwts.csv weight~fed", /Did you mean "feed"\?$/m],
    ["lm chickwts.csv weight ~ feed", /Put the formula in quotes/],
    ["describe chickwts.csv --out link.csv", /would overwrite the input/],
    ["describe chickwts.csv --plot figure.tiff", /End its name in .svg, .png or .pdf/],
    ["describe -", /"x" at line 3.* set --missing to ".*,x".* add --text "b"/, "a,b\n1,2\n3,x\n4,5\n"],
    ["cluster states.csv --linkage ward", /--linkage must be one of/],
    ["cluster states.csv --unscaled --scale", /--unscaled takes no z-scores/],
    ['lm - "body weight ~ a"', /backticks.*single quotes/, "body weight,a\n1,2\n"],
    ["de counts.csv drug", /6 columns \("a", …\), but nothing describes them. Give --samples/],
    ["de counts.csv drug --samples samples.csv --transpose", /nothing describes them. Leave out --transpose.$/m],
    ["de counts.csv drug --log --method negativeBinomial", /negative binomial method is for counts.* Leave out --log/],
    ["lm states.csv Murder~Rape --weights region", /"region" holds labels. \w+ --weights .*a column of numbers/],
    ["classify states.csv --class region --method oplsda", /"region" has 4. Set --method to "plsda"/],
    ["de counts.csv drug --samples -", /sample sheet.* lacks "c" and 3 other names/, "id,drug\na,no\nb,yes\n"],
    ["de - drug --samples samples.csv --values logarithms", /Add --normalize.*add --no-normalize/, unnormalised],
  ].map(([line, message, input]) => ({ line, message, input })),
)("$line is a mistake of one line", async ({ line, message, input }) => {
  const { stdout, stderr, status } = await eigengene(line, { input });
  expect({ stdout, status }).toEqual({ stdout: "", status: 1 });
  expect(stderr).toMatch(/^eigengene: .*\n$/);
  expect(stderr).toMatch(message);
});

test.each(["KO.", "ＫＯ"])("points out the label %s among KO", async (label) => {
  const { stderr } = await eigengene("describe -", { input: `group,y\nKO,1\nWT,5\n${label},2\nWT,9\n` });
  expect(stderr).toContain(`"KO", "${label}" count as different groups`);
});

test("--plot writes the format that the file's name ends in, also for several types", async () => {
  await eigengene("pca states.csv --scale --plot saved.PDF --plot-type scores,scree");
  await eigengene("describe chickwts.csv --plot saved.png");
  const starts = ["saved-scores.PDF", "saved-scree.PDF", "saved.png"].map((name) => read(name).slice(1, 4));
  expect(starts).toEqual(["PDF", "PDF", "PNG"]);
});

test("flags give a figure its size and colours, and errors name them", async () => {
  const line = "anova chickwts.csv weight~feed --tukey --plot - --plot-type points";
  const { stdout } = await eigengene(`${line} --plot-width 85mm --colors casein=rgb(0,128,128),linseed=red`);
  for (const part of ['width="85mm"', "#008080", "#ff0000", "Brackets where"]) expect(stdout).toContain(part);
  expect((await eigengene(`${line} --plot-height 5mm`)).stderr).toMatch(/--plot-height must be .*33mm/);
  expect((await eigengene("describe chickwts.csv --colors red")).stderr).toMatch(/--colors needs --plot/);
});

test("where pca turned the file by itself, the way back is a flag that can be added", async () => {
  const line = "pca counts.csv --samples samples.csv";
  expect((await json(line)).notes).toMatch(/observations are the file's 6 columns.*Add --no-transpose/);
  expect((await json(`${line} --no-transpose`)).scores.rows).toBe(60);
});

test("a figure with too many significant pairs to mark says so", async () => {
  const rows = [..."abcdefg"].flatMap((line, at) => [0, 1, 2].map((noise) => `${line},${100 * at + noise}`));
  writeFileSync(join(cwd, "lines.csv"), ["line,size", ...rows].join("\n"));
  const { stdout } = await eigengene("anova lines.csv size~line --tukey --plot - --plot-type points");
  expect(stdout).toContain("21 pairs differ, too many to mark");
});
