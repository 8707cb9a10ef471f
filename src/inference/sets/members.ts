// Which of the measured genes each gene set holds.
import {
  countOf,
  type Diagnosed,
  type Diagnostic,
  EigengeneError,
  fact,
  is,
  isFactor,
  isList,
  isMissing,
  isRecord,
  option,
  type Phrase,
  type Rules,
  say,
  show,
  showList,
  warning,
} from "../../core/index.js";

/** Symbols or ids. Entrez ids may be numbers. */
export type GeneNames = ArrayLike<string | number | null | undefined>;

/** The genes of each set, by its name. */
export type GeneSets = Readonly<Record<string, GeneNames>> | ReadonlyMap<string, GeneNames>;

export interface SetSizeOptions {
  /**
   * Sets with fewer genes in the data are left out. By default 1. About 5 to 15 leaves out those that a gene or two
   * would decide, and so lightens the adjustment.
   */
  minSize?: number;
  /**
   * Sets with more are left out. By default only a set of all the genes is. About 500 leaves out those too broad to
   * tell much, which are also the slowest in `gsea`.
   */
  maxSize?: number;
}

/** What both tests of gene sets give. Each list has an entry for each set that was tested, in the order of `sets`. */
export interface SetTests extends Diagnosed {
  set: string[];
  /** How many of the set's genes are in the data. */
  size: Int32Array;
  /** Benjamini and Hochberg's adjusted p-values, over all the sets that were tested. */
  pAdj: Float64Array;
  /** How many sets were left out for their size. */
  omitted: number;
}

export const SET_SIZE_OPTIONS = {
  minSize: is.integer({ min: 1 }).or(1),
  maxSize: is.numberOrInfinity({ min: 1 }).or(Infinity),
} satisfies Rules<SetSizeOptions>;

/** With less in common than this share of the shorter list, the names that match may do so by accident. */
const LEAST_MATCHED = 0.05;

/** Names as text, with "" for one that is missing. */
export function readGeneNames(caller: string, place: Phrase, names: unknown): string[] {
  if (isFactor(names)) return Array.from(names.codes, (code) => names.levels[code] ?? "");
  if (!isList(names) && !(names instanceof Set)) {
    const problem = say`${place} must be an array of the names of genes, but got ${show(names)}.`;
    throw new EigengeneError("invalid-argument", caller, problem);
  }
  return Array.from(names as ArrayLike<unknown>).map((name, index) => {
    if (typeof name === "string") return name.trim();
    if (isMissing(name)) return "";
    if (Number.isInteger(name)) return String(name);
    const problem = say`${place}[${{ index }}] is ${show(name)}, which cannot be the name of a gene.`;
    throw new EigengeneError("invalid-argument", caller, problem);
  });
}

export function readSets(caller: string, sets: unknown): [name: string, genes: string[]][] {
  if (!isRecord(sets)) {
    const problem = say`${option("sets")} must be an object with the genes of each set, but got ${show(sets)}.`;
    throw new EigengeneError("invalid-argument", caller, problem);
  }
  const entries: [unknown, unknown][] = sets instanceof Map ? [...sets] : Object.entries(sets);
  if (entries.length === 0) throw new EigengeneError("invalid-argument", caller, say`${option("sets")} is empty.`);
  return entries.map(([name, genes]) => [String(name), readGeneNames(caller, [`the set ${show(name)}`], genes)]);
}

/** A name without what databases differ in: the letter case, and the version of an Ensembl or RefSeq id. */
function geneStem(name: string): string {
  return name.toUpperCase().replace(/^(ENS[A-Z]*\d+|[NX][MRP]_\d+)\.\d+$/, "$1");
}

/** Finds a name's index among distinct `genes`, or -1. A name's stem will do where only one gene has it. */
export function geneFinder(genes: readonly string[]): (name: string) => number {
  const found = new Map<string, number>();
  for (let index = 0; index < genes.length; index++) found.set(genes[index], index);
  let byStem: Map<string, number> | undefined;
  return (name) => {
    let index = found.get(name);
    if (index === undefined) found.set(name, (index = (byStem ??= indexByStem(genes)).get(geneStem(name)) ?? -1));
    return index;
  };
}

function indexByStem(genes: readonly string[]): Map<string, number> {
  const byStem = new Map<string, number>();
  for (const [index, stem] of genes.map(geneStem).entries()) byStem.set(stem, byStem.has(stem) ? -1 : index);
  return byStem;
}

export interface Members {
  names: string[];
  /** Each set's indices among the genes, rising. */
  members: Int32Array[];
  /** How many sets are left out for their size. */
  omitted: number;
  diagnostics: Diagnostic[];
}

/** The sets of a fitting size, as indices of the distinct `genes`. */
export function findMembers(
  caller: string,
  genes: readonly string[],
  given: unknown,
  { minSize, maxSize }: Required<SetSizeOptions>,
  find = geneFinder(genes),
): Members {
  const sets = readSets(caller, given);
  const lastSet = new Int32Array(genes.length).fill(-1);
  const strangers = new Set<string>();
  const all = sets.map(([name, names], set) => {
    const members: number[] = [];
    for (const name of names) {
      const gene = find(name);
      if (gene < 0) strangers.add(name);
      if (gene < 0 || lastSet[gene] === set) continue;
      lastSet[gene] = set;
      members.push(gene);
    }
    return { name, members: new Int32Array(members).sort() };
  });

  const matched = lastSet.reduce((count, set) => count + Number(set >= 0), 0);
  const isStrange = matched <= LEAST_MATCHED * Math.min(genes.length, matched + strangers.size);
  const contrast = `The data have names such as ${showList(genes.slice(0, 2))}, and the sets ${showList([...strangers].slice(0, 2))}.`;
  const remedy = "use sets with the same kind of ids, for the same species";
  if (matched === 0) {
    throw new EigengeneError("degenerate-data", caller, `no gene of the sets is in the data. ${contrast}`, [remedy]);
  }
  const problem = say`The data and the sets have only ${fact("matched", matched, countOf(matched, "gene"))} in common. ${contrast}`;

  const largest = Math.min(maxSize, genes.length - 1);
  const kept = all.filter(({ members }) => members.length >= minSize && members.length <= largest);
  if (kept.length === 0) {
    const sizes = say`no set has from ${{ minSize }} to ${{ largest }} of the ${countOf(genes.length, "gene")}.`;
    const remedies = [say`lower ${option("minSize")}`, say`raise ${option("maxSize")}`, remedy];
    throw new EigengeneError("degenerate-data", caller, isStrange ? say`${sizes} ${problem}` : sizes, remedies);
  }
  return {
    names: kept.map(({ name }) => name),
    members: kept.map(({ members }) => members),
    omitted: all.length - kept.length,
    diagnostics: isStrange ? [warning("few-genes-matched", problem, remedy)] : [],
  };
}
