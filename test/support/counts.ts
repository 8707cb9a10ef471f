// Count matrices, in memory and as files.
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { matrixOf, uniforms } from "./data.js";
import { temporaryFolder } from "./folders.js";

const SCRATCH = temporaryFolder();

/** Cells × genes counts, mostly zeros. Cell `i` is of type `i % types`, and each type has its own strong genes. */
export function randomCounts(cells, genes, { types = 3, density = 0.2, seed = 1 } = {}) {
  const uniform = uniforms(seed);
  const means = Array.from({ length: genes }, () => -density * Math.log(uniform()));
  return matrixOf(cells, genes, (cell, gene) => {
    const mean = gene % 10 === cell % types ? 1 + 8 * means[gene] : means[gene];
    return Math.floor(Math.log(uniform()) / Math.log(mean / (1 + mean)));
  });
}

/** The non-zero entries of cells × genes counts, as Cell Ranger lists them: `[gene, cell, count]`, from 1. */
export function listEntries({ cols, data }) {
  return Array.from(data).flatMap((count, at) => (count ? [[(at % cols) + 1, Math.floor(at / cols) + 1, count]] : []));
}

export function marketText(rows, cols, entries) {
  const lines = entries.map((entry) => `${entry.join(" ")}\n`).join("");
  return `%%MatrixMarket matrix coordinate real general\n%\n${rows} ${cols} ${entries.length}\n${lines}`;
}

/** The texts of a 10x folder, by file name. */
export function tenxFiles(counts, entries = listEntries(counts)) {
  const list = (length, line) => Array.from({ length }, (_, i) => `${line(i)}\n`).join("");
  return {
    "matrix.mtx": marketText(counts.cols, counts.rows, entries),
    "features.tsv": list(counts.cols, (gene) => `ENSG${gene}\tG${gene}\tGene Expression`),
    "barcodes.tsv": list(counts.rows, (cell) => `C${cell}-1`),
  };
}

/** A folder with these files, until the tests end. A text whose name ends in .gz is gzipped. */
export function writeFolder(files) {
  const folder = mkdtempSync(join(SCRATCH, "counts-"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(
      join(folder, name),
      name.endsWith(".gz") && typeof content === "string" ? gzipSync(content) : content,
    );
  }
  return folder;
}
