import { type AsyncSteps, countOf, readOptions, type Steps } from "../core/index.js";
import { largestPerplexity, tsneNeighbors } from "../explore/index.js";
import { ANALYZE_OPTIONS } from "./options.js";
import { runStep } from "./progress.js";
import * as recipe from "./recipe.js";
import { loadCells } from "./steps/load.js";
import type { AnalyzeCellsOptions, CellAnalysis, CellSource, CellStep } from "./types.js";

const CALLER = "analyzeCells";

/**
 * Takes single-cell counts through scanpy's recipe: filters, normalisation, variable genes, principal components,
 * clusters and a t-SNE or UMAP map.
 *
 * @example
 * const { cellNames, clusters, tsne } = await analyzeCells("examples/pbmc700", { k: 8 });
 */
export async function analyzeCells(source: CellSource, options?: AnalyzeCellsOptions): Promise<CellAnalysis> {
  const { onProgress, signal, ...settings } = readOptions(CALLER, options, ANALYZE_OPTIONS);
  const seconds: CellAnalysis["seconds"] = {};
  async function run<Result>(step: CellStep, phases: Steps<Result> | AsyncSteps<Result>): Promise<Result> {
    const start = performance.now();
    const result = await runStep(CALLER, step, phases, { onProgress, signal });
    seconds[step] = (performance.now() - start) / 1000;
    return result;
  }

  const data = await run("read", loadCells(CALLER, source, { ...settings, signal }));
  const filter = await run("filter", recipe.filter(CALLER, data, settings));
  const genes = await run("selectGenes", recipe.selectGenes(CALLER, filter, settings));
  const pca = await run("pca", recipe.pca(CALLER, genes, settings));

  const { cells } = filter.filtered;
  const tooFew = largestPerplexity(cells) < 1 && settings.embedding === undefined && settings.perplexity === undefined;
  const embedding = settings.embedding ?? (tooFew ? "none" : "tsne");
  const wants = (map: "tsne" | "umap"): boolean => embedding === map || embedding === "both";
  const foreseen = wants("tsne") ? tsneNeighbors(recipe.fitPerplexity(CALLER, cells, settings.perplexity).used) : 0;
  const neighbors =
    embedding === "none" ? undefined : await run("neighbors", recipe.neighbors(CALLER, pca, settings, foreseen));
  const clusters = await run("cluster", recipe.cluster(CALLER, pca, settings));
  const tsne = wants("tsne") ? await run("tsne", recipe.tsne(CALLER, pca, settings)) : undefined;
  const umap = neighbors && wants("umap") ? await run("umap", recipe.umap(CALLER, neighbors, settings)) : undefined;
  const warnings = [filter, genes, pca, neighbors, clusters, tsne].flatMap((outcome) => outcome?.warnings ?? []);
  if (tooFew) warnings.push(`Made no map, because the data has only ${countOf(cells, "kept cell")}.`);

  const fitted = {
    variableGenes: genes.used,
    components: pca.used,
    neighbors: neighbors?.used,
    k: clusters.used,
    perplexity: tsne?.used,
  };
  return {
    kind: "cellAnalysis",
    ...filter.result,
    variableGenes: genes.result,
    pca: pca.result,
    clusters: clusters.result,
    ...(tsne && { tsne: tsne.result }),
    ...(umap && { umap: umap.result }),
    seconds,
    options: { ...settings, ...fitted, embedding, input: settings.input ?? "counts" },
    warnings,
  };
}
