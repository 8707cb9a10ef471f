// The cells and genes of a matrix, from the lists that each aligner puts beside it.
import { type AsyncSteps, countOf, note } from "../../core/index.js";
import { type Columns, findText } from "../counts/annotations.js";
import { type GeneChoice, type SelectedGenes, selectGenes } from "../counts/genes.js";
import type { Reading } from "../source/content.js";
import { invalidFile, offering, type SourceFile } from "../source/file.js";
import { withTableFile } from "../table/input/file.js";
import { parseFrame } from "../table/parse.js";
import { chooseGenes, readList, withoutHeading } from "../tenx/lists.js";
import type { MatrixFiles } from "./layouts.js";

/** The lists of a matrix. Only its size can show whether they have headings. */
export type NameLists = (cells: number, features: number) => ListedNames;

export interface ListedNames {
  cellNames: string[];
  cellData: Columns;
  features: number;
  chooseGenes(choice: GeneChoice): SelectedGenes;
}

export async function* readLists(reading: Reading, files: MatrixFiles): AsyncSteps<NameLists> {
  if (files.layout.maker === "Parse") return yield* readParseTables(reading, files);
  const { caller } = reading;
  const featureList = yield* readList(reading, files.features);
  const barcodeList = yield* readList(reading, files.barcodes);
  if (files.symbols) {
    const [symbols] = yield* readList(reading, files.symbols);
    if (symbols.length !== featureList[0].length) {
      const problem = `lists ${countOf(symbols.length, "name")}, but ${files.features.name} has ${featureList[0].length}.`;
      throw invalidFile(caller, files.symbols, `${problem} The files must be whole and from one run.`);
    }
    featureList[1] = symbols;
  }
  return (cells, features) => {
    const columns = withoutHeading(featureList, features);
    const isBySplicing = files.layout.maker === "alevin-fry" && isSplitBySplicing(columns[0]);
    return {
      cellNames: withoutHeading(barcodeList, cells)[0],
      cellData: {},
      features: columns[0].length,
      chooseGenes: (choice) =>
        isBySplicing
          ? sumOverSplicing(caller, columns[0], choice)
          : chooseGenes(caller, files.features, columns, choice),
    };
  };
}

/** In its USA mode, alevin-fry lists all the genes three times: spliced, then unspliced, then ambiguous. */
function isSplitBySplicing(ids: string[]): boolean {
  const genes = ids.length / 3;
  return ids.every((id, at) => id === ids[at % genes] + ["", "-U", "-A"][Math.floor(at / genes)]);
}

function sumOverSplicing(caller: string, features: string[], choice: GeneChoice): SelectedGenes {
  const ids = features.slice(0, features.length / 3);
  const genes = selectGenes(caller, { ids, names: ids }, choice);
  return {
    ...genes,
    geneOfFeature: Int32Array.from(features, (_, feature) => genes.geneOfFeature[feature % ids.length]),
    diagnostics: [
      ...genes.diagnostics,
      note("splicing-summed", "Summed each gene's spliced, unspliced and ambiguous counts."),
    ],
  };
}

async function* readParseTables(reading: Reading, files: MatrixFiles): AsyncSteps<NameLists> {
  const genes = yield* readParseTable(reading, files.features, true);
  const cells = yield* readParseTable(reading, files.barcodes, false);
  const [ids, cellNames] = [findText(genes, "gene_id"), findText(cells, "bc_wells")];
  if (!ids || !cellNames) {
    const [file, column] = ids ? [files.barcodes, "bc_wells"] : [files.features, "gene_id"];
    throw invalidFile(reading.caller, file, `has no column ${column}. It must have the header that Parse wrote.`);
  }
  const cellData = Object.fromEntries(Object.entries(cells).filter(([title]) => !isBarcodes(title)));
  const names = findText(genes, "gene_name") ?? ids;
  const features = { ids: ids.map((id, gene) => id || names[gene]), names, genomes: findText(genes, "genome") };
  return () => ({
    cellNames,
    cellData,
    features: ids.length,
    chooseGenes: (choice) => selectGenes(reading.caller, features, choice),
  });
}

function isBarcodes(title: string): boolean {
  return title.toLowerCase() === "bc_wells";
}

function readParseTable(reading: Reading, file: SourceFile, isText: boolean): AsyncSteps<Columns> {
  return withTableFile(reading, file, async function* (opened) {
    const typeOf = (title: string): "text" | undefined => (isText || isBarcodes(title) ? "text" : undefined);
    const table = { ...opened, refusal: offering(opened.refusal, []) };
    return (yield* parseFrame(table, { header: true }, typeOf)).frame;
  });
}
