// The analyses of the Tables view, without a page. They use the built package, as the page does.
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { listAnalyses, runAnalysis, surveyTable } from "eigengene/analyses";
import { writeTable } from "eigengene/io";
import * as plots from "eigengene/plot";
import { createWorker } from "eigengene/worker";
import { afterAll, beforeAll, expect, test } from "vitest";
import { analyze } from "../../src/workbench/tables/asking.js";
import { Questions } from "../../src/workbench/tables/questions.js";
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
  cpSync("build/workbench/examples", cwd, { recursive: true, filter: (path) => !path.includes("pbmc") });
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
  return analyze(worker, analysis, new Questions(answers), table, {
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

test("a column may have the name of an option of the worker", async () => {
  writeFileSync(join(cwd, "signal.csv"), readFileSync(join(cwd, "chickwts.csv"), "utf8").replace("feed", "signal"));
  const { table } = await run("lm", ["signal.csv"], { baseline: "signal=soybean" });
  expect(table.term).toContain("signalcasein");
});

test("a remedy names a field, and its button sets that field", async () => {
  const answers = { log: true };
  const ask = new Questions(answers);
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
