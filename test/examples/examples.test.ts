// Runs the worked examples. The numbers are R 4.5's, with pROC's, pls's and limma 3.54's, as `format` rounds them.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { temporaryFolder } from "../support/folders.js";
import { runNode } from "../support/processes.js";

const EXAMPLES = {
  "chick-weights.js": {
    files: ["residuals.svg", "tukey.svg", "weights.svg"],
    lines: [
      /^feed 5 231129 46225.8 15.365 5.936e-10 /,
      /p-value = 0.6272$/,
      /p-value = 0.66$/,
      /^horsebean-casein -163.383\d* -232.34\d* -94.42\d* 3.07e-8$/,
      /^soybean-casein -77.15\d* -140.5\d* -13.79\d* 0.008365$/,
    ],
  },
  "us-states.js": {
    files: ["biplot.svg", "choose-k.svg", "clusters.svg", "scree.svg"],
    lines: [/^PC1 1.57488 /, /^PC4 0.41645 /, /^\d 8 8.3161$/, /^\d 16 16.2122$/, /71.223% of/, /^p-value = 0.003467$/],
  },
  "infertility.js": {
    files: ["roc.svg"],
    lines: [
      /induced 3.6283 2.045\d 6.704\d$/,
      /20.466, df = 1, p-value = 6.069e-6$/,
      /curve: 0.71566$/,
      /curve: 0.78127$/,
    ],
  },
  "expression.js": {
    files: ["genes.csv", "heatmap.svg", "loadings.svg", "scores.svg", "volcano.svg"],
    lines: [
      /^PC1 5.9982 /,
      /gene32 5.9674$/,
      /^\d 12 0$/,
      /^\d 0 12$/,
      /^gene32 -2.8871 \S+ -19.26\d* 6.652e-18 1.33e-14$/,
      /the 57 genes found, 54 are/,
    ],
  },
  "survival.js": {
    files: ["forest.svg", "held-out.svg", "path.svg", "stages.svg"],
    lines: [
      /^Chisq = 0.10171, df = 1, p-value = 0.7498$/,
      /^bilirubin 0.70001 0.067434 /,
      /^Concordance = 0.8\d*$/,
      /19 permutations: p-value = 0.05$/,
      /^high risk 156 /,
    ],
  },
  "simulate.js": { files: ["counts.csv", "pathways.gmt", "samples.csv", "urine.csv"], lines: [] },
  "gallery.js": {
    files: ["cells.svg", "components.svg", "groups.svg", "outcomes.svg", "teaching.svg"],
    lines: [],
  },
  "biomarkers.js": {
    files: [
      "confusion.svg",
      ...["noise", "study"].flatMap((name) => ["permutation", "scores", "vip"].map((type) => `${name}-${type}.svg`)),
    ],
    lines: [
      /^comp2 \S+ 0.99751 -0.103233$/,
      /^Warning: The model predicts no better than chance/,
      /^comp2 \S+ 0.99889 0.53835$/,
      /999 permutations: p-value = 0.001$/,
      /chosen beforehand, the noise has a Q² of 0.[6-9]/,
    ],
  },
};

const root = temporaryFolder();

test.each(Object.entries(EXAMPLES))("%s prints R's numbers and draws its figures", async (name, { files, lines }) => {
  const folder = join(root, name);
  const { stdout, stderr, status } = await runNode([join("examples", name), folder], {});
  expect({ stderr, status }).toEqual({ stderr: "", status: 0 });
  const printed = stdout.replace(/^ +| +$/gm, "").replace(/ +/g, " ");
  for (const line of lines) expect(printed).toMatch(new RegExp(line, "m"));
  expect(readdirSync(folder).sort()).toEqual(files);
  for (const file of files.filter((file) => file.endsWith(".svg"))) {
    expect(readFileSync(join(folder, file), "utf8")).toMatch(/^<svg .*<\/svg>$/s);
  }
});
