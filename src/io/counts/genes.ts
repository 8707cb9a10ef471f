// Which features of a file are the genes to read.
import { chooseOne, makeUnique } from "./names.js";

export const GENE_EXPRESSION = /gene[\s_]expression/i;

/** The features of a matrix. One whose type or genome is `""` goes with any. */
export interface Features {
  ids: string[];
  names: string[];
  types?: string[];
  genomes?: string[];
}

export interface Genes {
  geneNames: string[];
  geneIds: string[];
  /** Each feature's index among the genes, or -1 for one of another type or genome. */
  geneOfFeature: Int32Array;
}

/** The gene expression features of one genome. */
export function selectGenes(caller: string, { ids, names, types, genomes }: Features, genome?: string): Genes {
  const isGene = (feature: number): boolean => !types?.[feature] || GENE_EXPRESSION.test(types[feature]);
  let features = [...ids.keys()].filter(isGene);

  const prefixes = ids.map((id, feature) => genomePrefix(id, names[feature]));
  const found = new Set(features.map((feature) => prefixes[feature]));
  const isMixed = !found.has("") && found.size > 1;
  genomes ??= prefixes.map((prefix) => (isMixed ? prefix.replace(/_+$/, "") : ""));
  const named = features.map((feature) => genomes[feature]).filter(Boolean);
  const chosen = chooseOne(caller, "genome", genome, named.length > 0 ? named : [""]);
  features = features.filter((feature) => genomes[feature] === chosen || genomes[feature] === "");

  const geneOfFeature = new Int32Array(ids.length).fill(-1);
  for (const [gene, feature] of features.entries()) geneOfFeature[feature] = gene;
  const bare = (feature: number, text: string): string => (isMixed ? text.slice(prefixes[feature].length) : text);
  return {
    geneNames: makeUnique(features.map((feature) => bare(feature, names[feature] || ids[feature]))),
    geneIds: features.map((feature) => bare(feature, ids[feature])),
    geneOfFeature,
  };
}

/** With several genomes, Cell Ranger starts both the id and the name of each gene with its own, as in `mm10___Xkr4`. */
function genomePrefix(id: string, name: string): string {
  const prefix = /^.+?_+(?=ENS)/.exec(id)?.[0] ?? "";
  return name.startsWith(prefix) ? prefix : "";
}
