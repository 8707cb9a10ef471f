// Which features of a file are the genes to read.
import { choose, countOf, type Diagnostic, fact, listSome, note, type Phrase, say, show } from "../../core/index.js";
import { type Gene, hasPrefixedEnsemblId, splitGenomes } from "./genomes.js";
import { chooseOne, makeUnique } from "./names.js";
import type { ReadCountsOptions } from "./request.js";

const ALL = "all";

const GENE_EXPRESSION = /gene[\s_.]expression|^GEX$/i;

/** What is known not to be a gene, for a file that does not say which features are. */
const OTHER_TYPE = /antibody|antigen|crispr|multiplexing|^(ADT|HTO|ATAC|peaks|protein|protein expression)$/i;

/** What tools write for a type or a genome that they do not know. */
const UNKNOWN = /^(NA|N\/A|NaN|None|null|unknown)?$/i;

/** The features of a matrix. One whose type or genome is `""` goes with any. */
export interface Features {
  ids: string[];
  names: string[];
  types?: string[];
  genomes?: string[];
  /** Whether a person has put them together, who may have kept the genes of a virus beside its host's on purpose. */
  isCurated?: boolean;
  /** Whether they were all written as genes, so that by default none is set aside or renamed. */
  isSelected?: boolean;
}

export type GeneChoice = Pick<ReadCountsOptions, "genome" | "featureType">;

export interface SelectedGenes {
  geneNames: string[];
  geneIds: string[];
  /** Each feature's index among the genes, or -1 for one of another type or genome. */
  geneOfFeature: Int32Array;
  /** What was set aside. */
  diagnostics: Diagnostic[];
}

/** Whether a feature of a 10x file with this type may be a gene. */
export function mayBeGene(type: string): boolean {
  return GENE_EXPRESSION.test(type) || UNKNOWN.test(type);
}

/** The types that are set aside. A file with nothing else is read as it is. */
function otherTypes(types: string[]): Set<string> {
  const found = [...new Set(types)];
  const namesGenes = found.some((type) => GENE_EXPRESSION.test(type));
  const others = found.filter((type) => (namesGenes ? type && !GENE_EXPRESSION.test(type) : OTHER_TYPE.test(type)));
  return new Set(others.length < found.length ? others : []);
}

/** The gene expression features of one genome, or the features of the type that is asked for. */
export function selectGenes(
  caller: string,
  features: Features,
  { genome, featureType }: GeneChoice = {},
): SelectedGenes {
  const { ids, names, types = [], isSelected } = features;
  const others = otherTypes(types);
  const isWanted = typeFilter(caller, types, others, featureType ?? (isSelected ? ALL : undefined));
  const wanted = ids
    .map((id, feature) => ({ feature, id, name: names[feature] || id, genome: "" }))
    .filter(({ feature }) => isWanted(types[feature]));
  // Antibodies and the like belong to no genome, whatever their names look like.
  const nonGenes = wanted.filter(({ feature }) => others.has(types[feature]));
  const listed = wanted.filter(({ feature }) => !others.has(types[feature]));

  const genes = withGenomes(features, listed, genome !== undefined);
  const genomes = genes.map((gene) => gene.genome).filter(Boolean);
  const chosen = chooseOne(caller, "genome", genome, genomes.length > 0 ? genomes : [""]);
  const kept = [...genes, ...nonGenes]
    .filter((gene) => gene.genome === chosen || gene.genome === "")
    .sort((a, b) => a.feature - b.feature);

  const geneOfFeature = new Int32Array(ids.length).fill(-1);
  for (const [gene, { feature }] of kept.entries()) geneOfFeature[feature] = gene;
  const typesAside = types.filter((type) => !isWanted(type));
  const typesUnasked = featureType === undefined ? nonGenes.map(({ feature }) => types[feature]) : [];
  const genomesAside = genomes.filter((other) => other !== chosen);
  const typeRemedy = say`${choose("featureType", [...new Set(typesAside), ALL])} to read them`;
  const notes = [
    typesAside.length > 0 &&
      note("features-set-aside", say`Set aside ${countByLabel(typesAside, "feature", "type")}.`, typeRemedy),
    typesUnasked.length > 0 &&
      note(
        "features-among-genes",
        say`The file keeps among its genes ${countByLabel(typesUnasked, "feature", "type")}.`,
        say`${choose("featureType", [...new Set(types)].filter(Boolean))} to read one type`,
      ),
    genomesAside.length > 0 &&
      note("genomes-set-aside", say`Set aside ${countByLabel(genomesAside, "gene", "genome")}.`),
  ];
  return {
    geneNames: makeUnique(kept.map(({ name }) => name)),
    geneIds: kept.map(({ id }) => id),
    geneOfFeature,
    diagnostics: notes.filter((found) => found !== false),
  };
}

function typeFilter(caller: string, types: string[], others: Set<string>, asked?: string): (type: string) => boolean {
  if (asked === undefined) return (type) => !others.has(type);
  if (asked.toLowerCase() === ALL) return () => true;
  const named = types.filter(Boolean);
  const chosen = chooseOne(caller, "featureType", asked, named.length > 0 ? [...named, ALL] : [""]).toLowerCase();
  return (type) => type.toLowerCase() === chosen;
}

function withGenomes({ genomes, isCurated, isSelected }: Features, genes: Gene[], isAsked: boolean): Gene[] {
  const isMeantTogether = isSelected || (isCurated && !genomes && !genes.every(hasPrefixedEnsemblId));
  if (isMeantTogether && !isAsked) return genes;
  return splitGenomes(genes, genomes && genes.map(({ feature }) => genomes[feature].replace(UNKNOWN, "")));
}

/** `labels` has the type or the genome of each. */
function countByLabel(labels: string[], noun: string, kind: string): Phrase {
  const counts = new Map<string, number>();
  for (const label of labels) counts.set(label, (counts.get(label) ?? 0) + 1);
  const parts = [...counts].map(([label, count]) => show(label) + (counts.size > 1 ? ` (${count})` : ""));
  return say`${fact("count", labels.length, countOf(labels.length, noun))} of another ${kind}: ${fact(`${kind}s`, [...counts.keys()], listSome(parts))}`;
}
