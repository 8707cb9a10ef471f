// Measures every cell. Which of them to keep is for the filter to say.
import * as kernels from "#generated/kernels";
import { is, option, say, warning } from "../../core/index.js";
import type { Columns } from "../../io/index.js";
import { findGene } from "../genes.js";
import { findMitochondrial } from "../mito.js";
import { allocatePartialSums, sumOverTasks, visitBlocks } from "../passes/blocks.js";
import { addTo, joined, type Pass } from "../passes/pass.js";
import { step } from "../step.js";

/**
 * An entry for each cell. The metrics count every gene, kept or not. Of log-normalised values they count the `expm1`.
 */
export interface QualityMetrics {
  totalCounts: Float64Array;
  genesDetected: Int32Array;
  /** From 0 to 100. It is 0 for a cell without counts, and missing (NaN) where there are no mitochondrial genes. */
  percentMito: Float64Array;
}

export interface Quality {
  qc: QualityMetrics;
  mitoGenes: string[];
  /** In how many cells each gene is detected. */
  detections: Float64Array;
}

/** Its parameter has 1 for each mitochondrial gene. */
export const MEASURE: Pass<Uint8Array, { metrics: QualityMetrics[]; detections: Float64Array }> = {
  name: "measure",
  *map(scope, shard, isMito) {
    const totalCounts = scope.allocate(Float64Array, shard.cells);
    const genesDetected = scope.allocate(Int32Array, shard.cells);
    const percentMito = scope.allocate(Float64Array, shard.cells);
    const detections = allocatePartialSums(scope, isMito.length);
    const shared = { mito: scope.upload(Float64Array, isMito), totalCounts, genesDetected, percentMito, detections };
    for (const { job, plan, progress } of visitBlocks(scope, shard)) {
      scope.parallel(kernels.measureCells, { ...job, ...shared }, plan);
      yield progress;
    }
    const metrics = {
      totalCounts: totalCounts.download(),
      genesDetected: genesDetected.download(),
      percentMito: percentMito.download(),
    };
    return { metrics: [metrics], detections: sumOverTasks(detections.data.view) };
  },
  merge: (a, b) => ({ metrics: [...a.metrics, ...b.metrics], detections: addTo(a.detections, b.detections) }),
};

export const QUALITY = step({
  title: "Measuring quality",
  partOf: "filter",
  options: {
    /**
     * The mitochondrial genes, by name or id. By default, those whose name starts with `MT-` or `mt:`, in any letter
     * case and after any genome's prefix; those with a human or mouse Ensembl id; and those with bare names such as
     * `ND1` and `COX1`, where most of these are there.
     */
    mitoGenes: {
      rule: is.arrayOf(is.string()).optional(),
      takes: "list",
      help: "the mitochondrial genes, by name or id",
      usual: "those with a known name or id",
    },
  },
  needs: () => [],

  async *run(context, { mitoGenes: listed }) {
    const view = context.view();
    const { geneNames, geneIds } = view;
    const isMito = listed ? new Uint8Array(geneNames.length) : findMitochondrial(geneNames, geneIds);
    for (const gene of new Set(listed)) isMito[findGene(context.caller, view, gene)] = 1;
    const mitoGenes = geneNames.filter((_, gene) => isMito[gene]);

    const { metrics, detections } = yield* context.pass(MEASURE, isMito);
    const all = <Name extends keyof QualityMetrics>(name: Name): QualityMetrics[Name][] =>
      metrics.map((part) => part[name]);
    const qc = {
      totalCounts: joined(Float64Array, all("totalCounts")),
      genesDetected: joined(Int32Array, all("genesDetected")),
      percentMito: joined(Float64Array, all("percentMito")),
    };
    if (mitoGenes.length === 0) qc.percentMito.fill(NaN);
    const problem = "No gene is known to be mitochondrial by its name or id, so their share of the counts is missing.";
    const unknown = warning("no-mitochondrial-genes", problem, say`list such genes in ${option("mitoGenes")}`);
    return {
      result: { qc, mitoGenes, detections } satisfies Quality,
      cellData: qualityColumns(qc),
      diagnostics: mitoGenes.length > 0 || listed ? [] : [unknown],
    };
  },
  fields: () => ({}),
});

/** Under scanpy's names. */
export function qualityColumns({ totalCounts, genesDetected, percentMito }: QualityMetrics): Columns {
  return { total_counts: totalCounts, n_genes_by_counts: genesDetected, pct_counts_mt: percentMito };
}
