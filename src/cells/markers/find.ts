// Each group's marker genes, with the statistics of scanpy's `rank_genes_groups`.
import {
  type AsyncSteps,
  type Diagnostic,
  type Factor,
  type Matrix,
  say,
  warning,
  withNames,
  zeros,
} from "../../core/index.js";
import { orderOf } from "../../describe/index.js";
import { normalCdf } from "../../distributions/index.js";
import type { Context } from "../step.js";
import { keptIndices } from "../view.js";
import { comparePooled, type MarkerComparison, type Effect, strength } from "./effect.js";
import type { MarkerGroups } from "./groups.js";
import { rankGenes } from "./rank.js";
import { testReplicates, type GeneTests } from "./replicates.js";
import { compareWithinSamples } from "./within.js";

/** A data frame, with the same number of rows for each group in turn, and within a group the best marker first. */
export type MarkerTable = {
  /** The label, or the cluster's number as text. */
  group: string[];
  gene: string[];
  /**
   * The group's rank sum, in standard deviations above chance, and 0 for a gene that does not vary. Where samples are
   * compared, the normal score of that test's p-value, and 0 for a gene too weak to test.
   */
  score: Float64Array;
  /** The chance that a cell of the group has more of the gene than another cell has, with a tie counting half. */
  auc: Float64Array;
  /** Of `expm1` of the mean expression, the group's over the rest's, each plus 10⁻⁹, as in scanpy. */
  log2FoldChange: Float64Array;
  /** The share of the group's cells that express the gene, from 0 to 1. */
  share: Float64Array;
  /** The share of the other cells that express the gene. */
  shareRest: Float64Array;
  /**
   * Two-sided. Clusters come from the data that test them, so theirs rank genes, but do not show that a cluster is
   * real.
   */
  pValue: Float64Array;
  /** By Benjamini and Hochberg, over the kept genes, within each group. */
  pAdj: Float64Array;
  /** The logarithm of `pAdj`, which stays right where that is too small for a number, and so is 0. */
  log10PAdj: Float64Array;
};

export interface CellMarkers {
  kind: "cellMarkers";
  /** What the p-values compare: all `"cells"`, the cells `"withinSamples"`, or the sums of whole `"samples"`. */
  compared: "cells" | "withinSamples" | "samples";
  /** The labels that were compared. */
  groups: string[];
  /** How many cells each group has. */
  size: Int32Array;
  /** How many kept cells have no label. They take no part. */
  omitted: number;
  table: MarkerTable;
  /** Groups × the genes of the table: the mean of the log-normalised values. `plotMarkers` draws it. */
  meanExpression: Matrix;
  /** Groups × the genes of the table: the share of the cells that express the gene. */
  shareExpressing: Matrix;
}

/** A row of the table. */
interface Marker extends Effect {
  group: number;
  /** Among all the genes of the view. */
  gene: number;
  score: number;
  logPAdj: number;
}

/** How the groups are compared: among all cells, among those of each sample, or by these replicates. */
export type MarkerDesign = "cells" | "withinSamples" | Factor;

/** The `count` strongest markers of each group among the kept genes, or all of those if they are fewer. */
export async function* findMarkers(
  context: Context,
  groups: MarkerGroups,
  count: number,
  design: MarkerDesign,
): AsyncSteps<{ result: CellMarkers; diagnostics: Diagnostic[] }> {
  const { keptGenes, geneNames, cells } = groups.view;
  const tested = keptIndices(keptGenes);
  const { apart, ...comparison } =
    design === "withinSamples"
      ? yield* compareWithinSamples(context, groups)
      : { ...comparePooled(yield* rankGenes(context, groups.view, groups), groups), apart: [] };
  const lists: Marker[][] = [];
  for (const group of groups.names.keys()) {
    const ofReplicates = typeof design === "string" ? undefined : yield* testReplicates(context, groups, design, group);
    const { scores, logPAdj } = ofReplicates ?? testCells(comparison, tested, group);
    const effectAt = (at: number): Effect => comparison.effectOf(tested[at], group);
    const weaknesses = scores.map((score, at) => (ofReplicates ? -score : -strength(effectAt(at), groups.size[group])));
    const best = orderOf(weaknesses).order.subarray(0, count);
    lists.push(
      Array.from(best, (at) => ({ group, gene: tested[at], score: scores[at], logPAdj: logPAdj[at], ...effectAt(at) })),
    );
    yield { step: "select", done: group + 1, total: groups.names.length };
  }

  const markers = lists.flat();
  const listed = [...new Set(markers.map(({ gene }) => gene))];
  const profile = (totals: ArrayLike<number>): Matrix =>
    withNames(groupMeans(context.caller, totals, listed, groups.size), {
      rowNames: [...groups.names],
      colNames: listed.map((gene) => geneNames[gene]),
    });
  const result: CellMarkers = {
    kind: "cellMarkers",
    compared: typeof design === "string" ? design : "samples",
    groups: groups.names,
    size: groups.size,
    omitted: context.view().cells - cells,
    table: markerTable(markers, groups.names, geneNames),
    meanExpression: profile(comparison.sums),
    shareExpressing: profile(comparison.expressing),
  };
  if (apart.length === 0) return { result, diagnostics: [] };
  const problem = say`The groups ${{ groups: apart }} hardly share a sample with other cells, so their markers may only mark their samples.`;
  return { result, diagnostics: [warning("markers-across-samples", problem)] };
}

function testCells(comparison: MarkerComparison, tested: Int32Array, group: number): GeneTests {
  const scores = new Float64Array(tested).map((gene) => comparison.scoreOf(gene, group));
  return { scores, logPAdj: logFalseDiscoveryRates(scores) };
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

function markerTable(markers: Marker[], groupNames: string[], geneNames: string[]): MarkerTable {
  const column = (value: (marker: Marker) => number): Float64Array => Float64Array.from(markers, value);
  const pValue = column(({ score }) => 2 * normalCdf(-Math.abs(score)));
  return {
    group: markers.map(({ group }) => groupNames[group]),
    gene: markers.map(({ gene }) => geneNames[gene]),
    score: column(({ score }) => score),
    auc: column(({ auc }) => auc),
    log2FoldChange: column(({ log2FoldChange }) => log2FoldChange),
    share: column(({ share }) => share),
    shareRest: column(({ shareRest }) => shareRest),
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
