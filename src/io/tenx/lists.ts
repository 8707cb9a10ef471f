// The lists of barcodes and features that name a 10x matrix's columns and rows.
import { type AsyncSteps, countOf, say, set, show, showList } from "../../core/index.js";
import { type GeneChoice, type SelectedGenes, mayBeGene, selectGenes } from "../counts/genes.js";
import { COPY_AGAIN, invalidFile, offering, type Refusal, refusalOf, type SourceFile } from "../source/file.js";
import { readContent, type Reading } from "../source/content.js";
import { openText, type RowStream } from "../table/input/rows.js";

/** Cell Ranger writes tabs. The others are what R and spreadsheets leave, in the order in which they are trusted. */
const DELIMITERS = ["\t", ",", ";"];

/** Cell Ranger writes no heading. These are the ones that R and pandas put over the first column. */
const HEADING = /^(x|0|v1|id|index|(barcode|cell|gene|feature|ensembl)s?([-_. ]?(id|name|symbol|barcode)s?)?)$/i;

/** Id, name and type. Any further columns, which some features have and others lack, are not read. */
const MOST_COLUMNS = 3;

const LONGEST_LINE = 2 ** 20;

/** The columns of a list, as many as its first line has. */
export async function* readList(reading: Reading, file: SourceFile): AsyncSteps<string[][]> {
  const refusal = offering(refusalOf(reading.caller, file.name), []);
  const content = readContent(reading, file);
  try {
    const { batches } = await openText({ caller: reading.caller, content, refusal }, {}, findDelimiter);
    return yield* gatherColumns(batches, refusal);
  } finally {
    await content.return(undefined);
  }
}

async function* gatherColumns(batches: RowStream["batches"], refusal: Refusal): AsyncSteps<string[][]> {
  let columns: string[][] | undefined;
  for await (const batch of batches) {
    for (const { fields: row, extent, start, end } of batch) {
      if (end - start > LONGEST_LINE) {
        throw refusal(`has a line of more than ${countOf(LONGEST_LINE, "character")}. It must be a list.`);
      }
      if (extent === 0) continue;
      const width = Math.min(extent, MOST_COLUMNS);
      columns ??= Array.from({ length: width }, () => []);
      if (row.length < columns.length || width > columns.length) {
        const problem = `starts with ${countOf(columns.length, "column")}, but has ${width} in the line ${show(row.join(" "))}.`;
        throw refusal(`${problem} It must be whole, with no title and no row numbers.`);
      }
      for (let at = 0; at < columns.length; at++) columns[at].push(row[at].trim());
    }
    yield { step: "read", done: 0, total: 1 };
  }
  return columns ?? [[]];
}

function findDelimiter(text: string): string {
  const [firstLine] = text.trimStart().split("\n", 1);
  return DELIMITERS.find((delimiter) => firstLine.includes(delimiter)) ?? DELIMITERS[0];
}

/** A list without its heading, if it has one and is one line longer than it should be. */
export function withoutHeading(columns: string[][], length: number): string[][] {
  const hasHeading = columns[0].length === length + 1 && HEADING.test(columns[0][0]);
  return hasHeading ? columns.map((column) => column.slice(1)) : columns;
}

/** The gene expression features of one genome. The columns are id, name and type, as far as there are any. */
export function chooseGenes(caller: string, file: SourceFile, columns: string[][], choice: GeneChoice): SelectedGenes {
  const [ids, names = ids, types] = columns.length === 1 ? splitAtSpaces(columns[0]) : columns;
  if (types?.[0] && "Gene Expression".slice(0, -1).startsWith(types[types.length - 1])) {
    throw invalidFile(caller, file, "ends in the middle of a line.", COPY_AGAIN);
  }
  if (choice.featureType === undefined && types?.length > 0 && !types.some(mayBeGene)) {
    const problem = `has no "Gene Expression" in its third column, only ${showList([...new Set(types)])}.`;
    throw invalidFile(caller, file, problem, say`${set("featureType", "all")} to read every feature as a gene`);
  }
  return selectGenes(caller, { ids, names, types }, choice);
}

/** The columns of a list that has spaces for tabs. The type has a space of its own. */
function splitAtSpaces(lines: string[]): string[][] {
  const rows = lines.map((line) => /^(\S+)(?: +(\S+))?(?: +(.+))?$/.exec(line)?.slice(1) ?? [line]);
  const columns = [0, 1, 2].filter((column) => rows.every((row) => row[column] !== undefined));
  return columns.length > 1 ? columns.map((column) => rows.map((row) => row[column])) : [lines];
}
