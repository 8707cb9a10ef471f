import { readFileSync } from "node:fs";
import * as io from "../../build/lib/io.js";
import { columns, labels, series } from "../growth/inputs.js";
import * as e from "../library.js";
import { scratchFile } from "../native/r.js";

const ROWS = [20, 20_000];

const measurements = (n) => ({ id: labels(n, n), ...columns(n, 20) });
const csvFile = async (n) => ({ path: scratchFile("table.csv", await io.writeTable(measurements(n))) });

function marketFile(cells) {
  const entries = series(
    100 * cells,
    (i) => `${1 + 20 * (i % 100) + (i % 7)} ${1 + Math.floor(i / 100)} ${1 + (i % 3)}`,
  );
  const lines = ["%%MatrixMarket matrix coordinate integer general", `2000 ${cells} ${entries.length}`, ...entries];
  scratchFile("features.tsv", series(2000, (gene) => `ENSG${gene}\tG${gene}\tGene Expression\n`).join(""));
  scratchFile("barcodes.tsv", `${labels(cells, cells).join("\n")}\n`);
  return { path: scratchFile("matrix.mtx", `${lines.join("\n")}\n`) };
}

function setsFile(sets) {
  const lines = series(sets, (set) => [`set${set}`, "-", ...series(50, (i) => `G${set + 7 * i}`)].join("\t"));
  return { path: scratchFile("sets.gmt", `${lines.join("\n")}\n`) };
}

const READ = { key: (table) => e.sum(table.x0), rKey: "sum(result$x0)" };
const WRITTEN = {
  key: (_, { path }) => readFileSync(path, "utf8").split("\n").length - 1,
  rKey: "length(readLines(path))",
};

// prettier-ignore
export const CASES = [
  ["readTable", ROWS, csvFile, ({ path }) => io.readTable(path), "data.table::fread(path)", READ],
  ["readTable/base", ROWS, csvFile, ({ path }) => io.readTable(path), "read.csv(path)", READ],
  ["readMatrix", ROWS, csvFile, ({ path }) => io.readMatrix(path), "as.matrix(data.table::fread(path), rownames = 1)"],
  ["writeTable", ROWS, (n) => ({ data: measurements(n), path: scratchFile("written.csv") }), ({ data, path }) => io.writeTable(data, { path }), "data.table::fwrite(data, path)", WRITTEN],
  ["readCounts", [20, 5000], marketFile, ({ path }) => io.readCounts(path), "lapply(file.path(dirname(path), c('features.tsv', 'barcodes.tsv')), read.delim); as(Matrix::readMM(path), 'CsparseMatrix')", { key: ({ counts }) => counts.rows, rKey: "ncol(result)" }],
  ["readGeneSets", [10, 2000], setsFile, ({ path }) => io.readGeneSets(path), "lapply(strsplit(readLines(path), '\\t', fixed = TRUE), `[`, -(1:2))", { key: (sets) => Object.values(sets).flat().length, rKey: "sum(lengths(result))" }],
];

export const UNRACED = {
  "R has no such function": [
    ...["arrangeRows", "stackColumns", "withColumns", "withBaselines", "withSamples", "withoutSamples", "usualGroups"],
    ...["prepareClasses", "prepareExpression", "prepareObservations", "prepareOutcome", "prepareRanks"],
    ...["findSampleSheets", "readSamples", "readSheetNames"],
  ],
  "R has no one usual package for it": ["readAnnotations", "writeH5ad"],
};
