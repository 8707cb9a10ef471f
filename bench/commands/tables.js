// The files that the commands are raced on. Each function writes those of one size into a folder.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { writeTable } from "../../build/lib/io.js";

/** Park and Miller's generator, with Box and Muller's normal numbers. */
function generator() {
  let state = 1;
  const uniform = () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
  return { uniform, normal: () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform()) };
}

const listOf = (length, make) => Array.from({ length }, (_, at) => make(at));
const columnsOf = (prefix, count, make) => Object.fromEntries(listOf(count, (at) => [prefix + (at + 1), make(at)]));
const rounded = (value) => Math.round(value * 1e4) / 1e4;
const geneName = (gene) => `ENSG${String(gene).padStart(11, "0")}`;
const armOf = (row) => (row % 2 === 0 ? "control" : "treated");

/** Observations of a response, a class, five groups and eight predictors. */
export async function observations(folder, rows) {
  const { normal } = generator();
  const predictors = columnsOf("x", 8, () => listOf(rows, () => rounded(normal())));
  const y = listOf(rows, (row) => rounded(10 + predictors.x1[row] + (row % 5) / 4 + normal()));
  const ill = y.map((value) => Number(value + 2 * normal() > 10.5));
  const feed = listOf(rows, (row) => `feed ${"abcde"[row % 5]}`);
  await writeTable({ y, ill, feed, ...predictors }, { path: join(folder, "data.csv") });
}

/** Named samples in two arms, with `cols` intensities that share a few factors. */
export function measurements(cols) {
  return async (folder, rows) => {
    const { normal } = generator();
    const factors = listOf(4, (at) => listOf(rows, (row) => normal() + (at === 0 ? 2 * (row % 2) : 0)));
    const values = columnsOf("m", cols, (col) => factors[col % 4].map((part) => rounded(20 + part + normal())));
    const names = { sample: listOf(rows, (row) => `s${row}`), arm: listOf(rows, armOf) };
    await writeTable({ ...names, ...values }, { path: join(folder, "data.csv") });
  };
}

/** Counts of genes in 24 samples, with their sheet. One gene in ten responds. */
export async function counts(folder, genes) {
  const { normal, uniform } = generator();
  const levels = listOf(genes, () => 4 + 2 * normal());
  const countOf = (gene, sample) =>
    Math.floor(Math.exp(levels[gene] + (gene % 10 === 0 ? sample % 2 : 0) + 0.3 * normal()) + uniform());
  const samples = columnsOf("s", 24, (sample) => listOf(genes, (gene) => countOf(gene, sample)));
  await writeTable({ gene: listOf(genes, geneName), ...samples }, { path: join(folder, "data.csv") });
  await writeTable({ sample: Object.keys(samples), arm: listOf(24, armOf) }, { path: join(folder, "samples.csv") });
}

/** A ranking of genes, and a set for every twenty of them. */
export async function ranking(folder, genes) {
  const { normal, uniform } = generator();
  const statistic = listOf(genes, normal);
  await writeTable({ gene: listOf(genes, geneName), statistic }, { path: join(folder, "data.csv") });
  const members = () => new Set(listOf(20 + 100 * uniform(), () => geneName(Math.floor(genes * uniform()))));
  const sets = listOf(genes / 20, (set) => `set${set}\tna\t${[...members()].join("\t")}\n`);
  writeFileSync(join(folder, "sets.gmt"), sets.join(""));
}
