// Anybody may have written a record, and kernels check no bounds. So all that a later step would trust is checked here.
import { findNonFinite, isFactor, isRecord } from "../../core/index.js";
import { UnsoundRecord } from "../../io/index.js";
import type { CellMarkers } from "../markers/find.js";
import type { FilterResult } from "../quality/result.js";
import { RECIPES } from "../recipes.js";
import type { CellClusters } from "../steps/cluster.js";
import { STEP_LIST, STEPS } from "../steps/index.js";
import type { CellPca } from "../steps/pca.js";
import {
  areColumns,
  areDiagnostics,
  areNeighbors,
  areStrings,
  isAnyMatrix,
  isGraph,
  isOfEach,
  isSoundWithin,
} from "./forms.js";
import { CHOICES, type SavedStudy } from "./record.js";

/** What the file has. */
interface Extent {
  cells: number;
  geneNames: string[];
}

function demand(condition: unknown, part: string): asserts condition {
  if (!condition) throw new UnsoundRecord(part);
}

/** It throws an `UnsoundRecord` at the first fault. */
export function checkRecord(data: unknown, extent: Extent): SavedStudy {
  demand(isRecord(data) && isSoundWithin(data), "data");
  const { source, recipe, choices, isScreened, logged, targetSum, steps } = data;
  demand(typeof recipe === "string" && Object.hasOwn(RECIPES, recipe), "recipe");
  const isChoice = ([name, value]: [string, unknown]): boolean =>
    CHOICES.includes(name) && ["boolean", "string"].includes(typeof value);
  demand(isRecord(choices) && Object.entries(choices).every(isChoice), "choices");
  demand(typeof isScreened === "boolean" && typeof logged === "boolean", "data");
  demand(typeof targetSum === "number" && STEPS.filter.options.targetSum.rule.accept(targetSum), "targetSum");
  checkSource(source, extent);
  demand(Array.isArray(steps), "steps");
  const taken = new Map<string, unknown>();
  for (const step of steps) checkStep(step, extent, taken);

  const saved = data as unknown as SavedStudy;
  const revisions = saved.steps.flatMap(({ revises = {} }) => Object.entries(revises));
  for (const [name, result] of new Map([...taken, ...revisions])) {
    demand(taken.has(name) && (FITS.get(name)?.(Object(result) as never, extent) ?? true), `the result of ${name}`);
  }
  const graph = saved.steps.find(({ step }) => step === "neighbors")?.named.graphs.neighbors;
  demand(graph?.k === (taken.get("neighbors") as { k?: unknown } | undefined)?.k, "the graph of neighbors");
  return saved;
}

function areAnnotations(value: unknown, { cells, geneNames }: Extent): value is Record<string, unknown> {
  return (
    isRecord(value) &&
    areColumns(value.cellData, cells) &&
    areColumns(value.geneData, geneNames.length) &&
    isOfEach(value.embeddings, (matrix) => isAnyMatrix(matrix) && matrix.rows === cells)
  );
}

function checkSource(source: unknown, extent: Extent): void {
  demand(areAnnotations(source, extent), "source");
  const { cellNames, cellData, samples, sampleColumns = [], logBase, diagnostics } = source;
  demand(cellNames === undefined || (areStrings(cellNames) && cellNames.length === extent.cells), "cellNames");
  const areSamples = isFactor(samples) && samples.codes.length === extent.cells && !samples.codes.includes(-1);
  demand(samples === undefined || (areSamples && new Set(samples.codes).size === samples.levels.length), "samples");
  demand(
    areStrings(sampleColumns) && sampleColumns.every((name) => Object.hasOwn(cellData as object, name)),
    "sampleColumns",
  );
  demand(logBase === undefined || (typeof logBase === "number" && logBase > 1 && logBase < Infinity), "logBase");
  demand(areDiagnostics(diagnostics), "diagnostics");
}

function checkStep(saved: unknown, extent: Extent, taken: Map<string, unknown>): void {
  demand(isRecord(saved), "steps");
  const { settings, inputs, result, named, narrows, revises = {}, diagnostics } = saved;
  const [name, step] = STEP_LIST.find(([name]) => name === saved.step) ?? [];
  demand(name && step && !taken.has(name), "steps");
  demand(isRecord(settings) && areStrings(inputs) && typeof narrows === "boolean" && isRecord(revises), name);
  demand(areDiagnostics(diagnostics) && areAnnotations(named, extent), name);
  demand(step.partOf || (typeof result === "object" && result !== null), `the result of ${name}`);

  const { cellData, embeddings, graphs } = named as Record<string, object>;
  const hasOwnEmbedding = !step.embedding || Object.hasOwn(embeddings, step.embedding);
  demand(hasOwnEmbedding && isOfEach(embeddings, isPlacing), `the embedding of ${name}`);
  demand(
    isOfEach(graphs, (graph) => isGraph(graph, extent.cells) && isPlacing(graph.points)),
    `the graph of ${name}`,
  );
  demand(name !== "cluster" || Object.values(cellData).some(isFactor), `the column of ${name}`);
  taken.set(name, result);
}

function isPlacing(matrix: unknown): boolean {
  return isAnyMatrix(matrix) && matrix.cols > 0 && findNonFinite(matrix.data) < 0;
}

function areFloats(length: number, ...lists: unknown[]): boolean {
  return lists.every((list) => list instanceof Float64Array && list.length === length);
}

function areGenes(names: unknown, { geneNames }: Extent): boolean {
  const left = new Set(geneNames);
  return areStrings(names) && names.length > 0 && names.every((name) => left.delete(name));
}

/** For the results that later steps, or the next saving, work with. The others are only handed to the user. */
const FITS = new Map<string, (result: never, extent: Extent) => boolean>(
  Object.entries({
    filter: ({ qc, cellNames }: Partial<FilterResult>, { cells }: Extent) =>
      cellNames?.length === cells &&
      qc?.genesDetected?.length === cells &&
      areFloats(cells, qc.totalCounts, qc.percentMito),
    selectGenes: areGenes,
    pca: ({ scores, rotation, variance, varianceExplained }: Partial<CellPca>, extent: Extent) =>
      isPlacing(scores) &&
      isAnyMatrix(rotation) &&
      areGenes(rotation.rowNames, extent) &&
      scores?.rows === extent.cells &&
      scores.cols === rotation.cols &&
      areFloats(rotation.cols, variance, varianceExplained),
    neighbors: ({ k, indices, distances }: Record<string, unknown>, { cells }: Extent) =>
      typeof k === "number" && areNeighbors(indices, cells, k) && areFloats(cells * k, distances),
    cluster: ({ cluster, size }: Partial<CellClusters>, { cells }: Extent) =>
      size instanceof Int32Array &&
      cluster instanceof Int32Array &&
      cluster.length === cells &&
      cluster.every((code) => code >= 0 && code < size.length),
    markers: ({ groups, table }: Partial<CellMarkers>) =>
      areStrings(groups) &&
      areStrings(table?.gene) &&
      table.gene.length % groups.length === 0 &&
      areFloats(table.gene.length, table.score, table.log2FoldChange, table.pValue, table.pAdj),
  }),
);
