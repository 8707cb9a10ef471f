// All that the file of a study holds besides the counts: its results where scanpy looks for them, and its record.
import { type Matrix, type Supervision, zeros } from "../../core/index.js";
import { type Contents, recordArray, type Unstructured } from "../../io/index.js";
import type { CellMarkers } from "../markers/find.js";
import { type Phases, runPhases } from "../progress.js";
import { sketchOf } from "../sketch/analysis.js";
import type { NeighborGraph } from "../step.js";
import type { CellPca } from "../steps/pca.js";
import { Study } from "../study.js";
import { savedAntibodies } from "./antibodies.js";
import { savedNeighbors } from "./graph.js";
import { savedStudyOf, savedSketchedStudyOf } from "./record.js";

const GRAPH_PHASES: Phases = { distances: [0, 0.3], affinities: [0.3, 0.7], graph: [0.7, 1] };

const PCA_PARAMETERS = { zero_center: true, use_highly_variable: true, mask_var: "highly_variable" };

export async function contentsOf(caller: string, study: Study, supervision: Supervision): Promise<Contents> {
  const selection = study.selection();
  const sketch = sketchOf(caller, study);
  const searched = sketch ? undefined : study.recordOf("neighbors");
  const neighbors =
    searched && (await runPhases(caller, "graph", GRAPH_PHASES, savedNeighbors(caller, searched), supervision));
  const records = study.records.map((record) => (neighbors && record === searched ? neighbors.record : record));
  const pca = study.resultOf("pca") as CellPca | undefined;
  const markers = rankedGenes(study);
  const geneNames = selection.genes.map((gene) => study.source.geneNames[gene]);
  const { embeddings, source } = await savedAntibodies(caller, study, supervision);
  return {
    ...selection,
    embeddings: { ...selection.embeddings, ...embeddings },
    obsp: neighbors?.obsp,
    varm: pca && { PCs: loadings(caller, pca.rotation, geneNames) },
    uns: {
      ...(pca && { pca: { variance: pca.variance, variance_ratio: pca.varianceExplained, params: PCA_PARAMETERS } }),
      ...(neighbors && { neighbors: neighborsEntry(neighbors.graph) }),
      ...(markers && { rank_genes_groups: markers }),
    },
    record: sketch
      ? savedSketchedStudyOf(study, source, selection)
      : savedStudyOf(new Study({ ...study, source, records })),
    streamed: sketch?.components,
  };
}

/** A row for every gene, of zeros for those that are not variable. */
function loadings(caller: string, { cols, data, rowNames = [] }: Matrix, geneNames: string[]): Matrix {
  const all = zeros(caller, geneNames.length, cols);
  const rowOf = new Map(rowNames.map((name, row) => [name, row]));
  for (const [gene, name] of geneNames.entries()) {
    const row = rowOf.get(name);
    if (row !== undefined) all.data.set(data.subarray(row * cols, (row + 1) * cols), gene * cols);
  }
  return all;
}

function neighborsEntry({ k, basis }: NeighborGraph): Unstructured {
  return {
    connectivities_key: "connectivities",
    distances_key: "distances",
    params: { n_neighbors: BigInt(k + 1), method: "umap", metric: "euclidean", random_state: 0n, use_rep: basis },
  };
}

/** Nothing where there are no markers, or the groups' names cannot be those of fields. */
function rankedGenes(study: Study): Unstructured | undefined {
  const markers = study.resultOf("markers") as CellMarkers | undefined;
  if (!markers) return undefined;
  const { gene, score, log2FoldChange, pValue, pAdj } = markers.table;
  const columns = { names: gene, scores: score, logfoldchanges: log2FoldChange, pvals: pValue, pvals_adj: pAdj };
  const tables = Object.entries(columns).map(([name, values]) => [name, recordArray(markers.groups, values)]);
  if (tables.some(([, table]) => !table)) return undefined;
  const method = { reference: "rest", method: "wilcoxon", use_raw: false, corr_method: "benjamini-hochberg" };
  return { params: { groupby: groupingOf(study) ?? "labels", ...method }, ...Object.fromEntries(tables) };
}

/** The column that has the markers' groups. Labels that were given as a list are in none. */
function groupingOf(study: Study): string | undefined {
  const { groupBy } = study.recordOf("markers")?.settings as { groupBy?: unknown };
  const madeBy = (step: string): string[] => Object.keys(study.recordOf(step)?.named.cellData ?? {});
  const isOwn = typeof groupBy === "string" && Object.hasOwn(study.source.cellData, groupBy);
  if (isOwn) return study.records.some(({ step }) => madeBy(step).includes(groupBy)) ? `${groupBy}_source` : groupBy;
  if (groupBy === undefined || groupBy === "cluster") return madeBy("cluster").at(0);
  return typeof groupBy === "string" ? groupBy : undefined;
}
