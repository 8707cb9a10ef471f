// Each group's marker genes, with the statistics of scanpy's `rank_genes_groups`.
import { type Matrix, type Steps, withNames, zeros } from "../../core/index.js";
import { orderOf } from "../../describe/index.js";
import { normalCdf } from "../../distributions/index.js";
import { withScopeSteps } from "../../engine/index.js";
import type { Filtered } from "../steps/filter.js";
import type { CellMarkers, MarkerTable } from "../types.js";
import type { Groups } from "./groups.js";
import { rankGenes, type Tallies } from "./rank.js";

/** scanpy's: it keeps the fold change finite for a gene that one side lacks. */
const PSEUDO_EXPRESSION = 1e-9;

/** A row of the table. */
interface Marker {
  group: number;
  /** Among all the genes of the source. */
  gene: number;
  score: number;
  auc: number;
  logPAdj: number;
}

/** The `count` kept genes of highest score in each group, or all of them if they are fewer. */
export function findMarkers(caller: string, filtered: Filtered, groups: Groups, count: number): Steps<CellMarkers> {
  const { keptGenes, data } = filtered;
  const tested = Int32Array.from(keptGenes.keys()).filter((gene) => keptGenes[gene]);
  return withScopeSteps(caller, function* (scope) {
    const tallies = yield* rankGenes(scope, filtered, groups);
    const lists: Marker[][] = [];
    for (const group of groups.names.keys()) {
      lists.push(topMarkers(tallies, tested, group, groups, count));
      yield { step: "select", done: group + 1, total: groups.names.length };
    }

    const markers = lists.flat();
    const listed = [...new Set(markers.map(({ gene }) => gene))];
    const profile = (totals: ArrayLike<number>): Matrix =>
      withNames(groupMeans(caller, totals, listed, groups.size), {
        rowNames: [...groups.names],
        colNames: listed.map((gene) => data.geneNames[gene]),
      });
    return {
      kind: "cellMarkers",
      groups: groups.names,
      size: groups.size,
      omitted: filtered.cells - groups.cells,
      table: tabulate(markers, tallies, groups, data.geneNames),
      meanExpression: profile(tallies.sums.view),
      shareExpressing: profile(tallies.expressing.view),
    };
  });
}

/** Under chance, a group's ranks are a sample of all the ranks, drawn without replacement. */
function scoresOf(tallies: Tallies, tested: Int32Array, group: number, { size, cells }: Groups): Float64Array {
  const [rankSums, squares] = [tallies.rankSums.view, tallies.squares.view];
  const weight = (size[group] * (cells - size[group])) / (cells * (cells - 1));
  return new Float64Array(tested).map((gene) =>
    squares[gene] > 0 ? rankSums[gene * size.length + group] / Math.sqrt(weight * squares[gene]) : 0,
  );
}

/**
 * The score chooses the genes, and the size of the effect orders them. Corrected for ties, a score is highest for genes
 * that other cells never express, however few of the group do, and those are not the genes that cell types go by.
 */
function topMarkers(tallies: Tallies, tested: Int32Array, group: number, groups: Groups, count: number): Marker[] {
  const { size, cells } = groups;
  const scores = scoresOf(tallies, tested, group, groups);
  const logPAdj = logFalseDiscoveryRates(scores);
  const rankSums = tallies.rankSums.view;
  const pairs = size[group] * (cells - size[group]);
  const best = orderOf(scores.map((score) => -score)).order.subarray(0, count);
  return Array.from(best, (at) => {
    const gene = tested[at];
    const auc = 0.5 + rankSums[gene * size.length + group] / pairs;
    return { group, gene, score: scores[at], auc, logPAdj: logPAdj[at] };
  }).sort((a, b) => b.auc - a.auc);
}

/** Benjamini and Hochberg's adjustment of two-sided normal scores. Good markers have p-values far below 1e-308. */
function logFalseDiscoveryRates(scores: Float64Array): Float64Array {
  const tests = scores.length;
  const { sorted, order } = orderOf(scores.map(Math.abs));
  const adjusted = new Float64Array(tests);
  for (let at = 0, least = 0; at < tests; at++) {
    least = Math.min(least, normalCdf(sorted[at], false, true) + Math.log((2 * tests) / (tests - at)));
    adjusted[order[at]] = least;
  }
  return adjusted;
}

function tabulate(
  markers: Marker[],
  tallies: Tallies,
  { names, size, cells }: Groups,
  geneNames: string[],
): MarkerTable {
  const [sums, expressing] = [tallies.sums.view, tallies.expressing.view];
  const inGroup = (totals: ArrayLike<number>, { gene, group }: Marker): number =>
    totals[gene * size.length + group] / size[group];
  const inRest = (totals: ArrayLike<number>, { gene, group }: Marker): number =>
    size.reduce((sum, _, other) => (other === group ? sum : sum + totals[gene * size.length + other]), 0) /
    (cells - size[group]);
  const log2Level = (mean: number): number => Math.log2(Math.expm1(mean) + PSEUDO_EXPRESSION);
  const column = (value: (marker: Marker) => number): Float64Array => Float64Array.from(markers, value);
  const pValue = column(({ score }) => 2 * normalCdf(-Math.abs(score)));
  return {
    group: markers.map(({ group }) => names[group]),
    gene: markers.map(({ gene }) => geneNames[gene]),
    score: column(({ score }) => score),
    auc: column(({ auc }) => auc),
    log2FoldChange: column((marker) => log2Level(inGroup(sums, marker)) - log2Level(inRest(sums, marker))),
    share: column((marker) => inGroup(expressing, marker)),
    shareRest: column((marker) => inRest(expressing, marker)),
    pValue,
    // The logarithm's rounding must not take it below the p-value.
    pAdj: pValue.map((p, row) => Math.max(p, Math.exp(markers[row].logPAdj))),
    log10PAdj: column(({ logPAdj }) => logPAdj * Math.LOG10E),
  };
}

/** Groups × genes, from a tally. */
function groupMeans(caller: string, totals: ArrayLike<number>, genes: number[], size: Int32Array): Matrix {
  const means = zeros(caller, size.length, genes.length);
  for (const [col, gene] of genes.entries()) {
    for (let group = 0; group < size.length; group++) {
      means.data[group * genes.length + col] = totals[gene * size.length + group] / size[group];
    }
  }
  return means;
}
