// Which of a study's genes some gene sets hold.
import { countOf, type Diagnostic, EigengeneError, note, say, warning } from "../../core/index.js";
import { geneFinder } from "../../inference/index.js";
import { MOST_GROUPS } from "../markers/groups.js";
import type { View } from "../view.js";

type NamedSets = [name: string, genes: string[]][];

export interface FoundSet {
  name: string;
  genes: number[];
  /** How many of its genes the study does not list. */
  missing: number;
}

/** A gene's number by its name or id, whatever their letter case, or -1. One that some sample lacks is not found. */
export function geneLookup({ geneNames, geneIds, sharedGenes }: View): (name: string) => number {
  const [byName, byId] = [geneFinder(geneNames), geneFinder(geneIds)];
  return (name) => {
    const gene = byName(name) >= 0 ? byName(name) : byId(name);
    return sharedGenes?.[gene] === 0 ? -1 : gene;
  };
}

/** The sets that have a gene in the study. There is at least one. */
export function findSets(
  caller: string,
  view: View,
  sets: NamedSets,
): { found: FoundSet[]; diagnostics: Diagnostic[] } {
  if (sets.length > MOST_GROUPS) {
    const problem = `there are ${countOf(sets.length, "gene set")}, and at most ${countOf(MOST_GROUPS, "set")} can be taken at once.`;
    throw new EigengeneError("limit-exceeded", caller, problem, ["choose those that matter"]);
  }
  const find = geneLookup(view);
  const strangers = new Set<string>();
  const all = sets.map(([name, names]) => {
    const missing = new Set(names.filter((gene) => gene !== "" && find(gene) < 0));
    for (const gene of missing) strangers.add(gene);
    return { name, genes: [...new Set(names.map(find))].filter((gene) => gene >= 0), missing: missing.size };
  });
  const found = all.filter(({ genes }) => genes.length > 0);
  if (found.length === 0) {
    const problem = say`no gene of the sets is in the data, which have names such as ${{ names: view.geneNames.slice(0, 2) }}.`;
    throw new EigengeneError("degenerate-data", caller, problem, ["use sets with such names, for the same species"]);
  }
  const diagnostics: Diagnostic[] = [];
  if (strangers.size > 0) {
    const problem = say`The data lack ${countOf(strangers.size, "gene")} of the sets: ${{ genes: [...strangers] }}.`;
    diagnostics.push(note("genes-missing", problem));
  }
  const empty = all.filter(({ genes }) => genes.length === 0).map(({ name }) => name);
  if (empty.length > 0) {
    diagnostics.push(warning("sets-empty", say`Left out, with no gene in the data: ${{ sets: empty }}.`));
  }
  return { found, diagnostics };
}
