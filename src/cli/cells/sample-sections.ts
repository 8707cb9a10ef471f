// The report's sections on the samples of a study.
import { sampleQualityTable } from "../../cells/index.js";
import {
  countOf,
  type Factor,
  type Matrix,
  pickEntries,
  pickNumbers,
  pickRows,
  spacedIndices,
} from "../../core/index.js";
import { largestPerplexity, tsne, umap } from "../../explore/index.js";
import { groupColors, plotEmbedding, plotViolin } from "../../plot/index.js";
import { type Content, decimal, figure, type Html, htmlTable, percent, section } from "../../report/index.js";
import { MOST_DRAWN, type Run } from "./run.js";

/** With more, the violins are too thin to read. */
export const MOST_VIOLINS = 40;

/** So many cells show how the samples mix, and their map takes under a second. */
const MOST_MAPPED = 3000;

export function sampleQualitySection({ analysis }: Run): Content {
  const { sample, qc, mitoGenes } = analysis;
  if (!sample || sample.levels.length < 2) return undefined;
  const hasMito = mitoGenes.length > 0;
  const quality = sampleQualityTable(analysis);
  const { kept, pastLimit, empty, damaged, doublets, medianCounts, medianGenes } = quality;
  const rows = quality.sample.map((name, row) => {
    const limit = quality.mitoLimit[row];
    const ofMito = hasMito ? [percent(quality.medianPercentMito[row]), limit < 100 ? percent(limit) : "none"] : [];
    const numbers = [kept, pastLimit, empty, damaged, doublets, medianCounts, medianGenes];
    return [name, ...numbers.map((column) => decimal(column[row])), ...ofMito];
  });
  const headings = ["Sample", "Kept", "Past a limit", "Empty", "Damaged", "Doublets", "Median counts", "Median genes"];
  const drawn = spacedIndices(sample.codes.length, MOST_DRAWN);
  const groups = pickEntries(sample, drawn) as Factor;
  const violins = (values: ArrayLike<number>, valueLabel: string): Content =>
    sample.levels.length <= MOST_VIOLINS &&
    figure(() => plotViolin(pickNumbers(values, drawn), groups, { valueLabel, width: 1100 }));
  return section(
    "Quality by sample",
    "The medians and the plots are of the kept cells.",
    [
      htmlTable([...headings, ...(hasMito ? ["Median mito", "Mito limit"] : [])], rows),
      violins(qc.genesDetected, "Genes detected"),
      hasMito && violins(qc.percentMito, "Mitochondrial counts (%)"),
    ],
    "stacked",
  );
}

export function mixing({ analysis: { sample, pca, integration, options }, sketch }: Run): Content {
  if (!sample || sample.levels.length < 2 || pca.scores.cols < 2) return undefined;
  const rows = spacedIndices(pca.scores.rows, MOST_MAPPED);
  const groups = pickEntries(sample, sketch ? rows.map((row) => sketch.rows[row]) : rows) as Factor;
  const colors = groupColors(pickRows(pca.scores, rows), groups);
  function map(scores: Matrix, caption: string): Html {
    return figure(() => {
      const [axisLabel, points] = mapOf(pickRows(scores, rows), options.embedding, options.seed);
      return plotEmbedding(points, { groups, colors, axisLabel, legend: true });
    }, caption);
  }
  const shown =
    rows.length < sample.codes.length
      ? ` The maps are of ${countOf(rows.length, "cell")}${sketch ? " of the sketch" : ""}, evenly spread.`
      : "";
  if (!integration) {
    return section("Samples on the map", `The samples were not integrated.${shown}`, map(pca.scores, "By sample"));
  }
  const summary = `Harmony took the differences between ${countOf(integration.batches.length, "batch", "batches")} out of the components, and changed no count. A type that they share should be of all colours afterwards.${shown}`;
  return section("Integration", summary, [map(pca.scores, "Before"), map(integration.scores, "After")]);
}

/** Below this, no map has its usual neighbours. */
const LEAST_PERPLEXITY = 30;

function mapOf(scores: Matrix, method: string, seed: number): [axisLabel: string, points: Matrix] {
  if (method === "none" || largestPerplexity(scores.rows) < LEAST_PERPLEXITY) return ["PC", scores];
  if (method === "umap") return ["UMAP", umap(scores, { seed }).embedding];
  return ["t-SNE", tsne(scores, { initialDims: scores.cols, seed }).embedding];
}
