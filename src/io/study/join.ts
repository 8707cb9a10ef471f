// Several samples as one set of counts.
import {
  type Diagnostic,
  EigengeneError,
  type Factor,
  isFactor,
  type Label,
  type LabelList,
  note,
  pickEntries,
  readFactor,
  say,
  wordsOf,
} from "../../core/index.js";
import { asNumericColumn, asText, beside, type Columns, sourceName } from "../counts/annotations.js";
import type { PackedCounts } from "../counts/block.js";
import { joinNames, type PackedNames } from "../counts/cell-names.js";
import { checkAntibodies } from "./antibodies.js";
import { haveSameLabels } from "./columns.js";
import { matchGenes } from "./genes.js";
import type { CountSet, Part } from "./set.js";

export interface ReadSample extends Omit<PackedCounts, "cellNames"> {
  sample: string;
  cellNames: PackedNames;
}

/** A column of the samples with such a title would hide that of the cells. */
const OF_CELLS = ["barcode", "cluster"];

/** `described` has a row for each sample. Maps are left behind, since those of different samples have nothing in common. */
export function joinReadSamples(caller: string, read: ReadSample[], described: Columns = {}): CountSet {
  const { numbers, shared, diagnostics, ...genes } = matchGenes(caller, read);
  const cellNames = read.map((sample) => sample.cellNames).reduce(joinNames);
  const codes = new Int32Array(cellNames.length);
  let firstCell = 0;
  const parts = read.map(({ blocks, cellNames: own }, at): Part => {
    const isRenumbered = numbers[at].some((gene, column) => gene !== column);
    const part = { blocks, firstCell, ...(isRenumbered && { geneOfColumn: numbers[at] }) };
    codes.fill(at, firstCell, (firstCell += own.length));
    return part;
  });
  const samples: Factor = { kind: "factor", levels: read.map(({ sample }) => sample), codes };
  const renamings = OF_CELLS.filter((name) => Object.hasOwn(described, name)).map((column) => {
    const problem = say`The samples' column ${{ column }} is now ${{ name: sourceName(column, described) }}, since each cell has its own.`;
    return note("column-renamed", problem);
  });
  const ofSamples = Object.entries(described).map(([name, column]) => {
    const compact = column instanceof Float64Array ? column : readFactor(caller, name, column);
    return [
      OF_CELLS.includes(name) ? sourceName(name, described) : name,
      pickEntries(compact, codes) as LabelList,
    ] as const;
  });
  const listed: Columns = { sample: samples, ...Object.fromEntries(ofSamples) };
  const own = Object.entries(stackAnnotations(caller, read)).filter(
    ([name, column]) => !Object.hasOwn(listed, name) || !haveSameLabels(column, listed[name]),
  );
  for (const [column] of own.filter(([name]) => Object.hasOwn(listed, name))) {
    const problem = say`The files' own ${{ column }} differs from that of the study, and has _source after its title.`;
    renamings.push(note("column-renamed", problem));
  }
  const layers = new Set(read.map(({ layer }) => layer));
  return {
    ...genes,
    cellNames,
    parts,
    ...(shared.includes(0) && { sharedGenes: shared }),
    samples,
    sampleColumns: ofSamples.map(([name]) => name),
    cellData: beside(Object.fromEntries(own), listed),
    geneData: {},
    embeddings: {},
    ...(layers.size === 1 && { layer: read[0].layer, layers: read[0].layers }),
    logBase: commonBase(caller, read),
    diagnostics: [...readersDiagnostics(read), ...diagnostics, ...checkAntibodies(read), ...renamings],
  };
}

/** The samples' own annotations, one below another. Those that a sample lacks are missing in its cells. */
function stackAnnotations(caller: string, read: ReadSample[]): Columns {
  const names = [...new Set(read.flatMap(({ cellData }) => Object.keys(cellData)))];
  const stacked = names.map((name): [string, LabelList] => {
    const labels = read.flatMap(({ cellData, cellNames }): Label[] => {
      if (!Object.hasOwn(cellData, name)) return new Array<Label>(cellNames.length).fill(null);
      const column = cellData[name];
      return isFactor(column) ? asText(column).map((label) => label || null) : Array.from(column);
    });
    return [name, asNumericColumn(labels) ?? readFactor(caller, name, labels)];
  });
  return Object.fromEntries(stacked);
}

function commonBase(caller: string, read: ReadSample[]): number | undefined {
  const [first] = read;
  const other = read.find(({ logBase }) => logBase !== first.logBase);
  if (!other) return first.logBase;
  const problem = say`the samples ${{ samples: [first.sample, other.sample] }} state different bases for their logarithms.`;
  throw new EigengeneError("invalid-argument", caller, problem, ["use their counts"]);
}

/** What was said of all samples alike is said once, and anything else with the names of those it was said of. */
function readersDiagnostics(read: ReadSample[]): Diagnostic[] {
  const byWords = new Map<string, { diagnostic: Diagnostic; samples: string[] }>();
  for (const { sample, diagnostics = [] } of read) {
    for (const diagnostic of diagnostics) {
      const words = wordsOf(diagnostic.problem);
      byWords.set(words, { diagnostic, samples: [...(byWords.get(words)?.samples ?? []), sample] });
    }
  }
  return Array.from(byWords.values(), ({ diagnostic, samples }) =>
    samples.length === read.length
      ? diagnostic
      : { ...diagnostic, problem: say`In ${{ samples }}: ${diagnostic.problem}` },
  );
}
