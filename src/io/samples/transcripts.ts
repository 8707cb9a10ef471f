// Which gene each transcript is of.
import { type AsyncSteps, countOf, fact, say } from "../../core/index.js";
import { asText } from "../counts/annotations.js";
import type { Refusal } from "../source/file.js";
import type { Quantities } from "./formats.js";
import { type HeldFile, parseHeld } from "./held.js";

/** For each transcript its gene, where that is known. */
export type GenesOf = (string | undefined)[];

/** As Ensembl and RefSeq have them. In other ids, such as "2L52.1", what follows the point may tell genes apart. */
const VERSIONED = /^[A-Z_]+\d{5,}\.\d+$/;

/** So many rows show which column of a table has the transcripts. */
const ROWS_TRIED = 2000;

function withoutNumberedSuffix(id: string): string {
  return id.replace(/\.\d+$/, "");
}

/** GENCODE's sequences are named "transcript|gene|…". */
function firstPart(id: string): string {
  return id.includes("|") ? id.slice(0, id.indexOf("|")) : id;
}

/** The genes that the samples' files name themselves, as GENCODE's ids and RSEM's isoforms do. */
export function ownGenes(ids: string[], { annotations }: Quantities): GenesOf | undefined {
  if (Object.hasOwn(annotations, "gene_id")) return asText(annotations.gene_id);
  const genes = ids.map((id) => /^ENS[^|]+\|(ENS[^|]+)\|/.exec(id)?.[1]);
  // Spike-ins stand beside them, each as its own gene.
  return 2 * genes.filter(Boolean).length > ids.length ? genes.map((gene, at) => gene ?? ids[at]) : undefined;
}

/** Looks the transcripts up in a table, whose columns may come in any order, with or without a header. */
export async function* genesByTable(ids: string[], held: HeldFile): AsyncSteps<GenesOf> {
  const { refusal } = held.open();
  const { heading, columns, names } = yield* parseHeld(held, () => "text");
  // Among words a header cannot be told from a first row, and as a row it does no harm.
  const all = names.map((name, col) => [heading.titles[col], ...asText(columns[name])]);
  const known = new Set(ids.map((id) => withoutNumberedSuffix(firstPart(id))));
  const step = Math.ceil(all[0].length / ROWS_TRIED);
  const hits = all.map(
    (column) => column.filter((id, row) => row % step === 0 && known.has(withoutNumberedSuffix(firstPart(id)))).length,
  );
  const transcripts = all[hits.indexOf(Math.max(...hits))];
  const others = all.filter((column) => column !== transcripts && !isRowNumbers(column));
  const genes = others.find(([title]) => /gene/i.test(title)) ?? others.at(0);
  if (!genes) throw refusal("has only one column.", ["give it a column of transcripts and one of genes"]);

  const geneOf = geneFinder(transcripts, genes, refusal);
  const found = ids.map((id) => geneOf(id) ?? geneOf(firstPart(id)));
  const absent = ids.filter((_, at) => found[at] === undefined);
  if (2 * absent.length <= ids.length) return found;
  const share = say`${fact("unmatched", absent.length, absent.length.toLocaleString("en-US"))} of the samples' ${countOf(ids.length, "transcript")}`;
  throw refusal(
    say`lacks ${share}, such as ${{ transcript: absent[0] }}. Its own are like ${{ example: transcripts.at(-1) }}.`,
    ["make it from the annotation that the samples were quantified with"],
  );
}

/** What R's `write.csv` and pandas put first. */
function isRowNumbers([title, first, second]: string[]): boolean {
  return title === "" && Number(first) <= 1 && Number(second) === Number(first) + 1;
}

function geneFinder(transcripts: string[], genes: string[], refusal: Refusal): (id: string) => string | undefined {
  const exact = new Map<string, string>();
  /** By the id without its version. Where that could be of several genes, it has none. */
  const loose = new Map<string, string | undefined>();
  for (const [row, transcript] of transcripts.entries()) {
    const gene = genes[row];
    if (transcript === "" || gene === "") continue;
    const earlier = exact.get(transcript) ?? gene;
    if (earlier !== gene) {
      throw refusal(say`puts the transcript ${{ transcript }} in two genes, ${{ genes: [earlier, gene] }}.`, [
        "remove one of those lines",
      ]);
    }
    exact.set(transcript, gene);
    const stem = withoutNumberedSuffix(firstPart(transcript));
    loose.set(stem, loose.has(stem) && loose.get(stem) !== gene ? undefined : gene);
  }
  return (id) =>
    exact.get(id) ??
    exact.get(withoutNumberedSuffix(id)) ??
    loose.get(VERSIONED.test(id) ? withoutNumberedSuffix(id) : id);
}
