// The file of a saved study has its results among the annotations, under scanpy's names. The page shows them under its own.
import type { CellResults } from "eigengene/cells";
import type { FileAnnotations } from "./source.js";

const QUALITY_COLUMNS = ["total_counts", "n_genes_by_counts", "pct_counts_mt"];

const EMBEDDINGS = { pca: "X_pca", integrate: "X_pca_harmony", tsne: "X_tsne", umap: "X_umap" };

/** What the study had from its source, and the names that were given since. */
export function withoutResults({ cellData, embeddings }: FileAnnotations, results: CellResults): FileAnnotations {
  const clusters = results.cluster?.modularity === undefined ? "kmeans" : "leiden";
  const columns = [clusters, ...QUALITY_COLUMNS, ...(results.doublets ? ["doublet_score"] : [])];
  const made = Object.entries(EMBEDDINGS).flatMap(([step, name]) => (step in results ? name : []));
  return { cellData: without(cellData, columns), embeddings: without(embeddings, made) };
}

/** An entry that had to make way for a result gets its own name back, by which the data set knows it. */
function without<Value>(all: Record<string, Value>, results: string[]): Record<string, Value> {
  const own = Object.entries(all).filter(([name]) => !results.includes(name));
  const former = (name: string): string => results.find((result) => name === `${result}_source`) ?? name;
  return Object.fromEntries(own.map(([name, value]) => [former(name), value]));
}
