// With a reference of several genomes, Cell Ranger starts each gene's id and name with its own, padded with
// underscores to one length: `GRCh38_MT-CO1` and `virus__S`. Parse ends them with it.

/** More prefixes than this are parts of the genes' own names. */
const MOST_GENOMES = 16;

const BEFORE_ENSEMBL_ID = /^.+?_(?=ENS[A-Z]*G\d)/;

export interface Gene {
  /** Its index among all the features. */
  feature: number;
  id: string;
  name: string;
  genome: string;
}

/** The genes with their genomes, which are taken out of their ids and names. `stated` is what the file says. */
export function splitGenomes(genes: Gene[], stated?: string[]): Gene[] {
  const genomes = stated?.some(Boolean) ? stated : genomesFromPrefixes(genes);
  if (!genomes) return genes;
  const bare = genes.map(({ feature, id, name }, at) => {
    const genome = genomes[at];
    return { feature, id: withoutGenome(genome, id), name: withoutGenome(genome, name), genome };
  });
  // An aligner marks every gene of a genome. A mark on only some is a part of their names.
  const unmarked = new Set(bare.filter(({ name }, at) => name === genes[at].name).map(({ genome }) => genome));
  return bare.map((gene, at) => (unmarked.has(gene.genome) ? { ...genes[at], genome: gene.genome } : gene));
}

export function hasPrefixedEnsemblId({ id }: Gene): boolean {
  return BEFORE_ENSEMBL_ID.test(id);
}

function withoutGenome(genome: string, text: string): string {
  if (genome === "") return text;
  if (text.startsWith(`${genome}_`)) return text.slice(genome.length).replace(/^_+/, "");
  return text.endsWith(`_${genome}`) ? text.slice(0, -genome.length - 1) : text;
}

function genomesFromPrefixes(genes: Gene[]): string[] | undefined {
  const shared = ({ id, name }: Gene, pattern: RegExp): string => {
    const prefix = id.includes("_") ? (pattern.exec(id)?.[0] ?? "") : "";
    return name.startsWith(prefix) ? prefix : "";
  };
  const beforeEnsembl = genes.map((gene) => shared(gene, BEFORE_ENSEMBL_ID));
  const width = beforeEnsembl.find(Boolean)?.length;
  const padded = width ? new RegExp(`^.{${width - 1}}_`) : undefined;
  const prefixes = genes.map(
    (gene, at) => beforeEnsembl[at] || (padded && shared(gene, padded)) || shared(gene, /^[^_]+_+/),
  );
  const found = new Set(prefixes);
  if (found.size > MOST_GENOMES || (found.size === genes.length && genes.every(({ id, name }) => id === name))) {
    return undefined;
  }
  // Without Ensembl's ids to show where a prefix ends, it takes several, on every gene, and names that are not the ids.
  const isMarked = width || (found.size > 1 && !found.has("") && genes.some(({ id, name }) => id !== name));
  return isMarked ? prefixes.map((prefix) => prefix.replace(/_+$/, "")) : undefined;
}
