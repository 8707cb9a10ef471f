// One list of genes for samples whose own lists differ.
import { countOf, type Diagnostic, EigengeneError, fact, note, say, warning } from "../../core/index.js";
import type { CountNames } from "../counts/block.js";
import { makeUnique } from "../counts/names.js";

export type Listed = Pick<CountNames, "geneNames" | "geneIds"> & { sample: string };

export interface MatchedGenes extends Pick<CountNames, "geneNames" | "geneIds"> {
  /** For each sample, the number of each of its genes. */
  numbers: Int32Array[];
  /** 1 for each gene that all samples list. */
  shared: Uint8Array;
  diagnostics: Diagnostic[];
}

/** Where fewer of the shortest list's genes are in all lists, the lists are of other species or other kinds of id. */
const LEAST_SHARED = 0.1;

/** Losing more than this share of the longest list is worth a warning. */
const NOTABLE_LOSS = 0.2;

/** Ensembl's version of a gene changes from one annotation to the next. */
function withoutVersion(id: string): string {
  return id.replace(/^(ENS[A-Z]*G\d+)\.\d+$/, "$1");
}

/** Matches genes by id or, where some samples have no ids or other ones, by name. */
export function matchGenes(caller: string, samples: Listed[]): MatchedGenes {
  const lengths = samples.map(({ geneIds }) => geneIds.length);
  const [shortest, longest] = [Math.min(...lengths), Math.max(...lengths)];
  const byId = matchBy(samples, ({ geneIds }) => makeUnique(geneIds.map(withoutVersion)));
  const byName = 2 * byId.count < shortest ? matchBy(samples, ({ geneNames }) => geneNames) : byId;
  const { count, ...matched } = byName.count > byId.count ? byName : byId;
  const lost = matched.shared.length - count;
  const diagnostics = byName.count > byId.count ? [note("genes-by-name", BY_NAME)] : [];
  if (lost === 0) return { ...matched, diagnostics };

  const { sample, lacks } = oddestOf(samples, matched.numbers, matched.shared.length);
  if (count < LEAST_SHARED * shortest) {
    const example = (odd: boolean): string | undefined =>
      samples.find((other) => (other.sample === sample) === odd)?.geneIds[0];
    const problem = say`the samples have only ${fact("shared", count, countOf(count, "gene"))} in common. The sample ${{ sample }} has ids such as ${{ id: example(true) }}, and others have ${{ otherId: example(false) }}.`;
    throw new EigengeneError("shape-mismatch", caller, problem, ["count all against one genome", "leave that one out"]);
  }
  const kept = say`Kept the ${fact("shared", count, countOf(count, "gene"))} that all samples list`;
  const loss = say`left out ${fact("lost", lost, lost.toLocaleString("en-US"))} that some lack`;
  const problem = say`${kept}, and ${loss}. The sample ${{ sample }} lacks ${countOf(lacks, "gene")} that most others have.`;
  const tell = count < (1 - NOTABLE_LOSS) * longest ? warning : note;
  diagnostics.push(tell("genes-not-shared", lacks > 0 ? problem : say`${kept}, and ${loss}.`));
  return { ...matched, diagnostics };
}

const BY_NAME = "The samples have different kinds of gene ids, so their genes were matched by name.";

function matchBy(
  samples: Listed[],
  keysOf: (sample: Listed) => string[],
): Omit<MatchedGenes, "diagnostics"> & { count: number } {
  const numberOf = new Map<string, number>();
  const geneNames: string[] = [];
  const geneIds: string[] = [];
  const numbers = samples.map((sample) =>
    Int32Array.from(keysOf(sample), (key, column) => {
      const gene = numberOf.get(key) ?? numberOf.size;
      numberOf.set(key, gene);
      // A sample that has only one of the two repeats it as the other.
      if (geneIds[gene] === geneNames[gene]) {
        [geneIds[gene], geneNames[gene]] = [sample.geneIds[column], sample.geneNames[column]];
      }
      return gene;
    }),
  );
  const shared = Uint8Array.from(listings(numbers, numberOf.size), (count) => Number(count === samples.length));
  const count = shared.reduce((sum, isShared) => sum + isShared, 0);
  return { geneNames: makeUnique(geneNames), geneIds, numbers, shared, count };
}

/** How many samples list each gene. */
function listings(numbers: Int32Array[], genes: number): Int32Array {
  const counts = new Int32Array(genes);
  for (const own of numbers) for (const gene of own) counts[gene]++;
  return counts;
}

/** The sample that lacks the most of those genes that at least half of all have. */
function oddestOf(samples: Listed[], numbers: Int32Array[], genes: number): { sample: string; lacks: number } {
  const isCommon = listings(numbers, genes).map((count) => Number(2 * count >= samples.length));
  const common = isCommon.reduce((sum, flag) => sum + flag, 0);
  const lacking = numbers.map((own) => common - own.reduce((sum, gene) => sum + isCommon[gene], 0));
  const lacks = Math.max(...lacking);
  return { sample: samples[lacking.lastIndexOf(lacks)].sample, lacks };
}
