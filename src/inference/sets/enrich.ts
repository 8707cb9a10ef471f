// Over-representation of gene sets in a list of genes, by the hypergeometric distribution.
import {
  countOf,
  diagnosed,
  type Diagnostic,
  EigengeneError,
  fact,
  is,
  option,
  readOptions,
  type Rules,
  say,
  set,
  showList,
  warning,
} from "../../core/index.js";
import { hypergeometricCdf } from "../../distributions/index.js";
import { pAdjust } from "../multiple/p-adjust.js";
import {
  findMembers,
  geneFinder,
  type GeneNames,
  type GeneSets,
  readGeneNames,
  SET_SIZE_OPTIONS,
  type SetSizeOptions,
  type SetTests,
} from "./members.js";

export interface EnrichOptions extends SetSizeOptions {
  /**
   * The genes that could have been in the list: those that were tested. It has no default, since against the whole
   * genome any list from a tissue is rich in that tissue's sets.
   */
  universe: GeneNames;
}

export interface Enrichment extends SetTests {
  kind: "enrichment";
  /** How many of the set's genes are in the list. */
  overlap: Int32Array;
  /** The overlap of a random list, on average. */
  expected: Float64Array;
  /** The chance of so large an overlap, or a larger. */
  pValue: Float64Array;
  /** The genes of the overlap, in the order of the universe. */
  genes: string[][];
}

const OPTIONS = { universe: is.data().optional(), ...SET_SIZE_OPTIONS } satisfies Rules<EnrichOptions>;

const CALLER = "enrich";

/**
 * Tests each gene set for holding more of a list of genes than chance would give it, by the hypergeometric
 * distribution. Genes that are not in the `universe` are left out with a warning, and it is an error if most are not.
 * So it is if no gene of the sets is in the universe, or no set has a fitting size.
 *
 * @example
 * const universe = ["ACTB", "CD3D", "CD3E", "CD19", "FOS", "JUN", "LYZ", "MS4A1"];
 * enrich(["CD3D", "CD3E"], { tCell: ["CD3D", "CD3E"], bCell: ["CD19", "MS4A1"] }, { universe }).pValue
 */
export function enrich(genes: GeneNames, sets: GeneSets, options: EnrichOptions): Enrichment {
  const settings = readOptions(CALLER, options, OPTIONS);
  if (settings.universe === undefined) {
    const remedy = say`${set("universe")} to all the genes that were tested`;
    throw new EigengeneError("invalid-option", CALLER, "the genes that the list was drawn from are not known.", [
      remedy,
    ]);
  }
  const universe = distinct(readGeneNames(CALLER, option("universe"), settings.universe));
  const find = geneFinder(universe);
  const { isListed, diagnostics } = markListed(
    distinct(readGeneNames(CALLER, option("genes"), genes)),
    universe.length,
    find,
  );
  const listed = isListed.reduce((count, flag) => count + flag, 0);
  const { names, members, omitted, ...found } = findMembers(CALLER, universe, sets, settings, find);

  const shared = members.map((indices) => listedAmong(indices, isListed, universe));
  const size = Int32Array.from(members, ({ length }) => length);
  const overlap = Int32Array.from(shared, ({ length }) => length);
  const pValue = Float64Array.from(size, (inside, at) =>
    hypergeometricCdf(overlap[at] - 1, inside, universe.length - inside, listed, false),
  );
  return {
    kind: "enrichment",
    set: names,
    size,
    overlap,
    expected: Float64Array.from(size, (inside) => (inside * listed) / universe.length),
    pValue,
    pAdj: pAdjust(pValue, { method: "BH" }),
    genes: shared,
    omitted,
    ...diagnosed([...diagnostics, ...found.diagnostics]),
  };
}

function listedAmong(members: Int32Array, isListed: Uint8Array, universe: string[]): string[] {
  const listed: string[] = [];
  for (let i = 0; i < members.length; i++) {
    if (isListed[members[i]]) listed.push(universe[members[i]]);
  }
  return listed;
}

function distinct(names: string[]): string[] {
  return [...new Set(names)].filter(Boolean);
}

function markListed(
  genes: string[],
  count: number,
  find: (name: string) => number,
): { isListed: Uint8Array; diagnostics: Diagnostic[] } {
  const isListed = new Uint8Array(count);
  const outside: string[] = [];
  for (const gene of genes) {
    if (find(gene) < 0) outside.push(gene);
    else isListed[find(gene)] = 1;
  }
  if (outside.length === 0) return { isListed, diagnostics: [] };

  const lacked = fact("outside", outside, showList(outside, 5));
  const problem = say`${option("universe")} lacks ${outside.length} of the list's ${countOf(genes.length, "gene")}: ${lacked}.`;
  const remedy = say`${set("universe")} to all the genes that were tested, with the same kind of ids`;
  if (2 * outside.length > genes.length) throw new EigengeneError("invalid-argument", CALLER, problem, [remedy]);
  return { isListed, diagnostics: [warning("outside-universe", say`${problem} They are left out.`, remedy)] };
}
