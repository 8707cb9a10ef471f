// The Broad Institute's Gene Matrix Transposed format: a line for each set, with its name, a description and its genes.
import { type AsyncSteps, readOptions, type Rules, runStepsAsync, say, SUPERVISION_OPTIONS } from "../core/index.js";
import { limitOf, offering } from "./source/file.js";
import type { Source } from "./source/locate.js";
import { onlyFile, type TableFile, withTableFile } from "./table/input/file.js";
import { Row } from "./table/input/row.js";
import { openRows } from "./table/input/rows.js";
import { READ_TABLE_OPTIONS, type ReadTableOptions, type TableSettings } from "./table/options.js";

export type ReadGeneSetsOptions = Pick<ReadTableOptions, "encoding" | "sheet" | "signal" | "onProgress">;

const OPTIONS = {
  encoding: READ_TABLE_OPTIONS.encoding,
  sheet: READ_TABLE_OPTIONS.sheet,
  ...SUPERVISION_OPTIONS,
} satisfies Rules<ReadGeneSetsOptions>;

/** All of MSigDB has 4 million. */
const MOST_ENTRIES = 30_000_000;

const LAYOUT = "give each set a line of its name, a description and its genes, with tabs between them";

/**
 * Reads a GMT file, gzipped or not, as the genes of each set by its name, like `fgsea::gmtPathways`. It may have been
 * saved again by a spreadsheet, or lack the descriptions. Repeated genes, Enrichr's weights and sets without genes are
 * left out. A name such as `Apoptosis%WikiPathways_20201010%WP254%Homo sapiens` becomes `Apoptosis (WP254)`.
 * It throws `invalid-file` where there is no set, or two different sets have one name.
 *
 * @example
 * const { stress } = await readGeneSets(new Blob(["stress\tEarly response\tFOS\tJUN\tEGR1\n"]));
 */
export async function readGeneSets(source: Source, options?: ReadGeneSetsOptions): Promise<Record<string, string[]>> {
  const caller = "readGeneSets";
  const settings = readOptions(caller, options, OPTIONS);
  const steps = withTableFile({ caller, signal: settings.signal }, onlyFile(caller, source), (file) =>
    parseSets({ ...file, refusal: offering(file.refusal, Object.keys(OPTIONS)) }, settings),
  );
  return runStepsAsync(caller, steps, settings);
}

async function* parseSets(file: TableFile, settings: TableSettings): AsyncSteps<Record<string, string[]>> {
  const rows = yield* readSetLines(file, settings);
  if (!rows.some(({ fields }) => fields.length > 2)) throw file.refusal("holds no gene set.", [LAYOUT]);

  const firstGene = hasDescriptions(rows) ? 2 : 1;
  const sets = new Map<string, { line: number; genes: string[] }>();
  for (const { line, fields } of rows) {
    const name = plainName(fields[0]);
    const genes = distinctGenes(fields, firstGene);
    // A title, or a set that has lost its genes.
    if (genes.length === 0) continue;
    if (name === "") throw file.refusal(say`has a set with no name at line ${{ line }}.`, [LAYOUT]);
    const earlier = sets.get(name);
    if (earlier && earlier.genes.toSorted().join("\t") !== genes.toSorted().join("\t")) {
      const problem = say`has two sets called ${{ name }}, at lines ${earlier.line} and ${{ line }}.`;
      throw file.refusal(problem, ["rename one", "put all the genes of a set on one line"]);
    }
    sets.set(name, { line, genes });
  }
  return Object.fromEntries(Array.from(sets, ([name, { genes }]) => [name, genes]));
}

/** WikiPathways and the Bader lab pack a set's source, its id and perhaps its species into its name. */
function plainName(field: string): string {
  const [, name, id] = /^([^%]+)%[A-Za-z][^%]*%([^%\s]+)(?:%[A-Z][a-z]+ [a-z ]+)?$/.exec(field) ?? [];
  if (name === undefined) return field;
  return id === name ? name : `${name} (${id})`;
}

function distinctGenes(fields: string[], first: number): string[] {
  const genes = new Set<string>();
  for (let at = first; at < fields.length; at++) {
    // Enrichr's files follow a gene with its weight.
    const gene = fields[at].includes(",") ? fields[at].replace(/,\d+\.\d+$/, "") : fields[at];
    if (gene) genes.add(gene);
  }
  return [...genes];
}

/** The lines that are no comments, without the empty fields that a spreadsheet ends them with. */
async function* readSetLines(file: TableFile, settings: TableSettings): AsyncSteps<Row[]> {
  // Lines of so many lengths give the usual guess nothing to go by.
  const [delimiter] = [",", ";"].sort((a, b) => file.head.split(b).length - file.head.split(a).length);
  const { batches } = await openRows(file, { ...settings, delimiter: file.head.includes("\t") ? "\t" : delimiter });
  const rows: Row[] = [];
  let entries = 0;
  for await (const batch of batches) {
    for (const row of batch) {
      const fields = row.fields.map((field) => field.trim());
      fields.length = fields.findLastIndex(Boolean) + 1;
      entries += fields.length;
      if (fields.length > 0 && !fields[0].startsWith("#")) rows.push(Row.of(row.line, fields));
    }
    if (entries > MOST_ENTRIES) {
      throw file.refusal(say`has more than ${limitOf(MOST_ENTRIES, "gene")}.`, ["split it"], "limit-exceeded");
    }
    yield { step: "read", done: 0, total: 1 };
  }
  return rows;
}

/** Files that are typed by hand often leave the descriptions out. Then the second field is a gene like the others. */
function hasDescriptions(rows: Row[]): boolean {
  const sets = rows.map(({ fields }) => fields).filter((fields) => fields.length > 2);
  const seconds = new Set(sets.map(([, second]) => second));
  if (seconds.has("")) return true;
  const startWithSymbols = sets.every(([name, second, third]) => second !== name && [second, third].every(isSymbol));
  if (startWithSymbols && 2 * seconds.size > sets.length) return false;
  // Entrez ids and the ids of pathways are both numbers, and some meet by chance.
  const words = new Set([...seconds].filter((second) => /[a-z]/i.test(second)));
  const genes = new Set<string>();
  for (const fields of sets) {
    for (let at = 2; at < fields.length; at++) if (words.has(fields[at])) genes.add(fields[at]);
  }
  return 2 * genes.size < seconds.size;
}

/** Such as "CD3D", "HLA-DRA" or "Cd8a", but neither a word nor the id of a pathway. */
function isSymbol(field: string): boolean {
  return /^(?!NA$|NULL$|NONE$|.*\d{4})([A-Z][A-Z\d-]{1,9}|[A-Z][a-z]{1,4}\d\w{0,3})$|^ENS[A-Z]*G\d+$/.test(field);
}
