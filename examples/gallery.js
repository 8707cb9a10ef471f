// The figures of the manual's gallery, each as wide as a page of a journal.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import * as stats from "eigengene";
import { openCells } from "eigengene/cells";
import { readMatrix, readTable } from "eigengene/io";
import * as plots from "eigengene/plot";

const folder = process.argv[2] ?? "build/gallery";
mkdirSync(folder, { recursive: true });
/** @type {(name: string, rows: plots.Figure[][]) => void} */
const save = (name, rows) => writeFileSync(join(folder, `${name}.svg`), plots.combineFigures(rows));
/** @param {string} name */
const path = (name) => fileURLToPath(new URL(name, import.meta.url));
const [third, half, whole] = [61, 91.5, 183].map((width) => ({ width: `${width}mm`, height: "58mm" }));
const rng = stats.createRng(1);

// Groups. The chicks and the patients are real, and the subjects before and after are drawn at random.
const chicks = await readTable(path("data/chickwts.csv"));
const patients = await readTable(path("data/pbc.csv"));
const feeds = stats.emmeans(stats.lm("weight ~ feed", chicks), "feed");
const arms = stats.emmeans(stats.lm("log(bilirubin) ~ stage * arm", patients), "arm", { by: "stage" });
const before = stats.rnorm(12, { mean: 140, sd: 12, rng });
const after = stats.rnorm(12, { mean: -9, sd: 6, rng }).map((change, subject) => before[subject] + change);
const visit = stats.factor([...before].map(() => "before").concat([...after].map(() => "after")), {
  levels: ["before", "after"],
});
save("groups", [
  [
    plots.plotMeans(chicks.weight, chicks.feed, {
      ...half,
      height: "62mm",
      valueLabel: "Weight (g)",
      horizontal: false,
      bars: true,
      comparisons: stats.contrast(feeds, "control", { control: "casein" }),
      maxPAdj: 0.05,
      stars: true,
    }),
    plots.plotBox(patients.bilirubin, patients.stage, {
      ...half,
      valueLabel: "Bilirubin (mg/dL)",
      groupLabel: "Stage",
      subgroups: patients.arm,
      colors: { penicillamine: "teal", placebo: "grey" },
      log: true,
      comparisons: stats.contrast(arms),
    }),
  ],
  [
    plots.plotBeeswarm([...before, ...after], visit, {
      ...third,
      valueLabel: "Pressure (mmHg)",
      pairs: [...before.keys(), ...after.keys()],
      comparisons: stats.tTest(after, before, { paired: true }),
    }),
    plots.plotCounts(stats.table(patients.stage, patients.arm), { ...third, stack: "shares" }),
    plots.plotHistogram(patients.albumin, {
      ...third,
      xLabel: "Albumin (g/dL)",
      groups: patients.stage,
      curve: "normal",
    }),
  ],
  [
    plots.plotScatter(patients.bilirubin, patients.copper, {
      ...whole,
      xLabel: "Bilirubin (mg/dL)",
      yLabel: "Copper (µg/day)",
      facets: patients.stage,
      log: "xy",
      fit: true,
    }),
  ],
]);

// Outcomes. The plate is synthetic.
const byStage = "Surv(years, died) ~ stage";
const plate = await readTable(path("data/plate.csv"));
save("outcomes", [
  [
    plots.plotSurvival(stats.survfit(byStage, patients), { ...half, test: stats.survdiff(byStage, patients) }),
    plots.plot(stats.doseResponse("viability ~ dose", plate, { by: "drug" }), half),
  ],
  [
    plots.plotForest(stats.coxph("Surv(years, died) ~ arm + stage + log2(bilirubin)", patients), { width: "122mm" }),
    plots.plotLines(
      [...plate.dose].map((dose) => Number(dose) || NaN),
      plate.viability,
      { ...third, groups: plate.drug, log: "x", xLabel: "Dose", yLabel: "Viability (%)" },
    ),
  ],
]);

// Components of the states' arrests, and of a synthetic time course of 300 genes in three waves.
const states = await readMatrix(path("data/states.csv"));
const pca = stats.prcomp(states, { scale: true });
const clusters = stats.kmeans(stats.scale(states), 3).cluster;
const times = [0, 15, 30, 60, 90, 120, 180, 240];
/** @param {number} peak */
const wave = (peak) =>
  stats.rnorm(times.length, { sd: 0.2, rng }).map((noise, at) => noise + Math.exp(-(((times[at] - peak) / 50) ** 2)));
const genes = Array.from({ length: 300 }, (_, gene) => wave([15, 90, 220][gene % 3]));
const course = { times, xLabel: "Minutes" };
save("components", [
  [
    plots.plotScree(pca, { ...third, cumulative: true }),
    plots.plotCorrelationCircle(pca, third),
    plots.plotScores(pca, { ...third, groups: clusters, hulls: true, labels: false }),
  ],
  [
    plots.plotPairs(states, { width: "91.5mm", height: "70mm", groups: clusters }),
    plots.plotEigengene(stats.prcomp(genes), { ...half, ...course, height: "70mm", components: [0, 1] }),
  ],
  [plots.plotProfiles(genes, { ...whole, ...course, height: "48mm", clusters: stats.kmeans(genes, 3).cluster })],
]);

// The ideas behind the tests.
const vectors = stats.matrix(
  [
    [3, 1],
    [1, 2],
    [4, 3],
  ],
  { rowNames: ["a", "b", "a + b"] },
);
save("teaching", [
  [
    plots.plotCurve((t) => stats.dt(t, { df: 8 }), [-5, 5], { ...third, xLabel: "t", below: -2.31, above: 2.31 }),
    plots.plotCurve((k) => stats.dbinom(k, { size: 20, prob: 0.5 }), [2, 18], {
      ...third,
      xLabel: "Heads",
      yLabel: "Probability",
      discrete: true,
      above: 14,
    }),
    plots.plotVectors(vectors, third),
  ],
  [
    plots.plotErrors(stats.powerTTest({ n: 12, delta: 1 }), half),
    plots.plotPosterior(stats.posteriorBeta(14, 20, { shape1: 8, shape2: 12 }), half),
  ],
]);

// 700 real blood cells.
const cells = await openCells(path("pbmc700"));
const map = await cells.tsne();
await cells.cluster();
const { cluster } = await cells.columns();
const markers = ["CD3D", "MS4A1", "NKG7", "LYZ", "FCER1A"];
const square = { width: "91.5mm", height: "80mm" };
save("cells", [
  [
    plots.plotEmbedding(map, { ...square, groups: cluster }),
    plots.plotEmbedding(map, {
      ...square,
      height: "68mm",
      values: await cells.expression("MS4A1"),
      valueLabel: "MS4A1",
    }),
  ],
  [
    plots.plotMarkers(await cells.summarize(markers), { width: "80mm", height: "68mm" }),
    plots.plotViolin(await cells.expression("NKG7"), cluster, {
      ...third,
      width: "103mm",
      height: "68mm",
      groupLabel: "Cluster",
      valueLabel: "NKG7",
    }),
  ],
]);
await cells.close();
