// Cells of one sample are no replicates of its condition: with them as such, any two sets of samples differ in a thousand
// genes (Squair et al. 2021, "Confronting false discoveries in single-cell differential expression"). So where the groups are
// sets of samples, the samples are what is tested.
import {
  type AsyncSteps,
  countOf,
  countsOf,
  EigengeneError,
  type Factor,
  option,
  readFactor,
  say,
  set,
} from "../../core/index.js";
import { normalQuantile } from "../../distributions/index.js";
import { isConstantWithin, withUsedLevels } from "../../io/index.js";
import { readSampleDesign } from "../questions/design.js";
import { oneGroup } from "../questions/groups.js";
import { comparePseudobulks } from "../questions/pseudobulk.js";
import type { Context } from "../step.js";
import { sampleCodes } from "../samples.js";
import { keptGenesOf, keptIndices } from "../view.js";
import type { MarkerGroups } from "./groups.js";

/** How the title of a column that names replicates ends. `library_size` and `donor_sex` only describe them. */
const REPLICATE =
  /(sample|donor|patient|subject|individual|mouse|animal|replicate|library|orig\.ident)[._ -]?(id|uuid|name|no|number|code|label)?s?$/i;

/** Words in the title of one that describes whole samples. The short ones are also within `pseudotime` and `estimated`. */
const CONDITION =
  /condition|treat|genotype|disease|diagnos|drug|gender|(^|[^a-z])(stim|dose|sex|time)|^(group|status|age|day|batch)$/i;

export const RANK_BY_CELLS = say`${set("withinSamples", false)} to rank the genes by the cells, whose p-values then prove nothing`;

function isCondition(title: string): boolean {
  return CONDITION.test(title.replace(/([a-z])([A-Z])/g, "$1 $2"));
}

/** The replicate of each cell that has a label, where the groups are of samples and not of cells. `column` is their title. */
export function replicatesOf(context: Context, subject: string, groups: MarkerGroups, column = ""): Factor | undefined {
  const { view, groupOfCell } = groups;
  const rows = keptIndices(view.keptCells, context.view().keptCells);
  const others = context.columnNames().filter((name) => name !== column && REPLICATE.test(name));
  const candidates = [
    ...(view.samples ? [withUsedLevels({ ...view.samples, codes: sampleCodes(view) })] : []),
    ...others.map((name) => withUsedLevels(readFactor(context.caller, name, context.column(name)), rows)),
  ].filter(({ levels, codes }) => levels.length > 1 && 2 * levels.length < codes.length && !codes.includes(-1));

  const nested = candidates.find((candidate) => isConstantWithin(groupOfCell, candidate));
  if (!nested && !isCondition(column)) return undefined;
  const replicates = nested ?? (candidates.length > 0 ? crossedReplicates(candidates[0], groups) : undefined);
  const groupOfReplicate = new Int32Array(replicates?.levels.length ?? 0);
  for (const [cell, code] of replicates?.codes.entries() ?? []) groupOfReplicate[code] = groupOfCell[cell];
  const counts = countsOf(groupOfReplicate, groups.names.length);
  const lone = counts.findIndex((count) => count < 2);
  if (lone < 0) return replicates;

  const lack = replicates
    ? say`${{ group: groups.names[lone] }} has only ${countOf(counts[lone], "sample")}`
    : "the samples are not known";
  const problem = say`${option(subject)} describes samples and not cells, so it takes several samples in each group to test it. But ${lack}.`;
  throw new EigengeneError("degenerate-data", context.caller, problem, [
    say`${set("samplesBy")} to the annotation that tells the samples apart`,
    RANK_BY_CELLS,
  ]);
}

/** Each donor's cells of each condition. */
function crossedReplicates({ levels, codes }: Factor, { names, groupOfCell }: MarkerGroups): Factor {
  return withUsedLevels({
    kind: "factor",
    levels: levels.flatMap((level) => names.map((name) => `${level} ${name}`)),
    codes: codes.map((code, cell) => code * names.length + groupOfCell[cell]),
  });
}

export interface GeneTests {
  /** For each of the tested genes: the normal score with the same p-value, and the logarithm of the adjusted one. */
  scores: Float64Array;
  logPAdj: Float64Array;
}

/** Tests a group's replicates against all the others, by the sums of their counts. A gene too weak to test scores 0. */
export async function* testReplicates(
  context: Context,
  groups: MarkerGroups,
  replicates: Factor,
  group: number,
): AsyncSteps<GeneTests> {
  const codes = new Int32Array(groups.view.keptCells.length);
  for (const [row, cell] of keptIndices(groups.view.keptCells).entries()) codes[cell] = replicates.codes[row];
  const view = { ...groups.view, samples: { ...replicates, codes } };
  const side: Factor = {
    kind: "factor",
    levels: ["rest", "group"],
    codes: groups.groupOfCell.map((own) => Number(own === group)),
  };
  const ofReplicates: Context = { ...context, view: () => view, column: () => side };
  const design = readSampleDesign(ofReplicates, "~ side", { contrast: ["side", "group", "rest"] });
  const { table } = yield* comparePseudobulks(ofReplicates, design, oneGroup(ofReplicates), 1);

  const rowOf = new Map(table.feature.map((name, row) => [name, row]));
  const genes = keptGenesOf(view);
  const tests = { scores: new Float64Array(genes.length), logPAdj: new Float64Array(genes.length) };
  for (const [at, gene] of genes.entries()) {
    const row = rowOf.get(view.geneNames[gene]);
    if (row === undefined || Number.isNaN(table.pAdj[row])) continue;
    const [pValue, pAdj] = [table.pValue[row], table.pAdj[row]].map((p) => Math.max(p, 1e-300));
    tests.scores[at] = Math.sign(table.estimate[row]) * normalQuantile(pValue / 2, false);
    tests.logPAdj[at] = Math.log(pAdj);
  }
  return tests;
}
