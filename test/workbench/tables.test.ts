// The analyses of the Tables view, without a page. They use the built package, as the page does.
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { listAnalyses, runAnalysis, surveyTable } from "eigengene/analyses";
import { writeTable } from "eigengene/io";
import * as plots from "eigengene/plot";
import { createWorker } from "eigengene/worker";
import { afterAll, beforeAll, expect, test } from "vitest";
import { runFromForm, askAnalysis } from "../../src/workbench/tables/asking.js";
import { joinEntries, splitEntries } from "../../src/workbench/tables/entries.js";
import { FormQuestions } from "../../src/workbench/tables/questions.js";
import { newReading, readerOptions, readingControls } from "../../src/workbench/tables/reading.js";
import { controlsOf, shortcutsFor } from "../../src/workbench/tables/remedies.js";
import { inLabels } from "../../src/workbench/ui/advice.js";
import { runCommand } from "../support/command.js";
import { temporaryFolder } from "../support/folders.js";
import { runNode } from "../support/processes.js";

const cwd = temporaryFolder();
const worker = createWorker();
afterAll(() => worker.terminate());

const ODD = { file: 'a "b".csv', value: 'x"); process.exit(3); // `${1}` \\', group: "__proto__" };

const RANKED = Array.from({ length: 20 }, (_, gene) => `gene${gene + 1}`);
const GMT = ["first", "", ...RANKED.slice(0, 6)].join("\t");
const SETS = new File([GMT], "sets.gmt");

beforeAll(() => {
  for (const folder of ["build/workbench-page/examples", "examples/data"]) cpSync(folder, cwd, { recursive: true });
  const header = `"${ODD.value.replaceAll('"', '""')}",${ODD.group}`;
  writeFileSync(
    join(cwd, ODD.file),
    readFileSync(join(cwd, "chickwts.csv"), "utf8").replace(/.*/, () => header),
  );
  writeFileSync(join(cwd, "ranks.tsv"), ["gene\tt", ...RANKED.map((gene, at) => `${gene}\t${9.5 - at}`)].join("\n"));
  writeFileSync(join(cwd, "sets.gmt"), GMT);
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(resolve("."), join(cwd, "node_modules/eigengene"));
});

async function run(name, files, answers) {
  const [file, samples] = files.map((path) => new File([readFileSync(join(cwd, path))], path));
  return runOn(name, await surveyTable(worker, { file, samples }), answers);
}

function runOn(name, table, answers) {
  const analysis = listAnalyses().find((each) => each.name === name);
  return runFromForm(worker, analysis, new FormQuestions(answers), table, {
    signal: new AbortController().signal,
    onProgress() {},
  });
}

const look = (text, reader) => surveyTable(worker, { file: new File([text], "a.csv"), reader });

test("a row of labels turns the table round, a row of totals does not, and both are noted", async () => {
  const labelled = await look("Sample,a,b,c,d\nLabel,KO,KO,WT,WT\nm1,1.5,2,3,4\nm2,4,1,5,9\n");
  expect(labelled).toMatchObject({ rows: 4, usualGroups: "Label" });
  expect(inLabels(labelled.diagnostics[0], [])).toContain('"Label"');

  const table = await look("gene,a,b\nN_unmapped,90,70\nACTB,1,2\nLYZ,4,1\nCD4,0,7\n");
  const { diagnostics } = await runOn("pca", table);
  expect([table.source.transpose, inLabels(diagnostics[0], [])]).toEqual([
    false,
    expect.stringContaining('"N_unmapped"'),
  ]);
});

test("numbered patients in a sample sheet are groups", async () => {
  const file = new File(["gene,a,b,c,d,e,f\ng1,15,90,30,31,178,62\ng2,80,20,55,79,21,57\n"], "genes.csv");
  const samples = new File(["id,patient,drug\na,1,no\nb,2,no\nc,3,no\nd,1,yes\ne,2,yes\nf,3,yes\n"], "samples.csv");
  const table = await surveyTable(worker, { file, samples });
  const pValues = async (formula) => (await runOn("de", table, { formula, values: "intensities" })).table.pValue;
  const numbered = await pValues("~ patient + drug");
  expect(numbered).toEqual(await pValues("~ factor(patient) + drug"));
  expect(numbered[0]).toBeLessThan(0.001);
});

const GENES = ["expression.csv", "samples.csv"];

/** For each analysis, a file what its command must be told, and any answers that the form needs. */
const UNTOUCHED = {
  describe: [["chickwts.csv"], ""],
  test: [["chickwts.csv"], "weight feed"],
  lm: [["states.csv"], "Murder~Assault"],
  glm: [["states.csv"], "Murder~Assault"],
  anova: [["chickwts.csv"], "weight~feed"],
  pca: [["states.csv"], ""],
  cluster: [["states.csv"], ""],
  tsne: [["states.csv"], ""],
  de: [GENES, "group --samples samples.csv"],
  enrich: [["ranks.tsv"], "--gene-sets sets.gmt", { geneSets: SETS }],
  features: [["states.csv"], "--class region"],
  roc: [["infert.csv"], "case age"],
  classify: [["states.csv"], "--class region"],
  survival: [["pbc.csv"], "Surv(years,died)~arm"],
  cox: [["pbc.csv"], "Surv(years,died)~arm"],
  screen: [["pbc.csv"], "Surv(years,died)"],
  panel: [["pbc.csv"], "Surv(years,died)"],
  dose: [["plate.csv"], "viability~dose"],
};

test.each([
  // An analysis that is not listed must work on the states with no answer.
  ...listAnalyses().map(({ name }) => [
    name,
    UNTOUCHED[name]?.[0] ?? ["states.csv"],
    UNTOUCHED[name]?.[2] ?? {},
    UNTOUCHED[name]?.[1] ?? "",
  ]),
  ["describe", ["states.csv"], { columns: "Murder", "columns.1": "Rape" }, "Murder Rape"],
  ["test", ["infert.csv"], { columns: "case", "columns.1": "education" }, "case education"],
  ["anova", ["chickwts.csv"], { tukey: true, baseline: "feed=soybean" }, "weight~feed --tukey --baseline feed=soybean"],
  ["glm", ["infert.csv"], { family: "binomial" }, "case~age --family binomial"],
  ["lm", GENES, {}, "gene1~gene2 --transpose --samples samples.csv"],
  ["pca", GENES, { scale: true, topRows: "50" }, "--scale --top-rows 50 --transpose --samples samples.csv"],
  ["cluster", ["states.csv"], { method: "kmeans", columns: "Murder, Rape" }, "--method kmeans --columns Murder,Rape"],
  ["classify", ["states.csv"], { method: "lda" }, "--class region --method lda"],
  ["classify", ["pbc.csv"], { method: "lasso", class: "sex" }, "--class sex --method lasso"],
  ["panel", ["states.csv"], {}, "Murder"],
  ["panel", GENES, {}, "group --samples samples.csv"],
  [
    "glm",
    ["infert.csv"],
    { family: "binomial", formula: "case~induced+(1|education)" },
    "case~induced+(1|education) --family binomial",
  ],
  ["dose", ["plate.csv"], { by: "drug" }, "viability~dose --by drug"],
  ["anova", [ODD.file], { tukey: true, baseline: "__proto__=soybean" }],
  ["test", [ODD.file], {}],
])(
  "%s of %j with %j gives the table and the figure of its code, and of the command",
  async (name, files, answers, line) => {
    const outcome = await run(name, files, answers);
    const { figure, code } = await outcome.draw(plots);
    writeFileSync(join(cwd, "shown.mjs"), `${code}\nconsole.error(JSON.stringify({ table: result, figure }));`);
    const [shown, written] = await Promise.all([
      runNode(["shown.mjs"], { cwd }),
      line !== undefined && runCommand(`${name} ${files[0]} --out - --plot drawn.svg ${line}`.trim(), { cwd }),
    ]);
    expect(shown.status, shown.stderr).toBe(0);
    const linesOf = (text) => text.split("\n").filter((line) => line !== "" && !line.startsWith("Warning: "));
    expect(linesOf(shown.stdout)).toEqual(linesOf(await outcome.summarize()));
    expect(shown.stderr.trim()).toBe(JSON.stringify({ table: outcome.table, figure }));
    if (!written) return;

    expect(written.stdout, written.stderr).toBe(await writeTable(outcome.table));
    expect(readFileSync(join(cwd, "drawn.svg"), "utf8")).toBe(figure);
  },
);

test("a classifier's verdict is against it where the classes are noise", async () => {
  const rows = Array.from({ length: 24 }, (_, row) => `s${row + 1},${row % 4 < 2 ? "a" : "b"}`);
  writeFileSync(join(cwd, "shuffled.csv"), ["sample,group", ...rows].join("\n"));
  const verdict = async (sheet) => (await run("classify", ["expression.csv", sheet], { permutations: "39" })).verdict;
  expect(await verdict("samples.csv")).toMatchObject({ isGood: true });
  expect(await verdict("shuffled.csv")).toMatchObject({ isGood: false, reason: { code: "no-better-than-chance" } });
});

test("the title of differential expression says which way the comparison goes", async () => {
  expect((await run("de", GENES, {})).title).toMatch(/treated against control$/);
  expect((await run("de", GENES, { baseline: "group=treated" })).title).toMatch(/control against treated$/);
});

test("the title of differential expression names the design's last term, which is the one tested", async () => {
  const rows = Array.from({ length: 24 }, (_, row) => `s${row + 1},${row % 2 ? "yes" : "no"},${row < 12 ? "A" : "B"}`);
  writeFileSync(join(cwd, "two.csv"), ["sample,drug,line", ...rows].join("\n"));
  const { title, result } = await run("de", ["expression.csv", "two.csv"], { formula: "drug + line" });
  expect([title, result.coefficient]).toEqual(["Differential expression by line: B against A", "lineB"]);
});

function formOf(name, table, answers = {}) {
  const ask = new FormQuestions(answers);
  askAnalysis(
    ask,
    listAnalyses().find((each) => each.name === name),
    table,
  );
  return Object.fromEntries(ask.asked.map((question) => [question.name, question]));
}

test("the levels to test are the model's coefficients, whatever the baseline", async () => {
  const table = await look("y,line\n1,N61311\n2,N61311\n3,N080611\n4,N080611\n5,N9\n6,N9\n");
  for (const baseline of [undefined, "line=N61311"]) {
    const fit = await runOn("lm", table, { formula: "y ~ line", baseline });
    const { choices } = formOf("de", table, { formula: "~ line", baseline }).coefficient;
    expect(choices.slice(1).map(([value]) => value)).toEqual(fit.table.term.slice(1));
  }
});

test.each([
  ["Tier", [1, 2, 3, 4, 5, 6]],
  ["Tier", [104, 101, 106, 103, 102, 105]],
  ["mouse_id", [12, 31, 47, 58, 60, 93]],
])("%s of %j is suggested neither as the response nor as its predictor", async (name, numbers) => {
  const rows = numbers.map((number, row) => `${number},${row < 3 ? "a" : "b"},${1.5 * row}`);
  const table = await look([`${name},feed,weight`, ...rows].join("\n"));
  expect([formOf("anova", table).formula.value, formOf("test", table).columns.value]).toEqual([
    "weight ~ feed",
    "weight",
  ]);
  expect(formOf("lm", table).formula.value).toBe("weight ~ feed");
});

test("beside Tukey's comparisons, the analysis of variance gives its own test", async () => {
  const { facts, tables } = await run("anova", ["chickwts.csv"], { tukey: true });
  // R gives 15.365 and 5.936e-10.
  expect(facts).toEqual([{ value: "F(5, 65) = 15.4, p = 5.9e-10", label: "feed" }]);
  expect(tables.terms.table.statistic[0]).toBeCloseTo(15.365, 3);
});

test.each(["+ Error(subject)", "+ (1 | subject)"])("with %s, each F has its own degrees of freedom", async (term) => {
  const rows = Array.from({ length: 12 }, (_, row) => {
    const subject = row >> 1;
    return `s${subject},${subject < 3 ? "a" : "b"},${row % 2 ? "late" : "early"},${3 * subject + Math.sin(row * row)}`;
  });
  const table = await look(["subject,group,time,y", ...rows].join("\n"));
  const { facts } = await runOn("anova", table, { formula: `y ~ group + time ${term}` });
  expect(facts.map(({ value }) => value)).toEqual([
    expect.stringMatching(/^F\(1, 4\b/),
    expect.stringMatching(/^F\(1, 5\b/),
  ]);
});

test("a heat map of more variables than can be ordered shows the most variable", async () => {
  const names = Array.from({ length: 10_100 }, (_, gene) => `g${gene}`);
  const rows = [1, 2, 3, 4].map((row) => [`s${row}`, ...names.map((_, gene) => Math.sin(row * (gene + 1)).toFixed(3))]);
  const outcome = await runOn("cluster", await look([["sample", ...names], ...rows].join("\n")));
  expect((await outcome.draw(plots)).figure).toContain(">2,000 columns<");
  expect(outcome.diagnostics.map(({ code }) => code)).toContain("drew-most-variable");
});

test.each([[["NA", "<0,5"]], [['5" disc', "a, b", "c"]], [["", "-"]]])("the list %j survives its field", (entries) => {
  expect(splitEntries(joinEntries(entries))).toEqual(entries);
});

test("a remedy that asks for any value does not name the choice that is left open", async () => {
  const table = await surveyTable(worker, { file: new File(["a,b\n1,2"], "a.csv") });
  const controls = controlsOf(Object.values(formOf("de", table)), {}, () => {});
  const notes = (await run("de", GENES, {})).diagnostics.map((one) => inLabels(one, controls));
  expect(notes.join()).toContain("Set “Values” to say otherwise");
});

test("a column may have the name of an option of the worker", async () => {
  writeFileSync(join(cwd, "signal.csv"), readFileSync(join(cwd, "chickwts.csv"), "utf8").replace("feed", "signal"));
  const { table } = await run("lm", ["signal.csv"], { baseline: "signal=soybean" });
  expect(table.term).toContain("signalcasein");
});

test("a remedy names a field, and its button sets that field", async () => {
  const answers = { log: true };
  const ask = new FormQuestions(answers);
  ask.tick("log", "Logarithms");
  const controls = controlsOf(ask.asked, answers, () => {});
  const { diagnostic } = await runOn("pca", await look("set log,b\n-1,2\n3,4\n"), answers).catch((error) => error);
  expect(inLabels(diagnostic, controls)).toMatch(/^The file has -1 .*"set log".* Untick “Logarithms”\.$/);
  const [{ label, press }] = shortcutsFor(diagnostic, controls);
  press();
  expect([label, answers]).toEqual(["Untick “Logarithms”", { log: false }]);
});

test.each([
  ["a,b\n1,2\n3,lost\n4,5\n6,7\n", ['List "lost" in “Missing values”', 'Read "b" as labels']],
  ["a;b\n1;2,5\n3;<0,5\n4;5\n6;7,5\n", ['List "<0,5" in “Missing values”', 'Read "b" as labels']],
  ["a,b,c\n1,2,3\n4,5,6\n3,1\n4,5,6\n", ["Tick “Fill short rows”", "Set “Rows to read” to 2"]],
])("each button under a reader's error makes %j readable", async (text, labels) => {
  const { diagnostic } = await look(text).catch((error) => error);
  for (const [at, label] of labels.entries()) {
    const reading = newReading(new File([text], "a.csv"));
    const shortcut = shortcutsFor(
      diagnostic,
      readingControls(reading, "matrix", () => {}),
    )[at];
    expect(shortcut.label).toBe(label);
    shortcut.press();
    expect((await look(text, readerOptions(reading, "matrix"))).rows).toBeGreaterThan(1);
  }
});

test.each([
  [[{}, "lm", { file: "a.csv" }], /library must be a worker/],
  [[worker, "ml", { file: "a.csv" }], /name must be one of/],
  [[worker, "lm", {}], /file must be a path or a File/],
  [[worker, "lm", { file: "a.csv" }], /formula must be a string/],
  [[worker, "pca", { file: "a.csv" }, { scaled: true }], /no option "scaled"/],
  [
    [worker, "classify", { file: "a.csv" }, { cost: 2 }],
    /cost does not apply here. Leave out cost, or set method to "svm"/,
  ],
  [[worker, "classify", { file: "a.csv" }, { method: "lda", scale: false }], /scale does not apply here/],
])("runAnalysis refuses a bad call before it reads anything: %#", async (parameters, message) => {
  await expect(runAnalysis(...parameters)).rejects.toThrow(message);
});
