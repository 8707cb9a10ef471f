// Valid calls of every public function: those of its `@example`, and more for the inputs that no example shows.
import * as analyses from "../../src/analyses.js";
import * as cells from "../../src/cells.js";
import { requireWhole } from "../../src/core/index.js";
import * as main from "../../src/index.js";
import * as io from "../../src/io.js";
import { findMaps } from "../../src/map.js";
import * as plots from "../../src/plot.js";
import { randomCounts, tenxFiles, writeFolder } from "../support/counts.js";
import { blobs } from "../support/data.js";
import { sourceExamples } from "../support/examples.js";

const { EigengeneError, ...functions } = main;

export { EigengeneError };

const cellCounts = randomCounts(24, 30, { density: 2 });
const folder = writeFolder(tenxFiles(cellCounts));
const batched = { counts: cellCounts, cellData: { batch: [..."ab".repeat(12)] } };
const SMALL_CELLS = { minGenes: 1, components: 3, neighbors: 4, perplexity: 3, maxIter: 5, epochs: 5 };

/** Gives `use` a filtered data set, and closes it afterwards. */
async function withDataSet(source, use) {
  await using dataSet = await cells.openCells(source);
  await dataSet.filter({ minGenes: 1 });
  return await use(dataSet);
}

const STEPS = cells.cellSteps().filter(({ name }) => name !== "read");
const STEPS_WITH_BASIS = STEPS.filter(({ options }) => options.some(({ name }) => name === "basis"));

const smallOptionsOf = ({ options }) =>
  Object.fromEntries(options.flatMap(({ name }) => (name in SMALL_CELLS ? [[name, SMALL_CELLS[name]]] : [])));

/** The arguments of each method of a data set. */
const CELL_METHODS = {
  ...Object.fromEntries(STEPS.map((step) => [step.name, [smallOptionsOf(step)]])),
  integrate: [{ integrateBy: "batch" }],
  markers: [[..."abc".repeat(8)]],
  expression: ["G1"],
  summarize: [["G1", "G2"]],
  review: [],
  subset: [[0, 3, 5]],
  annotate: ["type", main.factor([..."abc".repeat(8)])],
  save: [],
  writeH5ad: [],
  results: [],
  close: [],
};

/** The methods as functions of their own. A step that takes a `basis` is also run on an embedding that is passed in. */
const CELL_FUNCTIONS = Object.fromEntries([
  ...Object.keys(CELL_METHODS).map((name) => [
    `cells.${name}`,
    (...parameters) => withDataSet(name === "integrate" ? batched : folder, (dataSet) => dataSet[name](...parameters)),
  ]),
  ...STEPS_WITH_BASIS.map(({ name }) => [
    `cells.${name} on a basis`,
    (own, options) => withDataSet({ counts: cellCounts, embeddings: { own } }, (dataSet) => dataSet[name](options)),
  ]),
  [
    "writeH5ad of cells",
    (options) => withDataSet(folder, (dataSet) => dataSet.cluster().then(() => io.writeH5ad(dataSet, options))),
  ],
]);

const CELL_CALLS = [
  ...Object.entries(CELL_METHODS).map(([name, parameters]) => [`cells.${name}`, ...parameters]),
  ...STEPS_WITH_BASIS.map((step) => [
    `cells.${step.name} on a basis`,
    main.toRows(blobs(24, 3, 2)).map((row) => [...row]),
    // Leiden takes the basis of the neighbours, so it is k-means that has one of its own.
    { ...smallOptionsOf(step), ...(step.name === "cluster" && { k: 3 }), basis: "own" },
  ]),
  ["writeH5ad of cells"],
];

const openCells = async (...parameters) => (await cells.openCells(...parameters)).close();

/** The sweep's own settings must outlast this call. */
const init = (options) => main.init(options).finally(() => main.init({ threads: 1 }));

/** These call the library that they are given, which is here this thread's own. */
const surveyTable = (...parameters) => analyses.surveyTable({ ...main, ...io }, ...parameters);
const runAnalysis = (...parameters) => analyses.runAnalysis({ ...main, ...io }, ...parameters);

const WRAPPED = { openCells, init, surveyTable, runAnalysis, ...CELL_FUNCTIONS };

export const LIBRARY = { ...functions, ...io, ...cells, ...plots, findMaps, ...analyses, ...WRAPPED };

const x = main.toRows(blobs(12, 3, 2)).map((row) => [...row]);
const y = [3.1, 5.2, 4.4, 9.3, 7.5, 12.6, 2.7, 6.8, 8.9, 11, 10.1, 13.2];
const dose = [1, 2, 3, 4, 5, 6, 1, 2, 3, 4, 5, 6];
const count = [2, 0, 7, 4, 19, 12, 1, 5, 3, 30, 9, 41];
const ill = [0, 0, 1, 0, 1, 1, 0, 1, 0, 1, 0, 1];
const two = [..."ab".repeat(6)];
const g = [..."aaaabbbbcccc"];
const weights = dose;
const sparse = main.sparse(x.map((row, i) => row.with(i % 3, 0)));
const dense = main.matrix(x, { colNames: ["a", "b", "c"] });
const network = main.graph({ from: [1, 2, 3, 3, 4], to: [2, 3, 1, 4, 5], weight: [1, 2, 3, 4, 5] });
const counts = x.map((row, i) => [count[i], dose[i] * 9, 40 + count[11 - i], 100]);
const csv = new Blob(["gene,a,b\nCLN1,2,3\nCLB2,1,0\n"]);
const trial = new File(["y,drug\n1,a\n2,a\n5,b\n7,b\n"], "trial.csv");

/** These take the place of examples that are too slow to repeat. */
const QUICKER = [
  ["analyzeCells", folder, SMALL_CELLS],
  ["openCells", folder],
  ["readCounts", folder],
  ["writeH5ad", folder],
  ["readAnnotations", await io.writeH5ad(folder)],
  ["plotMarkers", await LIBRARY["cells.markers"](...CELL_METHODS.markers)],
  ["init", { threads: 1 }],
  ["tsne", x, { perplexity: 3, maxIter: 10 }],
  ["umap", x, { neighbors: 4, epochs: 10 }],
  ["mcmc", ([mean]) => -(mean ** 2), [0.5], { draws: 40, warmup: 40 }],
  ["bootstrap", y, (sample) => sample[0] / 2 + sample.at(-1) / 2, { replicates: 50 }],
  ["randomForest", x, two, { trees: 5 }],
  ["plsda", x, two, { permutations: 3 }],
  ["neuralNet", x, two, { maxIter: 10 }],
];

const MODELS = [
  ["lm", "y ~ dose + g", { y, dose, g }, { weights }],
  ["aov", "y ~ g", { y, g }],
  ["glm", "count ~ dose", { count, dose }, { family: "poisson", weights }],
  ["firth", "ill ~ dose", { ill, dose }],
  ["multinom", "g ~ dose", { g, dose }],
  ["lmer", "y ~ dose + (1 | g)", { y, dose, g }],
  ["nls", "y ~ a * dose ^ b", { y, dose }, { start: { a: 3, b: 1 } }],
];

const LEARNERS = [
  ...["naiveBayes", "svm", "lda", "simca", "oplsda"].map((name) => [name, x, two]),
  ...QUICKER.slice(-3),
  ["pls", x, y],
  ["factanal", x, { factors: 1 }],
  ["prcomp", x],
];

const run = ([name, ...parameters]) => LIBRARY[name](...parameters);

/** The functions that take a result and nothing else. */
export const METHODS = ["anova", "confint", "vcov", "residuals", "influence", "predict", "tidy", "format", "plot"];

/** Whether an error says that a result has been damaged. Said of one that has not, it is a crash. */
export function blamesResult(error) {
  const { error: blame } = outcomeOf(() => requireWhole(error.diagnostic.caller, false));
  return error.message === blame.message;
}

function outcomeOf(call) {
  try {
    return { result: call() };
  } catch (error) {
    return { error };
  }
}

/** A method is for a result unless it refuses it in so many words. One that crashes is for it, and will fail its test. */
export function accepts(name, result) {
  const { error } = outcomeOf(() => run([name, result]));
  const isRefusal = error instanceof EigengeneError && error.code !== "engine-failure" && !error.cause;
  return !isRefusal || blamesResult(error);
}

const MORE = [
  ...CELL_CALLS,
  ...MODELS,
  ...MODELS.flatMap((call) => {
    const fit = run(call);
    return [...METHODS.filter((name) => accepts(name, fit)).map((name) => [name, fit]), ["predict", fit, call[2]]];
  }),
  ...LEARNERS.map((call) => ["predict", run(call), x]),
  ["predict", main.bayesNet({ g, two }, { edges: { from: ["g"], to: ["two"] } }), { g }, { variable: "two" }],
  ["predict", main.prcomp(sparse, { rank: 1 }), sparse],
  ["anova", main.lm("y ~ 1", { y }), main.lm("y ~ g", { y, g })],
  ["lm", "log(y) ~ poly(dose, 2)", { y, dose }],
  ["aov", "y ~ two + Error(g)", { y, two, g }],
  ["lm", "cbind(y, dose) ~ g", { y, dose, g }],
  ["predict", main.lm("cbind(y, dose) ~ g", { y, dose, g }), { g }, { interval: "confidence" }],
  ["glm", "y ~ dose", { y, dose }, { family: "Gamma" }],
  ["randomForest", x, y, { trees: 5 }],
  ["differentialExpression", counts, "~ two", { two }, { method: "negativeBinomial" }],
  ["tTest", y, dose, { paired: true }],
  ["wilcoxTest", y, { confInt: true }],
  ["ksTest", y, dose],
  ["corTest", y, dose],
  ["cor", y, dose],
  ["cov", x],
  ["chisqTest", counts.slice(0, 3)],
  ["fisherTest", [dose.slice(0, 3), dose.slice(3, 6)]],
  ["sample", y, { size: 3, prob: dose, rng: main.createRng(1) }],
  ["kmeans", x, x.slice(0, 2)],
  ["graph", { from: g, to: two, weight: y }],
  ["table", main.factor(g), two],
  ["explain", outcomeOf(() => main.tsne(x)).error.diagnostic, { names: { perplexity: "--perplexity" }, mostListed: 3 }],
  ["surveyTable", { file: trial }],
  ["runAnalysis", "lm", { file: trial }, { formula: "y ~ drug" }],
  ["readMatrix", csv],
  ["writeTable", dense],
  ["plotHeatmap", x, { rowTree: main.hclust(main.dist(x)) }],
  ["plotFit", run(MODELS[0])],
  ...["matrix", "sparse", "transpose", "crossprod", "colVars", "rowSums"].map((name) => [name, sparse]),
  ...["svd", "prcomp"].map((name) => [name, sparse, { rank: 1 }]),
  ["matmul", sparse, x.slice(0, 3)],
  ...["dist", "scale", "tidy", "format", "plotEmbedding"].map((name) => [name, dense]),
  ["pam", main.dist(x), 2],
  ...["leiden", "betweenness", "closeness"].map((name) => [name, network]),
];

/** The calls that an example makes itself, the outermost first. */
async function callsOf(code) {
  const calls = [];
  const recorders = Object.keys(LIBRARY).map((name) => {
    const record = (...parameters) => {
      const result = run([name, ...parameters]);
      calls.unshift([name, ...parameters]);
      return result;
    };
    return [name, record];
  });
  await new Function("library", `with (library) return (async () => {${code}\n})()`)(Object.fromEntries(recorders));
  return calls;
}

async function exampleCalls() {
  const replaced = new Set(QUICKER.map(([name]) => name));
  const skipped = /pbmc700|createWorker|\binit\(/;
  const lists = [];
  for (const { code } of sourceExamples()) if (!skipped.test(code)) lists.push(await callsOf(code));
  const calls = [...lists.flatMap((list) => list.slice(0, 1)), ...lists.flat()];
  return calls.filter(([name]) => !replaced.has(name) && replaced.add(name));
}

/** Each is a function's name and then its arguments. */
export const CALLS = [...(await exampleCalls()), ...QUICKER, ...MORE];

/** What came of a call: `{ result }` or `{ error }`. It yields a promise to have it awaited. */
export function* attempt(name, parameters) {
  try {
    const result = LIBRARY[name](...parameters);
    if (!(result instanceof Promise)) return { result };
    return yield result.then((result) => ({ result })).catch((error) => ({ error }));
  } catch (error) {
    return { error };
  }
}
