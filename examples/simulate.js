// Writes the files of two made-up studies for the guides. No gene, metabolite or patient here is real, and the seed
// makes them the same on every run.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createRng, rnorm, rpois } from "eigengene";

const folder = process.argv[2] ?? "build/simulated";
mkdirSync(folder, { recursive: true });
const rng = createRng(1);

/** @type {(name: string, rows: (string | number)[][], delimiter?: string) => void} */
const write = (name, rows, delimiter = ",") =>
  writeFileSync(join(folder, name), rows.map((row) => `${row.join(delimiter)}\n`).join(""));

/** Four donors with and without a drug, which raises most genes of one pathway and lowers most of another. */
function writeExpression() {
  const genes = Array.from({ length: 3000 }, (_, gene) => `G${gene + 1}`);
  const pathwayGenes = 50;
  const effects = [1.5, -1];
  const names = ["Stress response", "Cell cycle"];
  const pathways = Array.from({ length: 20 }, (_, set) => {
    return [
      names[set] ?? `Pathway ${set + 1}`,
      "made up",
      ...genes.slice(set * pathwayGenes, (set + 1) * pathwayGenes),
    ];
  });
  write("pathways.gmt", pathways, "\t");

  const levels = rnorm(genes.length, { mean: 7, sd: 2.5, rng });
  const responses = rnorm(genes.length, { mean: 1, sd: 0.6, rng }).map((size, gene) => {
    return size * (effects[Math.floor(gene / pathwayGenes)] ?? 0);
  });
  const sheet = [];
  /** @type {Float64Array[]} */
  const columns = [];
  for (const donor of ["d1", "d2", "d3", "d4"]) {
    const own = rnorm(genes.length, { sd: 0.25, rng });
    for (const condition of ["control", "drug"]) {
      const [depth] = rnorm(1, { sd: 0.4, rng });
      const log2Means = rnorm(genes.length, { mean: depth, sd: 0.2, rng }).map((noise, gene) => {
        return levels[gene] + own[gene] + noise + (condition === "drug" ? responses[gene] : 0);
      });
      sheet.push([`${donor}_${condition}`, donor, condition]);
      columns.push(log2Means.map((mean) => rpois(1, { lambda: 2 ** mean, rng })[0]));
    }
  }
  write("samples.csv", [["sample", "donor", "condition"], ...sheet]);
  const rows = genes.map((name, gene) => [name, ...columns.map((column) => column[gene])]);
  write("counts.csv", [["gene", ...sheet.map(([sample]) => sample)], ...rows]);
}

/** 200 metabolites in the urine of 40 cases and 40 controls. The first six are higher in the cases. */
function writeUrine() {
  const levels = rnorm(200, { mean: 10, sd: 2, rng });
  const detectionLimit = 20;
  const rows = Array.from({ length: 80 }, (_, patient) => {
    const status = patient % 2 === 0 ? "control" : "case";
    const [dilution] = rnorm(1, { rng });
    const amounts = rnorm(levels.length, { mean: dilution, sd: 0.8, rng }).map((noise, metabolite) => {
      return 2 ** (levels[metabolite] + noise + (status === "case" && metabolite < 6 ? 0.8 : 0));
    });
    const measured = Array.from(amounts, (amount) => (amount < detectionLimit ? 0 : amount.toFixed(1)));
    return [`P${patient + 1}`, status, ...measured];
  });
  write("urine.csv", [["patient", "status", ...Array.from(levels, (_, at) => `M${at + 1}`)], ...rows]);
}

writeExpression();
writeUrine();
console.log(`Wrote counts.csv, samples.csv, pathways.gmt and urine.csv in ${folder}.`);
