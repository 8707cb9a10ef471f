// From a table of tested genes, ours or another tool's, to what `gsea` and `enrich` take.
import {
  choose,
  type Column,
  countOf,
  type DataFrame,
  type Diagnostic,
  DISCOVERY_RATE,
  EigengeneError,
  fact,
  type Frame,
  is,
  isFactor,
  note,
  type Noted,
  noted,
  readFrame,
  readOptions,
  readVector,
  type Rules,
  say,
  showList,
} from "../../core/index.js";
import { columnNamed } from "../../describe/index.js";
import { normalQuantile } from "../../distributions/index.js";
import { geneFinder, type GeneSets, readGeneNames, readSets } from "../../inference/index.js";

export interface PrepareRanksOptions {
  /** The column that names the genes. By default, the one that has most in common with the sets. */
  gene?: string;
  /** The column to rank by. By default a signed statistic, or else the p-value's z-score with the sign of the change. */
  score?: string;
}

export interface PreparedRanks extends Noted {
  /** The genes that were tested, each once: the universe for `enrich`. */
  universe: string[];
  /** The ranking for `gsea`. Absent where the tests have no direction. */
  ranks?: { gene: string[]; score: Float64Array };
  /** The genes with an adjusted p-value under 0.05, for `enrich`. Absent where the table has no such column. */
  discoveries?: string[];
}

const OPTIONS = { gene: is.string().optional(), score: is.string().optional() } satisfies Rules<PrepareRanksOptions>;

const CALLER = "prepareRanks";

/** What this library, limma, edgeR, DESeq2, Seurat and scanpy call these columns, in letters and digits alone. */
const HEADINGS = {
  statistic: /^(stat(istic)?|[tz]|scores?)$/,
  change: /^(estimate|(avg)?log2?f(c|oldchanges?))$/,
  pValue: /^p(val(ue)?s?)?$/,
  pAdj: /^(padj(ust(ed)?)?|fdr|adjpval(ue)?|pvals?adj|qval(ue)?)$/,
};

const NAMES_GENES = /entrez|ncbi|^(gene)?[ _.]?(id)?$/i;

/**
 * Finds the genes' names and their scores in a table of tests from this library, limma, edgeR, DESeq2, Seurat or scanpy.
 * Genes whose score or adjusted p-value is missing were not tested, and are left out. A gene that has several rows gets
 * the mean of their scores. Throws if no column names the genes as the sets do, or if none is clearly the one to rank by.
 *
 * @example
 * const tests = { id: ["FOS", "JUN", "ACTB"], logFC: [2.1, 1.4, -0.1], PValue: [1e-5, 0.002, 0.8] };
 * prepareRanks(tests, { stress: ["FOS", "JUN"] }).ranks
 */
export function prepareRanks(table: DataFrame, sets: GeneSets, options?: PrepareRanksOptions): PreparedRanks {
  const settings = readOptions(CALLER, options, OPTIONS);
  const frame = readFrame(CALLER, "table", table);
  const notes: Diagnostic[] = [];
  const geneColumn = settings.gene ?? likeliestNames(frame, sets);
  const names = readGeneNames(CALLER, [geneColumn], columnNamed(CALLER, frame, geneColumn));
  const pAdj = numbersCalled(frame, HEADINGS.pAdj)?.values;
  const scores = scoresOf(frame, geneColumn, settings.score);
  if (!scores && !pAdj) {
    const others = [...frame.columns.keys()].filter((name) => name !== geneColumn);
    const remedy = others.length > 0 ? choose("score", others) : "add a column of the genes' statistics";
    throw new EigengeneError("invalid-option", CALLER, "no column is clearly the one to rank the genes by.", [remedy]);
  }

  const rowsOfGene = new Map<string, number[]>();
  const tested = [...names.keys()].filter((row) => !Number.isNaN(pAdj?.[row]) && !Number.isNaN(scores?.values[row]));
  const named = tested.filter((row) => names[row] !== "");
  for (const row of named) {
    const name = names[row];
    if (!rowsOfGene.has(name)) rowsOfGene.set(name, []);
    rowsOfGene.get(name)?.push(row);
  }
  const [universe, rows] = [[...rowsOfGene.keys()], [...rowsOfGene.values()]];
  const genes = fact("genes", universe.length, countOf(universe.length, "tested gene"));
  const unnamed = tested.length - named.length;
  const rest = unnamed > 0 ? `, which is empty for ${countOf(unnamed, "other")}` : "";
  notes.push(note("named-genes", say`The sets are matched to ${genes} by ${{ column: geneColumn }}${rest}.`));
  if (scores) notes.push(note("ranked-genes", `The genes are ranked by ${scores.name}.`));
  const repeated = universe.filter((_, gene) => rows[gene].length > 1);
  if (repeated.length > 0) {
    const some = fact("repeated", repeated.length, showList(repeated, 3));
    notes.push(note("repeated-genes", say`A gene with several rows counts once: ${some}.`));
  }

  const meanOf = (own: number[]): number => own.reduce((sum, row) => sum + (scores?.values[row] ?? 0), 0) / own.length;
  return {
    universe,
    ...(scores && { ranks: { gene: universe, score: Float64Array.from(rows, meanOf) } }),
    ...(pAdj && { discoveries: universe.filter((_, gene) => rows[gene].some((row) => pAdj[row] < DISCOVERY_RATE)) }),
    ...noted(notes),
  };
}

function likeliestNames({ columns }: Frame, sets: unknown): string {
  const known = [...new Set(readSets(CALLER, sets).flatMap(([, genes]) => genes))];
  const find = geneFinder(known);
  let [best, most] = ["", 0];
  for (const [place, [name, column]] of [...columns].entries()) {
    // Entrez ids are numbers, but so are lengths and counts, and thousands of those would match by chance.
    if (place > 0 && isNumeric(column) && !NAMES_GENES.test(name)) continue;
    const entries = isFactor(column) ? column.levels : Array.from(column);
    const distinct = new Set(entries.filter((entry) => typeof entry === "string" || Number.isInteger(entry)));
    const shared = [...distinct].filter((entry) => find(String(entry).trim()) >= 0).length;
    if (shared > most) [best, most] = [name, shared];
  }
  if (most > 0) return best;
  const problem = `no column names the genes as the sets do, such as ${showList(known.slice(0, 3))}.`;
  const remedies = ["use sets with the same kind of ids, for the same species", "add a column with those names"];
  throw new EigengeneError("degenerate-data", CALLER, problem, remedies);
}

interface Named {
  name: string;
  values: Float64Array;
}

function isNumeric(column: Column): boolean {
  return !isFactor(column) && Array.from(column).every((entry) => typeof (entry ?? 0) === "number");
}

function numbersCalled({ columns }: Frame, heading: RegExp): Named | undefined {
  for (const [name, column] of columns) {
    if (!heading.test(name.toLowerCase().replace(/[^a-z\d]/g, "")) || !isNumeric(column)) continue;
    return { name, values: readVector(CALLER, name, column) };
  }
  return undefined;
}

function scoresOf(frame: Frame, geneColumn: string, given?: string): Named | undefined {
  const read = (name: string): Named => ({ name, values: readVector(CALLER, name, columnNamed(CALLER, frame, name)) });
  if (given !== undefined) return read(given);
  // The estimate beside the test of a whole term is only that of its last coefficient.
  if (frame.columns.has("testedDf")) return undefined;
  const [statistic, change, pValue] = [HEADINGS.statistic, HEADINGS.change, HEADINGS.pValue].map((heading) =>
    numbersCalled(frame, heading),
  );
  // F and the likelihood ratio are called statistics too, but have no sign.
  if (statistic?.values.some((value) => value < 0)) return statistic;
  if (pValue && change?.values.some(Number.isFinite)) {
    const sizes = pValue.values.map((p) => normalQuantile(Math.max(p, 1e-300) / 2, false));
    const values = sizes.map((size, row) => Math.sign(change.values[row]) * size);
    return { name: `the z-score of ${pValue.name}, with the sign of ${change.name}`, values };
  }
  const others = [...frame.columns].filter(([name, column]) => name !== geneColumn && isNumeric(column));
  return others.length === 1 && !pValue && !numbersCalled(frame, HEADINGS.pAdj) ? read(others[0][0]) : undefined;
}
